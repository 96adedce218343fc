"""The people who borrow."""

from sqlite3 import Row

from .. import db
from ..settings import today

_SELECT = """
    SELECT *, (SELECT count(*) FROM loans
               WHERE member_id = members.id AND returned_on IS NULL) AS tools_out
    FROM members
"""


def everyone() -> list[Row]:
    return db.rows(f"{_SELECT} ORDER BY name COLLATE NOCASE")


def get(member_id: int) -> Row | None:
    return db.row(f"{_SELECT} WHERE id = :id", id=member_id)


def email_taken(email: str, except_id: int | None) -> bool:
    sql = "SELECT 1 FROM members WHERE email = :email AND id IS NOT :id"
    return db.row(sql, email=email, id=except_id) is not None


def add(fields: dict[str, object]) -> None:
    db.write(
        """INSERT INTO members (name, email, phone, joined_on)
           VALUES (:name, :email, :phone, :today)""",
        today=today(),
        **fields,
    )


def update(member_id: int, fields: dict[str, object]) -> None:
    db.write(
        "UPDATE members SET name = :name, email = :email, phone = :phone WHERE id = :id",
        id=member_id,
        **fields,
    )


def delete(member_id: int) -> None:
    db.write("DELETE FROM members WHERE id = :id", id=member_id)
