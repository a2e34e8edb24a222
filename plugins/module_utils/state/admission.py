"""Whether a pod could be created: a server-side dry run, and the webhooks and quotas that could refuse one."""

import re
from functools import partial
from typing import List, Optional
from urllib.parse import urlsplit

from .allowed import without_credentials
from .kube_objects import ready_endpoints, selects
from .kubectl import Kubectl, Object
from .node import NotKnownError, Record, capped, gap, record
from .parallel import in_parallel
from .system_objects import SYSTEM

KINDS = ("webhook", "quota", "dry_run")
_SECONDS = 12  # a webhook has 10 s unless it says otherwise
_MOST_WEBHOOKS, _MOST_NAMESPACES = 100, 12
_CONFIGURATIONS = "/apis/admissionregistration.k8s.io/v1/{}webhookconfigurations"
_REFUSALS = (
    ("webhook-failed", r'failed calling webhook "([^"]+)"'),
    ("webhook-denied", r'admission webhook "([^"]+)" denied'),
    ("quota", r"(?:exceeded|failed) quota: ([\w.-]+)"),
    ("refused", r"^Error from server \((?:Forbidden|Invalid|BadRequest)\)()|^The .* is invalid"),
)
# An admission plugin that cannot look something up also says "forbidden".
_NO_VERDICT = r"unable to return a response in the time allotted|etcdserver: |context deadline exceeded|timed out"
# It meets the strictest Pod Security level, and states the resources that a quota may ask for.
_RESOURCES = {"cpu": "10m", "memory": "16Mi"}
_PLAIN_POD: Object = {
    "spec": {
        "securityContext": {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}},
        "containers": [
            {
                "name": "pause",
                "image": "registry.k8s.io/pause:3.10",
                "resources": {"requests": _RESOURCES, "limits": _RESOURCES},
                "securityContext": {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}},
            }
        ],
    }
}


def dry_runs(kubectl: Kubectl, system_template: Optional[Object]) -> List[Record]:
    """In `default` too, since most webhooks leave kube-system out."""
    jobs = [partial(_dry_run, kubectl, SYSTEM, system_template), partial(_dry_run, kubectl, "default", None)]
    results = in_parallel(jobs, kubectl.seconds_left() + 0.5)
    return [gap("dry_run", each) if isinstance(each, Exception) else each for each in results]


def _dry_run(kubectl: Kubectl, namespace: str, template: Optional[Object]) -> Record:
    pod = template or _PLAIN_POD
    metadata = {**pod.get("metadata", {}), "name": "spraylens-dry-run", "namespace": namespace}
    body = {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": pod["spec"]}
    result = kubectl.dry_run(f"/api/v1/namespaces/{namespace}/pods", body, _SECONDS)
    known = partial(record, "dry_run", namespace=namespace, system_pod=bool(template) or None)
    if not result.code:
        return known(outcome="ok")
    error = "\n".join(line for line in result.stderr.splitlines() if not line.startswith("Warning:"))
    for outcome, pattern in _REFUSALS:
        found = re.search(pattern, error, re.MULTILINE)
        if found and not (outcome == "refused" and re.search(_NO_VERDICT, error)):
            # A policy's own words may quote the pod, and so its environment.
            detail = found.group() if outcome == "webhook-denied" else re.sub(r"\?timeout=\w+", "", error)
            return known(outcome=outcome, by=found.group(1), detail=detail)
    raise NotKnownError(f"kubectl: {result.complaint}")


def webhooks(kubectl: Kubectl) -> List[Record]:
    """Those that fail closed."""
    types = ("validating", "mutating")
    paths = [*map(_CONFIGURATIONS.format, types), f"/api/v1/namespaces?fieldSelector=metadata.name%3D{SYSTEM}"]
    *configurations, namespaces = results = kubectl.lists(paths)
    for each in results:
        if isinstance(each, Exception):
            raise each
    closed = [
        (kind, each["metadata"]["name"], hook)
        for kind, items in zip(types, configurations)
        for each in items
        for hook in each.get("webhooks", ())
        if hook.get("failurePolicy") != "Ignore"
    ]
    homes = sorted({hook["clientConfig"].get("service", {}).get("namespace", "") for _, _, hook in closed} - {""})
    paths = [f"/apis/discovery.k8s.io/v1/namespaces/{name}/endpointslices" for name in homes[:_MOST_NAMESPACES]]
    slices = {name: items for name, items in zip(homes, kubectl.lists(paths)) if not isinstance(items, Exception)}
    labels = namespaces[0]["metadata"].get("labels", {}) if namespaces else {}
    found = []
    for kind, configuration, hook in closed:
        service = hook["clientConfig"].get("service", {})
        own = slices.get(service.get("namespace"))
        writes = [rule for rule in hook.get("rules", ()) if {"*", "CREATE", "UPDATE"}.intersection(rule["operations"])]
        found.append(
            record(
                "webhook",
                type=kind,
                configuration=configuration,
                name=hook["name"],
                service=f"{service['namespace']}/{service['name']}" if service else None,
                server=urlsplit(without_credentials(hook["clientConfig"].get("url", ""))).netloc,
                endpoints=None if own is None else len(ready_endpoints(own, service["name"])),
                resources=sorted(
                    {
                        f"{name}.{group}".rstrip(".")
                        for e in writes
                        for group in e["apiGroups"]
                        for name in e["resources"]
                    }
                ),
                covers_system=selects(hook.get("namespaceSelector", {}), labels),
                selective=bool(hook.get("matchConditions")) or not selects(hook.get("objectSelector", {}), {}) or None,
            )
        )
    return capped("webhook", sorted(found, key=lambda each: each.get("endpoints") != 0), _MOST_WEBHOOKS)


def quotas(kubectl: Kubectl) -> List[Record]:
    found = []
    for quota in kubectl.items(f"/api/v1/namespaces/{SYSTEM}/resourcequotas"):
        hard, used = quota["spec"].get("hard", {}), quota.get("status", {}).get("used", {})
        found.append(
            record(
                "quota",
                namespace=SYSTEM,
                name=quota["metadata"]["name"],
                limits=[f"{name}={used.get(name, '?')}/{limit}" for name, limit in sorted(hard.items())],
            )
        )
    return found
