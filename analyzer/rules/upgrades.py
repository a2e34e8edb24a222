"""A run on a cluster that should be there already, and the step to its new version."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..facts.records import ClusterNode, FailedTask
from ..knowledge.removed_flags import minor_of
from ..model.cluster import Cluster
from ..model.cluster_state import Api
from ..model.planned import PlannedRun
from ..wording import listed
from .claims import WHOLE_INVENTORY, Problem, doubted, first_that_holds, problem
from .rule import Check, rule

UPGRADE = "upgrade_cluster"
_TOLERATED = {"node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master"}


@rule(PlannedRun, Cluster, uses=[Api], check=Check("cluster-exists"))
def there_is_no_cluster(planned_run: PlannedRun, cluster: Cluster, apis: list[Api]) -> Iterator[Problem]:
    control_plane = cluster.with_role("control_plane")
    if cluster.playbook not in (UPGRADE, "scale") or not control_plane:
        return
    if apis and not any(api.answered for api in apis):
        cause = problem(apis[0], "api-is-needed", on=WHOLE_INVENTORY, detail=apis[0].detail)
        unasked = {api.host for api in apis} < set(control_plane)
        yield doubted(cause, "not every control plane node was asked" if unasked else None)
    elif not cluster.installed and set(control_plane) <= cluster.read_as_root:
        yield problem(planned_run, "nothing-is-installed", on=WHOLE_INVENTORY)


@rule(ClusterNode, Cluster, check=Check("version-step"))
def version_step_is_wrong(nodes: list[ClusterNode], cluster: Cluster) -> Iterator[Problem]:
    for each in nodes:
        host = each.place.host or ""
        version = cluster.desired_state(host).kube_version
        has, wanted = minor_of(each.node.version), minor_of(version)
        if not (has and wanted and has != wanted and cluster.has_role(host, "control_plane")):
            continue
        values: dict[str, Any] = {"has": each.node.version, "wanted": version, "next": f"{has[0]}.{has[1] + 1}"}
        if wanted < has or wanted > (has[0], has[1] + 1):
            cause = problem(each.node, "version-goes-back" if wanted < has else "version-skips", on=host, **values)
            yield doubted(cause, None if cluster.playbook == UPGRADE else "this playbook does not upgrade")
        elif cluster.playbook in ("cluster", "scale"):
            yield problem(each.node, "playbook-does-not-upgrade", on=host, **values)


@rule(ClusterNode, Cluster, uses=[FailedTask], check=Check("version-step"))
def kubeadms_test_job_has_no_node(
    nodes: list[ClusterNode], cluster: Cluster, task: FailedTask | None
) -> Iterator[Problem]:
    """kubeadm leaves the Job out only where every node is cordoned."""
    first = "".join(cluster.with_role("control_plane")[:1])
    is_due = "[ERROR CreateJob]" in " ".join(task.errors.values()) if task else cluster.playbook == UPGRADE
    drained = first if cluster.planned and not cluster.is_false(first, "drain_nodes") else None
    left = [each.node for each in nodes if not each.node.cordoned and each.place.host != drained]
    ignored = {"all", "createjob"} & {name.lower() for name in cluster.items(first, "kubeadm_ignore_preflight_errors")}
    if (
        is_due
        and (task or cluster.planned)
        and left
        and not ignored
        and all({*node.taints} - _TOLERATED for node in left)
    ):
        taints = listed(sorted({key for node in left for key in node.taints} - _TOLERATED))
        found = problem(left[0], "test-pod-has-no-node", on=first, stops=task, focus="taints", taints=taints)
        reasons = {
            "the run's tags leave kubeadm out": cluster.leaves_out("control-plane"),
            "this kubespray may ignore kubeadm's checks": cluster.value(first, "kubeadm_ignore_preflight_errors")
            is None,
            "not all nodes were listed": not cluster.is_complete(left[0].host, "kube_node"),
        }
        yield doubted(found, first_that_holds(reasons))
