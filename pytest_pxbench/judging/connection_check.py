"""A judge's first two turns, with a tool call and a picture, before any agent's time is spent."""

import io
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from PIL import Image

from pytest_pxbench.errors import NotMeasured, Refusal
from pytest_pxbench.judging.conversation import Conversation
from pytest_pxbench.judging.tool_schemas import schemas
from pytest_pxbench.providers.client import Client, ImageRefused, Reply
from pytest_pxbench.providers.prices import has_price, litellm, model_facts
from pytest_pxbench.records.cases import Usage
from pytest_pxbench.records.runs import JudgePlan

_SYSTEM = "This is a connection check."
_TASK = "Call the tool screenshot, with no arguments.", "Then name the screenshot's colour in one word."
_REMINDER = "Your reply had no tool call. Call screenshot now."
_SECONDS, _TRIES = 120, 5


@dataclass(frozen=True)
class Trial:
    calls_tools: bool
    vision: bool
    usage: Usage


def check_judges(
    judges: Sequence[JudgePlan], cases: Sequence[str], budget: float | None, say: Callable[[str], None], *, pays: bool
) -> tuple[tuple[JudgePlan, ...], Usage]:
    """`cases` holds a scorer's label for each case to come. Returns the judges, with what each can see.

    A judge that calls no tool is refused if the run `pays` for agents. A small model may still call one later.
    """
    needed = [judge for judge in judges if judge.label in cases]
    if not needed:
        return tuple(judges), Usage()
    litellm()
    unpriced = [judge.model for judge in needed if not has_price(judge.model)]
    if unpriced and budget is not None:
        raise Refusal(f"--pxbench-budget cannot be kept: the price of {', '.join(unpriced)} is unknown. Leave it out.")
    way_out = "To score with scripts alone, pass --pxbench-judge=none."
    try:
        with ThreadPoolExecutor() as pool:
            trials = dict(zip(needed, pool.map(try_judge, (judge.model for judge in needed)), strict=True))
    except NotMeasured as error:
        raise Refusal(f"A judge does not answer. {error}\nCheck its name, key and base URL. {way_out}") from None
    for judge in (judge for judge in needed if not trials[judge].calls_tools):
        problem = f"{judge.model} called no tool when it was asked to, so its cases are likely to be errors."
        if pays:
            raise Refusal(f"{problem} Choose a model that calls tools. {way_out}")
        say(problem)
    say(f"Your code, its diff and screenshots will go to: {', '.join(f'{j.provider} ({j.model})' for j in needed)}")
    seeing = (
        judge.model_copy(update={"vision": trials[judge].vision}) if judge in trials else judge for judge in judges
    )
    return tuple(seeing), sum((trial.usage for trial in trials.values()), Usage())


def try_judge(model: str) -> Trial:
    """By the same client and layout as a real case. Raises NotMeasured if the provider refuses a turn."""
    client, replies = Client(model, timeout=_SECONDS, tries=_TRIES), list[Reply]()
    conversation, facts = Conversation(model, _SYSTEM, _TASK[:1], _TASK[1]), model_facts(model)

    def ask() -> Reply:
        replies.append(client.ask(conversation.to_send(), schemas()))
        return replies[-1]

    if not ask().message.get("tool_calls"):
        conversation.remind(_REMINDER)
        ask()
    vision = bool(facts.get("supports_vision", not facts))
    picture = _red_square() if vision else None
    if calls := replies[-1].message.get("tool_calls"):
        conversation.add_reply(replies[-1].history)
        conversation.add_results([(call["id"], "The screenshot.", picture) for call in calls])
    else:
        conversation.remind("Here is the screenshot.", picture)
    try:
        answer = ask().message.get("content")
    except ImageRefused:
        vision, answer = False, conversation.drop_images() and ask().message.get("content")
    # Some servers drop a picture that their model cannot take, and say nothing.
    if not facts and answer and "red" not in str(answer).lower():
        vision = False
    return Trial(bool(calls), vision, sum((reply.usage for reply in replies), Usage()))


def _red_square() -> bytes:
    picture = io.BytesIO()
    Image.new("RGB", (64, 64), "red").save(picture, "jpeg")
    return picture.getvalue()
