"""Which kubespray the cluster was last run with: as --from says, as a recorded run shows, or by its Kubernetes."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..checkout.earlier import read_history
from ..errors import InputError
from ..knowledge.kubespray.route import known_ranges, series_with
from ..knowledge.kubespray.versions import Version
from ..model.cluster import Cluster
from ..model.planned import Collected, EarlierRelease, PlannedRun
from ..model.run import Run
from ..readers.trace.reader import read_trace
from ..readers.trace.summary import RunSummary, summarize
from ..rules.versions import running_minor
from ..store import TRACE_NAME, list_runs

_WHOLE_RUNS = ("cluster", "upgrade_cluster")
_RUNS_LOOKED_AT = 50


def earlier_release(collected: Collected, given: str | None, is_saved: bool) -> EarlierRelease | None:
    """None where the run is no move to another release. Today's recorded runs say nothing of a saved check."""
    planned_run = next(each for each in collected.planned if isinstance(each, PlannedRun))
    if given and not Version.parse(given):
        raise InputError(f"--from: {given} is no release of kubespray, such as 2.30 or v2.30.0")
    if not planned_run.checkout or not (release := Version.parse(planned_run.release or "")):
        return None
    cluster = Cluster(collected.run, collected.planned)
    is_upgrade = planned_run.playbook == "upgrade_cluster"
    having = series_with(running_minor(cluster) or 0, known_ranges())
    if given:
        found = EarlierRelease(given.strip().removeprefix("v"), "given")
    elif (is_upgrade or cluster.installed) and not is_saved and (recorded := _last_recorded(planned_run)):
        found = EarlierRelease(recorded, "recorded")
    elif is_upgrade:
        found = EarlierRelease(f"2.{having[0] if having else release.minor - 1}", "cluster" if having else "assumed")
    else:
        return None
    first = Version.parse(found.release)
    if not first or first >= release:
        return None
    unknown = range(max(max(known_ranges()) + 1, first.minor), release.minor + 1)
    return EarlierRelease(
        found.release, found.source, *read_history(Path(planned_run.checkout), found.release, unknown)
    )


def last_whole_run(collected: Collected) -> Run | None:
    """Of cluster.yml on every host, to predict a run's time by."""
    planned_run = next(each for each in collected.planned if isinstance(each, PlannedRun))
    for summary in _whole_runs(planned_run):
        if not (summary.info.limit or summary.info.skip_tags) and Path(summary.info.command).stem == "cluster":
            with (
                suppress(InputError, OSError),
                open(summary.path / TRACE_NAME, encoding="utf-8", errors="replace") as trace,
            ):
                return read_trace(trace, TRACE_NAME)
    return None


def _last_recorded(planned_run: PlannedRun) -> str | None:
    return next((each.info.versions.get("kubespray") for each in _whole_runs(planned_run)), None)


def _whole_runs(planned_run: PlannedRun) -> Iterator[RunSummary]:
    """Those that ended well, with this inventory, the latest first."""
    wanted = set(map(os.path.realpath, planned_run.inventory))
    for summary in map(summarize, reversed(list_runs()[-_RUNS_LOOKED_AT:])):
        info = summary.info
        is_whole = Path(info.command.partition(" ")[0]).stem.replace("-", "_") in _WHOLE_RUNS and not (
            info.tags or info.check_mode
        )
        inventory = {os.path.realpath(os.path.join(info.directory, each)) for each in info.inventory}
        if summary.status == "ok" and is_whole and inventory == wanted:
            yield summary
