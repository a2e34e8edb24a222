"""Reads the output of kops create, update, rolling-update and validate."""

from __future__ import annotations

from ...model.run import Activity, HostResult, Level, Outcome, Run, RunInfo, Task
from ...regexes import regex
from ..transcript import Line, activity_at, error_from, finish_run, seconds_text, span, split_commands, step_task
from .waves import Waves

SIGNS = regex(
    r"Tasks: \d+ done / \d+ total|error running task \"|(?:Error: )?error running tasks: |Validating cluster \S+$"
    r"|VALIDATION ERRORS|INSTANCE GROUPS|NAME\s+STATUS\s+NEEDUPDATE|Cluster did not (?:pass validation|validate)"
    r"|Draining the node: |Using cluster from kubectl context: |Machine\s+\S+\s+machine \"\S+ has not yet joined"
)
COMMAND = regex(r"(?:^|[ /`])kops(?: -\S{1,200}){0,9} ((?:create|update|rolling-update|validate|reconcile) cluster)")
_SUCCESS = regex(
    r"Your cluster \S+ is ready|Rolling update completed|No rolling-update required|Cluster is starting"
    r"|Cluster changes have been applied|k[oO]ps has set your kubectl context|Must specify --yes|No changes need"
    r"|Cluster configuration has been created|Terraform output has been placed"
)
_ERROR = regex(
    r"Error: |error [a-z]|unexpected error|[Vv]alidation [Ff]ailed|(?:master|control-plane node) not healthy"
    r"|cannot |unable to |[Ff]ailed to |cluster did not validate|panic: "
)
_TABLE_HEAD = regex(r"INSTANCE GROUPS|NODE STATUS|VALIDATION ERRORS|NAME\s+STATUS\s+NEEDUPDATE")
_PROBLEM = regex(r"(Machine|Node|Pod|InstanceGroup|dns|ComponentStatus)\s+(\S+)\s+(\S.*)")
_STEP = regex(
    r'Draining the node: "(?P<drain>[^"]{1,255})"|Stopping instance "(?P<replace>[^"]{1,255})"'
    r"|Validating (?:the )?cluster"
)
_NOT_VALID = regex(r"Cluster did not (?:pass validation|validate)|\(will retry\): ")
_NOT_EVICTED = regex(r"error when evicting pod")


def read_kops(lines: list[Line], file: str) -> list[Run]:
    """One run for each time kops was started."""
    parts = split_commands(lines, lambda line, _: bool(line.command and (line.host or COMMAND.search(line.command))))
    return [run for part in parts if (run := _read_command(part, file))]


def _read_command(lines: list[Line], file: str) -> Run | None:
    if not any(SIGNS.match(line.message) for line in lines) and not COMMAND.search(lines[0].command or ""):
        return None
    waves = Waves(lines, "kops", file)
    succeeded = max((line.number for line in lines if _SUCCESS.match(line.message)), default=0)
    problems = _mark_levels(lines)
    closing = _closing_error(lines, max(succeeded, waves.last_line))
    run = Run(RunInfo(installer="kops", command=_command_of(lines, waves)))
    times = [line.time for line in lines if line.time is not None]
    if len(times) > 1:
        run.started, run.ended = times[0], max(times)
    else:
        run.notes.append("Timing is unavailable: this output of kops has no timestamps.")
    run.tasks = sorted(waves.tasks("") + _steps(lines, file, run.ended), key=lambda task: task.line)
    run.activities = waves.activities() + _step_activities(run.tasks, lines, file)
    retries = _last_retries(lines, run.tasks)
    if closing or (not succeeded and (problems or waves.is_stuck or len(retries) > 1)):
        if not run.tasks or (waves.finished and run.tasks[-1].name.startswith("wave")):
            run.tasks.append(step_task(run.info.command or "kops", (closing or problems or lines)[0], file, ""))
        run.status = "failed"
        _fail(run.tasks[-1], closing + waves.unresolved_errors + retries[-2:], problems)
    elif succeeded or waves.finished:
        run.status = "ok"
    elif run.tasks:
        run.status, run.tasks[-1].results[0].outcome = "incomplete", Outcome.RUNNING
    else:
        return None
    finish_run(run, lines, file, "")
    return run


def _mark_levels(lines: list[Line]) -> list[Line]:
    """Returns the rows of the last table of validation errors."""
    problems: list[Line] = []
    table = ""
    last_klog = max((line.number for line in lines if line.is_klog), default=0)
    in_dump = succeeded = False
    for line in lines:
        if line.is_klog:
            in_dump, table = line.number < last_klog, ""
            line.level = max(line.level, Level.WARNING) if _NOT_VALID.match(line.message) else line.level
        elif found := _TABLE_HEAD.match(line.message):
            table, line.level = found[0], Level.INFO
            problems = [] if table == "VALIDATION ERRORS" else problems
        elif (table == "VALIDATION ERRORS" or "has not yet joined" in line.message) and _PROBLEM.match(line.message):
            line.level = Level.ERROR
            problems.append(line)
        elif _NOT_EVICTED.match(line.message):
            line.level = Level.WARNING
        elif line.command is None:
            succeeded = succeeded or bool(_SUCCESS.match(line.message))
            table = "" if line.follows_blank else table
            if table or succeeded or SIGNS.match(line.message):
                line.level = Level.INFO
            elif in_dump:  # the rest of a value that klog printed over many lines
                line.level = Level.DEBUG
    return problems


def _closing_error(lines: list[Line], after: int) -> list[Line]:
    """kops prints it last, so an error that more progress follows was survived."""
    progress = (
        line.number for line in lines if line.is_klog and line.level is Level.INFO and _STEP.match(line.message)
    )
    after = max([after, *progress])
    closing: list[Line] = []
    for line in lines:
        if line.number <= after or line.command is not None or _NOT_EVICTED.match(line.message):
            continue
        goes_on = closing and closing[-1].number == line.number - 1 and line.level is Level.UNMARKED
        if line.level is Level.FATAL or goes_on or (not line.is_klog and _ERROR.match(line.message)):
            line.level = max(line.level, Level.ERROR)
            closing.append(line)
        elif line.level is Level.ERROR and _NOT_VALID.match(line.message):
            closing.append(line)
    return closing


def _steps(lines: list[Line], file: str, ended: float | None) -> list[Task]:
    tasks: list[Task] = []
    for line in lines:
        if found := _STEP.match(line.message):
            host = found["drain"] or ""
            name = f"{found.lastgroup} {found[found.lastgroup]}" if found.lastgroup else "validate cluster"
            if tasks and tasks[-1].name == name:
                continue
            if tasks:
                tasks[-1].ended = line.time
            tasks.append(step_task(name, line, file, host))
    if tasks:
        tasks[-1].ended = ended
    return tasks


def _step_activities(tasks: list[Task], lines: list[Line], file: str) -> list[Activity]:
    by_number = {line.number: line for line in lines}
    activities = []
    for task in tasks:
        if task.duration is not None and not task.name.startswith("wave"):
            summary = f"Step {task.name} took {seconds_text(task.duration)}."
            step = Activity("phase", "kops", task.name, summary, task.duration)
            activities.append(activity_at(by_number[task.line], step, file))
    for name, pattern in (("validation", _NOT_VALID), ("eviction", _NOT_EVICTED)):
        if tries := [line for line in lines if pattern.match(line.message)]:
            summary = f"Failed tries at {name}: {len(tries)}. The last: {tries[-1].message[:300]}"
            poll = Activity("poll", "kops", name, summary, span(tries), len(tries))
            activities.append(activity_at(tries[-1], poll, file))
    return activities


def _last_retries(lines: list[Line], tasks: list[Task]) -> list[Line]:
    """The failed tries of the last step, unless one then succeeded."""
    start = tasks[-1].line if tasks else 0
    start = max([start, *(line.number for line in lines if line.message.startswith("Cluster validated"))])
    return [
        line
        for line in lines
        if line.number >= start and (_NOT_VALID.match(line.message) or _NOT_EVICTED.match(line.message))
    ]


def _fail(task: Task, said: list[Line], problems: list[Line]) -> None:
    """A failed validation is a result for each machine or node that it names."""
    host = task.results[0].host
    by_host: dict[str, list[Line]] = {}
    for line in problems:
        kind, name, *_ = line.message.split()
        by_host.setdefault(name if kind in ("Machine", "Node") else host, []).append(line)
    attempts = task.results[0].attempts
    task.results = []
    for name, own in (by_host or {host: []}).items():
        error = error_from(own + said[:20])
        task.results.append(HostResult(name, Outcome.FAILED, line=error.line, error=error, attempts=attempts))


def _command_of(lines: list[Line], waves: Waves) -> str:
    for line in lines:
        if line.is_klog or SIGNS.match(line.message):
            break
        if found := COMMAND.search(line.message):
            return found[1]
    if any("NEEDUPDATE" in line.message or line.text.startswith("instancegroups.go") for line in lines):
        return "rolling-update cluster"
    if any(line.text.startswith("create_cluster.go") for line in lines):
        return "create cluster"
    return "update cluster" if waves.last_line or waves.unresolved_errors else "validate cluster"
