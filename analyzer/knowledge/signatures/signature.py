"""A signature, and what it says about a line that it matched."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ...regexes import regex
from ...wording import whole_words
from .fields import RUN_FIELDS

Kind = Literal["cause", "noise", "hint", "symptom"]

# Best first, among matches of equal priority.
KINDS: tuple[Kind, ...] = ("cause", "noise", "hint", "symptom")

CATEGORIES = (
    "ssh-connection",
    "privilege",
    "controller-setup",
    "inventory-config",
    "node-prerequisite",
    "package-manager",
    "download",
    "image-pull",
    "dns",
    "proxy",
    "network-blocked",
    "load-balancer",
    "certificate",
    "clock-skew",
    "container-runtime",
    "etcd-membership",
    "etcd-slow",
    "kubelet-config",
    "control-plane-config",
    "node-authorization",
    "cni",
    "resource-exhaustion",
    "leftover-state",
    "drain-blocked",
    "version-skew",
    "cloud-provider",
    "kubespray-bug",
)

PLACEHOLDER = regex(r"\{([a-z_]+)(?:\|([^{}`]*))?\}")
DESTRUCTIVE_MARK = "DESTROYS DATA: "
MAX_VALUE_LENGTH = 160


class Step(NamedTuple):
    text: str
    destructive: bool = False
    when: tuple[tuple[str, tuple[str, ...]], ...] = ()  # traits of the run, each with the answers that it applies to
    log: str = ""  # the component whose log it reads
    search: bool = False  # it only says where the setting at fault may be


class Command(str):
    """A value that is a part of a command already, and is not quoted again."""


class Search(str):
    """A step that has nothing to add once the setting at fault is found."""


class Advice(str):
    """A step as it reads for any run. It keeps its template, so that `advice.tailor` can fit it to one."""

    step: Step
    values: Mapping[str, str]
    open_fields: list[str]  # those that the run may fill

    @classmethod
    def of(cls, step: Step, values: Mapping[str, str], patterns: Iterable[str] = ()) -> Advice:
        advice = cls(_marked(step, values))
        advice.step, advice.values = step, values
        # What a signature says in place of its own capture is not overruled.
        advice.open_fields = [
            name
            for name, fallback in PLACEHOLDER.findall(step.text)
            if not (fallback and any(f"(?P<{name}>" in pattern for pattern in patterns))
        ]
        return advice

    @property
    def host(self) -> str | None:
        return self.values.get("host")

    def for_host(self, host: str) -> str:
        return self.filled({name: host if value == self.host else value for name, value in self.values.items()})

    def filled(self, values: Mapping[str, str]) -> str:
        return _marked(self.step, values)


def _marked(step: Step, values: Mapping[str, str]) -> str:
    return (DESTRUCTIVE_MARK if step.destructive else "") + fill(step.text, values)


class Sample(NamedTuple):
    line: str
    component: str = ""
    task: str = ""


@dataclass(frozen=True, slots=True)
class Signature:
    """The fields are those of docs/reference/signatures.md. Regexes stay text until a line needs them."""

    id: str
    kind: Kind
    pattern: tuple[str, ...] = ()  # none where only a rule finds it
    category: str | None = None
    components: tuple[str, ...] = ()
    unless: str | None = None
    tasks: str | None = None
    transient: bool = False
    repeats: int = 1
    points_to: tuple[str, ...] = ()
    explains: tuple[str, ...] = ()
    priority: int = 0
    summary: str = ""
    next_steps: tuple[Step, ...] = ()
    configured_by: str | None = None
    reference: str = ""
    values: tuple[str, ...] = ()  # those that a rule gives, beside the patterns' captures
    formerly: tuple[str, ...] = ()  # ids that an earlier release had for it
    matches: tuple[Sample, ...] = ()
    rejects: tuple[Sample, ...] = ()


@dataclass(frozen=True, slots=True)
class Match:
    signature: Signature
    focus: str  # the matched part, exactly as the line has it
    captures: Mapping[str, str]  # only those that matched some text

    @property
    def points_to(self) -> tuple[str, ...]:
        """The components to look at next, less any whose capture did not match."""
        return tuple(
            fill(name, self.captures)
            for name in self.signature.points_to
            if all(capture in self.captures or fallback for capture, fallback in PLACEHOLDER.findall(name))
        )

    def summary(self, host: str | None = None, component: str | None = None) -> str:
        summary = fill(self.signature.summary, self._values(host, component))
        return f"T{summary[1:]}" if summary.startswith("the ") else summary

    def next_steps(self, host: str | None = None, component: str | None = None) -> list[str]:
        values = self._values(host, component)
        return [Advice.of(step, values, self.signature.pattern) for step in self.signature.next_steps]

    def _values(self, host: str | None, component: str | None) -> dict[str, str]:
        known = {"host": host, "component": None if component == "task" else component}
        return {**self.captures, **{name: value for name, value in known.items() if value}}


def fill(template: str, values: Mapping[str, str]) -> str:
    """Put values into `{name}` and `{name|fallback}`. They come from logs, so commands get them shell-quoted."""
    parts = template.split("`")
    return "`".join(_fill_part(part, values, is_command=index % 2 == 1) for index, part in enumerate(parts))


def _fill_part(part: str, values: Mapping[str, str], is_command: bool) -> str:
    def replacement(placeholder: re.Match[str]) -> str:
        name, fallback = placeholder.groups()
        if is_command and isinstance(values.get(name), Command):
            return values[name]
        value = " ".join(values.get(name, "").replace("`", "'").split())
        # Quoting would not keep a command from reading "-x" as an option.
        if value and not is_command:
            return whole_words(value, MAX_VALUE_LENGTH)
        if value and not value.startswith("-"):
            return shlex.quote(value)
        if fallback is not None:
            return fallback
        if usual := RUN_FIELDS.get(name):
            return usual
        if is_command:
            return name.upper()
        return "the node" if name in ("host", "where") else f"the {name.replace('_', ' ')}"

    return PLACEHOLDER.sub(replacement, part)
