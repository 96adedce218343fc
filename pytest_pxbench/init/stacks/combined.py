"""Recipes for apps in two parts: a server with assets to build, and a front end with an API beside it."""

import re
from dataclasses import replace
from pathlib import Path

from pytest_pxbench.init.stacks import node
from pytest_pxbench.init.stacks.recipe import Recipe, folders, peek, within
from pytest_pxbench.scenario.settings import ProcessSettings

_FRONT_ENDS = ("Vite", "Next.js", "Nuxt")
_ASSET_FOLDERS = ("frontend", "client", "web", "ui", "assets", "static_src")
_USUAL_API_PORT = 8000


def with_assets(server: Recipe) -> Recipe:
    places = [server.root, *(folder for folder in folders(server.root, 2) if folder.name in _ASSET_FOLDERS)]
    found = [each for each in map(node.assets, places) if each and each.root.is_relative_to(server.root)]
    # With nothing to build, packages matter only to a server that sends them as they are.
    sends_packages = any("node_modules" in peek(path) for path in server.root.glob("*/settings*.py"))
    if not (assets := next((each for each in found if each.build or sends_packages), None)):
        return server
    return replace(_joined(server, within(assets, server.root)), stack=f"{server.stack}, with assets built by Node")


def front_and_back(root: Path, apps: list[Recipe]) -> Recipe | None:
    """For a folder that holds one front end and one server, and no other app."""
    fronts = [app for app in apps if app.stack in _FRONT_ENDS]
    backs = [app for app in apps if app.stack not in (*_FRONT_ENDS, "static files")]
    if (len(fronts), len(backs)) != (1, 1) or not all(app.root.is_relative_to(root) for app in (*fronts, *backs)):
        return None
    port = _api_port(fronts[0].languages["node"])
    front, back = within(fronts[0], root), within(backs[0], root)
    return replace(
        _joined(back, front),
        stack=f"{front.stack}, with {back.stack} on port {port}",
        start=front.start,
        other_starts=front.other_starts,
        processes=(ProcessSettings(start=back.start, port=port),),
    )


def _joined(server: Recipe, client: Recipe) -> Recipe:
    return replace(
        server,
        setup=tuple(dict.fromkeys((*server.setup, *client.setup))),
        setup_reads=tuple(dict.fromkeys((*server.setup_reads, *client.setup_reads))),
        build=(*client.build, *server.build),
        env=client.env | server.env,
        languages=client.languages | server.languages,
    )


def _api_port(front: Path) -> int:
    """The one that the front end's own settings send requests to."""
    text = "".join(peek(path) for name in ("*.config.*", ".env.*") for path in sorted(front.glob(name)))
    ports = (int(port) for port in re.findall(r"http://(?:localhost|127\.0\.0\.1):([1-5]?\d{4})\b", text))
    return next((port for port in ports if port >= 1024 and port not in (3000, 4173, 5173)), _USUAL_API_PORT)
