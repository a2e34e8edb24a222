"""Reads the trace that the callback writes, whole or as it grows. docs/reference/trace-format.md describes it."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import ClassVar

from ....plugins.plugin_utils.checkout.records import FailedSource, Identity, Traced, from_record
from ....plugins.plugin_utils.cluster_name import derived_name, naming_host
from ....plugins.plugin_utils.settings.places import Places
from ....plugins.plugin_utils.trace_file import TRACE_FORMAT
from ...errors import InputError
from ...model.run import Attempt, Host, HostResult, LoopItem, Outcome, Run, Status, Task, TaskError
from ...regexes import regex
from ...wording import duration
from ..launch import note_extra_var_names, note_next_playbook, note_wrapper
from . import events as fields
from .events import LATEST_TIME, Event
from .gaps import Gaps
from .recap import RECAP_KEYS, correct_rescues, count_results

_SIGNATURE = regex(rf'\ufeff?\s*\{{.{{0,4096}}?"format"\s*:\s*"{TRACE_FORMAT}"')
_OUTCOMES = {outcome.value: outcome for outcome in Outcome if outcome is not Outcome.RUNNING}
_PLAIN_EVENT_KEYS = 4  # event, t, task and host
_MALFORMED = (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError)
_KUBERNETES_BINARY = regex(r"kube(?:adm|let)-v?(\d+\.\d+\.\d+)-")
_SETTING_NAMES = {"kube_version": "kubernetes", "kube_network_plugin": "network_plugin"}
_EXIT_STOPPED = frozenset((99, 124, *range(129, 193)))  # by Ctrl-C, by timeout(1), by a signal
_EXIT_AFTER_RECAP = (0, 2)  # Ansible gives these only once it has been through the whole playbook

_decode = json.JSONDecoder().raw_decode


def is_trace(first_line: str) -> bool:
    return _SIGNATURE.match(first_line) is not None


def read_trace(lines: Iterable[str], file: str, kind: type[TraceReader] | None = None) -> Run:
    reader = (kind or TraceReader)(file)
    reader.feed_lines(lines)
    if not reader.header:
        raise InputError(f"{file} is empty: nothing was recorded")
    return reader.run()


@dataclass(slots=True)
class _Lane:
    """One host's latest result, which its retries, items and outcome all belong to."""

    name: str
    task: Task | None = None
    result: HostResult | None = None
    attempts: list[Attempt] = field(default_factory=list)
    items: list[LoopItem] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)
    has_parts: bool = False

    def store_parts(self) -> None:
        if self.result and self.has_parts:
            self.result.attempts = tuple(self.attempts)
            self.result.items = tuple(self.items)
            self.result.changed_paths = tuple(dict.fromkeys(self.paths))

    def close(self) -> None:
        self.store_parts()
        self.attempts, self.items, self.paths, self.has_parts = [], [], [], False


class TraceReader:
    """Feed it whole lines in order. `run()` may be called at any time; later lines update the same Run."""

    def __init__(self, file: str) -> None:
        self.header: Event = {}
        self.awaited_host = ""  # in an older trace, the host whose address will complete the cluster's name
        self._file = file
        self._run = Run()
        self._origin = 0.0
        self._line = 0
        self._latest = 0.0
        self._gaps = Gaps(file)
        self._exit_line = 0
        self._fatal: TaskError | None = None
        self._play = ""
        self._strategy = ""
        self._sources: dict[int, tuple[str, tuple[str, ...]]] = {}
        self._tasks: dict[int, Task] = {}
        self._lanes: dict[str, _Lane] = {}
        self._failures: dict[str, list[HostResult]] = {}
        self._ignored_changes: list[str] = []
        self._systems: dict[str, None] = {}
        self._has_recap = False
        self._exited: float | None = None

    def feed(self, line: str) -> None:
        self.feed_lines((line,))

    def feed_lines(self, lines: Iterable[str]) -> None:
        """Starts and plain results are nearly all of a trace, so they are handled here, without a call."""
        tasks, lanes, gaps, running = self._tasks, self._lanes, self._gaps, Outcome.RUNNING
        for number, line in enumerate(lines, self._line + 1):
            self._line = number
            if not self.header:
                self._read_header(line)
                continue
            try:
                event = _decode(line)[0]
                kind = event["event"]
                outcome = _OUTCOMES.get(kind)
                if outcome is None and kind != "start":
                    self._read_other(kind, event)
                    continue
                elapsed = event["t"]
                if not 0 <= elapsed < LATEST_TIME:
                    raise ValueError("t is not a time")
                now = self._latest = self._origin + elapsed
                task = tasks[event["task"]]
                lane = lanes.get(event["host"]) or self._lane(event)
                if outcome is None:
                    if lane.has_parts:
                        lane.close()
                    if gaps.last_line:
                        self._drop_if_lost(lane)
                    queued = self._time(event, "queued") if "queued" in event else task.started
                    lane.task = task
                    lane.result = result = HostResult(lane.name, running, queued, now, None, number)
                    task.results.append(result)
                else:
                    result = lane.result if lane.task is task and lane.result else self._join(lane, task, now)
                    if len(event) > _PLAIN_EVENT_KEYS:
                        self._read_details(event, lane, result)
                    result.outcome = outcome
                    result.ended = now
                    result.line = number
                task.ended = now
            except _MALFORMED:
                if line.strip():
                    gaps.note_unreadable(number)

    def run(self) -> Run:
        run = self._run
        if not self.header:
            return run
        for lane in self._lanes.values():
            lane.store_parts()
        cut_short = self._is_cut_short()
        for lane in self._lanes.values():
            if cut_short and lane.task and lane.result:
                self._gaps.drop_unended(lane.task, lane.result)
            elif self._has_recap:
                self._drop_if_lost(lane)
        if self._has_recap:
            for name, failures in self._failures.items():
                correct_rescues(failures, run.hosts[name])
        else:
            count_results(run, self._ignored_changes)
        run.status = self._status()
        run.info.interrupted = run.status == "incomplete" and run.info.exit_code in _EXIT_STOPPED
        run.ended = self._latest if self._has_recap else max(self._latest, self._exited or 0)
        if not (self._has_recap or cut_short):
            for lane in self._lanes.values():
                if lane.task and lane.result and lane.result.outcome is Outcome.RUNNING:
                    lane.task.ended = run.ended
        if self._systems:
            run.info.versions["node_os"] = ", ".join(self._systems)
        run.notes = self._notes()
        return run

    def _status(self) -> Status:
        code = self._run.info.exit_code
        if self._has_recap:
            # The recap still counts a failure that `meta: clear_host_errors` forgave; the exit code does not.
            failed = code if code is not None else any(h.failed or h.unreachable for h in self._run.hosts.values())
            return "failed" if failed else "ok"
        if code is None or code < 0 or code in _EXIT_STOPPED:
            return "incomplete"
        return "failed" if code else "ok"

    def _is_cut_short(self) -> bool:
        """Whether the recording ended before the run did. A kill tears no line, since each is one write."""
        if self._has_recap:
            return False
        last_recorded = self._exit_line - 1 if self._exit_line else self._line
        torn = self._gaps.last_line >= max(last_recorded, 1)
        return torn or (self._run.info.exit_code in _EXIT_AFTER_RECAP and not self._fatal)

    def _drop_if_lost(self, lane: _Lane) -> None:
        """For a host that has gone on, though a line since its start could not be read."""
        if lane.task and lane.result and lane.result.line < self._gaps.last_line:
            self._gaps.drop_unended(lane.task, lane.result)

    def _notes(self) -> list[str]:
        notes, code = self._gaps.notes(), self._run.info.exit_code
        if code is not None and not self._run.tasks and not self._has_recap:
            notes.append(f"Only the exit code, {code}, was recorded. Ansible's own output says more.")
        elif self._is_cut_short():
            ending = "How the run ended is not known" if code is None else f"Ansible exited with code {code}"
            notes.append(
                f"The recording ends {duration(self._latest - self._origin)} into the run, as when a disk fills "
                f"or a copy is cut short. {ending}; its own output shows what came later."
            )
        elif code is not None and not self._has_recap and not self._fatal:
            notes.append(f"Ansible exited with code {code}, and the trace has no recap.")
        return notes

    def _time(self, event: Event, key: str = "t") -> float:
        return self._origin + fields.seconds(event, key)

    def _host(self, name: str) -> Host:
        return self._run.hosts.setdefault(name, Host(name))

    def _lane(self, event: Event) -> _Lane:
        name = event["host"]
        if name not in self._lanes:
            self._lanes[name] = _Lane(self._host(fields.text(event, "host")).name)
        return self._lanes[name]

    def _join(self, lane: _Lane, task: Task, now: float) -> HostResult:
        """A result with no start, as of a skipped meta task."""
        lane.close()
        self._drop_if_lost(lane)
        lane.task = task
        lane.result = HostResult(lane.name, Outcome.RUNNING, task.started, now, line=self._line)
        task.results.append(lane.result)
        return lane.result

    def _read_header(self, line: str) -> None:
        header = fields.read_header(line, self._file)
        try:
            self._run.info = fields.run_info(header)
            self._run.started = self._origin = self._latest = fields.seconds(header, "time")
        except _MALFORMED as error:
            raise InputError(f"{self._file}: line 1 is damaged ({error})") from error
        self.header = header

    def _read_other(self, kind: str, event: Event) -> None:
        if "t" in event:
            self._latest = self._time(event)
        if kind in self._HANDLERS:  # a later release may add kinds of event without a new format version
            self._HANDLERS[kind](self, event)

    def _refuse_second_run(self, event: Event) -> None:
        raise InputError(f"{self._file}: a second run begins at line {self._line}; give one trace at a time")

    def _read_playbook(self, event: Event) -> None:
        self._has_recap = False
        self._run.info.command += " " + fields.text(event, "path").rpartition("/")[2]
        note_next_playbook(self._run, fields.text(event, "path"))

    def _read_inventory(self, event: Event) -> None:
        if "kubespray" in event:
            self._run.info.versions.setdefault("kubespray", fields.text(event, "kubespray"))
        note_extra_var_names(self._run, fields.texts(event, "extra_vars"))
        inventory = event.get("groups", {})
        members: dict[str, list[str]] = {}
        for group in inventory:
            for name in fields.texts(inventory, group):
                members.setdefault(name, []).append(group)
                self._run.info.first_hosts.setdefault(group, name)
        for name, groups in members.items():
            self._host(name).groups = tuple(group for group in groups if group != "all")
        info = self._run.info
        if not info.cluster_recorded and "cluster" in event:
            info.cluster, info.cluster_recorded = fields.text(event, "cluster"), True
        elif not info.cluster_recorded:
            info.cluster = self.awaited_host = naming_host(inventory)

    def _read_settings(self, event: Event) -> None:
        self._run.settings = Places.from_record(event)

    def _read_checkout(self, event: Event) -> None:
        self._run.checkout = from_record(Identity, event)

    def _read_task_source(self, event: Event) -> None:
        self._tasks[event["task"]].source = from_record(FailedSource, event)

    def _read_traced(self, event: Event) -> None:
        if traced := from_record(Traced, event):
            self._run.traced = (self._run.traced or Traced()).merged(traced)

    def _read_host(self, event: Event) -> None:
        host = self._host(self._lane(event).name)
        addresses = (*host.addresses, *fields.texts(event, "addresses"), fields.text(event, "default_address"))
        host.addresses = tuple(dict.fromkeys(filter(None, addresses)))
        info = self._run.info
        if host.name == self.awaited_host:
            info.cluster, self.awaited_host = derived_name(host.name, fields.texts(event, "addresses")), ""
        if isinstance(event.get("pipelining"), bool):
            info.pipelining = event["pipelining"] and info.pipelining is not False
        for name, value in fields.text_mapping(event, "settings").items():
            info.versions.setdefault(_SETTING_NAMES.get(name, name), value)
        if fields.text(event, "os"):
            self._systems[event["os"]] = None

    def _read_play(self, event: Event) -> None:
        self._play = fields.text(event, "name")
        self._strategy = fields.text(event, "strategy")
        self._run.info.aborted = event.get("any_errors_fatal") is True

    def _read_source(self, event: Event) -> None:
        self._sources[event["source"]] = (fields.text(event, "file"), fields.texts(event, "roles"))

    def _read_task(self, event: Event) -> None:
        file, roles = self._sources.get(event.get("source", 0), ("", ()))
        started = self._time(event)
        task = Task(
            name=fields.text(event, "name"),
            role=roles[-1] if roles else None,
            role_chain=roles,
            play=self._play,
            module=fields.text(event, "module"),
            path=f"{file}:{fields.count(event, 'line')}" if file else "",
            subject=fields.text(event, "subject"),
            handler=event.get("handler") is True,
            started=started,
            ended=started,
            file=self._file,
            line=self._line,
            strategy=self._strategy,
            throttle=fields.count(event, "throttle"),
        )
        self._tasks[event["task"]] = task
        self._run.tasks.append(task)
        binary = _KUBERNETES_BINARY.match(task.subject)
        if binary:
            self._run.info.versions.setdefault("kubernetes", binary[1])

    def _read_details(self, event: Event, lane: _Lane, result: HostResult) -> None:
        result.error = fields.task_error(event, self._line)
        if "node_s" in event:
            result.node_seconds = fields.seconds(event, "node_s")
        self._read_target(event, lane, result)
        if event["event"] in ("failed", "rescued"):
            self._failures.setdefault(lane.name, []).append(result)
        elif event.get("changed") is True:
            self._ignored_changes.append(lane.name)

    def _read_target(self, event: Event, lane: _Lane, result: HostResult) -> None:
        """Where the work was done and what it was done to."""
        if "delegate" in event:
            result.delegate = fields.text(event, "delegate")
        if "path" in event:
            lane.paths.append(fields.text(event, "path"))
            lane.has_parts = True
        if "url" in event and lane.task and not lane.task.subject:
            lane.task.subject = fields.text(event, "url")

    def _open_result(self, event: Event) -> tuple[_Lane, HostResult]:
        lane, task, now = self._lane(event), self._tasks[event["task"]], self._time(event)
        result = lane.result if lane.task is task and lane.result else self._join(lane, task, now)
        lane.has_parts = True
        task.ended = now
        return lane, result

    def _read_retry(self, event: Event) -> None:
        lane, result = self._open_result(event)
        lane.attempts.append(Attempt(self._time(event), fields.task_error(event, self._line)))
        self._read_target(event, lane, result)

    def _read_item(self, event: Event) -> None:
        lane, _ = self._open_result(event)
        item = LoopItem(
            outcome=_OUTCOMES[event["outcome"]],
            label=fields.text(event, "label"),
            ended=self._time(event),
            delegate=fields.text(event, "delegate") or None,
            error=fields.task_error(event, self._line),
        )
        lane.items.append(item)
        if "path" in event:
            lane.paths.append(fields.text(event, "path"))

    def _read_recap(self, event: Event) -> None:
        counts = {name: [fields.count(own, key) for key in RECAP_KEYS] for name, own in event["hosts"].items()}
        for name, values in counts.items():
            for key, value in zip(RECAP_KEYS, values, strict=True):
                setattr(self._host(name), key, value)
        self._has_recap = True
        if "cpu_s" in event:
            self._run.info.cpu_seconds = fields.seconds(event, "cpu_s")

    def _read_exit(self, event: Event) -> None:
        if type(event["code"]) is not int:
            raise TypeError("code is not a number")
        self._exited = fields.seconds(event, "time")
        self._run.info.exit_code = event["code"]
        self._fatal = fields.task_error(event, self._line)
        self._exit_line = self._line
        note_wrapper(self._run, self.header)
        if self._fatal:
            self._run.tasks.append(fields.fatal_task(self._fatal, self._exited, self._play, self._file))

    # Bound methods would make a cycle, and a frozen cycle would keep the run and its logs for good.
    _HANDLERS: ClassVar[dict[str, Callable[[TraceReader, Event], None]]] = {
        "playbook": _read_playbook,
        "inventory": _read_inventory,
        "settings": _read_settings,
        "checkout": _read_checkout,
        "task_source": _read_task_source,
        "traced": _read_traced,
        "host": _read_host,
        "play": _read_play,
        "source": _read_source,
        "task": _read_task,
        "retry": _read_retry,
        "item": _read_item,
        "recap": _read_recap,
        "exit": _read_exit,
        "run": _refuse_second_run,
    }
