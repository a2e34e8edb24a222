"""The course that a run took: which playbook it was, its marker tasks, and the part that each host plays."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from pathlib import PurePosixPath

from ..facts.release import release_of
from ..knowledge.kubespray.versions import Span
from ..knowledge.recovery import Playbook, recovery_knowledge
from ..model.cluster import Cluster
from ..model.cluster_state import KubeNode
from ..model.run import HostResult, Outcome, Run, Task
from ..model.tasks import is_task, removal_tasks

RAN = (Outcome.OK, Outcome.CHANGED)
PASSED = (*RAN, Outcome.SKIPPED)
STOPPED = (Outcome.FAILED, Outcome.RESCUED, Outcome.UNREACHABLE, Outcome.RUNNING)
_UNKNOWN_PLAYBOOK = Playbook("other")


def course_of(run: Run) -> Course | None:
    """None for a run that has left nothing to resume or to finish: another installer's, or one in check mode."""
    return Course(run) if run.info.installer == "ansible" and not run.info.check_mode else None


class Course:
    def __init__(self, run: Run) -> None:
        self.run, self.cluster = run, Cluster(run)
        self.knowledge = recovery_knowledge()
        self.tasks = run.tasks[run.info.launch.first_task if run.info.launch else 0 :]
        self._tasks_at: dict[str, list[Task]] = {}
        self._named = self.playbook_called(run.info.launch.playbooks[0] if run.info.launch else run.info.command)

    @cached_property
    def removal(self) -> list[Task]:
        return removal_tasks(self.tasks)

    @cached_property
    def is_named(self) -> bool:
        """Anyone may call a playbook cluster.yml, but one that is called reset.yml is taken at its word."""
        named = self._named
        return bool(named and (named.erases or "kubespray" in self.run.info.versions or self._playbook_by_signs().did))

    @cached_property
    def playbook(self) -> Playbook:
        return self._named if self._named and self.is_named else self._playbook_by_signs()

    @cached_property
    def release(self) -> Span:
        return release_of(self.run)

    def tasks_at(self, entry: str) -> list[Task]:
        """By an entry of the table of task names."""
        if entry not in self._tasks_at:
            self._tasks_at[entry] = [task for task in self.tasks if is_task(task, entry)]
        return self._tasks_at[entry]

    def results_at(self, entry: str) -> Iterator[HostResult]:
        return (result for task in self.tasks_at(entry) for result in task.results)

    def hosts_at(self, entry: str, outcomes: Collection[Outcome] = RAN) -> set[str]:
        return {result.host for result in self.results_at(entry) if result.outcome in outcomes}

    def members(self, *parts: str) -> list[str]:
        """The hosts of these groups. Only a trace has groups."""
        names = {name for part in parts for name in self.knowledge.groups[part]}
        return [host.name for host in self.run.hosts.values() if names.intersection(host.groups)]

    def control_plane(self) -> list[str]:
        """The first comes first, wherever the run shows which that is. An old Ansible may print None for it."""
        asked = [result.delegate for result in self.results_at("cordon") if result.delegate != "None"]
        ran = [result.host for result in self.results_at("control_plane")]
        return list(dict.fromkeys(filter(None, [*asked, *ran, *self.members("control_plane")])))

    def in_order(self, hosts: Iterable[str]) -> list[str]:
        """As the inventory has them."""
        wanted = set(hosts) - {""}
        return [*(name for name in self.run.hosts if name in wanted), *sorted(wanted - self.run.hosts.keys())]

    def node_name(self, host: str) -> str:
        expected = self.run.cluster.expected_nodes if self.run.cluster else None
        return next((each.name for each in expected or () if each.inventory_host == host and each.name), host)

    def node_of(self, host: str) -> KubeNode | None:
        name, nodes = self.node_name(host), self.run.cluster.nodes if self.run.cluster else None
        return next((node for node in nodes or () if node.name == name), None)

    def playbook_called(self, path: str) -> Playbook | None:
        """A collection's playbook has dots in its name and no suffix."""
        stem = re.sub(r"\.ya?ml$", "", PurePosixPath(path).name).rpartition(".")[2]
        return next((each for each in self.knowledge.playbooks if re.fullmatch(each.file, stem)), None)

    def _playbook_by_signs(self) -> Playbook:
        fitting = (
            each
            for each in self.knowledge.playbooks
            if any(map(self.tasks_at, each.signs)) or (each.kind == "remove" and self.removal)
        )
        return next(fitting, _UNKNOWN_PLAYBOOK)
