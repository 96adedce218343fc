"""The rendered Allure report, as a person uses it."""

import hashlib
import json

from playwright.sync_api import expect


def attachments(step):
    return [*step.get("attachments", ()), *(each for inner in step.get("steps", ()) for each in attachments(inner))]


def open_every_attachment(page, folder):
    """Fails unless each shows its picture or its text. Returns how many there are."""
    opened = 0
    for path in sorted((folder / "allure-results").glob("*-result.json")):
        result = json.loads(path.read_text())
        if not (owed := attachments(result)):
            continue
        address = hashlib.md5(result["uuid"].encode()).hexdigest()
        page.goto(f"{(folder / 'report' / 'index.html').as_uri()}#{address}/attachments")
        expect(page.get_by_test_id("test-result-fullname")).to_have_text(result["fullName"])
        rows = page.get_by_test_id("test-result-attachment")
        expect(rows).to_have_count(len(owed))
        for row in rows.all():
            header = row.get_by_test_id("test-result-attachment-header")
            header.get_by_role("button").first.click()
            if "image/" in header.inner_text():
                expect(row.locator("img")).not_to_have_js_property("naturalWidth", 0)
            else:
                expect(row.locator("pre")).not_to_be_empty()
            opened += 1
    return opened
