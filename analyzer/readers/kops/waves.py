"""The task executor that kops and nodeup share. It runs, in waves, every task whose dependencies are done."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...model.run import Activity, Attempt, Installer, Task, TaskError
from ...regexes import regex
from ..transcript import Line, activity_at, seconds_text, span, step_task

PROGRESS = regex(r"Tasks: (\d{1,9}) done / (\d{1,9}) total; (\d{1,9}) can run")
_TASK_ERROR = regex(r'(?:error running task "([^"]{1,500})" \([^)]{0,80}\)|Task "([^"]{1,500})" not ready): (.*)')
_EXECUTING = regex(r'Executing task "([^"]{1,500})"')
_GAVE_UP = regex(r"deadline exceeded executing task (\S{1,500})\. Example error: (.*)")
_MOST_NAMED = 3


@dataclass(slots=True)
class _Wave:
    """Rounds that finish nothing are one wave, tried again."""

    line: Line
    done: int
    total: int
    runnable: int
    rounds: int = 1
    started_tasks: list[str] = field(default_factory=list)
    errors: dict[str, Line] = field(default_factory=dict)  # the latest of each task


class Waves:
    def __init__(self, lines: list[Line], tool: Installer, file: str) -> None:
        self._tool, self._file = tool, file
        self._waves: list[_Wave] = []
        self._errors: dict[str, list[Line]] = {}
        for line in lines:
            self._feed(line)
        self._last_time = next((line.time for line in reversed(lines) if line.time is not None), None)

    @property
    def finished(self) -> bool:
        return bool(self._waves) and self._waves[-1].done >= self._waves[-1].total

    @property
    def last_line(self) -> int:
        return self._waves[-1].line.number if self._waves else 0

    @property
    def unresolved_errors(self) -> list[Line]:
        """Those of the tasks that were still failing when the output ended."""
        return list(self._unresolved().values())

    @property
    def is_stuck(self) -> bool:
        return any(len(self._errors[name]) > 1 for name in self._unresolved())

    def tasks(self, host: str) -> list[Task]:
        tasks = []
        for number, wave, following in self._numbered():
            task = step_task(f"wave {number}", wave.line, self._file, host)
            task.ended = following.line.time if following else self._last_time
            last = next(reversed(wave.errors.values()), None)
            error = TaskError(last.message, line=last.number) if last else None
            task.results[0].attempts = tuple(Attempt(error=error) for _ in range(wave.rounds - 1))
            tasks.append(task)
        return tasks

    def activities(self) -> list[Activity]:
        found = [self._wave_activity(*numbered) for numbered in self._numbered()]
        if self.finished:
            last = self._waves[-1]
            seconds = span([self._waves[0].line, last.line])
            took = "" if seconds is None else f" in {seconds_text(seconds)}"
            summary = f"{self._tool} finished all {last.total} tasks{took}."
            found.append(self._at(last.line, Activity("phase", self._tool, "tasks", summary, seconds, last.total)))
        elif self._waves:
            found.append(self._unfinished(self._waves[-1]))
        unresolved = self._unresolved()
        for name, lines in self._errors.items():
            tries = f"failed {len(lines)} times" if len(lines) > 1 else "failed once"
            end = "and never finished" if name in unresolved else "before it finished"
            summary = f"{name} {tries} {end}: {_reason(lines[-1])[:300]}"
            retried = Activity("unfinished" if name in unresolved else "retry", self._tool, name, summary, span(lines))
            retried.count = len(lines)
            found.append(self._at(lines[-1], retried))
        return found

    def _feed(self, line: Line) -> None:
        last = self._waves[-1] if self._waves else None
        if found := PROGRESS.match(line.message):
            done, total, runnable = map(int, found.groups())
            if last and (last.done, last.total) == (done, total):
                last.rounds += 1
            else:
                self._waves.append(_Wave(line, done, total, runnable))
        elif found := _TASK_ERROR.match(line.message) or _GAVE_UP.search(line.message):
            name = found[1] or found[2]
            self._errors.setdefault(name, []).append(line)
            if last:
                last.errors[name] = line
        elif last and last.rounds == 1 and (found := _EXECUTING.match(line.message)):
            last.started_tasks.append(found[1])

    def _unresolved(self) -> dict[str, Line]:
        if not self._waves:
            return {name: lines[-1] for name, lines in self._errors.items()}
        return {} if self.finished else self._waves[-1].errors

    def _numbered(self) -> list[tuple[int, _Wave, _Wave | None]]:
        following: list[_Wave | None] = [*self._waves[1:], None]
        unfinished = [pair for pair in zip(self._waves, following, strict=False) if pair[0].done < pair[0].total]
        return [(number, wave, after) for number, (wave, after) in enumerate(unfinished, 1)]

    def _wave_activity(self, number: int, wave: _Wave, following: _Wave | None) -> Activity:
        seconds = span([wave.line, following.line]) if following else None
        count = max(0, following.done - wave.done) if following else 0
        summary = (
            f"Wave {number} finished {count} of the {wave.total} tasks" if following else f"Wave {number} did not end"
        )
        summary += "" if seconds is None else f" in {seconds_text(seconds)}"
        summary += f", after {wave.rounds} rounds." if wave.rounds > 1 else "."
        return self._at(wave.line, Activity("wave", self._tool, f"wave {number}", summary, seconds, count))

    def _unfinished(self, wave: _Wave) -> Activity:
        left = wave.total - wave.done
        summary = f"{left} of the {wave.total} tasks did not finish"
        if wave.started_tasks:
            more = ", ..." if len(wave.started_tasks) > _MOST_NAMED else ""
            summary += f"; the last wave started {', '.join(wave.started_tasks[:_MOST_NAMED])}{more}"
        return self._at(wave.line, Activity("unfinished", self._tool, "tasks", f"{summary}.", count=left))

    def _at(self, line: Line, activity: Activity) -> Activity:
        activity.host = line.host or None
        return activity_at(line, activity, self._file)


def _reason(line: Line) -> str:
    found = _TASK_ERROR.match(line.message) or _GAVE_UP.search(line.message)
    return found[found.lastindex or 0] if found else line.message
