"""Services and containers that are down, by a node's answer or a pasted `systemctl status` or `crictl ps`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..facts.records import ClusterNode, FailedTask, Goal, Place
from ..model.cluster import Cluster
from ..model.components import component_of, components
from ..model.state import Container, Unit
from .claims import Problem, outage
from .rule import Check, rule

_STOPPED = {"kubelet": "kubelet-is-stopped", "etcd": "etcd-is-stopped", "runtime": "runtime-is-stopped"}
_UP_SECONDS = 10  # the collector gives one that has failed before more than this


def _is_current(cluster: Cluster, host: str) -> bool:
    """What the watcher saw on the way may have passed."""
    state = cluster.state(host)
    return state.pasted or (state.collected or 0) >= (cluster.run.ended or 0)


def _is_used(unit: Unit, cluster: Cluster) -> bool:
    desired_state = cluster.desired_state(unit.host)
    if cluster.state(unit.host).pasted:
        return component_of(unit.name).id in components()
    if unit.name == "etcd":
        return unit.host in cluster.read and desired_state.etcd_deployment_type != "kubeadm"
    return unit.name in ("kubelet", desired_state.container_manager)


@rule(Unit, Cluster, Goal, uses=[ClusterNode, FailedTask], check=Check("cluster-health", only_warns="unknown"))
def service_is_down(
    units: list[Unit], cluster: Cluster, goal: Goal, nodes: list[ClusterNode], task: FailedTask | None
) -> Iterator[Problem]:
    """The API goes on calling a node Ready for most of a minute after its kubelet has failed."""
    registered = {each.place.host for each in nodes}
    for unit in (each for each in units if _is_used(each, cluster) and goal.covers(each.host)):
        place, state = Place(unit.host or None, component_of(unit.name).id), cluster.state(unit.host)
        values: dict[str, Any] = {"unit": unit.name, "result": unit.result, "restarts": unit.restarts}
        set_up = goal.finished and (unit.host in goal.joined or (unit.name == "etcd" and not cluster.planned))
        is_a_node = set_up or unit.host in registered
        # A program may take long to stop, as etcd does while clients keep their connections.
        stopping = (unit.active, unit.result) == ("deactivating", "success")
        if unit.active == "inactive" or (stopping and (unit.seconds_in_state or 0) >= _UP_SECONDS):
            # A failed run leaves services stopped that it had not come to, and kubeadm's reset stops the kubelet.
            if place.component in _STOPPED and (unit.enabled == "masked" or (set_up and not state.pasted)):
                yield outage(unit, place, _STOPPED[place.component], unit.active, **values)
            elif place.component in _STOPPED and (not task if state.pasted else goal.finished and is_a_node):
                yield outage(unit, place, "service-is-inactive", unit.active, **values)
            continue
        # Until kubeadm has given it the cluster's CA, a kubelet exits every 10 s by design.
        begun = is_a_node or state.pasted or (not cluster.planned and (unit.name != "kubelet" or state.trusted_cas))
        if not (begun and _is_current(cluster, unit.host)):
            continue
        young = unit.seconds_in_state is not None and unit.seconds_in_state < _UP_SECONDS
        if unit.active == "failed" or unit.sub_state == "auto-restart":
            name = "service-out-of-memory" if unit.result == "oom-kill" else "service-fails"
            yield outage(unit, place, name, unit.sub_state, **values)
        elif young and (unit.restarts or 0) > 1 and (unit.name != "etcd" or unit.active == "activating"):
            yield outage(unit, place, "service-keeps-restarting", "restarts", **values)


@rule(Container, Cluster, Goal)
def container_keeps_exiting(containers: list[Container], cluster: Cluster, goal: Goal) -> Iterator[Problem]:
    """An init container is meant to exit, and its pod is not named for it. Where the API lists the pods, they tell."""
    running = {(each.host, each.name) for each in containers if each.state == "running"}
    listed_by_api = cluster.run.cluster is not None and cluster.run.cluster.pods is not None
    for each in containers:
        component, pasted = component_of(each.name), cluster.state(each.host).pasted
        is_main = component.static_pod or (pasted and each.pod.startswith(each.name))
        crashed = each.state == "exited" and each.restarts and each.exit_code != 0
        told = (each.host, each.name) in running or (listed_by_api and not pasted and component.id != "kube-apiserver")
        due = goal.covers(each.host) and _is_current(cluster, each.host) and component.id in components()
        if crashed and is_main and due and not told:
            place = Place(each.host or None, component.id)
            yield outage(each, place, "container-keeps-exiting", name=each.name, restarts=each.restarts)
