"""The lab's own verdict on whether the cluster works. It shares no code with spraylens, whose verdict it checks."""

from __future__ import annotations

import json
import subprocess
import time
from typing import Any

from .nodes import Node

SETTLING_SECONDS = 180
LIST = "kubectl --kubeconfig /etc/kubernetes/admin.conf --request-timeout 10s get nodes,pods -A -o json"
# An answer from the cluster's DNS address takes kube-proxy, the pod network and CoreDNS.
WORKS = r"""
if systemctl is-enabled -q etcd 2> /dev/null; then
  systemctl is-active -q etcd
  etcdctl.sh member list | grep -q "//$(ip -brief address show eth0 | awk -F '[ /]+' '{print $3}'):2380"
fi
curl --silent --fail --max-time 5 http://127.0.0.1:10248/healthz
python3 -S - <<'PYTHON'
import socket
dns = socket.socket(type=socket.SOCK_DGRAM)
dns.settimeout(2)
dns.sendto(b"id\1\0\0\1\0\0\0\0\0\0\12kubernetes\7default\3svc\7cluster\5local\0\0\1\0\1", ("10.233.0.3", 53))
assert dns.recv(512).endswith(socket.inet_aton("10.233.0.1"))
PYTHON
"""


def cluster_troubles(nodes: dict[str, Node], version: str, patience: float = SETTLING_SECONDS) -> list[str]:
    """What is wrong with the cluster once it has had time to settle; empty when it works."""
    deadline = time.monotonic() + patience
    while (troubles := _troubles(nodes, version)) and time.monotonic() < deadline:
        time.sleep(3)
    return troubles


def object_troubles(objects: list[dict[str, Any]], names: list[str], version: str) -> list[str]:
    registered = {item["metadata"]["name"]: item for item in objects if item["kind"] == "Node"}
    troubles = [f"{name} is not registered" for name in names if name not in registered]
    for name, node in registered.items():
        if node["spec"].get("unschedulable"):
            troubles.append(f"{name} is cordoned")
        if not (running := node["status"]["nodeInfo"]["kubeletVersion"]).startswith(f"v{version}"):
            troubles.append(f"{name} runs {running}")
    unready = [item for item in objects if _is_the_clusters_own(item) and not _is_ready(item)]
    return troubles + [f"{item['metadata']['name']} is not ready" for item in unready]


def _troubles(nodes: dict[str, Node], version: str) -> list[str]:
    if stopped := [f"{name} is off" for name, node in nodes.items() if node.process.poll() is not None]:
        return stopped
    listing = subprocess.run(nodes["node1"].shell(LIST), capture_output=True, check=False)
    if listing.returncode:
        return ["the API does not answer"]
    return object_troubles(json.loads(listing.stdout)["items"], list(nodes), version) or [
        f"etcd, the kubelet or the cluster's DNS does not answer on {name}"
        for name, node in nodes.items()
        if subprocess.run(node.shell(WORKS), capture_output=True, check=False).returncode
    ]


def _is_the_clusters_own(item: dict[str, Any]) -> bool:
    """Not a tenant's pod, nor one that is meant to end."""
    metadata = item["metadata"]
    is_job = any(owner["kind"] == "Job" for owner in metadata.get("ownerReferences", []))
    return metadata.get("namespace", "kube-system") == "kube-system" and not is_job


def _is_ready(item: dict[str, Any]) -> bool:
    conditions = item["status"].get("conditions", [])
    return any(condition["type"] == "Ready" and condition["status"] == "True" for condition in conditions)
