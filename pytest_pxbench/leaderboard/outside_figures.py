"""Outside figures, from a CSV as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime
from difflib import get_close_matches
from pathlib import Path

from charset_normalizer import from_bytes

from pytest_pxbench.errors import Refusal, suggest
from pytest_pxbench.records.base import Record
from pytest_pxbench.text import MAX_TEXT_BYTES, printable, read_bytes

COLUMNS = ("agent", "model", "metric", "value", "source", "url", "date")
METRICS = ("architecture", "swe_bench", "terminal_bench", "availability")
SOURCES = ("official", "third_party", "self_reported", "rumor")
_SPELLINGS = {"rumour": "rumor", "swebench": "swe_bench", "swe_bench_verified": "swe_bench"}
_DATES = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y")
_DATES_IN_WORDS = tuple(form.replace("%m", month) for form in _DATES for month in ("%b", "%B"))
_MOST_MESSAGES = 20
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


class Figure(Record):
    agent: str
    model: str
    metric: str
    value: float
    source: str
    url: str
    date: date | None
    line: int

    def covers(self, agent: str, model: str) -> bool:
        return key(self.agent) in ("", key(agent)) and key(self.model) in ("", key(model))


def key(name: str) -> str:
    """A name for matching: equal for `Claude Code` and `claude-code`, and with or without a model's provider."""
    return re.sub(r"[\s_-]+", "_", re.sub(r"^(anthropic|openai|gemini|google)/", "", name.strip().lower()))


def read_figures(path: Path) -> list[Figure]:
    # Excel saves "CSV" in the Windows code page.
    found = from_bytes(read_bytes(path, "file of figures", MAX_TEXT_BYTES), cp_isolation=_ENCODINGS, threshold=2).best()
    text = str(found or "")
    figures, problems, stated = [], [], dict[tuple[str, ...], Figure]()
    for line, cells, extra in _rows(text, path):
        try:
            if extra:
                raise ValueError("it has more cells than the header. Put a value with a comma in quotes")
            figures.append(figure := _figure(cells, line))
            about = key(figure.agent), key(figure.model), figure.metric
            if figure.source != "rumor" and (earlier := stated.setdefault(about, figure)).value != figure.value:
                raise ValueError(conflict(earlier, figure))
        except ValueError as problem:
            ending = "" if str(problem).endswith("?") else "."
            problems.append(f"{path}, line {line}: {str(problem).rstrip('.')}{ending}")
    if problems:
        raise Refusal("\n".join(problems[:_MOST_MESSAGES]))
    return figures


def conflict(first: Figure, second: Figure) -> str:
    one, other = (f"{each.value:g} on line {each.line}" for each in (first, second))
    return f"{first.metric} is {one}, and {other}. Keep one"


def _rows(text: str, path: Path) -> Iterator[tuple[int, dict[str, str], bool]]:
    lines = io.StringIO(text, newline=None).readlines()
    for start, header in enumerate(lines):
        for delimiter in ",;\t":
            names = [key(name.strip().strip('"')) for name in header.split(delimiter)]
            if not set(COLUMNS) <= set(names):
                continue
            body = lines[start + 1 :]
            reader = csv.reader(body, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True)
            try:
                for row in reader:
                    cells = [" ".join(printable(cell).split()) for cell in row] + [""] * (len(names) - len(row))
                    if any(cells) and not cells[0].startswith("#") and [*map(key, cells)] != names:
                        named = dict(zip(names, cells, strict=False))
                        yield start + 1 + reader.line_num, named, len(row) > len(names) and any(cells[len(names) :])
            except csv.Error as error:
                where = f"{path}, line {start + 1 + reader.line_num}"
                raise Refusal(f"{where}: {error}. Check the quotes up to there.") from None
            return
    raise Refusal(
        f"{path}: no line names the columns {','.join(COLUMNS)}. `pxbench leaderboard --template` prints one."
    )


def _figure(cells: dict[str, str], line: int) -> Figure:
    metric, source = (_SPELLINGS.get(key(cells[name]), key(cells[name])) for name in ("metric", "source"))
    if source not in SOURCES:
        raise ValueError(f"the source {cells['source']!r} is unknown. {suggest(source, SOURCES)}")
    # A misspelt metric would be shown as an unknown one, and silently left out of the scores.
    if metric not in METRICS and (not metric or get_close_matches(metric, METRICS, cutoff=0.8)):
        raise ValueError(f"the metric {cells['metric']!r} is unknown. {suggest(metric, METRICS)}")
    value = {"yes": 100, "no": 0}.get(cells["value"].lower()) if metric == "availability" else None
    return Figure(
        agent=cells["agent"],
        model=cells["model"],
        metric=metric,
        value=_value(cells["value"]) if value is None else value,
        source=source,
        url=cells["url"],
        date=_date(cells["date"]) if cells["date"] else None,
        line=line,
    )


def _value(text: str) -> float:
    if not (found := re.fullmatch(r"([-+]?\d*[.,]?\d+(?:[eE][-+]?\d+)?)\s*(%?)", text)):
        raise ValueError(f"the value {text!r} is no number. Write it like 93.9")
    value = float(found[1].replace(",", "."))
    if not 0 <= value <= 100:
        raise ValueError(f"the value {text!r} is out of range. Give one from 0 to 100")
    if not found[2] and 0 < value <= 1:
        raise ValueError(f"the value {text!r} is ambiguous. Write {value * 100:g}% or {value:g}%")
    if not found[2] and re.fullmatch(r"\d+,\d{3}", text):
        raise ValueError(f"the value {text!r} is ambiguous, since the comma may mark thousands. Write {value:g}%")
    return value


def _date(text: str) -> date:
    bare = re.sub(r"[T ]\d{1,2}:\d\d.*|(?<=\d)(st|nd|rd|th)", "", text)
    # Dates with dots always have the day first.
    forms: Sequence[str] = [form for form in (*_DATES, *_DATES_IN_WORDS) if not ("." in bare and form.startswith("%m"))]
    readings = set()
    for form in forms:
        with suppress(ValueError):
            readings.add(datetime.strptime(" ".join(re.findall(r"[^\W_]+", bare)), form).date())
    if len(readings) != 1:
        raise ValueError(f"the date {text!r} is {'ambiguous' if readings else 'no date'}. Write it like 2026-03-25")
    return readings.pop()
