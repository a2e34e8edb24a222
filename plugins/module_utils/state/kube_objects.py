"""The few fields that are kept of the API's objects."""

import calendar
import re
import time
from typing import Dict, List, Optional, Sequence

from .kubectl import Object
from .node import Record, record

_RECENT_SECONDS = 20 * 60  # a controller tries again at least this often
_OPERATORS = {"In": "{} in ({})", "NotIn": "{} notin ({})", "Exists": "{}", "DoesNotExist": "!{}"}


def node_record(node: Object, lease: Optional[Object] = None, network_pods: Sequence[str] = ()) -> Record:
    status, spec = node.get("status", {}), node.get("spec", {})
    conditions = {each["type"]: each for each in status.get("conditions", [])}
    ready = conditions.pop("Ready", {})
    trouble = {} if ready.get("status") == "True" else ready
    # The API server timestamps this, so the node's own clock does not count.
    renewals = [each["time"] for each in (lease or {}).get("metadata", {}).get("managedFields", ()) if "time" in each]
    return record(
        "kube_node",
        name=node["metadata"]["name"],
        ready=ready.get("status") == "True",
        version=status.get("nodeInfo", {}).get("kubeletVersion", "").lstrip("v"),
        cordoned=spec.get("unschedulable"),
        taints=[each["key"] for each in spec.get("taints", []) if each["effect"] != "PreferNoSchedule"],
        reason=trouble.get("reason"),
        message=trouble.get("message"),
        pressures=[
            name
            for name, each in conditions.items()
            if each["status"] == "True" and name.endswith(("Pressure", "Unavailable"))
        ],
        addresses=[each["address"] for each in status.get("addresses", []) if each["type"].endswith("IP")],
        lease_seconds=_seconds_since(max(renewals, default=None)),
        network_pods=list(network_pods),
        runtime=status.get("nodeInfo", {}).get("containerRuntimeVersion"),
    )


def pod_record(pod: Object, system: bool = False) -> Record:
    metadata, status = pod["metadata"], pod.get("status", {})
    conditions = {each["type"]: each for each in status.get("conditions", [])}
    containers = [*status.get("initContainerStatuses", []), *status.get("containerStatuses", [])]
    stuck: Object = next((each for each in containers if not each.get("ready")), {})
    state = stuck.get("state", {})
    # A container's last words may be anything, so of one that has ended only the reason is kept.
    ended = {"reason": state["terminated"].get("reason")} if "terminated" in state else None
    unscheduled = conditions.get("PodScheduled", {}) if not pod["spec"].get("nodeName") else None
    trouble = state.get("waiting") or ended or unscheduled or status
    exits = [each.get("lastState", {}).get("terminated", {}) for each in ([stuck] if stuck else containers)]
    last: Object = max(exits, key=lambda each: each.get("finishedAt") or "", default={})
    ready = conditions.get("Ready", {})
    owner: Object = next(iter(metadata.get("ownerReferences", ())), {})
    workload = owner.get("name", "").rpartition("-")[0] if owner.get("kind") == "ReplicaSet" else owner.get("name")
    return record(
        "pod",
        namespace=metadata["namespace"],
        name=metadata["name"],
        phase=status.get("phase", "Unknown"),
        ready=ready.get("status") == "True",
        node=pod["spec"].get("nodeName"),
        owner=owner.get("kind"),
        reason=trouble.get("reason"),
        message=trouble.get("message"),
        image=stuck.get("image"),
        restarts=sum(each.get("restartCount", 0) for each in containers) or None,
        terminating="deletionTimestamp" in metadata or None,
        container=stuck.get("name"),
        last_reason=last.get("reason"),
        last_exit_seconds=_seconds_since(last.get("finishedAt")),
        workload=workload if owner.get("kind") != "Node" else None,
        address=status.get("podIP") if system and not pod["spec"].get("hostNetwork") else None,
        age_seconds=_seconds_since(metadata.get("creationTimestamp")),
        ready_seconds=_seconds_since(ready.get("lastTransitionTime")),
    )


def workload_record(kind: str, workload: Object, failures: Sequence[Object] = ()) -> Record:
    """`failures` are events with the reason FailedCreate."""
    metadata, status = workload["metadata"], workload.get("status", {})
    conditions = {each["type"]: each for each in status.get("conditions", [])}
    wanted = workload["spec"].get("replicas", status.get("desiredNumberScheduled", 0))
    made = status.get("replicas", status.get("currentNumberScheduled", 0))
    events = [
        each
        for each in sorted(failures, key=lambda each: each.get("lastTimestamp") or "")
        if each["involvedObject"].get("uid") == metadata["uid"]
        and made < wanted
        and (_seconds_since(each.get("lastTimestamp")) or 0) < _RECENT_SECONDS
    ]
    failure = conditions.get("ReplicaFailure") or (events[-1] if events else {})
    return record(
        "workload",
        type=kind,
        namespace=metadata["namespace"],
        name=metadata["name"],
        wanted=wanted,
        ready=status.get("readyReplicas", status.get("numberReady", 0)),
        updated=status.get("updatedReplicas", status.get("updatedNumberScheduled", 0)),
        observed=status.get("observedGeneration", 0) >= metadata.get("generation", 0) and None,
        stalled=conditions.get("Progressing", {}).get("reason") == "ProgressDeadlineExceeded" or None,
        # A policy's own words may quote the pod.
        failure=re.sub(r"(?s)(denied the request).*", r"\1", failure.get("message", "")),
    )


def ready_endpoints(slices: Sequence[Object], service: str) -> List[str]:
    return [
        endpoint["addresses"][0]
        for each in slices
        if each["metadata"].get("labels", {}).get("kubernetes.io/service-name") == service
        for endpoint in each.get("endpoints") or ()
        if endpoint.get("conditions", {}).get("ready") is not False
    ]


def selector_text(selector: Object) -> str:
    terms = [f"{key}={value}" for key, value in selector.get("matchLabels", {}).items()]
    for each in selector.get("matchExpressions", ()):
        terms.append(_OPERATORS[each["operator"]].format(each["key"], ",".join(each.get("values", ()))))
    return ",".join(terms)


def selects(selector: Object, labels: Dict[str, str]) -> bool:
    return all(labels.get(key) == value for key, value in selector.get("matchLabels", {}).items()) and all(
        _holds(expression, labels) for expression in selector.get("matchExpressions", [])
    )


def _holds(expression: Object, labels: Dict[str, str]) -> bool:
    key, operator = expression["key"], expression["operator"]
    found = labels.get(key) in expression.get("values", []) if operator.endswith("In") else key in labels
    return found == (operator in ("In", "Exists"))


def _seconds_since(timestamp: Optional[str]) -> Optional[int]:
    # Not strptime, whose first use is not safe in threads.
    numbers = tuple(map(int, re.findall(r"\d+", str(timestamp))[:6]))
    return round(time.time() - calendar.timegm(numbers)) if len(numbers) == 6 else None
