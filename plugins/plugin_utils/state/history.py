"""What a run's trace says that bears on a look at one host."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..task_names import only_drains, pattern_of
from ..trace_file import CONTROLLER, TRACE_NAME

_HOST_EVENTS = ("start", "ok", "changed", "skipped", "retry", "failed", "rescued", "ignored", "unreachable")
_ROUTINE = re.compile(r'\{"event":"(?:start|ok|changed|skipped|item)","t":[\d.]+,"task":(\d+),')
_PULLING_MODULES = ("command", "shell")


@dataclass
class History:
    """An empty one stands for a run with no trace."""

    files: list[Path] = field(default_factory=list)  # the playbook, and one of the task files of kubespray's roles
    extra_vars: list[str] = field(default_factory=list)  # their names
    default_addresses: dict[str, str] = field(default_factory=dict)
    troubled: list[str] = field(default_factory=list)  # hosts that failed, or are in a task of a run that has no end
    removed: list[str] = field(default_factory=list)
    wanted_file: str | None = None  # by a download that failed or still runs on the host
    wanted_image: str | None = None
    succeeded_at: float | None = None


def read_history(run: Path, host: str) -> History:
    reader = _Reader(host)
    try:
        with open(run / TRACE_NAME, encoding="utf-8", errors="replace") as trace:
            for line in trace:
                reader.feed(line)
    except FileNotFoundError:
        pass
    return reader.history()


def _removes(roles: list[str]) -> bool:
    patterns = (pattern_of("removal"), pattern_of("removal_drain"))
    return any(pattern.search(f"{role} :") for role in roles for pattern in patterns) and not only_drains(roles)


class _Reader:
    def __init__(self, host: str) -> None:
        self._host = host
        self._history = History()
        self._header: dict[str, Any] = {}
        self._removal_sources: set[int] = set()
        self._tasks: dict[int, dict[str, Any]] = {}  # downloads, pulls, and the tasks of a removal
        self._unfinished: dict[str, dict[str, Any]] = {}  # each host's last event in a download or pull
        self._ended = False

    def feed(self, line: str) -> None:
        routine = _ROUTINE.match(line)
        if routine and int(routine[1]) not in self._tasks:
            return  # nearly every line, and each host's worker reads them all
        try:
            event = json.loads(line)
            if event["event"] in _HOST_EVENTS:
                self._host_event(event)
            else:
                self._other_event(event)
        except (ValueError, KeyError, TypeError, AttributeError):
            pass  # still being written, or damaged; the report names such a line

    def history(self) -> History:
        history = self._history
        for host, event in self._unfinished.items():
            task = self._tasks[event["task"]]
            if event.get("delegate", host) == self._host and task["module"] == "get_url":
                history.wanted_file = str(task["subject"])
            elif event.get("delegate", host) == self._host:
                history.wanted_image = str(task["subject"])
        if not self._ended and self._host not in history.troubled:
            history.troubled.append(self._host)  # a look at a run in progress is made because it waits
        return history

    def _host_event(self, event: dict[str, Any]) -> None:
        host, task = str(event["host"]), self._tasks.get(event["task"], {})
        if event["event"] in ("failed", "unreachable") and host not in self._history.troubled:
            self._history.troubled.append(host)
        if task.get("source") in self._removal_sources:
            self._history.removed += [host] * (host not in self._history.removed)
        elif task and event["event"] in ("start", "retry", "failed"):
            earlier = self._unfinished.get(host, {}) if event["event"] != "start" else {}
            self._unfinished[host] = {**earlier, **event}
            if event.get("delegate") in CONTROLLER:
                del self._unfinished[host]["delegate"]  # the host's own look then probes from the controller
        elif task:
            self._unfinished.pop(host, None)

    def _other_event(self, event: dict[str, Any]) -> None:
        kind, history = event["event"], self._history
        if kind == "run":
            self._header = event
            history.files.append(Path(event["playbook"]))
        elif kind == "inventory":
            history.extra_vars = list(event.get("extra_vars", ()))
        elif kind == "host" and "default_address" in event:
            history.default_addresses[event["host"]] = str(event["default_address"])
        elif kind == "source":
            if len(history.files) == 1 and re.search(r"(?:^|/)roles/(?:download|etcd|kubernetes)/", event["file"]):
                history.files.append(Path(self._header["cwd"], event["file"]))
            if _removes(event.get("roles", ())):
                self._removal_sources.add(event["source"])
        elif kind == "task":
            fetches = "subject" in event and event["module"] in ("get_url", *_PULLING_MODULES)
            is_image = re.search("[:@]", event.get("subject", "")) is not None
            if event["source"] in self._removal_sources or (fetches and is_image == (event["module"] != "get_url")):
                self._tasks[event["task"]] = event
        elif kind == "recap":
            self._ended = True
            clean = not any(counts.get("failed") or counts.get("unreachable") for counts in event["hosts"].values())
            history.succeeded_at = self._header["time"] + event["t"] if clean else None
