"""etcd's members against the inventory: each is listed, answers and has no alarm."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ..facts.etcd import PEER_URL_SETTINGS, address_in, hosts_of_members, url_after_a_move
from ..facts.records import Goal, Place
from ..model.cluster import Cluster
from ..model.cluster_state import EtcdHealth, EtcdMember, ExpectedMember
from ..model.record import Record
from .claims import Problem, doubted, first_that_holds, outage, problem
from .rule import Check, rule

_ALARMS = {"NOSPACE": "etcd-quota", "CORRUPT": "etcd-is-corrupt"}


def _if_the_run_meets_it(found: Problem, cluster: Cluster) -> Problem:
    chosen = any(cluster.hosts[host].chosen for host in cluster.with_role("etcd"))
    reasons = {
        "no cluster is installed yet, and the run may bring it up": not cluster.installed,
        "the run leaves etcd alone": cluster.leaves_out("etcd") or cluster.playbook == "scale" or not chosen,
    }
    return doubted(found, first_that_holds(reasons))


def _is_down(record: Record, host: str, cluster: Cluster, focus: str = "") -> Problem:
    """After a run, the member's log says why. Before one, that it is down is reason enough."""
    found = outage(
        record, Place(host, "etcd"), "etcd-member-stops-the-run" if cluster.planned else "etcd-member-unwell", focus
    )
    return _if_the_run_meets_it(found, cluster)


@rule(EtcdHealth, Cluster, Goal, check=Check("etcd-health"))
def etcd_member_is_down(members: list[EtcdHealth], cluster: Cluster, goal: Goal) -> Iterator[Problem]:
    for member in (each for each in members if each.host not in goal.cleared):
        alarms = [name for name in member.alarms or re.findall(r"ALARM (\w+)", member.detail) if name in _ALARMS]
        for alarm in alarms:
            yield outage(member, Place(member.host, "etcd"), _ALARMS[alarm], alarm, size=member.database_mib)
        if not (member.healthy or alarms):
            yield _is_down(member, member.host, cluster, member.detail)


def _advertised(cluster: Cluster, host: str) -> str | None:
    """The address that the host's own etcd is set to give its peers."""
    settings = cluster.state(host).settings or ()
    return next((address_in(each.value or "") for each in settings if each.name in PEER_URL_SETTINGS), None)


@rule(EtcdMember, ExpectedMember, Cluster, Goal, uses=[EtcdHealth], check=Check("etcd-health"))
def etcd_members_differ_from_the_inventory(
    members: list[EtcdMember],
    expected: list[ExpectedMember],
    cluster: Cluster,
    goal: Goal,
    healths: list[EtcdHealth],
) -> Iterator[Problem]:
    """A run that failed may have stopped while it added or removed one, which `recovery` tells of."""
    current = [each for each in members if each.host not in goal.cleared]
    hosts, asked = hosts_of_members(current, expected, healths), {each.host for each in healths}
    wanted_on = {each.inventory_host: each for each in expected}
    # A host whose etcd is down gives no id, and the inventory may have another address for it by now.
    unplaced = {_advertised(cluster, host): host for host in wanted_on if host not in hosts.values()}
    urls = ((each.id, address_in(url)) for each in current for url in each.peer_urls)
    hosts = {id: unplaced[address] for id, address in urls if address in unplaced} | hosts
    by_id = {each.id: each for each in sorted(current, key=lambda each: bool(each.answered))}
    removed = {each.inventory_host for each in expected if each.removed}
    addresses = [*(each.address for each in expected), *(url for each in current for url in each.peer_urls)]
    unknown = any(not each or "[redacted]" in each for each in addresses)
    for member in by_id.values():
        host = hosts.get(member.id)
        values = {"id": member.id, "member": member.name or "that never started", "url": ", ".join(member.peer_urls)}
        if (host is None and not unknown) or host in removed:
            if goal.finished:
                name = "etcd-member-is-a-stranger" if host is None else "etcd-member-not-removed"
                place = Place(member.host, "etcd")
                yield _if_the_run_meets_it(outage(member, place, name, member.id, gone=host, **values), cluster)
        elif host and host not in asked and (member.answered is False or not member.name):
            yield _is_down(member, host, cluster, member.name)
        elif host and goal.finished and not cluster.planned:
            # It can go on working, by the connections that it opens itself.
            new = url_after_a_move(member, wanted_on[host], cluster.state(host))
            if new and address_in(new) == _advertised(cluster, host):
                move = {"moved": host, "has": address_in(member.peer_urls[0]), "wanted": address_in(new), "new": new}
                yield outage(member, Place(host, "etcd"), "etcd-member-moved", member.id, id=member.id, **move)
    ran = goal.finished and not cluster.planned and not cluster.leaves_out("etcd") and cluster.playbook != "scale"
    for wanted in expected if ran and current and None not in map(hosts.get, by_id) else ():
        host = wanted.inventory_host
        if host not in (*hosts.values(), *removed) and host in goal.joined | asked and goal.covers(host):
            yield outage(wanted, Place(host, "etcd"), "etcd-member-missing", host)


@rule(EtcdHealth, Goal, check=Check("etcd-health"))
def etcd_is_two_clusters(members: list[EtcdHealth], goal: Goal) -> Iterator[Problem]:
    known = [each for each in members if each.cluster_id and each.host not in goal.cleared]
    for each in known:
        if other := next((other for other in known if other.cluster_id != each.cluster_id), None):
            values: dict[str, Any] = {
                "node": each.host,
                "other": f"the member on {other.host}",
                "focus": each.cluster_id or "",
            }
            yield problem(each, "etcd-cluster-id-mismatch", breaks="etcd", down=True, beside=[other], **values)
            return
