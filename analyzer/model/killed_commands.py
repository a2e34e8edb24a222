"""A command that was killed gives no error, but its output shows what it was waiting for."""

from __future__ import annotations

from collections.abc import Sequence

from ..regexes import regex

KILLED = (124, 137, -9, -15)  # by `timeout`, or by a signal

_CHECK_BEGUN = regex(r"\] Checking (\S+) at ")
_CHECK_PASSED = regex(r"\] (\S+) is healthy after ")


def still_awaited(lines: Sequence[str]) -> int:
    """The position of the first check that kubeadm began and did not finish, or else of the last line."""
    passed = {found[1] for line in lines if (found := _CHECK_PASSED.search(line))}
    begun = ((position, _CHECK_BEGUN.search(line)) for position, line in enumerate(lines))
    return next((position for position, found in begun if found and found[1] not in passed), len(lines) - 1)
