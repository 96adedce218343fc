"""A per-session token that every posted form must carry."""

import secrets

from flask import Flask, abort, request, session


def init_app(app: Flask) -> None:
    app.add_template_global(_token, "csrf_token")
    app.before_request(_check)


def _token() -> str:
    if "csrf_token" not in session:
        session["csrf_token"] = secrets.token_urlsafe(32)
    return session["csrf_token"]


def _check() -> None:
    if request.method != "POST":
        return
    # As bytes, because compare_digest rejects text that is not ASCII.
    sent = request.form.get("csrf_token", "").encode()
    if not secrets.compare_digest(sent, _token().encode()):
        abort(400)
