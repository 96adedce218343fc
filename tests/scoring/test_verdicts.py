import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import permutation_test

from pytest_pxbench.records.noise import Study
from pytest_pxbench.reports import wording
from pytest_pxbench.scoring.permutation import permutation_p
from pytest_pxbench.scoring.significance import Sample, decide, gap
from pytest_pxbench.scoring.statistics import spread
from tests.support.records import concluded, planned


def share_called_different(means, studies):
    draws = np.random.RandomState(len(means)).normal(np.array(means)[:, None], 0.047, (studies, len(means), 5))
    summaries = (concluded({f"a{n}": list(epochs) for n, epochs in enumerate(study)}) for study in draws)
    return np.mean([any(c.verdict != "cannot tell" for c in summary.comparisons) for summary in summaries])


@pytest.mark.parametrize(
    "studies", [pytest.param(60, marks=pytest.mark.slow), pytest.param(2000, marks=pytest.mark.sweep)]
)
class TestSimulated:
    @pytest.mark.parametrize("agents", [2, 5, 10])
    def test_equal_agents_are_seldom_called_different(self, agents, studies):
        share = share_called_different([0.6] * agents, studies)
        print(f"{agents} equal agents: {share:.1%}")
        assert share <= 0.05 + 2 * (0.05 * 0.95 / studies) ** 0.5

    def test_a_gap_of_a_tenth_is_mostly_found(self, studies):
        share = share_called_different([0.6, 0.7], studies)
        print(f"a gap of 0.10: {share:.1%}")
        assert share >= 0.75


def test_with_one_epoch_and_no_study_nothing_is_borrowed():
    summary = concluded({"a": [0.1], "b": [0.9]})
    assert (summary.comparisons[0].verdict, wording.floor(summary.cells[0].floor)) == ("cannot tell", "not measured")


def test_a_study_gives_a_floor_that_is_provisional_for_other_agents():
    digest = planned("a", 1).scenarios[0].fingerprint.digest
    total = spread([0.45, 0.55] * 5)
    study = Study(
        scenario="s", agent="a", scope="scripts", judges=(), fingerprint=digest, runs=(), total=total, scorer=None
    )
    summary = concluded({"a": [0.1], "b": [0.9]}, [study])
    assert [wording.floor(cell.floor) for cell in summary.cells] == ["0.105", "0.105 (provisional)"]
    assert summary.comparisons[0].verdict == "better"


def test_finished_work_compares_exactly():
    assert concluded({"reference": [1], "dir": [0.999]}).comparisons[0].verdict == "worse"


def test_a_small_gap_says_how_many_more_epochs_would_tell():
    (found,) = concluded({"a": [0.65, 0.69, 0.73], "b": [0.68, 0.72, 0.76]}).comparisons
    assert (found.verdict, found.more_epochs) == ("cannot tell", 26)


def test_several_scenarios_give_one_verdict_that_none_gives_alone():
    overall, *single = concluded({"a": [0.65, 0.69, 0.73], "b": [0.72, 0.76, 0.8]}, scenarios="stuv").comparisons
    assert (overall.verdict, {each.verdict for each in single}) == ("better", {"cannot tell"})


def test_an_incomplete_side_has_no_gap():
    assert concluded({"a": [0.1, None], "b": [0.9, 0.9]}).comparisons[0].gap is None


def slips(*each):
    """Full marks, less each (size, chance) that happens."""
    return lambda draws, shape: 1 - sum(size * (draws.random_sample(shape) < chance) for size, chance in each)


def quarters(*chances):
    return lambda draws, shape: draws.choice([0, 0.25, 0.5, 0.75, 1], shape, p=chances)


def at_times(factor, chance, usual):
    return lambda draws, shape: usual(draws, shape) * np.where(draws.random_sample(shape) < chance, factor, 1)


def smooth(draws, shape):
    return draws.normal(0.8, 0.047, shape).clip(0, 1)


STEPPED = {
    "a slip, half of the time": slips((0.02, 0.5)),
    "a slip, one time in four": slips((0.02, 0.25)),
    "five slips": slips((0.02, 0.5), (0.03, 0.3), (0.005, 0.5), (0.1, 0.2), (0.25, 0.4)),
    "quarters, even": quarters(0.2, 0.2, 0.2, 0.2, 0.2),
    "quarters, mostly high": quarters(0, 0.05, 0.1, 0.35, 0.5),
    "slips and an occasional zero": at_times(0, 0.15, slips((0.02, 0.5), (0.03, 0.3))),
    "smooth, and an occasional zero": at_times(0, 0.3, smooth),
    "smooth, and a flow that half of the builds lack": at_times(2 / 3, 0.5, smooth),
}


@pytest.mark.parametrize("epochs", [2, 3, 5, 10])
@pytest.mark.parametrize("kind", STEPPED)
@pytest.mark.parametrize(
    "studies", [pytest.param(300, marks=pytest.mark.slow), pytest.param(20_000, marks=pytest.mark.sweep)]
)
def test_equal_agents_with_stepped_scores_are_seldom_called_different(studies, kind, epochs):
    draws = STEPPED[kind](np.random.RandomState(epochs), (studies, 2, epochs)).round(6)
    share = np.mean([decide([gap(Sample(list(a)), Sample(list(b)))])[0].real for a, b in draws])
    print(f"{kind}, {epochs} epochs: {share:.1%}")
    # A sample shows a true rate of 5% as a little more half of the time. That matters for a small sample,
    # and for the one mix in which the permutation test alone decides, and so uses its whole level.
    is_close = studies < 1000 or (epochs == 10 and "half of the builds" in kind)
    assert share <= (min(0.05 + 2 * (0.05 * 0.95 / studies) ** 0.5, 0.07) if is_close else 0.05)


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        ([1, 1], [0.98, 0.98], "cannot tell"),
        ([0.9, 0.91], [0, 0], "cannot tell"),
        ([1, 1, 1], [0.98, 0.98, 0.98], "worse"),
        ([1, 1, 1, 1, 1], [1, 0.98, 0.98, 0.98, 0.98], "worse"),
    ],
)
def test_tied_epochs_are_a_verdict_only_where_chance_seldom_gives_them(first, second, verdict):
    assert concluded({"a": first, "b": second}).comparisons[0].verdict == verdict


def test_epochs_with_no_spread_have_no_interval():
    summary = concluded({"a": [1, 1], "b": [0.98, 0.98]}, scorer_version=3)
    (found,) = summary.comparisons
    assert (found.interval, summary.cells[0].interval, found.more_epochs) == (None, None, 1)


@given(*[st.lists(st.sampled_from([0, 0.25, 0.5, 0.98, 1]), min_size=2, max_size=5)] * 2)
@settings(max_examples=30)
def test_the_permutation_test_agrees_with_scipys(first, second):
    def distance(a, b, axis):
        return np.abs(a.mean(axis) - b.mean(axis)).round(9)

    theirs = permutation_test((first, second), distance, alternative="greater", n_resamples=np.inf)
    assert permutation_p([(first, second)]) == pytest.approx(theirs.pvalue)
