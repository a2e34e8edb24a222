"""Reads what the failed task itself said, in each of its attempts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..knowledge.signatures import Match, SignatureSet, conclude
from ..model.findings import Evidence
from ..model.killed_commands import KILLED, still_awaited
from ..model.run import HostResult, Level, Run, Task, TaskError
from ..model.tasks import is_task
from ..regexes import regex
from .component_logs import ComponentLog
from .failures import Failure
from .phrasing import gravity, sounds_troubled
from .records import TASK, FailedTask, Killed, LogEvent, Timing

CENSORED = "the output has been hidden due to the fact that 'no_log: true' was specified for this result"
# kubeadm cannot get past preflight, fail and be retried in less time than this.
SHORTEST_REAL_ATTEMPT_SECONDS = 45
# A short message reads best whole.
WHOLE_MESSAGE_CHARS = 400
MAX_LINES = 2000
CLEAR_PRIORITY = 5
# Added to a line's gravity for where it stands.
IN_MESSAGE, IN_STDERR, IN_STDOUT, CUT_SHORT = 4, 3, -8, 8

# Ansible adds its guess about quotes to any error whose line has some, and it runs to the end of the message.
_BOILERPLATE = regex(r"We could be wrong, but this one looks like|This one looks easy to fix")
_AWAITED = regex(r"\] (?:Checking|Waiting for a healthy) (kube-[a-z-]+|kubelet)\b")


@dataclass(slots=True)
class _Statement:
    """One error of one host, and whether an attempt came before it."""

    task: Task
    result: HostResult
    error: TaskError
    repeated: bool

    def event(self, text: str, matches: Sequence[Match], weight: float) -> LogEvent:
        match = matches[0] if matches else None
        line = self.error.line_of(text) or self.result.line or self.task.line
        focus = match.focus if match else ""
        file = self.error.file or self.task.file
        evidence = Evidence(file, line, self.result.host or None, text, focus, time=self.result.ended)
        return LogEvent(
            evidence,
            TASK,
            Timing.TASK_ERROR,
            match=match,
            gravity=weight,
            doubted=_is_ambiguous(matches),
            from_retry=self.repeated,
            delegate=self.result.delegate,
        )


def failed_task(failure: Failure, results: Sequence[HostResult]) -> FailedTask:
    task = failure.task
    errors = {result.delegate or result.host: result.errors for result in results}
    return FailedTask(
        task.name,
        task.module,
        task.subject,
        frozenset(result.host for result in results),
        {host: "\n".join(f"{each.message} {each.stderr}" for each in own) for host, own in errors.items()},
        hidden=any(each.censored for own in errors.values() for each in own),
        waiting=failure.kind == "unfinished",
    )


def task_events(
    failure: Failure, results: Sequence[HostResult], signatures: SignatureSet
) -> Iterator[LogEvent | Killed]:
    hosts = {result.host for result in results}
    statements = [each for result in results for each in _statements(failure.task, result, False)]
    for retry in failure.retries:
        for result in retry.results:
            if result.host in hosts:
                statements += _statements(retry.task, result, True)
    for statement in statements:
        label = failure.task.label
        # An error whose every line is harmless still has its exit code to tell.
        yield from [*_events_in(statement, label, signatures)] or [_wordless(statement, label, signatures)]


def _statements(task: Task, result: HostResult, repeated: bool) -> Iterator[_Statement]:
    repeated = repeated or is_task(task, "second_try")
    first = result.attempts[0].error if result.attempts else None
    # An attempt whose command succeeded in silence was retried for its `until`, and has no error to tell.
    if first and (first.rc != 0 or first.message or first.stderr or first.stdout):
        yield _Statement(task, result, first, repeated)
    # Without the first attempt's own words, its length shows whether it got far enough to leave something behind.
    tried_before = bool(result.attempts) or (result.error is not None and result.error.attempt > 1)
    quick = task.duration is not None and task.duration < SHORTEST_REAL_ATTEMPT_SECONDS
    repeated = repeated or bool(first) or (tried_before and not quick)
    last_attempt = result.attempts[-1].error if len(result.attempts) > 1 else None
    for error in [*(item.error for item in result.items), result.error or last_attempt]:
        if error:
            yield _Statement(task, result, error, repeated)


def _events_in(statement: _Statement, label: str, signatures: SignatureSet) -> Iterator[LogEvent | Killed]:
    error = statement.error
    if error.censored or not (error.message or error.stderr or error.stdout):
        yield _wordless(statement, label, signatures)
        return
    for text, weight in ((error.message, IN_MESSAGE), (error.stderr, IN_STDERR), (error.stdout, IN_STDOUT)):
        text = _BOILERPLATE.split(text, maxsplit=1)[0]
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        if len(lines) > MAX_LINES:
            lines = lines[: MAX_LINES // 2] + lines[-MAX_LINES // 2 :]
        found = [signatures.match("task", line, label) for line in lines]
        repeats = Counter(matches[0].signature.id for matches in found if matches)
        cut_short = still_awaited(lines) if weight == IN_STDOUT and error.rc in KILLED else None
        for position, (line, matches) in enumerate(zip(lines, found, strict=True)):
            harmless = _is_harmless(matches[0] if matches else None, repeats)
            if position == cut_short:
                seen = statement.event(line, (not harmless and matches) or [conclude("killed")], CUT_SHORT)
                yield seen
                if awaited := _AWAITED.search(line):
                    yield Killed(seen, awaited[1])
            elif not harmless and (
                matches or weight > 0 or sounds_troubled(line) or not (error.message or error.stderr)
            ):
                shown = " ".join(lines[position : position + 2]) if line.endswith(":") else line
                if weight == IN_MESSAGE and len(text) <= WHOLE_MESSAGE_CHARS:
                    shown = " ".join(lines)
                # Among equals, a command's last line is its verdict, and a message's first line is its gist.
                place = position / len(lines) * (-1 if weight == IN_MESSAGE else 1)
                seen = statement.event(line if error.printed else shown, matches, weight + place + gravity(line))
                yield replace(seen, context=shown)


def _wordless(statement: _Statement, label: str, signatures: SignatureSet) -> LogEvent:
    """Signatures see a phrase for what happened, but the evidence quotes only what the file has."""
    error = statement.error
    if error.censored:
        phrase, quoted = CENSORED, CENSORED if CENSORED in error.message else '"censored":true'
    elif error.rc is not None:
        phrase, quoted = f"ended with exit code {error.rc}", f'"rc":{error.rc}'
    else:
        phrase, quoted = "failed without a message", statement.result.host
    matches = signatures.match("task", phrase, label) or ([conclude("killed")] if error.rc in KILLED else [])
    return statement.event(quoted, matches, gravity(phrase))


def installer_events(run: Run, failure: Failure, log: ComponentLog) -> Iterator[LogEvent]:
    """kubeadm or kops run alone: their output is the failed task's own words, line by line."""
    repeats: Counter[str] = Counter()
    for seen in log.observations:
        repeats[seen.match.signature.id if seen.match else ""] += seen.count
    for seen in log.observations:
        match = seen.match
        if _is_harmless(match, repeats) or not (match or seen.level >= Level.WARNING or sounds_troubled(seen.text)):
            continue
        evidence = seen.evidence()
        earlier_phase = evidence.file == failure.task.file and evidence.line < failure.task.line
        timing = Timing.PASSING if earlier_phase else Timing.TASK_ERROR
        weight = gravity(seen.text) + min(seen.count, 5)
        yield LogEvent(evidence, TASK, timing, seen.level, match, weight, doubted=run.status != "failed")


def gist_of(result: HostResult) -> str:
    """The one line of a result's error that says most, judged by its wording alone."""
    error = next((item.error for item in result.items if item.error), result.error)
    if error is None:
        return ""
    if error.censored:
        return CENSORED
    lines = [*error.message.splitlines()[:1], *reversed(error.stderr.splitlines())]
    gist = max((line.strip() for line in lines if line.strip()), key=gravity, default="")
    if error.rc in KILLED and gravity(gist) <= 0 and error.stdout.strip():
        printed = error.stdout.strip().splitlines()
        return f"exit code {error.rc} after: {printed[still_awaited(printed)]}"
    return f"exit code {error.rc}" if error.rc and (not gist or gravity(gist) < 0) else gist


def _is_harmless(match: Match | None, repeats: Counter[str]) -> bool:
    return match is not None and (
        match.signature.kind == "noise" or repeats[match.signature.id] < match.signature.repeats
    )


def _is_ambiguous(matches: Sequence[Match]) -> bool:
    """Whether a cause of another category fits the line about as well as the best one."""
    if not matches:
        return False
    best = matches[0].signature
    return any(
        other.kind == "cause"
        and other.category != best.category
        and other.id not in best.explains
        and other.priority > best.priority - CLEAR_PRIORITY
        for other in (match.signature for match in matches[1:])
    )
