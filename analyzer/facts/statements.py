"""Reads the facts that an error line states, in the wordings of the programs that print them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..model.components import log_name
from ..regexes import regex
from .records import (
    BackOff,
    BadCertificate,
    Dial,
    DialOutcome,
    FileMissing,
    HttpError,
    LogEvent,
    UnitFailed,
)

_ADDRESS = r"\[?(?P<address>[\w.:%-]{1,253}?)\]?"
_TARGET = _ADDRESS + r":(?P<port>\d{1,5})"
# Each with a word that its lines hold, which is far quicker to look for.
_DIALS = (
    ("dial tcp", regex(rf"dial tcp[46]? (?:\S{{1,60}}->)?{_TARGET}: (?:\w+: )?(?P<why>[a-z/ ]{{1,30}})")),
    (
        "waiting for connection",
        regex(rf"https://{_TARGET}/\S{{0,500}} net/http: request canceled (?P<why>while waiting for connection)"),
    ),
    ("was refused", regex(rf"connection to the server {_TARGET} was (?P<why>refused)")),
    ("connect to", regex(rf"Failed to connect to {_ADDRESS} port (?P<port>\d{{1,5}})[\w ]*: (?P<why>[\w ]+)")),
    ("upstream", regex(rf'\(\d+: (?P<why>[\w ]+)\) while connecting to upstream.{{0,200}}upstream: "{_TARGET}"')),
    (
        "urlopen",
        regex(rf"<urlopen error (?P<why>\[Errno \d+\] [\w ]+|timed out)>.{{0,200}}?https?://{_TARGET}/", re.DOTALL),
    ),
)
_OUTCOMES = (
    (DialOutcome.REFUSED, regex("refused")),
    (DialOutcome.TIMEOUT, regex("timeout|timed out|waiting", re.IGNORECASE)),
    (DialOutcome.NO_ROUTE, regex("route|unreachable|not permitted|permission denied", re.IGNORECASE)),
)
_API_REQUEST = regex(r"https://[^/\s]{1,260}/(?:apis?|version|openapi)\b|connection to the server")
BACK_OFF = regex(
    r"[Bb]ack-off (?P<pause>\w{1,10}) restarting failed container=(?P<container>[\w.-]{1,80})"
    r"(?: pod=(?P<pod>[a-z0-9.-]{1,253}))?"
    r'|StartContainer\\*" for \\*"(?P<named>[\w.-]{1,80})\\*" with CrashLoopBackOff'
    r"(?!: \S{0,4}[Bb]ack-off \w+ restarting failed container=)"
)
_UNIT_FAILED = regex(
    r"[Jj]ob for (?P<unit>[\w@.-]{1,80})\.service (?:failed|canceled)"
    r"|Unable to (?:re)?start service (?P<service>[\w@-]+)"
)
_FILE_MISSING = regex(r"\b(?:open|stat) (?P<path>/[^\s:\"]{1,300}): no such file or directory")
_HTTP_ERROR = regex(r"HTTP Error (?P<status>[45]\d\d).{0,200}?(?P<url>https?://[^\s\"']{1,500})", re.DOTALL)
_CERTIFICATE_PROBLEMS = {
    "certificate has expired": "dates",
    "not yet valid": "dates",
    "certificate signed by unknown authority": "authority",
}


def states_a_fact(text: str) -> bool:
    """Whether a line of a low level is worth keeping."""
    return "dial tcp" in text or "restarting failed container" in text


def held_back(back_off: re.Match[str]) -> str:
    """The name of the log of the container in a match of BACK_OFF."""
    return log_name(back_off["pod"] or "", back_off["container"] or back_off["named"])


def calls_the_api(text: str) -> bool:
    return "dial tcp" in text and bool(_API_REQUEST.search(text))


def facts_stated_in(seen: LogEvent) -> Iterator[object]:
    text = seen.text
    yield from _dials(seen)
    if "ack" in text and (found := BACK_OFF.search(text)):
        yield BackOff(seen, found["container"] or found["named"], "m" in (found["pause"] or ""), held_back(found))
    if "service" in text and (found := _UNIT_FAILED.search(text)):
        yield UnitFailed(seen, found["unit"] or found["service"])
    if "no such file" in text and (found := _FILE_MISSING.search(text)):
        yield FileMissing(seen, found["path"])
    if "HTTP Error" in text and (found := _HTTP_ERROR.search(text)):
        yield HttpError(seen, found["url"], int(found["status"]))
    for problem in {problem for words, problem in _CERTIFICATE_PROBLEMS.items() if words in text}:
        yield BadCertificate(seen, problem)


def _dials(seen: LogEvent) -> Iterator[Dial]:
    for word, pattern in _DIALS:
        for found in pattern.finditer(seen.text) if word in seen.text else ():
            outcome = next((outcome for outcome, words in _OUTCOMES if words.search(found["why"])), None)
            if outcome:
                yield Dial(seen, found["address"], int(found["port"]), outcome, bool(_API_REQUEST.search(seen.text)))
