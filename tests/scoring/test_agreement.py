import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_pxbench.records.audits import AuditedBuild, AuditHistory
from pytest_pxbench.records.noise import Spread, Study
from pytest_pxbench.scoring.agreement import agree, calibration, krippendorff_alpha, wilson

RATERS = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]


@pytest.mark.parametrize(
    ("agreeing", "count", "interval"),
    [
        (81, 263, (0.2553, 0.3662)),
        (15, 148, (0.0624, 0.1605)),
        (0, 20, (0, 0.1611)),
        (29, 29, (0.8830, 1)),
        (19, 20, (0.7639, 0.9911)),
    ],
)
def test_wilson_intervals_match_newcombes(agreeing, count, interval):
    assert wilson(agreeing, count) == pytest.approx(interval, abs=5e-5)


def test_alpha_matches_krippendorffs_example():
    units = [[int(value) for value in unit if value != "."] for unit in zip(*RATERS, strict=True)]
    assert krippendorff_alpha(units) == pytest.approx(0.849107, abs=1e-6)


@given(st.integers(1, 500).flatmap(lambda count: st.tuples(st.integers(0, count), st.just(count))))
def test_an_interval_holds_its_share(counts):
    low, high = wilson(*counts)
    assert 0 <= low <= round(counts[0] / counts[1], 10) <= high <= 1


def test_agreeing_means_less_than_a_quarter_apart():
    assert (agree(0.35, 0.1), agree(0.34, 0.1)) == (False, True)


def holding(count=100, scorer_off=0, auditor_off=0, again=0.5, sd=None, exact=True):
    def grades(off):
        return {str(n): float(n >= off) for n in range(count)}

    build = AuditedBuild(
        composites={"1": 0.5, "2": again},
        published=grades(scorer_off),
        graded={"a": grades(0), "b": grades(auditor_off)},
    )
    spread = sd and Spread(sd=sd, count=10, bootstrap=(0, 0), chi_square=(0, 0))
    study = Study(scenario="s", agent="a", scope="full", judges=(), fingerprint="", runs=(), total=None, scorer=spread)
    return [
        criterion.holds for criterion in calibration(AuditHistory(builds={"t": build}), study, exact=exact).criteria
    ]


@pytest.mark.parametrize(
    ("criterion", "just_holds", "just_fails"),
    [
        (0, {"scorer_off": 5}, {"scorer_off": 6}),
        (1, {"auditor_off": 10}, {"auditor_off": 11}),
        (1, {"count": 20}, {"count": 19}),
        (2, {}, {"again": 0.501}),
        (2, {"again": 0.542, "sd": 0.01, "exact": False}, {"again": 0.543, "sd": 0.01, "exact": False}),
        (2, {"sd": 0.01, "exact": False}, {"exact": False}),
    ],
)
def test_both_sides_of_each_threshold(criterion, just_holds, just_fails):
    assert (holding(**just_holds)[criterion], holding(**just_fails)[criterion]) == (True, False)
