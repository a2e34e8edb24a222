"""How each line of a log stands to a failure. A line counts for lasting, never for merely overlapping in time."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..model.run import Level
from .component_logs import ComponentLog, Observation
from .phrasing import sounds_troubled
from .records import Exited, LogEvent, Timing

QUIET_SECONDS = 30.0  # a message that has been silent this long has stopped
PERSISTENT_SECONDS = 25.0
SLACK_SECONDS = 60.0
LOOK_BACK_SECONDS = 3600.0
REPEATING = 3
# systemd restarts within seconds, and the kubelet within five minutes.
UNIT_PAUSE_SECONDS = 60
CONTAINER_PAUSE_SECONDS = 330

PeerKey = tuple[str, str]


class Period(NamedTuple):
    """When the failed task ran. Without one, each log is judged at its own end."""

    start: float | None = None
    end: float | None = None
    last_retry_end: float | None = None
    exact: bool = False  # the logs were fetched for this run, so they reach to its end


@dataclass(slots=True)
class _Extent:
    """When and how often a signature matched in one log, whatever the wording."""

    first: float = math.inf
    last: float = -math.inf
    count: int = 0


def events_in(
    log: ComponentLog, period: Period, peers: Collection[PeerKey] = (), baseline: Collection[PeerKey] = ()
) -> Iterator[LogEvent | Exited]:
    """`peers` and `baseline` hold what healthy hosts and earlier runs logged."""
    if not (log.times_trusted and period.start is not None and math.isfinite(log.span[1])):
        period = Period()
    horizon, extents = _horizon(log, period), _extents(log)
    for seen in log.observations:
        signature = seen.match.signature if seen.match else None
        extent = extents[signature.id] if signature else _Extent(seen.first, seen.last, seen.count)
        if signature and (signature.kind == "noise" or extent.count < signature.repeats):
            continue
        timing = _timing(seen, extent, period, horizon)
        if timing is None:
            continue
        familiar = bool(baseline) and seen.peer_key in baseline
        event = LogEvent(
            seen.evidence(period.end),
            log.place,
            timing,
            seen.level,
            seen.match,
            gravity=seen.level + min(math.log2(seen.count), 4) / 5,
            since=seen.first if seen.timed else None,
            persistent=bool(seen.crashes) or seen.message.recurs or _is_persistent(log, extent),
            routine=familiar or (bool(peers) and seen.peer_key in peers),
            doubted=familiar or _began_afterwards(seen, period),
        )
        yield event
        if seen.crashes:
            yield Exited(event, _is_looping(seen, horizon))


def _timing(seen: Observation, extent: _Extent, period: Period, horizon: float) -> Timing | None:
    """None for a line that has no bearing on the failure."""
    if _was_cleared(seen, period):
        return None
    if seen.crashes:
        return Timing.EXIT_ERROR
    if _was_answered(seen, period):
        return None
    signature = seen.match.signature if seen.match else None
    states_cause = signature is not None and signature.kind == "cause"
    wordy = signature is None or signature.kind == "hint"
    if wordy and seen.level < Level.WARNING and not sounds_troubled(seen.text):
        return None
    if seen.level <= Level.WARNING and extent.count < REPEATING and seen.log.went_on_after(seen):
        timing = Timing.PASSED
    elif _is_lasting(seen, extent, horizon):
        return Timing.LASTING
    else:
        timing = Timing.ENDED if seen.count >= REPEATING else Timing.PASSING
    before = period.start - SLACK_SECONDS - seen.last if period.start is not None and seen.timed else 0
    if (signature and signature.transient) or before > (LOOK_BACK_SECONDS if states_cause else 0):
        return None
    return min(timing, Timing.ENDED) if before > 0 else timing


def _horizon(log: ComponentLog, period: Period) -> float:
    """The moment at which a message must still be current. An excerpt may end before the failure does."""
    last = log.span[1]
    if period.start is None:  # a pod's file is no excerpt, so its silence counts
        return max(last, log.node_span[1]) if log.node_span else last
    if period.end is not None and period.exact:
        return period.end
    return max(period.start, min(last, period.end or last))


def _extents(log: ComponentLog) -> dict[str, _Extent]:
    extents: dict[str, _Extent] = {}
    for seen in log.observations:
        if seen.match:
            extent = extents.setdefault(seen.match.signature.id, _Extent())
            extent.first, extent.last = min(extent.first, seen.first), max(extent.last, seen.last)
            extent.count += seen.count
    return extents


def _was_cleared(seen: Observation, period: Period) -> bool:
    """Whether the process had got past the message by the time the task failed."""
    cleared = seen.log.cleared_at(seen)
    return cleared is not None and not (period.end is not None and seen.first <= period.end < cleared)


def _was_answered(seen: Observation, period: Period) -> bool:
    answered = seen.log.answered_at(seen)
    return answered is not None and (period.end is None or answered <= period.end)


def _is_lasting(seen: Observation, extent: _Extent, horizon: float) -> bool:
    if not seen.timed:
        return seen.stream is seen.log.streams[-1] and len(seen.stream.lines) - seen.row <= max(10, seen.row // 2)
    gap = (extent.last - extent.first) / (extent.count - 1) if extent.count > 2 else 0.0
    return extent.last >= horizon - max(QUIET_SECONDS, 2.5 * gap)


def _is_persistent(log: ComponentLog, extent: _Extent) -> bool:
    if not math.isfinite(extent.last):
        return extent.count >= REPEATING
    first, last = log.node_span or log.span
    return extent.count >= 2 and extent.last - extent.first >= min(PERSISTENT_SECONDS, (last - first) / 2)


def _began_afterwards(seen: Observation, period: Period) -> bool:
    if period.end is None or period.last_retry_end is None or not seen.timed:
        return False
    # In an excerpt taken afterwards, a crash loop's first line is not its beginning.
    return seen.first > period.last_retry_end + SLACK_SECONDS and seen.log.span[0] <= period.end


def _is_looping(seen: Observation, horizon: float) -> bool:
    log, restarts = seen.log, seen.stream.container_restart
    # The last life may have only just begun.
    if not any(life.last_word is not None for _, life in log.lives[-2:]) or log.lives[-1][1].stopped:
        return False
    pause = UNIT_PAUSE_SECONDS if restarts is None and not log.backed_off else CONTAINER_PAUSE_SECONDS
    repeated = log.backed_off or bool(restarts) or seen.crashes > 1
    return repeated and log.cleared_at(seen) is None and not -math.inf < seen.last < horizon - pause
