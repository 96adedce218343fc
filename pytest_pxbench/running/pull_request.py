"""Planning a run under `--pxbench-gate=new-findings`."""

from dataclasses import replace
from pathlib import Path

from pytest_pxbench.agents.branch import Branch
from pytest_pxbench.errors import Refusal, suggest
from pytest_pxbench.records.runs import PROBED_HOST, Run
from pytest_pxbench.running.options import Options
from pytest_pxbench.scenario.base import Base

NEW_FINDINGS = "new-findings"


def gated(options: Options, earlier: Run | None) -> Options:
    """The options, as the gate has them: scripts alone, once."""
    inherited = earlier.gate if earlier else None
    if not (gate := options.gate or inherited):
        return options
    if gate != NEW_FINDINGS:
        raise Refusal(f"There is no gate {gate!r}. {suggest(gate, [NEW_FINDINGS])}")
    if options.rescore or (earlier and not inherited):
        raise Refusal(f"A run under the gate {NEW_FINDINGS} starts from a branch. Give --pxbench-agent=git:REF.")
    # A project's ini file may set other gates for its other runs, and there is no composite to hold.
    return replace(
        options,
        gate=gate,
        judges=("none",),
        epochs=1,
        fail_under=None,
        baseline=None,
        strict=False,
        auditors=(),
        unchecked=True,
    )


def find_merge_base(options: Options, specs: tuple[str, ...]) -> str:
    branches = [spec.partition(":") for spec in specs if spec != PROBED_HOST]
    if [kind.strip().lower() for kind, _, _ in branches] != ["git"]:
        raise Refusal(
            f"The gate {NEW_FINDINGS} holds one branch against its base. Give --pxbench-agent=git:HEAD alone."
        )
    return Branch(branches[0][2].strip()).merge_base(_inside_the_repository(options))


def lay_out_base(options: Options, commit: str, scratch: Path) -> Base:
    return Base.lay_out(_inside_the_repository(options), commit, scratch)


def _inside_the_repository(options: Options) -> Path:
    named = (options.cwd / Path(source).expanduser() for source in options.scenarios)
    return next((path if path.is_dir() else path.parent for path in named if path.exists()), options.cwd)
