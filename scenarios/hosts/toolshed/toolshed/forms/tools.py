"""The form that adds or edits a tool."""

import re
from decimal import Decimal
from sqlite3 import Row
from typing import Self

from ..filters import money
from ..store import tools
from .base import Form

MAX_DEPOSIT_PENCE = 50_000
_POUNDS = re.compile(r"£?\s*([0-9]+(?:\.[0-9]{1,2})?)")


class ToolForm(Form):
    @classmethod
    def of(cls, tool: Row) -> Self:
        return cls({**tool, "deposit": money(tool["deposit_pence"]).removeprefix("£")})

    def validate(self, tool_id: int | None = None) -> bool:
        self.text("name", missing="Enter the tool's name.")
        tag = self.text("tag", missing="Enter the tool's tag.", limit=12).upper()
        self.cleaned["tag"] = tag
        if tools.tag_taken(tag, except_id=tool_id):
            self.fail("tag", f"Another tool already has the tag {tag}.")
        if self.text("category") not in tools.CATEGORIES:
            self.fail("category", "Choose a category.")
        self.text("shelf", missing="Enter the shelf it lives on.", limit=20)
        self._deposit()
        self.text("description", limit=1000)
        return not self.errors

    def _deposit(self) -> None:
        match = _POUNDS.fullmatch(self.text("deposit", missing="Enter a deposit, or 0 for none."))
        if not match:
            self.fail("deposit", "Enter the deposit in pounds, such as 12.50.")
        elif (pence := Decimal(match[1]) * 100) > MAX_DEPOSIT_PENCE:
            self.fail("deposit", f"Enter a deposit of {money(MAX_DEPOSIT_PENCE)} or less.")
        else:
            self.cleaned["deposit"] = int(pence)
