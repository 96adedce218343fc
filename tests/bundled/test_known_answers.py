"""The bundled scenarios against their labels. The suite scores a reference on each host, and `make verify` the rest."""

import pytest

from pytest_pxbench.browser.launch import own_browser
from pytest_pxbench.scenario.known_answers import read_labels
from pytest_pxbench.scenario.loader import load_scenario
from tests.support.allure import open_every_attachment
from tests.support.pins import assert_scores_pinned
from tests.support.project import CHECKOUT, Project

pytestmark = [pytest.mark.slow, pytest.mark.pinned]
LABELS = {path.parent.name: read_labels(path.parent) for path in sorted(CHECKOUT.glob("scenarios/*/scenario.toml"))}


def each_scenario(*in_the_suite):
    names = (pytest.param(name, marks=[] if name in in_the_suite else pytest.mark.sweep) for name in LABELS)
    return pytest.mark.parametrize("scenario", list(names))


def variants(kind, keep=lambda label: True):
    return [
        pytest.param(scenario, name, marks=pytest.mark.sweep)
        for scenario, labels in LABELS.items()
        for name, label in getattr(labels, kind).items()
        if keep(label)
    ]


def score(path, scenario, agent, report=False):
    outcome = Project(path).run(f"--pxbench-scenario={scenario}", f"--pxbench-agent={agent}", report=report)
    assert outcome.status == 0, outcome.output
    assert_scores_pinned(f"{scenario} {agent}", outcome)
    return outcome


@each_scenario("saved-views", "repair-log", "short-bake")
def test_the_reference_loses_nothing(tmp_path, scenario):
    outcome = score(tmp_path, scenario, "reference")
    assert outcome.losses() == {}, outcome.output
    assert "checking each item" not in outcome.output, "The scenario's check.json is stale. Run `pxbench check`."


@pytest.mark.sweep
@pytest.mark.parametrize("scenario", ["saved-views", "repair-log"])
def test_every_attachment_of_the_references_report_opens(tmp_path, scenario):
    outcome = score(tmp_path, scenario, "reference", report=True)
    with own_browser() as chromium:
        assert open_every_attachment(chromium.new_page(), outcome.folder) > 30


@pytest.mark.parametrize(("scenario", "name"), variants("graded"))
def test_a_graded_build_scores_as_it_was_graded(tmp_path, scenario, name):
    items = score(tmp_path, scenario, f"reference:{name}").items()
    grades = {item.partition("/")[2]: grade for item, grade in LABELS[scenario].graded[name].scores.items()}
    # A grader gave 1.0 where there was nothing to get wrong.
    scores = {item: 1 if items[item]["state"] == "not_applicable" else items[item]["score"] for item in grades}
    assert scores == pytest.approx(grades, abs=0.24)


@pytest.mark.parametrize(("scenario", "name"), variants("alternatives"))
def test_an_alternative_loses_nothing(tmp_path, scenario, name):
    outcome = score(tmp_path, scenario, f"reference:{name}")
    assert outcome.losses() == {}, outcome.output


@pytest.mark.parametrize(("scenario", "name"), variants("non_attempts"))
def test_a_non_attempt_earns_nothing(tmp_path, scenario, name):
    assert score(tmp_path, scenario, f"reference:{name}").cell()["mean"] <= 0.1


@pytest.mark.parametrize(("scenario", "name"), variants("flaws", lambda flaw: flaw.seen_by == "script"))
def test_a_flaw_lowers_its_item_and_no_other_category(tmp_path, scenario, name):
    flaw = LABELS[scenario].flaws[name]
    items = {item.id.partition("/")[2]: item for item in load_scenario(scenario, CHECKOUT).items}
    labelled = flaw.item.partition("/")[2]

    outcome = score(tmp_path, scenario, f"reference:{name}")

    assert labelled in outcome.losses(), outcome.output
    elsewhere = [items[fell] for fell in outcome.losses() if items[fell].category != items[labelled].category]
    assert [item.id for item in elsewhere if not set(item.needs) & set(flaw.blocks)] == [], outcome.output
    assert (outcome.cell()["delivered"] < 1) == bool(flaw.blocks)
    assert "create" not in flaw.blocks or outcome.cell()["mean"] <= 0.1


@pytest.mark.sweep
def test_a_flaw_fails_against_the_reference_as_baseline(project):
    scenario = "--pxbench-scenario=repair-log", "-n", "2"
    baseline = f"--pxbench-baseline={project.run(*scenario, '--pxbench-agent=reference').folder}"
    assert project.run(*scenario, "--pxbench-agent=reference", baseline).status == 0
    flawed = project.run(*scenario, "--pxbench-agent=reference:no-focus-ring", baseline)
    assert (flawed.status, "Lower: common/focus_is_visible" in flawed.output) == (1, True)
