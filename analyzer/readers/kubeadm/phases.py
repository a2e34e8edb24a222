"""Divides kubeadm's output into its phases and times them."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from ...model.run import Level
from ...regexes import regex
from ..transcript import Line
from .lines import FAILED_PHASE, PREFLIGHT_CHECK, TAG, stated_wait

_PHASES = regex(
    r"preflight|certs|kubeconfig|control-plane|etcd|kubelet-start|wait-control-plane|upload-config|upload-certs"
    r"|mark-control-plane|bootstrap-token|kubelet-finalize|discovery|check-etcd|download-certs|control-plane-join"
    r"|kubelet-wait|upgrade(?:/.+)?|reset"
)
_OTHER_NAMES = {
    "certificates": "certs",
    "controlplane": "control-plane",
    "uploadconfig": "upload-config",
    "markmaster": "mark-control-plane",
    "bootstraptoken": "bootstrap-token",
    "addons": "addon",
    "config/images": "images pull",
}
_CHECKS = ("kubelet-check", "api-check", "control-plane-check")
_WAITING = ("preflight", "discovery", "wait-control-plane", "kubelet-start", "kubelet-wait", "upgrade/staticpods")
_UNTIMED_WAIT = regex(r"can take up to|Initial timeout of|Waiting for the kubelet")
_FEWEST_TIMESTAMPS = 3


@dataclass(slots=True)
class Phase:
    name: str
    lines: list[Line] = field(default_factory=list)
    started: float | None = None
    ended: float | None = None


def is_verbose(lines: list[Line]) -> bool:
    """Without -v, kubeadm timestamps a warning or two at its start and nothing after."""
    return sum(line.time is not None and line.level is Level.INFO for line in lines) >= _FEWEST_TIMESTAMPS


def split_phases(lines: list[Line], closing: list[Line], command: str) -> list[Phase]:
    phases: list[Phase] = []
    before: list[Line] = []
    for line in lines:
        current = phases[-1].name if phases else ""
        name = _phase_of(line, current)
        if name and name != current:
            phases.append(Phase(name, [] if phases else before))
        if line.level is not Level.UNMARKED:
            (phases[-1].lines if phases else before).append(line)
    if not phases and before:
        phases.append(Phase(command or "kubeadm", before))
    _name_failing_phase(phases, closing, command or "kubeadm")
    if is_verbose(lines):
        _time_phases(phases, lines)
    return phases


def _phase_of(line: Line, current: str) -> str:
    if PREFLIGHT_CHECK.match(line.message) and not current:
        return "preflight"
    found = TAG.match(line.message)
    if not found:
        return "wait-control-plane" if line.message.startswith("Unfortunately, ") and not current else ""
    tag = found[1]
    if "aiting for the kubelet to boot up" in line.message or (tag in _CHECKS and not current):
        return "wait-control-plane"
    if tag in _CHECKS and current in ("control-plane", "etcd") and not line.is_klog:
        return "wait-control-plane"
    if current.startswith("upgrade") and not tag.startswith(("upgrade", "preflight")):
        return ""  # an upgrade borrows the steps of init
    return tag if _PHASES.fullmatch(tag) else _OTHER_NAMES.get(tag, "")


def _name_failing_phase(phases: list[Phase], closing: list[Line], unnamed: str) -> None:
    """The closing error names the phase exactly, and may name one that printed nothing."""
    named = next(((line, found[1]) for line in closing if (found := FAILED_PHASE.search(line.message))), None)
    if not named or not phases:
        return
    line, name = named
    last = phases[-1]
    if name == "preflight" and any("identity of the API Server" in line.message for line in closing):
        name = "preflight (discovery)"
    if last.name == unnamed or last.name in name or last.name in ("wait-control-plane", "discovery"):
        last.name = name
    else:
        phases.append(Phase(name, [line]))


def _time_phases(phases: list[Phase], lines: list[Line]) -> None:
    times = [line.time for line in lines if line.time is not None]
    latest = phases[0].started = times[0]
    for phase, following in pairwise(phases):
        latest = max([latest, *(line.time for line in phase.lines if line.time is not None)])
        first = next((line for line in following.lines if line.time is not None), None)
        # A phase's heading has no timestamp. The silence around it belongs to the side that waits for something.
        if first and first.time is not None and (first is following.lines[0] or phase.name in _WAITING):
            latest = max(latest, first.time)
        phase.ended = following.started = latest
    phases[-1].ended = _end_of_last(phases[-1], max(latest, times[-1]))


def _end_of_last(phase: Phase, last_timestamp: float) -> float | None:
    """No timestamp follows a wait that fails. It ended when kubeadm says, or at a time that is not known."""
    without_timestamp = list(takewhile(lambda line: line.time is None, reversed(phase.lines)))
    waits: dict[str, float] = {}  # the checks under one tag run side by side
    for line in without_timestamp:
        if wait := stated_wait(line):
            tag = line.message.partition("]")[0]
            waits[tag] = max(wait.seconds, waits.get(tag, 0))
    if not waits and any(_UNTIMED_WAIT.search(line.message) for line in without_timestamp):
        return None
    return last_timestamp + sum(waits.values())
