"""Answering a page's requests to other hosts, from stand-ins and the app's recording. The relay refuses the rest."""

import re
from collections.abc import Mapping
from pathlib import Path

from playwright.sync_api import BrowserContext, Route

from pytest_pxbench.builds.recording import Recording, is_tracker

_ANY_ORIGIN = {"Access-Control-Allow-Origin": "*"}
_ELSEWHERE = r"^https?://(?!(localhost|127\.0\.0\.1|\[::1\])[:/])"
_FILES = ("stylesheet", "script", "font", "image")


class ForeignFiles:
    def __init__(self, files: Mapping[str, Path], record_into: Recording | None = None) -> None:
        self._files, self._recording = dict(files), record_into

    def serve(self, context: BrowserContext) -> None:
        # Any route turns the browser's cache off, so an app that needs none gets none.
        if self._recording or self._files:
            known = f"^({'|'.join(map(re.escape, self._files))})$"
            context.route(re.compile(_ELSEWHERE if self._recording else known), self._answer)

    def lacks(self, url: str) -> bool:
        return url not in self._files and not is_tracker(url)

    def _answer(self, route: Route) -> None:
        url = route.request.url
        if self._recording and url not in self._files and route.request.resource_type in _FILES:
            self._recording.record([url])
            self._files = self._recording.files() | self._files
        if url in self._files:
            route.fulfill(path=self._files[url], headers=_ANY_ORIGIN)
        else:
            route.fallback()
