"""Scenarios: a host, a brief and a rubric."""
