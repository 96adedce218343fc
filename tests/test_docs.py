"""The manual's examples work, and it names all that is public."""

import re

import pytest

from pytest_pxbench import probes
from pytest_pxbench.agents.programs.registry import PROGRAMS
from pytest_pxbench.agents.registry import make_agent
from pytest_pxbench.flows.law import LAWS
from pytest_pxbench.flows.table import KINDS
from pytest_pxbench.plugin import hookspecs, options
from pytest_pxbench.records.runs import FLOWS
from pytest_pxbench.scenario.settings import HostSettings, Settings, read_toml
from tests.support.judges import calls, creates, in_turn
from tests.support.project import CHECKOUT
from tests.support.seedbank import broken_laws, feature, seedbank


def page(name):
    return (CHECKOUT / "docs" / name).read_text()


def examples(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def test_the_scenario_examples_load(project):
    settings = read_toml(Settings, project.write("s.toml", "\n".join(examples("scenarios.md", "toml"))), "scenario")
    assert (settings.host.pages, settings.discovery.max_steps) == (("/", "/board"), 800)


@pytest.mark.slow
def test_the_item_and_hook_examples_run(project):
    items, _, hooks, _ = examples("items.md", "python")
    project.with_scenario(items).write("conftest.py", hooks)
    outcome = project.run("--pxbench-agent=replayer", project.build("it"))
    assert (outcome.losses("dir-it"), outcome.items("dir-it")["fits_a_small_phone"]["score"]) == ({}, 1), outcome.output
    assert outcome.items("replayer")["keeps_the_title"]["score"] == 1


@pytest.mark.slow
def test_the_example_of_a_user_task_runs(project, providers):
    providers.script = in_turn(creates(), calls(("finish", {"says": "Done."})))
    project.with_scenario(examples("items.md", "python")[1], [])
    outcome = project.run(project.build("it"), "--pxbench-judge=claude-sonnet-5-5", env=providers.env)
    assert outcome.items()["adds_a_tag"]["cases"][0]["found"] == "Done in 3 actions.", outcome.output


@pytest.mark.slow
def test_the_example_of_a_kind_of_flow_is_exercised_in_workers_too(tmp_path):
    project = seedbank(tmp_path, ["acme.preview"])
    build = project.build("it", feature("previewing").replace("() => shown.close()", "() => {}"))
    refused = project.run(build)
    assert (refused.status, "no plugin adds the flow 'acme.preview'" in refused.output) == (4, True), refused.output
    project.write("conftest.py", examples("items.md", "python")[3])
    outcome = project.run(build, "-n", "2", "-k", "flows_lead_on")
    assert broken_laws(outcome) == {"conftest.it_can_be_closed": "flows_lead_on_and_back"}, outcome.output


def test_the_manual_lists_every_law_and_kind():
    wanted = [*(law.expected.rstrip(".") for law in LAWS.values()), *(f"| `{name}` |" for name in KINDS)]
    assert ([text for text in wanted if text not in page("scripts.md")], sorted(KINDS)) == ([], sorted(FLOWS))


def test_the_agent_examples_load(project):
    project.write("pyproject.toml", examples("agents.md", "toml")[0])
    for name in ("agents/guide.md", "agents/skills/a.md"):
        project.write(name, "text")
    agents = [make_agent(name, {}, project.path) for name in ("codex", "guided", "mine")]
    assert [agent.version for agent in agents] == ["0.176.0", PROGRAMS["claude-code"].version, None]
    assert all(f"| `{name}` | {program.version} |" in page("agents.md") for name, program in PROGRAMS.items())


def test_everything_public_is_in_the_manual():
    named = {
        "scripts.md": [f"`{name}" for name in probes.__all__ if name != "Feature"],
        "running.md": [f"--pxbench-{name}" for name in options.WITH_VALUES],
        "items.md": [name for name in vars(hookspecs) if name.startswith("pytest_pxbench")],
        "scenarios.md": [f"`{name}`" for name in HostSettings.model_fields],
    }
    assert [name for file, names in named.items() for name in names if name not in page(file)] == []


def test_links_lead_somewhere():
    for path in [CHECKOUT / "README.md", *(CHECKOUT / "docs").glob("*.md")]:
        for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", path.read_text()):
            target = path.parent / file if file else path
            assert target.exists(), f"{path.name}: {file}"
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else []
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert not anchor or anchor in anchors, f"{path.name}: {file}#{anchor}"
