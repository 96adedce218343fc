"""Opening a build in a browser: freshly booted, and signed in."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from playwright.sync_api import Browser, BrowserContext

from pytest_pxbench.browser.foreign_files import ForeignFiles
from pytest_pxbench.browser.known import Known, LearntHabits
from pytest_pxbench.browser.operating import StepFailed
from pytest_pxbench.browser.signed_in import Snapshot, snapshot_of
from pytest_pxbench.browser.tab import Tab, context_options
from pytest_pxbench.builds.app import App, AppFailed, Launcher
from pytest_pxbench.builds.recording import Recording
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.records.steps import Steps, goto
from pytest_pxbench.records.view import View
from pytest_pxbench.scenario.loader import Scenario
from pytest_pxbench.scenario.settings import recorded


class SignInFailed(NotMeasured):
    pass


def asks_for_password(view: View) -> bool:
    return any(control.field and control.field.type == "password" for control in view.controls)


def page_failure(tab: Tab) -> str | None:
    """Why the page that the tab has just opened is no working page."""
    loads = [request for request in tab.app.relay.log if request.kind == "page"]
    if loads and (loads[-1].status or 0) >= 500:
        return f"{loads[-1]}."
    view = tab.look()
    return None if view.texts or view.controls else f"{view.address} is blank."


@dataclass(frozen=True)
class TabFactory:
    browser: Browser
    launcher: Launcher
    scenario: Scenario
    known: Known | None = None
    habits: LearntHabits = field(default_factory=LearntHabits)
    scripted: bool = True
    watched: bool = False
    """Whether anyone but us may look at its pages."""
    reads_whole: bool = False
    zone: str = "UTC"
    as_second_account: bool = False
    records: bool = False
    """Whether to fetch the files of other hosts that are not yet recorded. Only for the user's own app."""
    next_trace_file: Callable[[], Path] | None = None
    """If set, each tab records a Playwright trace."""

    @property
    def recording(self) -> Recording:
        return Recording.of(self.scenario.host_folder)

    @property
    def starts(self) -> list[Steps]:
        return [(goto(page),) for page in self.scenario.settings.host.pages]

    @property
    def given_ways(self) -> list[Steps]:
        given = [recorded(reach.steps) for reach in self.scenario.settings.discovery.reach]
        return [steps if steps[0].action == "goto" else self.starts[0] + steps for steps in given]

    @contextmanager
    def fresh(self) -> Iterator[Tab]:
        """A signed-in tab on a new copy of the app."""
        app, storage = self.boot()
        with app, self.opened(app, storage) as tab:
            yield tab

    def boot(self) -> tuple[App, Path | None]:
        """A new copy of the app, and the storage of a browser that is signed in to it, if there is one."""
        snapshot = self._snapshot()
        return (snapshot.launcher.boot(), snapshot.storage) if snapshot else (self.launcher.boot(), None)

    def boot_for_reuse(self) -> tuple[App, Path | None]:
        """Like `boot`. A stateless app can then start over, with the account that has signed in."""
        app, storage = self.boot()
        if not self.launcher.restores_data:
            return app, storage
        with ExitStack() as on_failure:
            on_failure.enter_context(app)
            if self.scenario.settings.host.sign_in and not storage:
                with replace(self, next_trace_file=None).opened(app) as tab:
                    tab.page.context.storage_state(path=(storage := app.folder / "storage.json"), indexed_db=True)
            app.remember_data()
            on_failure.pop_all()
        return app, storage

    @contextmanager
    def opened(self, app: App, storage: Path | None = None) -> Iterator[Tab]:
        try:
            with closing(self.tab(app, storage=storage)) as tab:
                yield tab
        except Exception:
            app.require_alive()  # A blank page or a missing control says nothing of an app that was killed.
            raise
        app.require_alive()

    def _snapshot(self) -> Snapshot | None:
        """Only scripts need so many fresh apps. While files are recorded, the settings may still change."""
        if not (self.scenario.settings.host.sign_in and self.scripted) or self.records or self.as_second_account:
            return None
        return snapshot_of(self.launcher, replace(self, known=None, next_trace_file=None).opened, self.starts[0])

    def tab(self, app: App, context: BrowserContext | None = None, *, storage: Path | None = None) -> Tab:
        """Another browser at a running app, with nothing in common but the account."""
        context = context or self.browser.new_context(**context_options(app, self.zone), storage_state=storage)
        tab = Tab(
            context,
            app,
            known=self.known,
            habits=self.habits,
            foreign=ForeignFiles(
                self.recording.files() | self.scenario.stand_ins, self.recording if self.records else None
            ),
            scripted=self.scripted,
            reads_whole=self.reads_whole,
            watched=self.watched or bool(self.next_trace_file),
        )
        if self.next_trace_file:
            context.tracing.start(screenshots=True, snapshots=True)
            tab.trace_file = self.next_trace_file()
        try:
            if not storage:
                self._sign_in(tab)
            app.has_account = True
        except BaseException:
            tab.close()
            raise
        return tab

    def _sign_in(self, tab: Tab) -> None:
        host = self.scenario.settings.host
        own = host.sign_in if tab.app.has_account else host.sign_up or host.sign_in
        steps = recorded(host.second_sign_in if self.as_second_account else own)
        if not steps:
            return
        try:
            tab.walk(steps if steps[0].action == "goto" else self.starts[0] + steps)
        except StepFailed as failure:
            if sign := page_failure(tab):
                raise AppFailed(sign) from None
            names = ", ".join(f"“{control.name}”" for control in tab.look().controls[:12])
            raise SignInFailed(f"Signing in failed. {failure} It has: {names or 'no controls'}.") from None
        tab.just_loaded = True
        if asks_for_password(view := tab.look()):
            shown = " | ".join(text.text for text in view.texts[:15])
            raise SignInFailed(f"Signing in failed: {view.address} still asks for a password. It reads: {shown}")
