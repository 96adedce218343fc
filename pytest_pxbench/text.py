"""Text on its way in from users' files, and on its way out to records and terminals."""

import hashlib
import os
import re
from pathlib import Path
from typing import Any

import webencodings

from pytest_pxbench.errors import Refusal

MAX_TEXT_BYTES = 1_000_000
MAX_JSON_DEPTH = 100
_CONTROL = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def read_bytes(path: Path, what: str, limit: int) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise Refusal(f"{path}: the {what} is over {limit:,} bytes. Check that this is the right file.")
        return path.read_bytes()
    except FileNotFoundError:
        raise Refusal(f"{path}: the {what} does not exist. Create it, or correct the path.") from None
    except OSError as error:
        raise Refusal(f"{path}: the {what} cannot be read ({error.strerror}). Correct the path.") from None


def decode(raw: bytes, errors: str = "replace") -> str:
    """Decode as browsers do: by the BOM if there is one, and else as UTF-8."""
    return webencodings.decode(raw, webencodings.UTF8, errors)[0]


def read_text(path: Path, what: str) -> str:
    """A user's text file, whatever its BOM and line ends."""
    try:
        text = decode(read_bytes(path, what, MAX_TEXT_BYTES), "strict")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Refusal(f"{path}, line {line}: the {what} is not UTF-8. Save it as UTF-8.") from None
    if "\0" in text:
        raise Refusal(f"{path}: the {what} is not UTF-8 text, since it holds NUL bytes. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def variables() -> dict[str, str]:
    """A copy of our environment. Safe on any thread, although pytest changes a variable around every test."""
    return {name: value for name in list(os.environ) if (value := os.environ.get(name)) is not None}


def well_formed(text: str) -> str:
    """Text that can be encoded. JavaScript and JSON can hold half of an emoji, which UTF-8 cannot."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def well_formed_json(value: Any, depth: int = 0) -> Any:
    """Parsed JSON that can be written and read again: well-formed texts, and no deeper than parsers go."""
    if isinstance(value, dict | list) and depth == MAX_JSON_DEPTH:
        return "[nested too deeply]"
    if isinstance(value, dict):
        return {well_formed(name): well_formed_json(inner, depth + 1) for name, inner in value.items()}
    if isinstance(value, list):
        return [well_formed_json(inner, depth + 1) for inner in value]
    return well_formed(value) if isinstance(value, str) else value


def printable(text: str) -> str:
    """Text that a terminal can show, and that cannot move its cursor or change its colours."""
    return _CONTROL.sub("", well_formed(text))


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def one_line(text: str, limit: int) -> str:
    return clip(" ".join(text.split()), limit)


def tail(path: Path, lines: int = 20) -> str:
    last = path.read_text(errors="replace").splitlines()[-lines:] if path.exists() else []
    return "\n".join(clip(printable(line), 300) for line in last).strip() or "(no output)"


def slug(text: str) -> str:
    """A name that is safe in a test id and as a folder."""
    return re.sub(r"[^a-z0-9_.]+", "-", text.lower()).strip("-.")[:60] or digest(text)[:8]


def digest(*parts: str | bytes) -> str:
    hashes = (hashlib.sha256(p.encode(errors="surrogatepass") if isinstance(p, str) else p).digest() for p in parts)
    return hashlib.sha256(b"".join(hashes)).hexdigest()[:16]


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
