"""Decides from a growing trace whether something is worth a look at the nodes, and how often."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ..model.run import HostResult, Outcome, Run, Task
from ..regexes import regex

PATIENCE_SECONDS = 15.0
# However long a task took last time, a cause should be named within a minute.
MOST_PATIENCE_SECONDS = 40.0
RETRY_PATIENCE_SECONDS = 5.0
# A failure is worth a look at once, and stays so while its rescue gets under way.
FRESH_FAILURE_SECONDS = 60.0
# Most failures end the run, and then the report has the word.
ENDING_SECONDS = 3.0
LEAST_PAUSE_SECONDS = 10.0
MOST_PAUSE_SECONDS = 60.0
_RECENT_TASKS = 200
# These wait for a person, a disk or a package mirror, and a look at the node has nothing to say about that.
_SLOW_BY_THEMSELVES = regex(
    r"pause|setup|gather_facts|copy|template|file|stat|fetch|slurp|synchronize|unarchive|package|apt|dnf5?|yum"
)


@dataclass(frozen=True)
class Wait:
    """A task that some hosts have been in for too long, or have just failed."""

    index: int
    task: Task
    results: list[HostResult]
    failed: bool

    @property
    def hosts(self) -> list[str]:
        return [result.host for result in self.results]

    @property
    def needs_logs(self) -> bool:
        """A retried package install says why in its own error."""
        return self.failed or not _SLOW_BY_THEMSELVES.fullmatch(self.task.module)

    def seconds(self, now: float) -> float:
        starts = [result.started for result in self.results if result.started is not None]
        ends = [result.ended or now for result in self.results]
        return max(0.0, max(ends) - min(starts, default=self.task.started or now))


def find_wait(run: Run, now: float, usual_seconds: Callable[[Task], float | None], seen: set[int]) -> Wait | None:
    """`seen` holds the tasks whose failure has had its look. Such a failure comes first, then the longest wait."""
    recent = list(enumerate(run.tasks))[-_RECENT_TASKS:]
    for index, task in recent:
        failed = [result for result in task.results if _just_failed(result, now)]
        if failed and index not in seen:
            return Wait(index, task, failed, failed=True)
    for index, task in recent:
        out = [result for result in task.results if result.outcome is Outcome.RUNNING and result.started is not None]
        if out and (any(result.attempts for result in out) or not _SLOW_BY_THEMSELVES.fullmatch(task.module)):
            patience = min(max(PATIENCE_SECONDS, 2 * (usual_seconds(task) or 0)), MOST_PATIENCE_SECONDS)
            if any(_is_overdue(result, now, patience) for result in out):
                return Wait(index, task, out, failed=False)
    return None


def pause_after_look(waited: float, look_seconds: float) -> float:
    """Looks thin out as a wait goes on, and never take more than half of the time."""
    return max(min(max(LEAST_PAUSE_SECONDS, waited / 4), MOST_PAUSE_SECONDS), look_seconds)


def _just_failed(result: HostResult, now: float) -> bool:
    if result.outcome not in (Outcome.FAILED, Outcome.RESCUED):
        return False
    grace = ENDING_SECONDS if result.outcome is Outcome.FAILED else 0
    return grace <= now - (result.ended or 0) < FRESH_FAILURE_SECONDS


def _is_overdue(result: HostResult, now: float, patience: float) -> bool:
    """A loop that is getting through its items is working, not waiting."""
    progress = max([result.started or now, *(item.ended or 0 for item in result.items)])
    return now - progress >= (min(patience, RETRY_PATIENCE_SECONDS) if result.attempts else patience)
