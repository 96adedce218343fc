"""Recognising an app's stack, and letting the user's flags overrule it."""

import os
import re
import shlex
from dataclasses import replace
from pathlib import Path

from pytest_pxbench.errors import Refusal
from pytest_pxbench.init.options import InitOptions, ask
from pytest_pxbench.init.repository.end_to_end import read_end_to_end
from pytest_pxbench.init.stacks import node, python
from pytest_pxbench.init.stacks.combined import front_and_back, with_assets
from pytest_pxbench.init.stacks.recipe import Recipe, folders, peek

_SITE_FOLDERS = (".", "public", "www", "site")


def _static(app: Path) -> Recipe | None:
    for name in _SITE_FOLDERS:
        if (app / name / "index.html").is_file():
            start = "python3 -m http.server $PORT --bind 127.0.0.1" + ("" if name == "." else f" --directory {name}")
            return Recipe(stack="static files", root=app, start=start)
    return None


# A Python server often has a package.json for its assets, and nearly any app has an index.html.
STACKS = {
    "django": python.django,
    "fastapi": python.fastapi,
    "flask": python.flask,
    "next": node.next_js,
    "nuxt": node.nuxt,
    "vite": node.vite,
    "node": node.plain_node,
    "static": _static,
}


def recognise(app: Path, stack: str | None = None) -> Recipe | None:
    recipe = next(filter(None, (read(app) for name, read in STACKS.items() if stack in (None, name))), None)
    return with_assets(recipe) if recipe and "python" in recipe.languages else recipe


def _apps_in(folder: Path, stack: str | None) -> dict[Path, Recipe]:
    apps: dict[Path, Recipe] = {}
    for each in folders(folder, 2):
        if not any(app in each.parents for app in apps) and (recipe := recognise(each, stack)):
            apps[each] = recipe
    return apps


def _whole(folder: Path, stack: str | None) -> Recipe | None:
    return recognise(folder, stack) or front_and_back(folder, list(_apps_in(folder, stack).values()))


def locate(options: InitOptions, cwd: Path) -> Path:
    """The folder that was named or, where that is a monorepo's root, the app within it."""
    named = (cwd / options.app.expanduser()).resolve()
    if not named.is_dir():
        raise Refusal(f"{named} is no folder. Name the app's folder, or pass --new-host if it is still to be built.")
    if options.start or _whole(named, options.stack):
        return named
    apps = list(_apps_in(named, options.stack))
    if len(apps) < 2:
        return apps[0] if apps else named
    choices = {os.path.relpath(app, cwd): app for app in apps}
    if chosen := choices.get(ask(f"Which app ({', '.join(choices)})?").rstrip("/")):
        return chosen
    commands = "".join(f"\n  pxbench init {shlex.quote(choice)}" for choice in choices)
    raise Refusal(f"{named} holds several apps. Name one:{commands}")


def recipe_for(app: Path, options: InitOptions) -> Recipe:
    recipe, tested = _whole(app, options.stack), read_end_to_end(app)
    web = re.search(r"^web:(.+)", peek(app / "Procfile"), re.MULTILINE)
    if recipe is None or (recipe.stack == "static files" and (web or tested.start) and not options.stack):
        if not (
            start := options.start
            or tested.start
            or (web and web[1].strip())
            or ask("No usual stack is here. Which command starts the app on $PORT?")
        ):
            raise Refusal(
                f"{app} holds no app of a stack that init knows ({options.stack or ', '.join(STACKS)}). "
                "Name the app's folder, or pass --start 'COMMAND $PORT', with --setup and --build if it needs them."
            )
        recipe = Recipe(stack="its own commands", root=app, start=start)
    return replace(
        recipe,
        setup=recipe.setup if options.setup is None else tuple(filter(None, options.setup)),
        build=recipe.build if options.build is None else tuple(filter(None, options.build)),
        start=options.start or recipe.start,
        setup_reads=recipe.setup_reads if options.setup is None else (),
        migrate=recipe.migrate if options.build is None else (),
        optional=recipe.optional if options.build is None else (),
        other_starts=() if options.start else recipe.other_starts,
    )
