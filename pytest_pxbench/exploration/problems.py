"""Telling the host's own exceptions and failed requests from new ones, when their words differ at each load."""

import re
from collections.abc import Collection

_LEAST_VARIANTS = 3
"""A word that took this many values in the host's own messages varies by itself."""
_ERROR_STATUS = re.compile(r"[45]\d\d")


def pattern(problem: str) -> tuple[str, ...]:
    """Its words, with ids blanked. Equal for two messages that differ only in an id."""
    return tuple("" if _is_id(word) else word for word in _words(problem))


def is_among(problem: str, known: Collection[str]) -> bool:
    own = pattern(problem)
    alike = [(pattern(other), _words(other)) for other in known if len(_words(other)) == len(own)]

    def varies(place: int, beside: tuple[str, ...], free: Collection[int]) -> bool:
        fellows = (
            words for other, words in alike if all(n in free or word == beside[n] for n, word in enumerate(other))
        )
        return len({words[place] for words in fellows}) >= _LEAST_VARIANTS

    for other in {other for other, _ in alike}:
        differing = [place for place, word in enumerate(own) if word != other[place]]
        if len(differing) * 2 <= len(own) and all(varies(place, other, differing) for place in differing):
            return True
    return False


def _words(problem: str) -> list[str]:
    return re.findall(r"[\w-]+", problem.replace(":id", "0"))


def _is_id(word: str) -> bool:
    return any(character.isdigit() for character in word) and not _ERROR_STATUS.fullmatch(word)
