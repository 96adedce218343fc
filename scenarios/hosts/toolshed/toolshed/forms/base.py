"""What all forms share."""

from collections.abc import Mapping


class Form:
    """Keeps what was typed (`values`) apart from what can be stored (`cleaned`)."""

    def __init__(self, values: Mapping[str, str] | None = None) -> None:
        self.values = values or {}
        self.cleaned: dict[str, object] = {}
        self.errors: dict[str, str] = {}

    def fail(self, name: str, message: str) -> None:
        # The first fault is the most basic one, so it is the one to show.
        self.errors.setdefault(name, message)

    def text(self, name: str, *, missing: str | None = None, limit: int = 80) -> str:
        """Read a field. Giving a `missing` message makes it required."""
        # Browsers post a line break as two characters, though the typist counts one.
        value = self.values.get(name, "").replace("\r\n", "\n").strip()
        if missing and not value:
            self.fail(name, missing)
        if len(value) > limit:
            self.fail(name, f"Shorten the {name} to {limit} characters or fewer.")
        self.cleaned[name] = value
        return value
