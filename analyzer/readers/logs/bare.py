"""Finds a program's error in a text that has no log format, such as one line copied from a terminal."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from ...model.run import Level, LogStream
from ...regexes import regex
from ..ansible.payload import unescape
from ..ansible.prefixes import PROMPT
from .builder import StreamBuilder
from .components import UNKNOWN, named_in
from .parser import FileHints, ParsedLog, text_of
from .records import Format, Record
from .timestamps import NO_TIMESTAMP

_FEW_LINES = 12
_TROUBLE = regex(
    r"\b(?:fail(?:ed|ure)|error|fatal|cannot|can't|could ?n[o']t|unable|not found|no such|denied|refused|invalid|"
    r"timed out|timeout|exceeded|unreachable|no route|unauthorized|forbidden|mismatch|unhealthy|x509|not permitted"
    r"|no space left|already in use|read-only file|too many open|out of memory)\b",
    re.IGNORECASE,
)
# Programs chain their errors with colons, and name paths, addresses, flags and units.
_BY_A_PROGRAM = regex(r"\S: \S+ \S|(?<![\w/])/\w+/\w|\w:\d{2,5}\b|\w=[\"\w]| --\w|\w\.service\b")
_BY_A_PERSON = regex(r"(?:^|\s)(?:I|I'm|I've|[Ww]e|[Mm]y|me|our|anyone|[Tt]hanks)\b(?!/)|\?$")
# Quoted, or under the key of a result whose `fatal:` line was left out.
_MARKED_AS_OUTPUT = regex(r'\s*(?:[>`]|"?(?:module_)?stderr"?: )')
_SOURCE_CODE = regex(r"(?:#|//|\|[ -]|[-*] |\d+\. |(?:raise|return|if|def|echo|print|assert|throw)\b)|.*[;{(,]$")


def read_bare(lines: Sequence[str], hints: FileHints, knows: Callable[[str], bool] | None) -> ParsedLog | None:
    """None unless errors are a good part of the text, or of a block that it quotes. A manual mentions errors too."""
    blocks: list[list[tuple[int, str]]] = [[]]  # every other one is fenced
    for number, line in enumerate(lines, 1):
        if line.strip().startswith(("```", "~~~")) and line.count("```") < 2:
            blocks.append([])
        elif (text := line.strip().lstrip("> ").strip("`")) and not PROMPT.match(text):
            blocks[-1].append((number, text))
    filled = sum(map(len, blocks))
    found: list[tuple[int, str]] = []
    for at, block in enumerate(blocks):
        errors = [(number, text) for number, text in block if is_error(text, knows, fenced=at % 2 == 1)]
        quoted = [(number, text) for number, text in errors if _MARKED_AS_OUTPUT.match(lines[number - 1])]
        is_most = filled <= _FEW_LINES or 5 * len(errors) >= (len(block) if at % 2 else filled)
        found += errors if is_most else quoted
    if not found:
        return None
    said = found[0][1].partition(": ")[0].rpartition("/")[2]
    component = hints.component or (named_in(said) if " " not in said else None) or UNKNOWN
    builder = StreamBuilder(LogStream(None, component, hints.name), False, text_of)
    for number, text in found:
        builder.add(Record(Format.BARE, Level.ERROR, unescape(text) if '\\"' in text else text), NO_TIMESTAMP, number)
    builder.close()
    builder.store_rows()
    return ParsedLog([builder.raw], len(lines), len(found), not_understood=filled - len(found))


def is_error(text: str, knows: Callable[[str], bool] | None, fenced: bool) -> bool:
    if len(text) > 20_000:
        return False
    is_prose = _SOURCE_CODE.match(text) or (not fenced and _BY_A_PERSON.search(text))
    if not is_prose and _TROUBLE.search(text) and _BY_A_PROGRAM.search(text):
        return True
    return knows is not None and knows(text)
