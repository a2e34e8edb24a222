"""Says which component wrote a line: from the program's name, the pod's path or the words themselves."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache

from ...model.components import UNKNOWN as UNKNOWN
from ...model.components import Component, components
from ...regexes import regex
from .records import Format, Record


def _names(wanted: Callable[[Component], object]) -> tuple[str, ...]:
    return tuple(name for each in components().values() if wanted(each) for name in each.names if "*" not in name)


KNOWN = _names(lambda _: True)
IN_CONTAINERS = _names(lambda component: component.pods and not component.units)
STATIC_PODS = _names(lambda component: component.static_pod)
_SERVICES = _names(lambda component: component.units)
_ALIASES = {alias: name for component in components().values() for alias, name in component.aliases.items()}
# Programs that only start another, whose lines then carry their name.
_LAUNCHERS = frozenset(("", "sh", "bash", "env", "hyperkube", "kubelet-wrapper", "rkt", "podman", "docker"))
_NAMES = regex(rf"(?<![a-z])({'|'.join(sorted([*KNOWN, *_ALIASES], key=len, reverse=True))})(?![a-z])")
_POD_PATH = regex(r"/[^/_]+_(?P<pod>[^/_]+)_[^/_]+/(?P<container>[^/]+)/(?P<restart>\d{1,9})\.log[^/]*$")
_CONTAINER_LINK = regex(r"/(?P<pod>[^/_]+)_[^/_]+_(?P<container>[^/_]+)-[0-9a-f]{64}\.log[^/]*$")
_UNIT = regex(r"(?:[A-Z][a-z]+ (?:to start |for )?)?([\w@.\\-]{1,200})\.service\b")
_SNAP = regex(r"[A-Z][a-z]+ (?:to start )?Service for snap application ([\w-]{1,100}\.[\w-]{1,100})")
_DESCRIPTIONS = regex(r"(?:Start|Stopp|Finish|Reload|Failed to start)\w* (.{1,200})")
_UNIT_WORDS = {"Docker Application Container Engine": "docker", "CRI Interface for Docker": "cri-dockerd"}

# Only what no other component prints: source files of shared libraries are left out.
_SIGNS = {
    "kubelet": r"kubelet\.go:(?:[4-9]|\d\d)\d\d\]|"
    r"(?:kubelet_\w+|kuberuntime_\w+|pod_workers|eviction_manager|container_manager_linux|cpu_manager|"
    r"remote_runtime|remote_image|volume_manager|cadvisor_stats_provider|cri_stats_provider|status_manager|"
    r"docker_service|topology_manager|image_gc_manager|prober|cni)\.go:|"
    r"\S+ .{0,40}(?:[Ff]ailed to (?:run Kubelet|load [Kk]ubelet|construct kubelet|parse kubelet)|Kubelet version)",
    "kube-apiserver": r"(?:genericapiserver|storage_rbac|storage_scheduling|apf_controller|cacher|available_controller|"
    r"crd_finalizer|autoregister_controller|customresource_\w+|naming_controller|storage_decorator)\.go:|"
    r"\S+ (?:external host was not specified|quota admission added|Loaded \d+ \w+ admission|Adding GroupVersion|"
    r'Trace\[\d+\]: "(?:Create|Get|List|Update|Patch|Delete|GuaranteedUpdate)|apiserver received an error)',
    "kube-controller-manager": r"(?:controllermanager|node_lifecycle_controller|garbagecollector|range_allocator|"
    r"replica_set|resource_quota_monitor|attach_detach_controller)\.go:",
    "kube-scheduler": r'(?:schedule_one|scheduling_queue)\.go:|\S+ "?Starting Kubernetes Scheduler',
    "kube-proxy": r"(?:proxier|server_others|conntrack)\.go:",
}
_KLOG_SIGN = regex("|".join(f"({pattern})" for pattern in _SIGNS.values()))
_KLOG_SIGN_OWNERS = tuple(_SIGNS)
_CALICO_NODE = regex(r"\[\d{1,10}\] (?:felix|startup|confd|tunnel-ip-allocator|monitor-addresses)/\w+\.go \d")
_LOGRUS_SIGNS = (
    ("kube-vip", regex(r"kube-vip\.io|Kube-vip")),
    ("crio", regex(r"CRI-O|name=/runtime\.v1")),
    ("docker", regex(r"Docker daemon|graphdriver|Loading containers|libcontainerd|API listen on")),
    ("containerd", regex(r"starting containerd|io\.containerd\.|RunPodSandbox for|PullImage |cni during init")),
)


def named_in(text: str) -> str | None:
    """The component that a file's name, a command or a heading mentions."""
    names = [_ALIASES.get(name, name) for name in _NAMES.findall(text[:300].lower())]
    return "audit" if "audit" in names else names[-1] if names else None


def pod_of(location: str) -> tuple[str, str, int | None] | None:
    """The pod, the container and its restart count, for a file that the kubelet named."""
    tail = "/" + "/".join(location.rsplit("/", 3)[-3:])
    if found := _POD_PATH.search(tail):
        return found["pod"], found["container"], int(found["restart"])
    if found := _CONTAINER_LINK.search(tail):
        return found["pod"], found["container"], None
    return None


@lru_cache(maxsize=256)
def of_program(program: str, unit: str) -> str | None:
    """None where the name says nothing of who wrote the line."""
    if unit.endswith(".service") and (name := _unit_name(unit)) in KNOWN and (program in _LAUNCHERS or "etcd" in name):
        return name
    name = program.rpartition("/")[2].removesuffix(".service").removesuffix(".sh")
    return None if name in _LAUNCHERS else _unit_name(name)


def of_systemd_line(text: str, unit: str) -> str:
    """The unit that systemd speaks of. Before version 251 it starts and stops units by their description."""
    if unit.endswith(".service"):
        return _unit_name(unit)
    if found := _UNIT.match(text) or _SNAP.match(text):
        return _unit_name(found[1])
    found = _DESCRIPTIONS.match(text)
    if not found or re.search(r"libcontainer|\.(?:slice|scope|mount|socket)|[Ss]lice|Socket", text[:300]):
        return "systemd"
    described = (name for words, name in _UNIT_WORDS.items() if found[1].startswith(words))
    return next(described, None) or (name if (name := named_in(found[1])) in _SERVICES else "systemd")


def _unit_name(unit: str) -> str:
    """snapd runs an application as the unit snap.SNAP.APP.service, which logs as SNAP.APP."""
    name = unit.removesuffix(".service").removeprefix("snap.")
    parts = [name, *(part.removeprefix("daemon-") for part in reversed(name.split(".")))] if "." in name else [name]
    return next((known for part in parts if (known := _ALIASES.get(part, part)) in KNOWN), name)


def of_klog_text(text: str) -> str | None:
    found = _KLOG_SIGN.match(text, 0, 400)
    return _KLOG_SIGN_OWNERS[found.lastindex - 1] if found and found.lastindex else None


def of_content(record: Record) -> str | None:
    if record.format is Format.KLOG:
        return of_klog_text(record.text)
    if record.format is Format.LOGRUS:
        return next((name for name, sign in _LOGRUS_SIGNS if sign.search(record.text, 0, 300)), None)
    if record.format is Format.OTHER and _CALICO_NODE.match(record.text):
        return "calico-node"
    return {Format.ETCD: "etcd", Format.AUDIT: "audit"}.get(record.format)
