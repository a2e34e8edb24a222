"""Values of the inventory on which the run fails, with which a component does not start, or that do nothing."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...plugins.module_utils.state.unapplied import OF_KUBEADM
from ...plugins.plugin_utils.check.accepted import expected_in_place_of
from ..model.cluster import Cluster
from ..model.findings import Evidence
from ..model.planned import BadSyntax, Reserved, SettingFault
from ..model.state import Setting, Variable
from ..model.tasks import is_named
from ..wording import listed
from .changes import CONTROL_PLANE, rewrites_manifests
from .claims import WHOLE_INVENTORY, Problem, doubted, first_that_holds, meaning_of, problem
from .rule import Check, rule

_THRESHOLDS = {"kubelet_image_gc_low_threshold": "80", "kubelet_image_gc_high_threshold": "85"}  # the kubelet's own
# A fault's id is "setting-" and its type. A later release may have saved a type that is in neither.
_BAD_VALUES = (
    "setting-undefined", "setting-task-fails", "setting-wrong-type", "setting-no-such-file", "setting-bad-syntax",
    "setting-bad-value", "setting-bad-variable", "setting-version-has-a-v", "setting-quoted-false",
    "setting-not-a-list", "setting-ignored-for-its-type", "setting-unknown-choice", "setting-bad-image",
)  # fmt: skip
_WITHOUT_EFFECT = (
    "setting-overridden", "setting-overridden-by-a-role", "setting-file-not-read", "setting-not-given",
    "setting-given-to-others",
)  # fmt: skip
_CATEGORIES = {
    "kubelet": "kubelet-config", "containerd": "container-runtime", "CoreDNS": "dns",
    **dict.fromkeys((*CONTROL_PLANE, "kubeadm"), "control-plane-config"),
}  # fmt: skip
_SECTIONS = {component: section for section, component in OF_KUBEADM.items()}
_MIB = 1 << 20


@rule(Variable, Cluster, check=Check("kubelet-settings"))
def kubelet_would_refuse_its_settings(variables: list[Variable], cluster: Cluster) -> Iterator[Problem]:
    for each in (each for each in variables if cluster.has_role(each.host, "kubernetes")):
        if each.name in _THRESHOLDS:
            low, high = (cluster.value(each.host, name) or default for name, default in _THRESHOLDS.items())
            if low.isdecimal() and high.isdecimal() and int(low) >= int(high):
                yield problem(each, "image-thresholds-reversed", breaks="kubelet", low=low, high=high)


@rule(SettingFault, Cluster, check=Check("values"))
def value_would_not_work(faults: list[SettingFault], cluster: Cluster) -> Iterator[Problem]:
    for each in faults:
        if f"setting-{each.type}" in _BAD_VALUES and not _is_of_the_runtime(each):
            yield from _problems(each, cluster)


@rule(Setting, Cluster)
def node_has_a_rejected_value(settings: list[Setting], cluster: Cluster) -> Iterator[Problem]:
    """Before a run the rendered files tell, with the variable."""
    for each in settings if not cluster.planned else ():
        for kind, path, text in _fields_of(each):
            if "[redacted]" not in text and (expected := expected_in_place_of(kind, path, text)):
                name = each.name if "/extraArgs/" in path else path.replace("/", ".")
                values: dict[str, Any] = {"name": name, "value": f'"{text}"', "expected": expected}
                found = problem(each, "setting-bad-value", breaks=each.component, focus=text, **values)
                yield _in_category(found, _CATEGORIES.get(each.component))


def _fields_of(setting: Setting) -> Iterator[tuple[str, str, str]]:
    """As the table of accepted values has them. A mapping is stored as `key=value,key=value`."""
    text, section = setting.value or "", _SECTIONS.get(setting.component)
    if text and section and setting.name.startswith("--"):
        yield "ClusterConfiguration", f"{section}/extraArgs/{setting.name[2:]}", text
    elif text and setting.component == "etcd":
        yield "etcd.env", setting.name, text
    elif text and setting.component == "kubelet" and not setting.name.startswith("--"):
        pairs = [item.partition("=") for item in text.split(",") if "=" in item]
        yield from (("KubeletConfiguration", f"{setting.name}/{key}", value) for key, _, value in pairs)
        yield from () if pairs else [("KubeletConfiguration", setting.name, text)]


def _in_category(found: Problem, category: str | None) -> Problem:
    meaning = meaning_of(found)
    signature = replace(meaning.signature, category=category or meaning.signature.category)
    return replace(found, meaning=replace(meaning, signature=signature))


@rule(Cluster, uses=[SettingFault, BadSyntax], check=Check("runtime-settings"))
def runtime_would_refuse_its_file(
    cluster: Cluster, faults: list[SettingFault], older: list[BadSyntax]
) -> Iterator[Problem]:
    for old in older:
        yield problem(
            old,
            "runtime-config-invalid",
            because=f": {old.variable} is not valid TOML: {old.error}",
            variables=old.variable,
        )
    for each in filter(_is_of_the_runtime, faults):
        yield from _problems(each, cluster)


@rule(SettingFault, Cluster, check=Check("no-effect"))
def setting_has_no_effect(faults: list[SettingFault], cluster: Cluster) -> Iterator[Problem]:
    for each in faults:
        yield from _problems(each, cluster, idle=True) if f"setting-{each.type}" in _WITHOUT_EFFECT else ()


def _is_of_the_runtime(fault: SettingFault) -> bool:
    return fault.type == "bad-syntax" and is_named(f"{fault.role} :", "runtime")


def _problems(fault: SettingFault, cluster: Cluster, idle: bool = False) -> Iterator[Problem]:
    name = f"setting-{fault.type}"
    file = (fault.path or "").removeprefix(f"{cluster.checkout}/")
    values: dict[str, Any] = {
        field: getattr(fault, field) for field in ("name", "value", "expected", "component", "task", "role")
    }
    values |= {
        "detail": fault.detail and fault.detail.rstrip("."),
        "place": file + (f":{fault.path_line}" if fault.path_line else ""),
        "variable": next(iter(fault.variables), None),
        "variables": " ".join(fault.variables),
        "source": f", which comes from `{fault.variables[0]}`" if fault.variables else None,
        "names": listed(fault.variables) or None,
        "hosts": listed(fault.hosts) if idle else None,
        "fault": f"{fault.name} {fault.value} {fault.path} {fault.path_line}",
    }
    category = "container-runtime" if _is_of_the_runtime(fault) else _CATEGORIES.get(fault.component or "")
    is_everywhere = idle or set(fault.hosts) >= {name for name, host in cluster.hosts.items() if host.chosen}
    for host in fault.hosts if fault.hosts and (fault.component or not is_everywhere) else [WHOLE_INVENTORY]:
        found = _in_category(problem(fault, name, on=host, **values), category)
        seen = (
            replace(found.seen, evidence=Evidence(fault.path, fault.path_line, None, ""))
            if fault.path and fault.path_line
            else found.seen
        )
        found = replace(found, seen=seen, supports=(found.seen.evidence,))
        reasons = {
            "the run's tags leave that task out": fault.left_out,
            "it is not known whether the run comes to that task": fault.unsure,
            "only an upgrade rewrites the manifests of a control plane": (
                fault.component in CONTROL_PLANE and cluster.installed and not rewrites_manifests(cluster, host)
            ),
        }
        yield doubted(found, first_that_holds(reasons) if meaning_of(found).signature.kind == "cause" else None)


@rule(Reserved, Cluster, check=Check("kubelet-settings"))
def more_is_reserved_than_the_node_has(reservations: list[Reserved], cluster: Cluster) -> Iterator[Problem]:
    for each in reservations:
        for host in each.hosts:
            state, is_memory = cluster.state(host), each.resource == "memory"
            has = (state.memory and state.memory.total_mib) if is_memory else (state.system and state.system.cpus)
            amount, unit = (each.amount // _MIB, "MiB") if is_memory else (each.amount, "CPUs")
            if has and amount > has:
                values: dict[str, Any] = {
                    "resource": each.resource,
                    "amounts": f": {amount:.10g} {unit}, of the node's {has}",
                    "variable": each.variables[0],
                }
                found = problem(each, "kubelet-reservation", on=host, variables=" ".join(each.variables), **values)
                yield doubted(found, "the run's tags leave the kubelet out" if each.left_out else None)
