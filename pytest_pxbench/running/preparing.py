"""Getting a host ready before any agent runs: install, compile, boot and map it."""

from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from pytest_pxbench import paths
from pytest_pxbench.browser.launch import own_browser
from pytest_pxbench.browser.stage import SignInFailed, Stage
from pytest_pxbench.builds.host import Host
from pytest_pxbench.builds.installing import install
from pytest_pxbench.discovery.baseline import Baseline
from pytest_pxbench.discovery.host import explore_host
from pytest_pxbench.errors import NotMeasured, Refusal
from pytest_pxbench.records.folder import load
from pytest_pxbench.running.planning import Plan
from pytest_pxbench.running.scratch import place
from pytest_pxbench.sandbox.base import Sandbox
from pytest_pxbench.scenario.loading import Scenario
from pytest_pxbench.text import digest

Say = Callable[[str], None]


def prepare_host(plan: Plan, scenario: Scenario, sandbox: Sandbox, say: Say) -> tuple[Host, Baseline]:
    settings, tree = scenario.settings.host, plan.run.scenario(scenario.name).fingerprint.host
    folder = place(plan.scratch, scenario.name)
    say(f"{scenario.name}: preparing the host")
    try:
        host = Host(tree, plan.vault, settings, sandbox, install(tree, plan.vault, settings, sandbox))
        launcher = host.compile(tree, folder, folder / "log")
        with own_browser() as chromium:
            stage = Stage(chromium, launcher, scenario)
            _check_pages(stage)
            baseline = _baseline(stage, tree, say)
    except SignInFailed as error:
        raise Refusal(f"{scenario.file}: {error}\nCorrect host.sign_in.") from None
    except NotMeasured as error:
        raise Refusal(
            f"{scenario.file}: the untouched host does not start. {error}\n"
            "Correct setup, build or start under [host]. They run in a copy of host.path that has none of its "
            "ignored files, and only setup has the network."
        ) from None
    if baseline.exhausted:
        limit = scenario.settings.discovery.max_steps
        raise Refusal(
            f"{scenario.file}: exploring the host takes more than {limit} steps. "
            f"Set max_steps = {limit * 2} under [discovery]."
        )
    if baseline.blocked_hosts:
        hosts = ", ".join(baseline.blocked_hosts)
        say(f"{scenario.name}: the host's requests to {hosts} are blocked; host.stand_ins can answer them")
    launcher.compiled.save(folder / "compiled.json")
    baseline.save(folder / "baseline.json")
    return host, baseline


def _check_pages(stage: Stage) -> None:
    with stage.fresh() as tab:
        for start in stage.starts:
            loads = [request for request in tab.walk(start).requests if request.kind == "page"]
            if loads and loads[-1].failed:
                raise Refusal(f"{stage.scenario.file}: on the untouched host, {loads[-1]}. Correct host.pages.")
            if not tab.look().texts and not tab.look().controls:
                raise Refusal(
                    f"{stage.scenario.file}: on the untouched host, {start[0].value} is blank. "
                    "Check that host.build makes what host.start serves."
                )


def _baseline(stage: Stage, tree: str, say: Say) -> Baseline:
    scenario = stage.scenario
    explorer = [path for package in ("browser", "discovery") for path in _sources(Path(__file__).parents[1] / package)]
    key = digest(
        tree,
        scenario.settings.host.model_dump_json(exclude={"path", "checks"}),
        scenario.settings.discovery.model_dump_json(exclude={"reach"}),
        stage.browser.version,
        *(path.read_bytes() for path in (*explorer, *scenario.stand_ins.values())),
    )
    path = paths.cache("baselines") / f"{key}.json"
    with FileLock(path.with_suffix(".lock")):
        if (baseline := load(Baseline, path)) is None:
            say(f"{scenario.name}: mapping the untouched host, which is done once")
            baseline = explore_host(stage)
            baseline.save(path)
    return baseline


def _sources(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in (".py", ".js"))
