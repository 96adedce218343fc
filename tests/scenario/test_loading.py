import codecs

import pytest

from pytest_pxbench import Category, item
from pytest_pxbench.agents.registry import plan_agents
from pytest_pxbench.errors import Refusal
from pytest_pxbench.scenario.loader import load_scenario
from tests.support.project import CHECKOUT

SAVED_AS = {
    "BOM": lambda text: codecs.BOM_UTF8 + text.encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "capitals": lambda text: (
        text.replace("title =", "Title =").replace("[host]", "[HOST]").replace("'create'", "'Create'").encode()
    ),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_files_read_the_same_when_saved_with(project, way):
    project.with_scenario().write("scenarios/tags/brief.md", "Étiquettes\n\npour l’équipe\n")
    clean = load_scenario("tags", project.path)
    for name in ("scenario.toml", "brief.md"):
        (project.scenario / name).write_bytes(SAVED_AS[way]((project.scenario / name).read_text()))
    saved = load_scenario(str(project.scenario / "scenario.toml"), project.path)
    assert (saved.settings, saved.brief, saved.rubric_digest) == (clean.settings, clean.brief, clean.rubric_digest)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "format is 2"),
        ('title = "Tags"', "", "'title' is missing"),
        ('title = "Tags"', "title = Tags", r"not valid TOML.*line 2"),
        ("['common']", "['comon']", "Did you mean 'common'"),
        ("'rename'", "'serch'", "'serch' is no flow. Did you mean 'search'"),
        ("[host]", "[host]\npages = ['board']", "like '/board'"),
        ("[host]", "[host]\nsign_in = [{fill = 'Email'}]", "need a value"),
        ('path = "host"', 'path = "hots"', "is no folder"),
        ("[host]", "[weights]\nresilience = 0\n[host]", "greater than 0"),
        ("[host]", f"deep = {'[' * 5000}\n[host]", "nested too deeply"),
        ("[host]", "#" * 1_000_001, "over 1,000,000 bytes"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_settings_are_refused_with_the_file_and_the_cause(project, old, new, message):
    path = project.with_scenario().scenario / "scenario.toml"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(Refusal, match=f"scenario.toml.*{message}"):
        load_scenario("tags", project.path)


def test_an_item_needs_an_expected_outcome_and_a_known_flow():
    def test_bare(case):
        pass

    with pytest.raises(ValueError, match="no docstring"):
        item(Category.RESILIENCE)(test_bare)
    with pytest.raises(ValueError, match="Did you mean 'create'"):
        item(Category.RESILIENCE, needs="craete")


def test_saved_views_has_scripts_and_judges_in_every_category_and_judges_weigh_more():
    scenario = load_scenario("saved-views", CHECKOUT)
    items = [entry for entry in scenario.items if set(entry.needs) <= set(scenario.settings.flows)]
    assert 40 <= sum(not entry.user_task for entry in items) <= 50
    assert {(entry.category, entry.judged) for entry in items} == {(c, j) for c in Category for j in (True, False)}
    assert sum(entry.weight if entry.judged else -entry.weight for entry in items) > 0


def test_labels_are_distinct_and_hold_no_path():
    labels = [
        plan.label for plan in plan_agents(["dir:/home/a/work", "dir:/home/b/work", "cmd:/bin/x 'a b'", "git:a/b"])
    ]
    assert len(set(labels)) == 4
    assert not any(set(label) & set("/ []:") or "home" in label for label in labels)
