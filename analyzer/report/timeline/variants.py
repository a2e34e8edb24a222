"""What the lines of a fold said each, so that a search finds any of them and the slowest request is the one shown."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...durations import GO_DURATION, go_seconds
from ...model.run import LogStream
from ...regexes import regex
from .axis import Axis
from .schema import Variant

_DURATION = regex(rf"(?<![\w.]){GO_DURATION}(?!\w)")


def texts_of(streams: Sequence[LogStream], rows: Sequence[tuple[int, int]]) -> dict[tuple[int, int], str]:
    """By source and row. Each file is read again once, from start to end."""
    return {(source, row): streams[source].message_at(row).text for source, row in sorted(rows)}


def variants_of(
    stream: LogStream, texts: dict[int, str], axis: Axis, shown: Callable[[str], str]
) -> tuple[Variant, ...]:
    """`texts` is by row. Empty where they all read the same."""
    rows: dict[str, list[int]] = {}
    for row, text in texts.items():
        rows.setdefault(shown(text), []).append(row)
    if len(rows) < 2:
        return ()
    return tuple(
        Variant(stream.lines[first], axis.log_position(stream.times[first]), text, 1 + len(others))
        for text, (first, *others) in rows.items()
    )


def longest(variants: Sequence[Variant]) -> int | None:
    """Which of them states the longest duration, if they differ in one."""
    stated = [sorted(map(go_seconds, _DURATION.findall(each.text)), reverse=True) for each in variants]
    return stated.index(max(stated)) if stated and max(stated) != min(stated) else None
