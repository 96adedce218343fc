"""A judge can do whatever scripts can."""

import json

import pytest

from tests.support.judges import calls, files, in_turn, judged
from tests.support.project import TAGS, Project, changed
from tests.support.providers import Providers

pytestmark = pytest.mark.slow
MORE = """
const said = make('p'), say = (text) => () => { said.textContent = typeof text === 'string' ? text : text() };
const widget = make('div'), frame = make('iframe', { title: 'Inner' }), file = make('input', { type: 'file' });
widget.attachShadow({ mode: 'open' }).append(make('button', { onclick: say('The shadow heard.') }, 'In a shadow'));
frame.srcdoc = `<button onclick="this.after('The frame heard.')">In a frame</button>`;
file.onchange = async () => say(`Read ${await file.files[0].text()}`)();
const card = make('p', { draggable: true }, 'A card');
const tray = make('p', { ondragover: (event) => event.preventDefault(), ondrop: say('It was dropped.') }, 'A tray');
section.append(said, widget, frame, card, tray,
  make('button', { onclick: () => file.click() }, 'Import'),
  make('a', { href: 'data:text/csv,name%0AOtter', download: 'all.csv' }, 'Export'),
  make('button', { onclick: say(() => `Named ${prompt('Which?')}`) }, 'Ask'),
  make('button', { onclick: say(() => (confirm('Sure?') ? 'Gone' : 'Kept after all')) }, 'Empty'),
  make('p', {}, `Seen by ${localStorage.who}`));
document.body.style.paddingBottom = '3000px';
onscroll = () => scrollY > 2500 && say('At the very end.')();
"""
ACCOUNTS = """
const door = (name) => make('button', { onclick: () => { localStorage.who = name } }, name);
document.body.append(door('Ana'), door('Ben'));
"""
STEPS = {
    "shadow root": (("click", {"target": "In a shadow"}), "The shadow heard."),
    "frame": (("click", {"target": "In a frame"}), "The frame heard."),
    "drag": (("drag", {"target": "A card", "onto": "A tray"}), "It was dropped."),
    "upload": (("upload", {"target": "Import", "text": "name,Stoat"}), "Read name,Stoat"),
    "download": (("click", {"target": "Export"}), "Downloaded all.csv:\nname\nOtter"),
    "prompt": (("click", {"target": "Ask", "answer": "Vole"}), "Named Vole"),
    "decline": (("click", {"target": "Empty", "how": "decline"}), "Kept after all"),
    "scroll": (("scroll", {}), "At the very end."),
    "onward": (("navigate", {"address": "/?later"}), "At /?later "),
    "back": (("navigate", {"address": "back"}), "At / "),
    "second account": (("use_browser", {"which": "other_account"}), "Seen by Ben"),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    accounts = 'sign_in = [{ click = "Ana" }, { goto = "/" }]\nsecond_sign_in = [{ click = "Ben" }, { goto = "/" }]\n'
    project = Project(tmp_path_factory.mktemp("gestures")).with_scenario(judged("works"), ["create"], accounts)
    host = project.scenario / "host/host.js"
    host.write_text(host.read_text() + ACCOUNTS)
    with Providers(in_turn(*(calls(call) for call, _ in STEPS.values()), files("1.0"))) as providers:
        outcome = project.run(project.build("it", TAGS + MORE), "--pxbench-judge=claude-sonnet-5-5", env=providers.env)
    assert (outcome.status, providers.violations) == (0, []), outcome.output
    log = json.loads(next(outcome.folder.rglob("works/anthropic.json")).read_text())["log"]
    return dict(zip(STEPS, (call["result"] for call in log), strict=False))


@pytest.mark.parametrize("name", STEPS)
def test_the_judge_is_told_what_it_did(results, name):
    assert STEPS[name][1] in results[name]


def test_entries_are_added_though_the_first_way_in_goes_with_the_empty_list(project, providers):
    renamed = "function show(tags) {\n  add.textContent = tags.length ? 'Add another' : 'Create label';"
    build = project.with_scenario(judged("works"), ["create"]).build(
        "it", changed(TAGS, ("function show(tags) {", renamed))
    )
    providers.script = in_turn(calls(("add_entries", {"names": ["Otter", "Stoat", "Vole"]})), files("1.0"))
    project.run(build, "--pxbench-judge=claude-sonnet-5-5", env=providers.env)
    (told,) = providers.requests[-1].results
    assert [name for name in ("Otter", "Stoat", "Vole") if name not in told] == [], told
