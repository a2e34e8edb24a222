"""Reads what components say of themselves as they start: where they listen, and how they are set."""

from __future__ import annotations

from collections.abc import Iterator

from ..model.findings import Evidence
from ..model.run import Level
from ..regexes import regex
from .component_logs import ComponentLog
from .records import Listens, LogEvent, Registration, Setting, Timing

_PEER_ADDRESS = regex(r"https?://\[?([\w.:-]{1,253}?)\]?:23[78]\d")
_WORD = regex(r"(\w+)")
# By component: the setting's name, the line that gives it, and the values in the line's first group.
_SETTINGS = {
    "etcd": (
        ("listens-at", regex(r"(?:listen-peer-urls=|listening for peers on )(\S{1,300})"), _PEER_ADDRESS),
        (
            "advertises",
            regex(r"(?:initial-advertise-peer-urls=|initial advertise peer URLs = )(\S{1,300})"),
            _PEER_ADDRESS,
        ),
        (
            "members",
            regex(r"(?:initial-cluster=|initial cluster = |ETCD_INITIAL_CLUSTER\b.{1,20}?)(\S{1,2000})"),
            _PEER_ADDRESS,
        ),
        ("has-data", regex(r"(already initialized|from store)"), _WORD),
    ),
    "kubelet": (("cgroup-driver", regex(r'CgroupDriver"?:"?(\w+)'), _WORD),),
    "runtime": (
        (
            "systemd-cgroup",
            regex(r"[Ss]tart(?:ing)? cri plugin.*?(SystemdCgroup.*)"),
            regex(r'SystemdCgroup\\{0,3}"?:(true|false)'),
        ),
    ),
}
_SERVING = regex(r"Serving securely on \[?(?P<address>[\w.:]{0,60}?)\]?:(?P<port>\d{1,5})")
_REGISTRATION = regex(
    r'(?P<outcome>Successfully registered|Unable to register) node(?:.*? node=| )"?(?P<node>[\w.-]{1,253})"?(?:$| with)'
)


def announcements_in(log: ComponentLog) -> Iterator[object]:
    for name, line, value in _SETTINGS.get(log.place.component, ()):
        if (latest := log.latest(line)) and (values := value.findall(latest[1][1])):
            yield Setting(_log_event(log, latest[0]), name, frozenset(values))
    if log.place.component == "kube-apiserver" and log.is_steady and (latest := log.latest(_SERVING)):
        yield Listens(_log_event(log, latest[0]), latest[1]["address"], int(latest[1]["port"]))
    if log.place.component == "kubelet" and (latest := log.latest(_REGISTRATION)):
        evidence, found = latest
        yield Registration(_log_event(log, evidence), found["node"], found["outcome"].startswith("Success"))


def _log_event(log: ComponentLog, evidence: Evidence) -> LogEvent:
    return LogEvent(evidence, log.place, Timing.LASTING, Level.INFO)
