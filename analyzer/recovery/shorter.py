"""Fits a resume command's tags to the fix: with the tasks that it touches, and without the others that finished."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, NamedTuple

from ..diagnosis import Analysis
from ..knowledge.variables import variables_named
from ..model.launch import Launch
from ..model.run import Outcome, Run, Task
from ..wording import duration, listed
from .commands import with_tags
from .course import Course
from .obstacle import Obstacle

if TYPE_CHECKING:
    from ...plugins.plugin_utils.checkout.reader import Checkout
    from ..tags.selection import Selector

_LEAST_SHARE_SAVED = 0.25


class Fix(NamedTuple):
    """What the operator is about to change, as far as the report knows."""

    causes: Sequence[tuple[str | None, str]] = ()  # each that may hold, by signature and category; none if in doubt
    settings: Sequence[str] = ()  # the variables behind the cause
    named: Sequence[str] = ()  # all that its steps name
    checkout: Checkout | None = None


def fix_of(run: Run, analysis: Analysis, settings: Sequence[str], checkout: Checkout | None) -> Fix:
    found, faults = analysis.diagnosis, [each for each in analysis.findings if each.severity == "error"]
    causes = [(found.signature, found.category), *((None, category) for category, _ in found.candidates)]
    causes += [(each.signature, each.kind) for each in faults if each.summary not in found.summary]
    patterns = [each.name for each in variables_named([*found.next_steps, *(s for f in faults for s in f.next_steps)])]
    # `kubelet_*` stands for the settings behind the cause, or if it fits none, for all that the operator has set.
    own = [each.name for each in run.traced.own] if run.traced else checkout.defaults if checkout else ()
    open_ended = [each for each in patterns if "*" in each and not any(fnmatchcase(name, each) for name in settings)]
    named = [*patterns, *(name for each in open_ended for name in own if fnmatchcase(name, each))]
    return Fix(causes if found.confidence != "low" else (), settings, [*settings, *named], checkout)


def widened(course: Course, launch: Launch, fix: Fix) -> tuple[Launch, list[Obstacle]]:
    """A run with tags of its own gains those that write the setting. An upgrade would need its drains with them."""
    if not (launch.tags and fix.settings and course.playbook.kind in ("install", "scale")) or "all" in launch.tags:
        return launch, []
    if selector := _selector(course, launch, fix):
        # A later stage may need what this run's tags never install.
        failed = {selector.place_of(course.run, task) for task in course.run.tasks if _has(task, Outcome.FAILED)}
        reached = (
            step.number for step in selector.steps if step.place in failed and not step.closed_way({*launch.tags})
        )
        last = max(reached, default=len(selector.steps))
        reached_stages = {step.stage for step in selector.steps if step.number <= last}
        touched = [step for step in selector.applying(fix.settings) if step.stage in reached_stages]
        # What the operator's own tags lack elsewhere is their choice.
        stages = {step.stage for step in touched}
        selector.steps = [step for step in selector.steps if step.stage in stages]
        tags = selector.tags_for(touched, launch.tags)
    else:
        tags = [tag for _, category in fix.causes[:1] for tag in course.knowledge.tags_of_a_fix.get(category, ())]
        tags = [tag for tag in tags if tag != "kubelet" or "node" not in launch.tags]  # which is a part of that role
    added = [tag for tag in tags if tag not in launch.tags]
    words = {"tags": listed(added, len(added)), "settings": fix.settings}
    return with_tags(launch, added), [Obstacle("tags-added", words=words)] * bool(added)


def shortened(course: Course, launch: Launch, fix: Fix, obstacles: list[Obstacle]) -> tuple[Launch, Obstacle] | None:
    """None at any doubt."""
    run, knowledge = course.run, course.knowledge
    known = [knowledge.tags_of_a_fix.get(name or "", knowledge.tags_of_a_fix.get(kind)) for name, kind in fix.causes]
    is_partial = launch.tags or launch.skip_tags or launch.start_at_task or launch.first_task
    is_in_doubt = any(knowledge.situations[each.situation].rerun == "unknown" or each.tags for each in obstacles)
    failed = next((task for task in run.tasks if _has(task, Outcome.FAILED, Outcome.UNREACHABLE)), None)
    if not (failed and known and run.status == "failed") or is_partial or is_in_doubt or None in known:
        return None
    if not (selector := _selector(course, launch, fix)) or not selector.accounts_for(run):
        return None
    steps = selector.steps
    after_reset = {tag for each in obstacles for tag in knowledge.tags_after_reset.get(each.resets, ())}
    # A node that is reset needs all that comes after its join.
    plays = {failed.play, *[step.play for step in steps if step.tags & after_reset][-1:]}
    start = next((step.number for step in steps if step.play in plays), 0)
    ran = {selector.place_of(run, task) for task in run.tasks if _has(task, *{*Outcome} - {Outcome.SKIPPED})}
    plugins = {course.cluster.desired_state(host).network_plugin for host in course.members("control_plane", "workers")}
    values = {"kube_network_plugin": plugins.pop() if len(plugins) == 1 else None}
    selector.may_run = lambda step: (
        not step.asks.isdisjoint(fix.named)
        or (step.place in ran if step.number < start else not step.is_ruled_out(values))
    )
    wanted = [*selector.applying(fix.named), *steps[start:]]
    # Of the node's own role, a reset undoes only the static pods.
    pods = [step for step in selector.applying(["kube_manifest_dir"]) if knowledge.resumes_from in step.tags]
    if pods and after_reset:
        wanted, after_reset = [*wanted, *pods], after_reset - {knowledge.resumes_from}
    earliest = next((step.number for step in steps if knowledge.resumes_from in step.tags), len(steps))
    if min(step.number for step in wanted) < earliest:
        return None
    tags = selector.tags_for(wanted, after_reset.union(*filter(None, known)))
    saved = (run.duration or 0) - selector.seconds_of(run, {*tags})
    if not tags or saved <= _LEAST_SHARE_SAVED * (run.duration or 0):
        return None
    return replace(launch, tags=tuple(tags)), Obstacle("shortened", words={"saved": duration(saved)})


def _has(task: Task, *outcomes: Outcome) -> bool:
    return any(each.outcome in outcomes for each in task.results)


def _selector(course: Course, launch: Launch, fix: Fix) -> Selector | None:
    run = course.run
    if not (fix.checkout and run.checkout and run.info.recorded and len(launch.playbooks) == 1):
        return None
    from ..tags.outline import is_cluster_yml, outline_of  # most reports need no parser
    from ..tags.selection import Selector

    systems = {system.os if system else None for system in (course.cluster.state(host).system for host in run.hosts)}
    is_own = is_cluster_yml(launch.playbooks[0], run.info.directory, run.checkout.root)
    return Selector(steps) if is_own and (steps := outline_of(fix.checkout, systems)) else None
