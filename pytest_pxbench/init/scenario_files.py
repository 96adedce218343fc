"""Writing a scenario's files without overwriting any."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from string import Template

import tomlkit
from tomlkit.items import Item, Table

from pytest_pxbench.scenario.settings import Settings

_LONGEST_LINE = 90
_HOST_KEYS = (
    *("path", "programs", "setup", "setup_reads", "build", "processes", "seed", "start", "port", "stateless"),
    *("checks", "pages", "sign_up", "sign_in", "env"),
)
_HOST_COMMENTS = {
    "setup": "Runs once, with the network.",
    "setup_reads": "Setup runs again when one of these files changes.",
    "build": "Runs for each build, with no network but recorded files.",
    "processes": "Servers that run beside the app, each on its own copy of the data.",
    "seed": "Runs after the build. Add fixed sample data here.",
    "stateless": "Its data is in SQLite, and none in memory. Remove this if it caches what users change.",
    "pages": "Where exploring begins.",
    "sign_up": "The first browser at each fresh app takes these steps in place of sign_in.",
    "sign_in": "A test account: whoever reads this file has its password.",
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


def host_lines(settings: Settings, *keys: str) -> str:
    return tomlkit.dumps(_host_table(settings, keys, {})).strip()


def scenario_text(settings: Settings) -> str:
    document = tomlkit.document()
    document.update(format=1, title=settings.title, brief=settings.brief, rubric=list(settings.rubric))
    document.add(tomlkit.comment("What the brief asks for, such as create, edit, delete, search or export."))
    document.update(flows=list(settings.flows), host=_host_table(settings, _HOST_KEYS, _HOST_COMMENTS))
    return tomlkit.dumps(document)


def _host_table(settings: Settings, keys: Iterable[str], comments: Mapping[str, str]) -> Table:
    table, values = tomlkit.table(), settings.host.model_dump(mode="json", exclude_none=True)
    for key in filter(values.get, keys):
        if key in comments:
            table.add(tomlkit.comment(comments[key]))
        item = _inline(values[key])
        table.add(key, values[key] if key == "env" and len(item.as_string()) > _LONGEST_LINE else item)
    return table


def _inline(value: object) -> Item:
    """Keeps tables within their line, and gives each part of a long list a line."""
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update(value)
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array.multiline(len(array.as_string()) > _LONGEST_LINE)
    return tomlkit.item(value)
