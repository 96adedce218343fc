"""From `--pxbench-auditor=SPEC` to a harness: our own loop, or an agent's program in a sandbox."""

import json
import shutil
import tempfile
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_pxbench.agents.base import Attempt, OutOfTime, Watch
from pytest_pxbench.agents.defined import Defined
from pytest_pxbench.agents.definitions import Definition, read_definitions
from pytest_pxbench.agents.programs import PROGRAMS
from pytest_pxbench.calibration.loop import Loop
from pytest_pxbench.calibration.questions import A, Harness
from pytest_pxbench.errors import NotMeasured, Refusal
from pytest_pxbench.gateway.server import Gateway
from pytest_pxbench.providers import PROVIDERS
from pytest_pxbench.records.folder import RunFolder
from pytest_pxbench.sandbox.base import Job, Sandbox
from pytest_pxbench.scenario.settings import Network
from pytest_pxbench.text import MAX_TEXT_BYTES, as_utf8, slug, tail

_SECONDS = 1800
_ANSWER = "answer.json"


def harnesses(
    specs: Sequence[str], folder: RunFolder, budget: float | None, cwd: Path, sandbox: Callable[[], Sandbox]
) -> dict[str, Harness]:
    """By label. Raises Refusal."""
    defined, pyproject = read_definitions(cwd) if specs else ({}, cwd)
    made: dict[str, Harness] = {}
    for spec in specs:
        name, _, model = spec.partition(":")
        if slug(spec) in made:
            raise Refusal(f"The auditor {spec!r} is given twice, and would agree with itself. Give each once.")
        if name.lower() in (*defined, *PROGRAMS):
            program = Defined(name.lower(), model or None, defined.get(name.lower(), Definition()), pyproject)
            program.check(budget)
            made[slug(spec)] = _Program(program, sandbox(), folder, budget)
        else:
            made[slug(spec)] = Loop(usable_model(spec), lambda: folder.require_funds(budget), folder.audit_ledger.add)
    return made


def usable_model(spec: str) -> str:
    if "/" not in spec:
        raise Refusal(f"{spec!r} is neither PROVIDER/MODEL nor an agent's program ({', '.join(PROGRAMS)}). Correct it.")
    if (provider := PROVIDERS.get(spec.partition("/")[0])) and not provider.key:
        raise Refusal(f"{spec} needs a key. Set {provider.key_variables[0]}.")
    return spec


@dataclass
class _Halting(Watch):
    gateway: Gateway

    def check(self) -> None:
        if self.gateway.halt:
            raise self.gateway.halt


@dataclass(frozen=True)
class _Program:
    program: Defined
    sandbox: Sandbox
    run: RunFolder
    budget: float | None

    def ask(self, folder: Path, task: str, form: type[A], owed: Collection[str]) -> A:
        self.program.install(self.sandbox, None)
        task += f"\nWrite your answer to {_ANSWER}, by this JSON Schema:\n{json.dumps(form.model_json_schema())}\n"
        gateway = Gateway(self.run, self.budget, Network(), self.run.audit_ledger)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, gateway:
            # It gets a copy, so nothing that it changes reaches the run or the next question.
            copy = shutil.copytree(folder, Path(scratch) / "workspace")
            log, answer = Path(scratch) / "log", copy / _ANSWER
            job = Job(command="", workspace=copy, log=log, env=gateway.model_variables, reachable=[gateway.port])
            try:
                self.program.work(Attempt(task, 1, self.sandbox, job, _SECONDS, _Halting(gateway)), self.sandbox)
                if answer.is_symlink() or not answer.is_file() or answer.stat().st_size > MAX_TEXT_BYTES:
                    raise ValueError(f"It left no {_ANSWER}:\n{tail(log, 5)}")
                return form.read(as_utf8(answer.read_bytes()), owed)
            except (OutOfTime, ValueError) as error:
                raise NotMeasured(f"{self.program.name} gave no valid answer. {error}") from None
