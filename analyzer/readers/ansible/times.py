"""Gives a console's tasks their times, from profile_tasks' timestamps or else from `log_path`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from ...model.run import Attempt, HostResult, LoopItem, Run, Task
from .events import Event
from .tasks import Mark
from .timestamps import start_of_run

_QUARTER_HOUR = 900  # every time zone is a multiple of it
_SAME_MOMENT = 0.005


def assign_times(run: Run, marks: list[Mark], events: list[Event]) -> None:
    logged = [event.logged for event in events if event.logged is not None]
    if marks:
        _from_timestamps(run, marks)
    elif logged and any(event.structured for event in events):
        _from_events(run, min(logged), max(logged))
    elif logged:
        _from_log_path(run, logged[0], logged[-1])
    elif run.tasks:
        run.notes.append(
            "Timing is unavailable: the console has no timestamps. Record the next run with `spraylens run`."
        )


def _from_timestamps(run: Run, marks: list[Mark]) -> None:
    start = start_of_run([mark.timestamp for mark in marks])
    origin = start or 0.0
    for task in run.tasks:
        task.started = task.ended = None
    for mark in marks:
        if mark.task:
            mark.task.started = origin + mark.timestamp.elapsed
    _end_tasks(run, marks, origin)
    last = marks[-1]
    if start is None:
        run.notes.append(
            "The date in the console's timestamps could not be read, so node logs are not matched by time."
        )
    else:
        run.started = start
        run.ended = last.task.ended if last.task and last.task.ended else start + last.timestamp.elapsed
        run.info.utc_offset = last.timestamp.utc_offset
    if marks[0].timestamp.elapsed - marks[0].timestamp.previous > 1:
        run.notes.append(
            f"The console starts {marks[0].timestamp.elapsed:.0f} s into the run; "
            "role times cover only the tasks it shows."
        )
    if last.logged is not None:
        zone = round((last.logged - origin - last.timestamp.elapsed) / _QUARTER_HOUR) * _QUARTER_HOUR
        for moment in _logged_moments(run.tasks):
            moment.ended = None if moment.ended is None or start is None else moment.ended - zone


def _end_tasks(run: Run, marks: list[Mark], origin: float) -> None:
    gaps = []
    for mark, following in pairwise(marks):
        if not mark.task:
            continue
        # A timestamp says how long the task before it took, which shows where someone cut lines out.
        is_gap = (
            following.task and following.timestamp.elapsed - mark.timestamp.elapsed > following.timestamp.previous + 1
        )
        if is_gap:
            gaps.append(following.line)
            _end_by_command(mark.task)
        else:
            mark.task.ended = origin + max(following.timestamp.elapsed, mark.timestamp.elapsed)
    if marks[-1].task:
        _end_by_command(marks[-1].task)
    if gaps:
        run.notes.append(f"Tasks are missing from the console before line {gaps[0]}; their time is in no role.")


def _end_by_command(task: Task) -> None:
    """Without a next timestamp, a command that ran once still says how long it took."""
    seconds = [result.node_seconds for result in task.results if result.node_seconds is not None]
    if task.started is not None and seconds and not any(result.attempts or result.items for result in task.results):
        task.ended = task.started + max(seconds)


def _from_events(run: Run, first: float, last: float) -> None:
    run.started, run.ended, run.info.utc_offset = first, last, 0
    for task in run.tasks:
        if task.started is not None and task.ended is not None:
            task.ended = max(task.started, task.ended)


def _from_log_path(run: Run, first: float, last: float) -> None:
    run.started, run.ended = first, max(first, last)
    previous_end = first
    for task in run.tasks:
        if task.started is None:
            continue
        # A banner that waited for its first result does not tell when the task began.
        moments = [moment.ended for moment in _logged_moments([task]) if moment.ended is not None]
        if moments and min(moments) - task.started < _SAME_MOMENT:
            task.started = min(previous_end, task.started)
        if task.ended is not None:
            task.ended = max(task.ended, task.started)
        previous_end = task.ended or task.started
    run.notes.append("Task times are those of the log_path lines; skipped tasks count towards the task after them.")


def _logged_moments(tasks: list[Task]) -> Iterator[HostResult | Attempt | LoopItem]:
    for task in tasks:
        for result in task.results:
            yield result
            yield from result.attempts
            yield from result.items
