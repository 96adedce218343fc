"""Following a page while steps are taken on it, and finding its controls."""

import re
import time
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Dialog, Download, FilePayload, Locator, Page, Request, Route

READ_TEXTS = """() => {
  const tidy = (text) => text.replace(/\\s+/g, ' ').trim();
  const all = (root) => (root ? [...root.querySelectorAll('*')].flatMap((e) => [e, ...all(e.shadowRoot)]) : []);
  const isForScreenReaders = (each) => each.offsetWidth === 1 && each.offsetHeight === 1;
  return all(document).filter((each) => each.checkVisibility() && !isForScreenReaders(each)).flatMap((each) => {
    const own = tidy([...each.childNodes].map((node) => (node.nodeType === 3 ? node.data : ' ')).join(''));
    return own ? [...new Set([own, tidy(each.textContent)])] : [];
  });
}"""


def logged_crash(text: str) -> str:
    """Vue, Angular and React's error boundaries catch what an app throws, and log it. Gives its message, if any.

    Only a slip in the code counts. An app may fairly log an error that it has dealt with.
    """
    slip = r"Cannot (?:read|set|destructure|access) .*|.* is not (?:a function|a constructor|iterable|defined).*"
    found = re.search(rf"\b(?:Type|Reference)Error: ({slip})\n\s+at ", text[:2000])
    return found[1] if found else ""


class Watch:
    """What a page showed and did while the steps were taken."""

    def __init__(self, page: Page, *, answers: bool = True) -> None:
        self.page = page
        self.errors: list[str] = []
        self.failures: list[str] = []
        self.dialogs: list[str] = []
        self.downloads: list[Download] = []
        self.before: list[str] = []
        self.texts: list[str] = []
        self.answer: str | None = ""  # For the browser's own dialogs. None declines them.
        self.requests = 0
        self._answers = answers
        self._pending: set[Request] = set()
        page.on("pageerror", lambda error: self.errors.append(error.message))
        page.on("console", lambda message: self.errors.extend(filter(None, [logged_crash(message.text)])))
        page.on("download", lambda download: self.downloads.append(download))
        page.on("dialog", self._asked)
        page.on("request", self._sent)
        page.on("requestfinished", lambda request: self._pending.discard(request))
        page.on("requestfailed", lambda request: self._pending.discard(request))
        page.on("response", lambda reply: self._answered(reply.request, reply.status))

    def rest(self) -> None:
        """Wait until the page has sent nothing for a moment, and at most three seconds."""
        deadline, sent = time.monotonic() + 3, -1
        while (self._pending or sent != self.requests) and time.monotonic() < deadline:
            sent = self.requests
            self.page.wait_for_timeout(350)

    def before_the_last_step(self) -> None:
        self.before, self.dialogs, self.requests = self._shown(), [], 0

    def read(self) -> None:
        """Add what the page shows now to `texts`. A list that has grown is not counted twice."""
        shown = self._shown()
        self.texts = shown if len(set(self.texts) - set(shown)) < 3 else self.texts + shown

    def _shown(self) -> list[str]:
        return [text for frame in self.page.frames for text in frame.evaluate(READ_TEXTS)]

    def _sent(self, request: Request) -> None:
        self._pending.add(request)
        self.requests += 1

    def _answered(self, request: Request, status: int) -> None:
        if status >= 400:
            self.failures.append(f"{request.method} {urlsplit(request.url).path} answered {status}")

    def _asked(self, dialog: Dialog) -> None:
        self.dialogs.append(dialog.message)
        if self._answers:
            dialog.dismiss() if self.answer is None else dialog.accept(self.answer)


def control(page: Page, role: str, name: str, row: str = "", nth: int = 0) -> Locator:
    """By its role and name, in the row that shows `row`. A fix may change its letter case, or make a button a link."""
    named = re.compile("^\\s*" + re.sub(r"([^\w\s])", r"\\\1", name) + "\\s*$", re.IGNORECASE)

    def within(scope: Page | Locator) -> Locator:
        roles: list[Any] = ["button", "link"] if role in ("", "button", "link") else [role]
        if role in ("text", "table row", "clickable"):
            return scope.get_by_text(name).filter(visible=True)
        found = scope.get_by_role(roles[0], name=named).or_(scope.get_by_role(roles[-1], name=named))
        return found if role else found.or_(scope.get_by_label(name)).or_(scope.get_by_placeholder(name))

    if row:
        return within(page.locator("*").filter(has_text=row, has=within(page)).last).nth(nth)
    return within(page).nth(nth)


def turn_the_page(watch: Watch, button: Locator) -> None:
    """If there is a further one."""
    if button.count() and button.is_enabled():
        button.click()
        watch.rest()
        watch.read()


def upload(page: Page, button: Locator, file: FilePayload) -> None:
    if page.locator("input[type=file]").count() == 1:
        return page.locator("input[type=file]").set_input_files(file)
    with page.expect_file_chooser() as chooser:
        button.click()
    return chooser.value.set_files(file)


def same_path(pattern: str, path: str) -> bool:
    """`:id` in the pattern stands for any id."""
    return bool(re.fullmatch(re.escape(pattern).replace(":id", "[^/]+"), path))


def fail_requests(page: Page, how: str, reads: list[str]) -> None:
    """Fail the reads of those paths, or with none every write: with HTTP 500 ("status"), "drop" or "hold"."""

    def answer(route: Route) -> None:
        is_read = route.request.method in ("GET", "HEAD", "OPTIONS")
        if not (any(same_path(each, urlsplit(route.request.url).path) for each in reads) if reads else not is_read):
            return route.fallback()
        if how == "hold":
            page.wait_for_timeout(1000)
            return route.fallback()
        return route.fulfill(status=500, body="Internal Server Error") if how == "status" else route.abort()

    page.route("**/*", answer)
