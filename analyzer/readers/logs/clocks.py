"""Puts every stream on the controller's clock, and says what it had to assume to get there."""

from __future__ import annotations

import math
import time
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...model.run import Run
from ..options import EVERY, ReadOptions
from .builder import RawStream
from .components import IN_CONTAINERS
from .timestamps import DAY, HOUR, MINUTE, PLACEHOLDER_YEAR, Clock
from .zones import Zone, fixed_zone, in_nearest_year, in_year, observed_zone, parse_zone, to_moments, zone_of

Span = tuple[float, float]
_SLACK = 10 * MINUTE
_HALF_YEAR = 182 * DAY
_ALL_OFFSETS = (*range(-11 * HOUR, 14 * HOUR, HOUR), *(int(hours * HOUR) for hours in (5.5, 3.5, 9.5, 10.5, 5.75)))
_WALL_CLOCKS = (Clock.LOCAL, Clock.YEARLESS)


@dataclass(slots=True)
class InstallerClock:
    """What the installer's output says about time."""

    clock: Clock = Clock.NONE
    offset: int | None = None  # of the controller's zone
    host_offsets: Mapping[str, int] = field(default_factory=dict)  # from the times that commands reported


class _Choice(NamedTuple):
    zone: Zone
    reason: str
    trusted: bool = True


def correct_times(
    run: Run, raws: Sequence[RawStream], installer: InstallerClock, options: ReadOptions, saved: float
) -> None:
    """`saved` is when the files were last written, which is all there is to go by when no timestamp has a year."""
    _Corrector(run, raws, installer, options).correct(saved)


class _Corrector:
    def __init__(self, run: Run, raws: Sequence[RawStream], installer: InstallerClock, options: ReadOptions) -> None:
        self._run = run
        self._raws = raws
        self._installer = installer
        self._options = options
        self._near = 0.0
        self._assumed: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        self._offsets: dict[str | None, list[tuple[float, int]]] = defaultdict(list)
        for raw in raws:
            self._offsets[raw.stream.host] += raw.offsets

    def correct(self, saved: float) -> None:
        self._choose_year(saved)
        zoned = _union([span for raw in self._raws for span in _spans(raw, (Clock.ZONED,))])
        if self._installer.clock in _WALL_CLOCKS:
            self._correct_installer(zoned)
        run = self._run
        window = zoned if run.started is None else (run.started, run.ended or run.started)
        groups: dict[tuple[str | None, bool], list[RawStream]] = defaultdict(list)
        for raw in self._raws:
            if any(clock in _WALL_CLOCKS for _, clock in raw.clocks):
                in_container = not raw.wrapped and not raw.offsets and raw.stream.component in IN_CONTAINERS
                groups[raw.stream.host, in_container].append(raw)
        for (host, in_container), raws in groups.items():
            choice = self._choose_zone(host, in_container, raws, window)
            self._assumed[choice.zone.name, choice.reason][host or raws[0].stream.file] = None
            for raw in raws:
                self._apply(raw, choice)
        for raw in self._raws:
            self._remove_clock_offset(raw)
        for (zone, reason), subjects in self._assumed.items():
            named = ", ".join(list(subjects)[:4]) + (f" and {len(subjects) - 4} more" if len(subjects) > 4 else "")
            run.notes.append(f"Timestamps without a zone ({named}) were read as {zone}, {reason}.")

    def _choose_year(self, saved: float) -> None:
        firsts = [raw.stream.times[start] for raw in self._raws for start, _ in _rows(raw, (Clock.YEARLESS,))]
        if self._installer.clock is Clock.YEARLESS and self._run.started is not None:
            firsts.append(in_year(self._run.started, PLACEHOLDER_YEAR))
        if not firsts:
            return
        first = min(firsts)
        if max(firsts) - first > _HALF_YEAR:  # some began before a New Year and some after it
            first = min(wall for wall in firsts if wall - first > _HALF_YEAR)
        dated = sorted(self._dated_moments())
        if self._options.year:
            start = in_year(first, self._options.year)
            self._near, reason = start + _HALF_YEAR - 30 * DAY, "as --log-year says"
        elif dated:
            self._near, reason = dated[len(dated) // 2], "from the dated lines beside them"
        else:
            start = in_nearest_year(first, saved + DAY - _HALF_YEAR)
            self._near = max(saved + DAY - _HALF_YEAR, start)
            reason = "the latest year that is not in the future; --log-year sets another"
        year = time.gmtime(in_nearest_year(first, self._near)).tm_year
        self._run.notes.append(f"Timestamps without a year were read as starting in {year}, {reason}.")

    def _dated_moments(self) -> list[float]:
        if self._installer.clock in (Clock.ZONED, Clock.LOCAL) and self._run.started is not None:
            return [self._run.started]
        in_text = [raw.dated for raw in self._raws if raw.dated is not None]
        return in_text or [end for raw in self._raws for _, end in _spans(raw, (Clock.ZONED, Clock.LOCAL))]

    def _known_zone(self, host: str | None) -> _Choice | None:
        if given := self._given_zone(host):
            return given
        if observed := observed_zone(self._offsets[host]):
            return _Choice(observed, "which the host's other timestamps show")
        recorded = self._run.hosts[host].time_zone if host in self._run.hosts else None
        if recorded and (info := parse_zone(recorded)):
            return _Choice(zone_of(info), "the zone that the host reported")
        if host and host in self._installer.host_offsets:
            return _Choice(fixed_zone(self._installer.host_offsets[host]), "from the times that its commands reported")
        return None

    def _given_zone(self, host: str | None) -> _Choice | None:
        info = self._options.zones.get(host or EVERY) or self._options.zones.get(EVERY)
        return _Choice(zone_of(info), "as --log-zone says") if info else None

    def _likely_offsets(self) -> list[int]:
        seen = [offset for offsets in self._offsets.values() for _, offset in offsets]
        seen += self._installer.host_offsets.values()
        controller = [] if self._installer.offset is None else [self._installer.offset]
        return list(dict.fromkeys([*seen, *controller, 0]))

    def _choose_zone(self, host: str | None, in_container: bool, raws: list[RawStream], window: Span | None) -> _Choice:
        if known := (self._given_zone(host) if in_container else self._known_zone(host)):
            return known
        spans = [span for raw in raws for span in _spans(raw, (Clock.LOCAL,))]
        for first, last in (span for raw in raws for span in _spans(raw, (Clock.YEARLESS,))):
            spans.append((in_nearest_year(first, self._near), in_nearest_year(last, self._near)))
        likely = [0, *self._likely_offsets()] if in_container else self._likely_offsets()
        if self._installer.clock is Clock.NONE and window is None:
            # With nothing to line them up against, one host's timestamps are as good in any zone.
            alone = len({raw.stream.host for raw in self._raws}) == 1
            return _Choice(fixed_zone(likely[0]), "a guess; --log-zone sets another", trusted=alone)
        return _fit(_union(spans), window, likely)

    def _correct_installer(self, zoned: Span | None) -> None:
        run = self._run
        if run.started is None:
            return
        yearless = self._installer.clock is Clock.YEARLESS

        def dated(wall: float) -> float:
            return in_nearest_year(wall, self._near) if yearless else wall

        hosts = {raw.stream.host for raw in self._raws}
        on_the_node = run.info.installer in ("kubeadm", "nodeup") and len(hosts) == 1
        choice = self._known_zone(hosts.pop()) if on_the_node else self._given_zone(None)
        choice = choice or _fit((dated(run.started), dated(run.ended or run.started)), zoned, self._likely_offsets())
        zone = choice.zone
        self._installer.offset = zone.offset_at(dated(run.started))
        self._assumed[zone.name, choice.reason][f"the output of {run.info.installer}"] = None
        _move_run(run, lambda wall: zone.moment(dated(wall)))

    def _apply(self, raw: RawStream, choice: _Choice) -> None:
        times = raw.stream.times
        for clock in _WALL_CLOCKS:
            for start, end in _rows(raw, (clock,)):
                times[start:end] = to_moments(times[start:end], clock, choice.zone, self._near)
        raw.stream.times_trusted = choice.trusted

    def _remove_clock_offset(self, raw: RawStream) -> None:
        host = self._run.hosts.get(raw.stream.host or "")
        if host and host.clock_offset and abs(host.clock_offset) > (host.clock_uncertainty or 0):
            raw.stream.times = array("d", map(float(-host.clock_offset).__add__, raw.stream.times))


def _fit(span: Span | None, window: Span | None, likely: Sequence[int]) -> _Choice:
    """Finds the zone in which wall clock readings fall within the time of the other evidence."""
    if span is None or window is None:
        return _Choice(fixed_zone(likely[0]), "a guess; --log-zone sets another", trusted=False)
    earliest, latest = window[0] - _SLACK, window[1] + _SLACK
    fitting = [
        offset for offset in (*likely, *_ALL_OFFSETS) if span[0] - offset <= latest and span[1] - offset >= earliest
    ]
    if not fitting:
        reason = "a guess, as no zone makes them overlap the other times; --log-zone sets another"
        return _Choice(fixed_zone(likely[0]), reason, trusted=False)
    offset = fitting[0]
    # A log of many hours overlaps the run in any zone, and a short one does in some zone by chance.
    if offset in likely and any(earliest <= wall - offset <= latest for wall in span):
        return _Choice(fixed_zone(offset), "which lines them up with the other times")
    return _Choice(fixed_zone(offset), "a guess that fits the other times; --log-zone sets another", trusted=False)


def _rows(raw: RawStream, clocks: Sequence[Clock]) -> Iterator[tuple[int, int]]:
    ends = [*(row for row, _ in raw.clocks[1:]), len(raw.stream.times)]
    return ((start, end) for (start, clock), end in zip(raw.clocks, ends, strict=False) if clock in clocks)


def _spans(raw: RawStream, clocks: Sequence[Clock]) -> Iterator[Span]:
    return ((raw.stream.times[start], raw.stream.times[end - 1]) for start, end in _rows(raw, clocks))


def _union(spans: Sequence[Span]) -> Span | None:
    return (min(map(min, spans)), max(map(max, spans))) if spans else None


def _move_run(run: Run, move: Callable[[float], float]) -> None:
    results = [result for task in run.tasks for result in task.results]
    steps = [step for result in results for step in (*result.attempts, *result.items)]
    for holder in (run, *run.tasks, *results, *steps):
        for name in ("queued", "started", "ended"):
            if (wall := getattr(holder, name, None)) is not None:
                setattr(holder, name, move(wall))
    for stream in run.streams:
        stream.times = array("d", (wall if math.isnan(wall) else move(wall) for wall in stream.times))
