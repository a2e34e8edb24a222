"""Whether every API server has the same CA, and a certificate for the address at which pods call it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from ipaddress import ip_network
from typing import Any

from ..facts.records import Goal
from ..model.cluster import Cluster
from ..model.cluster_state import Api, ClusterInfo, Service
from ..model.state import Certificate, TrustedCa
from .claims import Problem, problem
from .rule import Check, rule

_BACKDATED_SECONDS = 300  # kubeadm dates a certificate back by this much
_OLDER_CAP = 60  # names, at which older state cut the list without a word


@rule(Api, Cluster, Goal, uses=[ClusterInfo], check=Check("other-cluster"))
def control_plane_has_two_cas(
    apis: list[Api], cluster: Cluster, goal: Goal, infos: list[ClusterInfo]
) -> Iterator[Problem]:
    """The older is the cluster's. Kubespray never issues a CA again, so one as young as the run is a new one."""
    hosts = [api.host for api in apis if api.answered and api.host not in goal.cleared]
    own = [each for host in hosts for each in cluster.state(host).trusted_cas or () if each.path.endswith("/ca.crt")]
    if len(own) < 2 or any(each.created is None for each in own):
        return
    oldest = min(own, key=lambda each: each.created or 0)
    listed = cluster.run.cluster.expected_nodes if cluster.run.cluster else None
    first = listed[0].inventory_host if listed else None
    for each in own:
        same = each.same_ca(oldest)
        if same is False or (same is None and _is_of_this_run(each, cluster)):
            name = "second-ca-from-a-new-first-node" if each.host == first else "second-ca"
            beside = [oldest, *(info for info in infos if set(info.spki_hashes).isdisjoint(oldest.spki_hashes))]
            values: dict[str, Any] = {"node": each.host, "older": oldest.host}
            yield problem(
                each, name, breaks="kube-apiserver", down=True, focus=each.fingerprint, beside=beside, **values
            )


def _is_of_this_run(ca: TrustedCa, cluster: Cluster) -> bool:
    started = cluster.run.started
    return started is not None and (ca.created or 0) + _BACKDATED_SECONDS >= started + cluster.clock_offset(ca.host)


@rule(Certificate, Api, Cluster, Goal, uses=[Service], check=Check("certificates"))
def certificate_lacks_the_service_address(
    certificates: list[Certificate], apis: list[Api], cluster: Cluster, goal: Goal, services: list[Service]
) -> Iterator[Problem]:
    for each in certificates if any(api.ready for api in apis) else ():
        if not each.path.endswith("/apiserver.crt") or each.host in goal.cleared or len(each.names) == _OLDER_CAP:
            continue
        served = (service.addresses[0] for service in services if service.purpose == "api" and service.addresses)
        address = next(served, None) or _first_service_address(cluster, each.host)
        if (
            address
            and "[redacted]" not in address
            and each.names
            and address not in each.names
            and cluster.has_role(each.host, "control_plane")
        ):
            values: dict[str, Any] = {"node": each.host, "address": address, "path": each.path}
            yield problem(
                each, "service-address-not-covered", breaks="kube-apiserver", down=True, focus="names", **values
            )


def _first_service_address(cluster: Cluster, host: str) -> str | None:
    for each in cluster.state(host).settings or ():
        if (each.component, each.name) == ("kube-apiserver", "--service-cluster-ip-range"):
            with contextlib.suppress(ValueError, IndexError):
                return str(ip_network((each.value or "").partition(",")[0], strict=False)[1])
    return None
