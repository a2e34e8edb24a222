"""The report as Markdown for a bug report or a CI summary, with the fields of kubespray's bug template."""

from __future__ import annotations

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...report.schema import EvidenceItem, Report
from ...wording import duration, listed
from .. import guidance, leads
from ..phrases import (
    evidence_source,
    has_cause,
    other_findings,
    role_flags,
    run_name,
    task_label,
    task_on_hosts,
    verdict,
)
from .escaping import code, fenced, sentence_with_commands, table, text

# GitHub takes 65,536 characters in an issue or a comment. The rest is left for the reporter's own words.
MOST_BYTES = 60_000
MOST_ROWS = 10
LEFT_OUT = "_Some detail was left out to fit GitHub's size limit._"
# From a key of run.versions to its label in kubespray's template.
TEMPLATE_FIELDS = {
    "node_os": "OS",
    "ansible": "Version of Ansible",
    "python": "Version of Python",
    "kubespray": "Version of Kubespray",
    "network_plugin": "Network plugin used",
}


def render(report: Report) -> str:
    sections = {
        "What happened?": _what_happened(report),
        "Next steps": _way_on(report),
        "Evidence": _evidence(report["diagnosis"]["evidence"][:MOST_ROWS]),
        "In kubespray's source": _source(report),
        "Cluster": _cluster(report),
        "Environment": _environment(report),
        "Command used to invoke ansible": _command(report),
        "Output of ansible run" if report["run"]["installer"] == "ansible" else "Output": _failures(report),
        "Other findings": _findings(report),
        "Faster next time": _numbered([guidance.saving_text(each) for each in guidance.savings(report)]),
        "Roles by wall time": _roles(report),
        "Where the time went": _time_parts(report),
        "Compared with the baseline": _comparison(report),
        "Anything else we need to know": _limits(report),
    }
    took = "" if report["duration_s"] is None else f" ({duration(report['duration_s'])})"
    blocks = [f"## {verdict(report)}: {text(run_name(report)[:200])}{took}"]
    for title, section in sections.items():
        blocks += [f"### {title}\n\n{block}" if not place else block for place, block in enumerate(section)]
    return _fit(blocks)


def _fit(blocks: Sequence[str]) -> str:
    """Blocks come in order of importance and are dropped whole, so that no fence is left open."""
    kept, room = [], MOST_BYTES - len(LEFT_OUT) - 1
    for block in blocks:
        size = len(block.encode(errors="replace")) + 2
        if size <= room:
            kept.append(block)
            room -= size
    return "\n\n".join(kept if len(kept) == len(blocks) else [*kept, LEFT_OUT]) + "\n"


def _and_more(items: Sequence[object]) -> Iterator[str]:
    if len(items) > MOST_ROWS:
        yield f"_And {len(items) - MOST_ROWS:,} more._"


def _what_happened(report: Report) -> Iterator[str]:
    diagnosis = report["diagnosis"]
    yield text(diagnosis["summary"])
    facts = [f"**Category:** {diagnosis['category']} ({diagnosis['confidence']} confidence)"] * has_cause(report)
    if diagnosis["origin"]:
        facts.append(f"**Origin:** {text(task_on_hosts(diagnosis['origin']))}")
    if planted := diagnosis["planted_by"]:
        facts.append(f"**{code(planted['path'])} was changed by:** {text(task_on_hosts(planted))}")
    facts += [f"**Setting:** {sentence_with_commands(each)}" for each in guidance.settings(report)]
    if changed := leads.changes(report):
        facts.append("\n  - ".join([f"**{text(changed[0])}**", *map(sentence_with_commands, changed[1:])]))
    if known := guidance.known_issue(report):
        facts.append(f"**Known issue:** {' '.join(map(sentence_with_commands, known))}")
    if changes := guidance.later_changes(report):
        facts.append("\n  - ".join([f"**{guidance.LATER_CHANGES}**", *map(text, changes)]))
    if diagnosis["signature"]:
        facts.append(f"**Problem id:** {code(diagnosis['signature'])}")
    if diagnosis["chain"]:
        facts.append(f"**From cause to symptom:** {' → '.join(map(text, diagnosis['chain']))}")
    facts += [
        f"**Other possible cause ({each['category']}):** {text(each['summary'])}" for each in diagnosis["candidates"]
    ]
    if facts:
        yield "\n".join(f"- {fact}" for fact in facts)


def _way_on(report: Report) -> Iterator[str]:
    """One block, so that the command is never kept without the steps that must come before it."""
    steps, command = guidance.steps(report), guidance.command(report)
    parts = [*map(sentence_with_commands, guidance.progress(report, MOST_ROWS))]
    parts += [*_numbered([*steps, guidance.RESUME]), fenced(command)] if command else _numbered(steps)
    if others := guidance.alternatives(report):
        parts += [guidance.ALTERNATIVES, "\n".join(f"- {sentence_with_commands(each)}" for each in others)]
    if parts:
        yield "\n\n".join(parts)


def _source(report: Report) -> Iterator[str]:
    yield from map(sentence_with_commands, leads.task_source(report))
    if source := report["diagnosis"]["task_source"]:
        yield fenced(source["text"])
    yield from map(sentence_with_commands, leads.templates(report))


def _cluster(report: Report) -> Iterator[str]:
    yield from map(sentence_with_commands, guidance.cluster(report, MOST_ROWS))
    headings, rows = guidance.host_health(report)
    if 0 < len(rows) <= MOST_ROWS:
        yield table([heading.capitalize() for heading in headings], rows)


def _evidence(items: Sequence[EvidenceItem]) -> Iterator[str]:
    for item in items:
        yield f"{code(evidence_source(item))}\n{fenced(item['text'])}"


def _numbered(steps: Sequence[str]) -> Iterator[str]:
    if steps:
        yield "\n".join(f"{number}. {sentence_with_commands(step)}" for number, step in enumerate(steps, 1))


def _environment(report: Report) -> Iterator[str]:
    run = report["run"]
    rows = [[TEMPLATE_FIELDS.get(name, f"Version of {name}"), value] for name, value in run["versions"].items()]
    if report["hosts"]:
        rows.append([f"Hosts ({len(report['hosts']):,})", listed([host["name"] for host in report["hosts"]], 8)])
    if rows:
        yield table(["Field", "Value"], rows)


def _command(report: Report) -> Iterator[str]:
    run = report["run"]
    if run["installer"] != "ansible" or not run["inventory"]:
        return
    words = ["ansible-playbook", *(word for source in run["inventory"] for word in ("-i", source)), run["command"]]
    options = {"--tags": ",".join(tag for tag in run["tags"] if tag != "all"), "--limit": run["limit"]}
    options["--forks"] = str(run["forks"] or "")
    words += [word for option, value in options.items() if value for word in (option, value)]
    yield f"{fenced(shlex.join(filter(None, words)))}\nRebuilt from the recording; other options are not shown."


def _failures(report: Report) -> Iterator[str]:
    failures = [failure for failure in report["failures"] if failure["kind"] not in ("ignored", "recovered")]
    for failure in failures[:MOST_ROWS]:
        heading = f"**{failure['kind']}:** {text(task_on_hosts(failure))}"
        yield f"{heading}\n{fenced(failure['error'])}" if failure["error"] else heading
    yield from _and_more(failures)


def _findings(report: Report) -> Iterator[str]:
    findings = guidance.further_faults(report) if guidance.went_wrong(report) else other_findings(report)
    findings = [each for each in findings if each not in guidance.savings(report)]
    for finding in findings[:MOST_ROWS]:
        stake = f", {duration(finding['seconds'])} at stake" if finding["seconds"] else ""
        yield f"**{finding['severity'].capitalize()}{stake}:** {text(finding['summary'])}"
        yield from _evidence(finding["evidence"][:1])
        yield from _numbered(finding["next_steps"])
    yield from _and_more(findings)


def _seconds(seconds: float | None) -> str:
    return "" if seconds is None else duration(seconds)


def _roles(report: Report) -> Iterator[str]:
    roles = [role for place, role in enumerate(report["roles"]) if place < MOST_ROWS or role_flags(role)]
    if any(role["duration_s"] for role in roles):
        rows = ([role["name"], _seconds(role["duration_s"]), ", ".join(role_flags(role))] for role in roles)
        yield table(["Role", "Own time", "Flags"], rows)


def _time_parts(report: Report) -> Iterator[str]:
    if report["timing"] and report["timing"]["parts"]:
        yield table(
            ["Part", "Time"], ([part["label"], duration(part["duration_s"])] for part in report["timing"]["parts"])
        )


def _comparison(report: Report) -> Iterator[str]:
    if not (comparison := report["comparison"]):
        return
    yield text(comparison["summary"])
    for title, compared in (*guidance.role_tables(comparison["roles"]), ("task", comparison["tasks"])):
        changes = [change for change in compared if change["verdict"] != "same"]
        rows = [
            [task_label(one["role"], one["name"]), _seconds(one["before_s"]), _seconds(one["after_s"]), one["verdict"]]
            for one in changes[:MOST_ROWS]
        ]
        if rows:
            yield table([title.capitalize(), "Before", "Now", "Change"], rows)
        yield from _and_more(changes)


def _limits(report: Report) -> Iterator[str]:
    sources: dict[str, dict[str, None]] = defaultdict(dict)
    for each in report["coverage"]:
        sources[each["state"]][f"{each['source']} on {each['host']}" if each["host"] else each["source"]] = None
    lines = [f"Logs {state}: {listed(list(names), MOST_ROWS)}" for state, names in sources.items()]
    lines += report["notes"][:MOST_ROWS]
    if lines:
        yield "\n".join(f"- {text(line)}" for line in lines)
