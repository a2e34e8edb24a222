"""What a run leaves to do after a clean recap, mostly by kubespray's docs/operations/nodes.md."""

from __future__ import annotations

from collections.abc import Iterator

from ..facts.etcd import address_in
from ..model.findings import Finding
from ..model.launch import quoted
from .control_plane import not_applied
from .course import PASSED, Course
from .etcd import peer_address
from .obstacle import Obstacle
from .words import sentences


def left_to_do(course: Course, is_broken: bool) -> list[Finding]:
    if course.run.status != "ok":
        return []
    removed = course.in_order(course.hosts_at("removed", PASSED))
    removed = removed if removed and course.playbook.kind == "remove" else []
    findings = []
    for obstacle in _after_a_removal(course, removed) if removed else () if is_broken else not_applied(course):
        situation = course.knowledge.situations[obstacle.situation]
        summary, *_ = sentences(course, obstacle, [situation.summary], {})
        steps = sentences(course, obstacle, [*situation.fix, *situation.steps], {})
        hosts, evidence = list(obstacle.hosts), list(obstacle.evidence)
        findings.append(Finding("leftover-state", "warning", summary, None, hosts, evidence, steps))
    return findings


def _after_a_removal(course: Course, removed: list[str]) -> Iterator[Obstacle]:
    members = course.members("etcd")
    staying = [host for host in members if host not in removed]
    known = any(host in course.members("etcd", "control_plane") for host in removed)
    yield Obstacle("removed-but-configured" if known else "removed-but-listed", removed)
    gone = {peer_address(course, host) for host in members if host in removed}
    gone |= {course.cluster.address_of(host) for host in members if host in removed}
    for host in course.in_order({*course.members("control_plane")} - {*removed}) if gone else ():
        state = course.run.states.get(host)
        flag = next((each for each in (state and state.settings) or () if each.name == "--etcd-servers"), None)
        servers = flag.value.split(",") if flag and flag.value else []
        kept = [each for each in servers if address_in(each) not in gone]
        if flag and kept and kept != servers:
            edit = quoted([f"s#--etcd-servers=.*#--etcd-servers={','.join(kept)}#", flag.path])
            words = {"edit": edit, "stale": [each for each in servers if each not in kept]}
            yield Obstacle("etcd-servers-stale", [host], words=words, evidence=[flag.evidence("--etcd-servers")])
        elif not servers:
            yield Obstacle("etcd-servers-unread", [host])
    if gone and staying and len(staying) % 2 == 0:
        yield Obstacle("etcd-is-even", staying, words={"count": str(len(staying))})
    if course.run.info.first_hosts.get("kube_control_plane") in removed:
        yield Obstacle("cluster-info-stale", removed)
