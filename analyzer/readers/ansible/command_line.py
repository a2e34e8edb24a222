"""The command line at the top of a console, if the console shows all of it and no shell had a hand in it."""

from __future__ import annotations

import shlex
from collections.abc import Sequence

from ...model.launch import Launch
from ...regexes import regex
from ..launch import typed_launch
from .events import Event, Kind
from .prefixes import PROMPT

_LONGEST = 10_000
_PLAIN_START = regex(r"(?:sudo )?(?:[\w./-]*/)?ansible-playbook ")
_QUOTED = r"""'[^']*'|"[^"$`\\!]*\""""
_WORD = rf"""(?:[\w@%+=:,./-]|{_QUOTED})+"""
# A redirection may stand anywhere. What follows a pipe or a separator is another command.
_TOKEN = regex(
    rf"\s*(?:(?:\d?>&\d|(?:\d|&)?>>?\s*{_WORD})|(?P<word>{_WORD})(?![^\s|;&>])|(?P<end>(?:[|;#]|&(?!>)).*|$))"
)
_FIRST_OUTPUT = (Kind.PLAY, Kind.TASK, Kind.ERROR)


def pasted_launch(events: Sequence[Event], lines: Sequence[str]) -> Launch | None:
    typed = [each for each in events if each.kind is Kind.COMMAND and not each.word]
    if len(typed) != 1 or not 0 < typed[0].line <= len(lines):
        return None
    first = last = typed[0].line
    text = _after_the_prompt(lines[first - 1].strip(), lines[first - 2].strip() if first > 1 else "")
    while text.endswith("\\") and last < len(lines) and len(text) < _LONGEST:
        text, last = text[:-1] + lines[last].removeprefix("> ").rstrip(), last + 1
    output = next((each for each in events if each.line > last and each.kind in _FIRST_OUTPUT), None)
    # A terminal or a mail wraps a long line, and the rest is then a line that Ansible did not print.
    wrapped = not output or any(each.kind is Kind.UNKNOWN and last < each.line < output.line for each in events)
    words = None if wrapped or len(text) > _LONGEST or not _PLAIN_START.match(text) else _words(text)
    return typed_launch(words) if words else None


def _after_the_prompt(line: str, previous: str) -> str:
    """A script's trace shows its variables on other lines, and a line without a prompt may continue the one before."""
    if line.startswith("+") or previous.endswith(("\\", "&&", "|")):
        return ""
    if prompt := PROMPT.match(line):
        return prompt["command"] or ""
    return "" if previous and not previous.startswith("```") else line


def _words(text: str) -> list[str] | None:
    words: list[str] = []
    at = 0
    while found := _TOKEN.match(text, at):
        if found["end"] is not None:
            return words
        words += shlex.split(found["word"] or "")
        at = found.end()
    return None
