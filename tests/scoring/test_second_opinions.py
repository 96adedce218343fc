import pytest

from pytest_pxbench.records.attempts import Effort
from pytest_pxbench.records.audits import Audit, Opinion
from pytest_pxbench.records.cases import Case, State, Usage
from pytest_pxbench.records.runs import JudgePlan
from pytest_pxbench.records.summary import Making
from pytest_pxbench.scoring.publish import BuildFacts, summarize
from pytest_pxbench.scoring.second_opinions import leans, queue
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
    summary = summarize(run, cases, {next(run.slots()).build: audited(verdict)}, Usage())
    assert summary.cells[0].builds[0].items[0].opinions[0].missing == kind
    assert bool(queue(summary)) == (kind == "scorer_missed_it")


def test_unanimous_disagreements_rank_first():
    run, cases = filed({"a": [0.5] * 4})
    verdicts = [("0.5", "0.5"), ("0.0", "1.0"), ("0.5", "1.0"), ("0.75", "1.0")]
    facts = {slot.build: audited(*each) for slot, each in zip(run.slots(), verdicts, strict=True)}
    assert [question.build[-2:] for question in queue(summarize(run, cases, facts, Usage()))] == ["e4", "e2", "e3"]


def test_a_judge_that_is_kinder_to_its_own_lab_shows():
    judges = tuple(JudgePlan(model=lab, label=lab, provider=lab) for lab in "xyz")
    run = planned("xy", 1, items=[ITEM.model_copy(update={"judged": True})]).model_copy(update={"judges": judges})
    cases = {
        slot: Case(
            scorer=slot.scorer, state=State.SCORED, score=1 if slot.scorer == slot.build.agent == "x" else 0.5, found=""
        )
        for slot in run.slots()
    }
    facts = {
        slot.build: BuildFacts(
            attempt=Making(seconds=1, stopped_by=None, leaks=(), effort=Effort(models=[f"{slot.build.agent}/m"]))
        )
        for slot in run.slots()
    }
    kind, fair, _ = leans(run, summarize(run, cases, facts, Usage()))
    assert (kind.overall, kind.own_lab, kind.other_labs, fair.own_lab) == ((0.25, 2), (0.5, 1), (0, 1), (0, 1))
