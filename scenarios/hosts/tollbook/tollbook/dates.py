"""Calendar arithmetic. A book has days but no times and no time zones."""

import calendar
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from .errors import RuleError


@dataclass(frozen=True, order=True)
class Period:
    """The days from start up to, but not including, end."""

    start: date
    end: date

    @property
    def days(self) -> int:
        return (self.end - self.start).days

    def __contains__(self, day: date) -> bool:
        return self.start <= day < self.end


def to_date(value: date | str) -> date:
    if isinstance(value, date):
        return value
    try:
        return date.fromisoformat(value)
    except (TypeError, ValueError):
        raise RuleError(f"{value!r} is not a date") from None


def on_day(year: int, month: int, day: int) -> date:
    """That day of the month, or the month's last day if it is too short."""
    return date(year, month, min(day, calendar.monthrange(year, month)[1]))


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return on_day(year, month + 1, day.day)


def next_on_day(start: date, day: int) -> date:
    """The first date from start onwards that falls on that day of its month."""
    found = on_day(start.year, start.month, day)
    if found < start:
        following = add_months(start.replace(day=1), 1)
        found = on_day(following.year, following.month, day)
    return found


def month_of(day: date) -> str:
    return f"{day.year:04d}-{day.month:02d}"


def month_period(month: str) -> Period:
    """The days of a month written as YYYY-MM."""
    first = to_date(f"{month}-01")
    return Period(first, add_months(first, 1))


def last_day(month: str) -> date:
    return month_period(month).end - timedelta(days=1)


def split_by_month(period: Period) -> Iterator[Period]:
    start = period.start
    while start < period.end:
        end = min(add_months(start.replace(day=1), 1), period.end)
        yield Period(start, end)
        start = end
