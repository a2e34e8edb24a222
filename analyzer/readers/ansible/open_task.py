"""Collects the results, loop items and retries of the task that a console is printing."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from ...model.run import Attempt, HostResult, LoopItem, Outcome, Task
from ...regexes import regex
from .events import Event
from .hints import note_details
from .payload import decode
from .results import error_of, parse_result, split_host

FAILURES = (Outcome.FAILED, Outcome.UNREACHABLE)
_WEIGHT = {
    Outcome.RUNNING: 0,
    Outcome.SKIPPED: 1,
    Outcome.OK: 2,
    Outcome.CHANGED: 3,
    Outcome.IGNORED: 4,
    Outcome.FAILED: 5,
    Outcome.UNREACHABLE: 6,
}
_RETRIES_LEFT = regex(r" \((\d{1,9}) retries left\)\.?")


@dataclass(slots=True)
class Retry:
    host: str  # Ansible names it from 2.12 on
    delegate: str | None
    task: str
    left: str
    line: int
    attempt: Attempt


def parse_retry(event: Event) -> Retry:
    if event.structured:
        attempt = Attempt(event.logged, error_of(event.structured.payload, event))
        return Retry(*split_host(event.name), event.text, "", event.line, attempt)
    text = event.whole_text
    found = _RETRIES_LEFT.search(text)
    name = (text[: found.start()] if found else event.text).removeprefix("TASK: ").removeprefix("HANDLER: ")
    printed = text.partition("Result was:")[2]
    attempt = Attempt(event.logged, error_of(decode(printed), event) if printed else None)
    return Retry(*split_host(event.name), name, found[1] if found else "", event.line, attempt)


@dataclass(slots=True)
class _Entry:
    result: HostResult
    items: list[LoopItem] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    finished: bool = False


class OpenTask:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.last_logged: float | None = None
        self._entries: list[_Entry] = []
        self._by_host: dict[str, _Entry] = {}
        self._failed: list[_Entry] = []  # in the order of their latest failure
        self._hostless: list[Retry] = []

    @property
    def is_empty(self) -> bool:
        return not self._entries

    def has_finished(self, host: str) -> bool:
        return host in self._by_host and self._by_host[host].finished

    def outcome_of(self, host: str) -> Outcome:
        return self._by_host[host].result.outcome

    def add_result(self, event: Event, explanation: str) -> None:
        printed = parse_result(event)
        entry = self._entry(printed.host, event.line)
        result = entry.result
        error = error_of(printed.payload, event, explanation) if printed.outcome in FAILURES else None
        if printed.item is None:
            entry.finished = True
        else:
            entry.items.append(LoopItem(printed.outcome, printed.item[:200], event.logged, printed.delegate, error))
        # A loop's closing line says less than its first failed item did.
        is_summary = error is not None and error.message.startswith(("All items completed", "One or more items"))
        is_worse = _WEIGHT[printed.outcome] > _WEIGHT[result.outcome]
        if is_worse or (error and entry.finished and not is_summary):
            result.outcome, result.line, result.delegate = printed.outcome, event.line, printed.delegate
            result.error = result.error if is_summary and result.error else error
        if error:
            self._failed.append(entry)
        result.ended = self.last_logged = event.logged
        if printed.payload:
            note_details(self.task, result, printed.payload, printed.outcome)

    def add_included(self, event: Event) -> None:
        for host in event.text.partition(" => ")[0].split(", "):
            if host not in self._by_host:
                self._entry(host, event.line).result.outcome = Outcome.OK

    def add_retry(self, retry: Retry) -> None:
        if not retry.host:
            self._hostless.append(retry)
            return
        entry = self._entry(retry.host, retry.line)
        entry.attempts.append(retry.attempt)
        entry.result.delegate = entry.result.delegate or retry.delegate

    def ignore_last_failure(self) -> None:
        while self._failed:
            entry = self._failed.pop()
            if entry.result.outcome in FAILURES:
                entry.result.outcome = Outcome.IGNORED
                return

    def close(self) -> None:
        if self._hostless:
            self._share_hostless_retries()
        for entry in self._entries:
            entry.result.items, entry.result.attempts = tuple(entry.items), tuple(entry.attempts)
        self.task.results += [entry.result for entry in self._entries]

    def _entry(self, host: str, line: int) -> _Entry:
        # Masking gives several hosts one name, so a second result is another host's.
        if host not in self._by_host or self._by_host[host].finished:
            self._by_host[host] = _Entry(HostResult(host, Outcome.RUNNING, line=line))
            self._entries.append(self._by_host[host])
        return self._by_host[host]

    def _share_hostless_retries(self) -> None:
        """Each host counts down once, and those that failed or finished last retried the longest."""
        ran = [entry for entry in reversed(self._entries) if entry.result.outcome is not Outcome.SKIPPED]
        ran.sort(key=lambda entry: entry.result.error is None)
        ran = ran or [self._entry("", self._hostless[0].line)]
        seen: Counter[str] = Counter()
        for retry in self._hostless:
            ran[seen[retry.left] % len(ran)].attempts.append(retry.attempt)
            seen[retry.left] += 1
