"""Decides whether etcd was slow, from its own warnings and kube-apiserver's traces, and which tasks waited for it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from ..knowledge.signatures import conclude
from ..model.components import component_of
from ..model.findings import Evidence, Finding
from ..model.run import Level, LogMessage, Run, SlowRequest
from ..model.tasks import is_task
from ..wording import duration, listed
from . import patterns
from .intervals import Interval, covered_seconds, merged
from .log_search import LoggedTime, logged_times
from .results import Reason
from .steps import Kind, Step, costs_by_role

# Every etcd hiccups now and then. These tell a slow one: see _is_slow.
LONG_STALL = 1.0
FREEZE = 10.0
BURST_GAP = 60.0
BURST_SECONDS = 5.0
BURST_DENSITY = 0.1
LEAST_STALLS = 3
MANY_STALLS = 10
LEAST_REQUESTS = 5
COSTLY_SHARE = 0.03  # of the run, as is the next
STALLED_SHARE = 0.25
COSTLY_SECONDS = 120.0
MARGIN = 60.0  # around the run, for clocks that were not corrected

TRACE_ADVICE = (
    'Or, to see which API requests wait, set `kube_kubeadm_apiserver_extra_args: {v: "2"}`; '
    "by default kube-apiserver writes no traces."
)


def etcd_reasons(run: Run, steps: Sequence[Step], floor: float) -> list[Reason]:
    streams = [stream for stream in run.streams if component_of(stream.component).id == "etcd"]
    guessed = {stream.file for stream in run.streams if not stream.times_trusted}
    warnings = [
        each
        for each in logged_times(streams, _read_sign)
        if _in_run(run, each.evidence.time) or each.evidence.file in guessed
    ]
    requests = [each for each in run.slow_requests if _in_run(run, each.time) or each.file in guessed]
    proof = [each for each in warnings if not patterns.ETCD_REQUEST_FAILED.search(each.evidence.text)]
    in_etcd = [each for each in requests if (each.etcd_seconds or 0.0) >= each.seconds / 2]
    stalls = _stalls([(each.evidence.time, each.seconds) for each in proof])
    request_stalls = _stalls([(each.time, each.etcd_seconds or 0.0) for each in in_etcd])
    by_warnings = _is_slow(stalls)
    by_requests = len(in_etcd) >= LEAST_REQUESTS and _is_slow(request_stalls)
    if not run.tasks or run.status == "failed":
        # Logs that come alone, or with a failure, were not picked at random: less is telling.
        records = sum(len(stream.message_ids) for stream in streams)
        by_warnings |= len(stalls) >= LEAST_STALLS and len(proof) >= max(LEAST_REQUESTS, records / 4)
    if not run.tasks:
        by_requests |= len(in_etcd) >= LEAST_REQUESTS
    if not (by_warnings or by_requests):
        return _other_slow_requests(requests)
    if not by_warnings:
        warnings, stalls = [], request_stalls
    timed = all(each.evidence.time is not None for each in warnings) and all(each.time is not None for each in in_etcd)
    reason = _reason(warnings, requests, stalls, steps if timed else (), floor)
    files = {each.evidence.file for each in warnings} or {each.file for each in in_etcd}
    if timed and steps and not files & guessed and not _mattered(reason.finding, proof, stalls, steps):
        summary = f"{reason.finding.summary} That is too little to have slowed the run."
        return [Reason(replace(reason.finding, kind="etcd-warnings", severity="info", summary=summary), decided=True)]
    return [reason]


def _mattered(finding: Finding, proof: list[LoggedTime], stalls: list[Interval], steps: Sequence[Step]) -> bool:
    """On a busy machine etcd complains along with everything else, without being what the run waits for."""
    run_seconds = sum(step.seconds for step in steps)
    return (
        (finding.seconds or 0.0) >= min(COSTLY_SHARE * run_seconds, COSTLY_SECONDS)
        or covered_seconds(stalls) >= STALLED_SHARE * run_seconds
        or any(warning.seconds >= FREEZE for warning in proof)
    )


def _read_sign(message: LogMessage) -> tuple[str, re.Match[str]] | None:
    if message.level >= Level.UNMARKED:
        for sign in patterns.ETCD_SIGNS:
            if match := sign.pattern.search(message.text):
                return sign.name, match
    return None


def _in_run(run: Run, time: float | None) -> bool:
    if time is None or run.started is None or run.ended is None:
        return True
    return run.started - MARGIN <= time <= run.ended + MARGIN


def _stalls(delays: Sequence[tuple[float | None, float]]) -> list[Interval]:
    """One stall makes every member and request complain, so delays that overlap count once."""
    ends = [time if time is not None else number * BURST_GAP / 2 for number, (time, _) in enumerate(delays)]
    return merged((end - seconds, end) for end, (_, seconds) in zip(ends, delays, strict=True))


def _is_slow(stalls: Sequence[Interval]) -> bool:
    lengths = [end - start for start, end in stalls]
    if max(lengths, default=0.0) >= FREEZE or sum(length >= LONG_STALL for length in lengths) >= MANY_STALLS:
        return True
    first, stalled, long_ones = 0, 0.0, 0
    for last, length in enumerate(lengths):
        stalled, long_ones = stalled + length, long_ones + (length >= LONG_STALL)
        while stalls[last][0] - stalls[first][1] > BURST_GAP:
            stalled, long_ones = stalled - lengths[first], long_ones - (lengths[first] >= LONG_STALL)
            first += 1
        dense = stalled >= max(BURST_SECONDS, BURST_DENSITY * BURST_GAP) and last - first + 1 >= LEAST_STALLS
        if dense or long_ones >= LEAST_STALLS:
            return True
    return False


def _reason(
    warnings: list[LoggedTime], requests: list[SlowRequest], stalls: list[Interval], steps: Sequence[Step], floor: float
) -> Reason:
    by_sign: dict[str, list[LoggedTime]] = {}
    for warning in sorted(warnings, key=lambda warning: -warning.seconds):
        by_sign.setdefault(warning.name, []).append(warning)
    signs = [by_sign[name] for name in dict.fromkeys(sign.name for sign in patterns.ETCD_SIGNS) if name in by_sign]
    evidence = [
        replace(like[0].evidence, count=sum(each.evidence.host == like[0].evidence.host for each in like))
        for like in signs
    ]
    hosts = sorted({warning.evidence.host for warning in warnings if warning.evidence.host})
    sentences = []
    if signs:
        counts = [
            f"{len(like)} {like[0].name}{'s' * (len(like) > 1)} (up to {duration(like[0].seconds)})" for like in signs
        ]
        sentences.append(f"etcd was slow{f' on {listed(hosts)}' if hosts else ''}: it logged {listed(counts)}.")
    if requests:
        sentences.append(("" if signs else "etcd was slow. ") + _describe(requests))
        longest = sorted(requests, key=lambda request: -(request.etcd_seconds or 0.0))
        evidence += [_cite(request) for request in longest[: 1 if signs else 3]]
    ends = [end for _, end in stalls]
    delays = {id(step): _delay(step, stalls, ends) for step in steps}
    costs = costs_by_role(steps, lambda step: delays[id(step)])
    seconds = sum(delays.values())
    role = max(costs, key=costs.__getitem__, default=None)
    if seconds >= LONG_STALL:
        worst = max(steps, key=lambda step: delays[id(step)])
        sentences.append(f'Tasks waited an estimated {duration(seconds)} for it, most of all "{worst.task.label}".')
    advice = conclude("etcd-slow-disk").next_steps(listed(hosts) or "an etcd node") + [TRACE_ADVICE] * (not requests)
    finding = Finding("etcd-slow", "warning", " ".join(sentences), role, hosts, evidence, advice, seconds or None)
    return Reason(finding, {name: cost for name, cost in costs.items() if cost >= floor}, decided=True)


def _delay(step: Step, stalls: list[Interval], ends: list[float]) -> float:
    """A task that ended while etcd still stood was not waiting for it."""
    task = step.task
    if step.kind not in (Kind.OTHER, Kind.WAIT) or task.started is None:
        return 0.0
    if not (task.module in patterns.API_MODULES if task.module else is_task(task, "calls_the_api")):
        return 0.0
    within = stalls[bisect_right(ends, task.started) : bisect_right(ends, task.started + step.seconds)]
    return sum(end - max(start, task.started) for start, end in within)


def _describe(requests: Sequence[SlowRequest]) -> str:
    longest = max(requests, key=lambda request: request.seconds)
    told = [request for request in requests if request.etcd_seconds is not None]
    sentence = f"kube-apiserver reported {len(requests)} slow requests, the longest {duration(longest.seconds)}"
    if not told or not longest.seconds:
        return f"{sentence}."
    share = sum(request.etcd_seconds or 0.0 for request in told) / (sum(request.seconds for request in told) or 1.0)
    which = "they" if len(told) == len(requests) else f"the {len(told)} that show their steps"
    return f"{sentence}; {which} spent {share:.0%} of their time in etcd."


def _cite(request: SlowRequest) -> Evidence:
    total = re.search(r"total time: [^)]{1,30}", request.text)
    focus = total[0] if total else ""
    return Evidence(request.file, request.line, request.host, request.text, focus, "kube-apiserver", request.time)


def _other_slow_requests(requests: Sequence[SlowRequest]) -> list[Reason]:
    if len(requests) < LEAST_REQUESTS:
        return []
    evidence = [_cite(request) for request in sorted(requests, key=lambda request: -request.seconds)[:3]]
    advice = ["Read the longest step of each trace: an admission webhook or a very large list is the usual one."]
    hosts = sorted({request.host for request in requests if request.host})
    return [Reason(Finding("slow-requests", "info", _describe(requests), None, hosts, evidence, advice))]
