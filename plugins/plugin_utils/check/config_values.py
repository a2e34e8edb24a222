"""The values in a rendered file that the component which reads it will reject."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from ...module_utils.state.unapplied import OF_KUBEADM
from ..checkout.documents import entries
from ..tables import table_beside
from .dry_run.expressions import PLACEHOLDER
from .dry_run.scope import Host
from .faults import Fault, setting_fault, shown
from .line_formats import entries_of
from .templates import Rendered

_NUMBER = r"(?:\d+\.?\d*|\.\d+)"
_QUANTITY = re.compile(rf"\+?({_NUMBER}(?:[eE][-+]?\d+)?)([KMGTPE]i|[numkMGTPE]?)")
_SPAN = rf"({_NUMBER})(ns|us|µs|ms|s|m|h)"
_SECONDS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
_DOMAIN = r"[a-z0-9](?:[-a-z0-9]*[a-z0-9])?(?:\.[a-z0-9](?:[-a-z0-9]*[a-z0-9])?)*"
_WORKLOADS = ("Pod", "Deployment", "DaemonSet", "StatefulSet", "Job")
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


class Field(NamedTuple):
    text: str
    type: str  # as YAML reads it: str, int, float, bool, null, map or seq
    line: int


def quantity(text: str) -> float | None:
    if not (found := _QUANTITY.fullmatch(text)):
        return None
    unit = found[2]
    power = "KMGTPE".index(unit[0]) + 1 if unit.endswith("i") else "num kMGTPE".index(unit or " ") - 3
    return float(found[1]) * (1024 if unit.endswith("i") else 1000) ** power


def _seconds(text: str) -> float | None:
    if not re.fullmatch(rf"[-+]?(?:0|(?:{_SPAN})+)", text):
        return None
    return sum(float(number) * _SECONDS[unit] for number, unit in re.findall(_SPAN, text))


def _parses(parse: Callable[[str], object], *texts: str) -> bool:
    try:
        return all(parse(each.strip()) is not None for each in texts)
    except ValueError:
        return False


def _network(text: str) -> ipaddress.IPv4Network | ipaddress.IPv6Network | None:
    return ipaddress.ip_network(text, strict=False) if "/" in text else None


def _is_name_server(field: Field) -> bool:
    server = re.sub(r"^\w+://|%[^\]:]+", "", field.text)
    with_port = re.sub(r"^\[(.*)\](?::\d+)?$|^([^:]*):\d+$", r"\1\2", server)
    return server.startswith("/") or _parses(ipaddress.ip_address, with_port)


def _matching(pattern: str) -> Callable[[Field], bool]:
    return lambda field: re.fullmatch(pattern, field.text) is not None


# Each type's test, and what to write instead.
_TYPES: dict[str, tuple[Callable[[Field], bool], str]] = {
    "duration": (
        lambda field: field.type == "str" and _seconds(field.text) is not None,
        "a duration with its unit, such as 120s or 1h30m",
    ),
    "quantity": (lambda field: quantity(field.text) is not None, "a quantity such as 500Mi, 2Gi or 250m"),
    "quoted quantity": (
        lambda field: field.type == "str" and quantity(field.text) is not None,
        "a quantity such as 500Mi or 250m, as a string",
    ),
    "threshold": (
        lambda field: field.type == "str" and (quantity(field.text) is not None or _matching(rf"{_NUMBER}%")(field)),
        "a quantity such as 500Mi, or a percentage such as 10%, as a string",
    ),
    "integer": (lambda field: field.type in ("int", "float"), "a number without quotes or unit"),
    "digits": (_matching(r"[-+]?(?:0[xX][\da-fA-F]+|\d[\d_]*)"), "a whole number without a unit"),
    "boolean": (lambda field: field.type == "bool", "true or false"),
    "string": (
        lambda field: field.type == "str",
        "a string, which this value is not once it is written without quotes",
    ),
    "mapping": (lambda field: field.type == "map", "a mapping of names to values"),
    "list": (lambda field: field.type == "seq", "a list"),
    "feature gates": (
        _matching(r"(?:\s*[\w:]+\s*=\s*(?:[01tTfF]|[tT]rue|TRUE|[fF]alse|FALSE)\s*(?:,|$)|,)*"),
        "a list of items such as Name=true",
    ),
    "authorizers": (
        _matching(r"(?:(?:AlwaysAllow|AlwaysDeny|ABAC|Webhook|RBAC|Node)(?:,|$))+"),
        "a list of AlwaysAllow, AlwaysDeny, ABAC, Webhook, RBAC or Node",
    ),
    "port range": (_matching(r"\d+(?:[-+]\d+)?"), "a range such as 30000-32767"),
    "address": (lambda field: _parses(ipaddress.ip_address, field.text), "an IP address"),
    "name server": (_is_name_server, "an IP address, with or without a port"),
    "domain": (_matching(_DOMAIN), "a domain name in lower case"),
    "name or address": (
        lambda field: _matching(rf"(?i)(?:\*\.)?{_DOMAIN}")(field) or _parses(ipaddress.ip_address, field.text),
        "a DNS name or an IP address, with no port, scheme or prefix length",
    ),
    "ranges": (lambda field: _parses(_network, *field.text.split(",")), "a range such as 10.233.0.0/18"),
    "endpoint": (
        _matching(rf"(?:{_DOMAIN}|\[[\da-fA-F:.]+\])(?::\d+)?"),
        "a DNS name in lower case or an IP address, with no scheme and one port",
    ),
    "https address": (_matching(r"https://\S+"), "an address that begins with https://"),
    "taint": (
        _matching(r"[\w./-]+(?:=[\w.-]*)?:(?:NoSchedule|PreferNoSchedule|NoExecute)(?: .*)?|\S+-"),
        "a string such as key=value:NoSchedule",
    ),
    "label": (
        _matching(r"""["']?(?:[A-Za-z0-9](?:[\w.-]{0,61}[A-Za-z0-9])?)?["']?"""),
        "at most 63 letters, digits, dots, hyphens or underscores",
    ),
    "address pool": (
        lambda field: (
            _parses(_network, field.text)
            or ("-" in field.text and _parses(ipaddress.ip_address, *field.text.split("-")))
        ),
        "a range such as 192.0.2.0/28 or 192.0.2.10-192.0.2.20",
    ),
}


@cache
def _rules(kind: str) -> list[tuple[re.Pattern[str], Callable[[Field], bool], str]]:
    table = _tables().get("Workload" if kind in _WORKLOADS else kind, {})
    rules = [(path, *_TYPES[name]) for name, paths in table.items() if name != "choices" for path in paths]
    for path, choices in table.get("choices", {}).items():
        rules.append((path, _matching("|".join(choices)), f"one of {', '.join(choices)}"))
    return [
        (re.compile(path.replace(".", r"\.").replace("**", ".+").replace("*", "[^/]*")), holds, expected)
        for path, holds, expected in rules
    ]


@cache
def _tables() -> dict[str, Any]:
    return table_beside(__file__)


def documents_of(rendered: Rendered) -> Iterator[tuple[str, dict[str, Field]]]:
    """Each document that has rules, with its kind and its known fields by their paths."""
    if plain := entries_of(rendered):
        yield plain[0], {path: Field(text, "str", line) for path, text, line in plain[1]}
    for document in rendered.documents:
        kind = entries(document).get("kind", (0, None))[1]
        if kind and kind.id == "scalar" and _rules(kind.value):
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
        for pattern, holds, expected in _rules(kind)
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
        host.reads & {re.split("[/.]", path)[0] for paths in _tables()["Variables"].values() for path in paths}
    ):
        value = host.variables.get(name)
        items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
        mark = "." if isinstance(value, dict) else "/"
        for path, item in [(name, value), *((f"{name}{mark}{key}", each) for key, each in items)]:
            field = Field(str(item), "str", 0)
            for pattern, holds, expected in _rules("Variables") if item else ():
                if pattern.fullmatch(path) and not holds(field):
                    fields = {"name": re.sub(r"/\d+$", "", path), "value": shown(host, item, [name])}
                    yield setting_fault("bad-variable", [name], expected=expected, reads=[name], **fields)


def _kubelets_conflicts(texts: dict[str, str]) -> Iterator[Conflict]:
    paths = ["shutdownGracePeriodCriticalPods", "shutdownGracePeriod"]
    critical, whole = (_seconds(texts.get(path, "")) for path in paths)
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
        ranges = (_network(each.strip()) for each in texts.get(field, "").split(",") if _parses(_network, each))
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
