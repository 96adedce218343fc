"""Runs made of records alone, with no app behind them."""

from datetime import UTC, datetime

from pytest_pxbench.records.cases import Case, Category, State, Usage
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.records.runs import AgentPlan, Fingerprint, Item, Run, ScenarioPlan
from pytest_pxbench.runs.conclusions import conclude
from pytest_pxbench.scoring.summary import summarize

ITEM = Item(id="p/works", category=Category.INTENT_FIDELITY, expected="It works.")


def planned(agents, epochs, scenarios=("s",), items=(ITEM,), name="r", flows=(), **fingerprint):
    marks = Fingerprint(**{"host": "h", "brief": "b", "rubric": "r", "judges": (), "scorer_version": 1} | fingerprint)
    same = {"title": "S", "public_host": False, "flows": flows, "weights": {}, "items": items, "fingerprint": marks}
    return Run(
        id=name,
        started=datetime(2026, 1, 1, tzinfo=UTC),
        sandbox="none",
        scenarios=[ScenarioPlan(name=each, source=each, **same) for each in scenarios],
        agents=[AgentPlan(spec=agent, label=agent) for agent in agents],
        judges=(),
        epochs=epochs,
    )


def filed(scores, found="Seen.", **plan):
    """A run and its cases, from each agent's score in each epoch."""
    run = planned(scores, len(next(iter(scores.values()))), **plan)
    return run, {
        case_id: Case(state=State.SCORED, score=score, found=found)
        for case_id in run.case_ids()
        if (score := scores[case_id.build.agent][case_id.build.epoch - 1]) is not None
    }


def concluded(scores, studies=(), **plan):
    run, cases = filed(scores, **plan)
    run = run.with_studies(studies)
    return conclude(run, summarize(run, cases, {}, Usage()), None)


def stored(path, scores, **plan):
    run, cases = filed(scores, name=path.name, **plan)
    folder = RunFolder(path)
    run.save(folder.run_file)
    for case_id, case in cases.items():
        case.save(folder.case_file(case_id))
    return path
