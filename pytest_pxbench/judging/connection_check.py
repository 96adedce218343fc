"""One cheap call to each judge, and an estimate, before any agent's time is spent."""

import io
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from PIL import Image

from pytest_pxbench.errors import NotMeasured, Refusal
from pytest_pxbench.judging.conversation import image_part
from pytest_pxbench.judging.tool_schemas import schemas
from pytest_pxbench.providers.client import Client, ImageRefused, Message
from pytest_pxbench.providers.prices import has_price, litellm, model_facts
from pytest_pxbench.records.cases import Usage
from pytest_pxbench.records.runs import JudgePlan
from pytest_pxbench.text import counted

TYPICAL_CASE = {"input_cost_per_token": 10_000, "cache_read_input_token_cost": 35_000, "output_cost_per_token": 3_000}
"""Typical tokens of one case, at each price. See docs/measurements.md."""


def check_judges(
    judges: Sequence[JudgePlan], cases: Sequence[str], budget: float | None, say: Callable[[str], None]
) -> tuple[tuple[JudgePlan, ...], Usage]:
    """`cases` holds a scorer's label for each case to come. Returns the judges, with what each can see."""
    needed = [judge for judge in judges if judge.label in cases]
    if not needed:
        return tuple(judges), Usage()
    litellm()
    unpriced = [judge.model for judge in needed if not has_price(judge.model)]
    if unpriced and budget is not None:
        raise Refusal(f"--pxbench-budget cannot be kept: the price of {', '.join(unpriced)} is unknown. Leave it out.")
    with ThreadPoolExecutor() as pool:
        checked = dict(zip(needed, pool.map(_check, needed), strict=True))
    say(f"Your code, its diff and screenshots will go to: {', '.join(f'{j.provider} ({j.model})' for j in needed)}")
    priced = [judge for judge in needed if judge.model not in unpriced]
    dollars = sum(cases.count(judge.label) * _typical_cost(judge.model) for judge in priced)
    count = counted(sum(cases.count(judge.label) for judge in needed), "judged case")
    unknown = f", plus an unknown amount for {', '.join(unpriced)}" if unpriced else ""
    say(f"Estimate for {count}: about ${dollars:.2f}{unknown}")
    seeing = tuple(
        judge.model_copy(update={"vision": checked[judge][0]}) if judge in checked else judge for judge in judges
    )
    return seeing, sum((usage for _, usage in checked.values()), Usage())


def _typical_cost(model: str) -> float:
    prices = model_facts(model)
    usual = prices["input_cost_per_token"]
    return float(sum(tokens * (prices.get(price) or usual) for price, tokens in TYPICAL_CASE.items()))


def _check(judge: JudgePlan) -> tuple[bool, Usage]:
    words: Message = {"type": "text", "text": "This is a connection check. Call no tool, and answer: ok"}
    client = Client(judge.model, timeout=60)
    try:
        if model_facts(judge.model).get("supports_vision", not model_facts(judge.model)):
            try:
                return True, client.ask([{"role": "user", "content": [words, _swatch()]}], schemas()).usage
            except ImageRefused:
                pass
        return False, client.ask([{"role": "user", "content": [words]}], schemas()).usage
    except NotMeasured as error:
        raise Refusal(
            f"A judge does not answer. {error}\n"
            "Check its name, key and base URL. To score with scripts alone, pass --pxbench-judge=none."
        ) from None


def _swatch() -> Message:
    picture = io.BytesIO()
    Image.new("RGB", (64, 64), "teal").save(picture, "jpeg")
    return image_part(picture.getvalue())
