import pytest

from pytest_pxbench.probes.copy_rules import HouseCase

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
