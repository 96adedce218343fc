"""What all of our Allure results are made of."""

import base64
from functools import cache
from math import ceil
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from allure_commons import model2 as model

from pytest_pxbench.records.runs import Run
from pytest_pxbench.reports.chart import categories_chart, chart
from pytest_pxbench.reports.highlights import highlights
from pytest_pxbench.reports.templating import macros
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


@cache
def descriptions() -> Any:
    """The macros of templates/allure.html."""
    charts = {"chart": chart, "categories_chart": categories_chart, "data_url": _data_url}
    return macros("allure.html", highlights=highlights, **charts)


def _data_url(svg: str) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
