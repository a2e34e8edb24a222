"""CoreDNS forwarding to a loopback address, which in its pod is itself."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..model.cluster import Cluster, within
from ..model.state import Resolver, Variable
from .claims import Problem, doubted, problem
from .rule import Check, rule

_UPSTREAM = "upstream_dns_servers"


@rule(Variable, Cluster, check=Check("upstream-dns"))
def cluster_dns_would_loop(variables: list[Variable], cluster: Cluster) -> Iterator[Problem]:
    for each in (each for each in variables if each.name == _UPSTREAM):
        yield from _loop(each, cluster.items(each.host, _UPSTREAM), cluster)


@rule(Resolver, Cluster, check=Check("upstream-dns"))
def cluster_dns_inherits_a_local_resolver(resolvers: list[Resolver], cluster: Cluster) -> Iterator[Problem]:
    """Without upstream servers, CoreDNS asks those of the file that the kubelet gives to pods."""
    if cluster.planned and not cluster.leaves_out("node", "kubelet"):
        return  # the run chooses that file anew, by the distribution
    for each in resolvers:
        if (
            each.path == cluster.setting(each.host, "kubelet", "resolvConf")
            and cluster.value(each.host, _UPSTREAM) == ""
        ):
            yield from _loop(each, each.nameservers, cluster, f" (from {each.path} on {each.host})")


def _loop(record: Variable | Resolver, servers: Sequence[str], cluster: Cluster, source: str = "") -> Iterator[Problem]:
    own = [server for server in servers if within(server, "127.0.0.0/8") or server == "::1"]
    if own and cluster.value(record.host, "dns_mode") in ("coredns", "coredns_dual"):
        upstream = f"forwards queries to {own[0]}{source}, which in its pod is itself"
        cause = problem(record, "dns-loop", breaks="dns", upstream=upstream)
        yield doubted(cause, "CoreDNS may pick one of the other servers" if len(own) < len(servers) else None)
