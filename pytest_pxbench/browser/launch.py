"""Finding and starting Chromium."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Error, Playwright, sync_playwright

from pytest_pxbench.errors import Refusal

# The headless shell opens a context several times faster than the whole browser.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome-stable", "google-chrome")
_ARGUMENTS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-gpu",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
    "--disable-quic",
]


def on_the_path(*, headed: bool, even_a_snap: bool) -> str | None:
    found = filter(None, (shutil.which(name) for name in PROGRAMS if not (headed and "headless" in name)))
    return next((each for each in sorted(found, key=_is_a_snap) if even_a_snap or not _is_a_snap(each)), None)


def _is_a_snap(program: str) -> bool:
    """Ubuntu's chromium is a snap, which has a /tmp of its own, or a script that only asks for that snap."""
    with Path(program).open("rb") as file:
        start = file.read(4096)
    return Path(program).resolve().name == "snap" or (start.startswith(b"#!") and b"/snap/bin/" in start)


def launch(playwright: Playwright, *, headed: bool = False) -> Browser:
    has_its_own = Path(playwright.chromium.executable_path).exists()
    program = os.environ.get("PXBENCH_BROWSER") or on_the_path(headed=headed, even_a_snap=not has_its_own)
    if not (program or has_its_own):
        lacking = "--headed needs a full Chromium, and none" if headed else "No Chromium"
        raise Refusal(
            f"{lacking} was found. Run `playwright install chromium`, install your system's chromium "
            "package, or set PXBENCH_BROWSER to the program."
        )
    start = partial(playwright.chromium.launch, executable_path=program, args=_ARGUMENTS, headless=not headed)
    with suppress(Error):  # On a busy machine it crashes now and then as it starts.
        return start()
    try:
        return start()
    except Error as error:
        raise Refusal(
            f"{program or 'Chromium'} does not start: {error.message.splitlines()[0]}\n"
            + ("--headed needs a display." if headed else "Set PXBENCH_BROWSER to a Chromium or Chrome that does.")
        ) from None


@contextmanager
def own_browser(*, headed: bool = False) -> Iterator[Browser]:
    """A browser for the calling thread alone: Playwright's objects cannot be shared between threads."""
    with sync_playwright() as playwright, closing(launch(playwright, headed=headed)) as browser:
        yield browser
