"""What the user can say about the input where the input itself does not."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import tzinfo

EVERY = ""  # the key of a setting that holds for all hosts or files


@dataclass(frozen=True, slots=True)
class ReadOptions:
    zones: Mapping[str, tzinfo] = field(default_factory=dict)  # by inventory host
    year: int | None = None  # of the first timestamp that has none
    hosts: Mapping[str, str] = field(default_factory=dict)  # from a file's name, or a name in its lines, to a host
    pick: int | None = None  # which run of a file that holds several, from 1
    thin: bool = False  # leave out most of a large trace's results that went well
    knows: Callable[[str], bool] | None = None  # whether a line without a log's format is a known error
    progress: Callable[[str], None] | None = None
