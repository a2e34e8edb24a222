"""The page verdicts.md: for each recording, Ansible's last error beside spraylens's verdict."""

from __future__ import annotations

import gzip
import json
import re
import textwrap
from collections.abc import Iterable
from pathlib import Path

from .recordings import console_file, run_archive
from .scenarios import Scenario
from .score import Report, misses, report_on

VERDICTS = Path(__file__).with_name("verdicts.md")
INTRODUCTION = """\
# Verdicts on the lab's recordings

`python -m tests.lab table` writes this page. The third column is the first error line in the last failed result of
Ansible's console. The diagnosis was corrected on these same runs, so they do not measure its accuracy on new failures.

"""
HEADER = "| Scenario | Fault | Ansible's last error | spraylens's verdict |\n|---|---|---|---|\n"
ERROR_WIDTH = 140

FAILED_RESULT = re.compile(r"^(?:fatal|failed): \[.*? => (\{.*\}|\{\n(?: .*\n)*\})$(?!\n\.\.\.ignoring)", re.MULTILINE)
ERROR_LINE = re.compile(r"\[ERROR |^error: .*[^:]$|^ctr: ")


def verdicts_page(scenarios: Iterable[Scenario], spraylens: Path) -> str:
    rows = []
    for scenario in scenarios:
        console = gzip.decompress(console_file(scenario.name).read_bytes()).decode()
        error = _code(last_error(console)) if scenario.expect.status == "failed" else "none"
        verdict = _verdict(report_on(spraylens, run_archive(scenario.name)), scenario)
        cells = [scenario.name, scenario.fault, error, verdict]
        rows.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n")
    return "".join([INTRODUCTION, HEADER, *rows])


def last_error(console: str) -> str:
    """The most telling line of the last failed result, which is what an operator reads first."""
    result = json.loads(FAILED_RESULT.findall(console)[-1])
    errors = [line for line in result.get("stderr", "").splitlines() if ERROR_LINE.search(line)]
    if errors:
        return errors[0]
    message = result.get("msg") or result.get("censored", "")
    return f"{message} (rc {result['rc']})" if "rc" in result else message


def _verdict(report: Report, scenario: Scenario) -> str:
    diagnosis = report["diagnosis"]
    verdict = f"**{diagnosis['category']}**: {diagnosis['summary']}"
    if scenario.expect.slow_host:
        about_host = [finding for finding in report["findings"] if finding["hosts"] == [scenario.expect.slow_host]]
        verdict += "".join(f" {finding['summary']}" for finding in about_host[:1])
    wrong = misses(report, scenario.expect)
    return f"{verdict} **Miss:** {'; '.join(wrong)}." if wrong else verdict


def _code(text: str) -> str:
    return "`" + textwrap.shorten(text.replace("`", "'"), ERROR_WIDTH, placeholder=" …") + "`"
