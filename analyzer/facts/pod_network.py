"""Which probes of the pod network count, and what they add up to."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ..model.cluster import Cluster
from ..model.cluster_state import ClusterState, Pod, Service
from ..model.state import PodProbe
from ..wording import listed
from .records import ClusterNode, ClusterPod, Goal

_SPREADING_SECONDS = 5  # for kube-proxy and the plugin to act on a pod that has become ready


class PodNetwork(NamedTuple):
    failed: list[PodProbe]
    passed: list[PodProbe]
    dns: Service | None
    dns_pods: list[ClusterPod]  # those that serve it
    unchecked: str | None  # why the probes that passed do not prove that it works


def pod_network_of(
    cluster: Cluster, goal: Goal, nodes: Sequence[ClusterNode], pods: Sequence[ClusterPod]
) -> PodNetwork:
    state = cluster.run.cluster or ClusterState()
    services = [each for each in state.services or () if each.purpose == "dns"]
    endpoints = {address for each in services for address in each.endpoints}
    dns_pods = [each for each in pods if each.pod.address in endpoints]
    serving = {each.pod.name for each in dns_pods}
    ready = [each for each in nodes if each.node.ready and each.place.host not in goal.cleared]
    # The API goes on sending queries to the pods of a dead node for a while.
    on_dead_nodes = {each.pod.address: each.place.host or "" for each in dns_pods if cluster.is_silent(each.place.host)}
    failed, passed, early = [], [], []
    for node in ready if goal.network else ():
        for probe in _probes_on(node.place.host or "", cluster, state):
            # A server that is busy keeps some of several calls waiting.
            busy = probe.outcome == "stalled"
            # kube-router lets no pod reach itself through a Service unless it is told to.
            to_itself = probe.purpose == "dns" and probe.source in serving and _plugin(cluster, probe) == "kube-router"
            if probe.outcome == "ok" or ((busy or to_itself) and probe.failures < probe.tries):
                passed.append(probe)
            elif to_itself or probe.outcome == "not-tried" or _may_go_to(probe, on_dead_nodes):
                continue
            elif _came_too_early(probe, node, cluster, state, pods, endpoints):
                early.append(probe.host)
            else:
                failed.append(probe)
    answered = {(each.host, each.purpose) for each in passed}
    asked = [host for each in ready if (host := each.place.host or "") in cluster.read]
    lacking = [host for host in asked if not {(host, "api"), (host, "dns")} <= answered]
    elsewhere = ({each.place.host for each in dns_pods} - {probe.host} for probe in passed if _is_of(probe, services))
    reasons = {
        "no pod network is installed": not goal.network,
        f"DNS has pods on {listed(sorted({*on_dead_nodes.values()}))}, from where no answer comes": on_dead_nodes,
        "no node has probed it": not (passed or early or failed),
        "the cluster has no DNS Service to probe": not services,
        f"its pods were still starting when {listed(list(dict.fromkeys(early)))} probed it": early,
        f"{listed(lacking)} did not probe it": lacking,
        "no probe went from one node to a pod on another": len(ready) > 1 and not any(elsewhere),
    }
    why = next((reason for reason, holds in reasons.items() if holds), None)
    return PodNetwork(failed, passed, next(iter(services), None), dns_pods, why)


def _may_go_to(probe: PodProbe, addresses: Collection[str | None]) -> bool:
    return probe.address in addresses or (bool(addresses) and probe.purpose == "dns")


def _plugin(cluster: Cluster, probe: PodProbe) -> str | None:
    return cluster.desired_state(probe.host).network_plugin


def _is_of(probe: PodProbe, services: Sequence[Service]) -> bool:
    return any(probe.address in each.addresses for each in services)


def _probes_on(host: str, cluster: Cluster, state: ClusterState) -> Iterator[PodProbe]:
    """A variable may name an address that the cluster does not have, and `clusterDNS` a server that is not its own."""
    run, own = cluster.run, cluster.state(host)
    if own.collected is not None and run.ended is not None and own.collected < run.ended:
        return
    has_cache = any("localdns" in each.name.replace("-", "") for each in state.workloads or ())
    for probe in own.pod_probes or ():
        is_cache = has_cache and probe.purpose == "dns" and probe.address.startswith(("169.254.", "fd"))
        if probe.purpose == "pod" or is_cache or _is_of(probe, state.services or ()):
            yield probe


def _came_too_early(
    probe: PodProbe, node: ClusterNode, cluster: Cluster, state: ClusterState, pods: Sequence[ClusterPod], dns: set[str]
) -> bool:
    """Whether a pod that the probe needed became ready only afterwards, or is still starting."""
    api = next((each for each in state.apis if each.host == node.node.host), None)
    if api is None or api.at is None or probe.at is None:
        return False
    since = (api.at - cluster.clock_offset(api.host)) - (probe.at - cluster.clock_offset(probe.host))
    # Whoever asked the API has waited for the cluster before it probed.
    margin = 0 if probe.host == api.host else _SPREADING_SECONDS

    def is_late(pod: Pod) -> bool:
        return pod.ready_seconds is not None and pod.ready_seconds < since + margin

    local = [each.pod for each in pods if each.pod.node == node.node.name and each.place.component in ("cni", "dns")]
    serving = [each.pod for each in pods if each.pod.address in dns and probe.purpose != "api"]
    starting = any(not pod.ready and pod.owner == "DaemonSet" for pod in local)
    return starting or any(is_late(pod) for pod in (*local, *serving) if pod.ready)
