"""Laws are functions of what was seen. Each of these is told apart from the fair design that it resembles."""

import pytest

from pytest_pxbench.flows import (
    arithmetic,
    bulk,
    create,
    edit,
    every_list,
    every_read,
    every_write,
    export,
    paginate,
    reorder,
    search,
    sort,
)
from pytest_pxbench.flows import filter as filtering
from pytest_pxbench.flows.consequences import without_consequences
from pytest_pxbench.flows.law import breach
from pytest_pxbench.records.effects import Effect, SavedFile
from pytest_pxbench.records.table import Row, Table
from pytest_pxbench.records.trace import Visit
from pytest_pxbench.records.view import Control, Field, Text, View


def page(*lines, says=(), ticked=(), saves=None, headers=(), groups=1):
    rows = [
        Row(id=n, cells=line.split("|"), label=line.split("|")[0], ticked=n in ticked) for n, line in enumerate(lines)
    ]
    view = View(address="/", page="/", texts=[Text(id=0, text=text, kind="text", component="") for text in says])
    effect = Effect(downloads=[SavedFile(name="a.csv", text=saves)] if saves else [])
    return Visit(steps=(), view=view, effect=effect, table=Table(key="k", rows=rows, headers=headers, groups=groups))


@pytest.mark.parametrize(
    ("cells", "is_wrong"),
    [
        ("1 10 11 2 3", True),
        ("1 2 3 10 11", False),
        ("01.12.2024 02.01.2025 03.11.2023", True),
        ("03.11.2023 01.12.2024 02.01.2025", False),
        ("Zoe adam bob", True),
        ("Ärger Birne Zug", False),
        ("High High Medium Low Low", False),
    ],
)
def test_a_column_is_ordered_as_its_values_are(cells, is_wrong):
    rows = [f"Row {n}|{cell}" for n, cell in enumerate(cells.split())]
    assert bool(sort.the_column_is_in_order.check("1", page(*rows))) == is_wrong


@pytest.mark.parametrize(("says", "is_wrong"), [("1–3 of 4", True), ("1–3 of 3", False), ("As of 01.03.2025", False)])
def test_only_a_range_of_rows_says_that_some_are_missing(says, is_wrong):
    whole = page("a", "b", "c", says=[says])
    assert bool(paginate.no_row_is_skipped.check(whole, whole)) == is_wrong


@pytest.mark.parametrize(("shown", "is_wrong"), [("a|Unpaid b|Late c|Late", False), ("a|Unpaid b|Late", True)])
def test_a_filter_may_take_in_a_whole_other_value(shown, is_wrong):
    whole = page("a|Unpaid", "b|Late", "c|Late", "d|Paid")
    found = filtering.it_shows_the_rows_with_that_value.check("Unpaid", "1", whole, page(*shown.split()))
    assert bool(found) == is_wrong


@pytest.mark.parametrize(("price", "is_wrong"), [("19.99", False), ("1999", False), ("19", True)])
def test_an_export_may_count_in_cents(price, is_wrong):
    listing = page("Awl|$19.99", "Bit|$19.99", "Cog|$19.99", headers=["Name", "Price"])
    saved = page(saves="Name,Price\n" + "".join(f"{name},{price}\n" for name in ("Awl", "Bit", "Cog")))
    assert bool(export.it_holds_their_values.check(listing, saved)) == is_wrong


@pytest.mark.parametrize(
    ("before", "after", "is_wrong"),
    [
        ("Never", "just now", False),
        ("Revision 2", "Revision 3", False),
        ("2025-03-04", "2025-03-03", True),
        ("12.50", "12.00", True),
    ],
)
def test_saving_untouched_may_leave_a_stamp(before, after, is_wrong):
    assert bool(edit.saving_untouched_changes_nothing.check(page(f"Awl|{before}"), page(f"Awl|{after}"))) == is_wrong


@pytest.mark.parametrize(("second", "is_wrong"), [("b|old, urgent", False), ("b|old", True)])
def test_a_ticked_row_may_have_had_the_new_value_already(second, is_wrong):
    before, after = page("a|new", second, ticked=(0, 1)), page("a|new, urgent", second)
    assert bool(bulk.every_ticked_row_changes.check(before, before, after, after)) == is_wrong


@pytest.mark.parametrize(("after", "is_wrong"), [("a|- b|Default", False), ("a|- b|-", True)])
def test_a_default_may_move_from_another_row(after, is_wrong):
    assert (
        bool(every_write.the_right_row_changes.check("b", page("a|Default", "b|-"), page(*after.split()))) == is_wrong
    )


@pytest.mark.parametrize(("says", "is_wrong"), [(["Paid 90,75 €"], True), (["Price 90,75 €", "Paid 40,50 €"], False)])
def test_a_price_may_equal_the_payments_until_one_goes(says, is_wrong):
    before = page("Cash|40,50 €", "Card|50,25 €", says=[says[0]])
    assert bool(arithmetic.a_sum_stays_the_sum.check(before, page("Cash|40,50 €", says=says))) == is_wrong


@pytest.mark.parametrize(
    ("shown", "is_wrong"), [("4 Mar 26", True), ("0026-03-04", True), ("4 Mar 2026", False), ("26 Mar, 10:26", False)]
)
def test_a_short_year_may_be_read_as_this_centurys(shown, is_wrong):
    assert bool(create.a_mistyped_year_is_refused.check(page(), page(f"Awl|{shown}"))) == is_wrong


@pytest.mark.parametrize(
    ("language", "things", "is_wrong"), [("en", "tags", True), ("en", "series", False), ("fr", "cours", False)]
)
def test_a_singular_may_end_in_s(language, things, is_wrong):
    def counting(number):
        text = Text(id=0, text=f"{number} {things}", kind="text", component="", new=True)
        return Visit(steps=(), view=View(address="/", page="/", language=language, texts=[text]))

    assert bool(every_list.one_is_no_plural.check("8", counting(8), counting(1))) == is_wrong


@pytest.mark.parametrize(("edited", "is_wrong"), [("r1|Attic|3|$50", True), ("r1|Attic|3|$150", False)])
def test_a_total_follows_its_quantity(edited, is_wrong):
    rows = [f"r{nights}|Attic|{nights}|${nights * 50}" for nights in range(1, 8)]
    assert bool(arithmetic.a_product_follows.check(page(*rows), page(edited, *rows[1:]))) == is_wrong


@pytest.mark.parametrize(
    ("second", "reported"),
    [("Paid", "sort.no_row_is_lost"), ("paid", "sort.no_row_is_lost"), ("Any", "every_read.it_holds_on_every_page")],
)
def test_a_setting_that_the_next_page_drops_is_one_defect(second, reported):
    def set_to(choice):
        field = Field(type="select", shown=choice)
        names = dict.fromkeys(("role", "name", "literal", "kind", "component", "place"), "State")
        control = Control(id=0, siblings=0, group=0, field=field, **names)
        return Visit(steps=(), view=View(address="/", page="/", controls=[control]))

    episodes = [
        every_read.it_holds_on_every_page.on("State", set_to("Paid"), set_to(second)),
        sort.no_row_is_lost.on(page("a", "b"), page("a")),
    ]
    assert [episode.law for episode in without_consequences(episodes) if breach(episode)] == [reported]


@pytest.mark.parametrize(("groups", "is_wrong"), [(1, True), (3, False)])
def test_a_row_may_move_far_to_another_group(groups, is_wrong):
    before, moved = page(*"abcde", groups=groups), page(*"acdbe", groups=groups)
    assert bool(reorder.a_button_moves_one_place.check("b", before, moved)) == is_wrong


@pytest.mark.parametrize(("found", "is_wrong"), [("Café|No notes", False), ("Tea|No notes", True)])
def test_a_result_may_show_more_than_its_row_did(found, is_wrong):
    assert bool(search.odd_text_finds_its_row.check("Café", "0", page("Café", "Tea"), page(found))) == is_wrong


def test_a_row_is_the_same_in_a_reading_with_other_columns():
    before = page("Awl||3", "Bit||4").table.model_copy(update={"columns": ("name", "note", "count")})
    after = page("Awl|3", "Bit|5").table.model_copy(update={"columns": ("name", "count")})
    assert [row.label for row in before.lacking_in(after)] == ["Bit"]
