"""The part of a check's JSON that says what a run will do to an installed cluster."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TypedDict

from ..check import Checked
from ..model.cluster_state import Workload
from ..model.planned import DesiredSettings
from ..rules.changes import CHANGING, CONTROL_PLANE, Change, changes, in_words
from ..wording import listed
from .smallest_run import SmallestRun, Typed, smallest_run

_COMPARED = ("kubelet", "etcd", "containerd", *CONTROL_PLANE)
_NEVER_COMPARED = (
    "add-ons, the network plugin and kube-proxy",
    "settings that are taken away, that differ from host to host, or whose values are not stored",
)
_WHY_NOT = {
    "playbook": "upgrade-cluster.yml or `-e upgrade_cluster_setup=true` would apply it",
    "tags": "the run's tags leave it out",
}


class ChangeItem(TypedDict):
    component: str
    name: str  # a setting, or "version"
    old: str | None
    new: str | None
    hosts: list[str]
    summary: str


class Plan(TypedDict):
    will_change: list[ChangeItem]
    not_applied: list[ChangeItem]
    restarts: list[str]  # components
    drains: list[str]  # hosts
    not_compared: list[str]
    smallest_run: SmallestRun | None  # None if nothing will change


def _restarts(due: Iterable[Change], workloads: Sequence[Workload]) -> list[str]:
    """`kubeadm upgrade` takes kube-proxy to the API server's version."""
    has_proxy = any(each.name == "kube-proxy" for each in workloads)
    proxy = ["kube-proxy" for each in due if has_proxy and (each.component, each.name) == ("kube-apiserver", "version")]
    return list(dict.fromkeys([*(each.component for each in due if each.component != "runc"), *proxy]))


def plan_of(checked: Checked, typed: Typed, redact: Callable[[str], str]) -> Plan | None:
    cluster, desired = checked.cluster, checked.facts.of(DesiredSettings)
    if not cluster.installed or cluster.playbook not in CHANGING:
        return None

    def item(change: Change, hosts: list[str]) -> ChangeItem:
        why = f"; {_WHY_NOT[change.left_by]}" if change.left_by else ""
        return {
            "component": change.component,
            "name": change.name,
            "old": change.old and redact(change.old),
            "new": change.new and redact(change.new),
            "hosts": hosts,
            "summary": redact(f"{in_words(change)}, on {listed(hosts)}{why}."),
        }

    found = changes(cluster, desired)
    due = {change: hosts for change, hosts in found.items() if not change.left_by}
    chosen = [name for name, host in cluster.hosts.items() if host.chosen]
    drains = cluster.playbook == "upgrade_cluster" and not cluster.leaves_out("pre-upgrade")
    unread = [host for host in chosen if host not in cluster.read_as_root]
    unrendered = [name for name in _COMPARED if all(each.component != name for each in desired)]
    return {
        "will_change": [item(change, hosts) for change, hosts in due.items()],
        "not_applied": [item(change, hosts) for change, hosts in found.items() if change.left_by],
        "restarts": _restarts(due, checked.facts.of(Workload)),
        "drains": [
            host
            for host in chosen
            if drains and cluster.has_role(host, "kubernetes") and cluster.is_true(host, "drain_nodes")
        ],
        "not_compared": [
            *([f"the settings on {listed(unread)}"] if unread else []),
            *([f"the settings of {listed(unrendered, len(unrendered))}"] if unrendered else []),
            *_NEVER_COMPARED,
        ],
        "smallest_run": smallest_run(checked, due, typed, redact) if due else None,
    }
