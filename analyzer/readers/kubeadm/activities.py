"""What kubeadm spent its time on: phases, image pulls, waits and polling loops."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from ...model.run import Activity, Level
from ...regexes import regex
from ..transcript import Line, activity_at, seconds_text, span
from .lines import PREFLIGHT_CHECK, TAG, stated_wait
from .phases import Phase

_PULL = regex(r"pulling:? (\S+)$")
_REQUEST = regex(
    r"([A-Z]{3,6}) https?://[^/\s]{1,300}(/[^\s?]{0,500})\S{0,500} +(?:(\d{3} [A-Za-z ]{1,40}?) )?in \d+ milli"
    r'|"Response" verb="(\w+)" url="https?://[^/\s]{1,300}(/[^"?]{0,500})[^"]{0,500}" status="([^"]{0,50})"'
)
_FEWEST_POLLS = 3
_NOTABLE_SECONDS = 1


def activities_of(phases: list[Phase], lines: list[Line], file: str) -> list[Activity]:
    found = [*_phases(phases), *_preflight(lines), *_pulls(lines), *_waits(lines), *_polls(lines)]
    found.sort(key=lambda pair: pair[0].number)
    return [activity_at(line, activity, file) for line, activity in found]


def _phases(phases: list[Phase]) -> Iterator[tuple[Line, Activity]]:
    names = list(dict.fromkeys(phase.name for phase in phases))
    if len(names) > 1:
        summary = f"Phases reached: {', '.join(names)}."
        yield phases[0].lines[0], Activity("phase", "kubeadm", f"up to {phases[-1].name}", summary, count=len(names))
    for phase in phases:
        if phase.started is not None and phase.ended is not None and phase.ended - phase.started >= _NOTABLE_SECONDS:
            seconds = phase.ended - phase.started
            summary = f"Phase {phase.name} took {seconds_text(seconds)}."
            yield phase.lines[0], Activity("phase", "kubeadm", phase.name, summary, seconds)


def _preflight(lines: list[Line]) -> Iterator[tuple[Line, Activity]]:
    checks = [(line, found) for line in lines if (found := PREFLIGHT_CHECK.match(line.message))]
    parts = []
    for kind, words in (("ERROR", "failed"), ("WARNING", "only warned")):
        if names := list(dict.fromkeys(found[2] for _, found in checks if found[1] == kind)):
            parts.append(f"{len(names)} {words} ({', '.join(names)})")
    if checks:
        summary = f"Preflight checks: {'; '.join(parts)}."
        yield checks[0][0], Activity("phase", "kubeadm", "preflight checks", summary, count=len(checks))


def _pulls(lines: list[Line]) -> Iterator[tuple[Line, Activity]]:
    timestamped = [(line, line.time) for line in lines if line.time is not None]
    pulls = [
        (max(0.0, ended - started), found[1], line)
        for (line, started), (_, ended) in pairwise(timestamped)
        if (found := _PULL.match(line.message))
    ]
    if pulls:
        total = sum(seconds for seconds, _, _ in pulls)
        longest, image, _ = max(pulls, key=lambda pull: pull[0])
        summary = (
            f"Image pulls took {seconds_text(total)} in all; the longest of {len(pulls)} "
            f"was {image}, with {seconds_text(longest)}."
        )
        yield pulls[0][2], Activity("image-pull", "kubeadm", "image pulls", summary, total, len(pulls))


def _waits(lines: list[Line]) -> Iterator[tuple[Line, Activity]]:
    for line in lines:
        if wait := stated_wait(line):
            subject = "The control plane" if wait.subject.startswith("All control plane") else wait.subject
            summary = f"{subject} was {'' if wait.healthy else 'still not '}healthy after {seconds_text(wait.seconds)}."
            yield line, Activity("wait", "kubeadm", subject.removeprefix("The "), summary, wait.seconds)


def _polls(lines: list[Line]) -> Iterator[tuple[Line, Activity]]:
    requests: dict[tuple[str, str], list[Line]] = {}
    complaints: dict[str, list[Line]] = {}
    timestamped_before = {
        after.number: line for line, after in pairwise(line for line in lines if line.time is not None)
    }
    for line in lines:
        if found := _REQUEST.match(line.message):
            verb, path, status = found.groups("")[:3] if found[1] else found.groups("")[3:]
            requests.setdefault((f"{verb} {path}", status), []).append(line)
        elif _is_failed_try(line):
            complaints.setdefault(line.message, []).append(line)
    for (request, status), group in requests.items():
        if len(group) >= _FEWEST_POLLS and not status.startswith("201"):
            answer = f"were answered {status}" if status else "got no answer"
            seconds = _polling_time(group, timestamped_before.get(group[0].number))
            summary = f"{len(group)} requests {request} {answer}{_over(seconds)}."
            yield group[0], Activity("poll", "kubeadm", request, summary, seconds, len(group))
    for message, group in complaints.items():
        if len(group) >= _FEWEST_POLLS:
            summary = f"{len(group)} tries{_over(span(group))} ended in: {message[:300]}"
            yield group[0], Activity("poll", "kubeadm", _topic(message), summary, span(group), len(group))


def _is_failed_try(line: Line) -> bool:
    if line.message.startswith("Static pod: "):  # an upgrade waits for the pod's hash to change
        return True
    return line.level >= Level.WARNING and bool(TAG.match(line.message)) and "It seems like" not in line.message


def _topic(message: str) -> str:
    return found[1] if (found := TAG.match(message)) else "static pod"


def _polling_time(requests: list[Line], before: Line | None) -> float | None:
    """A loop may sleep before its first request, so it began at the line before if that is about one pause away."""
    seconds, with_pause = span(requests), span([before, *requests] if before else requests)
    if seconds is None or with_pause is None:
        return None
    return with_pause if with_pause - seconds < 2 * seconds / len(requests) else seconds


def _over(seconds: float | None) -> str:
    return "" if seconds is None else f" over {seconds_text(seconds)}"
