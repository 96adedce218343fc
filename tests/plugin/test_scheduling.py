from types import SimpleNamespace

from pytest_pxbench.plugin.scheduler import Batch, Scheduler, automatic_workers
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.runs.progress import ProgressCounter

TESTS = ["a1", "a2", "a3", "b1", "b2", "c1", "aj"]


class Worker:
    shutting_down = False
    gateway = SimpleNamespace(spec=SimpleNamespace(ssh=None, socket=None))

    def __init__(self):
        self.sent = []

    def send_runtest_some(self, indices):
        self.sent += [TESTS[index] for index in indices[:-1]]


def started(count, unready, browsers):
    batches = {test: Batch(test[0], scripts=test[1] != "j") for test in TESTS}
    scheduler, workers = Scheduler(count, batches, lambda: unready, browsers), [Worker() for _ in range(count)]
    for worker in workers:
        scheduler.add_node(worker)
        scheduler.add_node_collection(worker, TESTS)
    scheduler.schedule()
    return scheduler, workers


def test_an_item_waits_for_its_build_and_not_in_a_worker():
    unready = {"a", "b", "c"}
    scheduler, (worker,) = started(1, unready, 1)
    unready.remove("b")
    assert worker.sent == []
    scheduler.schedule()
    assert worker.sent == ["b1"]


def test_scripts_are_limited_apart_from_judges_and_stay_with_their_build():
    scheduler, workers = started(4, set(), 2)
    scheduler.mark_test_complete(workers[1], TESTS.index("b1"))
    assert [worker.sent for worker in workers] == [["a1"], ["b1", "b2"], ["aj"], []]


def test_auto_adds_workers_only_for_judges():
    def workers(*judges):
        return automatic_workers(SimpleNamespace(judges=judges, calls_at_once=1, gate=None))

    assert workers("openai/a", "openai/b", "gemini/c") == workers("none") + 2


def test_the_line_of_progress_guesses_the_time_left_only_while_work_gets_done(tmp_path, monkeypatch):
    clock = iter([0, 120, 600])
    monkeypatch.setattr("pytest_pxbench.runs.progress.time", SimpleNamespace(monotonic=lambda: next(clock)))
    tally = ProgressCounter(RunFolder(tmp_path), 2, TESTS)
    tally.filed("a1")
    done = "progress: 1 of 2 builds, 1 of 7 cases, $0.00 spent"
    assert tally.line(unready=1) == f"{done}, 2 min so far, roughly 4 min left"
    assert tally.line(unready=1) == f"{done}, 10 min so far"
