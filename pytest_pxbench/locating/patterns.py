"""The kinds of code that cause each kind of finding, in any app. Earlier patterns are more telling."""

import re

_SIZE = r"(?:3[89]\d|[4-9]\d\d|\d{4})px|(?:2[4-9]|[3-9]\d)(?:\.\d+)?r?em"
_TOO_WIDE = (
    rf"""(?<![\w(-])(?:min-?)?width["']?\s*:\s*["']?(?:{_SIZE}|(?:3[89]\d|[4-9]\d\d)\b)"""
    rf"|(?<![\w:-])(?:min-)?w-(?:\[(?:{_SIZE})\]|(?:9[6-9]|\d{{3}}|sm|md|lg|\d?xl)\b)"
)
_ERROR_IN_WORDS = r"""(\$\{|\{\{?|\+ *)[\w.?]*(\.status(_?code)?\b|(err(or)?|e|exc)\.message)"""
_A_QUERY_BY_HAND = r"""[?&]\w+=(\$\{|["'] *\+ *)(?!encode|quote)|^(?!.*(encode|quote)).*\.join\(["']&["']\)"""
_AN_EXPORT = r"/[\w/]*(export|\.csv)\b"
_CAUSES = {
    "overflow|sideways": (_TOO_WIDE, r"nowrap", r"grid-template-columns:(?![^;]*auto-fi)[^;]*\d{3}px"),
    "spill": (r"nowrap",),
    "overlap": (
        r"(margin[\w-]*|top|bottom|left|right):[^;]*(?<![\w-])-[\d.]|(?<![\w-])-(m[trblxy]?|top|left)-",
        r"position:\s*.?absolute|\babsolute\b|translate",
    ),
    "focus": (r"outline[\w-]*.?:\s*.?(none|0)\b|outline-(none|hidden|0)",),
    "keyboard": (r"tab-?index=.{0,2}-1", r"<(div|span|li|td|tr)\b.*(onclick|@click|on:click)"),
    "axe:(.+-name|label)$": (r"""label=\{?(""|'')""",),
    "axe:image-alt": (r"<img\b(?![^>]*\balt\b)[^>]*>",),
    "markup": (
        r"innerHTML|insertAdjacentHTML|v-html|\{@html|\|\s*safe\b|mark_safe|Markup\(|html_safe|\{!!|<%-|\{\{\{",
    ),
    "leak:a raw status code|leak:an exception's own words": (_ERROR_IN_WORDS,),
    "editor:dialog": (r"<\w*(dialog|modal)\b", r"""role=["']dialog|showModal"""),
    r"editor:\w+ (drawer|sheet)": (r"<\w*(drawer|sheet)\b",),
    "editor:popover": (r"<\w*popover\b",),
    r"every_mode\.all_of_it_can_be_seen": (r"overflow(-y)?.?:\s*.?(hidden|clip)|overflow-(y-)?(hidden|clip)",),
    r"sort\.the_column": (r"localeCompare|Collator|[<>].*\?\s*-?1\b", r"\.(to)?sort(ed)?\(|\bsorted\(|order.?by"),
    r"paginate\.no_row": (r"\.slice\(.*(page|start|offset)|\boffset\b.*page|\[[^]]*(page|start|offset)[^]]*:",),
    r"search\.(text_after|odd_text)": (_A_QUERY_BY_HAND, r"new RegExp\(|re\.search\("),
    r"every_field\.awkward_text": (r"&amp;|\b(html\.)?escape\w*\(|saniti[sz]e",),
    r"export\.it_follows": (rf"""(fetch|api|href|open)\W+{_AN_EXPORT}[\w.]*["'](?! *[,+])""", _AN_EXPORT),
    r"export\.it_parses": (r"""\.join\(["'][,;]["']\)|["'][,;]["']\.join""",),
    r"every_read\.(back_returns|its_address)": (r"(replace|push)State|setSearchParams",),
    r"importing\.it_reads_files": (r"""\.decode\(|\.split\(["'](\\n|,)""",),
}


def patterns_for(topic: str) -> tuple[str, ...]:
    return next((patterns for topics, patterns in _CAUSES.items() if re.match(topics, topic)), ())


def spellings(value: str) -> list[str]:
    """Patterns for the ways in which a style's value may be written."""
    if colour := re.fullmatch(r"#(..)(..)(..)", value):
        short = ["#" + value[1::2]] if value[1::2] == value[2::2] else []
        numbers = "[ ,_]+".join(str(int(part, 16)) for part in colour.groups())
        return [rf"{each}(?![\da-f])" for each in (value, *short)] + [rf"\({numbers}\b"]
    if size := re.fullmatch(r"(\d+(?:\.\d+)?)px", value):
        in_rem = re.escape(f"{float(size[1]) / 16:g}".removeprefix("0"))
        return [
            rf"(?<![\d.]){re.escape(size[1])}px",
            rf"(?<![\d.])0?{in_rem}rem",
            rf"[a-z]: {re.escape(size[1])}\b[ ,}}]",
        ]
    return [rf"(?<![\w-]){re.escape(value)}(?![\w-])"] if value else []
