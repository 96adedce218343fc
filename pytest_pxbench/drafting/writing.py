"""Writing a scenario's files, none of them over another."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from string import Template

from pytest_pxbench.scenario.settings import Settings

_HOST_COMMENTS = {
    "setup": "Runs once, with the network.",
    "build": "Runs for each build, with no network. Add fixed seed data here.",
    "pages": "Where exploring begins.",
    "sign_in": "A test account: whoever reads this file has its password.",
    "guides": "Agents see the app's own AGENTS.md, CLAUDE.md and their like.",
}


def template(file: str, **values: str) -> str:
    return Template((Path(__file__).with_name("templates") / file).read_text("utf-8")).substitute(values)


def create(path: Path, text: str) -> bool:
    """Whether the file was written. One that exists, even as a broken link, is left alone."""
    content = text.encode(errors="backslashreplace")
    path.parent.mkdir(parents=True, exist_ok=True)
    if os.path.lexists(path):
        return False
    with path.open("xb") as file:
        file.write(content)
    return True


def toml_value(value: object) -> str:
    if isinstance(value, Mapping):
        pairs = (
            f"{k if k.isascii() and k.isidentifier() else toml_value(k)} = {toml_value(v)}" for k, v in value.items()
        )
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list | tuple):
        parts = [toml_value(part) for part in value]
        line = f"[{', '.join(parts)}]"
        return line if len(line) <= 90 else "[\n" + "".join(f"    {part},\n" for part in parts) + "]"
    if isinstance(value, str) and '"' in value and "'" not in value and value.isprintable():
        return f"'{value}'"
    # JSON's escapes are TOML's, but that TOML also forbids a bare DEL.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def host_lines(settings: Settings, *keys: str) -> list[str]:
    values = settings.host.model_dump(exclude_none=True)
    return [f"{key} = {toml_value(values[key])}" for key in keys if values[key]]


def stand_in_lines(urls: Iterable[str]) -> list[str]:
    names: dict[str, str] = {}
    for url in urls:
        name = url.partition("?")[0].rstrip("/").rpartition("/")[2]
        names[url] = f"{len(names)}-{name}" if name in names.values() else name
    lines = [f"{toml_value(url)} = {toml_value(f'stand-ins/{name}')}" for url, name in names.items()]
    return ["[host.stand_ins]", *lines] if lines else []


def scenario_text(settings: Settings, withheld: Iterable[str] = ()) -> str:
    lines = []
    for key in ("path", "setup", "build", "start", "env", "checks", "pages", "sign_in", "guides"):
        for line in host_lines(settings, key):
            lines += [f"# {_HOST_COMMENTS[key]}", line] if key in _HOST_COMMENTS else [line]
    if stand_ins := stand_in_lines(withheld):
        lines += ["", "# Other hosts are blocked. Save these files here, then take the # off the lines below."]
        lines += [f"# {line}" for line in stand_ins]
    values = {key: toml_value(getattr(settings, key)) for key in ("title", "rubric", "flows")}
    return template("scenario.toml.txt", host="\n".join(lines), **values)
