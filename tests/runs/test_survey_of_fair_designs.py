"""Designs that look like defects to a script, beside a few that are."""

import pytest

from tests.init.apps import lay_out
from tests.runs.test_survey import survey
from tests.support.project import Project

pytestmark = pytest.mark.slow
SERVER = """
const { existsSync, readFileSync } = require('fs');
require('http').createServer((request, reply) => {
  const send = (status, body) => reply.writeHead(status, { 'Content-Type': 'text/html; charset=utf-8' }).end(body);
  const [path, query] = request.url.split('?');
  if (path === '/api/find') return send(query ? 200 : 422, '[]');
  const dot = Buffer.from('R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==', 'base64');
  if (path === '/photo') return reply.writeHead(200, { 'Content-Type': 'image/gif' }).end(dot);
  if (path === '/broken') return send(500, '<!doctype html><p style="color: #ddd">TypeError: x is not a function');
  const file = `.${path === '/' ? '/index' : path}.html`;
  existsSync(file) ? send(200, readFileSync(file)) : send(404, '');
}).listen(process.env.PORT);
"""
STYLE = """a, button { display: inline-block; padding: 12px } button { border: 1px solid; background: white }
.lifts:hover { transform: translateY(-4px) } .grows:focus { outline: 0; transform: scale(1.2) }
.off { pointer-events: none; opacity: 0.3 } .faint { color: #bbbbbb } .flat { border-width: 0; border-style: outset }"""
LINKS = {
    "/": "Home",
    "/write": "Write",
    "/weather": "Weather",
    "/find?q=all": "Find",
    "/broken": "Reports",
    "/choose": "Choose",
}
PAGES = {
    "index": """<p class="faint">One faint line.</p><h2 class="faint">Another</h2><a class="off" href="#">Previous</a>
<div><button class="lifts" onclick="this.parentNode.after('Opened.')">Open</button
><button class="flat">Flat</button></div>
<button class="grows">Grow</button><button onclick="sheet.hidden = false; sheet.focus(); opener_ = this">Ask</button>
<div id="sheet" hidden tabindex="-1" style="position: fixed; inset: 0; background: #0008"
  onkeydown="if (event.key === 'Escape') this.hidden = true, opener_.focus()">
<div role="dialog" aria-label="Question" style="width: 200px; margin: 200px auto; background: white">
<button onclick="sheet.hidden = true; opener_.focus()">Cancel</button></div></div>""",
    "write": """<div contenteditable role="textbox" aria-label="Text"
onkeydown="if (event.key === 'Tab') event.preventDefault();
if (event.key === 'Escape') this.nextElementSibling.focus()">Words</div><button>Bold</button><button>Italic</button>""",
    "weather": """<p id="sky"></p><script>fetch('https://weather.example/today').catch((error) => {
sky.textContent = error.message; throw error })</script>""",
    "choose": """<p>Lorem ipsum generator</p><button onclick="list.hidden = false"
onkeydown="if (event.key === 'ArrowDown') list.lastChild.className = 'next'">Size</button>
<div id="list" hidden style="position: absolute; background: white"><p style="cursor: pointer">Small</p
><p style="cursor: pointer">Large</p></div>
<div id="picker"></div><script>picker.attachShadow({ mode: 'open' }).innerHTML =
'<style>p { font-family: monospace }</style><p>Pick one</p>'</script>
<label><input type="checkbox"> choose.keepOpen</label>""",
    "find": """<p>Nothing was found.</p><script>fetch(`/api/find${location.search}`)</script>
<pre>raise ValueError("{{ name }}")</pre><a href="/photo">See a photo</a>
<p>Send at most a hundred requests in a minute. If you send more, each is answered with HTTP 429.</p>""",
}


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("fair") / "app")
    links = "".join(f'<a href="{address}">{name}</a>' for address, name in LINKS.items())
    head = f'<!doctype html><html lang="en"><title>Fair</title><style>{STYLE}</style><nav>{links}</nav>'
    pages = {f"{name}.html": f"{head}<main><h1>The {name}</h1>{body}</main>" for name, body in PAGES.items()}
    lay_out(project.path, {"server.js": SERVER, **pages})
    outcome = survey(project, "--", "--pxbench-no-report")
    assert outcome.status == 0, outcome.output
    return outcome.summary["survey"]


def test_only_the_defects_are_found_and_each_cause_once(result):
    found = [
        (each["finding"]["element"], each["finding"]["problem"].rpartition("): ")[2]) for each in result["findings"]
    ]
    assert found == [
        ("", "GET /broken answered 500"),
        ("text “choose.keepOpen”", "shows a translation's key"),
        ("text “One faint line.”, and 1 more", "#bbbbbb on #ffffff is 1.91:1, and needs 4.5:1"),
    ]


def test_a_host_that_is_out_of_reach_is_named(result):
    assert "/weather: What depends on weather.example, which the sandbox does not reach." in result["not_checked"]


REMEMBERS_A_UNIT = """
const walks = ['Alder Wood', 'Beacon Hill', 'Castle Loop', 'Dune Path', 'Eel Brook', 'Fox Ridge'];
const narrow = `fetch('/seen');
  for (const row of rows.rows) row.hidden = !row.innerText.toLowerCase().includes(value.trim().toLowerCase());
  none.hidden = [...rows.rows].some((row) => !row.hidden)`;
let unit = 'km';
require('http').createServer((request, response) => {
  unit = new URL(request.url, 'http://app').searchParams.get('unit') ?? unit;
  const rows = walks.map((name, n) => `<tr><td>${name}<td>${n + 2} ${unit}`).join('');
  response.writeHead(200, { 'content-type': 'text/html' }).end(`<!doctype html><html lang="en"><title>Walks</title>
    <main><h1>Walks</h1><input type="search" aria-label="Search" oninput="${narrow}"> <a href="/?unit=mi">Miles</a>
    <table><thead><tr><th>Walk<th>Length<tbody id="rows">${rows}</table><p id="none" hidden>No walk fits.</p></main>`);
}).listen(process.env.PORT);
"""


def test_a_link_that_stores_a_preference_and_a_request_beside_the_search_mislead_no_law(project):
    lay_out(project.path, {"server.js": REMEMBERS_A_UNIT})
    outcome = survey(project, "--page=/", "--", "--pxbench-no-report", "-k", "searching or flows_")
    result = outcome.summary["survey"]
    assert ("search" in result["flows"], result["findings"]) == (True, []), outcome.output
