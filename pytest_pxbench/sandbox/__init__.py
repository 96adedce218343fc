"""Places to run a command: one small protocol, and an implementation per file."""
