"""Creates and appends to a trace. The command imports this too, so it does not import Ansible."""

from __future__ import annotations

import json
import os
import re
import time
from collections.abc import Mapping
from json.encoder import encode_basestring

TRACE_NAME = "trace.jsonl"
TRACE_FORMAT = "spraylens-trace"
TRACE_VERSION = 1
RUN_DIR_VARIABLE = "SPRAYLENS_RUN_DIR"
CONTROLLER = ("localhost", "127.0.0.1")  # as a result's host or delegate
_MOST_HELD = 32 * 1024 * 1024

_encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, allow_nan=False).encode


def new_run_id() -> str:
    """Sorts by time, and differs between runs that start in the same second."""
    return f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{os.urandom(3).hex()}"


def is_run_id(name: str) -> bool:
    return re.fullmatch(r"\d{8}-\d{6}(?:-[0-9a-f]{6})?", name) is not None


def make_run_directory(runs_dir: str) -> str:
    os.makedirs(runs_dir, mode=0o700, exist_ok=True)
    directory = os.path.join(runs_dir, new_run_id())
    os.mkdir(directory, mode=0o700)
    return directory


class TraceFile:
    """One unbuffered write for each event, so that a killed run loses nothing it had recorded."""

    def __init__(self, directory: str) -> None:
        self.path = os.path.join(directory, TRACE_NAME)
        self._descriptor = os.open(self.path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | os.O_APPEND, 0o600)
        self._started = round(time.time(), 3)
        self._elapsed = 0.0
        self._held = bytearray()

    def now(self) -> float:
        """Seconds since the trace began, by the wall clock that node logs are matched to, but never backwards."""
        self._elapsed = max(self._elapsed, round(time.time() - self._started, 3))
        return self._elapsed

    def write_header(self, details: Mapping[str, object]) -> None:
        self.write({**_header(self._started), **details})

    def write(self, event: Mapping[str, object]) -> None:
        self._append(_line(event))

    def write_for_host(self, event: str, task: int, host: str, fields: Mapping[str, object]) -> None:
        """Most events have no further fields, and skip the JSON encoder.

        Ansible forks for every result, so each page of memory that a callback touches afterwards is copied.
        """
        rest = "," + _encode(fields)[1:] if fields else "}"
        line = f'{{"event":"{event}","t":{self.now()},"task":{task},"host":{encode_basestring(host)}{rest}\n'
        self._append(line.encode("utf-8", "replace"))

    def flush(self) -> None:
        while self._held:
            del self._held[: os.write(self._descriptor, self._held)]

    def _append(self, line: bytes) -> None:
        """Events wait in memory while the disk is full, since an install that fills it often frees it again."""
        self._held += line
        try:
            self.flush()
        except OSError:
            if len(self._held) > _MOST_HELD:
                self._held.clear()
                raise

    def was_deleted(self) -> bool:
        return os.fstat(self._descriptor).st_nlink == 0


def append_exit_event(
    directory: str | os.PathLike[str],
    exit_code: int,
    started: float | None = None,
    details: Mapping[str, object] | None = None,
    error: str = "",
) -> None:
    """Adds Ansible's exit code. Where Ansible ended before it loaded the callback, the trace begins here."""
    path = os.path.join(directory, TRACE_NAME)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600)
    try:
        now = round(time.time(), 3)
        size = os.fstat(descriptor).st_size
        if size == 0:
            lead = _line({**_header(now if started is None else round(started, 3)), **(details or {})})
        else:
            lead = b"" if os.pread(descriptor, 1, size - 1) == b"\n" else b"\n"
        event = {"event": "exit", "time": now, "code": exit_code}
        _write_all(descriptor, lead + _line({**event, "error": {"msg": error}} if error else event))
    finally:
        os.close(descriptor)


def _header(started: float) -> dict[str, object]:
    return {"format": TRACE_FORMAT, "version": TRACE_VERSION, "event": "run", "time": started}


def _line(event: Mapping[str, object]) -> bytes:
    # Bytes that were not UTF-8 arrive as lone surrogates, which "replace" turns into question marks.
    return (_encode(event) + "\n").encode("utf-8", "replace")


def _write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]
