"""Measures the connection by the modules that do no work, and takes its cost out of every step's work."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from ...plugins.plugin_utils.trace_file import CONTROLLER
from ..model.findings import Finding
from ..model.run import Outcome, Run
from ..wording import duration
from . import patterns
from .results import Part, Reason
from .steps import Kind, Step, costs_by_role

LEAST_SAMPLES = 3
# A write starts two modules where a probe starts one, so on a fast link it takes about twice as long.
SLOW_LINK_RATIO = 3.3
SLOW_OPERATION_SECONDS = 0.2
ROUND_TRIPS_TO_UPLOAD = 18  # what a write needs beyond its two modules, by SFTP
MODULE_START_SECONDS = 0.5  # generous, so that the gain from pipelining is not overstated


class Link(NamedTuple):
    probe: float  # seconds for a module that needs one SSH operation
    write: float  # seconds to write a small file
    measured: bool  # both come from enough tasks

    @property
    def operation(self) -> float:
        """What one SSH operation takes, apart from starting the module."""
        return (self.write - 2 * self.probe) / (patterns.CHANGED_WRITE_OPERATIONS - 2 * patterns.PROBE_OPERATIONS)

    @property
    def round_trip(self) -> float:
        return (self.write - 2 * self.probe) / ROUND_TRIPS_TO_UPLOAD

    @property
    def slow(self) -> bool:
        return self.measured and self.write >= SLOW_LINK_RATIO * self.probe and self.operation >= SLOW_OPERATION_SECONDS


def measure_link(steps: Sequence[Step]) -> Link:
    remote = [step for step in steps if step.typical and step.typical.delegate not in CONTROLLER]
    probes = [step.busy / step.items for step in remote if step.kind is Kind.PROBE]
    probes += [
        max(0.0, step.busy - step.typical.node_seconds)
        for step in remote
        if step.typical and step.typical.node_seconds is not None and step.items == 1 and not step.waiting
    ]
    writes = sorted(step.busy / step.items for step in remote if _changes_a_file(step))
    probe = median(probes) if probes else 0.0
    # Large files and heavy templates take longer for reasons of their own, so the lower third speaks for the link.
    write = writes[len(writes) // 3] if writes else 2 * probe
    return Link(probe, write, min(len(probes), len(writes)) >= LEAST_SAMPLES)


def _changes_a_file(step: Step) -> bool:
    return step.kind is Kind.WRITE and step.typical is not None and step.typical.outcome is Outcome.CHANGED


def split_overhead(steps: Sequence[Step], link: Link) -> None:
    for step in steps:
        busy = step.parts.pop(Part.WORK, 0.0)
        if not step.typical or not busy:
            step.add(Part.WORK, busy)
            continue
        if link.slow and not step.task.module and step.kind is Kind.OTHER and _looks_like_a_write(step, link):
            step.kind = Kind.WRITE
        each, operations = link.probe, patterns.PROBE_OPERATIONS
        if _changes_a_file(step) and (step.busy / step.items > 0.6 * link.write or not link.slow):
            each, operations = link.write, patterns.CHANGED_WRITE_OPERATIONS
        elif step.kind is Kind.WRITE or step.task.module in patterns.TEMPORARY_FOLDER_MODULES:
            operations = patterns.UNCHANGED_WRITE_OPERATIONS
            each = link.write * operations / patterns.CHANGED_WRITE_OPERATIONS
        overhead = each * step.items
        if step.kind is Kind.PROBE and step.busy < 3 * overhead:
            overhead = busy
        elif step.typical.node_seconds is not None and step.items == 1 and not step.waiting:
            overhead = max(0.0, step.busy - step.typical.node_seconds)
        step.operations = operations * step.items
        step.add(Part.OVERHEAD, min(busy, overhead))
        step.add(Part.RETRIES if step.kind is Kind.WAIT else Part.WORK, busy - overhead)


def _looks_like_a_write(step: Step, link: Link) -> bool:
    changed = step.typical is not None and step.typical.outcome is Outcome.CHANGED
    return changed and 0.9 * link.write <= step.busy / step.items <= 1.25 * link.write


def link_reasons(run: Run, steps: Sequence[Step], link: Link) -> list[Reason]:
    if run.info.pipelining is False:
        return _pipelining(steps, link)
    return _slow_link(run, steps, link) if link.slow else []


def _slow_link(run: Run, steps: Sequence[Step], link: Link) -> list[Reason]:
    def cost(step: Step) -> float:
        return min(step.cost(Part.OVERHEAD), step.operations * link.operation)

    seconds = sum(map(cost, steps))
    summary = (
        f"The link to the nodes is slow: a file write ({patterns.CHANGED_WRITE_OPERATIONS} SSH operations) takes "
        f"{duration(link.write)} and a check (one) takes {duration(link.probe)}. "
        f"At {duration(link.operation)} an operation, an estimated {duration(seconds)} went to round trips."
    )
    steps_to_take = [
        "Run Ansible from a machine on the nodes' own network, such as a bastion host.",
        "Check the round trip from the controller, and that ssh_args keeps ControlMaster and ControlPersist.",
    ]
    if run.info.pipelining is None:
        steps_to_take.append("Run it from kubespray's directory, whose ansible.cfg turns pipelining on.")
    evidence = []
    for kind, target in ((Kind.WRITE, link.write), (Kind.PROBE, link.probe)):
        if like := [step for step in steps if step.kind is kind and step.items == 1]:
            example = min(like, key=lambda step: abs(step.busy - target))
            evidence.append(example.evidence(f"took {duration(example.busy)}"))
    finding = Finding("slow-link", "warning", summary, None, [], evidence, steps_to_take, seconds)
    return [Reason(finding, costs_by_role(steps, cost))]


def _pipelining(steps: Sequence[Step], link: Link) -> list[Reason]:
    extra = max(0.0, link.probe - MODULE_START_SECONDS) * (1 - 1 / patterns.UNPIPELINED_OPERATIONS)

    def cost(step: Step) -> float:
        return min(step.cost(Part.OVERHEAD), step.items * extra)

    seconds = sum(map(cost, steps))
    summary = (
        f"Pipelining is off, so each module needs about {patterns.UNPIPELINED_OPERATIONS} SSH operations in place of "
        f"one, and a check takes {duration(link.probe)}. Turning it on would save an estimated {duration(seconds)}."
    )
    advice = ["Set `pipelining = True` under [ssh_connection] in ansible.cfg, as kubespray's own file does."]
    return [
        Reason(Finding("pipelining", "warning", summary, None, [], [], advice, seconds), costs_by_role(steps, cost))
    ]
