"""Makes text from logs safe to print, and gives up on output that cannot be written."""

from __future__ import annotations

import os
import re
from typing import TextIO

from .regexes import regex

# C0 and C1 controls, line separators, the bidirectional overrides, and lone surrogates.
_UNSAFE = regex("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line in which every control code is spelled out, so that a terminal shows it and does not obey it."""
    return _UNSAFE.sub(_spell_out, text)


def _spell_out(found: re.Match[str]) -> str:
    character = found[0]
    return " " if character in "\t\n\r" else character.encode("unicode_escape").decode()


def discard_output(stream: TextIO) -> None:
    """For a stream that cannot be written. Python flushes it again at exit, where that would change the exit code."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
