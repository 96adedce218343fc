"""Toolshed: the front desk of a neighbourhood tool library."""

from flask import Flask

from . import csrf, db, filters, settings
from .views import auth, errors, hours, loans, members, tools


def create_app() -> Flask:
    app = Flask(__name__)
    settings.init_app(app)
    db.init_app(app)
    filters.init_app(app)
    for area in (auth, tools, members, loans, hours, errors):
        app.register_blueprint(area.bp)
    # After the sign-in guard, so a lapsed session leads to the sign-in page, not an error.
    csrf.init_app(app)
    return app
