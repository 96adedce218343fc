"""The files that an app loads from other hosts, such as fonts. Each is fetched once, and replayed from then on."""

import ipaddress
import mimetypes
import os
import re
import shutil
import socket
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs, urljoin, urlsplit
from urllib.request import getproxies

import httpx

from pytest_pxbench import paths
from pytest_pxbench.activity import activity
from pytest_pxbench.records.base import Record, Verbatim, write_whole
from pytest_pxbench.text import clip, counted, decode, digest

SOURCE = "PXBENCH_CDN"
"""The variable that says where files are fetched from: a mirror's address, or `off`."""
MAX_FILES, MAX_BYTES = 500, 50_000_000
_SECONDS = 15
_BROWSER = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/130.0.0.0 Safari/537.36"
"""Font services choose a format by the browser that asks."""
_FONT_SHEETS = re.compile(r"https://fonts\.(googleapis\.com|bunny\.net)/css")
_TRACKERS = re.compile(r"^https?://[^/]*(googletagmanager|analytics|doubleclick|plausible|umami|posthog|hotjar|sentry)")
_IN_A_STYLESHEET = re.compile(r"""(?:url\(\s*|@import\s+)["']?(?!data:|#|url\()([^"')\s]+)""")
_OLDER_FONTS = re.compile(r"\.(eot|ttf|otf|woff|svg)\b")
_SUFFIXES = {"application/javascript": ".js", "font/woff2": ".woff2"}


class Entry(Record):
    url: Verbatim[str]
    file: str = ""
    failure: str = ""
    """Why it could not be fetched. That is kept too, so that a host and its builds never differ by it."""


@dataclass(frozen=True)
class Recording:
    folder: Path

    @classmethod
    def of(cls, host_folder: Path) -> "Recording":
        return cls(paths.cache("recorded") / digest(str(host_folder)))

    def entries(self) -> list[Entry]:
        return [Entry.read(path) for path in sorted(self.folder.glob("*.entry"))]

    def files(self) -> dict[str, Path]:
        """Those that were fetched, by address."""
        return {entry.url: self.folder / entry.file for entry in self.entries() if not entry.failure}

    def report(self) -> Iterator[str]:
        if count := len(self.files()):
            yield f"Recorded {counted(count, 'file')} from other hosts, to be replayed from now on."
        if failed := [entry for entry in self.entries() if entry.failure]:
            more = f" and {counted(len(failed) - 1, 'other file')}" if len(failed) > 1 else ""
            yield (
                f"It runs without {clip(failed[0].url, 80)}{more}, which could not be fetched ({failed[0].failure}). "
                "To try again: pxbench clean --recorded"
            )

    def file_for(self, url: str, *, may_fetch: bool, agent: str = "") -> Path | None:
        if (path := self.folder / f"{digest(url)}.entry").exists():
            entry = Entry.read(path)
        elif may_fetch and not is_tracker(url) and len(list(self.folder.glob("*.entry"))) < MAX_FILES:
            (entry := self._fetch(url, agent or _BROWSER)).save(path)
        else:
            return None
        return self.folder / entry.file if entry.file else None

    def record(self, urls: Iterable[str]) -> bool:
        """Fetch what a page asked for, with what its stylesheets name. Returns whether there is a new file."""
        had, queue = self.files(), sorted(urls)
        for url in queue:
            if (file := self.file_for(url, may_fetch=True)) and file.suffix == ".css":
                named = [urljoin(url, each).partition("#")[0] for each in _IN_A_STYLESHEET.findall(_text(file))]
                has_woff2 = any(".woff2" in each for each in named)
                wanted = (each for each in named if not (has_woff2 and _OLDER_FONTS.search(each)))
                queue += [each for each in dict.fromkeys(wanted) if each not in queue]
        return self.files() != had

    def _fetch(self, url: str, agent: str) -> Entry:
        try:
            with activity(f"recording {clip(url, 80)}"):
                content, kind = _download(url, agent)
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError) as error:
            failure = str(error).splitlines()[0] if str(error) else type(error).__name__
            if not _FONT_SHEETS.match(url):
                return Entry(url=url, failure=failure)
            return Entry(url=url, file=self._keep(url, _with_system_fonts(url), "text/css"), failure=failure)
        return Entry(url=url, file=self._keep(url, content, kind))

    def _keep(self, url: str, content: bytes, kind: str) -> str:
        name = digest(url) + (_SUFFIXES.get(kind) or mimetypes.guess_extension(kind) or ".bin")
        write_whole(self.folder / name, content)
        return name


def forget_all() -> int:
    """Remove every recording, and the compiled hosts that may hold its files. Returns how many files it had."""
    count = len(list(paths.cache("recorded").glob("*/*.entry")))
    for folder in ("recorded", "compiled"):
        shutil.rmtree(paths.cache(folder))
    return count


def is_tracker(url: str) -> bool:
    """Whether the script only counts visitors, so that no user would miss it."""
    return bool(_TRACKERS.search(url))


def _with_system_fonts(url: str) -> bytes:
    """A sheet for the same families, with which a build that needs one can go on."""
    families = (
        re.sub(r"[^\w ]", "", each.partition(":")[0]) for each in parse_qs(urlsplit(url).query).get("family", ())
    )
    return "".join(
        f"@font-face {{\n  font-family: '{each}';\n  src: local('Arial');\n}}\n" for each in families
    ).encode()


def _text(file: Path) -> str:
    return decode(file.read_bytes())


def _download(url: str, agent: str) -> tuple[bytes, str]:
    if (source := os.environ.get(SOURCE, "")).lower() == "off":
        raise ValueError(f"{SOURCE} is off")
    asked = f"{source.rstrip('/')}/{url.partition('://')[2]}" if source else url
    hooks = {"request": [] if source else [_require_public]}
    with (
        httpx.Client(timeout=_SECONDS, follow_redirects=True, event_hooks=hooks) as client,
        client.stream("GET", asked, headers={"User-Agent": agent}) as reply,
    ):
        if not reply.is_success:
            raise ValueError(f"HTTP {reply.status_code}")
        content = bytearray()
        for chunk in reply.iter_bytes():
            content += chunk
            if len(content) > MAX_BYTES:
                raise ValueError(f"it is over the limit of {MAX_BYTES:,} bytes")
        return bytes(content), reply.headers.get("Content-Type", "").partition(";")[0].strip().lower()


def _require_public(request: httpx.Request) -> None:
    """An app must not read the user's own network through us. Behind a proxy, a name may not resolve here."""
    with suppress(*([socket.gaierror] if getproxies() else [])):
        for *_, address in socket.getaddrinfo(request.url.host, None):
            if not ipaddress.ip_address(address[0]).is_global:
                raise ValueError(f"{request.url.host} is not a public host")
