"""Everything that can be configured, in one place."""

import os
import secrets
from datetime import date
from pathlib import Path

from flask import Flask, current_app


def init_app(app: Flask) -> None:
    instance = Path(app.instance_path)
    instance.mkdir(exist_ok=True)
    app.config.update(
        DATABASE=instance / "toolshed.db",
        # Fixed, so the same loans are overdue whenever the app is run.
        TODAY=date(2026, 5, 14),
        LOAN_DAYS=7,
        MAX_LOAN_DAYS=28,
        SEED_TOOLS=_seed_limit(),
        SECRET_KEY=_secret_key(instance / "secret_key"),
        SESSION_COOKIE_NAME="toolshed",
        SESSION_COOKIE_SAMESITE="Lax",
    )


def today() -> date:
    return current_app.config["TODAY"]


def _seed_limit() -> int | None:
    raw = os.environ.get("SEED_TOOLS", "").strip()
    if raw and not raw.isdecimal():
        raise SystemExit("SEED_TOOLS must be a whole number, such as 5.")
    return int(raw) if raw else None


def _secret_key(path: Path) -> str:
    # Kept on disk so that a restart does not sign the desk out.
    if not path.exists():
        path.touch(mode=0o600)
        path.write_text(secrets.token_hex(32))
    return path.read_text()
