"""The cluster's own pods: kube-system's and the network plugin's. One that a rollout has just started is no fault."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..facts.records import ClusterNode, ClusterPod, Goal, LogEvent, Place
from ..model.cluster import Cluster
from ..model.cluster_state import Api, NetworkPlugin, Pod, Workload
from ..model.components import component_of
from ..model.run import Level
from ..model.state import Container
from .claims import Claim, outage
from .rule import Check, rule

_CHECK = Check("cluster-health", only_warns="unknown")
_CRASHES = ("CrashLoopBackOff", "Error")
_CANNOT_PULL = ("ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull")
_STARTING = ("", "ContainerCreating", "PodInitializing", "Completed")
_LEFT_BEHIND = ("Evicted", "Terminated", "NodeShutdown", "ContainerStatusUnknown")
_ONE_TO_A_NODE = ("anti-affinity", "free ports")  # in the scheduler's message
_STARTING_SECONDS = 300  # an image may have to be pulled
_OUT_OF_MEMORY = "OOMKilled"
_CONTROL_PLANE = ("kube-controller-manager", "kube-scheduler")
_WITH_A_DAEMON_SET = ("calico", "cilium", "flannel", "kube-router", "kube-ovn")


def _is_of(pod: Pod, workload: Workload) -> bool:
    """Older state and pastes have only the names."""
    name = pod.workload or pod.name.rsplit("-", 2 if workload.type == "Deployment" else 1)[0]
    return name == workload.name and pod.namespace in (workload.namespace, "")


def _is_up(pod: Pod) -> bool:
    """One that keeps being killed for its memory is ready in between."""
    lately = pod.last_exit_seconds is not None and pod.last_exit_seconds < _STARTING_SECONDS
    return pod.ready and not (lately and pod.last_reason == _OUT_OF_MEMORY and pod.restarts > 1)


def _is_over(pod: Pod, pods: Sequence[ClusterPod]) -> bool:
    """A table of pods has no phase, but one that ended without a restart and has a successor was left by a shutdown."""
    if pod.terminating or pod.phase in ("Succeeded", "Failed") or pod.reason in _LEFT_BEHIND:
        return True
    stem = pod.name.rpartition("-")[0]
    succeeded = (each.pod.ready and each.pod.name.rpartition("-")[0] == stem for each in pods)
    return pod.reason == "Error" and not pod.restarts and not pod.owner and any(succeeded)


def _is_starting(each: ClusterPod, workload: Workload | None, cluster: Cluster) -> bool:
    """Young, without an error, and either one of a few or of a kind that the cluster works without for a while."""
    pod, run = each.pod, cluster.run
    age = pod.age_seconds
    if age is None and run.cluster and run.cluster.collected and run.ended:
        age = run.cluster.collected - run.ended
    if workload is None or age is None or age > _STARTING_SECONDS or pod.restarts or pod.reason not in _STARTING:
        return False
    vital = each.place.component in ("cni", "dns") and (workload.type == "DaemonSet" or workload.name == "coredns")
    few = workload.ready > 0 and workload.wanted - workload.ready <= max(1, -(-workload.wanted // 4))
    return not workload.stalled and (few or not vital)


def _is_spare(pod: Pod, workload: Workload | None) -> bool:
    """A replica too many for the nodes, such as Cilium's second operator on a single one."""
    unplaced = pod.node is None and any(words in pod.message for words in _ONE_TO_A_NODE)
    return unplaced and workload is not None and workload.ready > 0


@rule(ClusterPod, Cluster, Goal, uses=[ClusterNode, Workload, NetworkPlugin, Container, LogEvent], check=_CHECK)
def system_pod_is_not_ready(
    pods: list[ClusterPod],
    cluster: Cluster,
    goal: Goal,
    nodes: list[ClusterNode],
    workloads: list[Workload],
    plugins: list[NetworkPlugin],
    containers: list[Container],
    events: list[LogEvent],
) -> Iterator[Claim]:
    """Nothing is known of the pods of a kubelet that has fallen silent."""
    left_out = {each.node.name for each in nodes if each.node.reason == "NodeStatusUnknown" or each.outsider}
    namespaces = {"kube-system", "", *(each.namespace for each in plugins)}
    killed = {each.pod for each in containers if each.reason == _OUT_OF_MEMORY}
    complaining = {
        seen.place for seen in events if seen.current and seen.match and seen.match.signature.kind == "cause"
    }
    errors = [seen.text for seen in events if seen.current and seen.persistent and seen.level >= Level.ERROR]
    for each in (each for each in pods if not _is_up(each.pod) and goal.covers(each.place.host)):
        pod, place = each.pod, each.place
        # A paste may show a plugin in a namespace of its own.
        is_own = pod.namespace in namespaces or place.component == "cni"
        is_a_tenants = pod.owner == "Job" or (not pod.owner and pod.age_seconds is not None)
        if not is_own or is_a_tenants or pod.node in left_out or not (goal.network or pod.owner == "Node"):
            continue
        workload = next((workload for workload in workloads if _is_of(pod, workload)), None)
        starting = _is_starting(each, workload, cluster) and not (
            place in complaining or any(pod.name in text for text in errors)
        )
        if starting or _is_spare(pod, workload) or _is_over(pod, pods):
            continue
        name = "pod-cannot-pull" if pod.reason in _CANNOT_PULL else "pod-not-ready"
        name = "network-pod-crashes" if place.component == "cni" and pod.reason in _CRASHES else name
        if pod.reason == _OUT_OF_MEMORY or (
            pod.reason not in _CANNOT_PULL and (pod.last_reason == _OUT_OF_MEMORY or pod.name in killed)
        ):
            name = "pod-out-of-memory"
        values = {"pod": pod.name, "reason": pod.reason or pod.phase, "image": pod.image, "namespace": pod.namespace}
        crashing = pod.container if pod.reason in _CRASHES else None
        yield outage(pod, place, name, pod.reason, crashing=crashing, **values)


@rule(Workload, Cluster, Goal, uses=[ClusterPod], check=_CHECK)
def workload_lacks_pods(
    workloads: list[Workload], cluster: Cluster, goal: Goal, pods: list[ClusterPod]
) -> Iterator[Claim]:
    """A pod that was never made cannot be unready."""
    whole = cluster.run.cluster is not None and "pod" not in cluster.run.cluster.incomplete
    for each in (each for each in workloads if goal.network and each.ready < each.wanted):
        place = Place(each.host, "kube-controller-manager")
        values = {"type": each.type, "name": each.name, "namespace": each.namespace, "failure": each.failure}
        if each.failure:
            yield outage(each, place, "workload-cannot-create-pods", each.name, **values)
        elif whole and not each.ready and not any(other.pod.name.startswith(f"{each.name}-") for other in pods):
            yield outage(each, place, "workload-without-pods", each.name, **values)


def _is_rolling(workload: Workload) -> bool:
    behind = not workload.observed or (workload.updated is not None and workload.updated < workload.wanted)
    return behind and not workload.failure


@rule(ClusterNode, Goal, uses=[ClusterPod, Workload, NetworkPlugin], check=_CHECK)
def node_lacks_its_network_pod(
    nodes: list[ClusterNode],
    goal: Goal,
    pods: list[ClusterPod],
    workloads: list[Workload],
    plugins: list[NetworkPlugin],
) -> Iterator[Claim]:
    """Such a node stays Ready, since the plugin's configuration stays on it. Calico marks it as its pod stops."""
    names = {(each.namespace, each.name) for each in plugins}
    daemons = [
        each
        for each in workloads
        if (each.namespace, each.name) in names
        or (
            not plugins
            and each.type == "DaemonSet"
            and each.name != "kube-proxy"
            and component_of(each.name).id == "cni"
        )
    ]
    # One that is there and not ready is told of, or waited for, as a pod.
    waiting = {each.pod.node for each in pods if not each.pod.ready and any(_is_of(each.pod, one) for one in daemons)}
    short = [each for each in daemons if each.ready < each.wanted]
    # One that only a few nodes are to have is a further plugin, beside one that needs no pod.
    listed = bool(plugins) and (bool(short) or 2 * sum(bool(each.node.network_pods) for each in nodes) >= len(nodes))
    listed = listed and bool(pods)
    for node, place in (
        (each.node, each.place) for each in nodes if goal.covers(each.place.host) and not each.outsider
    ):
        if not (goal.network and node.ready) or node.name in waiting or (short and all(map(_is_rolling, short))):
            continue
        unavailable = "NetworkUnavailable" in node.pressures
        refused = any(each.failure and each.name not in node.network_pods for each in short)
        if unavailable or (listed and (refused or not node.network_pods)):
            plugin = next(iter(short or daemons), None)
            values = {"name": node.name, "plugin": plugin and plugin.name, "namespace": plugin and plugin.namespace}
            name = "node-network-unavailable" if unavailable else "node-without-network-pod"
            yield outage(node, Place(place.host, "cni"), name, "NetworkUnavailable" * unavailable, **values)


@rule(Api, Cluster, Goal, uses=[ClusterPod], check=_CHECK)
def part_of_the_cluster_is_gone(
    apis: list[Api], cluster: Cluster, goal: Goal, pods: list[ClusterPod]
) -> Iterator[Claim]:
    """What has neither a pod nor a DaemonSet cannot be unready, and the cluster seems to work for a while."""
    state, api = cluster.run.cluster, next((each for each in apis if each.ready), None)
    if not (state and api and goal.finished and state.network_plugins is not None) or state.incomplete & {
        "pod",
        "workload",
    }:
        return
    static = [each.pod.name for each in pods if each.pod.owner == "Node"]
    for part in _CONTROL_PLANE if any(name.startswith("kube-apiserver-") for name in static) else ():
        if not any(name.startswith(f"{part}-") for name in static):
            yield outage(api, Place(api.host, part), "control-plane-pod-missing", name=part)
    plugin = cluster.desired_state(api.host).network_plugin
    is_ready = any(node.ready for node in state.nodes or ())
    if plugin in _WITH_A_DAEMON_SET and is_ready and not state.network_plugins and not cluster.planned:
        left = next(iter(cluster.state(api.host).cni_configs or ()), api)
        yield outage(left, Place(api.host, "cni"), "network-plugin-missing", plugin=plugin)
