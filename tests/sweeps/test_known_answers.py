"""The bundled scenarios against their labels. `make verify` runs these."""

import pytest

from pytest_pxbench.scenario.known_answers import read_labels
from pytest_pxbench.scenario.loading import load_scenario
from tests.support.project import CHECKOUT, Project

pytestmark = pytest.mark.slow
LABELS = {name: read_labels(CHECKOUT / "scenarios" / name) for name in ("saved-views", "repair-log")}


def variants(kind, keep=lambda label: True):
    return [
        pytest.param(scenario, name, marks=pytest.mark.sweep)
        for scenario, labels in LABELS.items()
        for name, label in getattr(labels, kind).items()
        if keep(label)
    ]


def score(path, scenario, agent, *more):
    outcome = Project(path).run(f"--pxbench-scenario={scenario}", f"--pxbench-agent={agent}", *more)
    assert outcome.status == 0, outcome.output
    return outcome


@pytest.mark.sweep
def test_a_sample_on_the_react_host(tmp_path):
    outcome = score(tmp_path, "saved-views", "reference:no-confirmation", "-k", "creating_works or confirmed")
    assert outcome.losses() == {"loss_is_confirmed_or_undoable": 0}, outcome.output


@pytest.mark.sweep
@pytest.mark.parametrize("scenario", LABELS)
def test_the_reference_loses_nothing(tmp_path, scenario):
    outcome = score(tmp_path, scenario, "reference")
    assert outcome.losses() == {}, outcome.output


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


@pytest.mark.sweep
def test_a_flaw_fails_against_the_reference_as_baseline(project):
    scenario = "--pxbench-scenario=repair-log", "-n", "2"
    baseline = f"--pxbench-baseline={project.run(*scenario, '--pxbench-agent=reference').folder}"
    assert project.run(*scenario, "--pxbench-agent=reference", baseline).status == 0
    flawed = project.run(*scenario, "--pxbench-agent=reference:no-focus-ring", baseline)
    assert (flawed.status, "Lower: common/focus_is_visible" in flawed.output) == (1, True)
