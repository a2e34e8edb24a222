"""What a failed connection means depends on whom it was for, and on whether that listens."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..facts.records import TASK, Dial, DialOutcome, HttpError, Listens
from ..knowledge.signatures import Match, conclude
from ..model.cluster import Cluster, within
from ..model.cluster_state import Pod, Service, Workload
from ..model.components import UNKNOWN, component_of, listening_on
from ..regexes import regex
from .claims import Claim, Link, Problem
from .rule import rule

_LOOPBACK = regex(r"127\.|::1$|localhost$|0\.0\.0\.0$")
_FILE = regex(r"/[^/]+\.(?:t?gz|xz|bz2|zip|deb|rpm|ya?ml|sha256|amd64|arm64)$|/(?:amd64|arm64)/")
_FIRST_OF_A_RANGE = regex(r"(?:10|172|100)\.\d+\.0\.1|f[cd][\da-f:]+::(?:1|1001)")
# kubespray's examples, and the usual choices beside 6443.
_BALANCER_PORTS = (8383, 8443, 16443)


def _is_local(dial: Dial) -> bool:
    return bool(_LOOPBACK.match(dial.address))


def _target(dial: Dial) -> str | None:
    """The component that was called."""
    component = listening_on(dial.port)
    return component.id if component else "kube-apiserver" if dial.to_api else None


def _about(name: str, dial: Dial, **values: object) -> Match:
    endpoint = f"[{dial.address}]:{dial.port}" if ":" in dial.address else f"{dial.address}:{dial.port}"
    at = dial.seen.text.rfind(endpoint)
    focus = re.split(r'["\\]', dial.seen.text[at : at + len(endpoint) + 40])[0] if at >= 0 else ""
    return conclude(name, focus, address=dial.address, port=dial.port, endpoint=endpoint, **values)


@rule(Dial, Cluster)
def nothing_listens(dials: list[Dial], cluster: Cluster) -> Iterator[Link]:
    """A refusal is the target's trouble, and so is silence on the loopback, where no firewall stands."""
    for dial in dials:
        target = _target(dial)
        if target and dial.seen.current and (dial.outcome is DialOutcome.REFUSED or _is_local(dial)):
            how = _about("nothing-listens", dial, target=component_of(target).title)
            yield Link(dial.seen, target, how, cluster.hosts_by_address.get(dial.address))


@rule(Dial, Cluster, uses=[Service, Pod, Workload])
def api_service_is_unreachable(
    dials: list[Dial], cluster: Cluster, services: list[Service], pods: list[Pod], workloads: list[Workload]
) -> Iterator[Problem]:
    """A refusal is left to `nothing_listens`: the Service then leads to no API server that is up."""
    api = next((each for each in services if each.purpose == "api"), None)
    names = [each.name for each in pods] + [each.name for each in workloads]
    is_whole = bool(workloads and cluster.run.cluster and cluster.run.cluster.expected_nodes)
    lacks_proxy = is_whole and not any(name.startswith("kube-proxy") for name in names)
    for dial in dials:
        seen = dial.seen
        if not seen.current or dial.outcome is DialOutcome.REFUSED or not _is_for_the_service(dial, cluster, api):
            continue
        if lacks_proxy and seen.place.component == "cni" and "controllers" not in (seen.evidence.component or ""):
            yield Problem(seen, _about("api-service-without-kube-proxy", dial), inferred=True)
        else:
            caller = seen.evidence.component if seen.place.component not in (UNKNOWN, "kubelet", "runtime") else None
            meaning = _about("api-service-unreachable", dial, caller=caller, node=seen.host, detail=dial.outcome.value)
            yield Problem(seen, meaning, inferred=True)


def _is_for_the_service(dial: Dial, cluster: Cluster, api: Service | None) -> bool:
    if dial.port != 443 or not dial.to_api:
        return False
    if api and api.addresses:
        return dial.address in api.addresses
    if subnets := cluster.desired_state(dial.seen.host or "").service_subnet:
        return any(within(dial.address, subnet) for subnet in subnets.split(","))
    return bool(_FIRST_OF_A_RANGE.fullmatch(dial.address))


@rule(Dial, Cluster, uses=[Listens])
def packets_are_dropped(dials: list[Dial], cluster: Cluster, listening: list[Listens]) -> Iterator[Problem]:
    owners = cluster.hosts_by_address
    listeners = {(each.seen.host, each.port): each for each in listening}
    for dial in dials:
        if dial.outcome is DialOutcome.REFUSED or _is_local(dial) or _is_for_a_balancer(dial, owners):
            continue
        target, peer = _target(dial), owners.get(dial.address)
        if peer and peer == dial.seen.host and "dial tcp" not in dial.seen.text:
            continue  # a client that gives up on its own node's server has met a slow handshake, and no network
        listener = listeners.get((peer, dial.port)) if peer else None
        if listener and dial.seen.current:
            meaning = _about("listener-unreachable", dial, peer=peer)
            yield Problem(dial.seen, meaning, (listener.seen.evidence,), inferred=True)
        elif target == "etcd":
            yield Problem(dial.seen, _about("etcd-out-of-reach", dial))
        elif dial.seen.current:
            yield Problem(dial.seen, _about("port-out-of-reach" if listening_on(dial.port) else "no-answer", dial))


def _is_for_a_balancer(dial: Dial, owners: dict[str, str]) -> bool:
    """A node's own address and a balancer's look alike unless the run says which addresses the nodes have."""
    if _target(dial) != "kube-apiserver" or dial.address in owners or dial.seen.place.component in ("cni", "dns"):
        return False
    if dial.port in _BALANCER_PORTS:
        return True
    if _is_local(dial) or dial.port != 6443:
        return False
    # A kubelet that gets silence is most often calling a virtual address that nobody holds.
    return bool(owners) or (dial.seen.place.component == "kubelet" and dial.outcome is not DialOutcome.REFUSED)


@rule(Dial, Cluster, uses=[Listens])
def balancer_is_dead(dials: list[Dial], cluster: Cluster, listening: list[Listens]) -> Iterator[Claim]:
    owners = cluster.hosts_by_address
    serving = {each.seen.host: each for each in listening if each.seen.place.component == "kube-apiserver"}
    for dial in dials:
        if not dial.seen.current or (dial.seen.place != TASK and dial.seen.place.component != "kubelet"):
            continue
        refused = dial.outcome is DialOutcome.REFUSED
        local_proxy = _is_local(dial) and refused and _target(dial) == "kube-apiserver" and dial.port != 8080
        if serving and (_is_for_a_balancer(dial, owners) or (local_proxy and dial.seen.host not in serving)):
            proof = next(iter(serving.values())).seen.evidence
            cause = Problem(dial.seen, _about("balancer-dead", dial), (proof,), inferred=True)
        elif _is_for_a_balancer(dial, owners) and (not refused or dial.port in _BALANCER_PORTS):
            cause = Problem(dial.seen, _about("balancer-silent", dial))
        else:
            continue
        yield cause
        yield Link(dial.seen, "load-balancer", _about("nothing-listens", dial, target="the API load balancer"))


@rule(HttpError)
def file_server_refuses(errors: list[HttpError]) -> Iterator[Problem]:
    for each in errors:
        if each.seen.current and _FILE.search(each.url):
            yield Problem(
                each.seen, conclude("file-refused", f"HTTP Error {each.status}", url=each.url, status=each.status)
            )
