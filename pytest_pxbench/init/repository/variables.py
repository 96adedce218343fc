"""The variables that an app needs, from its own examples, made to fit a sandbox."""

import hashlib
import io
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from dotenv.parser import parse_stream

from pytest_pxbench.builds.relay import USUAL_PORT
from pytest_pxbench.init.repository.containers import Compose, Dockerfile, readme_variables
from pytest_pxbench.init.stacks.recipe import peek, source_files

ORIGIN = f"http://localhost:{USUAL_PORT}"
DATA = ".app-data"
"""Takes the place of the folders that a container would mount."""
PASSWORD = "Plain-words-42"
_EXAMPLE = re.compile(r"\.?(env(rc)?[._-].*(example|sample|template|dist|default)s?|(example|sample|template)\.env)")
_OF_THE_MACHINE = re.compile(
    r"(PORT|HOST|HOSTNAME|PATH|HOME|USER|LANG|TZ|P?[UG]ID|NODE_ENV|VIRTUAL_ENV|DEBIAN_FRONTEND|LD_\w+|LC_\w+)$"
    r"|PYTHON|(PIP|UV|POETRY|PNPM|NPM_CONFIG|YARN|COREPACK)_"
)
_OUTSIDE_SERVICE = re.compile(r"API_KEY|ACCESS_KEY|CLIENT_(ID|SECRET)|PUBLI\w+_KEY|PRIVATE_KEY|_DSN|STRIPE|OIDC|OAUTH")
_SECRET = re.compile(r"SECRET|(ENCRYPTION|SIGNING|SESSION|APP)_KEY|_SALT$")
_OWN_ADDRESS = re.compile(r"(^|_)(ORIGINS?|(BASE|SITE|APP|ROOT|PUBLIC|AUTH|NEXTAUTH|FRONTEND)_URL)$|^URL$")
_OWN_NAME = re.compile(r"^((DEFAULT|SITE|APP|PUBLIC|CANONICAL)_)?DOMAIN$|^(SERVER_NAME|CANONICAL_HOST)$")
_READ_BY_THE_SOURCE = re.compile(r"""env(?:iron)?(?:\.\w+)?(?:\.|[(\[]\s*["'])([A-Z][A-Z\d_]+)""")
_SERVER_URL = re.compile(r"(?P<before>(postgres|mysql|mariadb|redis)[\w+]*://([^/]*@)?)[^:/@]+")
_NAMED_IN_A_LOG = re.compile(r"\b[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\b|(?<=KeyError: ')[A-Z]+")
_SAYS_IT_IS_MISSING = re.compile(
    r"KeyError|missing|not (set|found|defined|provided|be empty)|required|must be (set|defined)|Set the", re.IGNORECASE
)


def example_variables(folders: Collection[Path], dockerfile: Dockerfile, compose: Compose) -> dict[str, str]:
    """An example file outranks the compose file, which outranks the README and the Dockerfile."""
    files = [path for folder in folders for path in sorted(folder.glob("*env*")) if _EXAMPLE.fullmatch(path.name)]
    sources = [*map(_read, files[:1]), compose.env, *map(readme_variables, folders), dockerfile.env]
    given: dict[str, str] = {}
    for name, value in (pair for source in sources for pair in source.items()):
        given[name] = given.get(name) or ("" if "$" in value else value)
    fitted = {name: _fitted(name, value) for name, value in given.items()}
    return {name: value for name, value in fitted.items() if value and re.fullmatch(r"[A-Za-z_]\w*", name)}


def own_address(folders: Collection[Path]) -> dict[str, str]:
    """For each variable that the source reads its public name from, the one that browsers use here."""
    files = (path for folder in folders for path in source_files(folder, ".py", ".js", ".ts", ".mjs"))
    names = sorted({name for path in files for name in _READ_BY_THE_SOURCE.findall(peek(path))})
    hosts = {name: ORIGIN.partition("//")[2] for name in names if _OWN_NAME.search(name)}
    return hosts | {name: made_up(name) for name in names if _OWN_ADDRESS.search(name) or "ALLOWED_HOSTS" in name}


def essential(variables: Mapping[str, str]) -> dict[str, str]:
    """Without those that only repeat a default, of which one may be out of date."""
    needed = re.compile(rf"{_SECRET.pattern}|DATABASE|(^|_)(DB|SQL|POSTGRES|MYSQL|REDIS)_|PASS|USER|ADMIN|DEBUG")
    return {name: value for name, value in variables.items() if needed.search(name) or value.startswith(DATA)}


def data_folders(variables: Mapping[str, str]) -> list[str]:
    inside = [Path(value) for value in variables.values() if value.startswith(f"{DATA}/")]
    return sorted({str(path.parent if path.suffix else path) for path in inside})


def missing_in(log: str, given: Collection[str]) -> list[str]:
    """The variables that a failed command's last lines ask for."""
    lines = [line for line in log.splitlines()[1:] if _SAYS_IT_IS_MISSING.search(line)]
    named = (name for line in reversed(lines) for name in _NAMED_IN_A_LOG.findall(line))
    return [name for name in dict.fromkeys(named) if name not in given and not re.search("ERR|NOT_FOUND", name)]


def made_up(name: str) -> str:
    """A value for a variable that any value of its kind will do for, or else an empty text."""
    if _SECRET.search(name):
        return hashlib.sha256(f"for tests only {name}".encode()).hexdigest()
    return ORIGIN if _OWN_ADDRESS.search(name) else "localhost" if name.endswith("ALLOWED_HOSTS") else ""


def _read(path: Path) -> dict[str, str]:
    return {each.key: each.value or "" for each in parse_stream(io.StringIO(peek(path))) if each.key}


def _fitted(name: str, value: str) -> str:
    """An example may hold a real key by mistake, so none is taken over."""
    if _OF_THE_MACHINE.match(name) or _OUTSIDE_SERVICE.search(name) or name.endswith("_TOKEN"):
        return ""
    if _SECRET.search(name) and not value.isdigit():
        return made_up(name)
    if (_OWN_ADDRESS.search(name) and value.startswith("http")) or (name.endswith("ALLOWED_HOSTS") and value):
        return made_up(name)
    if value.startswith("<") and value.endswith(">"):
        return PASSWORD if "PASS" in name else "app" if re.search("USER|NAME|DATABASE|DB", name) else ""
    if value.startswith("/") and re.search("PATH|DIR|FILE|FOLDER|ROOT", name) and "PREFIX" not in name:
        return "" if re.match("/(usr|opt|bin|tmp)", value) or re.search("BASE_|CONTEXT|URL", name) else DATA + value
    if url := _SERVER_URL.match(value):
        return f"{url['before']}127.0.0.1{value[url.end() :]}"
    return "127.0.0.1" if value and re.search("(DB|SQL|DATABASE|POSTGRES|REDIS).*_(HOST|SERVER)$", name) else value
