"""The controller's half of node_logs: measures the clock, runs the module, and stores what it read."""

from __future__ import annotations

import time
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleActionFail

from ..module_utils.logs.options import OPTIONS
from ..plugin_utils.ansible_objects import inventory_of
from ..plugin_utils.logs.store import HostLogs, NewerManifestError, stored_manifest
from ..plugin_utils.node_action import NodeAction, NotFetchedError
from ..plugin_utils.node_clock import ClockReading
from ..plugin_utils.run_details import run_named
from ..plugin_utils.runs import RunError, log_window
from ..plugin_utils.settings.fetched import store_settings

# A line reaches the journal or a pod's file a little after the time that it is timestamped with.
_RESUME_OVERLAP = 10
_SMALLEST_CAP = 4096
_JSON_EXPANSION = 6  # a control code becomes \u0000
_NOT_ANSWERED = "the fetch was stopped before the node had answered"


class ActionModule(NodeAction):
    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        task_vars = task_vars or {}
        super().run(tmp, task_vars)
        _, options = self.validate_argument_spec(argument_spec=OPTIONS)
        _check(options)
        host = str(task_vars["inventory_hostname"])
        try:
            run = run_named(options["run"])
            store_settings(run, inventory_of(self._task), self._loader)
            logs = HostLogs(run, host)
            # Written first, so that it is what remains if the node hangs and this process is killed.
            logs.record_attempt("unreachable", _NOT_ANSWERED)
            result = {"changed": False, "directory": str(logs.directory)}
            try:
                return {**result, "fetched": True, "sources": self._fetch(run, host, logs, options, task_vars)}
            except NotFetchedError as error:
                logs.record_attempt(error.state, str(error))
                return {**result, "fetched": False, "msg": stored_manifest(run, host)["last_fetch"]["detail"]}
        except (RunError, NewerManifestError, OSError) as error:
            raise AnsibleActionFail(str(error)) from error

    def _fetch(
        self, run: Path, host: str, logs: HostLogs, options: dict[str, Any], task_vars: dict[str, Any]
    ) -> list[dict[str, Any]]:
        self._open_vaults_of(run, task_vars)
        earlier = stored_manifest(run, host)
        since, until = log_window(run)
        since = since if options["since"] is None else options["since"]
        until = until if options["until"] is None else options["until"]
        with self._connected():
            clock = self._measure_clock()
            refusal = self._drop_refused_become()
            arguments = {**options, "run": None, **_node_window(since, until, clock, earlier, options["resume"])}
            limit = options["max_host_bytes"] * _JSON_EXPANSION + 2**22
            answer = self._run_module("node_logs", arguments, task_vars, limit)
        try:
            facts = _facts(answer)
            if refusal:
                facts["read_until"] = None  # so that a later fetch with more rights starts from the beginning
            # A clock is often put right after a failed run, and the logs were timestamped with the wrong one.
            if clock and not (earlier.get("clock") and until is not None and time.time() > until):
                facts["clock"] = {"offset_s": round(clock.offset, 6), "uncertainty_s": round(clock.uncertainty, 6)}
            return logs.store(answer, facts, refusal)
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise NotFetchedError("not collected", f"the node's answer could not be read: {error!r}") from error


def _check(options: dict[str, Any]) -> None:
    for name in ("max_log_bytes", "max_host_bytes"):
        if options[name] < _SMALLEST_CAP:
            raise AnsibleActionFail(f"{name} is {options[name]}, and must be at least {_SMALLEST_CAP}")
    for path in options["paths"]:
        if not path.startswith("/"):
            raise AnsibleActionFail(f"paths must be absolute, and {path} is not")
    if None not in (options["since"], options["until"]) and options["since"] > options["until"]:
        raise AnsibleActionFail("since is later than until")


def _node_window(
    since: float, until: float | None, clock: ClockReading | None, earlier: dict[str, Any], resume: bool
) -> dict[str, Any]:
    """The window on the node's clock. It is wide enough for both offsets if the clock was set between two fetches."""
    offsets = [clock.offset - clock.uncertainty, clock.offset + clock.uncertainty] if clock else [0.0]
    if earlier.get("clock"):
        offsets.append(earlier["clock"]["offset_s"])
    resumed = resume and earlier.get("read_until") is not None and max(offsets) - min(offsets) < _RESUME_OVERLAP
    return {
        "since": earlier["read_until"] - _RESUME_OVERLAP if resumed else since + min(offsets),
        "until": None if until is None else until + max(offsets),
        "resume": resumed,
    }


def _facts(answer: dict[str, Any]) -> dict[str, Any]:
    return {
        "read_until": round(float(answer["read_until"]) * 1000) / 1000,
        "time_zone": answer["time_zone"] and str(answer["time_zone"])[:100],
        "utc_offset_s": int(answer["utc_offset"]),
        "addresses": [str(address)[:100] for address in answer["addresses"][:100]],
        "absent_units": [str(unit)[:100] for unit in answer["absent"][:100]],
    }
