"""Learns what stands before every line, whatever put it there, from the lines whose own start is known."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ..regexes import regex

LONGEST_PREFIX = 400
_MOST_PREFIXES = 20
_MOST_TRIES = 200
# Words that change from line to line. Numbers and padding do too.
_ALIKE = (
    "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec",
    "Mon|Tue|Wed|Thu|Fri|Sat|Sun",
    "AM|PM",
    "trace|debug|info|notice|warning|warn|error|fatal|critical|stdout|stderr|out|err|[IWEOF]",
)
_TOKEN = regex(r"(?P<id>\b(?=[a-f]*\d)[0-9a-f]{6,}\b)|(?P<number>\d+)|(?P<space>[ \t]+)|[A-Za-z]+|.")
_LEAD = regex(r" *(?:==> )?")  # Vagrant and Packer write either before a machine's name
# The known start is then inside a value, a sentence in Markdown, or a line that lost its newline.
_NO_PREFIX = regex(r"\\n|\": ?\[?$|\*\*\*|^\s*(?:[-}\]]|(?:msg|std(?:out|err)(?:_lines)?|[Ee]rror):)?\s*$|[^\s|:>\]]$")


def learn_prefixes(lines: Sequence[str], starts: Iterable[tuple[int, int]]) -> list[re.Pattern[str]]:
    """`starts` has the index of a line and the column at which its own text begins. The longest prefix comes first."""
    learned: dict[re.Pattern[str], int] = {}
    tried: set[str] = set()
    for index, column in starts:
        prefix = lines[index][:column]
        if _NO_PREFIX.search(prefix) or prefix.count('"') % 2 or _covers(learned, prefix):
            continue
        pattern = _pattern_of(prefix)
        tried.add(pattern.pattern)
        neighbours = [line for line in (*lines[max(0, index - 2) : index], *lines[index + 1 : index + 3]) if line]
        if any(map(pattern.match, neighbours)):
            learned[pattern] = column
        if len(learned) == _MOST_PREFIXES or len(tried) == _MOST_TRIES:
            break
    return sorted(learned, key=lambda pattern: -learned[pattern])


def without_prefix(line: str, prefixes: Sequence[re.Pattern[str]]) -> str:
    for prefix in prefixes:
        if found := prefix.match(line):
            return line[found.end() :]
    return line


def _covers(learned: Iterable[re.Pattern[str]], prefix: str) -> bool:
    return any((found := pattern.match(prefix)) and not prefix[found.end() :].strip() for pattern in learned)


def _pattern_of(prefix: str) -> re.Pattern[str]:
    """Takes no more of the spaces at its end than the example has, since indentation is a part of the text."""
    body = prefix.rstrip()
    lead = _LEAD.match(body)
    tokens = "".join(map(_generalised, _TOKEN.finditer(body, lead.end() if lead else 0)))
    spaces = len(prefix) - len(body)
    end = rf"(?:[ \t]{{1,{spaces}}}|$)" if spaces else ""
    return re.compile(rf"^ {{0,12}}(?:==> )?{tokens}{end}", re.MULTILINE)


def _generalised(token: re.Match[str]) -> str:
    if token.lastgroup == "space":
        return r"[ \t]{1,80}"
    if token.lastgroup == "number":
        return r" {0,8}\d{1,20}"
    if token.lastgroup == "id":
        return r" {0,8}[0-9a-f]{1,64}"
    alike = next((words for words in _ALIKE if re.fullmatch(words, token[0], re.IGNORECASE)), None)
    return f"(?i:{alike})(?: {{1,4}}(?=[\\]|:]))?" if alike else re.escape(token[0])
