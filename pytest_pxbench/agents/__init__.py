"""Agents that work in a sandbox, and finished work that is scored in an agent's place."""
