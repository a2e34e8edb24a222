"""Reads the API's objects as `kubectl get -o yaml` and `-o json` print them."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import yaml

from ....plugins.module_utils.state.drains import budget_record
from ....plugins.module_utils.state.kube_objects import node_record, pod_record, workload_record
from ....plugins.plugin_utils.tables import YAML_LOADER
from ...regexes import regex
from ..json_values import ITEM, JsonText, mapping, string
from ..logs.timestamps import iso_timestamp
from ..state.lines import record_of
from .found import Message, PastedState, component_of_source

_YAML_START = regex(r"( *(?:- )?)(?:apiVersion|action): \S+$")  # kubectl sorts the keys
_YAML_KEY = regex(r"[a-zA-Z]+:(?: |$)|- ")
_LIST_END = regex(r" *(?:kind: \w*List|metadata:|resourceVersion: .*|selfLink: .*)$")
_JSON_LIST = regex(r'\[|\{\s*(?:"(?:apiVersion|kind)": ?"[^"]*",\s*){1,2}(?:"metadata": ?\{[^{}]*\},\s*)?"items"')
_QUOTED_AROUND = 120
_MOST_COLLECTIONS = 5000  # in one object: libyaml's recursion has no limit of its own


def read_objects(lines: Sequence[str], state: PastedState) -> None:
    for span, whole in _from_yaml(lines):
        if _add(whole, span, lines, state):
            state.taken.update(span, _list_around(lines, span))
    if any('"apiVersion":' in line for line in lines):
        _read_json(lines, state)


def _read_json(lines: Sequence[str], state: PastedState) -> None:
    text = JsonText(lines, lambda path, start: path == ("items",) if path else bool(_JSON_LIST.match(start)))
    kinds, documents = {}, set()
    for each in text.values():
        if each.path == ("kind",):  # the API server names the kind once for a whole list
            kinds[each.document] = string(each.value).removesuffix("List")
        elif each.path in ((), (ITEM,), ("items", ITEM)):
            whole = {"kind": kinds.get(each.document), **mapping(each.value)}
            own = text.text[each.within[-1] : each.end] if each.first == each.last else ""
            if _add(whole, range(each.first, each.last + 1), lines, state, own):
                documents.add(each.document)
    state.taken.update(*(text.spans[document] for document in documents))


def _from_yaml(lines: Sequence[str]) -> Iterator[tuple[range, object]]:
    """A list is read item by item, so that one which is cut or edited loses only itself."""
    end = 0
    for start, line in enumerate(lines):
        found = _YAML_START.match(line) if start >= end else None
        if not found or any(each.strip() == "items:" for each in lines[start + 1 : start + 2]):
            continue
        margin, end = len(found[1]), start + 1
        while end < len(lines) and _is_inside(lines[end], margin, lines[start][margin:]):
            end += 1
        text = "\n".join(each[margin:] for each in lines[start:end])
        if sum(map(text.count, ("[", "{", "- ", "? "))) < _MOST_COLLECTIONS and "<<:" not in text:
            with suppress(yaml.YAMLError, ValueError, RecursionError):
                yield range(start, end), yaml.load(text, YAML_LOADER)


def _is_inside(line: str, margin: int, first: str) -> bool:
    own = line[margin:]
    return not line[:margin].strip() and own != first and (own[:1] in " " or bool(_YAML_KEY.match(own)))


def _list_around(lines: Sequence[str], item: range) -> Iterator[int]:
    if item.start > 1 and lines[item.start - 1].strip() == "items:":
        yield from (item.start - 2, item.start - 1)
    yield from (at for at in range(item.stop, min(item.stop + 4, len(lines))) if _LIST_END.match(lines[at]))


def _add(whole: Any, span: range, lines: Sequence[str], state: PastedState, own: str = "") -> bool:
    """A manifest has no status, and is no state. `own` is its text, if that is on one line, which others may share."""
    kind = mapping(whole).get("kind")
    try:
        if kind == "Event":
            state.messages.append(_event(whole, span, lines))
            return True
        if kind not in ("Pod", "Node", "Deployment", "DaemonSet", "PodDisruptionBudget") or not whole.get("status"):
            return False
        fields = _fields(kind, whole)
        message = string(fields.get("message"))
        at = _line_of(message or fields.get("reason") or f"name: {fields['name']}", span, lines)
        where = state.at(at, message or _telling_part(own, fields) or lines[at])
        state.records.append(record_of({**fields, "message": message}, **where))
    except (KeyError, TypeError, AttributeError, ValueError):
        state.damaged = span.start + 1
        return False
    return True


def _fields(kind: str, whole: dict[str, Any]) -> dict[str, Any]:
    if kind == "PodDisruptionBudget":
        return budget_record(whole, [], [])
    fields = (
        pod_record(whole) if kind == "Pod" else node_record(whole) if kind == "Node" else workload_record(kind, whole)
    )
    # When it was printed is not known, and so no age is.
    return {name: value for name, value in fields.items() if not name.endswith("_seconds")}


def _event(event: dict[str, Any], span: range, lines: Sequence[str]) -> Message:
    source, reason = mapping(event.get("source") or event.get("deprecatedSource")), string(event.get("reason"))
    text = string(event.get("message") or event.get("note"))
    seen = iso_timestamp(str(event.get("lastTimestamp") or event.get("eventTime")))[1]
    return Message(
        _line_of(text, span, lines) + 1,
        text,
        component_of_source(string(source.get("component")), reason),
        event.get("type") == "Warning",
        reason,
        string(mapping(event.get("involvedObject") or event.get("regarding")).get("name")),
        None if math.isnan(seen) else -seen,
        string(source.get("host")) or None,
        times if isinstance(times := event.get("count") or mapping(event.get("series")).get("count"), int) else 1,
    )


def _line_of(text: str, span: range, lines: Sequence[str]) -> int:
    """Quotes and escapes differ between a value and its line, and YAML folds a long one."""
    if len(span) == 1:
        return span.start
    words = re.findall(r"\w+", text[:400])
    for count in (12, 6, 3):
        start = re.compile(r"\W+".join(words[:count]))
        if (at := next((at for at in span if start.search(lines[at])), None)) is not None:
            return at
    return span.start


def _telling_part(own: str, fields: dict[str, Any]) -> str:
    start = max(0, own.find(f'"{fields.get("reason") or fields["name"]}"') - _QUOTED_AROUND)
    return own[start : start + 2 * _QUOTED_AROUND]
