"""Which of our environment's values are secrets, and blanking them out of text."""

import json
import re
from collections.abc import Callable

from pytest_pxbench.text import variables

_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS)$", re.IGNORECASE)
_WORD = r"(?:[A-Z]?[a-z]+|[A-Z]+)"
_WORDS = re.compile(rf"{_WORD}(?:[-_. ]{_WORD})*")
_SHORTEST_KEY, _SHORTEST_SECRET, _LONGEST_PLACEHOLDER = 8, 12, 20
_named_secrets: set[str] = set()


def keep_secret(variable: str) -> None:
    """Treat that variable as a key, whatever it is called."""
    _named_secrets.add(variable)


def is_placeholder(value: str) -> bool:
    """True for values such as `none` or `not-needed`, which people set for servers that check no key."""
    return len(value) < _SHORTEST_KEY or (len(value) <= _LONGEST_PLACEHOLDER and bool(_WORDS.fullmatch(value)))


def keys() -> dict[str, str]:
    """Providers' keys and hosts' tokens, by variable. A single plain word is no key."""
    named = {
        name: value.strip() for name, value in variables().items() if name.endswith("API_KEY") or name in _named_secrets
    }
    return {
        name: value
        for name, value in named.items()
        if len(value) >= _SHORTEST_KEY and not (value.isalpha() and is_placeholder(value))
    }


def redactor() -> Callable[[str], str]:
    """`redact`, with the environment read once, for callers that have many texts."""
    others = {
        name: value
        for name, value in variables().items()
        if len(value) >= _SHORTEST_SECRET and _SECRET_NAME.search(name) and not name.endswith("API_KEY")
    }
    marks = {
        spelling: f"[redacted {name}]"
        for name, value in (others | keys()).items()
        for spelling in (value, json.dumps(value, ensure_ascii=False)[1:-1])
    }
    if not marks:
        return str
    # One pass, longest first, so that a secret that holds another is blanked whole.
    pattern = re.compile("|".join(map(re.escape, sorted(marks, key=len, reverse=True))))
    return lambda text: pattern.sub(lambda found: marks[found[0]], text)


def redact(text: str) -> str:
    """Blank out the value of every key and token in our environment, as it is and as JSON writes it."""
    return redactor()(text)


def is_redacted(text: str) -> bool:
    return "[redacted " in text
