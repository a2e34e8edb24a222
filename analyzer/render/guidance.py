"""What to change, how to resume and how the cluster is, in the words that every format shares.

A command or a name stands in `backticks`.
"""

from __future__ import annotations

import re

from ...plugins.plugin_utils.trace_file import CONTROLLER
from ..report.schema import FindingItem, HostHealthItem, Report
from ..report.timing import ChangeItem
from ..wording import duration, listed

HOSTS_NAMED = 5
RESUME = "Resume, from the controller:"
ALTERNATIVES = "Alternatives and last resorts, only where they apply:"
_APART = ("DESTROYS DATA:", "Or ", "Or, ")  # how a last resort and an alternative begin
LATER_CHANGES = "Later commits in your checkout may fix this:"
# Of the findings on time, these can explain a failure, or were asked for with --budget or --baseline.
_TIMING_THAT_MATTERS = ("etcd-slow", "budget", "regression")
# Each ailment of a host, with the problems whose words already tell it.
_SAID_BY = {
    "not ready": ("node-not-ready", "node-without-network"),
    "not registered": ("node-missing",),
    "cordoned": ("node-cordoned", "node-left-cordoned"),
    "etcd unhealthy": ("etcd-member-unwell",),
}
_HOST_PROGRESS = {"done": "done", "failed": "failed", "not_started": "still to do", "cordoned": "left cordoned"}


def host_count(report: Report) -> int:
    """Kubespray runs a few tasks on the controller, which counts only where it is all there is."""
    return sum(host["name"] not in CONTROLLER for host in report["hosts"]) or len(report["hosts"])


def is_unhealthy(report: Report) -> bool:
    """A clean recap over a broken cluster, by the cluster's own answers or by the nodes' logs."""
    broken = report["cluster"]["status"] in ("degraded", "down")
    return report["status"] == "ok" and (broken or report["diagnosis"]["category"] not in ("none", "etcd-slow"))


def went_wrong(report: Report) -> bool:
    if report["status"] == "unknown":
        return report["diagnosis"]["category"] not in ("none", "etcd-slow")
    return report["status"] != "ok" or is_unhealthy(report)


def is_told(finding: FindingItem, report: Report) -> bool:
    """In the diagnosis's words, or by its deciding line, as the cause's crash loop is unless it has more hosts."""
    diagnosis = report["diagnosis"]
    own, deciding = ([(each["file"], each["line"]) for each in item["evidence"][:1]] for item in (finding, diagnosis))
    named = {each["host"] for each in diagnosis["evidence"]}
    return finding["summary"] in diagnosis["summary"] or bool(own and own == deciding and named >= {*finding["hosts"]})


def beyond_the_cause(summary: str, report: Report) -> str:
    """What a summary adds to the headline, which it may quote."""
    cause = report["diagnosis"]["summary"]
    return "" if summary in cause else summary.replace(cause, "").rstrip(": ")


def further_faults(report: Report) -> list[FindingItem]:
    """Beside a failure, a remark on time mostly restates it: the failed task waited, and was retried."""
    return [
        finding
        for finding in report["findings"]
        if finding["severity"] != "info"
        and (finding["seconds"] is None or finding["kind"] in _TIMING_THAT_MATTERS)
        and not is_told(finding, report)
    ]


def savings(report: Report) -> list[FindingItem]:
    return [finding for finding in report["findings"] if finding["kind"] == "saving"]


def saving_text(finding: FindingItem) -> str:
    return " ".join([f"About {duration(finding['seconds'] or 0)}.", finding["summary"], *finding["next_steps"]])


def role_tables(roles: list[ChangeItem]) -> list[tuple[str, list[ChangeItem]]]:
    """A role's time over the tasks that both runs had is never set beside a whole role's."""
    shared = [role for role in roles if role["shared_tasks_only"]]
    whole = [role for role in roles if not role["shared_tasks_only"]]
    return [("role (tasks in both runs)", shared), ("whole role (no task in both runs)" if shared else "role", whole)]


def settings(report: Report) -> list[str]:
    return [setting["summary"] for setting in report["diagnosis"]["settings"]]


def known_issue(report: Report) -> list[str]:
    if not (issue := report["diagnosis"]["known_issue"]):
        return []
    fixed = f"fixed in {issue['fixed_in']}" if issue["fixed_in"] else "no release is known to fix it"
    diagnosis = report["diagnosis"]
    told = " ".join([diagnosis["summary"], *diagnosis["next_steps"]])
    summary, workaround = ("" if issue[key] in told else issue[key] for key in ("summary", "workaround"))
    about = f"{summary} Affects {issue['affects']}; {fixed}.".lstrip()
    return list(filter(None, [about, workaround and f"Workaround: {workaround}", issue["url"]]))


def later_changes(report: Report) -> list[str]:
    lines = (
        f"{each['commit'][:10]} ({each['release'] or 'in no release yet'}) {each['subject']}: {each['reason']}"
        for each in report["diagnosis"]["later_changes"]
    )
    return [line.replace("`", "'") for line in lines]


def fixes(report: Report) -> list[str]:
    """For the cause and for each further fault, since a reset or a second run needs all of them fixed."""
    faults = [each for each in further_faults(report) if each["severity"] == "error"] if report["recovery"] else []
    others = (step for fault in faults for step in fault["next_steps"])
    return list(dict.fromkeys([*report["diagnosis"]["next_steps"], *others]))


def steps(report: Report) -> list[str]:
    """To be done in order, and all of them: the fixes, and then what clears the way for the command."""
    recovery = report["recovery"]
    due = dict.fromkeys([*fixes(report), *(recovery["steps"] if recovery else ())])
    apart = _apart(report)
    return [step for step in due if step not in apart]


def alternatives(report: Report) -> list[str]:
    """They stand under a heading that says what they are, and so lose their "Or"."""
    return [re.sub(r"^Or,? (.)", lambda found: found[1].upper(), step) for step in _apart(report)]


def _apart(report: Report) -> list[str]:
    """A fix that destroys data is a last resort, unless the recovery has found that it is due."""
    recovery = report["recovery"]
    due, own = (recovery["steps"], recovery["alternatives"]) if recovery else ([], [])
    return [*(step for step in fixes(report) if step.startswith(_APART) and step not in due), *own]


def command(report: Report) -> str | None:
    return report["recovery"]["command"] if report["recovery"] else None


def progress(report: Report, most: int = HOSTS_NAMED) -> list[str]:
    """Where the run stands, and then each host."""
    if not (recovery := report["recovery"]):
        return []
    lists: dict[str, list[str]] = dict(recovery["hosts"])  # type: ignore[arg-type]
    hosts = _groups({label: lists[key] for key, label in _HOST_PROGRESS.items()}, most)
    return list(filter(None, [recovery["summary"], hosts]))


def cluster(report: Report, most: int = HOSTS_NAMED) -> list[str]:
    """Its status, the problems that nothing else in the report tells, and the hosts that are not well."""
    state = report["cluster"]
    told = " ".join([report["diagnosis"]["summary"], *(each["summary"] for each in further_faults(report))])
    causes = [each for each in state["problems"] if _is_the_cause(each, report)]
    summaries = dict.fromkeys([state["summary"], *(problem["summary"] for problem in state["problems"])])
    shown = [each for each in summaries if each not in told and all(each != cause["summary"] for cause in causes)]
    spread = [f"The cause shows on {listed(each['hosts'], most)}." for each in causes if len(each["hosts"]) > 1]
    first, *others = [*spread, *shown] or [""]
    if len(others) > most:
        others[most - 1 :] = [f"And {len(others) - most + 1} more problems."]
    said = [each for each in state["problems"] if each in causes or each["summary"] in f"{told} {first} {others}"]
    ailing: dict[str, list[str]] = {}
    for host in state["hosts"]:
        own = {each["signature"] for each in said if host["host"] in each["hosts"]}
        for ailment in _ailments(host):
            ailing.setdefault(ailment, []).extend([host["host"]] if own.isdisjoint(_SAID_BY[ailment]) else [])
    return list(filter(None, [f"{state['status']}. {first}".rstrip(), *others, _groups(ailing, most)]))


def _is_the_cause(problem: FindingItem, report: Report) -> bool:
    return problem["summary"].startswith(report["diagnosis"]["summary"])


def host_health(report: Report) -> tuple[list[str], list[list[str]]]:
    """The headings and rows of a table."""
    rows = [
        [
            each["host"],
            (each["node"] or "-") + ", cordoned" * each["cordoned"],
            each["version"] or "-",
            each["etcd"] or "-",
        ]
        for each in report["cluster"]["hosts"]
    ]
    return ["host", "node", "version", "etcd"], rows


def _ailments(host: HostHealthItem) -> list[str]:
    node = [host["node"]] if host["node"] and host["node"] != "ready" else []
    return [*node, *["cordoned"] * host["cordoned"], *["etcd unhealthy"] * (host["etcd"] == "unhealthy")]


def _groups(hosts: dict[str, list[str]], most: int) -> str:
    text = "; ".join(f"{label}: {listed(names, most)}" for label, names in hosts.items() if names)
    return text and f"{text[0].upper()}{text[1:]}."
