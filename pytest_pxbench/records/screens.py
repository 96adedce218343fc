"""The screens of a build as they rendered, with nothing drawn on them."""

from pytest_pxbench.records.base import Record, Verbatim


class Screen(Record):
    """Pictures and the outline are paths in the run folder."""

    steps: tuple[str, ...]
    desktop: Verbatim[str]
    phone: Verbatim[str]
    outline: Verbatim[str]
    """The accessibility tree, as text."""
    host_desktop: Verbatim[str | None] = None
    host_phone: Verbatim[str | None] = None
    """The untouched host, as far along the steps as it can go."""


class Gallery(Record):
    screens: tuple[Screen, ...]

    @property
    def files(self) -> list[str]:
        named = ((each.desktop, each.phone, each.outline, each.host_desktop, each.host_phone) for each in self.screens)
        return [name for names in named for name in names if name]
