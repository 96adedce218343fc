"""A read-only copy of Lens, as files."""

from pathlib import Path

from pytest_pxbench.errors import Refusal
from pytest_pxbench.lens.site import HOME, Site
from pytest_pxbench.records.base import write_whole


def export(site: Site, into: Path) -> int:
    """Write every page as a file. Returns the number of files."""
    if into.exists() and (not into.is_dir() or any(into.iterdir())):
        raise Refusal(f"{into} is not an empty folder. Give --export a new or empty one.")
    runs, waiting, seen = site.runs(), [HOME], {HOME}
    while waiting:
        page = site.page(address := waiting.pop(), runs=runs)
        if page.status != 404 and (into / address).resolve().is_relative_to(into.resolve()):
            write_whole(into / address, page.content)
            waiting += (fresh := set(page.links) - seen)
            seen |= fresh
    return len(seen)
