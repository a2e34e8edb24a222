"""What a second run needs of an installed control plane: an API that answers, and Ready nodes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..diagnosis import Analysis
from ..model.run import Outcome
from ..model.state import NodeState
from ..regexes import regex
from ..wording import listed
from .course import STOPPED, Course
from .kubeadm import has_credentials, has_new_ca
from .obstacle import Obstacle

_KUBEADMS_CERTIFICATE = regex(r"/etc/kubernetes/(?:ssl|pki)/.*\.crt")
_STATIC_PODS = ("kube-apiserver", "kube-controller-manager", "kube-scheduler", "etcd", "kube-vip")


def api_down(course: Course, analysis: Analysis) -> Iterator[Obstacle]:
    """On a control plane node that kubeadm has finished with, in this run or an earlier one."""
    run = course.run
    is_new = bool(course.hosts_at("init"))
    if course.hosts_at("init", STOPPED) and not is_new:
        return
    expired = [host for host in course.control_plane() if _has_expired_certificates(course, host)]
    if expired:
        yield Obstacle("certificates-expired", expired)
    apis = run.cluster.apis if run.cluster else ()
    stuck = {each.delegate or each.host for each in course.results_at("needs_api") if each.outcome is Outcome.FAILED}
    stuck |= {api.host for api in apis if not api.answered}
    stuck -= course.hosts_at("control_plane_join", STOPPED) | {api.host for api in apis if api.ready} | {*expired}
    if cut_off := course.in_order(course.hosts_at("kubeadm_upgrade", [Outcome.RUNNING, Outcome.UNREACHABLE])):
        yield Obstacle("upgrade-cut-off", cut_off)
    if not (hosts := course.in_order(stuck.difference(cut_off))):
        return
    if analysis.diagnosis.category == "control-plane-config":
        yield Obstacle("manifest-not-reread", hosts)
    yield Obstacle("api-needed", hosts)
    if analysis.diagnosis.category == "control-plane-config" and (uploaded := course.hosts_at("config_uploaded")):
        yield Obstacle("bad-value-uploaded", course.in_order(uploaded))
    went_on = is_new or run.status == "ok" or course.tasks_at("past_kubeadm")
    if course.playbook.kind == "install" and not went_on and _never_came_up(course, hosts):
        yield Obstacle("never-came-up", hosts, resets="control_plane")


def no_network_yet(course: Course) -> Iterator[Obstacle]:
    run, launch = course.run, course.run.info.launch
    if launch and ("control-plane" in launch.skip_tags or (launch.tags and "control-plane" not in launch.tags)):
        return
    if not course.knowledge.may_have("waits_for_ready", course.release):
        return
    if run.cluster and run.cluster.nodes is not None:
        nodes = filter(None, map(course.node_of, course.control_plane()))
        waits = any(not node.ready and "NetworkReady" in node.message for node in nodes)
    else:
        network = course.tasks_at("network")
        installed = run.status == "ok" or (bool(network) and course.tasks[-1].play != network[-1].play)
        waits = bool(course.hosts_at("wait_for_ready", STOPPED)) or (bool(course.hosts_at("init")) and not installed)
    plugins = {
        run.info.versions.get("network_plugin"),
        *(each.desired_state.network_plugin for each in run.states.values() if each.desired_state),
    }
    if waits and not plugins.intersection(course.knowledge.no_network_plugin):
        yield Obstacle("network-first")
    elif waits and course.knowledge.may_have("waits_without_a_plugin", course.release):
        yield Obstacle("network-is-yours")


def not_applied(course: Course) -> Iterator[Obstacle]:
    """The run wrote flags into kubeadm's configuration, and left the manifests alone."""
    states = [state for state in course.run.states.values() if state.unapplied_flags]
    if not (states and course.run.status == "ok" and course.playbook.kind == "install"):
        return
    if not course.tasks_at("installed_before"):
        return
    flags = [flag for state in states for flag in state.unapplied_flags or ()]
    words = {"flags": listed(list(dict.fromkeys(f"{each.component} {each.name}" for each in flags)), 4)}
    hosts = course.in_order(state.host for state in states)
    evidence = [each.evidence(each.name) for each in flags[:3]]
    if all(map(_has_its_version, states)):
        # `kubeadm upgrade` rewrites kube-proxy's ConfigMap, and root's certificate, which these two roles correct.
        needs: dict[str, Any] = {"extra_vars": ["upgrade_cluster_setup=true"], "tags": ["client", "kubeadm"]}
        yield Obstacle("not-applied", hosts, words=words, evidence=evidence, **needs)
    else:
        yield Obstacle("not-applied-before-an-upgrade", hosts, words=words, evidence=evidence)


def _has_its_version(state: NodeState) -> bool:
    """With another, `upgrade_cluster_setup` would upgrade the control plane without a drain."""
    image = next((pod.image for pod in state.static_pods or () if pod.name == "kube-apiserver"), None)
    return bool(image and state.desired_state and image.endswith(f":v{state.desired_state.kube_version}"))


def _has_expired_certificates(course: Course, host: str) -> bool:
    """By the controller's clock and by the node's. kubeadm renews no CA."""
    state = course.run.states.get(host)
    if not (state and state.collected):
        return False
    now = min(state.collected, state.clock.now if state.clock else state.collected)
    own = [each for each in state.certificates or () if _KUBEADMS_CERTIFICATE.fullmatch(each.path)]
    expired = [each for each in own if each.not_after < now]
    return bool(expired) and not any(each.path.endswith("ca.crt") for each in expired)


def _never_came_up(course: Course, stuck: list[str]) -> bool:
    """One node with a new CA, on which nothing but static pods ever ran, and that no other host has joined."""
    state = course.run.states.get(stuck[0])
    if len(stuck) > 1 or not state or state.containers is None or not has_new_ca(course, stuck[0]):
        return False
    others = [host for host in course.members("control_plane", "workers") if host not in stuck]
    alone = all(has_credentials(course, host) is False for host in others)
    return alone and all(each.name in _STATIC_PODS for each in state.containers)
