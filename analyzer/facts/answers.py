"""Finds the later success that answers an error: a component that starts before what it needs complains at first."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..model.run import LogStream
from ..regexes import regex


class _Answer(NamedTuple):
    """Where both patterns have a group, it must be about the same thing."""

    error: re.Pattern[str]
    success: re.Pattern[str]


_REGISTERED = "Successfully registered node|Node was previously registered"
_AT_WORK = (
    f"{_REGISTERED}|Caches are synced|[Ss]uccessfully (?:acquired lease|retrieved node IP)"
    "|Datastore connection verified|Connected to apiserver"
)
_ANSWERS = [
    _Answer(regex(error), regex(success))
    for error, success in (
        (
            r"https://[^/\s]{1,260}/(?:apis?|version|openapi)\b.{0,600}(?:dial tcp|request canceled|deadline exceeded)",
            rf'{_AT_WORK}|Caches populated|"SyncLoop ADD" source="api"',
        ),
        # An API server that has only just started lacks its roles for a moment, and may itself be ahead of etcd.
        (r"is forbidden: User |:2379: connect: connection refused", _AT_WORK),
        (r'nodes? \\?"[\w.-]{1,253}\\?" not found|Unable to register node', _REGISTERED),
        (r"NetworkPluginNotReady|cni plugin not initialized", r'node status as it just became ready|event="NodeReady"'),
        (r"bind\(\) to \S{1,60} failed", r"start worker processes"),
        (r'PullImage \\?"([^"\\]{1,300})\\?" failed', r'PullImage \\?"([^"\\]{1,300})\\?" returns image reference'),
        (
            r"(?:remote-member-id|peer-id|peer-id-from)=(\w{1,16})",
            r"(?:peer became active|established TCP streaming connection).{0,100}?peer-id=(\w{1,16})",
        ),
        (r"is starting a new election|lost leader|no leader|failed to find remote peer", r"elected leader"),
    )
]


class Answers:
    """Of one file."""

    def __init__(self, stream: LogStream) -> None:
        self._stream = stream
        self._successes: dict[_Answer, dict[tuple[str, ...], list[int]]] = {}

    def row_that_answers(self, row: int) -> int | None:
        """The first success after the error in this row."""
        text = self._stream.messages[self._stream.message_ids[row]].text
        for answer in _ANSWERS:
            if error := answer.error.search(text):
                rows = (
                    each for number in self._messages(answer, error.groups()) for each in self._stream.rows_of(number)
                )
                if (first := min((each for each in rows if each > row), default=None)) is not None:
                    return first
        return None

    def _messages(self, answer: _Answer, subject: tuple[str, ...]) -> list[int]:
        if answer not in self._successes:
            found = self._successes[answer] = {}
            for number, message in enumerate(self._stream.messages):
                if success := answer.success.search(message.text):
                    found.setdefault(success.groups(), []).append(number)
        return self._successes[answer].get(subject, [])
