"""The values in a rendered file that the component which reads it will reject."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ...module_utils.state.unapplied import OF_KUBEADM
from ..checkout.documents import entries
from .accepted import Field, ip_range, parses, quantity, rules_for, seconds, tables
from .dry_run.expressions import PLACEHOLDER
from .dry_run.scope import Host
from .faults import Fault, setting_fault, shown
from .line_formats import entries_of
from .templates import Rendered

_COMPONENTS = {
    "KubeletConfiguration": "kubelet", "KubeProxyConfiguration": "kube-proxy", "etcd.env": "etcd",
    "containerd": "containerd", "Corefile": "CoreDNS",
}  # fmt: skip
_SIGNALS = re.compile(
    r"(?:memory|allocatableMemory|pid)\.available|(?:node|image|container)fs\.(?:available|inodesFree)"
)
_CGROUPS = {"kube-reserved": "kubeReservedCgroup", "system-reserved": "systemReservedCgroup"}
_MOST_NODE_BITS = 16
_MOST_SERVICES = 2**20

# Among values that are each well formed: the field at fault, what it must be, and all the fields that take part.
Conflict = tuple[str, str, list[str]]


def documents_of(rendered: Rendered) -> Iterator[tuple[str, dict[str, Field]]]:
    """Each document that has rules, with its kind and its known fields by their paths."""
    if plain := entries_of(rendered):
        yield plain[0], {path: Field(text, "str", line) for path, text, line in plain[1]}
    for document in rendered.documents:
        kind = entries(document).get("kind", (0, None))[1]
        if kind and kind.id == "scalar" and rules_for(kind.value):
            yield kind.value, dict(_fields(document, ""))


def _fields(node: Any, path: str) -> Iterator[tuple[str, Field]]:
    """Of two equal keys the last counts. kubeadm's list of flags is read as the mapping that it once was."""
    type = node.tag.rpartition(":")[2]
    if type != "null" and not (node.id == "scalar" and (PLACEHOLDER in node.value or not node.value)):
        yield path, Field(node.value if node.id == "scalar" else "", type, node.start_mark.line)
    inner = {key: value for key, (_, value) in entries(node).items()}
    for number, item in enumerate(node.value if node.id == "sequence" else ()):
        flag = {key: value for key, (_, value) in entries(item).items()} if path.endswith("/extraArgs") else {}
        inner |= {str(flag["name"].value): flag["value"]} if flag.keys() >= {"name", "value"} else {str(number): item}
    for key, value in inner.items():
        yield from _fields(value, f"{path}/{key}" if path else key)


def rejected_values(rendered: Rendered, kind: str, fields: dict[str, Field]) -> Iterator[Fault]:
    host = rendered.step.scope.host
    wrong = [
        (path, expected, [path])
        for path, field in fields.items()
        if rendered.line(field.line).reads
        for pattern, holds, expected in rules_for(kind)
        if pattern.fullmatch(path) and not holds(field)
    ]
    texts = {path: field.text for path, field in fields.items()}
    for path, expected, paths in (
        *wrong,
        *_kubelets_conflicts(texts),
        *_ranges_conflicts(texts),
        *_etcds_conflicts(texts),
        *_containerds_conflicts(texts),
    ):
        field = fields[path]
        reads = {name for each in paths if each in fields for name in rendered.line(fields[each].line).reads}
        if blamed := host.changed(reads):
            first, _, flag = path.partition("/extraArgs/")
            component = OF_KUBEADM.get(first, "etcd") if flag else _COMPONENTS.get(kind)
            yield setting_fault(
                "bad-value",
                blamed,
                rendered.step,
                component=component or ("kubeadm" if kind.endswith("Configuration") else "Kubernetes"),
                name=f"--{flag}" if flag else re.sub(r"^spec/template/spec/|/\d+", "", path).replace("/", "."),
                value={"map": "a mapping", "seq": "a list"}.get(field.type) or shown(host, field.text, reads),
                expected=expected,
                reads=reads,
                **rendered.place(field.line),
            )


def rejected_variables(host: Host) -> Iterator[Fault]:
    """Those that reach Kubernetes by a command, or only together with what the run finds."""
    for name in host.changed(
        host.reads & {re.split("[/.]", path)[0] for paths in tables()["Variables"].values() for path in paths}
    ):
        value = host.variables.get(name)
        items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
        mark = "." if isinstance(value, dict) else "/"
        for path, item in [(name, value), *((f"{name}{mark}{key}", each) for key, each in items)]:
            field = Field(str(item), "str", 0)
            for pattern, holds, expected in rules_for("Variables") if item else ():
                if pattern.fullmatch(path) and not holds(field):
                    fields = {"name": re.sub(r"/\d+$", "", path), "value": shown(host, item, [name])}
                    yield setting_fault("bad-variable", [name], expected=expected, reads=[name], **fields)


def _kubelets_conflicts(texts: dict[str, str]) -> Iterator[Conflict]:
    paths = ["shutdownGracePeriodCriticalPods", "shutdownGracePeriod"]
    critical, whole = (seconds(texts.get(path, "")) for path in paths)
    if critical is not None and whole is not None and critical > whole:
        yield paths[0], "no longer than shutdownGracePeriod", paths
    for path, text in texts.items():
        group, _, key = path.partition("/")
        if group in ("evictionHard", "evictionSoft") and key and not _SIGNALS.fullmatch(key):
            yield path, "under an eviction signal such as memory.available or nodefs.available", [path]
        elif group == "evictionSoft" and key and f"evictionSoftGracePeriod/{key}" not in texts:
            yield path, "given with an evictionSoftGracePeriod for the same signal", [path]
        elif group == "enforceNodeAllocatable" and text in _CGROUPS and _CGROUPS[text] not in texts:
            yield path, f"left out unless {text.replace('-', '_')} is true, which gives it a cgroup", [path]


def _ranges_conflicts(texts: dict[str, str]) -> Iterator[Conflict]:
    pods, services = "networking/podSubnet", "networking/serviceSubnet"
    for field in pods, services:
        ranges = (ip_range(each.strip()) for each in texts.get(field, "").split(",") if parses(ip_range, each))
        for network in filter(None, ranges):
            path, prefix = f"controllerManager/extraArgs/node-cidr-mask-size-ipv{network.version}", network.prefixlen
            mask = texts.get(path, "")
            if field == services and network.num_addresses > _MOST_SERVICES:
                yield services, "no larger than a /12, or a /108 for IPv6", [services]
            elif field == pods and mask.isdecimal() and not prefix <= int(mask) <= prefix + _MOST_NODE_BITS:
                yield (
                    path,
                    f"from {prefix} to {prefix + _MOST_NODE_BITS}, since the pod range is a /{prefix}",
                    [path, pods],
                )


def _etcds_conflicts(texts: dict[str, str]) -> Iterator[Conflict]:
    for paths in (
        ["ETCD_ELECTION_TIMEOUT", "ETCD_HEARTBEAT_INTERVAL"],
        ["etcd/local/extraArgs/election-timeout", "etcd/local/extraArgs/heartbeat-interval"],
    ):
        election, heartbeat = (texts.get(path, "") for path in paths)
        if election.isdecimal() and heartbeat.isdecimal() and not 5 * int(heartbeat) <= int(election) <= 50_000:
            yield paths[0], "at least five times the heartbeat interval, and at most 50000", paths


def _containerds_conflicts(texts: dict[str, str]) -> Iterator[Conflict]:
    runtimes = {path: text for path, text in texts.items() if path.startswith("runtimes/")}
    if runtimes and texts.get(path := "default_runtime_name") not in (None, *runtimes.values()):
        yield path, f"a runtime that the same file defines: {', '.join(runtimes.values())}", [path]


def reserved(rendered: Rendered, fields: dict[str, Field]) -> Iterator[Fault]:
    """What a kubelet keeps from pods. The analyzer compares it with each node's size."""
    for resource, more in (("memory", ["evictionHard/memory.available"]), ("cpu", [])):
        parts = [
            fields[path] for path in (f"kubeReserved/{resource}", f"systemReserved/{resource}", *more) if path in fields
        ]
        reads = {name for part in parts for name in rendered.line(part.line).reads}
        if blamed := rendered.step.scope.host.changed(reads):
            amount = sum(quantity(part.text) or 0 for part in parts)
            yield Fault("reserved", {"resource": resource, "amount": amount}, blamed, rendered.step, blocks=False)
