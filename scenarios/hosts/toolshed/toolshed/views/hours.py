"""When the shed is open."""

from flask import Blueprint, render_template

bp = Blueprint("hours", __name__)

# Monday first, to line up with date.weekday().
WEEK = (
    ("Monday", "Closed"),
    ("Tuesday", "4 pm to 7 pm"),
    ("Wednesday", "Closed"),
    ("Thursday", "4 pm to 7 pm"),
    ("Friday", "Closed"),
    ("Saturday", "9 am to 1 pm"),
    ("Sunday", "Closed"),
)


@bp.get("/hours")
def index() -> str:
    return render_template("hours/index.html", week=WEEK)
