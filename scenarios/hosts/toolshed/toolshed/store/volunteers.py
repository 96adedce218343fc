"""The people who can sign in."""

from sqlite3 import Row

from .. import db


def with_username(username: str) -> Row | None:
    return db.row("SELECT * FROM volunteers WHERE username = :username", username=username)
