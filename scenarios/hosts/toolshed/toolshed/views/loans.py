"""Lending tools and taking them back."""

from sqlite3 import Row

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ..forms.loans import LoanForm
from ..settings import today
from ..store import loans, members, tools
from . import get_or_404

bp = Blueprint("loans", __name__)


@bp.get("/loans")
def index() -> str:
    out = loans.still_out()
    return render_template(
        "loans/index.html",
        overdue=[loan for loan in out if loan["due_on"] < today()],
        on_time=[loan for loan in out if loan["due_on"] >= today()],
        deposits_pence=sum(loan["deposit_pence"] for loan in out),
    )


@bp.route("/tools/<int:tool_id>/lend", methods=["GET", "POST"])
def lend(tool_id: int) -> ResponseReturnValue:
    tool = get_or_404(tools.get, tool_id)
    if tool["loan_id"]:
        return _already_out(tool)
    names = {str(member["id"]): member["name"] for member in members.everyone()}
    form = LoanForm(request.form) if request.method == "POST" else LoanForm.usual()
    if request.method == "POST" and form.validate(names):
        if not loans.add(tool_id, form.cleaned):
            return _already_out(tool)
        flash(f"{tool['name']} was lent to {names[form.values['member_id']]}.")
        return redirect(url_for("tools.show", tool_id=tool_id))
    return render_template("loans/form.html", form=form, tool=tool, members=names)


@bp.post("/loans/<int:loan_id>/return")
def mark_returned(loan_id: int) -> ResponseReturnValue:
    loan = get_or_404(loans.get, loan_id)
    if loans.mark_returned(loan_id):
        flash(f"{loan['tool_name']} was returned.")
    else:
        flash(f"{loan['tool_name']} was already marked as returned.", "problem")
    # The button is on two pages; stay on the one where it was pressed.
    if request.args.get("back") == "tool":
        return redirect(url_for("tools.show", tool_id=loan["tool_id"]))
    return redirect(url_for(".index"))


def _already_out(tool: Row) -> ResponseReturnValue:
    flash(f"{tool['name']} is already on loan.", "problem")
    return redirect(url_for("tools.show", tool_id=tool["id"]))
