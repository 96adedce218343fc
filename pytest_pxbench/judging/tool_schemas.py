"""The judge's tools, as schemas. Each class's docstring is what the model reads."""

import inspect
import re
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, Field

from pytest_pxbench.records.runs import SearchedFlow

Side = Literal["build", "host", "diff"]


class ToolError(Exception):
    """Goes back to the model, which may try again."""


class Tool(BaseModel):
    @classmethod
    def tool_name(cls) -> str:
        return re.sub(r"(?<=.)([A-Z])", r"_\1", cls.__name__).lower()


class ReadFile(Tool):
    """Read a file, or list a folder ("." for all), of the build or the untouched host; or a file's diff."""

    path: str
    side: Side = "build"
    first_line: int = 1


class Search(Tool):
    """Find lines that hold any of the |-separated texts, in any letter case. Not a regular expression."""

    text: str = Field(min_length=1)
    side: Side = "build"


class Navigate(Tool):
    """Open or reload an address of the app, such as /. The address "back" goes back."""

    address: str


class Click(Tool):
    """Click a control, given by its ref (e12) or its exact name. A download's content is reported.
    The browser's own question is accepted, with `answer` typed into it, unless `how` is decline."""

    target: str
    how: Literal["click", "double", "shift", "right", "hover", "decline"] = "click"
    answer: str = "Typed by the judge"


class Drag(Tool):
    """Drag one thing onto another. Each is given by its ref, or by its exact name or text."""

    target: str
    onto: str


class Scroll(Tool):
    """Scroll to the end of the page and of its lists."""


class Upload(Tool):
    """Give a file field, or a button that asks for a file, a CSV file with this text; with none, a small picture."""

    target: str
    text: str = Field(default="", max_length=20_000)


class Type(Tool):
    """Replace a field's text, or choose that option of a select. The field is given by its ref or label."""

    target: str
    text: str = Field(max_length=5000)


class Press(Tool):
    """Press keys in turn, separated by spaces: "Escape", "Tab Tab Enter", "Control+k"."""

    keys: str = Field(min_length=1, max_length=300)


class Resize(Tool):
    """Set the window's width in pixels. It begins at 1280; a phone is 375."""

    width: int = Field(ge=280, le=1920)


class Screenshot(Tool):
    """See the window, after scrolling to a control if you name one."""

    target: str = ""


class ReadPage(Tool):
    """Read the page's accessibility tree. Actions show only what changed in it; `whole` unfolds long lists.
    [active] marks focus, and [aria-hidden] what a screen reader skips."""

    whole: bool = False


class ReadLogs(Tool):
    """Read the latest entries of the network log or the console."""

    log: Literal["network", "console"]


class SetFault(Tool):
    """From now on, make matching requests fail with HTTP 500, lose their connection, or wait 10 seconds."""

    fault: Literal["http_500", "drop", "delay", "none"]
    requests: Literal["writes", "reads", "all"] = "writes"
    path_contains: str = ""


class UseBrowser(Tool):
    """Switch to the main browser, a second one on the same account and server, one that is signed in to
    another account there, or one on the untouched host."""

    which: Literal["main", "second", "other_account", "host"]


class Replay(Tool):
    """Restart the build with fresh data, and take a path from the map. Whatever you created before is gone.
    A path that needs entries creates them first. With stop_early, the last step is left for you."""

    path: str
    stop_early: bool = False


class AddEntries(Tool):
    """In the main browser, take the map's create path once for each name, to see the feature well filled."""

    names: list[str] = Field(min_length=1, max_length=30)


class SeenInStep(BaseModel):
    step: int
    quote: str


class SeenInCode(BaseModel):
    path: str
    line: int
    quote: str
    side: Literal["build", "host"] = "build"


class FileCase(Tool):
    """File your verdict, with at least one citation."""

    expected: str = Field(min_length=1, description="What this item asks of this feature, in a sentence.")
    found: str = Field(min_length=1, description="What you saw, most important first.")
    why: str = Field(min_length=1, description="Which of the item's steps that is, and why.")
    verdict: Literal["1.0", "0.75", "0.5", "0.25", "0.0", "not_attempted"]
    steps: list[SeenInStep] = Field(default=[], description="Short quotes from the results of your steps.")
    screenshots: list[int] = Field(default=[], description="The step numbers of screenshots that you took.")
    code: list[SeenInCode] = []
    missing_flows: list[SearchedFlow] = Field(
        default=[], description="Required flows that the build gives no way to try."
    )


JUDGES_TOOLS = tuple(Tool.__subclasses__())


@cache
def schemas(tools: tuple[type[Tool], ...] = JUDGES_TOOLS) -> list[dict[str, Any]]:
    described = []
    for tool in tools:
        name, schema = tool.tool_name(), tool.model_json_schema()
        schema.pop("description")
        parameters = _plain(schema, schema.pop("$defs", {}))
        description = " ".join(inspect.cleandoc(tool.__doc__ or "").split())
        described.append(
            {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}
        )
    return described


def _plain(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Only the keywords that every provider takes, with references written out."""
    if "$ref" in schema:
        return _plain(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    plain: dict[str, Any] = {key: schema[key] for key in ("type", "enum", "description", "required") if key in schema}
    if "items" in schema:
        plain["items"] = _plain(schema["items"], definitions)
    if "properties" in schema:
        plain["properties"] = {name: _plain(part, definitions) for name, part in schema["properties"].items()}
    return plain
