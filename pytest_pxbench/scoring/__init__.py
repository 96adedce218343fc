"""From cases to numbers. Pure functions, with no I/O."""

SCORER_VERSION = 6
"""Rises whenever a prompt or a known answer's score changes."""
