"""Steps in a browser, as discovery records them and as users write them."""

from typing import Literal

from pytest_pxbench.records.base import Record, Verbatim

Action = Literal["goto", "click", "dblclick", "rightclick", "hover", "fill", "select", "check", "press"]


class Target(Record):
    """The address of a control: nothing in it comes from the app's source."""

    name: str
    role: str = ""
    """Empty in steps that users write: any control with that name will do."""
    row: str = ""
    """A text of ours that the control's row must show."""
    ordinal: int = 0

    def __str__(self) -> str:
        name = f"{self.role or 'control'} “{self.name}”" if self.name else f"unnamed {self.role}"
        return f"{name} beside “{self.row}”" if self.row and self.row not in self.name else name


class Step(Record):
    action: Action
    target: Verbatim[Target | None] = None
    value: Verbatim[str] = ""
    """The address, text, option or key; for a click, the answer to a native prompt."""

    def __str__(self) -> str:
        match self.action:
            case "goto":
                return f"Open {self.value}"
            case "press":
                return f"Press {self.value}"
            case "fill":
                return f"Type “{self.value}” into {self.target}"
            case "select":
                return f"Choose “{self.value}” in {self.target}"
        verb = {"dblclick": "Double-click", "rightclick": "Right-click"}.get(self.action, self.action.title())
        return f"{verb} {self.target}" + (f" and answer “{self.value}”" if self.value else "")


Steps = tuple[Step, ...]


def goto(address: str) -> Step:
    return Step(action="goto", value=address)


def press(key: str) -> Step:
    return Step(action="press", value=key)
