"""A maker's program, or an agent that `pyproject.toml` defines: installed once, then run in the sandbox."""

import shlex
import shutil
from pathlib import Path

from filelock import FileLock

from pytest_pxbench import paths
from pytest_pxbench.agents.definitions import Definition, read_files
from pytest_pxbench.agents.programs.base import LaunchRequest, Program
from pytest_pxbench.agents.programs.registry import PROGRAMS
from pytest_pxbench.agents.protocol import Attempt
from pytest_pxbench.builds.packages import COMMAND_SECONDS, failure
from pytest_pxbench.errors import Refusal, suggest
from pytest_pxbench.providers.base import Provider
from pytest_pxbench.providers.prices import has_price, model_facts
from pytest_pxbench.providers.registry import PROVIDERS
from pytest_pxbench.sandbox.protocol import Job, Sandbox, run_job, toolchain
from pytest_pxbench.text import digest, tail


class InstalledAgent:
    def __init__(self, name: str, model: str | None, definition: Definition, pyproject: Path) -> None:
        self.name, self._definition = name, definition
        self._program = program = _program(name, definition, pyproject)
        self.version = definition.version or (program.version if program else None)
        self.model = model or definition.model
        self.needs_a_model = program is not None
        self._setup = definition.setup
        if program:
            self.model = _qualified(program, self.model)
            self._setup = (program.install.format(version=self.version), *self._setup)
        files = read_files(definition, pyproject)
        self.workspace_files = {name: content for name, content in files.items() if not name.startswith("~/")}
        self._home = {name[2:]: content for name, content in files.items() if name.startswith("~/")}

    def check(self, budget: float | None) -> None:
        """Raises Refusal if the agent cannot run with these options and keys."""
        if not self._program:
            return
        if not self._provider.key:
            raise Refusal(f"{self.name} on {self.model} needs a key. Set {self._provider.key_variables[0]}.")
        if budget is not None and not has_price(str(self.model)):
            raise Refusal(f"--pxbench-budget cannot be kept: the price of {self.model} is unknown. Leave it out.")

    def tools(self, sandbox: Sandbox, image: str | None) -> Path:
        return paths.mounted_cache("tools") / digest(toolchain(sandbox, image), *self._setup) / "files"

    def is_installed(self, sandbox: Sandbox, image: str | None) -> bool:
        return not self._setup or self.tools(sandbox, image).with_name("done").exists()

    def install(self, sandbox: Sandbox, image: str | None) -> None:
        """Install the program into the cache, once. Raises Refusal if that fails."""
        tools = self.tools(sandbox, image)
        with FileLock(tools.parent.with_suffix(".lock")):
            if self.is_installed(sandbox, image):
                return
            shutil.rmtree(tools.parent, ignore_errors=True)
            tools.mkdir(parents=True)
            for command in self._setup:
                job = Job(command=command, workspace=tools, log=tools.with_name("log"), network=True, image=image)
                if (status := run_job(sandbox, job, COMMAND_SECONDS)) != 0:
                    raise Refusal(
                        f"{self.name} cannot be installed: `{command}` {failure(status)}:\n{tail(job.log)}\n"
                        f"Check the network, and `version` or `setup` under [tool.pxbench.agents.{self.name}]."
                    )
            tools.with_name("done").touch()

    def work(self, attempt: Attempt, sandbox: Sandbox, image: str | None = None, web_search: bool = False) -> int:
        tools, own = self.tools(sandbox, image), self._definition
        readable = [tools] if self._setup else []
        if not self._program:
            env = ({"TOOLS": str(tools)} if self._setup else {}) | ({"MODEL": self.model} if self.model else {})
            command = " ".join([str(own.command), *map(shlex.quote, own.args)])
            return attempt.run(command, stdin=attempt.brief, env=env | own.env, readable=readable, home=self._home)
        model = str(self.model).partition("/")[2]
        request = LaunchRequest(tools, self._provider, model, attempt.brief, attempt.env, web_search)
        launch = self._program.launch(request)
        return attempt.run(
            shlex.join([*map(str, launch.argv), *own.args]),
            stdin=launch.stdin,
            env={**launch.env, **own.env},
            readable=readable,
            home={name: text.encode() for name, text in launch.home.items()} | self._home,
        )

    @property
    def _provider(self) -> Provider:
        return PROVIDERS[str(self.model).partition("/")[0]]


def _program(name: str, definition: Definition, pyproject: Path) -> Program | None:
    base = (definition.base or name).lower()
    if definition.base and base not in PROGRAMS:
        raise Refusal(f"{pyproject}: the base of {name} is {base!r}, which is no program. {suggest(base, PROGRAMS)}")
    if bool(definition.base) == bool(definition.command) and (definition.base or base not in PROGRAMS):
        raise Refusal(f"{pyproject}: the agent {name} needs either a `command` or a `base`. Give one of them.")
    return None if definition.command else PROGRAMS[base]


def _qualified(program: Program, model: str | None) -> str:
    """The model as provider/model. If none is named, the default of the first provider whose key is set."""
    names = [provider.name for provider in program.providers]
    if model is None:
        provider = next((provider for provider in program.providers if provider.key), program.providers[0])
        return f"{provider.name}/{provider.default_model}"
    prefix, slash, rest = model.partition("/")
    prefix = prefix.lower().replace("google", "gemini")
    if slash and prefix in names:
        return f"{prefix}/{rest}"
    for name in names:
        if (len(names) == 1 and prefix not in PROVIDERS) or model_facts(f"{name}/{model}"):
            return f"{name}/{model}"
    raise Refusal(f"{program.name} cannot run {model!r}. Write PROVIDER/MODEL, with one of: {', '.join(names)}.")
