"""Finds names in text, alone or inside longer ones, and puts their stand-ins there."""

from __future__ import annotations

import re

from ...plugins.plugin_utils.vocabulary import COMMON_WORDS
from ..regexes import regex
from .escapes import ESCAPE, SEPARATOR, plain_separator

WORD = regex(rf"[^\W_](?:[^\W_]|{SEPARATOR})*")
_PARTS = regex(f"({SEPARATOR})")
_HEX = regex(r"[0-9a-f]+")
_LONGEST_GLUED = 64


class StandIns:
    def __init__(self) -> None:
        self._exact: dict[str, str] = {}
        self._by_words: dict[tuple[str, ...], str] = {}  # whatever stands between the words
        self._first_words: set[str] = set()
        self._most_parts = 1
        self._glued_lengths: list[int] = []
        self._glued: dict[str, str] = {}  # names distinct enough to be known with no separator around them
        self._glued_starts: set[str] = set()

    def add(self, name: str, stand_in: str) -> None:
        if name in self._exact:
            return
        parts = _PARTS.split(name)
        self._exact[name] = stand_in
        self._first_words.add(parts[0])
        self._most_parts = max(self._most_parts, len(parts))
        if not all(map(is_common, parts[::2])):
            self._by_words.setdefault(tuple(parts[::2]), stand_in)
        if len(parts) == 1 and len(name) >= 4 + name.isalpha() and not _HEX.fullmatch(name):
            self._glued[name] = stand_in
            self._glued_starts.add(name[:4])
            self._glued_lengths = sorted({*self._glued_lengths, len(name)}, reverse=True)

    def get(self, name: str) -> str | None:
        return self._exact.get(name)

    def replace_in(self, text: str) -> str:
        pieces = ESCAPE.split(text)
        pieces[::2] = [WORD.sub(self._word, piece) for piece in pieces[::2]]
        return "".join(pieces)

    def _word(self, word: re.Match[str]) -> str:
        """A name counts wherever separators bound it, as in kube-apiserver-node1_71be or member-node1.pem."""
        parts = _PARTS.split(word[0])
        pieces = []
        place = 0
        while place < len(parts):
            stand_in, length = self._name_at(parts, place) or (self._without_glued_name(parts[place]), 1)
            pieces += [stand_in, *parts[place + length : place + length + 1]]
            place += length + 1
        return "".join(pieces)

    def _name_at(self, parts: list[str], place: int) -> tuple[str, int] | None:
        if parts[place].lower() not in self._first_words:
            return None
        span = [part.lower() for part in parts[place : place + self._most_parts]]
        span[1::2] = map(plain_separator, span[1::2])
        for length in range(len(span), 0, -2):
            if stand_in := self._exact.get("".join(span[:length])) or self._by_words.get(tuple(span[:length:2])):
                return stand_in, length
        return None

    def _without_glued_name(self, part: str) -> str:
        """As in etcdnode1. Not node12, which is another host, nor a name of letters in a word, as in v1alpha1."""
        lowered = part.lower()
        if len(part) > _LONGEST_GLUED or len(lowered) != len(part) or _HEX.fullmatch(lowered):
            return part
        for start in range(len(part) - 3):
            for length in self._glued_lengths if lowered[start : start + 4] in self._glued_starts else ():
                name, before, after = lowered[start : start + length], part[:start], part[start + length :]
                if name not in self._glued or (name[-1].isdigit() and after[:1].isdigit()):
                    continue
                if not name.isalpha() or all(rest in COMMON_WORDS or not rest.strip("0123456789") for rest in (
                    before.lower(), after.lower()
                )):  # fmt: skip
                    return before + self._glued[name] + "-" * after[:1].isdigit() + self._without_glued_name(after)
        return part


def is_common(name: str) -> bool:
    words = _PARTS.split(name)[::2]
    return not any(map(str.isalpha, name)) or (len(name) < 3 and name.isalpha()) or COMMON_WORDS.issuperset(words)
