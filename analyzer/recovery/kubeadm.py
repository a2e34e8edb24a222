"""What an init or a join has left on a node that a second run would skip or trip over."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ..diagnosis import Analysis
from ..model.run import HostResult, Outcome, TaskError
from .course import RAN, STOPPED, Course
from .node_commands import restore_join_settings
from .obstacle import Obstacle

_DAY = 86400


def half_made_nodes(course: Course) -> Iterator[Obstacle]:
    installed = course.in_order(course.hosts_at("installed_before"))
    found: dict[tuple[str, str], list[str]] = defaultdict(list)
    for step, kind in (("init", "control_plane"), ("control_plane_join", "control_plane"), ("worker_join", "worker")):
        tries: dict[str, list[HostResult]] = defaultdict(list)
        for result in course.results_at(step):
            if result.outcome is not Outcome.SKIPPED and result.host not in installed:
                tries[result.host].append(result)
        for host, results in tries.items():
            if results[-1].outcome in STOPPED and (situation := _left_by_kubeadm(course, step, host, results)):
                if step == "init" and situation != "earlier-install" and has_new_ca(course, host) is False:
                    situation = "older-ca"
                if not (step == "init" and installed and situation in ("init-skipped", "control-plane-files-unknown")):
                    found[situation, kind].append(host)
    for (situation, kind), hosts in found.items():
        yield Obstacle(situation, course.in_order(hosts), resets=kind)


def second_cluster(course: Course) -> Iterator[Obstacle]:
    """Kubespray runs `kubeadm init` on the first control plane node if that is empty, whatever the others have."""
    run, installed = course.run, course.in_order(course.hosts_at("installed_before"))
    errors = [error for result in course.results_at("init") for error in result.errors]
    if not installed or says(course, "trips_over_files", errors[:1]):
        return
    working = [api.host for api in (run.cluster.apis if run.cluster else ()) if api.ready and api.host in installed]
    for host in course.hosts_at("init", (*RAN, *STOPPED)) - {*installed}:
        own, theirs = (course.cluster.state(each).trusted_cas or () for each in (host, installed[0]))
        if has_new_ca(course, host) is False or any(one.same_ca(other) for one in own for other in theirs):
            continue
        older = (working or installed)[0]
        wrong, right = (course.cluster.address_of(each) or each for each in (host, older))
        words = {"others": installed, "older": older, **restore_join_settings(run, older, wrong, right)}
        # With an etcd pod of its own, it has written nothing into the installed cluster.
        situation = "new-first-node-apart" if course.cluster.etcd_runs_as == "pod" else "new-first-node"
        situation = situation if working else "may-be-second-cluster"
        yield Obstacle(situation, [host], [course.node_name(host)], resets="control_plane", words=words)


def emptied_etcd(course: Course) -> Iterator[Obstacle]:
    """Kubespray's own reset between two tries of a join does not spare the host's etcd."""
    reset = course.hosts_at("reset_before_second_join", (*RAN, *STOPPED))
    members = course.members("etcd")
    hosts = course.in_order(reset & {*members} if members else reset)
    if hosts and course.cluster.etcd_runs_as != "pod":
        yield Obstacle("etcd-emptied", hosts)


def wrongly_joined(course: Course, analysis: Analysis) -> Iterator[Obstacle]:
    diagnosis = analysis.diagnosis
    if diagnosis.signature not in course.knowledge.rejoin_after:
        return
    alike = [each for each in analysis.cluster.problems if each.summary.startswith(diagnosis.summary)]
    named = {host for each in alike for host in each.hosts} or {each.host or "" for each in diagnosis.evidence[:1]}
    names = Counter(map(course.node_name, course.run.hosts))
    namesakes = {host for host in course.run.hosts if names[course.node_name(host)] > 1}
    strangers = {host for host in named - namesakes if not ((node := course.node_of(host)) and node.ready)}
    # A host keeps the node that bears its own name.
    leaving = strangers | {host for host in namesakes if course.node_name(host) != host}
    if hosts := course.in_order(leaving - set(course.control_plane())):
        asked = bool(course.run.cluster and course.run.cluster.nodes is not None)
        yield Obstacle("rejoin" if asked else "may-need-rejoin", hosts, resets="worker")
        kept = {course.node_name(host) for host in namesakes - set(hosts)}
        if asked and (stale := sorted(set(map(course.node_name, namesakes)) - kept)):
            yield Obstacle("stale-node", nodes=stale)


def has_credentials(course: Course, host: str) -> bool | None:
    """Whether it has the kubelet.conf that kubespray takes for a finished join. None where that is not known."""
    held = course.cluster.state(host).trusted_cas
    return None if held is None else any(each.path.endswith("/kubelet.conf") for each in held)


def has_new_ca(course: Course, host: str) -> bool | None:
    """Whether the cluster's CA on that host was made on the day before the run or since."""
    state = course.cluster.state(host)
    made = [each.created for each in state.trusted_cas or () if each.created]
    if not (made and course.run.started):
        return None
    ahead = (state.clock and state.clock.ahead_seconds) or 0
    return min(made) - ahead > course.run.started - _DAY


def says(course: Course, what: str, errors: Sequence[TaskError]) -> bool:
    pattern = re.compile(course.knowledge.kubeadm[what])
    return any(pattern.search(text) for error in errors for text in (error.stdout, error.stderr, error.message))


def _left_by_kubeadm(course: Course, step: str, host: str, results: list[HostResult]) -> str | None:
    errors = [error for result in results for error in result.errors]
    wrote = says(course, "trips_over_files", errors) or says(course, "wrote_files", errors)
    cut_off = results[-1].outcome in (Outcome.RUNNING, Outcome.UNREACHABLE)
    heard = not cut_off and (
        says(course, "stopped_early", errors)
        or any(error.stdout or (course.run.info.recorded and not error.censored) for error in errors)
    )
    if step == "worker_join":
        if has_credentials(course, host) or ((node := course.node_of(host)) and node.ready):
            return None
        return "join-left-files" if wrote else None if heard else "join-files-unknown"
    first = results[0]
    first_error = (
        first.attempts[0].error if first.attempts else first.error if first.outcome is Outcome.RESCUED else None
    )
    if first_error and says(course, "trips_over_files", [first_error]):
        return "earlier-install"
    if step == "init" and wrote:
        return "init-skipped"
    if step == "control_plane_join" and (wrote or says(course, "wrote_manifests", errors)):
        return "control-plane-join-skipped"
    return None if heard else "control-plane-files-unknown"
