"""Who has borrowed what."""

from sqlite3 import Row

from .. import db
from ..settings import today

_SELECT = """
    SELECT loans.*, tools.name AS tool_name, tools.deposit_pence, members.name AS member_name
    FROM loans
    JOIN tools ON tools.id = loans.tool_id
    JOIN members ON members.id = loans.member_id
"""


def still_out() -> list[Row]:
    return db.rows(f"{_SELECT} WHERE returned_on IS NULL ORDER BY due_on, loans.id")


def of_tool(tool_id: int) -> list[Row]:
    return db.rows(
        f"{_SELECT} WHERE tool_id = :id ORDER BY lent_on DESC, loans.id DESC", id=tool_id
    )


def get(loan_id: int) -> Row | None:
    return db.row(f"{_SELECT} WHERE loans.id = :id", id=loan_id)


def add(tool_id: int, fields: dict[str, object]) -> bool:
    """Lend a tool. False if another request lent it first."""
    cursor = db.write(
        """INSERT INTO loans (tool_id, member_id, lent_on, due_on)
           VALUES (:tool_id, :member_id, :today, :due_on) ON CONFLICT DO NOTHING""",
        tool_id=tool_id,
        today=today(),
        **fields,
    )
    return cursor.rowcount == 1


def mark_returned(loan_id: int) -> bool:
    """Close a loan. False if it was closed already."""
    sql = "UPDATE loans SET returned_on = :today WHERE id = :id AND returned_on IS NULL"
    return db.write(sql, id=loan_id, today=today()).rowcount == 1
