"""One cell of one run, as a side of a comparison."""

from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

from pytest_pxbench.records.cases import State
from pytest_pxbench.records.runs import AgentPlan, BuildId, Run, ScenarioPlan
from pytest_pxbench.records.summary import Cell
from pytest_pxbench.scoring.significance import Sample

_UNCHANGEABLE = {"host", "brief"}


@dataclass(frozen=True)
class Side:
    name: str
    run: Run
    cell: Cell
    folder: str = ""
    """Where its run is, for links. Empty for the run that the report belongs to."""

    @property
    def scenario(self) -> ScenarioPlan:
        return self.run.scenario(self.cell.scenario)

    @property
    def agent(self) -> AgentPlan:
        return next(agent for agent in self.run.agents if agent.label == self.cell.label)

    @property
    def asked(self) -> frozenset[str]:
        items = (item for build in self.cell.builds for item in build.items)
        return frozenset(item.id for item in items if item.state is not State.SKIPPED)

    @cached_property
    def sample(self) -> Sample | None:
        """The cell's composites and their noise, or None if it has no composite."""
        scores = [build.composite for build in self.cell.builds if build.composite is not None]
        return None if self.cell.mean is None else self.with_scores(scores)

    def with_scores(self, scores: list[float]) -> Sample:
        asked, finished = self.asked, self.agent.finished
        judged = any(item.judged and item.id in asked and self.scenario.applies(item) for item in self.scenario.items)
        if finished and not judged:
            return Sample(scores, exact=True)
        usable = []
        for study in self.scenario.studies:
            spread, own = study.scorer if finished else study.total, study.agent == self.cell.agent
            # A study with no spread applies only to its own agent.
            if spread and study.scope == self.cell.scope and (own or finished or spread.sd):
                current = study.fingerprint == self.scenario.fingerprint.digest
                caveats = ("" if own else f"measured on {study.agent}", "" if current else "on another fingerprint")
                borrowed = ", ".join(filter(None, caveats))
                usable.append(((own, current, spread.sd), Sample(scores, False, spread, borrowed)))
        sample = max(usable, key=lambda pair: pair[0])[1] if usable else Sample(scores)
        return replace(sample, coarse=bool(self.scenario.task) and not finished)

    @property
    def dollars(self) -> float | None:
        efforts = [build.attempt and build.attempt.effort for build in self.cell.builds]
        known = [effort.usage.dollars for effort in efforts if effort and effort.usage.dollars is not None]
        return fmean(known) if len(known) == len(efforts) else None

    @property
    def seconds(self) -> float | None:
        known = [build.attempt.seconds for build in self.cell.builds if build.attempt]
        return fmean(known) if len(known) == len(self.cell.builds) else None

    def cases_folder(self, epoch: int, item: str) -> str:
        build = BuildId(scenario=self.cell.scenario, agent=self.cell.label, epoch=epoch)
        return f"{self.folder}{'/' if self.folder else ''}builds/{build}/cases/{item}"


def differences(first: Side, second: Side) -> list[str]:
    """The reasons why the two sides' scores cannot be compared."""
    theirs = dict(second.scenario.fingerprint)
    parts = [part.replace("_", " ") for part, value in first.scenario.fingerprint if value != theirs[part]]
    if first.cell.scope != second.cell.scope:
        return [*parts, f"scope ({first.cell.scope} and {second.cell.scope})"]
    return parts + (["selection of items"] if not parts and first.asked != second.asked else [])


def rescoring_helps(differing: list[str]) -> bool:
    return not _UNCHANGEABLE & set(differing)
