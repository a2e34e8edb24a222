"""Tells kubeadm's lines apart: progress, warnings, errors, fixed advice and Go stacks."""

from __future__ import annotations

from typing import NamedTuple

from ...durations import GO_DURATION, go_seconds
from ...model.run import Level
from ...regexes import regex
from ..transcript import Line

TAG = regex(r"(?:error: )?\[([a-z][a-z/-]{2,40})\]:? ")
PREFLIGHT_CHECK = regex(r"\[(ERROR|WARNING) ([^\]]{1,200})\]: ")
FAILED_PHASE = regex(r"error execution phase ([\w/-]{1,80})")
SUCCESS = regex(
    r"Your Kubernetes \S+ has initialized successfully|This node has joined the cluster|Node join complete"
    r"|\[upgrade\S{0,20}\] (?:SUCCESS!|The (?:kubelet )?configuration for this node was successfully)"
    r"|The reset process does not|You can now apply the upgrade|Awesome, you're up-to-date"
)
# Lines that kubeadm prints only when it gives up.
FATAL = regex(
    r"(?:error: )?(?:error execution phase |(?:\[[a-z/-]{1,40}\] )?FATAL\b|\[preflight\] Some fatal errors)|error: "
    r"|Unfortunately, an error has occurred|couldn't initialize a Kubernetes cluster|unknown (?:flag|command)"
    r"|panic: |\[ERROR [^\]]{1,200}\]: "
)
STACK_HINT = "To see the stack trace of this error"
_STACK = regex(
    r"(?:k8s\.io|github\.com|golang\.org|sigs\.k8s\.io)/\S+$|(?:main|runtime)\.[\w.]+(?:\(.*\))?$"
    r"|\S+\.(?:go|s):\d+(?: \+0x\w+)?$|goroutine \d+ \["
)
_ADVICE = regex(
    r"This error is likely caused by|- The kubelet is |- No internet connection|- Either there is no internet"
    r"|If you are on a systemd-powered|- '|Additionally, a control plane|A control plane component may have"
    r"|To troubleshoot, list|Here is one example|Once you have found the failing|To see the stack trace"
    r"|\[preflight\] If you know what you are doing|To start using your cluster|Alternatively, if you are the root"
    r"|You should now deploy|Then you can join|Please note that|Run 'kubectl get nodes'|Please ensure that"
)
_TROUBLE = regex(
    r"\b(?:[Ff]ailed|FAILED|[Ee]rror\b|not healthy|isn't running|[Uu]nable to|[Cc]ould ?n[o']t|[Cc]annot|can not"
    r"|does not yet contain|[Ii]nvalid|timed out|deadline exceeded|not supported|only supports)"
)
_HEALTH = regex(
    rf"\[[a-z-]{{1,30}}\] (.{{1,80}}?) (?:is|are) (not )?healthy after "
    rf"(?:({GO_DURATION})|(\d{{1,9}}\.?\d{{0,9}}) seconds)"
)
_HEADING = regex(r"(?:Unfortunately, an error|\[preflight\] Some fatal errors).{0,60}:$")
_LONGEST_ERROR = 40  # lines


class Wait(NamedTuple):
    subject: str
    healthy: bool
    seconds: float


def stated_wait(line: Line) -> Wait | None:
    """kubeadm times its health checks itself, at any verbosity."""
    found = _HEALTH.match(line.message)
    if not found:
        return None
    return Wait(found[1], not found[2], go_seconds(found[3]) if found[3] else float(found[4]))


def mark_levels(lines: list[Line]) -> list[Line]:
    """Sets each line's level, and returns the lines of the closing error."""
    in_error = succeeded = False
    closing: dict[int, Line] = {}
    for index, line in enumerate(lines):
        if line.command is not None:
            in_error = False
            continue
        succeeded = succeeded or bool(SUCCESS.match(line.message))
        if line.level is Level.FATAL or (not line.is_klog and FATAL.match(line.message)):
            line.level = Level.INFO if _HEADING.match(line.message) else max(line.level, Level.ERROR)
            in_error = True
            closing[line.number] = line
            continue
        line.level = _level(line, lines[index - 1] if index else None, succeeded)
        if line.level is Level.UNMARKED and in_error and not line.follows_blank:
            line.level = Level.ERROR
            closing[line.number] = line
            continue
        in_error = False
        if not line.is_klog and (line.message.startswith(STACK_HINT) or _STACK.match(line.message)):
            closing |= _raise_lines_before(lines, index)
    if not closing and not succeeded:
        closing = _exit_error(lines)
    return [closing[number] for number in sorted(closing)]


def _level(line: Line, previous: Line | None, succeeded: bool) -> Level:
    message = line.message
    if line.is_klog:
        # kubeadm reports a failed try at discovery as information.
        is_trouble = line.level is Level.INFO and TAG.match(message) and _TROUBLE.search(message)
        return Level.WARNING if is_trouble else line.level
    if _ADVICE.match(message) or SUCCESS.match(message):
        return Level.INFO
    if _STACK.match(message):
        return Level.DEBUG
    if PREFLIGHT_CHECK.match(message) or "WARNING" in message[:60]:
        return Level.WARNING
    if TAG.match(message):
        return Level.ERROR if _TROUBLE.search(message) else Level.INFO
    if succeeded or message.startswith(("Static pod: ", "^C")):
        return Level.INFO
    is_dump = previous and (previous.is_klog or previous.level is Level.DEBUG) and previous.message.endswith((":", "<"))
    return Level.DEBUG if is_dump else Level.UNMARKED


def _raise_lines_before(lines: list[Line], index: int) -> dict[int, Line]:
    """An error outside any phase has no mark of its own, but its stack or the hint about it follows."""
    raised = {}
    for line in reversed(lines[max(0, index - _LONGEST_ERROR) : index]):
        is_tagged_error = line.level is Level.ERROR and line is lines[index - 1]
        if line.command is not None or not (line.level is Level.UNMARKED or is_tagged_error):
            break
        line.level = Level.ERROR
        raised[line.number] = line
        if line.follows_blank or is_tagged_error:
            break
    return raised


def _exit_error(lines: list[Line]) -> dict[int, Line]:
    """Old releases end on a bare error, directly after their last line of progress."""
    own = [at for at, line in enumerate(lines) if line.level is not Level.UNMARKED or "kubeadm" in (line.command or "")]
    for line in lines[own[-1] + 1 : own[-1] + 2] if own else ():
        if line.command is None and not line.follows_blank and _TROUBLE.search(line.message):
            line.level = Level.ERROR
            return {line.number: line}
    return {}
