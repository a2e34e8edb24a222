"""Compares a JSON report with what a scenario expects."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from .commands import run
from .leaks import KINDS
from .scenarios import Expectation

Report = dict[str, Any]


def report_on(spraylens: Path, recording: Path) -> Report:
    return json.loads(run(spraylens, "report", "--format", "json", recording))


def misses(report: Report, expected: Expectation) -> list[str]:
    """What the report got wrong; empty when it is right."""
    found = _differences(report, {"status": expected.status})
    found += _cause_misses(report, expected)
    if expected.status == "failed":
        origin = report["diagnosis"]["origin"] or {}
        wanted = {"role": expected.role, "task": expected.task, "hosts": expected.hosts}
        origin = origin | {"hosts": sorted(origin.get("hosts", []))}
        found += _differences(origin, {key: value for key, value in wanted.items() if value})
    else:
        errors = [finding for finding in report["findings"] if finding["severity"] == "error"]
        found += [f"false alarm: {finding['summary']}" for finding in errors]
    if expected.slow_host and not any(finding["hosts"] == [expected.slow_host] for finding in report["findings"]):
        found.append(f"no finding singles out {expected.slow_host}")
    unreachable = {entry["host"] for entry in report["coverage"] if entry["state"] == "unreachable"}
    found += [f"coverage does not call {host} unreachable" for host in expected.unreachable if host not in unreachable]
    return found


def note_misses(output: str, expected: Expectation) -> list[str]:
    """While a healthy install runs, the watcher has nothing to say."""
    notes = re.findall(r"^spraylens: (?!fetch)(.*)", output, re.MULTILINE) if expected.category == "none" else []
    return [f"false alarm during the run: {note}" for note in notes]


def secret_misses(search: dict[str, Any]) -> list[str]:
    unsearched = [kind for kind in KINDS if not search["searched"].get(kind)]
    return [*search["leaks"], *(f"the nodes had no {kind} to search for" for kind in unsearched)]


def _cause_misses(report: Report, expected: Expectation) -> list[str]:
    diagnosis = report["diagnosis"]
    category, line, other_line = expected.category, expected.line, None
    if expected.second:
        other_line = expected.second["line"]
        if diagnosis["category"] == expected.second["category"]:
            category, line, other_line = expected.second["category"], other_line, line
    found = _differences(diagnosis, {"category": category})
    if line and not _cites([diagnosis], line):
        found.append(f"the diagnosis does not cite {line!r}")
    if other_line and not _cites([diagnosis, *report["findings"]], other_line):
        found.append(f"nothing cites the other fault's {other_line!r}")
    return found


def _differences(actual: dict[str, Any], wanted: dict[str, Any]) -> list[str]:
    return [f"{key} is {actual.get(key)!r}, not {value!r}" for key, value in wanted.items() if actual.get(key) != value]


def _cites(claims: list[dict[str, Any]], line: str) -> bool:
    return any(line in evidence["text"] for claim in claims for evidence in claim["evidence"])
