"""Notices what a log says about its own year and zone."""

from __future__ import annotations

import math

from ...regexes import regex
from .builder import RawStream
from .records import Format, Record
from .timestamps import DAY, HOUR, MINUTE, Clock, Timestamp, midnight, month_number

ZONE_STEP = 15 * MINUTE
_HEADING_DATE = regex(r"(?: at| since) \S{1,12} (\d{4})-(\d\d)-(\d\d) ")
_HALF_YEAR = 180 * DAY
_TRACE_DATE = regex(r"\((\d\d)-(\w{3})-(\d{4}) \d\d:|\(started: (\d{4})-(\d\d)-(\d\d) ")


def zone_between(wall: float, moment: float, tolerance: float) -> int | None:
    """The offset that makes a wall clock reading agree with a moment, if any zone has it."""
    if not -12 * HOUR - tolerance <= wall - moment <= 14 * HOUR + tolerance:
        return None
    offset = round((wall - moment) / ZONE_STEP) * ZONE_STEP
    return offset if abs(wall - moment - offset) <= tolerance else None


def note_offset(raw: RawStream, moment: float, offset: int) -> None:
    if (not raw.offsets or raw.offsets[-1][1] != offset) and len(raw.offsets) < 100:
        raw.offsets.append((moment, offset))


def note_timestamp_pair(raw: RawStream, outer: Timestamp, record: Record) -> None:
    """A wall clock timestamp around a full one gives the node's zone."""
    clock, moment = record.timestamp
    if outer[0] not in (Clock.YEARLESS, Clock.LOCAL) or clock not in (Clock.ZONED, Clock.LOCAL):
        return
    raw.dated = moment
    # The time of day is enough, and spares the question of the year: offsets span more than a day only in the Pacific.
    wall = moment + (outer[1] - moment + 11 * HOUR) % DAY - 11 * HOUR
    offset = zone_between(wall, moment, tolerance=MINUTE)
    # Old etcd writes no zone. It runs in a container on UTC if its clock differs from the journal's.
    if offset is not None and (clock is Clock.ZONED or (offset and record.format is Format.ETCD)):
        note_offset(raw, moment, offset)


def moment_in_heading(line: str) -> float | None:
    """The middle of the year in which the lines below a journal's header, or a unit's `since`, were logged."""
    days = [midnight(*map(int, day)) for day in _HEADING_DATE.findall(line[:300])]
    if not days or any(map(math.isnan, days)):
        return None
    if len(days) == 1:
        return days[0] + (_HALF_YEAR if line.startswith("--") else 0)
    return max((days[0] + days[-1]) / 2, days[-1] - _HALF_YEAR)


def note_date_in_text(raw: RawStream, text: str) -> None:
    found = _TRACE_DATE.search(text) if "Trace[" in text else None
    if found:
        day = (found[3], month_number(found[2]), found[1]) if found[1] else found.groups()[3:]
        moment = midnight(*map(int, day))
        raw.dated = None if math.isnan(moment) else moment
