"""Whether a diff changes nothing but the words and styles that the app's screens show."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from pytest_pxbench.exploration.site_map import AppScreen, SiteMap

NOT_IN_THE_APP = re.compile(
    r"(^|/)(tests?|tests_\w+|__tests__|e2e|cypress|\.github)/|^docs?/|[._](test|spec|stories)\.\w+$|(^|/)test_[^/]+$"
    r"|(^|/)(README|CHANGELOG|CONTRIBUTING|LICENSE)[^/]*$"
)
"""Files that reach a user only if a screen is seen to change with them."""
STYLES = re.compile(r"\.(css|scss|sass|less|svg|png|jpe?g|webp|ico|woff2?)$")
_TOKEN = re.compile(r"&#?\w+;|\w+|\S")
_MOST_TOKENS = 5000
"""Comparing takes their square."""


def changes_only_looks(patch: str, before: SiteMap, after: SiteMap) -> bool:
    """Each word that the diff takes out or puts in is one of a text or a class that went or came on a screen."""
    gone, came = set[str](), set[str]()
    for old in before.screens:
        if (new := after.at(old.address)) is None:
            return False
        gone.update(_TOKEN.findall(" ".join(_shown(old) - _shown(new))))
        came.update(_TOKEN.findall(" ".join(_shown(new) - _shown(old))))
    for name, part in files_in(patch).items():
        if STYLES.search(name) or NOT_IN_THE_APP.search(name):
            continue
        header, *hunks = re.split(r"^@@.*\n", part, flags=re.MULTILINE)
        if not hunks or "\nrename " in header:
            return False
        if not all(old <= gone and new <= came for hunk in hunks for old, new in _edits(hunk)):
            return False
    return True


def files_in(patch: str) -> dict[str, str]:
    """Each file's part of the diff, by the file's name."""
    parts = re.split(r"^diff --git ", patch, flags=re.MULTILINE)[1:]
    return {part.partition("\n")[0].rpartition(" b/")[2]: part for part in parts}


def _shown(screen: AppScreen) -> set[str]:
    return {*(text.text for text in screen.view.texts), *screen.classes}


def _edits(hunk: str) -> Iterator[tuple[set[str], set[str]]]:
    """The tokens that each edit takes out and puts in."""
    old, new = (
        _TOKEN.findall(" ".join(line[1:] for line in hunk.split("\n") if line[:1] in (" ", sign))) for sign in "-+"
    )
    # In some languages, a line that is only indented anew means something else.
    if old == new or len(old) + len(new) > _MOST_TOKENS:
        yield {hunk}, {hunk}
        return
    for kind, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind != "equal":
            yield set(old[old_start:old_end]), set(new[new_start:new_end])
