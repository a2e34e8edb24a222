"""What a console shows only in passing: a task's module, the file it downloads, the paths it changed."""

from __future__ import annotations

import math

from ...model.run import HostResult, Outcome, Task
from ...model.tasks import is_task
from ...regexes import regex
from ..logs.timestamps import HOUR, MINUTE, iso_timestamp
from .payload import Payload

_DELTA = regex(r"(\d{1,6}):(\d\d):(\d\d(?:\.\d{1,6})?)$")
# The first module whose keys a result has all of. `template` returns the same keys as `copy`.
_MODULE_KEYS = (
    ("get_url", {"url", "dest"}),
    ("uri", {"url", "status"}),
    ("unarchive", {"handler", "dest"}),
    ("copy", {"dest", "checksum"}),
    ("stat", {"stat"}),
    ("slurp", {"encoding", "source"}),
    ("apt", {"cache_updated"}),
    ("systemd", {"name", "status"}),
    ("assert", {"assertion"}),
    ("file", {"path", "state", "mode"}),
)


def note_details(task: Task, result: HostResult, payload: Payload, outcome: Outcome) -> None:
    task.module = task.module or _module_of(payload)
    if found := _DELTA.match(_string(payload, "delta")):
        result.node_seconds = int(found[1]) * HOUR + int(found[2]) * MINUTE + float(found[3])
    ended = iso_timestamp(_string(payload, "end"))[1]
    if not math.isnan(ended):
        result.node_ended = ended
    path = _string(payload, "dest") or _string(payload, "path")
    if outcome is Outcome.CHANGED and path.startswith("/") and len(result.changed_paths) < 100:
        result.changed_paths += (path,)
    if not task.subject and is_task(task, "download_announced"):
        task.subject = _string(payload, "msg") if outcome is Outcome.OK else ""
    elif not task.subject and task.module == "get_url":
        task.subject = _string(payload, "url")


def name_downloads(tasks: list[Task]) -> None:
    """Kubespray prints what it will download some tasks before the one that does it, which has no_log."""
    subject = ""
    begun = False
    for task in tasks:
        if is_task(task, "download_announced"):
            subject, task.subject, begun = task.subject, "", "image" in task.name
        elif is_task(task, "file_download_start", "image_download_start"):
            subject, begun = "" if begun else subject, True
        elif is_task(task, "download_done"):
            task.subject = short_subject(task.subject or subject)


def short_subject(subject: str) -> str:
    return subject.partition("?")[0].rpartition("/")[2] if "://" in subject else subject


def _module_of(payload: Payload) -> str:
    if "cmd" in payload and "delta" in payload:
        return "shell" if isinstance(payload["cmd"], str) and not payload["cmd"].startswith("- ") else "command"
    return next((module for module, keys in _MODULE_KEYS if keys <= payload.keys()), "")


def _string(payload: Payload, key: str) -> str:
    value = payload.get(key)
    return value if isinstance(value, str) and value.isprintable() else ""
