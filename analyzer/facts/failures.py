"""Sorts a run's red lines into those that stopped a host and those that did not."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from ..model.run import HostResult, Outcome, Run, Task

Kind = Literal["origin", "independent", "knock-on", "recovered", "ignored", "unfinished"]

# A rescue section is short. A failure further on in the same role is a new one.
RESCUE_TASKS = 8
_STOPS_HOST = (Outcome.FAILED, Outcome.UNREACHABLE)
_WENT_WELL = (Outcome.OK, Outcome.CHANGED)


@dataclass(slots=True)
class Failure:
    """One task's failure, on all the hosts where it ended the same way."""

    index: int
    task: Task
    kind: Kind
    results: list[HostResult]
    retry_of: Failure | None = None  # the rescued failure that this one tried to fix
    retries: list[Failure] = field(default_factory=list)

    @property
    def hosts(self) -> list[str]:
        return list(dict.fromkeys(result.host for result in self.results if result.host))


def find_failures(run: Run) -> list[Failure]:
    """Every failure in run order. The first that mattered is the origin; later ones start as knock-on."""
    troubled = [(index, task, _troubled_results(task)) for index, task in enumerate(run.tasks)]
    failures: list[Failure] = []
    for index, task, results in troubled:
        by_kind: dict[Kind, list[HostResult]] = {}
        for result in results:
            by_kind.setdefault(_kind_of(run, index, result), []).append(result)
        failures += [Failure(index, task, kind, members) for kind, members in by_kind.items()]
    _link_retries(failures)
    origin = next((failure for failure in failures if failure.kind == "knock-on"), None)
    if origin:
        origin.kind = "origin"
    return failures


def _troubled_results(task: Task) -> list[HostResult]:
    ok, changed, skipped = Outcome.OK, Outcome.CHANGED, Outcome.SKIPPED
    return [
        result
        for result in task.results
        if (outcome := result.outcome) is not skipped and outcome is not ok and outcome is not changed
    ]


def _kind_of(run: Run, index: int, result: HostResult) -> Kind:
    if result.outcome in _STOPS_HOST:
        return "knock-on"
    if result.outcome is Outcome.RUNNING:
        return "unfinished"
    if result.outcome is Outcome.IGNORED:
        return "ignored"
    return "recovered" if _rescue_worked(run, index, result.host) else "knock-on"


def _rescue_worked(run: Run, index: int, host: str) -> bool:
    rescued = run.tasks[index]
    executed = 0
    for position in range(index + 1, len(run.tasks)):
        task = run.tasks[position]
        result = next((result for result in task.results if result.host == host), None)
        if result is None or result.outcome is Outcome.SKIPPED:
            continue
        if not _could_rescue(task, rescued) or executed >= RESCUE_TASKS:
            return True
        if result.outcome in (*_STOPS_HOST, Outcome.RUNNING):
            return False
        if result.outcome in _WENT_WELL and _is_second_attempt(task.name, rescued.name):
            return True
        executed += 1
    return run.status != "incomplete"


def _could_rescue(task: Task, rescued: Task) -> bool:
    return task.play == rescued.play and (task.role == rescued.role or rescued.role in task.role_chain)


def _is_second_attempt(name: str, first_name: str) -> bool:
    """Kubespray names a retry after the first attempt, with another ending."""
    return name.lower().startswith(first_name.lower()[: round(0.7 * len(first_name))])


def _link_retries(failures: list[Failure]) -> None:
    open_rescues: dict[str, Failure] = {}
    for failure in failures:
        if failure.kind not in ("knock-on", "unfinished"):
            continue
        first = next((open_rescues[host] for host in failure.hosts if host in open_rescues), None)
        if first:
            failure.retry_of = first
            first.retries.append(failure)
        for result in failure.results:
            if result.outcome is Outcome.RESCUED:
                open_rescues.setdefault(result.host, failure)
