"""Takes off what the journal, syslog, dmesg or a container runtime put around a program's line."""

from __future__ import annotations

import re

from ...inputs.decoding import without_escapes
from ...inputs.iso import ISO_TIMESTAMP
from ...model.run import Level
from ...regexes import regex
from .jsonlines import Fields
from .records import Wrapped
from .timestamps import (
    NO_TIMESTAMP,
    SYSLOG_SECOND,
    Clock,
    Timestamp,
    checked,
    clock_seconds,
    iso_timestamp,
    iso_timestamp_and_offset,
    midnight,
    month_number,
    syslog_timestamp,
)

LEFT_OUT = "(journalctl left out a long message: save the journal with --all)"

# The host is any word, because people mask it with stars or brackets. `journalctl --no-hostname` has none.
_SENDER = r" (?:(\S{1,255})(?<!:) )?([^\s:\[\"=]{1,64})(\[[\dxX*]{1,10}\])?:(?: |$)"
_CRI = regex(rf"({ISO_TIMESTAMP}) (stdout|stderr) ([FP])(?::\S*)?(?: |$)")
_ISO_JOURNAL = regex(rf"({ISO_TIMESTAMP}){_SENDER}")
_SYSLOG = regex(rf"(?:<\d{{1,3}}>)?((?:{SYSLOG_SECOND})(?:\.\d{{1,9}})?){_SENDER}")
_FULL_JOURNAL = regex(rf"[A-Z][a-z]{{2}} ({ISO_TIMESTAMP} (?:[A-Z]{{2,5}}|[+-]\d{{2,4}})){_SENDER}")
_UNIX_JOURNAL = regex(rf"(\d{{10}}\.\d{{6}}){_SENDER}")
_MONOTONIC_JOURNAL = regex(rf"(\[ {{0,8}}\d{{1,9}}\.\d{{6}}\]){_SENDER}")
_RFC5424 = regex(rf"<\d{{1,3}}>1 ({ISO_TIMESTAMP}) (\S{{1,255}}) (\S{{1,64}}) \S+ \S+ (?:-|\[[^\]]*\]) ?")
_TIMESTAMPED = regex(rf"(?=.{{10}}T)({ISO_TIMESTAMP})(?: |$)")
UPTIME = regex(r"(?:<\d>)?\[ {0,8}\d{1,9}\.\d{6}\] ?")
_DMESG_DATED = regex(r"\[\w{2,4} (\w{3,5}) {1,2}(\d\d?) (\d\d:\d\d:\d\d) (\d{4})\] ?")
_PRIORITIES = {"0": Level.FATAL, "1": Level.FATAL, "2": Level.ERROR, "3": Level.ERROR, "4": Level.WARNING}


def unwrap(line: str) -> Wrapped | None:
    first = line[:1]
    if first.isdigit() and (wrapped := _unwrap_numeric(line)):
        return wrapped
    if first in "[<" and (wrapped := _unwrap_bracketed(line)):
        return wrapped
    if (found := _SYSLOG.match(line)) and (timestamp := syslog_timestamp(found[1])) is not NO_TIMESTAMP:
        return _sent(found, timestamp)
    if found := _FULL_JOURNAL.match(line):
        written, _, zone = found[1].rpartition(" ")
        numeric = "Z" if zone in ("UTC", "GMT") else zone.ljust(5, "0") if zone[0] in "+-" else ""
        return _sent(found, iso_timestamp(written + numeric))
    return None


def _sent(found: re.Match[str], timestamp: Timestamp, offset: int | None = None) -> Wrapped:
    return Wrapped(found.string[found.end() :], timestamp, found[2] or "", found[3], "", None, offset)


def _unwrap_numeric(line: str) -> Wrapped | None:
    if found := _CRI.match(line):
        timestamp, offset = iso_timestamp_and_offset(found[1])
        return Wrapped(line[found.end() :], timestamp, offset=offset, channel=found[2], partial=found[3] == "P")
    found = _ISO_JOURNAL.match(line)
    # Without a process id, "Error: ..." after a container's timestamp would pass for a program's name.
    if found and (found[4] or found[3] == "kernel" or (found[2] and not found[1].endswith("Z") and line[10] == "T")):
        return _sent(found, *iso_timestamp_and_offset(found[1]))
    if found := _UNIX_JOURNAL.match(line):
        return _sent(found, checked(Clock.ZONED, float(found[1])))
    if found := _TIMESTAMPED.match(line):
        text = line[found.end() :]
        # A CI system's timestamp before a saved log says when it was printed, not when it happened.
        inner = None if _TIMESTAMPED.match(text) and not _has_own_wrapper(text) else unwrap(text)
        return inner or Wrapped(text, iso_timestamp(found[1]), program="kernel" if "," in found[1] else "")
    return None


def _has_own_wrapper(text: str) -> bool:
    found = _ISO_JOURNAL.match(text)
    return bool(_CRI.match(text) or (found and (found[4] or found[3] == "kernel")))


def _unwrap_bracketed(line: str) -> Wrapped | None:
    if found := _RFC5424.match(line):
        return _sent(found, *iso_timestamp_and_offset(found[1]))
    if (found := _MONOTONIC_JOURNAL.match(line)) and (found[4] or found[3] == "kernel"):
        return _sent(found, NO_TIMESTAMP)
    if found := UPTIME.match(line):
        return Wrapped(line[found.end() :], NO_TIMESTAMP, program="kernel")
    if found := _DMESG_DATED.match(line):
        seconds = midnight(int(found[4]), month_number(found[1]), int(found[2])) + clock_seconds(found[3])
        return Wrapped(line[found.end() :], checked(Clock.LOCAL, seconds), program="kernel")
    return None


def unwrap_object(fields: Fields) -> Wrapped | None:
    """Reads `journalctl -o json` and Docker's container logs."""
    if "__REALTIME_TIMESTAMP" in fields:
        return _journal_entry(fields)
    text, time = fields.get("log"), fields.get("time")
    if isinstance(text, str) and isinstance(time, str):
        channel = "stdout" if fields.get("stream") == "stdout" else "stderr"
        return Wrapped(
            without_escapes(text).rstrip("\r\n"), iso_timestamp(time), channel=channel, partial=not text.endswith("\n")
        )
    return None


def _journal_entry(fields: Fields) -> Wrapped:
    def field(*names: str) -> str:
        return next((_journal_value(fields[name]) for name in names if fields.get(name)), "")

    microseconds = field("_SOURCE_REALTIME_TIMESTAMP", "__REALTIME_TIMESTAMP")[:20]
    timestamp = checked(Clock.ZONED, int(microseconds) / 1e6) if microseconds.isdecimal() else NO_TIMESTAMP
    program = "kernel" if field("_TRANSPORT") == "kernel" else field("SYSLOG_IDENTIFIER", "_COMM")
    text = without_escapes(field("MESSAGE"))
    if fields.get("MESSAGE", "") is None:
        text = LEFT_OUT
    unit = field("UNIT") if program == "systemd" else field("_SYSTEMD_UNIT")
    return Wrapped(text, timestamp, field("_HOSTNAME"), program, unit, _PRIORITIES.get(field("PRIORITY")))


def _journal_value(value: object) -> str:
    """The journal writes text with control codes as a list of bytes, and a repeated field as a list of strings."""
    if isinstance(value, str | int):
        return str(value).encode(errors="replace").decode()  # JSON can spell half a character
    if not isinstance(value, list):
        return ""
    if all(isinstance(byte, int) and 0 <= byte < 256 for byte in value):
        return bytes(value).decode(errors="replace")
    return "\n".join(_journal_value(part) for part in value if isinstance(part, str))
