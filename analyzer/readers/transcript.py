"""What kubeadm's and kops' output share: klog and plain lines mixed, between shell prompts."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..model.run import (
    Activity,
    Coverage,
    Host,
    HostResult,
    Installer,
    Level,
    LogMessage,
    LogStream,
    Outcome,
    Run,
    Task,
    TaskError,
)
from .ansible.prefixes import PROMPT, unprefixed
from .logs.klog import parse_klog
from .logs.timestamps import DAY, Clock
from .logs.wrappers import unwrap

_LEAP_YEAR = 366 * DAY  # klog's timestamps are read in a leap year


@dataclass(slots=True)
class Line:
    number: int
    text: str  # without wrapper and klog's timestamp
    message: str  # and without klog's file and line
    level: Level = Level.UNMARKED
    time: float | None = None
    is_klog: bool = False
    host: str = ""  # from the journal or the prompt
    program: str = ""  # from the journal
    command: str | None = None  # what was typed, if this is a prompt
    follows_blank: bool = False


def read_lines(lines: Sequence[str]) -> list[Line]:
    read: list[Line] = []
    for number, raw, _, _ in unprefixed(lines):
        if line := _read_line(number, raw.strip()):
            line.follows_blank = bool(read) and read[-1].number < number - 1
            read.append(line)
    first = next((line.time for line in read if line.time is not None), 0.0)
    for line in read:
        if line.time is not None and line.time < first - _LEAP_YEAR / 2:
            line.time += _LEAP_YEAR
    return read


def _read_line(number: int, text: str) -> Line | None:
    line = Line(number, text, text)
    klog = parse_klog(text)
    if not klog and text and (wrapped := unwrap(text)):
        line.text = line.message = wrapped.text.strip()
        line.host, line.program = wrapped.host, wrapped.program
        klog = parse_klog(line.text)
    if klog:
        line.text, line.message, line.level, line.is_klog = klog.text, klog.message, klog.level, True
        line.time = None if klog.timestamp[0] is Clock.NONE else klog.timestamp[1]
    elif found := PROMPT.match(text):
        line.command, line.host = found["command"] or "", found["host"] or ""
    return line if line.text else None


def split_commands(lines: list[Line], starts: Callable[[Line, list[Line]], bool]) -> list[list[Line]]:
    """One list for each time the tool was started. `starts` is given a line and the lines of the start before."""
    commands: list[list[Line]] = [[]]
    for line in lines:
        if starts(line, commands[-1]):
            commands.append([])
        commands[-1].append(line)
    return [command for command in commands if command]


def step_task(name: str, line: Line, file: str, host: str) -> Task:
    result = HostResult(host, Outcome.OK, line=line.number)
    return Task(name, started=line.time, results=[result], file=file, line=line.number)


def activity_at(line: Line, activity: Activity, file: str) -> Activity:
    activity.file, activity.line, activity.text = file, line.number, line.text
    return activity


def span(lines: Sequence[Line]) -> float | None:
    times = [line.time for line in lines if line.time is not None]
    return max(0.0, times[-1] - times[0]) if len(times) > 1 else None


def seconds_text(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"


def finish_run(run: Run, lines: list[Line], file: str, host: str) -> None:
    """Adds the hosts' counts, the output as a log that evidence can cite, and what was not understood."""
    tool: Installer = run.info.installer or "kubeadm"
    for task in run.tasks:
        if (task.duration or 0) < 0:  # the clock was set back, or the lines are out of order
            task.ended = None
    for result in (result for task in run.tasks for result in task.results if result.host):
        counts = run.hosts.setdefault(result.host, Host(result.host))
        counts.ok += result.outcome is Outcome.OK
        counts.failed += result.outcome is Outcome.FAILED
    known = [index for index, line in enumerate(lines) if line.level is not Level.UNMARKED]
    own = lines[known[0] : known[-1] + 1] if known else []
    run.streams.append(_stream(own, LogStream(host or None, tool, file), timed=run.started is not None))
    unknown = sum(line.level is Level.UNMARKED and line.command is None for line in lines)
    run.coverage.append(Coverage(host or None, tool, "read", file, len(lines), unknown))


def _stream(lines: list[Line], stream: LogStream, timed: bool) -> LogStream:
    ids: dict[tuple[Level, str], int] = {}
    time = math.nan
    for line in lines:
        if line.command is not None:
            continue
        if timed and line.time is not None:
            time = line.time
        if (line.level, line.text) not in ids:
            ids[line.level, line.text] = len(stream.messages)
            stream.messages.append(LogMessage(line.level, line.text, line.program == "systemd"))
        stream.message_ids.append(ids[line.level, line.text])
        stream.lines.append(line.number)
        stream.times.append(time)
    return stream


def error_from(lines: list[Line]) -> TaskError:
    """One error from lines that need not be neighbours."""
    printed = tuple((line.number, line.message) for line in lines)
    return TaskError("\n".join(dict.fromkeys(line.message for line in lines)), line=lines[0].number, printed=printed)
