"""Assertions about what a page says, holds, sends and saves."""

import csv
import io
import re
from pathlib import Path

from pytest_pxbench.assertions.watch import Watch, control, same_path


def count_of(watch: Watch, text: str) -> int:
    return [each.casefold() for each in watch.texts].count(text.casefold())


def shape_of(text: str) -> str:
    return re.sub(r"\d+", "0", text).casefold()


def shows(watch: Watch, *texts: str) -> None:
    """The page shows one of these."""
    found = any(text.casefold() in each.casefold() for text in texts for each in watch.texts)
    assert found, f"The page does not show “{texts[0]}”."


def lacks(watch: Watch, *texts: str) -> None:
    """No text of the page is one of these."""
    for text in texts:
        assert not count_of(watch, text), f"The page shows “{text}”."


def does_not_say(watch: Watch, words: str) -> None:
    """These words, in this letter case, are neither on the page nor in a dialog."""
    whole = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)")
    assert not any(map(whole.search, [*watch.texts, *watch.dialogs])), f"The page says “{words}”."


def shows_at_most(watch: Watch, text: str, times: int) -> None:
    """The text shows no more often than that."""
    assert count_of(watch, text) <= times, f"“{text}” shows {count_of(watch, text)} times."


def rows_are_in_order(watch: Watch, ranks: dict[str, int]) -> None:
    """The rows with these names show in the order of their ranks, rising or falling."""
    names = [text for text in dict.fromkeys(watch.texts) if text in ranks]
    shown = [ranks[name] for name in names]
    assert len(shown) > 1, "The rows do not show."
    assert shown in (sorted(shown), sorted(shown, reverse=True)), f"The rows run {', '.join(names[:6])}."


def field_holds(watch: Watch, role: str, name: str, value: str) -> None:
    """The field holds that value."""
    read = "field => (field.selectedOptions?.[0]?.label ?? field.value ?? field.textContent).trim()"
    held = control(watch.page, role, name).evaluate(read)
    assert held == value.strip(), f"“{name}” holds “{held}”, and not “{value}”."


def some_field_holds(watch: Watch, text: str) -> None:
    """What was typed is still in a field."""
    held = watch.page.locator("input, textarea").evaluate_all("fields => fields.map((field) => field.value)")
    assert any(text in each for each in held), f"No field holds “{text}”."


def says_something_new(watch: Watch, *usual: str) -> None:
    """The last step brings a message, other than these."""
    known = set(map(shape_of, [*watch.before, *usual]))
    assert watch.dialogs or any(shape_of(text) not in known for text in watch.texts), "The page says nothing new."


def says_more_under(watch: Watch, heading: str, *usual: str) -> None:
    """After the heading and outside of rows, there is some text other than these."""
    # A lone item or cell may be the message itself.
    rows = " ".join(watch.page.locator("li:not(:only-child), tr:has(th, td + td)").all_text_contents())
    assert heading in watch.texts, f"The page does not show “{heading}”."
    later = watch.texts[watch.texts.index(heading) :]
    known = " ".join(map(shape_of, [*usual, " ".join(rows.split())]))
    assert any(shape_of(text) not in known for text in later), f"Nothing is said under “{heading}”."


def reacts(watch: Watch) -> None:
    """The last step does something."""
    acted = watch.requests or watch.dialogs or watch.downloads or watch.texts != watch.before
    assert acted, "The last step does nothing."


def asks_or_offers_undo(watch: Watch, name: str, undo: str) -> None:
    """The entry is still there, or the browser asked first, or a control offers to bring it back."""
    offered = any(re.search(undo, text, re.IGNORECASE) for text in set(watch.texts) - set(watch.before))
    assert watch.dialogs or offered or count_of(watch, name), f"“{name}” is deleted at once, with no undo."


def has_no_element(watch: Watch, selector: str) -> None:
    """Markup that was typed has not become an element."""
    assert not watch.page.locator(selector).count(), "Markup that was typed is part of the page."


def does_not_throw(watch: Watch, message: str) -> None:
    """That exception is not thrown."""
    assert shape_of(message) not in map(shape_of, watch.errors), f"Uncaught exception: {message}"


def request_succeeds(watch: Watch, method: str, path: str) -> None:
    """That request is not answered with an error."""
    for failure in watch.failures:
        assert not (failure.startswith(f"{method} ") and same_path(path, failure.split()[1])), failure


def saved_records(watch: Watch) -> list[list[str]]:
    assert watch.downloads, "No file is saved."
    text = re.sub(r"^sep=.\n", "", Path(watch.downloads[-1].path()).read_text("utf-8-sig", "replace"))
    separator = max(",;\t", key=text.partition("\n")[0].count)
    return [record for record in csv.reader(io.StringIO(text), delimiter=separator) if any(record)]


def file_has_rows(watch: Watch, least: int, most: int) -> None:
    """The saved file has that many rows under its header."""
    rows = len(saved_records(watch)) - 1
    assert least <= rows <= most, f"The file has {rows} rows, where {least} are due."


def file_parses(watch: Watch) -> None:
    """Every row of the saved file has the header's columns."""
    header, *records = saved_records(watch)
    for record in records[:-1]:  # The last may be a total.
        assert len(record) == len(header), f"The row {record} does not have {len(header)} columns."
