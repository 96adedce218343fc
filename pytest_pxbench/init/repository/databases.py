"""The database servers that an app needs, and the commands that run each beside it on files in its own folder."""

import re
import shlex
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from pytest_pxbench.init.repository.containers import Compose
from pytest_pxbench.init.repository.variables import DATA
from pytest_pxbench.scenario.settings import ProcessSettings

_NAMES = {"postgres": "postgres|psql|pg$", "mariadb": "mysql|mariadb", "redis": "redis"}
_PORTS = {"postgres": 5432, "mariadb": 3306, "redis": 6379}
_PREFIXES = {
    "postgres": "DB|DATABASE|SQL|POSTGRES(QL)?|PG",
    "mariadb": "DB|DATABASE|SQL|MYSQL|MARIADB",
    "redis": "REDIS",
}
_PARTS = {"user": "USER(NAME)?", "name": "NAME|DB|DATABASE", "port": "PORT", "password": "PASS(WORD)?"}
_CHOOSES = re.compile(r"(DB|DATABASE|SQL)_(CLIENT|ENGINE|TYPE|DIALECT|DRIVER|CONNECTION|BACKEND|PROVIDER)$")


@dataclass(frozen=True)
class Database:
    program: str
    process: ProcessSettings
    build: tuple[str, ...] = ()
    seed: tuple[str, ...] = ()
    env: dict[str, str] = field(default_factory=dict)


def databases(variables: Mapping[str, str], compose: Compose, in_the_code: Mapping[str, str]) -> list[Database]:
    """`in_the_code` gives, for each server that the source insists on, its default address, if any."""
    chosen = " ".join(value for name, value in variables.items() if _CHOOSES.search(name)).lower()
    addresses = [value for value in (*variables.values(), *in_the_code.values()) if "://" in value]
    found = []
    for program, names in _NAMES.items():
        address = next((each for each in addresses if re.match(rf"({names})[\w+]*://", each)), "")
        is_ruled_out = program != "redis" and "sqlite" in chosen
        is_named = address or re.search(names, chosen) or program in {*compose.servers.values(), *in_the_code}
        if is_named and not is_ruled_out:
            found.append(_database(program, address, {**compose.server_env, **variables}))
    return [each for each in found if each.program != "mariadb" or found[0].program != "postgres"]


def _database(program: str, address: str, variables: Mapping[str, str]) -> Database:
    parts = {"user": "postgres" if program == "postgres" else "root", "name": "app", "port": "", "password": ""}
    for part, words in _PARTS.items():
        names = (name for name in variables if re.search(rf"(^|_)({_PREFIXES[program]})_?({words})$", name))
        parts[part] = next((variables[name] for name in reversed(list(names))), parts[part])
    with suppress(ValueError):
        url = urlsplit(address)
        given = {"user": url.username, "name": url.path.strip("/"), "port": url.port, "password": url.password}
        parts |= {part: unquote(str(value)) for part, value in given.items() if value}
    port = int(parts["port"]) if parts["port"].isdigit() and 1024 <= int(parts["port"]) < 65536 else _PORTS[program]
    folder, user, name = f"{DATA}/{program}", shlex.quote(parts["user"]), shlex.quote(parts["name"])
    if program == "redis":
        password = f" --requirepass {shlex.quote(parts['password'])}" if parts["password"] else ""
        start = f"redis-server --port $PORT --dir {folder} --save 3600 1{password}"
        return Database(program, ProcessSettings(start=start, port=port), (f"mkdir -p {folder}",))
    scheme = "postgresql" if program == "postgres" else "mysql"
    env = {} if address and address in variables.values() else {"DATABASE_URL": address}
    if env and not address:
        env = {"DATABASE_URL": f"{scheme}://{parts['user']}:app@127.0.0.1:{port}/{parts['name']}"}
    if program == "postgres":
        # A copy into a container does not keep the folder's mode, on which PostgreSQL insists.
        start = f"chmod 700 {folder} && postgres -D {folder} -p $PORT -k /tmp -F -c shared_buffers=16MB"
        client = f"-h 127.0.0.1 -p {port} -U {user}"
        return Database(
            program,
            ProcessSettings(start=start, port=port, ready=f"pg_isready -q {client} -d postgres"),
            (f"initdb -D {folder} -U {user} -A trust -E UTF8 --no-sync --wal-segsize=1",),
            () if parts["name"] == "postgres" else (f"createdb {client} {name}",),
            env,
        )
    files = f'--no-defaults --datadir="$PWD/{folder}" --innodb-log-file-size=4M'
    create = shlex.quote(f"CREATE DATABASE `{parts['name']}` CHARACTER SET utf8mb4")
    return Database(
        program,
        ProcessSettings(start=f"mariadbd {files} --port=$PORT --socket=/tmp/mysql.sock --skip-grant-tables", port=port),
        (f"mkdir -p {folder} && mariadb-install-db {files} --skip-test-db",),
        (f"mariadb -h 127.0.0.1 -P {port} -e {create}",),
        env,
    )
