"""Time timestamps as logs write them. Many lack a zone or a year, which `clocks` supplies later."""

from __future__ import annotations

import math
from datetime import date
from enum import IntEnum
from functools import lru_cache

from ...inputs.iso import ZONE
from ...regexes import regex

MINUTE = 60
HOUR = 3600
DAY = 86400
PLACEHOLDER_YEAR = 2000  # a leap year, so that 29 February can be read
_EPOCH_DAY = date(1970, 1, 1).toordinal()

# journalctl writes the month in the user's language.
SYSLOG_SECOND = r"[^\s\d\[(<]{3,6} {1,2}\d\d? \d\d:\d\d:\d\d|\d\d?月 {1,2}\d\d? \d\d:\d\d:\d\d"

_ISO = regex(rf"(\d{{4}}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d):(\d\d(?:[.,]\d{{1,9}})?) ?({ZONE})?")
_MONTH_NAMES = (
    "jan ene gen sty янв",
    "feb fév fev lut фев",
    "mar mär mrz mrt мар",
    "apr avr abr kwi апр",
    "may mai mag mei maj мая май",
    "jun juin giu cze июн",
    "jul juil lug lip июл",
    "aug aoû ago sie авг",
    "sep set wrz сен",
    "oct okt ott out paź окт",
    "nov lis ноя",
    "dec dez déc dic des gru дек",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in (*names.split(), f"{number}月")}


class Clock(IntEnum):
    """How much a timestamp says. The seconds of LOCAL and YEARLESS are the wall clock read as if it were UTC."""

    ZONED = 0
    LOCAL = 1
    YEARLESS = 2  # in PLACEHOLDER_YEAR
    NONE = 3


Timestamp = tuple[Clock, float]
NO_TIMESTAMP: Timestamp = (Clock.NONE, math.nan)


@lru_cache(maxsize=1024)
def midnight(year: int, month: int, day: int) -> float:
    """NaN for a date that does not exist, or is too far off to be meant."""
    try:
        return float((date(year, month, day).toordinal() - _EPOCH_DAY) * DAY) if 1970 <= year < 2200 else math.nan
    except ValueError:
        return math.nan


def month_number(name: str) -> int:
    """0 for a word that is no month."""
    name = name.lower().lstrip("0")
    return _MONTHS.get(name[:4]) or _MONTHS.get(name[:3], 0)


def clock_seconds(clock: str) -> float:
    """Seconds since midnight of `HH:MM:SS[.fraction]`."""
    return int(clock[:2]) * HOUR + int(clock[3:5]) * MINUTE + float(clock[6:])


def zone_offset(zone: str) -> int:
    if zone == "Z":
        return 0
    seconds = int(zone[1:3]) * HOUR + int(zone[-2:]) * MINUTE
    return -seconds if zone[0] == "-" else seconds


def checked(clock: Clock, seconds: float) -> Timestamp:
    return (clock, seconds) if 0 <= seconds < 7e9 else NO_TIMESTAMP


def iso_timestamp(text: str) -> Timestamp:
    return iso_timestamp_and_offset(text)[0]


def iso_timestamp_and_offset(text: str) -> tuple[Timestamp, int | None]:
    """The offset is None for `Z`, which programs write whatever the node's zone is."""
    found = _ISO.match(text)
    if not found:
        return NO_TIMESTAMP, None
    minute, second, zone = found.groups()
    clock, start, offset = _iso_minute(minute, zone)
    return checked(clock, start + float(second.replace(",", "."))), offset


@lru_cache(maxsize=256)
def _iso_minute(text: str, zone: str | None) -> tuple[Clock, float, int | None]:
    wall = midnight(int(text[:4]), int(text[5:7]), int(text[8:10])) + clock_seconds(f"{text[11:]}:00")
    if zone is None:
        return Clock.LOCAL, wall, None
    return Clock.ZONED, wall - zone_offset(zone), None if zone == "Z" else zone_offset(zone)


@lru_cache(maxsize=256)
def syslog_timestamp(text: str) -> Timestamp:
    """Reads `Mar 14 16:34:09[.fraction]`."""
    month, day, clock = text.split()
    return checked(Clock.YEARLESS, midnight(PLACEHOLDER_YEAR, month_number(month), int(day)) + clock_seconds(clock))


def klog_timestamp(text: str) -> Timestamp:
    """Reads `0314 16:34:09[.fraction]`."""
    return checked(Clock.YEARLESS, midnight(PLACEHOLDER_YEAR, int(text[:2]), int(text[2:4])) + clock_seconds(text[5:]))
