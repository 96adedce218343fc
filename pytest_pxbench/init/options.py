"""What the user told `init`, and asking for the rest."""

import getpass
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from pytest_pxbench.errors import Refusal


@dataclass(frozen=True, kw_only=True)
class InitOptions:
    app: Path
    name: str | None = None
    title: str | None = None
    brief: str | None = None
    flows: str | None = None
    stack: str | None = None
    setup: list[str] | None = None
    build: list[str] | None = None
    start: str | None = None
    env: list[str] | None = None
    pages: list[str] | None = None
    sign_in_page: str | None = None
    user: str | None = None
    password: str | None = None
    sandbox: str = "auto"
    draft: bool = False
    no_boot: bool = False

    def __post_init__(self) -> None:
        for address in filter(None, [*(self.pages or ()), self.sign_in_page]):
            if not is_address(address):
                raise Refusal(f"{address!r} is no address within the app. Write it like /board.")
        for pair in self.env or ():
            if not re.match(r"[A-Za-z_]\w*=", pair):
                raise Refusal("An --env is not NAME=VALUE. Write it like --env DEBUG=1.")
        if self.no_boot and (self.user or self.password or self.sign_in_page):
            raise Refusal("Sign-in steps are read from the running app. Leave out --no-boot, or the sign-in flags.")

    @property
    def variables(self) -> dict[str, str]:
        return dict(pair.split("=", 1) for pair in self.env or ())

    @property
    def flow_names(self) -> list[str]:
        names = ("create,rename,delete" if self.flows is None else self.flows).lower().replace(",", " ").split()
        return [] if names == ["none"] else names


def is_address(text: str) -> bool:
    return bool(re.fullmatch(r"/([^/\\].*)?", text))


def ask(question: str, *, secret: bool = False) -> str:
    """Prompt for a value. Returns an empty text if there is no terminal."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return ""
    try:
        return getpass.getpass(f"{question} ") if secret else input(f"{question} ").strip()
    except EOFError:
        return ""
