"""What a run will change on an installed cluster, what it will leave as it is, and what it cannot change in place."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from ipaddress import ip_address, ip_network
from typing import NamedTuple

from ...plugins.module_utils.state.unapplied import WITHOUT_EFFECT, differ
from ..facts.etcd import PEER_URL_SETTINGS
from ..model.cluster import Cluster
from ..model.cluster_state import ExpectedMember, NetworkPlugin
from ..model.planned import DesiredSettings, PlannedRun
from ..model.state import Setting
from ..model.urls import split_url
from ..wording import listed
from .claims import WHOLE_INVENTORY, Problem, doubted, problem
from .rule import Check, rule

CONTROL_PLANE = ("kube-apiserver", "kube-controller-manager", "kube-scheduler")
_UPGRADE = "upgrade_cluster"
CHANGING = ("cluster", _UPGRADE, "")
_RANGES = {
    ("kube-apiserver", "--service-cluster-ip-range"): ("service_subnet", "kube_service_addresses", "Service"),
    ("kube-controller-manager", "--cluster-cidr"): ("pod_subnet", "kube_pods_subnet", "pod"),
}
_DAEMON_SETS = {
    "calico": "calico-node", "cilium": "cilium", "flannel": "kube-flannel", "kube-ovn": "kube-ovn-cni",
    "kube-router": "kube-router", "weave": "weave-net",
}  # fmt: skip
# Each binary, the variable of its version, and the tags under which kubespray replaces it.
_VERSIONS = {
    "kubelet": ("kube_version", ("node", "kubelet")),
    "etcd": ("etcd_version", ("etcd",)),
    "containerd": ("containerd_version", ("container-engine", "containerd")),
    "runc": ("runc_version", ("container-engine", "containerd", "runc")),
}
# The state of the member list, which is no setting of the user's.
_OF_THE_MOMENT = ("ETCD_INITIAL_CLUSTER", "ETCD_INITIAL_CLUSTER_STATE")


class Change(NamedTuple):
    component: str
    name: str  # a setting, or "version"
    old: str | None  # None where the node does not have the setting
    new: str | None  # None where the value is not stored
    left_by: str | None = None  # "tags" or "playbook", if the run will not apply it


def changes(cluster: Cluster, desired: Sequence[DesiredSettings]) -> dict[Change, list[str]]:
    """Each with its hosts."""
    found: dict[Change, list[str]] = defaultdict(list)
    if cluster.installed and cluster.playbook in CHANGING:
        for host in (name for name, each in cluster.hosts.items() if each.chosen):
            for change in (*_versions(cluster, host), *_settings(cluster, host, desired)):
                found[change].append(host)
    return found


def rewrites_manifests(cluster: Cluster, host: str) -> bool:
    return cluster.playbook == _UPGRADE or cluster.is_true(host, "upgrade_cluster_setup")


def _versions(cluster: Cluster, host: str) -> Iterator[Change]:
    state, desired_state = cluster.state(host), cluster.desired_state(host)
    for each in state.versions or ():
        variable, tags = _VERSIONS.get(each.program, ("", ()))
        wanted = (
            desired_state.kube_version
            if each.program == "kubelet"
            else (cluster.value(host, variable) or "").lstrip("v")
        )
        is_kubesprays = each.program == "kubelet" or (
            desired_state.etcd_deployment_type == "host" and cluster.has_role(host, "etcd")
            if each.program == "etcd"
            else desired_state.container_manager == "containerd" and cluster.has_role(host, "kubernetes")
        )
        if is_kubesprays and wanted and each.version and each.version != wanted:
            yield Change(each.program, "version", each.version, wanted, "tags" if cluster.leaves_out(*tags) else None)
    for pod in (pod for pod in state.static_pods or () if pod.name in CONTROL_PLANE):
        has = re.search(r":v(\d+\.\d+\.\d+)$", pod.image or "")
        if has and desired_state.kube_version and has[1] != desired_state.kube_version:
            left_by = "tags" if cluster.leaves_out("control-plane", "master") else None
            yield Change(
                pod.name,
                "version",
                has[1],
                desired_state.kube_version,
                left_by if rewrites_manifests(cluster, host) else "playbook",
            )


def _settings(cluster: Cluster, host: str, desired: Sequence[DesiredSettings]) -> Iterator[Change]:
    if host not in cluster.read_as_root:
        return
    for each in (each for each in desired if host in each.hosts):
        has = {one.name: one.value for one in cluster.state(host).settings or () if one.component == each.component}
        stays = each.component in CONTROL_PLANE and not rewrites_manifests(cluster, host)
        for name, given, value in (text.partition("=") for text in each.values if has):
            is_comparable = given and has.get(name) is not None and "[redacted]" not in f"{value}{has[name]}"
            if (
                name not in (*_OF_THE_MOMENT, *WITHOUT_EFFECT)
                and "[redacted]" not in name
                and (name not in has or (is_comparable and differ(value, has[name] or "")))
            ):
                left_by = "playbook" if stays else "tags" if each.left_out else None
                yield Change(each.component, name, has.get(name), value if given else None, left_by)


def in_words(change: Change) -> str:
    if change.name == "version":
        return f"{change.component} {change.old} to {change.new}"
    if change.old is None:
        return f"{change.component} gets {change.name}" + (f"={change.new}" if change.new else "")
    return f"{change.component} {change.name} from {change.old} to {change.new}"


@rule(PlannedRun, Cluster, uses=[DesiredSettings], check=Check("not-applied"))
def playbook_leaves_the_manifests(
    planned_run: PlannedRun, cluster: Cluster, desired: list[DesiredSettings]
) -> Iterator[Problem]:
    """A new version under such a playbook, and a new range, have findings of their own."""
    left = {
        change: hosts
        for change, hosts in changes(cluster, desired).items()
        if change.left_by == "playbook" and change.name != "version" and (change.component, change.name) not in _RANGES
    }
    names = listed([f"{each.component} {each.name}" for each in left], 4)
    for host in dict.fromkeys(host for hosts in left.values() for host in hosts):
        yield problem(planned_run, "manifests-are-not-rewritten", on=host, names=names)


@rule(Setting, Cluster, check=Check("in-place"))
def range_would_change(settings: list[Setting], cluster: Cluster) -> Iterator[Problem]:
    for each in settings:
        field, variable, what = _RANGES.get((each.component, each.name), ("", "", ""))
        wanted = getattr(cluster.desired_state(each.host), field, None)
        try:
            old, new = (
                [ip_network(text.strip(), strict=False) for text in (texts or "").split(",")]
                for texts in (each.value, wanted)
            )
        except ValueError:
            continue
        if not set(old) <= set(new):
            is_wider = all(
                any(one.version == other.version and one[0] in other and one[-1] in other for other in new)
                for one in old
            )
            found = problem(
                each,
                "range-cannot-change",
                on=WHOLE_INVENTORY,
                what=what,
                has=each.value,
                wanted=wanted,
                variable=variable,
            )
            yield doubted(
                found, "the new range holds the old one, so no address in use falls outside it" if is_wider else None
            )


@rule(NetworkPlugin, Cluster, check=Check("in-place"))
def network_plugin_would_change(plugins: list[NetworkPlugin], cluster: Cluster) -> Iterator[Problem]:
    running = {name: each for each in plugins for name, prefix in _DAEMON_SETS.items() if each.name.startswith(prefix)}
    wanted = cluster.desired_state(plugins[0].host).network_plugin
    if running and wanted in _DAEMON_SETS and wanted not in running:
        has, record = next(iter(running.items()))
        found = problem(record, "network-plugin-cannot-change", on=WHOLE_INVENTORY, has=has, wanted=wanted)
        yield doubted(
            found, "the run's tags leave the network plugin out" if cluster.leaves_out("network", wanted) else None
        )


def _etcd_form(cluster: Cluster, host: str) -> str | None:
    state = cluster.state(host)
    forms = ["kubeadm" for pod in state.static_pods or () if pod.name == "etcd"]
    forms += ["host" for unit in state.units or () if unit.name == "etcd" and unit.active == "active"]
    return forms[0] if len(forms) == 1 else None


@rule(PlannedRun, Cluster, check=Check("in-place"))
def etcd_would_be_deployed_otherwise(planned_run: PlannedRun, cluster: Cluster) -> Iterator[Problem]:
    """Under Docker too, etcd is a unit."""
    for host in cluster.with_role("control_plane") + cluster.with_role("etcd") if cluster.installed else ():
        has, wanted = _etcd_form(cluster, host), cluster.desired_state(host).etcd_deployment_type
        if has and wanted and (has == "kubeadm") != (wanted == "kubeadm"):
            runs_as = "a static pod" if has == "kubeadm" else "a systemd unit"
            yield problem(
                planned_run, "etcd-deployment-cannot-change", on=host, runs_as=runs_as, has=has, wanted=wanted
            )


@rule(Setting, ExpectedMember, Cluster, check=Check("in-place"))
def etcd_member_would_move(
    settings: list[Setting], members: list[ExpectedMember], cluster: Cluster
) -> Iterator[Problem]:
    expected = {each.inventory_host: each for each in members}
    for each in settings if cluster.installed else ():
        member = expected.get(each.host)
        if not member or each.name not in PEER_URL_SETTINGS:
            continue
        names = ("etcd_address", "etcd_access_address", "etcd_peer_url")
        is_plain = cluster.knows(each.host, *names) and not any(cluster.value(each.host, name) for name in names)
        try:
            has = ip_address(split_url(each.value or "").hostname)
            wanted = [ip_address(address) for address in (member.address, member.own_address) if address]
        except ValueError:
            continue
        if is_plain and wanted and has not in wanted:
            yield problem(each, "etcd-member-moved", moved=each.host, has=has, wanted=wanted[0])


@rule(PlannedRun, Cluster, check=Check("in-place"))
def new_node_is_listed_first(planned_run: PlannedRun, cluster: Cluster) -> Iterator[Problem]:
    """Kubespray makes the CA on the first host of the group, if that has none."""

    def is_in_the_cluster(host: str, role: str) -> bool:
        state = cluster.state(host)
        if role == "etcd":
            return any(unit.name == "etcd" for unit in state.units or ()) or _etcd_form(cluster, host) is not None
        has_manifest = any(pod.name == "kube-apiserver" for pod in state.static_pods or ())
        return has_manifest or any(each.path.endswith("/admin.conf") for each in state.trusted_cas or ())

    for role, group in (("control_plane", "kube_control_plane"), ("etcd", "etcd")) if cluster.installed else ():
        first, *others = cluster.with_role(role) or [""]
        older = [host for host in others if is_in_the_cluster(host, role)]
        is_read = first in cluster.read_as_root and cluster.is_complete(first, "unit", "static_pod")
        if older and is_read and role in cluster.hosts[first].leads and not is_in_the_cluster(first, role):
            yield problem(planned_run, "new-node-is-first", on=first, word=group, older=older[0])
