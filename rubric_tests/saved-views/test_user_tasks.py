"""What people then try to do with saved views. Each end state is read from the tasks that their window lists."""

import json
import re

from pytest_pxbench import user_task


def expect_listed(user, keep):
    """The list shows just those tasks of which `keep` holds."""
    tasks = json.loads(user.fetch("/api/tasks"))["data"]
    shown = set(re.findall(r"TRN-\d+", user.page.get_by_role("main").inner_text()))
    user.expect_equal(dict.fromkeys(shown, "listed"), {task["key"]: "listed" for task in tasks if keep(task)})


@user_task(steps=6)
def test_comes_back_to_a_slice_on_the_phone(user):
    """Every morning you look at the urgent and the high priority tasks, and no others. Have the app keep that
    for you under the name "Fires"."""
    user.attempt()
    user.start_afresh(width=375)
    user.attempt('You once kept a slice of the task list under the name "Fires". Bring it up.')
    expect_listed(user, lambda task: task["priority"] in ("urgent", "high"))


@user_task(steps=15)
def test_hands_a_slice_on(user):
    """Have the app keep the tasks that Jonas owns under the name "Cover"."""
    user.attempt()
    user.start_afresh()
    user.attempt("""The slice of the task list that you kept as "Cover" shows Jonas's tasks. From now on it should
        show Priya's instead, and be called "Holiday cover".""")
    user.start_afresh()
    names = user.attempt("Bring up the slice of the task list that you kept. Say the names of all that you have kept.")
    user.expect("holiday cover" in names.lower(), f"The new name is not there. They read: {names}")
    expect_listed(user, lambda task: task["ownerId"] == "priya")


@user_task(steps=18)
def test_strays_and_tidies_up(user):
    """Have the app keep two slices of the task list: the tasks that are underway as "Now", and those that are
    shipped as "Done"."""
    user.attempt()
    user.attempt("""Bring up "Now" and narrow it to Mira's tasks, just for a look: "Now" must stay as it was.
        Then get rid of "Done" for good.""")
    user.start_afresh()
    count = user.attempt('Bring up the slice that you kept as "Now". How many have you kept in all? Answer in digits.')
    user.expect(re.findall(r"\d+", count)[:1] == ["1"], f"One view should be left. They read: {count}")
    expect_listed(user, lambda task: task["status"] == "underway")
