"""Dataclasses to JSON values and back, driven by their annotations."""

import dataclasses
import functools
import types
import typing
from datetime import date


def dump(value):
    if dataclasses.is_dataclass(value):
        return {field.name: dump(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, dict):
        return {key: dump(item) for key, item in value.items()}
    if isinstance(value, list):
        return [dump(item) for item in value]
    if isinstance(value, date):
        return value.isoformat()
    return value


@functools.cache
def _hints(cls) -> dict:
    return typing.get_type_hints(cls)


def load(kind, data):
    """Build a value of the given type. Fields that data lacks take their defaults."""
    if data is None:
        return None
    origin, args = typing.get_origin(kind), typing.get_args(kind)
    if origin is types.UnionType:
        return load(args[0], data)
    if origin is list:
        return [load(args[0], item) for item in data]
    if origin is dict:
        return {key: load(args[1], item) for key, item in data.items()}
    if dataclasses.is_dataclass(kind):
        return kind(**{name: load(hint, data[name]) for name, hint in _hints(kind).items() if name in data})
    if kind is date:
        return date.fromisoformat(data)
    return data
