"""Remove the containers and temporary folders that killed runs left. Live runs are not touched."""

import argparse

from pytest_pxbench.builds.recording import forget_all
from pytest_pxbench.runs import scratch
from pytest_pxbench.sandbox.docker.containers import Docker
from pytest_pxbench.sandbox.docker.images import remove_unused
from pytest_pxbench.text import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--images", action="store_true", help="also the cached Docker images that no container uses")
    parser.add_argument("--recorded", action="store_true", help="also the fonts and CDN files that were recorded")


def run(given: argparse.Namespace) -> int:
    docker = Docker()
    removed = [counted(len(docker.remove_leftovers()), "container")]
    removed.append(counted(len(scratch.remove_leftovers()), "temporary folder"))
    if given.images and not docker.unavailable():
        removed.append(counted(remove_unused(docker.api), "image"))
    if given.recorded:
        removed.append(counted(forget_all(), "recorded file"))
    print(f"Removed {', '.join(removed)}.")
    return 0
