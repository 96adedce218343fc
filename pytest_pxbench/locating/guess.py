"""Choosing one line for a finding. A wrong line costs more than none, so a tie names none."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pytest_pxbench.locating.change import Change, Line, WholeApp
from pytest_pxbench.locating.patterns import patterns_for, spellings
from pytest_pxbench.locating.stacks import lines_in
from pytest_pxbench.records.cases import Finding
from pytest_pxbench.records.findings import Basis, Clues, Location
from pytest_pxbench.text import one_line

_ONE_PLACE, _NEAR, _A_SMALL_CHANGE = 2, 12, 4
"""In lines."""
_NO_SUCH_ROUTE = ("404", "405")
"""A router gives these by itself, and then either the route or its caller is wrong."""
_ABOUT_WORDS = ("case", "leak")
_ABOUT_AN_ELEMENT = ("unlike", "keyboard", "guarded_loss", "host_regressions")


def located(finding: Finding, change: Change, compiled: Path) -> Finding:
    for basis, lines in _guesses(finding.clues, change, compiled) if not finding.location else ():
        # In a whole app, the same value or words often stand in places that have nothing to do with the finding.
        if lines and (basis == "stack" or not isinstance(change, WholeApp) or _one_place(lines)):
            line = lines[0]
            location = Location(file=line.file, line=line.number, code=one_line(line.text, 200), basis=basis)
            return finding.model_copy(update={"location": location})
    return finding


def _guesses(clues: Clues, change: Change, compiled: Path) -> Iterator[tuple[Basis, Sequence[Line]]]:
    """The surest first."""
    yield "stack", list(lines_in(clues.stack, change, compiled))
    yield "value", _with_the_value(clues, change)
    if clues.topic.startswith(_ABOUT_WORDS):
        yield "text", _with_the_words(clues, change)
    if clues.topic.startswith("axe"):  # Its rules fault one element, so a pattern is only the second best.
        yield "element", _of_the_element(clues, change)
    yield "pattern", _of_the_kind(clues, change)
    if clues.topic.startswith(_ABOUT_AN_ELEMENT):
        yield "element", _of_the_element(clues, change)
    if len(change.hunks) == 1 and len(change.lines) <= _A_SMALL_CHANGE:
        yield "only change", change.lines


def _with_the_value(clues: Clues, change: Change) -> list[Line]:
    """The value is one that the host has nowhere, so each line that writes it is a cause."""
    patterns = [pattern for value in clues.values for pattern in spellings(value)]
    lines = change.matching("|".join(patterns), re.IGNORECASE) if patterns else []
    if clues.topic == "new_dependencies":
        return [line for line in lines if line.file == clues.stack]
    if lines:
        return _narrowed(lines, clues, change) or lines
    # A framework's class stands for a value that the source never spells out.
    utilities = [name for name in clues.markup.classes if name in clues.selector.replace("\\", "")]
    return _narrowed(_with_class(max(utilities, key=len), change), clues, change) if utilities else []


def _with_the_words(clues: Clues, change: Change) -> list[Line]:
    """Where they stand as a whole text, with any number or name that is filled in."""
    for text in filter(None, clues.texts):
        whole = r"\s+".join(r"(?:\d+|\S*\{.*\})" if word.isdigit() else re.escape(word) for word in text.split())
        if lines := change.matching(rf"""(?:^|[>"'`}}])\s*{whole}\s*(?:$|[<"'`{{])"""):
            return lines
    return []


def _of_the_kind(clues: Clues, change: Change) -> list[Line]:
    if clues.request:
        return _answering(clues.request, change)
    for pattern in patterns_for(clues.topic):
        if lines := [line for line in change.matching(pattern, re.IGNORECASE) if _may_cause(line, clues)]:
            return _narrowed(lines, clues, change)
    return []


def _answering(request: str, change: Change) -> list[Line]:
    """The one new line that gives that status, or else the one that sends the request."""
    _, path, _, status = request.split()[-4:]
    if status in _NO_SUCH_ROUTE:
        return []
    if lines := change.matching(rf"(?<![\w.#-]){re.escape(status)}(?![\w%])"):
        return _one_place([line for line in lines if not line.is_a_style])
    return _one_place(change.matching(re.escape(path.partition(":id")[0]) + (r"""["'`?]""" if ":" not in path else "")))


def _of_the_element(clues: Clues, change: Change) -> list[Line]:
    """The line that opens its tag, or else the one with its rarest class. Words with no tag near may be data."""
    for line in _one_place(_with_the_words(clues, change)):
        tag = re.compile(rf"""<\w|\(["']{re.escape(clues.markup.tag)}["']""")
        above = (each for back in range(6) for each in change.at(line.file, line.number - back))
        if opening := next((each for each in above if tag.search(each.text)), None) if clues.markup.tag else line:
            return [opening]
    for name in sorted(clues.markup.classes, key=lambda name: len(_with_class(name, change))):
        if lines := _one_place([line for line in _with_class(name, change) if not line.is_a_style]):
            return lines
    return []


def _with_class(name: str, change: Change) -> list[Line]:
    return change.matching(rf"(?<![\w:-]){re.escape(name)}(?![\w-])")


def _may_cause(line: Line, clues: Clues) -> bool:
    is_capped = re.search(r"(?<!-)width", line.text) and re.search(r"max-width:[^;]*\d(%|vw)", line.rule)
    return _may_apply(line, clues) and not (is_capped or re.search(r"\bw-.* max-w-(full|screen)\b", line.text))


def _may_apply(line: Line, clues: Clues) -> bool:
    """False for a style rule that names only classes, or only tags, that neither the element nor its ancestors have."""
    names, known = re.findall(r"[.#]([A-Za-z][\w-]*)", line.selector), (*clues.markup.classes, *clues.markup.around)
    if not names and clues.markup.tags and re.fullmatch(r"[a-z][a-z\d ,>]*", line.selector):
        return not set(re.findall(r"\w+", line.selector)).isdisjoint(clues.markup.tags)
    # CSS modules add to a class's name.
    return not (names and known) or any(name in each for name in names for each in known)


def _narrowed(lines: list[Line], clues: Clues, change: Change) -> list[Line]:
    """The one place among them that belongs to the element, if there is just one."""
    lines = [line for line in lines if _may_apply(line, clues)]
    own, words = clues.markup.classes, _with_the_words(clues, change)
    return (
        _one_place(lines)
        or _one_place([line for line in lines if clues.selector and line.selector == clues.selector])
        or _one_place([line for line in lines if own and all(name in line.text + line.selector for name in own)])
        or _one_place([line for line in lines if any(_is_near(line, each, _NEAR) for each in words)])
    )


def _one_place(lines: Sequence[Line]) -> list[Line]:
    return list(lines[:1]) if all(_is_near(line, lines[0], _ONE_PLACE) for line in lines) else []


def _is_near(one: Line, other: Line, distance: int) -> bool:
    return one.file == other.file and abs(one.number - other.number) <= distance
