"""Reads what a failed `assert` or `fail` task tested."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..knowledge.expressions import variables_in_condition
from ..knowledge.kubespray.checks import check_behind
from ..knowledge.kubespray.providers import SETTINGS, Provider, provider_of
from ..model.run import HostResult, Task
from ..regexes import regex
from .records import LogEvent

LONGEST_CONDITION = 1000
MOST_ITEMS = 20
# An assertion is part of its result. The callback adds the `when` of a `fail` task.
_CONDITION = regex(r"^(assertion|when): ", re.MULTILINE)
_NOT_EVALUATED = regex(r"The conditional check|while evaluating conditional|undefined variable|' is undefined")
_NAME = regex(r"\b[a-z][a-z0-9]{0,40}(?:_[a-z0-9]{1,40}){1,12}\b")


class FailedCheck(NamedTuple):
    seen: LogEvent
    condition: str  # "" where the input does not have it
    forbidden: bool  # a `fail` task stops where its condition holds, an assertion where it does not
    settings: tuple[str, ...]  # those that it tests
    switches: tuple[str, ...]  # the settings because of which it was made
    tested: frozenset[Provider]  # where the values that it tests come from
    kubesprays: bool  # it is one of those that are known


def failed_checks(task: Task, results: Sequence[HostResult], own: Sequence[LogEvent]) -> Iterator[FailedCheck]:
    """At most one: the hosts failed in the same words, and a loop's items share the condition."""
    of_items = [item.error for result in results[:1] for item in result.items if item.error]
    errors = of_items[:MOST_ITEMS] or [result.error for result in results[:1] if result.error]
    if not (errors and own) or errors[0].rc is not None or _NOT_EVALUATED.search(message := errors[0].message):
        return
    said, kind, rest = (*_CONDITION.split(message, maxsplit=1), "", "")[:3]
    known = check_behind(task.name, said)
    if not (kind or known or message.startswith("Assertion failed")):
        return
    condition, names = _condition(rest)
    if known and all(name == "item" or provider_of(name) in (None, Provider.CONSTANT) for name in names):
        names = known.tests
    elif known and kind == "when":  # less those of the includes around it
        names = [name for name in names if name in known.tests]
    mentioned = [name for error in errors for name in _NAME.findall(error.message.partition("\n")[0][:2000])][
        :MOST_ITEMS
    ]
    if known and known.looped:  # the messages say which items failed
        names = [name for name in names if name in mentioned] or names
    # A playbook's own checks are confirmations and versions, which have no place in an inventory.
    unknown = [name for name in names if not (known or provider_of(name))]
    settings = (*_settings(names), *unknown, *_settings(mentioned)) if task.role or known else tuple(unknown)
    yield FailedCheck(
        own[0],
        condition,
        forbidden=kind == "when",
        settings=tuple(dict.fromkeys(settings)),
        switches=tuple(name for name in _settings(known.when if known else ()) if name not in settings),
        tested=frozenset(filter(None, map(provider_of, names))),
        kubesprays=known is not None,
    )


def _condition(text: str) -> tuple[str, list[str]]:
    """It ends with the last line that is still Jinja. One that was templated as a whole is printed as False."""
    lines = text[:LONGEST_CONDITION].splitlines()[:10]
    for count in range(len(lines), 0, -1):
        condition = " ".join(" ".join(lines[:count]).split())
        if (names := variables_in_condition(condition)) is not None:
            return (condition if condition.lower() != "false" else ""), names
    first = text.partition("\n")[0]
    return (first if len(first) <= LONGEST_CONDITION else ""), []


def _settings(names: Iterable[str]) -> list[str]:
    return [name for name in dict.fromkeys(names) if provider_of(name) in SETTINGS]
