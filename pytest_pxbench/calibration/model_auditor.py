"""An auditor that is a model with read-only tools."""

import base64
import copy
import json
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from pytest_pxbench.calibration.auditor_prompts import A
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.providers.client import Client, Message
from pytest_pxbench.records.cases import Usage
from pytest_pxbench.text import MAX_TEXT_BYTES, clip, well_formed_json

MOST_TURNS, MOST_CALLS = 25, 40
_PAGE, _MOST_LINES = 60_000, 300


def _tool(name: str, description: str, parameters: Message) -> Message:
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


def _from_us(content: object) -> Message:
    return {"role": "user", "content": content}


def _takes(**types: str) -> Message:
    properties = {name: {"type": kind} for name, kind in types.items()}
    return {"type": "object", "properties": properties, "required": [next(iter(types))]}


_OPEN = "Show a file, a picture or a folder's files. `page` counts from 1."
_GREP = "List the lines that hold this text, in the files under `path`."
_READING = [
    _tool("open", _OPEN, _takes(path="string", page="integer")),
    _tool("grep", _GREP, _takes(text="string", path="string")),
]


@dataclass(frozen=True)
class ModelAuditor:
    model: str
    before_a_call: Callable[[], None] = lambda: None
    bill: Callable[[Usage], None] = lambda usage: None

    def ask(self, folder: Path, task: str, form: type[A], owed: Collection[str]) -> A:
        tools = [*_READING, _tool("answer", "Hand in the answer for all items at once.", form.model_json_schema())]
        messages = [_from_us(f"{task}\nCall several tools at once, and end with `answer`.")]
        client, complaint = Client(self.model), ""
        for _ in range(MOST_TURNS):
            self.before_a_call()
            reply = client.ask(copy.deepcopy(messages), tools)
            self.bill(reply.usage)
            if not (calls := reply.message.get("tool_calls")) or reply.finish_reason == "length":
                messages.append(_from_us("That was no whole tool call. Call a tool, and be brief."))
                continue
            messages += reply.history
            pictures: list[Message] = []
            for number, call in enumerate(calls):
                name, arguments = call["function"].get("name"), call["function"].get("arguments") or "{}"
                try:
                    if name == "answer":
                        return form.read(arguments, owed)
                    text = "Not run."
                    if number < MOST_CALLS:
                        text = _use(folder.resolve(), name, well_formed_json(json.loads(arguments)), pictures)
                except (ValueError, OSError, KeyError, TypeError, AttributeError) as error:
                    text = complaint = f"Failed: {error}".replace(str(folder.resolve()), ".")
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": text or "(nothing)"})
            if pictures:
                messages.append(_from_us([{"type": "text", "text": "The pictures, in order:"}, *pictures]))
        raise NotMeasured(f"{self.model} gave no valid answer in {MOST_TURNS} turns. {complaint}".strip())


def _use(root: Path, tool: str, arguments: Message, pictures: list[Message]) -> str:
    path = (root / arguments.get("path", "").lstrip("/")).resolve()
    if not path.is_relative_to(root) or tool not in ("open", "grep"):
        raise ValueError("There is no such path or tool.")
    inside = sorted(path.rglob("*")) if path.is_dir() else [path]
    files = [each for each in inside if not each.is_dir() and not each.is_symlink()]
    if tool == "grep":
        hits = [
            clip(f"{file.relative_to(root)}:{number}: {line.strip()}", 240)
            for file in files
            if file.stat().st_size <= MAX_TEXT_BYTES and file.suffix != ".jpg"
            for number, line in enumerate(file.read_text("utf-8", "replace").splitlines(), 1)
            if arguments["text"].lower() in line.lower()
        ]
        return "\n".join(hits[:_MOST_LINES])
    if path.is_dir():
        return "\n".join(str(file.relative_to(root)) for file in files[:_MOST_LINES])
    if path.parent == root / "screens" and path.suffix == ".jpg":
        address = f"data:image/jpeg;base64,{base64.b64encode(path.read_bytes()).decode()}"
        pictures.append({"type": "image_url", "image_url": {"url": address}})
        return "The picture follows."
    text: str = path.read_text("utf-8", "replace")
    end = max(int(arguments.get("page") or 1), 1) * _PAGE
    return text[end - _PAGE : end] + ("\n[There is a further page.]" if len(text) > end else "")
