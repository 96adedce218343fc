"""Writing a scenario's files without overwriting any."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from string import Template

import tomlkit
from tomlkit.items import Item, Table

from pytest_pxbench.scenario.settings import Settings

_LONGEST_LINE = 90
_HOST_KEYS = ("path", "setup", "build", "start", "env", "checks", "pages", "sign_in")
_HOST_COMMENTS = {
    "setup": "Runs once, with the network.",
    "build": "Runs for each build, with no network. Add fixed seed data here.",
    "pages": "Where exploring begins.",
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


def stand_ins_text(urls: Iterable[str]) -> str:
    names: dict[str, str] = {}
    for url in urls:
        name = f"stand-ins/{url.partition('?')[0].rstrip('/').rpartition('/')[2]}"
        names[url] = name.replace("/", f"/{len(names)}-", 1) if name in names.values() else name
    return tomlkit.dumps({"host": {"stand_ins": names}}) if names else ""


def scenario_text(settings: Settings, withheld: Iterable[str] = ()) -> str:
    document = tomlkit.document()
    document.update(format=1, title=settings.title, brief=settings.brief, rubric=list(settings.rubric))
    document.add(tomlkit.comment("What the brief asks for, such as create, edit, delete, search or export."))
    document.update(flows=list(settings.flows), host=_host_table(settings, _HOST_KEYS, _HOST_COMMENTS))
    if stand_ins := stand_ins_text(withheld).splitlines():
        advice = "Other hosts are blocked. Save these files here, then take the # off the lines below."
        for line in (tomlkit.nl(), *map(tomlkit.comment, [advice, *stand_ins])):
            document.add(line)
    return tomlkit.dumps(document)


def _host_table(settings: Settings, keys: Iterable[str], comments: Mapping[str, str]) -> Table:
    table, values = tomlkit.table(), settings.host.model_dump(mode="json", exclude_none=True)
    for key in filter(values.get, keys):
        if key in comments:
            table.add(tomlkit.comment(comments[key]))
        table.add(key, _inline(values[key]))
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
