"""Tar archives, which carry files into a container and back."""

import io
import os
import shutil
import tarfile
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from pytest_pxbench.errors import NotMeasured

USER = 1000
MAX_WORKSPACE_BYTES = 10_000_000_000


@contextmanager
def packed(own: Mapping[str, Path], read_only: Mapping[str, Path]) -> Iterator[IO[bytes]]:
    """An archive of files and folders, given by their names in it. The sandbox's user can write only to `own`."""

    def as_owned(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.uid, entry.gid, entry.uname, entry.gname = USER, USER, "", ""
        return entry

    def as_read_only(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
        entry.mode = 0o755 if entry.mode & 0o100 else 0o644
        return entry

    with tempfile.NamedTemporaryFile() as file:
        with tarfile.open(fileobj=file, mode="w") as archive:
            for entries, owner in ((own, as_owned), (read_only, as_read_only)):
                for name, path in entries.items():
                    archive.add(path.resolve(), name.lstrip("/"), filter=owner)
        file.flush()
        file.seek(0)
        yield file


class Chunks(io.RawIOBase):
    """Chunks of bytes, as a file to read."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks, self._left = filter(None, chunks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        self._left = self._left or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._left))
        buffer[:size], self._left = self._left[:size], self._left[size:]
        return size


def unpack(chunks: Iterable[bytes], folder: Path, left_out: Collection[str]) -> None:
    """Make `folder` hold what the archive's one top folder does. Nothing is written through a link."""
    folder, size = folder.resolve(), 0
    shutil.rmtree(folder)
    folder.mkdir()

    def place(name: str) -> Path | None:
        parts = PurePosixPath(name).parts[1:]
        path = folder.joinpath(*parts)
        if not parts or ".." in parts or any(f"{'/'.join(parts)}/".startswith(f"{other}/") for other in left_out):
            return None
        return path if os.path.realpath(path) == str(path) else None

    with tarfile.open(fileobj=Chunks(chunks), mode="r|") as archive:
        for entry in archive:
            if (path := place(entry.name)) is None:
                continue
            if entry.isdir():
                path.mkdir()
            elif entry.issym():
                path.symlink_to(entry.linkname)
            elif entry.islnk() and (twin := place(entry.linkname)):
                path.hardlink_to(twin)
            elif entry.isfile() and (content := archive.extractfile(entry)):
                if (size := size + entry.size) > MAX_WORKSPACE_BYTES:
                    raise NotMeasured(f"The workspace is over the limit of {MAX_WORKSPACE_BYTES:,} bytes.")
                with path.open("wb") as file:
                    shutil.copyfileobj(content, file)
                path.chmod(0o755 if entry.mode & 0o100 else 0o644)
                os.utime(path, (entry.mtime, entry.mtime))
