"""Gates: what makes a run exit 1. Each is a pure reading of the summary, called from `runs/conclusions.py`."""
