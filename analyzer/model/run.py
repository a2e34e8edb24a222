"""The one model that every reader feeds and every check reads.

Times are seconds since the epoch on the controller's clock: readers correct zones and offsets once.
A `file` is relative to the run directory (or is the path the user gave), and a `line` counts from 1.
"""

from __future__ import annotations

import re
from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import Literal

from ...plugins.plugin_utils.checkout.records import FailedSource, Identity, Traced
from ...plugins.plugin_utils.settings.places import Places
from .cluster_state import ClusterState
from .launch import Launch
from .state import NodeState

Status = Literal["ok", "failed", "incomplete", "unknown"]
Installer = Literal["ansible", "kubeadm", "kops", "nodeup"]
CoverageState = Literal["read", "empty", "truncated", "unreachable", "not collected"]

ANSIBLE_ERROR = "(Ansible stopped with an error)"  # names the task that stands for such an error
UNNAMED = "(task name not shown)"  # the name of a task whose banner the input lacks


class Outcome(Enum):
    OK = "ok"
    CHANGED = "changed"
    SKIPPED = "skipped"
    FAILED = "failed"
    IGNORED = "ignored"
    RESCUED = "rescued"  # caught by a rescue section, which may itself fail
    UNREACHABLE = "unreachable"
    RUNNING = "running"  # started, and no end was recorded


@dataclass(slots=True)
class TaskError:
    """What a failed result, attempt or loop item said. The strings are decoded: real newlines, no JSON escapes."""

    message: str = ""
    stderr: str = ""
    stdout: str = ""
    rc: int | None = None
    censored: bool = False  # no_log hid the rest
    line: int = 0  # in the task's file
    attempt: int = 1  # which try of an `until` loop, where a printed result says
    url: str = ""  # what a failed download asked for
    command: str = ""  # as a console printed it; a trace never has it
    printed: tuple[tuple[int, str], ...] = ()  # the file's lines with their numbers, where the error has several
    file: str = ""  # in place of the task's, where each of a job's events is a file

    def line_of(self, text: str) -> int:
        """The line of the file at which this part of the error begins."""
        words = re.findall(r"\w+", text[:1000])[:30]
        for length in range(len(words) if self.printed else 0, 0, -1):
            # Quotes and escapes differ between what was printed and what it stands for.
            start = re.compile(r"(?:\W|\\[nrt])+".join(words[:length]))
            for number, printed in self.printed:
                if words[length - 1] in printed and start.search(printed):
                    return number
        return self.line


@dataclass(slots=True)
class Attempt:
    """One failed try of an `until` loop. A console log shows that it happened, and at -vvv also its error."""

    ended: float | None = None
    error: TaskError | None = None


@dataclass(slots=True)
class LoopItem:
    outcome: Outcome
    label: str = ""
    ended: float | None = None
    delegate: str | None = None
    error: TaskError | None = None


@dataclass(slots=True)
class HostResult:
    """One task on one host, once. A console log has no times for single hosts."""

    host: str  # "" where kubeadm or kops output does not name it
    outcome: Outcome
    queued: float | None = None
    started: float | None = None
    ended: float | None = None
    line: int = 0  # in the task's file
    delegate: str | None = None
    error: TaskError | None = None
    attempts: tuple[Attempt, ...] = ()
    items: tuple[LoopItem, ...] = ()
    changed_paths: tuple[str, ...] = ()
    node_seconds: float | None = None  # how long a command ran by the node's own account; the last attempt only
    node_ended: float | None = None  # a command's `end` on the node's (or delegate's) wall clock, read as if UTC

    @property
    def errors(self) -> list[TaskError]:
        """Its own, its attempts' and its items'."""
        own = [self.error, *(each.error for each in self.attempts), *(each.error for each in self.items)]
        return [error for error in own if error]


@dataclass(slots=True)
class Task:
    """One execution of a task or handler, or one phase of kubeadm or wave of kops."""

    name: str  # without the role prefix
    role: str | None = None  # as the run printed it, without a collection prefix
    role_chain: tuple[str, ...] = ()  # outermost first, ending in `role`
    play: str = ""
    module: str = ""  # without its collection: "template", "command"
    path: str = ""  # the playbook file and line that define it
    subject: str = ""  # tells like-named tasks apart, such as the file that a download fetches
    handler: bool = False
    hidden: bool = False  # a console showed only its timestamp, as it does for skipped tasks
    started: float | None = None
    ended: float | None = None
    results: list[HostResult] = field(default_factory=list)
    file: str = ""
    line: int = 0
    strategy: str = ""  # the play's: "linear", "free", "host_pinned"; empty where the input does not say
    throttle: int = 0  # at most this many hosts at once, whatever the forks; 0 for no limit
    source: FailedSource | None = None  # recorded for one of kubespray's tasks that failed

    @property
    def duration(self) -> float | None:
        return None if self.started is None or self.ended is None else self.ended - self.started

    @property
    def label(self) -> str:
        return f"{self.role} : {self.name}" if self.role else self.name


@dataclass(slots=True)
class Host:
    """An inventory host with Ansible's recap counts."""

    name: str
    ok: int = 0
    changed: int = 0
    failed: int = 0
    unreachable: int = 0
    skipped: int = 0
    rescued: int = 0
    ignored: int = 0
    groups: tuple[str, ...] = ()
    addresses: tuple[str, ...] = ()
    clock_offset: float | None = None  # the node's clock less the controller's
    clock_uncertainty: float | None = None
    time_zone: str | None = None


class Level(IntEnum):
    DEBUG = 0
    INFO = 1
    UNMARKED = 2  # bare text with no level of its own, as a process prints before it dies
    WARNING = 3
    ERROR = 4
    FATAL = 5


@dataclass(slots=True)
class LogMessage:
    """A distinct message, stored once however often it was logged.

    `text` is what the program said, less wrappers, timestamp, level and thread id. The lines of a multi-line value are
    joined with newlines. JSON logs become `message key=value ...` with every value whole.
    """

    level: Level
    text: str
    by_systemd: bool = False  # systemd wrote it about the unit: "Main process exited, ..."
    varies: bool = False  # it stands for rows that differ in times and ids: quote `LogStream.message_at`
    recurs: bool = False  # a pasted event, whose one row says that it keeps coming


@dataclass(slots=True)
class LogStream:
    """What one component on one host wrote to one file, as columns with one row for each record, in file order."""

    host: str | None
    component: str  # a unit or container name: kubelet, etcd, containerd, kernel, kube-apiserver, kubeadm, ...
    file: str
    messages: list[LogMessage] = field(default_factory=list)
    message_ids: array[int] = field(default_factory=lambda: array("I"))
    lines: array[int] = field(default_factory=lambda: array("I"))
    times: array[float] = field(default_factory=lambda: array("d"))  # NaN where no time is known
    container_restart: int | None = None  # the N of a pod's N.log
    times_trusted: bool = True  # False where a year or zone had to be guessed without evidence
    text_on_line: Callable[[int], str] | None = field(default=None, repr=False, compare=False)  # reads the file again
    _rows: list[array[int]] = field(default_factory=list, init=False, repr=False, compare=False)

    def rows_of(self, message_id: int) -> array[int]:
        """A message's rows in order: its first, its last and its count. One pass serves all messages."""
        if not self._rows:
            self._rows = [array("I") for _ in self.messages]
            add_to = [rows.append for rows in self._rows]
            for row, each in enumerate(self.message_ids):
                add_to[each](row)
        return self._rows[message_id]

    def message_at(self, row: int) -> LogMessage:
        """The record to quote for a row."""
        message = self.messages[self.message_ids[row]]
        if message.varies and self.text_on_line:
            return LogMessage(message.level, self.text_on_line(self.lines[row]), message.by_systemd)
        return message


@dataclass(slots=True)
class SlowRequest:
    """A request that kube-apiserver traced or audited as slow."""

    host: str | None
    name: str
    seconds: float
    etcd_seconds: float | None
    time: float | None
    file: str
    line: int
    text: str


@dataclass(slots=True)
class Activity:
    """Something kubeadm, kops or nodeup spent time on, alone or inside an Ansible task."""

    kind: Literal["phase", "image-pull", "wait", "poll", "wave", "retry", "unfinished"]
    tool: Installer
    name: str
    summary: str  # one sentence with the figures
    seconds: float | None = None
    count: int = 1
    host: str | None = None
    file: str = ""
    line: int = 0
    text: str = ""  # the line it starts at


@dataclass(slots=True)
class Coverage:
    host: str | None
    source: str  # a component, or "trace" or "console"
    state: CoverageState
    file: str | None = None
    lines: int = 0
    lines_not_understood: int = 0
    detail: str = ""


@dataclass(slots=True)
class RunInfo:
    """How the installer was started, as far as the input says."""

    id: str = ""
    handle: str = ""  # what names a trace's directory on a command line: its id, or its path
    cluster: str = ""  # what baselines and history are grouped by
    cluster_recorded: bool = False  # False where it had to be worked out from an older trace
    installer: Installer | None = None
    command: str = ""  # the playbook's name, or "init", "join", "update cluster"
    directory: str = ""  # where Ansible was run; a task's relative path starts there
    recorded: bool = False  # read from a trace, so that single hosts have times
    versions: dict[str, str] = field(default_factory=dict)  # ansible, python, kubespray, kubernetes, ...
    stated_release: str = ""  # the kubespray release, or its series, that the words around a paste give
    inventory: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    skip_tags: tuple[str, ...] = ()
    limit: str = ""
    forks: int | None = None
    pipelining: bool | None = None
    cpus: int | None = None  # how many the controller could use
    cpu_seconds: float | None = None  # what Ansible and its workers used of them during the run
    check_mode: bool = False
    exit_code: int | None = None
    interrupted: bool = False  # by Ctrl-C, a signal or a time limit
    aborted: bool = False  # a failure in its last play ends that for every host
    first_hosts: dict[str, str] = field(default_factory=dict)  # of each group
    launch: Launch | None = None  # None where the input does not hold the whole command line
    utc_offset: int | None = None  # the controller's zone in seconds east, where a console's timestamps name it


@dataclass(slots=True)
class Run:
    """An error before any play is a Task with no role whose one result has the host ""."""

    info: RunInfo = field(default_factory=RunInfo)
    status: Status = "unknown"
    started: float | None = None
    ended: float | None = None
    hosts: dict[str, Host] = field(default_factory=dict)
    tasks: list[Task] = field(default_factory=list)
    streams: list[LogStream] = field(default_factory=list)
    slow_requests: list[SlowRequest] = field(default_factory=list)
    activities: list[Activity] = field(default_factory=list)
    states: dict[str, NodeState] = field(default_factory=dict)  # by inventory host
    cluster: ClusterState | None = None  # None where neither the API nor etcd was asked
    settings: Places | None = None  # where the operator sets each variable
    traced: Traced | None = None  # which of those differ from kubespray's, and where they end up
    checkout: Identity | None = None  # the kubespray that a recorded run used
    coverage: list[Coverage] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # assumptions and limits that the report must state

    @property
    def duration(self) -> float | None:
        return None if self.started is None or self.ended is None else self.ended - self.started
