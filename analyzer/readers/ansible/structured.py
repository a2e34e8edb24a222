"""Reads the json and jsonl callbacks and the job events of ansible-runner and AWX into a console's events."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from ...inputs.decoding import without_escapes
from ...regexes import regex
from ..json_values import ITEM, JsonText, Value, mapping, string
from ..logs.timestamps import iso_timestamp
from .events import Event, Kind, Structured, read_events, scan

_CONTAINER = regex(r'\[|\{\s*"(?:(?:global_|custom_)*stats|plays|count|next|previous|results)"')
TASK = ("plays", ITEM, "tasks", ITEM)
_OPENED = {(*TASK, "hosts")[:length] for length in range(1, 6)} | {("results",)}
_WORDS = {"ok": "ok", "failed": "fatal", "skipped": "skipping", "unreachable": "UNREACHABLE"}
_RESULT_EVENT = regex(r"(?:v2_)?runner_(item_)?on_(ok|failed|skipped|unreachable)$")
COUNTS = {"failures": "failed", "dark": "unreachable"} | {
    name: name for name in ("ok", "changed", "unreachable", "skipped", "rescued", "ignored")
}
PRINTED = ("verbose", "error", "warning", "system_warning")  # events that hold only what Ansible printed


def json_text(lines: Sequence[str]) -> JsonText:
    """Its values are whole events, or the json callback's plays, tasks, results and recap."""
    return JsonText(lines, lambda path, start: path in _OPENED if path else bool(_CONTAINER.match(start)))


def read_structured(lines: Sequence[str]) -> list[Event]:
    """The text's JSON and its other lines, such as Ansible's stderr, keep their order."""
    text = json_text(lines)
    reader = _Reader(lines)
    documents = {value.document for value in _in_order(list(text.values())) if reader.take(value)}
    if not documents:
        return read_events(lines)
    rest = list(lines)
    for index in (index for document in documents for index in text.spans[document]):
        rest[index] = ""
    printed = [event for event in read_events(rest) if event.kind not in (Kind.TIMESTAMP, Kind.SLOWEST)]
    groups = reader.finish() + [[event] for event in printed]
    # AWX's pages may be in any order, so what was printed goes by the furthest line read so far.
    furthest, places = 0, []
    for group in groups[: len(groups) - len(printed)]:
        places.append(furthest := max(furthest, group[0].line))
    places += [event.line for event in printed]
    return [event for at in sorted(range(len(groups)), key=places.__getitem__) for event in groups[at]]


def _in_order(values: list[Value]) -> Iterator[Value]:
    """AWX stores a job's events as its workers get to them, and numbers them."""
    values.sort(key=_as_the_callback_sorts)
    for job, same in groupby((value for value in values if isinstance(value.value, dict)), _awx_job):
        yield from (
            same if job is None else {each.value["counter"]: each for each in sorted(same, key=_counter)}.values()
        )


def _as_the_callback_sorts(value: Value) -> tuple[int, ...]:
    """A play's name comes before its tasks, a task's after its results, and the recap last."""
    if value.path[:1] != ("plays",):
        return value.document, 1
    play, task = (*value.within, 0)[2], (*value.within, 0, 0)[4] if "tasks" in value.path[:3] else 0
    return value.document, 0, play, task, value.path == (*TASK, "task")


def _awx_job(value: Value) -> Any:
    return value.value.get("job") if type(value.value.get("counter")) is int else None


def _counter(value: Value) -> int:
    return int(value.value["counter"])


@dataclass(slots=True)
class _OpenTask:
    events: list[Event]
    waiting: dict[str, Event] = field(default_factory=dict)  # hosts that began it and have no result


class _Reader:
    """Under the free strategy the results of tasks interleave, so each task gathers its own."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines
        self._groups: list[list[Event]] = []
        self._tasks: dict[str, _OpenTask] = {}
        self._results: list[Value] = []  # the json callback sorts its keys, so a task's results come before its name
        self._printed: list[tuple[int, str, float | None, str]] = []

    def take(self, value: Value) -> bool:
        """Whether the value is Ansible's."""
        fields, path = value.value, value.path
        if path[:-1] == (*TASK, "hosts"):
            self._results.append(value)
        elif path == (*TASK, "task"):
            self._callback_task(value, fields, [(each, each.path[-1], each.value) for each in self._results])
            self._results = []
        elif path == ("plays", ITEM, "play"):
            self._play(value, fields.get("name"), mapping(fields.get("duration")).get("start"))
        elif path == ("stats",):
            self._recap(value, fields, None)
        elif "_event" in fields:
            self._callback_event(value, string(fields["_event"]))
        elif "event" in fields and "counter" in fields:
            self._job_event(value, string(fields["event"]), mapping(fields.get("event_data")))
        else:
            return False
        return True

    def finish(self) -> list[list[Event]]:
        if self._results:  # the text is cut before their task's name
            self._callback_task(self._results[0], {}, [(each, each.path[-1], each.value) for each in self._results])
        self._add_printed()
        self._leave_waiting()
        return self._groups

    def _callback_event(self, value: Value, name: str) -> None:
        fields = value.value
        if name == "v2_playbook_on_play_start":
            self._play(value, mapping(fields.get("play")).get("name"), fields.get("_timestamp"))
        elif name == "v2_playbook_on_stats":
            self._recap(value, mapping(fields.get("stats")), fields.get("_timestamp"))
        elif "task" in fields:
            task = mapping(fields["task"])
            if name.endswith("task_start"):
                self._tasks.pop(string(task.get("id")), None)
            results = [(value, host, mapping(result)) for host, result in mapping(fields.get("hosts")).items()]
            self._callback_task(value, task, results, handler="handler" in name)

    def _callback_task(
        self,
        value: Value,
        task: dict[str, Any],
        results: list[tuple[Value, str, dict[str, Any]]],
        handler: bool = False,
    ) -> None:
        key, times = string(task.get("id")), mapping(task.get("duration"))
        module = next((result.get("action") for _, _, result in results), None)
        opened = self._tasks.get(key)
        if opened is None or any(event.name == host for event in opened.events[1:] for _, host, _ in results):
            first = results[0][0] if results else value
            opened = self._task(first, key, task.get("name"), times.get("start"), task.get("path"), handler)
        if module:
            opened.events.append(_event(Kind.MODULE_FILE, value, None, text=string(module).rpartition(".")[2]))
        for at, host, result in results:
            for item in result["results"] if isinstance(result.get("results"), list) else ():
                if "ansible_loop_var" in mapping(item):
                    opened.events.append(self._result(at, host, _word_of(item), item, times.get("end"), is_item=True))
            opened.events.append(self._result(at, host, _word_of(result), result, times.get("end")))

    def _job_event(self, value: Value, name: str, data: dict[str, Any]) -> None:
        time, host, key = value.value.get("created"), string(data.get("host")), string(data.get("task_uuid"))
        if name in PRINTED or not data:  # ansible-runner can be told to leave the data out
            printed = without_escapes(string(value.value.get("stdout"))).splitlines()
            printed = printed or ([""] if name in PRINTED else [])
            self._printed += [(value.first + 1, line, _moment(time), "") for line in printed]
            return
        self._add_printed()
        outcome = _RESULT_EVENT.match(name)
        if name == "playbook_on_start":
            self._leave_waiting()
            self._groups.append([_event(Kind.COMMAND, value, time, "PLAYBOOK", text=string(data.get("playbook")))])
        elif name == "playbook_on_play_start":
            self._play(value, data.get("name") or data.get("play"), time)
        elif name == "playbook_on_stats":
            counts = {word: data[word] for word in COUNTS if isinstance(data.get(word), dict)}
            hosts = sorted({host for each in counts.values() for host in each})
            self._recap(
                value, {host: {word: each.get(host, 0) for word, each in counts.items()} for host in hosts}, time
            )
        elif name == "playbook_on_task_start":
            if key not in self._tasks or not self._tasks[key].waiting:
                self._job_task(value, data, handler=data.get("is_conditional") is True)
        elif outcome or name in ("runner_on_start", "runner_retry"):
            task, result = self._tasks.get(key) or self._job_task(value, data), mapping(data.get("res"))
            if outcome:
                task.events.append(self._result(value, host, _WORDS[outcome[2]], result, time, bool(outcome[1])))
                if not outcome[1]:
                    task.waiting.pop(host, None)
                if data.get("ignore_errors"):
                    task.events.append(_event(Kind.IGNORING, value, time))
            elif name == "runner_retry":
                retry = self._result(value, host, "", result, time)
                task.events.append(replace(retry, kind=Kind.RETRY, text=task.events[0].name, body=[]))
            else:
                task.waiting[host] = _event(Kind.RESULT, value, time, "running", host)

    def _job_task(self, value: Value, data: dict[str, Any], handler: bool = False) -> _OpenTask:
        label = " : ".join(filter(None, (string(data.get("role")), string(data.get("task")))))
        key, time = string(data.get("task_uuid")), value.value.get("created")
        task = self._task(value, key, label, time, data.get("task_path"), handler)
        module = string(data.get("task_action")).rpartition(".")[2]
        task.events.append(_event(Kind.MODULE_FILE, value, None, text=module))
        return task

    def _task(self, value: Value, key: str, label: object, time: object, path: object, handler: bool) -> _OpenTask:
        banner = _event(Kind.TASK, value, time, "RUNNING HANDLER" if handler else "TASK", string(label))
        task = self._tasks[key] = _OpenTask([banner, _event(Kind.TASK_PATH, value, None, text=string(path))])
        self._groups.append(task.events)
        return task

    def _play(self, value: Value, name: object, time: object) -> None:
        self._tasks = {}
        self._groups.append([_event(Kind.PLAY, value, time, name=string(name))])

    def _recap(self, value: Value, stats: dict[str, Any], time: object) -> None:
        self._tasks = {}
        events = [_event(Kind.RECAP, value, time)]
        for host, counts in stats.items():
            text = " ".join(f"{COUNTS[word]}={count}" for word, count in mapping(counts).items() if word in COUNTS)
            events.append(_event(Kind.RECAP_ROW, value, time, name=string(host), text=text))
        self._groups.append(events)

    def _result(
        self, value: Value, host: str, word: str, result: dict[str, Any], time: object, is_item: bool = False
    ) -> Event:
        delegate = string(mapping(result.get("_ansible_delegated_vars")).get("ansible_host"))
        name = f"{string(host)} -> {delegate}" if delegate else string(host)
        event = _event(Kind.RESULT, value, time, "changed" if word == "ok" and result.get("changed") else word, name)
        label = result.get("_ansible_item_label", result.get(string(result.get("ansible_loop_var")), ""))
        shown = {key: each for key, each in result.items() if not key.startswith("_ansible_") and key != "action"}
        event.structured = Structured(shown, string(str(label)) if is_item else None)
        if word in ("fatal", "UNREACHABLE") and value.last > value.first:
            event.text, *event.body = self._lines[value.first : value.last + 1]
        return event

    def _add_printed(self) -> None:
        if self._printed:
            events = [event for event in scan(self._printed) if event.kind not in (Kind.TIMESTAMP, Kind.SLOWEST)]
            self._groups += [[_on_one_line(event)] for event in events]
            self._printed = []

    def _leave_waiting(self) -> None:
        for task in self._tasks.values():
            task.events += task.waiting.values()
        self._tasks = {}


def _event(kind: Kind, value: Value, time: object, word: str = "", name: str = "", text: str = "") -> Event:
    return Event(kind, value.first + 1, word, name, text, logged=_moment(time), structured=Structured({}))


def _on_one_line(printed: Event) -> Event:
    if printed.kind in (Kind.RESULT, Kind.RETRY):
        return replace(printed, text=printed.whole_text, body=[])
    return replace(printed, structured=Structured({}))


def _moment(time: object) -> float | None:
    """These timestamps are UTC even where they do not say so."""
    seconds = iso_timestamp(string(time))[1]
    return None if math.isnan(seconds) else seconds


def _word_of(result: dict[str, Any]) -> str:
    return next((_WORDS[flag] for flag in ("unreachable", "failed", "skipped") if result.get(flag) is True), "ok")
