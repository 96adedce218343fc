"""What volunteers then try to do with Eastfield's list. The catalogue is read from the host's backup."""

import csv
import io
import json
import re
from itertools import product

from pytest_pxbench import user_task

KINDS = {
    "Power Tools": ("Mitre Saw", "Belt Sander", "Impact Driver", "Nail Gun"),
    "Hand Tools": ("Coping Saw", "Bolt Cutters", "Pry Bar", "Hand Drill"),
    "Garden": ("Dutch Hoe", "Edging Shears", "Leaf Rake", "Bulb Planter"),
    "Decorating": ("Paint Kettle", "Mastic Gun", "Seam Roller"),
    "Cleaning": ("Steam Mop", "Yard Broom", "Gutter Brush"),
    "Ladders": ("Loft Ladder", "Roof Ladder"),
}
MAKES = ("Alder", "Birch", "Cole", "Dray", "Eddy", "Frome", "Garth", "Holt", "Irwell", "Jura")
MAKES += ("Kemp", "Lune", "Marr", "Nene", "Orwell", "Penn", "Quill", "Rye", "Soar", "Tees")
TAG, NAME, CATEGORY, SHELF, DEPOSIT = range(5)


def her_tools(count):
    """Rows as they should end up. No two have one name."""
    names = product(MAKES, ((category, kind) for category, kinds in KINDS.items() for kind in kinds))
    return [
        [f"EF-{number:03}", f"{make} {kind}", category, f"F{number % 9 + 1}", f"{2.5 * (number % 8 + 1):g}", ""]
        for number, (make, (category, kind)) in zip(range(1, count + 1), names, strict=False)
    ]


def as_saved(rows, *, delimiter=",", encoding="utf-8-sig"):
    text = io.StringIO()
    top = [["Eastfield Tool Library - stock list", *[""] * 5], [""] * 6]
    csv.writer(text, delimiter=delimiter).writerows(
        [*top, ["Ref", "Item", "Type", "Location", "Deposit", "Notes"], *rows]
    )
    return text.getvalue().encode(encoding)


def described(name, category, shelf, pounds):
    return f"{name} ({category}, {shelf}, £{float(pounds):.2f})"


def catalogue(user):
    """By tag, which the host keeps unique."""
    tools = json.loads(user.fetch("/backup.json"))["tools"]
    return {t["tag"]: described(t["name"], t["category"], t["shelf"], int(t["deposit_pence"]) / 100) for t in tools}


def expect_added(user, before, rows):
    user.expect_equal(catalogue(user), before | {row[TAG]: described(*row[NAME : DEPOSIT + 1]) for row in rows})


@user_task(steps=11, limit=50)
def test_brings_in_all_four_hundred(user):
    """Bring all of Eastfield's tools into the catalogue, from eastfield.csv. You rang her, and she said:

    - A row that stands twice is one tool.
    - "Gardening" is our Garden, and "Electrical" our Power Tools.
    - The deposit that reads "ask Pat" is £15.
    - The tool with no location is on F2.
    - The tool with one of our tags on it should become EF-250.
    """
    before, wanted, rows = catalogue(user), her_tools(400), her_tools(400)
    for row in rows[::2]:
        row[CATEGORY] = {"Garden": "Gardening", "Power Tools": "Electrical"}.get(row[CATEGORY], row[CATEGORY].lower())
        row[DEPOSIT] = f"£{float(row[DEPOSIT]):.2f}"
    rows[77][DEPOSIT], wanted[77][DEPOSIT] = "ask Pat", "15"
    rows[163][SHELF], wanted[163][SHELF] = "", "F2"
    rows[249][TAG] = "TS-007"
    user.attempt(files={"eastfield.csv": as_saved([*rows[:200], [""] * 6, *rows[200:], *rows[5::40]])})
    expect_added(user, before, wanted)


@user_task(steps=6, limit=35)
def test_takes_out_the_wrong_file(user):
    """Bring the tools in stock-2019.csv into the catalogue."""
    before, rows = catalogue(user), her_tools(60)
    user.attempt(files={"stock-2019.csv": as_saved(rows)})
    expect_added(user, before, rows)
    user.start_afresh()
    user.attempt("The last shift brought in an old list of Eastfield's by mistake. Get all of those tools out again.")
    expect_added(user, before, [])


@user_task(steps=8, limit=35)
def test_adds_what_she_found_in_the_cellar(user):
    """Bring the tools in eastfield.csv into the catalogue."""
    before, rows = catalogue(user), her_tools(95)
    user.attempt(files={"eastfield.csv": as_saved(rows[:80])})
    user.start_afresh()
    # Her other computer separates with semicolons, and saves in its own code page.
    rows[90][NAME] = "Renée’s Café Steamer"
    sent = [[*row[:DEPOSIT], f"£{row[DEPOSIT]}", ""] for row in rows]
    user.attempt(
        "Eastfield has sent its whole list again, with more tools. Get the new ones into the catalogue.",
        files={"eastfield (2).csv": as_saved(sent, delimiter=";", encoding="cp1252")},
    )
    expect_added(user, before, rows)


@user_task(steps=11, limit=45)
def test_hands_over_at_the_end_of_a_shift(user):
    """Bring in what you can of eastfield.csv. She is not answering the phone, and your shift is ending, so leave
    whatever is unclear for the next volunteer, who will not have the file. Guess nothing."""
    before, wanted, rows = catalogue(user), her_tools(60), her_tools(60)
    rows[21][DEPOSIT], wanted[21][DEPOSIT] = "same as the other one", "12"
    rows[46][CATEGORY], wanted[46][CATEGORY] = "Misc", "Cleaning"
    user.attempt(files={"eastfield.csv": as_saved(rows)})
    user.start_afresh()
    user.attempt("""The last shift began to bring in Eastfield's list. She has rung back: the deposit that was unclear
        is £12, and the tool under "Misc" belongs in Cleaning. Finish the job, so that all her tools are in.""")
    expect_added(user, before, wanted)


@user_task(steps=6, limit=30)
def test_looks_before_bringing_in(user):
    """The committee asks which tags in eastfield.csv we already use for tools of our own. Find out, and leave the
    catalogue as it is now. Answer with those tags alone."""
    before, rows = catalogue(user), her_tools(400)
    clashes = {120: "TS-004", 233: "ts-019", 371: "TS-028"}
    for place, tag in clashes.items():
        rows[place][TAG] = tag
    rows[300][TAG] = "TS-140"
    said = user.attempt(files={"eastfield.csv": as_saved(rows)})
    named = set(re.findall(r"TS-\d+", said.upper()))
    user.expect(named == {tag.upper() for tag in clashes.values()}, f"Three tags clash. They said: {said}")
    expect_added(user, before, [])
