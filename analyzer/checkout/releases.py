"""Which of a repository's commits are later than the one that is checked out, and which release first has each."""

from __future__ import annotations

from dataclasses import dataclass

from ..regexes import regex
from .git import Repository

_TAG = regex(r"refs/tags/(v?(\d{1,4})\.(\d{1,4})\.(\d{1,4}))")
# Other branches hold proposals, not changes.
_BRANCH = regex(r"refs/(?:heads|remotes/.+)/(?:master|main|release-(\d{1,4})\.(\d{1,4}))")


@dataclass(frozen=True, slots=True)
class Releases:
    tips: list[str]  # of the later releases, and of the branches that are not older
    base: str  # where the checked-out series began: backports lie after it
    had: set[str]  # the checked-out commit and its ancestors
    first: dict[str, str]  # for each later commit that a release has, that release's tag
    order: list[str]  # the later tags, oldest first


def read_releases(repository: Repository) -> Releases:
    listing = repository.lines("for-each-ref", "--format=%(refname) %(objectname) %(*objectname)")
    refs = {name: objects[-1] for name, *objects in map(str.split, listing)}
    tags = sorted(
        (tuple(map(int, found.groups()[1:])), found[1], commit)
        for name, commit in refs.items()
        if (found := _TAG.fullmatch(name))
    )
    branches = [(found, commit) for name, commit in refs.items() if (found := _BRANCH.fullmatch(name))]
    starts = {repository.head, *(commit for *_, commit in tags), *(commit for _, commit in branches)}
    parents = {commit: rest for commit, *rest in map(str.split, repository.lines("rev-list", "--parents", *starts))}

    had = set(_ancestors(repository.head, parents, set()))
    reached = [(version, commit) for version, _, commit in tags if commit in had]
    current = reached[-1][0] if reached else ()
    later = [(name, commit) for version, name, commit in tags if version > current]
    seen = set(had)
    first = {each: name for name, commit in later for each in _ancestors(commit, parents, seen)}
    tips = [commit for _, commit in later]
    tips += [commit for found, commit in branches if not found[1] or tuple(map(int, found.groups())) >= current[:2]]
    base = next((commit for version, commit in reached if version[:2] == current[:2]), repository.head)
    return Releases(tips, base, had, first, [name for name, _ in later])


def _ancestors(commit: str, parents: dict[str, list[str]], seen: set[str]) -> list[str]:
    """The commit and its ancestors, less those already `seen`, to which they are added."""
    found, waiting = [], [commit]
    while waiting:
        if (each := waiting.pop()) not in seen:
            seen.add(each)
            found.append(each)
            waiting += parents.get(each, ())
    return found
