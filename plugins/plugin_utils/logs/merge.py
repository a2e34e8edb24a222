"""Joins two fetches of one log: every record of either, once, in order of time."""

from __future__ import annotations

import re
from collections import Counter, OrderedDict
from dataclasses import dataclass

from ...module_utils.logs.source import GAP_LINE
from ...module_utils.logs.timestamps import timestamp_of

# The same journal entry is printed with another timestamp after the node's time zone has changed.
_JOURNAL_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT[\d:]{8}\.\d{6}[+-]\d{4} ")

_Identity = tuple[float, str, int]  # time, text, and which occurrence of the two


@dataclass(slots=True)
class _Record:
    time: float
    lines: list[str]
    gap_after: bool = False


class _Fetch:
    """One text's records, of which some have been placed in the merged text."""

    def __init__(self, text: str, now: float) -> None:
        self.waiting = OrderedDict(_by_identity(_records(text, now)))
        self.in_gap = False
        self._begun = False

    def next(self) -> _Identity:
        return next(iter(self.waiting))

    def take(self, identity: _Identity) -> list[str]:
        record = self.waiting.pop(identity, None)
        if record is None:
            return []
        self._begun, self.in_gap = True, record.gap_after
        return record.lines

    def saw_what_follows(self) -> bool:
        return self._begun and not self.in_gap and bool(self.waiting)


def merge_logs(stored: str, fetched: str, now: float) -> str:
    """Both texts end in a newline, or are empty."""
    if not stored or not fetched or fetched.startswith(stored):
        return fetched or stored
    old, new = _Fetch(stored, now), _Fetch(fetched, now)
    lines = []
    while old.waiting or new.waiting:
        identity = _whose_turn(old, new)
        lines.extend(sorted([new.take(identity), old.take(identity)], key=len)[-1])
        if (old.in_gap or new.in_gap) and not (old.saw_what_follows() or new.saw_what_follows()):
            lines.append(GAP_LINE)
    return "\n".join(lines or [GAP_LINE]) + "\n"


def _whose_turn(old: _Fetch, new: _Fetch) -> _Identity:
    """Records that both have set the order, since a clock can go backwards. Between those, time does."""
    if not (old.waiting and new.waiting):
        return (old if old.waiting else new).next()
    old_next, new_next = old.next(), new.next()
    if new_next in old.waiting:
        return old_next
    return new_next if old_next in new.waiting or new_next[0] < old_next[0] else old_next


def _records(text: str, now: float) -> list[_Record]:
    records: list[_Record] = []
    time = None
    for line in text.split("\n")[:-1]:
        if line == GAP_LINE:
            if records:
                records[-1].gap_after = True
            continue
        timestamp = timestamp_of(line.encode(), now)
        if timestamp is None and time is not None and not records[-1].gap_after:
            records[-1].lines.append(line)
        else:
            time = timestamp or time
            records.append(_Record(time or 0.0, [line]))
    return records


def _by_identity(records: list[_Record]) -> dict[_Identity, _Record]:
    """A line that was really logged twice at one instant stays twice."""
    seen: Counter[tuple[float, str]] = Counter()
    identities = {}
    for record in records:
        first = record.lines[0]
        timestamp = _JOURNAL_TIMESTAMP.match(first)
        key = (record.time, first[timestamp.end() :].strip() if timestamp else first)
        seen[key] += 1
        identities[(*key, seen[key])] = record
    return identities
