"""Puts the hosts' progress, the obstacles and the command together."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from ..diagnosis import Analysis
from ..knowledge.recovery import Rerun
from ..model.launch import quoted
from ..model.run import Outcome, Run
from .certainty import beyond_the_data, plain_rerun
from .commands import command_line, facts_playbook, recover_command, side_command, without_extra_vars
from .control_plane import api_down, no_network_yet, not_applied
from .course import Course
from .erasing import half_removed
from .etcd import etcd_obstacles
from .kubeadm import emptied_etcd, half_made_nodes, second_cluster, wrongly_joined
from .lost_nodes import dead_members
from .obstacle import Obstacle
from .progress import Progress, progress_of
from .resume import Resume, how_to_resume
from .shorter import Fix
from .words import sentences

_WORST_FIRST: tuple[Rerun, ...] = ("unknown", "clean-first", "safe")


@dataclass(slots=True)
class Recovery:
    progress: Progress
    rerun: Rerun
    summary: str = ""
    steps: list[str] = field(default_factory=list)
    alternatives: list[str] = field(default_factory=list)
    command: str | None = None
    whole_command: str | None = None
    fix: list[str] = field(default_factory=list)  # the diagnosis's steps, with those that recovery knows better


def plan_recovery(
    course: Course, analysis: Analysis, survives: Callable[[str], bool], blocked: bool, fix: Fix
) -> Recovery | None:
    """None if all is well, or if the user said no to the run.

    `survives` says whether a command comes through the report's redaction as it is, and `blocked` whether the
    rules of `check` have found something else that would stop a second run.
    """
    run = course.run
    if run.status not in ("failed", "incomplete") and not analysis.cluster.is_broken:
        if not (
            obstacles := [replace(each, situation="applies-flags") for each in not_applied(course) if each.extra_vars]
        ):
            return None
        progress = progress_of(course, ())
        resume = how_to_resume(course, progress, obstacles, survives, fix)
        return _in_words(course, progress, analysis, [*obstacles, *resume.obstacles], resume)
    if course.hosts_at("refusal", [Outcome.FAILED]):
        return None
    fixed_by_steps = analysis.diagnosis.signature in course.knowledge.no_rerun_after
    if run.status == "ok" and fixed_by_steps and len({each.kind for each in analysis.cluster.problems}) == 1:
        progress = progress_of(course, ())
        obstacles = [*_obstacles(course, progress, analysis), Obstacle("no-rerun")]
        return _in_words(course, progress, analysis, obstacles, Resume(None))
    progress = progress_of(course, _failed_hosts(run, analysis))
    obstacles = [*beyond_the_data(course), *_obstacles(course, progress, analysis)]
    if blocked:
        obstacles.append(Obstacle("blocked"))
    if not any(course.knowledge.situations[each.situation].rerun for each in obstacles):
        obstacles.insert(0, plain_rerun(course, progress, analysis))
    resume = how_to_resume(course, progress, obstacles, survives, fix)
    # The commands on the controller need the variables, and those on the nodes do not.
    on_the_controller = (course.knowledge.situations[each.situation].steps_without_command for each in obstacles)
    at = next((at for at, is_on_it in enumerate(on_the_controller) if is_on_it), len(obstacles))
    withheld = resume.launch.withheld if resume.launch else {}
    obstacles[at:at] = [
        Obstacle("withheld", words={"variable": name, "value": what}) for name, what in withheld.items()
    ]
    return _in_words(course, progress, analysis, [*obstacles, *_remarks(course, progress), *resume.obstacles], resume)


def _obstacles(course: Course, progress: Progress, analysis: Analysis) -> Iterator[Obstacle]:
    """In the order in which to clear them."""
    kind = course.playbook.kind
    if kind in ("install", "scale", "upgrade"):
        yield from (etcd := list(etcd_obstacles(course, analysis)))
        yield from () if etcd else dead_members(course)
        yield from second_cluster(course)
        yield from emptied_etcd(course)
        yield from half_made_nodes(course)
        yield from api_down(course, analysis)
        yield from wrongly_joined(course, analysis)
        yield from _cordons(course, progress)
    if kind == "install":
        yield from no_network_yet(course)
    if kind == "remove":
        yield from etcd_obstacles(course, analysis)
        yield from half_removed(course, progress)


def _cordons(course: Course, progress: Progress) -> Iterator[Obstacle]:
    found = [host for host in progress.cordoned if host not in progress.cordoned_by_run and host in course.run.hosts]
    others = "found-cordoned" if course.run.status == "ok" else "cordoned-before"
    for situation, hosts in (("left-cordoned", progress.cordoned_by_run), (others, found)):
        if hosts:
            yield Obstacle(situation, hosts, [course.node_name(host) for host in hosts])


def _remarks(course: Course, progress: Progress) -> Iterator[Obstacle]:
    kind = course.playbook.kind
    if course.run.status == "incomplete" and course.run.info.recorded and course.run.info.exit_code is None:
        yield Obstacle("may-be-running")
    if kind == "upgrade" and not progress.whole:
        yield Obstacle("partial-console")
    installs = course.is_named or progress.whole or course.tasks_at("init") or course.tasks_at("worker_join")
    if kind == "install" and not installs and course.tasks_at("nodes_begun"):
        yield Obstacle("may-be-upgrade", progress.failed)


def _in_words(
    course: Course, progress: Progress, analysis: Analysis, obstacles: list[Obstacle], resume: Resume
) -> Recovery:
    situations = [course.knowledge.situations[each.situation] for each in obstacles]
    rerun = next(each for each in _WORST_FIRST if any(situation.rerun == each for situation in situations))
    recovery = Recovery(progress, rerun, fix=list(analysis.diagnosis.next_steps))
    recovery.command = command_line(resume.launch) if resume.launch else None
    recovery.whole_command = command_line(resume.whole) if resume.whole else None
    summary, shared = [_tally(course, progress)], _controller_words(course, resume)
    for obstacle, situation in zip(obstacles, situations, strict=True):
        templates = situation.steps if resume.launch else situation.steps_without_command or situation.steps
        replaces = not {analysis.diagnosis.category, analysis.diagnosis.signature}.isdisjoint(situation.replaces_fix_of)
        fix = sentences(course, obstacle, situation.fix, shared)
        steps = sentences(course, obstacle, templates, shared)
        summary += sentences(course, obstacle, [situation.summary], shared)
        recovery.steps += steps if replaces else [*fix, *steps]
        recovery.alternatives += sentences(course, obstacle, situation.alternatives, shared)
        if replaces:
            recovery.fix = [*fix, *steps]
        elif analysis.diagnosis.category in situation.completes_fix_of:
            recovery.fix += steps
    recovery.summary = " ".join(dict.fromkeys(filter(None, summary)))
    return recovery


def _controller_words(course: Course, resume: Resume) -> dict[str, str]:
    first, tags = "".join(course.control_plane()[:1]) or "kube_control_plane[0]", tuple(course.knowledge.network_tags)
    words = {
        "network_options": quoted(["--tags", ",".join(tags), "--limit", first]),
        "with_options": f" with `{resume.options}`" if resume.options else "",
        "whole_command": command_line(resume.whole) if resume.whole else "",
    }
    if launch := resume.launch:
        words["facts_command"] = side_command(launch, [facts_playbook(course, launch)])
        words["network_command"] = side_command(launch, launch.playbooks[:1], tags, first)
        # Kubespray tests it without `| bool`, so the text "false" would be true.
        plain = without_extra_vars(launch, ["upgrade_cluster_setup"])
        plain = replace(plain, options=[*plain.options, "-e", '{"upgrade_cluster_setup": false}'])
        words["config_command"] = side_command(plain, launch.playbooks[:1], ("control-plane",))
        words["recover_command"] = recover_command(course, launch)
    return words


def _failed_hosts(run: Run, analysis: Analysis) -> set[str]:
    if run.status == "ok":
        return {host for problem in analysis.cluster.problems for host in problem.hosts}
    stopped = [each for each in analysis.failures if each.kind in ("origin", "independent", "knock-on")]
    counted = {host.name for host in run.hosts.values() if host.failed or host.unreachable}
    return counted | {host for failure in stopped for host in failure.hosts}


def _tally(course: Course, progress: Progress) -> str:
    total = len(progress.done) + len(progress.failed) + len(progress.not_started)
    if not (progress.done and progress.whole and course.playbook.did) or course.run.status == "ok":
        return ""
    return f"{len(progress.done)} of {total} hosts {'is' if len(progress.done) == 1 else 'are'} {course.playbook.did}."
