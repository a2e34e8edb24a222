"""Picks the run that the report is about: a trace, or else the outermost installer's output."""

from __future__ import annotations

import math
import os
import shlex
from array import array
from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError
from ..inputs.sources import Source
from ..model.run import Coverage, LogStream, Run
from ..store import LOGS_NAME, TRACE_NAME, id_of, runs_dir
from .installer import add_nested_activities, read_installer, read_picked
from .logs.builder import RawStream
from .logs.parser import FileHints, ParsedLog
from .logs.timestamps import PLACEHOLDER_YEAR, Clock
from .logs.zones import in_year
from .sorting import InstallerOutput, SortedSources
from .trace.reader import read_trace
from .trace.thinning import ThinningReader

_INSTALLER_RANK = ("nodeup", "kops", "kubeadm", "ansible")  # each may run the one before


def read_main_run(
    kinds: SortedSources, pick: int | None, thin: bool = False
) -> tuple[Run, list[tuple[Source, FileHints, ParsedLog]]]:
    """Also returns what other installers printed, which then counts as node logs do."""
    if pick is not None and (kinds.traces or not kinds.outputs):
        raise InputError("--pick-run is for saved installer output that holds several runs, and none is being read")
    if kinds.traces:
        main, run = kinds.traces[0], _read_only_trace(kinds.traces, alone=not kinds.logs, thin=thin)
        add_nested_activities(run)
    elif kinds.outputs:
        chosen, run = _read_main_output(kinds.outputs, pick)
        main = chosen.source
    else:
        return Run(), []
    if not any(row.file == main.name for row in run.coverage):
        run.coverage.append(Coverage(None, "trace" if kinds.traces else "console", "read", main.name))
    side_logs = []
    for output in kinds.outputs:
        name = output.source.name
        if output.source is not main and output.installer == "ansible":
            run.notes.append(f"{name} is also Ansible's output; the report is on {main.name}.")
        elif output.source is not main:
            side = read_installer(output.lines, name)
            run.activities += side.activities
            streams = [_as_written(stream) for stream in side.streams if stream.lines]
            parsed = ParsedLog(streams, lines=len(output.lines))
            side_logs.append((output.source, FileHints(name, component=output.installer), parsed))
    return run, side_logs


def _read_only_trace(traces: Sequence[Source], alone: bool, thin: bool) -> Run:
    if len(traces) > 1:
        raise InputError(
            f"{traces[0].name} and {traces[1].name} are both traces: name one run, or compare two with spraylens diff"
        )
    run = read_trace(traces[0].lines(), traces[0].name, ThinningReader if thin else None)
    location = Path(traces[0].location)
    if location.name == TRACE_NAME and location.is_absolute():  # in a run directory, not in an archive
        directory = location.parent
        run.info.id = id_of(directory)
        stored = run.info.id and directory.parent == runs_dir().absolute()
        run.info.handle = run.info.id if stored else os.path.join(os.curdir, os.path.relpath(directory))
        if traces[0].named and alone and (directory / LOGS_NAME).is_dir():
            run.notes.append("The node logs beside the trace were not read. Name its directory to include them.")
        elif run.info.id and alone and run.hosts and not (directory / LOGS_NAME).exists():
            command = f"spraylens fetch {shlex.quote(run.info.handle)}"
            run.notes.append(f"The nodes' logs and state were not fetched. Get them with `{command}`.")
    return run


def _read_main_output(outputs: Sequence[InstallerOutput], pick: int | None) -> tuple[InstallerOutput, Run]:
    outermost = max((output.installer for output in outputs), key=_INSTALLER_RANK.index)
    read = [
        (output, *read_picked(output.lines, output.source.name, pick))
        for output in outputs
        if output.installer == outermost
    ]

    def weight(each: tuple[InstallerOutput, Run, range]) -> tuple[bool, float, float]:
        # Of several playbook runs the last counts; of an init and its joins, the one that failed.
        output, run, _ = each
        return outermost != "ansible" and run.status == "failed", run.started or 0, output.source.modified

    output, run, own_lines = max(read, key=weight)
    if output.paste.keep_only(own_lines):
        run.notes.append(f"The logs and state that {output.source.name} has with its other runs were passed over.")
    add_nested_activities(run)
    if output.joined:
        output.joined.cite_files(run)
    return output, run


def _as_written(stream: LogStream) -> RawStream:
    """These tools write klog, so the year that their reader gave the times means nothing."""
    raw = RawStream(stream)
    stream.times = array("d", (time if math.isnan(time) else in_year(time, PLACEHOLDER_YEAR) for time in stream.times))
    for row, time in enumerate(stream.times):
        clock = Clock.NONE if math.isnan(time) else Clock.YEARLESS
        if not raw.clocks or raw.clocks[-1][1] is not clock:
            raw.clocks.append((row, clock))
    return raw
