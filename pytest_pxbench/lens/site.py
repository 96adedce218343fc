"""Rendering the page at an address, for both the server and the export."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import get_args
from urllib.parse import quote

from pytest_pxbench.errors import NotMeasured, Refusal
from pytest_pxbench.lens import source_code, views
from pytest_pxbench.lens.live_build import LiveBuild
from pytest_pxbench.lens.run_view import BuildView, NotFound, RunView, find_runs
from pytest_pxbench.records.audits import Cause
from pytest_pxbench.redaction import redact
from pytest_pxbench.reports import wording
from pytest_pxbench.reports.chart import chart
from pytest_pxbench.reports.templating import templates

HOME = "index.html"
_TEMPLATES = Path(__file__).with_name("templates")
_EVIDENCE = {".jpg": "image/jpeg", ".png": "image/png", ".txt": "text/plain"}
_NUMBER = r"(\d{1,6})"
_BUILD = rf"([^/]+)/([^/]+)/e{_NUMBER}"
_ITEM = r"items/([^/]+/[^/]+)"
_PAGES = templates(
    _TEMPLATES, views=views, citation=source_code.citation, pointed_at=source_code.pointed_at, causes=get_args(Cause)
)


@dataclass(frozen=True)
class Page:
    content: bytes
    kind: str = "text/html"
    status: int = 200
    links: Sequence[str] = ()


@dataclass(frozen=True)
class Site:
    places: Sequence[Path]
    live: bool = True
    """False for an export, which has no forms."""
    opened: dict[str, LiveBuild] = field(default_factory=dict)
    """The builds that were started, by address."""

    def runs(self) -> dict[str, RunView]:
        return {name: RunView(name, folder) for name, folder in find_runs(self.places).items()}

    def build_at(self, address: str, runs: Mapping[str, RunView]) -> BuildView:
        if not (found := re.fullmatch(rf"runs/([^/]+)/{_BUILD}", address)) or found[1] not in runs:
            raise NotFound
        return runs[found[1]].build(*found.groups()[1:])

    def page(self, address: str, search: str = "", runs: Mapping[str, RunView] | None = None, **form: object) -> Page:
        try:
            found = self._find(address, search, runs or self.runs())
            return found if isinstance(found, Page) else self._render(address, found[0], found[1] | form)
        except NotFound:
            advice = "The run may have been moved, or the address mistyped."
            return self._problem(address, 404, "There is no such page", advice)
        except (Refusal, NotMeasured, OSError) as damage:
            return self._problem(address, 500, "This view cannot be shown", f"{damage} Other views are not affected.")

    def _problem(self, address: str, status: int, title: str, detail: str) -> Page:
        page = self._render(address, "problem", {"title": title, "detail": redact(detail)})
        return Page(page.content, status=status, links=page.links)

    def _render(self, address: str, template: str, context: views.Context) -> Page:
        links = []

        def to(*parts: object) -> str:
            links.append(target := "/".join(map(str, parts)))
            return quote(posixpath.relpath(f"/{target}", posixpath.dirname(f"/{address}")))

        shared = {"to": to, "here": address, "site": self, "run": None, "build": None, "complaint": "", "typed": {}}
        text = _PAGES.get_template(f"{template}.html").render(shared | context)
        return Page(text.encode(), links=links)

    def _find(self, address: str, search: str, runs: Mapping[str, RunView]) -> Page | tuple[str, views.Context]:
        if address == HOME:
            return "runs", {"runs": list(runs.values())}
        if address == "lens.css":
            return Page((_TEMPLATES / address).read_bytes(), "text/css")
        if not (found := re.fullmatch(r"runs/([^/]+)/(.+)", address)) or found[1] not in runs:
            raise NotFound
        run, rest = runs[found[1]], found[2]
        if found := re.fullmatch(rf"{_BUILD}/(.+)\.html", rest):
            build = run.build(*found.groups()[:3])
            template, context = self._of_build(build, found[4], search, runs)
            return template, {"run": run, "build": build, **context}
        if found := re.fullmatch(rf"(\w+)-{_NUMBER}\.html", rest):
            return "run", {"run": run, **views.grid(run, *found.groups())}
        if rest == "queue.html":
            return "queue", {"run": run, **views.review_queue(run)}
        if re.fullmatch(r"evidence/\w+\.(jpg|png|txt)", rest) and (file := run.folder.inside(rest)):
            return Page(file.read_bytes(), _EVIDENCE[Path(rest).suffix])
        for scenario, cells in wording.scenarios(run.summary) if rest.startswith("charts/") else ():
            if rest == f"charts/{scenario}.svg":
                return Page(chart(cells).encode(), "image/svg+xml")
        raise NotFound

    def _of_build(
        self, build: BuildView, rest: str, search: str, runs: Mapping[str, RunView]
    ) -> tuple[str, views.Context]:
        routes: dict[str, tuple[str, Callable[..., views.Context]]] = {
            "index": ("build", partial(views.overview, runs=runs)),
            "screens": ("screens", views.screens),
            "map": ("map", views.trace_map),
            "diff": ("diff", views.diff),
            "logs": ("logs", views.logs),
            f"transcript-{_NUMBER}": ("transcript", partial(views.transcript, search=search)),
            _ITEM: ("item", views.item),
            f"{_ITEM}/([^/]+)": ("steps", views.steps),
            f"{_ITEM}/([^/]+)/request-{_NUMBER}": ("request", views.request),
            r"code/(\w+)": ("source", views.source),
            "versus/(.+)": ("versus", lambda build, other: views.versus(build, self.build_at(other, runs))),
        }
        for pattern, (template, view) in routes.items():
            if found := re.fullmatch(pattern, rest):
                return template, view(build, *found.groups())
        raise NotFound
