"""Writes command lines for a shell on the controller. Each is exact, or it is empty."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePosixPath

from ..model.launch import Launch, ShellWord, quoted
from ..regexes import regex
from .course import Course
from .progress import Progress

PLAIN_HOST = regex(r"\w[\w.-]*")
_MOST_HOSTS_NAMED = 50
_NOT_AD_HOC = regex(r"--(?:become|check|diff|force-handlers|flush-cache|step)|-v+")


def command_line(launch: Launch) -> str:
    if launch.unknown:
        return ""
    selection = {
        "--tags": ",".join(launch.tags),
        "--skip-tags": ",".join(launch.skip_tags),
        "--start-at-task": launch.start_at_task,
        "--limit": launch.limit,
    }
    words = [
        *launch.before,
        *["env"] * bool(launch.before and launch.environment),
        *launch.environment,
        *launch.wrapper,
        *launch.launcher,
        *launch.program,
        *launch.playbooks,
        *launch.options,
        *(word for option, value in selection.items() if value for word in (option, value)),
    ]
    return (f"cd {quoted([launch.directory])} && " if launch.directory else "") + quoted(words)


def side_command(launch: Launch, playbooks: Sequence[str] = (), tags: tuple[str, ...] = (), limit: str = "") -> str:
    """A short run that prepares for the main one, and is not worth recording."""
    alone = replace(launch, tags=tags, skip_tags=(), limit=limit, start_at_task="", wrapper=[])
    return command_line(replace(alone, playbooks=list(playbooks)))


def ad_hoc(launch: Launch, more: Sequence[str] = ()) -> str:
    """The start of an `ansible` command that logs in as the run did."""
    program = [*launch.program[:-1], re.sub(r"-playbook(?=[^/]*$)|playbook$", "", launch.program[-1])]
    options = [word for word in launch.options if not _NOT_AD_HOC.fullmatch(word)]
    named = PurePosixPath(launch.program[-1]).name.startswith("ansible-playbook")
    return side_command(replace(launch, program=program, options=[*options, *more])) if named else ""


def with_tags(launch: Launch, needed: Sequence[str]) -> Launch:
    """A node that is reset needs these tasks, also where they come before the one that the run started at."""
    if not needed:
        return launch
    tags = tuple(dict.fromkeys([*launch.tags, *needed])) if launch.tags else ()
    skipped = tuple(tag for tag in launch.skip_tags if tag not in needed)
    return replace(launch, tags=tags, skip_tags=skipped, start_at_task="")


def with_extra_vars(launch: Launch, pairs: Sequence[str]) -> Launch:
    """Last, so that they win."""
    kept = without_extra_vars(launch, [pair.partition("=")[0] for pair in pairs]).options
    return replace(launch, options=[*kept, *(word for pair in pairs for word in ("-e", pair))])


def without_extra_vars(launch: Launch, names: Sequence[str]) -> Launch:
    """Only an argument that sets one of them alone goes."""
    old = [
        at
        for at, (option, value) in enumerate(pairwise(launch.options))
        if option == "-e" and value.partition("=")[0] in names and " " not in value
    ]
    return replace(launch, options=[word for at, word in enumerate(launch.options) if not {at, at - 1} & {*old}])


def facts_playbook(course: Course, launch: Launch) -> str:
    """In every release it lies beside ansible_version.yml, which each playbook begins with."""
    for task in course.tasks_at("opening"):
        path = PurePosixPath(task.path.rpartition(":")[0])
        if path.name == "ansible_version.yml":
            return str(path.with_name("facts.yml"))
    folder = PurePosixPath(launch.playbooks[0]).parent
    return str(folder / ("facts.yml" if folder.name == "playbooks" else "playbooks/facts.yml"))


def recover_command(course: Course, launch: Launch) -> str:
    """recover-control-plane.yml as kubespray's docs give it, with the further inventory that `$broken` names."""
    folder = PurePosixPath(facts_playbook(course, launch)).parent
    playbook = (folder.parent if folder.name == "playbooks" else folder) / "recover-control-plane.yml"
    # A first -i takes the place of the inventory in ansible.cfg.
    configured = () if "-i" in launch.options else course.run.info.inventory
    inventories = [word for each in (*configured, ShellWord('"$broken"')) for word in ("-i", each)]
    launch = with_extra_vars(replace(launch, options=[*launch.options, *inventories]), ["etcd_retries=10"])
    return side_command(launch, [str(playbook)], limit="etcd,kube_control_plane")


def can_be_named(course: Course, hosts: Sequence[str]) -> bool:
    """In a pattern, a host that bears a group's name stands for the group too."""
    groups = {"all", "ungrouped", *(group for host in course.run.hosts.values() for group in host.groups)}
    groups.update(name for names in course.knowledge.groups.values() for name in names)
    return all(PLAIN_HOST.fullmatch(host) and host not in groups for host in hosts)


def upgrade_limit(course: Course, progress: Progress) -> str:
    """A limit that leaves out the upgraded workers, or "" if the run should keep the hosts that it had."""
    launch = course.run.info.launch
    hosts = course.in_order([*progress.done, *progress.failed, *progress.not_started])
    if course.playbook.kind != "upgrade" or not progress.whole or (launch and len(launch.playbooks) > 1):
        return ""
    if course.run.status == "ok" or not can_be_named(course, hosts):
        return ""
    spared = set(progress.done) - _needed_by_an_upgrade(course)
    kept = [host for host in hosts if host not in spared]
    if not spared or not kept:
        return ""
    # A console's command line may have had a limit that it does not show.
    if len(kept) > max(_MOST_HOSTS_NAMED, len(spared)) and launch and not launch.limit:
        return ",".join(["all", *(f"!{host}" for host in course.in_order(spared))])
    return ",".join(kept)


def _needed_by_an_upgrade(course: Course) -> set[str]:
    """The plays after the workers' run on the control plane and the route reflectors, and bring in etcd's play."""
    etcd = course.members("etcd")
    return {
        *course.control_plane(),
        *course.members("reflectors"),
        *etcd[:1],
        *set(etcd) - {*course.members("workers")},
    }
