"""From `--pxbench-agent=SPEC` to an agent and its label."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from pytest_pxbench.agents.command import Command
from pytest_pxbench.agents.definitions import Definition, read_definitions
from pytest_pxbench.agents.finished_work import FinishedWork, Folder, Nop, Patch, Reference
from pytest_pxbench.agents.git_branch import Branch
from pytest_pxbench.agents.installed import InstalledAgent
from pytest_pxbench.agents.programs.registry import PROGRAMS
from pytest_pxbench.agents.protocol import Agent
from pytest_pxbench.errors import Refusal, suggest
from pytest_pxbench.records.runs import FINISHED_KINDS, SCREEN, AgentPlan
from pytest_pxbench.redaction import redact
from pytest_pxbench.text import digest, slug

Builder = Agent | InstalledAgent | FinishedWork
AgentFactory = Callable[[str | None], Agent]
_ARGUMENTS = {"cmd": "COMMAND", "dir": "PATH", "patch": "FILE", "git": "REF"}


def plan_agents(specs: Sequence[str]) -> tuple[AgentPlan, ...]:
    """An agent for each spec. Labels go into test ids, so they hold no path of this machine."""
    plans: dict[str, AgentPlan] = {}
    for spec in specs:
        if specs.count(spec) > 1:
            raise Refusal(f"The agent {spec!r} is given twice. To repeat it, use --pxbench-epochs.")
        kind, argument = _split(spec)
        if argument and (kind == "cmd" or _holds_a_secret(kind, argument)):
            argument = digest(argument)[:6]
        elif argument and kind in ("dir", "patch"):
            argument = Path(argument).stem
        is_a_section = spec.startswith(SCREEN)
        stem = label = slug(str(argument).strip("/") or "home" if is_a_section else f"{kind}-{argument or ''}")
        while label in plans:
            label = f"{stem}-{len(plans) + 1}" if label == stem else f"{label}x"
        plans[label] = AgentPlan(spec=spec, label=label)
    return tuple(plans.values())


def make_agent(spec: str, registered: Mapping[str, AgentFactory], cwd: Path) -> Builder:
    kind, argument = _split(spec)
    if kind in _ARGUMENTS and not argument:
        raise Refusal(f"The agent {spec!r} is incomplete. Write {kind}:{_ARGUMENTS[kind]}.")
    match kind, argument:
        case "nop", None | "probed":
            return Nop()
        case "nop", str(address) if address.startswith("/"):
            return Nop()
        case "reference", variant:
            return Reference(variant)
        case "cmd", str(command):
            return Command(command)
        case "dir", str(path):
            return Folder(cwd / Path(path).expanduser())
        case "patch", str(path):
            return Patch(cwd / Path(path).expanduser())
        case "git", str(revisions):
            return Branch(revisions)
    by_name = {name.lower(): factory for name, factory in registered.items()}
    if kind in by_name:
        return by_name[kind](argument)
    defined, pyproject = read_definitions(cwd)
    if kind in defined or kind in PROGRAMS:
        return InstalledAgent(kind, argument, defined.get(kind, Definition()), pyproject)
    known = ["nop", "reference", *(f"{name}:{what}" for name, what in _ARGUMENTS.items())]
    known += {*by_name, *defined, *PROGRAMS}
    raise Refusal(f"There is no agent {spec!r}. {suggest(kind, known)}")


def _holds_a_secret(kind: str, argument: str) -> bool:
    """Such an argument stays out of the label, which becomes a folder's name and cannot be redacted."""
    return kind not in (*FINISHED_KINDS, *PROGRAMS) and redact(argument) != argument


def _split(spec: str) -> tuple[str, str | None]:
    kind, _, argument = spec.partition(":")
    return kind.strip().lower(), argument.strip() or None
