"""Puts one run's events together as tasks."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePosixPath

from ...model.run import ANSIBLE_ERROR, UNNAMED, HostResult, Outcome, Task, TaskError
from ...regexes import regex
from .events import Event, Kind
from .open_task import FAILURES, OpenTask, Retry, parse_retry
from .results import split_host
from .timestamps import ProfileTimestamp

_COLLECTION = regex(r"^[a-z_]\w*\.[a-z_]\w*\.(?=.)")
_FAILURE_WORDS = ("fatal", "failed", "FAILED", "UNREACHABLE")
_COUNTS_FAILURE = regex(r"(?:failed|unreachable)=[1-9]")
_MASK = regex(r"[*<#]|xx|\bx\b|redacted|masked|hidden", re.IGNORECASE)
_ORIGIN = regex(r"^Origin: (\S+?:\d+)", re.MULTILINE)
# The quoted playbook source in an error of 2.19 or later, which may hold anything.
_SOURCE_EXCERPT = regex(r"Origin: |\s{0,9}\d+(?: |$)|\s*\^|<<< caused by >>>|$")


@dataclass(slots=True)
class Mark:
    """A timestamp and the task that started at it. The run's closing timestamp has none."""

    timestamp: ProfileTimestamp
    line: int
    logged: float | None
    task: Task | None = None


class TaskAssembler:
    """With skipped hosts hidden, a banner waits for the first result, so its timestamp and retries come before it."""

    def __init__(self, events: list[Event], file: str) -> None:
        self.tasks: list[Task] = []
        self.marks: list[Mark] = []
        self.interrupted = False
        self._file = file
        self._timestamps_follow_banners = _timestamps_follow_banners(events)
        self._labels = {_split_label(event.name)[1]: event.name for event in events if event.kind is Kind.SLOWEST}
        self._masked = _masked_hosts(events)
        self._last_result_line = 0
        self._play = ""
        self._ended = False
        self._recap_is_clean = True
        self._open: OpenTask | None = None
        self._open_has_mark = False
        self._early_mark: Mark | None = None
        self._early_retries: list[Retry] = []
        self._early_module = ""
        self._error: Event | None = None
        self._explanation = ""
        handlers = {
            Kind.PLAY: self._on_play,
            Kind.TASK: self._on_banner,
            Kind.TIMESTAMP: self._on_timestamp,
            Kind.RESULT: self._on_result,
            Kind.RETRY: self._on_retry,
            Kind.IGNORING: self._on_ignoring,
            Kind.INCLUDED: self._on_included,
            Kind.TASK_PATH: self._on_task_path,
            Kind.MODULE_FILE: self._on_module_file,
            Kind.EXCEPTION: self._on_exception,
            Kind.ERROR: self._on_error,
            Kind.RECAP: self._on_recap,
            Kind.RECAP_ROW: self._on_recap,
        }
        for event in events:
            if handler := handlers.get(event.kind):
                handler(event)
        self._finish()

    def _on_play(self, event: Event) -> None:
        self._close()
        self._play = event.name
        self._error = None

    def _on_recap(self, event: Event) -> None:
        self._close()
        self._ended = True
        self._recap_is_clean = self._recap_is_clean and not _COUNTS_FAILURE.search(event.text)

    def _on_banner(self, event: Event) -> None:
        self._start(event.name, event.line, event.logged).task.handler = event.word != "TASK"
        if self._error and self._error.word != "ERROR!":
            self._error = None

    def _on_timestamp(self, event: Event) -> None:
        assert event.timestamp is not None
        if self.marks and event.timestamp.repeats(self.marks[-1].timestamp):
            return
        mark = Mark(event.timestamp, event.line, event.logged)
        self.marks.append(mark)
        if self._open and self._open.is_empty and not self._open_has_mark:
            mark.task, self._open_has_mark = self._open.task, True
        elif not self._ended:
            self._close()
            self._early_mark = mark

    def _on_result(self, event: Event) -> None:
        if self._lost_its_banner(event):
            self._close_open()
        self._last_result_line = event.line + len(event.body)
        task = self._open or self._start_unnamed(event.line, event.logged)
        if event.word not in _FAILURE_WORDS:
            task.add_result(event, "")
            return
        if self._error:
            self._explanation = "\n".join(filter(None, (self._explanation, _without_source(self._error))))
            if found := _ORIGIN.search(self._error.whole_text):
                task.task.path = task.task.path or found[1]
        task.add_result(event, self._explanation)
        self._error, self._explanation = None, ""

    def _lost_its_banner(self, event: Event) -> bool:
        """A host has one result a task. Masking gives several hosts one name, though."""
        host = split_host(event.name)[0]
        if not (host and self._open and self._open.has_finished(host)) or host in self._masked:
            return False
        if event.word == "fatal":
            return self._open.outcome_of(host) not in FAILURES
        # Some callbacks print a loop's items as results, one below the other.
        return event.word.isupper() or (event.word == "failed" and event.line > self._last_result_line + 1)

    def _on_retry(self, event: Event) -> None:
        retry = parse_retry(event)
        current = self._open
        is_current = current and (current.is_empty or _split_label(retry.task)[1] == current.task.name)
        if current and is_current and not current.has_finished(retry.host):
            current.add_retry(retry)
        else:
            self._close_open()
            self._early_retries.append(retry)

    def _on_ignoring(self, event: Event) -> None:
        if self._open:
            self._open.ignore_last_failure()

    def _on_included(self, event: Event) -> None:
        if self._open and not self._open.has_finished(event.text.partition(",")[0]):
            self._open.add_included(event)

    def _on_task_path(self, event: Event) -> None:
        if self._open:
            self._open.task.path = event.text

    def _on_module_file(self, event: Event) -> None:
        # An action runs helpers such as stat first, so the last module is the task's own.
        module = PurePosixPath(event.text).stem
        if self._open:
            self._open.task.module = module
        else:
            self._early_module = module

    def _on_exception(self, event: Event) -> None:
        self._explanation = event.whole_text.strip()

    def _on_error(self, event: Event) -> None:
        if event.text.startswith("User interrupted execution"):
            self.interrupted = True
        else:
            self._error = event

    def _start(self, label: str, line: int, logged: float | None) -> OpenTask:
        self._close_open()
        if self._timestamps_follow_banners and label != UNNAMED and not self._early_retries:
            self._hide_early_mark()
        role, name = _split_label(label)
        task = Task(name, role, (role,) if role else (), self._play, self._early_module, file=self._file, line=line)
        task.started = logged
        self.tasks.append(task)
        self._open = OpenTask(task)
        self._open_has_mark = self._early_mark is not None
        if self._early_mark:
            self._early_mark.task = task
        for retry in self._early_retries:
            self._open.add_retry(retry)
        self._early_mark, self._early_retries, self._early_module = None, [], ""
        return self._open

    def _start_unnamed(self, line: int, logged: float | None) -> OpenTask:
        """For an excerpt that lacks the banner. A retry line gives the name, and the closing list its role."""
        if not self._early_retries:
            return self._start(UNNAMED, line, logged)
        retry = self._early_retries[0]
        return self._start(self._labels.get(retry.task, retry.task), retry.line, retry.attempt.ended)

    def _close(self) -> None:
        if self._early_retries:
            self._start_unnamed(0, None)
        self._close_open()
        self._hide_early_mark()

    def _close_open(self) -> None:
        if self._open:
            self._open.close()
            self._open.task.ended = self._open.last_logged
        self._open = None

    def _hide_early_mark(self) -> None:
        if mark := self._early_mark:
            mark.task = Task("", play=self._play, hidden=True, file=self._file, line=mark.line)
            self.tasks.append(mark.task)
        self._early_mark, self._early_module = None, ""

    def _finish(self) -> None:
        """An error that no failed result followed is what stopped Ansible."""
        last = self._open.task if self._open else None
        self._close()
        self._drop_quoted_failure()
        event = self._error
        if event and not (self._ended and self._recap_is_clean and event.word != "ERROR!"):
            of_task = event.text.startswith("Task failed")
            if not (last and of_task):
                last = Task(UNNAMED if of_task else ANSIBLE_ERROR, play=self._play, file=self._file, line=event.line)
                self.tasks.append(last)
            text = _without_source(event) if of_task else event.whole_text
            last.results.append(HostResult("", Outcome.FAILED, line=event.line, error=TaskError(text, line=event.line)))
        elif last and not last.results and not self._ended:
            last.results.append(HostResult("", Outcome.RUNNING, line=last.line))

    def _drop_quoted_failure(self) -> None:
        """A bug report may quote the red line above the output that it comes from."""
        if len(self.tasks) < 2 or self.tasks[0].name != UNNAMED or self.tasks[-1].name == UNNAMED:
            return
        quoted, *later = [{(r.host, r.error.message, r.error.stderr) for r in t.results if r.error} for t in self.tasks]
        if quoted and quoted in later:
            del self.tasks[0]


def _split_label(label: str) -> tuple[str | None, str]:
    role, separator, name = label.partition(" : ")
    if not separator or not role or " " in role or role.endswith(("include_role", "import_role")):
        return None, label
    return _COLLECTION.sub("", role), name


def _masked_hosts(events: list[Event]) -> set[str]:
    """Names that look masked, and those that stand twice in the recap or under most banners."""
    tasks: Counter[str] = Counter()
    twice: Counter[str] = Counter()
    seen: Counter[str] = Counter()
    for event in events:
        if event.kind is Kind.TASK:
            seen.clear()
        elif event.kind is Kind.RESULT and "(item=" not in event.text[:12]:
            seen[event.name] += 1
            tasks[event.name] += seen[event.name] == 1
            twice[event.name] += seen[event.name] == 2
    rows = Counter(event.name for event in events if event.kind is Kind.RECAP_ROW)
    return {
        split_host(name)[0]
        for name, count in tasks.items()
        if _MASK.search(name) or rows[name] > 1 or 2 * twice[name] > max(2, count)
    }


def _timestamps_follow_banners(events: list[Event]) -> bool:
    kinds = [event.kind for event in events if event.kind in (Kind.TASK, Kind.TIMESTAMP, Kind.RESULT, Kind.INCLUDED)]
    after_banners = [second for first, second in pairwise(kinds) if first is Kind.TASK]
    return 2 * after_banners.count(Kind.TIMESTAMP) > len(after_banners)


def _without_source(error: Event) -> str:
    """The chain of causes is repeated below the first line, one link at a time."""
    lines = [line for line in error.body[:200] if not _SOURCE_EXCERPT.match(line)]
    return "\n".join([error.text, *(line for line in lines if line.strip().rstrip(".") not in error.text)])
