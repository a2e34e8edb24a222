"""Why a node cannot reach its peers: what a probe found, and the route or firewall rule behind that."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from ipaddress import ip_network
from typing import Any

from ..facts.records import Goal
from ..model.cluster import Cluster, within
from ..model.firewall import Packet, barrier
from ..model.planned import FailedAssert
from ..model.record import Record
from ..model.state import FirewallRule, Listener, NodeState, Probe, Route
from .claims import Problem, doubted, first_that_holds, problem
from .rule import Check, rule

# Who needs the path that each kind of probe tries.
_CALLERS = {"api": "kubelet", "apiserver": "kubelet", "etcd": "etcd", "etcd-peer": "etcd", "kubelet": "kube-apiserver"}
_BLOCKED = ("no-route", "prohibited", "timeout")


def _needed(probes: Sequence[Probe], cluster: Cluster, goal: Goal) -> Iterator[Probe]:
    """No task of an install calls a kubelet."""
    for probe in probes:
        direct = probe.purpose == "kubelet" or _is_for_pods(probe, cluster)
        idle = (probe.purpose == "kubelet" and not goal.finished) or (direct and _went_to_access_ip(probe, cluster))
        if probe.purpose in _CALLERS and not idle and goal.cleared.isdisjoint((probe.host, probe.peer)):
            yield probe


def _is_for_pods(probe: Probe, cluster: Cluster) -> bool:
    """Behind a load balancer a kubelet need not reach each API server, but the Service address leads pods to them."""
    return probe.purpose == "apiserver" and bool(cluster.desired_state(probe.host).balancer)


def _went_to_access_ip(probe: Probe, cluster: Cluster) -> bool:
    """A kubelet and an API server advertise `ip`. What is closed at another address, such as a floating one, may be."""
    nodes = cluster.run.cluster.nodes or () if cluster.run.cluster else ()
    registered = [
        each for node in nodes if cluster.hosts_by_node_name.get(node.name) == probe.peer for each in node.addresses[:1]
    ]
    own = registered or [each.address for each in cluster.state(probe.peer).addresses or ()]
    same_family = [each for each in own if (":" in each) == (":" in (probe.address or ""))]
    return bool(same_family) and probe.address not in same_family


def _fault(
    probe: Probe, cluster: Cluster, goal: Goal, name: str, culprit: Record | None, focus: str, /, **values: Any
) -> Problem:
    values |= {"node": probe.host, "peer": probe.peer or probe.target, "address": probe.address, "port": probe.port}
    found = problem(
        culprit or probe,
        name,
        on=probe.host,
        breaks="cni" if _is_for_pods(probe, cluster) else _CALLERS[probe.purpose],
        observed=True,
        down=goal.finished and probe.host in goal.joined,
        focus=focus,
        beside=[probe] if culprit else [],
        **values,
    )
    reasons = {
        "only `kubectl logs`, `exec` and metrics need that port": probe.purpose == "kubelet",
        "another API server may answer": probe.purpose == "apiserver"
        and probe.peer not in cluster.with_role("control_plane")[:1],
    }
    return doubted(found, first_that_holds(reasons))


@rule(Probe, Cluster, Goal, check=Check("peers"))
def large_packets_are_lost(probes: list[Probe], cluster: Cluster, goal: Goal) -> Iterator[Problem]:
    for probe in _needed(probes, cluster, goal):
        if probe.outcome == "large-packets-lost" and probe.interface != "lo":  # there, a server was only slow
            sizes = {"largest": probe.largest_packet, "interface": probe.interface}
            yield _fault(probe, cluster, goal, "path-loses-large-packets", None, probe.outcome, **sizes)


@rule(Probe, Cluster, Goal, uses=[FailedAssert], check=Check("peers"))
def path_is_blocked(
    probes: list[Probe], cluster: Cluster, goal: Goal, asserts: list[FailedAssert]
) -> Iterator[Problem]:
    """A peer that gave no state may simply be off, and one with a wrong `ip` is a problem already."""
    peers = cluster.read - {host for each in asserts if "ip" in each.variables for host in each.hosts or [each.host]}
    for probe in _needed(probes, cluster, goal):
        if probe.peer not in peers or probe.outcome not in (*_BLOCKED, "refused"):
            continue
        caller, peer, source = (
            cluster.state(probe.host),
            cluster.state(probe.peer),
            cluster.desired_state(probe.host).address,
        )
        stop = _stopping_rule(probe, source, caller, peer)
        if probe.outcome == "refused":
            listens = any(each.port == probe.port for each in peer.listeners or ())
            if not (stop and stop.action == "reject" and listens):
                continue
        elif route := _into_a_bridge(caller, probe.address, source) or _into_a_bridge(peer, source, probe.address):
            values = {"owner": route.host, "destination": route.destination, "bridge": route.interface}
            yield _fault(probe, cluster, goal, "bridge-overlaps", route, route.interface or "", **values)
            continue
        elif route := _stray_route(caller, probe.address, probe) or _stray_route(peer, source):
            way = f"through {route.via}" if route.via else f"of type {route.type}"
            values = {"owner": route.host, "destination": route.destination, "way": way}
            yield _fault(probe, cluster, goal, "stray-route", route, route.via or route.type, **values)
            continue
        if stop:
            yield _fault(probe, cluster, goal, "firewall-blocks", stop, stop.rule, owner=stop.host)
        else:
            yield _fault(probe, cluster, goal, "path-blocked", None, probe.outcome, detail=probe.detail)


def _interface_with(state: NodeState, address: str | None) -> str | None:
    return next((each.interface for each in state.addresses or () if each.address == address), None)


def _stopping_rule(probe: Probe, source: str | None, caller: NodeState, peer: NodeState) -> FirewallRule | None:
    packet = Packet("output", "tcp", probe.port, source, probe.address, leaves=probe.interface)
    arriving = packet._replace(way="input", enters=_interface_with(peer, probe.address), leaves=None)
    found = filter(None, (barrier(caller, packet), barrier(peer, arriving)))
    best = max(found, key=lambda each: each.certain, default=None)
    return best.rule if best else None


def _length(route: Route) -> int:
    return ip_network(route.destination, strict=False).prefixlen


def route_to(state: NodeState, target: str | None) -> Route | None:
    own = [each for each in state.routes or () if each.table == "main" and within(target, each.destination)]
    return max(own, key=lambda each: (_length(each), -each.metric), default=None)


def _into_a_bridge(state: NodeState, target: str | None, own: str | None) -> Route | None:
    """The route of a local bridge, such as Docker's, whose subnet takes in another node's address."""
    best = route_to(state, target)
    if best is None or best.via or not best.interface or _interface_with(state, own) in (best.interface, None):
        return None
    is_bridge = any(each.name == best.interface and each.type == "bridge" for each in state.interfaces or ())
    return best if is_bridge or best.interface.startswith(("docker", "br-", "virbr", "podman")) else None


def _stray_route(state: NodeState, target: str | None, probe: Probe | None = None) -> Route | None:
    """One that discards the packets, or sends them to a gateway although the target is a neighbour.

    `probe` was sent from this node, and says which gateway the kernel chose. A default route is never the fault.
    """
    best = route_to(state, target)
    if best is None or not _length(best) or (probe and probe.interface and probe.via != best.via):
        return None
    # A list that was cut may lack the route that wins, unless none could be more specific.
    chosen = probe is not None and best.via is not None and probe.via == best.via
    if not (state.is_whole("route") or chosen or ip_network(best.destination, strict=False).num_addresses == 1):
        return None
    subnets = [each.prefix for each in state.addresses or () if within(target, f"{each.address}/{each.prefix}")]
    return best if best.type != "unicast" or (best.via and subnets and _length(best) >= max(subnets)) else None


@rule(Probe, Cluster, uses=[Listener], check=Check("api-endpoint"))
def balancer_does_not_answer(probes: list[Probe], cluster: Cluster, listeners: list[Listener]) -> Iterator[Problem]:
    serving = [each for each in listeners if each.process == "kube-apiserver"][:1]
    addresses = {host.address for host in cluster.hosts.values()}
    for probe in (each for each in probes if each.purpose in ("api", "balancer")):
        if cluster.planned and cluster.is_true(probe.host, "kube_vip_enabled"):
            continue  # the run brings that one up
        values: dict[str, Any] = {"focus": probe.detail, "endpoint": probe.target, "detail": probe.detail}
        dead = probe.purpose == "balancer" and probe.outcome in (*_BLOCKED, "refused", "closed")
        if probe.outcome in ("name-not-found", "lookup-failed"):
            found = problem(probe, "api-name-unresolved", breaks="kubelet", observed=True, **values)
            yield doubted(found, "kubespray may write the name into /etc/hosts")
        elif dead and serving:
            found = problem(probe, "balancer-dead", breaks="kubelet", observed=True, beside=serving, **values)
            yield replace(found, inferred=True)
        elif dead and probe.outcome != "closed" and probe.address not in addresses:
            found = problem(probe, "balancer-dead", not_serving="The run needs the API", **values)
            yield doubted(found, "some balancers accept nothing until a back end is up")
