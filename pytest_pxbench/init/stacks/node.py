"""Recipes for Next.js, Vite and plain Node."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

from pytest_pxbench.builds.relay import USUAL_PORT
from pytest_pxbench.init.stacks.node_packages import SETUP_READS, TOOLS, manager_of, read_package, workspace_of
from pytest_pxbench.init.stacks.recipe import Recipe, peek, source_files

_SERVERS = ("server.js", "server.mjs", "server.cjs", "app.js", "index.js", "server/index.js", "src/server.js")
_FILE_SERVER = ".file-server"
_NEXT_QUIET = {"NEXT_TELEMETRY_DISABLED": "1"}
_CHECKS = ("lint", "typecheck", "type-check")
_MIGRATIONS = ("db:deploy", "migrate:deploy", "db:migrate", "migrate", "migration:run", "migrate:latest", "db:push")
_SEEDS = ("db:seed", "seed", "seed:run", "prisma:seed")
_DRIVERS = {"postgres": {"pg", "postgres", "pg-promise"}, "mariadb": {"mysql", "mysql2", "mariadb"}}
_SQLITE = {"sqlite3", "better-sqlite3", "@libsql/client"}
_IN_A_FILE = {*_SQLITE, "sql.js", "@electric-sql/pglite"}
_CACHES = re.compile("cache|lru|memoize|keyv")
_FOR_PACKAGES = {
    "@sveltejs/kit": {"ORIGIN": f"http://localhost:{USUAL_PORT}"},
    "next-auth": {"AUTH_TRUST_HOST": "true", "NEXTAUTH_URL": f"http://localhost:{USUAL_PORT}"},
}
"""These refuse a form or a sign-in unless they are told the address that browsers use."""


class _Package:
    def __init__(self, app: Path) -> None:
        self.app, self.fields = app, read_package(app)
        self.scripts = {name: str(command) for name, command in self.fields.get("scripts", {}).items()}
        self.needs = {*self.fields.get("dependencies", {}), *self.fields.get("devDependencies", {})}

    def own_server(self, tool: str) -> bool:
        """Whether `start` runs a server of the app's own, and not the tool's."""
        return "start" in self.scripts and not re.search(rf"\b({tool}|dev)\b", self.scripts["start"])

    def recipe(self, stack: str, *, start: str | None, build: str | None = None, **env: str) -> Recipe:
        """A Node app's recipe. `build` is used if there is no build script, and a `start` of None means the script."""
        root = workspace_of(self.app)
        manager, inner = manager_of(root), self.app.relative_to(root).as_posix()
        programs = [f"{TOOLS}/node_modules/.bin"] if manager.name != "npm" else []
        programs += ["node_modules/.bin"] if root != self.app else []
        path = "".join(f"$PWD/{folder}:" for folder in programs)
        before = f'export PATH="{path}$PATH" && ' if programs else ""
        before += f"cd {shlex.quote(inner)} && " if root != self.app else ""

        def script(name: str) -> str:
            return f"{before}{manager.name} run {name}"

        def direct(command: str) -> str:
            is_installed = command.startswith(("vite ", "next ", "prisma "))
            return before + ('PATH="$PWD/node_modules/.bin:$PATH" ' if is_installed else "") + command

        def first_of(names: tuple[str, ...]) -> list[str]:
            return [script(name) for name in names if name in self.scripts][:1]

        migrations = first_of(_MIGRATIONS)
        if self._prisma_schema():
            has_history = (self.app / "prisma" / "migrations").is_dir()
            migrations = [direct(f"prisma {'migrate deploy' if has_history else 'db push'}")]
        seeds = first_of(_SEEDS) or ([direct("prisma db seed")] if list(self.app.glob("prisma/seed.*")) else [])
        generate = (direct("prisma generate"),) if self._prisma_schema() else ()
        for name in self.needs & _FOR_PACKAGES.keys():
            env |= _FOR_PACKAGES[name]
        return Recipe(
            stack=stack,
            root=root,
            setup=(*manager.setup, *generate) if self.needs or root != self.app else (),
            setup_reads=(*SETUP_READS, *(["*.prisma"] if generate else [])),
            optional=(*migrations, *seeds),
            other_starts=(*first_of(("start",)), *first_of(("dev",))) if start else tuple(first_of(("dev",))),
            languages={"node": self.app},
            servers=self._servers(),
            stateless=stack == "Node" and bool(self.needs & _SQLITE) and not any(map(_CACHES.search, self.needs)),
            build=(script("build"),) if "build" in self.scripts else (direct(build),) if build else (),
            start=direct(start) if start else script("start"),
            checks=tuple(script(name) for name in _CHECKS if name in self.scripts),
            env=manager.env | env,
            notes=()
            if (start and ("$PORT" in start or stack == "Nuxt")) or "@sveltejs/kit" in self.needs
            else self._port_warning(),
        )

    def _prisma_schema(self) -> str:
        return peek(self.app / "prisma" / "schema.prisma") if "prisma" in self.needs else ""

    def _servers(self) -> dict[str, str]:
        if provider := re.search(r'provider\s*=\s*"(postgres|mysql|sqlite)', self._prisma_schema()):
            return {} if provider[1] == "sqlite" else {provider[1].replace("mysql", "mariadb"): ""}
        needed = [server for server, drivers in _DRIVERS.items() if self.needs & drivers]
        return {} if self.needs & _IN_A_FILE else dict.fromkeys(needed[:1], "")

    def _port_warning(self) -> tuple[str, ...]:
        files = source_files(self.app, ".js", ".mjs", ".cjs", ".ts", ".json")
        if any("PORT" in peek(path) for path in files):
            return ()
        return ("No file of the app mentions PORT. Its server must listen on process.env.PORT.",)


def next_js(app: Path) -> Recipe | None:
    if "next" not in (package := _Package(app)).needs:
        return None
    start = None if package.own_server("next") else "next start --hostname 127.0.0.1 --port $PORT"
    if any(re.search(r"""output:\s*['"]export""", peek(path)) for path in app.glob("next.config.*")):
        # Python's own server would not find /about in about.html.
        start = f"{_FILE_SERVER}/node_modules/.bin/serve --no-clipboard --listen tcp://127.0.0.1:$PORT"
        recipe = package.recipe("Next.js", start=start, build="next build", **_NEXT_QUIET, NO_UPDATE_CHECK="1")
        out = shlex.quote((app / "out").relative_to(recipe.root).as_posix())
        fetch = f"npm install --no-save --no-audit --no-fund --prefix {_FILE_SERVER} serve@14"
        return replace(recipe, setup=(*recipe.setup, fetch), start=f"{start} {out}")
    return package.recipe("Next.js", start=start, build="next build", **_NEXT_QUIET)


def vite(app: Path) -> Recipe | None:
    if "vite" not in (package := _Package(app)).needs:
        return None
    start = None if package.own_server("vite") else "vite preview --host 127.0.0.1 --port $PORT --strictPort"
    # A `base` on another host, as for GitHub Pages, would load the published app in place of this one.
    if start and any(re.search(r"""\bbase:[^,\n]*https?://""", peek(path)) for path in app.glob("vite.config.*")):
        package.scripts.pop("build", None)
        return package.recipe("Vite", start=f"{start} --base=/", build="vite build --base=/")
    return package.recipe("Vite", start=start, build="vite build")


def nuxt(app: Path) -> Recipe | None:
    if "nuxt" not in (package := _Package(app)).needs:
        return None
    return package.recipe("Nuxt", start="node .output/server/index.mjs", NUXT_TELEMETRY_DISABLED="1")


def assets(folder: Path) -> Recipe | None:
    """For scripts and styles that a server in another language sends."""
    package = _Package(folder)
    return package.recipe("Node", start="true") if package.needs else None


def plain_node(app: Path) -> Recipe | None:
    package = _Package(app)
    if "start" in package.scripts:
        return package.recipe("Node", start=None)
    for name in (str(package.fields.get("main", "")), *_SERVERS):
        if ".listen(" in peek(app / name):
            return package.recipe("Node", start=shlex.join(["node", name]))
    return None
