"""What was found in one pasted text."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypedDict

from ...model.components import component_of, components
from ...model.record import Record
from ...regexes import regex

_AGE_PART = regex(r"(\d{1,9})([smhdy])")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "y": 365 * 86_400}


class Where(TypedDict):
    host: str
    file: str
    line: int
    text: str


@dataclass(frozen=True, slots=True)
class Message:
    """An event, or what a container said as it ended."""

    line: int
    text: str
    component: str
    warns: bool
    reason: str = ""
    about: str = ""  # the name of the pod or node
    age: float | None = None  # larger for an earlier one
    node: str | None = None
    times: int = 1


@dataclass(slots=True)
class PastedState:
    file: str
    records: list[Record] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    taken: set[int] = field(default_factory=set)  # the indexes of the lines that were read
    damaged: int | None = None  # the line of an object that could not be read
    host: str = ""  # of the last prompt
    namespace: str = ""  # that its command names

    def __bool__(self) -> bool:
        return bool(self.records or self.messages)

    def at(self, index: int, text: str) -> Where:
        return {"host": self.host, "file": self.file, "line": index + 1, "text": text.strip()}

    def namespace_of(self, name: str) -> str:
        """A table of one namespace does not name it."""
        words = name.split("-")
        known = any(component_of("-".join(words[:count])).id in components() for count in range(1, 5))
        return self.namespace or ("kube-system" if known else "default")


def age_seconds(text: str) -> float | None:
    parts = _AGE_PART.findall(text.partition(" ")[0])
    return sum(int(number) * _SECONDS[unit] for number, unit in parts) if parts else None


def component_of_source(source: str, reason: str) -> str:
    """Most warnings are the kubelet's, and a table without `-o wide` names no source."""
    if "scheduler" in source or reason in ("FailedScheduling", "Scheduled"):
        return "kube-scheduler"
    if source.endswith("controller") or reason == "FailedCreate":
        return "kube-controller-manager"
    return source or "kubelet"
