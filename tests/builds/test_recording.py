"""Files from other hosts are fetched once from a loopback CDN, and replayed once it is gone."""

from contextlib import closing

import pytest

from pytest_pxbench.builds import recording
from pytest_pxbench.builds.recording import Recording
from pytest_pxbench.http_server import LoopbackServer
from tests.support.project import TAGS

FILES = {
    "/cdn.example/site.css?v=2": (
        "text/css",
        "@import 'more.css'; @font-face { font-family: A; src: url(a.eot), url('//fonts.example/a.woff2#x') }",
    ),
    "/cdn.example/more.css": ("text/css", "h1 { letter-spacing: 3px }"),
    "/fonts.example/a.woff2": ("font/woff2", "glyphs"),
    "/cdn.example/words.txt": ("text/plain", "From afar"),
    "/cdn.example/late.js": ("text/javascript", ""),
}


class Cdn(LoopbackServer):
    def __init__(self):
        self.asked = []
        super().__init__(self.answer, 0)

    def answer(self, request):
        self.asked.append(request.target)
        kind, text = FILES.get(request.target, ("text/plain", ""))
        request.reply(200 if request.target in FILES else 404, [("Content-Type", kind)], text.encode())


@pytest.fixture
def cdn(monkeypatch):
    with closing(Cdn()) as server:
        monkeypatch.setenv("PXBENCH_CDN", server.url)
        yield server


def test_a_stylesheet_brings_what_it_names_and_nothing_is_asked_for_twice(tmp_path, cdn):
    files = Recording(tmp_path)
    wanted = [
        "https://cdn.example/site.css?v=2",
        "https://cdn.example/gone.js",
        "https://www.googletagmanager.com/a.js",
    ]
    assert (files.record(wanted), files.record(wanted)) == (True, False)
    assert sorted(cdn.asked) == sorted(["/cdn.example/gone.js", *list(FILES)[:3]])
    assert files.files()["https://fonts.example/a.woff2"].read_text() == "glyphs"
    assert "without https://cdn.example/gone.js, which could not be fetched (HTTP 404)" in list(files.report())[1]


def test_a_font_that_is_out_of_reach_becomes_a_system_font(tmp_path, cdn):
    sheet = Recording(tmp_path).file_for("https://fonts.googleapis.com/css2?family=DM+Sans:wght@400", may_fetch=True)
    assert "font-family: 'DM Sans'" in sheet.read_text()


def test_a_file_over_the_limit_is_refused(tmp_path, cdn, monkeypatch):
    monkeypatch.setattr(recording, "MAX_BYTES", 5)
    assert not Recording(tmp_path).record(["https://cdn.example/words.txt"])
    assert "over the limit of 5 bytes" in Recording(tmp_path).entries()[0].failure


def test_this_machine_is_not_asked(tmp_path, cdn, monkeypatch):
    monkeypatch.delenv("PXBENCH_CDN")
    assert not Recording(tmp_path).record([f"{cdn.url}/cdn.example/words.txt"])
    assert (cdn.asked, "not a public host" in Recording(tmp_path).entries()[0].failure) == ([], True)


FETCH = "import sys, urllib.request as r; open('words.txt', 'wb').write(r.urlopen(sys.argv[1]).read())"
LOOK = '''
@item(Category.RESILIENCE)
def test_look(page, case):
    """The page has what other hosts gave."""
    spacing = page.evaluate("getComputedStyle(document.querySelector('h1')).letterSpacing")
    case.file(score=1, found=f"{spacing} {page.evaluate('fetch(`/words.txt`).then((reply) => reply.text())')}")
'''


@pytest.mark.slow
def test_a_run_records_for_the_users_code_and_only_replays_for_an_agent_s(project, cdn):
    project.with_scenario(LOOK, flows=[], extra='build = "python3 fetch.py $(cat address)"')
    project.write("scenarios/tags/host/fetch.py", FETCH)
    project.write("scenarios/tags/host/address", "https://cdn.example/words.txt")
    page = project.scenario / "host/index.html"
    page.write_text(
        page.read_text().replace("<title>", '<link rel="stylesheet" href="https://cdn.example/site.css?v=2"><title>')
    )
    late = (
        "document.head.append(Object.assign(document.createElement('script'), { src: 'https://cdn.example/late.js' }));"
    )
    own = project.build("own", TAGS + late)
    leaking = "--pxbench-agent=cmd:echo https://cdn.example/secret > address"
    first = project.run(own, leaking, "--pxbench-unchecked")
    assert first.items("dir-own")["look"]["cases"][0]["found"] == "3px From afar", first.output
    assert "It asked for https://cdn.example/secret, which is not recorded." in str(first.summary["cells"][1])
    assert sorted(cdn.asked) == sorted(FILES)
    again = project.run(own, "--pxbench-unchecked", env={"PXBENCH_CDN": "off"})
    assert again.items()["look"]["cases"][0]["found"] == "3px From afar", again.output
