"""Works out what a run was meant to leave behind, from the roles that it ran on each host."""

from __future__ import annotations

from collections.abc import Iterable

from ..model.run import Outcome, Run, Task
from ..model.tasks import is_task, removal_tasks
from .records import Goal

_LEFT_TO_THE_USER = ("cni", "none")


def is_partial(run: Run) -> bool:
    return run.info.tags not in ((), ("all",)) or bool(run.info.skip_tags)


def goal_of(run: Run) -> Goal:
    def hosts_of(entry: str) -> frozenset[str]:
        return _hosts_that_ran(task for task in run.tasks if is_task(task, entry))

    plugins = {state.desired_state.network_plugin for state in run.states.values() if state.desired_state}
    nodes = run.cluster.nodes or () if run.cluster else ()
    # A node is Ready only with a pod network, so one that is shows that an earlier run installed it.
    had_network = any(node.ready for node in nodes)
    installs_network = not is_partial(run) or bool(hosts_of("network_install"))
    return Goal(
        finished=run.status == "ok",
        within=_hosts_that_ran(run.tasks) if run.info.limit else None,
        joined=hosts_of("joins"),
        upgraded=frozenset() if is_partial(run) else hosts_of("kubelet_install"),
        cleared=hosts_of("reset") | _hosts_that_ran(removal_tasks(run.tasks)),
        network=had_network or (installs_network and plugins.isdisjoint(_LEFT_TO_THE_USER)),
    )


def _hosts_that_ran(tasks: Iterable[Task]) -> frozenset[str]:
    return frozenset(each.host for task in tasks for each in task.results if each.outcome is not Outcome.SKIPPED)
