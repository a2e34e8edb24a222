"""Finds recorded runs in a directory. The command imports this too, so it does not import Ansible."""

from __future__ import annotations

import json
import os
import re
import time
from collections.abc import Callable
from datetime import datetime, timezone
from pathlib import Path

from .trace_file import TRACE_NAME

DEFAULT_RUNS_DIR = "~/.spraylens/runs"
_SECONDS_BEFORE = 300
_SECONDS_AFTER = 120
_SECONDS_WITHOUT_A_TRACE = 86400
_LONGEST_EVENT = 2 * 1024 * 1024
_TIMESTAMP_IN_ID = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)[-T_]?(\d\d)-?(\d\d)-?(\d\d)")


class RunError(Exception):
    """A run that cannot be found or used. The message says why."""


def runs_in(directory: Path) -> list[Path]:
    """Every run directory, oldest first."""
    if not directory.is_dir():
        return []
    return sorted((path for path in directory.iterdir() if _is_run(path)), key=_age)


def find_run(
    id_or_path: str | None,
    runs_dir: Callable[[], Path],
    cluster: Callable[[], str],
    name_of: Callable[[Path], str] | None = None,
) -> Path:
    """The directory for a path, a run id or the unique start of one. None means the cluster's latest run.

    `name_of` gives the cluster of a run whose user named none.
    """
    if id_or_path is None:
        runs, name = runs_in(runs_dir()), cluster().strip()
        if not runs:
            raise RunError(f"no recorded runs in {runs_dir()}; record one with: spraylens run -- ansible-playbook ...")
        latest = next((run for run in reversed(runs) if not name or _may_be_of(name, run, name_of)), None)
        if latest is None:
            raise RunError(f"no recorded run of the cluster {name} in {runs_dir()} (see spraylens runs)")
        return latest
    if os.path.isdir(id_or_path):
        return Path(id_or_path)
    if os.path.basename(id_or_path) == TRACE_NAME and os.path.isfile(id_or_path):
        return Path(id_or_path).parent
    matches = [run for run in runs_in(runs_dir()) if id_or_path and run.name.startswith(id_or_path)]
    matches = [run for run in matches if run.name == id_or_path] or matches
    if not matches:
        raise RunError(f"{id_or_path}: no such directory, and no run with that id in {runs_dir()}")
    if len(matches) > 1:
        raise RunError(f"{id_or_path}: {len(matches)} run ids start that way (see spraylens runs)")
    return matches[0]


def id_of(run: Path) -> str:
    """A directory that the user renamed has no id."""
    return run.name if _TIMESTAMP_IN_ID.match(run.name) else ""


def _may_be_of(cluster: str, run: Path, name_of: Callable[[Path], str] | None) -> bool:
    """A run that ended before it could say whose it was counts, lest a gate pass on the run before it."""
    try:
        with open(run / TRACE_NAME, "rb") as trace:
            header = dict(json.loads(trace.readline(_LONGEST_EVENT)))
    except FileNotFoundError:
        return False
    except (OSError, ValueError, TypeError):
        return True
    if "cluster" in header:
        return bool(header["cluster"] == cluster)
    return "playbook" not in header or (name_of is not None and name_of(run) == cluster)


def _is_run(path: Path) -> bool:
    try:
        return not path.name.startswith(".") and any(path.iterdir())
    except OSError:
        return False


def _age(run: Path) -> tuple[float, float, str]:
    """A later fetch changes a directory's own time, so the timestamp in the id comes first."""
    trace = run / TRACE_NAME
    modified = (trace if trace.exists() else run).stat().st_mtime
    if timestamp := _TIMESTAMP_IN_ID.match(run.name):
        try:
            started = datetime.strptime("".join(timestamp.groups()), "%Y%m%d%H%M%S").replace(tzinfo=timezone.utc)
        except ValueError:
            return modified, modified, run.name
        return started.timestamp(), modified, run.name
    return modified, modified, run.name


def log_window(run: Path) -> tuple[float, float | None]:
    """The times between which node logs belong to the run. There is no end while the trace has none."""
    try:
        with open(run / TRACE_NAME, "rb") as trace:
            first = trace.readline(_LONGEST_EVENT)
            trace.seek(max(0, trace.seek(0, os.SEEK_END) - _LONGEST_EVENT))
            last = trace.read().rstrip().rpartition(b"\n")[2]
    except FileNotFoundError:
        return time.time() - _SECONDS_WITHOUT_A_TRACE, None
    try:
        started = float(json.loads(first)["time"])
    except (ValueError, KeyError, TypeError) as error:
        raise RunError(f"{run / TRACE_NAME}: line 1 does not say when the run began") from error
    try:
        event = json.loads(last)
        ended = {"exit": event.get("time"), "recap": started + event.get("t", 0)}[event["event"]]
        return started - _SECONDS_BEFORE, ended + _SECONDS_AFTER
    except (ValueError, KeyError, TypeError, AttributeError):
        return started - _SECONDS_BEFORE, None
