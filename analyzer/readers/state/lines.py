"""Turns the lines of one state.jsonl into records. A file that is wrong anywhere is refused whole."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterable
from dataclasses import MISSING, dataclass, field, fields
from functools import cache
from types import NoneType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from ....plugins.plugin_utils.state.store import STATE_FORMAT, STATE_VERSION
from ...model import cluster_state, planned, state
from ...model.record import Record

# A line's kind is its record's name in snake case, unless version 1 of the format has another for it.
_STORED_AS = {
    "Cached": "held",
    "DesiredState": "intent",
    "Download": "supply",
    "PlannedRun": "proposal",
    "TrustedCa": "authority",
}
KINDS: dict[str, type[Record]] = {
    _STORED_AS.get(name) or re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower(): each
    for name, each in (vars(state) | vars(cluster_state) | vars(planned)).items()
    if isinstance(each, type) and Record in each.__bases__
}
_LARGEST_NUMBER = 2**64


class DamagedStateError(Exception):
    pass


@dataclass(slots=True)
class StateFile:
    name: str
    host: str
    collected: float
    records: dict[type[Record], list[Any]] = field(default_factory=dict)  # a kind that is not known is absent
    lines: int = 0
    not_understood: int = 0  # kinds that a later release has added


def read_state_file(lines: Iterable[str], name: str) -> StateFile:
    stored = None
    ended = False
    for number, text in enumerate(lines, 1):
        if not text.strip():
            continue
        try:
            line = json.loads(text)
            if stored is None:
                stored = _header(line, name)
            elif ended:
                raise ValueError("it follows the last line")
            elif line["kind"] == "end":
                ended = True
                stored.records = {KINDS[kind]: [] for kind in line["known"] if kind in KINDS} | stored.records
            elif line["kind"] in KINDS:
                record = record_of(line, stored.host, name, number, text.strip())
                stored.records.setdefault(type(record), []).append(record)
            else:
                stored.not_understood += 1
            stored.lines += 1
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            reason = "it is not JSON" if isinstance(error, json.JSONDecodeError) else error
            reason = f"it lacks {error}" if isinstance(error, KeyError) else reason
            raise DamagedStateError(f"line {number} is damaged: {reason}") from error
    if stored is None or not ended:
        raise DamagedStateError("it is cut short")
    return stored


def record_of(values: dict[str, Any], host: str, file: str, line: int, text: str) -> Record:
    kind = KINDS[values["kind"]]
    return kind(**_values(kind, values), host=host, file=file, line=line, text=text)


def _header(line: Any, name: str) -> StateFile:
    if line["format"] != STATE_FORMAT:
        raise ValueError("it is not the header of a node's state")
    if line["version"] != STATE_VERSION:
        raise DamagedStateError(f"its format version {str(line['version'])[:20]} needs a newer spraylens")
    return StateFile(name, _checked("host", line["host"], str), _checked("time", line["time"], float))


def _values(kind: type, line: dict[str, Any]) -> dict[str, Any]:
    return {
        name: _checked(name, line[name], hint)
        for name, hint, required in _fields(kind)
        if required or line.get(name) is not None
    }


@cache
def _fields(kind: type) -> list[tuple[str, Any, bool]]:
    hints = get_type_hints(kind)
    unless_none = {name: get_args(hint)[0] if NoneType in get_args(hint) else hint for name, hint in hints.items()}
    return [(each.name, unless_none[each.name], each.default is MISSING) for each in fields(kind) if not each.kw_only]


def _checked(name: str, value: Any, hint: Any) -> Any:
    if type(value) is hint and hint in (str, bool):
        return value
    if get_origin(hint) is tuple and isinstance(value, list):
        return tuple(_checked(name, item, str) for item in value)
    if get_origin(hint) is Literal:
        fits = value in get_args(hint)
    elif hint in (int, float):
        fits = type(value) in (int, hint) and abs(value) < _LARGEST_NUMBER and math.isfinite(value)
    else:
        fits = type(value) is hint
    if not fits:
        raise ValueError(f"its {name} is not what that field holds")
    return value
