"""What a Playwright or Cypress setup says: how the app starts, where it begins, and an account of it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from pytest_pxbench.init.stacks.recipe import peek

_QUOTED = r"""["'`]([^"'`$\n]+)["'`]"""
_CONFIGS = ("playwright.config.*", "cypress.config.*", "cypress.json", "cypress.env.json")
_SIGNING_IN = ("**/auth.setup.*", "**/global[-.]setup.*", "support/commands.*")
_TEST_FOLDERS = ("e2e", "tests", "test", "playwright", "cypress")
_NOT_AN_ACCOUNT = re.compile(r"DB|DATABASE|SQL|POSTGRES|PG|REDIS|MAIL_(?!$)|SMTP|LDAP|PROXY|MQ|S3")


@dataclass(frozen=True)
class EndToEnd:
    start: str
    port: int | None
    first_page: str


def read_end_to_end(app: Path) -> EndToEnd:
    config = "".join(peek(path) for name in _CONFIGS for path in sorted(app.glob(name)))
    config = re.sub(r"^\s*//.*", "", config, flags=re.MULTILINE)
    command = re.search(rf"webServer\b.*?\bcommand:[^,\n]*?{_QUOTED}", config, re.DOTALL)
    base = re.search(r"""(?i:baseurl|\burl)["']?:[^,\n]*?(http://(?:localhost|127\.0\.0\.1)[^"'`$\s]*)""", config)
    port = re.search(r"(?:localhost:|127\.0\.0\.1:|\bport:\s*)(\d{4,5})\b", config)
    return EndToEnd(
        start=command[1] if command else "",
        port=int(port[1]) if port and 1024 <= int(port[1]) < 65536 else None,
        first_page=(urlsplit(base[1]).path if base else "") or "/",
    )


def accounts_in(app: Path, variables: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """A stored sign-in's cookies belong to other data, so the account is read from the steps that store it."""
    for name, password in variables.items():
        if (stem := re.sub(r"_?PASS(WORD)?$", "", name)) != name and not _NOT_AN_ACCOUNT.search(name):
            names = (f"{stem}_{part}".strip("_") for part in ("USERNAME", "USER", "EMAIL", "NAME", ""))
            yield next((variables[each] for each in names if each in variables), ""), password
    files = [path for name in _CONFIGS for path in sorted(app.glob(name))]
    files += [path for folder in _TEST_FOLDERS for name in _SIGNING_IN for path in sorted((app / folder).glob(name))]
    for text in map(peek, files):
        user, password = (_typed(text, words) for words in ("user|e-?mail|login", "password"))
        if user and password:
            yield user, password


def _typed(text: str, words: str) -> str:
    """What is typed into, or set for, a field that has one of these words in its name."""
    ways = r"""\)\s*\.(?:fill|type)\(\s*|["'\]]\s*,\s*|\w*["']?\s*[:=]\s*"""
    found = re.search(rf"(?:{words})(?:[^\n()]*?(?:{ways})){_QUOTED}", text, re.IGNORECASE)
    return found[1].removesuffix("{enter}") if found else ""
