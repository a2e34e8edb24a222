"""Pairs the tasks of two runs, across kubespray's renames and moves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache

from ..model.run import Task
from ..regexes import regex
from . import patterns

_VERSION = regex(r"v?\d+(?:\.\d+)+")
_WORD = regex(r"[\w.-]+")


def role_key(role: str | None) -> str:
    key = (role or "").replace("-", "_")
    return patterns.RENAMED_ROLES.get(key, key)


def pair_tasks(old: Sequence[Task], new: Sequence[Task], hosts: Collection[str]) -> dict[int, int]:
    """Positions in `new` -> positions in `old`. Tasks that the stricter keys leave over try the looser ones."""

    @cache
    def plain(text: str) -> str:
        text = _WORD.sub(lambda word: "#" if word[0] in hosts else word[0], text).lower()
        for before, after in patterns.RENAMED_WORDS.items():
            text = text.replace(before, after)
        return " ".join(_VERSION.sub("#", text).split())

    def keys(task: Task) -> tuple[tuple[str, ...], ...]:
        role, name = role_key(task.role), plain(task.name)
        return (role, name, plain(task.subject)), (role, name), (name.rpartition("| ")[2],)

    old_keys = {at: keys(task) for at, task in enumerate(old) if not task.hidden}
    new_keys = {at: keys(task) for at, task in enumerate(new) if not task.hidden}
    pairs: dict[int, int] = {}
    for level in range(3):
        waiting: dict[tuple[str, ...], list[int]] = {}
        for at in reversed(old_keys):
            waiting.setdefault(old_keys[at][level], []).append(at)
        counts = Counter(key[level] for key in new_keys.values())
        for at, key in list(new_keys.items()):
            candidates = waiting.get(key[level])
            if not candidates or (level and new[at].subject and old[candidates[-1]].subject):
                continue
            # A name alone shows a move to another role only if it is the one task of that name.
            if level < 2 or len(candidates) == counts[key[level]] == 1:
                pairs[at] = candidates.pop()
                del new_keys[at], old_keys[pairs[at]]
    return pairs
