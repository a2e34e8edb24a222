"""Joins the log lines that a terminal, a mail program or a person broke into several."""

from __future__ import annotations

from collections.abc import Sequence

from ...model.run import Level
from ...regexes import regex
from ..ansible.prefixes import PROMPT
from ..carriers import starts_ansible_line
from .messages import DUMP_START, bare_level
from .parser import level_of

MOST_WRAPPED_LINES = 1000  # a longer text was saved by a program, not copied from a screen
_NARROWEST = 60  # columns; a shorter line was not broken for lack of room
_QUOTE = regex(r'(?<!\\)"')
_BY_ITSELF = regex(r"\t|```|~~~|-- |░░|={2,}>? |Hint: |Trace\[|lines \d|[●○×] |(?:I|I'm|I've|We|My) ")
_KLOG_SOURCE = regex(r"\w+\.go:\d+\] ")
_MID_SENTENCE = regex(r"""[a-z"'(\\/*]""")


def rejoined(lines: Sequence[str]) -> list[str]:
    """Each message whole on its first line. Its other lines are left blank, so that all keep their numbers."""
    if len(lines) > MOST_WRAPPED_LINES:
        return list(lines)
    levels = [level_of(line) if line.strip() else None for line in lines]
    loose = [level is None and _may_continue(line) for line, level in zip(lines, levels, strict=True)]
    width = _terminal_width(lines, loose)
    joined, first = list(lines), None
    for index, line in enumerate(lines):
        before = lines[index - 1]
        if first is not None and loose[index] and _goes_on(joined[first], before, line, width):
            joined[first] += line if len(before) == width else f" {line.lstrip()}"
            joined[index] = ""
        else:
            first = index if levels[index] is not None or bare_level(line) is Level.ERROR else None
    return joined


def _may_continue(line: str) -> bool:
    is_apart = _BY_ITSELF.match(line) or PROMPT.match(line) or DUMP_START.match(line) or starts_ansible_line(line)
    return bool(line.strip()) and not is_apart


def _terminal_width(lines: Sequence[str], loose: Sequence[bool]) -> int | None:
    """A terminal breaks every line at one column, even inside a word, and no line is longer."""
    longest = max(map(len, lines), default=0)
    broken = {line for line, goes_on in zip(lines, loose[1:], strict=False) if goes_on}
    full = [line for line in broken if len(line) == longest]
    # Lines that are broken between words may be alike in length by chance, but then others are far shorter.
    short = [line for line in broken if _NARROWEST <= len(line) < longest - 1]
    return longest if longest >= _NARROWEST and len(full) > max(len(short), 1) else None


def _goes_on(message: str, before: str, line: str, width: int | None) -> bool:
    if width:
        return len(before) >= width - 1  # a space in the last column is lost
    if len(before) + len(line.split()[0]) < _NARROWEST or before.endswith(("=<", ">")):
        return False
    if len(_QUOTE.findall(message)) % 2 or _KLOG_SOURCE.match(line):
        return True
    is_begun = message != before  # it has been broken once already
    if line.startswith(" " * (1 + is_begun)):
        return False
    if before.endswith((":", ",", "=")):
        return True
    if before.endswith(".") or bare_level(line) is not Level.UNMARKED:
        return False
    return is_begun or (level_of(message) not in (Level.DEBUG, Level.INFO) and bool(_MID_SENTENCE.match(line)))
