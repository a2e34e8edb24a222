"""Splits a console into its runs: a `log_path` file or a terminal's scrollback often holds many."""

from __future__ import annotations

from .events import Event, Kind

_CONTENT = (Kind.PLAY, Kind.TASK, Kind.RESULT, Kind.RETRY, Kind.ERROR, Kind.RECAP_ROW)
_OPENERS = (Kind.PLAY, Kind.TASK, Kind.RESULT, Kind.RETRY, Kind.ERROR, Kind.COMMAND, Kind.RECAP)


def split_runs(events: list[Event]) -> list[list[Event]]:
    """Oldest first. Runs that wrote to one `log_path` at the same time are told apart by their process ids."""
    by_process: dict[str, list[Event]] = {}
    for event in events:
        by_process.setdefault(event.process, []).append(event)
    runs = [run for group in by_process.values() for run in _consecutive_runs(group)]
    return sorted((run for run in runs if any(event.kind in _CONTENT for event in run)), key=lambda run: run[0].line)


def default_run(runs: list[list[Event]]) -> int:
    """The index of the last playbook run. Ad hoc commands and quoted lines after it do not count."""
    return next((index for index in reversed(range(len(runs))) if is_playbook_run(runs[index])), len(runs) - 1)


def is_playbook_run(events: list[Event]) -> bool:
    """From 2.19 on an ad hoc command's failure comes with an error too."""
    errors = [event for event in events if event.kind is Kind.ERROR]
    has_results = any(event.kind is Kind.RESULT for event in events)
    stopped = any("<adhoc " not in event.whole_text for event in errors) and not has_results
    return stopped or any(event.kind in (Kind.PLAY, Kind.TASK) for event in events)


def _consecutive_runs(events: list[Event]) -> list[list[Event]]:
    runs: list[list[Event]] = [[]]
    begun = ended = stopped = False
    elapsed = 0.0
    plays: list[str] = []
    last = Event(Kind.UNKNOWN, 0)  # that was a part of the run's progress
    for event in events:
        kind = event.kind
        restarted = event.timestamp is not None and event.timestamp.elapsed < elapsed - 1 and not ended
        if (
            restarted
            or (ended and kind in _OPENERS)
            or (begun and kind is Kind.COMMAND)
            or (kind is Kind.PLAY and _starts_over(event.name, plays, last))
            or (stopped and (kind is Kind.PLAY or event.word == "ERROR!"))
        ):
            runs.append(_take_banners(runs[-1]) if restarted else [])
            begun = ended = stopped = False
            elapsed, plays = 0.0, []
        if kind is Kind.PLAY:
            plays.append(event.name)
        if kind in _CONTENT or kind is Kind.IGNORING:
            last = event
        runs[-1].append(event)
        begun = begun or kind in _CONTENT
        ended = ended or kind in (Kind.RECAP, Kind.RECAP_ROW)
        if kind in _CONTENT:
            stopped = kind is Kind.ERROR
        if event.timestamp:
            elapsed = event.timestamp.elapsed
    return runs


def _starts_over(play: str, plays: list[str], last: Event) -> bool:
    """The first play comes again after a failure, with the recap between lost. `serial` repeats a play too."""
    broke_off = last.kind is Kind.RETRY or last.word in ("fatal", "failed")
    return broke_off and plays[:1] == [play] and plays[-1] != play


def _take_banners(run: list[Event]) -> list[Event]:
    """Removes the banners that the next run printed before its first timestamp."""
    start = len(run)
    while start and run[start - 1].kind in (Kind.PLAY, Kind.TASK, Kind.TASK_PATH, Kind.WARNING, Kind.ROUTINE):
        start -= 1
    banners = run[start:]
    del run[start:]
    return banners
