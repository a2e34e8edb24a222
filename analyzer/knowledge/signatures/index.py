"""Picks the few patterns that a message could match, by the words that it holds."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ...regexes import regex
from .literals import required_literals
from .signature import Signature

_SHORTEST_WORD = 3
_WORD = regex(rf"[a-z]{{{_SHORTEST_WORD},}}")
_MAX_KNOWN_WORDS = 200_000


class Branch(NamedTuple):
    """One way for one pattern to match, with the strings that it needs."""

    signature: int
    pattern: int
    longest: str
    literals: tuple[str, ...]


class Index:
    """Files each branch under the rarest word of its literals."""

    def __init__(self, signatures: Sequence[Signature]) -> None:
        branches = [
            Branch(number, position, literals[0] if literals else "", literals)
            for number, signature in enumerate(signatures)
            for position, pattern in enumerate(signature.pattern)
            for literals in required_literals(pattern)
        ]
        words = [_WORD.findall(" ".join(branch.literals)) for branch in branches]
        uses = Counter(word for group in words for word in group)
        commonness = {word: count / len(word) ** 2 for word, count in uses.items()}
        self._by_key: dict[str, list[Branch]] = defaultdict(list)
        for branch, group in zip(branches, words, strict=True):
            self._by_key[min(group, key=commonness.__getitem__, default="")].append(branch)
        self.wordless = self._by_key.pop("", [])
        self._keys_by_start: dict[str, list[str]] = defaultdict(list)
        for key in self._by_key:
            self._keys_by_start[key[:_SHORTEST_WORD]].append(key)

    def filed_under(self, word: str) -> list[Branch]:
        """A literal may begin or end in mid-word, so any part of the word can be a key."""
        keys = {
            key
            for start in range(len(word) - _SHORTEST_WORD + 1)
            for key in self._keys_by_start.get(word[start : start + _SHORTEST_WORD], ())
            if word.startswith(key, start)
        }
        return [branch for key in keys for branch in self._by_key[key]]


class Selection:
    """The index narrowed to some signatures. It remembers each word, since a log has few."""

    def __init__(self, index: Index, signatures: Collection[int]) -> None:
        self._index, self._signatures = index, signatures
        self._wordless = [branch for branch in index.wordless if branch.signature in signatures]
        self._known_words: set[str] = set()
        self._by_word: dict[str, list[Branch]] = {}

    def candidates(self, text: str) -> list[Branch]:
        lowered = text.lower()
        words = set(_WORD.findall(lowered))
        if not words <= self._known_words:
            self._learn(words)
        groups = [self._wordless, *map(self._by_word.__getitem__, self._by_word.keys() & words)]
        return [
            branch
            for group in groups
            for branch in group
            if branch.longest in lowered and all(map(lowered.__contains__, branch.literals))
        ]

    def _learn(self, words: set[str]) -> None:
        if len(self._known_words) > _MAX_KNOWN_WORDS:
            self._known_words.clear()
            self._by_word.clear()
        for word in words - self._known_words:
            if branches := [each for each in self._index.filed_under(word) if each.signature in self._signatures]:
                self._by_word[word] = branches
        self._known_words |= words
