"""Checking that a judge's tool log supports its case."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pytest_pxbench.judging.file_tools import FileTools
from pytest_pxbench.judging.flow_tracker import FlowTracker
from pytest_pxbench.judging.tool_schemas import FileCase, ToolError
from pytest_pxbench.records.cases import ToolCall
from pytest_pxbench.records.feature import FeatureMap
from pytest_pxbench.records.runs import SEARCHED_FLOWS, Item

_NEARBY_LINES = 3
_SHORTEST_QUOTE = 3
_TYPOGRAPHY = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "\\": ""})
CODE_TOOLS = ("read_file", "search")


def _holds(text: str, quote: str) -> bool:
    def plain(words: str) -> str:
        return re.sub(r"\s+|\[ref=\w+\]", "", words.translate(_TYPOGRAPHY))

    return len(plain(quote)) >= _SHORTEST_QUOTE and plain(quote) in plain(text)


@dataclass(frozen=True)
class EvidenceCheck:
    item: Item
    found: FeatureMap | None
    """None where there is no app."""
    reader: FileTools
    flow_tracker: FlowTracker
    log: list[ToolCall]

    def objections(self, case: FileCase) -> list[str]:
        return [*self._citations(case), *(self._missing_work(case, self.found) if self.found else ())]

    def _citations(self, case: FileCase) -> Iterator[str]:
        steps = {call.step: call for call in self.log if call.tool != FileCase.tool_name()}
        if not (case.steps or case.screenshots or case.code):
            yield "Cite at least one step, screenshot or line of code."
        for cited in case.steps:
            if cited.step not in steps:
                yield f"Your log has no step {cited.step} that can be cited."
            elif not _holds(steps[cited.step].result, cited.quote):
                yield f"The result of step {cited.step} does not hold {cited.quote!r}. Quote a few words exactly."
        for step in case.screenshots:
            if step not in steps or not steps[step].screenshot:
                yield f"Step {step} is not a screenshot that you took."
        for code in case.code:
            try:
                lines = self.reader.lines(code.side, code.path)
            except ToolError as error:
                yield f"{code.path}: {error}"
                continue
            near = lines[max(code.line - 1 - _NEARBY_LINES, 0) : code.line + code.quote.count("\n") + _NEARBY_LINES]
            if not 0 < code.line <= len(lines) or not _holds("\n".join(near), code.quote):
                yield f"Line {code.line} of {code.path} in the {code.side} does not hold {code.quote!r}."

    def _missing_work(self, case: FileCase, found: FeatureMap) -> Iterator[str]:
        searched = any(call.tool == "search" and call.arguments.get("side") != "host" for call in self.log)
        if (case.verdict == "not_attempted" or case.missing_flows) and not (searched and self.flow_tracker.looked):
            yield "Before you call anything missing, `search` the diff and look for it in the running build."
        if not self.item.exercise:
            return
        # A tool log tells only these apart. For the others, it must show the app in use.
        tracked = [flow for flow in self.item.needs if flow in SEARCHED_FLOWS]
        if case.verdict == "not_attempted":
            tried = self.flow_tracker.tried
            if untried := [flow for flow in tracked if found.flows[flow].commit and flow not in tried]:
                yield f"The map has a path for {', '.join(untried)}. Try it before you file not_attempted."
            return
        in_app = {call.step for call in self.log if call.tool not in CODE_TOOLS}
        if not self.flow_tracker.exercised:
            yield "This item takes no vote from the code alone. Use the feature in the running build."
        elif not in_app & {*case.screenshots, *(cited.step for cited in case.steps)}:
            yield "Cite something that you saw in the running app."
        for flow in tracked:
            has_path = bool(found.flows[flow].commit)
            if flow in self.flow_tracker.tried:
                continue
            if has_path or flow not in case.missing_flows:
                way = f"`replay` {flow}" if has_path else "list it under missing_flows if there is no way to"
                yield f"Your log does not show {flow} tried in the running build. Try it, or {way}."
            elif case.verdict == "1.0":
                yield f"A build that gives no way to {flow} cannot earn 1.0 on this item."
