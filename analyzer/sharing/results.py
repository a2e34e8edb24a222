"""Cuts job events and the json callbacks' output down to the fields that a trace has.

They hold every task's arguments, facts and output, slurped files too, whatever the console showed.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from types import SimpleNamespace
from typing import Any

from ...plugins.module_utils.redaction.redactor import Redactor
from ...plugins.plugin_utils.ansible_objects import Result
from ...plugins.plugin_utils.result_fields import ResultFields
from ..inputs.decoding import without_escapes
from ..model.tasks import is_named
from ..readers.ansible.hints import short_subject
from ..readers.ansible.structured import COUNTS, PRINTED, TASK, json_text
from ..readers.json_values import ITEM, Value, mapping, string
from ..regexes import regex

Fields = dict[str, Any]

_OF_AN_EVENT = ("uuid", "type", "job", "counter", "event", "created")
_OF_ITS_DATA = (
    "playbook", "play", "name", "host", "role", "task", "task_uuid", "task_action", "task_path", "is_conditional",
    "ignore_errors",
)  # fmt: skip
_OF_A_RESULT = ("action", "changed", "failed", "skipped", "unreachable", "attempts", "retries", "ansible_loop_var")
_COMMAND_TIMES = ("delta", "end")
_FAILING_EVENT = regex("(?:failed|unreachable|retry)$")
# At -v Ansible prints what succeeded, and at -vvv each command that it sends and what came back.
_VERBOSE = regex(r"(?ms)^(?:(ok|changed|skipping): (\[[^\]\n]*\]) .*|<\S+> .*)")
_CLOSING = regex(r"[\s\]}]*")
_PART_OF_JSON = regex(r'\s*(?:["{}\]]|\[\s*(?:["{\[]|$)|(?:[-\d.]+|true|false|null),?\s*$)')


def trimmed(lines: Sequence[str], redactor: Redactor, only_json: bool) -> list[str] | None:
    """As many lines, or None if they hold no such JSON. What is cut short or not understood of it is dropped."""
    found = json_text(lines)
    values = list(found.values())
    trimmer = _Trimmer(redactor, values)
    ansibles = {value.document for value in values if trimmer.fields_of(value) is not None}
    if not ansibles and not only_json:
        return None
    pieces, position = [], 0
    for start, own in groupby((value for value in values if value.document in ansibles), lambda value: value.document):
        pieces.append(_other_text(found.text, position, start, only_json))
        position = start
        for value in own:
            kept = json.dumps(trimmer.fields_of(value), ensure_ascii=False)
            pieces += [found.text[position : value.within[-1]], kept, "\n" * (value.last - value.first)]
            position = value.end
        if closing := _CLOSING.match(found.text, position):
            pieces.append(closing[0])
            position = closing.end()
    return "".join([*pieces, _other_text(found.text, position, len(found.text), only_json)]).split("\n")


def _other_text(text: str, start: int, end: int, only_json: bool) -> str:
    """Such as Ansible's standard error."""
    lines = text[start:end].split("\n")
    if text[text.rfind("\n", 0, start) + 1 : start].strip():
        lines[0] = ""
    return "\n".join("" if only_json or _PART_OF_JSON.match(line) else line for line in lines)


class _Trimmer:
    def __init__(self, redactor: Redactor, values: Sequence[Value]) -> None:
        self._fields = ResultFields(redactor)
        self._tasks = {value.within[-2]: mapping(value.value) for value in values if value.path == (*TASK, "task")}
        self._done: dict[int, Fields | None] = {}

    def fields_of(self, value: Value) -> Fields | None:
        if value.end not in self._done:
            self._done[value.end] = self._trim(value) if isinstance(value.value, dict) else None
        return self._done[value.end]

    def _trim(self, value: Value) -> Fields | None:
        fields, path = value.value, value.path
        if path[:-1] == (*TASK, "hosts"):
            return self._result(fields, self._tasks.get(value.within[-3], {}).get("name"))
        if path in ((*TASK, "task"), ("plays", ITEM, "play")):
            return _heading(fields)
        if path == ("stats",):
            return _counts(fields)
        if "_event" in fields:
            return self._callback_event(fields)
        return self._job_event(fields) if "event" in fields and "counter" in fields else None

    def _callback_event(self, event: Fields) -> Fields:
        kept = _only(event, ("_event", "_timestamp"))
        kept |= {key: _heading(mapping(event[key])) for key in ("play", "task") if key in event}
        name, results = kept.get("task", {}).get("name"), mapping(event.get("hosts"))
        hosts = {host: self._result(mapping(result), name) for host, result in results.items()}
        return kept | {"hosts": hosts, "stats": _counts(mapping(event.get("stats")))}

    def _job_event(self, event: Fields) -> Fields:
        name, data = string(event["event"]), mapping(event.get("event_data"))
        kept = _only(event, _OF_AN_EVENT)
        if name in PRINTED or not data:
            printed = without_escapes(string(event.get("stdout")))
            return kept | {"stdout": _VERBOSE.sub(lambda line: f"{line[1]}: {line[2]}" if line[1] else "", printed)}
        own = _only(data, _OF_ITS_DATA)
        if name == "playbook_on_stats":
            own |= _counts({word: data[word] for word in COUNTS if word in data})
        if "res" in data:
            failed = bool(_FAILING_EVENT.search(name))
            own["res"] = self._result(mapping(data["res"]), data.get("task"), data.get("task_action"), failed)
        return kept | {"event_data": own}

    def _result(self, values: Fields, name: object, action: object = None, failed: bool = False) -> Fields:
        action = action or values.get("action")
        result = _as_result(values, action)
        kept = _only(values, _OF_A_RESULT)
        if failed or values.get("failed") is True or values.get("unreachable") is True:
            kept |= self._fields.error(result)
        if result.censored:
            return kept | {"censored": "the output has been hidden by no_log"}
        kept |= _only(values, _COMMAND_TIMES) if "node_s" in (details := self._fields.details(result)) else {}
        kept |= _only(details, ("path", "url"))
        if "ansible_loop_var" in values:
            kept["_ansible_item_label"] = self._fields.label(result)
        if delegate := _only(mapping(values.get("_ansible_delegated_vars")), ("ansible_host",)):
            kept["_ansible_delegated_vars"] = delegate
        if "msg" not in kept and is_named(string(name), "download_announced"):
            kept["msg"] = short_subject(string(values.get("msg")))
        return kept | dict(self._nested(values, name, action))

    def _nested(self, values: Fields, name: object, action: object) -> Iterator[tuple[str, object]]:
        if isinstance(results := values.get("results"), list):
            items = [each for each in results if "ansible_loop_var" in mapping(each)]
            yield "results", [self._result({**each, "results": None}, name, action) for each in items]
        if modules := mapping(values.get("failed_modules")):
            errors = {module: _as_result(mapping(each), module) for module, each in modules.items()}
            yield "failed_modules", {module: self._fields.error(each) for module, each in errors.items()}


def _as_result(values: Fields, action: object) -> Result:
    return Result("", SimpleNamespace(action=action, no_log=False, delegate_to=None, when=None, args={}), values)


def _only(fields: Fields, names: Sequence[str]) -> Fields:
    """In their own order, by which a page of AWX's is known."""
    return {name: value for name, value in fields.items() if name in names and not isinstance(value, (dict, list))}


def _heading(fields: Fields) -> Fields:
    return _only(fields, ("id", "name", "path")) | {
        "duration": _only(mapping(fields.get("duration")), ("start", "end"))
    }


def _counts(table: Fields) -> Fields:
    return {row: {key: n for key, n in mapping(counts).items() if type(n) is int} for row, counts in table.items()}
