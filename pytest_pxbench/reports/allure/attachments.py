"""Attaching a run's files to Allure results."""

import mimetypes
from pathlib import Path

from allure_commons import model2 as model
from allure_commons.logger import AllureFileLogger
from allure_commons.utils import uuid4

from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.redaction import redact


class Attacher:
    def __init__(self, folder: RunFolder, logger: AllureFileLogger) -> None:
        self._folder, self._logger = folder, logger

    def file(self, name: str, file: Path | str | None, kind: str | None = None) -> list[model.Attachment]:
        """`file` is a path, or a record's name for a file. One that is missing or outside the run is left out."""
        if not (path := file and self._folder.inside(self._folder.relative(file) if isinstance(file, Path) else file)):
            return []
        if kind or path.suffix in (".png", ".jpg"):
            return self.content(name, path.read_bytes(), path.suffix, kind)
        return self.content(name, redact(path.read_bytes().decode(errors="replace")).encode(), ".txt")

    def content(self, name: str, content: bytes, suffix: str, kind: str | None = None) -> list[model.Attachment]:
        if not content:
            return []
        # Allure 3 loses a file that two attachments share, so each has its own, as allure-pytest's do.
        source = model.ATTACHMENT_PATTERN.format(prefix=uuid4(), ext=suffix.lstrip("."))
        self._logger.report_attached_data(content, source)
        return [model.Attachment(name=name, source=source, type=kind or mimetypes.types_map[suffix])]
