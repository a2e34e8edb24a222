"""The text format of Kubernetes' own programs: `E1225 05:47:13.196862 3629 run.go:72] "command failed" ...`."""

from __future__ import annotations

from typing import NamedTuple

from ...model.run import Level
from ...regexes import regex
from .timestamps import Timestamp, klog_timestamp

LEVELS = {"I": Level.INFO, "W": Level.WARNING, "E": Level.ERROR, "F": Level.FATAL}
SECOND = r"\d{4} \d\d:\d\d:\d\d"
SOURCE = r"[^\s\]]{1,200}\]"
_LINE = regex(rf"([IWEF])({SECOND}\.\d{{3,9}})[ \t]+(\d{{1,10}}) ({SOURCE})")


class KlogLine(NamedTuple):
    level: Level
    timestamp: Timestamp  # the wall clock, without year or zone
    thread: str
    source: str  # run.go:72
    text: str  # from the source on: run.go:72] "command failed" ...

    @property
    def message(self) -> str:
        return self.text[len(self.source) + 2 :]


def parse_klog(line: str) -> KlogLine | None:
    found = _LINE.match(line)
    if not found:
        return None
    return KlogLine(LEVELS[found[1]], klog_timestamp(found[2]), found[3], found[4][:-1], line[found.start(4) :])
