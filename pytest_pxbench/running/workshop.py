"""The controller's pool. It makes each build exactly once, and tells scorers when it is ready."""

import _thread
import os
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

from pytest_pxbench.agents.defined import Defined
from pytest_pxbench.agents.finished import FinishedWork
from pytest_pxbench.browser.launch import own_browser
from pytest_pxbench.browser.stage import Stage
from pytest_pxbench.builds.app import Compiled, Launcher, WontRun
from pytest_pxbench.builds.host import Host, manifests
from pytest_pxbench.builds.installing import Installed, Proxy, install
from pytest_pxbench.builds.tampering import addresses_in_diff
from pytest_pxbench.discovery.baseline import Baseline
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.gateway.server import Gateway
from pytest_pxbench.records.base import write_whole
from pytest_pxbench.records.folder import BuildFolder, load
from pytest_pxbench.records.runs import BuildId, Frozen, Readiness
from pytest_pxbench.running.attempting import attempt
from pytest_pxbench.running.maps import feature_map
from pytest_pxbench.running.photographing import photograph
from pytest_pxbench.running.planning import Plan
from pytest_pxbench.running.preparing import Say, prepare_host
from pytest_pxbench.running.scratch import place
from pytest_pxbench.sandbox.choice import Tracked
from pytest_pxbench.text import counted

AGENTS_AT_ONCE = 4
_HEARTBEAT_SECONDS = 30


class Workshop:
    def __init__(self, plan: Plan, sandbox: Tracked, say: Say) -> None:
        self._plan, self._sandbox, self._say = plan, sandbox, say
        self._pool = ThreadPoolExecutor(AGENTS_AT_ONCE, thread_name_prefix="pxbench")
        self._browsers = threading.Semaphore(os.cpu_count() or 1)
        self._hosts: dict[str, tuple[Host, Baseline]] = {}
        self.builds: Sequence[BuildId] = ()
        self._working: dict[BuildId, float] = {}
        self._closing = threading.Event()

    def check_agents(self, builds: Sequence[BuildId]) -> None:
        """Raises Refusal."""
        for agent, _ in self._to_install(builds):
            agent.check(self._plan.run.budget)

    def _to_install(self, builds: Sequence[BuildId]) -> list[tuple[Defined, str]]:
        plan = self._plan
        cells = {(build.agent, build.scenario): None for build in builds if not plan.folder.build(build).frozen()}
        return [(agent, name) for label, name in cells if isinstance(agent := plan.makers.get(label), Defined)]

    def prepare(self, builds: Sequence[BuildId]) -> None:
        """Raises Refusal if a host does not run, or an agent cannot be installed."""
        plan = self._plan
        for name in dict.fromkeys(build.scenario for build in builds):
            # On a pool thread, since the main one may come to hold pytest-playwright's loop.
            arguments = plan, plan.scenarios[name], self._sandbox, self._say
            self._hosts[name] = self._pool.submit(prepare_host, *arguments).result()
        for agent, name in self._to_install(builds):
            if not agent.is_installed(self._sandbox, image := plan.scenarios[name].settings.host.image):
                self._say(f"installing {agent.name} {agent.version or ''}".strip() + ", once")
                agent.install(self._sandbox, image)

    def start(self, builds: Sequence[BuildId]) -> None:
        self.builds = builds
        for build in builds:
            self._plan.folder.build(build).readiness_file.unlink(missing_ok=True)
            self._pool.submit(self._make, build)
        threading.Thread(target=self._heartbeat, daemon=True).start()

    def close(self) -> None:
        self._closing.set()
        self._sandbox.close()
        self._pool.shutdown(cancel_futures=True)
        for folder in map(self._plan.folder.build, self.builds):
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
        if self._plan.run.is_probed_host(build):
            self._compile(build, folder, host, frozen)
            return Readiness(status="running", detail="The untouched host is ready to score.")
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
            offline = not frozen.own_work and not self._plan.scenarios[build.scenario].settings.network.allow
            added = ", ".join(manifests(frozen.changed)) if offline else ""
            hint = f"\nIt changed {added}, and nothing is installed unless network.allow names a registry." * bool(
                added
            )
            return Readiness(status="broken", detail=f"The build does not run. {error}{hint}", flags=flags)
        return Readiness(status="running", detail="The build is ready to score.", flags=flags)

    def _explore(self, build: BuildId, folder: BuildFolder, launcher: Launcher, frozen: Frozen) -> None:
        _, baseline = self._hosts[build.scenario]
        compiled = load(Compiled, place(self._plan.scratch, build.scenario) / "compiled.json")
        assert compiled
        with self._browsers, own_browser() as chromium:
            self._say(f"{build}: looking for the feature in {counted(len(frozen.changed), 'changed file')}")
            stage = Stage(chromium, launcher, self._plan.scenarios[build.scenario], baseline.known)
            found = feature_map(stage, frozen.tree, baseline, afresh=bool(self._plan.options.rescore))
            untouched = Stage(chromium, replace(launcher, compiled=compiled), stage.scenario)
            photograph(stage, untouched, found, self._plan.folder).save(folder.screens_file)
        found.save(folder.feature_file)

    def _compile(self, build: BuildId, folder: BuildFolder, host: Host, frozen: Frozen) -> Launcher:
        scratch = place(self._plan.scratch, build.scenario, build)
        folder.boot_log.unlink(missing_ok=True)
        launcher = host.compile(frozen.tree, scratch, folder.boot_log, self._packages(build, host, frozen))
        launcher.compiled.save(scratch / "compiled.json")
        try:
            launcher.boot(folder.boot_log).close()
        except WontRun:
            launcher.boot(folder.boot_log).close()  # One bad start may be a busy machine, or a taken port.
        return launcher

    def _packages(self, build: BuildId, host: Host, frozen: Frozen) -> Installed:
        network = self._plan.scenarios[build.scenario].settings.network
        if not manifests(frozen.changed) or not (frozen.own_work or network.allow):
            return host.installed
        if frozen.own_work:
            return install(frozen.tree, host.vault, host.settings, self._sandbox)
        # A package list that an agent wrote runs code, so it reaches only what the agent could.
        with Gateway(self._plan.folder, None, network) as gateway:
            proxy = Proxy(gateway.port, gateway.proxy_variables)
            return install(frozen.tree, host.vault, host.settings, self._sandbox, proxy)

    def _freeze(self, build: BuildId, folder: BuildFolder, host: Host) -> Frozen:
        if self._plan.run.rescored_from:
            raise NotMeasured("The earlier run froze no build here. Finish that one with --pxbench-resume.")
        maker = self._plan.makers[build.agent]
        if isinstance(maker, FinishedWork):
            tree = self._plan.finished[build.scenario, build.agent]
            changed = tuple(host.vault.changed(host.tree, tree))
            frozen = Frozen(own_work=True, exit_status=0, seconds=0, tree=tree, changed=changed)
        else:
            self._say(f"{build}: the agent is working")
            self._working[build] = time.monotonic()
            try:
                frozen = attempt(self._plan, maker, build, host, self._sandbox)
            finally:
                del self._working[build]
        if frozen.stopped_by:
            self._say(f"{build}: the {frozen.stopped_by} stopped the agent, and its work is frozen as it stands")
        write_whole(folder.patch, host.vault.diff(host.tree, frozen.tree))
        frozen.save(folder.frozen_file)
        return frozen
