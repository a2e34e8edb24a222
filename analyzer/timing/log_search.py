"""Finds the log records that state a duration."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ..durations import go_seconds
from ..model.findings import Evidence
from ..model.run import LogMessage, LogStream


class LoggedTime(NamedTuple):
    name: str
    seconds: float
    evidence: Evidence


Reader = Callable[[LogMessage], tuple[str, re.Match[str]] | None]


def logged_times(streams: Iterable[LogStream], read: Reader) -> Iterator[LoggedTime]:
    """`read` names what a message is about, with a match whose group "time" is a Go duration."""
    for stream in streams:
        wanted = [number for number, message in enumerate(stream.messages) if read(message)]
        for row in sorted(row for number in wanted for row in stream.rows_of(number)):
            message = stream.message_at(row)
            if hit := read(message):
                name, match = hit
                time = None if math.isnan(stream.times[row]) else stream.times[row]
                line = stream.lines[row]
                evidence = Evidence(stream.file, line, stream.host, message.text, match[0], stream.component, time)
                yield LoggedTime(name, go_seconds(match["time"]), evidence)
