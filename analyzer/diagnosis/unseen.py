"""What must have been seen before a cluster is called healthy. Each function says what of its point was not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..facts.etcd import hosts_of_members
from ..facts.pod_network import PodNetwork
from ..facts.records import ClusterNode
from ..model.cluster import PLUGINS_WITHOUT_PODS, Cluster
from ..model.cluster_state import ClusterState
from ..model.state import NodeState, Unit
from ..wording import listed

_LEASE_SECONDS = 20  # a kubelet renews its Lease every 10 s, and is called Ready for 40 s or more after its last
_STEADY_RESTARTS, _STEADY_SECONDS = 3, 60
_BACKDATED_SECONDS = 300  # by kube-controller-manager, when it signs a certificate
_RESTART_SECONDS = 10  # the RestartSec of kubespray's kubelet.service
_RUNTIMES = ("containerd", "crio", "docker")


def unseen(cluster: Cluster, state: ClusterState, nodes: Sequence[ClusterNode], network: PodNetwork) -> list[str]:
    """`nodes` are the inventory's that should work."""
    return [
        *_services(cluster, nodes),
        *_certificates(cluster, state, nodes, network),
        *_etcd(state),
        *([f"pod traffic, DNS and the API's Service address ({why})"] if (why := _why_not(network, state)) else []),
        *_admission(state),
        *_network_plugin(cluster, state, network),
    ]


def _why_not(network: PodNetwork, state: ClusterState) -> str | None:
    if network.failed and state.network_policies:
        return f"probes failed, but the NetworkPolicy {state.network_policies[0].name} may be meant to stop them"
    return "probes failed" if network.failed else network.unchecked


def _beats(node: ClusterNode) -> bool:
    return node.node.ready and node.node.lease_seconds is not None and node.node.lease_seconds <= _LEASE_SECONDS


def _stays_up(cluster: Cluster, state: NodeState, names: Sequence[str]) -> bool:
    return any(
        each.name in names
        and (each.active, each.sub_state) == ("active", "running")
        and (
            (each.restarts or 0) < _STEADY_RESTARTS
            or (each.seconds_in_state or 0) >= _STEADY_SECONDS
            or _is_up_since_it_joined(cluster, each, state)
        )
        for each in state.units or ()
    )


def _is_up_since_it_joined(cluster: Cluster, unit: Unit, state: NodeState) -> bool:
    """Until its join a kubelet exits by design, and systemd goes on counting those restarts."""
    if unit.name != "kubelet" or not (state.collected and unit.seconds_in_state):
        return False
    # The certificate is dated by the clock of whichever control plane node signed it.
    ahead = max(map(cluster.clock_offset, cluster.with_role("control_plane")), default=0)
    started = state.collected + ahead - unit.seconds_in_state
    own = (each for each in state.certificates or () if each.path.endswith("/kubelet-client-current.pem"))
    return any(started < each.not_before + _BACKDATED_SECONDS + _RESTART_SECONDS for each in own)


def _services(cluster: Cluster, nodes: Sequence[ClusterNode]) -> Iterator[str]:
    """A node that gave no state, as most do in a large cluster, counts by its Lease."""
    lacking = []
    for node in nodes:
        state = cluster.state(node.place.host)
        runtimes = [cluster.desired_state(state.host).container_manager or "", *_RUNTIMES]
        steady = all(_stays_up(cluster, state, names) for names in (["kubelet"], runtimes))
        if not (steady if state.units else _beats(node)):
            lacking.append(state.host)
    if lacking:
        yield f"that the kubelet and the runtime run and stay up on {listed(lacking)}"


def _certificates(
    cluster: Cluster, state: ClusterState, nodes: Sequence[ClusterNode], network: PodNetwork
) -> Iterator[str]:
    """A kubelet that renews its Lease has verified an API server."""
    served = any(each.purpose == "api" for each in network.passed)
    reference = [each for api in state.apis if api.ready for each in cluster.state(api.host).trusted_cas or ()][:1]
    lacking = []
    for node in nodes:
        own = cluster.state(node.place.host).trusted_cas
        if not ((own and reference and all(each.same_ca(reference[0]) for each in own)) or _beats(node)):
            lacking.append(node.place.host or "")
    if lacking:
        yield f"that the CA is the same on {listed(lacking)}"
    addresses = {each.addresses[0] for each in state.services or () if each.purpose == "api" and each.addresses}
    covered = [
        any(each.path.endswith("/apiserver.crt") and addresses <= set(each.names) for each in certificates or ())
        for certificates in (cluster.state(host).certificates for host in cluster.with_role("control_plane"))
    ]
    if not (served or (addresses and covered and all(covered))):
        yield "that the API servers' certificates cover the Service address"


def _etcd(state: ClusterState) -> Iterator[str]:
    expected = [each for each in state.expected_members or () if not each.removed]
    hosts = hosts_of_members(state.members, expected, state.etcd)
    healthy = {each.host for each in state.etcd if each.healthy}
    voting = [each for each in state.members if not each.learner]
    answering = {hosts.get(each.id) for each in voting if each.answered or hosts.get(each.id) in healthy}
    if not (healthy and state.members and expected):
        yield "etcd's member list" if healthy else "etcd's members and alarms"
    elif silent := [each.inventory_host for each in expected if each.inventory_host not in answering]:
        yield f"that etcd has a voting member that answers on {listed(silent)}"
    elif any(each.id not in hosts for each in state.members):
        yield "that each of etcd's members is a host of the inventory"


def _admission(state: ClusterState) -> Iterator[str]:
    """A policy that turns down the made-up pod in `default` has at least answered."""
    if not any(each.outcome == "ok" for each in state.dry_runs or ()) or "dry_run" in state.incomplete:
        yield "that a pod can be created"


def _network_plugin(cluster: Cluster, state: ClusterState, network: PodNetwork) -> Iterator[str]:
    """One that has no pods shows only in the traffic."""
    has_pods = any(cluster.desired_state(api.host).network_plugin not in PLUGINS_WITHOUT_PODS for api in state.apis)
    if not state.network_plugins and (has_pods or network.failed or network.unchecked):
        yield "that the network plugin runs on every node"
    if state.pods is None or state.workloads is None or not state.incomplete.isdisjoint(("pod", "workload")):
        yield "that every system pod is ready"
