"""Rubrics, definitions and patches, as editors and tools really write them."""

import codecs
import os
import subprocess

import pytest

from pytest_pxbench.agents.definitions import read_definitions
from pytest_pxbench.agents.finished_work import Patch
from pytest_pxbench.builds.frozen_trees import TreeStore
from pytest_pxbench.builds.source_reader import SourceReader
from pytest_pxbench.errors import Refusal
from pytest_pxbench.scenario.loader import load_scenario
from tests.support.project import FROM_FILES, Project

SAVED_AS = {
    "BOM": lambda text: codecs.BOM_UTF8 + text.encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}
ACCENTED = FROM_FILES.replace("Always half", "À moitié")
DEFINITION = '[tool.pxbench.agents.mine]\ncommand = "echo é"\n'
CHANGE = "echo 'show(\"é\")' >> feature.js; echo new > 'a new file.js'; rm host.css"
COMMITS = (
    "git add .; git commit -qm één; git mv 'a new file.js' b.js; git commit -qm 2; echo x >> b.js; git commit -qam 3"
)


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_rubric_and_a_definition_read_the_same_when_saved_with(project, way):
    path = project.with_scenario(ACCENTED).scenario / "test_own.py"
    path.write_bytes(SAVED_AS[way](path.read_text()))
    (project.path / "pyproject.toml").write_bytes(SAVED_AS[way](DEFINITION))
    assert load_scenario("tags", project.path).items[0].expected == "À moitié."
    assert read_definitions(project.path)[0]["mine"].command == "echo é"
    assert not list(project.path.rglob("__pycache__"))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
@pytest.mark.parametrize("name", ["scenario.toml", "brief.md", "test_own.py"])
def test_an_encoding_that_cannot_be_told_is_refused(project, name, encoding):
    path = project.with_scenario(FROM_FILES).scenario / name
    path.write_bytes((path.read_text() + ("# é" if encoding == "cp1252" else "")).encode(encoding))
    with pytest.raises(Refusal, match=f"{name}.*not UTF-8.*Save it as UTF-8"):
        load_scenario("tags", project.path)


@pytest.fixture
def trees(tmp_path):
    """Changes the host in its repository, and gives the tree from the patch and the tree that was meant."""
    project = Project(tmp_path / "a repo" / "dépôt x").with_scenario(FROM_FILES)
    sources = SourceReader(load_scenario("tags", project.path), TreeStore(tmp_path / "tree_store"), tmp_path / "run")
    host = project.scenario / "host"
    identity = {f"GIT_{who}_{what}": "a@example.com" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
    env = os.environ | identity | {"GIT_CONFIG_GLOBAL": os.devnull, "T": str(tmp_path), "P": str(tmp_path / "my patch")}

    def shell(script):
        subprocess.run(["bash", "-c", script], cwd=host, env=env, check=False, capture_output=True)

    def make(making, prepare=":"):
        shell(f'{prepare}; git init -q ../../../..; git add .; git commit -qm 0; git tag old; cp -r . "$T/old"')
        before = sources.from_folder(host)
        shell(f'{CHANGE}; {making}; cp -r . "$T/meant"; git reset -q --hard old; git clean -qfd .')
        return Patch(tmp_path / "my patch").tree(sources, before), sources.from_folder(tmp_path / "meant")

    return make


@pytest.mark.parametrize(
    "making",
    [
        'git add .; git diff --cached --relative > "$P"',
        'git add .; git diff --cached > "$P"',
        'git checkout -q .; git add .; git diff --cached > "$P"',
        f'{COMMITS}; git format-patch old --stdout > "$P"',
        f"{COMMITS}; git format-patch old --stdout --relative | sed 's/$/\\r/' | iconv -t utf-16 > \"$P\"",
        f'{COMMITS}; git format-patch old --cover-letter -o "$P"',
        'cp -r . "$T/new"; (cd "$T"; diff -ruN old new > "$P")',
        'cp -r . "$T/new"; diff -ruN "$T/old" "$T/new" > "$P"',
    ],
)
def test_a_patch_gives_the_build_that_it_was_made_from(trees, making):
    patched, meant = trees(making)
    assert patched == meant


NOTES_BESIDE = "touch ../notes.md added.js; git add ../notes.md added.js; git commit -qm 1; git add .; git commit -qm 2"


@pytest.mark.parametrize(
    ("making", "message"),
    [
        ('diff -ru "$T/old" . > "$P"', r"leaves a file out \(Only in .*diff -ruN"),
        ('printf "\\0" > a.png; diff -ruN "$T/old" . > "$P"', r"leaves a file out \(Binary files"),
        ('git diff --relative | iconv -f utf-8 -t cp1252 > "$P"', r"line \d+: the patch is not UTF-8"),
        ('mkdir "$P"', "has no .patch file"),
        (f'{NOTES_BESIDE}; git format-patch old --stdout > "$P"', "both in .* and outside it, such as .*notes.md"),
        (f'{NOTES_BESIDE}; git format-patch old -o "$P"', "both in .* and outside it"),
    ],
)
def test_a_patch_that_would_give_another_build_is_refused(trees, making, message):
    with pytest.raises(Refusal, match=message):
        trees(making)


def test_an_app_in_windows_1252_takes_a_patch_in_it(trees):
    making = "printf '\\351\\n' >> old.txt; git add .; git diff --cached --relative > \"$P\""
    patched, meant = trees(making, prepare="printf '\\350\\n' > old.txt")
    assert patched == meant


def test_a_series_from_the_root_applies_at_one_depth_to_a_host_with_a_folder_of_its_own_name(trees):
    prepare = 'inner="dépôt x/scenarios/tags/host"; mkdir -p "$inner"; touch "$inner/urls.py"'
    making = "touch added.js; git add added.js; git commit -qm 1; git add .; git commit -qm 2; "
    patched, meant = trees(making + 'git format-patch old --stdout > "$P"', prepare=prepare)
    assert patched == meant
