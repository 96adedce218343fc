"""Subscription billing on an append-only journal."""

from .book import Book
from .errors import BillingError, ClosedError, DamagedError, LockedError, NotFoundError, RuleError

__all__ = ["BillingError", "Book", "ClosedError", "DamagedError", "LockedError", "NotFoundError", "RuleError"]
