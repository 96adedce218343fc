"""How money, dates and counts are written."""

from datetime import date

from flask import Flask

from .settings import today


def init_app(app: Flask) -> None:
    app.jinja_env.filters.update(money=money, day=day, counted=counted)
    app.add_template_global(today)


def money(pence: int) -> str:
    return f"£{pence // 100:,}.{pence % 100:02}"


def day(value: date) -> str:
    # strftime has no portable way to drop the day's leading zero.
    return f"{value.day} {value:%B %Y}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
