"""Writes the timeline small, for scripts/data.js to read back.

At `serial: 1` every host runs each task anew, so what repeats is stored once in a table, and rows are flat runs of
whole numbers: times in milliseconds, each counted from a time nearby. Text stays readable, so that the page can be
searched for a secret before it is shared.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ...regexes import regex
from ...report.timeline.schema import Bar, LogLine, Timeline, TimelineTask, Variant

# Past this many, a folded host that ran all of its group's tasks is drawn with the group's bars.
MOST_BARS = 150_000
_WORD = regex(r"([0-9A-Za-z.]+)")  # data.js splits alike
_TASK_SHAPE = ("name", "role", "module", "path", "subject", "row", "status", "hidden", "counts", "details_left_out")


class _Table:
    def __init__(self) -> None:
        self.rows: list[object] = []
        self._numbers: dict[str, int] = {}

    def number(self, row: object) -> int:
        number = self._numbers.setdefault(repr(row), len(self.rows))
        if number == len(self.rows):
            self.rows.append(row)
        return number


def packed(timeline: Timeline) -> str:
    """JSON with no `<` left, so that nothing in it can end the script element or open a comment."""
    tasks = timeline["tasks"]
    tables = {name: _Table() for name in ("tasks", "roles", "outcomes", "details", "texts")}
    host_bars, group_bars = _bars_to_keep(timeline)
    data: dict[str, Any] = {
        **timeline,
        "tasks": list(_tasks(tasks, tables["tasks"])),
        "details": [
            [index, detail["hosts"], tables["details"].number({**detail, "hosts": []})]
            for index, task in enumerate(tasks)
            for detail in task["details"]
        ],
        "roles": [
            [
                tables["roles"].number({key: role[key] for key in ("name", "row", "status", "slow")}),
                role["tasks"][0],
                role["tasks"][-1] - role["tasks"][0],
            ]
            for role in timeline["roles"]
        ],
        "hosts": [
            {**lane, "bars": None if bars is None else list(_bars(bars, tasks, tables["outcomes"]))}
            for lane, bars in zip(timeline["hosts"], host_bars, strict=True)
        ],
        "groups": [
            {**group, "bars": list(_bars(bars, tasks, tables["outcomes"]))}
            for group, bars in zip(timeline["groups"], group_bars, strict=True)
        ],
        "lines": [_line(line, tables["texts"]) for line in timeline["lines"]],
        "density": [
            {
                **chart,
                "bins": [
                    [round(each.at / timeline["bin_width"]), each.host, each.warnings, each.errors, int(each.routine)]
                    for each in chart["bins"]
                ],
            }
            for chart in timeline["density"]
        ],
        "tables": {name: table.rows for name, table in tables.items()},
    }
    del data["places"]  # each link holds its own
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def _bars_to_keep(timeline: Timeline) -> tuple[list[list[Bar] | None], list[list[Bar]]]:
    """A group leaves out a bar that only one of its hosts has, since the script finds it there."""
    hosts = timeline["hosts"]
    too_many = sum(len(lane["bars"]) for lane in hosts) > MOST_BARS
    host_bars: list[list[Bar] | None] = [lane["bars"] for lane in hosts]
    group_bars = []
    for group in timeline["groups"]:
        sharers = Counter(bar.task for host in group["hosts"] for bar in hosts[host]["bars"])
        shared = [bar for bar in group["bars"] if sharers[bar.task] > 1]
        group_bars.append(shared)
        for host in group["hosts"]:
            if too_many and shared and len(hosts[host]["bars"]) == len(shared) == len(group["bars"]):
                host_bars[host] = None
    return host_bars, group_bars


def _ms(position: float) -> int:
    return round(position * 1000)


def _tasks(tasks: Iterable[TimelineTask], shapes: _Table) -> Iterator[int]:
    """For each: its shape, the pause before it, and its length."""
    last_end = 0
    for task in tasks:
        start, end = _ms(task["start"]), _ms(task["end"])
        fields: dict[str, object] = dict(task)
        yield from (shapes.number({key: fields[key] for key in _TASK_SHAPE}), start - last_end, end - start)
        last_end = end


def _bars(bars: Iterable[Bar], tasks: Sequence[TimelineTask], outcomes: _Table) -> Iterator[int]:
    """For each: tasks since the last bar, outcome with retries, distance from the task's start and end, and wait."""
    last_task = 0
    for bar in bars:
        task = tasks[bar.task]
        yield from (bar.task - last_task, outcomes.number((bar.outcome, bar.retries)))
        yield from (_ms(bar.start) - _ms(task["start"]), _ms(task["end"]) - _ms(bar.end), _ms(bar.waited))
        last_task = bar.task


def _line(line: LogLine, texts: _Table) -> list[object]:
    bursts, last = [], _ms(line.at or 0)
    for at, count in line.bursts:
        bursts += [_ms(at) - last, count]
        last = _ms(at)
    said = texts.number((line.level, line.text, line.routine))
    row: list[object] = [line.source, line.line, line.at, line.last_at, said, line.repeats, line.task, bursts]
    return [*row, line.longest, *_variants(line, line.variants)] if line.variants else row


def _variants(line: LogLine, variants: Iterable[Variant]) -> Iterator[list[object]]:
    """For each: lines and milliseconds since the first, its count, and the words that differ or else its text."""
    words = _WORD.split(line.text)
    for each in variants:
        own = _WORD.split(each.text)
        changes = {place: word for place, word in enumerate(own[: len(words)]) if word != words[place]}
        since = None if each.at is None else _ms(each.at) - _ms(line.at or 0)
        yield [each.line - line.line, since, each.repeats, changes if len(own) == len(words) else each.text]
