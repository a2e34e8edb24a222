"""Collects one component's records into the columns of a stream."""

from __future__ import annotations

import struct
from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

from ...model.run import Level, LogMessage, LogStream, SlowRequest
from ...regexes import regex
from .messages import DUMP_START, bare_level
from .records import Format, Record
from .shapes import Key, MessageTable, shape_of
from .slow_requests import audited_request, traced_request
from .timestamps import NO_TIMESTAMP, Clock, Timestamp

MAX_MESSAGE_CHARACTERS = 32_768
MAX_MESSAGE_LINES = 400
_SURROGATE = regex("[\ud800-\udfff]")


class _After(IntEnum):
    """What a line without a header of its own would be taken for."""

    RECORD = 0  # a record of its own
    KLOG = 4  # more of the last record, if it is indented
    VALUE = 8  # more of the last record: between klog's `key=<` and ` >`
    DUMP = 12  # a line of a usage text or a Go stack


State = int  # all that a stream's past means for its next line: an _After plus a Clock


@dataclass(slots=True)
class RawStream:
    """A stream whose host is still the name in its lines, and whose times are still as they were written."""

    stream: LogStream
    table: MessageTable = field(init=False)
    clocks: list[tuple[int, Clock]] = field(default_factory=list)  # the row from which each kind of timestamp holds
    slow_requests: list[tuple[int, SlowRequest]] = field(default_factory=list)  # with the row
    offsets: list[tuple[float, int]] = field(default_factory=list)  # from which moment the node's zone had each
    dated: float | None = None  # a moment near the stream's, from a date with a year in its text
    wrapped: bool = False  # the timestamps are the journal's or the runtime's

    def __post_init__(self) -> None:
        self.table = MessageTable(self.stream.messages)


class Seen(NamedTuple):
    """A record of one line, with its own timestamp and a message that the stream already has."""

    message_id: int
    text: str
    time: float
    state_before: State
    in_a_crowd: bool  # the message has only its wording


@dataclass(slots=True)
class _Open:
    format: Format
    text: str  # of its first line, however long
    message: LogMessage
    key: Key
    line: int
    timestamp: Timestamp
    state_before: State | None = None  # None if the line alone does not give the record
    more: list[str] = field(default_factory=list)


class StreamBuilder:
    """The newest record stays open, because the lines after it may belong to it."""

    def __init__(self, stream: LogStream, by_shape: bool, text_of: Callable[[str], str]) -> None:
        self.raw = RawStream(stream)
        self.state: State = _After.RECORD + Clock.NONE
        self.open: _Open | None = None
        self.rows: list[Any] = []  # message, line and time of each newest row: quicker to add to than three arrays
        self.repeated = b""  # the newest line that was not parsed
        self._stream = stream
        self._by_shape = by_shape
        self._text_of = text_of

    @property
    def last_timestamp(self) -> Timestamp:
        if self.open:
            return self.open.timestamp
        return (self.raw.clocks[-1][1], self.rows[-1]) if self.rows else NO_TIMESTAMP

    def add(self, record: Record, timestamp: Timestamp, line: int, by_systemd: bool = False) -> None:
        last = self.last_timestamp
        # A slow request is kept with its own figures, and the line after a full record would have been a part of it.
        is_plain = record.format is not Format.AUDIT and "(total time: " not in record.text and self._has_room
        before = self.state if is_plain and timestamp[0] is last[0] is not Clock.NONE else None
        timestamp = last if timestamp[0] is Clock.NONE else timestamp
        self.close()
        text = bounded(record.text)
        key = (record.level, by_systemd, shape_of(text) if self._by_shape else text)
        message = LogMessage(record.level, text, by_systemd)
        self.open = _Open(record.format, record.text, message, key, line, timestamp, before)
        if record.format is Format.KLOG:
            self._enter(_After.VALUE if text.endswith("=<") else _After.KLOG, timestamp[0])
        else:
            in_dump = self._after == _After.DUMP and record.format is Format.BARE and not by_systemd
            self._enter(_After.DUMP if in_dump else _After.RECORD, timestamp[0])

    def keep_whole(self) -> None:
        """The open record is not what its line says alone, so no other can stand for it."""
        if self.open:
            self.open.key, self.open.state_before = (*self.open.key[:2], self.open.message.text), None

    def seen_before(self, line: int) -> Seen | None:
        last = self.open
        if not last or last.line != line or last.state_before is None:
            return None
        known = self.raw.table.ids.get(last.key)
        like = self.raw.table.crowd_of(last.key) if known is None else known
        return (
            None if like is None else Seen(like, last.message.text, last.timestamp[1], last.state_before, known is None)
        )

    def continues(self, text: str) -> bool:
        """Whether a line with no header of its own is part of the open record or of a dump."""
        return self._extends(text) or self._after == _After.DUMP or bool(DUMP_START.match(text))

    def add_bare(self, text: str, timestamp: Timestamp, line: int, priority: Level | None = None) -> None:
        if self._extends(text):
            self.extend(text)
            return
        level = bare_level(text)
        in_dump = bool(DUMP_START.match(text)) or (self._after == _After.DUMP and level is Level.UNMARKED)
        if level is Level.UNMARKED:
            level = Level.DEBUG if in_dump else priority or level
        self.add(Record(Format.BARE, level, text), timestamp, line)
        self._enter(_After.DUMP if in_dump else _After.RECORD, self.last_timestamp[0])

    def extend(self, text: str) -> bool:
        if not self._has_room or not (self.open or self.repeated):
            return False
        self.open = self.open or self._reopened()
        self.open.more.append(text)
        if self._after == _After.VALUE and text.lstrip(" ").startswith(">") and not text.endswith("=<"):
            self._enter(_After.KLOG, self.open.timestamp[0])
        return True

    def close(self) -> None:
        last, self.open = self.open, None
        if last is None:
            return
        message, key, clocks = last.message, last.key, self.raw.clocks
        row = len(self._stream.lines) + len(self.rows) // 3
        if last.more:
            message.text = bounded("\n".join([last.text, *last.more]))
            key = (*key[:2], message.text)
        if request := self._slow_request(last.format, message.text, last.line):
            self.raw.slow_requests.append((row, request))
        if not clocks or clocks[-1][1] is not last.timestamp[0]:
            clocks.append((row, last.timestamp[0]))
        self.rows += self.raw.table.id_of(message, key), last.line, last.timestamp[1]

    def store_rows(self, but: int = 0) -> None:
        """Moves the waiting rows to the stream, but for the newest."""
        end = len(self.rows) - 3 * but
        if end > 0:
            columns: list[array[Any]] = [self._stream.message_ids, self._stream.lines, self._stream.times]
            for start, column in enumerate(columns):
                column.frombytes(struct.pack(f"{end // 3}{column.typecode}", *self.rows[start:end:3]))
            del self.rows[:end]

    @property
    def _after(self) -> int:
        return self.state - self.state % _After.KLOG

    def _enter(self, after: _After, clock: Clock) -> None:
        self.state = after + clock

    @property
    def _has_room(self) -> bool:
        return not self.open or len(self.open.more) < MAX_MESSAGE_LINES

    def _extends(self, text: str) -> bool:
        indented = self._after == _After.KLOG and text.startswith(("\t", " ", "#011", "Trace["))
        return self._has_room and (indented or self._after == _After.VALUE)

    def _reopened(self) -> _Open:
        """Takes the repeated row back, now that it proves to have more lines."""
        timestamp = self.last_timestamp
        like, line = self._stream.messages[self.rows[-3]], self.rows[-2]
        del self.rows[-3:]
        text = self._text_of(self.repeated.decode())
        message, key = LogMessage(like.level, text, like.by_systemd), (like.level, like.by_systemd, text)
        return _Open(Format.OTHER, text, message, key, line, timestamp)

    def _slow_request(self, form: Format, text: str, line: int) -> SlowRequest | None:
        if form is Format.AUDIT:
            return audited_request(text, self._stream.file, line)
        if "(total time: " in text and self._stream.component in ("kube-apiserver", "unknown"):
            return traced_request(text, self._stream.file, line)
        return None


def bounded(text: str) -> str:
    """A Go error names its cause last, so the end of a long message is kept as well as the start."""
    if len(text) > MAX_MESSAGE_CHARACTERS:
        half = MAX_MESSAGE_CHARACTERS // 2
        text = f"{text[:half]} [{len(text) - 2 * half:,} characters left out] {text[-half:]}"
    # JSON can spell half a character, which no encoder would write.
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
