"""Images, named by their content: the Dockerfile on a base, then a layer for the big folders of a job."""

import io
import os
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

import docker
from filelock import FileLock

from pytest_pxbench import paths
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.sandbox.docker.archives import packed
from pytest_pxbench.text import digest

REPOSITORY = "pxbench"


def base_name(image: str | None) -> str | None:
    return image or os.environ.get("PXBENCH_IMAGE")


def base_tag(image: str | None) -> str:
    return f"{REPOSITORY}:{digest(_dockerfile(), base_name(image) or '')}"


def remove_unused(api: docker.APIClient) -> int:
    removed = 0
    for image in api.images(REPOSITORY):
        for tag in image["RepoTags"]:
            with suppress(docker.errors.APIError):
                api.remove_image(tag)
                removed += 1
    return removed


class Images:
    def __init__(self, api: docker.APIClient, network: str) -> None:
        self._api, self._network = api, network
        self._known: set[str] = set()

    def with_folders(self, image: str | None, own: Mapping[str, Path], read_only: Mapping[str, Path]) -> str:
        """The tag of an image that holds those folders at those absolute paths."""
        base = self._base(image)
        if not own and not read_only:
            return base
        contents = (f"{name} {name in own} {_listing(path)}" for name, path in {**own, **read_only}.items())
        tag = f"{REPOSITORY}:{digest(base, *contents)}"
        with self._lock(tag):
            if not self._exists(tag):
                self._add_layer(tag, base, own, read_only)
        return tag

    def _base(self, image: str | None) -> str:
        tag, base = base_tag(image), base_name(image)
        with self._lock(tag):
            if not self._exists(tag):
                self._build(tag, io.BytesIO(_dockerfile()), buildargs={"BASE": base} if base else {})
        return tag

    def _add_layer(self, tag: str, base: str, own: Mapping[str, Path], read_only: Mapping[str, Path]) -> None:
        with tempfile.TemporaryDirectory() as empty, tempfile.NamedTemporaryFile() as recipe:
            recipe.write(f"FROM {base}\nADD layer.tar /\n".encode())
            recipe.flush()
            # Unlike COPY, an archive keeps each file's owner.
            parents = {str(parent): Path(empty) for name in own for parent in reversed(Path(name).parents[:-2])}
            with packed({**parents, **own}, read_only) as layer:
                files = {"Dockerfile": Path(recipe.name), "layer.tar": Path(layer.name)}
                with packed({}, files) as context:
                    self._build(tag, context, custom_context=True)

    def _build(self, tag: str, source: IO[bytes], **options: Any) -> None:
        said = ""
        for event in self._api.build(
            fileobj=source, tag=tag, network_mode=self._network, forcerm=True, decode=True, **options
        ):
            said = (said + event.get("stream", ""))[-600:]
            if "error" in event:
                raise NotMeasured(
                    f"Docker could not build the sandbox's image: {event['error']}\n{said.strip()}\n"
                    "Name a base that it can get in host.image or $PXBENCH_IMAGE, or pass --pxbench-sandbox=bubblewrap."
                )

    def _exists(self, tag: str) -> bool:
        if tag not in self._known and self._api.images(tag, quiet=True):
            self._known.add(tag)
        return tag in self._known

    def _lock(self, tag: str) -> FileLock:
        return FileLock(paths.cache("images") / f"{digest(tag)}.lock")


def _dockerfile() -> bytes:
    return (paths.bundled("sandbox") / "Dockerfile").read_bytes()


@cache
def _listing(folder: Path) -> str:
    """A digest of a cached folder's listing, since its content would take long to read."""
    files = sorted(Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return digest(*(f"{file.relative_to(folder)!r} {(s := file.lstat()).st_size} {s.st_mtime_ns}" for file in files))
