"""Dividing one receipt."""


def parse_weights(text):
    weights = {}
    for word in text.split():
        name, _, weight = word.partition(":")
        weights[name] = weights.get(name, 0) + int(weight or 1)
    return weights


def split(cents, weights):
    """Each name's share of `cents`, in the order of `weights`."""
    total = sum(weights.values())
    if total == 0 or min(weights.values()) < 0:
        raise ValueError("a receipt needs someone to share it, and no negative weight")
    return {name: round(cents * weight / total) for name, weight in weights.items()}
