"""Reads the output of kubeadm init, join and upgrade, alone or inside a task's result."""

from __future__ import annotations

from collections import Counter

from ...model.run import Activity, Level, Outcome, Run, RunInfo, TaskError
from ...regexes import regex
from ..transcript import Line, error_from, finish_run, read_lines, split_commands, step_task
from .activities import activities_of
from .lines import FAILED_PHASE, FATAL, STACK_HINT, SUCCESS, mark_levels
from .phases import Phase, is_verbose, split_phases

SIGNS = regex(
    r"\[(?:kubelet-start|kubelet-check|wait-control-plane|api-check|control-plane-check"
    r"|check-etcd|upgrade/[a-z]{1,20}|config/images|ERROR [A-Z][^\]]{1,200})\]:? "
    # Any start-up script may print these tags, so the words after them have to be kubeadm's too.
    r"|\[(?:init|preflight|discovery|upgrade|reset)\]:? .{0,200}?(?:kubeadm|Kubernetes (?:version|cluster)|pre-flight"
    r"|[Tt]he kubelet|/kubelet|/etc/kubernetes|cluster[- ]info|API Server|control plane|fatal errors|from the cluster)"
    r"|(?:error: )?error execution phase |To see the stack trace of this error execute with"
    r"|k8s\.io/kubernetes/cmd/kubeadm/"
)
_COMMAND = regex(r"(?:^|[ /])kubeadm(?: -\S{1,200}){0,9} (upgrade [a-z]+|[a-z]+)")
_FIRST_LINES = ("[init] Using Kubernetes version", "[preflight] Running pre-flight", "[upgrade/config] Making sure")
_COMMAND_SIGNS = (
    ("[init]", "init"),
    ("[wait-control-plane]", "init"),
    ("[upgrade", "upgrade"),
    ("[reset]", "reset"),
    ("[discovery]", "join"),
    ("[preflight] Reading configuration from", "join"),
)
_VERSION = regex(r"\[init\] Using Kubernetes version: v?(\d\S{0,40})")
_NODE_NAME = regex(
    r'Marking the node (\S{1,255}) as|Node API object "([^"]{1,255})"'
    r"|etcd/\w+ serving cert is signed for DNS names \[(?:localhost )?([^\s\]]{1,255})"
    r"|apiserver serving cert is signed for DNS names \[(?!kubernetes )(\S{1,255}) kubernetes "
)
_LEFTOVERS = regex(r"\[ERROR (?:FileAvailable|Port-|DirAvailable)")


def read_kubeadm(lines: list[Line], file: str) -> list[Run]:
    """One run for each time kubeadm was started."""
    parts: list[list[Line]] = []
    for part in split_commands(lines, _starts_command):
        if parts and _is_stderr_of(parts[-1], part):
            prompts = [line for line in parts[-1] if line.command is not None]
            part = [*prompts, *part, *(line for line in parts.pop() if line.command is None)]
        parts.append(part)
    return [run for part in parts if (run := _read_command(part, file))]


def is_install(run: Run) -> bool:
    return run.info.command.startswith(("init", "join", "upgrade"))


def _is_stderr_of(earlier: list[Line], later: list[Line]) -> bool:
    """Whoever saves the two streams apart may paste the one with the error first, and it has no beginning."""
    begins = any(line.message.startswith(_FIRST_LINES) and not line.is_klog for line in earlier)
    ends = any(FATAL.match(line.message) or SUCCESS.match(line.message) for line in later)
    return not begins and not ends and later[0].command is None


def default_kubeadm_run(runs: list[Run]) -> int:
    """The last install, unless it only tripped over what the failed one before it left behind."""
    installs = [at for at, run in enumerate(runs) if is_install(run)]
    index = installs[-1] if installs else len(runs) - 1
    while index and runs[index - 1].status == "failed" and runs[index - 1].info.command == runs[index].info.command:
        error = runs[index].tasks[-1].results[0].error
        if not error or not _LEFTOVERS.search(error.message):
            break
        index -= 1
    return index


def nested_activities(error: TaskError) -> list[Activity]:
    """A result keeps the two streams apart, so their order is lost. With -v, stderr has the phases and the times."""
    if not any(SIGNS.search(text) for text in (error.stdout, error.stderr)):
        return []
    lines = read_lines(f"{error.stdout}\n\n{error.stderr}".split("\n"))
    closing = mark_levels(lines)
    stdout_end = error.stdout.count("\n") + 1
    use_stderr = is_verbose(lines) or not error.stdout.strip()
    ordered = [line for line in lines if (line.number > stdout_end) == use_stderr]
    return activities_of(split_phases(ordered, closing, _command_of(lines)), lines, "")


def _starts_command(line: Line, before: list[Line]) -> bool:
    if line.command is not None:
        return bool(line.command)
    if not line.message.startswith(_FIRST_LINES) or line.is_klog:
        return False
    # An init ends with the join command to run next, some twenty lines after its last word.
    return any(
        SUCCESS.match(last.message) or FAILED_PHASE.search(last.message) or last.message.startswith(STACK_HINT)
        for last in before[-60:]
    )


def _read_command(lines: list[Line], file: str) -> Run | None:
    if not any(SIGNS.match(line.message) for line in lines) and not _COMMAND.search(lines[0].command or ""):
        return None
    closing = mark_levels(lines)
    command, host = _command_of(lines), _host_of(lines)
    phases = split_phases(lines, closing, command)
    if not phases:
        return None
    run = Run(RunInfo(installer="kubeadm", command=command), started=phases[0].started, ended=phases[-1].ended)
    if version := next((found[1] for line in lines if (found := _VERSION.match(line.message))), None):
        run.info.versions["kubernetes"] = version
    for phase in phases:
        task = step_task(phase.name, phase.lines[0], file, host)
        task.started, task.ended = phase.started, phase.ended
        run.tasks.append(task)
    _settle_end(run, phases[-1], lines, closing)
    run.activities = activities_of(phases, lines, file)
    for activity in run.activities:
        activity.host = host or None
    if run.started is None:
        run.notes.append("Timing is unavailable: kubeadm prints times only with -v=5 or more.")
    if closing:
        run.tasks[-1].line = min(run.tasks[-1].line, closing[0].number)
    finish_run(run, sorted(lines, key=lambda line: line.number), file, host)
    return run


def _settle_end(run: Run, last: Phase, lines: list[Line], closing: list[Line]) -> None:
    result = run.tasks[-1].results[0]
    if any(SUCCESS.match(line.message) and (not closing or line.number > closing[-1].number) for line in lines):
        run.status = "ok"
        return
    complaints = [line for line in last.lines if _is_complaint(line)]
    interrupted = any(line.message.startswith("^C") or line.message.endswith("^C") for line in lines[-5:])
    repeats = max(Counter(line.message for line in complaints).values(), default=0)
    if not closing and repeats < (1 if interrupted else 2):
        run.status, result.outcome = "incomplete", Outcome.RUNNING
        return
    if not closing:
        run.notes.append("kubeadm printed no closing error: the output ends while it repeats a try that fails.")
    closing = sorted(closing, key=lambda line: not FAILED_PHASE.search(line.message))
    said = [line for line in closing if line.level >= Level.ERROR] + complaints or closing
    run.status, result.outcome, result.line = "failed", Outcome.FAILED, said[0].number
    result.error = error_from(said)


def _is_complaint(line: Line) -> bool:
    if line.is_klog:
        return line.level >= Level.WARNING and line.message.startswith("[") and "WARNING" not in line.message
    return line.level is Level.ERROR


def _command_of(lines: list[Line]) -> str:
    if lines and (found := _COMMAND.search(lines[0].command or "")):
        return found[1]
    for sign, command in _COMMAND_SIGNS:
        if any(line.message.startswith(sign) for line in lines):
            return command
    return ""


def _host_of(lines: list[Line]) -> str:
    named = (found[found.lastindex or 0] for line in lines if (found := _NODE_NAME.search(line.message)))
    return next((line.host for line in lines if line.host), "") or next(named, "")
