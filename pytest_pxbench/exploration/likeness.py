"""How much a diff's words resemble each screen, for a change that shows on none as it opens, or on all alike."""

import math
import re
from collections import Counter
from collections.abc import Iterable

from pytest_pxbench.exploration.only_looks import NOT_IN_THE_APP, files_in
from pytest_pxbench.exploration.site_map import SiteMap

_WORD = re.compile(r"[A-Z]?[a-z]{3,}")
_WEIGHT_OF_A_NAME = 2


def likeness_to(patch: str, site: SiteMap) -> dict[str, float]:
    """By address. A file that is named after a screen counts most, and then a word that few other screens have."""
    files = {name: part for name, part in files_in(patch).items() if not NOT_IN_THE_APP.search(name)}
    # The folder that holds all of an app's code may be named after its first screen.
    names = _words(name.partition("/")[2] or name for name in files)
    lines = _words(part.partition("\n@@")[2] for part in files.values())
    by_name = _shares(names, {screen.address: _words([screen.page, screen.title]) for screen in site.screens})
    by_content = _shares(
        lines, {s.address: _words([*s.classes, *(text.text for text in s.view.texts)]) for s in site.screens}
    )
    return {address: _WEIGHT_OF_A_NAME * by_name[address] + by_content[address] for address in by_name}


def _shares(sought: set[str], words: dict[str, set[str]]) -> dict[str, float]:
    """From 0 to 1. A long page has many of the words by chance, so each counts for less there."""
    spread = Counter(word for own in words.values() for word in own & sought)
    telling = {word for word, count in spread.items() if count < len(words)}
    sums = {
        key: math.fsum(1 / spread[w] for w in own & telling) / math.sqrt(len(own) or 1) for key, own in words.items()
    }
    return {key: total / (max(sums.values()) or 1) for key, total in sums.items()}


def _words(texts: Iterable[str]) -> set[str]:
    return {word.lower().removesuffix("s") for text in texts for word in _WORD.findall(text)}
