"""The form that lends a tool."""

from collections.abc import Container
from datetime import date, timedelta
from typing import Self

from flask import current_app

from ..filters import day
from ..settings import today
from .base import Form


class LoanForm(Form):
    @classmethod
    def usual(cls) -> Self:
        due = today() + timedelta(days=current_app.config["LOAN_DAYS"])
        return cls({"due_on": due.isoformat()})

    @property
    def latest_due(self) -> date:
        return today() + timedelta(days=current_app.config["MAX_LOAN_DAYS"])

    def validate(self, member_ids: Container[str]) -> bool:
        member_id = self.values.get("member_id", "")
        if member_id in member_ids:
            self.cleaned["member_id"] = int(member_id)
        else:
            self.fail("member_id", "Choose a member.")
        self._due_on()
        return not self.errors

    def _due_on(self) -> None:
        try:
            due = date.fromisoformat(self.values.get("due_on", ""))
        except ValueError:
            self.fail("due_on", "Enter the date it is due back.")
            return
        if not today() <= due <= self.latest_due:
            self.fail("due_on", f"Choose a date from {day(today())} to {day(self.latest_due)}.")
        self.cleaned["due_on"] = due
