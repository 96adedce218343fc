"""Reading why a form was refused, and guessing again."""

import re
from collections.abc import Collection

from pytest_pxbench.exploration.forms import example_in
from pytest_pxbench.records.view import View

_GUESSES = ("12", "1", "04.03.2035", "04.03.2025", "someone@example.com", "2035-03-04", "03/04/2035", "10:30", "12345")
_TYPED_IN = ("text", "number", "tel", "email", "url", "date")


def next_guesses(before: View, refused: View, name: str, tried: Collection[tuple[str, str]]) -> dict[str, str]:
    """Another value for each field that is marked or named, by its label. `name` is the field with our token."""
    had = {text.text for text in before.texts}
    messages = [text for text in refused.texts if text.text not in had and text.kind != "label"]
    fields = [c for c in refused.controls if c.field and c.field.type in _TYPED_IN and c.name and c.name != name]
    marked = [control for control in fields if control.field and control.field.invalid]
    guesses = {}
    for control in marked or fields:
        assert control.field
        words = re.findall(r"\w{4,}", control.name.casefold())[:1]
        own = [text.text for text in messages if words and words[0] in text.text.casefold()]
        if not (own or marked):
            continue
        # A message often gives an example, a format or a limit.
        said = own or [text.text for text in messages]
        hints = [*filter(None, map(example_in, said)), *(n for text in said for n in re.findall(r"\b[1-9]\d*\b", text))]
        usable = (g for g in (*hints, *_GUESSES) if _fits(g, control.field.type) and g != control.field.value)
        if guess := next((guess for guess in usable if (control.name, guess) not in tried), None):
            guesses[control.name] = guess
    return guesses


def _fits(guess: str, kind: str) -> bool:
    return bool(re.fullmatch({"number": r"\d+(\.\d+)?", "date": r"\d{4}-\d\d-\d\d"}.get(kind, ".+"), guess))
