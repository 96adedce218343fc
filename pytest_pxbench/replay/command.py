"""`replay` from end to end: choose the tree, boot it, take the steps, and prove a pass."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pytest_pxbench import paths
from pytest_pxbench.agents.finished_work import FinishedWork
from pytest_pxbench.agents.git_branch import WORKTREE
from pytest_pxbench.agents.registry import make_agent
from pytest_pxbench.browser.known import LearntHabits
from pytest_pxbench.browser.launch import own_browser
from pytest_pxbench.browser.tab_factory import TabFactory
from pytest_pxbench.builds.app import AppFailed
from pytest_pxbench.builds.source_reader import SourceReader
from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.findings import Replay
from pytest_pxbench.records.fixes import Fix
from pytest_pxbench.records.run_folder import RunFolder, load_if_whole
from pytest_pxbench.records.runs import BuildId
from pytest_pxbench.records.trace import Trace
from pytest_pxbench.replay import runner
from pytest_pxbench.replay.runner import Outcome
from pytest_pxbench.runs.stored_build import StoredBuild, scenario_of
from pytest_pxbench.sandbox.protocol import Sandbox
from pytest_pxbench.scenario.loader import Scenario
from pytest_pxbench.text import digest

FROZEN = "build"


@dataclass(frozen=True)
class Replayer:
    folder: RunFolder
    fix: Fix
    cwd: Path
    scratch: Path
    say: Callable[[str], None]

    @cached_property
    def build(self) -> StoredBuild:
        scenario, agent, epoch = self.fix.build.split("/")
        build = BuildId(scenario=scenario, agent=agent, epoch=int(epoch[1:]))
        return StoredBuild(self.folder, build, self.folder.run().scenario(scenario), self.scratch)

    @cached_property
    def scenario(self) -> Scenario:
        return scenario_of(self.build.plan, self.cwd)

    @property
    def replay(self) -> Replay:
        if self.fix.replay:
            return self.fix.replay
        again = ["pytest", f"--pxbench-agent=git:{WORKTREE}", f"--pxbench-scenario={self.build.plan.source}"]
        again += ["-k", self.fix.items[0].partition("/")[2]]
        command = "pxbench survey" if self.folder.run().coverage.whole_app else shlex.join(again)
        raise Refusal(f"{self.fix.id} has no assertion that can run alone. To see whether it is fixed, run: {command}")

    def run(self, on: str | None, sandbox: Sandbox, *, headed: bool, at_the_end: Callable[[], None]) -> Outcome:
        """On the working tree, unless `on` names other finished work."""
        replay, tree = self.replay, self._tree(on)
        # A pass means something only if the same steps fail where the finding was made.
        proof = paths.cache("replayed") / digest(self.build.tree, replay.model_dump_json())
        outcome = self._on(tree, sandbox, self.say, headed, at_the_end)
        if tree == self.build.tree:
            frozen = outcome
        elif outcome.result == "fixed" and not proof.exists():
            self.say("That passes. Making sure that it fails on the build that was scored")
            frozen = self._on(self.build.tree, sandbox, lambda line: None, False, lambda: None)
        elif outcome.result == "cannot tell" and tree == self.build.host and not on:
            advice = f"The working tree has nothing of that build. To replay the build itself, add --on={FROZEN}."
            return Outcome(outcome.result, f"{outcome.detail} {advice}")
        else:
            return outcome
        if frozen.result == "still there":
            proof.touch()
            return outcome
        problem = (
            "These steps do not show the finding even on the build that was scored, so a pass would prove nothing."
        )
        return Outcome("cannot tell", f"{problem} {frozen.detail}".strip())

    def _tree(self, on: str | None) -> str:
        if on == FROZEN:
            return self.build.tree
        sources = SourceReader(self.scenario, self.build.tree_store, self.folder.path)
        if on is None:
            return sources.patched(sources.from_folder(self.scenario.host_folder))
        if not isinstance(work := make_agent(on, {}, self.cwd), FinishedWork):
            raise Refusal(f"--on={on} is no finished work. Give {FROZEN}, git:REF, dir:PATH, patch:FILE or reference.")
        return work.tree(sources, self.build.host)

    def _on(
        self, tree: str, sandbox: Sandbox, say: Callable[[str], None], headed: bool, at_the_end: Callable[[], None]
    ) -> Outcome:
        trace = load_if_whole(Trace, self.folder.build(self.build.id).trace_file) or Trace()
        habits = LearntHabits.starting_from(trace.habits)
        with own_browser(headed=headed) as chromium:
            try:
                launcher = self.build.compile(self.scenario, sandbox, None if tree == self.build.tree else tree)
                tab_factory = TabFactory(chromium, launcher, self.scenario, habits=habits, watched=headed)
                return runner.run(self.replay, tab_factory, say, at_the_end)
            except AppFailed as failure:
                return Outcome("cannot tell", f"The app does not run. {failure}")
