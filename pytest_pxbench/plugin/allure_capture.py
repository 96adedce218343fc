"""Keeping an item's `allure.step` and `allure.attach` calls in its case, from which the report is written."""

import mimetypes
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import allure_commons
from allure_commons.types import AttachmentType

from pytest_pxbench.records.cases import Attachment, ItemStep
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.redaction import redact
from pytest_pxbench.text import slug

_TEXT_TYPES = ("application/json", "application/xml", "application/yaml")


class AllureCapture:
    """A plugin of allure-pytest's own plugin manager. Its methods are that manager's hooks."""

    def __init__(self, folder: RunFolder) -> None:
        self._folder = folder
        self._open: list[dict[str, Any]] = [{"name": "", "steps": [], "attachments": []}]

    @property
    def captured(self) -> ItemStep | None:
        root = self._open[0]
        return ItemStep(**root) if root["steps"] or root["attachments"] else None

    @contextmanager
    def listening(self) -> Iterator[None]:
        allure_commons.plugin_manager.register(self)
        try:
            yield
        finally:
            allure_commons.plugin_manager.unregister(self)

    @allure_commons.hookimpl
    def start_step(self, title: str) -> None:
        self._open[-1]["steps"].append(step := {"name": title, "steps": [], "attachments": []})
        self._open.append(step)

    @allure_commons.hookimpl
    def stop_step(self, exc_val: BaseException | None) -> None:
        if len(self._open) > 1:  # A fixture's step may have begun before we listened.
            self._open.pop()["failed"] = exc_val is not None

    @allure_commons.hookimpl
    def attach_file(self, source: str | Path, name: str | None, attachment_type: object, extension: str | None) -> None:
        path = Path(source)
        self.attach_data(path.read_bytes(), name or path.name, attachment_type, extension or path.suffix)

    @allure_commons.hookimpl
    def attach_data(self, body: str | bytes, name: str | None, attachment_type: object, extension: str | None) -> None:
        if isinstance(attachment_type, AttachmentType):
            extension, attachment_type = attachment_type.extension, attachment_type.mime_type
        suffix = f".{slug(extension or 'bin')}"
        unknown = "text/plain" if isinstance(body, str) else "application/octet-stream"
        kind = str(attachment_type or (mimetypes.types_map.get(suffix) if extension else None) or unknown)
        content = body.encode(errors="replace") if isinstance(body, str) else body
        # Any type may hold text, as a log does. Bytes that are not text come back unchanged.
        content = redact(content.decode(errors="surrogateescape")).encode(errors="surrogateescape")
        if kind.startswith(("text/", *_TEXT_TYPES)):
            content, suffix = content.decode(errors="replace").encode(), ".txt"
        attachment = Attachment(name=name or "Attachment", file=self._folder.store(content, suffix), type=kind)
        self._open[-1]["attachments"].append(attachment)
