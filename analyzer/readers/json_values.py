"""Finds JSON in a text and gives its parts with their lines, so that evidence can cite them."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from ..regexes import regex

Path = tuple[str, ...]  # the keys from the top; ITEM stands for any place in a list
ITEM = "[]"

_DECODER = json.JSONDecoder(strict=False)
_OPENING = regex(r'^[ \t]*(?=(?:\[\s*)?\{\s*")', re.MULTILINE)
_BETWEEN = regex(r"[\s,:]*")
_MOST_BROKEN = 200  # each costs a pass over the text, since JSON's error counts the lines before it


class Value(NamedTuple):
    path: Path
    value: Any
    first: int  # indexes of lines
    last: int
    within: tuple[int, ...]  # where each value on its path begins
    end: int

    @property
    def document(self) -> int:
        return self.within[0]


class _BrokenError(Exception):
    def __init__(self, position: int) -> None:
        self.position = position


class JsonText:
    """`opens` says which objects and lists to go into. It gets the path, and the text from the value's start on."""

    def __init__(self, lines: Sequence[str], opens: Callable[[Path, str], bool]) -> None:
        self.text = "\n".join(lines)
        self._starts = [0, *accumulate(len(line) + 1 for line in lines)]
        self._opens = opens
        self.spans: dict[int, range] = {}  # the lines of each document, or of what was read of one that is cut

    def values(self) -> Iterator[Value]:
        position = broken = 0
        while broken < _MOST_BROKEN and (found := _OPENING.search(self.text, position)):
            position = found.end()
            # `cat` joins files that end in no newline.
            while broken < _MOST_BROKEN and self.text.startswith(("{", "["), position):
                start = position
                try:
                    position = yield from self._walk((), (), start)
                except _BrokenError as error:
                    position, broken = max(start + 1, error.position), broken + 1
                self.spans[start] = range(self._line(start), self._line(position - 1) + 1)

    def _line(self, position: int) -> int:
        return bisect_right(self._starts, position) - 1

    def _walk(self, outer: tuple[int, ...], path: Path, start: int) -> Generator[Value, None, int]:
        text, within = self.text, (*outer, start)
        if not (text.startswith(("{", "["), start) and self._opens(path, text[start : start + 400])):
            value, end = self._decode(start)
            yield Value(path, value, self._line(start), self._line(end - 1), within, end)
            return end
        position = self._skip(start + 1)
        while not text.startswith(("}", "]"), position):
            key = ITEM
            if text[start] == "{":
                key, position = self._decode(position)
            position = self._skip((yield from self._walk(within, (*path, str(key)), self._skip(position))))
        return position + 1

    def _skip(self, position: int) -> int:
        found = _BETWEEN.match(self.text, position)
        return found.end() if found else position

    def _decode(self, start: int) -> tuple[Any, int]:
        try:
            return _DECODER.raw_decode(self.text, start)
        except (ValueError, RecursionError):
            raise _BrokenError(start) from None


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def string(value: object) -> str:
    """JSON can spell half a character, which no encoder would write."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""
