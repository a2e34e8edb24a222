"""The top of the report: verdict, cause, where to change it, how to resume, and evidence."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from textwrap import shorten

from ...report.excerpt import excerpt
from ...report.schema import EvidenceItem, Report
from ...terminal import printable
from ...wording import duration, listed
from .. import guidance, leads
from ..phrases import task_label
from .layout import Terminal

MARGIN = 10
MOST_EVIDENCE = 3
MOST_OF_A_KIND = 2
VERDICTS = {
    "ok": ("OK", "green"),
    "unhealthy": ("UNHEALTHY", "red"),
    "failed": ("FAILED", "red"),
    "incomplete": ("INCOMPLETE", "yellow"),
    "unknown": ("LOGS ONLY", "yellow"),
}


def verdict_lines(report: Report, terminal: Terminal, rows: int, verbose: bool) -> tuple[list[str], list[EvidenceItem]]:
    """The lines, and the evidence that did not fit in `rows`. No step is ever left out, since the next may need it."""
    most = sys.maxsize if verbose else guidance.HOSTS_NAMED
    plain = Terminal(terminal.width)
    cause = [*_origin(report, plain), *_cause(report, plain, verbose), *_where(report, plain, verbose)]
    cause += labelled("Cluster", guidance.cluster(report, most), plain)
    progress = [text if verbose else excerpt(text, "", 6 * plain.width) for text in guidance.progress(report, most)]
    way_on = [*labelled("Hosts", progress, plain), *_steps(report, plain)]
    faults = [] if verbose or not guidance.went_wrong(report) else _faults(report, plain)

    evidence, repeats = _without_repeats(report["diagnosis"]["evidence"])
    quotes: list[str] = []
    blocks = [cause, way_on, quotes, faults]
    for number, item in enumerate(evidence[:MOST_EVIDENCE]):
        lines = evidence_block(item, plain, "" if number else "Evidence")
        if number and 1 + sum(1 + plain.rows(block) for block in blocks if block) + plain.rows(lines) > rows:
            break
        quotes += lines
        evidence.remove(item)

    screen = [_headline(report, terminal)]
    for block in filter(None, blocks):
        screen += ["", *paint(block, terminal)]
    return screen, [*evidence, *repeats]


def labelled(label: str, paragraphs: Sequence[str], terminal: Terminal) -> list[str]:
    return [line for at, text in enumerate(paragraphs) for line in terminal.wrap(text, MARGIN, "" if at else label)]


def paint(lines: Sequence[str], terminal: Terminal) -> list[str]:
    return [_paint_label(terminal.paint_commands(line), terminal) for line in lines]


def _without_repeats(items: list[EvidenceItem]) -> tuple[list[EvidenceItem], list[EvidenceItem]]:
    """A line that makes the same point as an earlier one of its file is not worth room on the first screen."""
    firsts: dict[object, EvidenceItem] = {}
    for item in items:
        firsts.setdefault((item["file"], item["focus"] or item["text"]), item)
    return list(firsts.values()), [item for item in items if item not in firsts.values()]


def step_block(step: str, number: int, terminal: Terminal, label: str = "") -> list[str]:
    return terminal.wrap(step, MARGIN + 3, f"{label:<{MARGIN}}{number}.")


def evidence_block(item: EvidenceItem, terminal: Terminal, label: str = "", rows: int = 3) -> list[str]:
    above, label = ([label], "") if len(label) >= MARGIN else ([], label)
    return [*above, f"{label:<{MARGIN}}{printable(place_of(item))}", *quoted(item, terminal, MARGIN + 2, rows)]


def quoted(item: EvidenceItem, terminal: Terminal, indent: int, rows: int) -> list[str]:
    """As much of the line as fits in `rows`, around what matters."""
    text, focus = (" ".join(part.replace("`", "'").split()) for part in (item["text"], item["focus"]))
    room = terminal.width - indent
    for limit in range(room * rows, room // 2, -8):
        lines = terminal.wrap(excerpt(text, focus, limit), indent)
        if len(lines) <= rows:
            break
    return lines[:rows]


def place_of(item: EvidenceItem) -> str:
    host = item["host"] if item["host"] and item["host"] not in item["file"] else None
    remarks = ", ".join(filter(None, [host, item["remark"], f"{item['count']} times" if item["count"] > 1 else None]))
    return f"{item['file']}:{item['line']}" + (f" ({remarks})" if remarks else "")


def _paint_label(line: str, terminal: Terminal) -> str:
    return terminal.paint(line[:MARGIN], "bold") + line[MARGIN:] if line[:1].isalpha() else line


def _headline(report: Report, terminal: Terminal) -> str:
    word, style = VERDICTS["unhealthy" if guidance.is_unhealthy(report) else report["status"]]
    run, hosts = report["run"], guidance.host_count(report)
    installer = run["installer"] if run["installer"] != "ansible" else None
    facts = [
        " ".join(filter(None, [installer, run["command"]])),
        f"{hosts} host{'s' * (hosts != 1)}" if hosts else "",
        duration(report["duration_s"]) if report["duration_s"] is not None else "",
        f"run {run['id']}" if run["id"] else "",
    ]
    rest = excerpt(printable(", ".join(filter(None, facts))), "", terminal.width - MARGIN - 2)
    return f"{terminal.paint(word, style)}{' ' * max(1, MARGIN - len(word))}{rest}".rstrip()


def _origin(report: Report, terminal: Terminal) -> list[str]:
    origin = report["diagnosis"]["origin"]
    if origin is None:
        return []
    room = terminal.width - MARGIN
    where = [
        f"role {origin['role']}" if origin["role"] else "",
        f"on {listed(origin['hosts'])}" if origin["hosts"] else "",
    ]
    label = "Task" if report["run"]["installer"] == "ansible" else "Phase"
    lines = terminal.wrap(excerpt(origin["task"], "", 2 * room - 20), MARGIN, label)
    return lines + (terminal.wrap(excerpt(" ".join(where), "", 2 * room - 20), MARGIN) if any(where) else [])


def _cause(report: Report, terminal: Terminal, verbose: bool) -> list[str]:
    diagnosis = report["diagnosis"]
    category, summary = diagnosis["category"], diagnosis["summary"]
    if not verbose:
        summary = shorten(summary, 6 * (terminal.width - MARGIN - 8), placeholder=" …")
    lines = terminal.wrap(summary, MARGIN, "Result" if category == "none" else "Cause")
    if category not in ("none", "unknown"):
        rating = f"({category}, {diagnosis['confidence']} confidence)"
        fits = len(lines[-1]) + 1 + len(rating) <= terminal.width
        lines[-1:] = [f"{lines[-1]} {rating}"] if fits else [lines[-1], " " * MARGIN + rating]
    return lines


def _where(report: Report, terminal: Terminal, verbose: bool) -> list[str]:
    diagnosis, most = report["diagnosis"], None if verbose else MOST_OF_A_KIND
    rivals = [f"{each['summary']} ({each['category']})" for each in diagnosis["candidates"][:most]]
    lines = labelled("Other possible causes", rivals, terminal) + labelled(
        "Setting", guidance.settings(report), terminal
    )
    # The operator's own file is the better place to change it than the node's.
    if (planted := diagnosis["planted_by"]) and (verbose or not diagnosis["settings"]):
        task = task_label(planted["role"], planted["task"])
        text = excerpt(f'Probably {planted["path"]}, written by "{task}"', "", 2 * (terminal.width - MARGIN - 8))
        lines += terminal.wrap(text, MARGIN, "Source")
    lines += labelled("Changed", leads.changes(report, most), terminal)
    source = leads.task_source(report) if verbose or leads.source_matters(report) else []
    lines += labelled("Checkout", [*source, *leads.templates(report)], terminal)
    if verbose and diagnosis["task_source"]:
        lines += [" " * (MARGIN + 2) + printable(line) for line in diagnosis["task_source"]["text"].split("\n")]
    lines += labelled("Known", guidance.known_issue(report), terminal)
    if changes := guidance.later_changes(report):
        lines += labelled("Upstream", [guidance.LATER_CHANGES, *changes[:most]], terminal)
    return lines


def _steps(report: Report, terminal: Terminal) -> list[str]:
    steps, command = guidance.steps(report), guidance.command(report)
    steps += [guidance.RESUME] if command else []
    lines = [
        line
        for number, step in enumerate(steps, 1)
        for line in step_block(step, number, terminal, "Next" if number == 1 else "")
    ]
    lines += [" " * (MARGIN + 3) + printable(command)] if command else []
    if others := guidance.alternatives(report):
        lines += labelled("Or", [guidance.ALTERNATIVES], terminal)
        lines += [line for each in others for line in terminal.wrap(each, MARGIN + 3, f"{'':<{MARGIN}}-")]
    return lines


def _faults(report: Report, terminal: Terminal) -> list[str]:
    lines, faults = [], guidance.further_faults(report)
    for fault in faults[:MOST_OF_A_KIND]:
        places = [f"See {place_of(item)}." for item in fault["evidence"][:1]]
        steps = [step for step in fault["next_steps"][:1] if step not in guidance.fixes(report)]
        lines += labelled("Also", [guidance.beyond_the_cause(fault["summary"], report), *steps, *places], terminal)
    if len(faults) > MOST_OF_A_KIND:
        lines += labelled("", [f"And {len(faults) - MOST_OF_A_KIND} more (-v shows all)."], terminal)
    return lines
