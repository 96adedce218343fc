"""Half an emoji, secrets that are also names, and keys that are no keys."""

import json

import pytest

from pytest_pxbench.lens.site import Site
from tests.support.judges import READS_CODE, calls, in_turn, judged
from tests.support.project import FROM_FILES, ONE_SCRIPT, TAGS, changed
from tests.support.providers import KEYS

pytestmark = pytest.mark.slow
HALF = "'Party 🎉'.slice(0, 7)"
TITLE = '''
@item(Category.CONTENT_LANGUAGE)
def test_title(page, case):
    """Whatever the page says can be filed."""
    case.file(score=0.5, found=page.evaluate("document.title"))

@item(Category.RESILIENCE)
def test_throws_nothing(feature, case):
    """Nor does an exception's message matter."""
    case.file(probes.exceptions(feature), probes.axe(feature))
'''


def stored_bytes(outcome):
    return b"".join(path.read_bytes() for path in outcome.folder.rglob("*") if path.is_file())


def test_half_an_emoji_from_a_page_a_model_or_an_agent_is_stored(project, providers):
    feature = changed(
        TAGS,
        ("'Create label'", f"'Create label ' + {HALF}"),
        ("'Delete this tag?'", HALF),
        append=f"""document.title = {HALF};
section.append(make('p', {{}}, {HALF}), make('p', {{}}, 'a'.repeat(999) + '🎉'));
section.append(make('select', {{}}, make('option', {{}}, {HALF})));
setTimeout(() => {{ throw new Error({HALF}); }});""",
    )
    project.with_scenario(ONE_SCRIPT + TITLE + judged("works"), flows=["create"])
    case = {"verdict": "0.75", "expected": "\ud83c", "found": "It reads \ud83c.", "why": "\udf89", "code": READS_CODE}
    providers.script = in_turn(calls(("read_page", {}), ("search", {"text": "\ud83c"})), calls(("file_case", case)))
    work = f"cp '{project.write('work.js', feature)}' feature.js; printf '\\355\\240\\274'; touch $(printf 'a\\377')"
    outcome = project.run(f"--pxbench-agent=cmd:{work}", "-n2", "--junitxml=j.xml", env=providers.env, report=True)
    assert outcome.status == 0, outcome.output
    assert outcome.losses() == {"title": 0.5, "throws_nothing": 0.5, "works": 0.75}
    assert outcome.items()["title"]["cases"][0]["found"] == "Party \ufffd"
    assert project.command("lens", outcome.folder, "--export=out").status == 0


def test_a_secret_that_is_also_a_name_is_blanked_in_text_alone(project):
    secrets = {
        "A_TOKEN": "nightly-build-7",
        "B_PASSWORD": "keeps_the_colours",
        "C_SECRET": "scorer_version",
        "D_KEY": "convention_adherence",
    }
    project.with_scenario(FROM_FILES.replace("test_half", "test_keeps_the_colours") + ONE_SCRIPT)
    build = project.build("nightly-build-7", **{"nightly-build-7.txt": "1"})
    outcome = project.run(build, "--pxbench-fail-under=0.5", env=secrets)
    assert (outcome.status, outcome.losses("dir-nightly-build-7")) == (0, {"keeps_the_colours": 0.5}), outcome.output
    assert outcome.items()["keeps_the_colours"]["cases"][0]["found"] == "changed feature.js, [redacted A_TOKEN].txt"
    assert '"dir-nightly-build-7",1,"own/keeps_the_colours"' in (outcome.folder / "cases.csv").read_text()
    assert project.command("report", outcome.folder, "--json", env=secrets).json == outcome.summary
    assert project.run(f"--pxbench-resume={outcome.folder}", env=secrets).status == 0
    assert project.command("lens", outcome.folder, "--export=out", env=secrets).status == 0
    page = (project.path / "out/runs/run-1/all-1.html").read_text()
    assert 'href="tags/dir-nightly-build-7/e1/items/own/keeps_the_colours.html"' in page


def test_a_key_in_an_agents_argument_or_its_diff_reaches_no_name_and_no_page(project, monkeypatch):
    key, agent = (
        KEYS["openai"],
        "class Mine(str):\n    def work(self, attempt): return attempt.run(f'echo {self} > NEW')\n",
    )
    project.with_task(FROM_FILES).write("conftest.py", agent + "def pytest_pxbench_agents(): return {'mine': Mine}")
    outcome = project.run(f"--pxbench-agent=mine:{key}", "--pxbench-judge=none", env={"OPENAI_API_KEY": key})
    patch = outcome.build_file("changes.patch")
    monkeypatch.setenv("OPENAI_API_KEY", key)
    page = Site([project.path]).page(f"runs/run-1/tags/{outcome.cell()['label']}/e1/diff.html").content.decode()
    patch.unlink()  # The build itself is stored as it is.
    assert "[redacted" in page
    assert key not in f"{page} {outcome.output} {stored_bytes(outcome)} {list(outcome.folder.rglob('*'))}"


@pytest.mark.parametrize(
    "env",
    [
        {"OPENAI_API_KEY": "none", "ANTHROPIC_API_KEY": "test"},
        {"OLLAMA_API_KEY": "required", "LOCAL_API_KEY": "variables", "OTHER_API_KEY": "not-needed"},
        pytest.param({"GEMINI_API_KEY": "pinboard", "LOCAL_API_KEY": "scenarios"}, marks=pytest.mark.sweep),
    ],
    ids=["short", "words of the host and of ours", "long"],
)
def test_a_key_that_is_a_common_word_changes_nothing(project, providers, env):
    project.with_scenario(ONE_SCRIPT + judged("works"))
    project.write("scenarios/tags/host/README", "For a local model, set the key to not-needed.")
    # A local server, which has none of the providers' models.
    servers = {name: url for name, url in providers.env.items() if not name.endswith("KEY")}
    agent = f"--pxbench-agent=cmd:cp '{project.write('tags.js', TAGS)}' feature.js"
    outcome = project.run(agent, env=servers | env)
    assert (outcome.status, outcome.cell()["mean"], outcome.cell()["scope"]) == (0, 1, "scripts"), outcome.output
    assert outcome.cell()["builds"][0]["attempt"]["leaks"] == []
    assert b"[redacted" not in stored_bytes(outcome)


def test_a_placeholder_key_seats_a_judge_whose_server_takes_it(project, providers, monkeypatch):
    monkeypatch.setitem(KEYS, "openai", "test")
    env = {name: value for name, value in providers.env.items() if name.startswith("OPENAI")}
    outcome = project.with_task(judged("works")).run("--pxbench-agent=nop", env=env)
    judges = json.loads((outcome.folder / "run.json").read_text())["judges"]
    assert [judge["provider"] for judge in judges] == ["openai"]


def test_a_placeholder_key_with_no_server_of_the_users_own_is_no_key(project):
    doctor = project.command("doctor", "--json", env={"ANTHROPIC_API_KEY": "none"}).json
    assert [check["works"] for check in doctor if check["name"] in ("anthropic", "claude-code")] == [False, False]
