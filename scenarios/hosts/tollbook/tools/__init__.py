"""Maintenance jobs. Run them from the project's root with python3 -m tools.NAME."""
