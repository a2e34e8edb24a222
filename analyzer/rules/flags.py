"""Flags with which a component does not start."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..knowledge.removed_flags import minor_of, rejected_from
from ..model.cluster import Cluster
from ..model.planned import Flag
from ..model.state import Setting
from .changes import rewrites_manifests
from .claims import Problem, doubted, problem
from .rule import Check, rule

_KUBELET_TAGS = ("node", "kubelet")


def not_applied(flag: Flag, cluster: Cluster) -> str | None:
    stays = flag.component != "kubelet" and cluster.installed and not rewrites_manifests(cluster, flag.host)
    return "only an upgrade rewrites the manifests of a control plane" if stays else None


def _rejected(record: Flag | Setting, version: str | None, **values: Any) -> Iterator[Problem]:
    name, minor = record.name.removeprefix("--"), minor_of(version)
    which = "kubelet-unknown-flag" if record.component == "kubelet" else "control-plane-unknown-flag"

    def is_rejected(word: str) -> bool:
        since = rejected_from(record.component, word)
        return bool(since and (minor is None or minor >= since))

    items = [item for item in (record.value or "").split(",") if is_rejected(f"{name}={item}")]
    if items or is_rejected(name):
        flag = f"--{name}" if is_rejected(name) else f"--{name}={','.join(items)}"
        values |= {"gate": "gate"} if name == "feature-gates" and which != "kubelet-unknown-flag" else {}
        found = problem(record, which, breaks=record.component, focus=name, flag=flag, **values)
        yield doubted(found, None if minor else "the version of Kubernetes is not known")


@rule(Cluster, uses=[Flag, Setting], check=Check("flags"))
def flag_has_been_removed(cluster: Cluster, planned: list[Flag], settings: list[Setting]) -> Iterator[Problem]:
    """As the inventory asks for it, or else as the node has it."""
    for flag in planned:
        for found in _rejected(flag, cluster.desired_state(flag.host).kube_version, variable=flag.variable):
            yield doubted(found, found.doubt or not_applied(flag, cluster))
    told = {(each.host, each.component, f"--{each.name}") for each in planned}
    for each in settings:
        if each.name.startswith("--") and (each.host, each.component, each.name) not in told:
            tags = _KUBELET_TAGS if each.component == "kubelet" else ()
            yield from _rejected(each, cluster.version_of(each.host, each.component), fixed_by=tags)
