"""Finds kubectl's, crictl's and systemctl's output among the other lines of a text."""

from __future__ import annotations

from collections.abc import Sequence

from ...regexes import regex
from ..ansible.prefixes import PROMPT
from ..carriers import starts_ansible_line
from .described import Description, starts_description
from .found import PastedState
from .objects import read_objects
from .rows import HEADER, Rows
from .units import HEAD, read_unit

_NAMESPACE = regex(r" (?:-n|--namespace)[ =]?([a-z0-9][a-z0-9-]*)")
_LONGEST_ROW = 20_000
_LONGEST_DESCRIPTION = 2000  # lines


def find_state(lines: Sequence[str], file: str) -> PastedState:
    state, lines = PastedState(file), [line.rstrip() for line in lines]
    read_objects(lines, state)
    rows = Rows(state)
    for index, line in enumerate(lines):
        if not line or index in state.taken or len(line) > _LONGEST_ROW:
            continue
        if starts_description(lines, index):
            description = Description(lines, index, _end_of_description(lines, index))
            description.add_to(state)
            rows.about, rows.node = description.name, description.node
            state.taken.update(range(index, description.end))
        elif rows.read(index, line):
            state.taken.add(index)
        elif unit := HEAD.match(line):
            read_unit(lines, index, unit[1], state)
        elif (prompt := PROMPT.match(line.strip())) or "kubectl " in line:
            # Where kubectl ran says nothing of the node whose output comes later.
            state.host = prompt["host"] or "" if prompt and "kubectl " not in line else ""
            state.namespace = found[1] if (found := _NAMESPACE.search(line)) else ""
            rows.about, rows.node = "", None
    return state


def _end_of_description(lines: Sequence[str], start: int) -> int:
    last = min(len(lines), start + _LONGEST_DESCRIPTION)
    for index in range(start + 1, last):
        line = lines[index]
        cells = " ".join(line[:200].split())
        is_other = line.startswith("```") or PROMPT.match(line) or starts_ansible_line(line) or HEAD.match(line)
        if is_other or starts_description(lines, index) or (HEADER.match(cells) and not cells.startswith("-")):
            return index
    return last
