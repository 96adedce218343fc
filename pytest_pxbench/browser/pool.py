"""Threads that each own a browser, shared by all the builds of a run."""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from itertools import count
from typing import Any, TypeVar

from playwright.sync_api import Browser, Error

from pytest_pxbench.browser.launch import own_browser

T = TypeVar("T")
_Job = tuple[Future[Any], Callable[[Browser], object]]
_FIRST, _IN_TURN, _LAST = range(3)


class BrowserPool:
    """Runs jobs in the order of their submission. A thread starts only when the others are busy."""

    def __init__(self, size: int, *, headed: bool = False) -> None:
        self._size, self._headed = size, headed
        self._jobs: queue.PriorityQueue[tuple[int, int, _Job | None]] = queue.PriorityQueue()
        self._numbers = count()
        self._idle = threading.Semaphore(0)
        self._threads: list[threading.Thread] = []
        self._starting = threading.Lock()
        self._closed = False

    def submit(self, job: Callable[[Browser], T], *, first: bool = False) -> Future[T]:
        """A long job goes `first`, so that it does not end alone."""
        future: Future[T] = Future()
        with self._starting:
            if self._closed:
                future.cancel()
                return future
            self._jobs.put((_FIRST if first else _IN_TURN, next(self._numbers), (future, job)))
            if not self._idle.acquire(blocking=False) and len(self._threads) < self._size:
                self._threads.append(threading.Thread(target=self._work, name="pxbench-browser", daemon=True))
                self._threads[-1].start()
        return future

    def close(self) -> None:
        with self._starting:
            self._closed = True
        for _ in self._threads:
            self._jobs.put((_LAST, next(self._numbers), None))
        for thread in self._threads:
            thread.join()

    def _work(self) -> None:
        browser = None
        with suppress(Error), ExitStack() as stack:
            while job := self._jobs.get()[2]:
                future, work = job
                if self._closed:
                    future.cancel()
                if future.set_running_or_notify_cancel():
                    try:
                        if browser is None or not browser.is_connected():
                            stack.close()
                            browser = stack.enter_context(own_browser(headed=self._headed))
                        future.set_result(work(browser))
                    except BaseException as error:  # noqa: BLE001 - it is raised again from the future
                        future.set_exception(error)
                self._idle.release()
