"""An xdist scheduler that hands out an item only when its build is ready."""

import os
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import pytest

from pytest_pxbench.plugin.xdist_internals import Worker, send_tests
from pytest_pxbench.providers.registry import PROVIDERS
from pytest_pxbench.records.runs import BuildId
from pytest_pxbench.runs.options import Options, cores

_BYTES_A_WORKER = 700_000_000


def automatic_workers(options: Options) -> int | None:
    """The count for `-n auto`: one per core and one per concurrent judge call, as far as memory allows."""
    if os.environ.get("PYTEST_XDIST_AUTO_NUM_WORKERS"):
        return None
    named = {judge.partition("/")[0].lower() for judge in options.judges} - {"none"}
    providers = len(named) if options.judges else sum(bool(provider.key) for provider in PROVIDERS.values())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return max(min(cores() + providers * options.calls_at_once, memory // _BYTES_A_WORKER), 1)


@dataclass(frozen=True)
class Batch:
    """Tests that wait for the same build. A project's own tests have none, and are batched by file."""

    build: BuildId | None
    scripts: bool = False
    file: str = ""


class Scheduler:
    def __init__(
        self, expected: int, batches: Mapping[str, Batch], unready: Callable[[], Collection[BuildId]], max_browsers: int
    ) -> None:
        self._expected, self._batches, self._unready, self._max_browsers = expected, batches, unready, max_browsers
        self._tests: Sequence[str] = ()
        self._collected: set[Worker] = set()
        self._waiting: defaultdict[Batch, deque[int]] = defaultdict(deque)
        self._held: dict[Worker, list[int]] = {}
        self._last: dict[Worker, Batch] = {}
        self._crashed: set[int] = set()

    @property
    def nodes(self) -> list[Worker]:
        return list(self._held)

    @property
    def collection_is_completed(self) -> bool:
        return len(self._collected) >= self._expected

    @property
    def has_pending(self) -> bool:
        return any(self._held.values())

    @property
    def tests_finished(self) -> bool:
        return self.collection_is_completed and not self._waiting and not self.has_pending

    def add_node(self, node: Worker) -> None:
        self._held[node] = []

    def add_node_collection(self, node: Worker, collection: Sequence[str], *_: object) -> None:
        if not self._collected:
            self._tests = collection
            for index in range(len(collection)):
                self._waiting[self._batch(index)].append(index)
        elif list(collection) != list(self._tests):
            raise pytest.UsageError(f"{node.gateway.id} collected other tests. Give every worker the same files.")
        self._collected.add(node)

    def mark_test_complete(self, node: Worker, item_index: int, duration: float = 0) -> None:
        if item_index < len(self._tests):
            self._held[node].remove(item_index)
            self.schedule()

    def mark_test_pending(self, item: str) -> None:
        index = self._tests.index(item)
        self._waiting[self._batch(index)].appendleft(index)
        self.schedule()

    def remove_node(self, node: Worker) -> str | None:
        """Requeue a dead worker's item, once. Returns the test if it has now failed twice."""
        held, failed = self._held.pop(node), None
        self._last.pop(node, None)
        if held and (held[0] in self._crashed or not self._batch(held[0]).build):
            failed = self._tests[held.pop(0)]
        self._crashed.update(held[:1])
        for index in reversed(held):
            self._waiting[self._batch(index)].appendleft(index)
        self.schedule()
        return failed

    def schedule(self) -> None:
        for node in self.nodes if self.collection_is_completed else ():
            idle = node in self._collected and not self._held[node] and not node.shutting_down
            if idle and (batch := self._choose(node)):
                queue = self._waiting[batch]
                self._held[node] = [queue.popleft() for _ in range(1 if batch.build else len(queue))]
                self._last[node] = batch
                if not queue:
                    del self._waiting[batch]
                send_tests(node, self._held[node], len(self._tests))

    def _batch(self, index: int) -> Batch:
        return self._batches.get(self._tests[index]) or Batch(None, file=self._tests[index].partition("::")[0])

    def _choose(self, node: Worker) -> Batch | None:
        busy = {other: batch for other, batch in self._last.items() if self._held[other]}
        browsing = sum(batch.scripts for other, batch in busy.items() if _machine(other) == _machine(node))
        unready, fallback = self._unready(), None
        # Prefer the worker's current build, whose files and trace are cached; then one that no other worker has.
        for batch in chain([self._last[node]] if node in self._last else [], self._waiting):
            no_browser = batch.scripts and browsing >= self._max_browsers
            if batch not in self._waiting or batch.build in unready or no_browser:
                continue
            if not batch.scripts or batch not in busy.values():
                return batch
            fallback = fallback or batch
        return fallback


def _machine(node: Worker) -> str:
    spec = node.gateway.spec
    return str(spec.ssh or (spec.socket or "").rpartition(":")[0])
