"""Numbers and dates are read as apps write them."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_pxbench.exploration import values
from pytest_pxbench.exploration.forms import example_in
from pytest_pxbench.exploration.screens.changes import renamed
from pytest_pxbench.records.table import Row

DAYS = st.dates(date(1990, 1, 1), date(2090, 1, 1))
DATE_FORMATS = ("%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%y", "%a, %d %b %Y", "%B %d, %Y at 10:30", "%Y年%m月%d日")


def english(cents):
    return f"${cents / 100:,.2f}"


def german(cents):
    return f"{cents / 100:,.2f} €".translate(str.maketrans(",.", ".,"))


@given(cents=st.integers(0, 10**11), write=st.sampled_from([english, german]))
def test_an_amount_is_read_back(cents, write):
    assert cents / 100 in values.numbers(write(cents))


@given(day=DAYS, written=st.sampled_from(DATE_FORMATS))
def test_a_date_is_read_back(day, written):
    assert day in values.days(day.strftime(written)) or (written.endswith("y") and day.year < 2000)


@given(cents=st.lists(st.integers(0, 10**8), min_size=3), write=st.sampled_from([english, german]))
def test_sorted_amounts_are_in_order(cents, write):
    assert any(map(values.is_monotone, values.readings([write(each) for each in sorted(cents)])))


@given(st.text())
def test_any_text_can_be_read(text):
    assert values.same(text, text)
    assert len(values.days(text)) <= 2
    assert len(values.numbers(text)) <= 2


@pytest.mark.parametrize("cells", [["500 g", "2 kg", "3 kg"], ["A-10", "A-9", "B-1"], ["Bolt M6", "Bolt M8", "Nut M4"]])
def test_mixed_units_codes_and_names_are_no_amounts(cells):
    assert values.readings(cells) == []


@pytest.mark.parametrize("text", ["Maria Lopez +1 4155550123", "9999-12-31", "31.02.2025"])
def test_what_only_looks_like_a_date_is_none(text):
    assert values.days(text) == set()


@pytest.mark.parametrize(
    ("hint", "example"),
    [
        ("TT.MM.JJJJ", "04.03.2035"),
        ("Due (mm/dd/yyyy)", "03/04/2035"),
        ("z. B. 12,50", "12,50"),
        ("Address line 2", None),
    ],
)
def test_a_hint_gives_a_value_in_its_format(hint, example):
    assert example_in(hint) == example


@pytest.mark.parametrize(
    ("name", "in_the_other_row"),
    [("Edit Paint hull for Osprey", "Edit Osprey mast for Tern"), ("Delete Osprey", "Delete Tern"), ("Edit", "Edit")],
)
def test_a_controls_name_may_quote_several_cells_of_its_row(name, in_the_other_row):
    one = Row(id=1, cells=["Osprey", "Paint hull", "Edit"], label="Osprey")
    other = Row(id=2, cells=["Tern", "Osprey mast", "Edit"], label="Tern")
    assert renamed(name, one, other) == in_the_other_row
