"""What all records share: they are immutable, and written whole or not at all."""

import os
import threading
from collections.abc import Callable
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict

from pytest_pxbench.redaction import redactor
from pytest_pxbench.text import well_formed

FORMAT = 1

T = TypeVar("T")
_VERBATIM = object()
Verbatim = Annotated[T, _VERBATIM]
"""A field of ids, paths or digests. Other things refer to them, so they are never redacted."""
Redact = Callable[[str], str]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)

    @classmethod
    def read(cls, path: Path) -> Self:
        """For a record that this run has just written. Others go through `run_folder.load`."""
        return cls.model_validate_json(path.read_bytes())

    def save(self, path: Path) -> None:
        write_whole(path, (self.storable().model_dump_json(indent=1) + "\n").encode())

    def storable(self, redact: Redact | None = None) -> Self:
        """A copy whose texts are well formed and hold no secret."""
        redact, verbatim = redact or redactor(), self._verbatim_fields()
        fields = {name: _storable(value, str if name in verbatim else redact) for name, value in self.__dict__.items()}
        return self.model_copy(update=fields)

    def _verbatim_fields(self) -> frozenset[str]:
        return _declared_verbatim(type(self))


@cache
def _declared_verbatim(kind: type[Record]) -> frozenset[str]:
    """The fields that are marked `Verbatim`, or that take one of a fixed list of words."""

    def is_literal(annotation: object) -> bool:
        origin = get_origin(annotation)
        return origin is Literal or (origin is not dict and any(map(is_literal, get_args(annotation))))

    fields = kind.model_fields.items()
    return frozenset(name for name, field in fields if _VERBATIM in field.metadata or is_literal(field.annotation))


def _storable(value: object, redact: Redact) -> object:
    if isinstance(value, str):
        return value if isinstance(value, Enum) else redact(well_formed(value))
    if isinstance(value, tuple | list | frozenset):
        return type(value)(_storable(inner, redact) for inner in value)
    if isinstance(value, dict):
        return {_storable(key, str): _storable(inner, redact) for key, inner in value.items()}
    return value.storable(redact) if isinstance(value, Record) else value


def write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.{threading.get_ident()}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
