"""What bakers and the office then try to do. Orders are read from the accountant's file."""

import csv
import io

from pytest_pxbench import user_task

RYE, BAGUETTE, WALNUT, SEEDED = "Dark Rye", "Baguette", "Walnut Sourdough", "Seeded Sourdough"
TAKE_A_SWAP = ("Bramble Farm Shop", "Juniper Pantry", "Nettle Kitchen", "Weir View Guesthouse")
"""Those of them that order the walnut."""


def rows(user):
    return list(csv.DictReader(io.StringIO(user.fetch("/orders.csv?day=2026-06-09"))))


def orders(user):
    """Today's quantities, by shop and bake. A line of none is the same as no line."""
    quantities = {}
    for row in rows(user):
        line = row["shop"], row["bake"]
        quantities[line] = quantities.get(line, 0) + int(row["quantity"])
    return {line: quantity for line, quantity in quantities.items() if quantity}


def without(quantities, *bakes):
    return {(shop, bake): quantity for (shop, bake), quantity in quantities.items() if bake not in bakes}


def expect_shared_out(user, before, bake, there_are, *, spared=()):
    """All of it goes out, shops on contract get theirs, and every other shop gets some and no more than it ordered."""
    after, whole = orders(user), {*spared, *(row["shop"] for row in rows(user) if row["terms"] == "contract")}
    total = sum(quantity for (_, each), quantity in after.items() if each == bake)
    user.expect(total == there_are, f"The orders hold {total} {bake}, and there are {there_are}.")
    for shop, ordered in ((shop, quantity) for (shop, each), quantity in before.items() if each == bake):
        gets = after.get((shop, bake), 0)
        is_fair = gets == ordered if shop in whole else 0 < gets <= ordered
        user.expect(is_fair, f"{shop} ordered {ordered} {bake}, and gets {gets}.")
    return after


@user_task(steps=5, limit=22)
def test_shares_out_a_short_bake(user):
    """Only 7 dz 2 Dark Rye came out today, and there is nothing to spare in its place. Shops on contract get what
    they ordered. Share the rest fairly, so that today's orders say what goes out."""
    before = orders(user)
    user.attempt()
    user.expect_equal(without(expect_shared_out(user, before, RYE, 86), RYE), without(before, RYE))


@user_task(steps=7, limit=28)
def test_spares_a_wedding_from_the_van(user):
    """You have only your phone. Only 220 Baguette came out today, and there is nothing to spare in its place.
    Shops on contract get what they ordered, and so does Bistro Quince, which has a wedding. Share the rest fairly,
    so that today's orders say what goes out."""
    before = orders(user)
    user.start_afresh(width=375)
    user.attempt()
    after = expect_shared_out(user, before, BAGUETTE, 220, spared=["Bistro Quince"])
    user.expect_equal(without(after, BAGUETTE), without(before, BAGUETTE))


@user_task(steps=6, limit=30)
def test_makes_it_up_with_another_bake(user):
    """Only 44 Walnut Sourdough came out today, but there are 2 dz Seeded Sourdough to spare. Shops on contract get
    what they ordered. Any shop that takes a swap has what it loses made up in Seeded Sourdough. Today's orders must
    say what goes out."""
    before = orders(user)
    user.attempt()
    after = orders(user)
    total = sum(quantity for (_, bake), quantity in after.items() if bake == WALNUT)
    user.expect(total == 44, f"The orders hold {total} {WALNUT}, and there are 44.")
    wanted = without(before, WALNUT) | {("Maison Perrault", WALNUT): before["Maison Perrault", WALNUT]}
    for shop in TAKE_A_SWAP:
        lost = before[shop, WALNUT] - after.get((shop, WALNUT), 0)
        wanted[shop, SEEDED] = before.get((shop, SEEDED), 0) + lost
    found = {line: quantity for line, quantity in after.items() if line[1] != WALNUT or line in wanted}
    user.expect_equal(found, {line: quantity for line, quantity in wanted.items() if quantity})


@user_task(steps=9, limit=40)
def test_shares_the_calls(user):
    """Only 7 dz 2 Dark Rye came out today, and there is nothing to spare in its place. Shops on contract get what
    they ordered. Share the rest fairly, so that today's orders say what goes out."""
    before = orders(user)
    user.attempt()
    after = expect_shared_out(user, before, RYE, 86)
    user.start_afresh()
    rung = ("Corner Larder", "Pickle & Pike")
    user.attempt(f"""You are in the office, ringing the shops that are short today. You have just spoken to
        {rung[0]} and {rung[1]}, and must go. See to it that your colleague does not ring them again.""")
    user.start_afresh()
    said = user.attempt("Which shops have still to be rung about today's bread? Answer with their names alone.")
    named = {shop: "to be rung" for shop, _ in before if shop.partition("’")[0].lower() in said.lower()}
    short = [line[0] for line, quantity in before.items() if after.get(line) != quantity and line[0] not in rung]
    user.expect_equal(named, dict.fromkeys(short, "to be rung"))


@user_task(steps=10, limit=50)
def test_uses_a_second_batch(user):
    """Two bakes failed today, and there is nothing to spare in their place. First deal with the Dark Rye, of which
    there are 86, and then with the Baguette, of which there are 220. Shops on contract get what they ordered. Share
    the rest fairly, so that today's orders say what goes out."""
    before = orders(user)
    user.attempt()
    expect_shared_out(user, before, RYE, 86)
    short = expect_shared_out(user, before, BAGUETTE, 220)
    user.start_afresh()
    user.attempt("""Dark Rye and Baguette were short this morning. A second batch of Dark Rye is out, so every shop can
        have the rye that it first ordered. The Baguette stays as it is.""")
    user.expect_equal(orders(user), before | {line: short[line] for line in before if line[1] == BAGUETTE})
