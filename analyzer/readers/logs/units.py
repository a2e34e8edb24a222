"""Finds the program that a unit runs, where a journal calls the two by different names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...regexes import regex
from . import components

LATE_LINES = 3  # systemd can log an exit just ahead of the process's last lines
_UNIT = regex(r"systemd\[\d{1,10}\]: (?:Start\w{2,3} )?([\w@.-]{1,200})\.service\b")
_SENDER = regex(r"^.{15,320}? ([^\s\[]{1,64})\[(\d{1,10})\]: (.{0,300})", re.MULTILINE)
_EXIT = regex(r"Main process exited|Deactivated successfully|Succeeded")
_COMMON_WORDS = frozenset(("", "kube", "systemd", "daemon", "agent", "server", "node"))


class _Line(NamedTuple):
    name: str
    process: str | None  # None for systemd's lines about the unit `name`
    text: str


def units_of_programs(head: str) -> dict[str, str]:
    """From the one name to the other. Alike names are not enough: etcd-backup.service does not run etcd."""
    units = {components.of_systemd_line("", f"{unit}.service") for unit in set(_UNIT.findall(head))}
    units = {unit for unit in units if f" {unit}[" not in head}
    if not units:
        return {}
    lines = [
        _Line(components.of_systemd_line(text, ""), None, text)
        if program == "systemd"
        else _Line(components.of_program(program, "") or "", process, text)
        for program, process, text in _SENDER.findall(head)
    ]
    with_unit = {line.name for line in lines if not line.process}
    programs = {line.name for line in lines if line.process}
    renamed: dict[str, str] = {}
    for unit in sorted(units - programs):
        alike = [name for name in programs - with_unit if _are_alike(unit, name)]
        if len(alike) == 1 and _live_together([line for line in lines if line.name in (unit, alike[0])]):
            renamed |= {alike[0]: unit} if unit in components.KNOWN else {unit: alike[0]}
    return renamed


def _are_alike(unit: str, program: str) -> bool:
    """chrony runs chronyd, and rke2-server runs rke2."""
    ours, theirs = (set(re.split(r"[-_.@]", name)) - _COMMON_WORDS for name in (unit, program))
    both_known = unit in components.KNOWN and program in components.KNOWN
    return not both_known and bool({word.rstrip("d") for word in ours} & {word.rstrip("d") for word in theirs})


def _live_together(lines: Sequence[_Line]) -> bool:
    """Whether a process began after systemd spoke of the unit, and none outlived the unit's exit."""
    ended: set[str] = set()
    running: set[str] = set()
    spoken = began = False
    late = 0
    for line in lines:
        if line.process is None:
            spoken = True
            if _EXIT.search(line.text):
                ended, running, late = ended | running, set(), 0
        elif line.process in ended:
            late += 1
            if late > LATE_LINES:
                return False
        else:
            began |= spoken and line.process not in running
            running.add(line.process)
    return began
