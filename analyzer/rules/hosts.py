"""A task's error, read against how the other hosts and the earlier tasks fared."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...plugins.plugin_utils.trace_file import CONTROLLER
from ..facts.records import LogEvent
from ..knowledge.signatures import conclude
from ..model.cluster import Cluster
from ..model.run import Outcome, Run
from ..regexes import regex
from .claims import Problem
from .rule import rule

_PYTHON = regex("python|interpreter", re.IGNORECASE)


@rule(LogEvent, Cluster)
def host_dropped_off(events: list[LogEvent], cluster: Cluster) -> Iterator[Problem]:
    lost = {name for name, host in cluster.run.hosts.items() if host.unreachable and _worked_before(cluster.run, name)}
    for seen in events if lost else ():
        silent = any(words in seen.text for words in ("connect to host", "Connection timed out during banner"))
        if seen.host in lost and seen.evidence.component is None and silent:
            yield Problem(seen, conclude("host-lost", seen.evidence.focus), inferred=True)


def _worked_before(run: Run, host: str) -> bool:
    """Many tasks end as ok without a connection, but few change something without one."""
    outcomes = [each.outcome for task in run.tasks for each in task.results if each.host == host and not each.delegate]
    return Outcome.UNREACHABLE in outcomes and outcomes.count(Outcome.CHANGED) > 1


@rule(LogEvent)
def task_ran_on_the_controller(events: list[LogEvent]) -> Iterator[Problem]:
    """What a task that is delegated to localhost finds lacking, no node lacks."""
    for seen in events:
        lacking = seen.match if seen.match and seen.match.signature.category == "node-prerequisite" else None
        if lacking and seen.delegate in CONTROLLER and seen.host not in CONTROLLER:
            name = "controller-python" if _PYTHON.search(seen.text) else "controller-lacks"
            meaning = conclude(name, lacking.focus, problem=lacking.summary("The controller"))
            yield Problem(seen, meaning, inferred=True, on_the_controller=True)
