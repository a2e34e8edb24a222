"""Explains each failure of a run, and tells the first cause from its consequences."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..facts.checks import FailedCheck
from ..facts.extract import Extractor, period_of
from ..facts.failures import Failure, find_failures
from ..model.findings import Finding
from ..model.run import HostResult
from ..model.templates import template_across_hosts, template_of
from ..rules import RULES, Rule
from ..wording import listed
from .aftermath import crash_loop_findings, without_a_failed_task
from .cluster import ClusterHealth, cluster_health
from .conditions import conditions_from
from .failed_check import add_the_check
from .interruption import as_interrupted
from .scope import Scope, scope_of
from .verdict import Diagnosis, faults_in_waiting, verdict
from .walk import walk
from .window import WindowEntry, window_entries

# Hosts that fail with the same words are examined through a few of them.
HOSTS_EXAMINED = 5
DIFFERENT_ERRORS_EXAMINED = 8


@dataclass(slots=True)
class Analysis:
    diagnosis: Diagnosis
    failures: list[Failure]
    findings: list[Finding] = field(default_factory=list)
    window: list[WindowEntry] = field(default_factory=list)
    cluster: ClusterHealth = field(default_factory=ClusterHealth)


@dataclass(slots=True)
class _Explanation:
    hosts: list[str]
    diagnosis: Diagnosis
    scope: Scope
    waiting: list[Finding]


def diagnose(facts: Extractor, slowness: Sequence[Finding] = (), rules: Sequence[Rule] = RULES) -> Analysis:
    """`slowness` holds the timing findings: slow etcd is the diagnosis of a run in which nothing else went wrong."""
    run, failures = facts.run, find_failures(facts.run)
    last_facts = facts.at_the_end()
    at_the_end = conditions_from(last_facts, (log.place for log in facts.node_logs), rules)
    cluster = cluster_health(run, last_facts, at_the_end)
    fatal = [each for each in failures if each.kind in ("origin", "knock-on") and not each.retry_of]
    fatal = fatal or [each for each in failures if each.kind == "unfinished"][:1]
    if run.status == "ok" or not fatal:
        diagnosis = without_a_failed_task(run, at_the_end, cluster, slowness)
        diagnosis = as_interrupted(run, None, diagnosis) or diagnosis
        findings = crash_loop_findings(run, at_the_end)
        if diagnosis.category not in ("none", "etcd-slow"):
            finding = _finding(diagnosis, [item.host for item in diagnosis.evidence[:1] if item.host])
            if run.status in ("failed", "unknown"):
                findings.insert(0, finding)
            elif run.status == "ok" and not cluster.is_broken:
                cluster = replace(
                    cluster, status="degraded", summary=f"By its logs: {finding.summary}", problems=[finding]
                )
        return Analysis(diagnosis, failures, findings, cluster=cluster)

    first, *others = _explain(facts, rules, fatal[0])
    if interrupted := as_interrupted(run, fatal[0], first.diagnosis):
        return Analysis(interrupted, failures, crash_loop_findings(run, at_the_end), cluster=cluster)
    causes = [first]
    for other in others:
        _merge(causes, other, sure_only=False)
    for failure in fatal[1:DIFFERENT_ERRORS_EXAMINED]:
        failed_before = {host for earlier in fatal if earlier.index < failure.index for host in earlier.hosts}
        if not any(result.delegate in failed_before for result in failure.results):
            for explanation in _explain(facts, rules, failure):
                if _merge(causes, explanation, sure_only=True):
                    failure.kind = "independent"
    for each in (cause.diagnosis for cause in causes if cause.diagnosis.likewise):
        each.next_steps.append(f"Do the same for {listed(each.likewise, len(each.likewise))}.")
    findings = [_finding(cause.diagnosis, cause.hosts) for cause in causes]
    told = {each.signature for each in findings}
    findings += {
        each.summary: each for cause in causes for each in cause.waiting if each.signature not in told
    }.values()
    cited = [item for cause in causes for item in cause.diagnosis.evidence[:1]]
    findings += crash_loop_findings(run, at_the_end, cited)
    own_logs = [log for log in facts.node_logs if first.scope.is_own(log.place)]
    period = period_of(run, fatal[0], [each for each in fatal[0].results if each.host in first.hosts])
    return Analysis(first.diagnosis, failures, findings, window_entries(own_logs, period), cluster)


def _explain(facts: Extractor, rules: Sequence[Rule], failure: Failure) -> list[_Explanation]:
    """One explanation for each group of hosts that failed for one reason, the best founded first."""
    groups: dict[str, list[HostResult]] = {}
    for result in failure.results:
        groups.setdefault(_error_key(result), []).append(result)
    explanations = []
    for results in sorted(groups.values(), key=len, reverse=True)[:DIFFERENT_ERRORS_EXAMINED]:
        together = _explain_group(facts, rules, failure, results)
        # Hosts can time out in the same words for different reasons, which together look like rivals.
        doubtful = together.diagnosis.confidence == "medium" and 1 < len(results) <= HOSTS_EXAMINED
        apart = [_explain_group(facts, rules, failure, [result]) for result in results] if doubtful else []
        sure = {each.diagnosis.category for each in apart if each.diagnosis.confidence == "high"}
        explanations += apart if len(sure) > 1 else [together]
    return sorted(explanations, key=lambda each: ("high", "medium", "low").index(each.diagnosis.confidence))


def _explain_group(
    facts: Extractor, rules: Sequence[Rule], failure: Failure, results: list[HostResult]
) -> _Explanation:
    logged = {log.host for log in facts.node_logs}
    examined = sorted(results, key=lambda result: (result.delegate or result.host) not in logged)[:HOSTS_EXAMINED]
    scope = scope_of(facts.run, failure, examined)
    logs = [log for log in facts.node_logs if scope.includes(log.place)]
    known = facts.at_failure(failure, examined, logs)
    conditions = conditions_from(known, (log.place for log in logs), rules)
    found = walk(conditions, scope)
    diagnosis = verdict(facts.run, failure, scope, conditions, found)
    for check in known.of(FailedCheck):
        add_the_check(diagnosis, check, places_are_known=facts.run.settings is not None)
    hosts = [result.host for result in results if result.host]
    return _Explanation(hosts, diagnosis, scope, faults_in_waiting(found, conditions))


def _error_key(result: HostResult) -> str:
    error = result.error
    words = f"{error.message[:300]} {error.stderr[-300:]}" if error else ""
    return template_across_hosts(template_of(words), result.host)


def _merge(causes: list[_Explanation], new: _Explanation, sure_only: bool) -> bool:
    """One cause on many hosts is one finding. Returns whether `new` is a further cause."""
    same = next((cause for cause in causes if cause.diagnosis.category == new.diagnosis.category), None)
    if same:
        same.hosts += [host for host in new.hosts if host not in same.hosts]
        if new.diagnosis.confidence == "high" and new.diagnosis.evidence:
            same.diagnosis.add_steps(new.diagnosis.evidence[0].host, new.diagnosis.next_steps)
        shown = same.diagnosis.evidence
        if new.diagnosis.signature != same.diagnosis.signature:
            shown[1:1] = [item for item in new.diagnosis.evidence[:1] if item not in shown]
        return False
    if new.diagnosis.category == "unknown" or (sure_only and new.diagnosis.confidence != "high"):
        return False
    causes.append(new)
    return True


def _finding(diagnosis: Diagnosis, hosts: list[str]) -> Finding:
    origin = diagnosis.origin
    certain = origin is not None and origin.kind != "unfinished"
    return Finding(
        kind=diagnosis.category,
        severity="error" if certain or diagnosis.confidence == "high" else "warning",
        summary=diagnosis.summary,
        role=origin.task.role if origin else None,
        hosts=hosts,
        evidence=diagnosis.evidence[:3],
        next_steps=diagnosis.next_steps,
        signature=diagnosis.signature,
    )
