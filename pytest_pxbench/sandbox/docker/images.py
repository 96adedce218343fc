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
from pytest_pxbench.activity import activity
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.sandbox.docker.archives import packed
from pytest_pxbench.sandbox.programs import KINDS, release_for
from pytest_pxbench.text import digest, one_line

REPOSITORY = "pxbench"
_OFFICIAL = {"python": "python:{}-slim-bookworm", "node": "node:{}-bookworm-slim"}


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

    def with_folders(
        self, image: str | None, programs: Mapping[str, str], own: Mapping[str, Path], read_only: Mapping[str, Path]
    ) -> str:
        """The tag of an image that holds those programs, and those folders at those absolute paths."""
        base = self._with_programs(image, programs)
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

    def _with_programs(self, image: str | None, programs: Mapping[str, str]) -> str:
        base = self._base(image)
        if not (steps := _steps_for(programs, is_default=not base_name(image))):
            return base
        recipe = "\n".join([f"FROM {base}", "USER root", *steps, "USER 1000:1000"])
        with self._lock(tag := f"{REPOSITORY}:{digest(recipe)}"):
            if not self._exists(tag):
                self._build(tag, io.BytesIO(recipe.encode()))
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
        with activity("building the sandbox's image", lambda: one_line(said.strip().rpartition("\n")[2], 80)):
            for event in self._api.build(
                fileobj=source, tag=tag, network_mode=self._network, forcerm=True, decode=True, **options
            ):
                said = (said + event.get("stream", ""))[-600:]
                if "error" in event:
                    raise NotMeasured(
                        f"Docker could not build the sandbox's image: {event['error']}\n{said.strip()}\nName a base "
                        "that it can get in host.image or $PXBENCH_IMAGE, or pass --pxbench-sandbox=bubblewrap."
                    )

    def _exists(self, tag: str) -> bool:
        if tag not in self._known and self._api.images(tag, quiet=True):
            self._known.add(tag)
        return tag in self._known

    def _lock(self, tag: str) -> FileLock:
        return FileLock(paths.cache("images") / f"{digest(tag)}.lock")


def _steps_for(programs: Mapping[str, str], *, is_default: bool) -> list[str]:
    """Servers come from the system's packages. An image that the user named keeps its own Python and Node."""
    steps = []
    for name, versions in sorted(programs.items()):
        kind = KINDS[name]
        if kind.debian:
            steps.append(
                f"RUN command -v {kind.commands[0]} || (apt-get update && DEBIAN_FRONTEND=noninteractive "
                f"apt-get install -y --no-install-recommends {kind.debian} && rm -rf /var/lib/apt/lists)"
            )
        elif is_default and (release := release_for(name, versions)) not in (None, kind.releases[0]):
            steps.append("RUN rm -rf /usr/local/lib/node_modules /usr/local/include/node" if name == "node" else "")
            steps += [f"COPY --from={_OFFICIAL[name].format(release)} /usr/local /usr/local", "RUN ldconfig"]
    if "postgres" in programs:
        steps.append("RUN command -v initdb || ln -sf /usr/lib/postgresql/*/bin/* /usr/local/bin/")
    return steps


def _dockerfile() -> bytes:
    return (paths.bundled("sandbox") / "Dockerfile").read_bytes()


@cache
def _listing(folder: Path) -> str:
    """A digest of a cached folder's listing, since its content would take long to read."""
    files = sorted(Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return digest(*(f"{file.relative_to(folder)!r} {(s := file.lstat()).st_size} {s.st_mtime_ns}" for file in files))
