"""Gives a file's text as blocks of whole lines, without carriage returns and colour codes."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TextIO

from ..errors import InputError
from ..regexes import regex

BLOCK_BYTES = 1 << 19
MAX_LINE_CHARACTERS = 32 << 20

_HOLE = re.compile(rb"\A\0{4,}")  # what logrotate's copytruncate leaves at the start of a file
_ESCAPE = regex(r"\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|\][^\x07\x1b\n]{0,512}(?:\x07|\x1b\\)|[()][AB0]|[=>78])")
# What is left of a colour code when a browser, a pager or rsyslog has spelled out or lost the escape character.
_SPELLED_COLOUR = regex(r"(?:\^\[|\ufffd|␛|#033|(?<![^\n]))\[[01](?:;\d\d?){0,3}m|\[0m$", re.MULTILINE)
_CARRIAGE_RETURNS = regex(r"(?<!\r)\r+(?=\n)")
_INVISIBLE = {"\ufeff": "", "\u200b": "", "\xa0": " "}


class Place(NamedTuple):
    """Where a block can be read again."""

    position: int  # as the text file tells it; in UTF-8, the byte
    characters: int


def encoding_of(head: bytes) -> str:
    return json.detect_encoding(_HOLE.sub(b"", head))


def open_text(path: Path, encoding: str, line_end: str) -> TextIO:
    """Only `line_end` ends a line. Were a progress bar's returns to count, no editor would agree with the numbers."""
    return path.open(encoding=encoding, errors="replace", newline=line_end)


def read_blocks(file: TextIO, name: str, size: int, end: int | None = None) -> Iterator[tuple[Place, str]]:
    """Reads on from where the file stands. `end` is the byte at which a line of a UTF-8 file starts."""
    while True:
        position = file.tell()
        if end is not None and position >= end:
            return
        text = file.read(size if end is None else min(size, (end - position) // 4))  # no character has more bytes
        rest = "" if text.endswith("\n") else file.readline(MAX_LINE_CHARACTERS)
        if len(rest) == MAX_LINE_CHARACTERS:
            raise InputError(f"{name} has a line of more than {MAX_LINE_CHARACTERS >> 20} MB, which is the limit")
        if not (text := text + rest):
            return
        yield Place(position, len(text)), text


def without_escapes(text: str) -> str:
    return _ESCAPE.sub("", text) if "\x1b" in text else text


def cleaned(block: str, line_end: str) -> str:
    """Every line of the result ends in a newline."""
    if line_end != "\n":
        block = block.replace(line_end, "\n")
    if not block.endswith("\n"):
        block += "\n"
    if "\0" in block:
        block = block.replace("\0", "")
    block = without_escapes(block)
    if "\r" in block:
        block = _CARRIAGE_RETURNS.sub("", block)
    if not block.isascii():
        for character, replacement in _INVISIBLE.items():
            block = block.replace(character, replacement)
    if block.find("[0m", 0, len(block) // 16 + 4096) >= 0:
        block = _SPELLED_COLOUR.sub("", block)
    return block
