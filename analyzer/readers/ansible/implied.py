"""Finds the failure in an excerpt whose `fatal:` line was left out or retold."""

from __future__ import annotations

from itertools import takewhile

from ...regexes import regex
from ..logs.bare import is_error
from .events import Event, Kind

# A result on one line, with a key that every module gives and one that only a failure has.
_FAILED_RESULT = regex(r'(?=\{")(?=.*"changed": (?:true|false)).*"(?:failed": true|rc": -?[1-9])')


def with_implied_failure(events: list[Event]) -> list[Event]:
    """For events among which is no result. It is a result's JSON, or a program's error under the last banner."""
    banner = max((at for at, event in enumerate(events) if event.kind is Kind.TASK), default=None)
    start = next((at for at in range((banner or 0), len(events)) if _is_failed_result(events[at])), None)
    end = None if start is None else start + 1
    if start is None and banner is not None:
        start = next((at for at in range(banner + 1, len(events)) if events[at].kind is not Kind.ROUTINE), len(events))
        end = start + len(list(takewhile(lambda event: event.kind is Kind.UNKNOWN, events[start:])))
        if not any(is_error(event.text, None, fenced=False) for event in events[start:end]):
            return events
    if start is None:
        return events
    first, *rest = events[start:end]
    text = first.text.removeprefix("fatal: ")
    failure = Event(Kind.RESULT, first.line, "FAILED", text=f" => {text}")
    for event in rest:  # blank lines keep each one at its number
        failure.body += [*[""] * (event.line - first.line - len(failure.body) - 1), event.text]
    return [*events[:start], failure, *events[end:]]


def _is_failed_result(event: Event) -> bool:
    return event.kind is Kind.UNKNOWN and bool(_FAILED_RESULT.match(event.text))
