"""Reads the files of one job's events as one output: ansible-runner writes a file for each, and AWX serves pages."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import PurePosixPath

from ..inputs.sources import Source
from ..model.run import Run
from ..regexes import regex

_EVENT_FILE = regex(r"(\d{1,12})-[0-9a-f-]{36}(?:_\d+)?\.json")
_AWX_JOB = regex(r'"type": ?"job_event",.{0,4000}?"job": ?(\d+),', re.DOTALL)


def runner_jobs(sources: Sequence[Source]) -> dict[str, list[Source]]:
    """The event files in each folder, in order. Their names spare opening thousands twice."""
    numbered = [(int(found[1]), each) for each in sources if (found := _event_file(each))]
    jobs: dict[str, list[Source]] = {}
    for _, source in sorted(numbered, key=lambda each: each[0]):
        jobs.setdefault(str(PurePosixPath(source.location).parent), []).append(source)
    return jobs


def is_runners_own(source: Source, jobs: dict[str, list[Source]]) -> bool:
    """Its other files repeat the events, or hold the job's environment and cached facts."""
    path = PurePosixPath(source.location)
    if path.parent.name == "fact_cache":
        return str(path.parent.with_name("job_events")) in jobs
    beside = str(path.with_name("job_events")) in jobs and path.name in ("stdout", "stderr", "command", "rc", "status")
    return beside or bool(_event_file(source))


def _event_file(source: Source) -> re.Match[str] | None:
    return _EVENT_FILE.fullmatch(source.location.rpartition("/")[2])


def awx_job(head: str) -> str | None:
    found = _AWX_JOB.search(head, 0, 8000)
    return found[1] if found else None


class JoinedFiles:
    def __init__(self, sources: Sequence[Source]) -> None:
        self.lines: list[str] = []
        self._names = [source.name for source in sources]
        self._starts = []
        for source in sources:
            self._starts.append(len(self.lines))
            with source.open() as file:
                self.lines += file.read().removesuffix("\n").split("\n")

    def cite_files(self, run: Run) -> None:
        """Turns the lines of the joined text into those of its files."""
        for activity in run.activities:
            activity.file, activity.line = self._place(activity.line)
        for task in run.tasks:
            failed = next((result.line for result in task.results if result.error), task.line)
            task.file, task.line = self._place(task.line if self._file(task.line) == self._file(failed) else failed)
            for result in task.results:
                file, line = self._place(result.line)
                result.line = line if file == task.file else task.line
        errors = (error for task in run.tasks for result in task.results for error in result.errors)
        for error in {id(each): each for each in errors}.values():
            error.printed = tuple((self._place(number)[1], text) for number, text in error.printed)
            error.file, error.line = self._place(error.line)

    def _file(self, line: int) -> int:
        return max(0, bisect_right(self._starts, line - 1) - 1)

    def _place(self, line: int) -> tuple[str, int]:
        return self._names[self._file(line)], line - self._starts[self._file(line)]
