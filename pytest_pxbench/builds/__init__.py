"""Run an agent once, freeze its work, and boot it."""
