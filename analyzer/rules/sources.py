"""Why a file or an image cannot be had, by what the host got when it asked for it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..facts.records import FailedTask
from ..model.cluster import Cluster
from ..model.planned import Cached, Download
from ..model.state import HostsEntry, Probe
from ..model.urls import split_url
from ..regexes import regex
from .claims import Problem, doubted, first_that_holds, problem, with_values
from .clocks import HARMFUL_OFFSET, offset_of
from .rule import Check, rule

_UNREACHABLE = ("no-route", "prohibited", "refused", "timeout", "closed", "tls-failed")
# The conclusion for a file and for an image, by the probe's outcome or HTTP status.
_MEANINGS: dict[object, tuple[str, str]] = {
    **dict.fromkeys(("name-not-found", "lookup-failed"), ("source-name-unresolved",) * 2),
    **dict.fromkeys(_UNREACHABLE, ("file-server-out-of-reach", "registry-out-of-reach")),
    "large-packets-lost": ("source-loses-large-packets",) * 2,
    "untrusted-certificate": ("file-server-untrusted", "registry-untrusted"),
    "proxy-failed": ("source-proxy-fails",) * 2,
    "stalled": ("file-server-stalls", "registry-stalls"),
    **dict.fromkeys((401, 403), ("file-needs-login", "image-needs-login")),
    404: ("file-is-not-there", "image-is-not-there"),
    "http-error": ("file-server-fails", "registry-fails"),
}
# Keep-alives and retransmissions stay well under this, and the slowest link that gets anywhere is over it.
_IDLE_BYTES_PER_SECOND = 4000
_REDIRECT = regex(r"redirects to \w+://(?P<host>[^/\s,]+)")
_WITHOUT_LOGINS = "https://registry.k8s.io/"
_MAY_PASS = ("stalled", "closed", "tls-failed")
_NOT_CONNECTED = ("name-not-found", "lookup-failed", "no-route", "prohibited", "refused", "timeout")


def _tries(probes: Sequence[Probe], task: FailedTask | None, downloads: Sequence[Download] = ()) -> list[list[Probe]]:
    """For each host and each file or image that it wants, the probes of its sources in the order of trying."""
    wanted = (
        {(host, task.subject) for host in task.hosts} if task else {(each.host, each.subject) for each in downloads}
    )
    tries = defaultdict(list)
    for probe in probes:
        if probe.subject and (probe.host, probe.subject) in wanted:
            tries[probe.host, probe.subject].append(probe)
    return list(tries.values())


def _about(probe: Probe, name: str, task: FailedTask | None, entry: HostsEntry | None = None, **values: Any) -> Problem:
    about: dict[str, Any] = {
        "subject": probe.subject,
        "url": probe.target,
        "server": split_url(probe.target).hostname,
        "node": "the controller" if probe.from_controller else probe.host,
        "detail": probe.detail,
        "status": probe.http_status,
        "source": probe.variable if probe.variable != "downloads" else None,
        "address": probe.address,
        "proxy": probe.proxy,
    }
    values |= {"focus": entry.address, "beside": [probe]} if entry else {"focus": probe.detail}
    return replace(problem(entry or probe, name, stops=task, **about | values), inferred=True)


def _why_it_fails(probe: Probe, cluster: Cluster, task: FailedTask | None) -> Problem | None:
    if entry := _misleading_entry(probe, cluster):
        return _about(probe, "hosts-entry-misleads", task, entry)
    offset = cluster.clock_offset(probe.host)
    out_of_date = "not yet valid" in probe.detail or "expired" in probe.detail
    if out_of_date and abs(offset) > HARMFUL_OFFSET and not probe.from_controller:
        return replace(_about(probe, "clock-is-off", task, offset=offset_of(offset)), latent=True)
    if probe.http_status == 403 and probe.target.startswith(_WITHOUT_LOGINS):
        return _about(probe, "registry-blocks-network", task)
    names = _MEANINGS.get(probe.http_status if probe.outcome == "http-error" else None) or _MEANINGS.get(probe.outcome)
    return _about(probe, names[probe.purpose == "registry"], task) if names else None


def _misleading_entry(probe: Probe, cluster: Cluster) -> HostsEntry | None:
    """An entry that every node has is meant, and then it is the server that is down."""

    def entry_on(host: str) -> HostsEntry | None:
        entries, server = cluster.state(host).hosts_entries or (), split_url(probe.target).hostname
        return next((each for each in entries if server in each.names and each.address == probe.address), None)

    entry = None if probe.from_controller else entry_on(probe.host)
    lacking = (host for host in cluster.read if not entry_on(host) and cluster.is_complete(host, "hosts_entry"))
    return entry if entry and any(lacking) else None


@rule(Probe, Cluster, uses=[FailedTask, Download, Cached], check=Check("downloads"))
def source_fails(
    probes: list[Probe], cluster: Cluster, task: FailedTask | None, downloads: list[Download], held: list[Cached]
) -> Iterator[Problem]:
    planned = {(each.host, each.subject): each for each in downloads}
    has = defaultdict(set)
    for each in held:
        has[each.host].add(each.subject)
    for own in _tries(probes, task, downloads):
        if any(probe.outcome in ("ok", "not-tried") for probe in own):
            continue
        download = planned.get((own[0].host, own[0].subject))
        found = _why_it_fails(replace(own[0], variable=download.variable) if download else own[0], cluster, task)
        if found and download:
            # A resolver that knows no server is one fault.
            server = "" if all(each.outcome in _NOT_CONNECTED[:2] for each in own) else split_url(own[0].target).netloc
            variables = "" if found.supports else " ".join([*download.bases, download.variable])
            found = with_values(found, variables=variables, apart=server)
            found = doubted(found, _why_the_run_may_pass(download, own, cluster, has[download.host]))
        yield from filter(None, [found])


def _why_the_run_may_pass(download: Download, own: list[Probe], cluster: Cluster, has: set[str]) -> str | None:
    host, state = download.host, cluster.state(download.host)
    outcomes, statuses = {probe.outcome for probe in own}, {probe.http_status or 0 for probe in own}
    connected = {(each.address, each.port) for each in state.probes or () if each.outcome not in _NOT_CONNECTED}
    rewrites_resolver = cluster.value(host, "resolvconf_mode") == "host_resolvconf" and (
        cluster.value(host, "nameservers") or cluster.value(host, "upstream_dns_servers")
    )
    reasons = {
        "it is there already, and is fetched only if it differs": (download.path or download.subject) in has,
        download.doubt: download.doubt,
        "the node may have it already": download.type == "image" and not cluster.is_complete(host, "images", "held"),
        "scale.yml fetches little on the control plane": cluster.playbook == "scale"
        and cluster.has_role(host, "control_plane"),
        "the run's tags may leave that out": cluster.leaves_out("download", "container-engine"),
        "kubespray tries again": not outcomes.isdisjoint(_MAY_PASS)
        or any(status == 429 or status >= 500 for status in statuses)
        or any(each.outcome == "timeout" and (each.address, each.port) in connected for each in own),
        "the run may have a login that the probe lacks": statuses & {401, 403} and not download.login,
        "kubespray adds name servers first": outcomes & set(_NOT_CONNECTED[:2])
        and rewrites_resolver
        and not own[0].from_controller,
        "kubespray may install the usual CAs first": "untrusted-certificate" in outcomes
        and not any(path.startswith(("/etc/ssl/", "/etc/pki/")) for path in has),
    }
    return first_that_holds(reasons)


@rule(FailedTask, Probe)
def source_serves(task: FailedTask, probes: list[Probe]) -> Iterator[Problem]:
    for probe in filter(
        None, (next((each for each in own if each.outcome == "ok"), None) for own in _tries(probes, task))
    ):
        idle = probe.received_per_second is not None and probe.received_per_second < _IDLE_BYTES_PER_SECOND
        if task.waiting and idle:
            yield _about(probe, "pull-stands-still" if probe.purpose == "registry" else "download-stands-still", task)
        elif task.hidden and not task.waiting and (probe.purpose, probe.http_status) == ("download", 200):
            yield _about(probe, "file-is-served", task)
        elif task.hidden and not task.waiting and probe.purpose == "download" and (to := _REDIRECT.match(probe.detail)):
            yield _about(probe, "source-redirects", task, elsewhere=to["host"])
        elif not task.waiting and (probe.purpose, probe.http_status) == ("registry", 200):
            yield replace(_about(probe, "image-is-served", task), inferred=False)  # the runtime's own error says more
