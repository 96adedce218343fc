"""Listing, adding, editing and deleting members."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ..forms.members import MemberForm
from ..store import members
from . import get_or_404

bp = Blueprint("members", __name__, url_prefix="/members")


@bp.get("")
def index() -> str:
    return render_template("members/index.html", members=members.everyone())


@bp.route("/new", methods=["GET", "POST"])
def add() -> ResponseReturnValue:
    form = MemberForm(request.form)
    if request.method == "POST" and form.validate():
        members.add(form.cleaned)
        flash(f"{form.cleaned['name']} was added.")
        return redirect(url_for(".index"))
    return render_template("members/form.html", form=form, member=None)


@bp.route("/<int:member_id>/edit", methods=["GET", "POST"])
def edit(member_id: int) -> ResponseReturnValue:
    member = get_or_404(members.get, member_id)
    form = MemberForm(request.form if request.method == "POST" else dict(member))
    if request.method == "POST" and form.validate(member_id):
        members.update(member_id, form.cleaned)
        flash(f"{form.cleaned['name']} was updated.")
        return redirect(url_for(".index"))
    return render_template("members/form.html", form=form, member=member)


@bp.post("/<int:member_id>/delete")
def delete(member_id: int) -> ResponseReturnValue:
    member = get_or_404(members.get, member_id)
    # Their loans go with them, which would put borrowed tools back "on the shelf".
    if member["tools_out"]:
        flash(f"{member['name']} cannot be deleted until their tools are returned.", "problem")
    else:
        members.delete(member_id)
        flash(f"{member['name']} was deleted.")
    return redirect(url_for(".index"))
