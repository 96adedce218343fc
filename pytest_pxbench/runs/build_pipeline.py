"""The controller's pool of threads. It makes each build exactly once, and tells scorers when it is ready."""

import math
import shutil
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from pytest_pxbench.agents.finished_work import FinishedWork
from pytest_pxbench.agents.installed import InstalledAgent
from pytest_pxbench.browser.pool import BrowserPool
from pytest_pxbench.builds.app import AppFailed, Launcher
from pytest_pxbench.builds.host import Host, manifests
from pytest_pxbench.builds.packages import InstalledPackages, Proxy, install
from pytest_pxbench.builds.prompt_injection import addresses_in_diff
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.exploration.host_map import HostMap
from pytest_pxbench.exploration.site_map import SiteMap
from pytest_pxbench.providers.gateway.server import Gateway
from pytest_pxbench.records.base import write_whole
from pytest_pxbench.records.run_folder import BuildFolder
from pytest_pxbench.records.runs import DOES_NOT_RUN, BuildId, CaseId, Frozen, Readiness
from pytest_pxbench.runs.attempt import attempt
from pytest_pxbench.runs.build_explorer import BuildExplorer
from pytest_pxbench.runs.case_filer import OUT_OF_TIME
from pytest_pxbench.runs.host_setup import Say, prepare_host, require_working_machine
from pytest_pxbench.runs.plan import Plan
from pytest_pxbench.runs.progress import ProgressCounter
from pytest_pxbench.runs.scratch import require_room, scratch_folder
from pytest_pxbench.sandbox.stoppable import StoppableSandbox
from pytest_pxbench.scoring.delivery import user_tasks
from pytest_pxbench.text import counted

_HEARTBEAT_SECONDS = 30


class BuildPipeline:
    def __init__(self, plan: Plan, sandbox: StoppableSandbox, say: Say) -> None:
        self._plan, self._sandbox, self._say = plan, sandbox, say
        # Agents wait on the network. Compiling and exploring need a core.
        self._agents = ThreadPoolExecutor(plan.options.agents_at_once, thread_name_prefix="pxbench-agent")
        self._pool = ThreadPoolExecutor(plan.options.browsers_at_once, thread_name_prefix="pxbench")
        self._browsers = BrowserPool(plan.options.browsers_at_once, headed=plan.options.headed)
        self._case_ids: Sequence[CaseId] = ()
        self._hosts: dict[str, tuple[Host, HostMap | SiteMap | None]] = {}
        self._began = time.monotonic()
        self.unready: set[BuildId] = set()
        self.must_stop = ""
        """Why the run cannot go on. The main thread reads it, since an interrupt could land in pytest's own exit."""
        self.on_ready: Callable[[], None] = lambda: None
        self.progress_counter = ProgressCounter(plan.folder)
        self.builds: Sequence[BuildId] = ()
        self._working: dict[BuildId, float] = {}
        self._closing = threading.Event()

    def check_agents(self, builds: Sequence[BuildId]) -> None:
        """Raises Refusal if an agent cannot run with these options and keys."""
        for agent, _ in self._to_install(builds):
            agent.check(self._plan.run.budget)

    def paid_attempts(self, builds: Sequence[BuildId]) -> list[str]:
        """The model of each attempt to come that is known to call one."""
        agents = (self._plan.builders.get(b.agent) for b in builds if not self._plan.folder.build(b).frozen())
        return [agent.model for agent in agents if isinstance(agent, InstalledAgent) and agent.model]

    def _to_install(self, builds: Sequence[BuildId]) -> list[tuple[InstalledAgent, str]]:
        plan = self._plan
        cells = {(build.agent, build.scenario): None for build in builds if not plan.folder.build(build).frozen()}
        return [(agent, name) for label, name in cells if isinstance(agent := plan.builders.get(label), InstalledAgent)]

    def prepare(self, builds: Sequence[BuildId]) -> None:
        """Raises Refusal if a host does not run, or an agent cannot be installed."""
        plan = self._plan
        for name in dict.fromkeys(build.scenario for build in builds):
            # On a pool thread, since pytest-playwright may run its event loop on the main one.
            arguments = plan, plan.scenarios[name], self._sandbox, self._browsers, self._say
            self._hosts[name] = self._pool.submit(prepare_host, *arguments).result()
        for agent, name in self._to_install(builds):
            agent.require_commands(self._sandbox, image := plan.scenarios[name].settings.host.image)
            if not agent.is_installed(self._sandbox, image):
                self._say(f"installing {agent.name} {agent.version or ''}".strip() + ", once")
                agent.install(self._sandbox, image)

    def start(self, builds: Sequence[BuildId], case_ids: Sequence[CaseId]) -> None:
        self.builds, self.unready, self._case_ids = builds, set(builds), case_ids
        self._began = time.monotonic()
        self.progress_counter = ProgressCounter(self._plan.folder, len(builds), map(CaseId.test_id, case_ids))
        for build in builds:
            self._plan.folder.build(build).readiness_file.unlink(missing_ok=True)
            # A survey's sections begin in their order, which the time budget relies on.
            (self._pool if self._plan.run.coverage.whole_app else self._agents).submit(
                self._run_step, build, self._attempt
            )
        threading.Thread(target=self._heartbeat, daemon=True).start()

    def close(self) -> None:
        self._closing.set()
        self._sandbox.close()
        self._browsers.close()
        self._agents.shutdown(cancel_futures=True)
        self._pool.shutdown(cancel_futures=True)
        for folder in map(self._plan.folder.build, self.builds):
            if not folder.readiness_file.exists():
                with suppress(OSError):
                    Readiness(status="error", detail="The run was interrupted.").save(folder.readiness_file)

    def _heartbeat(self) -> None:
        while not self._closing.wait(_HEARTBEAT_SECONDS):
            self._say(self.progress_counter.line(len(self.unready)))
            for build, began in list(self._working.items()):
                self._say(f"{build}: the agent is still working ({time.monotonic() - began:.0f} s)")

    def _run_step(self, build: BuildId, step: Callable[[BuildId, BuildFolder], Readiness | None]) -> None:
        """Run a step and record the build's readiness. A step that returns None has queued the next one."""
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
                self.must_stop = f"{build}: the run folder cannot be written ({error.strerror}), so the run stops."
            else:
                self.unready.discard(build)
            self.on_ready()

    def _attempt(self, build: BuildId, folder: BuildFolder) -> None:
        frozen = folder.frozen() or self._freeze(build, folder, self._hosts[build.scenario][0])
        self._pool.submit(self._run_step, build, partial(self._ready, frozen=frozen))

    def _ready(self, build: BuildId, folder: BuildFolder, frozen: Frozen) -> Readiness:
        host, host_map = self._hosts[build.scenario]
        if self._plan.run.is_probed_host(build):
            self._compile(build, folder, host, frozen)
            return Readiness(status="running", detail="The untouched host is ready to score.")
        item_ids = {case_id.item for case_id in self._case_ids if case_id.build == build}
        explorer = BuildExplorer(self._plan, build, frozen, host, item_ids, self._browsers, self._say)
        if isinstance(host_map, SiteMap) and self._plan.run.coverage.whole_app:
            if time.monotonic() - self._began > (self._plan.run.time_budget or math.inf):
                return Readiness(status="out_of_time", detail=OUT_OF_TIME)
            return Readiness(status="running", detail=f"{explorer.explore_section(host_map)} is explored.")
        if not frozen.changed:
            return Readiness(status="unchanged", detail="The build changes nothing.")
        patch = folder.patch.read_bytes()
        if host.tree_store.apply(host.tree, patch) != frozen.tree:
            raise NotMeasured(f"{folder.patch.name} was changed after the build was frozen.")
        flags = tuple(addresses_in_diff(patch.decode(errors="replace")))
        # User tasks read nothing that the search finds. The gate does, whichever items are selected.
        only_tasks = item_ids <= {task.id for task in user_tasks(self._plan.run.scenario(build.scenario))}
        for _ in range(2):  # One failure may come from a busy machine or a taken port, so it is tried again.
            try:
                launcher = self._compile(build, folder, host, frozen)
                if host_map and (self._plan.run.gate or not only_tasks):
                    self._say(f"{build}: looking for the feature in {counted(len(frozen.changed), 'changed file')}")
                    explorer.explore(launcher, host_map)
                return Readiness(status="running", detail="The build is ready to score.", flags=flags)
            except AppFailed as error:
                failure = error
        scenario = self._plan.scenarios[build.scenario]
        scratch = scratch_folder(self._plan.scratch, build.scenario, build)
        require_room(self._plan.scratch)
        require_working_machine(host, scenario, scratch / "host", failure)
        detail = f"{DOES_NOT_RUN} {failure}"
        if (added := manifests(frozen.changed)) and not (frozen.own_work or scenario.settings.network.allow):
            names = ", ".join(added)
            detail += f"\nIt changed {names}, and nothing is installed unless network.allow names a registry."
        return Readiness(status="broken", detail=detail, flags=flags)

    def _compile(self, build: BuildId, folder: BuildFolder, host: Host, frozen: Frozen) -> Launcher:
        scratch = scratch_folder(self._plan.scratch, build.scenario, build)
        folder.boot_log.unlink(missing_ok=True)
        shutil.rmtree(scratch, ignore_errors=True)
        packages = self._packages(build, host, frozen)
        launcher = host.compile(frozen.tree, scratch, folder.boot_log, packages, own_work=frozen.own_work)
        launcher.compiled.save(scratch / "compiled.json")
        if host.settings.start:
            launcher.boot(folder.boot_log).close()
        return launcher

    def _packages(self, build: BuildId, host: Host, frozen: Frozen) -> InstalledPackages:
        network = self._plan.scenarios[build.scenario].settings.network
        if not manifests(frozen.changed) or not (frozen.own_work or network.allow):
            return host.installed
        if frozen.own_work:
            return install(frozen.tree, host.tree_store, host.settings, self._sandbox)
        # An agent's package list can run code, so installing it gets only the agent's network.
        with Gateway(self._plan.folder, None, network) as gateway:
            proxy = Proxy(gateway.port, gateway.proxy_variables)
            return install(frozen.tree, host.tree_store, host.settings, self._sandbox, proxy)

    def _freeze(self, build: BuildId, folder: BuildFolder, host: Host) -> Frozen:
        if self._plan.run.rescored_from:
            raise NotMeasured("The earlier run froze no build here. Finish that one with --pxbench-resume.")
        builder = self._plan.builders[build.agent]
        if isinstance(builder, FinishedWork):
            tree = self._plan.finished[build.scenario, build.agent]
            changed = tuple(host.tree_store.changed(host.tree, tree))
            frozen = Frozen(own_work=True, exit_status=0, seconds=0, tree=tree, changed=changed)
        else:
            self._say(f"{build}: the agent is working")
            self._working[build] = time.monotonic()
            try:
                frozen = attempt(self._plan, builder, build, host, self._sandbox)
            finally:
                del self._working[build]
        if frozen.stopped_by:
            self._say(f"{build}: the {frozen.stopped_by} stopped the agent, and its work is frozen as it stands")
        write_whole(folder.patch, host.tree_store.diff(host.tree, frozen.tree))
        frozen.save(folder.frozen_file)
        return frozen
