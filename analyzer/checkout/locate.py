"""Finds the checkout on this machine that a run used. Paths come from the input, and are not trusted."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ...plugins.plugin_utils.checkout.identity import ansible_range, commit_of, kubespray_around, release_of
from ...plugins.plugin_utils.checkout.records import Identity
from ..facts.failures import find_failures
from ..model.run import ANSIBLE_ERROR, UNNAMED, Run
from ..regexes import regex
from .failure import words_of

if TYPE_CHECKING:
    from ...plugins.plugin_utils.checkout.reader import Checkout

_POSITION = regex(r"(?:appears to be in '|Origin: )([^'\n]{1,1000}?\.ya?ml)(?:': line |:)(\d{1,6})")


def open_checkout(run: Run, given: Path | None) -> Checkout | None:
    """Also gives the failed task its source, and its name if the input lacks that, before the diagnosis reads it."""
    if run.info.installer in ("kops", "nodeup"):
        return None
    failures = [each for each in find_failures(run) if each.kind in ("origin", "unfinished")]
    failure = min(failures, key=lambda each: each.kind != "origin", default=None)
    path, line = _position(failure.task.path, words_of(failure.results[0])) if failure else ("", 0)
    root = given or _root_of(run, path)
    if root is None or _has_changed(run, root, tell=bool(failure)):
        if root is None and run.checkout and failure:
            run.notes.append(f"The checkout {run.checkout.root} is not here, so later fixes were not looked up.")
        return None
    from ...plugins.plugin_utils.checkout.reader import Checkout  # most reports have no checkout, and need no parser

    checkout = Checkout(root)
    run.checkout = run.checkout or Identity(str(root), "", *ansible_range(root))
    if failure and run.info.installer == "ansible" and not failure.task.source:
        from .task_finder import give_source

        should_be_there = failure.task.name not in (UNNAMED, ANSIBLE_ERROR) and (given or failure.task.role)
        if not give_source(checkout, failure.task, failure.results[0], path, line) and should_be_there:
            run.notes.append(f"The failed task was not found in {root}. Is that the checkout that ran?")
    return checkout


def _position(path: str, said: str) -> tuple[str, int]:
    file, _, line = path.rpartition(":")
    if not file and (found := _POSITION.search(said)):
        file, line = found.groups()
    return file, int(line) if line.isdecimal() else 0


def _root_of(run: Run, path: str) -> Path | None:
    """A console is mostly read in the directory in which Ansible was run."""
    starts = [run.checkout.root if run.checkout else "", path and os.path.join(run.info.directory, path)]
    starts += [run.info.directory if run.info.recorded else os.getcwd()]
    for start in filter(os.path.isabs, starts):
        with suppress(OSError, ValueError):  # a name too long, a NUL
            if root := kubespray_around(Path(start)):
                return root
    return None


def _has_changed(run: Run, root: Path, tell: bool) -> bool:
    commit = run.checkout.commit if run.checkout else ""
    then, now = (commit, commit_of(root)) if commit else ("", "")
    if not now:
        then, now = run.info.versions.get("kubespray", ""), release_of(root)
    if (changed := bool(then and now and then != now)) and tell:
        run.notes.append(f"The run used kubespray {then}, and {root} is now at {now}, so it was not consulted.")
    return changed
