"""Coding agents' own programs, a file for each. `registry.py` lists them."""
