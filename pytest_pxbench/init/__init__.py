"""Drafting a scenario from an app, for `pxbench init`."""
