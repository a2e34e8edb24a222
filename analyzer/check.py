"""The problems that a planned run will not put right, as blockers and warnings. It holds no rule."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from .advice import fitted_steps
from .facts.extract import facts_before_a_run
from .facts.records import Facts
from .knowledge.recovery import recovery_knowledge
from .knowledge.signatures import load_signatures
from .model.cluster import Cluster
from .model.findings import Finding
from .model.planned import Collected, PlannedRun
from .model.run import Run
from .recovery import node_commands
from .regexes import regex
from .rules import CHECKS, RULES
from .rules.claims import Problem, doubted, meaning_of
from .rules.rule import Check
from .unchecked import what_was_not_checked
from .wording import listed

# These fetch and start nothing, and may be run precisely because a node is broken.
TAKING_APART = ("reset", "remove_node", "recover_control_plane", "facts")
COULD_NOT_CHECK = ("kubespray", "vault")
# These hold after a failed run as before one. The others would take what it has left for faults.
_OF_A_LIVE_CLUSTER = ("etcd-health", "admission", "drains")
# Two faults with one conclusion are one finding, unless they differ in one of these values.
_TELL_APART = (
    "port",
    "apart",
    "mount",
    "flag",
    "variable",
    "word",
    "task",
    "budget",
    "shared",
    "range",
    "ends",
    "fault",
)
_MOST_EVIDENCE = 5
_OF_A_RECORDED_RUN = regex(r" [^.`]*`spraylens fetch`[^.]*\.")


@dataclass(frozen=True)
class CheckFinding:
    check: str
    finding: Finding
    variables: list[str]  # those that it is about, beside any that its sentences name


@dataclass(frozen=True)
class Checked:
    run: Run
    cluster: Cluster
    planned_run: PlannedRun
    findings: list[CheckFinding]  # the blockers first
    skipped: list[str]
    notes: list[str]
    facts: Facts


def run_checks(collected: Collected, skipped: Collection[str], redact: Callable[[str], str]) -> Checked:
    facts = facts_before_a_run(collected, load_signatures())
    (cluster,) = facts.of(Cluster)
    installs = cluster.playbook not in TAKING_APART
    findings = [
        finding
        for name, check in sorted(CHECKS.items(), key=lambda each: not each[1].always)
        if name not in skipped and (installs or check.always)
        for finding in _findings(name, check, facts)
    ]
    for finding in (each.finding for each in findings):
        steps = fitted_steps(cluster, (), redact, finding.next_steps, finding.evidence)
        finding.next_steps = [_OF_A_RECORDED_RUN.sub("", step) for step in steps]
    findings = sorted(
        _without_repeats([*_what_stops_the_check(facts.of(PlannedRun)[0]), *findings]),
        key=lambda each: each.finding.severity != "error",
    )
    return Checked(
        collected.run,
        cluster,
        facts.of(PlannedRun)[0],
        findings,
        sorted(skipped),
        what_was_not_checked(facts, installs),
        facts,
    )


def _what_stops_the_check(planned_run: PlannedRun) -> Iterator[CheckFinding]:
    """Blockers that --skip cannot lift: with either, the other checks have not seen the run's variables."""
    if not planned_run.checkout:
        summary = "No kubespray was found, so its asserts, defaults, downloads and checksums were not checked."
        step = "Name its playbook, as in `spraylens check -- -i INVENTORY -b kubespray/cluster.yml`."
        yield CheckFinding("kubespray", Finding("controller-setup", "error", summary, None, [], [], [step]), [])
    if names := list(planned_run.closed_vaults):
        summary = f"The vault of {listed(names)} could not be opened, so whatever depends on it was not checked."
        step = "Give the check the run's vault password, with `--ask-vault-pass` or `--vault-password-file FILE`."
        yield CheckFinding("vault", Finding("controller-setup", "error", summary, None, [], [], [step]), names)


def blockers_of_a_second_run(run: Run, told: Sequence[Finding]) -> list[Finding]:
    """What the cluster's state says would stop the playbook again, beside the faults that are told already."""
    shown = Cluster(run)
    if run.status not in ("failed", "incomplete") or not run.cluster or shown.playbook in TAKING_APART:
        return []
    planned_run = PlannedRun(shown.playbook, tags=run.info.tags, skipped_tags=run.info.skip_tags)
    facts = facts_before_a_run(Collected(run, (planned_run, *shown.hosts.values())), load_signatures())
    found = (each.finding for name in _OF_A_LIVE_CLUSTER for each in _findings(name, CHECKS[name], facts))
    kinds, hosts = {each.kind for each in told}, {host for each in told for host in each.hosts}
    # On a host that has failed, what is down may be a consequence.
    return [
        each
        for each in found
        if each.severity == "error"
        and each.kind not in kinds
        and not (each.kind.startswith("etcd") and hosts & {*each.hosts})
    ]


def _without_repeats(findings: list[CheckFinding]) -> Iterable[CheckFinding]:
    """Faults that differ only in a value that their words leave out, such as the port of a narrow path, are one."""
    first: dict[tuple[str, ...], CheckFinding] = {}
    for each in findings:
        finding = each.finding
        first.setdefault((each.check, finding.severity, finding.summary, *finding.hosts, *finding.next_steps), each)
    return first.values()


def _causes(check: Check, facts: Facts) -> Iterator[Problem]:
    (cluster,) = facts.of(Cluster)
    claims = (claim for each in RULES if each.check and each.check.id == check.id for claim in each.apply(facts))
    for found in (claim for claim in claims if isinstance(claim, Problem)):
        if not found.fixed_by:
            yield found
        elif cluster.leaves_out(*found.fixed_by):
            yield doubted(found, f"the tag {found.fixed_by[0]} would put it right, but the run seems to leave that out")


def _findings(name: str, check: Check, facts: Facts) -> Iterator[CheckFinding]:
    groups = defaultdict(list)
    for cause in _causes(check, facts):
        meaning = meaning_of(cause)
        may_block = not check.only_warns or cause.name in check.blocks_on
        blocks = may_block and meaning.signature.kind == "cause" and not cause.doubt
        groups[meaning.signature.id, tuple(map(meaning.captures.get, _TELL_APART))].append((not blocks, cause))
    for alike in groups.values():
        # What is sure of some hosts or files is not watered down by what is in doubt of others.
        warns = all(doubt for doubt, _ in alike)
        causes = [cause for doubt, cause in alike if doubt == warns]
        each = _finding(name, causes, warns, check.only_warns)
        each.finding.next_steps += _steps_to_rejoin(causes[0], each.finding.hosts, facts.of(Cluster)[0])
        yield each


def _steps_to_rejoin(cause: Problem, hosts: list[str], cluster: Cluster) -> list[str]:
    """The recovery's own. A control plane node is never told to reset itself on a check's word."""
    knowledge = recovery_knowledge()
    workers = [host for host in hosts if not cluster.has_role(host, "control_plane")]
    if not workers or cause.doubt or cause.name not in ("another-clusters-node", "kubelet-certificate-expired"):
        return []
    reset = node_commands.reset(cluster.run, workers[0])
    return [
        step.format(hosts=listed(workers, len(workers)), reset=reset) for step in knowledge.situations["rejoin"].steps
    ]


def _finding(name: str, causes: list[Problem], warns: bool, otherwise: str | None) -> CheckFinding:
    first, values = causes[0], [meaning_of(cause).captures for cause in causes]
    meaning, hosts = meaning_of(first), list(dict.fromkeys(filter(None, map(_host_of, causes))))
    # A conclusion about the cluster names its node, and tells where to run kubectl.
    host = first.seen.host if "node" in values[0] else _host_of(first)
    summary = meaning.summary(host, first.place.component)
    subjects = list(dict.fromkeys(each["subject"] for each in values if "subject" in each))
    summary += f" Likewise for {listed(subjects[1:])}." if subjects[1:] else ""
    words = set(re.findall(r"\w[\w.-]*\w|\w", summary))
    if unnamed := [name for name in hosts if name not in words]:
        summary += f" {'This is so' if unnamed == hosts else 'Likewise'} on {listed(unnamed)}."
    summary += f" This is no blocker: {first.doubt}." if first.doubt else ""
    evidence = [first.seen.evidence, *first.supports, *(cause.seen.evidence for cause in causes[1:])]
    finding = Finding(
        meaning.signature.category or otherwise or "unknown",
        "warning" if warns else "error",
        summary,
        values[0].get("role"),
        hosts,
        list(dict.fromkeys(evidence))[:_MOST_EVIDENCE],
        meaning.next_steps(host, first.place.component),
        signature=first.name,
    )
    variables = [word for each in values for word in each.get("variables", "").split() if word != "downloads"]
    return CheckFinding(name, finding, list(dict.fromkeys(variables)))


def _host_of(cause: Problem) -> str | None:
    return cause.seen.host if cause.place.host is None else cause.place.host
