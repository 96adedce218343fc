"""Everything the package raises on purpose."""


class BillingError(Exception):
    """Base class. The command line prints these without a traceback."""


class NotFoundError(BillingError):
    """An id, code or number that the book does not hold."""


class RuleError(BillingError):
    """A request that the billing rules forbid."""


class ClosedError(RuleError):
    """A document dated in a closed month."""


class DamagedError(BillingError):
    """A journal that cannot be read."""


class LockedError(BillingError):
    """Another process is writing to the book."""
