"""Lens over HTTP, for this machine's browser alone."""

import threading
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from urllib.parse import parse_qsl, quote

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from pytest_pxbench.calibration.reviews import Decision, decide
from pytest_pxbench.errors import NotMeasured, Refusal
from pytest_pxbench.lens.live_build import open_build
from pytest_pxbench.lens.run_view import BuildView, NotFound
from pytest_pxbench.lens.site import HOME, Page, Site
from pytest_pxbench.redaction import redact
from pytest_pxbench.reports.formats import rebuild
from pytest_pxbench.sandbox.protocol import Sandbox

MAX_FORM_BYTES = 200_000
_OWN_NAMES = ("127.0.0.1", "localhost")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self' data:; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Lens:
    def __init__(self, site: Site, sandbox: Callable[[], Sandbox], cwd: Path) -> None:
        self._site, self._sandbox, self._cwd = site, sandbox, cwd
        self._running = ExitStack()
        self._acting = threading.Lock()
        route = Route("/{address:path}", self._answer, methods=["GET", "POST"])
        self.app = Starlette(routes=[route], lifespan=self._lifespan)

    @asynccontextmanager
    async def _lifespan(self, _: Starlette) -> AsyncIterator[None]:
        try:
            yield
        finally:
            self._running.close()

    async def _answer(self, request: Request) -> Response:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        # Other sites' pages can send requests here, so both Host and Origin are checked.
        is_foreign = origin != f"http://{host}" and (origin or request.method == "POST")
        if is_foreign or host.partition(":")[0] not in _OWN_NAMES:
            return PlainTextResponse("Lens answers only its own pages, at 127.0.0.1 or localhost.", 403)
        address = request.path_params["address"] or HOME
        if request.method != "POST":
            return _sent(await run_in_threadpool(self._site.page, address, request.query_params.get("q", "").strip()))
        if int(request.headers.get("content-length", MAX_FORM_BYTES + 1)) > MAX_FORM_BYTES:
            return PlainTextResponse(f"A form may hold {MAX_FORM_BYTES:,} bytes. Shorten it.", 413)
        form = dict(parse_qsl((await request.body()).decode(errors="replace")))
        return await run_in_threadpool(self._submit, address, form)

    def _submit(self, address: str, form: dict[str, str]) -> Response:
        """Handle a form, which posts to its own page and names the build that it is about."""
        try:
            with self._acting:
                self._act(self._site.build_at(form.get("build", ""), self._site.runs()), form)
        except NotFound:
            return PlainTextResponse("There is no such build.", 404)
        except _Recorded as warning:
            return _sent(self._site.page(address, "", None, complaint=redact(str(warning))))
        except (Refusal, NotMeasured, OSError) as refusal:
            return _sent(self._site.page(address, "", None, complaint=redact(str(refusal)), typed=form), 422)
        return RedirectResponse(quote(f"/{address.lstrip('/')}") + ("#reviews" if "item" in form else ""), 303)

    def _act(self, build: BuildView, form: dict[str, str]) -> None:
        if "item" in form:
            self._review(build, form)
        elif ("open" in form) != bool((live := self._site.opened.get(build.address)) and live.app.is_running):
            # Otherwise it is a second click, or a stale page whose build no longer runs.
            self._site.opened.clear()
            self._running.close()
            if "open" in form:
                self._site.opened[build.address] = open_build(build, self._sandbox(), self._cwd, self._running)

    def _review(self, build: BuildView, form: dict[str, str]) -> None:
        run, seen = build.run, form.get("seen", "")
        decision = Decision(form["item"], form.get("score", ""), *map(form.get, ("author", "reason", "cause")))
        decide(run.folder, str(build.id), build.result, decision, int(seen) if seen.isdecimal() else None)
        # A run that is still going will write its reports itself.
        rendering = rebuild(run.folder)[1] if run.finished else None
        if rendering and rendering.problem and (rendering.failed or run.folder.report.exists()):
            raise _Recorded(f"The review was recorded. {rendering.problem}")


class _Recorded(Exception):
    """The review was recorded, but the report could not be rebuilt."""


def _sent(page: Page, status: int | None = None) -> Response:
    return Response(page.content, status or page.status, _HEADERS, page.kind)
