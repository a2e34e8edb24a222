"""Applies a scenario's changed settings one after another, each by the commands that `check` prints."""

from __future__ import annotations

import json
import time
from dataclasses import replace
from pathlib import Path

from ansible_collections.spraylens.kubespray.analyzer.model.run import Outcome
from ansible_collections.spraylens.kubespray.analyzer.readers.load import load_run

from . import playbook
from .checking import stored_result
from .commands import announce
from .recordings import run_archive
from .sandbox import Job

RESULTS = "changes.json"


def apply_changes(job: Job) -> Job:
    """Inside the sandbox. Returns the job with the inventory that all of them leave."""
    results = {}
    for name, change in job.scenario.changes.items():
        announce(f"{job.scenario.name}: changing {name}")
        edits = {"vars": job.scenario.vars | change.vars, "host_vars": job.scenario.host_vars | change.host_vars}
        job = replace(job, scenario=replace(job.scenario, **edits))
        own = replace(job, scenario=replace(job.scenario, args=change.args), output=job.output / "changes" / name)
        playbook.prepare(own)
        playbook.check(own)
        plan = stored_result(own.output).get("report", {}).get("plan") or {}
        run, started = plan.get("smallest_run") or {}, time.monotonic()
        command = " && ".join(run.get("commands", ()))
        exit_code = playbook.run_printed(own, command, playbook.KUBESPRAY) if command else None
        results[name] = {"exit_code": exit_code, "seconds": round(time.monotonic() - started, 1), "run": run}
        (job.output / RESULTS).write_text(json.dumps(results, indent=2))
    return job


def change_misses(output: Path, whole_run: Path) -> list[str]:
    """The whole run after them must find nothing left to do."""
    results = json.loads((output / RESULTS).read_text())
    found = [f"{name}: no short run ended well" for name, each in results.items() if each["exit_code"] != 0]
    plan = stored_result(output).get("report", {}).get("plan") or {"will_change": [], "not_applied": []}
    found += [f"still to apply: {each['summary']}" for each in (*plan["will_change"], *plan["not_applied"])]
    more = _changed_tasks(whole_run) - _changed_tasks(run_archive("second-run"))
    return found + [f"unlike a plain second run, the whole run changed {label!r}" for label in sorted(more)]


def _changed_tasks(path: Path) -> set[str]:
    tasks = load_run([str(path)]).tasks
    return {task.label for task in tasks if any(each.outcome is Outcome.CHANGED for each in task.results)}
