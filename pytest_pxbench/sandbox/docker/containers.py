"""A container for each job, with the supervisor as its first process."""

import contextlib
import io
import socket
import struct
from collections.abc import Iterator
from functools import cached_property
from typing import IO

import docker
from docker.errors import DockerException

from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.sandbox import package_registries
from pytest_pxbench.sandbox.docker import archives, engine
from pytest_pxbench.sandbox.docker.images import Images, base_tag
from pytest_pxbench.sandbox.protocol import SCORERS, Job, Process
from pytest_pxbench.sandbox.supervised_process import SUPERVISOR, Supervised, clear_path, environment
from pytest_pxbench.text import clip

MEMORY = "4g"
PROCESSES = 2048
_FRAME = struct.Struct("!BxxxI")
_STDOUT = 1


class Docker:
    name = "docker"
    cannot_enforce = "It sets no limit on disk or processor time."

    def unavailable(self) -> str | None:
        try:
            system = self._facts["OSType"]
        except NotMeasured as error:
            return f"no engine answers. Start Docker, or set DOCKER_HOST. ({clip(str(error), 160)})"
        return None if system == "linux" else "the engine runs Windows containers. Switch it to Linux ones."

    def toolchain(self, image: str | None) -> str:
        return f"{base_tag(image)} {self._facts['Architecture']}"

    def remove_leftovers(self) -> list[str]:
        return [] if self.unavailable() else engine.remove_leftovers(self.api)

    def start(self, job: Job) -> Process:
        packages = {f"/workspace/{relative}": cached for relative, cached in job.dependencies.items()}
        folders = {str(path): path for path in job.readable if path.is_dir()}
        files = [*job.readable, *(package_registries.certificates() if job.network else ())]
        shown = {str(path): path for path in files if path.is_file()} | {"/init": SUPERVISOR}
        shown |= {SCORERS: job.scorers} if job.scorers else {}
        for relative in job.dependencies:
            clear_path(job.workspace, relative)
        with engine.engine_errors():
            image = self._images.with_folders(job.image, job.programs, packages, folders)
            container = _Container(self.api, self._create(job, image), job)
            try:
                with archives.packed({"/workspace": job.workspace}, shown) as archive:
                    container.start(archive)
            except BaseException:
                container.remove()
                raise
        return Supervised(container, job, environment(job, home="/home/dev", path=None))

    def _create(self, job: Job, image: str) -> str:
        limits = self.api.create_host_config(
            network_mode=self._network if job.network else "none",
            cap_drop=["ALL"],
            security_opt=["no-new-privileges"],
            mem_limit=MEMORY,
            memswap_limit=MEMORY,
            pids_limit=PROCESSES,
            # The container's output holds the model's traffic, so it is not logged.
            log_config=docker.types.LogConfig(type="none"),
        )
        # The engine closes standard input when we disconnect, and the supervisor then ends everything.
        created = self.api.create_container(
            image,
            entrypoint=["python3", "-IS", "/init"],
            stdin_open=True,
            hostname=None if job.network else "devbox",
            labels={engine.OWNER: engine.owner()},
            host_config=limits,
            use_config_proxy=False,
        )
        return str(created["Id"])

    @cached_property
    def api(self) -> docker.APIClient:
        return engine.connect()

    @cached_property
    def _facts(self) -> dict[str, object]:
        with engine.engine_errors():
            return dict(self.api.info())

    @cached_property
    def _network(self) -> str:
        """The engine's default network, for jobs that have one. A network per job would use up its addresses."""
        return "bridge" if any(network["Name"] == "bridge" for network in self.api.networks()) else "host"

    @cached_property
    def _images(self) -> Images:
        return Images(self.api, self._network)


class _Container:
    reader: IO[bytes]
    writer: IO[bytes]

    def __init__(self, api: docker.APIClient, name: str, job: Job) -> None:
        self._api, self._name, self._job = api, name, job
        self._complaints = b""

    def start(self, archive: IO[bytes]) -> None:
        self._api.put_archive(self._name, "/", archive)
        self._attached = self._api.attach_socket(self._name, {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1})
        self._socket: socket.socket = getattr(self._attached, "_sock", self._attached)
        self._socket.settimeout(None)
        self.reader = io.BufferedReader(archives.Chunks(self._output()))
        self.writer = self._socket.makefile("wb")
        self._api.start(self._name)

    def _output(self) -> Iterator[bytes]:
        with self._socket.makefile("rb") as frames:
            while len(header := frames.read(_FRAME.size)) == _FRAME.size:
                stream, size = _FRAME.unpack(header)
                if stream == _STDOUT:
                    yield frames.read(size)
                else:
                    self._complaints = (self._complaints + frames.read(size))[-4000:]

    def end(self) -> bytes:
        with contextlib.suppress(DockerException, OSError):  # It may have stopped already.
            self._api.kill(self._name)
            self._api.wait(self._name)
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        return self._complaints

    def clean_up(self) -> None:
        try:
            for stream in (self.writer, self._attached, self._socket):
                with contextlib.suppress(OSError):
                    stream.close()
            if self._job.keep:
                with engine.engine_errors():
                    chunks, _ = self._api.get_archive(self._name, "/workspace")
                    archives.unpack(chunks, self._job.workspace, self._job.dependencies)
        finally:
            self.remove()

    def remove(self) -> None:
        with contextlib.suppress(DockerException, OSError):  # The next run removes it.
            self._api.remove_container(self._name, force=True, v=True)
