"""A page's accessibility tree, made short enough to read after every action."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import SequenceMatcher

_NOISE = re.compile(r" \[cursor=pointer\]")
_REF = re.compile(r" \[ref=\w+\]")
_BOX = re.compile(r" \[box=(-?\d+,-?\d+,\d+,\d+)\]")
_OPTIONS_SHOWN = 12
_EMPTY = re.compile(r"(generic|img|rowgroup)( \[ref=\w+\])?:?")
_ROWS = ("listitem", "row", "article")
_ROWS_SHOWN = 2
_ONE_LINE, _LINE_WIDTH = 3, 120
_MOST_GONE, _A_NOTICE = 5, 80
_STATE = re.compile(r" \[[\w=-]+\]|: /url: \S+")
_OPERABLE = re.compile(r"(button|link|\w+box|menuitem\w*|option|tab|switch|radio|slider|spinbutton|treeitem)\b")
_WORDS = re.compile(r"^(generic|text|time): ")


@dataclass
class _Node:
    line: str
    children: list["_Node"] = field(default_factory=list)
    box: tuple[int, ...] = ()
    """Left, top, width and height, if it has a size."""

    @property
    def size(self) -> int:
        return 1 + sum(child.size for child in self.children)


def outline(snapshot: str, *, whole: bool) -> list[str]:
    """The tree as indented lines, without empty boxes. Unless `whole`, long lists of large rows are folded."""
    return _lines(_parse(snapshot), 0, whole)


def outline_of_window(snapshot: str, width: int, height: int) -> list[str]:
    """What a person could see of a snapshot with boxes: no addresses, and nothing outside the window."""
    outside: Counter[str] = Counter()

    def keep(node: _Node, is_parent_inside: bool) -> bool:
        side = _side(node.box, width, height) if node.box else None
        is_inside = not side if node.box else is_parent_inside
        options = [child for child in node.children if child.line.startswith("option ") and not child.box]
        unlisted = {id(child) for child in options[_OPTIONS_SHOWN:] if "[selected]" not in child.line}
        # A box outside the window may hold a fixed one that is inside.
        node.children = [child for child in node.children if id(child) not in unlisted and keep(child, is_inside)]
        if unlisted and is_inside:
            node.children.append(_Node(f"… {len(unlisted)} more options"))
        if side and not node.children:
            outside[side] += 1
        return (is_inside or bool(node.children)) and not node.line.startswith("/url")

    keep(root := _parse(snapshot), True)
    # One thing above the window is usually a link that skips to the content.
    more = [side for side, least in (("above", 2), ("below", 1)) if outside[side] >= least]
    return [*_lines(root, 0, whole=True), *(f"There is more {side}." for side in more)]


def _side(box: tuple[int, ...], width: int, height: int) -> str | None:
    """Where a box lies, if it is outside the window."""
    left, top, wide, high = box
    if left + wide <= 0 or left >= width:
        return "beside"
    return "above" if top + high <= 0 else "below" if top >= height else None


def _parse(snapshot: str) -> _Node:
    root = _Node("")
    trail = [(-1, root)]
    for raw in snapshot.splitlines():
        depth, line = len(raw) - len(raw.lstrip()), re.sub(r"^'(.*)'(:?)$", r"\1\2", raw.strip().removeprefix("- "))
        # Only what can be operated needs its ref.
        if not _OPERABLE.match(line) and "[cursor=pointer]" not in line:
            line = _REF.sub("", line)
        while trail[-1][0] >= depth:
            trail.pop()
        box = tuple(map(int, found[1].split(","))) if (found := _BOX.search(line)) else ()
        node = _Node(_NOISE.sub("", _BOX.sub("", line)), box=box if any(box[2:]) else ())
        trail[-1][1].children.append(node)
        trail.append((depth, node))
    return root


def _lines(parent: _Node, depth: int, whole: bool) -> list[str]:
    lines: list[str] = []
    rows = [node for node in parent.children if node.line.startswith(_ROWS) and node.size > 6]
    folded = [] if whole or len(rows) <= _ROWS_SHOWN + 1 else rows[_ROWS_SHOWN - 1 : -1]
    was_words = False
    for node in parent.children:
        is_words = bool(_WORDS.match(node.line)) and not node.children and not _repeats(node.line, parent.line)
        follows_words, was_words = was_words and is_words, is_words
        if follows_words:
            lines[-1] += f" · {_WORDS.sub('', node.line)}"
        elif any(node is row for row in folded):
            if node is folded[0]:
                lines.append(f"{' ' * depth}… {len(folded)} more rows")
        elif not node.children and _repeats(node.line, parent.line):
            continue
        elif _EMPTY.fullmatch(node.line) and not _REF.search(node.line):
            lines += _lines(node, depth, whole)
        else:
            own, inner = _WORDS.sub("", node.line).removesuffix(":"), _lines(node, depth + 1, whole)
            # A part with at most one control in it, such as a link's list item, reads well on one line.
            is_short = len(inner) <= _ONE_LINE and sum(map(len, inner)) <= _LINE_WIDTH
            if inner and is_short and sum("[ref=" in line for line in (own, *inner)) <= 1:
                own, inner = f"{own}: {' · '.join(line.strip() for line in inner)}", []
            lines += [" " * depth + own, *inner]
    return lines


def _repeats(line: str, parent: str) -> bool:
    words = re.sub(r"^(generic|text|/url): ", "", line).strip('"')
    return words in parent.partition('"')[2].rpartition('"')[0]


def told(before: list[str] | None, after: list[str]) -> tuple[bool, str]:
    """Whether it is shorter to tell only what has changed, and that or the whole."""
    changed = changes(before, after) if before else after
    is_shorter = len(changed) < len(after) * 0.8
    return is_shorter, "\n".join(changed if is_shorter else after) or "Nothing."


def changes(before: list[str], after: list[str]) -> list[str]:
    """The lines that are new, and a summary of those that are gone."""

    def bare(line: str) -> str:
        return line.strip().replace(" [active]", "")

    shown, gone = [], []
    matcher = SequenceMatcher(None, list(map(bare, before)), list(map(bare, after)), autojunk=False)
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if change == "equal":
            shown += [line for line in after[new_start:new_end] if "[active]" in line and line not in before]
        else:
            shown += after[new_start:new_end]
            gone += before[old_start:old_end]
    # A control that only has a new ref, state or address has not gone.
    still = set(map(_named, shown))
    gone = [name for name in map(_named, gone) if name not in still]
    more = " | …" if len(gone) > _MOST_GONE else ""
    return [*shown, f"Gone, {len(gone)} lines: {' | '.join(gone[:_MOST_GONE])}{more}"] if gone else shown


def _named(line: str) -> str:
    return _STATE.sub("", line.strip())


def untold(appeared: Iterable[str], shown: str, snapshot: str) -> tuple[str, ...]:
    """Without those that the lines shown hold too, and the long ones that are still on the page, such as rows."""
    listed, there = (set(re.findall(r"\w+", text)) for text in (shown.partition("\nGone, ")[0], snapshot))
    return tuple(
        text
        for text in appeared
        if not (there if len(text) > _A_NOTICE else listed).issuperset(re.findall(r"\w+", text))
    )
