"""Scenarios as the merge base has them, so that a branch cannot change what it is held to."""

from dataclasses import dataclass, replace
from pathlib import Path

from pytest_pxbench.builds.git import ask, git
from pytest_pxbench.errors import Refusal, suggest
from pytest_pxbench.records.runs import Waiver
from pytest_pxbench.scenario.loader import FILE, WAIVERS, Scenario, ScenarioFinder, load_scenario, own_sources
from pytest_pxbench.scenario.settings import Table, Text, read_toml

_MERGE_FIRST = "The gate reads scenarios from the merge base, so merge this one before a branch is held to it."


class _Written(Table):
    item: Text
    finding: Text
    reason: Text


class _Waivers(Table):
    waivers: tuple[_Written, ...] = ()


def read_waivers(scenario: Scenario) -> tuple[Waiver, ...]:
    path = scenario.folder / WAIVERS
    written = read_toml(_Waivers, path, "list of waivers").waivers if path.exists() else ()
    known = [item.id for item in scenario.items]
    for waiver in written:
        if waiver.item.lower() not in map(str.lower, known):
            advice = suggest(waiver.item, known)
            raise Refusal(f"{scenario.in_checkout(path)}: there is no item {waiver.item!r}. {advice}")
    return tuple(Waiver(**dict(waiver)) for waiver in written)


@dataclass(frozen=True)
class MergeBase(ScenarioFinder):
    """A copy of the merge base, which stands in for the user's checkout."""

    checkout: Path
    copy: Path

    @classmethod
    def lay_out(cls, inside: Path, commit: str, scratch: Path) -> "MergeBase":
        base = cls(Path(str(ask(inside, "rev-parse", "--show-toplevel"))).resolve(), scratch / "base")
        for command in (("read-tree", commit), ("checkout-index", "--all", f"--prefix={base.copy}/")):
            git(*command, cwd=base.checkout, env={"GIT_INDEX_FILE": f"{scratch}/base-index"}, users_settings=True)
        return base

    def defaults(self, cwd: Path) -> list[str]:
        if not (names := own_sources(self._copied(cwd))):
            raise Refusal(f"The merge base has no scenario under {cwd / 'scenarios'}. {_MERGE_FIRST}")
        return names

    def expand(self, source: str, cwd: Path) -> list[str]:
        path = self._copied(cwd / Path(source).expanduser())
        found = super().expand(str(path), cwd)
        return [source + each.removeprefix(str(path)) for each in found]

    def load(self, source: str, cwd: Path) -> Scenario:
        path = self._copied(cwd / Path(source).expanduser())
        is_a_path = path.is_file() or (path / FILE).is_file()
        try:
            found = load_scenario(str(path) if is_a_path else source, self._copied(cwd), briefed=False)
        except Refusal as refusal:
            cause = str(refusal).replace(str(self.copy), str(self.checkout))
            raise Refusal(f"In the merge base: {cause}\n{_MERGE_FIRST}") from None
        return replace(found, source=source, copied_from=(self.copy, self.checkout))

    def _copied(self, path: Path) -> Path:
        path = path.resolve()
        return self.copy / path.relative_to(self.checkout) if path.is_relative_to(self.checkout) else path
