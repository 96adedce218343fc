"""Finding an app's screens: every address that its links and menus lead to, and that opens."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from typing import Any

from pytest_pxbench.activity import activity
from pytest_pxbench.browser.tab_factory import TabFactory, asks_for_password
from pytest_pxbench.exploration import gestures
from pytest_pxbench.exploration.forms import forms_in
from pytest_pxbench.exploration.scripts_loaded import ScriptReader
from pytest_pxbench.exploration.walker import Walker
from pytest_pxbench.exploration.words import DESTROYS, SIGNS_OUT, SIGNS_UP
from pytest_pxbench.records.base import Record
from pytest_pxbench.records.steps import Steps, goto
from pytest_pxbench.records.trace import Visit
from pytest_pxbench.records.view import Control, View
from pytest_pxbench.text import counted

MAX_SCREENS = 40
_MOST_IN_VAIN = 20
"""Presses in a row that lead to no new address."""
_MOST_MENU_ITEMS, _MOST_DETOURS = 12, 2
_MAY_LEAD_ON = ("button", "menuitem", "clickable", "link", "treeitem")
_A_LANGUAGE = re.compile(r"^/[a-z]{2}([-_][A-Za-z]{2,4})?(?=/|$)")
_NOWHERE = "/no-such-page-here"
_A_FILE = re.compile(r"\.(?!html?$|php$|aspx?$)[a-z]{2,5}$", re.IGNORECASE)


class AppScreen(Record):
    address: str
    page: str
    """The address, with ids masked."""
    title: str
    main_headings: int
    navigation: tuple[str, ...]
    """The addresses that its nav and header link to."""
    view: View
    links: tuple[str, ...]
    """The pages that it links to."""
    style: dict[str, tuple[str, ...]]
    scripts: dict[str, str]
    """A digest of each that it loads, by its path."""
    rules: tuple[str, ...]
    """The style rules that apply to it."""
    classes: tuple[str, ...]
    """The class attributes of its elements."""
    problems: tuple[str, ...] = ()
    """The exceptions and failed requests of its load."""

    @property
    def has_a_list(self) -> bool:
        return self.view.longest_list > 2 and any(c.in_row and c.place == "content" for c in self.view.controls)

    @property
    def promise(self) -> int:
        """Lists and forms are where most flows are, so they go first."""
        return self.has_a_list + any(form.text_fields and form.buttons for form in forms_in(self.view))


class SiteMap(Record):
    screens: tuple[AppScreen, ...] = ()
    closed: dict[str, str] = {}
    """Why an address that a link leads to is no screen."""
    beyond: tuple[str, ...] = ()
    """The addresses that were left once MAX_SCREENS were found."""

    withheld: tuple[str, ...] = ()
    unvisited: tuple[str, ...] = ()
    """The pages of those, of the links that sign out, and of a framework's consoles."""

    def at(self, address: str) -> AppScreen | None:
        return next((screen for screen in self.screens if screen.address == address), None)

    def _verbatim_fields(self) -> frozenset[str]:
        return frozenset(type(self).model_fields)


def without_query(address: str) -> str:
    return re.sub(r"\?[^#]*", "", address).rstrip("#")


def find_screens(tab_factory: TabFactory, *, follow_links: bool = True, are_known: bool = False) -> SiteMap:
    """Addresses that `are_known` need not be told from one that does not exist."""
    with Walker(tab_factory, lambda _content, _suffix: "") as walker:
        finder = _Finder(walker, follow_links)
        with activity("finding screens", finder.progress):
            return finder.run(are_known)


class _Finder:
    def __init__(self, walker: Walker, follow_links: bool) -> None:
        self._walker, self._follow_links = walker, follow_links
        self._starts = walker.tab_factory.scenario.settings.host.pages
        self._queue = deque(self._starts)
        self._queued: set[object] = set(self._starts)
        self._screens: dict[str, AppScreen] = {}
        self._closed: dict[str, str] = {}
        self._pages: dict[str, str] = {}
        self._exits: set[str] = set()
        self._linked_plainly = set(self._starts)
        """The addresses to which some link leads with no query."""
        self._withheld: set[str] = set()
        self._scripts = ScriptReader()
        self._detours: Counter[str] = Counter()
        self._menus: deque[tuple[Visit, set[int]]] = deque()
        self._pressed: set[object] = set()
        self._in_vain, self._has_whole_pages = 0, False
        self._not_found: View | None = None

    def progress(self) -> str:
        found, pressed = counted(len(self._screens), "screen"), counted(len(self._pressed), "button")
        return f"{found} so far, {len(self._queue)} more to try" + (f", {pressed} pressed" if self._pressed else "")

    def _page_for_no_address(self) -> View | None:
        nowhere = self._walker.load((goto(_NOWHERE),))
        # An app that shows its first page at any address has no page that says "not found".
        is_home = nowhere.view.content[1:] == self._walker.load((goto(self._starts[0]),)).view.content[1:]
        return None if is_home or nowhere.view.page != _NOWHERE else nowhere.view

    def run(self, are_known: bool) -> SiteMap:
        self._not_found = None if are_known else self._page_for_no_address()
        # Links come before menus, since following one costs far less.
        while (self._queue or self._menus) and len(self._screens) < max(MAX_SCREENS, len(self._starts)):
            if self._queue:
                self._open(self._queue.popleft())
            else:
                self._look_into_menus(*self._menus.popleft())
        screens, beyond = tuple(self._screens.values()), tuple(self._queue)
        unvisited = sorted({*self._exits, *(self._pages.get(address, address) for address in beyond)})
        return SiteMap(
            screens=screens,
            closed=self._closed,
            beyond=beyond,
            unvisited=tuple(unvisited),
            withheld=tuple(sorted(self._withheld)),
        )

    def _open(self, address: str) -> None:
        walker = self._walker
        visit = walker.load((goto(address),))
        view, ways = visit.view, walker.tab.call("ways")
        self._withheld.update(visit.effect.withheld)
        if reason := self._why_closed(address, visit, ways):
            self._closed[address] = reason
            if without_query(view.address) != address:
                self._led_nowhere_new(address)
            return
        if (page := view.page.removesuffix("index.html")) in self._screens:
            self._led_nowhere_new(address)
            return
        links = sorted(ways["links"], key=lambda link: not link["navigates"])
        self._screens[page] = AppScreen(
            address=address if address in self._starts else without_query(view.address),
            page=view.page,
            title=ways["title"],
            main_headings=ways["headings"],
            navigation=tuple(dict.fromkeys(link["address"] for link in links if link["navigates"])),
            view=view,
            links=tuple(dict.fromkeys(link["page"] for link in links)),
            style=walker.tab.call("vocabulary"),
            scripts=self._scripts.read(walker.tab, ways["scripts"]),
            rules=walker.tab.call("appliedRules"),
            classes=ways["classes"],
            problems=(*visit.effect.exceptions, *visit.effect.failures()),
        )
        if self._follow_links:
            self._queued.add(view.page)
            self._enqueue(links)
            self._menus.append((visit, set(ways["openers"])))
            if self._screens[page].address != address and not self._opens_by_itself(view):
                self._screens[page] = self._screens[page].model_copy(update={"address": address})

    def _opens_by_itself(self, view: View) -> bool:
        """A link that redirects may have let us in, as to a demo. Later pages must not depend on that."""
        self._walker.spoil()
        return self._walker.load((goto(without_query(view.address)),)).view.page == view.page

    def _led_nowhere_new(self, address: str) -> None:
        """After two such addresses under one path, as for choosing a language, the others are passed over."""
        parent = address.rstrip("/").rpartition("/")[0]
        self._detours[parent] += 1
        if (
            parent
            and self._detours[parent] >= _MOST_DETOURS
            and not any(page.startswith(parent) for page in self._screens)
        ):
            self._queue = deque(each for each in self._queue if not each.startswith(f"{parent}/"))

    def _why_closed(self, address: str, visit: Visit, ways: dict[str, Any]) -> str:
        view, loads = visit.view, [request for request in visit.effect.requests if request.kind == "page"]
        if visit.failure or (loads and loads[-1].failed):
            return visit.failure or f"{loads[-1]}."
        if not ways["html"] or any(load.is_file for load in loads) or not self._walker.tab.is_at_the_app:
            return f"{address} is no page of the app."
        self._has_whole_pages |= ways["whole"]
        if self._has_whole_pages and not ways["whole"] and address not in self._starts[:1]:
            return f"{address} is only a part of a page."
        if ways["console"] and address not in self._starts:
            self._exits.add(view.page)
            return f"{address} is a framework's own console."
        if address not in self._linked_plainly and (visit.effect.failures() or visit.effect.exceptions):
            return f"{address} works only with the query that its links give it."
        if not (view.texts or view.controls):
            return f"{address} is blank."
        if self._not_found and _wording(view) == _wording(self._not_found):
            return f"{address} shows the same as an address that does not exist."
        signs_in = bool(self._walker.tab_factory.scenario.settings.host.sign_in)
        is_a_door = signs_in and (_is_a_door(view) or SIGNS_UP.search(address))
        if asks_for_password(view) and (without_query(view.address) != address or is_a_door):
            self._walker.spoil()
            return f"{address} asks to sign in."
        return ""

    def _enqueue(self, links: list[dict[str, Any]]) -> None:
        for link in links:
            address, words = link["address"], f"{link['address']} {link['text']}"
            self._pages[address] = link["page"]
            self._linked_plainly.update([] if link["asks"] else [address])
            self._exits.update([link["page"]] if SIGNS_OUT.search(address) else [])
            if SIGNS_OUT.search(words) or DESTROYS.search(words) or _A_FILE.search(address) or address[:2] == "//":
                continue
            # The links of a list's rows lead to one kind of screen, whatever their slugs.
            parent = link["page"].rstrip("/").rpartition("/")[0]
            kind = (link["row"], parent) if link["row"] and parent and not link["navigates"] else link["page"]
            in_any_language = _A_LANGUAGE.sub("", link["page"])
            if self._queued.isdisjoint({kind, link["page"], address, in_any_language or "/"}):
                self._queue.append(address)
                self._in_vain = 0
            self._queued.add(kind)

    def _look_into_menus(self, visit: Visit, openers: set[int]) -> None:
        """Scripts draw many menus only once they are opened, and many of their items are no links."""
        view = visit.view
        # Many an app has no landmarks, so on its first screen any button may navigate.
        is_first = view.page == next(iter(self._screens.values())).page
        wanted = (c for c in view.controls if (is_first or c.id in openers or c.place != "content") and not c.in_row)
        for opened in self._press_each(
            visit.steps, view, sorted(wanted, key=lambda c: (c.id not in openers, c.place == "content"))
        ):
            if opened.view.page == view.page and not forms_in(opened.view)[len(forms_in(view)) :]:
                items = [c for c in gestures.revealed(view, opened.view) if not c.chosen][:_MOST_MENU_ITEMS]
                deque(self._press_each(opened.steps, opened.view, items), 0)

    def _press_each(self, path: Steps, view: View, controls: list[Control]) -> Iterator[Visit]:
        walker = self._walker
        for control in controls:
            is_plain = not (control.field or control.leads_to or control.disabled or control.submits)
            is_safe = not (SIGNS_OUT.search(control.name) or DESTROYS.search(control.name))
            identity = gestures.identity(view, control)
            if not (is_plain and is_safe) or control.role not in _MAY_LEAD_ON or identity in self._pressed:
                continue
            if self._in_vain >= _MOST_IN_VAIN:
                return
            self._pressed.add(identity)
            self._in_vain += 1
            walker.visit(path)
            if (visit := walker.then(view.step("click", control))).failure or not walker.tab.is_at_the_app:
                continue
            here = {"address": without_query(visit.view.address), "page": visit.view.page, "text": "", "row": ""}
            self._enqueue(
                [*walker.tab.call("ways")["links"], here | {"navigates": True, "asks": "?" in visit.view.address}]
            )
            if not visit.effect.writes:
                yield visit


def _wording(view: View) -> Counter[str]:
    """Without the texts that repeat its address."""
    name = view.address.strip("/")
    return Counter(text.text for text in view.texts if not (name and name in text.text))


def _is_a_door(view: View) -> bool:
    """A form for signing in, and not for changing a password or a profile."""
    fields = [control.field.type for control in view.controls if control.field and control.field.type != "checkbox"]
    return len(fields) <= 2 and fields.count("password") == 1
