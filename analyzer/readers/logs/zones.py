"""Turns wall clock readings into moments, across a New Year and a change of daylight saving."""

from __future__ import annotations

import math
import re
import time
import zoneinfo
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta, timezone, tzinfo
from typing import NamedTuple

from .timestamps import DAY, HOUR, MINUTE, Clock, midnight, zone_offset

_HALF_HOUR = 30 * MINUTE


class Zone(NamedTuple):
    name: str
    offset_at: Callable[[float], int]

    def moment(self, wall: float, second_pass: bool = False) -> float:
        """When clocks go back, an hour is read twice."""
        offsets = sorted({self.offset_at(max(wall - DAY, 0)), self.offset_at(wall + DAY)}, reverse=not second_pass)
        return wall - next((offset for offset in offsets if self.offset_at(wall - offset) == offset), offsets[-1])


def offset_name(offset: int) -> str:
    return (
        f"UTC{'-' if offset < 0 else '+'}{abs(offset) // HOUR:02}:{abs(offset) // MINUTE % 60:02}" if offset else "UTC"
    )


def fixed_zone(offset: int) -> Zone:
    return Zone(offset_name(offset), lambda _: offset)


def zone_of(info: tzinfo) -> Zone:
    def offset_at(moment: float) -> int:
        return int((datetime.fromtimestamp(moment, info).utcoffset() or timedelta()).total_seconds())

    return Zone(str(info), offset_at)


def observed_zone(observed: Iterable[tuple[float, int]]) -> Zone | None:
    """A zone made of the offsets that a host's own lines showed."""
    starts: list[float] = []
    offsets: list[int] = []
    seen = -math.inf
    for moment, offset in sorted(observed):
        if offsets[-1:] != [offset]:
            starts.append(max(seen, moment // _HALF_HOUR * _HALF_HOUR))  # clocks change on the hour
            offsets.append(offset)
        seen = moment
    if not offsets:
        return None
    name = " and then ".join(map(offset_name, offsets[:2]))
    return Zone(name, lambda moment: offsets[max(0, bisect_right(starts, moment) - 1)])


def parse_zone(name: str) -> tzinfo | None:
    """Reads `UTC`, `+05:30`, `UTC-4` or a name such as `Europe/Berlin`."""
    if name.upper() in ("UTC", "Z", "GMT", "ETC/UTC"):
        return timezone.utc
    if found := re.fullmatch(r"(?:UTC)?([+-])(1[0-4]|0?\d)(?::?([0-5]\d))?", name):
        return timezone(timedelta(seconds=zone_offset(f"{found[1]}{found[2]:0>2}{found[3] or '00'}")))
    try:
        return zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        return None


def in_year(wall: float, year: int) -> float:
    """The same day and time in another year, or in the nearest that has a 29 February."""
    return in_nearest_year(wall, midnight(year, time.gmtime(wall).tm_mon, 15))


def in_nearest_year(wall: float, near: float) -> float:
    """The same day and time in the year that brings it closest to `near`."""
    _, month, day = time.gmtime(wall)[:3]
    year = time.gmtime(near).tm_year
    years = range(year - 4, year + 5) if (month, day) == (2, 29) else range(year - 1, year + 2)
    moved = (midnight(candidate, month, day) + wall % DAY for candidate in years)
    return min((moment for moment in moved if moment >= 0), key=lambda moment: abs(moment - near), default=wall)


def to_moments(walls: array[float], clock: Clock, zone: Zone, near: float) -> array[float]:
    def shift(wall: float, second_pass: bool) -> float:
        whole = wall // 1
        return zone.moment(in_nearest_year(whole, near) if clock is Clock.YEARLESS else whole, second_pass) - whole

    first, last = min(walls), max(walls)
    shifts = {shift(wall, second_pass) for wall in (first, last) for second_pass in (False, True)}
    if len(shifts) == 1 and last - first < 30 * DAY:
        return array("d", map(shifts.pop().__add__, walls))
    by_quarter: dict[tuple[float, bool], float] = {}
    moments = array("d")
    previous = repeats_until = -math.inf
    for wall in walls:
        if MINUTE < previous - wall <= HOUR:
            repeats_until = wall + HOUR
        key = (wall // (15 * MINUTE), repeats_until - HOUR - MINUTE <= wall < repeats_until)
        if key not in by_quarter:
            by_quarter[key] = shift(wall, key[1])
        moments.append(wall + by_quarter[key])
        previous = wall
    return moments
