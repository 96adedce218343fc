"""A maker's program, or an agent that `pyproject.toml` defines: installed once, then run in the sandbox."""

import shlex
import shutil
import tempfile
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
from pytest_pxbench.providers.prices import has_price, litellm, model_facts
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
            self._setup = (program.install.replace("{version}", str(self.version)), *self._setup)
        files = read_files(definition, pyproject)
        self.workspace_files = {name: content for name, content in files.items() if not name.startswith("~/")}
        self._home = {name[2:]: content for name, content in files.items() if name.startswith("~/")}

    @property
    def has_price(self) -> bool:
        return has_price(str(self.model))

    @property
    def translated_model(self) -> str | None:
        """Its model, if the gateway must reach that through litellm."""
        return self.model if self._program and str(self.model).partition("/")[0] not in PROVIDERS else None

    def check(self, budget: float | None) -> None:
        """Raises Refusal if the agent cannot run with these options and keys."""
        if not self._program:
            return
        if not (self.translated_model or self._provider.key):
            raise Refusal(f"{self.name} on {self.model} needs a key. Set {self._provider.key_variables[0]}.")
        if budget is not None and not self.has_price:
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
            self._require_a_start(sandbox, image)
            tools.with_name("done").touch()

    def _require_a_start(self, sandbox: Sandbox, image: str | None) -> None:
        """An installer may succeed and leave a stub, which must not be kept. This has no network and no key."""
        if not self._program:
            return
        tools = self.tools(sandbox, image)
        job = Job(command=self._program.starts, workspace=tools, log=tools.with_name("start.log"), image=image)
        if (status := run_job(sandbox, job, COMMAND_SECONDS)) != 0:
            raise Refusal(
                f"{self.name} was installed, but does not start: `{job.command}` {failure(status)}:\n{tail(job.log)}\n"
                "Check the version of Node or Python in the sandbox, and that install scripts may run."
            )

    def require_commands(self, sandbox: Sandbox, image: str | None) -> None:
        """Raises Refusal if the program would work with some of its tools failing."""
        for command, package in self._program.needs.items() if self._program else ():
            with tempfile.TemporaryDirectory() as scratch:
                (workspace := Path(scratch, "workspace")).mkdir()
                job = Job(command=f"command -v {command}", workspace=workspace, log=Path(scratch, "log"), image=image)
                if run_job(sandbox, job, COMMAND_SECONDS) != 0:
                    where = "in the image" if sandbox.name == "docker" else "on this machine"
                    raise Refusal(f"{self.name} needs `{command}`. Install the package {package} {where}.")

    def work(self, attempt: Attempt, sandbox: Sandbox, image: str | None = None, web_search: bool = False) -> int:
        tools, own = self.tools(sandbox, image), self._definition
        readable = [tools] if self._setup else []
        if not self._program:
            env = ({"TOOLS": str(tools)} if self._setup else {}) | ({"MODEL": self.model} if self.model else {})
            command = " ".join([str(own.command), *map(shlex.quote, own.args)])
            return attempt.run(command, stdin=attempt.brief, env=env | own.env, readable=readable, home=self._home)
        model = str(self.model).partition("/")[2]
        request = LaunchRequest(
            tools, self._provider, model, attempt.brief, attempt.env, web_search, bool(self.translated_model)
        )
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
        assert self._program
        provider = PROVIDERS.get(str(self.model).partition("/")[0], self._program.translated_from)
        assert provider
        return provider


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
    # A proxy at a base URL of the user's own may take such a name as it is.
    has_a_proxy = len(names) == 1 and program.providers[0].base != program.providers[0].default_base
    if slash and prefix not in PROVIDERS and not has_a_proxy and prefix in litellm().provider_list:
        if program.translated_from:
            return f"{prefix}/{rest}"
        raise Refusal(f"{program.name} cannot run {model!r}. It runs only the models of {names[0]}.")
    for name in names:
        if (len(names) == 1 and prefix not in PROVIDERS) or model_facts(f"{name}/{model}"):
            return f"{name}/{model}"
    others = ", or one that litellm knows, such as ollama_chat or bedrock" if program.translated_from else ""
    raise Refusal(
        f"{program.name} cannot run {model!r}. Write PROVIDER/MODEL, with one of: {', '.join(names)}{others}."
    )
