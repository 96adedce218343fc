"""The conventions that a host was seen to keep, each with the items that depend on it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_pxbench.exploration.host_map import HostMap
from pytest_pxbench.exploration.site_map import AppScreen
from pytest_pxbench.init.scenario_files import template
from pytest_pxbench.init.stacks.recipe import peek, source_files
from pytest_pxbench.probes.copy_rules import CASED_KINDS, HouseCase, case_of

PACK = "conventions"
_MAX_VALUES = 12
"""A host with more sizes than this has no scale."""
_CONTAINERS = {"page": "on a page of their own", "inline": "inline, beside what is already on the page"}
_SAMPLES = {"Title Case": "sentence case", "Sentence case": "Title Case"}


@dataclass(frozen=True)
class Convention:
    statement: str
    where: tuple[str, ...]
    items: tuple[str, ...]
    source: str = ""
    """The item to draft, if no item of `common` covers the convention."""


def observe(pages: Sequence[AppScreen], host_map: HostMap, files: Path) -> list[Convention]:
    """The host's conventions. `files` holds the frozen host."""
    addresses = tuple(page.address for page in pages[:3])
    return [
        *_structure(pages, addresses),
        *_behaviour(host_map, addresses),
        *_style(host_map, addresses),
        *_copy(host_map, files, addresses),
        *_source(host_map, files),
    ]


def _structure(pages: Sequence[AppScreen], addresses: tuple[str, ...]) -> Iterator[Convention]:
    shared = [link for link in pages[0].navigation if all(link in page.navigation for page in pages)]
    if len(pages) > 1 and len(shared) > 1:
        source = template("navigation.py.txt", links="".join(f"        {link!r},\n" for link in shared))
        statement = f"Every page seen has navigation to {', '.join(shared)}"
        yield Convention(statement, addresses, (f"{PACK}/keeps_the_navigation",), source)
    if all(page.main_headings == 1 for page in pages):
        items = (f"{PACK}/has_one_main_heading",)
        yield Convention("Every page seen has one main heading", addresses, items, template("heading.py.txt"))


def _behaviour(host_map: HostMap, addresses: tuple[str, ...]) -> Iterator[Convention]:
    where = tuple(dict.fromkeys(flow.steps[0].value for flow in host_map.flows if flow.steps[0].action == "goto"))
    if host_map.editors:
        kinds = " or ".join(_CONTAINERS.get(kind, f"in a {kind}") for kind in host_map.editors)
        yield Convention(f"Forms open {kinds}", where or addresses, ("common/editor_uses_the_hosts_container",))
    if host_map.flows and host_map.writes:
        yield Convention("Changes go to the server", where or addresses, ("common/follows_to_a_second_browser",))


def _style(host_map: HostMap, addresses: tuple[str, ...]) -> Iterator[Convention]:
    for kind, name in (("font-size", "Type sizes"), ("spacing", "Spaces"), ("radius", "Radii")):
        if 1 < len(values := host_map.style.get(kind, ())) <= _MAX_VALUES:
            listed = ", ".join(sorted(values, key=_size))
            yield Convention(f"{name} are {listed}", addresses[:1], ("common/keeps_to_the_hosts_scale",))


def _size(value: str) -> float:
    return float(number[0]) if (number := re.match(r"\d+(\.\d+)?", value)) else float("inf")


def _copy(host_map: HostMap, files: Path, addresses: tuple[str, ...]) -> Iterator[Convention]:
    house = HouseCase(host_map.texts)
    for kind in CASED_KINDS:
        # The host's letter case is the one against which the scorer would fail the other.
        for sample, habit in _SAMPLES.items():
            if house.breach(kind, sample):
                examples = [text for text in host_map.texts.get(kind, ()) if case_of(text) == habit]
                if examples:
                    where = _quoted(files, examples) or addresses
                    yield Convention(f"{kind.title()}s are in {habit}", where, ("common/letter_case_matches_the_host",))


def _source(host_map: HostMap, files: Path) -> Iterator[Convention]:
    for path in source_files(files, ".css", ".scss", depth=6):
        names = re.findall(r"(--[\w-]+)\s*:\s*(?:#[0-9a-fA-F]{3}|rgb|hsl|oklch)", peek(path))
        if used := [name for name in names if name in host_map.known.variables]:
            where = (f"{path.relative_to(files).as_posix()}: {used[0]}",)
            items = ("common/looks_like_the_host", f"{PACK}/uses_the_named_colours")
            source = template("colours.py.txt", names=", ".join(list(dict.fromkeys(used))[:3]))
            yield Convention("Colours are named in custom properties", where, items, source)
            break
    for folder in sorted(files.glob("**/components")):
        if len(parts := sorted(path for path in folder.iterdir() if path.is_file())) > 1:
            where = (parts[0].relative_to(files).as_posix(),)
            statement = f"Shared components are in {folder.relative_to(files).as_posix()}"
            yield Convention(statement, where, ("common/reuses_what_the_host_has",))
            break


def _quoted(files: Path, texts: Sequence[str]) -> tuple[str, ...]:
    """Where the first of these texts is written."""
    for path in source_files(files, ".html", ".jsx", ".tsx", ".vue", ".svelte", ".js", ".ts", ".py", depth=6):
        content = peek(path)
        if text := next((text for text in texts if text in content and "`" not in text), None):
            return (f"{path.relative_to(files).as_posix()}: {text}",)
    return ()
