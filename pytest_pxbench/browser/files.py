"""The files that a page hands to its user, and takes from them."""

import contextlib
import io
import mimetypes
import re
import time

from PIL import Image
from playwright.sync_api import Download, Error, FileChooser, FilePayload, Page

from pytest_pxbench.records.effects import SavedFile
from pytest_pxbench.text import decode

MOST_BYTES = 500_000
_ARRIVAL_SECONDS = 5
_DRAWN = {"png": r"png|image/\*|^$", "jpeg": "jpe?g", "pdf": "pdf"}


def as_upload(text: str, accepted: str = "") -> FilePayload:
    """A CSV file with that text. With none, a small file of a kind that the field's `accept` attribute allows."""
    if text:
        return {"name": "rows.csv", "mimeType": "text/csv", "buffer": text.encode()}
    suffix = next((suffix for suffix, sign in _DRAWN.items() if re.search(sign, accepted, re.I)), "txt")
    name, file = f"sample.{suffix}", io.BytesIO()
    if suffix in _DRAWN:
        Image.new("RGB", (256, 256), "teal").save(file, suffix)
    return {"name": name, "mimeType": str(mimetypes.guess_type(name)[0]), "buffer": file.getvalue() or b"Plain words"}


class Files:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._downloads: list[Download] = []
        self._choosers: list[FileChooser] = []
        page.on("download", lambda download: self._downloads.append(download))
        page.on("filechooser", lambda chooser: self._choosers.append(chooser))

    def choose(self, text: str) -> None:
        """Answer the chooser that a click has just opened."""
        self._await(self._choosers)
        for chooser in self._choosers[-1:]:
            chooser.set_files(as_upload(text))

    def collect(self, *, is_due: bool) -> tuple[bool, tuple[SavedFile, ...]]:
        """Whether a chooser opened since the last call, and the downloads. The browser tells of one a little late."""
        if is_due:
            self._await(self._downloads)
        saved = []
        for download in self._downloads:
            with contextlib.suppress(Error), download.path().open("rb") as file:
                content = file.read(MOST_BYTES + 1)
                saved.append(
                    SavedFile(
                        name=download.suggested_filename, text=decode(content), is_whole=len(content) <= MOST_BYTES
                    )
                )
        asked = bool(self._choosers)
        self._downloads.clear()
        self._choosers.clear()
        return asked, tuple(saved)

    def _await(self, events: list[Download] | list[FileChooser]) -> None:
        deadline = time.monotonic() + _ARRIVAL_SECONDS
        while not events and time.monotonic() < deadline:
            self._page.wait_for_timeout(10)
