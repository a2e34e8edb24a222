"""Why pods reach neither each other, DNS nor the API: what probes found, and the port or firewall rule behind it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from ipaddress import ip_address, ip_network
from math import inf
from typing import Any, NamedTuple

from ..facts.pod_network import PodNetwork, pod_network_of
from ..facts.records import ClusterNode, ClusterPod, Dial, DialOutcome, Goal, LogEvent, Place
from ..knowledge.signatures import conclude
from ..model.cluster import Cluster, within
from ..model.cluster_state import NetworkPolicy, Pod
from ..model.firewall import Barrier, Packet, barrier, maker_of
from ..model.record import Record
from ..model.state import NodeState, PodProbe, Sysctl
from .claims import Problem, doubted, problem
from .paths import route_to
from .rule import Check, rule


class Transport(NamedTuple):
    """What carries pod traffic, or its routes, between nodes."""

    name: str
    protocol: str
    port: int | None
    interface: str | None = None

    def __str__(self) -> str:
        return f"{self.protocol.upper()} {self.port}" if self.port else "IP protocol 4"


_BGP = Transport("BGP", "tcp", 179)
_IN_IP = Transport("IP-in-IP", "ipip", None, "tunl0")
_BY_INTERFACE = {
    name: Transport(kind, "udp", port, name)
    for name, kind, port in (
        ("vxlan.calico", "VXLAN", 4789),
        ("cilium_vxlan", "VXLAN", 8472),
        ("flannel.1", "VXLAN", 8472),
        ("cilium_geneve", "Geneve", 6081),
        ("wireguard.cali", "WireGuard", 51820),
        ("cilium_wg0", "WireGuard", 51871),
    )
}
# Kubespray's default first, and then what the plugin can do with instead.
_BY_PLUGIN = {
    "calico": (_BY_INTERFACE["vxlan.calico"], _BGP),
    "cilium": (_BY_INTERFACE["cilium_vxlan"],),
    "flannel": (_BY_INTERFACE["flannel.1"],),
    "kube-router": (_BGP,),
}
_LOST = (DialOutcome.TIMEOUT, DialOutcome.NO_ROUTE)
_DNS_PORT = 53
_STARTING_SECONDS = 45
_NO_BGP_SESSION = "calico-bgp-not-established"
# A run may fix the plugin, and never a firewall whose rule a probe has run into.
_CHECK = Check("pod-network", only_warns="cni", blocks_on=("tunnel-port-closed", "pod-traffic-not-forwarded"))


def _in_use(state: NodeState) -> list[Transport]:
    """By the node's devices and listeners. Calico makes its devices even where no route leads through them."""
    routed = {each.interface for each in state.routes or ()}
    found = [
        Transport("VXLAN" if each.type == "vxlan" else "Geneve", "udp", each.port, each.name)
        if each.port
        else _BY_INTERFACE[each.name]
        for each in state.interfaces or ()
        if (each.port or each.name in _BY_INTERFACE) and each.up is not False
        if each.name != "vxlan.calico" or each.name in routed
    ]
    found += [_BGP] if any(each.port == _BGP.port for each in state.listeners or ()) else []
    return found + ([_IN_IP] if _IN_IP.interface in routed else [])


def _transports(cluster: Cluster, host: str) -> list[Transport]:
    return _in_use(cluster.state(host)) or list(
        _BY_PLUGIN.get(cluster.desired_state(host).network_plugin or "", ())[:1]
    )


def _own_address(cluster: Cluster, host: str) -> tuple[str | None, str | None]:
    """With its interface. The inventory's may be a floating one."""
    wanted, state = cluster.desired_state(host).address, cluster.state(host)
    default = next((each.interface for each in state.routes or () if each.destination.endswith("/0")), None)
    own = sorted(state.addresses or (), key=lambda each: (each.address != wanted, each.interface != default))
    return (own[0].address, own[0].interface) if own else (wanted, None)


def _closed(cluster: Cluster, transport: Transport, sender: str, receiver: str) -> Barrier | None:
    (source, leaves), (destination, enters) = _own_address(cluster, sender), _own_address(cluster, receiver)
    packet = Packet("input", transport.protocol, transport.port, source, destination, enters)
    outward = packet._replace(way="output", enters=None, leaves=leaves)
    stop = barrier(cluster.state(receiver), packet) or barrier(cluster.state(sender), outward)
    # Calico lets its tunnel in ahead of other rules of iptables, but cannot in another table of nftables.
    if stop and stop.rule.tool != "nft" and transport.interface in ("vxlan.calico", _IN_IP.interface):
        return stop._replace(certain=False)
    return stop


def _pod_address(cluster: Cluster, host: str) -> str | None:
    """One that a pod there could have."""
    subnet = (cluster.desired_state(host).pod_subnet or "").partition(",")[0]
    own = next((each.address for each in cluster.state(host).addresses or () if within(each.address, subnet)), None)
    try:
        return str(ip_address(own or ip_network(subnet, strict=False).network_address) + 2)
    except ValueError:
        return None


def _not_forwarded(cluster: Cluster, probe: PodProbe, target: ClusterPod) -> Barrier | None:
    peer = target.place.host or ""
    protocol, source = "tcp" if probe.purpose == "pod" else "udp", _pod_address(cluster, probe.host)
    packet = Packet("forward", protocol, _DNS_PORT, source, target.pod.address)
    tunnel = next((each.interface for each in _in_use(cluster.state(peer)) if each.interface), None)
    own, back = _own_address(cluster, peer)[1], route_to(cluster.state(peer), source)
    # A plugin may have a tunnel, and route to a neighbour without it.
    is_routed = back and back.interface == own and not back.destination.endswith("/0")
    arriving = packet._replace(enters=tunnel if tunnel and not is_routed else own)
    leaving = packet._replace(translated=probe.purpose == "dns")
    at_the_far_end = barrier(cluster.state(peer), arriving) if peer != probe.host else None
    stop = at_the_far_end or (barrier(cluster.state(probe.host), leaving) if probe.source else None)
    # These plugins add rules that accept their pods' packets before the policy is reached.
    accepted = cluster.desired_state(peer).network_plugin in _BY_PLUGIN
    return None if stop and stop.rule.policy and stop.rule.tool != "nft" and accepted else stop


def _api_closed_to_pods(probe: PodProbe, cluster: Cluster) -> Barrier | None:
    """On its own node an API server sees a pod's address, where from others it sees the node's."""
    state = cluster.state(probe.host)
    port = next((each.port for each in state.listeners or () if each.process == "kube-apiserver"), None)
    packet = Packet("input", "tcp", port, _pod_address(cluster, probe.host), _own_address(cluster, probe.host)[0])
    return barrier(state, packet) if port and probe.source else None


def _has_just_crashed(pod: Pod) -> bool:
    """One that crash-loops is ready for a moment each time."""
    return pod.last_reason in ("Error", "OOMKilled") and (pod.last_exit_seconds or 0) < 120 and pod.restarts > 1


def _fault(probe: PodProbe, name: str, culprit: Record | None = None, /, **values: Any) -> Problem:
    values = {"node": probe.host, "address": probe.address, "detail": probe.detail, "focus": probe.outcome, **values}
    breaks = "dns" if name.startswith("dns") else "cni"
    found = problem(
        culprit or probe, name, on=probe.host, breaks=breaks, down=True, beside=[probe] if culprit else [], **values
    )
    return replace(found, inferred=True)


def _why_traffic_is_lost(probe: PodProbe, cluster: Cluster, network: PodNetwork) -> Problem | None:
    """A firewall rule, of the first few nodes that the probe may have gone to."""
    targets = [each for each in network.dns_pods if probe.purpose == "dns" or each.pod.address == probe.address][:5]
    found: list[tuple[Barrier, str, dict[str, Any]]] = []
    for target in targets:
        peer = target.place.host or ""
        for transport in _transports(cluster, probe.host) if peer != probe.host else ():
            if stop := _closed(cluster, transport, probe.host, peer) or _closed(cluster, transport, peer, probe.host):
                name = "tunnel-port-closed" if stop.certain else "tunnel-port-seems-closed"
                found.append((stop, name, {"port": transport, "tunnel": transport.name}))
        if stop := _not_forwarded(cluster, probe, target):
            found.append((stop, "pod-traffic-not-forwarded", {"subnet": cluster.desired_state(probe.host).pod_subnet}))
        if any(stop.certain for stop, _, _ in found):
            break
    if not found:
        return None
    stop, name, values = max(found, key=lambda each: each[0].certain)
    # The same firewall may stop the packets twice, and opening the port would then not be enough.
    also = next((others["subnet"] for each, _, others in found if each.certain and "subnet" in others), None)
    fault = _fault(probe, name, stop.rule, focus=stop.rule.rule, unforwarded=also, **values, **_about(stop, cluster))
    return doubted(fault, None if stop.certain else "another rule may let those packets through")


def _about(stop: Barrier, cluster: Cluster) -> dict[str, str | None]:
    found, maker = stop.rule, maker_of(cluster.state(stop.rule.host), stop.rule)
    return {"owner": found.host, "rule": found.rule, "chain": f"{found.table} {found.chain}", "firewall": maker}


def _ports(cluster: Cluster, host: str) -> str | None:
    return " and ".join(f"{each} ({each.name})" for each in _transports(cluster, host)) or None


@rule(PodProbe, Cluster, Goal, ClusterNode, uses=[ClusterPod, NetworkPolicy], check=_CHECK)
def pod_network_fails_its_probes(
    _: list[PodProbe],
    cluster: Cluster,
    goal: Goal,
    nodes: list[ClusterNode],
    pods: list[ClusterPod],
    policies: list[NetworkPolicy],
) -> Iterator[Problem]:
    """One problem for each node's way to the API, and one for its way to DNS."""
    network = pod_network_of(cluster, goal, nodes, pods)
    service = network.dns.addresses if network.dns else ()
    firsts: dict[tuple[str, bool], PodProbe] = {}
    for probe in sorted(network.failed, key=lambda each: (each.address not in service, each.purpose != "pod")):
        firsts.setdefault((probe.host, probe.purpose == "api"), probe)
    for (host, to_api), probe in firsts.items():
        # A policy drops in silence, and may be meant to keep just this probe out.
        allowed = not (policies and probe.outcome == "timeout")
        if probe.outcome == "untrusted-certificate":
            yield _fault(probe, "api-service-untrusted")
        elif to_api and (stop := _api_closed_to_pods(probe, cluster)):
            values: dict[str, Any] = {"subnet": cluster.desired_state(host).pod_subnet, **_about(stop, cluster)}
            yield _fault(probe, "api-closed-to-pods", stop.rule, focus=stop.rule.rule, **values)
        elif to_api:
            yield from [_fault(probe, "api-service-unreachable")] if allowed or not probe.source else []
        elif probe.outcome == "large-packets-lost":
            yield _fault(probe, "pod-traffic-loses-large-packets", largest=probe.largest_packet, peer=probe.node)
        elif all(_has_just_crashed(each.pod) for each in network.dns_pods):
            yield _fault(probe, "dns-service-has-no-pod")
        elif probe.purpose == "dns" and probe.address not in service:
            yield _fault(probe, "dns-cache-fails")
        elif probe.outcome == "dns-error":
            yield _fault(probe, "dns-answers-with-an-error")
        elif found := _why_traffic_is_lost(probe, cluster, network):
            yield found
        elif allowed and (host, True) not in firsts:
            far = any(each.place.host != host for each in network.dns_pods)
            lost = far and probe.outcome in ("timeout", "no-route")  # a refusal is an answer
            yield _fault(probe, "pod-traffic-lost" if lost else "dns-service-silent", ports=_ports(cluster, host))


@rule(Cluster, Goal, uses=[Dial, ClusterPod, LogEvent], check=_CHECK)
def pod_network_is_cut_where_nothing_probed_it(
    cluster: Cluster, goal: Goal, dials: list[Dial], pods: list[ClusterPod], lines: list[LogEvent]
) -> Iterator[Problem]:
    """By a firewall that leaves the plugin no way, or by a log that keeps timing out on a DNS Service that has pods."""
    hosts = [host for host in cluster.with_role("kubernetes") if host in cluster.read and goal.covers(host)]
    due = cluster.planned or (goal.finished and goal.network)
    if not due or len(hosts) < 2 or any(cluster.state(host).pod_probes for host in hosts):
        return
    served = any(each.pod.ready and each.pod.name.startswith("coredns") for each in pods)
    lost = [
        each
        for each in dials
        if served and each.port == _DNS_PORT and each.outcome in _LOST and each.seen.current
        if (cluster.run.ended or 0) - (each.seen.since or inf) > _STARTING_SECONDS
        if within(each.address, (cluster.desired_state(hosts[0]).service_subnet or "").partition(",")[0])
    ]
    awaits_bgp = [each for each in lines if each.current and each.match and each.match.signature.id == _NO_BGP_SESSION]
    explained = False
    for sender, host in zip([hosts[-1], *hosts], hosts, strict=False):
        in_use = [_BGP] if awaits_bgp else _in_use(cluster.state(host))
        possible = in_use or _BY_PLUGIN.get(cluster.desired_state(host).network_plugin or "", ())
        stops = [(each, _closed(cluster, each, sender, host)) for each in possible]
        transport, stop = next((each for each in (stops if in_use else stops[:1]) if each[1]), (None, None))
        if not (transport and stop):
            continue
        sure = stop.certain and bool(in_use or all(each for _, each in stops))
        if lost or awaits_bgp or sure or (cluster.planned and stop.certain):
            values: dict[str, Any] = {
                "port": transport,
                "tunnel": transport.name,
                "node": sender,
                **_about(stop, cluster),
            }
            name = "tunnel-port-seems-closed"
            found = problem(stop.rule, name, breaks="cni", down=True, focus=stop.rule.rule, **values)
            logged = [*awaits_bgp[:1], *(each.seen for each in lost[:1])]
            found = replace(found, inferred=True, supports=tuple(each.evidence for each in logged))
            yield doubted(found, "the run itself does not need that port")
            explained = True
    for each in () if explained else lost:
        host = each.seen.host or hosts[0]
        how = conclude("pod-traffic-lost", each.address, node=host, address=each.address, ports=_ports(cluster, host))
        yield Problem(replace(each.seen, asked=True, match=None), how, inferred=True, at=Place(host, "cni"), down=True)


@rule(Sysctl, Cluster, Goal)
def node_does_not_forward(sysctls: list[Sysctl], cluster: Cluster, goal: Goal) -> Iterator[Problem]:
    for each in sysctls if goal.finished and goal.network else ():
        on_ipv4 = ":" not in (cluster.desired_state(each.host).address or ":")
        joined = each.host in goal.joined or cluster.state(each.host).pod_probes
        if (each.name, each.value) == ("net.ipv4.ip_forward", "0") and on_ipv4 and joined:
            yield problem(each, "forwarding-is-off", breaks="cni", down=True, focus=each.name, node=each.host)
