"""Settles which failures were rescued, each host's counts and the run's status."""

from __future__ import annotations

from dataclasses import dataclass

from ...model.run import Host, HostResult, Outcome, Run, Task
from ...model.tasks import is_task
from ...regexes import regex
from .events import Event, Kind
from .open_task import FAILURES

_COUNT = regex(r"\b(ok|changed|unreachable|failed|skipped|rescued|ignored)=(\d{1,9})")
_LONGEST_ALWAYS = 3  # tasks


@dataclass(slots=True)
class _Row:
    host: Host
    counts_rescues: bool  # before 2.8 a rescued failure counted as failed


def settle_outcomes(run: Run, events: list[Event]) -> None:
    rows = _recap_rows(events)
    # The minimal and oneline callbacks print neither banners nor "...ignoring", and most such failures are probes.
    passed = Outcome.RESCUED if any(event.kind is Kind.TASK for event in events) else Outcome.IGNORED
    histories: dict[str, list[tuple[Task, HostResult]]] = {}
    for task in run.tasks:
        for result in task.results:
            if result.host:
                histories.setdefault(result.host, []).append((task, result))
    run.hosts = {name: row.host for name, row in rows.items()}
    recovered = set()
    for name, history in histories.items():
        row = rows.get(name)
        for task, result in history if not row or row.host.ignored else ():
            if result.outcome is Outcome.FAILED and is_task(task, "expected_to_fail"):
                result.outcome = Outcome.IGNORED  # a paste often ends above its "...ignoring"
        if row and row.counts_rescues:
            _settle_by_recap(history, row.host)
        elif _settle_by_going_on(history, row.host if row else None, passed):
            recovered.add(name)
        if not row:
            run.hosts[name] = _counted(name, [result for _, result in history])
    stands = any(result.outcome in FAILURES for task in run.tasks for result in task.results)
    counted = any(host.failed or host.unreachable for host in run.hosts.values() if host.name not in recovered)
    # A recap without rows was either cut off or follows a run that matched no hosts.
    has_recap = bool(rows) or (not histories and any(event.kind is Kind.RECAP for event in events))
    is_whole = has_recap and histories.keys() <= rows.keys()
    run.status = "failed" if stands or counted else "ok" if is_whole else "incomplete"
    if counted and not stands:
        run.notes.append("The recap counts a failure that the console does not show. Supply the lines above it.")
    if histories and not is_whole:
        run.notes.append("The console has no whole recap, so the counts for hosts are those of the results it shows.")


def _recap_rows(events: list[Event]) -> dict[str, _Row]:
    rows: dict[str, _Row] = {}
    for event in events:
        counts = dict(_COUNT.findall(event.text)) if event.kind is Kind.RECAP_ROW else {}
        if "failed" in counts:  # else the line was cut
            host = rows.setdefault(event.name, _Row(Host(event.name), "rescued" in counts)).host
            for name, count in counts.items():  # masked names add up
                setattr(host, name, getattr(host, name) + int(count))
    return rows


def _settle_by_recap(history: list[tuple[Task, HostResult]], host: Host) -> None:
    """A failure that stands ends the host's run, so those that stand are the last."""
    results = [result for _, result in history]
    failed = [result for result in results if result.outcome is Outcome.FAILED]
    rescues = host.rescued
    for result in reversed(failed[: max(0, len(failed) - host.failed)]):
        if rescues:
            result.outcome, rescues = Outcome.RESCUED, rescues - 1
        elif host.ignored:  # the paste lost its "...ignoring"
            result.outcome = Outcome.IGNORED
    unreachable = [result for result in results if result.outcome is Outcome.UNREACHABLE]
    for result in unreachable[: max(0, len(unreachable) - host.unreachable)]:
        result.outcome = Outcome.IGNORED


def _settle_by_going_on(history: list[tuple[Task, HostResult]], old_row: Host | None, passed: Outcome) -> bool:
    """A host that goes on was rescued. Returns whether that accounts for all the failures in its row."""
    failures = [index for index, (_, result) in enumerate(history) if result.outcome in FAILURES]
    if not failures:
        return False
    counted = old_row.failed + old_row.unreachable if old_row else None
    last_task = history[failures[-1]][0]
    recovered = counted == 0 or _recovers(last_task, history[failures[-1] + 1 :], has_recap=old_row is not None)
    for task, result in (history[index] for index in failures):
        if recovered or task is not last_task:
            result.outcome = passed if result.outcome is Outcome.FAILED else Outcome.IGNORED
    return recovered and (counted or 0) <= len(failures)


def _recovers(failed: Task, after: list[tuple[Task, HostResult]], has_recap: bool) -> bool:
    """Handlers and a short `always` section that only shows or checks something also run after a failure."""
    later = [(task, result) for task, result in after if task is not failed and not task.handler]
    if any(task.play != failed.play for task, _ in later):
        return True
    works = any(result.outcome in (Outcome.CHANGED, Outcome.RUNNING) for _, result in later)
    return not has_recap and (works or len(later) > _LONGEST_ALWAYS)


def _counted(name: str, results: list[HostResult]) -> Host:
    outcomes = [result.outcome for result in results]
    changed, ignored = outcomes.count(Outcome.CHANGED), outcomes.count(Outcome.IGNORED)
    return Host(
        name,
        ok=outcomes.count(Outcome.OK) + changed + ignored,
        changed=changed,
        failed=outcomes.count(Outcome.FAILED),
        unreachable=outcomes.count(Outcome.UNREACHABLE),
        skipped=outcomes.count(Outcome.SKIPPED),
        rescued=outcomes.count(Outcome.RESCUED),
        ignored=ignored,
    )
