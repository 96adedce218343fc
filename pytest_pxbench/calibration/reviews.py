"""Recording a person's decision, and keeping a reviewed build as a known answer."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import tomlkit
from pydantic import ValidationError

from pytest_pxbench.errors import Refusal, suggest
from pytest_pxbench.records.audits import Review
from pytest_pxbench.records.base import write_whole
from pytest_pxbench.records.cases import State
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.records.summary import BuildResult, ItemResult, Summary
from pytest_pxbench.scenario import known_answers
from pytest_pxbench.scoring.audits_and_reviews import as_reviewed, builds_of
from pytest_pxbench.text import read_text, slug, well_formed


def find_build(summary: Summary, name: str | None) -> tuple[str, BuildResult]:
    builds = {own: build for own, _, build in builds_of(summary)}
    matching = [own for own in builds if name is None or f"/{name.lower()}/" in f"/{own}/"]
    if len(matching) != 1:
        raise Refusal(f"Name one build with --build. {suggest(name or '', matching or builds)}")
    return matching[0], builds[matching[0]]


@dataclass(frozen=True)
class Decision:
    """A reviewer's decision, before it is validated."""

    item: str
    score: str
    """A number, `not_attempted`, or `uphold` for the score as it stands after any earlier review."""
    author: str | None
    reason: str | None
    cause: str | None


def decide(folder: RunFolder, name: str, build: BuildResult, decision: Decision, seen: int | None = None) -> Review:
    """Record a review, unless it repeats the last one. `seen` is how many of the item's reviews its author saw."""
    items = {each.id: each for each in build.items if each.state not in (State.SKIPPED, State.NOT_APPLICABLE)}
    if (item := items.get(decision.item)) is None:
        raise Refusal(f"{name} has no result for {decision.item!r}. {suggest(decision.item, items)}")
    review = _as_review(name, as_reviewed(item), decision)
    if item.reviews and item.reviews[-1] == review.model_copy(update={"time": item.reviews[-1].time}).storable():
        return item.reviews[-1]
    if seen is not None and seen != len(item.reviews):
        raise Refusal("This item has been reviewed since the page was loaded. Read that review, then send yours again.")
    folder.build(name).add_review(review)
    return review


def _as_review(build: str, standing: ItemResult, decision: Decision) -> Review:
    if decision.score == "uphold" and standing.points is None:
        raise Refusal(f"{standing.id} was not measured, so there is nothing to uphold. Give a score, or not_attempted.")
    score = {"uphold": standing.score, "not_attempted": None}.get(decision.score, decision.score)
    typed = {"author": decision.author, "reason": decision.reason, "cause": decision.cause}
    given = {key: well_formed(value or "").strip() or None for key, value in typed.items()}
    try:
        fields = {"build": build, "item": standing.id, "score": score, "time": datetime.now(UTC)}
        return Review.model_validate(fields | given)
    except ValidationError as error:
        wrong = str(error.errors()[0]["loc"][0])
        needs = {"score": "a score from 0 to 1, not_attempted or uphold", "cause": "a cause from the list"}
        needed = needs.get(wrong, f"its {wrong}, of at most a page")
        raise Refusal(f"A review needs {needed}. Nothing was recorded.") from None


def save_known_answer(folder: RunFolder, summary: Summary, build: str | None, name: str, scenario: Path) -> Path:
    """Save a build as a known answer, labelled by its reviews and by scores that every auditor agreed with."""
    own, result = find_build(summary, build)
    reviewers = dict.fromkeys(review.author for item in result.items for review in item.reviews)
    if not reviewers:
        raise Refusal(f"{own} has no review. Record one first, if only to uphold a score.")
    labels, name = scenario / known_answers.FOLDER / "labels.toml", slug(name)
    patch = labels.with_name(f"{name}.patch")
    if patch.exists() or name in (known_answers.REFERENCE, *known_answers.read_labels(scenario).names):
        raise Refusal(f"{labels.parent} already has {name!r}. Choose another name.")
    settled = [
        as_reviewed(item)
        for item in result.items
        if item.reviews or {opinion.points for opinion in item.opinions} == {item.points}
    ]
    scores = {item.id: item.points for item in settled if item.points is not None}
    entry = {"about": f"Saved from {own}.", "labelled_by": ", ".join(reviewers), "scores": scores}
    before = read_text(labels, "list of known answers").rstrip() + "\n\n" if labels.exists() else ""
    write_whole(patch, folder.build(own).patch.read_bytes())
    write_whole(labels, (before + tomlkit.dumps({"graded": {name: entry}})).encode())
    return patch
