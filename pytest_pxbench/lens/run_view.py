"""Runs and builds, as Lens reads them."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pytest_pxbench.builds.git import git
from pytest_pxbench.errors import NotMeasured, Refusal
from pytest_pxbench.records.cases import Case
from pytest_pxbench.records.fixes import Fixes
from pytest_pxbench.records.run_folder import BuildFolder, R, RunFolder, load, load_if_whole
from pytest_pxbench.records.runs import BuildId, CaseId, Item, Run, ScenarioPlan
from pytest_pxbench.records.summary import BuildResult, ItemResult, Summary
from pytest_pxbench.redaction import redact
from pytest_pxbench.reports.fixes import fixes_of
from pytest_pxbench.runs.stored_build import StoredBuild
from pytest_pxbench.runs.summary import read_build, read_summary
from pytest_pxbench.text import printable, slug


class NotFound(Exception):
    pass


def find_runs(places: Sequence[Path]) -> dict[str, RunFolder]:
    """The runs, by their names in addresses. Each path is a run, or a folder with runs up to two levels down."""
    runs: dict[str, RunFolder] = {}
    for place in places:
        own = [place] if (place / "run.json").exists() else []
        inner = (file.parent for depth in ("*", "*/*") for file in place.glob(f"{depth}/run.json"))
        for path in own or sorted(inner, reverse=True):
            name = slug(path.resolve().name if own else path.relative_to(place).as_posix())
            while name in runs:
                name += "_"
            runs[name] = RunFolder(path)
    return runs


@dataclass(frozen=True)
class RunView:
    name: str
    folder: RunFolder

    @cached_property
    def plan(self) -> Run:
        return self.folder.run()

    @property
    def address(self) -> str:
        return f"runs/{self.name}"

    @cached_property
    def finished(self) -> bool:
        return self.folder.summary_file.exists()

    @cached_property
    def summary(self) -> Summary:
        return load_if_whole(Summary, self.folder.summary_file) or read_summary(self.folder)

    @cached_property
    def fixes(self) -> Fixes:
        return load_if_whole(Fixes, self.folder.findings_file) or fixes_of(self.plan, self.summary)

    @cached_property
    def problem(self) -> str:
        try:
            _ = self.plan, self.summary
        except (Refusal, NotMeasured) as damage:
            return str(damage)
        return ""

    def build(self, scenario: str, agent: str, epoch: int | str) -> "BuildView":
        plan = self.plan
        known = scenario in (each.name for each in plan.scenarios) and agent in (each.label for each in plan.agents)
        if not (known and 1 <= int(epoch) <= plan.epochs):
            raise NotFound
        return BuildView(self, BuildId(scenario=scenario, agent=agent, epoch=int(epoch)))


@dataclass(frozen=True)
class BuildView:
    run: RunView
    id: BuildId

    @property
    def address(self) -> str:
        return f"{self.run.address}/{self.id}"

    @property
    def title(self) -> str:
        return self.id.agent + (f", epoch {self.id.epoch}" if self.run.plan.epochs > 1 else "")

    @property
    def scenario(self) -> ScenarioPlan:
        return self.run.plan.scenario(self.id.scenario)

    @property
    def files(self) -> BuildFolder:
        return self.run.folder.build(self.id)

    @cached_property
    def result(self) -> BuildResult:
        return read_build(self.run.folder, self.run.plan, self.id)

    def item(self, name: str) -> tuple[Item, ItemResult]:
        for item, result in zip(self.scenario.items, self.result.items, strict=True):
            if item.id == name:
                return item, result
        raise NotFound

    def case(self, item: str, scorer: str) -> Case:
        """The full case, with its tool log."""
        known = any(case.scorer == scorer for case in self.item(item)[1].cases)
        if not (case := known and self.run.folder.case(CaseId(build=self.id, item=item, scorer=scorer))):
            raise NotFound
        return case

    def text(self, path: Path) -> str:
        file = self.run.folder.inside(self.run.folder.relative(path))
        return _shown(file.read_bytes()) if file else ""

    def record(self, kind: type[R], path: Path) -> R | None:
        return load(kind, path) if self.run.folder.inside(self.run.folder.relative(path)) else None

    def stored(self, scratch: Path) -> StoredBuild:
        return StoredBuild(self.run.folder, self.id, self.scenario, scratch)

    def source(self, side: str, path: str) -> str:
        with tempfile.TemporaryDirectory() as scratch:
            tree = self.stored(Path(scratch)).tree
            tree = self.scenario.fingerprint.host if side == "host" else tree
            content = git("cat-file", "blob", f"{tree}:{path.lstrip('/')}", cwd=Path(scratch) / "objects")
        return _shown(content)


def _shown(content: bytes) -> str:
    """Redact a patch or a source file. Unlike records, they are stored as they are, and may hold a secret."""
    return printable(redact(content.decode(errors="replace")))
