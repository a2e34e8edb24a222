"""The --tags and --limit that apply a plan's changes, or why that takes the whole playbook."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypedDict

from ...plugins.module_utils.redaction.rule import MARK
from ...plugins.plugin_utils.checkout.reader import Checkout
from ..check import Checked
from ..knowledge.kubespray.names import newest_series
from ..knowledge.kubespray.versions import Version
from ..model.launch import Launch, quoted
from ..model.planned import (
    Cached,
    DesiredSettings,
    Download,
    EarlierRelease,
    NotFollowed,
    ReachedTasks,
    UnusedInTemplate,
)
from ..model.run import Run
from ..recovery.commands import PLAIN_HOST, command_line, side_command
from ..rules.changes import CONTROL_PLANE, Change
from ..tags.outline import Step, outline_of
from ..tags.selection import Selector
from ..wording import duration, listed

Changes = Mapping[Change, list[str]]
# Their settings concern one node alone. The plays of etcd and the control plane work through the first of the group.
_OF_ONE_NODE = ("kubelet", "containerd")
# It renews admin.conf, which the first copies, and rewrites kube-proxy's ConfigMap, which the second corrects.
_AFTER_KUBEADM_UPGRADE = ("kubernetes/client", "kubernetes/kubeadm")
_MOST_HOSTS_NAMED = 50
_LARGEST_SHARE = 0.6  # of the tasks


class Typed(NamedTuple):
    """What only a check that has just been typed knows."""

    launch: Launch | None = None
    last_whole_run: Callable[[], Run | None] = lambda: None


class SmallestRun(TypedDict):
    tags: list[str]  # empty where it takes the whole playbook
    limit: list[str]  # empty for all the hosts of the run
    commands: list[str]  # to run in this order; empty where they would not be exact
    seconds: float | None  # by the last whole run that was recorded
    whole_seconds: float | None
    summary: str


def smallest_run(checked: Checked, changes: Changes, typed: Typed, redact: Callable[[str], str]) -> SmallestRun:
    found: SmallestRun = {
        "tags": [],
        "limit": [],
        "commands": [],
        "seconds": None,
        "whole_seconds": None,
        "summary": "",
    }
    doubt = _doubt(checked, changes)
    selector = None if doubt else _selector(checked)
    wanted = _wanted(checked, changes, selector) if selector else []
    tags = selector.tags_for(wanted) if selector and wanted else []
    if not (selector and tags) or selector.share_of({*tags}) > _LARGEST_SHARE:
        why = doubt or ("these changes go into most of it" if tags else "its tasks for these changes are not known")
        return {**found, "summary": redact(f"Run the command as you gave it, since {why}.")}
    limit = _limit(checked, changes, wanted)
    options = quoted(["--tags", ",".join(tags), *["--limit", ",".join(limit)] * bool(limit)])
    sentences = [f"`{options}` applies the changes above."]
    if limit:
        sentences.append("A limit needs the cached facts of all hosts, so run kubespray's playbooks/facts.yml first.")
    if (run := typed.last_whole_run()) and run.duration and selector.accounts_for(run):
        seconds = selector.seconds_of(run, {*tags})
        found["seconds"], found["whole_seconds"] = round(seconds, 1), round(run.duration, 1)
        sentences.append(f"These tasks took {duration(seconds)} of the last whole run's {duration(run.duration)}.")
    sentences.append("It may miss a change that was not compared; if you made any other, run the whole playbook.")
    if (launch := typed.launch) and not launch.withheld:
        facts = [side_command(launch, [f"{checked.planned_run.checkout}/playbooks/facts.yml"], ("always",))] * bool(
            limit
        )
        commands = [*facts, command_line(replace(launch, tags=tuple(tags), limit=",".join(limit) or launch.limit))]
        found["commands"] = commands if all(redact(each) == each for each in commands) else []
    return {**found, "tags": tags, "limit": limit, "summary": redact(" ".join(sentences))}


def _doubt(checked: Checked, changes: Changes) -> str:
    cluster, planned_run = checked.cluster, checked.planned_run
    release = Version.parse(planned_run.release or "")
    unsure = [
        name
        for name, host in cluster.hosts.items()
        for role, component in (("kubernetes", "kubelet"), ("etcd", "etcd"))
        if host.chosen and role in host.roles
        if not (name in cluster.read_as_root and cluster.is_running(name, component))
        or (role == "kubernetes" and cluster.node_status(name) != "ready")
    ]
    doubts = {
        "only cluster.yml is shortened": planned_run.playbook != "cluster",
        "it has tags of its own": planned_run.tags or planned_run.skipped_tags,
        "there is a blocker": any(each.finding.severity == "error" for each in checked.findings),
        "a new version takes more than its own tasks": any(each.name == "version" for each in changes),
        "this release of kubespray is not known": not release or release[:2] > newest_series()[:2],
        "the cluster was last run with another kubespray": checked.facts.of(EarlierRelease),
        f"{listed([*dict.fromkeys(unsure)])} may not be fully installed": unsure,
        "the playbook was not followed for every host": checked.facts.of(NotFollowed),
        "the playbook is not known to be the checkout's own cluster.yml": not checked.facts.of(ReachedTasks),
    }
    return next((why for why, holds in doubts.items() if holds), "")


def _selector(checked: Checked) -> Selector | None:
    cluster, records = checked.cluster, checked.facts.of(ReachedTasks)
    systems = [cluster.state(name).system for name, host in cluster.hosts.items() if host.chosen]
    unused = {(each.template, name) for each in checked.facts.of(UnusedInTemplate) for name in each.names}
    steps = outline_of(
        Checkout(Path(checked.planned_run.checkout or "")), {each.os if each else None for each in systems}, unused
    )
    reached = {(each.play, place) for each in records for place in each.places}
    unfollowed = {place for each in records if not each.followed for place in each.places}
    if not reached <= {(step.play, place) for step in steps for place in (step.place, *step.above)}:
        return None  # the checkout is no longer the one that was checked
    return Selector(steps, lambda step: (step.play, step.place) in reached or not unfollowed.isdisjoint(step.above))


def _wanted(checked: Checked, changes: Changes, selector: Selector) -> list[Step]:
    variables, templates = set(), set()
    for change, hosts in changes.items():
        sources = [
            (each.template, names)
            for each in checked.facts.of(DesiredSettings)
            if each.component == change.component and not set(hosts).isdisjoint(each.hosts)
            for name, *names in map(str.split, each.sources)
            if name == change.name
        ]
        if not sources or MARK in str(sources):
            return []
        templates |= {template for template, _ in sources}
        variables |= {name for _, names in sources for name in names}
    if any(step.sets & variables and selector.may_run(step) for step in selector.steps):
        return []  # what a task finds or works out may have changed for any reason
    # A condition on the version is no cause: the nodes have shown that it stays.
    wanted = selector.applying(variables - {"kube_version"}, templates)
    if not templates <= {template for step in wanted for template in step.templates}:
        return []
    stages = {*_AFTER_KUBEADM_UPGRADE} if any(each.component in CONTROL_PLANE for each in changes) else set()
    # A reboot may have emptied the folder from which a role without downloads of its own copies its programs.
    held = {(each.host, each.subject) for each in checked.facts.of(Cached)}
    if any(each.path and (each.host, each.path) not in held for each in checked.facts.of(Download)):
        tags = {*selector.tags_for(wanted)}
        chosen = [step for step in selector.steps if not step.closed_way(tags) and selector.may_run(step)]
        copying = {step.stage for step in chosen if "downloads" in step.reads and step.module in ("copy", "unarchive")}
        stages |= {"download"} if copying - {step.stage for step in chosen if step.module == "get_url"} else set()
    return [*wanted, *(step for step in selector.steps if step.stage in stages)]


def _limit(checked: Checked, changes: Changes, wanted: list[Step]) -> list[str]:
    """Only where one role does all the work, since another may have work on other hosts."""
    chosen = [name for name, host in checked.cluster.hosts.items() if host.chosen]
    hosts = [name for name in chosen if any(name in each for each in changes.values())]
    is_local = all(each.component in _OF_ONE_NODE for each in changes) and len({step.stage for step in wanted}) == 1
    can_be_named = all(PLAIN_HOST.fullmatch(name) and name not in checked.planned_run.groups for name in hosts)
    return hosts if is_local and can_be_named and len(hosts) < min(len(chosen), _MOST_HOSTS_NAMED) else []
