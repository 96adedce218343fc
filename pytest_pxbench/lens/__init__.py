"""Lens: a web app over run folders. Its pages hold no script, so an export is the same pages as files."""
