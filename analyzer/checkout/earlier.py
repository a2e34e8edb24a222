"""Reads the release that a cluster was last run with, and those after it, from the checkout's git history."""

from __future__ import annotations

import io
import re
import tarfile
from pathlib import Path
from typing import Any

from ..knowledge.kubespray.defaults import plain_defaults
from ..knowledge.kubespray.route import Range
from ..regexes import regex
from .git import GitError, Repository, opened

_SECONDS = 20
_DEFAULTS = regex(r"roles/.+/defaults/(?!.*checksums).+\.ya?ml")
_KUBELETS = regex(r"(?m)^kubelet_checksums:\n((?: .*\n)+)")
_TAG = regex(r"v2\.(\d+)\.(\d+)")


def read_history(root: Path, revision: str, unknown_series: range) -> tuple[dict[str, Any] | None, dict[int, Range]]:
    """The plain defaults at a release or series, if git has it, and the Kubernetes that each unknown series takes."""
    try:
        with opened(root, _SECONDS) as repository:
            tags = sorted(filter(_TAG.fullmatch, repository.lines("tag")), key=lambda tag: int(tag.rpartition(".")[2]))
            last = {tag[1:].rpartition(".")[0]: tag for tag in tags}
            ranges = {each: _range(repository, last.get(f"2.{each}", repository.head)) for each in unknown_series}
            named = last.get(revision) or (f"v{revision}" if f"v{revision}" in tags else revision)
            return _defaults(repository, named), {series: each for series, each in ranges.items() if each}
    except (GitError, OSError):
        return None, {}


def _defaults(repository: Repository, revision: str) -> dict[str, Any] | None:
    try:
        listed = repository.lines("ls-tree", "-r", "--name-only", "--end-of-options", revision, "roles")
        files = _contents(repository, revision, list(filter(_DEFAULTS.fullmatch, listed)))
    except GitError:
        return None
    return plain_defaults(files) or None


def _range(repository: Repository, revision: str) -> Range | None:
    paths = [
        path for path in repository.lines("ls-tree", "-r", "--name-only", revision, "roles") if "checksums" in path
    ]
    tables = _KUBELETS.findall(b"\n".join(_contents(repository, revision, paths)).decode(errors="replace"))
    minors = [int(each) for each in re.findall(r"\bv?1\.(\d+)\.\d+:", "".join(tables))]
    return (min(minors), max(minors)) if minors else None


def _contents(repository: Repository, revision: str, paths: list[str]) -> list[bytes]:
    if not paths:
        return []
    with tarfile.open(fileobj=io.BytesIO(repository.git("archive", revision, "--", *paths))) as archive:
        return [file.read() for member in archive if member.isfile() and (file := archive.extractfile(member))]
