import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from pytest_pxbench.records.noise import Spread
from pytest_pxbench.scoring import statistics
from pytest_pxbench.scoring.significance import Sample, decide, gap

SD = 0.047
samples = st.lists(st.integers(0, 1000).map(lambda n: n / 1000), min_size=2, max_size=12, unique=True)


def test_the_floor_and_the_epochs_match_published_figures():
    assert [round(statistics.noise_floor(SD, n), 4) for n in (1, 5)] == [0.094, 0.0420]
    assert [statistics.epochs_for_floor(SD, size) for size in (0.05, 0.043)] == [4, 5]
    # With a known SD the second takes 20. The t test pays one epoch for estimating it.
    assert [statistics.epochs_to_find(SD, size) for size in (0.05, 0.042)] == [15, 21]
    assert statistics.chi_square_interval(SD, 10) == pytest.approx((0.0323, 0.0858), abs=5e-5)
    assert (statistics.agent_sd(0.05, 0.03), statistics.agent_sd(0.01, 0.03)) == (0.04, 0)


@pytest.mark.parametrize("offset", [0, 10**6])
def test_the_sd_of_nists_numacc_data(offset):
    assert statistics.spread([offset + value for value in [1.2, *[1.1, 1.3] * 500]]).sd == pytest.approx(0.1, abs=1e-9)


def test_at_ten_runs_the_bootstrap_covers_78_percent_and_chi_square_95():
    spreads = [statistics.spread(list(runs)) for runs in np.random.RandomState(1).normal(0.7, SD, (1000, 10))]
    for kind, expected in (("bootstrap", 0.78), ("chi_square", 0.95)):
        covered = [low <= SD <= high for low, high in (getattr(spread, kind) for spread in spreads)]
        assert np.mean(covered) == pytest.approx(expected, abs=0.03)


@given(samples)
def test_a_spread_does_not_depend_on_the_order_of_runs(values):
    assert statistics.spread(values).model_dump_json() == statistics.spread(values[::-1]).model_dump_json()


@given(samples, samples)
def test_the_interval_is_welchs(first, second):
    (decision,) = decide([gap(Sample(first), Sample(second))])
    expected = np.clip(stats.ttest_ind(second, first, equal_var=False).confidence_interval(), -1, 1)
    assert decision.interval == pytest.approx(tuple(expected), abs=1e-8)


@pytest.mark.parametrize(("size", "real"), [(0.149, False), (0.152, True)])
def test_one_epoch_takes_its_noise_from_the_study(size, real):
    study = Spread(sd=SD, count=10, bootstrap=(0, 0), chi_square=(0, 0))
    assert decide([gap(Sample([0.5], studied=study), Sample([0.5 + size], studied=study))])[0].real is real


@pytest.mark.parametrize(("epochs", "real"), [(2, False), (3, True)])
def test_a_few_passes_against_a_few_failures_may_be_chance(epochs, real):
    assert decide([gap(Sample([0] * epochs, coarse=True), Sample([1] * epochs, coarse=True))])[0].real is real
