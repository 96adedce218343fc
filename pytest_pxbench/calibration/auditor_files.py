"""The files that an auditor gets. Until its grade is recorded, none holds a scorer's number or words."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from pytest_pxbench.builds.frozen_trees import TreeStore
from pytest_pxbench.records.audits import Opinion
from pytest_pxbench.records.run_folder import BuildFolder, RunFolder, load
from pytest_pxbench.records.runs import Item, ScenarioPlan
from pytest_pxbench.records.screens import Gallery
from pytest_pxbench.records.summary import ItemResult


def lay_out(into: Path, run: RunFolder, build: BuildFolder, scenario: ScenarioPlan, items: Sequence[Item]) -> None:
    tree_store, host, patch = TreeStore(into.with_name("objects")), scenario.fingerprint.host, build.patch.read_bytes()
    tree_store.unpack(run.host_pack(scenario.name).read_bytes())
    tree_store.checkout(host, into / "host")
    tree_store.checkout(tree_store.apply(host, patch), into / "build")
    for link in filter(Path.is_symlink, list(into.rglob("*"))):
        link.unlink()
    rubric = "\n\n".join(f"## {item.id}\nCategory: {item.category}\n\n{item.expected}" for item in items)
    texts = {"brief.md": scenario.brief, "items.md": rubric, "screens.md": _screens(into, run, build)}
    for name, content in {"changes.diff": patch, **{name: text.encode() for name, text in texts.items()}}.items():
        (into / name).write_bytes(content)


def _screens(into: Path, run: RunFolder, build: BuildFolder) -> str:
    if not (gallery := load(Gallery, build.screens_file)):
        return "There are no pictures of this build."
    (into / "screens").mkdir()
    parts, names = [], dict[str, str]()
    for number, screen in enumerate(gallery.screens, 1):
        lines = [f"## Screen {number}", " → ".join(screen.steps)]
        for kind, stored in screen.model_dump(exclude={"steps"}, exclude_none=True).items():
            name = names.setdefault(stored, f"screens/{len(names) + 1:02}{Path(stored).suffix}")
            if source := run.inside(stored):
                shutil.copy(source, into / name)
                lines.append(f"- {kind.replace('_', ' ')}: {name}")
        parts.append("\n".join(lines))
    return "\n\n".join(parts)


def add_disagreements(into: Path, disputed: Sequence[tuple[ItemResult, Opinion]]) -> None:
    parts = []
    for item, opinion in disputed:
        parts += [f"## {item.id}", f"You gave {opinion.verdict}: {opinion.reason}", f"Published: {item.shown}"]
        parts += [f"- {case.scorer}: {case.state}, {case.score}. {case.found} {case.why}" for case in item.cases]
    (into / "disagreements.md").write_text("\n\n".join(parts), "utf-8")
