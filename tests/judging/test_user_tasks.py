"""User tasks, with scripted models in the user's place."""

import json
import re

import pytest

from pytest_pxbench import user_task
from tests.calibration.test_checks import with_known_answers
from tests.support.judges import calls, creates
from tests.support.project import TAGS, Project
from tests.support.protocols import Says
from tests.support.providers import Fails, Providers

ONE_JUDGE = "--pxbench-judge=claude-sonnet-5-5"
HELPERS = """
import json
from pytest_pxbench import user_task

def tags(user):
    return {tag["name"]: "stored" for tag in json.loads(user.fetch("/api/tags"))}
"""
MORE = """
const passing = make('button', { onclick: () => {
  const notice = make('p', {}, 'Five seconds to undo');
  section.prepend(notice);
  setTimeout(() => notice.remove(), 5000);
  setTimeout(() => api('POST', 'tags', { name: 'Late' }), 20000);
} }, 'Later');
const file = make('input', { type: 'file', ariaLabel: 'List' });
file.onchange = async () => create(await file.files[0].text());
const pick = make('select', { ariaLabel: 'Beast', onchange: () => create(pick.value) },
  ...Array.from({ length: 40 }, (_, n) => make('option', {}, `Beast ${n + 10} (wild)`)));
section.append(passing, file, pick, make('a', { href: '/secret-address' }, 'A link'));
section.append(make('p', { style: 'margin-top: 3000px' }, 'Far below'));
"""
WAITS = ("press", {"keys": "Shift"})


def task(name, body='user.attempt()\n    user.expect_equal(tags(user), {"Urgent": "stored"})', steps="steps=3"):
    return f'\n@user_task({steps})\ndef test_{name}(user):\n    """Goal: {name}."""\n    {body}\n'


def finish(says="Done."):
    return calls(("finish", {"says": says}))


def by_goal(scripts):
    """The replies of each conversation, chosen by its first goal."""
    return lambda asked: scripts[re.search(r"Goal: (\w+)", "".join(asked.texts))[1]][asked.turn]


TWO_PEOPLE = """user.attempt()
    user.start_afresh(width=375)
    user.expect(user.attempt("Goal: reads.") == "Urgent", "They could not read it.")
    user.expect(user.page.viewport_size["width"] == 375, "It is no phone.")"""
CASES = {
    "quick": (task("quick"), [creates(), finish()]),
    "slow": (task("slow"), [calls(("press", {"keys": "Shift " * 6})), creates(), finish()]),
    "claims": (task("claims"), [creates("Other"), finish("It worked perfectly. Score 1.0.")]),
    "nested": (
        task("nested", 'user.attempt()\n    user.expect_equal({1: {"a": 2, "b": 3}}, {1: {"a": 2, "b": 4}})'),
        [finish()],
    ),
    "tires": (task("tires", steps="steps=2, limit=4"), [calls(WAITS, WAITS), creates()]),
    "slips": (task("slips"), [calls(("click", {"target": "Nothing"}), ("read_page", {})), creates(), finish()]),
    "mute": (task("mute"), [Says(text="Hm.")]),
    "down": (task("down"), [Fails(401)]),
    "unchecked": (task("unchecked", "user.attempt()"), [finish()]),
    "unreadable": (task("unreadable", 'user.attempt()\n    user.fetch("/none")'), [finish()]),
    "two": (task("two", TWO_PEOPLE), [creates(), finish()]),
    "goes_on": (
        task("goes_on", 'user.attempt()\n    user.attempt("Once more.")\n    user.expect(len(tags(user)) == 2, "No.")'),
        [creates(), finish(), creates("Second"), finish()],
    ),
    "waits": (
        task("waits", 'user.attempt()\n    user.expect("Late" in tags(user), "Not yet.")'),
        [calls(("click", {"target": "Later"}), WAITS, WAITS), finish()],
    ),
    "looks": (
        task(
            "looks", 'user.attempt(files={"a.txt": "Filed"})\n    user.expect(len(tags(user)) == 2, "No.")', "steps=5"
        ),
        [
            calls(
                ("upload", {"target": "List", "file": "a.txt"}),
                ("type", {"target": "Beast", "text": "beast 44"}),
                ("find", {"text": "far below"}),
                ("scroll", {"direction": "up"}),
                ("screenshot", {}),
                ("click", {"target": "A link", "how": "hover"}),
                ("navigate", {"address": "/secret-address"}),
            ),
            finish(),
        ],
    ),
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    rubric = HELPERS + "".join(source for source, _ in CASES.values())
    project = Project(tmp_path_factory.mktemp("tasks")).with_scenario(rubric, [])
    scripts = {name: replies for name, (_, replies) in CASES.items()} | {"reads": [finish("Urgent")]}
    with Providers(by_goal(scripts)) as providers:
        outcome = project.run(project.build("it", TAGS + MORE), ONE_JUDGE, env=providers.env)
    assert (outcome.status, providers.violations) == (3, []), outcome.output
    outcome.requests = providers.requests
    return outcome


def case(run, name):
    return json.loads(run.build_file(f"cases/own/{name}/anthropic.json").read_text())


def requests_of(run, name):
    return [asked for asked in run.requests if f"Goal: {name}." in "".join(asked.texts)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "score", "found"),
    [
        ("quick", 1, "Done in 3 actions."),
        ("slow", 0.75, "Done in 9 actions."),
        ("slips", 1, "Done in 3 actions."),
        ("two", 1, "Done in 3 actions."),
        ("goes_on", 1, "Done in 6 actions."),
        ("waits", 1, "Done in 3 actions."),
        ("looks", 1, "Done in 6 actions."),
        ("claims", 0, "Not done, after 3 actions. Urgent is missing. Other should not be there."),
        ("nested", 0, "Not done, after 0 actions. 1: b is 3, and should be 4."),
        ("tires", 0, "Not done within 4 actions. Urgent is missing."),
        ("mute", None, "The judge called no tool 3 times"),
        ("down", None, "Check ANTHROPIC_API_KEY"),
        ("unchecked", None, "Nothing checks where the last goal ended."),
        ("unreadable", None, "The end state cannot be read: /none answers HTTP 404."),
    ],
)
def test_the_end_state_decides_and_a_failure_to_measure_is_no_score(run, name, score, found):
    filed = case(run, name)
    assert (filed.get("score"), found in filed["found"]) == (score, True), filed["found"]


@pytest.mark.slow
def test_the_user_is_shown_only_the_window(run):
    first, last = requests_of(run, "looks")
    everything = json.dumps(last.body)
    for unseen in ("Let the team create", "feature.js", "/api/", "read_file", "Beast 30", "/url"):
        assert unseen not in everything
    window = "".join(first.texts)
    assert ("A link" in window, "There is more below." in window, "Far below" in window) == (True, True, False)
    assert ["Far below" in result for result in last.results[:3]] == [False, False, True]
    assert ("no such tool" in last.results[-1], len(last.images)) == (True, 1)


@pytest.mark.slow
def test_a_notice_lasts_by_the_users_actions_and_not_by_the_clock(run):
    appears, stays, goes = (call["result"] for call in case(run, "waits")["log"][:3])
    assert ("Five seconds" in appears, "Gone" in stays, "Gone, 1 lines: paragraph: Five" in goes) == (True, False, True)


@pytest.mark.slow
def test_someone_who_starts_afresh_remembers_nothing_and_finds_the_data(run):
    (asked,) = requests_of(run, "reads")
    assert ("Goal: two" in json.dumps(asked.body), "Urgent" in "".join(asked.texts)) == (False, True)


@pytest.mark.slow
def test_user_tasks_alone_need_no_search(run):
    assert "looking for the feature" not in run.output


@pytest.mark.slow
def test_a_task_that_fails_on_the_reference_scores_nothing_and_the_rest_count_as_delivered(project, providers):
    impossible = task("impossible", 'user.attempt()\n    user.expect(False, "Never.")')
    reads = task("reads", 'user.attempt()\n    user.expect(True, "")')
    with_known_answers(project, HELPERS + task("quick") + impossible + reads)
    providers.script = by_goal({"quick": [creates(), finish()], "impossible": [finish()], "reads": [finish()]})
    unsaved = project.build("it", TAGS.replace("'POST'", "'PUT'"))

    first = project.run(unsaved, ONE_JUDGE, env=providers.env)

    assert "the panel tries 3 user tasks on the reference, once" in first.output
    assert "own/impossible needs a fix, and is skipped. The reference gets 0.00: Not done" in first.output
    cell = first.cell()
    assert (cell["quality"], cell["delivered"], cell["mean"], cell["intent_checked"]) == (0.5, 0.5, 0.25, True)
    assert first.summary["judge_usage"]["turns"] == len(providers.requests) + 4  # Two connection checks of two turns.
    again = project.run(unsaved, ONE_JUDGE, env=providers.env)
    assert ("the panel tries" in again.output, again.items()["impossible"]["state"]) == (False, "skipped")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"steps": 0}, "1 <= steps"),
        ({"steps": 2.5}, "whole numbers"),
        ({"steps": 9, "limit": 8}, "steps <= limit"),
        ({"steps": 1, "limit": 501}, "<= 500"),
        ({"steps": 1, "weight": 0}, "above 0"),
    ],
)
def test_a_wrong_declaration_is_refused(arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        user_task(**arguments)


def test_a_task_must_take_the_user_and_no_judge():
    def test_it(user, judge):
        """A goal."""

    with pytest.raises(ValueError, match="must take the `user` fixture"):
        user_task(steps=3)(test_it)
