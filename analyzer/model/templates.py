"""Tells repeats of one message from different messages."""

from __future__ import annotations

import re

from ..regexes import regex

TEMPLATE_CHARS = 1000

# Addresses, ports and status codes are kept, since 2379 and 2380 mean different things.
_VOLATILE = regex(
    r"""
    (?P<source_port>(?<=\d):\d{5}(?=->))
    | (?P<kept>\b\d{1,3}(?:\.\d{1,3}){3}(?::(?:\d{1,4}|[12]\d{4})\b)?|(?<=[a-z\]]):\d{2,5}\b(?!:)
        |(?:[Pp]ort|[Cc]ode|tatus|rrno)[ =:-]{1,2}\d{1,5}\b)
    | \b(?=[a-f-]{0,12}\d)[0-9a-f][0-9a-f-]{11,}
    | (?<![A-Za-z\d])\d[\d.:TZhm+-]*
    """,
    re.VERBOSE,
)
_ADDRESS = regex(r"\d{1,3}(?:\.\d{1,3}){3}")


def template_of(text: str) -> str:
    """The message with its times, ids, counters and source ports blanked."""
    if len(text) > TEMPLATE_CHARS:
        # A wrapped Go error differs from its twins at the end.
        text = text[: TEMPLATE_CHARS // 2] + text[-TEMPLATE_CHARS // 2 :]
    return _VOLATILE.sub(lambda found: found["kept"] or "#", text)


def template_across_hosts(template: str, host: str | None) -> str:
    """A template less the host's own name and any address, so that peers' lines compare equal."""
    if host and host in template:
        template = re.sub(rf"(?<![A-Za-z\d]){re.escape(host)}(?![A-Za-z\d])", "#", template)
    return _ADDRESS.sub("#", template)
