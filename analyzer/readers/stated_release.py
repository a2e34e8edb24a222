"""Finds the kubespray release that the words around a paste give, as in a bug report."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..inputs.sources import Source
from ..regexes import regex

_MAX_PASTE_BYTES = 1 << 18
_RELEASE = r"(?:release-)?v?(2\.\d\d(?:\.\d\d?)?)(?![\w/]|\.\d|-\d)"
# The headings of kubespray's form for bug reports, old and new, and the like. The answer may be on a later line.
_ANSWERED = regex(
    r"(?:version of kubespray|kubespray[ _](?:version|release|tag))(?: ?\([^()\n]{0,60}\)){0,2}"
    rf"(?: is|official|release |tag|branch|```\w{{1,8}}\n|[\s*:=`\"']){{1,20}}{_RELEASE}",
    re.IGNORECASE,
)
_MENTIONED = regex(rf"(?:\b(\w{{1,12}}) )?(?:[\w./]{{0,40}}/)?\bkubespray[ :@]`?{_RELEASE}", re.IGNORECASE)
_OF_ANOTHER_RUN = ("from", "since", "before", "until", "after", "than")
_NOT_THIS_RUN = regex(r"\b(?:work(?:ed|s)|fine|fixed|removed|deprecated|will)\b|=>|^\s|\bmsg\b", re.IGNORECASE)


def stated_release(sources: Iterable[Source]) -> str:
    """Empty if they give none, or several. A heading's answer counts over a sentence."""
    text = "\n".join(line for source in sources if source.size <= _MAX_PASTE_BYTES for line in source.lines())
    stated = set(_ANSWERED.findall(text)) or {
        release
        for line in text.split("\n")
        if "kubespray" in line.lower() and not _NOT_THIS_RUN.search(line)
        for word_before, release in _MENTIONED.findall(line)
        if word_before.lower() not in _OF_ANOTHER_RUN
    }
    return stated.pop() if len(stated) == 1 else ""
