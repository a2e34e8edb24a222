"""Ties a long task to what the kubelet and the runtime did meanwhile: image pulls and crash-loop back-offs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ..model.components import component_of
from ..model.findings import Finding
from ..model.run import LogMessage, Run
from ..wording import duration, listed
from . import patterns
from .intervals import Interval, covered_seconds
from .log_search import LoggedTime, Reader, logged_times
from .results import Reason
from .steps import Kind, Step

LEAST_SECONDS = 10.0  # the kubelet's first back-off; pulls this short are ordinary too
PULL_IMAGES = ("runtime", "kubelet")


def pod_reasons(run: Run, steps: Sequence[Step], floor: float) -> list[Reason]:
    least = max(floor, LEAST_SECONDS)
    long_steps = [step for step in steps if step.seconds > least and step.kind in (Kind.OTHER, Kind.WAIT)]
    long_steps = [step for step in long_steps if not step.task.module or step.task.module in patterns.API_MODULES]
    if not long_steps:
        return []
    streams = [
        stream for stream in run.streams if component_of(stream.component).id in PULL_IMAGES and stream.times_trusted
    ]
    pulls = [
        (each, (end - each.seconds, end))
        for each, end in _timed(logged_times(streams, _reader(*patterns.IMAGE_PULLED)))
    ]
    kubelets = [stream for stream in streams if stream.component == "kubelet"]
    # The kubelet repeats the line all through a back-off, so each stands for the few seconds before it.
    back_offs = [
        (each, (end - LEAST_SECONDS, end))
        for each, end in _timed(logged_times(kubelets, _reader(*patterns.CRASH_BACK_OFF)))
    ]
    reasons = []
    for step in long_steps:
        seen, seconds = _during(step, pulls)
        if seconds > least:
            what = f"the nodes pulled {listed(_names(seen))}"
            advice = "Let the download role fetch these images beforehand. " + patterns.MIRROR_ADVICE
            reasons.append(_reason("slow-image-pull", step, seen, seconds, what, advice))
        seen, seconds = _during(step, back_offs)
        if seconds > 2 * least:
            what = f"the kubelet held back {listed(_names(seen))} after crashes"
            advice = "Find why it exits: read its log under /var/log/pods on that node."
            reasons.append(_reason("crash-loop-wait", step, seen, seconds, what, advice))
    return reasons


def _reader(word: str, pattern: re.Pattern[str]) -> Reader:
    def read(message: LogMessage) -> tuple[str, re.Match[str]] | None:
        match = pattern.search(message.text) if word in message.text else None
        return (match["name"], match) if match else None

    return read


def _timed(seen: Iterable[LoggedTime]) -> list[tuple[LoggedTime, float]]:
    return [(each, each.evidence.time) for each in seen if each.evidence.time is not None]


def _during(step: Step, seen: Sequence[tuple[LoggedTime, Interval]]) -> tuple[list[LoggedTime], float]:
    """What ended on the task's hosts while it ran, the longest first, and how much of the task that covers."""
    start = step.task.started or 0.0
    hosts = {None, *(result.delegate or result.host for result in step.task.results)}
    inside = [
        (each, span) for each, span in seen if start < span[1] <= start + step.seconds and each.evidence.host in hosts
    ]
    seconds = covered_seconds((max(start, span[0]), span[1]) for _, span in inside)
    return sorted((each for each, _ in inside), key=lambda each: -each.seconds), seconds


def _names(seen: Sequence[LoggedTime]) -> list[str]:
    return list(dict.fromkeys(each.name for each in seen))


def _reason(kind: str, step: Step, seen: list[LoggedTime], seconds: float, what: str, advice: str) -> Reason:
    task = step.task
    summary = f'"{task.label}" took {duration(step.seconds)}; for {duration(seconds)} of it {what}.'
    hosts = sorted({each.evidence.host for each in seen if each.evidence.host})
    evidence = [next(each.evidence for each in seen if each.name == name) for name in _names(seen)[:3]]
    finding = Finding(kind, "warning", summary, task.role, hosts, evidence, [advice], seconds)
    return Reason(finding, {task.role: seconds} if task.role else {})
