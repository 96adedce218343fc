"""The layout of a run folder, which is a run's only state."""

import json
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import ValidationError

from pytest_pxbench.errors import NotMeasured, OverBudget, Refusal
from pytest_pxbench.records.attempts import LeakCheck
from pytest_pxbench.records.audits import Audit, Review
from pytest_pxbench.records.base import FORMAT, Record, write_whole
from pytest_pxbench.records.cases import Case, State
from pytest_pxbench.records.ledger import Ledger
from pytest_pxbench.records.runs import BuildId, CaseId, CutShort, Frozen, Readiness, Run
from pytest_pxbench.text import decode, digest

LOCK = ".lock"
_CUT_SHORT = "attempt.json"
R = TypeVar("R", bound=Record)


def load(kind: type[R], path: Path) -> R | None:
    try:
        return kind.model_validate_json(decode(path.read_bytes()))
    except FileNotFoundError:
        return None
    except ValidationError as error:
        raise NotMeasured(f"{path} is damaged: {error.errors()[0]['msg']}") from None


def load_if_whole(kind: type[R], path: Path) -> R | None:
    """The record, or None if it is missing or damaged. For records that can be made again."""
    with suppress(NotMeasured):
        return load(kind, path)
    return None


class BuildFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.frozen_file = path / "frozen.json"
        self.readiness_file = path / "readiness.json"
        self.feature_file = path / "feature.json"
        self.trace_file = path / "trace.json"
        self.patch = path / "changes.patch"
        self.agent_log = path / "agent.log"
        self.transcript_file = path / "transcript.json"
        self.leaks_file = path / "leak-check.json"
        self.boot_log = path / "boot.log"
        self.screens_file = path / "screens.json"

    def experiment_file(self, name: str) -> Path:
        return self.path / "experiments" / f"{name}.json"

    def experiment_files(self) -> list[Path]:
        return sorted(self.path.glob("experiments/*.json"))

    def audit_file(self, auditor: str) -> Path:
        return self.path / "audits" / f"{auditor}.json"

    def audits(self) -> list[Audit]:
        return [audit for path in sorted(self.path.glob("audits/*.json")) if (audit := load(Audit, path))]

    def reviews(self) -> list[Review]:
        """The build's reviews, oldest first."""
        return [review for path in sorted(self.path.glob("reviews/*.json")) if (review := load(Review, path))]

    def add_review(self, review: Review) -> None:
        name = f"{review.time:%Y%m%d-%H%M%S-%f}-{digest(review.storable().model_dump_json())}"
        review.save(self.path / "reviews" / f"{name}.json")

    def frozen(self) -> Frozen | None:
        return load(Frozen, self.frozen_file)

    def copy_frozen(self, source: "BuildFolder") -> None:
        self._copy(source.patch, source.agent_log, source.transcript_file, source.leaks_file, source.frozen_file)

    def cut_short(self) -> list["BuildFolder"]:
        """The attempts at this build that were cut short, oldest first."""
        return [BuildFolder(path.parent) for path in sorted(self.path.glob(f"cut-short-*/{_CUT_SHORT}"))]

    def keep_cut_short(self, record: CutShort, patch: bytes) -> None:
        """Keep a cut-short attempt in a folder of its own, since the next one writes its log and transcript here."""
        kept = BuildFolder(self.path / f"cut-short-{len(self.cut_short()) + 1:02}")
        write_whole(kept.patch, patch)
        kept._copy(self.agent_log, self.transcript_file, self.leaks_file)
        record.save(kept.path / _CUT_SHORT)

    def _copy(self, *files: Path) -> None:
        for path in filter(Path.exists, files):
            write_whole(self.path / path.name, path.read_bytes())

    def leak_check(self) -> LeakCheck | None:
        return load(LeakCheck, self.leaks_file)

    def readiness(self) -> Readiness | None:
        return load(Readiness, self.readiness_file)


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.run_file = path / "run.json"
        self.summary_file = path / "summary.json"
        self.markdown_file = path / "summary.md"
        self.findings_file = path / "findings.json"
        self.sarif_file = path / "findings.sarif"
        self.baseline_file = path / "baseline.json"
        self.ledger = Ledger(path / "spending.jsonl")
        self.agent_ledger = Ledger(path / "agent-spending.jsonl")
        self.audit_ledger = Ledger(path / "audit-spending.jsonl")
        self.allure_results = path / "allure-results"
        self.report = path / "report" / "index.html"

    def run(self) -> Run:
        try:
            fields = json.loads(self.run_file.read_bytes())
            if fields["format"] > FORMAT:
                raise Refusal(f"{self.path} was written by a newer pytest-pxbench. Upgrade to read it.")
            return Run.model_validate(fields)
        except OSError:
            raise Refusal(f"{self.path} holds no run. Give the folder that has run.json in it.") from None
        except (ValueError, KeyError, TypeError):
            raise Refusal(f"{self.run_file} is damaged. Restore it, or start a new run.") from None

    def claim(self) -> BaseFileLock:
        """Lock the run for this process, until the lock is released or the process ends."""
        lock = FileLock(self.path / LOCK, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise Refusal(f"Another process is writing {self.path}. Wait for it to end.") from None
        return lock

    def require_funds(self, budget: float | None) -> None:
        if budget is None:
            return
        spent = (self.ledger.total() + self.agent_ledger.total() + self.audit_ledger.total()).dollars
        if spent is None:
            raise NotMeasured("A provider reported no token counts, so the budget cannot be kept.")
        if spent >= budget:
            raise OverBudget(f"The budget of ${budget:g} is spent. Resume with a higher --pxbench-budget.")

    def calibration_file(self, scenario: str) -> Path:
        return self.path / "calibration" / f"{scenario}.json"

    def chart_file(self, scenario: str) -> Path:
        return self.path / "charts" / f"{scenario}.svg"

    def host_pack(self, scenario: str) -> Path:
        return self.path / "hosts" / f"{scenario}.pack"

    def build(self, build: BuildId | str) -> BuildFolder:
        return BuildFolder(self.path / "builds" / str(build))

    def case_file(self, case_id: CaseId) -> Path:
        return self.build(case_id.build).path / "cases" / case_id.item / f"{case_id.scorer}.json"

    def case(self, case_id: CaseId) -> Case | None:
        try:
            return load(Case, self.case_file(case_id))
        except NotMeasured as damage:
            return Case(scorer=case_id.scorer, state=State.ERROR, found=str(damage))

    def store(self, content: bytes, suffix: str) -> str:
        """Keep a piece of evidence, once however many cases cite it. Returns its relative path."""
        name = f"evidence/{digest(content)}{suffix}"
        if not (self.path / name).exists():
            write_whole(self.path / name, content)
        return name

    def inside(self, name: str) -> Path | None:
        """The file that a record names, unless it is missing or lies outside the run."""
        path = (self.path / name).resolve()
        return path if path.is_relative_to(self.path.resolve()) and path.is_file() else None

    def relative(self, path: Path) -> str:
        return path.relative_to(self.path).as_posix()
