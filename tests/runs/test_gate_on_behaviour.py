"""The gate stops a branch whose new flows fail, or that breaks what the base could do."""

import json
import shutil

import pytest

from tests.runs.test_new_findings import GATE, SCENARIO, pull_request
from tests.support.project import APPS, TAGS, Project, changed
from tests.support.repository import git

pytestmark = pytest.mark.slow


def repository(path, app, **files):
    project = Project(path)
    shutil.copytree(APPS / app, path, dirs_exist_ok=True)
    project.write("scenarios/app/scenario.toml", SCENARIO.replace(', "test_own.py"', ""))
    for name, text in {".gitignore": "run *\n__pycache__\n.pxbench\n", **files}.items():
        project.write(name, text)
    git(path, "init -qb main", "add .", "commit -qm App")
    return project


def findings(outcome):
    (gate,) = outcome.summary["gates"]
    return sorted((new["finding"]["severity"], new["finding"]["problem"]) for new in gate["findings"])


def test_a_new_form_and_an_old_one_that_save_nothing_and_a_button_that_fails(tmp_path):
    source = changed(
        TAGS,
        ("show(await api('POST', 'tags', { name }));", ""),
        append="""
section.append(make('button', { onclick: () => api('GET', 'crash').catch(() => toast('No luck.')) }, 'Count tags'));
document.querySelector('#add').onclick = () => edit('New note', '', async () => {});""",
    )
    server = changed(
        (APPS / "pinboard/server.py").read_text(),
        (
            "        body = json",
            '        if kind == "crash":\n            return self.answer(500, {})\n        body = json',
        ),
    )
    outcome = pull_request(repository(tmp_path, "pinboard", **{"server.py": server}), **{"feature.js": source})
    assert findings(outcome) == [
        ("blocker", "A form of the host no longer creates anything."),
        ("blocker", "GET /api/crash answered 500"),
        ("blocker", "To create has no effect: nothing was saved."),
    ], outcome.output
    assert (outcome.status, "screens new or changed; " in outcome.output) == (1, True)


BREAKS = {
    "an old button throws": (
        "if (location.pathname === '/about') document.querySelector('#toast').remove();",
        "button “Show hours” now fails: Cannot read properties of null (reading 'replaceChildren')",
    ),
    "the only link is gone": (
        "document.querySelector('[href$=about]').remove();",
        "The link “About” is gone, and no other leads to /about.",
    ),
    "a style hides every page": (
        "document.head.append(make('style', {}, 'main { display: none }'));",
        "A page that had content is blank.",
    ),
    "an old filter lets too much through": (
        "app.matching = () => packets.filter((packet) => !state.kind || packet.kind === state.kind || !packet.id);",
        "“Leaf” shows “Amaranth red”, where that column says otherwise.",
    ),
}


@pytest.mark.parametrize("name", BREAKS)
def test_breaking_the_base_is_one_finding(tmp_path, name):
    source, problem = BREAKS[name]
    outcome = pull_request(repository(tmp_path, "seedbank"), "-k", "host_still or exception", **{"feature.js": source})
    assert (outcome.status, findings(outcome)) == (1, [("major" if "filter" in name else "blocker", problem)]), (
        outcome.output
    )


def test_a_page_whose_new_content_stands_in_its_header_is_not_blank(tmp_path):
    project = repository(
        tmp_path, "pinboard", **{"index.html": '<main><p>Soon</p></main><script src="feature.js"></script>'}
    )
    source = "document.body.innerHTML = '<header><h1>Chores</h1><p>None today</p></header>';"
    outcome = pull_request(project, "-k", "host_still", **{"feature.js": source})
    assert (outcome.status, findings(outcome)) == (0, []), outcome.output


def test_a_finding_under_the_severity_is_told_and_passes(tmp_path):
    project = repository(tmp_path, "pinboard")
    faint = {"host.css": "main > p { color: #cccccc; }"}
    outcome = pull_request(project, "-k", "axe", "--pxbench-gate-severity=Blocker", **faint)
    assert (outcome.status, [severity for severity, _ in findings(outcome)]) == (0, ["major"]), outcome.output
    assert "and 1 under the severity blocker" in outcome.output
    refused = project.run(*GATE, "--pxbench-gate-severity=high")
    assert (refused.status, "Give blocker, major or any" in refused.output) == (4, True)


@pytest.mark.sweep
def test_an_app_that_reads_by_post_is_held_to_the_same(tmp_path):
    project = repository(tmp_path, "shelf", **{"design.js": f"export default {json.dumps({'data': 'rpc'})};"})
    harm = """document.body.insertAdjacentHTML('beforeend',
        '<input><img src="data:," width=20 height=20><p style="width: 900px">Wide words</p>');"""
    outcome = pull_request(project, "-k", "axe or phone", **{"feature.js": harm})
    found = [new["item"] for new in outcome.summary["gates"][0]["findings"]]
    assert sorted(found) == ["common/fits_a_phone", "common/passes_axe", "common/passes_axe"], outcome.output


SEARCH = """
let columns = ['name', 'kind'];
const sought = make('input', { type: 'search', oninput: draw });
const has = (text) => text.toLowerCase().includes(sought.value.trim().toLowerCase());
app.matching = () => packets.filter((row) => columns.some((name) => has(row[name])));
app.onPacket = (packet) => (packet.kind === 'Pod' ? [button('Shell it', () => shell())] : []);
let shell = () => toast('Shelled.');
tools.append(labelled('Search', sought));
"""


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("change", "problem"),
    [("columns = ['name'];", "A search for “Herb” no longer finds"), ("shell = () => {};", "no longer does anything")],
)
def test_what_only_some_rows_show_is_checked_too(tmp_path, change, problem):
    project = repository(tmp_path, "seedbank", **{"feature.js": SEARCH})
    outcome = pull_request(project, "-k", "host_still", **{"feature.js": change})
    assert [problem in found for _, found in findings(outcome)] == [True], outcome.output


@pytest.mark.sweep
def test_a_search_that_finds_nothing_is_stopped_though_an_old_control_cannot_be_pressed(tmp_path):
    covered = """tools.append(make('span', { style: 'position: relative' }, button('Tips', () => toast('Sow early.')),
        make('span', { style: 'position: absolute; inset: 0' })));
    const clear = button('Show all', () => ((sought.value = ''), clear.remove(), draw()));
    sought.addEventListener('input', () => tools.append(clear));"""
    project = repository(tmp_path, "seedbank", **{"feature.js": SEARCH + covered})
    change = "app.matching = () => (sought.value ? [] : packets);"
    outcome = pull_request(project, "-k", "host_still", **{"feature.js": change})
    (fix,) = project.command("findings", outcome.folder, "--json").json["findings"]
    assert fix["problem"].startswith("The host's search no longer narrows its list to"), outcome.output
    replay = "replay", fix["id"], f"--run={outcome.folder}", "--json"
    assert project.command(*replay).json["result"] == "still there"
    project.write("feature.js", SEARCH + covered)
    assert project.command(*replay).json["result"] == "fixed"
