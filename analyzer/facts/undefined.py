"""Reads which value a task lacked, and what the run shows of why it might."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..knowledge.kubespray.providers import (
    Provider,
    Provision,
    is_kubesprays_role,
    known_series,
    outside_kubespray,
    provisions_of,
)
from ..model.run import Run, Task
from ..regexes import regex
from .records import LogEvent, lacks_its_task
from .release import release_of

_UNDEFINED = regex(
    r"'(?P<variable>\w{1,100})' is undefined"
    r"|(?:(?P<of_host>HostVarsVars(?: object)?)|dict(?: object)?)' has no attribute '(?P<key>\w{1,100})'"
)
_RESULT_KEYS = ("stdout", "stdout_lines", "stderr", "rc", "stat", "results", "content")
_PLAYBOOKS = regex(r"(?:^|[/.])(?:cluster|scale|upgrade.cluster|remove.node|reset|recover.control.plane)(?:\.yml)?$")


class Undefined(NamedTuple):
    """A variable that one of kubespray's roles read, and that had no value."""

    seen: LogEvent
    name: str
    provisions: dict[str, Provision]  # in every series that reads it
    series: list[str]  # those that the run can have used, as far as they are known
    in_the_checkout: Provider | None = None  # where the task's source shows that kubespray reads it


class ResultMissing(NamedTuple):
    """The task needed part of what an earlier task should have registered."""

    seen: LogEvent


class Extent(NamedTuple):
    """How much of kubespray was run."""

    cut_by: tuple[str, ...]  # the options that leave out tasks or hosts
    whole: bool  # the command line is known, and it runs one of kubespray's playbooks without such an option
    failed_elsewhere: bool  # another failure than this one has stopped a host
    went_on: bool  # there is a host that nothing stopped


def undefined_values(run: Run, task: Task | None, own: Sequence[LogEvent]) -> Iterator[object]:
    for seen in own:
        if "'" not in seen.text or not (found := _UNDEFINED.search(seen.text)):
            yield from _unnamed(run, task, seen)
            continue
        name = found["variable"] or found["key"]
        if found["key"] in _RESULT_KEYS:
            yield ResultMissing(seen)
        elif _is_kubesprays(task, seen, name):
            provisions = provisions_of(name)
            # A host's variables can be a plain dict too. Any other dict has keys, not variables.
            if found["variable"] or found["of_host"] or _is_a_fact(name):
                yield Undefined(seen, name, provisions, known_series(release_of(run)), _by_source(task, name))


def _unnamed(run: Run, task: Task | None, seen: LogEvent) -> Iterator[Undefined]:
    """A filter that is given an undefined value does not say which. The task may read only one fact."""
    is_given_to_a_filter = "AnsibleUndefined'>" in seen.text
    facts = list(filter(_is_a_fact, task.source.reads)) if is_given_to_a_filter and task and task.source else []
    if len(facts) == 1:
        yield Undefined(seen, facts[0], provisions_of(facts[0]), known_series(release_of(run)), None)


def _is_a_fact(name: str) -> bool:
    return "_" in name and any(each.provider in (Provider.TASK, Provider.NODE) for each in provisions_of(name).values())


def _by_source(task: Task | None, name: str) -> Provider | None:
    source = task.source if task else None
    if source is None or name not in (*source.reads, *source.behind) or outside_kubespray(name):
        return None
    if any(each.name == name for each in source.setters):
        return Provider.TASK
    return Provider.DEFAULT if any(each.name == name for each in source.defaults) else Provider.NOBODY


def _is_kubesprays(task: Task | None, seen: LogEvent, name: str) -> bool:
    """Without the task, a variable that kubespray reads is taken to have been missed by kubespray."""
    if lacks_its_task(seen, task):
        return "_" in name and bool(provisions_of(name))
    return bool(task and task.role and is_kubesprays_role(task.role))


def extent_of(run: Run, failed_hosts: Sequence[str] = ()) -> Extent:
    launch = run.info.launch
    given = launch or run.info
    options = {"--limit": given.limit, "--tags": given.tags, "--skip-tags": given.skip_tags}
    cut_by = tuple(option for option, value in {**options, "--check": run.info.check_mode}.items() if value)
    whole = bool(launch and not cut_by and _PLAYBOOKS.search(launch.playbooks[0]))
    stopped = {name for name, host in run.hosts.items() if host.failed or host.unreachable}
    return Extent(cut_by, whole, not stopped.issubset(failed_hosts), len(stopped) < len(run.hosts))
