"""What the cluster says of itself, against what the run was meant to leave."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ..facts.records import ClusterNode, FailedTask, Goal, Place
from ..facts.state import asked
from ..knowledge.signatures import conclude
from ..model.cluster import Cluster
from ..model.cluster_state import Api, ExpectedNode
from ..model.urls import split_url
from ..wording import listed
from .claims import Claim, Problem, outage
from .rule import Check, rule

_NO_NETWORK_YET = ("NetworkPluginNotReady", "NetworkReady=false")


@rule(Api, Goal, Cluster, check=Check("cluster-health", only_warns="unknown"))
def api_is_down(apis: list[Api], goal: Goal, cluster: Cluster) -> Iterator[Claim]:
    for api in apis:
        if not api.ready and api.host not in goal.cleared:
            name = "api-not-ready" if api.answered else _kind_of_silence(api, cluster)
            yield outage(api, Place(api.host, "kube-apiserver"), name, api.detail, detail=api.detail, server=api.server)


def _kind_of_silence(api: Api, cluster: Cluster) -> str:
    """Silence at a load balancer's address says nothing of the node's own API server."""
    own = ("", "localhost", "127.0.0.1", "::1", cluster.address_of(api.host), *cluster.addresses_of(api.host))
    return "api-silent" if split_url(api.server or "").hostname in own else "api-endpoint-silent"


@rule(ExpectedNode, ClusterNode, Goal)
def host_is_not_registered_once(expected: list[ExpectedNode], nodes: list[ClusterNode], goal: Goal) -> Iterator[Claim]:
    by_host, names = defaultdict(list), {each.node.name for each in nodes}
    for each in nodes:
        by_host[each.place.host].append(each.node)
    for wanted in expected:
        place, own = Place(wanted.inventory_host, "kubelet"), by_host[wanted.inventory_host]
        if wanted.removed:
            yield from (outage(node, place, "node-not-removed", name=node.name) for node in own[:1] if goal.finished)
        elif not own and wanted.name not in names and wanted.inventory_host in goal.joined - goal.cleared:
            yield outage(wanted, place, "node-missing")
        elif len(own) > 1 and goal.covers(wanted.inventory_host):
            stale = min(own, key=lambda node: (node.name == wanted.name, node.ready))
            if not stale.ready:  # a Ready one is another machine with the same address, and is not to be deleted
                yield outage(stale, place, "node-registered-twice", stale.name, name=stale.name)


@rule(ExpectedNode, Goal)
def inventory_doubles_a_node_name(expected: list[ExpectedNode], goal: Goal) -> Iterator[Claim]:
    by_name = defaultdict(list)
    for each in expected:
        if each.name and not each.removed:
            by_name[each.name].append(each)
    for name, alike in by_name.items():
        hosts = listed([each.inventory_host for each in alike])
        for each in sorted(alike, key=lambda each: each.inventory_host != name)[1:]:
            if each.inventory_host in goal.joined:
                place = Place(each.inventory_host, "kubelet")
                yield outage(each, place, "node-name-shared", name, name=name, hosts=hosts)


@rule(ClusterNode, Goal, uses=[ExpectedNode], check=Check("cluster-health", only_warns="unknown"))
def node_is_unfit(nodes: list[ClusterNode], goal: Goal, expected: list[ExpectedNode]) -> Iterator[Claim]:
    versions = {each.inventory_host: each.version for each in expected}
    for node, place in (
        (each.node, each.place) for each in nodes if goal.covers(each.place.host) and not each.outsider
    ):
        awaits_network = not goal.network and any(words in node.message for words in _NO_NETWORK_YET)
        if not (node.ready or awaits_network):
            yield outage(node, place, "node-not-ready", node.message, name=node.name)
        for pressure in (each for each in node.pressures if each.endswith("Pressure")):
            yield outage(node, place, "node-under-pressure", pressure, name=node.name, pressure=pressure)
        wanted = versions.get(place.host or "")
        if goal.finished and place.host in goal.upgraded and wanted and node.version and node.version != wanted:
            yield outage(node, place, "node-at-another-version", node.version, has=node.version, wanted=wanted)
        # While a run goes on, or after it failed, a cordon is a consequence; `recovery` tells of it.
        if node.cordoned and goal.finished:
            yield outage(node, place, "node-left-cordoned", "cordoned", name=node.name)
        elif node.cordoned:
            yield outage(node, place, "node-cordoned", "cordoned", name=node.name)


@rule(ClusterNode, Goal, uses=[FailedTask])
def node_lacks_a_pod_network(nodes: list[ClusterNode], goal: Goal, task: FailedTask | None) -> Iterator[Problem]:
    """Every node says so until the plugin is installed, so it explains no failed task."""
    for each in nodes if goal.network and not task else ():
        words = next((words for words in _NO_NETWORK_YET if words in each.node.message), None)
        if words and not each.outsider:
            meaning = conclude("node-without-network", words, node=each.place.host)
            yield Problem(asked(each.node, each.place, each.node.message), meaning)
