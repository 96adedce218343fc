"""The setup check: each item against the host as built, before any agent runs."""

import tempfile
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pytest_pxbench.agents.git_branch import Branch
from pytest_pxbench.builds.frozen_trees import TreeStore
from pytest_pxbench.calibration.measurement_map import check_conventions
from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.cases import State, Usage
from pytest_pxbench.records.checks import Check, Remark
from pytest_pxbench.records.project_store import Store
from pytest_pxbench.records.run_folder import RunFolder, load
from pytest_pxbench.records.runs import PROBED_HOST, Item, ScenarioPlan
from pytest_pxbench.records.summary import ItemResult
from pytest_pxbench.runs.child_run import UNCHECKED, run_pytest
from pytest_pxbench.runs.gates.score_gates import under_pass_mark
from pytest_pxbench.runs.host_setup import Say
from pytest_pxbench.runs.plan import Plan
from pytest_pxbench.runs.summary import read_summary
from pytest_pxbench.scenario import known_answers
from pytest_pxbench.scenario.loader import MAP, Scenario
from pytest_pxbench.scoring import SCORER_VERSION
from pytest_pxbench.scoring.delivery import deciding_ids, user_tasks
from pytest_pxbench.text import counted, digest, one_line, read_text

SHIPPED = "check.json"
"""The file beside scenario.toml that holds a stored check."""
Results = dict[str, ItemResult]


@dataclass(frozen=True)
class SetupCheck:
    scenario: Scenario
    host: str
    tree_store: TreeStore
    cwd: Path

    @cached_property
    def reference(self) -> Path | None:
        return next(filter(Path.exists, known_answers.patches(self.scenario.folder, None)), None)

    @cached_property
    def map(self) -> str:
        path = self.scenario.folder / MAP
        return read_text(path, "measurement map") if path.exists() else ""

    @cached_property
    def key(self) -> str:
        reference = self.reference.read_bytes() if self.reference else b""
        scenario = self.scenario
        return digest(self.host, scenario.brief, scenario.rubric_digest, str(SCORER_VERSION), reference, self.map)

    @property
    def file(self) -> Path:
        return Store(self.cwd).check_file(self.scenario.name, self.key)

    def stored(self) -> Check | None:
        found = (load(Check, path) for path in (self.file, self.scenario.folder / SHIPPED))
        return next((check for check in found if check and check.key == self.key), None)

    def before_a_run(self, pytest_options: Sequence[str] | None, deciding: Collection[str], say: Say) -> Check:
        """The stored check, or a new one. Without options, a new one scores nothing."""
        if check := self.stored():
            return check
        if not self.reference or pytest_options is None:
            return self._conclude({}, {})
        say(f"{self.scenario.name}: checking each item against the reference and the untouched host, once")
        untouched, reference = self._score(pytest_options)
        for result in (result for name, result in reference.items() if name in deciding):
            # Skipping it would count its flow as delivered. An unreached feature would refuse every run.
            if result.state is State.ERROR and not any(case.unreached for case in result.cases):
                cause = one_line(result.cases[0].found, 300)
                raise Refusal(f"{result.id} decides a flow, and was not measured on the reference: {cause}")
        return self._keep(untouched, reference)

    def run(self, pytest_options: Sequence[str]) -> Check:
        return self._keep(*self._score(pytest_options))

    def with_user_tasks(
        self, check: Check, judges: Sequence[str], pytest_options: Sequence[str] | None, say: Say
    ) -> tuple[Check, Usage]:
        """The check, with whether this panel can do each user task on the reference, and what it cost to learn.

        That is learnt once for each panel. Without options, it is only looked up.
        """
        tasks = [item for item in self.scenario.items if item.user_task]
        key, usage = digest(self.key, *sorted(judges)), Usage()
        file = Store(self.cwd).check_file(self.scenario.name, key)
        if not (tasks and judges and self.reference):
            return check, usage
        if (tried := load(Check, file)) is None:
            if pytest_options is None:
                return check, usage
            say(f"{self.scenario.name}: the panel tries {counted(len(tasks), 'user task')} on the reference, once")
            results, usage = self._results(["reference"], judges, [*pytest_options, "-k", "user_task"])
            for task in tasks:
                if (result := results["reference"][task.id]).state is State.ERROR:
                    cause = next(case.found for case in result.cases if case.state is State.ERROR)
                    raise Refusal(f"{task.id} was not measured on the reference: {one_line(cause, 300)}")
            remarks = {task.id: (_on_reference(task, results["reference"][task.id]),) for task in tasks}
            (tried := Check(key=key, items=remarks).storable()).save(file)
        items = {
            item: (*(each for each in check.items[item] if each.about != "reference"), *remarks)
            for item, remarks in tried.items.items()
        }
        return check.model_copy(update={"items": check.items | items}), usage

    def _score(self, pytest_options: Sequence[str]) -> tuple[Results, Results]:
        """The items' results on the untouched host, and on the reference."""
        if all(item.judged for item in self.scenario.items):
            return {}, {}
        results, _ = self._results([PROBED_HOST, *(["reference"] if self.reference else [])], ["none"], pytest_options)
        return results[PROBED_HOST], results.get("reference", {})

    def _results(
        self, agents: Sequence[str], judges: Sequence[str], pytest_options: Sequence[str]
    ) -> tuple[dict[str, Results], Usage]:
        starting = [*(f"--pxbench-agent={each}" for each in agents), *(f"--pxbench-judge={each}" for each in judges)]
        starting += [f"--pxbench-scenario={self.scenario.folder}", *UNCHECKED, "--pxbench-no-report"]
        with tempfile.TemporaryDirectory() as scratch:
            for _ in range(2):  # The second pass retries errors, so that a brief fault does not mark an item as broken.
                run_pytest(Path(scratch), starting, pytest_options, quiet=True)
            summary = read_summary(RunFolder(Path(scratch)))
        results = {cell.agent: {item.id: item for item in cell.builds[0].items} for cell in summary.cells}
        return results, summary.judge_usage

    def _keep(self, untouched: Results, reference: Results) -> Check:
        check = self._conclude(untouched, reference)
        # An error may still be the machine's, so such a check is made again by the next run.
        if all(item.state is not State.ERROR for item in reference.values()):
            check.save(self.file)
        return check

    def _conclude(self, untouched: Results, reference: Results) -> Check:
        with tempfile.TemporaryDirectory() as files:
            if self.map:
                self.tree_store.checkout(self.host, Path(files))
            conventions = check_conventions(self.map, self.scenario.items, Path(files))
        # `@item` already requires one category and an expected outcome.
        declared = Remark(about="declaration", outcome="ready")
        items = {
            item.id: (
                declared,
                *conventions[item.id],
                _on_reference(item, reference.get(item.id)),
                _on_host(item, untouched.get(item.id)),
            )
            for item in self.scenario.items
        }
        return Check(key=self.key, items=items)


def checked(plan: Plan, say: Say, scenario: ScenarioPlan, selected: Collection[str]) -> tuple[ScenarioPlan, Usage]:
    """The scenario, with the items that need a fix and the footnotes; and what the check cost."""
    options, usage = plan.options, Usage()
    if options.unchecked or options.resume:
        return scenario, usage
    # The reference patches the host in its folder, but these runs take their host from a commit or an old run.
    elsewhere = options.rescore or any(isinstance(builder, Branch) for builder in plan.builders.values())
    alike = [f"--pxbench-sandbox={plan.run.sandbox}", *([f"-n{options.workers}"] if options.workers else [])]
    checker = SetupCheck(plan.scenarios[scenario.name], scenario.fingerprint.host, plan.tree_store, options.cwd)
    try:
        check = checker.before_a_run(None if elsewhere else alike, deciding_ids(scenario), say)
        if any(task.id in selected for task in user_tasks(scenario)):
            alike += [f"--pxbench-budget={plan.run.budget}"] if plan.run.budget else []
            check, usage = checker.with_user_tasks(
                check, scenario.fingerprint.judges, None if elsewhere else alike, say
            )
    except Refusal as refusal:
        raise Refusal(f"The setup check failed: {refusal}\nTo run without it, pass --pxbench-unchecked.") from None
    unfit = check.details("needs_fix")
    for item, why in unfit.items():
        say(f"{scenario.name}: {item} needs a fix, and is skipped. {why}")
    return scenario.model_copy(update={"unfit": unfit, "footnotes": check.details("footnote")}), usage


def _on_reference(item: Item, result: ItemResult | None) -> Remark:
    if result is None or result.state in (State.SKIPPED, State.NOT_APPLICABLE):
        return Remark(about="reference", outcome="not checked")
    if result.points == 1:
        return Remark(about="reference", outcome="ready")
    case = next((each for each in result.cases if each.score == result.score), result.cases[0])
    detail = f"The reference gets {result.shown}: {one_line(case.found, 300)}"
    # A user task that was done is sound, however many actions it took.
    unfit = not result.points if item.user_task else result.points is None or under_pass_mark(item, result.points)
    return Remark(about="reference", outcome="needs_fix" if unfit else "footnote", detail=detail)


def _on_host(item: Item, result: ItemResult | None) -> Remark:
    if result is None or result.state in (State.SKIPPED, State.NOT_APPLICABLE):
        return Remark(about="nop", outcome="not checked")
    if item.guard or result.points is None or under_pass_mark(item, result.points):
        return Remark(about="nop", outcome="ready")
    detail = "The untouched host passes it. Make it ask for the feature, or declare it with guard=True."
    return Remark(about="nop", outcome="needs_fix", detail=detail)
