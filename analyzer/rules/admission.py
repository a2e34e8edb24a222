"""What keeps the API from creating pods and other objects: an admission webhook that fails closed, or a quota."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

from ..facts.records import TASK, Goal, LogEvent
from ..knowledge.signatures import conclude
from ..model.cluster_state import DryRun, Quota, Webhook
from ..model.record import Record
from ..regexes import regex
from .claims import WHOLE_INVENTORY, Problem, doubted, problem
from .rule import Check, rule

_SYSTEM = "kube-system"
# What every run of kubespray writes, or makes the cluster write.
_WRITTEN = ("pods", "configmaps", "secrets", "services", "serviceaccounts", "deployments.apps", "daemonsets.apps")
_WITHOUT_PODS = regex(
    r'failed calling webhook \\?"([\w.-]+)\\?".{0,300}?'
    r"(?:no endpoints available|service \S+ not found|connection refused)"
)
_REFUSALS = {
    "webhook-denied": "webhook-denies-system-pod",
    "quota": "quota-refuses-pods",
    "refused": "system-pod-refused",
}


def _obstacle(record: Record, name: str, by: str, lines: list[LogEvent], /, **values: Any) -> Problem:
    """It explains a failed task whose error names it. Otherwise it is a fault of the cluster, and of nothing else."""
    own = [each for each in lines if each.place == TASK and by and by in each.text][:1]
    found = problem(
        record, name, on=WHOLE_INVENTORY, breaks="admission", down=True, focus=by, node=record.host, **values
    )
    return replace(found, at=TASK, supports=(own[0].evidence, *found.supports)) if own else found


@rule(Goal, uses=[DryRun, Webhook, LogEvent], check=Check("admission"))
def webhook_fails_closed(
    goal: Goal, dry_runs: list[DryRun], webhooks: list[Webhook], lines: list[LogEvent]
) -> Iterator[Problem]:
    """A dry run meets only the first that fails, and only those for pods."""
    failed = {each.by: each for each in reversed(dry_runs) if each.outcome == "webhook-failed"}
    passed = any((each.namespace, each.outcome) == (_SYSTEM, "ok") for each in dry_runs)
    by_name = {each.name: each for each in webhooks}
    errors = " ".join(each.text for each in lines if each.place == TASK)
    for name in dict.fromkeys([*failed, *by_name]):
        hook, tried = by_name.get(name), failed.get(name)
        sees_the_system = bool(
            hook
            and hook.covers_system
            and not hook.selective
            and any(fnmatchcase(each, pattern.replace("*.*", "*")) for each in _WRITTEN for pattern in hook.resources)
        )
        # A Service that only names another server has no endpoints either.
        idle = (
            hook is not None
            and hook.endpoints == 0
            and not (passed and hook.covers_system and "pods" in hook.resources)
        )
        if not (
            tried or (idle and sees_the_system) or f'failed calling webhook "{name}"' in errors.replace('\\"', '"')
        ):
            continue
        namespace, _, service = (hook.service or "").rpartition("/") if hook else ("", "", "")
        values = {
            "webhook": name,
            "why": f"its Service {namespace}/{service} has no ready pod" if idle else "it does not answer",
            "type": hook and hook.type,
            "configuration": hook and hook.configuration,
            "backend": hook and (f"the pods behind the Service {hook.service}" if hook.service else hook.server),
        }
        record = tried or by_name[name]
        found = _obstacle(record, "webhook-is-down", name, lines, beside=[hook] if hook and tried else [], **values)
        stops_a_run = sees_the_system or (tried is not None and tried.namespace == _SYSTEM)
        yield doubted(found, None if stops_a_run else "it does not see kube-system, but a drained pod cannot come back")


@rule(LogEvent, uses=[DryRun])
def task_meets_a_webhook_without_pods(lines: list[LogEvent], dry_runs: list[DryRun]) -> Iterator[Problem]:
    """Where the cluster was not asked. Any other error of the call may be the pod network's, or a certificate's."""
    for seen in (each for each in lines if each.place == TASK and not dry_runs):
        if found := _WITHOUT_PODS.search(seen.text):
            meaning = conclude("webhook-is-down", found[0], webhook=found[1], why="nothing answers at its Service")
            yield Problem(seen, meaning)


@rule(DryRun, Goal, uses=[LogEvent], check=Check("admission"))
def system_pod_is_refused(dry_runs: list[DryRun], goal: Goal, lines: list[LogEvent]) -> Iterator[Problem]:
    """A policy may well turn down a made-up pod, and a tenant's quota is its own matter."""
    for each in dry_runs:
        name = _REFUSALS.get(each.outcome)
        if name and each.namespace == _SYSTEM and (each.system_pod or each.outcome == "quota"):
            yield _obstacle(each, name, each.by, lines, by=each.by, detail=each.detail)


@rule(Quota, uses=[DryRun], check=Check("admission"))
def quota_is_used_up(quotas: list[Quota], dry_runs: list[DryRun]) -> Iterator[Problem]:
    """Of something that the dry run's pod does not take."""
    told = {each.by for each in dry_runs if each.outcome == "quota"}
    for quota in (each for each in quotas if each.name not in told):
        for limit in quota.limits:
            used, _, allowed = limit.rpartition("=")[2].partition("/")
            if used == allowed != "0":
                found = problem(quota, "quota-is-used-up", focus=limit, by=quota.name, limit=limit, node=quota.host)
                yield doubted(found, "the run may add no more of that")
