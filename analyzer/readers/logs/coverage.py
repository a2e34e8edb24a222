"""Says what was read from each host, and which of the logs that one expects there are missing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ...model.components import component_of, components
from ...model.run import Coverage, CoverageState, Host, Outcome, Run
from ...model.tasks import shows_its_role
from ...regexes import regex
from .components import KNOWN
from .parser import ParsedLog

# The logs that a diagnosis leans on, and so are worth asking for.
_ON_EVERY_NODE = ("kubelet", "runtime")
_ON_SOME_NODES = ("etcd", "kube-apiserver")
_NODE_GROUPS = regex(r"k8s.cluster|kube.(?:node|control.plane|master)")


def file_coverage(file: str, host: str | None, hinted: str | None, parsed: ParsedLog) -> list[Coverage]:
    """One row for each host and known component in the file. Stray programs count toward the largest."""
    if not parsed.streams:
        return [Coverage(host, hinted or file.rpartition("/")[2].partition(".")[0], "empty", file)]
    raws = sorted(parsed.streams, key=lambda raw: -len(raw.stream.lines))
    state: CoverageState = "truncated" if parsed.has_gap else "read"
    rows: dict[tuple[str | None, str], Coverage] = {}
    for raw in [raw for raw in raws if raw.stream.component in KNOWN] or raws[:1]:
        stream = raw.stream
        row = rows.setdefault((stream.host, stream.component), Coverage(stream.host, stream.component, state, file))
        row.lines += len(stream.lines)
        if crowded := raw.table.crowded:
            row.detail = f"{crowded:,} lines count as repeats of others that differ only in names, addresses or numbers"
    largest, *others = rows.values()
    largest.lines = parsed.lines - sum(row.lines for row in others)
    largest.lines_not_understood = parsed.not_understood
    return list(rows.values())


def with_fetched(read: Sequence[Coverage], fetched: Sequence[Coverage]) -> list[Coverage]:
    """The fetch knows why a log is cut or missing; reading knows how much of it was understood."""
    by_file: dict[str | None, Coverage] = {}
    for row in read:
        by_file.setdefault(row.file, row)
    rows = list(read)
    present = {(row.host, row.source) for row in read if row.lines}
    for row in fetched:
        if row.file and row.file in by_file:
            found = by_file[row.file]
            found.state = "truncated" if row.state == "truncated" else found.state
            found.detail = "; ".join(filter(None, (row.detail, found.detail)))
        elif row.state in ("read", "truncated") and row.file:
            rows.append(
                Coverage(row.host, row.source, "not collected", detail=f"{row.file} was fetched but is not here")
            )
        elif (row.host, row.source) not in present:
            rows.append(row)
    return rows


def missing_sources(run: Run, fetched_hosts: Sequence[str]) -> list[Coverage]:
    present = {(row.host, component_of(row.source).id) for row in run.coverage}
    hosts = [host for host in run.hosts.values() if host.name not in ("", "localhost", *fetched_hosts)]
    if not hosts and not fetched_hosts and run.info.installer in ("kubeadm", "kops", "nodeup"):
        logged = {component_of(stream.component).id for stream in run.streams} | {name for _, name in present}
        return [_not_collected(None, name) for name in _ON_EVERY_NODE if name not in logged]
    roles = _roles_by_host(run)
    return [
        _not_collected(host.name, name)
        for host in hosts
        for name in _expected(host, roles.get(host.name, ()))
        if (host.name, name) not in present
    ]


def _not_collected(host: str | None, component: str) -> Coverage:
    return Coverage(host, components()[component].names[0], "not collected")


def _roles_by_host(run: Run) -> dict[str, set[str]]:
    """A console does not show the groups, but it shows where etcd and the control plane were set up."""
    roles: dict[str, set[str]] = {}
    if not any(host.groups for host in run.hosts.values()):
        for task in run.tasks:
            if task.role and shows_its_role(task):
                for result in task.results:
                    if result.outcome is not Outcome.SKIPPED:
                        roles.setdefault(result.host, set()).add(task.role)
    return roles


def _expected(host: Host, roles: Iterable[str]) -> list[str]:
    only_etcd = "etcd" in host.groups and not any(map(_NODE_GROUPS.fullmatch, host.groups))
    parts = [*host.groups, *roles]
    own = [name for name in _ON_SOME_NODES if any(re.fullmatch(components()[name].runs_on, part) for part in parts)]
    return own if only_etcd else [*_ON_EVERY_NODE, *own]
