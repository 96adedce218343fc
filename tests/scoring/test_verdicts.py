import numpy as np
import pytest

from pytest_pxbench.records.noise import Study
from pytest_pxbench.reports import words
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
    assert (summary.comparisons[0].verdict, words.floor(summary.cells[0].floor)) == ("cannot tell", "not measured")


def test_a_study_gives_a_floor_that_is_provisional_for_other_agents():
    digest = planned("a", 1).scenarios[0].fingerprint.digest
    total = spread([0.45, 0.55] * 5)
    study = Study(
        scenario="s", agent="a", scope="scripts", judges=(), fingerprint=digest, runs=(), total=total, scorer=None
    )
    summary = concluded({"a": [0.1], "b": [0.9]}, [study])
    assert [words.floor(cell.floor) for cell in summary.cells] == ["0.105", "0.105 (provisional)"]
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
