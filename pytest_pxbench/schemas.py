"""Writes the JSON Schemas of the manual: `python -m pytest_pxbench.schemas DIR`."""

import json
import sys
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from pytest_pxbench.records.cases import Case
from pytest_pxbench.records.fixes import Fixes
from pytest_pxbench.records.runs import Run
from pytest_pxbench.records.summary import Summary
from pytest_pxbench.scenario.settings import Settings, _listed

MODELS: dict[str, type[BaseModel]] = {
    "scenario": Settings,
    "summary": Summary,
    "case": Case,
    "run": Run,
    "findings": Fixes,
}


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False  # A title would only repeat the key.

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        inner = super().function_before_schema(schema)
        return {"anyOf": [inner, inner["items"]]} if schema["function"]["function"] is _listed else inner


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def schema_text(model: type[BaseModel]) -> str:
    """A line for each top-level property and each definition, so that a diff shows what changed."""
    schema = {"$schema": _Generator.schema_dialect, **model.model_json_schema(schema_generator=_Generator)}
    lines = []
    for key, value in schema.items():
        text = _compact(value)
        if key in ("$defs", "properties"):
            text = "{\n" + ",\n".join(f" {_compact(name)}:{_compact(part)}" for name, part in value.items()) + "\n}"
        lines.append(f"{_compact(key)}:{text}")
    return "{\n" + ",\n".join(lines) + "\n}\n"


def write_schemas(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, model in MODELS.items():
        (folder / f"{name}.json").write_text(schema_text(model), "utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Name the folder to write to: python -m pytest_pxbench.schemas DIR")
    write_schemas(Path(sys.argv[1]))
