"""Kubelets that disagree with their runtime, with each other, or with the cluster."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ..facts.records import BackOff, BadCertificate, Registration, Setting
from ..knowledge.removed_flags import minor_of
from ..knowledge.signatures import conclude
from ..model.cluster import Cluster
from ..wording import listed
from .claims import Claim, Down, Problem, doubted, first_that_holds, problem
from .rule import Check, rule


@rule(Cluster, uses=[Setting, BackOff], check=Check("kubelet-settings"))
def cgroup_drivers_differ(cluster: Cluster, logged: list[Setting], back_offs: list[BackOff]) -> Iterator[Problem]:
    """From its release 2, containerd tells the kubelet which driver to use."""
    for host in cluster.with_role("kubernetes"):
        state, version = cluster.state(host), minor_of(cluster.version_of(host, "containerd"))
        if cluster.planned:
            named = [each for each in state.variables or () if each.name == "kubelet_cgroup_driver"]
        else:
            named = [each for each in state.settings or () if each.name == "cgroupDriver"]  # type: ignore[misc]
        if cluster.planned and not cluster.leaves_out("container-engine", "containerd"):
            version = minor_of(cluster.value(host, "containerd_version"))
            systemd = cluster.value(host, "containerd_use_systemd_cgroup")
        else:
            systemd = cluster.setting(host, "containerd", "SystemdCgroup") if version and version < (2, 0) else None
        runtime = {"true": "systemd", "false": "cgroupfs"}.get((systemd or "").lower())
        for each in named if runtime and cluster.desired_state(host).container_manager == "containerd" else ():
            if each.value in {"systemd", "cgroupfs"} - {runtime}:
                breaks = "kube-apiserver" if cluster.has_role(host, "control_plane") else "cni"
                drivers = f"cgroup drivers, {each.value} and {runtime}"
                found = problem(each, "cgroup-driver-mismatch", breaks=breaks, focus=each.value or "", drivers=drivers)
                reasons = {
                    "containerd 2 overrides the kubelet's driver": not (version and version < (2, 0)),
                    "that works on some systems": each.value == "systemd",
                }
                yield doubted(found, first_that_holds(reasons) if cluster.planned else None)
    yield from _drivers_by_the_logs(logged, back_offs)


def _drivers_by_the_logs(logged: list[Setting], back_offs: list[BackOff]) -> Iterator[Problem]:
    """Only where pods are in fact restarting, since the mismatch is harmless on some systems."""
    restarting = {each.seen.host for each in back_offs if each.seen.current}
    on_systemd = {each.seen.host: each for each in logged if each.name == "cgroup-driver" and "systemd" in each.values}
    for each in logged:
        host = each.seen.host
        # An obsolete setting of the same name is always false.
        if each.name == "systemd-cgroup" and each.values == {"false"} and host in restarting and host in on_systemd:
            meaning = conclude(
                "cgroup-driver-mismatch",
                "SystemdCgroup",
                drivers="cgroup drivers, systemd and cgroupfs",
                runtime="containerd",
            )
            yield Problem(each.seen, meaning, (on_systemd[host].seen.evidence,), inferred=True, latent=True)


@rule(Registration)
def hosts_share_a_node_name(registrations: list[Registration]) -> Iterator[Claim]:
    by_name: dict[str, list[Registration]] = defaultdict(list)
    for each in registrations:
        if each.succeeded and each.seen.host and each.seen.evidence.file.startswith("logs/"):
            by_name[each.node].append(each)
    for node, alike in by_name.items():
        owner, *others = sorted(alike, key=lambda each: each.seen.host != node)
        hosts = listed([each.seen.host or "" for each in alike])
        for each in others:
            meaning = conclude("node-name-shared", f'node="{node}"', node=each.seen.host, name=node, hosts=hosts)
            yield Down(each.seen.place, each.seen, meaning)
            yield Problem(each.seen, meaning, (owner.seen.evidence,), inferred=True)


@rule(Registration, BadCertificate, Cluster)
def kubelet_trusts_another_cluster(
    registrations: list[Registration], bad: list[BadCertificate], cluster: Cluster
) -> Iterator[Claim]:
    """Other kubelets accept the API server's certificate, so it is this one's CA that is wrong."""
    accepted = next((each for each in registrations if each.succeeded), None)
    unregistered = {each.seen.place for each in registrations if not each.succeeded}
    sign = "with its kubelet.conf, the kubelet rejects the API server that the other nodes accept"
    for each in bad if accepted else ():
        rejects = each.problem == "authority" and each.seen.current and each.seen.place in unregistered
        if rejects and cluster.node_status(each.seen.host) != "ready":
            meaning = conclude(
                "another-clusters-node", "certificate signed by unknown authority", verb="seems to hold", sign=sign
            )
            yield Down(each.seen.place, each.seen, meaning)
            yield Problem(each.seen, meaning, (accepted.seen.evidence,) if accepted else (), inferred=True, latent=True)
