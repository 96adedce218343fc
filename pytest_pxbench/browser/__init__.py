"""Driving Chromium at a running app. The scripts in `page/` run inside every document."""
