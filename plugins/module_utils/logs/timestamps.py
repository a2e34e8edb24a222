"""Finds the time at which a line of a log file was written, to cut and merge logs by it."""

import calendar
import re
import time
from functools import lru_cache
from typing import Optional

_MONTHS = b"Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_ISO_TEXT = rb"(\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d):(\d\d(?:\.\d+)?)(Z|[+-]\d\d:?\d\d)?"
_ISO = re.compile(rb'(?:time="|\[)?' + _ISO_TEXT)
_ISO_IN_JSON = re.compile(rb'"(?:time|ts|timestamp|stageTimestamp)": ?"' + _ISO_TEXT)
_SYSLOG = re.compile(rb"([A-Z][a-z]{2}) +(\d\d?) (\d\d):(\d\d):(\d\d(?:\.\d+)?) ")
_KLOG = re.compile(rb"[IWEF](\d\d)(\d\d) (\d\d):(\d\d):(\d\d(?:\.\d+)?) ")
_DAY = 86400


def timestamp_of(line: bytes, written_by: float) -> Optional[float]:
    """Seconds since the epoch. One with no zone is local, and one with no year is the last before `written_by`."""
    try:
        found = _ISO_IN_JSON.search(line) if line.startswith(b"{") else _ISO.match(line)
        if found:
            return _iso_minute(found.group(1), found.group(3)) + float(found.group(2))
        found = _SYSLOG.match(line) or _KLOG.match(line)
        if found:
            month, day, hour, minute, seconds = found.groups()
            number = int(month) if month.isdigit() else _MONTHS.index(month) + 1
            return _yearless_minute(number, int(day), int(hour), int(minute), written_by) + float(seconds)
    except (ValueError, OverflowError):
        pass
    return None


@lru_cache(maxsize=256)
def _iso_minute(text: bytes, zone: Optional[bytes]) -> float:
    year, month, day, hour, minute = (int(part) for part in re.split(rb"\D", text))
    if zone is None:
        return time.mktime((year, month, day, hour, minute, 0, 0, 0, -1))
    east = 0 if zone == b"Z" else int(zone[1:3]) * 3600 + int(zone[-2:]) * 60
    return calendar.timegm((year, month, day, hour, minute, 0)) - (-east if zone.startswith(b"-") else east)


@lru_cache(maxsize=256)
def _yearless_minute(month: int, day: int, hour: int, minute: int, written_by: float) -> float:
    year = time.localtime(written_by + _DAY).tm_year
    this_year = time.mktime((year, month, day, hour, minute, 0, 0, 0, -1))
    if this_year <= written_by + _DAY:
        return this_year
    return time.mktime((year - 1, month, day, hour, minute, 0, 0, 0, -1))
