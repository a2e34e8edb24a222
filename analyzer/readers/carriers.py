"""Takes printed output out of whatever carried it: a CI job's log, a journal, a pod's log, a wrapper script."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ..inputs.prefixes import LONGEST_PREFIX, learn_prefixes, without_prefix
from ..regexes import regex
from .ansible.prefixes import LOG_PATH
from .logs.jsonlines import parse_object
from .logs.records import Wrapped
from .logs.wrappers import unwrap, unwrap_object

INSTALLER_PROGRAMS = ("kubeadm", "kops", "nodeup", "ansible-playbook", "cloud-init")
# How a line begins that only Ansible prints. The first of them in a line is where its own text begins.
_ANSIBLE = (
    r"(?:TASK|PLAY|RUNNING HANDLER) (?:\d+/\d+ )?\[|PLAY RECAP|(?:fatal|failed|ok|changed|skipping): \[|ERROR! "
    r"|FAILED - RETRYING: |\.\.\.ignoring|\[ERROR\]: Task failed|\{\"(?:uuid|_event)\": ?\"|\"custom_stats\": \{"
)
_AFTER_HOST = r" (?:\| (?:SUCCESS|CHANGED|FAILED|UNREACHABLE)!?(?: =>| \| rc=|:)|: ok=\d)"
_OTHERS = (
    r"\[(?:init|preflight|discovery|kubelet-start|upgrade/[a-z]+)\] [A-Z]|error execution phase "
    r"|(?:NAMESPACE +)?(?:NAME +(?:READY +STATUS|STATUS +ROLES) |LAST SEEN +TYPE )|CONTAINER(?: ID)? +IMAGE +CREATED"
    r"|[●○×] \S+\.service - |(?:Namespace|Roles):  |Type +Reason +Age +From"
    r"""|(?:- )?apiVersion: \S+$|"apiVersion": "\S+$"""
)
_OF_ANSIBLE = regex(f"{_ANSIBLE}|(?P<after_host>{_AFTER_HOST})")
_ANSIBLE_LINE = regex(rf"{_ANSIBLE}|\S{{1,255}} {{0,60}}{_AFTER_HOST}")
_PLAIN = regex(rf"{_ANSIBLE}|[A-Z][a-z]+day .{{30,70}}\(\d+:\d\d:\d\d\.\d+\) ")
_OF_OTHERS = regex(_OTHERS)
_QUOTED = regex(r"^(?:>(?: |$))+|^`{1,3}(?=[^`\s]+ +\S)")  # in a mail or Markdown, whose fence may lack its newline
_HOST_AT_END = regex(r"(?<!\S)\S+\s*$")
_CONTAINED = regex(r'\S{20,40} std(?:out|err) [FP]\b|\{"log":|\{.{0,4000}"__REALTIME_TIMESTAMP"')


def carried_text(lines: list[str]) -> list[str]:
    """Line for line. What came another way, such as the kubelet's lines in the same journal, stays as it is."""
    lines = _out_of_records([_QUOTED.sub("", line) if line.startswith((">", "`")) else line for line in lines])
    # Most lines of a plain console begin as Ansible's do, or are its timestamps.
    others = ["" if _PLAIN.match(line) else line for line in lines]
    prefixes = learn_prefixes(lines, _starts(others, _OF_ANSIBLE)) or learn_prefixes(lines, _tool_starts(others))
    return [without_prefix(line, prefixes) for line in lines] if prefixes else lines


def starts_ansible_line(line: str) -> bool:
    return bool(_ANSIBLE_LINE.match(line))


def _starts(lines: Sequence[str], known: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    for index, line in enumerate(lines):
        if line and (found := known.search(line, 0, LONGEST_PREFIX)):
            column = found.start()
            if found.lastgroup and (host := _HOST_AT_END.search(line, 0, column)):
                column = host.start()
            if own := LOG_PATH.search(line, 0, column):  # its times and process ids are worth keeping
                column = own.start()
            if column:
                yield index, column


def _tool_starts(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    """klog's header is kubeadm's own, and its reader takes the host from a journal that names the tool."""
    for index, column in _starts(lines, _OF_OTHERS):
        before = lines[index][:column]
        wrapped = unwrap(before)
        is_own = re.search(r"\.go:\d+\] |(?:error|Error): $", before) or _OF_ANSIBLE.search(before)
        if not (is_own or (wrapped and wrapped.program.startswith(INSTALLER_PROGRAMS))):
            yield index, column


def _out_of_records(lines: list[str]) -> list[str]:
    """A runtime cuts long lines into parts, and Docker and the journal may quote each as JSON."""
    records = {index: found for index, line in enumerate(lines) if _CONTAINED.match(line) and (found := _record(line))}
    senders = {
        record.program
        for record in records.values()
        if _OF_ANSIBLE.match(record.text) or (not record.program and _OF_OTHERS.match(record.text))
    }
    if not senders:
        return lines
    plain = list(lines)
    unfinished: dict[str, int] = {}
    for index, record in records.items():
        if record.program in senders:
            plain[index] = ""
            first = unfinished.pop(record.channel, index)
            plain[first] += record.text
            if record.partial:
                unfinished[record.channel] = first
    return plain


def _record(line: str) -> Wrapped | None:
    if not line.startswith("{"):
        return unwrap(line)
    fields = parse_object(line)
    return unwrap_object(fields) if fields else None
