"""Reports of a run. `formats.py` lists those that are files."""
