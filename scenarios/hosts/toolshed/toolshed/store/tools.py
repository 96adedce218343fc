"""The catalogue."""

from sqlite3 import Row

from .. import db

CATEGORIES = ("Cleaning", "Decorating", "Garden", "Hand Tools", "Ladders", "Power Tools")

# Each tool comes with its open loan, if it has one, because that decides its status.
_SELECT = """
    SELECT tools.*, loans.id AS loan_id, loans.due_on, members.name AS member_name
    FROM tools
    LEFT JOIN loans ON loans.tool_id = tools.id AND loans.returned_on IS NULL
    LEFT JOIN members ON members.id = loans.member_id
"""


def search(text: str = "", category: str = "") -> list[Row]:
    # instr rather than LIKE, so a typed % or _ is not a wildcard.
    return db.rows(
        f"""{_SELECT}
        WHERE :category IN ('', category)
          AND instr(lower(tag || ' ' || tools.name || ' ' || description), lower(:text))
        ORDER BY tag""",
        text=text,
        category=category,
    )


def get(tool_id: int) -> Row | None:
    return db.row(f"{_SELECT} WHERE tools.id = :id", id=tool_id)


def tag_taken(tag: str, except_id: int | None) -> bool:
    sql = "SELECT 1 FROM tools WHERE tag = :tag AND id IS NOT :id"
    return db.row(sql, tag=tag, id=except_id) is not None


def add(fields: dict[str, object]) -> int | None:
    return db.write(
        """INSERT INTO tools (tag, name, category, shelf, deposit_pence, description)
           VALUES (:tag, :name, :category, :shelf, :deposit, :description)""",
        **fields,
    ).lastrowid


def update(tool_id: int, fields: dict[str, object]) -> None:
    db.write(
        """UPDATE tools SET tag = :tag, name = :name, category = :category, shelf = :shelf,
                            deposit_pence = :deposit, description = :description
           WHERE id = :id""",
        id=tool_id,
        **fields,
    )


def delete(tool_id: int) -> None:
    db.write("DELETE FROM tools WHERE id = :id", id=tool_id)
