"""Holding the values that a build wrote against the host's scales and palette."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from pytest_pxbench.records.trace import Authored, Blame

_SCALE_NEEDS = 3
"""A host with fewer values of a kind has no scale to keep to."""
_HAIRLINE, _LAYOUT = 1, 96
_MOST_IN_A_CONVENTION = 16
_NOUNS = {"font-size": "type size", "font-family": "font"}
Style = Mapping[str, tuple[str, ...]]


def strays(authored: Iterable[Authored], style: Style, low_contrast: Collection[str]) -> list[Blame]:
    """Colours on `low_contrast` components have their home in accessibility."""
    by_element: defaultdict[int, dict[str, Authored]] = defaultdict(dict)
    for found in authored:
        if _is_foreign(found, style) and not (found.rule == "colour" and found.component in low_contrast):
            by_element[found.id].setdefault(found.rule, found)
    return [defect for foreign in by_element.values() for defect in _homes(foreign, style)]


def _homes(foreign: dict[str, Authored], style: Style) -> list[Blame]:
    def blamed(found: Authored, rule: str, problem: str) -> Blame:
        return found.model_copy(update={"rule": rule, "problem": problem, "slot": ""})

    first = foreign.get("bare") or next(iter(foreign.values()))
    if "bare" in foreign:
        return [blamed(first, "unlike", "has the browser's default look, which no control of the host has")]
    if first.control and len(foreign) > 1 and foreign.keys() & {"colour", "font-family"}:
        traits = ", ".join(f"{_NOUNS.get(kind, kind)} {found.value}" for kind, found in foreign.items())
        return [blamed(first, "unlike", f"is styled unlike any control of the host ({traits})")]
    defects = []
    for kind, found in foreign.items():
        noun = f"{_NOUNS.get(kind, kind)} {found.value}"
        if kind in ("colour", "font-family"):
            defects.append(blamed(found, f"palette:{kind}", f"{noun} is nowhere in the host"))
        else:
            near = sorted(style[kind], key=lambda value: abs(_pixels(value) - _pixels(found.value)))[:2]
            problem = f"{noun} is off the host's scale (nearest: {', '.join(near)})"
            defects.append(blamed(found, f"scale:{kind}", problem))
    return defects


def _is_foreign(found: Authored, style: Style) -> bool:
    kind, hosts = found.rule, style.get(found.rule, ())
    if found.value in hosts or f"{kind} {found.written}" in style.get("written", ()):
        return False
    if kind == "bare":
        return not hosts and bool(style.get("styled"))
    if kind == "font-family":
        return True
    if kind == "colour":
        return len(hosts) >= _SCALE_NEEDS and not any(_alike(found.value, colour) for colour in hosts)
    size = _pixels(found.value)
    on_scale = any(abs(size - _pixels(value)) < 0.5 for value in hosts)
    return has_scale(style, kind) and _HAIRLINE < size < _LAYOUT and not on_scale


def has_scale(style: Style, kind: str) -> bool:
    """The browser's own sizes, on a page with no styles, are no scale."""
    is_written = any(value.startswith(f"{kind} ") for value in style.get("written", ()))
    return is_written and len(style.get(kind, ())) >= _SCALE_NEEDS


def is_kept_to(style: Style, kind: str) -> bool:
    """Whether the app's screens share so few values that one more departs from a convention."""
    return len(style.get(kind, ())) <= _MOST_IN_A_CONVENTION


def _pixels(value: str) -> float:
    return float(value.removesuffix("px"))


def _alike(one: str, other: str) -> bool:
    return all(abs(a - b) <= 2 for a, b in zip(bytes.fromhex(one[1:]), bytes.fromhex(other[1:]), strict=True))
