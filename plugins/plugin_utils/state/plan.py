"""What to ask of one node, and what the controller adds to its answer."""

from __future__ import annotations

import time
from dataclasses import dataclass
from typing import Any

from ...module_utils.state.node import Node, Record, gap
from ...module_utils.state.probes.targets import Target, probes
from ...module_utils.state.proxies import proxy_record
from ..check.variables import stored_variables
from .inventory import Inventory
from .targets import cluster_targets, download_targets, service_addresses, task_proxies

_DIRECTORIES = (
    "bin_dir", "kube_config_dir", "kube_cert_dir", "kube_manifest_dir", "local_release_dir", "etcd_data_dir",
    "containerd_cfg_dir", "containerd_storage_dir",
)  # fmt: skip
_SETTLING_SECONDS = 45  # from the end of a run that succeeded
_ASKERS = 3
_NO_NETWORK = ("cni", "none")  # kubespray leaves the pod network to the user


@dataclass
class Plan:
    for_node: dict[str, Any]
    records: list[Record]
    known: list[str]
    controller_targets: list[Target]

    def probe_from_controller(self) -> list[Record]:
        return [{**each, "from_controller": True} for each in probes(Node(), self.controller_targets)]


def make_plan(inventory: Inventory, root: str | None, probe: bool, most_wait: float) -> Plan:
    variables = inventory.variables
    directories = {name: path for name in _DIRECTORIES if (path := variables.text(name)) and path.startswith("/")}
    plan = Plan({"root": root, "directories": directories}, [inventory.desired_state()], ["intent"], [])
    host = inventory.host
    plan.records += stored_variables(variables, host in inventory.kubernetes, host in inventory.control_plane)
    plan.known += ["variable", "unknown_variable", "flag"]
    if etcd_certificates := variables.text("etcd_cert_dir", "/etc/ssl/etcd/ssl"):
        plan.for_node["certificates"] = [f"{etcd_certificates}/node-{host}.pem"]  # no manifest names it before init
    proxies = task_proxies(inventory) or {}
    if "http_proxy" in proxies or "https_proxy" in proxies:
        plan.records.append(proxy_record("tasks", "", proxies))
    if root is not None:
        return plan
    ended = inventory.history.succeeded_at
    wait = 0 if ended is None else max(0, min(ended + _SETTLING_SECONDS - time.time(), _SETTLING_SECONDS, most_wait))
    if inventory.host in _askers(inventory):
        has_network = variables.text("kube_network_plugin") not in _NO_NETWORK
        plan.for_node["cluster"] = {"wait_seconds": wait, "has_network": has_network}
        plan.records += [*inventory.expected_nodes(), *inventory.expected_members()]
        plan.known += ["expected_node", "expected_member"]
    if not probe:
        plan.records.append(gap("probe", "probes were turned off"))
        return plan
    if inventory.host in inventory.kubernetes:
        plan.for_node["pod_network"] = {"services": service_addresses(inventory), "wait_seconds": wait}
    with variables.unknowns() as unknown:
        downloads, gaps = download_targets(inventory)
        from_controller = downloads and variables.is_true("download_localhost")
    if unknown and downloads:
        downloads, gaps = [], [gap("probe", f"no file or image was tried, because {unknown[0]}")]
    plan.records += gaps
    if from_controller:
        plan.controller_targets = [target for target in downloads if target.get("subject")]
    plan.for_node["targets"] = [
        *cluster_targets(inventory),
        *(t for t in downloads if t not in plan.controller_targets),
    ]
    return plan


def _askers(inventory: Inventory) -> list[str]:
    """Several ask at once, so that a dead first node costs nothing. One in trouble asks about its own API."""
    history = inventory.history
    staying = [host for host in inventory.control_plane if host not in history.removed]
    return [*staying[:_ASKERS], *(host for host in staying if host in history.troubled)]
