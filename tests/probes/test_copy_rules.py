import pytest

from pytest_pxbench.probes.copy_rules import HouseCase, is_a_code, row_labels
from pytest_pxbench.records.view import Control, Text, View

LOWER = ("keep", "leave", "new shop", "change", "strike", "take back", "day before", "sign out", "2 orders")
DATA = ("Dark Rye", "Café Lumen")


@pytest.mark.parametrize(
    ("text", "breaks"),
    [("Share out", True), ("5 Calls", True), ("share out", False), ("Dark Rye to spare", False), ("CSV file", False)],
)
def test_a_host_in_lower_case_allows_capitals_only_in_names(text, breaks):
    assert bool(HouseCase({"control": LOWER, "data": DATA}).breach("control", text)) is breaks


def test_a_few_labels_in_lower_case_make_no_habit():
    house = HouseCase({"control": (*LOWER, "Save changes", "Create label", "Remove task")})
    assert (house.breach("control", "Share out"), house.breach("control", "share out")) == (None, None)


@pytest.mark.parametrize(
    ("role", "words", "are_labels"),
    [
        ("button", "Lend Lend Lend", True),
        ("button", "Lend Mend Lend Mend Lend Mend", True),
        ("button", "Saws Saws Saws Drills", False),
        ("button", "Saws Saws", False),
        ("link", "Saws Saws Saws", False),
    ],
)
def test_only_buttons_that_every_row_has_are_held_to_the_letter_case(role, words, are_labels):
    shown = list(enumerate(words.split()))
    alike = {"kind": "k", "component": "c", "siblings": 1, "group": 0, "place": "content"}
    view = View(
        address="/",
        page="/",
        texts=[Text(id=n, text=word, kind="control", component="c", in_row=True) for n, word in shown],
        controls=[Control(id=n, role=role, name=word, literal=word, **alike) for n, word in shown],
    )
    assert bool(row_labels(view)) is are_labels


@pytest.mark.parametrize(
    ("cells", "is_code"),
    [(["in_progress"], True), (["IN_PROGRESS"], True), (["in_progress", "In progress"], False), (["ana_ruiz"], False)],
)
def test_a_code_counts_only_in_place_of_a_label_that_the_app_has(cells, is_code):
    texts = [Text(id=n, text=text, kind="text", component="", in_row=True) for n, text in enumerate(cells)]
    assert is_a_code(texts[0], View(address="/", page="/", texts=texts), {"Booked", "In progress"}) == is_code
