"""Agents side by side: our figures and other people's, each with where it came from."""
