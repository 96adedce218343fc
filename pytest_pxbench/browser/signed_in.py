"""An app's data and a browser's storage just after signing in, so that a fresh app need not sign in again."""

import shutil
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock

from pytest_pxbench.browser.tab import Tab
from pytest_pxbench.builds.app import App, Launcher
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.records.steps import Steps, goto

_LASTS_SECONDS = 240
"""Some sessions end after five minutes."""
OpenTab = Callable[[App, Path | None], AbstractContextManager[Tab]]
"""Opens a browser at the app. It signs in, unless it is given a file of storage."""


@dataclass(frozen=True)
class Snapshot:
    launcher: Launcher
    storage: Path


def snapshot_of(launcher: Launcher, open_tab: OpenTab, start: Steps) -> Snapshot | None:
    """None for an app that does not show the same from a copy, such as one that keeps sessions in memory."""
    home = launcher.compiled.files.resolve().with_name("signed-in")
    with FileLock(home.with_suffix(".lock")):
        if (unfit := home / "unfit").exists():
            return None
        taken = sorted(home.glob("*/storage.json"), key=lambda path: path.stat().st_mtime)
        if taken and time.time() - taken[-1].stat().st_mtime < _LASTS_SECONDS:
            return _stored(launcher, taken[-1].parent)
        (folder := home / str(time.time_ns())).mkdir(parents=True)
        try:
            if _take(launcher, open_tab, start, folder):
                return _stored(launcher, folder)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        unfit.touch()
        return None


def _stored(launcher: Launcher, folder: Path) -> Snapshot:
    compiled = launcher.compiled.model_copy(update={"files": folder / "files"})
    return Snapshot(replace(launcher, compiled=compiled), folder / "storage.json")


def _take(launcher: Launcher, open_tab: OpenTab, start: Steps, folder: Path) -> bool:
    with launcher.boot(to_keep=True) as app:
        with open_tab(app, None) as tab:
            # The first page may be public, and look the same to anyone.
            pages = [(goto(tab.look().address),)] if tab.is_at_the_app else []
            shown = [_shown(tab, page) for page in (*pages, start)]
            tab.page.context.storage_state(path=folder / "storage.json", indexed_db=True)
        if not app.stop_and_keep(folder / "files"):
            return False
    snapshot = _stored(launcher, folder)
    try:
        with snapshot.launcher.boot() as app, open_tab(app, snapshot.storage) as tab:
            return [_shown(tab, page) for page in (*pages, start)] == shown
    except NotMeasured:
        return False


def _shown(tab: Tab, start: Steps) -> object:
    tab.just_loaded = False
    failures = tab.walk(start).failures()
    return tab.look().page, {control.literal for control in tab.look().controls if not control.live}, set(failures)
