import pytest

from pytest_pxbench.records.attempts import Effort
from pytest_pxbench.records.audits import Audit, Opinion
from pytest_pxbench.records.cases import Case, State, Usage
from pytest_pxbench.records.runs import JudgePlan
from pytest_pxbench.records.summary import AttemptSummary
from pytest_pxbench.scoring.audits_and_reviews import leans, queue
from pytest_pxbench.scoring.summary import BuildFacts, summarize
from tests.support.records import ITEM, filed, planned


def audited(*verdicts):
    return BuildFacts(audits=[Audit(opinions={ITEM.id: Opinion(auditor="x", verdict=v, reason="")}) for v in verdicts])


@pytest.mark.parametrize(
    ("verdict", "kind"),
    [
        ("never_attempted", "never_attempted"),
        ("never_wired", "never_wired"),
        ("0.0", "scorer_missed_it"),
        ("cannot_tell", None),
    ],
)
def test_the_three_kinds_of_missing_score(verdict, kind):
    run, cases = filed({"a": [None]})
    summary = summarize(run, cases, {next(run.case_ids()).build: audited(verdict)}, Usage())
    assert summary.cells[0].builds[0].items[0].opinions[0].missing == kind
    assert bool(queue(summary)) == (kind == "scorer_missed_it")


def test_unanimous_disagreements_rank_first():
    run, cases = filed({"a": [0.5] * 4})
    verdicts = [("0.5", "0.5"), ("0.0", "1.0"), ("0.5", "1.0"), ("0.75", "1.0")]
    facts = {case_id.build: audited(*each) for case_id, each in zip(run.case_ids(), verdicts, strict=True)}
    assert [question.build[-2:] for question in queue(summarize(run, cases, facts, Usage()))] == ["e4", "e2", "e3"]


def test_a_judge_that_is_kinder_to_its_own_lab_shows():
    judges = tuple(JudgePlan(model=lab, label=lab, provider=lab) for lab in "xyz")
    run = planned("xy", 1, items=[ITEM.model_copy(update={"judged": True})]).model_copy(update={"judges": judges})
    cases = {
        case_id: Case(
            scorer=case_id.scorer,
            state=State.SCORED,
            score=1 if case_id.scorer == case_id.build.agent == "x" else 0.5,
            found="",
        )
        for case_id in run.case_ids()
    }
    facts = {
        case_id.build: BuildFacts(
            attempt=AttemptSummary(
                seconds=1, stopped_by=None, leaks=(), effort=Effort(models=[f"{case_id.build.agent}/m"])
            )
        )
        for case_id in run.case_ids()
    }
    kind, fair, _ = leans(run, summarize(run, cases, facts, Usage()))
    assert (kind.overall, kind.own_lab, kind.other_labs, fair.own_lab) == ((0.25, 2), (0.5, 1), (0, 1), (0, 1))
