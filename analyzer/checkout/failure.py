"""A diagnosed failure as the look-ups need it: its words, its hosts, its task and its component."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import filterfalse

from ...plugins.plugin_utils.checkout.records import FailedSource, Feed
from ...plugins.plugin_utils.state.store import STATE_NAME
from ..diagnosis import Diagnosis
from ..facts.phrasing import is_idle_remark
from ..model.components import UNKNOWN, component_of
from ..model.run import HostResult, Run, Task, TaskError
from ..regexes import regex

_HOSTS_LOOKED_AT = 20
_LONGEST_TEXT = 6000
# What a template or a task gets wrong can show as any of these, however sure the diagnosis is.
_OF_KUBESPRAYS_MAKING = ("kubespray-bug", "kubelet-config", "control-plane-config", "node-authorization", "cni")
_NO_SUCH_THING = regex(r"(?i)not found|no package|no match|manifest unknown|serviceaccount:")
_BOILERPLATE = regex(r"The error appears to be in .*|The offending line appears.*", re.DOTALL)


class FailureText:
    def __init__(self, run: Run, diagnosis: Diagnosis) -> None:
        self.run, self.diagnosis = run, diagnosis
        origin = diagnosis.origin
        self.task: Task | None = origin.task if origin else None
        self.result: HostResult | None = origin.results[0] if origin else None
        self.source: FailedSource | None = self.task.source if self.task else None
        self.error: TaskError = first_error(self.result)

    @cached_property
    def said(self) -> str:
        """By the task."""
        return _BOILERPLATE.sub("", words_of(self.result))

    @cached_property
    def is_the_tasks_own(self) -> bool:
        """False where the deciding line is in a node's log or state."""
        first = next(iter(self.diagnosis.evidence), None)
        return bool(self.task) and (first is None or first.file in (self.task and self.task.file, self.error.file))

    @property
    def is_of_state(self) -> bool:
        return any(each.file.endswith(STATE_NAME) for each in self.diagnosis.evidence[:1])

    @cached_property
    def deciding(self) -> str:
        """The line that states the cause. Where nothing does, all that the task said."""
        lines = [_BOILERPLATE.sub("", each.text[:_LONGEST_TEXT]) for each in self.diagnosis.evidence[:1]]
        # A record of a node's state holds more than what is wrong, such as the address that a name led to.
        lines = [self.diagnosis.summary] if self.is_of_state else lines
        whole = self.is_the_tasks_own and (self.diagnosis.category == "unknown" or len(self.said) < _LONGEST_TEXT // 6)
        return "\n".join([*lines, *filterfalse(is_idle_remark, self.said.split("\n"))] if whole else lines)

    @cached_property
    def component(self) -> str:
        """The unit or container that logged the deciding line."""
        name = next((each.component for each in self.diagnosis.evidence[:1]), None)
        return name if name and name not in (UNKNOWN, "task") else ""

    @property
    def may_be_kubesprays(self) -> bool:
        """It may also have asked for a package, an image or a file by the wrong name, or granted too little."""
        is_open = self.diagnosis.confidence != "high" or self.diagnosis.category in _OF_KUBESPRAYS_MAKING
        return is_open or _NO_SUCH_THING.search(self.deciding) is not None

    @property
    def role(self) -> str:
        """The failed task's, where the failure is its own."""
        return (self.task.role or "") if self.task and self.is_the_tasks_own else ""

    @cached_property
    def hosts(self) -> list[str | None]:
        """The cause may lie on another host than the one whose task failed."""
        known, origin = self.run.hosts, self.diagnosis.origin
        failed = [host for host in (origin.hosts if origin else ()) if host in known]
        shown = [item.host for item in self.diagnosis.evidence[:1] if item.host and item.host in known]
        hosts = [*shown, *failed] if set(shown) <= set(failed) else shown
        chosen: list[str | None] = [*dict.fromkeys(hosts or known)]
        return chosen[:_HOSTS_LOOKED_AT] or [None]

    def feeds_of(self, name: str) -> list[Feed]:
        return self._feeds.get(name, [])

    def is_fed(self, feed: Feed) -> bool:
        """Whether the template is the failed task's, or configures the component that failed."""
        if self.source and feed.file in self.source.templates:
            return True
        if not self.component:
            return False
        files = component_of(self.component).files
        name = squashed(self.component.removeprefix("kube-"))
        # Several components share kubeadm's file, each with a section of its own.
        sections = {squashed(each) for each in feed.sections} & {"apiserver", "controllermanager", "scheduler", "etcd"}
        if "kubeadm-config" in feed.file:
            return name in sections or (not sections and "kubeadm-config" in files)
        return bool(files and re.search(files, f"{feed.dest} {feed.file}")) or name in squashed(base_name(feed.file))

    def distance(self, name: str) -> int | None:
        """0 if the failed part reads the variable, 1 if it reads a default that is made from it."""
        source = self.source if self.is_the_tasks_own else None
        if (source and name in source.reads) or any(map(self.is_fed, self.feeds_of(name))):
            return 0
        return 1 if source and name in source.behind else None

    @cached_property
    def _feeds(self) -> dict[str, list[Feed]]:
        feeds: dict[str, list[Feed]] = {}
        for feed in self.run.traced.feeds if self.run.traced else ():
            feeds.setdefault(feed.name, []).append(feed)
        return feeds


def first_error(result: HostResult | None) -> TaskError:
    """A loop's own error only says that an item failed."""
    errors = [*(item.error for item in result.items), result.error] if result else []
    return next(filter(None, errors), TaskError())


def words_of(result: HostResult | None) -> str:
    error = first_error(result)
    label = next((item.label for item in result.items if item.error), "") if result else ""
    parts = (error.message[:_LONGEST_TEXT], error.stderr[-_LONGEST_TEXT:], error.stdout[-_LONGEST_TEXT:], error.url)
    return "\n".join(filter(None, [*parts, label[:_LONGEST_TEXT]]))


def base_name(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".j2")


def squashed(word: str) -> str:
    """systemReserved, --system-reserved and system_reserved are one."""
    return re.sub(r"[\W_]", "", word).lower()
