"""Addresses, names, versions and variables that cannot work, whatever the nodes are like."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ..facts.etcd import PEER_URL_SETTINGS, address_in
from ..model.cluster import Cluster, within
from ..model.planned import InventoryHost, PlannedRun
from ..model.state import Address, Route
from ..wording import listed
from .claims import WHOLE_INVENTORY, Problem, doubted, first_that_holds, problem
from .rule import Check, rule

_KNOWN_GROUPS = {
    "all",
    "ungrouped",
    "etcd",
    "kube_control_plane",
    "kube-master",
    "k8s_cluster",
    "k8s-cluster",
    "bastion",
    "calico_rr",
}
_ALREADY_SO = "the cluster has been installed like this"


def _sharing(hosts: list[InventoryHost], field: str) -> Iterator[tuple[InventoryHost, str, list[str]]]:
    groups = defaultdict(list)
    for each in hosts:
        groups[getattr(each, field)].append(each)
    for value, alike in groups.items():
        names = [each.name for each in alike]
        yield from ((each, value, names) for each in alike if value and len(alike) > 1)


@rule(InventoryHost, check=Check("addresses"))
def hosts_share_an_address(hosts: list[InventoryHost]) -> Iterator[Problem]:
    for each, address, names in _sharing(hosts, "address"):
        name = "address-shared" if each.address_variable else "default-address-shared"
        cause = problem(each, name, on=each.name, shared=address, hosts=listed(names), variable=each.address_variable)
        # People do list one machine twice, once as an etcd member.
        kubelets = sum("kubernetes" in other.roles for other in hosts if other.name in names)
        yield doubted(cause, "only one of them runs a kubelet" if kubelets < 2 else None)


@rule(InventoryHost, check=Check("node-names"))
def inventory_gives_a_node_name_twice(hosts: list[InventoryHost]) -> Iterator[Problem]:
    for each, name, names in _sharing(hosts, "node_name"):
        yield problem(
            each, "node-name-shared", on=each.name, node=each.name, name=name, shared=name, hosts=listed(names)
        )


@rule(InventoryHost, Route, Cluster, check=Check("addresses"))
def host_has_no_address(hosts: list[InventoryHost], routes: list[Route], cluster: Cluster) -> Iterator[Problem]:
    """Kubespray then takes 127.0.0.1."""
    with_default = {each.host for each in routes if each.destination.endswith("/0")}
    for each in hosts:
        if (
            not (each.address or each.address_variable)
            and each.name in cluster.read - with_default
            and cluster.is_complete(each.name, "route")
        ):
            yield problem(each, "address-is-missing", on=each.name)


@rule(InventoryHost, Cluster, check=Check("ranges"))
def address_is_in_a_cluster_range(hosts: list[InventoryHost], cluster: Cluster) -> Iterator[Problem]:
    for each in hosts:
        desired_state = cluster.desired_state(each.name)
        for variable, ranges in (
            ("kube_service_addresses", desired_state.service_subnet),
            ("kube_pods_subnet", desired_state.pod_subnet),
        ):
            for network in (network for network in (ranges or "").split(",") if within(each.address, network)):
                name = variable + "_ipv6" * (":" in network)
                cause = problem(
                    each, "address-in-range", on=each.name, address=each.address, range=network, variable=name
                )
                reasons = {
                    _ALREADY_SO: cluster.installed,
                    "no pod may get that address": variable == "kube_pods_subnet",
                }
                yield doubted(cause, first_that_holds(reasons))


@rule(Address, Cluster, check=Check("access-ip"))
def etcd_listens_elsewhere(addresses: list[Address], cluster: Cluster) -> Iterator[Problem]:
    """An `access_ip` that is not the node's own is forwarded to it by NAT."""
    for each in addresses:
        own, dialled = cluster.value(each.host, "ip"), cluster.value(each.host, "access_ip")
        on_host = cluster.desired_state(each.host).etcd_deployment_type in ("host", "docker")
        if own and own != dialled == each.address and on_host and cluster.has_role(each.host, "etcd"):
            urls = [url for url in cluster.state(each.host).settings or () if url.name in PEER_URL_SETTINGS]
            beside = [url for url in urls if address_in(url.value or "") == dialled]
            cause = problem(
                each,
                "etcd-access-ip-mismatch",
                breaks="etcd",
                beside=beside,
                member=each.host,
                address=dialled,
                own=own,
            )
            overridden = cluster.value(each.host, "etcd_address") or cluster.value(each.host, "etcd_access_address")
            yield doubted(cause, first_that_holds({_ALREADY_SO: cluster.installed, "etcd's own are set": overridden}))


@rule(PlannedRun, check=Check("groups"))
def no_host_is_a_worker(planned_run: PlannedRun) -> Iterator[Problem]:
    if "kube_node" not in planned_run.groups and (others := sorted(set(planned_run.groups) - _KNOWN_GROUPS)):
        yield problem(planned_run, "kube-node-is-empty", on=WHOLE_INVENTORY, groups=listed(others))
