"""Digests of the scripts that a screen loads, which stay the same when a bundler only renames things."""

import re

import httpx

from pytest_pxbench.browser.tab import Tab
from pytest_pxbench.text import digest

_SECONDS = 30
_LINKAGE = re.compile(
    rb"""\b(?:import|export)\s*\{[^}]*\}(?:\s*from)?|["'`][^"'`\s]*\.(?:m?js|css)["'`],?|//# source.*"""
)
_RENAMED = re.compile(rb"""(?<![\w$])(?:(?<!["'`])(?<!\w\.)[A-Za-z_$][\w$]{0,2}|(?=[a-f]*\d)[\da-f]{8,})(?![\w$])""")
"""A minified name, or a hash."""


def meaning(script: bytes) -> str:
    return digest(_RENAMED.sub(b"", _LINKAGE.sub(b"", script)))


class ScriptReader:
    def __init__(self) -> None:
        self._digests: dict[str, str] = {}

    def read(self, tab: Tab, paths: list[str]) -> dict[str, str]:
        """By path. One that cannot be read again counts by its path."""
        with httpx.Client(base_url=tab.app.url, trust_env=False, timeout=_SECONDS) as client:
            for path in set(paths) - self._digests.keys():
                try:
                    content = client.get(path, headers={"Host": tab.app.origin.partition("//")[2]}).content
                except (httpx.HTTPError, httpx.InvalidURL):
                    content = path.encode()
                self._digests[path] = meaning(content)
        return {path: self._digests[path] for path in paths}
