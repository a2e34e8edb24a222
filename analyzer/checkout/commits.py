"""Lists the commits to the roles and playbooks, each with the lines that it changed and the tasks that they are in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..regexes import regex
from .git import GitError, Repository

_LOG = ("log", "--no-merges", "--reverse", "--format=%x00%H %B%x00")
_PATCH = ("--patch", "--unified=0", "--find-renames")
_BACKPORT_MARKS = regex(r"^\[release-[\d.]+\] *|(?: \(#\d+\))+$")


class Hunk(NamedTuple):
    file: str
    above: str  # the nearest `- name:` line above it
    lines: str  # each after - or +


@dataclass
class Commit:
    id: str
    message: str
    patch: str  # empty where a partial clone lacks the contents

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]

    @cached_property
    def hunks(self) -> list[Hunk]:
        hunks = []
        for part in self.patch.split("\ndiff --git ")[1:]:
            header, *pieces = part.split("\n@@ ")
            file = header.partition("\n")[0].removeprefix("a/").rpartition(" b/")[0]
            heads = (piece.partition("\n") for piece in pieces)
            hunks += [Hunk(file, head.partition("@@")[2].strip(), lines.rstrip("\n")) for head, _, lines in heads]
        return hunks

    @cached_property
    def essence(self) -> str:
        """What a commit has in common with its backports."""
        return "\n".join(hunk.lines for hunk in self.hunks) or _BACKPORT_MARKS.sub("", self.subject)


def commits_in(repository: Repository, revisions: Sequence[str]) -> list[Commit]:
    """Oldest first."""
    where = (*revisions, "--", "roles", "playbooks")
    try:
        output = repository.git(*_LOG, *_PATCH, *where)
    except GitError:
        output = repository.git(*_LOG, *where)
    parts = output.decode(errors="replace").split("\0")
    return [Commit(head[:40], head[41:], patch) for head, patch in zip(parts[1::2], parts[2::2], strict=False)]
