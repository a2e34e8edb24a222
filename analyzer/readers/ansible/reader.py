"""Reads an Ansible console into the model."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from ...model.run import Coverage, Run, RunInfo
from ...regexes import regex
from . import dialects
from .command_line import pasted_launch
from .events import Event, Kind, read_events
from .hints import name_downloads
from .implied import with_implied_failure
from .outcomes import settle_outcomes
from .runs import default_run, is_playbook_run, split_runs
from .structured import read_structured
from .tasks import TaskAssembler
from .times import assign_times

_PLAYBOOK = regex(r"(?<!\S)[^\s@=-]\S{0,200}\.ya?ml(?!\S)")
_OPTION_WITH_FILE = regex(r"(?<!\S)(?:-i|--inventory(?:-file)?|-e|--extra-vars)[ =]\S+")
_BANNERS = ("TASK [", "PLAY [")
_NO_INVENTORY = ("Unable to parse ", "No inventory was parsed", "provided hosts list is empty")
_WORDS = regex(
    r"TASK:? ?\[|PLAY |HANDLER \[|FAILED|UNREACHABLE|fatal: \[|failed: \[|ERROR[!:\]]|: ok=|-playbook: e"
    r'|^\{"(?:ansible_\w+|attempts|changed)": '
)
_STRUCTURED = regex(r'"(?:event": ?"(?:playbook_on_|runner_|verbose"|error")|_event": ?"v2_|plays": ?\[)')
_DENSE = regex(r"task \d+\.task \d+: ")
_ABOUT_ANSIBLE = regex(r"ansible|playbook|\brole\b|Task failed|^Origin: |\.ya?ml\b", re.IGNORECASE | re.MULTILINE)


def is_console(lines: Sequence[str]) -> bool:
    if any(line.startswith(_BANNERS) and line.endswith("***") for line in lines):
        return True
    if not any(_WORDS.search(line, 0, 600) or _STRUCTURED.search(line) or dialects.SIGN.match(line) for line in lines):
        return False
    return any(_only_ansible_prints(event) for event in _events_in(lines))


def _events_in(lines: Sequence[str]) -> list[Event]:
    if not any(map(_STRUCTURED.search, lines)):
        return _with_a_result(read_events(lines))
    return read_structured(lines)


def _with_a_result(events: list[Event]) -> list[Event]:
    if any(event.kind in (Kind.RESULT, Kind.ERROR, Kind.RECAP_ROW) for event in events):
        return events
    return with_implied_failure(events)


def _only_ansible_prints(event: Event) -> bool:
    if event.kind is Kind.ERROR:  # many programs print "[ERROR]:"
        return event.word != "[ERROR]:" or bool(_ABOUT_ANSIBLE.search(event.whole_text))
    if event.kind is Kind.RESULT:
        return event.word in ("fatal", "FAILED", "UNREACHABLE") or "=>" in event.text or bool(event.structured)
    return event.kind in (Kind.TASK, Kind.PLAY, Kind.RETRY, Kind.RECAP_ROW)


class Console:
    """The runs in one file."""

    def __init__(self, lines: Sequence[str], file: str) -> None:
        self._file = file
        self._lines = lines
        self._line_count = sum(map(bool, lines))
        self._runs = split_runs(_events_in(lines))
        self.count = len(self._runs)
        self.default = default_run(self._runs)
        self.first_lines = [events[0].line if is_playbook_run(events) else None for events in self._runs]

    def read(self, index: int) -> Run:
        events = self._runs[index]
        assembled = TaskAssembler(events, self._file)
        run = Run(_info(events, self._lines), tasks=assembled.tasks)
        settle_outcomes(run, events)
        assign_times(run, assembled.marks, events)
        name_downloads(run.tasks)
        run.info.interrupted = assembled.interrupted
        if assembled.interrupted:
            run.notes.append("Someone interrupted the run.")
        warnings = (event.whole_text for event in events if event.kind is Kind.WARNING)
        if warning := next((text for text in warnings if text.startswith(_NO_INVENTORY)), None):
            run.notes.append(f"Ansible warned about the inventory: {' '.join(warning.split())[:300]}")
        if any(event.kind is Kind.UNKNOWN and _DENSE.match(event.text) for event in events):
            run.notes.append("The dense callback prints no errors. Record the next run with `spraylens run`.")
        unknown = sum(event.kind is Kind.UNKNOWN for event in events)
        run.coverage.append(Coverage(None, "console", "read", self._file, self._line_count, unknown))
        return run


def _info(events: list[Event], lines: Sequence[str]) -> RunInfo:
    info = RunInfo(installer="ansible")
    info.launch = pasted_launch(events, lines)
    for event in events:
        if event.kind is Kind.COMMAND and event.word == "ansible-playbook":
            info.versions["ansible"] = event.text
        elif event.kind is Kind.COMMAND and (found := _PLAYBOOK.search(_OPTION_WITH_FILE.sub("", event.text))):
            info.command = PurePosixPath(found[0]).name
        elif event.kind is Kind.ROUTINE and event.word == "NO MORE HOSTS LEFT":
            info.aborted = True
        elif event.kind is Kind.ROUTINE and event.word == "DRY RUN":
            info.check_mode = True
        elif event.kind is Kind.ROUTINE and event.word == "Pipelining is enabled":
            info.pipelining = True
    return info
