"""Steps in a browser, as scripts record them and as users write them."""

from typing import Literal

from pytest_pxbench.records.base import Record, Verbatim
from pytest_pxbench.text import clip

Pointing = Literal["click", "dblclick", "rightclick", "hover", "drag", "scroll"]
Gesture = Pointing | Literal["fill", "select", "choose", "check", "upload", "press", "goto", "back", "reload"]
Variation = Literal["wait", "resize", "fault", "delay", "mend", "decline", "twice", "other_browser", "other_account"]
"""What an experiment adds to a path."""
Action = Gesture | Variation
FaultKind = Literal["status", "drop", "hold"]
FAULTS: dict[FaultKind, str] = {"status": "HTTP 500", "drop": "a dropped connection", "hold": "a slow reply"}
TEXT = "text"
"""The role of a target that is no control, but a text that we typed."""
ROW = "table row"
"""The role of a target that is a whole row, named by its label."""


class Target(Record):
    """The address of a control: nothing in it comes from the app's source."""

    name: str
    role: str = ""
    """Empty in steps that users write: any control with that name will do."""
    row: str = ""
    """A text that the control's row must show: one of ours, or the row's label."""
    ordinal: int = 0

    def __str__(self) -> str:
        name = f"{self.role or 'control'} “{self.name}”" if self.name else f"unnamed {self.role}"
        return f"{name} beside “{self.row}”" if self.row and self.row not in self.name else name


class Step(Record):
    action: Action
    target: Verbatim[Target | None] = None
    value: Verbatim[str] = ""
    """The address, history entry, text, file, option, key, width, zone or fault; for a click, a prompt's answer."""
    requests: Verbatim[tuple[str, ...]] = ()
    """The reads that a fault applies to. With none, it applies to writes."""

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
            case "choose":
                return f"Choose an option in {self.target}"
            case "upload" if not self.value:
                return f"Give {self.target} a small file"
            case "upload":
                return f"Give {self.target} the file {clip(self.value, 200)!r}"
            case "drag":
                return f"Drag {self.target} onto “{self.value}”"
            case "other_browser" if self.value:
                return f"Use a browser in the time zone {self.value}"
            case "resize":
                return f"Make the window {self.value} px wide"
            case "fault":
                words = next(words for kind, words in FAULTS.items() if kind == self.value)
                return f"Make the server answer {', '.join(dict.fromkeys(self.requests)) or 'writes'} with {words}"
            case "decline":
                return f"Click {self.target}, and decline the browser's question"
            case "twice":
                return f"Press {self.target or 'Enter'} twice, before the server answers"
        if self.action in _PLAIN:
            return _PLAIN[self.action]
        verb = {"dblclick": "Double-click", "rightclick": "Right-click"}.get(self.action, self.action.title())
        return f"{verb} {self.target}" + (f" and answer “{self.value}”" if self.value else "")


_PLAIN = {
    "scroll": "Scroll to the end of the list",
    "back": "Go back",
    "reload": "Reload",
    "delay": "Make the server answer the next request last",
    "other_account": "Sign in to the second account",
    "wait": "Wait",
    "mend": "Let the server answer",
    "other_browser": "Sign in to the same account in another browser",
}
Steps = tuple[Step, ...]
WAIT, MEND = Step(action="wait"), Step(action="mend")
BACK, RELOAD, SCROLL = Step(action="back"), Step(action="reload"), Step(action="scroll")


def goto(address: str) -> Step:
    return Step(action="goto", value=address)


def press(key: str) -> Step:
    return Step(action="press", value=key)


def resize(width: int) -> Step:
    return Step(action="resize", value=str(width))


def fault(kind: FaultKind, reads: tuple[str, ...] = ()) -> Step:
    return Step(action="fault", value=kind, requests=reads)


def begins_with(path: Steps, start: Steps) -> bool:
    return path[: len(start)] == start


def retyped(steps: Steps, old: str, new: str) -> Steps:
    """The same steps, typing `new` where they typed `old`."""
    return tuple(
        step if step.action == "goto" else step.model_copy(update={"value": step.value.replace(old, new)})
        for step in steps
    )
