"""A Docker engine of the tests' own, with a base image made from Debian's packages and this machine's Node."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import docker
from filelock import FileLock

from pytest_pxbench import paths
from pytest_pxbench.sandbox import toolchains
from tests.support.processes import wait_until

BASE = "debian-with-node:tests"
PACKAGES = "ca-certificates,git,libstdc++6,procps,python3,python3-venv,ripgrep"


def root_files(*more):
    """No image registry is needed."""
    archive = paths.cache("tests") / "-".join([*more, "root.tar"])
    with FileLock(archive.with_suffix(".lock")):
        if not archive.exists():
            node, draft = toolchains.programs()[1], archive.with_name("draft.tar")
            npm = Path(shutil.which("npm")).resolve().parents[1]
            hooks = [
                f"copy-in {node} /usr/local/bin",
                f"copy-in {npm} /usr/local/lib",
                'ln -s ../lib/npm/bin/npm-cli.js "$1/usr/local/bin/npm"',
                'ln -s ../lib/npm/bin/npx-cli.js "$1/usr/local/bin/npx"',
            ]
            options = [
                "--quiet",
                "--variant=essential",
                f"--include={','.join([PACKAGES, *more])}",
                "--dpkgopt=force-unsafe-io",
            ]
            subprocess.run(
                ["mmdebstrap", *options, *(f"--customize-hook={h}" for h in hooks), "bookworm", draft], check=True
            )
            draft.rename(archive)
    return archive


class Engine:
    """It is reached over TCP, as a remote one is. Its images are kept between test runs."""

    def __enter__(self):
        assert os.geteuid() == 0, "The tests start a Docker engine of their own, which needs root."
        self._exits = contextlib.ExitStack()
        self._exits.enter_context(FileLock(paths.cache("tests") / "engine.lock"))
        state = self._exits.enter_context(tempfile.TemporaryDirectory(prefix="engine-", ignore_cleanup_errors=True))
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.address = f"tcp://127.0.0.1:{probe.getsockname()[1]}"
        Path(state, "settings.json").write_text("{}")
        places = [f"--data-root={paths.mounted_cache('engine')}", f"--exec-root={state}", f"--pidfile={state}/pid"]
        apart = ["--bridge=none", "--iptables=false", "--ip6tables=false", "--ip-forward=false", "--ip-masq=false"]
        self._process = subprocess.Popen(
            ["dockerd", *places, *apart, f"--config-file={state}/settings.json", "--tls=false", "-H", self.address],
            stdout=subprocess.DEVNULL,
            stderr=self._exits.enter_context((paths.cache("tests") / "engine.log").open("w")),
        )
        self.api = docker.APIClient(self.address, version="1.41", timeout=300)
        wait_until(self._answers, seconds=60)
        if not self.api.images(BASE):
            self.api.import_image_from_file(str(root_files()), *BASE.split(":"))
        self.env = {"DOCKER_HOST": self.address, "PXBENCH_IMAGE": BASE}
        return self

    def with_apt(self):
        """The settings for a base image that can install packages, as the default one can."""
        if not self.api.images(name := f"{BASE}-apt"):
            self.api.import_image_from_file(str(root_files("apt")), *name.split(":"))
        return self.env | {"PXBENCH_IMAGE": name}

    def _answers(self):
        assert self._process.poll() is None, (paths.cache("tests") / "engine.log").read_text()
        with contextlib.suppress(OSError, docker.errors.DockerException):
            return self.api.ping()

    def containers(self):
        return self.api.containers(all=True)

    def __exit__(self, *_):
        self.api.close()
        self._process.send_signal(signal.SIGTERM)
        self._process.wait()
        self._exits.close()
