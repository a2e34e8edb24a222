"""Wording that the HTML, Markdown, JUnit and trace formats share."""

from __future__ import annotations

from datetime import datetime, timezone

from ..regexes import regex
from ..report.schema import EvidenceItem, FindingItem, Report, RoleItem, TaskReference
from ..report.timeline.schema import HostLane, ResultDetail, TimelineTask
from ..terminal import printable
from ..wording import listed
from . import guidance

_COMMAND = regex(r"`([^`]+)`")
_VERDICTS = {"ok": "Succeeded", "failed": "Failed", "incomplete": "Did not finish", "unknown": "Logs only"}


def plain(text: str) -> str:
    """Keeps lines and tabs, and spells out control codes and the characters that XML forbids."""
    lines = ("\t".join(map(printable, line.split("\t"))) for line in text.split("\n"))
    return "\n".join(lines).replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")


def verdict(report: Report) -> str:
    if guidance.is_unhealthy(report):
        return "Unhealthy"
    if report["status"] == "ok" and any(role["slow"] for role in report["roles"]):
        return "Succeeded, but slowly"
    return _VERDICTS[report["status"]]


def has_cause(report: Report) -> bool:
    return report["diagnosis"]["category"] != "none"


def other_findings(report: Report) -> list[FindingItem]:
    """Those that the diagnosis has not already told."""
    return [finding for finding in report["findings"] if finding["summary"] != report["diagnosis"]["summary"]]


def run_name(report: Report) -> str:
    run = report["run"]
    tool = "" if run["installer"] == "ansible" and run["command"] else run["installer"]
    return " ".join(filter(None, [tool, run["command"]])) or "node logs"


def role_flags(role: RoleItem) -> list[str]:
    return [role["status"]] * (role["status"] in ("failed", "incomplete")) + ["slow"] * role["slow"]


def host_name(lane: HostLane) -> str:
    return lane["name"] or "unnamed host"


def task_name(task: TimelineTask) -> str:
    return "(skipped)" if task["hidden"] else task["name"]


def detail_text(detail: ResultDetail) -> str:
    return "\n".join(f"{heading}: {text}" for heading, text in detail["output"].items())


def task_label(role: str | None, task: str) -> str:
    return f"{role} : {task}" if role else task


def task_on_hosts(reference: TaskReference) -> str:
    hosts = listed([host for host in reference["hosts"] if host])
    return task_label(reference["role"], reference["task"]) + (f" on {hosts}" if hosts else "")


def evidence_source(item: EvidenceItem) -> str:
    remark = item["remark"] or (f"{item['count']:,} times" if item["count"] > 1 else "")
    return f"{item['file']}:{item['line']}" + (f" ({remark})" if remark else "")


def split_commands(sentence: str) -> list[tuple[str, bool]]:
    """The pieces of a next step, each with whether it is a command."""
    return [(piece, index % 2 == 1) for index, piece in enumerate(_COMMAND.split(sentence)) if piece]


def utc_time(seconds: float, form: str = "%Y-%m-%d %H:%M:%S UTC") -> str:
    return datetime.fromtimestamp(seconds, timezone.utc).strftime(form)


def diagnosis_text(report: Report) -> str:
    """The diagnosis and the way on, as plain paragraphs."""
    diagnosis = report["diagnosis"]
    lines = [diagnosis["summary"], f"Category: {diagnosis['category']} ({diagnosis['confidence']} confidence)"]
    if diagnosis["origin"]:
        lines.append(f"Origin: {task_on_hosts(diagnosis['origin'])}")
    steps, command = guidance.steps(report), guidance.command(report)
    sections = {
        "Settings:": guidance.settings(report),
        "Known issue:": guidance.known_issue(report),
        guidance.LATER_CHANGES: guidance.later_changes(report),
        "Cluster:": guidance.cluster(report),
        "Hosts:": guidance.progress(report),
        "Next steps:": [*steps, guidance.RESUME, f"  {command}"] if command else steps,
        guidance.ALTERNATIVES: guidance.alternatives(report),
        "Evidence:": [f"{evidence_source(item)}: {item['text']}" for item in diagnosis["evidence"]],
    }
    for title, body in sections.items():
        lines += ["", title, *(f"  {line}" for line in body)] if body else []
    return "\n".join(lines)
