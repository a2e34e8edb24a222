"""Takes a prefix that no list has off a node's log, by learning it from the lines behind it."""

from __future__ import annotations

from ...inputs.iso import ISO_TIMESTAMP
from ...inputs.margins import Margins
from ...inputs.prefixes import LONGEST_PREFIX, learn_prefixes
from ...inputs.sources import Source
from ...regexes import regex
from .jsonlines import parse_object
from .klog import SECOND
from .messages import parse_message
from .timestamps import SYSLOG_SECOND
from .wrappers import unwrap

_SAMPLE_LINES = 400
_LOOKS = 12
_LINE_START = regex(
    rf'(?<!\w)(?:[IWEF]{SECOND}\.\d{{6}} |\{{"(?:level|ts)":|time="\d{{4}}-|{ISO_TIMESTAMP} std(?:out|err) [FP] '
    rf"|(?:{SYSLOG_SECOND}|{ISO_TIMESTAMP}) \S{{1,255}} [^\s:\[]{{1,64}}\[\d{{1,10}}\]: )"
)


def learn_margins(source: Source) -> bool:
    """Whether it found any. A few lines in a known format spare most files the search."""
    lines = next(source.placed_blocks(1 << 16), (None, ""))[1].split("\n", _SAMPLE_LINES)[:-1]
    if all(map(_is_read, lines[:: len(lines) // _LOOKS + 1])):
        return False
    starts = (
        (index, found.start())
        for index, line in enumerate(lines)
        if (found := _LINE_START.search(line, 0, LONGEST_PREFIX)) and found.start() and not _is_read(line.lstrip())
    )
    if learned := learn_prefixes(lines, starts):
        known = source.margins.keeping_timestamps()
        source.margins = Margins(known.numbers, (*known.prefixes, *learned))
    return bool(learned)


def _is_read(line: str) -> bool:
    wrapped = unwrap(line) if line else None
    if wrapped and (wrapped.program or wrapped.channel):
        return True
    text = wrapped.text if wrapped else line
    return not text or bool(parse_message(text) or (text.startswith("{") and parse_object(text)))
