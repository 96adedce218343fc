"""The gate on an app of many screens."""

import json

import pytest

from pytest_pxbench.exploration.likeness import likeness_to
from pytest_pxbench.exploration.only_looks import changes_only_looks
from pytest_pxbench.exploration.scripts_loaded import meaning
from pytest_pxbench.exploration.site_map import AppScreen, SiteMap
from pytest_pxbench.records.view import Text, View
from tests.init.apps import lay_out
from tests.runs.test_new_findings import GATE
from tests.runs.test_survey import ROOMS, site
from tests.support.project import changed
from tests.support.repository import git

DIALOG = """<dialog><p>The gate is locked.</p><form method="dialog"><button>Close</button></form></dialog>
<script>document.querySelector('button').onclick = () => document.querySelector('dialog').showModal()</script>"""
HOUSE = site(**{"garden.css": "h1 { margin: 0 }"})
HOUSE["garden.html"] += f'<link rel="stylesheet" href="/garden.css">{DIALOG}'


def gate(project, file, *change, flags=(), house=HOUSE, more=""):
    pages = json.dumps([f"/{room}.html" for room in ROOMS])
    settings = f'[host]\npath = "../.."\nstart = "python3 -m http.server $PORT"\npages = {pages}\n{more}'
    lay_out(project.path, house | {"scenarios/app/scenario.toml": f'format = 1\ntitle = "A"\nbrief = "b"\n{settings}'})
    project.write(".gitignore", "run *\n__pycache__\n.pxbench\n")
    git(project.path, "init -qb main", "add .", "commit -qm App", "checkout -qb work")
    project.write(file, changed(house[file], change))
    git(project.path, "commit -qam Change")
    outcome = project.run(*GATE, *flags)
    (verdict,) = outcome.summary["gates"]
    return [each["finding"]["problem"].partition(":")[0] for each in verdict["findings"]], verdict["checked"]


@pytest.mark.slow
def test_it_goes_to_the_screen_that_loads_the_change_and_lists_the_rest(project):
    problems, checked = gate(project, "shed.js", "event.target", "event.gate")
    assert problems == ["button “Open the shed” now fails"]
    assert "/hall.html /attic.html /cellar.html /garden.html /porch.html, which show and load the same" in checked
    assert "not replayed" not in checked


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "spared"),
    [(("garden.html", "<h1>The", "<h1>The back"), "dialogs and flows"), (("garden.css", "0", "4px"), "flows")],
)
def test_new_looks_are_inspected_once_though_they_show_behind_a_dialog_too(project, change, spared):
    problems, checked = gate(project, *change)
    assert problems == []
    assert f"/garden.html, whose {spared} are not replayed for a change of words and styles" in checked
    inspected = json.loads(next(project.path.rglob("changed-screens.json")).read_text())["trails"]
    assert list(inspected) == ["host 0 0", "build 0 0"]


@pytest.mark.slow
def test_a_style_that_takes_a_control_out_of_reach_is_stopped(project):
    cover = "main { position: relative } main::after { content: ''; position: absolute; inset: 0 } h1 {"
    assert gate(project, "garden.css", "h1 {", cover)[0] == [
        "button “Open the garden” is covered, and cannot be pressed."
    ]


@pytest.mark.slow
def test_what_the_budget_leaves_out_is_listed(project):
    slow = "for (const end = Date.now() + 1000; Date.now() < end; ); window.room"
    flags = "--pxbench-time-budget=1", "--pxbench-max-browsers=1"
    problems, checked = gate(project, "shed.js", "window.room", slow, flags=flags)
    assert problems == []
    assert "1 control, for lack of time" in checked


def showing(text, classes):
    view = View.model_construct(texts=(Text.model_construct(text=text),))
    return SiteMap.model_construct(screens=(AppScreen.model_construct(address="/", view=view, classes=(classes,)),))


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("list.tsx", "<p>Due this month</p>", "<p>Due this week!</p>", True),
        ("list.tsx", '<p className="gap-2 flex">', '<p className="gap-4 flex">', True),
        ("list.css", "p { top: 0 }", "p { left: 0 }", True),
        ("list.test.tsx", "expect(1)", "expect(2)", True),
        ("list.tsx", "sortBy('title')", "sortBy('week')", False),
        ("list.tsx", "<p>Due this month</p>", "<p hidden>Due this week</p>", False),
        ("list.py", "    save()", "save()", False),
    ],
)
def test_only_what_was_seen_to_change_counts_as_looks(name, old, new, expected):
    patch = f"diff --git a/{name} b/{name}\n--- a/{name}\n+++ b/{name}\n@@ -1,2 +1,2 @@\n first\n-{old}\n+{new}\n"
    screens = showing("Due this month", "gap-2 flex"), showing("Due this week!", "gap-4 flex")
    assert changes_only_looks(patch, *screens) is expected


def test_a_bundler_s_renaming_changes_no_script_s_meaning():
    before = b'import{a as t,b as n}from"./shared-Bx3k9a_Q.js";const e=t(5);n(e<10?"Few":"Many");export{e as c};'
    renamed = (
        b'import{q as r,z as o,k as i}from"./shared-Zp0w1bbb.js";const s=r(5);o(s<10?"Few":"Many");export{s as d};'
    )
    assert meaning(before) == meaning(renamed)
    changes = [(b"<10", b"<=10"), (b"(5)", b"(6)"), (b"Many", b"Lots"), (b"Few", b"One")]
    assert meaning(before) not in {meaning(before.replace(*change)) for change in changes}


def screen(address, title, *classes):
    view = View.model_construct(texts=())
    return AppScreen.model_construct(address=address, page=address, title=title, view=view, classes=("page", *classes))


@pytest.mark.parametrize(
    ("name", "line", "expected"),
    [("plants/templates/seeds/row.html", "<td>", "/seeds"), ("plants/app.js", "find('.tool-rack')", "/shed")],
)
def test_a_change_that_shows_nowhere_is_looked_for_where_its_words_are(name, line, expected):
    screens = screen("/plants", "Plants"), screen("/seeds", "Seeds"), screen("/shed", "", "tool-rack")
    likeness = likeness_to(f"diff --git a/{name} b/{name}\n@@ -1 +1 @@\n+{line} page", SiteMap(screens=screens))
    assert [address for address, share in likeness.items() if share] == [expected]


@pytest.mark.slow
def test_a_new_window_and_a_change_of_class_are_no_dead_controls(project):
    link = """<main><a href="/garden.css" target="_blank">Elsewhere</a>
    <button onclick="document.querySelector('h1').className = 'marked'">Mark</button>"""
    house = HOUSE | {"shed.html": changed(HOUSE["shed.html"], ("<main>", link))}
    assert gate(project, "shed.js", "window.room", "window.place = window.room", house=house)[0] == []
    moves = json.loads(next(project.path.rglob("host-controls.json")).read_text())["moves"]
    opening = [move["visit"]["steps"][-1]["target"]["name"] for move in moves if '"opened": true' in json.dumps(move)]
    assert opening == ["Elsewhere"]


@pytest.mark.slow
def test_a_build_that_does_not_run_is_one_finding(project):
    house = HOUSE | {"build.sh": "true"}
    assert gate(project, "build.sh", "true", "false", house=house, more='build = ["sh build.sh"]')[0] == [
        "The build does not run. `sh build.sh` exited with status 1"
    ]


SEEDS = """<main><form><label>Name <input></label><button>Add</button></form><ul></ul><script>
const seeds = JSON.parse(localStorage.seeds ?? '[]'), form = document.querySelector('form');
const show = (name) => { document.querySelector('ul').appendChild(document.createElement('li')).innerText = name };
seeds.forEach(show);
form.onsubmit = (event) => {
  event.preventDefault(); show(form[0].value);
  localStorage.seeds = JSON.stringify([...seeds, form[0].value]); form.reset();
};</script>"""


@pytest.mark.slow
def test_a_field_that_is_added_to_an_old_form_is_not_blamed_for_that_forms_faults(project):
    careless = changed(SEEDS, (".innerText = name", ".innerHTML = name"))
    house = HOUSE | {"garden.html": changed(HOUSE["garden.html"], ("<main>", careless), (DIALOG, ""))}
    added = "<label>Depth <select><option>Shallow<option>Deep</select></label><button>Add"
    problems, checked = gate(project, "garden.html", "<button>Add", added, house=house)
    assert (problems, "(create" in checked) == ([], True)


@pytest.mark.slow
def test_a_button_may_come_to_wait_for_its_form_and_a_closed_panel_may_go(project):
    form = """<main><form onsubmit="sure.hidden = false; return false" onchange="this[1].disabled = false">
    <label><input type="checkbox"> All</label>"""
    old = '<button>Water</button></form><div style="max-height: 0; overflow: hidden">'
    panel = '<select aria-label="Tool"><option>Hoe<option>Rake</select></div>'
    panel += '<button id="sure" hidden onclick="this.hidden = true">Confirm</button>'
    house = HOUSE | {"shed.html": changed(HOUSE["shed.html"], ("<main>", form + old + panel))}
    assert gate(project, "shed.html", old, "<button disabled>Water</button></form><div hidden>", house=house)[0] == []


@pytest.mark.slow
def test_a_style_of_rows_is_found_and_inspected_though_the_list_starts_empty(project):
    house = HOUSE | {"garden.html": changed(HOUSE["garden.html"], ("<main>", SEEDS), (DIALOG, ""))}
    problems, _ = gate(project, "garden.css", "h1 {", "li { color: #ccc } h1 {", house=house)
    assert problems == ["Elements must meet minimum color contrast ratio thresholds (axe"]


@pytest.mark.slow
def test_a_screen_that_takes_too_long_to_map_is_left_out_and_listed(project):
    slow = '<button onclick="for (const end = Date.now() + 7000; Date.now() < end; );">Sweep</button>'
    house = HOUSE | {"porch.html": f'{HOUSE["porch.html"]}<link rel="stylesheet" href="/garden.css">{slow}'}
    house["conftest.py"] = (
        "from pytest_pxbench.exploration import focus\n"
        "focus._LEAST_SECONDS_TO_MAP = focus._SECONDS_A_FORM = focus._SECONDS_A_PLAIN_PAGE = 1\n"
    )
    problems, checked = gate(project, "garden.css", "0", "4px", flags=["--pxbench-time-budget=6"], house=house)
    assert (problems, "/porch.html, whose states took too long to map" in checked) == ([], True), checked


@pytest.mark.slow
def test_a_link_with_no_box_was_there_before_and_a_tooltip_need_not_fit_a_phone(project):
    card, opens = '<span style="float: left; padding: 12px">Plan</span>', 'href="#" onclick="plan.showModal()"'
    dialog = '<dialog id="plan" aria-label="Plan"><input></dialog><div style="clear: both"></div>'
    tooltip = '<div role="tooltip" style="position: absolute; left: 900px">A tip</div>'
    old = f'<a {opens} style="padding: 0">{card}</a>'
    house = HOUSE | {"shed.html": changed(HOUSE["shed.html"], ("<main>", f"<main>{old}{dialog}"))}
    new = f'<div style="padding: 12px"><a {opens}>Plan</a></div>{tooltip}'
    assert gate(project, "shed.html", old, new, house=house)[0] == []


@pytest.mark.slow
@pytest.mark.parametrize(("tag", "problems"), [("ol", []), ("template", ["A list that had 3 rows is gone."])])
def test_a_list_in_the_last_of_several_like_panels_is_missed_only_when_it_is_gone(project, tag, problems):
    panel = '<div class="panel"><h2>{}</h2><p>Kept <b>dry</b>.</p>{}</div>'
    tools = panel.format("Tools", "<ul><li>Hoe<li>Rake<li>Spade</ul>")
    panels = f"<div>{panel.format('Roof', '')}{panel.format('Door', '')}{tools}</div>"
    house = HOUSE | {"shed.html": changed(HOUSE["shed.html"], ("<main>", f"<main>{panels}"))}
    swap = f"document.querySelector('ul').outerHTML = '<{tag}><li>Hoe<li>Rake<li>Spade</{tag}>'; window.room"
    assert gate(project, "shed.js", "window.room", swap, house=house)[0] == problems
