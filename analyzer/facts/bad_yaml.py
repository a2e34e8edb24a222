"""Reads where a file is not valid YAML. Ansible says that and where in different lines."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..model.run import HostResult
from ..regexes import regex
from .records import LogEvent

_PLACE = regex(
    r"(?:Syntax Error while loading YAML|YAML parsing failed).{0,1000}?"
    r"(?:appears to be in '|Origin: )(?P<file>[^'\n]{1,500}?)(?:': line |:)(?P<line>\d{1,7})\b",
    re.DOTALL,
)


class BadYaml(NamedTuple):
    seen: LogEvent
    file: str
    line: int


def bad_yaml(results: Sequence[HostResult], own: Sequence[LogEvent]) -> Iterator[BadYaml]:
    error = results[0].error if results else None
    if error and own and (found := _PLACE.search(error.message)):
        seen = next((each for each in own if "YAML" in each.evidence.focus), own[0])
        yield BadYaml(seen, found["file"], int(found["line"]))
