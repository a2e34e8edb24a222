"""Runs `spraylens check` between a scenario's faults and its playbook, and scores what it says."""

from __future__ import annotations

import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from .commands import LabError
from .recordings import check_archive
from .scenarios import Scenario

BEFORE_THE_RUN = Path(__file__).with_name("before-the-run.yml")
RESULT, SAVED = "check.json", "check"
_SECONDS = 150


def run_check(
    spraylens: Path, arguments: list[str], directory: Path, environment: dict[str, str], output: Path
) -> None:
    """Whatever goes wrong is stored, and leaves the scenario alone."""
    command = [str(spraylens), "check", "--format=json", f"--save={output / SAVED}", "--", *arguments]
    started = time.monotonic()
    # `timeout` sends SIGTERM first, on which the check ends its Ansible.
    limited = ["timeout", "--kill-after=10", str(_SECONDS), *command]
    ended = subprocess.run(limited, cwd=directory, env=environment, capture_output=True, text=True, errors="replace")
    result = {"exit_code": ended.returncode, "seconds": round(time.monotonic() - started, 1), **_parsed(ended)}
    (output / RESULT).write_text(json.dumps(result, indent=2))


def _parsed(ended: subprocess.CompletedProcess[str]) -> dict[str, Any]:
    try:
        return {"report": json.loads(ended.stdout)}
    except ValueError:
        return {"error": ended.stderr[-2000:] or f"exit code {ended.returncode}"}


def _judged_again(spraylens: Path, archive: Path) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as saved:
        shutil.unpack_archive(archive, saved)
        command = [str(spraylens), "check", "--format=json", f"--load={saved}"]
        return _parsed(subprocess.run(command, capture_output=True, text=True))


def standing(scenario: Scenario) -> str:
    """healthy, visible, hidden or later; unlisted if before-the-run.yml does not say."""
    if scenario.expect.status == "ok" and not scenario.expect.broken_behind_clean_recap:
        return "healthy"
    listed = yaml.safe_load(BEFORE_THE_RUN.read_text())
    return next((name for name in ("visible", "hidden", "later") if scenario.name in listed[name]), "unlisted")


def faults_of(scenario: Scenario) -> list[tuple[set[str], str]]:
    """For each visible fault, the categories that name it, and words that its finding must hold."""
    entry = yaml.safe_load(BEFORE_THE_RUN.read_text())["visible"].get(scenario.name, [])
    own = {scenario.expect.category, scenario.expect.or_category or scenario.expect.category}
    if isinstance(entry, dict):
        return [({category}, words) for category, words in entry.items()]
    return [(own, entry)] if entry else []


def naming(scenario: Scenario, report: dict[str, Any]) -> list[dict[str, Any] | None]:
    """For each visible fault, the finding that names it."""
    return [
        next((each for each in report["findings"] if each["kind"] in kinds and words in each["summary"]), None)
        for kinds, words in faults_of(scenario)
    ]


def other_blockers(scenario: Scenario, report: dict[str, Any]) -> list[dict[str, Any]]:
    """Those that are not of a fault's category."""
    kinds = {kind for kinds, _ in faults_of(scenario) for kind in kinds}
    kinds |= {scenario.expect.category} if standing(scenario) in ("hidden", "unlisted") else set()
    return [each for each in report["findings"] if each["severity"] == "error" and each["kind"] not in kinds]


def check_misses(scenario: Scenario, result: dict[str, Any]) -> list[str]:
    if "report" not in result:
        return [f"the check failed: {result['error'].strip().rpartition(chr(10))[2]}"]
    report = result["report"]
    named = zip(faults_of(scenario), naming(scenario, report), strict=True)
    misses = [f"the check does not name {words!r}" for (_, words), finding in named if not finding]
    misses += [f"a false blocker: {each['summary']}" for each in other_blockers(scenario, report)]
    return misses + [f"the check changed {path}" for path in result.get("changed_files", ())[:5]]


def stored_result(output: Path) -> dict[str, Any]:
    if not (output / RESULT).exists():
        raise LabError(f"there is no finished check in {output}")
    return dict(json.loads((output / RESULT).read_text()))


def add_to_result(output: Path, **values: object) -> None:
    (output / RESULT).write_text(json.dumps(stored_result(output) | values, indent=2))


def check_table(scenarios: Iterable[Scenario], spraylens: Path) -> str:
    """Each scenario's recorded check, judged by today's rules, and the totals."""
    lines, severities, false, healthy = [], [], 0, 0
    for scenario in scenarios:
        if not check_archive(scenario.name).exists():
            continue
        result = _judged_again(spraylens, check_archive(scenario.name))
        report = result.get("report", {"findings": []})
        named = [each["severity"] if each else "missed" for each in naming(scenario, report)]
        severities += named
        false += len(other_blockers(scenario, report))
        healthy += standing(scenario) == "healthy"
        words = [*named, f"{len(report['findings'])} in all", *check_misses(scenario, result)]
        lines.append(f"{scenario.name} ({standing(scenario)}): {'; '.join(words)}")
    found = len(severities) - severities.count("missed")
    totals = f"{found} of {len(severities)} visible faults named, {severities.count('error')} as blockers"
    return "\n".join([*lines, f"{totals}; {false} false blockers; {healthy} healthy scenarios"])
