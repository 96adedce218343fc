"""Recipes for Django, Flask and FastAPI."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pytest_pxbench.init.stacks.python_packages import MANIFESTS, PYTHON, SETUP_READS, setup_commands
from pytest_pxbench.init.stacks.recipe import Recipe, folders, peek, source_files

_LOCAL_SETTINGS = ("development", "dev", "local")
_CACHES = re.compile(r"django\.core\.cache import|cache_page|flask_caching")
_SAMPLES = re.compile(r"(^|[_-])(seed|fake|demo|sample|populate|initial_data|(test|dev|dummy|example)_?data)")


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
    modules = [path for path in source_files(app, ".py") if "settings" in str(path.relative_to(app))]
    settings = "".join(map(peek, modules))
    # Static files are then served even without DEBUG.
    static = " --insecure" if "django.contrib.staticfiles" in settings else ""
    optional = ["createcachetable"] if "DatabaseCache" in settings else []
    optional += ["collectstatic --noinput"] if re.search("Manifest|[Ww]hite[Nn]oise|compressor", settings) else []
    local = [path for path in modules if path.stem in _LOCAL_SETTINGS and script.parent in path.parents]
    dotted = (".".join(path.relative_to(script.parent).with_suffix("").parts) for path in local)
    backend = re.search(r"(?:django\.db\.backends\.|\b)(postgres|mysql)(?:ql\b|://|[\"'])", settings)
    return _recipe(
        app,
        "Django",
        "django",
        migrate=(f"{manage} migrate --noinput",),
        optional=tuple(f"{manage} {command}" for command in (*optional, *_sample_data(app))),
        start=f"{manage} runserver 127.0.0.1:$PORT --noreload{static}",
        # Built files may be checked in where only the app's own middleware looks for them.
        other_starts=(f"{manage} runserver 127.0.0.1:$PORT --noreload --nostatic",) if static else (),
        other_env=(
            *({"DJANGO_SETTINGS_MODULE": module} for module in dotted),
            {"DEBUG": "true", "DJANGO_DEBUG": "true"},
        ),
        checks=(f"{manage} check",),
        manage=manage,
        stateless=not _keeps_state(app),
        servers={backend[1].replace("mysql", "mariadb"): ""} if backend and "sqlite" not in settings else {},
    )


def _keeps_state(app: Path) -> bool:
    """Whether it caches in its own process. Django does, unless its settings name another place."""
    source = "".join(map(peek, source_files(app, ".py")))
    return bool(_CACHES.search(source)) and not re.search("DatabaseCache|DummyCache", source)


def _sample_data(app: Path) -> list[str]:
    """The management command that fills the tables, or else one that loads the fixtures."""
    commands = (path.stem for path in source_files(app, ".py", depth=4) if path.parent.name == "commands")
    data = (path for path in source_files(app, ".json", ".yaml", depth=4) if path.parent.name == "fixtures")
    fixtures = [path.relative_to(app).as_posix() for path in data if _SAMPLES.search(path.stem)]
    return list(filter(_SAMPLES.search, commands))[:1] or [shlex.join(["loaddata", *fixtures])][: len(fixtures)]


def _recipe(app: Path, stack: str, *needed: str, **more: Any) -> Recipe:
    setup = setup_commands(app, *needed)
    return Recipe(stack=stack, root=app, setup=setup, setup_reads=SETUP_READS, languages={"python": app}, **more)


def _migrations(app: Path) -> tuple[str, ...]:
    return (f"{PYTHON} -m alembic upgrade head",) if (app / "alembic.ini").is_file() else ()


def django_account(manage: str, user: str, password: str) -> str:
    """A command that creates an account with every right, or sets its password if a migration made it."""
    statements = [
        "from django.contrib.auth import get_user_model",
        "User = get_user_model()",
        f"user, _ = User._default_manager.get_or_create(**{{User.USERNAME_FIELD: {user!r}}})",
        f"user.set_password({password!r})",
        *([f"user.email = {user!r}"] if "@" in user else []),
        "user.is_active = user.is_staff = user.is_superuser = True",
        "user.save()",
    ]
    return f"{manage} shell -c {shlex.quote('; '.join(statements))}"


def flask(app: Path) -> Recipe | None:
    if not (entry := _entry(app, "Flask")):
        return None
    command = f"FLASK_APP={shlex.quote(entry.target)} {PYTHON} -m flask"  # --app came only with Flask 2.2.
    has_history = any((folder / "env.py").is_file() for folder in folders(app, 2) if folder.name == "migrations")
    own = re.findall(r"""cli\.command\(["']?([\w-]*).*\ndef (\w+)""", "".join(map(peek, source_files(app, ".py"))))
    names = (name or function.removesuffix("_command").replace("_", "-") for name, function in own)
    tasks = sorted(
        (name for name in names if re.match(r"(init|create)-?db", name) or _SAMPLES.search(name)),
        key=lambda name: "db" not in name,
    )
    optional = _migrations(app) or ((f"{command} db upgrade",) if has_history else ())
    optional += tuple(f"{command} {task}" for task in tasks)
    start = f"{command} run --no-reload --port $PORT"
    has_an_orm = any("sqlalchemy" in peek(app / name).lower() for name in MANIFESTS)
    is_stateless = has_an_orm and not _keeps_state(app)
    return _recipe(app, "Flask", "flask", start=start, optional=optional, env=entry.env, stateless=is_stateless)


def fastapi(app: Path) -> Recipe | None:
    if not (entry := _entry(app, "FastAPI")):
        return None
    start = f"{PYTHON} -m uvicorn {shlex.quote(entry.target)}{' --factory' if entry.is_factory else ''} --port $PORT"
    scripts = [path for path in source_files(app, ".py", depth=2) if _SAMPLES.search(path.stem)]
    seeds = (f"PYTHONPATH=.:$PYTHONPATH {PYTHON} {shlex.quote(str(path.relative_to(app)))}" for path in scripts[:1])
    optional = (*_migrations(app), *seeds)
    return _recipe(app, "FastAPI", "fastapi", "uvicorn", start=start, optional=optional, env=entry.env)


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
            # A module beside others, in a folder that is no package, imports them by their own names.
            is_root = len(parts) > 1 and not (app / parts[0] / "__init__.py").exists()
            is_root = is_root and (parts[0] == "src" or not re.search(r"^from \.", text, re.MULTILINE))
            is_root = is_root and not re.search(rf"^(from|import) {re.escape(parts[0])}\b", text, re.MULTILINE)
            module = ".".join(parts[1:] if is_root else parts)
            return _Entry(f"{module}:{found[1]}", not made, {"PYTHONPATH": parts[0]} if is_root else {})
    return None
