"""Getting a host ready before any agent runs: install, compile, boot and map it."""

import shutil
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from pytest_pxbench.browser.launch import own_browser
from pytest_pxbench.browser.pool import BrowserPool
from pytest_pxbench.browser.tab_factory import SignInFailed, TabFactory, page_failure
from pytest_pxbench.builds import app
from pytest_pxbench.builds.app import AppFailed, BootTimedOut
from pytest_pxbench.builds.host import Host
from pytest_pxbench.builds.packages import BUSY_SHARE
from pytest_pxbench.builds.recording import Recording
from pytest_pxbench.errors import NotMeasured, Refusal
from pytest_pxbench.exploration.focus import LEAST_PAGES
from pytest_pxbench.exploration.host_map import HostMap
from pytest_pxbench.exploration.site_map import SiteMap
from pytest_pxbench.runs.map_cache import cached_host_map, cached_site_map
from pytest_pxbench.runs.plan import Plan
from pytest_pxbench.runs.scratch import scratch_folder
from pytest_pxbench.sandbox.programs import MissingProgram
from pytest_pxbench.sandbox.protocol import Sandbox
from pytest_pxbench.scenario.loader import Scenario

Say = Callable[[str], None]


def prepare_host(
    plan: Plan, scenario: Scenario, sandbox: Sandbox, browsers: BrowserPool, say: Say
) -> tuple[Host, HostMap | SiteMap | None]:
    """A task has no app, and so no map. A survey, and the gate on a big app, need only the screens so far."""
    settings, tree = scenario.settings.host, plan.run.scenario(scenario.name).fingerprint.host
    folder = scratch_folder(plan.scratch, scenario.name)
    say(f"{scenario.name}: preparing the host")
    if settings.image and sandbox.name != "docker":
        say(f"{scenario.name}: the sandbox {sandbox.name} has no images, so host.image is not used")
    try:
        host = Host(tree, plan.tree_store, settings, sandbox, Recording.of(scenario.host_folder))
        folder.mkdir(parents=True, exist_ok=True)
        launcher = host.compile_once_a_day(folder, folder / "log")
        launcher.compiled.save(folder / "compiled.json")
        if scenario.settings.task:
            return host, None
        is_big = plan.run.gate and (len(settings.pages) >= LEAST_PAGES or plan.run.time_budget)
        if plan.run.coverage.whole_app or is_big:
            find = partial(cached_site_map, tree=tree, follow_links=not is_big)
            site = browsers.submit(lambda chromium: find(TabFactory(chromium, launcher, scenario))).result()
            if not site.screens:
                raise Refusal(
                    f"{scenario.file}: on the untouched host, {next(iter(site.closed.values()))} Correct host.pages."
                )
            return host, site
        host_map = browsers.submit(lambda chromium: _map(TabFactory(chromium, launcher, scenario), tree, say)).result()
    except SignInFailed as error:
        raise Refusal(f"{scenario.file}: {error}\nCorrect host.sign_in.") from None
    except MissingProgram as error:
        raise Refusal(f"{scenario.file}: {error}") from None
    except NotMeasured as error:
        raise Refusal(
            f"{scenario.file}: the untouched host does not start. {error}\n"
            "Correct setup, build or start under [host]. They run in a copy of host.path that has none of its "
            "ignored files, and only setup has the network."
        ) from None
    if host_map.exhausted:
        raise Refusal(too_many_steps(scenario))
    for url in host_map.withheld:
        say(f"{scenario.name}: the host is scored without {url}, which is out of reach; host.stand_ins can supply it")
    return host, host_map


def too_many_steps(scenario: Scenario) -> str:
    limit = scenario.settings.discovery.max_steps
    return (
        f"{scenario.file}: exploring the host takes more than {limit} steps. "
        f"Set max_steps = {limit * 2} under [discovery]."
    )


def _map(tab_factory: TabFactory, tree: str, say: Say) -> HostMap:
    def before_exploring() -> None:
        _check_pages(replace(tab_factory, records=True))
        say(f"{tab_factory.scenario.name}: mapping the untouched host, once")

    return cached_host_map(tab_factory, tree, before_exploring)


def require_working_machine(host: Host, scenario: Scenario, folder: Path, failure: AppFailed) -> None:
    """Compile and boot the untouched host again. Raises NotMeasured unless `failure` can only be the build's."""
    try:
        launcher = host.compile(host.tree, folder, folder / "log", host.installed)
        if scenario.settings.task:
            return
        began = time.monotonic()
        launcher.boot().close()
        if isinstance(failure, BootTimedOut) and (took := time.monotonic() - began) > app.BOOT_SECONDS * BUSY_SHARE:
            raise NotMeasured(f"It took {took:.0f} seconds to start.")
        with own_browser() as chromium:
            _check_pages(TabFactory(chromium, launcher, scenario))
    except (NotMeasured, Refusal) as error:
        raise NotMeasured(
            f"The build does not run, but the untouched host now has trouble too, so the machine may be at fault. "
            f"Resume the run when it is less busy.\nThe build: {failure}\nThe host: {error}"
        ) from None
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _check_pages(tab_factory: TabFactory) -> None:
    with tab_factory.fresh() as tab:
        for start in tab_factory.starts:
            loads = [request for request in tab.walk(start).requests if request.kind == "page"]
            if loads and loads[-1].failed:
                raise Refusal(f"{tab_factory.scenario.file}: on the untouched host, {loads[-1]}. Correct host.pages.")
            if sign := page_failure(tab):
                raise AppFailed(sign)
