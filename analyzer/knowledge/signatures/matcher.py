"""Matches a message against many signatures, trying only those whose words it holds."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache, cached_property
from pathlib import Path

from ...model.components import UNKNOWN, component_of
from ...regexes import regex
from .index import Index, Selection
from .literals import required_literals
from .signature import KINDS, Match, Signature

# An installer's output is a task's error, and the other way round. No playbook runs kops.
_INSTALLER_NAMES = {
    "task": ("kubeadm",),
    "kubeadm": ("task",),
    "kops": ("task",),
    "nodeup": ("kops", "task"),
}
_ESCAPED_QUOTE = regex(r'(?<!\\)\\+(?=")')
_A_LEVEL = regex("error: |panic: |level=(?:error|fatal)", re.IGNORECASE)
# A longer message is matched by its two ends: what failed stands first, and the innermost error last.
_END_LENGTH = 4000


@cache
def compile_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.ASCII | re.DOTALL | re.MULTILINE)


_literals_of = cache(required_literals)


def _finds(pattern: str, text: str) -> bool:
    lowered = text.lower()
    possible = any(all(literal in lowered for literal in branch) for branch in _literals_of(pattern))
    return possible and compile_pattern(pattern).search(text) is not None


@cache
def _names_of(name: str) -> tuple[str, ...]:
    """All the names by which a signature may address a unit or container."""
    component = component_of(name)
    name = component.aliases.get(name, name)
    spellings = [alias for alias, meant in component.aliases.items() if meant == name]
    return (name, component.id, *spellings, *_INSTALLER_NAMES.get(name, ()))


def applies_to(signature: Signature, component: str) -> bool:
    if not signature.components or component == UNKNOWN:
        return True
    names = _names_of(component)
    return any(
        any(fnmatchcase(name, wanted) for name in names) if "*" in wanted else wanted in names
        for wanted in signature.components
    )


def match_signature(signature: Signature, text: str, task_label: str = "") -> Match | None:
    """The plain way to match, whatever the component. Patterns see `\\"` as `"`."""
    return _match(signature, signature.pattern, text, _unescape(text), task_label)


def _unescape(text: str) -> str:
    return _ESCAPED_QUOTE.sub("", text) if '\\"' in text else text


def _match(signature: Signature, patterns: Iterable[str], text: str, plain: str, task_label: str) -> Match | None:
    if signature.tasks and not (task_label and _finds(signature.tasks, task_label)):
        return None
    for pattern in patterns:
        found = compile_pattern(pattern).search(plain)
        if found is None:
            continue
        if signature.unless and _finds(signature.unless, plain):
            return None
        captures = {name: value for name, value in found.groupdict().items() if value}
        return Match(signature, _original_span(text, *found.span()), captures)
    return None


def _original_span(text: str, start: int, end: int) -> str:
    """The part of `text` that became [start:end] when its quotes were unescaped."""
    if '\\"' in text:
        for escape in _ESCAPED_QUOTE.finditer(text):
            if escape.start() >= end:
                break
            if escape.start() < start:
                start += len(escape.group())
            end += len(escape.group())
    return text[start:end]


def _needs_its_program(match: Match) -> bool:
    """That a line is an error means something only in the log of the components that the signature is for."""
    signature = match.signature
    return signature.kind == "hint" and "{component}" in signature.summary and bool(_A_LEVEL.match(match.focus))


def best_first(matches: Iterable[Match]) -> list[Match]:
    """Leaves out what a noise match outranks."""
    ranked = sorted(matches, key=_rank)
    for position, match in enumerate(ranked):
        if match.signature.kind == "noise":
            return ranked[: position + 1]
    return ranked


def _rank(match: Match) -> tuple[int, int, int, str]:
    signature = match.signature
    return -signature.priority, KINDS.index(signature.kind), -len(match.focus), signature.id


class SignatureSet:
    def __init__(self, signatures: Iterable[Signature], directories: Iterable[Path] = ()) -> None:
        self._source = signatures
        self.directories = tuple(directories)  # the user's, which may hold known issues too
        self._selections: dict[tuple[str, bool], Selection] = {}

    @cached_property
    def signatures(self) -> tuple[Signature, ...]:
        return tuple(self._source)

    def __iter__(self) -> Iterator[Signature]:
        return iter(self.signatures)

    def __len__(self) -> int:
        return len(self.signatures)

    def match(self, component: str, text: str, task_label: str = "") -> list[Match]:
        """The signatures that match a message, best first."""
        if len(text) > 2 * _END_LENGTH:
            text = f"{text[:_END_LENGTH]}\n{text[-_END_LENGTH:]}"
        plain = _unescape(text)
        candidates = self._selection(component, bool(task_label)).candidates(plain)
        if not candidates:
            return []
        patterns: dict[int, list[str]] = defaultdict(list)
        for number, position in sorted({(branch.signature, branch.pattern) for branch in candidates}):
            patterns[number].append(self.signatures[number].pattern[position])
        tried = (_match(self.signatures[number], each, text, plain, task_label) for number, each in patterns.items())
        return best_first(each for each in tried if each and not (component == UNKNOWN and _needs_its_program(each)))

    @cached_property
    def _index(self) -> Index:
        return Index(self.signatures)

    def _selection(self, component: str, in_task: bool) -> Selection:
        if (component, in_task) not in self._selections:
            numbers = {
                number
                for number, signature in enumerate(self.signatures)
                if applies_to(signature, component) and (in_task or not signature.tasks)
            }
            self._selections[component, in_task] = Selection(self._index, numbers)
        return self._selections[component, in_task]
