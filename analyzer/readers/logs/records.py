"""What one line turns into on its way to a stream."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from ...model.run import Level
from .timestamps import NO_TIMESTAMP, Timestamp

LEVEL_WORDS = {
    word: level
    for level, words in {
        Level.DEBUG: "debug trace debu trac d t",
        Level.INFO: "info notice i n",
        Level.WARNING: "warn warning w",
        Level.ERROR: "error erro err crit alert dpanic e",
        Level.FATAL: "fatal fata panic pani emerg critical c f",
    }.items()
    for word in words.split()
}


class Format(Enum):
    KLOG = auto()
    ETCD = auto()
    LOGRUS = auto()
    AUDIT = auto()
    OTHER = auto()
    BARE = auto()


class Record(NamedTuple):
    """What a program wrote."""

    format: Format
    level: Level
    text: str
    timestamp: Timestamp = NO_TIMESTAMP


class Wrapped(NamedTuple):
    """What the journal, syslog or a container runtime put around it."""

    text: str
    timestamp: Timestamp
    host: str = ""
    program: str = ""
    unit: str = ""
    priority: Level | None = None
    offset: int | None = None  # of the node's zone, where the timestamp shows it
    channel: str = ""  # a container's stdout or stderr
    partial: bool = False  # the channel's next line completes it
