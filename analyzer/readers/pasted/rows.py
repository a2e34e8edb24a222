"""Reads the rows of kubectl's and crictl's tables by their cells: a paste may lack the header, or its spacing."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from ...model.cluster_state import DisruptionBudget, KubeNode, Pod, Workload
from ...model.state import Container
from ...regexes import regex
from ..ansible.prefixes import PROMPT
from .found import Message, PastedState, age_seconds, component_of_source

_STARTING_SECONDS = 60  # a pod this young that has not failed yet says nothing
_AGE = r"(?:(?:\d{1,9}[smhdy]){1,2}|<unknown>|<invalid>)"
_SEEN = rf"(?P<age>{_AGE})(?: \(x(?P<times>\d{{1,9}}) over {_AGE}\))?"
_NAMED = r"(?:(?P<namespace>[a-z0-9][a-z0-9-]{0,62}) )?(?:[a-z.]{1,40}/)?(?P<name>\S{1,253})"
_CREATED = r"(?:Less than a|About an?|\d{1,9}) [a-z]+ ago"
HEADER = regex(
    r"(?:NAMESPACE )?(?:NAME (?:READY|STATUS|DESIRED|MIN AVAILABLE)|LAST SEEN (?:TYPE|FIRST SEEN))\b"
    r"|CONTAINER(?: ID)? IMAGE CREATED|POD ID CREATED|Type Reason Age From|-{4}(?: -{3,})+$|Events:(?: <none>)?$"
)
_POD = regex(
    rf"{_NAMED} (?P<ready>\d{{1,3}})/(?P<all>\d{{1,3}}) (?P<status>[A-Z][\w:/]{{1,60}}) (?P<restarts>\d{{1,9}})"
    rf"(?: \({_AGE} ago\))? (?P<age>{_AGE})(?: (?:<none>|[\w.:*]+) (?P<node>\S+))?(?: |$)"
)
_NODE = regex(
    r"(?:node/)?(?P<name>\S{1,253}) (?P<status>Ready|NotReady|Unknown)(?P<cordoned>,SchedulingDisabled)? "
    rf"(?:\S+ )?{_AGE}(?: v(?P<version>\d\S*)(?: (?P<addresses>\S+ \S+))?.*)?$"
)
_EVENT = regex(
    rf"(?:[a-z0-9-]{{1,63}} )?{_SEEN} (?P<type>Normal|Warning) (?P<reason>\w+) \w+/(?P<about>\S+) "
    r"(?:spec\.\w+\{\S+\} )?(?P<text>.+)"
)
_WIDE_EVENT = regex(rf"(?P<source>[a-z][\w.-]+)(?:, (?P<node>\S+))? (?P<text>.+) {_AGE} \d+ \S+$")
_DESCRIBED_EVENT = regex(
    rf"(?P<type>Normal|Warning) (?P<reason>\w+) {_SEEN} (?:(?P<source>[a-z][\w.-]+)(?:, (?P<node>\S+))? )?(?P<text>.+)"
)
_ASSIGNED = regex(r"Successfully assigned \S+/(?P<pod>\S+) to (?P<node>\S+)")
_CONTAINER = regex(
    rf"[0-9a-f]{{12,64}} \S+ {_CREATED} (?P<state>Running|Exited|Created|Unknown) (?P<name>\S+) (?P<attempt>\d{{1,9}})"
    r"(?: [0-9a-f]{12,64})?(?: (?P<pod>\S+))?(?: (?P<namespace>\S+))?$"
)
_SANDBOX = regex(rf"[0-9a-f]{{12,64}} {_CREATED} (?:Ready|NotReady) ")
# These rows are mere numbers, so they count only under their header.
_DEPLOYMENT = regex(rf"{_NAMED} (?P<ready>\d{{1,9}})/(?P<wanted>\d{{1,9}}) \d+ \d+ {_AGE}")
_DAEMON_SET = regex(rf"{_NAMED} (?P<wanted>\d{{1,9}}) \d+ (?P<ready>\d{{1,9}}) \d+ \d+ \S+ {_AGE}")
_BUDGET = regex(rf"{_NAMED} (?:\d+%?|N/A) (?:\d+%?|N/A) (?P<allowed>\d{{1,9}}) {_AGE}")
_BY_ITSELF = regex(r"[A-Z][a-z]{2} \d\d? \d\d:|kubectl |[●○×] |(?:TASK|PLAY) ")  # what is pasted next
_PHASES = {"Completed": "Succeeded", "Evicted": "Failed", "Failed": "Failed", "Unknown": "Unknown"}
_BEFORE_RUNNING = regex(r"Pending|Init:|ContainerCreating|PodInitializing|.*Image|CreateContainer|SchedulingG")
_NO_REASON = ("Running", "Pending", "Terminating", "Unknown", "Failed")


class Rows:
    def __init__(self, state: PastedState) -> None:
        self._state = state
        self._header = ""
        self._index, self._line = 0, ""
        self._warning: Message | None = None  # on the line before
        self._assigned: dict[str, str] = {}  # from a pod to its node
        self.about = ""  # the object that is being described, and its node
        self.node: str | None = None
        self._readers: list[tuple[re.Pattern[str], str, Callable[[re.Match[str]], object]]] = [
            (_POD, "", self._pod),
            (_NODE, "", self._node),
            (_EVENT, "", self._event),
            (_DESCRIBED_EVENT, "", self._event),
            (_CONTAINER, "", self._container),
            (_SANDBOX, "", lambda _: None),
            (_DEPLOYMENT, "READY UP-TO-DATE", self._workload),
            (_DAEMON_SET, "DESIRED CURRENT READY UP-TO-DATE", self._workload),
            (_BUDGET, "ALLOWED DISRUPTIONS", self._budget),
        ]

    def read(self, index: int, line: str) -> bool:
        cells = " ".join(line.strip("` \t").removeprefix('"').split())
        if HEADER.match(cells):
            self._header = cells
            return True
        goes_on = self._warning if index == self._index + 1 else None
        self._index, self._line, self._warning = index, line, None
        for pattern, header, read in self._readers:
            if header in self._header and (found := pattern.match(cells)):
                read(found)
                return True
        # A message may have several lines, as a failed probe's has, and kubectl does not indent them.
        if goes_on and cells and not PROMPT.match(cells) and not line.startswith("```") and not _BY_ITSELF.match(cells):
            self._warning = replace(goes_on, line=index + 1, text=line.strip())
            self._state.messages.append(self._warning)
        return self._warning is not None

    def _namespace(self, row: re.Match[str]) -> str:
        return row["namespace"] or self._state.namespace_of(row["name"])

    def _pod(self, row: re.Match[str]) -> None:
        status, restarts = row["status"], int(row["restarts"])
        ready = status == "Running" and row["ready"] == row["all"]
        reason = "PodInitializing" if re.match(r"Init:\d", status) else status.removeprefix("Init:")
        is_starting = reason in ("Running", "Pending", "ContainerCreating", "PodInitializing") and not restarts
        age = age_seconds(row["age"])
        if is_starting and not ready and age is not None and age < _STARTING_SECONDS:
            return
        pod = Pod(
            self._namespace(row),
            row["name"],
            _PHASES.get(status) or ("Pending" if _BEFORE_RUNNING.match(status) else "Running"),
            ready,
            node=None if row["node"] == "<none>" else row["node"],
            reason="" if reason in _NO_REASON else reason,
            restarts=restarts,
            terminating=status == "Terminating",
            **self._state.at(self._index, self._line),
        )
        self._state.records.append(pod)

    def _node(self, row: re.Match[str]) -> None:
        node = KubeNode(
            row["name"],
            row["status"] == "Ready",
            row["version"],
            bool(row["cordoned"]),
            addresses=tuple(each for each in (row["addresses"] or "").split() if re.fullmatch(r"[\da-f.:]{3,}", each)),
            **self._state.at(self._index, self._line),
        )
        self._state.records.append(node)

    def _event(self, row: re.Match[str]) -> None:
        cells = row.groupdict()
        if "SOURCE" in self._header and (wide := _WIDE_EVENT.match(cells["text"])):
            cells |= wide.groupdict()
        if assigned := _ASSIGNED.match(cells["text"]):  # a paste of the events alone names the node only here
            self._assigned[assigned["pod"]] = assigned["node"]
            if not cells.get("about"):
                self.about, self.node = assigned["pod"], assigned["node"]
        spaced = re.search(r"\s+".join(map(re.escape, cells["text"].split()[:400])), self._line)
        message = Message(
            self._index + 1,
            spaced[0] if spaced else cells["text"],
            component_of_source(cells.get("source") or "", cells["reason"]),
            cells["type"] == "Warning",
            cells["reason"],
            cells.get("about") or self.about,
            age_seconds(cells["age"]),
            cells.get("node") or self._assigned.get(cells.get("about", "")) or self.node,
            int(cells["times"] or 1),
        )
        self._state.messages.append(message)
        self._warning = message if message.warns and row.re.pattern == _DESCRIBED_EVENT.pattern else None

    def _container(self, row: re.Match[str]) -> None:
        container = Container(
            row["name"],
            row["state"].lower(),
            row["pod"] or "",
            row["namespace"] or "",
            restarts=int(row["attempt"]),
            **self._state.at(self._index, self._line),
        )
        self._state.records.append(container)

    def _workload(self, row: re.Match[str]) -> None:
        kind = "Deployment" if row.re.pattern == _DEPLOYMENT.pattern else "DaemonSet"
        where = self._state.at(self._index, self._line)
        counts = int(row["wanted"]), int(row["ready"])
        self._state.records.append(Workload(kind, self._namespace(row), row["name"], *counts, **where))

    def _budget(self, row: re.Match[str]) -> None:
        where = self._state.at(self._index, self._line)
        self._state.records.append(DisruptionBudget(self._namespace(row), row["name"], int(row["allowed"]), **where))
