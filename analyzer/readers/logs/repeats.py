"""Feeds a file's lines to the parser, and remembers what it made of each.

Most lines of a log repeat an earlier one but for their timestamps and ids. Such a line, met by a stream in the same
state, gives the same row, so it is not parsed again. In a storm of unique lines, that holds for each further one of a
wording. Of log formats, this file knows only what timestamps and process ids look like.
"""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from struct import Struct

from .builder import State, StreamBuilder
from .parser import FileHints, LogParser, ParsedLog
from .shapes import MASK, VOLATILE, wording_of

MAX_REMEMBERED = 30_000
MAX_REMEMBERED_BYTES = 2000  # of one line
_TIMESTAMP = re.compile(
    rb"(?P<minute>(?:^\S{3,12} {1,2}\d\d? |\d{4}(?:[-/]\d\d[-/]\d\d[T ]| ))\d\d:\d\d):"
    rb"(?P<second>\d\d(?:\.\d{1,9})?)(?=(?P<zone>(?: ?[A-Z+-][\w:]{0,5})?))"
)
# Between the start of a line and its message: timestamps, klog's thread id after its own, and the process id.
_HEADER_VOLATILE = re.compile(rb"(?<=[IWEF])\d{4} [\d:.]{12,18} +\d+|(?<=\[)\d{1,10}(?=\]: )|" + _TIMESTAMP.pattern)

Cut = Callable[[bytes], tuple[bytes, ...]]


@dataclass(slots=True)
class _Repeat:
    builder: StreamBuilder
    wrapped: bool
    minutes: dict[bytes, float]  # when each minute starts. The first line of a minute is always parsed.
    of_a_crowd: bool
    # From the stream's state before the line, to the message and the state after it.
    outcomes: dict[State, tuple[int, State]] = field(default_factory=dict)


@dataclass(slots=True)
class _Layout:
    """Where the parts are in all lines of one mask."""

    lasting_parts: Cut
    timestamp_parts: Cut  # the minute with its date, and the second
    zone: slice
    varies: bool  # the message itself has volatile parts
    repeats: dict[tuple[bytes, ...], _Repeat] = field(default_factory=dict)


class LogReader:
    def __init__(self, hints: FileHints, by_shape: bool) -> None:
        """Without `by_shape`, each distinct text is a message of its own."""
        self.lines = 0
        self._parser = LogParser(hints, by_shape)
        self._by_shape = by_shape
        # A line that does not say whose it is belongs to the component before it, so each has its own layouts.
        self._layouts: dict[str, dict[bytes, _Layout]] = {}
        self._headers: dict[str, dict[int, dict[bytes, _Layout]]] = {}  # of the lines of crowds, by their length
        self._minutes: dict[tuple[StreamBuilder, bytes], dict[bytes, float]] = {}
        self._remembered = 0

    def read(self, block: str) -> None:
        data = block.encode()
        lines, masks = io.BytesIO(data).readlines(), io.BytesIO(data.translate(MASK)).readlines()
        layouts, last, parsed = self._usable_layouts(), None, 0
        headers = self._headers.get(self._parser.unnamed_component) if self._parser.between_records else None
        for number, line, mask in zip(range(self.lines + 1, self.lines + len(lines) + 1), lines, masks, strict=True):
            try:  # this runs for every line, so it calls no function of ours for one that repeats
                try:
                    layout = layouts[mask]
                    repeat = layout.repeats[layout.lasting_parts(line)]
                except KeyError:
                    layout, repeat = _in_a_crowd(headers or {}, line, mask)
                builder = repeat.builder
                message_id, state = repeat.outcomes[builder.state]
                minute, written_second = layout.timestamp_parts(line)
                second = float(written_second)
                time = repeat.minutes[minute] + second
            except (KeyError, ValueError):
                pass
            else:
                if second < 100.0:  # a damaged timestamp can spell an exponent
                    if builder.open:
                        builder.close()
                    builder.rows += message_id, number, time
                    builder.state, builder.repeated, last = state, line, repeat
                    if repeat.of_a_crowd:
                        builder.raw.table.crowded += 1
                    continue
            if last:
                self._parser.follow(last.builder, last.wrapped)
            self._parse(line, mask, number, layouts)
            layouts, last, parsed = self._usable_layouts(), None, parsed + 1
            headers = self._headers.get(self._parser.unnamed_component) if self._parser.between_records else None
        if last:
            self._parser.follow(last.builder, last.wrapped)
        self._parser.result.understood += len(lines) - parsed
        self._parser.store_rows()
        self.lines += len(lines)

    def finish(self) -> ParsedLog:
        return self._parser.finish(self.lines)

    def _usable_layouts(self) -> dict[bytes, _Layout]:
        if self._remembered > MAX_REMEMBERED:
            self._layouts, self._headers, self._remembered = {}, {}, 0
        return self._layouts.setdefault(self._parser.unnamed_component, {}) if self._parser.between_records else {}

    def _parse(self, line: bytes, mask: bytes, number: int, layouts: dict[bytes, _Layout]) -> None:
        parser = self._parser
        component = parser.unnamed_component
        parser.feed(line.decode(), number)
        builder, wrapped = parser.previous, parser.previous_wrapped
        seen = builder.seen_before(number) if builder and len(line) < MAX_REMEMBERED_BYTES else None
        if not builder or not seen or component != parser.unnamed_component:
            return
        text, wording = seen.text.encode(), []
        if seen.in_a_crowd:
            if not line.rstrip().endswith(text):  # as in JSON, where the header is no part of its own
                return
            length = len(line.rstrip()) - len(text)
            layouts = self._headers.setdefault(component, {}).setdefault(length, {})
            line, mask, text, wording = line[:length], mask[:length], b"", [wording_of(line[length:])]
        if mask not in layouts:
            layouts[mask] = _layout_of(line, mask, text, seen.time, self._by_shape)
            self._remembered += 1
        layout = layouts[mask]
        minute, second = layout.timestamp_parts(line)
        if not _is_second_of(second, seen.time):
            return
        key = (*layout.lasting_parts(line), *wording)
        if key not in layout.repeats:
            minutes = self._minutes.setdefault((builder, line[layout.zone]), {})
            layout.repeats[key] = _Repeat(builder, wrapped, minutes, seen.in_a_crowd)
            self._remembered += 1
        repeat = layout.repeats[key]
        if repeat.builder is builder:
            repeat.minutes[minute] = float(round(seen.time - float(second)))
            repeat.outcomes[seen.state_before] = seen.message_id, builder.state
            builder.raw.stream.messages[seen.message_id].varies |= layout.varies


def parse_blocks(blocks: Iterable[str], hints: FileHints) -> ParsedLog:
    reader = LogReader(hints, by_shape=False)
    for block in blocks:
        reader.read(block)
    return reader.finish()


def _in_a_crowd(headers: dict[int, dict[bytes, _Layout]], line: bytes, mask: bytes) -> tuple[_Layout, _Repeat]:
    """By its header and its wording. Raises KeyError for a line that belongs to none."""
    for length, layouts in headers.items():
        if layout := layouts.get(mask[:length]):
            return layout, layout.repeats[(*layout.lasting_parts(line), wording_of(line[length:]))]
    raise KeyError


def _layout_of(line: bytes, mask: bytes, text: bytes, time: float, by_shape: bool) -> _Layout:
    timestamp = next((found for found in _TIMESTAMP.finditer(line) if _is_second_of(found["second"], time)), None)
    if not timestamp:  # seconds since 1970, perhaps: such lines are all parsed
        return _Layout(_cut([]), _cut([(0, 0), (0, 0)]), slice(0), varies=False)
    # In JSON, any part of the object may be the message's.
    body = len(line.rstrip()) - len(text) if line.rstrip().endswith(text) else max(0, line.find(b"{"))
    in_header = [timestamp.span(), *(found.span() for found in _HEADER_VOLATILE.finditer(line, 0, body))]
    in_body = [found.span() for found in VOLATILE.finditer(mask, body)] if by_shape else []
    lasting, start = [], 0
    for begins, ends in sorted([*in_header, *in_body, (len(line), len(line))]):
        if b"0" in mask[start:begins]:  # the mask says the rest
            lasting.append((start, begins))
        start = max(start, ends)
    timestamp_parts = _cut([timestamp.span("minute"), timestamp.span("second")])
    return _Layout(
        _cut(lasting), timestamp_parts, slice(*timestamp.span("zone")), bool(set(in_body) - {timestamp.span()})
    )


def _cut(spans: Sequence[tuple[int, int]]) -> Cut:
    """Takes these parts out of a line, in half the time that slices would."""
    ends = [0, *(end for _, end in spans)]
    fields = (f"{start - before}x{end - start}s" for before, (start, end) in zip(ends, spans, strict=False))
    return Struct("".join(fields)).unpack_from


def _is_second_of(second: bytes, time: float) -> bool:
    return second.replace(b".", b"", 1).isdigit() and abs(float(second) - time % 60) < 5e-7
