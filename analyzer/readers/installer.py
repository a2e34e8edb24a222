"""Tells which installer wrote a text, and reads one of the runs in it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timezone

from ..errors import InputError
from ..model.run import Installer, Run
from ..regexes import regex
from .ansible.reader import Console, is_console
from .kops import nodeup
from .kops import reader as kops
from .kubeadm import reader as kubeadm
from .transcript import read_lines

# Most texts are node logs. This spares them a closer look.
_TOOL_WORDS = regex(
    r"\[(?:init|preflight|discovery|kubelet-|wait-control|api-check|control-plane-|check-etcd|upgrade|reset|config/"
    r"|ERROR )|kubeadm |kops |nodeup|error execution phase|stack trace of this error| done / |running task|VALIDATION"
    r"|Validating cluster|NEEDUPDATE|Cluster did not|Draining the node|not yet joined|kubectl context"
)


@dataclass(frozen=True, slots=True)
class _Runs:
    count: int
    default: int
    read: Callable[[int], Run]
    first_lines: Sequence[int | None]  # None for a command that installs nothing


def sniff_installer(lines: Sequence[str]) -> Installer | None:
    if is_console(lines):
        return "ansible"
    runs = _tool_runs(lines, "")
    return runs[0].info.installer if runs else None


def read_installer(lines: Sequence[str], file: str, pick: int | None = None) -> Run:
    return read_picked(lines, file, pick)[0]


def read_picked(lines: Sequence[str], file: str, pick: int | None) -> tuple[Run, range]:
    """`pick` counts from 1, as `list_runs` does. Also gives the numbers of the lines that are no other run's."""
    runs = _find_runs(lines, file)
    if not runs.count:
        raise InputError(f"{file} holds no output of Ansible, kubeadm or kops")
    if pick is not None and not 1 <= pick <= runs.count:
        raise InputError(f"{file} has no run {pick}: its runs go from 1 to {runs.count}")
    index = runs.default if pick is None else pick - 1
    run = runs.read(index)
    if runs.count > 1:
        which = "the last" if index == runs.count - 1 else f"run {index + 1}"
        run.notes.insert(
            0, f"{file} holds {runs.count} runs; this is {which}. See --pick-run list and --pick-run N for the others."
        )
    first = runs.first_lines[index] if any(runs.first_lines[:index]) else None
    following = next(filter(None, runs.first_lines[index + 1 :]), None) if pick else None
    return run, range(first or 1, following or len(lines) + 1)


def list_runs(lines: Sequence[str]) -> list[str]:
    runs = _find_runs(lines, "")
    return [_describe(runs.read(index)) for index in range(runs.count)]


def add_nested_activities(run: Run) -> None:
    """Adds what kubeadm spent its time on inside the run's failed tasks. Hosts that did alike are told once."""
    if run.info.installer != "ansible":
        return
    for task in run.tasks:
        told = set()
        for result in task.results:
            for activity in kubeadm.nested_activities(result.error) if result.error else ():
                if (activity.kind, activity.name) not in told:
                    told.add((activity.kind, activity.name))
                    activity.host = result.delegate or result.host or None
                    activity.file, activity.line = task.file, result.line
                    run.activities.append(activity)


def _find_runs(lines: Sequence[str], file: str) -> _Runs:
    if is_console(lines):
        console = Console(lines, file)
        return _Runs(console.count, console.default, console.read, console.first_lines)
    runs = _tool_runs(lines, file)
    is_kubeadm = bool(runs) and runs[0].info.installer == "kubeadm"
    default = kubeadm.default_kubeadm_run(runs) if is_kubeadm else len(runs) - 1
    first_lines = [run.tasks[0].line if is_kubeadm and kubeadm.is_install(run) else None for run in runs]
    return _Runs(len(runs), default, runs.__getitem__, first_lines)


def _tool_runs(lines: Sequence[str], file: str) -> list[Run]:
    if not any(_TOOL_WORDS.search(line) for line in lines):
        return []
    read = read_lines(lines)
    # What kops said on the operator's machine comes first: nodeup is then one node's part of the story.
    of_node = any(nodeup.is_nodeup(line) for line in read)
    if of_node and not any(kops.SIGNS.match(line.message) and not (line.is_klog or line.program) for line in read):
        return nodeup.read_nodeup(read, file)
    return kubeadm.read_kubeadm(read, file) or kops.read_kops(read, file)


def _describe(run: Run) -> str:
    parts = [f"line {run.tasks[0].line}"] if run.tasks else []
    if run.started is not None:
        local = datetime.fromtimestamp(max(0, run.started + (run.info.utc_offset or 0)), timezone.utc)
        parts.append(f"{local:%Y-%m-%d %H:%M:%S}" if run.info.installer == "ansible" else f"{local:%m-%d %H:%M:%S}")
    if run.info.command:
        parts.append(run.info.command)
    parts.append(run.status)
    failed = (task for task in run.tasks if any(r.outcome.value in ("failed", "unreachable") for r in task.results))
    if task := next(failed, None):
        parts[-1] += f" at {task.label}"
    return ", ".join(parts)
