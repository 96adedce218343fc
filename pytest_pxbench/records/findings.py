"""What a finding carries so that it can be fixed: the line that caused it, and how to see it again."""

from typing import Literal

from pydantic import JsonValue

from pytest_pxbench.records.base import Record, Verbatim
from pytest_pxbench.records.steps import Steps

Basis = Literal["stack", "value", "text", "pattern", "element", "only change"]


class Location(Record):
    """The line of the change that most likely caused a finding."""

    file: Verbatim[str]
    """From the app's folder."""
    line: int
    code: str = ""
    basis: Basis


class Assertion(Record):
    """A call of one of the functions in `assertions`."""

    name: Verbatim[str]
    arguments: tuple[JsonValue, ...] = ()


class Replay(Record):
    """Steps from fresh data, and what holds after them once the finding is fixed."""

    steps: Steps
    turns: Steps = ()
    """The steps through a list's further pages, which are taken as far as they go."""
    assertions: tuple[Assertion, ...] = ()
    """With none, the finding is that a step cannot be taken."""


class Markup(Record):
    """What the source of an element is likely to hold."""

    tag: Verbatim[str] = ""
    words: str = ""
    """The start of its text."""
    classes: Verbatim[tuple[str, ...]] = ()
    """Its classes, and its id."""
    around: Verbatim[tuple[str, ...]] = ()
    """Those of the elements around it, the nearest first."""
    tags: Verbatim[tuple[str, ...]] = ()
    """Its own, and those of the elements around it."""


class Clues(Record):
    """What a probe knows about the cause of a finding. It is not stored."""

    topic: str = ""
    """The rule, law or probe."""
    texts: tuple[str, ...] = ()
    """Words that the page showed, or else the names of the controls that were used last."""
    markup: Markup = Markup()
    values: tuple[str, ...] = ()
    """The ways in which the source might spell the value that is wrong."""
    selector: str = ""
    """Of the style rule that set it."""
    stack: str = ""
    """A stack trace, or a command's output."""
    request: str = ""
