"""A page's accessibility tree, made short enough to read after every action."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import SequenceMatcher

_NOISE = re.compile(r" \[cursor=pointer\]")
_REF = re.compile(r" \[ref=\w+\]")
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

    @property
    def size(self) -> int:
        return 1 + sum(child.size for child in self.children)


def outline(snapshot: str, *, whole: bool) -> list[str]:
    """The tree as indented lines, without empty boxes. Unless `whole`, long lists of large rows are folded."""
    root = _Node("")
    trail = [(-1, root)]
    for raw in snapshot.splitlines():
        depth, line = len(raw) - len(raw.lstrip()), re.sub(r"^'(.*)'(:?)$", r"\1\2", raw.strip().removeprefix("- "))
        # Only what can be operated needs its ref.
        if not _OPERABLE.match(line) and "[cursor=pointer]" not in line:
            line = _REF.sub("", line)
        while trail[-1][0] >= depth:
            trail.pop()
        trail[-1][1].children.append(node := _Node(_NOISE.sub("", line)))
        trail.append((depth, node))
    return _lines(root, 0, whole)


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
    told, there = (set(re.findall(r"\w+", text)) for text in (shown.partition("\nGone, ")[0], snapshot))
    return tuple(
        text for text in appeared if not (there if len(text) > _A_NOTICE else told).issuperset(re.findall(r"\w+", text))
    )
