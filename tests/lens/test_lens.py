import re
import socket
from contextlib import closing
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect

from pytest_pxbench.browser.tab import Tab, context_options
from pytest_pxbench.builds.relay import Relay
from pytest_pxbench.exploration.inspection import blames, look_over
from pytest_pxbench.exploration.keyboard import tab_through
from pytest_pxbench.lens.site import Site
from pytest_pxbench.lens.views import paired
from pytest_pxbench.records.screens import Screen
from pytest_pxbench.records.steps import goto
from tests.support.dissent import MARKUP
from tests.support.lens import serving

pytestmark = pytest.mark.slow
BUILD = "runs/run-1/tags/dir-it/e1"
VIEWS = [
    "index.html",
    *(f"runs/run-1/{name}.html" for name in ("all-1", "flags-1", "queue", "none")),
    *(
        f"{BUILD}/{name}.html"
        for name in ("index", "screens", "map", "diff", "logs", "transcript-3", "versus/runs/run-1/tags/nop/e1")
    ),
    *(f"{BUILD}/items/own/{name}.html" for name in ("creates", "works", "works/gemini", "works/gemini/request-2")),
]


def test_three_clicks_to_the_dissenters_400_then_a_review_that_allure_shows(project, lens, page):
    page.goto(lens)
    for name in ("run-1", "flagged", "Step 3"):
        page.get_by_role("link", name=re.compile(name)).first.click()
    expect(page.locator(":target")).to_contain_text("POST /api/tags → 400")
    expect(page.locator(":target img")).to_have_js_property("naturalWidth", 1280)
    page.locator(":target").get_by_text("Raw model request").click()
    expect(page.locator("details[open]")).to_contain_text("# The item: Works")

    page.goto(f"{lens}/runs/run-1/queue.html")
    page.get_by_label("Decision").select_option("0.25")
    page.get_by_label("Cause").select_option("Model")
    page.get_by_label("Your name").fill(" ")
    page.get_by_label("Reason").fill("Creating fails.")
    page.get_by_role("button", name="Record review").click()
    expect(page.get_by_role("alert")).to_contain_text("needs its author")
    page.get_by_label("Your name").fill("A reviewer")
    page.get_by_role("button", name="Record review").click()
    expect(page.get_by_text("Nothing needs a person.")).to_be_visible()

    page.goto((project.path / "run 1/report/index.html").as_uri())
    expect(page.frame_locator("iframe").first.get_by_text("Fix first in dir-it")).to_be_visible()
    page.get_by_text("1.00 (reviewed: 0.25) · Works").click()
    description = page.frame_locator("iframe").first.locator("body")
    expect(description).to_contain_text("0.25 by A reviewer")
    expect(description).to_contain_text(MARKUP)


@pytest.mark.parametrize("scheme", ["light", pytest.param("dark", marks=pytest.mark.sweep)])
def test_every_view_passes_our_own_probes(lens, chromium, scheme):
    port = int(lens.rpartition(":")[2])
    with closing(Relay(lambda _: socket.create_connection(("127.0.0.1", port)))) as relay:
        app = SimpleNamespace(relay=relay, url=relay.url, origin="http://localhost:3000")
        tab, defects = Tab(chromium.new_context(**context_options(app), color_scheme=scheme), app), []
        for view in VIEWS:
            tab.do(goto(f"/{view}"))
            found = look_over(tab, None)
            found += tab_through(
                tab, list({control.component: control for control in tab.look().controls[::-1]}.values())[::-1]
            )
            tab.resize(375)
            tab.look()
            defects += [f"{view}: {each.element} {each.problem}" for each in (*found, *blames(tab, "offScreen"))]
            tab.resize(1280)
        tab.close()
    assert defects == []


def test_markup_stays_text_in_lens_and_in_its_export(project, lens, page):
    assert project.command("lens", "run 1", "--export", "an export").status == 0
    for root in (lens, (project.path / "an export").as_uri()):
        for view in ("diff", "transcript-1", "items/own/works", "items/own/works/gemini"):
            page.goto(f"{root}/{BUILD}/{view}.html")
            assert MARKUP in page.locator("main").text_content()
            assert page.locator("script, img[onerror]").count() == 0
    assert page.locator("form").count() == 0
    page.get_by_role("link", name="Works").click()
    page.get_by_role("link", name="feature.js:1").first.click()
    expect(page.locator(":target")).to_contain_text("const list")


def test_the_transcript_is_searched_across_its_pages_and_the_match_is_marked(lens, page):
    page.goto(f"{lens}/{BUILD}/transcript-1.html?q=FILE-449")
    expect(page.get_by_role("status")).to_contain_text("1 step with")
    expect(page.locator("mark").filter(visible=True)).to_have_text("file-449")


def test_fix_first_leads_to_the_finding_and_the_list_of_runs_to_the_flags(lens, page):
    page.goto(lens)
    page.get_by_role("link", name=re.compile("⚑ 1")).click()
    page.get_by_role("link", name=re.compile(r"^All")).click()
    page.get_by_role("link", name="To create has no effect").click()
    expect(page.get_by_text("pxbench replay")).to_be_visible()
    page.get_by_role("link", name="Diff").click()
    page.get_by_role("navigation", name="Changed files").get_by_role("link", name="feature.js").click()
    expect(page.locator(":target")).to_contain_text("const list")


def test_screens_are_paired_by_the_way_to_them():
    def screens(*ways):
        return [Screen(steps=way.split(" → "), desktop=way, phone="", outline="") for way in ways]

    ours = screens("Open /board", "Open / → Click button “New tag”")
    theirs = screens("Open / → Click button “Add a tag”", "Open /settings → Press Control+k → Press Enter")
    assert paired(ours, theirs) == [(ours[0], None), (ours[1], theirs[0]), (None, theirs[1])]


def test_a_build_whose_app_has_crashed_says_so_and_opens_again(project, page):
    settings = project.scenario / "scenario.toml"
    crashing = "python3 -m http.server $PORT 2>log & until grep -q crash log; do sleep 0.1; done; kill $!; echo Gone"
    settings.write_text(settings.read_text().replace("python3 server.py", crashing))
    with serving(project.path, ".") as lens:
        page.goto(f"{lens}/{BUILD}/index.html")
        page.get_by_role("button", name="Open this build").click()
        page.request.get(page.get_by_role("status").get_by_role("link").get_attribute("href") + "crash")
        while page.get_by_text("It is running").count():
            page.wait_for_timeout(500)
            page.reload()
        expect(page.locator("pre")).to_contain_text("Gone")
        page.get_by_role("button", name="Open this build").click()
        expect(page.get_by_role("status")).to_contain_text("It is running")


def test_opening_a_build_from_another_folder_says_what_to_do(project, page, tmp_path):
    with serving(tmp_path, project.path) as lens:
        page.goto(f"{lens}/{BUILD}/index.html")
        page.get_by_role("button", name="Open this build").click()
        expect(page.get_by_role("alert")).to_contain_text("Run pxbench in the folder where the run was made")


def test_a_build_opens_on_another_origin(lens, page):
    page.goto(f"{lens}/{BUILD}/index.html")
    page.get_by_role("button", name="Open this build").click()
    address = page.get_by_role("status").get_by_role("link").get_attribute("href")
    page.goto(address)
    expect(page.get_by_text("No tags yet")).to_be_visible()
    assert not address.startswith(f"{lens}/")


def test_it_answers_only_its_own_pages_and_serves_only_the_runs(project, lens):
    (project.path / "run 1/evidence/link.txt").symlink_to(project.write("secret.txt", "secret"))
    form = {"build": BUILD, "item": "own/works", "score": "0", "author": "a", "reason": "b"}
    with httpx.Client(base_url=lens, trust_env=False) as client:
        assert client.get("/", headers={"Host": "elsewhere.example"}).status_code == 403
        for origin in ({}, {"Origin": "http://127.0.0.1:1"}):
            assert client.post("/", data=form, headers=origin).status_code == 403
        for path in (
            "evidence/link.txt",
            "evidence/..%2F..%2Fsecret.txt",
            "..%2Fsecret.txt",
            "tags/..%2F/e1/logs.html",
        ):
            assert client.get(f"/runs/run-1/{path}").status_code == 404


def test_a_damaged_record_spoils_only_its_own_view(project):
    for name in ("summary.json", *(f"builds/tags/dir-it/e1/{name}.json" for name in ("transcript", "frozen"))):
        project.write(f"run 1/{name}", '{"torn')
    project.write("other/run.json", "{")
    site = Site([project.path])
    spoiled = {view: status for view in VIEWS if (status := site.page(view).status) != 200}
    assert spoiled == {"runs/run-1/none.html": 404, f"{BUILD}/transcript-3.html": 500}


def test_a_run_that_is_still_going_shows_what_is_waiting(project):
    for name in ("summary.json", "builds/tags/dir-it/e1/cases/own/creates/script.json"):
        (project.path / "run 1" / name).unlink()
    grid = Site([project.path]).page("runs/run-1/all-1.html").content.decode()
    assert (">waiting<" in grid, "Errors (0)" in grid) == (True, True)
    pages = [
        Site([project.path]).page(f"{BUILD}/{name}.html").content.decode() for name in ("index", "items/own/creates")
    ]
    assert [(">waiting<" in each, "error" in each) for each in pages] == [(True, False)] * 2
