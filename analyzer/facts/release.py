"""Works out which of kubespray's releases a run can have used."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import reduce

from ..knowledge.kubespray.names import span_of_role, span_of_task
from ..knowledge.kubespray.versions import LAST_PATCH, Span, Version
from ..model.run import Run
from ..regexes import regex

_DIRECTORY = regex(r"kubespray[-_/]?(?:release-)?v?(2\.\d\d(?:\.\d\d?)?)/", re.IGNORECASE)


def release_of(run: Run) -> Span:
    """A trace records it. In a console, the roles and tasks that ran narrow it down, and so may a name or a remark."""
    if recorded := Version.parse(run.info.versions.get("kubespray", "")):
        return Span(recorded, recorded)
    tasks = {(task.role, task.name) for task in run.tasks if task.role}
    spans = [span for role, name in tasks for span in (span_of_role(role), span_of_task(role, name))]
    shown = reduce(Span.within, spans, Span())
    if shown.is_empty:  # a fork, or two runs pasted as one
        shown = Span()
    # A checkout can move on from the release that its directory is named for, and people misremember.
    named = next((span for each in _named(run) if not (span := shown.within(each)).is_empty), None)
    return named or shown


def _named(run: Run) -> Iterator[Span]:
    if run.info.stated_release:
        yield from _span_of(run.info.stated_release)
    errors = (result.error.message for task in run.tasks for result in task.results if result.error)
    for text in (*(task.path for task in run.tasks), *errors):
        if found := _DIRECTORY.search(text):
            yield from _span_of(found[1])


def _span_of(number: str) -> Iterator[Span]:
    if version := Version.parse(number):
        yield Span(version, version if number.count(".") == 2 else version._replace(patch=LAST_PATCH))
