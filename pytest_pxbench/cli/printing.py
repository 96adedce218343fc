"""What the commands share in their output."""

import json
import shutil
import sys
from collections.abc import Iterable

from rich.console import RenderableType

from pytest_pxbench.records.base import Record
from pytest_pxbench.reports.terminal import as_text
from pytest_pxbench.text import printable, redact


def show(parts: Iterable[RenderableType]) -> None:
    print(as_text(parts, width=shutil.get_terminal_size((120, 24)).columns, colour=sys.stdout.isatty()), end="")


def show_json(records: Record | Iterable[Record]) -> None:
    fields = (
        records.model_dump(mode="json") if isinstance(records, Record) else [r.model_dump(mode="json") for r in records]
    )
    print(redact(json.dumps(fields, indent=1)))


def tell(line: str) -> None:
    """Progress, which stays out of what --json prints."""
    sys.stderr.write(f"{printable(redact(line))}\n")
