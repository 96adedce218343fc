"""Finding, adding, editing and deleting tools."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ..forms.base import Form
from ..forms.tools import ToolForm
from ..store import loans, tools
from . import get_or_404

bp = Blueprint("tools", __name__)


@bp.context_processor
def category_options() -> dict[str, dict[str, str]]:
    return {"categories": {name: name for name in tools.CATEGORIES}}


@bp.get("/")
def index() -> str:
    text = request.args.get("q", "").strip()
    category = request.args.get("category", "")
    return render_template(
        "tools/index.html",
        tools=tools.search(text, category),
        filters=Form(request.args),
        filtered=bool(text or category),
    )


@bp.get("/tools/<int:tool_id>")
def show(tool_id: int) -> str:
    tool = get_or_404(tools.get, tool_id)
    return render_template("tools/show.html", tool=tool, loans=loans.of_tool(tool_id))


@bp.route("/tools/new", methods=["GET", "POST"])
def add() -> ResponseReturnValue:
    form = ToolForm(request.form)
    if request.method == "POST" and form.validate():
        tool_id = tools.add(form.cleaned)
        flash(f"{form.cleaned['name']} was added.")
        return redirect(url_for(".show", tool_id=tool_id))
    return render_template("tools/form.html", form=form, tool=None)


@bp.route("/tools/<int:tool_id>/edit", methods=["GET", "POST"])
def edit(tool_id: int) -> ResponseReturnValue:
    tool = get_or_404(tools.get, tool_id)
    form = ToolForm(request.form) if request.method == "POST" else ToolForm.of(tool)
    if request.method == "POST" and form.validate(tool_id):
        tools.update(tool_id, form.cleaned)
        flash(f"{form.cleaned['name']} was updated.")
        return redirect(url_for(".show", tool_id=tool_id))
    return render_template("tools/form.html", form=form, tool=tool)


@bp.post("/tools/<int:tool_id>/delete")
def delete(tool_id: int) -> ResponseReturnValue:
    tool = get_or_404(tools.get, tool_id)
    # Its loans go with it, and an open one is the only record of who holds the tool.
    if tool["loan_id"]:
        flash(f"{tool['name']} cannot be deleted until it is returned.", "problem")
        return redirect(url_for(".show", tool_id=tool_id))
    tools.delete(tool_id)
    flash(f"{tool['name']} was deleted.")
    return redirect(url_for(".index"))
