"""How much a line sounds like an error, for lines that no signature knows."""

from __future__ import annotations

import re

from ..regexes import regex

_ERROR_LINE = regex(
    r"^\W{0,8}(?:error|fatal|panic|E:|[EF]\d{4} )|\[ERROR|level=(?:error|fatal)|\w(?:Error|Exception): ", re.I
)
_TROUBLE = regex(
    r"\b(?:err|error|fail(?:s|ed|ing|ure(?!-))?|unable|cannot|can't|couldn't|could not|denied|refused|invalid|missing"
    r"|not found|no such|timed? ?out|unhealthy|unknown|undefined|unsupported|forbidden|exceeded"
    r"|killed|too long|not ready)\b",
    re.I,
)
_ASIDE = regex(r"\W{0,8}(?:warn|[IW]\d{4} |to see the stack|preflight\] If you know|see \"|File \")", re.I)
_SAYS_NOTHING = regex(
    r"non-zero return code|One or more items failed|All items completed|MODULE FAILURE|The command exited with"
    r'|^"rc":',
    re.I,
)
_ERROR_VALUE = regex(r'\berr(?:or)?="((?:[^"\\]|\\.){1,4000})')
# That something did not answer, or did not end well, does not say why.
_NO_REASON = regex(
    r"time(?:d )?out|deadline|cancel|connection (?:refused|reset)|was refused|no route|unreachable|\bEOF\b"
    r"|exit (?:stat|code)|^https?://"
    r"|not (?:yet |become )?(?:ready|healthy|running)|unhealthy|unavailable|unable to handle|back-off|withheld|\bsee "
    r'|nodes? "[^"]*" not found|control process exited|waiting|within|for this result'
    r"|^(?:error|failed|unable|couldn.t|could not|cannot)\b",
    re.I,
)
_GO_STRUCT = regex(r", \w+: &\w+\{")  # the kubelet prints its whole configuration after the error
_FEWEST_WORDS = 3


def reason_in(line: str) -> str | None:
    """The end of a chain of errors, which programs join with colons, unless that only restates the failure."""
    chain = found[1].replace('\\"', '"') if (found := _ERROR_VALUE.search(line)) else line
    outer, *inner = _GO_STRUCT.split(chain)[0].strip().rstrip(".").split(": ")
    links = [outer, *inner] if found else inner
    for start in reversed(range(len(links))):
        reason = ": ".join(links[start:])
        is_errno = start > 0 and "/" in links[start - 1] and len(links[start - 1].split()) <= 2 and ": " not in reason
        if sum(word.isalpha() for word in reason.split()) >= _FEWEST_WORDS and not is_errno:
            return None if _NO_REASON.search(reason) else reason
    return None


def sounds_troubled(line: str) -> bool:
    return bool(_TROUBLE.search(line) or _ERROR_LINE.search(line))


def is_idle_remark(line: str) -> bool:
    return bool(_ASIDE.match(line)) and not sounds_troubled(line)


def says_nothing(line: str) -> bool:
    return len(line) < 100 and bool(_SAYS_NOTHING.search(line))


def gravity(line: str) -> int:
    """Below zero for Ansible's stock phrases and for asides."""
    if says_nothing(line):
        return -25
    if _ASIDE.match(line):
        return -15
    return 12 if _ERROR_LINE.search(line) else 6 if _TROUBLE.search(line) else 0
