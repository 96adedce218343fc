"""`pxbench check` and `pxbench calibrate`, on a scenario with planted faults."""

import shutil

import pytest

from pytest_pxbench.calibration.known_answer_matrix import rows
from pytest_pxbench.records.cases import Category, State
from pytest_pxbench.records.runs import Item
from pytest_pxbench.records.summary import ItemResult
from pytest_pxbench.scenario.known_answers import KnownAnswers
from pytest_pxbench.scoring.composite import score_build
from tests.support.project import FROM_FILES, ONE_SCRIPT, TAGS
from tests.support.protocols import Says
from tests.support.repository import git

PLANTED = '''
@item(Category.PRODUCT_FIT)
def test_uses_the_drawer(build, case):
    """Editing is in the drawer."""
    case.file(score=bool(build.changed), found="Looked.")

@item(Category.RESILIENCE)
def test_always_passes(feature, case):
    """All is well."""
    case.file(score=1, found="Fine.")

@item(Category.VISUAL_CRAFT)
def test_renamed_component(page, case):
    """The tags have a section."""
    case.file(score=page.locator("section.labels").count(), found="Counted.")

@item(Category.RESILIENCE, guard=True)
def test_keeps_the_server(build, case):
    """The server is untouched."""
    case.file(score="server.py" not in build.changed, found="Looked.")
'''
MAP = """| Convention | Where | Items |
| --- | --- | --- |
| Editors are drawers | `host.css: .drawer` | `uses_the_drawer` |
| Editors are dialogs | `host.js: dialog` | `own/creates` |
"""


def with_known_answers(project, rubric):
    project.with_scenario(rubric)
    copy = shutil.copytree(project.scenario / "host", project.path.with_name("copy"))
    git(copy, "init -q")
    for name, feature in (("reference", TAGS), ("unsaved", TAGS.replace("'POST'", "'PUT'"))):
        git(copy, "add .")
        (copy / "feature.js").write_text(feature)
        git(copy, f"diff --output='{project.write(f'scenarios/tags/known-answers/{name}.patch', '')}'")
    return project


@pytest.mark.slow
def test_planted_faults_need_a_fix_and_are_skipped(project):
    with_known_answers(project, ONE_SCRIPT + PLANTED).write("scenarios/tags/measurement-map.md", MAP)
    first, second = (project.run("--pxbench-agent=nop") for _ in range(2))
    assert ["checking each item" in each.output for each in (first, second)] == [True, False], first.output
    skipped = {name: item["cases"][0]["found"] for name, item in second.items().items() if item["state"] == "skipped"}
    assert list(skipped) == ["uses_the_drawer", "always_passes", "renamed_component"], first.output
    for found, cause in zip(
        skipped.values(), ("host.css: .drawer", "untouched host passes", "reference gets 0.00"), strict=True
    ):
        assert cause in found
    assert (second.cell()["scope"], "needs a fix" in second.output) == ("subset", True)


@pytest.mark.slow
def test_an_item_that_decides_a_flow_and_errs_on_the_reference_is_not_skipped(project):
    failing = ONE_SCRIPT.replace("    case.file(", "    raise MemoryError('A brief fault.')\n    case.file(")
    outcome = with_known_answers(project, failing + FROM_FILES).run("--pxbench-agent=nop")
    assert (outcome.status, outcome.folder.exists()) == (4, False), outcome.output
    assert "own/creates decides a flow, and was not measured on the reference" in outcome.output


@pytest.mark.slow
@pytest.mark.sweep
def test_a_models_remarks_are_stored_and_the_rest_reads_not_checked(project, providers):
    faults = [{"item": "own/creates", "fault": "too_narrow", "detail": "Scripted."}]
    providers.script = lambda asked: Says([("answer", {"items": faults})])
    printed = project.with_scenario(ONE_SCRIPT).command(
        "check", "--model=anthropic/claude-sonnet-5-5", env=providers.env
    )
    assert "own/creates footnote not checked not checked ready footnote" in " ".join(printed.output.split()), (
        printed.output
    )
    assert "Footnote to own/creates: Too narrow" in project.run("--pxbench-agent=nop").output


@pytest.mark.slow
def test_calibrate_catches_a_flaw_and_leaves_the_judges_untried(project):
    flaw = '[flaws.{}]\nabout = "x"\nitem = "own/creates"\nseen_by = "{}"\n'
    labels = flaw.format("unsaved", "script") + flaw.format("subtle", "judge")
    with_known_answers(project, ONE_SCRIPT).write("scenarios/tags/known-answers/labels.toml", labels)
    printed = project.command("calibrate", "--json")
    assert (printed.status, [row["result"] for row in printed.json[0]["rows"]]) == (0, ["caught", "not tried"])


ITEMS = [
    Item(id="a", category=Category.RESILIENCE, expected=""),
    Item(id="b", category=Category.PRODUCT_FIT, expected="", needs=["delete"]),
]
FLAW = {"item": "a", "seen_by": "script"}


@pytest.mark.parametrize(
    ("table", "label", "scores", "result"),
    [
        ("flaws", FLAW, (0.5, 1), "caught"),
        ("flaws", FLAW, (1, 0.5), "missed"),
        ("flaws", FLAW, (0.5, 0.5), "wrong category"),
        ("flaws", FLAW | {"blocks": ["delete"]}, (0.5, 0.5), "caught"),
        ("flaws", FLAW, (0.5, None), "not measured"),
        ("alternatives", {}, (1, 0.9), "punished"),
        ("non_attempts", {}, (0.25, 0), "rewarded"),
        ("graded", {"labelled_by": "x", "scores": {"a": 0.75}}, (1, 1), "differs"),
        ("graded", {"labelled_by": "x", "scores": {"a": 0.75}}, (0.75, 0), "holds"),
    ],
)
def test_the_matrix(table, label, scores, result):
    def build(*values):
        results = [
            ItemResult(
                id=item.id,
                category=item.category,
                weight=1,
                score=value,
                state=State.ERROR if value is None else State.SCORED,
            )
            for item, value in zip(ITEMS, values, strict=True)
        ]
        return score_build(1, results, {})

    labels = KnownAnswers.model_validate({table: {"it": {"about": "x", **label}}})
    assert [row.result for row in rows(ITEMS, labels, {"reference": build(1, 1), "it": build(*scores)})] == [result]
