"""A second run is safe only where that is established. These are the reasons for which it is not."""

from __future__ import annotations

from collections.abc import Iterator

from ..diagnosis import Analysis
from ..knowledge.kubespray.names import is_known_role, is_known_task, newest_series
from ..model.run import ANSIBLE_ERROR, Outcome, Task
from ..model.tasks import is_task
from ..regexes import regex
from .course import Course
from .kubeadm import says
from .obstacle import Obstacle
from .progress import Progress

_DAMAGE = regex(r"\b(?:damaged|corrupt)")
_ENDS_A_HOST = (Outcome.FAILED, Outcome.UNREACHABLE, Outcome.RUNNING)


def beyond_the_data(course: Course) -> Iterator[Obstacle]:
    """These hold whatever else is known."""
    if course.playbook.kind == "other":
        yield Obstacle("not-kubespray")
    elif course.playbook.kind == "recover":
        yield Obstacle("half-recovered")
    elif course.release.first[:2] > newest_series()[:2]:
        yield Obstacle("release-unknown", words={"release": course.release.first.series})
    elif strange := [task for task in course.tasks if _matters(task) and not is_known_task(task.role, task.name)]:
        task = min(strange, key=lambda each: not _stopped(each))
        yield Obstacle("task-unknown", words={"task": task.label})
        wrote = [each.host for each in task.results if says(course, "began_init", each.errors)]
        if wrote and not is_task(task, "init"):
            yield Obstacle("control-plane-files-unknown", wrote, resets="control_plane")


def plain_rerun(course: Course, progress: Progress, analysis: Analysis) -> Obstacle:
    """Where no rule has found anything in the way."""
    run, diagnosis = course.run, analysis.diagnosis
    stopped = [task for task in course.tasks if _stopped(task)]
    harmless = bool(stopped) and all(is_task(task, "before_kubeadm", "reset") for task in stopped)
    etcd = run.cluster.etcd if run.cluster else ()
    if diagnosis.category == "etcd-membership" or (run.status == "ok" and not all(each.healthy for each in etcd)):
        return Obstacle("etcd-remembers")
    if _DAMAGE.search(diagnosis.summary):
        return Obstacle("not-repaired")
    if run.status == "ok":
        return Obstacle("cause-unknown" if diagnosis.category == "unknown" else "finished")
    if not (progress.whole or (harmless and course.playbook.kind != "upgrade")):
        return Obstacle("excerpt")
    if run.status == "incomplete":
        return Obstacle("end-unknown" if run.info.exit_code is None else "unfinished")
    return Obstacle("repeats" if stopped else "end-unknown")


def _stopped(task: Task) -> bool:
    return any(result.outcome in _ENDS_A_HOST for result in task.results)


def _matters(task: Task) -> bool:
    if task.name == ANSIBLE_ERROR or all(result.outcome is Outcome.SKIPPED for result in task.results):
        return False
    return _stopped(task) or is_task(task, "changes_the_cluster") or bool(task.role and not is_known_role(task.role))
