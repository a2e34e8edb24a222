"""Keeps text from logs plain in GitHub's Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ...regexes import regex
from ...terminal import printable
from ..phrases import plain, split_commands

_PUNCTUATION = regex(r"[\\`*_{}\[\]<>&|~$!#]")
_BLOCK_OPENER = regex(r"^(\d*)([-+=.)])")
# GitHub turns these into mentions, references, links and emoji even when they are escaped.
_LIVE_ON_GITHUB = regex(r"@|#\d|\bGH-\d|://|\bwww\.|:[a-z_+-]+:", re.IGNORECASE)
_BACKTICKS = regex("`+")


def text(words: str) -> str:
    """One line that reads as it was written."""
    return _BLOCK_OPENER.sub(r"\1\\\2", " ".join(map(_word, printable(words).split())))


def _word(word: str) -> str:
    return code(word) if _LIVE_ON_GITHUB.search(word) else _PUNCTUATION.sub(r"\\\g<0>", word)


def code(words: str) -> str:
    words = printable(words)
    ticks = _ticks_around(words, 1)
    padding = " " if words.startswith(("`", " ")) or words.endswith(("`", " ")) else ""
    return f"{ticks}{padding}{words}{padding}{ticks}" if words.strip() else ""


def sentence_with_commands(sentence: str) -> str:
    pieces = [code(piece) if is_command else text(piece) for piece, is_command in split_commands(sentence)]
    return re.sub(r"(?<=`) (?=[.,;:](?: |$))", "", " ".join(filter(None, pieces)))


def fenced(lines: str) -> str:
    ticks = _ticks_around(lines, 3)
    return f"{ticks}text\n{plain(lines)}\n{ticks}"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Cells hold no code spans, in which a pipe would still end the cell."""
    lines = [headings, ["---"] * len(headings), *([_cell(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _cell(words: str) -> str:
    # A word joiner is invisible, and keeps GitHub from seeing a mention or a link.
    broken = _LIVE_ON_GITHUB.sub(lambda found: f"{found[0][0]}\u2060{found[0][1:]}", printable(words))
    return _PUNCTUATION.sub(r"\\\g<0>", broken)


def _ticks_around(words: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in _BACKTICKS.findall(words))])
