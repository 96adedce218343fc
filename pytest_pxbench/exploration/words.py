"""English words that make a guess likelier. They order the search, and decide no result."""

import re

CANCELS = re.compile(r"^(cancel|close|dismiss|discard|(go )?back|never mind|not now|keep|no\b|[×✕✖x]$)", re.I)
DESTROYS = re.compile(r"\b(delete|remove|trash|discard|forget|erase)\b", re.I)
COMMITS = re.compile(r"\b(save|create|add|submit|update|rename|done|ok|apply|post|send|next|continue)\b", re.I)
UNDOES = re.compile(r"\b(undo|restore|bring back|put back)\b", re.I)
SEARCHES = re.compile(r"\b(search|find|filter by|jump to|type a command)\b", re.I)
NAMES = re.compile(r"\b(name|title|subject)\b", re.I)
KINDS_OF_VALUE = (
    (re.compile(r"e-?mail", re.I), "email"),
    (re.compile(r"\b(url|website|link)\b", re.I), "url"),
    (re.compile(r"\b(phone|tel)\b", re.I), "tel"),
    (re.compile(r"\b(date|yyyy)\b", re.I), "date"),
    (re.compile(r"\b(cost|price|amount|quantity|hours|minutes|decimal|numeric)\b|[£$€]", re.I), "number"),
)
