"""Redacts what a report says in its own words: sentences with values from logs, and commands in backticks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from ...plugins.module_utils.redaction.redactor import Redactor
from ...plugins.module_utils.redaction.rule import MARK
from ..diagnosis import Diagnosis
from ..model.findings import Finding
from ..model.run import Run
from ..regexes import regex

_WORD = regex(r"[^\W_]+")
_SHORTEST_PIECE = 4
_MOST_SOURCES = 20
_SHELL_PART = regex(r"""(?P<quoted>'[^']*'?|"(?:[^"\\]|\\.)*"?)|(?P<bare>[^\s'"\\;|&<>()]+)|\\?.""", re.DOTALL)
_REQUIRED_VARIABLE = regex(r'"\$\{\w+:\?\}"')  # stands in for a secret
# Inside quotes too, these may be syntax: ssh hands its argument to a second shell.
_INNER_SYNTAX = regex(r"""(^ | $| ?['"\\]+ ?)""")


class SentenceRedactor:
    """`sources` are the texts that values were taken from. Cut out of its line, a secret no longer looks like one."""

    def __init__(self, redactor: Redactor, sources: Iterable[str] = ()) -> None:
        self._redactor = redactor
        self._secrets: set[str] = set()
        self._visible: set[str] = set()
        for source in set(sources):
            if (redacted := redactor.redact(source)) != source:
                hidden = redactor.secret_positions(source)
                self._secrets.update(source[start:end] for start, end in _runs(hidden))
                self._visible.update(_WORD.findall(redacted))

    def redact(self, sentence: str) -> str:
        """Backticks, quotes and the shell's operators stay whatever matches them, so no value escapes its quotes."""
        roles = "".join(_roles(sentence))
        everything = range(len(sentence))
        hidden: set[int] = set()
        for view in (everything, *_as_the_shell_reads(sentence, roles)):
            text = "".join(sentence[position] for position in view)
            hidden.update(view[at] for at in self._redactor.secret_positions(text) | self._cut_out(text))
        pieces = []
        for (role, is_hidden), run in groupby(everything, lambda at: (roles[at], at in hidden)):
            mark = {"t": MARK, "q": MARK, "b": f"'{MARK}'"}.get(role) if is_hidden else None
            pieces.append(mark or "".join(sentence[position] for position in run))
        return "".join(pieces)

    def _cut_out(self, text: str) -> set[int]:
        """Where a secret of the sources stands whole, or a word of one that could be nothing else."""
        spans = [
            found.span()
            for secret in self._secrets - self._visible
            for found in re.finditer(rf"(?<![\w/.-]){re.escape(secret)}(?![\w/-]|\.\w)", text)
        ]
        for word in _WORD.finditer(text) if self._secrets else ():
            if _is_unusual(word[0]) and word[0] not in self._visible and any(word[0] in each for each in self._secrets):
                spans.append(word.span())
        return {position for start, end in spans for position in range(start, end)}


def sources_of(run: Run, diagnosis: Diagnosis, findings: Iterable[Finding]) -> Iterator[str]:
    """The texts that a report's values may come from. Other candidates cite nothing, so their words are looked up."""
    yield from (each.text for each in diagnosis.evidence)
    yield from (each.text for finding in findings for each in finding.evidence)
    errors = [error for task in run.tasks for result in task.results for error in result.errors]
    texts = [text for error in errors for text in (error.message, error.stderr, error.stdout)]
    texts += [message.text for stream in run.streams for message in stream.messages]
    said = " ".join(summary for _, summary in diagnosis.candidates)
    for word in set(filter(_is_unusual, _WORD.findall(said))):
        yield from islice((text for text in texts if word in text), _MOST_SOURCES)


def _is_unusual(word: str) -> bool:
    return len(word) >= _SHORTEST_PIECE and not (word.isalpha() and word[1:].islower())


def _roles(sentence: str) -> Iterator[str]:
    """A letter for each character: text, a command's bare or quoted value, a delimiter of the latter, or syntax."""
    for index, part in enumerate(sentence.split("`")):
        yield "s" * (index > 0)
        if index % 2 == 0:
            yield "t" * len(part)
            continue
        for found in _SHELL_PART.finditer(part):
            if _REQUIRED_VARIABLE.fullmatch(found[0]):
                yield "s" * len(found[0])
            elif quoted := found["quoted"]:
                pieces = _INNER_SYNTAX.split(quoted[1:-1])
                inner = "".join("s" * len(piece) if at % 2 else "q" * len(piece) for at, piece in enumerate(pieces))
                yield f"d{inner}d"[: len(quoted)]
            else:
                yield ("b" if found["bare"] else "s") * len(found[0])


def _as_the_shell_reads(sentence: str, roles: str) -> Iterator[list[int]]:
    """The positions of the sentence without its quotes, and of each word of a command alone."""
    if "`" not in sentence:
        return
    unquoted = [position for position, role in enumerate(roles) if role != "d"]
    yield unquoted
    for is_gap, word in groupby(unquoted, lambda at: roles[at] in "ts" and sentence[at] not in "'\"\\"):
        if not is_gap:
            yield list(word)


def _runs(positions: set[int]) -> Iterator[tuple[int, int]]:
    for _, run in groupby(enumerate(sorted(positions)), lambda pair: pair[1] - pair[0]):
        numbered = list(run)
        yield numbered[0][1], numbered[-1][1] + 1
