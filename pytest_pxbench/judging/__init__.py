"""The judge: one loop, its tools, and the checks on what it files."""
