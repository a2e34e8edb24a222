"""Reads nodeup, the program with which kops sets up one node: `journalctl -u kops-configuration`."""

from __future__ import annotations

from ...model.run import Level, Outcome, Run, RunInfo
from ...regexes import regex
from ..transcript import Line, error_from, finish_run, step_task
from .waves import Waves

SIGNS = regex(r'nodeup version |got error running nodeup|(?:Executing|error running) task "(?:File//|Service/)')
_GAVE_UP = regex(r"(?:got )?error running (?:nodeup|tasks)")
_VERSION = regex(r"nodeup version (\S{1,40})")


def is_nodeup(line: Line) -> bool:
    return line.program == "nodeup" or bool(SIGNS.match(line.message))


def read_nodeup(lines: list[Line], file: str) -> list[Run]:
    """nodeup starts over after an error, so all that it logged is one run."""
    _mark_levels(lines)
    own = [line for line in lines if line.level is not Level.UNMARKED]
    if not own:
        return []
    host = next((line.host for line in own if line.program and line.host), "")
    waves = Waves(own, "nodeup", file)
    run = Run(RunInfo(installer="nodeup"), tasks=waves.tasks(host), activities=waves.activities())
    if times := [line.time for line in own if line.time is not None]:
        run.started, run.ended = times[0], max(times)
    if version := next((found[1] for line in own if (found := _VERSION.match(line.message))), None):
        run.info.versions["kops"] = version
    succeeded = max((line.number for line in own if line.message == "success"), default=0)
    succeeded = max(succeeded, waves.last_line if waves.finished else 0)
    errors = [line for line in own if line.number > succeeded and _gave_up(line)][-1:]
    if errors or (waves.is_stuck and succeeded < waves.last_line + 1):
        said = errors + waves.unresolved_errors
        if not run.tasks or waves.finished:
            run.tasks.append(step_task("nodeup", said[0], file, host))
        result = run.tasks[-1].results[0]
        run.status, result.outcome, result.line = "failed", Outcome.FAILED, said[0].number
        result.error = error_from(said)
    elif succeeded:
        run.notes.append("nodeup finished. It sets up one node and does not say whether that node then joined.")
    elif run.tasks:
        run.status, run.tasks[-1].results[0].outcome = "incomplete", Outcome.RUNNING
    finish_run(run, lines, file, host)
    return [run]


def _gave_up(line: Line) -> bool:
    return line.level is Level.FATAL or bool(_GAVE_UP.match(line.message))


def _mark_levels(lines: list[Line]) -> None:
    for line in lines:
        if _GAVE_UP.match(line.message):
            line.level = max(line.level, Level.ERROR) if line.is_klog else Level.ERROR
        elif not line.is_klog and (line.program or line.message == "success" or SIGNS.match(line.message)):
            line.level = Level.INFO
