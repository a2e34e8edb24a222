"""Puts a walk into words: the cause, the chain up to the task, and what to do next."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..facts.failures import Failure
from ..facts.phrasing import is_idle_remark, reason_in, says_nothing
from ..facts.records import TASK, LogEvent, Timing
from ..knowledge.signatures import Match, conclude
from ..knowledge.signatures.signature import DESTRUCTIVE_MARK, Advice
from ..model.components import UNKNOWN, component_of
from ..model.findings import Evidence, Finding, LaterChange
from ..model.run import Run
from ..rules.claims import Problem, Strength, meaning_of
from ..wording import listed
from .citing import evidence_for, is_leftover, telling_lines
from .conditions import Conditions
from .known_issue import NamedIssue, named_issue, steps_for_leads
from .missing_logs import MissingLog, missing_logs, steps_to_fetch, steps_to_look_closer
from .planted import Planted, planted_by
from .scope import Scope
from .walk import Confidence, Walk

MOST_CANDIDATES = 3
# When a task is delegated, these are troubles of the machine that it ran on.
_OF_THE_MACHINE = ("ssh-connection", "privilege", "node-prerequisite", "package-manager", "resource-exhaustion")


@dataclass(slots=True)
class Diagnosis:
    category: str
    confidence: Confidence
    summary: str
    next_steps: list[str] = field(default_factory=list)
    origin: Failure | None = None
    evidence: list[Evidence] = field(default_factory=list)
    chain: list[str] = field(default_factory=list)
    later_changes: list[LaterChange] = field(default_factory=list)
    planted_by: Planted | None = None
    candidates: list[tuple[str, str]] = field(default_factory=list)  # category and summary
    signature: str | None = None
    known_issue: NamedIssue | None = None
    likewise: list[str] = field(default_factory=list)  # further hosts on which its steps are due
    has_no_fault: bool = False  # somebody stopped a run that was going well
    shown_on: set[str] = field(default_factory=set)  # the hosts whose own lines or state show this very problem

    def add_steps(self, host: str | None, steps: Sequence[str]) -> None:
        """Those for a fault of the same category on another host."""
        own = self.evidence[0].host if self.evidence else None
        for step in (step for step in steps if step not in self.next_steps):
            if not (host and own and isinstance(step, Advice) and step.for_host(own) in self.next_steps):
                self.next_steps.append(step)
            elif host not in self.likewise and not step.startswith(DESTRUCTIVE_MARK):
                self.likewise.append(host)


def verdict(run: Run, failure: Failure | None, scope: Scope, conditions: Conditions, walk: Walk) -> Diagnosis:
    lines, missing = telling_lines(walk, conditions), missing_logs(walk, conditions, scope)
    hosts = [result.delegate or result.host for result in failure.results] if failure else []
    host = next(
        filter(None, [*sorted(hosts, key=lambda name: name not in scope.hosts), *(seen.host for seen in lines)]), None
    )
    fetch_steps = steps_to_fetch(run, missing, host)
    evidence = evidence_for(walk, lines, next((each.link.seen for each in missing if each.link), None))
    if (cause := walk.cause) and cause.category != "unknown":
        steps = steps_of(cause.seen, cause.meaning)
        steps += [] if cause.strength is Strength.STATED or cause.supports or cause.on_the_controller else fetch_steps
        diagnosis = Diagnosis(cause.category, walk.confidence, summary_of(cause.seen, cause.meaning), steps)
        diagnosis.signature = cause.name
        alike = [each for each in (cause, *walk.agreeing) if each.name == cause.name and each.seen.current]
        diagnosis.shown_on = {each.place.host for each in alike if each.place.host}
        subject = failure.task.subject if failure else ""
        if cause.category in ("download", "image-pull") and subject not in diagnosis.summary:
            diagnosis.summary += f" It was fetching {subject}."
        diagnosis.planted_by = planted_by(run, cause, failure.index) if failure else None
        diagnosis.chain = _chain(cause, walk, failure, diagnosis.planted_by, any(map(is_leftover, lines)))
    else:
        diagnosis = _unexplained(run, failure, walk, conditions, lines, missing, fetch_steps, evidence)
    diagnosis.origin = failure
    diagnosis.known_issue = named_issue(walk.cause)
    diagnosis.next_steps += steps_for_leads(walk, conditions)
    diagnosis.evidence = evidence
    for each in _on_other_failed_hosts(walk, scope):
        diagnosis.add_steps(each.seen.host, steps_of(each.seen, each.meaning))
    if diagnosis.confidence != "high":
        diagnosis.candidates = _candidates(walk, missing)
    return diagnosis


def _on_other_failed_hosts(walk: Walk, scope: Scope) -> list[Problem]:
    """For each, the cause itself, or else the best founded fault of its category."""
    sure = [each for each in walk.agreeing if each.strength is Strength.STATED and each.seen.host in scope.hosts]
    name = walk.cause and walk.cause.name
    by_host = {each.seen.host: each for each in sorted(sure, key=lambda each: (each.name == name, each.seen.timing))}
    return [each for host, each in by_host.items() if walk.cause and host != walk.cause.seen.host]


def faults_in_waiting(walk: Walk, conditions: Conditions) -> list[Finding]:
    """What the state shows of a component that is down for another reason, and would stop it next."""
    alike: dict[tuple[str | None, str | None], list[Problem]] = defaultdict(list)
    for each in (each for place in walk.paths if conditions[place].is_down for each in conditions[place].causes):
        certain = each.meaning and each.meaning.signature.kind == "cause" and not each.doubt
        if certain and each.latent and each.seen.asked and not (walk.cause and walk.cause.name == each.name):
            alike[each.name, meaning_of(each).captures.get("flag")].append(each)
    return [
        Finding(
            first.category,
            "error",
            meaning_of(first).summary(*first.place),
            hosts=list(dict.fromkeys(each.seen.host or "" for each in (first, *others))),
            evidence=[first.seen.evidence],
            next_steps=meaning_of(first).next_steps(*first.place),
            signature=first.name,
        )
        for first, *others in alike.values()
    ]


def summary_of(seen: LogEvent, meaning: Match | None) -> str:
    if meaning:
        if not seen.asked and (reason := reason_in(seen.evidence.text)):
            meaning = replace(meaning, captures={**meaning.captures, "because": f": {reason}"})
        return meaning.summary(*_subject(seen, meaning))
    verb = "exits with" if seen.timing is Timing.EXIT_ERROR else "reports"
    return f"{_who(seen)} {verb} an error that spraylens does not know."


def steps_of(seen: LogEvent, meaning: Match | None) -> list[str]:
    if meaning:
        return meaning.next_steps(*_subject(seen, meaning))
    return [
        f"Start from the error at {seen.evidence.file} line {seen.evidence.line}, the likeliest cause in this input."
    ]


def _subject(seen: LogEvent, meaning: Match) -> tuple[str | None, str | None]:
    """The host and the component that the sentences are about."""
    host = (meaning.signature.category in _OF_THE_MACHINE and seen.delegate) or seen.host
    component = seen.place.component if seen.asked else seen.evidence.component
    return host, None if component == UNKNOWN else component


def _who(seen: LogEvent) -> str:
    component = seen.evidence.component
    name = "A program" if component == UNKNOWN else component or "The task"
    return f"{name} on {seen.host}" if seen.host else name


def _unexplained(
    run: Run,
    failure: Failure | None,
    walk: Walk,
    conditions: Conditions,
    lines: Sequence[LogEvent],
    missing: Sequence[MissingLog],
    steps: list[str],
    cited: Sequence[Evidence],
) -> Diagnosis:
    top, meaning = _furthest(walk, conditions, lines, missing)
    if failure and not failure.retries and any(map(is_leftover, lines)) and not (top and top.place != TASK):
        top, meaning = None, conclude("first-error-hidden")
        seen, steps = meaning.summary(), [*steps, *meaning.next_steps()]
    elif top is None:
        seen = "The run stopped while this task was running." if failure and failure.kind == "unfinished" else ""
    else:
        seen = summary_of(top, meaning)
    gap = _what_is_lacking(top, meaning, [each for each in lines if each.evidence in cited], missing)
    if top and meaning and meaning.points_to:
        # Its advice is to read the logs that it points to, which is idle once they are here.
        steps = steps or ([] if run.streams else steps_of(top, meaning))
    elif top and not (steps and says_nothing(top.text)):
        steps = [*steps_of(top, meaning), *steps]
    if failure and failure.task.path and top and top.place == TASK and not meaning:
        steps = [*steps, f"See what the task does, at {failure.task.path}."]
    return Diagnosis("unknown", "low", f"{seen} {gap}".strip(), steps or steps_to_look_closer(run))


def _what_is_lacking(
    top: LogEvent | None, meaning: Match | None, lines: Sequence[LogEvent], missing: Sequence[MissingLog]
) -> str:
    """A line that no signature explains may still state the cause, so the logs are not said to lack it."""
    logs = listed([each.component.title for each in missing])
    elsewhere = f"If that is not the cause, the log of {logs} may show it." if missing else ""
    for seen in (each for each in lines if each.current and not (each.routine or each.from_retry)):
        reason = None if is_idle_remark(seen.evidence.text) else reason_in(seen.evidence.text)
        symptom = seen.match.focus if seen.match and seen.match.signature.kind == "symptom" else None
        if reason and not (symptom and (reason in symptom or symptom in reason)):
            said = conclude("error-gives-a-reason", who="It" if seen is top else _who(seen), reason=reason)
            return f"{said.summary()} {elsewhere}"
    if top and not meaning and not (missing and says_nothing(top.text)):
        return elsewhere
    return f"These logs do not show why: that needs the log of {logs}." if missing else "These logs do not show why."


def _furthest(
    walk: Walk, conditions: Conditions, lines: Sequence[LogEvent], missing: Sequence[MissingLog]
) -> tuple[LogEvent | None, Match | None]:
    """The line that gets nearest to a cause, and what is known of it."""
    if walk.cause:
        return walk.cause.seen, walk.cause.meaning
    if link := next((each.link for each in missing if each.link), None):
        return link.seen, link.how
    top = next((seen for seen in lines if not is_leftover(seen) and seen.timing is not Timing.PASSED), None)
    if top is None:
        return None, None
    link = next((link for link in conditions[top.place].links if link.seen is top), None)
    meaning = link.how if link else top.match
    return (top, meaning) if meaning is None or meaning.signature.kind == "symptom" else (None, None)


def _candidates(walk: Walk, missing: Sequence[MissingLog]) -> list[tuple[str, str]]:
    found: dict[str, str] = {}
    for cause in walk.others:
        if cause.category != "unknown":
            found.setdefault(cause.category, summary_of(cause.seen, cause.meaning))
    usual = missing[0].component.usually if missing and walk.cause is None else {}
    return list((found or usual).items())[:MOST_CANDIDATES]


def _chain(cause: Problem, walk: Walk, failure: Failure | None, planted: Planted | None, tripped: bool) -> list[str]:
    """The path that was walked, from its far end."""
    chain = [f'"{planted.task.label}" changed {planted.path}'] if planted else []
    if cause.seen.place != TASK:
        count = cause.seen.evidence.count
        verb = "exits with" if cause.seen.timing is Timing.EXIT_ERROR else "shows"
        chain.append(f"{_who(cause.seen)} {verb} this" + (f" ({count} times)" if count > 1 else ""))
    callers = [TASK, *(step.to for step in walk.path)]
    for caller, step in reversed(list(zip(callers, walk.path, strict=False))):
        if step.link:
            chain.append(summary_of(step.link.seen, step.link.how).rstrip("."))
        elif failure:
            title = component_of(caller.component).title.replace("the ", "The ", 1)
            who = "The task waits for" if caller == TASK else f"{title} needs"
            chain.append(f"{who} {component_of(step.to.component).title}" + ("" if step.shown else " (assumed)"))
    if failure and chain:
        chain.append(f'"{failure.task.name}" {"is still waiting" if failure.kind == "unfinished" else "fails"}')
    if failure and failure.retries:
        chain.append("The retry trips over the first attempt's leftovers" if tripped else "The rescue fails too")
    return chain if len(chain) > 1 else []
