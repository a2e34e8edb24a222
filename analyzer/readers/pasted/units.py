"""Reads the part of `systemctl status` above its journal lines."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...model.state import Unit
from ...regexes import regex
from ..logs.wrappers import unwrap
from .found import PastedState

HEAD = regex(r"\s*(?:[●○×*x↻] )?([\w@.-]{1,100})\.service(?: - |\s*$)")
_LOADED = regex(r"Loaded: (\S+)(?: \([^;)]*; ([\w-]+))?")
_ACTIVE = regex(r"Active: (\w+)(?: \((?!Result)([\w-]+)\))?(?: \(Result: ([\w-]+)\))?(?:.*; (.*) ago)?")
_EXIT = regex(r"(?:Main PID: \d+|Process: \d+ ExecStart=.*) \(code=\w+, status=(\d{1,3})")
_SPAN = regex(r"(\d{1,9}) ?(ms|s|min|h|day|week|month|year)")
_SECONDS = {"ms": 0.001, "s": 1, "min": 60, "h": 3600, "day": 86_400, "week": 604_800, "month": 2.6e6, "year": 3.2e7}
_LONGEST = 40  # lines


def read_unit(lines: Sequence[str], start: int, name: str, state: PastedState) -> None:
    """Its lines are left to the log reader too, which joins them to the journal's."""
    unit: Unit | None = None
    enabled = ""
    for index in range(start + 1, min(start + _LONGEST, len(lines))):
        line = lines[index].strip()
        if HEAD.match(line) and "─" not in line:
            break
        if found := _LOADED.match(line):
            if found[1] == "not-found":
                return
            enabled = "masked" if found[1] == "masked" else found[2] or ""
        elif not unit and (found := _ACTIVE.match(line)):
            active, sub_state, result, ago = found.groups("")
            seconds = sum(int(number) * _SECONDS[word] for number, word in _SPAN.findall(ago)) if ago else None
            sub_state = sub_state or ("failed" if active == "failed" else "")
            unit = Unit(name, active, sub_state, enabled, result, seconds_in_state=seconds, **state.at(index, line))
        elif unit and unit.exit_status is None and (found := _EXIT.match(line)):
            unit = replace(unit, exit_status=int(found[1]))
            if unit.exit_status and unit.active != "active":
                unit = replace(unit, line=index + 1, text=line)
        elif unit and (wrapped := unwrap(line)):
            unit = replace(unit, host=wrapped.host or unit.host)
            break
    if unit:
        state.records.append(unit)
