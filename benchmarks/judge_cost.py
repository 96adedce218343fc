"""Turns, tokens, the share that a prompt cache can serve, and the price of a full scoring.

    python -m benchmarks.judge_cost [BUILD ...]

It replays `conversations/BUILD.json` through the product against a loopback provider. Those files hold the
tool calls that one model made when it stood in for a judge. A replay is a script, and nobody's judgment.
"""

import io
import json
import sys
import tempfile
from functools import partial
from pathlib import Path

from PIL import Image

from pytest_pxbench.providers.prices import litellm, model_facts
from pytest_pxbench.providers.registry import PROVIDERS
from tests.support.judges import by_item
from tests.support.project import Project
from tests.support.protocols import Asked, Says
from tests.support.providers import Fails, Providers

CONVERSATIONS = Path(__file__).with_name("conversations")
DEFAULTS = [f"{name}/{provider.default_model}" for name, provider in PROVIDERS.items()]
PIXELS_A_TOKEN = 750
THINKING_A_TURN = 1000
"""An allowance: hidden reasoning is billed as output, and was not recorded."""


def tokens(block: dict) -> int:
    if block.get("type") in ("image", "thinking"):  # The loopback server's thinking is only a signature.
        return 0
    if isinstance(block.get("content"), list):
        return sum(map(tokens, block["content"]))
    text = block.get("text") or block.get("content") or json.dumps(block, ensure_ascii=False)
    return len(litellm().encode(model="gpt-4", text=text))


def size(asked: Asked) -> tuple[int, int]:
    """The tokens of a request, and of the part that all items of its build share."""
    blocks = [block for message in asked.body["messages"] for block in message["content"]]
    shared = sum(map(tokens, [*asked.body["tools"], *asked.body["system"], blocks[0]]))
    pixels = sum(width * height for width, height in (Image.open(io.BytesIO(image)).size for image in asked.images))
    return shared + sum(map(tokens, blocks[1:])) + pixels // PIXELS_A_TOKEN, shared


def replay(build: str) -> dict[str, int]:
    recorded = json.loads((CONVERSATIONS / f"{build}.json").read_text())
    requests = []

    def script(replies: list, asked: Asked) -> Says | Fails:
        if asked.turn == len(replies):  # A recorded quote may not stand in what today's tools print.
            return Fails(400, "The recording ends here.")
        requests.append(asked)
        return Says(replies[asked.turn])

    scripts = {item: partial(script, replies) for item, replies in recorded.items()}
    agent = "reference" if build == "reference" else f"reference:{build}"
    with tempfile.TemporaryDirectory() as folder, Providers(by_item(scripts)) as providers:
        arguments = f"--pxbench-agent={agent}", f"--pxbench-judge={DEFAULTS[0]}", "-k", " or ".join(recorded)
        outcome = Project(Path(folder)).run(*arguments, env=providers.env)
    assert len(requests) == sum(map(len, recorded.values())), outcome.output
    sent = cached = before = 0
    for asked in requests:
        whole, shared = size(asked)
        # Within a conversation the whole last request is a prefix of this one; across them, the shared part is.
        cached += before if asked.turn else shared if sent else 0
        sent, before = sent + whole, whole
    written = sum(tokens({"calls": calls}) for replies in recorded.values() for calls in replies)
    return {"items": len(recorded), "turns": len(requests), "in": sent, "cached": cached, "out": written}


def dollars(model: str, counts: dict[str, int], cached: int) -> float:
    price = model_facts(model)
    fresh_price = price.get("cache_creation_input_token_cost") if cached else None
    return (
        (counts["in"] - cached) * (fresh_price or price["input_cost_per_token"])
        + cached * price["cache_read_input_token_cost"]
        + (counts["out"] + counts["turns"] * THINKING_A_TURN) * price["output_cost_per_token"]
    )


def main(*builds: str) -> None:
    for build in builds or sorted(path.stem for path in CONVERSATIONS.glob("*.json")):
        counts = replay(build)
        print(f"{build}: {counts}, {counts['cached'] / counts['in']:.0%} cacheable")
        for label, cached in (("with the cache", counts["cached"]), ("with none", 0)):
            bills = {model: dollars(model, counts, cached) for model in DEFAULTS}
            print(f"  {label}: ${sum(bills.values()):.2f}", {model: round(bill, 2) for model, bill in bills.items()})


if __name__ == "__main__":
    main(*sys.argv[1:])
