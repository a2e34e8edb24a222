"""What a node has saved under an earlier setting, and cannot use under the inventory's."""

from __future__ import annotations

from collections.abc import Iterator

from ..facts.records import FailedTask
from ..model.cluster import Cluster
from ..model.planned import DefaultsInUse, DesiredSettings, Flag
from ..model.state import Setting
from ..model.tasks import is_named
from .changes import rewrites_manifests
from .claims import Problem, doubted, problem
from .rule import Check, rule

_PROVIDER = "kube_encryption_algorithm"


@rule(Setting, uses=[DesiredSettings], check=Check("in-place"))
def cpu_manager_has_another_checkpoint(settings: list[Setting], desired: list[DesiredSettings]) -> Iterator[Problem]:
    rewritten = {host for each in desired if each.component == "kubelet" and not each.left_out for host in each.hosts}
    wanted = {
        each.host: each.value for each in settings if each.name == "cpuManagerPolicy" and each.host not in rewritten
    }
    wanted |= {
        host: text.partition("=")[2]
        for each in desired
        if each.component == "kubelet" and not each.left_out
        for text in each.values
        if text.startswith("cpuManagerPolicy=")
        for host in each.hosts
    }
    for each in settings:
        if each.name == "cpu_manager_state" and wanted.get(each.host, each.value) != each.value:
            yield problem(
                each, "kubelet-checkpoint", breaks="kubelet", file=each.path, variables="kubelet_cpu_manager_policy"
            )


@rule(Setting, Cluster, uses=[FailedTask, Flag, DefaultsInUse], check=Check("in-place"))
def secrets_are_encrypted_otherwise(
    settings: list[Setting], cluster: Cluster, task: FailedTask | None, flags: list[Flag], in_use: list[DefaultsInUse]
) -> Iterator[Problem]:
    stops = task if task and is_named(task.name, "encryption_key") else None
    left_out = "the run's tags leave the control plane out" if cluster.leaves_out("control-plane") else None
    stated = (each.by_name().get(_PROVIDER, "") for each in in_use)  # the role's default differs between releases
    default = next((text.strip('"') or None for text in stated if text.endswith('"')), None)
    for each in (each for each in settings if each.name == "encryption provider" and each.value != "identity"):
        wanted = cluster.value(each.host, _PROVIDER, default)
        is_asked_for = any((flag.host, flag.name) == (each.host, "encryption-provider-config") for flag in flags)
        if stops or (cluster.is_true(each.host, "kube_encrypt_secret_data") and wanted not in (None, each.value)):
            found = problem(each, "encryption-provider-differs", stops=stops, focus=each.value or "", has=each.value)
            yield doubted(found, left_out)
        elif cluster.is_false(each.host, "kube_encrypt_secret_data") and not is_asked_for:
            stays = None if rewrites_manifests(cluster, each.host) else "only an upgrade rewrites the manifests"
            yield doubted(problem(each, "encryption-would-end", has=each.value), left_out or stays)
