"""Reads `kubectl describe` of pods and nodes by its keys, since a paste may have lost its indentation."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...model.cluster_state import KubeNode, Pod
from ...model.components import log_name
from ...regexes import regex
from .found import Message, PastedState

_KEY = regex(r"\s*([A-Za-z][\w./ -]{0,100}):(?:\s+(.*))?$")
_DATE = r"\w{3}, \d\d \w{3} \d{4} [\d:]{8} [+-]\d{4}"
_CONDITION = regex(rf"\s*(\w+)\s+(True|False|Unknown)\s*(?:{_DATE}\s+{_DATE}\s+(\w+)\s+(.*))?$")
_DESCRIBED = regex(r"\s*(?:Namespace|Roles):\s")


class _Value(NamedTuple):
    text: str
    at: int  # the line's index


class _Condition(NamedTuple):
    holds: bool
    reason: str
    message: str
    at: int


@dataclass(slots=True)
class _Container:
    name: str
    values: dict[str, _Value] = field(default_factory=dict)  # those under "Last State" with "Last " before the key

    @property
    def is_stuck(self) -> bool:
        """A paste may end before its `Ready`."""
        unready = self.text("Ready") == "False" or self.text("State") in ("Waiting", "Terminated")
        return unready and self.text("Reason") != "Completed"

    def text(self, key: str) -> str:
        return self.values[key].text if key in self.values else ""


def starts_description(lines: Sequence[str], index: int) -> bool:
    return lines[index].lstrip().startswith("Name: ") and any(map(_DESCRIBED.match, lines[index + 1 : index + 3]))


class Description:
    """One object, down to its events."""

    def __init__(self, lines: Sequence[str], start: int, end: int) -> None:
        self._lines = lines
        self._values: dict[str, _Value] = {}
        self._conditions: dict[str, _Condition] = {}
        self._containers: list[_Container] = []
        self._exit_messages: list[tuple[_Container, _Value]] = []
        self.end = start + 1  # after the last line that is surely a part of it
        self._read(start, end)
        self.name = self._text("Name")
        node = self.name if "Roles" in self._values else self._text("Node").partition("/")[0]
        self.node = None if node in ("", "<none>") else node

    def add_to(self, state: PastedState) -> None:
        if "Roles" in self._values and "Ready" in self._conditions:
            state.records.append(self._kube_node(state))
        elif "Node" in self._values and "Status" in self._values:
            state.records.append(self._pod(state))
        for container, words in self._exit_messages:
            if container.is_stuck:
                name = log_name(self.name, container.name)
                message = Message(words.at + 1, words.text, name, True, about=self.name, node=self.node)
                state.messages.append(message)

    def _text(self, key: str) -> str:
        return self._values[key].text if key in self._values else ""

    def _read(self, start: int, end: int) -> None:
        last = heading = ""
        in_message = False
        for index in range(start, end):
            line = self._lines[index].rstrip()
            found = _KEY.match(line)
            key, value = (found[1], _Value(found[2] or "", index)) if found else ("", _Value(line.strip(), index))
            in_message = in_message and key not in ("Exit Code", "Signal")
            if in_message:
                self._exit_messages += [(self._containers[-1], _Value(line.strip(), index))] if line else []
            elif condition := _CONDITION.match(line):
                name, status, reason, message = condition.groups("")
                self._conditions[name] = _Condition(status == "True", reason, message, index)
            elif key in ("Container ID", "Image") and heading:
                self._containers.append(_Container(heading, {key: value}))
                last = ""
            elif key == "Message" and self._has_ended(last):
                self._exit_messages.append((self._containers[-1], value))
                in_message = True
            elif self._containers and key in ("Image", "State", "Last State", "Reason", "Ready", "Restart Count"):
                last = "Last " if key == "Last State" else last
                self._containers[-1].values.setdefault(f"{last}{key}" if key == "Reason" else key, value)
            elif found:
                self._values.setdefault(key, value)
            elif not line[:1].isspace():
                continue
            heading = key if not value.text and key != "Container ID" else ""
            self.end = index + 1

    def _has_ended(self, last: str) -> bool:
        return bool(self._containers) and "Terminated" in self._containers[-1].text(f"{last}State")

    def _kube_node(self, state: PastedState) -> KubeNode:
        ready = self._conditions["Ready"]
        return KubeNode(
            self.name,
            ready.holds,
            version=self._text("Kubelet Version").lstrip("v") or None,
            cordoned=self._text("Unschedulable") == "true",
            reason="" if ready.holds else ready.reason,
            message="" if ready.holds else ready.message,
            pressures=tuple(
                name
                for name, each in self._conditions.items()
                if each.holds and name.endswith(("Pressure", "Unavailable"))
            ),
            addresses=tuple(filter(None, map(self._text, ("InternalIP", "ExternalIP")))),
            **state.at(ready.at, self._lines[ready.at]),
        )

    def _pod(self, state: PastedState) -> Pod:
        status = self._values["Status"]
        stuck = next((each for each in self._containers if each.is_stuck), _Container(""))
        reason = stuck.values.get("Reason") or self._values.get("Reason")
        cited = self._values.get("Message") or reason or status
        restarts = (each.text("Restart Count") for each in self._containers)
        ready = self._conditions["Ready"].holds if "Ready" in self._conditions else not stuck.name
        terminating = status.text.startswith("Terminating")
        return Pod(
            self._text("Namespace"),
            self.name,
            "Running" if terminating else status.text,
            ready and status.text == "Running",
            self.node,
            self._text("Controlled By").partition("/")[0],
            reason.text if reason else "",
            self._text("Message"),
            stuck.text("Image") or None,
            sum(int(count) for count in restarts if re.fullmatch(r"[0-9]{1,9}", count)),
            terminating,
            container=stuck.name,
            last_reason=stuck.text("Last Reason"),
            **state.at(cited.at, self._lines[cited.at]),
        )
