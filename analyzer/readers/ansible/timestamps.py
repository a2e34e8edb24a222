"""profile_tasks' timestamps: `Friday 11 October 2024  10:12:34 +0300 (0:00:00.011)  0:00:00.029`."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ...regexes import regex
from ..logs.timestamps import HOUR, MINUTE, clock_seconds, iso_timestamp_and_offset, midnight, month_number, zone_offset

_SPAN = r"(\d{1,6}):(\d\d):(\d\d(?:\.\d{1,6})?)"
_SPANS = regex(rf"\({_SPAN}\)\s{{1,40}}{_SPAN}[ *\\]*$")
_DATE = regex(r"(\d\d?) (\S{1,24}(?: \d\d?| \S{1,8})?) (\d{4})\s+(\d\d:\d\d:\d\d)(?: ([+-]\d{4}))?")
_LONGEST_LINE = 1000  # the stars fill the terminal's width
# The starts of month names that differ from those in system logs: Chinese, Turkish, Finnish, Czech, Ukrainian and more.
_MONTH_STARTS = (
    "一月 ocak tammi led січ яну ιαν",
    "二月 şubat helmi úno лют φεβ",
    "三月 maalis bře бер maart már μαρ μάρ",
    "四月 nisan huhti dub кві ápr απρ",
    "五月 touko kvě тра máj μαΐ μάι",
    "六月 haziran kesä června červen чер юни jún ιούν ιουν",
    "七月 temmuz heinä července červenec лип юли júl ιούλ ιουλ",
    "八月 ağustos elo srp сер agu αυγ αύγ",
    "九月 eylül syys zář вер сеп szept σεπ",
    "十月 ekim loka říj жов οκτ",
    "十一月 kasım marras лис ное νοε νοέ",
    "十二月 aralık joulu pros гру δεκ",
)


class ProfileTimestamp(NamedTuple):
    previous: float  # how long the task before this timestamp took
    elapsed: float  # since the run began
    wall: float | None  # seconds since the epoch, or the wall clock read as UTC where there is no zone
    utc_offset: int | None

    def repeats(self, other: ProfileTimestamp) -> bool:
        """Whether profile_roles printed this timestamp for the same task as profile_tasks printed the other."""
        gap = abs(self.elapsed - other.elapsed)
        return gap < 0.05 and abs(self.previous - other.previous) < 0.01 and self.previous > gap + 0.005


def parse_timestamp(text: str) -> ProfileTimestamp | None:
    found = _SPANS.search(text) if len(text) < _LONGEST_LINE else None
    if not found:
        return None
    wall, offset = _wall_clock(text[: found.start()])
    return ProfileTimestamp(
        previous=int(found[1]) * HOUR + int(found[2]) * MINUTE + float(found[3]),
        elapsed=int(found[4]) * HOUR + int(found[5]) * MINUTE + float(found[6]),
        wall=None if math.isnan(wall) else wall,
        utc_offset=offset,
    )


def start_of_run(timestamps: Sequence[ProfileTimestamp]) -> float | None:
    """The wall clock is cut to seconds, so each timestamp gives a lower bound and the highest is the best."""
    bounds = [timestamp.wall - timestamp.elapsed for timestamp in timestamps if timestamp.wall is not None]
    # If the clock was stepped, the end of the run is the part that has to line up with the nodes' logs.
    return max(bound for bound in bounds if bound <= bounds[-1] + 1) if bounds else None


def _wall_clock(text: str) -> tuple[float, int | None]:
    found = _DATE.search(text)
    if not found:
        (_, wall), offset = iso_timestamp_and_offset(text)
        return wall, offset
    offset = zone_offset(found[5]) if found[5] else None
    day = midnight(int(found[3]), _month(found[2]), int(found[1]))
    return day + clock_seconds(found[4]) - (offset or 0), offset


@lru_cache(maxsize=64)
def _month(name: str) -> int:
    if digits := re.search(r"\d\d?", name):  # 10月, 10월, Tháng 10
        return int(digits[0])
    name = name.lower().removeprefix("de ")
    matches = [
        (len(start), number)
        for number, starts in enumerate(_MONTH_STARTS, 1)
        for start in starts.split()
        if name.startswith(start)
    ]
    return max(matches)[1] if matches else month_number(name)
