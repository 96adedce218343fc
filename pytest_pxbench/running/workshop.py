"""The controller's pool. It makes each build exactly once, and tells scorers when it is ready."""

import _thread
import os
import shutil
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from pytest_pxbench.agents.base import Agent, Attempt, OutOfTime
from pytest_pxbench.agents.finished import FinishedWork
from pytest_pxbench.browser.launch import own_browser
from pytest_pxbench.browser.stage import Stage
from pytest_pxbench.builds.app import Launcher, WontRun
from pytest_pxbench.builds.host import Host, manifests
from pytest_pxbench.builds.tampering import addresses_in_diff
from pytest_pxbench.discovery.baseline import Baseline
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.records.base import write_whole
from pytest_pxbench.records.folder import BuildFolder
from pytest_pxbench.records.runs import BuildId, Frozen, Readiness
from pytest_pxbench.running.maps import feature_map
from pytest_pxbench.running.planning import Plan
from pytest_pxbench.running.preparing import Say, prepare_host
from pytest_pxbench.running.scratch import place
from pytest_pxbench.sandbox.base import Job
from pytest_pxbench.sandbox.choice import Tracked, require_undisturbed
from pytest_pxbench.text import counted, tail

AGENTS_AT_ONCE = 4
_HEARTBEAT_SECONDS = 30


class Workshop:
    def __init__(self, plan: Plan, sandbox: Tracked, say: Say) -> None:
        self._plan, self._sandbox, self._say = plan, sandbox, say
        self._pool = ThreadPoolExecutor(AGENTS_AT_ONCE, thread_name_prefix="pxbench")
        self._browsers = threading.Semaphore(os.cpu_count() or 1)
        self._hosts: dict[str, tuple[Host, Baseline]] = {}
        self._builds: Sequence[BuildId] = ()
        self._working: dict[BuildId, float] = {}
        self._closing = threading.Event()

    def prepare(self, scenarios: Sequence[str]) -> None:
        """Raises Refusal if a host does not run."""
        for name in scenarios:
            # On a pool thread, since the main one may come to hold pytest-playwright's loop.
            arguments = self._plan, self._plan.scenarios[name], self._sandbox, self._say
            self._hosts[name] = self._pool.submit(prepare_host, *arguments).result()

    def start(self, builds: Sequence[BuildId]) -> None:
        self._builds = builds
        for build in builds:
            self._plan.folder.build(build).readiness_file.unlink(missing_ok=True)
            self._pool.submit(self._make, build)
        threading.Thread(target=self._heartbeat, daemon=True).start()

    def close(self) -> None:
        self._closing.set()
        self._sandbox.close()
        self._pool.shutdown(cancel_futures=True)
        for folder in map(self._plan.folder.build, self._builds):
            if not folder.readiness_file.exists():
                with suppress(OSError):
                    Readiness(status="error", detail="The run was interrupted.").save(folder.readiness_file)

    def _heartbeat(self) -> None:
        while not self._closing.wait(_HEARTBEAT_SECONDS):
            for build, began in list(self._working.items()):
                self._say(f"{build}: the agent is still working ({time.monotonic() - began:.0f} s)")

    def _make(self, build: BuildId) -> None:
        folder = self._plan.folder.build(build)
        try:
            readiness = self._ready(build, folder)
        except BaseException as error:  # noqa: BLE001 - scorers wait for this record, whatever went wrong
            cause = str(error) if isinstance(error, NotMeasured) else f"{type(error).__name__}: {error}"
            readiness = Readiness(status="error", detail=cause)
        if not self._closing.is_set():
            self._say(f"{build}: {readiness.detail.splitlines()[0].rstrip(':')}")
            try:
                readiness.save(folder.readiness_file)
            except OSError as error:
                self._say(f"{build}: the run folder cannot be written ({error.strerror}), so the run stops")
                _thread.interrupt_main()

    def _ready(self, build: BuildId, folder: BuildFolder) -> Readiness:
        host, _ = self._hosts[build.scenario]
        frozen = folder.frozen() or self._freeze(build, folder, host)
        if not frozen.changed:
            return Readiness(status="unchanged", detail="The build changes nothing.")
        patch = folder.patch.read_bytes()
        if host.vault.apply(host.tree, patch) != frozen.tree:
            raise NotMeasured(f"{folder.patch.name} was changed after the build was frozen.")
        flags = tuple(addresses_in_diff(patch.decode(errors="replace")))
        try:
            launcher = self._compile(build, folder, host, frozen)
            if not folder.feature_file.exists():
                self._explore(build, folder, launcher, frozen)
        except WontRun as error:
            added = ", ".join(manifests(frozen.changed)) if not frozen.own_work else ""
            hint = f"\nIt changed {added}, and packages that an agent adds are not installed." if added else ""
            return Readiness(status="broken", detail=f"The build does not run. {error}{hint}", flags=flags)
        return Readiness(status="running", detail="The build is ready to score.", flags=flags)

    def _explore(self, build: BuildId, folder: BuildFolder, launcher: Launcher, frozen: Frozen) -> None:
        _, baseline = self._hosts[build.scenario]
        with self._browsers, own_browser() as chromium:
            self._say(f"{build}: looking for the feature in {counted(len(frozen.changed), 'changed file')}")
            stage = Stage(chromium, launcher, self._plan.scenarios[build.scenario], baseline.known)
            found = feature_map(stage, frozen.tree, baseline, afresh=bool(self._plan.options.rescore))
        found.save(folder.feature_file)

    def _compile(self, build: BuildId, folder: BuildFolder, host: Host, frozen: Frozen) -> Launcher:
        scratch = place(self._plan.scratch, build.scenario, build)
        folder.boot_log.unlink(missing_ok=True)
        # Installing has the network, so it never runs a package list that an agent wrote.
        reinstall = frozen.own_work and bool(manifests(frozen.changed))
        launcher = host.compile(frozen.tree, scratch, folder.boot_log, reinstall=reinstall)
        launcher.compiled.save(scratch / "compiled.json")
        try:
            launcher.boot(folder.boot_log).close()
        except WontRun:
            launcher.boot(folder.boot_log).close()  # One bad start may be a busy machine, or a taken port.
        return launcher

    def _freeze(self, build: BuildId, folder: BuildFolder, host: Host) -> Frozen:
        if self._plan.run.rescored_from:
            raise NotMeasured("The earlier run froze no build here. Finish that one with --pxbench-resume.")
        maker, began = self._plan.makers[build.agent], time.monotonic()
        status: int | None
        if isinstance(maker, FinishedWork):
            tree, status = self._plan.finished[build.scenario, build.agent], 0
        else:
            tree, status = self._attempt(maker, build, folder, host)
        frozen = Frozen(
            own_work=isinstance(maker, FinishedWork),
            exit_status=status,
            seconds=round(time.monotonic() - began, 1),
            tree=tree,
            changed=tuple(host.vault.changed(host.tree, tree)),
        )
        write_whole(folder.patch, host.vault.diff(host.tree, tree))
        frozen.save(folder.frozen_file)
        return frozen

    def _attempt(self, agent: Agent, build: BuildId, folder: BuildFolder, host: Host) -> tuple[str, int | None]:
        workspace = place(self._plan.scratch, build.scenario, build) / "workspace"
        host.lay_out(workspace)
        folder.agent_log.unlink(missing_ok=True)
        template = Job(
            command="",
            workspace=workspace,
            log=folder.agent_log,
            env=host.settings.env,
            dependencies=host.installed.dependencies,
        )
        brief = self._plan.scenarios[build.scenario].brief
        self._say(f"{build}: the agent is working")
        self._working[build] = time.monotonic()
        try:
            status = agent.work(Attempt(brief, build.epoch, self._sandbox, template, self._plan.run.timeout))
        except OutOfTime:
            status = None
            self._say(f"{build}: the agent ran out of time, and its work is frozen as it stands")
        finally:
            del self._working[build]
        require_undisturbed(self._sandbox)
        try:
            tree = host.freeze(workspace)
        except NotMeasured as error:
            raise NotMeasured(f"The build cannot be frozen: {error}") from None
        shutil.rmtree(workspace, ignore_errors=True)
        if status and tree == host.tree:
            # A program that never got going did not earn a zero.
            raise NotMeasured(
                f"The agent exited with status {status} and changed nothing:\n{tail(folder.agent_log, 8)}"
            )
        return tree, status
