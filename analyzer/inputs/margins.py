"""Finds and removes what a CI system, a paste site or a mail program put before every line."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..regexes import regex
from .iso import ISO_TIMESTAMP

_SAMPLE_LINES = 400
_NUMBER = regex(r" {0,8}(\d{1,8})")
_NUMBER_SEPARATORS = (" | ", "\t", ": ", ". ", "  ", ":", "|", " ")
_GREP_NUMBER = regex(r"^([1-9]\d{0,8}):(?!\d\d:\d\d)", re.MULTILINE)
# A timestamp is the log's own when a container's stream, a host and a program, or a level follows it.
_OWN_TIMESTAMP = r"(?!std(?:out|err) [FP]\b|\S{1,255} [^\s:\[]{1,64}\[\d+\]: |\S{1,255} kernel: |[A-Z] \| |[pu]=\S+ )"
# `kubectl logs --timestamps` writes this too, and there the timestamp is worth keeping.
_BARE_TIMESTAMP = regex(rf"^(?=.{{10}}T){ISO_TIMESTAMP}(?: {_OWN_TIMESTAMP}|$)", re.MULTILINE)
_PREFIXES = [
    regex(f"^(?:{pattern})", re.MULTILINE)
    for pattern in (
        rf"[^\t\n]{{1,200}}\t[^\t\n]{{1,200}}\t{ISO_TIMESTAMP} ?",  # gh run view --log
        rf"{ISO_TIMESTAMP} \d\d[OE][ +]?",  # GitLab
        rf"\[{ISO_TIMESTAMP}\] ?",  # Jenkins
        r"\[\d\d:\d\d:\d\d(?:\.\d{1,9})?\](?:[iWE ]:)?[ \t]?",  # TeamCity
        r"\d\d:\d\d:\d\d(?:\.\d{1,9})?(?: {1,2}|$)",  # Jenkins, copied from the page
        r"[\w.\[\]\"-]{1,200} \((?:local|remote)-exec\):(?: |$)",  # Terraform
        r"[\w.-]{1,64} {1,32}\|(?: (?!(?:SUCCESS|CHANGED|FAILED|UNREACHABLE)\b)|$)",  # docker compose
        r"\[pod/[^\]\s]{1,400}\] ",  # kubectl logs --prefix
        r">(?: |$)",  # a quotation
    )
]


@dataclass(frozen=True, slots=True)
class LineNumbers:
    first_line: int  # the index of the first line that has one
    first_number: int
    separator: str

    def remove(self, line: str, index: int) -> str:
        number = str(self.first_number + index - self.first_line)
        unpadded = line.lstrip(" ")
        if index < self.first_line or not unpadded.startswith(number):
            return line
        rest = unpadded[len(number) :]
        return "" if rest == self.separator.rstrip() else rest.removeprefix(self.separator)


@dataclass(frozen=True, slots=True)
class Margins:
    numbers: LineNumbers | None = None
    prefixes: tuple[re.Pattern[str], ...] = ()

    def __bool__(self) -> bool:
        return bool(self.numbers or self.prefixes)

    def remove(self, block: str, first_line: int) -> str:
        if self.numbers:
            lines = block.split("\n")[:-1]
            block = "".join(f"{self.numbers.remove(line, at)}\n" for at, line in enumerate(lines, first_line - 1))
        for prefix in self.prefixes:
            block = prefix.sub("", block)
        return block

    def keeping_timestamps(self) -> Margins:
        return Margins(self.numbers, self.prefixes[:-1]) if self.prefixes[-1:] == (_BARE_TIMESTAMP,) else self


def find_margins(head: str) -> Margins:
    lines = [line[:600] for line in head.split("\n", _SAMPLE_LINES)[:-1]]
    numbers = _find_line_numbers(lines)
    prefixes = []
    if numbers and not numbers.separator and _has_grep_numbers(lines):
        numbers = None  # only their first digits count up
    if numbers:
        lines = [numbers.remove(line, index) for index, line in enumerate(lines)]
    elif _has_grep_numbers(lines):
        prefixes.append(_GREP_NUMBER)
        lines = [_GREP_NUMBER.sub("", line) for line in lines]
    for prefix in (*_PREFIXES, _BARE_TIMESTAMP):
        filled = [line for line in lines[:: len(lines) // 50 + 1] if line]
        if sum(1 for line in filled if prefix.match(line)) > 0.6 * len(filled):
            prefixes.append(prefix)
            lines = [prefix.sub("", line) for line in lines]
    return Margins(numbers, tuple(prefixes))


def _has_grep_numbers(lines: Sequence[str]) -> bool:
    numbers = [int(found[1]) for line in lines if (found := _GREP_NUMBER.match(line))]
    return len(numbers) > max(1, 0.8 * len(lines)) and numbers == sorted(set(numbers))


def _find_line_numbers(lines: Sequence[str]) -> LineNumbers | None:
    """Only counting up tells a number that is glued on from a line's own first digits."""
    needed = max(3, len(lines) // 2)
    for start, line in enumerate(lines[: max(0, len(lines) - needed + 1)]):
        digits = found[1] if (found := _NUMBER.match(line)) else ""
        for length in range(1, len(digits) + 1):
            rests = _after_numbers(lines[start:], int(digits[:length]))
            if len(rests) >= needed:
                return LineNumbers(start, int(digits[:length]), _shared_separator(rests))
    return None


def _after_numbers(lines: Sequence[str], first: int) -> list[str]:
    rests = []
    for number, line in enumerate(lines, first):
        if not line.lstrip(" ").startswith(str(number)):
            break
        rests.append(line.lstrip(" ").removeprefix(str(number)))
    return rests


def _shared_separator(rests: Sequence[str]) -> str:
    for separator in _NUMBER_SEPARATORS:
        if all(rest.startswith(separator) or rest == separator.rstrip() for rest in rests):
            return separator
    return ""
