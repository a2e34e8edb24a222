"""What stands before a line and says something: `log_path`'s time and process, and a shell's prompt."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from ...regexes import regex
from ..logs.timestamps import iso_timestamp

LOG_PATH = regex(
    r"(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3}) (?:p=(\d{1,10}) u=\S{0,64} (?:n=\S{1,64} )?[A-Z]{0,8}\| ?"
    r"|(?:(\d{1,10}) )?(?:ansible|\S{1,64} \|) ?)"
)
PROMPT = regex(
    r"(?:\(\S{1,40}\) )?(?:\[?[\w.-]{1,40}@(?P<host>[\w.-]{1,100})(?:[: ][^$#%]{0,200}?)?\]? ?[$#%]"
    r"|(?:[\w.-]{1,60}[: ])?[~/][^\s$#]{0,100} ?[$#]|[$#%❯➜+])(?: {1,4}(?P<command>.*)|$)"
)


def unprefixed(lines: Sequence[str]) -> Iterator[tuple[int, str, float | None, str]]:
    """Yields each line's number and text, with the time and the process id of the `log_path` record it is in."""
    logged: float | None = None
    process = ""
    for number, line in enumerate(lines, 1):
        if line[19:20] == "," and (found := LOG_PATH.match(line)):
            seconds = iso_timestamp(found[1])[1]
            logged = None if math.isnan(seconds) else seconds
            process = found[2] or found[3] or ""
            line = line[found.end() :]
        yield number, line, logged, process
