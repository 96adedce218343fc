"""The form that adds or edits a member."""

import re

from ..store import members
from .base import Form

# Both are loose on purpose: they catch slips without turning away unusual real ones.
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
_PHONE = re.compile(r"\+?(?:[ ()-]*[0-9]){7,15}")


class MemberForm(Form):
    def validate(self, member_id: int | None = None) -> bool:
        self.text("name", missing="Enter the member's name.")
        email = self.text("email", missing="Enter the member's email address.", limit=120)
        if "email" not in self.errors and not _EMAIL.fullmatch(email):
            self.fail("email", "Enter an email address such as name@example.org.")
        if members.email_taken(email, except_id=member_id):
            self.fail("email", "Another member already has that email address.")
        phone = self.text("phone", limit=24)
        if phone and not _PHONE.fullmatch(phone):
            self.fail("phone", "Enter a phone number such as 07700 900123.")
        return not self.errors
