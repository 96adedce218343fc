"""Reading numbers and dates as apps write them. A text may have several readings, and laws allow each."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from itertools import pairwise

Reading = list[tuple[float, ...]]
_MONTHS = (
    *("jan|gen|ene", "f[eé][bv]", "m[aä]r|mrt|mrz", "a[pbv]r", "ma[iyg]|mei", "jui?n|giu"),
    *("jui?l|lug", "aug|ago|ao[uû]", "se[pt]", "o[ckut]t", "nov", "d[eéi][cz]"),
)
_MONTH = re.compile("|".join(rf"\b({month})[^\W\d]*" for month in _MONTHS), re.I)
_NUMBER = re.compile(r"[-−]?\d(?:[\d.,'’]|[ \u00a0\u202f](?=\d{3}\b))*")
_NUMERIC_DATE = re.compile(r"(?<![\d.,])(\d{1,4})[-./年] ?(\d{1,2})[-./月] ?(\d{1,4})(?![\d,])")
_TIME = re.compile(r"(\d{1,2}):(\d\d)(?::\d\d)? ?([ap]m)?", re.I)


def integers(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,12}", text)]


def shape(text: str) -> str:
    return re.sub(r"\d+", "#", text)


def plain(text: str) -> str:
    """Without the differences that an app may fairly make: letter case, spacing and the shape of quotes."""
    return " ".join(text.casefold().translate(str.maketrans("“”„‘’", '"""\'\'')).split())


def is_joined(typed: str, shown: str) -> bool:
    """Whether the words are all there with a dash or an underscore for each space, as in a tag or a file's name."""
    return " " in typed and any(plain(typed).replace(" ", mark) in plain(shown) for mark in "-_")


def number(text: str, point: str) -> float | None:
    """The one number in a text, where `point` is the decimal separator."""
    if len(found := _NUMBER.findall(text)) != 1:
        return None
    digits = re.sub(r"['’\s]", "", found[0].rstrip(".,").replace("−", "-"))
    thousands, point = (",", r"\.") if point == "." else (r"\.", ",")
    if not (
        parts := re.fullmatch(
            rf"(-?\d+|-?[1-9]\d{{0,2}}(?:{thousands}\d{{2,3}})*{thousands}\d{{3}})(?:{point}(\d+))?", digits
        )
    ):
        return None
    value = float(f"{re.sub('[.,]', '', parts[1])}.{parts[2] or 0}")
    return -value if re.match(r"[-−(][^\w\s]", text) and value > 0 else value


def numbers(text: str) -> set[float]:
    return {value for point in ".," if (value := number(text, point)) is not None}


def day(text: str, *, day_first: bool) -> date | None:
    """The date in a text, if it has one with a year."""
    with suppress(ValueError):
        if parts := _NUMERIC_DATE.search(text):
            a, b, c = map(int, parts.groups())
            year, month, dom = (a, b, c) if len(parts[1]) == 4 else (c, b, a) if day_first else (c, a, b)
            if year == 9999:  # It stands for no end, and no day follows it.
                return None
            return date(year + 2000 if year < 100 and len(parts[3]) == 2 else year, month, dom)
        # The last, since a weekday may begin as a month does.
        named, figures = list(_MONTH.finditer(text)), integers(_TIME.sub("", text))
        if named and len(figures) == 2 and 999 < max(figures) < 9999 and min(figures) < 32:
            return date(max(figures), named[-1].lastindex or 0, min(figures))
    return None


def days(text: str) -> set[date]:
    return {found for first in (True, False) if (found := day(text, day_first=first))}


def _moment(text: str, *, day_first: bool) -> tuple[float, ...] | None:
    found, time = day(text, day_first=day_first), _TIME.search(text)
    hour = 0 if not time else int(time[1]) if not time[3] else int(time[1]) % 12 + 12 * (time[3].lower() == "pm")
    return (found.toordinal(), hour, int(time[2]) if time else 0) if found else None


def _amount(text: str, point: str) -> tuple[float, ...] | None:
    value = None if re.match(r"[^\W\d]{4}|[^\W\d]+-\d", text) else number(text, point)
    return None if value is None else (value,)


def readings(cells: Sequence[str]) -> list[Reading]:
    """Each way to read a whole column as dates or as amounts of one unit. A few blanks are left out."""
    lines = [cell.partition("\n")[0] for cell in cells]
    filled = [line for line in lines if re.search(r"\d", line)]
    if len(filled) < max(3, 0.6 * len(lines)):
        return []

    def whole(*readers: Callable[[str], tuple[float, ...] | None]) -> list[Reading]:
        tried = ([value for line in filled if (value := read(line))] for read in readers)
        return [reading for reading in tried if len(reading) == len(filled)]

    units = {re.sub(r"[\W\d]", "", line)[:3] for line in filled}
    dates = whole(lambda line: _moment(line, day_first=True), lambda line: _moment(line, day_first=False))
    return dates or (whole(lambda line: _amount(line, "."), lambda line: _amount(line, ",")) if len(units) == 1 else [])


def rises(values: Sequence[str] | Reading) -> bool:
    return all(a <= b for a, b in pairwise(values))  # type: ignore[operator]


def is_monotone(values: Sequence[str] | Reading) -> bool:
    return rises(values) or rises(values[::-1])


def same(typed: str, shown: str) -> bool:
    """Whether both say the same, in whatever format."""
    if plain(typed) == plain(shown) or is_joined(typed, shown) or days(typed) & days(shown):
        return True
    if re.search(r"[^\W\d]{4}", typed):
        return False
    is_phone = len(digits := re.sub(r"\D", "", typed)) > 6 and re.sub(r"\D", "", shown).endswith(digits[1:])
    return is_phone or bool(numbers(typed) & numbers(shown))
