"""Kinds of flow. Each is one file, which recognises it in a trace by its effect and states its laws. All pure."""
