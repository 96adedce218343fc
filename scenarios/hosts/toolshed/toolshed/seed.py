"""Fill a new database from seed.toml, the same way every time."""

import sqlite3
import tomllib
from pathlib import Path


def fill(connection: sqlite3.Connection, tool_limit: int | None) -> None:
    data = tomllib.loads(Path(__file__).with_name("seed.toml").read_text(encoding="utf-8"))
    tools = data["tools"][:tool_limit]
    # Ids follow the file's order, so a loan's tool id shows whether that tool was kept.
    loans = [loan for loan in data["loans"] if loan[0] <= len(tools)]

    connection.executemany(
        "INSERT INTO volunteers (username, password_hash) VALUES (?, ?)", data["volunteers"]
    )
    connection.executemany(
        """INSERT INTO tools (tag, name, category, shelf, deposit_pence, description)
           VALUES (?, ?, ?, ?, ?, ?)""",
        tools,
    )
    connection.executemany(
        "INSERT INTO members (name, email, phone, joined_on) VALUES (?, ?, ?, ?)", data["members"]
    )
    connection.executemany(
        """INSERT INTO loans (tool_id, member_id, lent_on, due_on, returned_on)
           VALUES (?, ?, ?, ?, NULLIF(?, ''))""",
        loans,
    )
