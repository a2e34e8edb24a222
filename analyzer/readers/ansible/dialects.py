"""Puts the lines of the unixy and selective callbacks into the default callback's words, line for line."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence

from ...regexes import regex

SIGN = regex(r"Executing playbook \S+|- .+ on hosts: \S+ -\s*$|- Play recap -|# STATS \*{20}|  \* \S+ +- FAILED!!! ")
_UNIXY_RESULT = regex(r"  (\S{1,255}(?: -> \S{1,255})?) (ok|done|failed|skipped|unreachable)($|: \{.*| \| .*)")
_UNIXY_TASK = regex(r"(\S.{0,300}?)( \(via handler[^)]*\))?(?: \(check mode\))?\.\.\. ?$")
_UNIXY_FIELD = regex(r" \| (item|msg|stdout|stderr): ")
_UNIXY_WORDS = {"ok": "ok", "done": "changed", "skipped": "skipping", "failed": "fatal", "unreachable": "fatal"}
_SELECTIVE_TASK = regex(r"# (.{1,300}?) \**$")
_SELECTIVE_RESULT = regex(r"  \* (\S{1,255}) +- (FAILED!!!|changed=\w+)(?: -- (.*?))? ?-*$")


def in_default_words(lines: Sequence[str]) -> Sequence[str]:
    sign = next(filter(None, map(SIGN.match, lines)), None)
    if sign is None:
        return lines
    reword: Callable[[str], str] = _selective if sign[0].startswith(("#", " ")) else _Unixy().reword
    return [reword(line.rstrip()) for line in lines]


class _Unixy:
    def __init__(self) -> None:
        self._task = ""

    def reword(self, line: str) -> str:
        if found := _UNIXY_RESULT.match(line):
            return _unixy_result(*found.groups())
        if line.startswith("  Retrying... ("):
            return f"FAILED - RETRYING: {self._task} ({''.join(filter(str.isdigit, line[:24]))} retries left)."
        if line.startswith("Executing playbook "):
            return f"PLAYBOOK: {line.split()[2]}"
        if line == "- Play recap -":
            return "PLAY RECAP"
        if line.startswith("- ") and " on hosts: " in line:
            return f"PLAY [{line[2:].partition(' on hosts: ')[0]}]"
        if found := _UNIXY_TASK.match(line):
            self._task = found[1]
            return f"{'RUNNING HANDLER' if found[2] else 'TASK'} [{found[1]}]"
        return line


def _unixy_result(host: str, word: str, rest: str) -> str:
    start = f"{_UNIXY_WORDS[word]}: [{host}]"
    failure = ": UNREACHABLE!" if word == "unreachable" else ": FAILED!" if word == "failed" else ""
    if rest.startswith(": "):
        return f"{start}{failure} => {rest[2:]}"
    parts = _UNIXY_FIELD.split(rest)
    fields = dict(zip(parts[1::2], parts[2::2], strict=True))
    if item := fields.pop("item", None):
        start, failure = f"{start.replace('fatal', 'failed', 1)} (item={item})", failure and " "
    if not (failure and fields):
        return f"{start}{failure} => {{}}" if failure else start
    # The last value may go on over further lines, so it is left open, as in a result that was cut.
    return f"{start}{failure.rstrip()} => {json.dumps(fields, ensure_ascii=False)[:-2]}\\n"


def _selective(line: str) -> str:
    if found := _SELECTIVE_TASK.match(line):
        return "PLAY RECAP" if found[1] == "STATS" else f"TASK [{found[1]}]"
    if found := _SELECTIVE_RESULT.match(line):
        if found[2] == "FAILED!!!":
            return f"fatal: [{found[1]}]: FAILED! => {found[3] or 'failed'}"
        return f"{'changed' if found[2] == 'changed=True' else 'ok'}: [{found[1]}]"
    return line if line.strip(".") else ""
