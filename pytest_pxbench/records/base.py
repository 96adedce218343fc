"""What all records share: they are immutable, and written whole or not at all."""

import os
import threading
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from pytest_pxbench.text import redact

FORMAT = 1


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)

    def save(self, path: Path) -> None:
        write_whole(path, (redact(self.model_dump_json(indent=1)) + "\n").encode())


def write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.{threading.get_ident()}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
