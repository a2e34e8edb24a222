"""A known issue: a signature that holds only for some of kubespray's releases."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from ..kubespray.releases import name_of
from ..kubespray.versions import LAST_PATCH, Span, Version
from ..signatures import Match, Signature

Certainty = Literal["sure", "likely", "possible"]
BUG = "kubespray-bug"
# Words that only this issue gives outrank the causes that turn up inside other errors; others do not.
PRIORITY = {"sure": 54, "likely": 29, "possible": 0}


@dataclass(frozen=True, slots=True)
class KnownIssue:
    """The fields are those of docs/reference/known-issues.md. The signature's next steps are the workaround."""

    signature: Signature
    url: str
    certainty: Certainty = "sure"
    also: str | None = None
    introduced: Version | None = None
    fixed_in: tuple[Version, ...] = ()  # the first release of each series that got the fix, in order
    settings: Mapping[str, str] = field(default_factory=dict)
    command: str | None = None
    without_task: Certainty | None = None
    assumed_task: str = ""  # the one that it is tied to, where the input does not name the task

    @property
    def id(self) -> str:
        return self.signature.id

    def untied(self) -> KnownIssue:
        """As far as its words tell it apart when the task is not known. Most issues that name a task need it."""
        if not (self.without_task and self.signature.tasks):
            return self
        signature = replace(self.signature, tasks=None, kind="hint", priority=PRIORITY[self.without_task])
        task = next((each.task.rpartition(" : ")[2] for each in signature.matches if each.task), "")
        return replace(self, signature=signature, certainty=self.without_task, assumed_task=task)

    def affects(self, release: Span) -> bool:
        """Whether any of these releases has the issue."""
        return any(not release.within(span).is_empty for span in self._spans())

    def _spans(self) -> Iterator[Span]:
        first = self.introduced.begun if self.introduced else Span().first
        for fix in self.fixed_in:
            yield Span(first, fix._replace(patch=fix.patch - 1))
            first = max(first, Version(fix.major, fix.minor + 1).begun)
        if not self.fixed_in:
            yield Span(first)

    @property
    def affected(self) -> str:
        """The releases in words. Where one is affected, the master branch around it goes without saying."""
        stretches = [words for span in self._spans() if (words := _in_words(span))]
        return ", ".join(stretches) or f"the master branch before {self.fixed_in[-1]}"

    @property
    def fix(self) -> str | None:
        return ", ".join(map(str, self.fixed_in)) or None


def _in_words(span: Span) -> str | None:
    first, last = span.first._replace(patch=max(span.first.patch, 0)), span.last
    if last == Span().last:
        return f"{first} and later" if first != Span().first else "every release"
    if last.patch < 0:
        last = Version(last.major, last.minor - 1, LAST_PATCH)
    end = f"{last.series}.x" if last.patch == LAST_PATCH else str(last)
    if first == Span().first:
        return f"{end} and earlier"
    if first > last:
        return None
    return end if first == last or (end == f"{first.series}.x" and first.patch == 0) else f"{first} to {end}"


@dataclass(frozen=True, slots=True)
class IssueMatch(Match):
    """Stands wherever a signature's match can, and adds the releases and the fix to its sentences."""

    issue: KnownIssue
    release: Span

    def problem(self, host: str | None = None, component: str | None = None) -> str:
        return Match.summary(self, host, component)

    def workaround(self, host: str | None = None, component: str | None = None) -> list[str]:
        return Match.next_steps(self, host, component)

    def summary(self, host: str | None = None, component: str | None = None) -> str:
        verb = "is" if self.issue.certainty == "sure" else "looks like"
        return f"{self.problem(host, component)} This {verb} {self._description}."

    def next_steps(self, host: str | None = None, component: str | None = None) -> list[str]:
        issue, workaround = self.issue, self.workaround(host, component)
        if not issue.fixed_in:
            return [*workaround, f"Upstream's account of it is at {issue.url}"]
        later = " or ".join(name_of(fix) for fix in issue.fixed_in if fix > self.release.first)
        which = "" if self.release.name else " (`git describe --tags` in the checkout shows yours)"
        upgrade = "Or upgrade" if workaround else "Upgrade"
        return [*workaround, f"{upgrade} kubespray to {later} or later, which has the fix: {issue.url}{which}"]

    def as_a_lead(self, host: str | None = None, component: str | None = None) -> str:
        workaround = " ".join(self.workaround(host, component))
        where = f' in the task "{self.issue.assumed_task}"' if self.issue.assumed_task else ""
        return (
            f"Or this may be {self._description}, which gives the same error{where}. {self.problem(host, component)} "
            f"If that fits: {workaround} See {self.issue.url}"
        )

    @property
    def _description(self) -> str:
        issue = self.issue
        what = f"a known {'bug' if self.signature.category == BUG else 'issue'}"
        affected = issue.affected
        where = f" of kubespray ({affected})" if issue.introduced or issue.fixed_in else ""
        fixed = f", fixed in {' and '.join(map(name_of, issue.fixed_in))}" if issue.fixed_in else ""
        return what + where + fixed
