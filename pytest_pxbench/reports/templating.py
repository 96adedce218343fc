"""The Jinja settings of every page and chart. Autoescaping keeps text from users, apps and models as text."""

import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from pytest_pxbench.records.cases import Category
from pytest_pxbench.reports import fixes, survey, wording
from pytest_pxbench.text import clip


def templates(folder: Path, **helpers: object) -> Environment:
    loader = FileSystemLoader(folder)
    made = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    made.globals.update(helpers, wording=wording, survey=survey, fixes=fixes, categories=Category, clip=clip, map=map)
    made.filters["prose"] = prose
    return made


def prose(text: object) -> Markup:
    """Escaped text, in which `backticks` mark code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def macros(name: str, **helpers: object) -> Any:
    """The macros of one of the reports' templates, as functions."""
    return templates(Path(__file__).with_name("templates"), **helpers).get_template(name).module
