"""Reads pod logs and plain log files, with the files that they were rotated to."""

import fnmatch
import glob
import gzip
import os
import re
import stat
import zlib
from itertools import islice
from typing import IO, Any, Dict, Iterable, Iterator, List, Optional, Pattern, Tuple

from .cap import cap
from .source import GAP, MAX_LINE_BYTES, Record, Request, Source, shorten
from .timestamps import timestamp_of

POD_LOGS = "var/log/pods"
_POD_FILE = re.compile(r"(\d+\.log)(\.\d{8}-\d{6})?(\.gz)?$")
_ROTATION = re.compile(r"(?:\.\d{1,3}|[-.]\d{8}(?:-?\d{2,6})?)(?:\.gz)?$")
_LINES_OF_A_START = 300
_BYTES_OF_AN_END = 256 * 1024
_READ_ERRORS = (OSError, EOFError, zlib.error)
# File times are coarser than the timestamps in the file.
_MTIME_SLACK = 2


def read_pods(request: Request, patterns: List[str]) -> Iterator[Source]:
    """One source for each start of each container, in the pods whose directory name matches."""
    top = os.path.join(request.root, POD_LOGS)
    try:
        pods = [pod for pod in sorted(os.listdir(top)) if any(fnmatch.fnmatchcase(pod, each) for each in patterns)]
    except FileNotFoundError:
        return
    except OSError as error:
        yield Source("pods", None, problem=f"/{POD_LOGS}: {error.strerror}")
        return
    for pod in pods:
        try:
            for container in sorted(os.listdir(os.path.join(top, pod))):
                if os.path.isdir(os.path.join(top, pod, container)):
                    yield from _read_container(request, pod, container)
        except FileNotFoundError:
            continue  # the kubelet removed it meanwhile
        except OSError as error:
            yield Source("pods", None, problem=f"/{POD_LOGS}/{pod}: {error.strerror}")


def read_plain(request: Request, pattern: str, only: Optional[Pattern[bytes]] = None) -> List[Source]:
    """One source for each file that matches. `only` picks lines from a file that many programs share."""
    paths = set(glob.glob(os.path.join(glob.escape(request.root), pattern.lstrip("/"))))
    sources = []
    for path in sorted(paths):
        if os.path.isdir(path) or (_ROTATION.search(path) and _ROTATION.sub("", path) in paths):
            continue
        name = re.sub(r"\.log$", "", os.path.basename(path))
        source = Source(name, "files/" + re.sub(r"\.gz$", "", os.path.relpath(path, request.root)))
        rotated = [each for each in glob.glob(glob.escape(path) + "?*") if _ROTATION.match(each, len(path))]
        files = [*sorted(_without_twins(rotated), key=_modified), path]
        lines = _timestamped_lines(request, _written_since(files, request.since), source, undated=True)
        chosen = (pair for pair in lines if only is None or pair[1] is GAP or only.search(pair[1].text))
        source.records = cap(_in_window(request, chosen, lines_before=0), request.max_bytes)
        sources.append(source)
    return sources


def _read_container(request: Request, pod: str, container: str) -> List[Source]:
    directory = os.path.join(request.root, POD_LOGS, pod, container)
    starts: Dict[str, List[str]] = {}
    # The live file has no date in its name, and is the newest.
    for name in sorted(_without_twins(os.listdir(directory)), key=lambda name: (name.endswith(".log"), name)):
        found = _POD_FILE.match(name)
        if found:
            starts.setdefault(found.group(1), []).append(os.path.join(directory, name))
    names = sorted(starts, key=lambda name: int(name.split(".")[0]))
    sources = []
    for name in names:
        source = Source(container, "/".join(["pods", pod, container, name]))
        files = _written_since(starts[name], request.since)
        reach_back = request.reach_back and (bool(files) or name == names[-1])
        lines = _timestamped_lines(request, starts[name] if reach_back else files, source, undated=False)
        source.records = cap(_in_window(request, lines, _LINES_OF_A_START if reach_back else 0), request.max_bytes)
        sources.append(source)
    if names and request.reach_back and names[0] != "0.log" and not any(source.records for source in sources):
        # A crash loop has outlived the run and the kubelet has deleted its logs. The next start shows the same crash.
        lines = _timestamped_lines(request, starts[names[0]], sources[0], undated=False)
        sources[0].records = cap((record for _, record in islice(lines, _LINES_OF_A_START)), request.max_bytes)
    return [source for source in sources if source.records or source.problem] or sources[-1:]


def _without_twins(names: List[str]) -> List[str]:
    """While a file is being compressed, it exists twice."""
    return [name for name in names if name + ".gz" not in names]


def _modified(path: str) -> float:
    try:
        return os.stat(path).st_mtime
    except OSError:
        return float("inf")  # so that it is tried, and the reason reported


def _written_since(paths: List[str], since: float) -> List[str]:
    return [path for path in paths if _modified(path) >= since - _MTIME_SLACK]


def _in_window(
    request: Request, lines: Iterable[Tuple[Optional[float], Record]], lines_before: int
) -> Iterator[Record]:
    early = 0
    for timestamp, record in lines:
        if timestamp is None or request.since <= timestamp <= request.until:
            yield record
        elif timestamp < request.since and lines_before:
            early += 1
            if early <= lines_before + 1:
                yield record if early <= lines_before else GAP


def _timestamped_lines(
    request: Request, paths: List[str], source: Source, undated: bool
) -> Iterator[Tuple[Optional[float], Record]]:
    """A line with no timestamp takes that of the line before. `undated` allows lines before the first timestamp."""
    for path in paths:
        timestamp = None
        try:
            written_by = os.stat(path).st_mtime
            for record in _lines(request, path, source, whole_only=not undated):
                if record is GAP:
                    yield None, GAP
                    continue
                timestamp = timestamp_of(record.text, written_by) or timestamp
                if undated or timestamp is not None:
                    yield timestamp, record
        except _READ_ERRORS as error:
            source.problem = f"{os.path.basename(path)}: {getattr(error, 'strerror', None) or error}"


def _lines(request: Request, path: str, source: Source, whole_only: bool) -> Iterator[Record]:
    # Without O_NONBLOCK, opening a named pipe would wait for ever.
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as plain:
        status = os.fstat(plain.fileno())
        if not stat.S_ISREG(status.st_mode):
            raise OSError("not a regular file")
        compressed = path.endswith(".gz")
        stream: Any = gzip.GzipFile(fileobj=plain) if compressed else plain
        stop_at = request.seconds_left() / 2
        for count, record in enumerate(_split(stream, whole_only), 1):
            yield record
            if count % 1000 == 0 and request.seconds_left() < max(stop_at, 0):
                if not compressed and status.st_size - plain.tell() <= _BYTES_OF_AN_END:
                    continue
                source.problem = "there was no time to read all of it"
                yield GAP
                if not compressed:
                    plain.seek(status.st_size - _BYTES_OF_AN_END)
                    yield from islice(_split(plain, whole_only), 1, None)
                return


def _split(stream: IO[bytes], whole_only: bool) -> Iterator[Record]:
    while True:
        line = rest = stream.readline(MAX_LINE_BYTES + 2)
        while len(rest) > MAX_LINE_BYTES + 1 and not rest.endswith(b"\n"):
            rest = stream.readline(MAX_LINE_BYTES + 2)
        # A runtime ends every line, so one without an end is still being written.
        if not line or (whole_only and not rest.endswith(b"\n")):
            return
        yield Record(shorten(line.rstrip(b"\r\n")), False)
