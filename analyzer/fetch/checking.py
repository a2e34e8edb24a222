"""Runs the check playbook, which stores what it reads in a directory."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable
from pathlib import Path

import yaml

from ...plugins.module_utils.redaction.redactor import Redactor
from ...plugins.plugin_utils.check.stored import controller_state
from ...plugins.plugin_utils.checkout.documents import compose
from ...plugins.plugin_utils.checkout.reader import text_of
from ..errors import InputError
from ..launch.invocation import Invocation
from ..regexes import regex
from .playbook import forks_for, literal, run_playbook, why_it_stopped

_SECONDS = 3600  # each task has a time limit of its own for each host
_TASK = regex(r"^TASK \[(.*)\]", re.MULTILINE)
_RESULT = regex(r"^(?:ok|fatal|skipping): \[([^\]]*)\]", re.MULTILINE)
_FATAL = regex(r"^fatal: .*?! => (\{.*\})$(?!\n\.\.\.ignoring)", re.MULTILINE)
_UNPARSED = regex(r"^\[WARNING\]: +Unable to parse\s+(.*?)\s+as\s+an\s+inventory\s+source", re.MULTILINE | re.DOTALL)


def collect(directory: Path, invocation: Invocation, probe: bool, progress: Callable[[str], None] | None) -> None:
    """`progress` gets a short line that says how far it is."""
    playbook = invocation.playbook
    in_collection = playbook and re.fullmatch(r"\w+\.\w+\.\w+", playbook) and not playbook.endswith((".yml", ".yaml"))
    if playbook and not in_collection and not os.path.isfile(playbook):
        raise InputError(f"there is no playbook {playbook}")
    variables = [f"spraylens_save: {literal(os.path.abspath(directory))}", "_spraylens_verdict: false"]
    variables += [f"spraylens_playbook: {literal(playbook)}"] if playbook else []
    variables += [] if probe else ["spraylens_probe: false"]
    output = run_playbook(
        "check",
        invocation,
        variables,
        forks_for(invocation),
        _SECONDS,
        attended=True,
        progress=(lambda printed: _tell(printed, progress)) if progress else None,
        # Kubespray knows the hosts that --limit leaves out only from there.
        reads_fact_cache=bool(invocation.values("--limit")),
    )
    if not controller_state(directory).exists():
        raise InputError(
            f"nothing was checked: {Redactor().redact(_why_not(output) + _broken_file(output, invocation))}"
        )


def _tell(printed: str, progress: Callable[[str], None]) -> None:
    """Nothing before the first task, since Ansible may be asking for a password."""
    if tasks := list(_TASK.finditer(printed)):
        done = len(set(_RESULT.findall(printed, tasks[-1].end())))
        progress(tasks[-1][1] + (f": {done} done" if done else ""))


def _why_not(output: str) -> str:
    if failures := _FATAL.findall(output):
        try:
            return "Ansible stopped: " + " ".join(str(json.loads(failures[-1])["msg"]).split())[:400]
        except (ValueError, KeyError):
            pass
    if unparsed := _UNPARSED.search(output):
        source = unparsed[1].replace("\n", "")  # Ansible wraps its warnings
        if line := re.search(rf"{re.escape(os.path.basename(source))}(?:':\s+line\s+|:)(\d+)", output):
            return f"Ansible cannot read the inventory: {source}:{line[1]} does not parse"
        return (
            f"Ansible cannot read {source} as an inventory. Name its file, as in -i inventory/mycluster/inventory.ini"
        )
    return why_it_stopped(output) or "no host was found; name the inventory with: spraylens check -- -i INVENTORY"


def _broken_file(output: str, invocation: Invocation) -> str:
    """ansible-core 2.19 does not say in which file of variables YAML has failed."""
    if "YAML parsing failed" not in output or "Origin: " in output:
        return ""
    sources = map(Path, [*invocation.values("--inventory"), invocation.playbook or "."])
    folders = dict.fromkeys(source if source.is_dir() else source.parent for source in sources)
    for path in sorted(path for folder in folders for path in folder.glob("*_vars/**/*")):
        try:
            compose(text_of(path) if path.suffix in ("", ".yml", ".yaml") else "")
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            return f" It is in {path}" + (f":{mark.line + 1}" if mark else "")
    return ""
