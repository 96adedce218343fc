"""Recognising an app's stack, and letting the user's flags overrule it."""

import os
import shlex
from dataclasses import replace
from pathlib import Path

from pytest_pxbench.drafting import node_apps, python_apps
from pytest_pxbench.drafting.recipe import Recipe, folders
from pytest_pxbench.drafting.wishes import Wishes, ask
from pytest_pxbench.errors import Refusal

_SITE_FOLDERS = (".", "public", "www", "site")


def _static(app: Path) -> Recipe | None:
    for name in _SITE_FOLDERS:
        if (app / name / "index.html").is_file():
            start = "python3 -m http.server $PORT --bind 127.0.0.1" + ("" if name == "." else f" --directory {name}")
            return Recipe(stack="static files", root=app, start=start)
    return None


# A Python server often has a package.json for its assets, and nearly any app has an index.html.
STACKS = {
    "django": python_apps.django,
    "fastapi": python_apps.fastapi,
    "flask": python_apps.flask,
    "next": node_apps.next_js,
    "vite": node_apps.vite,
    "node": node_apps.plain_node,
    "static": _static,
}


def recognise(app: Path, stack: str | None = None) -> Recipe | None:
    return next(filter(None, (read(app) for name, read in STACKS.items() if stack in (None, name))), None)


def locate(wishes: Wishes, cwd: Path) -> Path:
    """The folder that was named or, where that is a monorepo's root, the app within it."""
    named = (cwd / wishes.app.expanduser()).resolve()
    if not named.is_dir():
        raise Refusal(f"{named} is no folder. Name the app's folder, or pass --new-host if it is still to be built.")
    if wishes.start or recognise(named, wishes.stack):
        return named
    apps: list[Path] = []
    for folder in folders(named, 2):
        if not any(app in folder.parents for app in apps) and recognise(folder, wishes.stack):
            apps.append(folder)
    if len(apps) < 2:
        return apps[0] if apps else named
    choices = {os.path.relpath(app, cwd): app for app in apps}
    if chosen := choices.get(ask(f"Which app ({', '.join(choices)})?").rstrip("/")):
        return chosen
    commands = "".join(f"\n  pxbench init {shlex.quote(choice)}" for choice in choices)
    raise Refusal(f"{named} holds several apps. Name one:{commands}")


def recipe_for(app: Path, wishes: Wishes) -> Recipe:
    recipe = recognise(app, wishes.stack)
    if recipe is None:
        if not (start := wishes.start or ask("No usual stack is here. Which command starts the app on $PORT?")):
            raise Refusal(
                f"{app} holds no app of a stack that init knows ({wishes.stack or ', '.join(STACKS)}). "
                "Name the app's folder, or pass --start 'COMMAND $PORT', with --setup and --build if it needs them."
            )
        recipe = Recipe(stack="its own commands", root=app, start=start)
    return replace(
        recipe,
        setup=recipe.setup if wishes.setup is None else tuple(filter(None, wishes.setup)),
        build=recipe.build if wishes.build is None else tuple(filter(None, wishes.build)),
        start=wishes.start or recipe.start,
        env=recipe.env | wishes.variables,
    )
