"""What `check` stores beside a node's state: what a run that has not started is going to ask for."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from .record import Record
from .run import Run


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class PlannedRun(Record):
    """The run that is about to start."""

    playbook: str = ""  # cluster, scale, upgrade_cluster, ...; empty if none of kubespray's was named
    checkout: str | None = None
    release: str | None = None
    inventory: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    skipped_tags: tuple[str, ...] = ()
    closed_vaults: tuple[str, ...] = ()  # the variables or files that no password opened
    unknown_variables: tuple[str, ...] = ()  # kubespray's, which the user's own plays may change
    may_set_anything: str | None = None  # why no variable is known


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class InventoryHost(Record):
    """One for each host in kubespray's groups."""

    name: str
    roles: tuple[str, ...] = ()  # control_plane, etcd, kubernetes
    leads: tuple[str, ...] = ()  # the roles in whose group it is the first
    chosen: bool = True  # --limit leaves it in
    node_name: str | None = None
    address: str | None = None  # the one that its peers dial
    address_variable: str | None = None  # None where it is the address of the default route


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class UnreadVariable(Record):
    """One that the inventory or -e sets, and that neither the checkout nor another variable names."""

    name: str
    like: str | None = None  # one of kubespray's that is one typo away
    in_sample: bool = False  # the checkout's own sample inventory has it, with this value
    near: str | None = None  # one of kubespray's that is much like it
    looks_kubesprays: bool = False  # it begins as many of kubespray's do, or is a changed example of the sample
    untouched: bool = False  # it has the value of an older sample inventory, or its last default
    off: bool = False  # it is false or empty, and no default was otherwise


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class DefaultsInUse(Record):
    """Some of the defaults that the run reads and the user does not set."""

    values: tuple[str, ...] = ()  # name=JSON, or name=? for one that is made from other variables

    def by_name(self) -> dict[str, str]:
        return {name: text for name, _, text in (each.partition("=") for each in self.values)}


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Flag(Record):
    """A flag that the inventory gives a component."""

    component: str
    name: str  # without its dashes
    variable: str
    value: str | None = None  # None where the name is not on the allow-list


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class BadSyntax(Record):
    """A variable whose text goes into a configuration file as it is. Only the checks that 0.2 saved have these."""

    variable: str
    error: str


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Requirement(Record):
    """Something that the checkout asks for and the controller lacks."""

    type: Literal["library", "collection"]
    name: str
    path: str


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class FailedAssert(Record):
    """A condition of an `assert` task that does not hold, or those of a `fail` task that do."""

    task: str
    condition: str
    path: str
    path_line: int = 0
    role: str | None = None
    message: str = ""
    variables: tuple[str, ...] = ()  # those of the condition
    once: bool = False  # it is about the whole inventory, and was tried for one host
    hosts: tuple[str, ...] = ()  # none where the record is among a host's own
    values: tuple[str, ...] = ()  # such as: dns_mode is "core"
    choices: tuple[str, ...] = ()
    fails_if: bool = False  # it is a `fail` task
    left_out: bool = False  # by --tags or --skip-tags


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class UncheckedAssert(Record):
    """An `assert` or `fail` task that the run may come to, and that could not be evaluated."""

    task: str
    why: Literal["facts", "run", "library", "error"]
    left_out: bool = False


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class NotFollowed(Record):
    """Hosts past the most kinds for which the run is followed, or all if the dry run ended in an error."""

    hosts: tuple[str, ...] = ()
    error: str | None = None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class SettingFault(Record):
    """What the dry run finds wrong with the user's variables. The fields are those of its sentences."""

    type: str  # the catalogue has it as setting-TYPE
    variables: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    name: str | None = None
    value: str | None = None
    expected: str | None = None
    detail: str | None = None
    component: str | None = None
    task: str | None = None
    role: str | None = None
    path: str | None = None
    path_line: int = 0
    left_out: bool = False  # by --tags or --skip-tags
    unsure: bool = False  # it is not known whether the run comes to that task


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class DesiredSettings(Record):
    """Some of what the run will write for a component on these hosts, named as a node's Setting is."""

    component: str
    hosts: tuple[str, ...] = ()
    values: tuple[str, ...] = ()  # name=value, or the name alone where it is not on the allow-list
    left_out: bool = False  # by --tags or --skip-tags
    template: str = ""  # from the checkout's root
    sources: tuple[str, ...] = ()  # each name and the variables that may have changed it, with spaces between


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class UnusedInTemplate(Record):
    """Variables that kubeadm's configuration, which serves every component, has only in branches that no host takes."""

    template: str
    names: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class ReachedTasks(Record):
    """Some of the tasks of a play that may run on a host. There are none for a playbook of the user's own."""

    play: str = ""
    places: tuple[str, ...] = ()  # file:line, from the checkout's root
    followed: bool = True  # False where it is not known what they include


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Reserved(Record):
    """What these hosts' kubelets will keep from pods, where the user has changed that."""

    resource: Literal["memory", "cpu"]
    amount: float  # bytes or CPUs
    variables: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    left_out: bool = False


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class IssueSettings(Record):
    """The host has all the settings under which a known issue shows, in the releases that have it."""

    issue: str
    hosts: tuple[str, ...] = ()  # none where the record is among a host's own


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class MissingChecksum(Record):
    variable: str
    version: str
    architecture: str
    listed: tuple[str, ...] = ()  # the versions that have one, the newest first
    hosts: tuple[str, ...] = ()  # none where the record is among a host's own


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Login(Record):
    """Each error is Ansible's own."""

    ssh_error: str | None = None
    become_error: str | None = None
    python_error: str | None = None
    other_error: str | None = None  # the login worked, and reading the node did not
    root: bool | None = None  # with the run's own settings for become


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Download(Record):
    """A file or image that the host will fetch. Its probes have the same subject."""

    type: Literal["file", "image"]
    subject: str  # the file's or the image's name
    path: str | None = None  # where the file is saved
    variable: str = ""
    bases: tuple[str, ...] = ()  # those that the inventory sets and `variable` is made of, such as github_url
    login: bool = False  # the inventory gives one
    doubt: str = ""  # why the run may fare better than the probe


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Cached(Record):
    """A path or an image that the node has already."""

    subject: str


@dataclass(frozen=True, slots=True)
class EarlierRelease:
    """The kubespray that the cluster was last run with. It is worked out when a check is judged, and never stored."""

    release: str
    source: Literal["given", "recorded", "cluster", "assumed"]
    defaults: Mapping[str, Any] | None = None  # the plain ones, if git has that release
    ranges: Mapping[int, tuple[int, int]] = field(default_factory=dict)  # Kubernetes, by series, as git has it


class Collected(NamedTuple):
    """All that one check has read."""

    run: Run  # one that has not started: only the nodes' state, the cluster's, and where variables are set
    planned: tuple[Record, ...]  # those of the kinds above
    earlier: EarlierRelease | None = None
