"""The pull-request gate's reading of cases, with no app behind them."""

import pytest

from pytest_pxbench.records.cases import Case, Finding, Usage
from pytest_pxbench.records.runs import PROBED_HOST
from pytest_pxbench.runs.gates import new_findings
from pytest_pxbench.scoring.summary import summarize
from tests.support.records import planned


@pytest.mark.parametrize(("before", "after", "new"), [(1, 3, 2), (2, 2, 0), (3, 1, 0)])
def test_each_old_finding_excuses_one_of_its_kind(before, after, new):
    run, finding = planned([PROBED_HOST, "git:HEAD"], 1), Finding(problem="has no name", element="button")
    cases = {
        case_id: Case(state="scored", score=0, found="…", findings=[finding] * count)
        for case_id, count in zip(run.case_ids(), (before, after), strict=True)
    }
    (gate,) = new_findings.read(run, summarize(run, cases, {}, Usage())).gates
    assert (len(gate.findings), gate.passed) == (new, not new)
