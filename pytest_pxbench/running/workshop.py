"""The controller's pool. It makes each build exactly once, and tells scorers when it is ready."""

import _thread
import shutil
import signal
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial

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
from pytest_pxbench.records.feature import FeatureMap
from pytest_pxbench.records.folder import BuildFolder, load, load_if_whole
from pytest_pxbench.records.runs import BuildId, Frozen, Readiness, Slot
from pytest_pxbench.running.attempting import attempt
from pytest_pxbench.running.maps import feature_map
from pytest_pxbench.running.photographing import photograph
from pytest_pxbench.running.planning import Plan
from pytest_pxbench.running.preparing import Say, prepare_host, require_working_machine
from pytest_pxbench.running.scratch import place, require_room
from pytest_pxbench.running.tally import Tally
from pytest_pxbench.sandbox.choice import Tracked
from pytest_pxbench.text import counted

_HEARTBEAT_SECONDS = 30


class Workshop:
    def __init__(self, plan: Plan, sandbox: Tracked, say: Say) -> None:
        self._plan, self._sandbox, self._say = plan, sandbox, say
        # Agents wait on the network. Compiling and exploring need a core.
        self._agents = ThreadPoolExecutor(plan.options.agents_at_once, thread_name_prefix="pxbench-agent")
        self._pool = ThreadPoolExecutor(plan.options.browsers_at_once, thread_name_prefix="pxbench")
        self._hosts: dict[str, tuple[Host, Baseline | None]] = {}
        self.unready: set[BuildId] = set()
        self.on_ready: Callable[[], None] = lambda: None
        self.tally = Tally(plan.folder)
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

    def start(self, builds: Sequence[BuildId], slots: Sequence[Slot]) -> None:
        self.builds, self.unready = builds, set(builds)
        self.tally = Tally(self._plan.folder, len(builds), map(Slot.test_id, slots))
        for build in builds:
            self._plan.folder.build(build).readiness_file.unlink(missing_ok=True)
            self._agents.submit(self._settle, build, self._attempt)
        threading.Thread(target=self._heartbeat, daemon=True).start()

    def close(self) -> None:
        self._closing.set()
        self._sandbox.close()
        self._agents.shutdown(cancel_futures=True)
        self._pool.shutdown(cancel_futures=True)
        for folder in map(self._plan.folder.build, self.builds):
            if not folder.readiness_file.exists():
                with suppress(OSError):
                    Readiness(status="error", detail="The run was interrupted.").save(folder.readiness_file)

    def _heartbeat(self) -> None:
        while not self._closing.wait(_HEARTBEAT_SECONDS):
            self._say(self.tally.line(len(self.unready)))
            for build, began in list(self._working.items()):
                self._say(f"{build}: the agent is still working ({time.monotonic() - began:.0f} s)")

    def _settle(self, build: BuildId, step: Callable[[BuildId, BuildFolder], Readiness | None]) -> None:
        """A step that gives no readiness has handed the build on."""
        folder = self._plan.folder.build(build)
        try:
            readiness = step(build, folder)
        except BaseException as error:  # noqa: BLE001 - scorers wait for this record, whatever went wrong
            cause = str(error) if isinstance(error, NotMeasured) else f"{type(error).__name__}: {error}"
            readiness = Readiness(status="error", detail=cause)
        if readiness and not self._closing.is_set():
            self._say(f"{build}: {readiness.detail.splitlines()[0].rstrip(':')}")
            try:
                readiness.save(folder.readiness_file)
            except OSError as error:
                self._say(f"{build}: the run folder cannot be written ({error.strerror}), so the run stops")
                _thread.interrupt_main(signal.SIGTERM)  # A background job ignores SIGINT.
            self.unready.discard(build)
            self.on_ready()

    def _attempt(self, build: BuildId, folder: BuildFolder) -> None:
        frozen = folder.frozen() or self._freeze(build, folder, self._hosts[build.scenario][0])
        self._pool.submit(self._settle, build, partial(self._ready, frozen=frozen))

    def _ready(self, build: BuildId, folder: BuildFolder, frozen: Frozen) -> Readiness:
        host, baseline = self._hosts[build.scenario]
        if self._plan.run.is_probed_host(build):
            self._compile(build, folder, host, frozen)
            return Readiness(status="running", detail="The untouched host is ready to score.")
        if not frozen.changed:
            return Readiness(status="unchanged", detail="The build changes nothing.")
        patch = folder.patch.read_bytes()
        if host.vault.apply(host.tree, patch) != frozen.tree:
            raise NotMeasured(f"{folder.patch.name} was changed after the build was frozen.")
        flags = tuple(addresses_in_diff(patch.decode(errors="replace")))
        for _ in range(2):  # One failure may be a busy machine, or a taken port.
            try:
                launcher = self._compile(build, folder, host, frozen)
                if baseline and not load_if_whole(FeatureMap, folder.feature_file):
                    self._explore(build, folder, launcher, frozen, baseline)
                return Readiness(status="running", detail="The build is ready to score.", flags=flags)
            except WontRun as error:
                failure = error
        scenario, scratch = self._plan.scenarios[build.scenario], place(self._plan.scratch, build.scenario, build)
        require_room(self._plan.scratch)
        require_working_machine(host, scenario, scratch / "host", failure)
        detail = f"The build does not run. {failure}"
        if (added := manifests(frozen.changed)) and not (frozen.own_work or scenario.settings.network.allow):
            detail += (
                f"\nIt changed {', '.join(added)}, and nothing is installed unless network.allow names a registry."
            )
        return Readiness(status="broken", detail=detail, flags=flags)

    def _explore(
        self, build: BuildId, folder: BuildFolder, launcher: Launcher, frozen: Frozen, baseline: Baseline
    ) -> None:
        compiled = load(Compiled, place(self._plan.scratch, build.scenario) / "compiled.json")
        assert compiled
        with own_browser() as chromium:
            self._say(f"{build}: looking for the feature in {counted(len(frozen.changed), 'changed file')}")
            stage = Stage(chromium, launcher, self._plan.scenarios[build.scenario], baseline.known)
            found = feature_map(stage, frozen.tree, baseline, afresh=bool(self._plan.options.rescore))
            untouched = Stage(chromium, replace(launcher, compiled=compiled), stage.scenario)
            photograph(stage, untouched, found, baseline, self._plan.folder).save(folder.screens_file)
        found.save(folder.feature_file)

    def _compile(self, build: BuildId, folder: BuildFolder, host: Host, frozen: Frozen) -> Launcher:
        scratch = place(self._plan.scratch, build.scenario, build)
        folder.boot_log.unlink(missing_ok=True)
        shutil.rmtree(scratch, ignore_errors=True)
        launcher = host.compile(frozen.tree, scratch, folder.boot_log, self._packages(build, host, frozen))
        launcher.compiled.save(scratch / "compiled.json")
        if host.settings.start:
            launcher.boot(folder.boot_log).close()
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
