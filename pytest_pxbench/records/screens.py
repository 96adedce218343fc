"""The screens of a build as they rendered, with nothing drawn on them."""

from pytest_pxbench.records.base import Record


class Screen(Record):
    """Pictures and the outline are paths in the run folder."""

    steps: tuple[str, ...]
    desktop: str
    phone: str
    outline: str
    """The accessibility tree, as text."""
    host_desktop: str | None = None
    host_phone: str | None = None
    """The untouched host, as far along the steps as it can go."""


class Gallery(Record):
    screens: tuple[Screen, ...]
