"""From a finding's id to its run."""

from pathlib import Path

from pytest_pxbench.errors import Refusal, suggest
from pytest_pxbench.records.fixes import Fix, Fixes
from pytest_pxbench.records.run_folder import RunFolder, load_if_whole
from pytest_pxbench.records.summary import Summary
from pytest_pxbench.reports.fixes import fixes_of
from pytest_pxbench.runs.summary import read_summary

_MOST_RUNS = 20


def runs_in(place: Path) -> list[RunFolder]:
    """The run that `place` is, or else the latest ones in it, the newest first."""
    files = [own] if (own := place / "run.json").exists() else [*place.glob("*/run.json")]
    if not files:
        raise Refusal(f"{place} holds no run. Make one with `pxbench survey` or pytest, or name its folder.")
    return [RunFolder(file.parent) for file in sorted(files, key=lambda file: -file.stat().st_mtime)[:_MOST_RUNS]]


def fixes_in(folder: RunFolder) -> Fixes:
    return fixes_of(folder.run(), load_if_whole(Summary, folder.summary_file) or read_summary(folder))


def find(name: str, place: Path) -> tuple[RunFolder, Fix]:
    known: list[str] = []
    for folder in runs_in(place):
        findings = fixes_in(folder).findings
        if found := next((fix for fix in findings if fix.id == name.strip().lower()), None):
            return folder, found
        known = known or [fix.id for fix in findings]
    raise Refusal(f"No run in {place} has the finding {name!r}. {suggest(name, known)} For another, give --run=DIR.")
