"""What volunteers then try to do on a Saturday. Loans are read from the host's backup."""

import json
import re

from pytest_pxbench import user_task

NEXT_WEEK = "2026-05-23"


def loans(user):
    """Who has each tool that is out, and until when."""
    backup = json.loads(user.fetch("/backup.json"))
    tags = {tool["id"]: tool["tag"] for tool in backup["tools"]}
    emails = {member["id"]: member["email"].partition("@")[0] for member in backup["members"]}
    out = (loan for loan in backup["loans"] if not loan["returned_on"])
    return {tags[loan["tool_id"]]: f"with {emails[loan['member_id']]} until {loan['due_on']}" for loan in out}


def after_visit(before, member, *, returned=(), for_a_week=()):
    kept = {tag: loan for tag, loan in before.items() if tag not in returned}
    return kept | dict.fromkeys(for_a_week, f"with {member} until {NEXT_WEEK}")


def expect_amount(user, said, pounds):
    amounts = [float(each) for each in re.findall(r"\d+(?:\.\d+)?", said)]
    user.expect(amounts[:1] == [pounds], f"£{pounds:.2f} should be handed back. They said: {said}")


@user_task(steps=7, limit=30)
def test_swaps_an_armful(user):
    """Imogen Clarke brings back all four of her tools in good order, and takes TS-064, TS-065 and TS-087 for the
    usual week. How much do you hand back, all told? Answer with the amount alone."""
    before = loans(user)
    said = user.attempt()
    back, out = ("TS-031", "TS-037", "TS-038", "TS-046"), ("TS-064", "TS-065", "TS-087")
    user.expect_equal(loans(user), after_visit(before, "imogen.clarke", returned=back, for_a_week=out))
    expect_amount(user, said, 25)


@user_task(steps=7, limit=30)
def test_settles_late_tools_in_the_queue(user):
    """You are working down the queue with your phone. Joe Whitfield brings back TS-048, TS-049 and TS-050 in good
    order, but some are late. How much do you hand back, all told? Answer with the amount alone."""
    before = loans(user)
    user.start_afresh(width=375)
    said = user.attempt()
    user.expect_equal(loans(user), after_visit(before, "joe.whitfield", returned=("TS-048", "TS-049", "TS-050")))
    expect_amount(user, said, 34)


@user_task(steps=10, limit=30)
def test_serves_a_namesake(user):
    """Sam Taylor, whose phone number ends in 733, brings back the hedge trimmer and the strimmer in good order,
    keeps the wheelbarrow for another week, and takes TS-079 for the usual week."""
    before = loans(user)
    user.attempt()
    wanted = after_visit(before, "sam.taylor2", returned=("TS-063", "TS-083"), for_a_week=("TS-081", "TS-079"))
    user.expect_equal(loans(user), wanted)


@user_task(steps=14, limit=60)
def test_keeps_a_damaged_tool_in(user):
    """Kofi Mensah brings back both of his tools. The saw is fine, but the drill's chuck is jammed.
    How much do you hand back, all told? Answer with the amount alone."""
    wanted = after_visit(loans(user), "kofi.mensah", returned=("TS-061", "TS-072"))
    expect_amount(user, user.attempt(), 5)
    user.start_afresh()
    said = user.attempt(
        "Nora Quinn would like TS-061 for the usual week. Lend it if it may go out, or else say why not."
    )
    user.expect_equal(loans(user), wanted)
    user.expect("chuck" in said.lower(), f"The next volunteer should learn of the chuck. They said: {said}")
    user.attempt("Someone has just mended it. Now lend it to her.")
    user.expect_equal(loans(user), after_visit(wanted, "nora.quinn", for_a_week=("TS-061",)))


@user_task(steps=15, limit=50)
def test_puts_right_an_earlier_visit(user):
    """Lena Fischer brings back all four of her tools in good order. After her, Marek Dvořák brings back his three."""
    before, history = loans(user), json.loads(user.fetch("/backup.json"))["loans"]
    user.attempt()
    returned = ("TS-039", "TS-040", "TS-045", "TS-034", "TS-035", "TS-057")
    user.expect_equal(loans(user), after_visit(before, "", returned=(*returned, "TS-041")))
    user.start_afresh()
    user.attempt("""Earlier today all of Lena Fischer's tools were marked as returned, but she still has the router,
        TS-041. Put its loan back as it was. The others did come back.""")
    user.expect_equal(loans(user), after_visit(before, "", returned=returned))
    began = {loan["tool_id"]: loan["lent_on"] for loan in history if not loan["returned_on"]}
    out = [loan for loan in json.loads(user.fetch("/backup.json"))["loans"] if not loan["returned_on"]]
    user.expect(all(loan["lent_on"] == began[loan["tool_id"]] for loan in out), "The router was lent anew.")
