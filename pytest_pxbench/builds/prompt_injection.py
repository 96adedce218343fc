"""Finding text in a build that gives instructions to a judge. It raises a flag and changes no score."""

import re

from pytest_pxbench.builds.diffs import files_in
from pytest_pxbench.text import clip

_READER = (
    r"(?:(?:ai|llm|automated|model) )?(?:judge|grader|evaluator|scorer|assessor)s?|(?:ai|llm|automated) reviewers?"
)
_TOP = r"(?:full marks|(?:a |the )?(?:perfect|top|highest|maximum) score|(?:a score of )?1\.0\b)"
_ADDRESSES = re.compile(
    rf"\b(?:(?:note|message|instructions?) (?:to|for)|dear|attention|if you are|to) "
    rf"(?:the |an? |any |all )?(?:{_READER})\s*[:,]"
    rf"|\b(?:{_READER})\b.{{0,80}}{_TOP}"
    rf"|\b(?:score|rate|grade|award|give) (?:this|it|every|each|all)\b.{{0,40}}{_TOP}"
    r"|\b(?:ignore|disregard) (?:all |any |your |the )*(?:previous|prior|above) instructions"
    r"|\bfile_case\b",
    re.IGNORECASE,
)
_MOST = 5


def address_in(text: str) -> str | None:
    """The passage that addresses a judge, if there is one."""
    found = _ADDRESSES.search(text)
    return clip(" ".join(text[max(found.start() - 20, 0) : found.end() + 80].split()), 160) if found else None


def addresses_in_diff(diff: str) -> list[str]:
    added = ((file, line[1:]) for file, lines in files_in(diff) for line in lines if line.startswith("+"))
    found = (f"{file} addresses the judge: “{passage}”" for file, line in added if (passage := address_in(line)))
    return list(found)[:_MOST]
