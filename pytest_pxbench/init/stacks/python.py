"""Recipes for Django, Flask and FastAPI."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from pytest_pxbench.init.stacks.python_packages import MANIFESTS, PYTHON, setup_commands
from pytest_pxbench.init.stacks.recipe import Recipe, folders, peek, source_files


@dataclass(frozen=True)
class _Entry:
    target: str
    is_factory: bool
    env: dict[str, str]


def django(app: Path) -> Recipe | None:
    scripts = [folder / "manage.py" for folder in folders(app, 1 if _has_manifest(app) else 0)]
    if not (script := next((path for path in scripts if "django" in peek(path).lower()), None)):
        return None
    manage = f"{PYTHON} {shlex.quote(script.relative_to(app).as_posix())}"
    settings = "".join(peek(path) for path in source_files(app, ".py") if "settings" in str(path.relative_to(app)))
    # Static files are then served even without DEBUG.
    static = " --insecure" if "django.contrib.staticfiles" in settings else ""
    needs_server = re.search(r"django\.db\.backends\.(postgresql|mysql)", settings) and "sqlite" not in settings
    note = "The settings name a database server, which the sandbox lacks. Choose SQLite settings through host.env."
    return Recipe(
        stack="Django",
        root=app,
        setup=setup_commands(app, "django"),
        build=(f"{manage} migrate --noinput",),
        start=f"{manage} runserver 127.0.0.1:$PORT --noreload{static}",
        checks=(f"{manage} check",),
        manage=manage,
        notes=(note,) if needs_server else (),
    )


def django_account(manage: str, user: str, password: str, *, admin: bool) -> str:
    """A build command that creates the account, or sets its password if a migration made it."""
    statements = [
        "from django.contrib.auth import get_user_model",
        "User = get_user_model()",
        f"user, _ = User._default_manager.get_or_create(**{{User.USERNAME_FIELD: {user!r}}})",
        f"user.set_password({password!r})",
        *([f"user.email = {user!r}"] if "@" in user else []),
        *(["user.is_staff = user.is_superuser = True"] if admin else []),
        "user.save()",
    ]
    return f"{manage} shell -c {shlex.quote('; '.join(statements))}"


def flask(app: Path) -> Recipe | None:
    if not (entry := _entry(app, "Flask")):
        return None
    start = f"{PYTHON} -m flask --app {shlex.quote(entry.target)} run --no-reload --port $PORT"
    return Recipe(stack="Flask", root=app, setup=setup_commands(app, "flask"), start=start, env=entry.env)


def fastapi(app: Path) -> Recipe | None:
    if not (entry := _entry(app, "FastAPI")):
        return None
    start = f"{PYTHON} -m uvicorn {shlex.quote(entry.target)}{' --factory' if entry.is_factory else ''} --port $PORT"
    return Recipe(
        stack="FastAPI", root=app, setup=setup_commands(app, "fastapi", "uvicorn"), start=start, env=entry.env
    )


def _has_manifest(app: Path) -> bool:
    return any((app / name).is_file() for name in MANIFESTS)


def _entry(app: Path, kind: str) -> _Entry | None:
    """The shallowest module that makes the application object."""
    call = rf"(?:\w+\.)?{kind}\("
    for path in source_files(app, ".py", depth=3 if _has_manifest(app) else 0):
        # A folder with a manifest of its own is another app of a monorepo.
        between = [folder for folder in path.parents if app in folder.parents]
        if path.name.startswith(("test_", "conftest")) or any(map(_has_manifest, between)):
            continue
        if not re.search(rf"\b{call}", text := peek(path)):
            continue
        made = re.search(rf"^(\w+)\s*(?::[^=\n]+)?=\s*(?:{call}|(?:create|make)_app\()", text, re.MULTILINE)
        if found := made or re.search(r"^def ((?:create|make|get)_app\w*)\(", text, re.MULTILINE):
            parts = [part for part in path.relative_to(app).with_suffix("").parts if part != "__init__"]
            under_src = parts[:1] == ["src"] and not (app / "src" / "__init__.py").exists()
            module = ".".join(parts[1:] if under_src else parts)
            return _Entry(f"{module}:{found[1]}", not made, {"PYTHONPATH": "src"} if under_src else {})
    return None
