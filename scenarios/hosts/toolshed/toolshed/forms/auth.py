"""The sign-in form."""

from werkzeug.security import check_password_hash

from ..store import volunteers
from .base import Form


class SignInForm(Form):
    def validate(self) -> bool:
        username = self.text("username", missing="Enter your username.")
        # Read as typed: spaces count in a password.
        password = self.values.get("password", "")
        if not password:
            self.fail("password", "Enter your password.")
        if self.errors:
            return False

        volunteer = volunteers.with_username(username)
        if volunteer and check_password_hash(volunteer["password_hash"], password):
            self.cleaned["volunteer_id"] = volunteer["id"]
        else:
            self.fail("password", "That username and password do not match.")
        return not self.errors
