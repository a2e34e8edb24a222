"""What to ask of one node before a run."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ...module_utils.state.node import record
from ..state.inventory import Inventory
from ..state.plan import Plan, make_plan
from .downloads import downloads

_TRUST_STORES = ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem")


def plan_before_a_run(inventory: Inventory, groups: Sequence[str], probe: bool) -> Plan:
    """A look at the node as after a run, and at all that it is going to fetch."""
    variables = inventory.variables
    plan = make_plan(inventory, None, probe, 0)
    wanted, others = downloads(inventory, groups)
    plan.records += [*(supply.record for supply in wanted), *others]
    paths = [supply.record["path"] for supply in wanted if supply.record["type"] == "file"]
    images = [supply.record["subject"] for supply in wanted if supply.record["type"] == "image"]
    if variables.is_true("download_localhost"):
        plan.records += [record("held", subject=path) for path in paths if os.path.exists(path)]
        plan.controller_targets = [supply.target for supply in wanted] if probe else []
        paths = []
    elif probe:
        plan.for_node["targets"] += [supply.target for supply in wanted]
    etcd_data = variables.text("etcd_data_dir", "/var/lib/etcd")
    paths += [f"{etcd_data}/member"] if etcd_data else []
    plan.for_node["held"] = {"paths": [*paths, *_TRUST_STORES], "images": images}
    return plan
