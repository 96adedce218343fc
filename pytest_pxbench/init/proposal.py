"""A first guess at a host's settings, from its stack and all else that its repository says."""

import re
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pytest_pxbench.init.options import InitOptions
from pytest_pxbench.init.repository import variables
from pytest_pxbench.init.repository.containers import read_compose, read_dockerfile
from pytest_pxbench.init.repository.databases import Database, databases
from pytest_pxbench.init.repository.end_to_end import EndToEnd, accounts_in, read_end_to_end
from pytest_pxbench.init.repository.versions import node_versions, python_versions
from pytest_pxbench.init.stacks.recipe import Recipe, folders, peek
from pytest_pxbench.scenario.settings import HostSettings

_AN_IGNORED_DATA_FOLDER = re.compile(r"^/?(data|db|storage|uploads?)(?:/\*{0,2})?$", re.MULTILINE)
_VERSIONS = {"python": python_versions, "node": node_versions}


@dataclass(frozen=True)
class Proposal:
    recipe: Recipe
    options: InitOptions
    examples: dict[str, str]
    """The variables that the repository's examples set."""
    databases: list[Database]
    versions: dict[str, list[str]]
    """For each language, ranges in order of preference."""
    tested: EndToEnd
    port: int | None = None
    builds_late: bool = False
    """Whether building needs the database."""

    @classmethod
    def of(cls, app: Path, recipe: Recipe, options: InitOptions) -> "Proposal":
        places = list(dict.fromkeys([app, *recipe.languages.values(), recipe.root]))
        dockerfile, compose = read_dockerfile(*places), read_compose(*places)
        examples = variables.example_variables(places, dockerfile, compose)
        servers = databases(examples | options.variables, compose, recipe.servers)
        versions = {name: _VERSIONS[name]([own, recipe.root], dockerfile) for name, own in recipe.languages.items()}
        tested = read_end_to_end(app)
        port = tested.port if recipe.start == tested.start else None
        return cls(
            replace(recipe, notes=recipe.notes + compose.notes), options, examples, servers, versions, tested, port
        )

    @property
    def env(self) -> dict[str, str]:
        of_servers = {name: value for server in self.databases for name, value in server.env.items()}
        return of_servers | self.examples | self.recipe.env | self.options.variables

    @property
    def accounts(self) -> list[tuple[str, str]]:
        return list(dict.fromkeys(accounts_in(self.recipe.root, self.env)))

    def host(self) -> dict[str, Any]:
        """The settings under [host], but for `path`."""
        recipe, servers = self.recipe, self.databases
        made = [shlex.join(["mkdir", "-p", *mounts])] if (mounts := self._data_folders()) else []
        early, late = ((), recipe.build) if self.builds_late else (recipe.build, ())
        programs = {name: ranges[0] for name, ranges in self.versions.items() if ranges[0] != "*"}
        host = {
            "programs": programs | {server.program: "*" for server in servers},
            "setup": recipe.setup,
            "setup_reads": tuple(filter(self._has, recipe.setup_reads)) if recipe.setup else (),
            "build": (*made, *early, *(command for server in servers for command in server.build)),
            "seed": (*(command for server in servers for command in server.seed), *recipe.migrate, *late),
            "processes": (*(server.process for server in servers), *recipe.processes),
            "port": self.port,
            "stateless": recipe.stateless and not (servers or recipe.processes),
            "env": self.env,
            "checks": recipe.checks,
            "pages": self.options.pages or [self.tested.first_page],
        }
        return {name: value for name, value in host.items() if value} | {"start": recipe.start}

    def _data_folders(self) -> list[str]:
        """Those that its variables name, and those that git ignores, which a frozen copy lacks."""
        ignored = _AN_IGNORED_DATA_FOLDER.findall(peek(self.recipe.root / ".gitignore"))
        return list(dict.fromkeys([*variables.data_folders(self.env), *ignored]))

    def _has(self, pattern: str) -> bool:
        return any(any(folder.glob(pattern)) for folder in folders(self.recipe.root, 2))

    def with_versions(self, is_at_hand: Callable[[str, str], bool]) -> "Proposal":
        """Without a pinned version that cannot be had, where another is allowed."""
        kept = {name: own if is_at_hand(name, own[0]) else own[-1:] for name, own in self.versions.items()}
        return replace(self, versions=kept)

    def with_variables(self, added: dict[str, str]) -> "Proposal":
        return replace(self, recipe=replace(self.recipe, env=self.recipe.env | added))

    def alternatives(self, host: HostSettings, failed_command: str) -> Iterator[tuple[str, "Proposal"]]:
        """What else to try after that command failed, each with how it differs."""
        recipe = self.recipe
        if self.databases and failed_command in recipe.build:
            yield "building once the database is up", replace(self, builds_late=True)
        fewer = replace(self, examples=variables.essential(self.examples))
        if failed_command == host.start and (named := variables.own_address([recipe.root])):
            yield f"its own address in {', '.join(named)}", fewer.with_variables(named)
        for added in recipe.other_env:
            yield " ".join(f"{name}={value}" for name, value in added.items()), self.with_variables(added)
        if fewer.examples != self.examples:
            yield "fewer of the example's variables", fewer
        if failed_command == host.start and not self.options.start:
            for start in filter(None, (self.tested.start, *recipe.other_starts)):
                port = self.tested.port if start == self.tested.start else None
                yield f"`{start}`", replace(self, recipe=replace(recipe, start=start), port=port)
