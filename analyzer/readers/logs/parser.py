"""Reads a log line by line, and sorts its records into one stream for each host and component."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from ...inputs.rereading import Bookmark
from ...model.components import log_name
from ...model.run import Level, LogStream
from ...regexes import regex
from . import components
from .builder import RawStream, StreamBuilder, bounded
from .jsonlines import json_record, parse_object
from .messages import bare_level, kernel_level, parse_message, systemd_level
from .records import Format, Record, Wrapped
from .timestamps import NO_TIMESTAMP, Clock, Timestamp
from .wrappers import UPTIME, unwrap, unwrap_object
from .zone_evidence import moment_in_heading, note_date_in_text, note_offset, note_timestamp_pair

MAX_STREAMS = 2000
MAX_PARTIAL_LINES = 256
_PARTIAL = regex(r"\S{20,40} std(?:out|err) P ")
_JOURNAL_NOTICE = regex(r"-- (?:No entries|Logs begin|Journal begins|Boot |Reboot|spraylens: )")
_EXPLANATION = regex(r"(?:░░|--)(?: |$)|Hint: |lines \d+-\d+")  # journalctl -x, and its pager
_STATUS_HEAD = regex(r"(?:[●○×*x] )?([\w@.-]{1,100}\.service) - ")
_STATUS_FIELD = regex(r" {0,12}(Loaded|Active|Process|Main PID|Drop-In|Docs|Tasks|Memory|CPU|CGroup): | *[└├|`]")
_STATUS_TROUBLE = regex(r"Active: (?:failed|activating \(auto)|Loaded: (?:not-found|bad|masked)|status=[1-9]")
_PROMPT = regex(r"```|==> .{1,300} <==|(?:\[?[\w.-]{1,40}@[^#$]{1,120})?[#$] ")
# `kubectl cluster-info dump` frames each container's log.
_DUMP_FRAME = regex(r"==== (?:START|END) logs for container (?P<container>\S{1,253}) of pod \S+/(?P<pod>\S+) ====")
_GO_FLAG_ERROR = regex(r"Error: (?:unknown (?:shorthand )?flag|invalid argument .{1,200} flag)")


@dataclass(frozen=True, slots=True)
class FileHints:
    """What is known of a file before its lines are read."""

    name: str
    container: str | None = None  # from a pod's path: certain
    component: str | None = None  # of lines that do not say whose they are
    renamed: Mapping[str, str] = field(default_factory=dict)  # gives a unit and its program one name


@dataclass(slots=True)
class ParsedLog:
    streams: list[RawStream] = field(default_factory=list)
    lines: int = 0
    understood: int = 0  # lines in a log format
    doubtful: int = 0  # errors in no format, which a README or a configuration file might hold too
    not_understood: int = 0
    says_empty: bool = False
    has_gap: bool = False
    bookmarks: list[Bookmark] = field(default_factory=list)

    @property
    def is_log(self) -> bool:
        return bool(self.streams) and (self.understood > 0 or 5 * self.doubtful > self.not_understood)


class LogParser:
    def __init__(self, hints: FileHints, by_shape: bool = False) -> None:
        self._by_shape = by_shape
        self.result = ParsedLog()
        self.hints = hints
        self.unnamed_component = hints.container or hints.component or components.UNKNOWN
        self._builders: dict[tuple[str, str], StreamBuilder] = {}
        self.previous: StreamBuilder | None = None  # took the line before
        self.previous_wrapped = False
        self._partial: dict[str, tuple[Wrapped, int, list[str]]] = {}
        self._status_unit: str | None = None
        self._dated: float | None = None

    def feed(self, line: str, number: int) -> None:
        line = line.removesuffix("\n") if _PARTIAL.match(line) else line.rstrip()
        if not line:
            self.previous = None
            return
        read = _read_line(line)
        if isinstance(read, Wrapped):
            self.result.understood += 1
            self._feed_wrapped(read, number)
        elif read:
            self.result.understood += 1
            self._add_unwrapped(read, number)
        else:
            self._feed_plain_text(line, number)

    def store_rows(self) -> None:
        for builder in self._builders.values():
            builder.store_rows(but=1)  # the next line may belong to it

    def finish(self, lines: int) -> ParsedLog:
        for first, number, parts in self._partial.values():
            self._add_wrapped(first._replace(text="".join(parts)), number).keep_whole()
        for builder in self._builders.values():
            builder.close()
            builder.store_rows()
            builder.raw.dated = builder.raw.dated or self._dated
        self.result.lines = lines
        raws = (builder.raw for builder in self._builders.values() if builder.raw.stream.lines)
        self.result.streams = sorted(raws, key=lambda raw: raw.stream.lines[0])
        return self.result

    @property
    def between_records(self) -> bool:
        return not self._partial and self._status_unit is None

    def follow(self, builder: StreamBuilder, wrapped: bool) -> None:
        """Notes which stream took the line before."""
        self.previous, self.previous_wrapped = builder, wrapped

    def builder(self, host: str, component: str) -> StreamBuilder:
        key = (host, self.hints.renamed.get(component, component))
        if key not in self._builders:
            if len(self._builders) >= MAX_STREAMS and component not in components.KNOWN:
                key = ("", components.UNKNOWN)
            stream = LogStream(key[0] or None, key[1], self.hints.name)
            self._builders.setdefault(key, StreamBuilder(stream, self._by_shape, text_of))
        return self._builders[key]

    def _feed_wrapped(self, wrapped: Wrapped, number: int) -> None:
        self._status_unit = None
        if wrapped.partial or wrapped.channel in self._partial:
            first, start, parts = self._partial.setdefault(wrapped.channel, (wrapped, number, []))
            parts.append(wrapped.text)
            if wrapped.partial and len(parts) < MAX_PARTIAL_LINES:
                return
            del self._partial[wrapped.channel]
            self._add_wrapped(first._replace(text="".join(parts)), start).keep_whole()
        else:
            self._add_wrapped(wrapped, number)

    def _add_wrapped(self, wrapped: Wrapped, number: int) -> StreamBuilder:
        (text, record), timestamp = _inside(wrapped), wrapped.timestamp
        if _is_systemd(wrapped.program):
            builder = self.builder(wrapped.host, components.of_systemd_line(text, wrapped.unit))
            builder.add(Record(Format.BARE, systemd_level(text), text), timestamp, number, by_systemd=True)
        elif wrapped.program == "kernel":
            builder = self.builder(wrapped.host, "kernel")
            builder.add(
                Record(Format.BARE, max(kernel_level(text), wrapped.priority or Level.INFO), text), timestamp, number
            )
        else:
            component = components.of_program(wrapped.program, wrapped.unit) or self._component_by_content(record)
            builder = self.builder(
                wrapped.host, wrapped.program or component if component == components.UNKNOWN else component
            )
            if record:
                note_timestamp_pair(builder.raw, timestamp, record)
                builder.add(record, record.timestamp if timestamp is NO_TIMESTAMP else timestamp, number)
            elif text:
                builder.add_bare(text, timestamp, number, wrapped.priority)
        if wrapped.offset is not None and timestamp[0] is Clock.ZONED:
            note_offset(builder.raw, timestamp[1], wrapped.offset)
        builder.raw.wrapped = True
        self.follow(builder, wrapped=True)
        return builder

    def _add_unwrapped(self, record: Record, number: int) -> None:
        builder = self.builder("", self._component_by_content(record))
        _note_neighbours(builder, record)
        builder.add(record, record.timestamp, number)
        self.follow(builder, wrapped=False)
        self._status_unit = None

    def _component_by_content(self, record: Record | None) -> str:
        """Most lines do not say whose they are, and then belong with the last that did."""
        if record and not self.hints.container:
            self.unnamed_component = components.of_content(record) or self.unnamed_component
        return self.unnamed_component

    def _feed_plain_text(self, line: str, number: int) -> None:
        previous = self.previous
        if self._feed_journal_notice(line) or self._feed_status(line, number):
            return
        if frame := _DUMP_FRAME.match(line):
            self.previous, self.unnamed_component = None, log_name(frame["pod"], frame["container"])
            return
        if line[0] in " \t" and _read_line(line.lstrip()):
            self.feed(line.lstrip(), number)  # a whole log, indented as Markdown's code is
            return
        if previous and self.previous_wrapped and line[0] in " \t" and previous.extend(line.lstrip(" ")):
            return  # journalctl indents the further lines of a message
        builder = previous or self.builder("", self.unnamed_component)
        if _PROMPT.match(line):
            self.previous = None
            self._follow_heading(line)
        elif builder.continues(line) or self._is_exit_error(line):
            builder.add_bare(line, NO_TIMESTAMP, number)
            self.previous = builder
            return
        elif previous and not self.previous_wrapped:
            previous.add_bare(line, NO_TIMESTAMP, number)
        elif previous is None and line.endswith(":"):
            self._follow_heading(line)
        self.result.not_understood += 1

    def _is_exit_error(self, line: str) -> bool:
        """What a program prints as it dies is a log even when it is the file's only line."""
        level = bare_level(line)
        is_expected = self.unnamed_component != components.UNKNOWN and not self.previous_wrapped
        found = (
            level in (Level.FATAL, Level.INFO) or _GO_FLAG_ERROR.match(line) or (level is Level.ERROR and is_expected)
        )
        self.result.doubtful += bool(found)
        return bool(found)

    def _follow_heading(self, line: str) -> None:
        if not self.hints.container and len(line) < 200 and (component := components.named_in(line)):
            self.unnamed_component = component

    def _feed_journal_notice(self, line: str) -> bool:
        if _JOURNAL_NOTICE.match(line):
            self._dated = moment_in_heading(line) or self._dated
            self.result.says_empty |= line.startswith("-- No entries")
            self.result.has_gap |= line.startswith("-- spraylens: ")
            return True
        return self.previous_wrapped and bool(_EXPLANATION.match(line))

    def _feed_status(self, line: str, number: int) -> bool:
        """Reads the part of `systemctl status` above its journal lines."""
        if found := _STATUS_HEAD.match(line):
            self._status_unit = components.of_systemd_line("", found[1])
            self.previous = None
            return True
        if self._status_unit is None:
            return False
        found = _STATUS_FIELD.match(line)
        if found and found[1] in ("Loaded", "Active", "Process", "Main PID"):
            self.result.understood += 1
            self._dated = self._dated or moment_in_heading(line)
            record = Record(Format.BARE, Level.ERROR if _STATUS_TROUBLE.search(line) else Level.INFO, line.strip())
            builder = self.builder("", self._status_unit)
            builder.add(record, NO_TIMESTAMP, number, by_systemd=True)
            builder.keep_whole()
        return bool(found) or line[0] == " "


def text_of(line: str) -> str:
    """The text of a record that has this one line."""
    line = line.rstrip()
    read = _read_line(line) or _read_line(line.lstrip())
    if isinstance(read, Wrapped):
        line, read = _inside(read)
    return bounded(read.text if read else line)


def level_of(line: str) -> Level | None:
    """None for a line in no log format."""
    read = _read_line(line.strip())
    if isinstance(read, Wrapped):
        text, read = _inside(read)
        return read.level if read else bare_level(text)
    return read.level if read else None


def _read_line(line: str) -> Wrapped | Record | None:
    fields = parse_object(line) if line.startswith("{") else None
    if fields is None:
        return unwrap(line) or parse_message(line)
    return unwrap_object(fields) or json_record(line, fields)


def _inside(wrapped: Wrapped) -> tuple[str, Record | None]:
    text = wrapped.text.rstrip()
    if wrapped.program == "kernel":
        return text[found.end() :] if (found := UPTIME.match(text)) else text, None
    return text, None if _is_systemd(wrapped.program) else parse_message(text)


def _is_systemd(program: str) -> bool:
    """Between fork and exec, systemd logs under the end of the program's name in brackets: (ntainerd)."""
    return program == "systemd" or program.startswith("(")


def _note_neighbours(builder: StreamBuilder, record: Record) -> None:
    """A program that mixes formats puts a full timestamp next to one without year or zone."""
    last: Timestamp = builder.last_timestamp
    if last[0] is Clock.ZONED and record.timestamp[0] is Clock.YEARLESS:
        note_timestamp_pair(builder.raw, record.timestamp, record._replace(timestamp=last))
    elif last[0] is Clock.YEARLESS and record.timestamp[0] is Clock.ZONED:
        note_timestamp_pair(builder.raw, last, record)
    elif builder.raw.dated is None and record.format is Format.KLOG:
        note_date_in_text(builder.raw, record.text)
