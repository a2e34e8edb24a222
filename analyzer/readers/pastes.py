"""Separates an installer's output from the node logs and state that were pasted into the same file."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from ..regexes import regex
from .ansible.prefixes import PROMPT
from .carriers import INSTALLER_PROGRAMS, starts_ansible_line
from .logs import components
from .logs.klog import parse_klog
from .logs.timestamps import SYSLOG_SECOND
from .logs.wrappers import unwrap
from .logs.wrapping import rejoined
from .pasted.finding import find_state
from .pasted.found import PastedState

_MAYBE_WRAPPED = regex(rf"\d{{4}}-\d\d-\d\dT|{SYSLOG_SECOND}|\[ *\d+\.\d{{6}}\] ")
_NODE_FORMAT = regex(
    r'\{"level":"|\{"ts":\d|time="\d{4}-|\d{4}-\d\d-\d\d [\d:.]{15} [CEWNID] \| |Trace\[\d+\]: |'
    r'\{"kind":"Event","apiVersion":"audit|\{.{0,4000}"__REALTIME_TIMESTAMP"|-- (?:Logs|Journal) begin'
)
_STATUS_HEAD = regex(r"[●○×] \S+\.service - ")
_STREAM_OF_RESULT = regex(r"(?:MODULE_)?STD(?:OUT|ERR):$|.{0,400} \| FAILED \| rc=-?\d+ >>$")
_OPENS_RESULT = ("=> {", "=>", "changed=true", "changed=false", "Result was: {", "Result was:")
_FEW_LINES = 5000  # in a longer text, state is looked for only if one of these words is there
STATE_WORDS = (
    "RESTARTS",
    "ROLES",
    "LAST SEEN",
    "ATTEMPT",
    "Active: ",
    "apiVersion: ",
    '"apiVersion": ',
    '{"apiVersion":"',
    'List","apiVersion":"',
    "Namespace:  ",
)


@dataclass(slots=True)
class Paste:
    """The parts of one text. Each keeps the line numbers, with the other parts' lines blank."""

    rest: list[str]  # an installer's output, prompts and prose
    node_lines: list[str]  # empty where there are none
    state: PastedState

    @property
    def without_state(self) -> list[str]:
        return [own or other for own, other in zip_longest(self.node_lines, self.rest, fillvalue="")]

    def keep_only(self, numbers: range) -> bool:
        """Drops the logs and state outside these lines, and says whether there were any."""
        before = (sum(map(bool, self.node_lines)), len(self.state.records), len(self.state.messages))
        self.node_lines = [line if number in numbers else "" for number, line in enumerate(self.node_lines, 1)]
        self.state.records = [record for record in self.state.records if record.line in numbers]
        self.state.messages = [message for message in self.state.messages if message.line in numbers]
        return before != (sum(map(bool, self.node_lines)), len(self.state.records), len(self.state.messages))


def split_paste(lines: list[str], file: str) -> Paste:
    beside = blanked(lines, set(_inside_results(lines)))
    state = PastedState(file)
    if len(lines) <= _FEW_LINES or any(map("\n".join(beside).__contains__, STATE_WORDS)):
        state = find_state(beside, file)
        if not state:
            state.taken.clear()
    beside = blanked(beside, state.taken)
    of_nodes = node_log_lines(beside)
    whole = rejoined(beside) if of_nodes else beside
    for index, (line, joined) in enumerate(zip(beside, whole, strict=True) if whole != beside else ()):
        if line and not joined and index - 1 in of_nodes:
            of_nodes.add(index)
    node_lines = [line if index in of_nodes else "" for index, line in enumerate(whole)] if of_nodes else []
    return Paste(blanked(lines, of_nodes | state.taken), node_lines, state)


def is_text(line: str) -> bool:
    """Whether a line is more than a prompt or a fence."""
    text = line.strip()
    return bool(text) and not text.startswith("```") and not PROMPT.match(text)


def blanked(lines: list[str], indexes: Collection[int]) -> list[str]:
    return ["" if index in indexes else line for index, line in enumerate(lines)] if indexes else lines


def _inside_results(lines: Sequence[str]) -> Iterator[int]:
    """What a task printed is its own, even if it looks like a log. Some callbacks do not indent it."""
    end = 0
    for index, line in enumerate(lines):
        if index < end or not line.rstrip().endswith((":", ">>", *_OPENS_RESULT)):
            continue
        if _STREAM_OF_RESULT.match(line):
            end = _end_of_stream(lines, index)
        elif line.rstrip().endswith(_OPENS_RESULT) and "[" in line:
            indent, end = len(line) - len(line.lstrip()), index + 1
            while end < len(lines) and not lines[end][: indent + 1].strip():
                end += 1
        yield from range(index + 1, end)


def _end_of_stream(lines: Sequence[str], start: int) -> int:
    """Where Ansible goes on, or else after the first paragraph."""
    paragraph_end = None
    for index in range(start + 1, len(lines)):
        line = lines[index]
        if line == "MSG:" or _STREAM_OF_RESULT.match(line) or starts_ansible_line(line):
            return index
        if line.startswith("```") or (line[:1] not in "#+" and PROMPT.match(line)):
            return paragraph_end or index
        if not line and index > start + 1:
            paragraph_end = paragraph_end or index
    return paragraph_end or len(lines)


def node_log_lines(lines: Sequence[str]) -> set[int]:
    """The indexes of the lines that a node's component wrote."""
    found: set[int] = set()
    by_thread: dict[str, list[int]] = {}
    node_threads = set()
    in_status = False
    for index, line in enumerate(lines):
        in_status = bool(_STATUS_HEAD.match(line)) or (in_status and line.startswith(" "))
        if in_status or (index - 1 in found and line.startswith(("\t", "   "))) or _NODE_FORMAT.match(line):
            found.add(index)
        elif _MAYBE_WRAPPED.match(line) and (wrapped := unwrap(line)):
            if wrapped.channel or (wrapped.program and not _is_installer(wrapped.program, wrapped.text)):
                found.add(index)
        elif klog := parse_klog(line):
            by_thread.setdefault(klog.thread, []).append(index)
            if _is_node_component(klog.text):
                node_threads.add(klog.thread)
            if klog.thread in node_threads:
                found.add(index)
    return found.union(*(by_thread[thread] for thread in node_threads))


def _is_installer(program: str, text: str) -> bool:
    if program == "systemd":
        return components.of_systemd_line(text, "") == "nodeup"
    return program.startswith(INSTALLER_PROGRAMS)


def _is_node_component(text: str) -> bool:
    # kubeadm and nodeup have a kubelet.go of their own.
    return not text.startswith(("kubelet.go", "kubeletfinalize", "cni.go")) and bool(components.of_klog_text(text))
