"""Says which log would show the cause, and how to get it."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from typing import NamedTuple

from ..knowledge.signatures.signature import Advice, Command, Step
from ..model.cluster import PLUGINS_WITHOUT_PODS, Cluster
from ..model.components import Component, component_of, pod_log_command
from ..model.run import Run
from ..regexes import regex
from ..rules.claims import Link
from .conditions import Conditions
from .scope import Scope
from .walk import Walk

MOST_LOGS_TO_ASK_FOR = 2
_UNIT_NAME = regex(r"\w[\w@.-]*")


class MissingLog(NamedTuple):
    component: Component
    host: str | None
    link: Link | None  # the line that points to it


def missing_logs(walk: Walk, conditions: Conditions, scope: Scope) -> list[MissingLog]:
    """The parts at which the evidence ends: those that a log points to, or else the task."""
    logged = {place.component for place in walk.paths if conditions[place].has_log}
    ends = [(place, path[-1]) for place, path in walk.paths.items() if path and place.component not in logged]
    pointed_to = [MissingLog(component_of(place.component), place.host, step.link) for place, step in ends if step.link]
    by_a_log = [each for each in pointed_to if each.link and each.link.seen.evidence.component]
    awaited = scope.stage.waits_for[:1] if scope.stage else ()
    by_name = [MissingLog(component_of(name), None, None) for name in awaited if name not in logged]
    distinct: dict[str, MissingLog] = {}
    for each in by_a_log or pointed_to or by_name:
        if _UNIT_NAME.fullmatch(each.component.id):
            distinct.setdefault(each.component.id, each)
    return list(distinct.values())[:MOST_LOGS_TO_ASK_FOR]


def steps_to_fetch(run: Run, missing: Sequence[MissingLog], failed_host: str | None) -> list[str]:
    if missing and run.info.handle and not run.streams:
        handle = shlex.quote(run.info.handle)
        return [f"Fetch the node logs with `spraylens fetch {handle}`, then run `spraylens report {handle}`."]
    steps: list[str] = []
    cluster = Cluster(run)
    for each in missing:
        host = each.host or _host_with(cluster, each.component, failed_host)
        if not (reading := _read_command(cluster, each, host)):
            continue
        saved = shlex.quote(f"{(each.link and each.link.unit) or each.component.id}.log")
        step = Step("On {host}, run `{command}` and add that file to `spraylens report`.", log=each.component.id)
        steps.append(Advice.of(step, {"host": host, "command": Command(f"sudo {reading} > {saved}")}))
    return steps


def _read_command(cluster: Cluster, missing: MissingLog, host: str) -> str | None:
    """None for a log that the host cannot have."""
    component, link = missing.component, missing.link
    if component.id == "kernel":
        return "dmesg -T"
    container = link.how.captures.get("name") if link else None
    pods = [container] if container and _UNIT_NAME.fullmatch(container) else component.pods
    plugin = cluster.network_plugin_of(host) if component.id == "cni" and not container else None
    if plugin in PLUGINS_WITHOUT_PODS:
        return None
    pods = [plugin] if plugin and plugin != "custom_cni" and _UNIT_NAME.fullmatch(plugin) else pods
    units = [link.unit] if link and link.unit else component.units or ([] if pods else [component.id])
    if component.id == "runtime" and not (link and link.unit) and (runtime := cluster.runtime_of(host)):
        units = [runtime]
    etcd_is_a_pod = cluster.etcd_runs_as == "pod" or not cluster.run.info.installer
    if pods and (not units or container or (etcd_is_a_pod and not (link and link.unit))):
        return pod_log_command(pods)
    return f"journalctl {' '.join(f'-u {shlex.quote(unit)}' for unit in units)} -n 200 -o short-iso"


def _host_with(cluster: Cluster, component: Component, failed_host: str | None) -> str:
    """The failed host may not run the component: a worker has no kube-apiserver."""
    if not component.runs_on:
        return failed_host or "the node"
    return next(iter(cluster.hosts_with(component, failed_host)), f"a node that runs {component.title}")


def steps_to_look_closer(run: Run) -> list[str]:
    """For when no log is known to be missing."""
    steps = []
    if run.streams:
        how = "`spraylens logs --level warning` and the same paths"
        if run.info.handle:
            how = f"`spraylens logs {shlex.quote(run.info.handle)} --level warning`"
        steps.append(f"Read what the nodes logged meanwhile with {how}.")
    if run.info.recorded:
        return [*steps, "Run it again with `-vvv`, which shows the task's arguments and its whole output."]
    return [*steps, "Run it again under `spraylens run`, which records every attempt and fetches the node logs."]
