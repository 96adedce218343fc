"""The sandbox `bubblewrap`: new namespaces over a read-only view of the system's programs."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from pytest_pxbench.sandbox import package_registries, programs, toolchains
from pytest_pxbench.sandbox.protocol import SCORERS, Job, Process
from pytest_pxbench.sandbox.supervised_process import SUPERVISOR, Piped, Supervised, clear_path, environment

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_SYSTEM_SETTINGS = ("alternatives", "ld.so.cache", "ssl/certs", "ssl/openssl.cnf", "pki/tls/certs", "mime.types")
_NETWORK_SETTINGS = ("resolv.conf", "hosts", "pki/ca-trust")
_NODE_SCRATCH = (".cache", ".tmp", ".vite", ".vite-temp")
"""Where tools write inside node_modules as they start."""
_OWN_SETTINGS = {
    "passwd": "dev:x:1000:1000:dev:/home/dev:/bin/sh\n",
    "group": "dev:x:1000:\n",
    "hosts": "127.0.0.1 localhost devbox\n::1 localhost\n",
}
_ISOLATION = (
    *("--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--new-session", "--as-pid-1"),
    *("--uid", "1000", "--gid", "1000", "--hostname", "devbox"),
    *("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", "/home/dev"),
)


class Bubblewrap:
    name = "bubblewrap"
    cannot_enforce = "It sets no limit on memory, processes, disk or processor time."

    def __init__(self, hidden: Sequence[Path] = ()) -> None:
        """`hidden` names folders to blank out where they lie inside the system's, such as our own package."""
        self._program = shutil.which("bwrap")
        self._hidden = [path.resolve() for path in hidden]

    def unavailable(self) -> str | None:
        if not self._program:
            return "bwrap is not installed. On Debian or Ubuntu: sudo apt-get install bubblewrap"
        if complaint := self._try():
            return (
                f"{complaint}. It needs unprivileged user namespaces. On Ubuntu 24.04: "
                "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"
            )
        return None

    def start(self, job: Job) -> Process:
        settings = tempfile.TemporaryDirectory(prefix="etc-")
        argv = [str(self._program), *_ISOLATION, *self._system()]
        for name, content in _OWN_SETTINGS.items():
            (Path(settings.name) / name).write_text(content)
            argv += ["--ro-bind", f"{settings.name}/{name}", f"/etc/{name}"]
        if job.network:
            argv += ["--share-net", *_shown(f"/etc/{name}" for name in _NETWORK_SETTINGS)]
            argv += _shown(map(str, package_registries.certificates()))
        if job.scorers:
            argv += ["--ro-bind", str(job.scorers), SCORERS]
        argv += _shown(str(path) for path in job.readable)
        path, found = toolchains.toolchain_path("/usr/local/bin:/usr/bin:/bin"), toolchains.programs()
        if job.programs:
            provided = programs.provide(job.programs)
            path, found = f"{provided.path}:{path}", (*found, *provided.files)
            roots = (provided.path, *map(_installation, provided.files))
            argv += _shown(str(root) for root in roots if not root.is_relative_to("/usr"))
        argv += ["--bind", str(job.workspace), "/workspace", "--chdir", "/workspace"]
        for relative, cached in job.dependencies.items():
            place = clear_path(job.workspace, relative)
            if self._has_overlays:
                place.mkdir()
                argv += ["--overlay-src", str(cached), "--tmp-overlay", f"/workspace/{relative}"]
            elif job.keep:
                shutil.copytree(cached, place, symlinks=True)
            else:
                place.mkdir()
                argv += ["--ro-bind", str(cached), f"/workspace/{relative}"]
                for name in _unused_scratch_folders(cached) if place.name == "node_modules" else ():
                    argv += ["--tmpfs", f"/workspace/{relative}/{name}"]
        # A copy, since the mount table would name our package.
        argv += ["--ro-bind", shutil.copy(SUPERVISOR, f"{settings.name}/init"), "/init"]
        argv += [str(toolchains.python()), "-IS", "/init"]
        env = toolchains.node_headers(found) if job.network else {}
        env |= environment(job, home="/home/dev", path=path, shared=_SYSTEM)
        return Supervised(Piped(argv, job.workspace, settings.cleanup), job, env)

    @cached_property
    def _has_overlays(self) -> bool:
        with tempfile.TemporaryDirectory() as lower:
            return not self._try("--overlay-src", lower, "--tmp-overlay", "/workspace")

    def _try(self, *options: str) -> str:
        argv = [str(self._program), *_ISOLATION, *self._system(), *options, "/bin/sh", "-c", ":"]
        tried = subprocess.run(argv, capture_output=True, text=True, check=False)
        return (tried.stderr.strip() or "bwrap failed") if tried.returncode else ""

    def _system(self) -> list[str]:
        roots = [*map(Path, _SYSTEM), *map(_installation, toolchains.programs())]
        argv = _shown(dict.fromkeys([*map(str, roots), *(f"/etc/{name}" for name in _SYSTEM_SETTINGS)]))
        for path in self._hidden:
            if path.is_dir() and any(root in path.parents for root in roots):
                argv += ["--tmpfs", str(path)]
        return argv


def _installation(program: Path) -> Path:
    prefix = program.parent.parent
    # A program in ~/bin or ~/.local/bin must not cause the home folder to be mounted.
    too_wide = Path.home().is_relative_to(prefix) or prefix == Path.home() / ".local"
    return program if too_wide else prefix


def _unused_scratch_folders(node_modules: Path) -> list[str]:
    """Makes them in the cache, since nothing can be mounted under a read-only folder that lacks them."""
    folders = [node_modules / name for name in _NODE_SCRATCH if not (node_modules / name).is_symlink()]
    for folder in folders:
        folder.mkdir(exist_ok=True)
    return [folder.name for folder in folders if not any(folder.iterdir())]


def _shown(paths: Iterable[str]) -> list[str]:
    return [word for path in paths for word in ("--ro-bind-try", path, path)]
