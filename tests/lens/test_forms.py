"""Lens's forms, as people really send them: twice, on their defaults, and from pages that have gone stale."""

import httpx
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow
BUILD = "runs/run-1/tags/dir-it/e1"
ITEM = f"{BUILD}/items/own/works.html"


def reviews(project):
    return sorted(project.path.glob("run 1/builds/tags/dir-it/e1/reviews/*.json"))


def fill(page, author, score=None):
    if score:
        page.get_by_label("Decision").select_option(score)
    page.get_by_label("Your name").fill(author)
    page.get_by_label("Reason").fill(f"Seen by {author}.")


def test_a_double_click_records_one_review(project, lens, page):
    page.goto(f"{lens}/{ITEM}")
    fill(page, "first", "0.25")
    form = page.locator("form").evaluate("form => Object.fromEntries(new FormData(form))")
    with httpx.Client(trust_env=False, timeout=60) as client:
        replies = [client.post(page.url, data=form, headers={"Origin": lens}) for _ in range(2)]
    assert ([reply.status_code for reply in replies], len(reviews(project))) == ([303, 303], 1)


def test_a_second_review_on_its_default_upholds_the_first(project, lens, page):
    page.goto(f"{lens}/{ITEM}")
    for author, score in (("first", "0.25"), ("second", None)):
        fill(page, author, score)
        page.get_by_role("button", name="Record review").click()
        expect(page.get_by_text(f"Seen by {author}.")).to_be_visible(timeout=60_000)
    expect(page.get_by_text("1.00 (reviewed: 0.25)")).to_be_visible()


@pytest.mark.parametrize("view", [ITEM, "runs/run-1/queue.html"])
def test_a_review_from_a_stale_page_is_held_back_with_its_words(project, lens, page, view):
    page.goto(f"{lens}/{view}")
    fill(page, "late")
    earlier = "--build=dir-it", "--item=own/works", "--score=0.25", "--author=first", "--reason=Creating fails."
    assert project.command("review", "run 1", *earlier).status == 0
    page.get_by_role("button", name="Record review").click()
    expect(page.get_by_role("alert")).to_contain_text("reviewed since the page was loaded")
    expect(page.get_by_text("Creating fails.")).to_be_visible()
    expect(page.get_by_label("Reason")).to_have_value("Seen by late.")
    assert len(reviews(project)) == 1


def test_stop_on_a_stale_page_leaves_the_other_build_running(lens, page):
    other = page.context.new_page()
    for tab, build in ((page, BUILD), (other, "runs/run-1/tags/nop/e1")):
        tab.goto(f"{lens}/{build}/index.html")
        tab.get_by_role("button", name="Open this build").click()
        address = tab.get_by_role("status").get_by_role("link").get_attribute("href")
    page.get_by_role("button", name="Stop this build").click()
    expect(page.get_by_role("button", name="Open this build")).to_be_visible()
    assert "Team pinboard" in httpx.get(address, trust_env=False).text
