"""Joining the shards of one run."""

import shutil
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.base import write_whole
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.records.runs import Run
from pytest_pxbench.runs.conclusions import sides_of
from pytest_pxbench.runs.summary import read_summary
from pytest_pxbench.text import digest

_ALIKE = ("agents", "epochs", "sandbox", "timeout", "fail_under", "strict", "gate", "rescored_from")


def merge(sources: Sequence[RunFolder], target: RunFolder) -> None:
    """Join shards into one run folder. A shard that is given twice counts once."""
    shards = _shards(sources)
    first, *_ = runs = [run for run, _ in shards]
    if len({_content(folder.baseline_file) for _, folder in shards}) > 1:
        raise Refusal("The shards have different baselines. Run them again with one.")
    _require_like_builds(shards)
    lock = target.claim()
    try:
        for run, folder in shards:
            builds = [folder.build(build).path for scenario in run.scenarios for build in run.builds(scenario)]
            for part in (*builds, *(folder.path / name for name in ("evidence", "hosts", "calibration"))):
                if part.is_dir():
                    _copy(part, target.path / folder.relative(part))
            for name in ("ledger", "agent_ledger", "audit_ledger"):
                getattr(target, name).absorb(getattr(folder, name))
        if baseline := _content(shards[0][1].baseline_file):
            write_whole(target.baseline_file, baseline)
        whole = {
            "id": f"{min(run.started for run in runs):%Y%m%d-%H%M%S}-{digest(*(run.id for run in runs))[:4]}",
            "shard": None,
            "resumptions": tuple(each for run in runs for each in run.resumptions),
            "deselected": tuple(sorted(test for run in runs for test in run.deselected)),
        }
        first.model_copy(update=whole).save(target.run_file)
    finally:
        lock.release()


def _shards(sources: Sequence[RunFolder]) -> list[tuple[Run, RunFolder]]:
    first, shards = sources[0].run(), dict[int, tuple[Run, RunFolder]]()
    for folder in sources:
        run = folder.run()
        if not (run.shard and first.shard):
            raise Refusal(
                f"{folder.path} is a whole run, and no shard. To set runs side by side, use `pxbench compare`."
            )
        differing = [name for name in _ALIKE if getattr(run, name) != getattr(first, name)]
        if run.shard[1] != first.shard[1]:
            differing.append("number of shards")
        theirs, ours = ([(each.name, each.fingerprint, each.unfit) for each in one.scenarios] for one in (run, first))
        if theirs != ours:
            differing.append("scenarios or fingerprints")
        if differing:
            raise Refusal(
                f"{folder.path} and {sources[0].path} are not parts of one run: they differ in {', '.join(differing)}. "
                "Give every shard the same options and files."
            )
        earlier, earlier_folder = shards.setdefault(run.shard[0], (run, folder))
        if earlier.id != run.id:
            raise Refusal(f"{earlier_folder.path} and {folder.path} are both shard {run.shard[0]}. Give one of them.")
    if first.shard and (missing := sorted(set(range(1, first.shard[1] + 1)) - set(shards))):
        raise Refusal(f"Shard {', '.join(map(str, missing))} of {first.shard[1]} is missing. Give its run folder too.")
    return [shards[number] for number in sorted(shards)]


def _require_like_builds(shards: Sequence[tuple[Run, RunFolder]]) -> None:
    sides = [side for run, folder in shards for side in sides_of(run, read_summary(folder), str(folder.path))]
    for one, other in combinations(sides, 2):
        if one.cell.scenario != other.cell.scenario:
            continue
        trees = {build.tree for side in (one, other) for build in side.cell.builds} - {None}
        moved = one.agent == other.agent and one.agent.finished and len(trees) > 1
        if moved or one.asked != other.asked:
            what = f"the work of {one.cell.agent}" if moved else "their selection of items"
            raise Refusal(f"{one.folder} and {other.folder} differ in {what}. Give every shard the same.")


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _copy(source: Path, target: Path) -> None:
    def links(parent: str, names: list[str]) -> list[str]:
        return [name for name in names if Path(parent, name).is_symlink()]

    shutil.copytree(source, target, ignore=links, dirs_exist_ok=True)
