"""`spraylens logs`: tasks and log lines from all hosts on one corrected timeline."""

from __future__ import annotations

import argparse
import math
import sys
from collections.abc import Collection, Sequence
from datetime import datetime, timezone

from ..errors import InputError
from ..model.run import Level, Run
from ..readers.logs.timestamps import DAY, Clock, iso_timestamp
from ..regexes import regex
from ..report.interleave import Entry, Filters, chosen_tasks, interleave
from ..terminal import printable
from ..wording import listed
from .inputs import add_input_arguments, load_from_arguments
from .redact import add_redact_argument, redactor_from_arguments

_EXAMPLES = """examples:
  spraylens logs --role etcd --level warning
  spraylens logs --task "Initialize first" --host node1 --component kubelet
  spraylens logs console.log logs/ --since 14:20 --until 14:25
"""
_CLOCK = r"(?:[01]\d|2[0-3]):[0-5]\d"
_TIME = regex(
    rf"(?P<day>\d{{4}}-\d\d-\d\d[T ])?(?P<minute>{_CLOCK})(?P<second>:[0-5]\d(?:\.\d+)?)?(?P<zone>Z|[+-]\d\d:?\d\d)?"
)
_LEVEL_WIDTH = max(len(level.name) for level in Level)
_MAX_COLUMN = 24


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    add_input_arguments(parser)
    group = parser.add_argument_group("filters")
    for flag, metavar, description in (
        ("--role", "ROLE", "only this role's tasks, and what was logged while they ran"),
        ("--task", "TEXT", "only tasks whose name contains this, and what was logged while they ran"),
        ("--host", "HOST", "only this host"),
        ("--component", "NAME", "only the log of this component, such as kubelet or etcd"),
    ):
        group.add_argument(flag, action="append", default=[], metavar=metavar, help=f"{description} (repeatable)")
    group.add_argument(
        "--level",
        choices=[level.name.lower() for level in Level],
        default="info",
        help="the lowest level to show (default: info); unmarked is text with no level of its own",
    )
    group.add_argument("--since", metavar="TIME", help="from [YYYY-MM-DD ]HH:MM[:SS], in UTC unless an offset follows")
    group.add_argument("--until", metavar="TIME", help="up to this time, written as for --since")
    add_redact_argument(parser)


def main(args: argparse.Namespace) -> int:
    redactor = redactor_from_arguments(args)
    run = load_from_arguments(args)
    filters = filters_for(run, args.role, args.task, args.host, args.component, args.level, args.since, args.until)
    for note in [*run.notes, *limits_of(run, filters)]:
        print(f"note: {printable(redactor.redact(note))}", file=sys.stderr)
    hosts = filters.hosts or [*run.hosts, *(stream.host or "" for stream in run.streams)]
    widths = (_width(hosts), _width(filters.components or [stream.component for stream in run.streams]))
    shown = 0
    for entry in interleave(run, filters, redactor):
        print(line_of(entry, *widths))
        shown += 1
    if not shown:
        print("note: No task or log line passes these filters.", file=sys.stderr)
    return 0


def filters_for(
    run: Run,
    role: list[str],
    task: list[str],
    host: list[str],
    component: list[str],
    level: str,
    since: str | None,
    until: str | None,
) -> Filters:
    roles = {name for each in run.tasks for name in (each.role, *each.role_chain) if name}
    _require("--role", role, roles)
    _require("--host", host, {*run.hosts, *(stream.host for stream in run.streams if stream.host)})
    _require("--component", component, {stream.component for stream in run.streams})
    start = -math.inf if since is None else _moment("--since", since, run)
    end = math.inf if until is None else _moment("--until", until, run)
    if start > end:
        raise InputError("--since is later than --until")
    filters = Filters(role, task, host, component, Level[level.upper()], start, end)
    if task and not chosen_tasks(run, filters):
        raise InputError(f"--task: no task {'of that role ' if role else ''}has {task[0]!r} in its name")
    return filters


def _require(flag: str, names: Sequence[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"{flag} {name} is not in the input, which has {listed(sorted(known), 12) or 'none'}")


def _moment(flag: str, text: str, run: Run) -> float:
    """A time of day alone is taken on the day that brings it closest to the run's end."""
    found = _TIME.fullmatch(text)
    written = (
        found and f"{found['day'] or '2000-01-01T'}{found['minute']}{found['second'] or ':00'}{found['zone'] or 'Z'}"
    )
    clock, moment = iso_timestamp(written or "")
    if not found or clock is Clock.NONE:
        raise InputError(f"{flag} {text!r} is no time; write 14:20, 14:20:05 or '2025-03-14 14:20:05+01:00'")
    if found["day"]:
        return moment
    ends = [stream.times[-1] for stream in run.streams if stream.times and math.isfinite(stream.times[-1])]
    end = run.ended or run.started or max(ends, default=moment)
    return moment + round((end - moment) / DAY) * DAY


def limits_of(run: Run, filters: Filters) -> list[str]:
    notes = []
    if not run.streams:
        notes.append("The input holds no node logs.")
    elif (filters.roles or filters.tasks) and all(task.started is None for task in chosen_tasks(run, filters)):
        notes.append("These tasks have no times, so no log line can be placed in them.")
    if any(not stream.times_trusted for stream in run.streams):
        notes.append("A time marked ? rests on a guessed zone.")
    return notes


def _width(names: Sequence[str]) -> int:
    return min(_MAX_COLUMN, max([4, *map(len, names)]))


def line_of(entry: Entry, host_width: int, component_width: int) -> str:
    time = "(no time)".ljust(24)
    if math.isfinite(entry.time):
        written = datetime.fromtimestamp(entry.time, timezone.utc).isoformat(" ", "milliseconds")[:23]
        time = written + ("?" if entry.guessed else "Z")
    first, *more = map(printable, entry.text.split("\n"))
    if entry.level is None:
        return f"{time} TASK {' '.join([first, *more])}"
    host, component = printable(entry.host or "-").ljust(host_width), printable(entry.component).ljust(component_width)
    return "\n    ".join([f"{time} {host} {component} {entry.level.name.lower():{_LEVEL_WIDTH}} {first}", *more])
