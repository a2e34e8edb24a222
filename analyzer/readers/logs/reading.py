"""Reads the files that may be node logs, on several cores when there is enough to read."""

from __future__ import annotations

import multiprocessing
import os
import re
import signal
from array import array
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from ...errors import InputError
from ...inputs.rereading import Bookmark, LineFinder, fingerprint
from ...inputs.sources import Source
from ...model.components import log_name
from ...regexes import regex
from . import components
from .builder import RawStream
from .hosts import host_folder
from .klog import SECOND, SOURCE
from .parser import FileHints, ParsedLog, text_of
from .repeats import LogReader
from .units import units_of_programs

SHAPED_BYTES = 1 << 20  # from this size on, a file keeps one message for each shape
BLOCK_CHARACTERS = 1 << 16  # small enough for the processor's cache, and to read again for one line
PARALLEL_BYTES = 12 << 20
MAX_WORKERS = 8
_KLOG_TEXT = regex(rf"[IWEF]{SECOND}\.\d{{3,9}} {{1,10}}\d{{1,10}} ({SOURCE}.{{0,400}})")
_RECORD_START = re.compile(rb"\n(?:[^\n]{0,300}?(?:\]:| F) )?[IWEF]\d{4} \d\d:\d\d:\d\d\.")
_FIRST_LINES = 300


class _Part(NamedTuple):
    file: int
    source: Source
    hints: FileHints
    start: int
    end: int | None


def hints_for(source: Source, head: str, fetched: bool = False) -> FileHints:
    """The folder of a fetched file is a host, whatever it is called."""
    if pod := components.pod_of(source.location):
        return FileHints(source.name, container=log_name(pod[0], pod[1]))
    path = PurePosixPath(source.location)
    hinted = components.named_in(path.name)
    if hinted is None and path.parent.name in components.KNOWN and not fetched:
        hinted = path.parent.name
    if hinted is None and path.suffix == ".log" and host_folder(source):
        hinted = path.stem  # in a host's folder, a log is named for its unit or container
    renamed = units_of_programs(head)
    # Both of kubespray's etcd units log under the name etcd.
    if hinted == "etcd-events" or ("etcd-events.service" in head and " etcd.service" not in head):
        renamed["etcd"] = "etcd-events"
    return FileHints(source.name, component=_first_sign(head) or hinted, renamed=renamed)


def _first_sign(head: str) -> str | None:
    """A component's first lines often say nothing of whose they are, so look a little ahead."""
    for line in head.lstrip().split("\n", _FIRST_LINES)[:-1]:
        found = _KLOG_TEXT.search(line, 0, 600)
        if found and "]: " not in line[: found.start()] and (component := components.of_klog_text(found[1])):
            return component
    return None


def read_logs(files: Sequence[tuple[Source, FileHints]], progress: Callable[[str], None] | None) -> list[ParsedLog]:
    parts = [part for index, (source, hints) in enumerate(files) for part in _parts(index, source, hints)]
    total = sum(source.size for source, _ in files)
    is_large = total >= PARALLEL_BYTES
    report = progress if progress and is_large else lambda _: None
    results: dict[int, ParsedLog] = {}
    done = 0
    report(f"reading {total >> 20:,} MB of logs")
    try:
        for part, parsed in zip(parts, _parse_in_parallel(parts) if is_large else map(_parse, parts), strict=True):
            if results.setdefault(part.file, parsed) is not parsed:
                _append(results[part.file], parsed)
            done += (part.end or part.source.size) - part.start
            report(f"read {done >> 20:,} of {total >> 20:,} MB of logs")
    finally:
        report("")
    for (source, _), parsed in zip(files, results.values(), strict=True):
        _allow_rereading(source, parsed)
    return list(results.values())


def _allow_rereading(source: Source, parsed: ParsedLog) -> None:
    streams = [raw.stream for raw in parsed.streams if any(message.varies for message in raw.stream.messages)]
    if streams:
        finder = LineFinder(source, parsed.bookmarks)
        for stream in streams:
            stream.text_on_line = lambda number: text_of(finder.line(number))


def _parts(index: int, source: Source, hints: FileHints) -> list[_Part]:
    """A large file is cut in two whatever the machine, so that its report is the same everywhere."""
    if source.size >= PARALLEL_BYTES and source.can_start_anywhere:
        with source.path.open("rb") as file:
            middle = file.seek(source.size // 2)
            nearby = file.read(1 << 18)
        found = _RECORD_START.search(nearby) or re.search(rb'\n(?=\{"|\d{4}-\S+ \S+ \S+\]: |... .. \d\d:)', nearby)
        if found:
            cut = middle + found.start() + 1
            return [_Part(index, source, hints, 0, cut), _Part(index, source, hints, cut, None)]
    return [_Part(index, source, hints, 0, None)]


def _parse(part: _Part) -> ParsedLog:
    reader = LogReader(part.hints, by_shape=part.source.size >= SHAPED_BYTES)
    bookmarks = []
    for place, block in part.source.placed_blocks(BLOCK_CHARACTERS, part.start, part.end):
        bookmarks.append(Bookmark(reader.lines + 1, place, fingerprint(block)))
        reader.read(block)
    return replace(reader.finish(), bookmarks=bookmarks)


def _parse_in_parallel(parts: Sequence[_Part]) -> Iterator[ParsedLog]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, len(parts), MAX_WORKERS)
    try:
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start_worker) if workers > 1 else None
    except (OSError, ValueError, NotImplementedError):  # a system without fork or semaphores
        pool = None
    if pool is None:
        yield from map(_parse, parts)
        return
    try:
        yield from pool.map(_parse, parts)
    except BrokenProcessPool as error:
        raise InputError("a process that read the logs was killed, perhaps for lack of memory") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback


def _append(whole: ParsedLog, rest: ParsedLog) -> None:
    raws = {(raw.stream.host, raw.stream.component): raw for raw in whole.streams}
    for raw in rest.streams:
        raw.stream.lines = array("I", map(whole.lines.__add__, raw.stream.lines))
        for _, request in raw.slow_requests:
            request.line += whole.lines
        if earlier := raws.get((raw.stream.host, raw.stream.component)):
            _append_stream(earlier, raw)
        else:
            whole.streams.append(raw)
    whole.bookmarks += [mark._replace(first_line=mark.first_line + whole.lines) for mark in rest.bookmarks]
    whole.lines += rest.lines
    whole.understood += rest.understood
    whole.not_understood += rest.not_understood
    whole.has_gap |= rest.has_gap


def _append_stream(whole: RawStream, rest: RawStream) -> None:
    stream, rows = whole.stream, len(whole.stream.lines)
    renumbered = [whole.table.id_of(rest.stream.messages[number], key) for key, number in rest.table.ids.items()]
    stream.message_ids.fromlist(list(map(renumbered.__getitem__, rest.stream.message_ids)))
    stream.lines += rest.stream.lines
    stream.times += rest.stream.times
    whole.clocks += [(rows + row, clock) for row, clock in rest.clocks if row or clock is not whole.clocks[-1][1]]
    whole.slow_requests += [(rows + row, request) for row, request in rest.slow_requests]
    whole.offsets += rest.offsets
    whole.dated = whole.dated or rest.dated
    whole.table.crowded += rest.table.crowded
