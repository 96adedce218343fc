"""One SQLite connection per request, and the database's first creation."""

import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

from flask import Flask, current_app, g

from . import seed

# Columns declared as DATE reach Python as dates, and go back as ISO text.
sqlite3.register_adapter(date, date.isoformat)
sqlite3.register_converter("DATE", lambda raw: date.fromisoformat(raw.decode()))


def init_app(app: Flask) -> None:
    app.teardown_appcontext(_close)
    if not app.config["DATABASE"].exists():
        _create(app.config["DATABASE"], app.config["SEED_TOOLS"])


def rows(sql: str, **params: object) -> list[sqlite3.Row]:
    return _connection().execute(sql, params).fetchall()


def row(sql: str, **params: object) -> sqlite3.Row | None:
    return _connection().execute(sql, params).fetchone()


def write(sql: str, **params: object) -> sqlite3.Cursor:
    with _connection() as connection:
        return connection.execute(sql, params)


def _connection() -> sqlite3.Connection:
    if "db" not in g:
        g.db = _connect(current_app.config["DATABASE"])
    return g.db


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, detect_types=sqlite3.PARSE_DECLTYPES)
    connection.row_factory = sqlite3.Row
    connection.execute("PRAGMA foreign_keys = ON")
    return connection


def _close(_error: BaseException | None) -> None:
    if connection := g.pop("db", None):
        connection.close()


def _create(path: Path, tool_limit: int | None) -> None:
    # Built aside and renamed, so an interrupted start leaves no half-made database.
    draft = path.with_suffix(".draft")
    draft.unlink(missing_ok=True)
    with closing(_connect(draft)) as connection, connection:
        connection.executescript(Path(__file__).with_name("schema.sql").read_text())
        seed.fill(connection, tool_limit)
    draft.replace(path)
