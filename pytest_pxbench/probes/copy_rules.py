"""Defects in words alone: machine text that reaches the user, and letter case unlike the host's."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

from pytest_pxbench.records.view import TOKENS, Text, View, mentions

_LEAKS = {
    "a stack trace": r"Traceback \(most recent|\bat \S+ \(\S+:\d+:\d+\)|File \".+\", line \d+",
    "an exception's own words": (
        r"\b[A-Z][a-z]+(Error|Exception)\b|Failed to fetch|Unexpected (token|end of JSON)|is not valid JSON"
        r"|Cannot read propert|is not a function|Failed to execute '"
    ),
    "an unset value": r"\bundefined\b|\bNaN\b|^null$|[:(“\"] ?null\b|Invalid Date",
    "an object in place of text": r"\[object \w+\]|<\w[\w.]* object at 0x|<(built-in|bound) method",
    "a raw status code": (
        r"(?i:\b(HTTP|status( code)?|error|failed|code)\b[ :(]*[45]\d\d\b)|\b[45]\d\d:? (Internal|Bad|Not Found)"
    ),
    "placeholder text": r"(?i:lorem ipsum( dolor|\W*$))|\b(TODO|FIXME)[:(]|\{\{.*\}\}|\$\{\w.*\}",
}
_A_KEY = re.compile(r"([A-Za-z_]{3,}\.)+[a-z]+([A-Z_][a-z]+)+")
_MINOR = {"with", "from", "into", "onto", "over", "than", "this", "that", "upon", "your", "about"}
_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_LONGEST_MESSAGE = 80
_NEEDED, _CONSISTENT = 3, 0.8
_NEEDED_IN_LOWER, _ALL_BUT_A_FEW = 8, 0.9
CASED_KINDS = ("control", "heading", "label")


def leak(text: str) -> str | None:
    return next((what for what, pattern in _LEAKS.items() if re.search(pattern, text)), None)


def explains_a_status(text: str) -> bool:
    return len(text) > _LONGEST_MESSAGE and leak(text) == "a raw status code"


def untranslated(text: Text) -> str | None:
    """Prose and rows may name a function or a file, so only the app's own labels count."""
    is_a_label = text.kind in ("control", "label") and not text.in_row
    return "a translation's key" if is_a_label and _A_KEY.fullmatch(text.text) else None


def is_a_code(text: Text, view: View, options: Collection[str]) -> bool:
    """Whether it stands in place of a choice's label. Beside that label, it is shown on purpose."""
    if text.in_code or not re.fullmatch(r"[a-z]+(_[a-z]+)+|[A-Z]+(_[A-Z]+)+", text.text):
        return False
    labels = {option for option in options if option.lower() == text.text.replace("_", " ").lower()}
    return bool(labels) and not any(each.text in labels and each.in_row == text.in_row for each in view.texts)


def row_labels(view: View) -> set[int]:
    """The texts of buttons that every row has alike. Any other text in a row may be data."""
    buttons = {control.id for control in view.controls if control.role == "button"}
    texts = [text for text in view.texts if text.in_row and text.id in buttons]
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        counts[text.component][text.text] += 1
    alike = {kind for kind, seen in counts.items() if min(seen.values()) == max(seen.values()) >= _NEEDED}
    return {text.id for text in texts if text.component in alike}


def case_of(text: str, names: frozenset[str] = frozenset()) -> str | None:
    """`Title Case` or `sentence case`, where a short label shows one beyond doubt."""
    words = _WORD.findall(text)
    if not 2 <= len(words) <= 6 or re.search(r"[.?!:“\"·|]", text) or not words[0][0].isupper():
        return None
    telling = [w for w in words[1:] if len(w) > 3 and w.lower() not in _MINOR and w not in names and not w.isupper()]
    if not telling or any(mentions(text, token) for token in TOKENS):
        return None
    capitals = {word[0].isupper() for word in telling}
    return "Title Case" if capitals == {True} else "sentence case" if all(w.islower() for w in telling) else None


class HouseCase:
    def __init__(self, texts: Mapping[str, tuple[str, ...]]) -> None:
        # A word that the host capitalises in its data or its prose is a proper name.
        prose = [word for text in texts.get("text", ()) for word in _WORD.findall(text)[1:]]
        data = [word for text in texts.get("data", ()) for word in _WORD.findall(text)]
        self._names = frozenset(word for word in (*prose, *data) if word[0].isupper())
        overall = self._habit(text for kind in CASED_KINDS for text in texts.get(kind, ()))
        self._habits = {}
        firsts = [word for kind in CASED_KINDS for text in texts.get(kind, ()) if (word := self._first_word(text))]
        self._is_lower = sum(word.islower() for word in firsts) >= max(_NEEDED_IN_LOWER, _ALL_BUT_A_FEW * len(firsts))
        for kind in CASED_KINDS:
            own = [text for text in texts.get(kind, ()) if case_of(text, self._names)]
            agrees = all(case_of(text, self._names) == overall for text in own)
            self._habits[kind] = self._habit(own) or (overall if agrees else None)

    @property
    def is_consistent(self) -> bool:
        return self._is_lower or any(self._habits.values())

    def _first_word(self, text: str) -> str | None:
        """Unless it is a name, an abbreviation or what we typed."""
        word = next(iter(_WORD.findall(text)), "")
        return word if len(word) > 1 and not (word.isupper() or word in self._names or word in TOKENS) else None

    def _habit(self, texts: Iterable[str]) -> str | None:
        cases = Counter(case for text in texts if (case := case_of(text, self._names)))
        for case, count in cases.items():
            if count >= _NEEDED and count >= _CONSISTENT * cases.total():
                return case
        return None

    def breach(self, kind: str, text: str) -> str | None:
        if self._is_lower:
            is_capital = kind in CASED_KINDS and (self._first_word(text) or "")[:1].isupper()
            return "begins with a capital, where the host's own words are in lower case" if is_capital else None
        habit, case = self._habits.get(kind), case_of(text, self._names)
        return f"is in {case}, where the host's {kind}s are in {habit}" if habit and case and case != habit else None
