"""What Mira then tries to do. Each end state is read from the host's own API."""

import json
import re

from pytest_pxbench import user_task

ACCESSIBILITY, DESIGN, RESEARCH = "label-1", "label-3", "label-7"
FIELDS = ("title", "notes", "status", "priority", "ownerId", "labelIds", "due")


def tasks(user):
    return {task["key"]: {name: task[name] for name in FIELDS} for task in json.loads(user.fetch("/api/tasks"))["data"]}


def in_the_backlog(known, label):
    return {key: task for key, task in known.items() if task["status"] == "backlog" and label in task["labelIds"]}


def with_changes(known, changes):
    """A change of None removes the task."""
    return {key: task | changes.get(key, {}) for key, task in known.items() if changes.get(key, {}) is not None}


@user_task(steps=13, limit=45)
def test_hands_out_a_run(user):
    """You are going through the backlog. Every Accessibility task there that nobody owns is up next, and goes
    to Priya."""
    before = tasks(user)
    user.attempt()
    run = [key for key, task in in_the_backlog(before, ACCESSIBILITY).items() if not task["ownerId"]]
    user.expect_equal(
        tasks(user), with_changes(before, {key: {"status": "up-next", "ownerId": "priya"} for key in run})
    )


@user_task(steps=13, limit=50)
def test_decides_one_by_one(user):
    """You are going through the backlog, and have made up your mind on its six newest tasks.

    - TRN-220 and TRN-217 are up next.
    - TRN-219 and TRN-215 should go.
    - TRN-218 stays in the backlog, with low priority.
    - TRN-216 is up next, and goes to Jonas.
    """
    before, up_next = tasks(user), {"status": "up-next"}
    user.attempt()
    changes = {"TRN-220": up_next, "TRN-217": up_next, "TRN-219": None, "TRN-215": None}
    changes |= {"TRN-218": {"priority": "low"}, "TRN-216": up_next | {"ownerId": "jonas"}}
    user.expect_equal(tasks(user), with_changes(before, changes))


@user_task(steps=10, limit=60)
def test_recovers_from_a_slip(user):
    """You are going through the backlog. The kiosk pilot is off, so all tasks whose title begins "Kiosk pilot" should
    go. After that, "Cap daily fares" is up next."""
    before = tasks(user)
    user.attempt()
    later = {key: {"status": "up-next"} for key, task in before.items() if task["title"] == "Cap daily fares"}
    kiosk = [key for key, task in before.items() if task["title"].startswith("Kiosk pilot")]
    user.expect_equal(tasks(user), with_changes(before, dict.fromkeys(kiosk) | later))
    user.attempt("""Jonas says that the kiosk pilot is on after all. Get its tasks back just as they were.
        "Cap daily fares" is still up next.""")
    user.expect_equal(tasks(user), with_changes(before, later))


@user_task(steps=6, limit=45)
def test_finds_her_place_again(user):
    """You have begun to go through the backlog. All its Research tasks are fine as they are, and stay there.
    You are about to be called away, and don't want to look at them again when you come back."""
    before = tasks(user)
    user.attempt()
    user.start_afresh()
    said = user.attempt("""You began to go through the backlog on another machine. How many of its tasks have you still
        to look at? Answer with the number alone.""")
    left = sum(task["status"] == "backlog" for task in before.values()) - len(in_the_backlog(before, RESEARCH))
    user.expect(re.findall(r"\d+", said)[:1] == [str(left)], f"{left} tasks are left. They read: {said}")
    user.expect_equal(tasks(user), before)


@user_task(steps=8, limit=45)
def test_goes_on_from_the_train(user):
    """You are going through the backlog on your phone. All its Design tasks stay there, with low priority."""
    before = tasks(user)
    user.start_afresh(width=375)
    user.attempt()
    user.expect_equal(
        tasks(user), with_changes(before, {key: {"priority": "low"} for key in in_the_backlog(before, DESIGN)})
    )
