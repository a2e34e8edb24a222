"""Reads names.tsv: the tasks, plays and control plane flags of each series of kubespray, with their minor versions."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ...regexes import regex
from .versions import Span, Version

TASK_LIST = Path(__file__).with_suffix(".tsv")
_TEMPLATE = regex(r"\{\{.*?\}\}")
_ANSIBLES_OWN = regex(r"Gathering Facts$|Validating arguments against arg spec ")


def rows_of(path: Path) -> Iterator[tuple[str, frozenset[int], str]]:
    """A kind, minor versions and a name."""
    for line in path.read_text(encoding="utf-8").splitlines():
        kind, ranges, name = line.split("\t")
        yield kind, _minors(ranges), name


def newest_series() -> Version:
    return Version(2, _bounds()[1])


@cache
def is_known_task(role: str | None, name: str) -> bool:
    """Other roles include the download role's files, whose tasks then bear their name."""
    name = " ".join(name.split())
    if _ANSIBLES_OWN.match(name) or _key(role, name) in _tasks() or _key("download", name) in _tasks():
        return True
    prefix = _key(role, "")
    templates = (each for each in _templates() if each.startswith(prefix) and (role or " : " not in each))
    patterns = (".{0,300}".join(map(re.escape, _TEMPLATE.split(each))) for each in templates)
    return any(re.fullmatch(pattern, prefix + name) for pattern in patterns)


@cache
def is_known_role(role: str) -> bool:
    return any(role.rpartition("/")[2] == known.rpartition("/")[2] for known in _roles())


def variable_behind(component: str, flag: str) -> str | None:
    """The one from which the newest series that has the flag writes it."""
    start = f"{component} {flag} "
    found = [
        (max(minors), name) for kind, minors, name in rows_of(TASK_LIST) if kind == "flag" and name.startswith(start)
    ]
    return max(found)[1].removeprefix(start) if found else None


def span_of_role(role: str) -> Span:
    return _span(_roles().get(role))


def span_of_task(role: str, name: str) -> Span:
    return _span(_tasks().get(_key(role, " ".join(name.split()))))


def _key(role: str | None, name: str) -> str:
    """Older releases print an imported role under its importer's directory, so only the last part counts."""
    return f"{role.rpartition('/')[2]} : {name}" if role else name


def _span(minors: frozenset[int] | None) -> Span:
    if not minors:
        return Span()
    oldest, newest = _bounds()
    first = Version(2, min(minors)).begun if min(minors) > oldest else Span().first
    return Span(first, Version(2, max(minors) + 1).begun if max(minors) < newest else Span().last)


@cache
def _minors(ranges: str) -> frozenset[int]:
    ends = (map(int, each.split("-")) for each in ranges.split())
    return frozenset(minor for first, last in ends for minor in range(first, last + 1))


@cache
def _tables() -> tuple[dict[str, frozenset[int]], dict[str, frozenset[int]]]:
    tasks: dict[str, frozenset[int]] = defaultdict(frozenset)
    roles: dict[str, frozenset[int]] = defaultdict(frozenset)
    for kind, minors, label in rows_of(TASK_LIST):
        if kind == "task":
            role, _, name = label.partition(" : ") if " : " in label else ("", "", label)
            tasks[_key(role, name)] |= minors
            roles[role] |= minors
    return dict(tasks), dict(roles)


def _tasks() -> dict[str, frozenset[int]]:
    return _tables()[0]


def _roles() -> dict[str, frozenset[int]]:
    return _tables()[1]


@cache
def _templates() -> list[str]:
    return [key for key in _tasks() if "{{" in key]


@cache
def _bounds() -> tuple[int, int]:
    minors = frozenset().union(*_roles().values())
    return min(minors), max(minors)
