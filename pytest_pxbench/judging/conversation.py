"""A judge's messages, laid out so that a provider's prompt cache serves most of each request."""

import base64
import copy
from collections.abc import Sequence

from pytest_pxbench.providers.anthropic import without_thinking
from pytest_pxbench.providers.client import Message
from pytest_pxbench.providers.prices import model_facts
from pytest_pxbench.text import well_formed

_MARK = {"cache_control": {"type": "ephemeral"}}
_BREAK = {"prompt_cache_breakpoint": {"mode": "explicit"}}
_IMAGES_IN_RESULTS = ("anthropic", "openai", "gemini")
_RECENT = 4
"""Messages that are never shortened."""


def text_part(text: str) -> Message:
    return {"type": "text", "text": well_formed(text)}


def image_part(jpeg: bytes) -> Message:
    return {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"}}


class Conversation:
    """The part that all items of a build share comes first, and sent messages change only if the context is full."""

    def __init__(self, model: str, system: str, shared: Sequence[str], task: str) -> None:
        """`shared` holds versions of the shared part, longest first."""
        self._provider = model.partition("/")[0]
        self._marks = self._provider == "anthropic" or (self._provider != "openai" and "claude" in model)
        # GPT's own cache point is the end of a request, which no other item shares.
        self._breaks = self._provider == "openai" and model_facts(model).get("supports_prompt_cache_breakpoint")
        self._shorter = list(shared[1:])
        self._messages: list[Message] = [
            {"role": "system", "content": system},
            {"role": "user", "content": [text_part(shared[0]), text_part(task)]},
        ]

    def to_send(self) -> list[Message]:
        # litellm edits its argument. Only Claude takes cache marks: others cache by prefix, and may refuse them.
        messages = copy.deepcopy(self._messages)
        if self._marks:
            messages[1]["content"][0] |= _MARK
            last = messages[-1]
            (last if last["role"] == "tool" else last["content"][-1]).update(_MARK)
        elif self._breaks:
            messages[1]["content"][0] |= _BREAK
        return messages

    def add_reply(self, messages: Sequence[Message]) -> None:
        self._messages += messages

    def add_results(self, results: Sequence[tuple[str, str, bytes | None]]) -> None:
        """Add the results of the last reply's calls: for each, its id, its text and its screenshot."""
        apart = []
        for call_id, text, picture in results:
            content: str | list[Message] = text_part(text)["text"]
            if picture and self._provider in _IMAGES_IN_RESULTS:
                content = [text_part(text), image_part(picture)]
            elif picture:
                apart.append(image_part(picture))
            self._messages.append({"role": "tool", "tool_call_id": call_id, "content": content})
        if apart:
            self._messages.append({"role": "user", "content": [text_part("The screenshots, in order:"), *apart]})

    def remind(self, text: str, picture: bytes | None = None) -> None:
        pictures = [image_part(picture)] if picture else []
        self._messages.append({"role": "user", "content": [text_part(text), *pictures]})

    def drop_images(self) -> bool:
        self._messages, dropped = without_thinking(self._messages), False
        for message in self._messages:
            for index, part in enumerate(message["content"] if isinstance(message.get("content"), list) else ()):
                if part["type"] == "image_url":
                    message["content"][index], dropped = text_part("[This screenshot is not shown.]"), True
        return dropped

    def make_room(self) -> bool:
        """Shorten old results, or else the shared part. Returns False if nothing can be shortened."""
        self._messages, shortened = without_thinking(self._messages), False
        for message in self._messages[:-_RECENT]:
            if message["role"] == "tool" and (isinstance(content := message["content"], list) or len(content) > 200):
                heading = (content if isinstance(content, str) else content[0]["text"]).partition("\n")[0][:100]
                message["content"], shortened = f"{heading}\n[Left out, to make room.]", True
        if not shortened and self._shorter:
            self._messages[1]["content"][0] = text_part(self._shorter.pop(0))
            return True
        return shortened
