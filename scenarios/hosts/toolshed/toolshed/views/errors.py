"""Friendly pages for when things go wrong."""

from flask import Blueprint, render_template
from werkzeug.exceptions import HTTPException

bp = Blueprint("errors", __name__)

_WORDING = {
    400: ("That Form Has Expired", "Nothing was changed. Reload the form and try again."),
    404: ("Page Not Found", "We looked on every shelf. It may have been moved or deleted."),
    405: ("That Page Cannot Be Opened", "This address only works from its own button."),
    500: ("Something Went Wrong", "There is a spanner in the works. Please try again shortly."),
}


# Flask wraps an unhandled exception as a 500, so those arrive here too.
@bp.app_errorhandler(HTTPException)
def show(error: HTTPException) -> tuple[str, int]:
    code = error.code or 500
    title, advice = _WORDING.get(code, _WORDING[500])
    return render_template("errors/show.html", code=code, title=title, advice=advice), code
