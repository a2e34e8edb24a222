"""Runs the fetch_logs playbook with the user's own Ansible, for a bounded time, and says how it went."""

from __future__ import annotations

import contextlib
import json
import math
import os
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...plugins.module_utils.logs.options import OPTIONS
from ...plugins.module_utils.redaction.redactor import Redactor
from ...plugins.plugin_utils.logs.store import HostLogs, NewerManifestError, stored_manifest
from ..errors import InputError
from ..launch.invocation import Invocation
from ..regexes import regex
from .playbook import forks_for, literal, run_playbook, why_it_stopped

MEBIBYTE = 1024 * 1024
DEFAULT_BUDGET = 256 * MEBIBYTE
DEFAULT_HOST_SECONDS = 180
SMALLEST_SHARE = 16 * 1024
_LEAST_FORKS = 10
_HOST_FAILURE = regex(r"^fatal: \[(.*?)\]: [A-Z]+! => (\{.*\})$", re.MULTILINE)


@dataclass(frozen=True)
class FetchOptions:
    budget: int = DEFAULT_BUDGET
    host_seconds: int = DEFAULT_HOST_SECONDS
    resume: bool = False
    attended: bool = False  # someone is there to type a password
    in_background: bool = False  # not even the user's scripts get the terminal
    forks: int | None = None  # in place of the run's own number
    probe: bool = True
    state_only: tuple[str, ...] = ()  # further hosts, which give their state and no logs


@dataclass
class FetchResult:
    fetched: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)  # host to reason
    unprivileged: dict[str, str] = field(default_factory=dict)  # fetched, but become was refused


def fetch_logs(run_dir: Path, invocation: Invocation, hosts: Sequence[str], options: FetchOptions) -> FetchResult:
    """With no hosts, it fetches from the whole inventory, or from what a --limit among the arguments leaves."""
    started = time.time()
    forks = options.forks or forks_for(invocation)
    rounds = math.ceil((len(hosts) + len(options.state_only)) / forks) + 1 if hosts else _LEAST_FORKS
    variables = _variables(run_dir, hosts, options)
    variables.append(f"_spraylens_runs_environment: {invocation.environment is not None}")
    seconds = rounds * options.host_seconds
    output = run_playbook(
        "fetch_logs", invocation, variables, forks, seconds, options.attended, in_background=options.in_background
    )
    try:
        return _collect_results(run_dir, hosts, started, output)
    except NewerManifestError as error:
        raise InputError(str(error)) from error


def load_for_later(invocation: Invocation) -> None:
    """Fills its keeper, while the terminal is free for a script or for the vault password. It connects to no host."""
    arguments = [word for word in invocation.arguments if word not in ("--ask-pass", "--ask-become-pass")]
    idle = replace(invocation, arguments=(*arguments, "--skip-tags=all"))
    run_playbook("fetch_logs", idle, ["spraylens_hosts: all:!all"], 1, 0, attended=idle.prompts and os.isatty(0))


def record_left_out(run_dir: Path, hosts: Sequence[str]) -> None:
    for host in hosts:
        with contextlib.suppress(NewerManifestError):
            if "last_fetch" not in stored_manifest(run_dir, host):
                detail = "left out of a large run; spraylens fetch -- --limit HOST gets it"
                HostLogs(run_dir, host).record_attempt("not collected", detail)


def _variables(run_dir: Path, hosts: Sequence[str], options: FetchOptions) -> list[str]:
    lines = [
        f"spraylens_run: {literal(os.path.abspath(run_dir))}",
        f"spraylens_resume: {options.resume}",
        f"spraylens_timeout: {options.host_seconds}",
    ]
    if not options.probe:
        lines.append("spraylens_probe: false")
    if hosts:
        # Without a comma in it, Ansible would split the pattern at spaces and colons.
        lines.append(f"spraylens_hosts: {literal(','.join([*hosts, *options.state_only]) + ',')}")
        lines.append(f"_spraylens_state_only: [{', '.join(map(literal, options.state_only))}]")
    share = max(options.budget // (len(hosts) or _LEAST_FORKS), SMALLEST_SHARE)
    if share < OPTIONS["max_host_bytes"]["default"]:
        lines.append(f"spraylens_max_host_bytes: {share}")
    return lines


def _collect_results(run_dir: Path, hosts: Sequence[str], started: float, output: str) -> FetchResult:
    result = FetchResult()
    failures = {host: _message(text) for host, text in _HOST_FAILURE.findall(output)}
    for host in hosts or _hosts_in(output):
        last = stored_manifest(run_dir, host).get("last_fetch")
        attempted = last is not None and last["time"] >= started - 0.001
        if last and attempted and last["state"] == "read":
            result.fetched.append(host)
            if last["detail"]:
                result.unprivileged[host] = last["detail"]
        elif last and attempted and host not in failures:
            result.failed[host] = last["detail"]
        else:
            reason = failures.get(host) or _why_not_started(output)
            HostLogs(run_dir, host).record_attempt("unreachable" if attempted else "not collected", reason)
            result.failed[host] = stored_manifest(run_dir, host)["last_fetch"]["detail"]
    if not result.fetched and not result.failed:
        raise InputError(f"nothing was fetched: {Redactor().redact(_why_not_started(output))}")
    return result


def _hosts_in(output: str) -> list[str]:
    return re.findall(r"^(.+?) +: ok=\d+ ", output, re.MULTILINE)


def _message(result: str) -> str:
    try:
        message = str(json.loads(result)["msg"])
    except (ValueError, KeyError):
        return "the task failed"
    return (
        "the node did not answer in time" if re.search("expected time frame|[Tt]imed out after", message) else message
    )


def _why_not_started(output: str) -> str:
    return why_it_stopped(output) or (
        "no such host in the inventory; name the inventory with: spraylens fetch -- -i INVENTORY"
    )
