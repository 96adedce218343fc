"""Builds whose scores are known beforehand: the reference, its flaws and its alternatives."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from pytest_pxbench.errors import Refusal, suggest
from pytest_pxbench.scenario.settings import Flows, Table, Text, read_toml

FOLDER = "known-answers"
REFERENCE = "reference"


class Flaw(Table):
    """The reference plus one defect. Its patch applies on top of the reference's."""

    about: Text
    item: Text
    seen_by: Literal["script", "judge"]
    blocks: Flows = ()


class Standalone(Table):
    """A build whose patch applies to the host."""

    about: Text


class Graded(Standalone):
    """A build whose items someone has graded."""

    labelled_by: Text
    scores: dict[str, Annotated[float, Field(ge=0, le=1)]]


class KnownAnswers(Table):
    flaws: dict[str, Flaw] = {}
    alternatives: dict[str, Standalone] = {}
    non_attempts: dict[str, Standalone] = {}
    graded: dict[str, Graded] = {}

    @property
    def names(self) -> list[str]:
        return [*self.flaws, *self.alternatives, *self.non_attempts, *self.graded]


def read_labels(scenario_folder: Path) -> KnownAnswers:
    path = scenario_folder / FOLDER / "labels.toml"
    return read_toml(KnownAnswers, path, "list of known answers") if path.exists() else KnownAnswers()


def patches(scenario_folder: Path, variant: str | None) -> list[Path]:
    """The patches that turn the host into the reference, or into one of its variants."""
    reference = scenario_folder / FOLDER / f"{REFERENCE}.patch"
    if variant is None:
        return [reference]
    labels = read_labels(scenario_folder)
    names = {name.lower(): name for name in labels.names}
    if (name := names.get(variant.lower())) is None:
        raise Refusal(f"{scenario_folder / FOLDER}: there is no variant {variant!r}. {suggest(variant, names)}")
    own = reference.with_name(f"{name}.patch")
    return [reference, own] if name in labels.flaws else [own]
