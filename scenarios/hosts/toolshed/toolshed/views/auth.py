"""Signing in and out, and the guard in front of everything else."""

from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from ..forms.auth import SignInForm

bp = Blueprint("auth", __name__)

# None is an unknown address, which should get its 404 page.
_PUBLIC = {"auth.login", "static", None}


@bp.before_app_request
def require_sign_in() -> ResponseReturnValue | None:
    if request.endpoint in _PUBLIC or "volunteer_id" in session:
        return None
    return redirect(url_for("auth.login"))


@bp.route("/login", methods=["GET", "POST"])
def login() -> ResponseReturnValue:
    if "volunteer_id" in session:
        return redirect(url_for("tools.index"))
    form = SignInForm(request.form)
    if request.method == "POST" and form.validate():
        # A fresh session also means a fresh CSRF token.
        session.clear()
        session["volunteer_id"] = form.cleaned["volunteer_id"]
        flash("You are signed in.")
        return redirect(url_for("tools.index"))
    return render_template("auth/login.html", form=form)


@bp.post("/logout")
def logout() -> ResponseReturnValue:
    session.clear()
    flash("You are signed out.")
    return redirect(url_for("auth.login"))
