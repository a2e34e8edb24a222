"""Certificates that expire, and nodes that have another cluster's CA."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..facts.records import TASK, BadCertificate, FailedTask, Goal
from ..model.cluster import Cluster
from ..model.cluster_state import Api
from ..model.state import Certificate, Clock, TrustedCa
from .claims import Problem, doubted, first_that_holds, problem
from .rule import Check, rule

_SOON_SECONDS = 30 * 86400
_NEVER_VERIFIED = ("/kubelet.crt",)  # the kubelet signs it for itself, and never renews it


@rule(TrustedCa, Api, Cluster, Goal, uses=[BadCertificate], check=Check("other-cluster"))
def node_has_another_ca(
    trusted_cas: list[TrustedCa], apis: list[Api], cluster: Cluster, goal: Goal, rejected: list[BadCertificate]
) -> Iterator[Problem]:
    """The fix is a reset, so one mismatch is not enough, and a node that is Ready here is this cluster's."""
    working = {api.host for api in apis if api.ready}
    right = [each for each in trusted_cas if each.host in working and "admin" in each.path]
    # The kubelet's own file comes last, and so counts.
    used = {each.host: each for each in sorted(trusted_cas, key=_is_the_kubelets) if each.host not in working}
    for host, own in used.items() if right else ():
        same = {own.same_ca(each) for each in right}
        if True in same or (status := cluster.node_status(host)) == "ready":
            continue
        lines = [each.seen for each in rejected if (each.seen.host, each.problem) == (host, "authority")]
        logged = [seen.evidence for seen in lines if seen.current and seen.place.component == "kubelet"][:1]
        # Older state has only fingerprints, which differ too for a CA that was issued again with its key.
        if same == {False} or logged or status == "not registered":
            down = goal.finished and host in goal.joined
            found = problem(
                own,
                "another-clusters-node",
                breaks="kubelet",
                observed=True,
                down=down,
                beside=right[:1],
                focus=own.fingerprint,
                sign=f"{own.path} trusts another CA than the control plane has",
            )
            yield replace(found, supports=(*logged, *found.supports))


def _is_the_kubelets(ca: TrustedCa) -> bool:
    return ca.path.endswith("/kubelet.conf")


@rule(TrustedCa, Cluster, check=Check("other-cluster"))
def node_has_joined_elsewhere(trusted_cas: list[TrustedCa], cluster: Cluster) -> Iterator[Problem]:
    """Where no control plane answers to compare with, since there is none yet."""
    control_plane = set(cluster.with_role("control_plane"))
    if control_plane and not cluster.installed and control_plane <= cluster.read_as_root:
        for each in filter(_is_the_kubelets, trusted_cas):
            if cluster.has_role(each.host, "kubernetes"):
                yield problem(
                    each,
                    "another-clusters-node",
                    sign=f"it has {each.path}, and this control plane is not installed yet",
                )


@rule(Certificate, Clock, Cluster, uses=[FailedTask, BadCertificate], check=Check("certificates"))
def certificate_expires(
    certificates: list[Certificate],
    clocks: list[Clock],
    cluster: Cluster,
    task: FailedTask | None,
    rejected: list[BadCertificate],
) -> Iterator[Problem]:
    """By the controller's clock at the time that the nodes were asked."""
    now = clocks[0].now - (clocks[0].ahead_seconds or 0)
    # Go's error gives the end of the certificate, and not which one it is.
    errors = [each.seen for each in rejected if each.seen.place == TASK and each.problem == "dates"]
    for each in certificates:
        if each.not_after - now > _SOON_SECONDS or each.path.endswith(_NEVER_VERIFIED):
            continue
        of_etcd, expired = "/etcd/" in each.path and each.path.endswith(".pem"), each.not_after <= now
        of_kubelet = each.path.endswith("/kubelet-client-current.pem")
        users = (
            ["kubelet"] if "/kubelet/" in each.path else ["etcd", "kube-apiserver"] if of_etcd else ["kube-apiserver"]
        )
        values: dict[str, Any] = {
            "certificate": f"the certificate {each.path}",
            "ends": "expired" if expired else "expires",
            "expiry": time.strftime("%Y-%m-%d", time.gmtime(max(0, each.not_after))),
        }
        renewed = (
            of_etcd and not each.path.endswith("/ca.pem") and cluster.is_true(each.host, "force_etcd_cert_refresh")
        )
        reasons = {
            "it has not expired yet": not expired,
            "kubespray is told to make new ones": renewed and cluster.planned,
            "the kubelet runs all the same": of_kubelet and cluster.is_running(each.host, "kubelet"),
            "the control plane does not use it": not (cluster.has_role(each.host, "control_plane") or of_kubelet),
        }
        name = (
            "etcd-certificate-expired"
            if of_etcd
            else "kubelet-certificate-expired"
            if of_kubelet
            else "certificate-expired"
        )
        its_end = time.strftime("is after %Y-%m-%dT%H:%M:%SZ", time.gmtime(max(0, each.not_after)))
        if expired and (met := [seen.evidence for seen in errors if its_end in seen.text]):
            yield replace(problem(each, name, stops=task, focus="not_after", **values), supports=(met[0],))
        for component in users if expired else [""]:
            yield doubted(problem(each, name, breaks=component, focus="not_after", **values), first_that_holds(reasons))
