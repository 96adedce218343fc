"""What all of our Allure results are made of."""

from collections.abc import Iterable, Sequence
from html import escape
from math import ceil
from uuid import NAMESPACE_URL, uuid5

from allure_commons import model2 as model

from pytest_pxbench.records.runs import Run
from pytest_pxbench.text import digest

FRONT_PAGE = "verdict"
CATEGORIES = [
    {"name": "Dissent", "messageRegex": "⚑ dissent[\\s\\S]*", "matchedStatuses": ["passed", "failed", "broken"]},
    {"name": "Flagged for a person", "messageRegex": "⚑[\\s\\S]*", "matchedStatuses": ["passed", "failed", "broken"]},
    {"name": "Not measured", "matchedStatuses": ["broken"]},
    {"name": "Under the pass mark", "matchedStatuses": ["failed"]},
]


def result_id(run: Run, name: str) -> str:
    return str(uuid5(NAMESPACE_URL, f"{run.id}/{name}"))


def new_result(
    run: Run, name: str, title: str, labels: list[model.Label], order: int, seconds: float
) -> model.TestResult:
    # Allure sorts by time, so each result starts a millisecond after the one before.
    moment = int(run.started.timestamp() * 1000) + order
    return model.TestResult(
        uuid=result_id(run, name),
        historyId=digest(name),
        fullName=name,
        name=title,
        labels=labels,
        stage="finished",
        start=moment,
        stop=moment + ceil(seconds * 1000),
    )


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [("th", heads), *(("td", row) for row in rows)]
    return (
        "<table>"
        + "".join(f"<tr>{''.join(f'<{tag}>{escape(text)}</{tag}>' for text in row)}</tr>" for tag, row in lines)
        + "</table>"
    )


def paragraphs(text: str) -> str:
    return escape(text).replace("\n", "<br>")
