"""One scenario from start to score."""

from __future__ import annotations

import json
import re
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import yaml

from .cache import Cache
from .commands import LabError
from .sandbox import Job, run_in_sandbox
from .scenarios import MAIN_RELEASE, Scenario
from .score import misses, note_misses, report_on, secret_misses
from .snapshots import snapshot
from .supplies import Supplies, build_ansible


@dataclass(frozen=True)
class Lab:
    cache: Cache
    supplies: Supplies
    spraylens: Path
    checkouts: dict[str, Path]
    default_timeouts: bool = False
    hold: bool = False

    def run(self, scenario: Scenario, output: Path) -> list[str]:
        """Run the scenario, leave its files in `output`, and return what the report got wrong."""
        start_from = None
        if scenario.snapshot != "bare":
            start_from = snapshot(self.cache, self.supplies, self.checkouts[MAIN_RELEASE], scenario.snapshot)
        kubespray = self.checkouts[scenario.release] if scenario.releases_needed else None
        ansible = build_ansible(self.cache, kubespray) if kubespray else self._ansible_beside_spraylens()
        job = Job(scenario, self.supplies, ansible, output, kubespray, self.spraylens)
        shutil.rmtree(output, ignore_errors=True)
        output.mkdir(parents=True)
        job = replace(job, start_from=start_from, default_timeouts=self.default_timeouts, hold=self.hold)
        run_in_sandbox(job, self.cache.root / "scratch")
        (output / "console.log").write_text(ansible_console((output / "output.log").read_text()))
        return self._score(scenario, output)

    def _score(self, scenario: Scenario, output: Path) -> list[str]:
        outcome = json.loads((output / "outcome.json").read_text())
        report = report_on(self.spraylens, recorded_run(output))
        (output / "report.json").write_text(json.dumps(report, indent=2))
        found = misses(report, scenario.expect)
        found += note_misses((output / "output.log").read_text(), scenario.expect)
        if bool(outcome["exit_code"]) != (scenario.expect.status == "failed"):
            found.append(f"spraylens run exited with {outcome['exit_code']}")
        if "secrets" in outcome:
            found += secret_misses(outcome["secrets"])
        return found

    def _ansible_beside_spraylens(self) -> Path:
        ansible = self.spraylens.with_name("ansible-playbook")
        if not ansible.exists():
            raise LabError(f"there is no {ansible}")
        return ansible


def ansible_console(output: str) -> str:
    """What Ansible printed: the wrapper's output without its notes during the run and all that follows the run."""
    before_fetch = output.partition("spraylens: fetching logs")[0]
    return re.sub(r"^spraylens\b.*\n(?: +\S.*\n)*", "", before_fetch, flags=re.MULTILINE)


def recorded_run(output: Path) -> Path:
    traces = list(output.glob("runs/*/trace.jsonl"))
    if len(traces) != 1:
        raise LabError(f"expected one recorded run in {output}/runs, found {len(traces)}")
    return traces[0].parent


def release_of(checkout: Path) -> str:
    try:
        return str(yaml.safe_load((checkout / "galaxy.yml").read_text())["version"])
    except OSError as error:
        raise LabError(f"{checkout} is not a kubespray checkout: {error}") from error
