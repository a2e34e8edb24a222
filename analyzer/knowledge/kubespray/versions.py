"""Release numbers, and stretches of them."""

from __future__ import annotations

from typing import NamedTuple

from ...regexes import regex

# The patch number of the master branch on its way to a release: 2.28.-1 lies between 2.27 and 2.28.0.
DEVELOPMENT = -1
LAST_PATCH = 99
_NUMBER = regex(r"v?(\d{1,4})\.(\d{1,4})(?:\.(\d{1,4}))?")


class Version(NamedTuple):
    major: int
    minor: int
    patch: int = 0

    @classmethod
    def parse(cls, text: str) -> Version | None:
        found = _NUMBER.fullmatch(text.strip())
        return cls(*map(int, found.groups("0"))) if found else None

    @property
    def series(self) -> str:
        return f"{self.major}.{self.minor}"

    @property
    def begun(self) -> Version:
        """The earliest code that can hold what this release brought."""
        return self._replace(patch=DEVELOPMENT) if self.patch == 0 else self

    def __str__(self) -> str:
        return f"{self.series}.{self.patch}"


class Span(NamedTuple):
    """The releases that a run can have used, both ends included."""

    first: Version = Version(0, 0)
    last: Version = Version(9999, 0)

    def within(self, other: Span) -> Span:
        return Span(max(self.first, other.first), min(self.last, other.last))

    @property
    def is_empty(self) -> bool:
        return self.first > self.last

    @property
    def name(self) -> str | None:
        """The release, or its series, if the span is that narrow."""
        if self.first == self.last:
            return str(self.first)
        return self.first.series if self.first[:2] == self.last[:2] else None
