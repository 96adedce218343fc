"""Following an app's links, to propose its pages."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass

from pytest_pxbench.browser.operating import StepFailed
from pytest_pxbench.browser.tab import Tab
from pytest_pxbench.browser.tab_factory import asks_for_password, page_failure
from pytest_pxbench.builds.app import AppFailed
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.init.options import is_address
from pytest_pxbench.records.steps import goto
from pytest_pxbench.records.view import View

MAX_PAGES, MAX_VISITS = 8, 24
_NOT_FOR_LOOKING = re.compile(r"(sign|log)[ _-]?(out|off)|\b(delete|remove|destroy)\b", re.IGNORECASE)
_READ = """() => ({
  html: document.contentType === 'text/html',
  headings: document.querySelectorAll('h1').length,
  links: [...document.querySelectorAll('a[href]:not([download])')].filter((a) => a.origin === location.origin).map(
    (a) => ({
      address: a.pathname + (/^#!?\\//.test(a.hash) ? a.hash.split('?')[0] : ''),
      text: a.textContent,
      navigates: Boolean(a.closest('nav, header, [role=navigation]')),
    })),
})"""


class NoSuchPage(NotMeasured):
    pass


@dataclass(frozen=True)
class SeenPage:
    address: str
    main_headings: int
    navigation: tuple[str, ...]
    """The addresses that its nav and header link to."""


def without_query(address: str) -> str:
    return re.sub(r"\?[^#]*", "", address)


class Crawler:
    def __init__(self, tab: Tab, withheld: set[str], say: Callable[[str], None]) -> None:
        """`withheld` collects the files of other hosts that the pages ask for."""
        self.tab, self._withheld, self._say = tab, withheld, say

    @contextmanager
    def passing_over(self, what: object) -> Iterator[None]:
        """Tell the user if it does not work, and go on without it."""
        try:
            yield
        except (StepFailed, AppFailed, NoSuchPage) as failure:
            self._say(f"Going on without {what}: {failure}")

    def require(self, address: str) -> View:
        self.tab.just_loaded = False  # Load it even so, to see what it asks for.
        effect = self.tab.do(goto(address))
        self._withheld.update(effect.withheld)
        loads = [request for request in effect.requests if request.kind == "page"]
        if sign := page_failure(self.tab):
            raise AppFailed(sign)
        if loads and loads[-1].failed and not self._asks_for_password():
            raise NoSuchPage(f"{loads[-1]}.")
        return self.tab.look()

    def opens(self, address: str) -> bool:
        """Whether the address shows a working page, and no sign-in form."""
        with self.passing_over(address):
            self.require(address)
            return not self._asks_for_password()
        return False

    def tour(self, starts: Sequence[str], *, follow_links: bool) -> list[SeenPage]:
        """Visit the start pages, then one page of each kind that links reach, the navigation's first."""
        pages: dict[str, SeenPage] = {}
        queue, tried = deque(starts), {_kind(start) for start in starts}
        for visit in range(max(MAX_VISITS, len(starts))):
            is_start = visit < len(starts)
            if not queue or (len(pages) >= MAX_PAGES and not is_start):
                break
            address = queue.popleft()
            with nullcontext() if is_start else self.passing_over(address):
                view, read = self.require(address), self.tab.page.evaluate(_READ)
                if not is_start and (not read["html"] or self._asks_for_password()):
                    continue
                navigation = tuple(dict.fromkeys(link["address"] for link in read["links"] if link["navigates"]))
                kind = view.page.removesuffix("index.html") if follow_links else address
                pages.setdefault(kind, SeenPage(address, read["headings"], navigation))
                for link in sorted(read["links"], key=lambda link: not link["navigates"]) if follow_links else ():
                    target = link["address"]
                    safe = is_address(target) and not _NOT_FOR_LOOKING.search(f"{target} {link['text']}")
                    if safe and _kind(target) not in tried:
                        tried.add(_kind(target))
                        queue.append(target)
        return list(pages.values())

    def _asks_for_password(self) -> bool:
        return asks_for_password(self.tab.look())


def _kind(address: str) -> str:
    """The pattern of an address: equal for /tools/1 and /tools/2."""
    return re.sub(r"[^/]*\d[^/]*", ":id", address)
