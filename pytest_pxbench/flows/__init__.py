"""Kinds of flow. Each is one file, which recognises it by its effect, exercises it, and states its laws.

An exercise uses a screen and yields episodes. A law is a pure function of one episode.
"""
