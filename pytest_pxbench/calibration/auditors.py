"""From `--pxbench-auditor=SPEC` to an auditor: a model in our own loop, or an agent's program in a sandbox."""

import json
import shutil
import tempfile
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pytest_pxbench.agents.definitions import Definition, read_definitions
from pytest_pxbench.agents.installed import InstalledAgent
from pytest_pxbench.agents.programs.registry import PROGRAMS
from pytest_pxbench.agents.protocol import Attempt, AttemptMonitor, OutOfTime
from pytest_pxbench.calibration.auditor_prompts import A, Auditor
from pytest_pxbench.calibration.model_auditor import ModelAuditor
from pytest_pxbench.errors import NotMeasured, Refusal
from pytest_pxbench.providers.gateway.server import Gateway
from pytest_pxbench.providers.registry import PROVIDERS
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.sandbox.protocol import Job, Sandbox
from pytest_pxbench.scenario.settings import Network
from pytest_pxbench.text import MAX_TEXT_BYTES, decode, slug, tail

_SECONDS = 1800
_ANSWER = "answer.json"


def make_auditors(
    specs: Sequence[str], folder: RunFolder, budget: float | None, cwd: Path, sandbox: Callable[[], Sandbox]
) -> dict[str, Auditor]:
    """An auditor for each spec, by label. Raises Refusal."""
    defined, pyproject = read_definitions(cwd) if specs else ({}, cwd)
    made: dict[str, Auditor] = {}
    for spec in specs:
        name, _, model = spec.partition(":")
        if slug(spec) in made:
            raise Refusal(f"The auditor {spec!r} is given twice, and would agree with itself. Give each once.")
        if name.lower() in (*defined, *PROGRAMS):
            program = InstalledAgent(name.lower(), model or None, defined.get(name.lower(), Definition()), pyproject)
            program.check(budget)
            made[slug(spec)] = _Program(program, sandbox(), folder, budget)
        else:
            require_funds = partial(folder.require_funds, budget)
            made[slug(spec)] = ModelAuditor(usable_model(spec), require_funds, folder.audit_ledger.add)
    return made


def usable_model(spec: str) -> str:
    if "/" not in spec:
        raise Refusal(f"{spec!r} is neither PROVIDER/MODEL nor an agent's program ({', '.join(PROGRAMS)}). Correct it.")
    if (provider := PROVIDERS.get(spec.partition("/")[0])) and not provider.key:
        raise Refusal(f"{spec} needs a key. Set {provider.key_variables[0]}.")
    return spec


@dataclass(frozen=True)
class _Program:
    program: InstalledAgent
    sandbox: Sandbox
    run: RunFolder
    budget: float | None

    def ask(self, folder: Path, task: str, form: type[A], owed: Collection[str]) -> A:
        self.program.require_commands(self.sandbox, None)
        self.program.install(self.sandbox, None)
        task += f"\nWrite your answer to {_ANSWER}, by this JSON Schema:\n{json.dumps(form.model_json_schema())}\n"
        gateway = Gateway(self.run, self.budget, Network(), self.run.audit_ledger, self.program.translated_model)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, gateway:
            # The program works on a copy, so its changes reach neither the run nor the next question.
            copy = shutil.copytree(folder, Path(scratch) / "workspace")
            log, answer = Path(scratch) / "log", copy / _ANSWER
            job = Job(command="", workspace=copy, log=log, env=gateway.model_variables, reachable=[gateway.port])
            try:
                monitor = AttemptMonitor(gateway.raise_if_halted)
                self.program.work(Attempt(task, 1, self.sandbox, job, _SECONDS, monitor), self.sandbox)
                if answer.is_symlink() or not answer.is_file() or answer.stat().st_size > MAX_TEXT_BYTES:
                    raise ValueError(f"It left no {_ANSWER}:\n{tail(log, 5)}")
                return form.read(decode(answer.read_bytes()), owed)
            except (OutOfTime, ValueError) as error:
                raise NotMeasured(f"{self.program.name} gave no valid answer. {error}") from None
