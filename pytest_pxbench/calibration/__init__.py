"""Checking the scorers: the setup check, known answers, audits and reviews."""
