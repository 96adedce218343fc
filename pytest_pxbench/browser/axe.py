"""The copy of axe-core that axe-playwright-python ships."""

from functools import cache
from importlib.resources import files


@cache
def axe_source() -> str:
    return (files("axe_playwright_python") / "axe.min.js").read_text("utf-8")


def axe_version() -> str:
    """From the banner, `/*! axe v4.12.1`. Its rules change between versions, and scores with them."""
    return axe_source().partition("axe v")[2].split(maxsplit=1)[0]
