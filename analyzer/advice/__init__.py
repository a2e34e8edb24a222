"""Fits the steps to this run: fills in what it knows, and leaves out what does not apply or is already here."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from ..diagnosis import Analysis, Diagnosis
from ..facts.failures import Failure
from ..knowledge.signatures.signature import Advice, Command, Search, fill
from ..model.cluster import Cluster
from ..model.components import component_of
from ..model.findings import Evidence, Finding
from ..model.run import Run
from .situation import Situation

_KINDS_OF_CLUSTER = ("network_plugin", "etcd_runs_as")


def tailor(run: Run, analysis: Analysis, redact: Callable[[str], str], more: Sequence[Finding] = ()) -> None:
    fitted = partial(fitted_steps, Cluster(run), analysis.failures, redact)
    advised: list[Diagnosis | Finding] = [analysis.diagnosis, *analysis.findings, *analysis.cluster.problems, *more]
    for each in advised:
        each.next_steps = fitted(each.next_steps, each.evidence)
    if issue := analysis.diagnosis.known_issue:
        issue.workaround = fitted(issue.workaround, analysis.diagnosis.evidence)


def fitted_steps(
    cluster: Cluster,
    failures: Sequence[Failure],
    redact: Callable[[str], str],
    advice: Sequence[str],
    evidence: Sequence[Evidence],
) -> list[str]:
    situations: dict[str | None, Situation] = {}
    steps = []
    for step in _one_for_each_log(advice):
        if isinstance(step, Advice):
            if step.host not in situations:
                situations[step.host] = Situation(cluster, step.host, evidence, failures, redact)
            steps.append(_fitted(step, situations[step.host], redact))
        else:
            steps.append(step)
    return list(dict.fromkeys(filter(None, steps)))


def _one_for_each_log(steps: Sequence[str]) -> list[str]:
    """The last is kept, since that is the one which saves the log for a report."""
    logs = [
        (step.host, component_of(fill(step.step.log, step.values)).id)
        if isinstance(step, Advice) and step.step.log
        else None
        for step in steps
    ]
    return [step for at, step in enumerate(steps) if not logs[at] or logs[at] not in logs[at + 1 :]]


def _fitted(advice: Advice, situation: Situation, redact: Callable[[str], str]) -> str | None:
    """Values are redacted before they are quoted: quotes would hide a secret from the patterns that find it."""
    own = {name: value if isinstance(value, Command) else redact(value) for name, value in advice.values.items()}

    def value_of(name: str) -> str | None:
        return own.get(name) or situation.value(name)

    # An alternative for one kind of cluster is offered only where this is known to be one.
    also = ("known",) if advice.step.text.startswith(("Or ", "Or, ")) else ()
    conditions = [
        (name, (*wanted, *also) if name in _KINDS_OF_CLUSTER else wanted) for name, wanted in advice.step.when
    ]
    if not all(_holds(value_of(name), wanted) for name, wanted in conditions):
        return None
    if advice.step.log and (file := situation.log_of(fill(advice.step.log, own))):
        return f"Read the log that is already here, {file}."
    known = {name: value for name in advice.open_fields if (value := situation.value(name))}
    step = situation.runnable(advice.filled({**known, **own}))
    return Search(step) if advice.step.search else step


def _holds(value: str | None, wanted: Sequence[str]) -> bool:
    """A step stays unless the run shows that it does not apply."""
    if "known" in wanted or "unknown" in wanted:
        answers = set(wanted) - {"known", "unknown"}
        return "unknown" in wanted if not value else value in answers or ("known" in wanted and not answers)
    return value is None or value in wanted
