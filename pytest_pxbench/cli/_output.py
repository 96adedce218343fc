"""What the commands share in their output."""

import json
import shutil
import sys
from collections.abc import Iterable

from rich.console import RenderableType

from pytest_pxbench.records.base import Record
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.redaction import redact
from pytest_pxbench.reports.allure.html import Rendering
from pytest_pxbench.reports.terminal import as_text
from pytest_pxbench.text import printable


def show(parts: Iterable[RenderableType]) -> None:
    print(as_text(parts, width=shutil.get_terminal_size((120, 24)).columns, colour=sys.stdout.isatty()), end="")


def show_json(records: Record | Iterable[Record]) -> None:
    def fields(record: Record) -> object:
        return record.storable().model_dump(mode="json")

    print(json.dumps(fields(records) if isinstance(records, Record) else [*map(fields, records)], indent=1))


def show_either(as_json: bool, records: Record | Iterable[Record], parts: Iterable[RenderableType]) -> None:
    show_json(records) if as_json else show(parts)


def show_rendering(rendering: Rendering, folder: RunFolder, *, beside_json: bool) -> None:
    """Where the report is, or why there is no new one."""
    print(rendering.line(folder.report), file=sys.stderr if beside_json or rendering.failed else sys.stdout)


def tell(line: str) -> None:
    """Print progress to standard error, so that it stays out of what --json prints."""
    sys.stderr.write(f"{printable(redact(line))}\n")
