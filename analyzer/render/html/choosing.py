"""What the page shows where: the first screen's choices, and which text may be a link or a command."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from urllib.parse import urlencode

from ...regexes import regex
from ...report.schema import FindingItem, HostHealthItem, Report
from ...report.timeline.places import place_key
from ...report.timeline.schema import Place
from .. import guidance, phrases

_WEB_ADDRESS = regex(r"https?://[!-~]+")
# A program with arguments, or one of those that are useful without. `name: value` and `name = value` are settings.
# A bare `kubeadm init` only names what kubespray runs.
_COMMAND = regex(
    r"(?!kubeadm (?:init|join)$)(?:[A-Z_]+=\S* )*[a-z/.][\w/.+-]* (?![=:<>!]).*"
    r"|[a-z]+ctl|ls(?:blk|mod|cpu)|dmesg|uptime"
)


def verdict(report: Report) -> tuple[str, str]:
    """The page's state and its first words."""
    if guidance.is_unhealthy(report):
        health = "down" if report["cluster"]["status"] == "down" else "degraded"
        return "failed", f"Ansible finished, but the cluster is {health}"
    is_slow = report["status"] == "ok" and any(role["slow"] for role in report["roles"])
    return "slow" if is_slow else report["status"], phrases.verdict(report)


def first_screen_findings(report: Report) -> list[FindingItem]:
    """Further faults and stragglers. Where nothing went wrong, other warnings about time are the news."""
    faults, all_is_well = guidance.further_faults(report), not guidance.went_wrong(report)
    return [
        finding
        for finding in report["findings"]
        if finding in faults or finding["kind"] == "straggler" or (all_is_well and finding["severity"] == "warning")
        if not guidance.is_told(finding, report)
    ]


def host_by_host(report: Report) -> list[tuple[HostHealthItem, list[str]]]:
    """Each host with what is down on it, those in trouble first."""
    crash_loops = (each for each in report["findings"] if each["kind"] == "crash-loop")
    said: dict[str, list[str]] = defaultdict(list)
    for problem in report["cluster"]["problems"]:
        own = problem["summary"].partition(" Likewise on ")[0]
        for place, host in enumerate(problem["hosts"]):
            said[host].append(f"Likewise: {own}" if place else own)
    for loop in crash_loops:
        name = loop["evidence"][0]["component"] or "A component"
        for host in (host for host in loop["hosts"] if not any(name in each for each in said[host])):
            said[host].append(f"{name} keeps crashing.")
    rows = [(each, said[each["host"]]) for each in report["cluster"]["hosts"]]
    return sorted(rows, key=lambda row: not (row[1] or _is_ailing(row[0])))


def _is_ailing(host: HostHealthItem) -> bool:
    return host["node"] not in ("ready", None) or host["etcd"] == "unhealthy" or host["cordoned"]


def task_of(finding: FindingItem, places: Mapping[str, Place]) -> int | None:
    """The task that a finding cites, or else the one during which its first log line was written."""
    cited = [places[key] for key in map(place_key, finding["evidence"]) if key in places]
    cited.sort(key=lambda place: place["line"] is not None)
    return next((place["task"] for place in cited if place["task"] is not None), None)


def address(task: int | None = None, **view: object) -> str:
    """As scripts/address.js writes it, so that a link also opens in a new tab."""
    parts = {"task": "all" if task is None else task, **view}
    return "#" + urlencode({name: value for name, value in parts.items() if value is not None}, errors="replace")


def is_web_address(text: str) -> bool:
    return bool(_WEB_ADDRESS.fullmatch(text))


def is_command(code: str) -> bool:
    return bool(_COMMAND.fullmatch(code))
