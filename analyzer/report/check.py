"""What `check --format json` prints. These keys are public: add to them, never rename or remove."""

from __future__ import annotations

from typing import Literal, TypedDict

from ...plugins.module_utils.redaction.redactor import Redactor
from ..check import Checked
from ..model.planned import UnreadVariable
from ..rules.releases import leftovers
from .build import finding_items
from .plan import Plan, plan_of
from .schema import FindingItem
from .settings import SettingItem, settings_named
from .smallest_run import Typed

FORMAT_VERSION = 1
_HOSTS_LOOKED_AT = 20


class CheckFindingItem(FindingItem):
    check: str  # the id that --skip takes
    settings: list[SettingItem]


class CheckReport(TypedDict):
    format_version: int
    status: Literal["ok", "blocked"]
    playbook: str | None  # which of kubespray's it is
    kubespray: str | None  # the checkout's release
    hosts: list[str]  # the nodes of the run
    findings: list[CheckFindingItem]
    skipped: list[str]
    notes: list[str]  # what could not be told
    plan: Plan | None  # None unless the run is to change an installed cluster
    leftovers: list[str]  # variables that this kubespray does not read, and that do no harm


def build_check_report(checked: Checked, typed: Typed) -> CheckReport:
    redactor, planned_run, places = Redactor(), checked.planned_run, checked.run.settings
    nodes = [name for name, host in checked.cluster.hosts.items() if host.chosen]
    items = finding_items([each.finding for each in checked.findings], redactor)
    findings: list[CheckFindingItem] = []
    for each, item in zip(checked.findings, items, strict=True):
        sentences = [*(f"`{name}`" for name in each.variables), item["summary"], *item["next_steps"]]
        hosts: list[str | None] = [*(each.finding.hosts or nodes)[:_HOSTS_LOOKED_AT]]
        settings = settings_named(sentences, places, hosts or [None]) if places else []
        settings = [item for item in settings if item["source"] != "default"] or settings[:1]
        findings.append({"check": each.check, **item, "settings": settings})
    return {
        "format_version": FORMAT_VERSION,
        "status": "blocked" if any(each["severity"] == "error" for each in findings) else "ok",
        "playbook": planned_run.playbook or None,
        "kubespray": planned_run.release,
        "hosts": nodes,
        "findings": findings,
        "skipped": checked.skipped,
        "notes": list(map(redactor.redact, checked.notes)),
        "plan": plan_of(checked, typed, redactor.redact),
        "leftovers": list(map(redactor.redact, leftovers(checked.facts.of(UnreadVariable)))),
    }
