"""Reads what an installer's output shows of the controller's zone and the nodes'."""

from __future__ import annotations

from ..model.run import Run
from .logs.clocks import InstallerClock
from .logs.timestamps import MINUTE, Clock
from .logs.zone_evidence import zone_between


def installer_clock(run: Run) -> InstallerClock:
    if run.started is None:
        return InstallerClock()
    if run.info.installer != "ansible":
        return InstallerClock(Clock.YEARLESS)
    if not run.info.recorded and run.info.utc_offset is None:
        return InstallerClock(Clock.LOCAL)
    return InstallerClock(Clock.ZONED, run.info.utc_offset, _host_offsets(run))


def _host_offsets(run: Run) -> dict[str, int]:
    """A command's result gives its end on the node's wall clock, and the task ends just after on the controller's."""
    offsets = {}
    for task in run.tasks:
        for result in task.results:
            if result.node_ended is not None and (ended := result.ended or task.ended):
                offset = zone_between(result.node_ended, ended, tolerance=3 * MINUTE)
                if offset is not None:
                    offsets[result.delegate or result.host] = offset
    return offsets
