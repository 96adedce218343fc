"""Validation, with one module for each form."""
