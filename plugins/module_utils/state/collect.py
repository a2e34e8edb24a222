"""Reads all of a node's state at once. Whatever fails or hangs becomes a gap."""

import contextlib
import threading
from functools import partial
from typing import Any, Dict, List, Optional, Sequence

from . import certificates, cluster, network

# Ansible sends a node only what is imported, and a reader adds itself to PARTS.
from . import cni, containers, disks, firewall, listeners, names, proxies, system, unapplied, units, versions  # noqa: F401  # isort: skip
from .cached import cached
from .etcd import etcd_health
from .node import Node, NotKnownError, Record, gap
from .parallel import in_parallel
from .parts import PARTS, Part
from .probes.pods import pod_probes
from .probes.targets import probes

_SECONDS = 26
_FOLLOWING_SECONDS = 6
_FOREVER = 3600


class _ClusterAnswer:
    """Asked for once, by whichever part needs it first."""

    def __init__(self, plan: Dict[str, Any], dry_run: bool) -> None:
        self.wait_seconds = plan["wait_seconds"]
        self._ask = partial(
            cluster.ask_cluster, wait_seconds=self.wait_seconds, has_network=plan["has_network"], dry_run=dry_run
        )
        self._lock = threading.Lock()
        self._records: List[Record] = []

    def records(self, node: Node) -> List[Record]:
        with self._lock:
            self._records = self._records or self._ask(node)
            return self._records


def _pod_network(node: Node, plan: Dict[str, Any], answer: Optional[_ClusterAnswer]) -> List[Record]:
    listed: List[Record] = []
    with contextlib.suppress(NotKnownError, OSError):
        listed = answer.records(node) if answer else []
    # Whoever asked the API has done its waiting there, but for the moment that kube-proxy needs.
    wait = min(plan["wait_seconds"], _FOLLOWING_SECONDS) if listed else plan["wait_seconds"]
    return pod_probes(node, plan["services"], wait, listed)


def collect(node: Node, plan: Dict[str, Any]) -> Dict[str, Any]:
    """The records, and the kinds of which it is known that there are no others."""
    probing = plan.get("targets") is not None
    peers = [each["host"] for each in plan.get("targets") or () if "host" in each]
    parts: List[Part] = [*PARTS, (["route"], partial(network.routes, peers=peers))]
    parts.append((["certificate"], partial(certificates.certificates, others=plan.get("certificates") or ())))
    parts.append((["etcd_health", "etcd_member"], partial(etcd_health, ask_peers=probing)))
    if probing:
        parts.append((["probe"], partial(probes, targets=plan["targets"])))
    if plan.get("held") is not None:
        parts.append((["held"], partial(cached, **plan["held"])))
    answer = _ClusterAnswer(plan["cluster"], probing) if plan.get("cluster") is not None else None
    if answer:
        parts.append((["api", *cluster.LISTED_KINDS], answer.records))
        if answer.wait_seconds:  # the node is looked at once the cluster has had its time
            in_parallel([partial(answer.records, node)], answer.wait_seconds + _SECONDS)
    jobs = [partial(in_parallel, [partial(read, node) for _, read in parts], _SECONDS)]
    pods = plan.get("pod_network")
    if pods is not None:  # it may wait for longer than a part that hangs is waited for
        parts.append((["pod_probe"], partial(_pod_network, plan=pods, answer=answer)))
        jobs.append(partial(in_parallel, [partial(parts[-1][1], node)], _SECONDS + pods["wait_seconds"]))
    results = [result for each in in_parallel(jobs, _FOREVER) for result in each]
    records: List[Record] = []
    known: List[str] = []
    for (kinds, _), result in zip(parts, results):
        if isinstance(result, Exception):
            # Another root holds a part of a node, so what it lacks needs no explaining.
            records += [gap(kinds[0], result)] if node.live or not isinstance(result, NotKnownError) else []
        else:
            records += result
            known += [kind for kind in kinds if _is_known(kind, result, node)]
    return {"records": records, "known": known}


def _is_known(kind: str, found: Sequence[Record], node: Node) -> bool:
    if any(each["kind"] == kind for each in found):
        return True
    unanswered = any(each["kind"] == "api" and not each["answered"] for each in found)
    return node.live and not unanswered and not any(each.get("about") == kind for each in found)
