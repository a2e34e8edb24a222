"""Asks the API whether it is ready, and waits for a cluster that is still starting."""

import re
import time
from functools import partial
from typing import List, Sequence

from . import admission, drains, system_objects
from .certificates import trusted_cas
from .kubectl import Kubectl
from .node import Node, NotKnownError, Record, gap, record
from .parallel import in_parallel

_SECONDS = 19
_PAUSE_SECONDS = 2
_READINESS_TRIES = 3
LISTED_KINDS = (*system_objects.KINDS, *drains.KINDS, *admission.KINDS)


def ask_cluster(node: Node, wait_seconds: float, has_network: bool, dry_run: bool = True) -> List[Record]:
    """Asks again while the cluster looks as if it were still starting, for at most `wait_seconds`."""
    node.need_live()
    kubeconfig = node.kube_dir + "/admin.conf"
    if not node.exists(kubeconfig):
        raise NotKnownError(f"there is no {kubeconfig}")
    server = next((each.get("server") for each in trusted_cas(node) if each.get("path") == kubeconfig), None)
    started = time.monotonic()
    waited = 0.0
    stirred = False

    def may_wait() -> bool:
        return time.monotonic() - started + _PAUSE_SECONDS <= wait_seconds

    while True:
        kubectl = Kubectl(node, _SECONDS)
        api = _readiness(kubectl)
        system = system_objects.System(kubectl) if api["answered"] else None
        found = system.records() if system else []
        api["at"] = round(time.time())
        # An API server that is starting refuses, then keeps silent, then answers. Silence alone gets two tries.
        stirred = stirred or api["answered"] or "refused" in api["detail"]
        starting = _is_unsettled(found, has_network) if api["ready"] else stirred or not waited
        again = starting and may_wait()
        if system and not again:
            found = _with_the_rest(kubectl, system, found, dry_run)
            # A drain may just have moved a webhook's pods.
            again = any(each.get("outcome") == "webhook-failed" for each in found) and may_wait()
        if not again:
            return [{**api, **record("api", server=server, waited_seconds=round(waited) or None)}, *found]
        time.sleep(_PAUSE_SECONDS)
        waited = time.monotonic() - started


def _readiness(kubectl: Kubectl) -> Record:
    """One failed check can be one slow answer of etcd's. It takes three for the kubelet's probe too."""
    for _ in range(_READINESS_TRIES):
        result = kubectl.get("/readyz")
        if not result.code:
            return record("api", answered=True, ready=True)
        failed = re.findall(r"\[-\](\S+) failed", result.stderr)
        if not failed or kubectl.seconds_left() < _SECONDS / 2:
            break
        time.sleep(1)  # the API server repeats etcd's last answer for that long
    answered = bool(failed) or result.stderr.startswith("Error from server")
    detail = "failing checks: " + ", ".join(failed) if failed else result.complaint
    return record("api", answered=answered, ready=False, detail=detail)


def _with_the_rest(kubectl: Kubectl, system: system_objects.System, found: List[Record], dry_run: bool) -> List[Record]:
    """What does not change as a cluster starts, and so is asked for once."""
    parts = (
        (drains.KINDS, partial(drains.in_the_way, kubectl, system.cordoned())),
        (["webhook"], partial(admission.webhooks, kubectl)),
        (["quota"], partial(admission.quotas, kubectl)),
        (["dry_run"], partial(admission.dry_runs, kubectl, system.pod_template()) if dry_run else _not_tried),
    )
    for (kinds, _), result in zip(parts, in_parallel([ask for _, ask in parts], kubectl.seconds_left() + 1)):
        found = found + ([gap(kind, result) for kind in kinds] if isinstance(result, Exception) else result)
    pods = {(each["namespace"], each["name"]): each for each in reversed(found) if each["kind"] == "pod"}
    # Without the system's pods, the others would pass for the whole list.
    listed = list(pods.values())[::-1] if system.pods is not None else []
    return [*(each for each in found if each["kind"] != "pod"), *listed]


def _not_tried() -> List[Record]:
    raise NotKnownError("probes were turned off")


def _is_unsettled(found: Sequence[Record], has_network: bool) -> bool:
    """Without a network plugin no node becomes Ready, and only the static pods are waited for."""
    for each in found:
        if each["kind"] == "pod":
            # A pod that no node takes is waited for only if its workload has no other.
            over = each["phase"] in ("Succeeded", "Failed") or each.get("owner") == "Job" or "node" not in each
            settled = each["ready"] or over or not (has_network or each.get("owner") == "Node")
        elif each["kind"] == "kube_node":
            settled = each["ready"] or not has_network
        elif each["kind"] == "workload" and has_network:
            enough = each["wanted"] if each["type"] == "DaemonSet" else min(each["wanted"], 1)
            settled = each["ready"] >= enough and each.get("observed", True)
        else:
            settled = True
        if not settled:
            return True
    return False
