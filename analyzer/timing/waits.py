"""Findings for time spent waiting: for one host, for forks, on retries and on timeouts."""

from __future__ import annotations

from collections.abc import Sequence

from ..model.findings import Evidence, Finding
from ..model.killed_commands import KILLED, still_awaited
from ..model.run import HostResult, Outcome, Run, TaskError
from ..wording import duration, listed
from . import patterns
from .recorded import Forks
from .results import Part, Reason
from .steps import Kind, Step, costs_by_role, hosts_that_ran

MOST_FINDINGS = 5
# On a busy controller some host is last in every task. A straggler is last far more than its share.
TIMES_THE_USUAL_LAG = 3
LEAST_SHARE_OF_LAG = 0.25


def straggler_reasons(run: Run, steps: Sequence[Step], floor: float) -> list[Reason]:
    """Hosts that lag all along come first, then those that lagged badly in single tasks."""
    lagged = [(step, _culprits(step)) for step in steps if step.cost(Part.STRAGGLER) and _has_live_laggard(step)]
    total = _lag([step for step, _ in lagged])
    found: dict[tuple[str, ...], list[Step]] = {}
    while lagged:
        blame = _blame(lagged)
        worst, seconds = max(blame.items(), key=lambda entry: entry[1])
        own = [entry for entry in lagged if worst in entry[1]]
        # Mending one of several equally slow hosts gains nothing, so they make one finding.
        hosts = [host for host, share in _blame(own).items() if share > seconds / 2]
        others = sorted(blame.get(host, 0.0) for host in run.hosts.keys() - set(hosts))
        usual = others[(len(others) - 1) * 3 // 4] if others else 0.0
        if seconds < max(floor, LEAST_SHARE_OF_LAG * total, TIMES_THE_USUAL_LAG * usual):
            break
        found[tuple(hosts)] = [step for step, _ in own]
        lagged = [entry for entry in lagged if worst not in entry[1]]
    for step, culprits in lagged:
        if step.cost(Part.STRAGGLER) >= floor:
            found.setdefault(tuple(culprits), []).append(step)
    return [
        _straggler(sorted(hosts), sorted(found[hosts], key=lambda step: -step.cost(Part.STRAGGLER)))
        for hosts in sorted(found, key=lambda hosts: -_lag(found[hosts]))[:MOST_FINDINGS]
    ]


def _has_live_laggard(step: Step) -> bool:
    """The wait for a host that has gone is no sign that it is slow."""
    return bool(step.laggards) and any(
        result.host in step.laggards and result.outcome is not Outcome.UNREACHABLE for result in step.task.results
    )


def _lag(steps: Sequence[Step]) -> float:
    return sum(step.cost(Part.STRAGGLER) for step in steps)


def _culprits(step: Step) -> list[str]:
    worst = max(step.laggards.values())
    return sorted(host for host, lag in step.laggards.items() if lag >= worst / 2)


def _blame(lagged: Sequence[tuple[Step, list[str]]]) -> dict[str, float]:
    blame: dict[str, float] = {}
    for step, culprits in lagged:
        for host in culprits:
            blame[host] = blame.get(host, 0.0) + step.parts[Part.STRAGGLER]
    return blame


def _straggler(hosts: list[str], steps: list[Step]) -> Reason:
    seconds, first = _lag(steps), steps[0]
    costs = costs_by_role(steps, lambda step: step.cost(Part.STRAGGLER))
    in_one_task = first.cost(Part.STRAGGLER) >= 0.8 * seconds
    where = f'"{first.task.label}"' if in_one_task else f"{len(steps)} tasks"
    summary = (
        f"{listed(hosts)} fell far behind the other hosts in {where}. "
        f"At their pace the run would be an estimated {duration(seconds)} shorter."
    )
    evidence = []
    for step in steps[:3]:
        host = max(step.laggards, key=step.laggards.__getitem__)
        result = next((result for result in step.task.results if result.host == host), None)
        detail = f"{host} took {duration(step.laggards[host])} longer than its peers' {duration(step.busy)}"
        evidence.append(step.evidence(detail, result))
    advice = [f"On {hosts[0]}, look at load, memory and disk with `vmstat 1 5`; then at the round trip to it."]
    if _lag([step for step in steps if step.kind is Kind.FETCH]) > seconds / 2:
        summary += " Most of the lag is in downloads, which points to a slow link or source."
        advice = [
            f"On {hosts[0]}, time a download from the same source, and look for errors and limits "
            "with `ip -s link` and `tc qdisc`."
        ]
    elif in_one_task:
        advice.insert(0, f"See whether that task has more to do on {hosts[0]}, or waits for something there.")
    return Reason(
        Finding("straggler", "warning", summary, _main_role(costs, seconds), hosts, evidence, advice, seconds), costs
    )


def _main_role(costs: dict[str, float], seconds: float) -> str | None:
    return next((role for role, cost in costs.items() if cost > seconds / 2), None)


def fork_reasons(run: Run, steps: Sequence[Step], forks: Forks, run_seconds: float) -> list[Reason]:
    gain = sum(step.fork_gain for step in steps)
    if not gain:
        return []
    worst = sorted(steps, key=lambda step: -step.fork_gain)[:2]
    hosts = max(len(run.hosts), len(worst[0].task.results))
    known = f"{hosts} hosts shared {forks.now} fork{'s' * (forks.now > 1)}"
    guessed = f"Task times suggest that {hosts} hosts shared Ansible's default of {forks.now} forks"
    needs = "memory" if run.info.cpu_seconds else "CPU and memory"
    summary = (
        f"{known if run.info.forks else guessed}. With {forks.advised} the run would take an estimated "
        f"{duration(run_seconds - gain)}, {duration(gain)} less, if the controller has the {needs} for them."
    )
    evidence = [
        step.evidence(f"{len(hosts_that_ran(step.task))} hosts took turns for {duration(step.seconds)}")
        for step in worst
        if step.fork_gain
    ]
    advice = [f"Pass `--forks {forks.advised}`, or set `forks = {forks.advised}` under [defaults] in ansible.cfg."]
    finding = Finding("forks", "warning", summary, None, [], evidence, advice, gain)
    return [Reason(finding, costs_by_role(steps, lambda step: step.fork_gain))]


def waiting_reasons(steps: Sequence[Step], floor: float) -> list[Reason]:
    """One finding for each task, with its executions added up."""
    reasons = []
    for part in (Part.TIMEOUT, Part.RETRIES):
        by_task: dict[str, list[Step]] = {}
        for step in steps:
            if step.cost(part):
                by_task.setdefault(step.task.label, []).append(step)
        costly = sorted(by_task.values(), key=lambda like: -sum(step.cost(part) for step in like))
        for like in costly[:MOST_FINDINGS]:
            if (seconds := sum(step.cost(part) for step in like)) >= floor:
                reasons.append(_waiting(max(like, key=lambda step: step.cost(part)), part, seconds, len(like)))
    return reasons


def _waiting(step: Step, part: Part, seconds: float, executions: int) -> Reason:
    task = step.task
    results = [result for result in step.waiting if bool(result.attempts) == (part is Part.RETRIES)]
    hosts = sorted({result.host for result in results if result.host})
    where = f" on {listed(hosts)}" if hosts else ""
    runs = f", over {executions} executions" if executions > 1 else ""
    worst = max(results, key=lambda result: len(result.attempts), default=None)
    if part is Part.TIMEOUT:
        kind = "timeout"
        seconds += step.cost(Part.OVERHEAD)
        summary = f'"{task.label}" waited {duration(seconds)}{where} until it timed out{runs}.'
        advice = "Fix what it was waiting for; a longer timeout would only delay the error."
    elif worst:
        kind, count = "retries", len(worst.attempts)
        ending = "before it passed" if worst.outcome in (Outcome.OK, Outcome.CHANGED) else "without success"
        summary = (
            f'"{task.label}" was retried {"once" if count == 1 else f"{count} times"}{where} {ending}, '
            f"which cost {duration(seconds)}{runs}."
        )
        advice = "Find why the first try fails; a shorter `delay` on the task saves only the last pause."
        if worst.outcome not in (Outcome.OK, Outcome.CHANGED):
            advice = "Fix its error: retrying did not help."
        elif step.kind is Kind.FETCH:
            advice = patterns.MIRROR_ADVICE
    else:
        kind, summary = "wait", f'"{task.label}" waited {duration(seconds)}{runs}.'
        advice = "See what it waits for, and why that is late: `spraylens logs` shows what the nodes logged meanwhile."
    evidence = [_what_it_said(step, worst) if worst else step.evidence(f"took {duration(step.seconds)}")]
    finding = Finding(kind, "warning", summary, task.role, hosts, evidence, [advice], seconds)
    # A plain wait may be what the playbook's author wanted, and a task that waited in vain failed: it was not slow.
    in_vain = any(result.outcome in (Outcome.FAILED, Outcome.UNREACHABLE) for result in results)
    return Reason(finding, {task.role: seconds} if task.role and kind != "wait" and not in_vain else {})


def _what_it_said(step: Step, result: HostResult) -> Evidence:
    error = next((attempt.error for attempt in result.attempts if attempt.error), result.error)
    said = _last_line(error).strip() if error else ""
    if not (error and said):
        return step.evidence(f"took {duration(step.seconds)}", result)
    return Evidence(
        error.file or step.task.file,
        error.line_of(said) or result.line,
        result.host or None,
        said,
        said,
        time=result.ended,
    )


def _last_line(error: TaskError) -> str:
    """The line of the task's error that tells of the wait."""
    if error.rc in KILLED and (printed := error.stdout.strip()):
        lines = printed.splitlines()
        return lines[still_awaited(lines)]
    stderr = "\n".join(line for line in error.stderr.splitlines() if not patterns.WARNING_LINE.match(line)).strip()
    lines = (stderr or error.message.strip()).splitlines() or [""]
    return next((line for line in reversed(lines) if patterns.TIMEOUT_ERROR.search(line)), lines[-1])
