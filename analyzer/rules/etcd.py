"""etcd's members: their addresses, and data that they have kept."""

from __future__ import annotations

from collections.abc import Iterator

from ..facts.records import Dial, DialOutcome, Setting
from ..knowledge.signatures import conclude
from ..model.cluster import Cluster
from ..model.planned import Cached
from ..model.state import StaticPod, Unit
from .claims import Problem, doubted, problem
from .rule import Check, rule

_PEER_PORTS = (2380, 2382)
_EVERYWHERE = frozenset(("0.0.0.0", "::"))


def _calls_to_peers(dials: list[Dial]) -> list[Dial]:
    return [dial for dial in dials if dial.port in _PEER_PORTS and dial.seen.current]


@rule(Dial, Setting)
def member_advertises_another_address(dials: list[Dial], settings: list[Setting]) -> Iterator[Problem]:
    listens_at = {each.seen.host: each.values for each in settings if each.name == "listens-at"}
    in_vain = {
        address: each
        for each in settings
        if each.name == "advertises" and not listens_at.get(each.seen.host, _EVERYWHERE) & _EVERYWHERE
        for address in each.values - listens_at[each.seen.host]
    }
    for dial in _calls_to_peers(dials):
        if dial.outcome is DialOutcome.REFUSED and (setting := in_vain.get(dial.address)):
            meaning = conclude("etcd-access-ip-mismatch", dial.address, address=dial.address, member=setting.seen.host)
            yield Problem(dial.seen, meaning, (setting.seen.evidence,), inferred=True, latent=True)


@rule(Dial, Setting, Cluster)
def old_data_names_strangers(dials: list[Dial], settings: list[Setting], cluster: Cluster) -> Iterator[Problem]:
    calls = _calls_to_peers(dials)
    called = {dial.address for dial in calls}
    known = {address for host in cluster.run.hosts for address in cluster.addresses_of(host)}
    known.update(
        address for each in settings if each.name in ("members", "listens-at", "advertises") for address in each.values
    )
    known.update(dial.address for dial in dials if dial.seen.evidence.component is None)
    # With only one member's own address known, its peers would look like strangers too.
    if called & known or len(known - _EVERYWHERE - {"127.0.0.1"}) <= len(called):
        return
    named = {each.seen.host for each in settings}
    if all(each.name != "members" for each in settings) and any(
        not cluster.addresses_of(host) and host not in named for host in cluster.run.hosts
    ):
        return  # it may be the address of a host that gave no logs
    has_data = {each.seen.host: each for each in settings if each.name == "has-data"}
    for dial in calls:
        if setting := has_data.get(dial.seen.host):
            meaning = conclude("calls-a-stranger", dial.address, address=dial.address)
            yield Problem(dial.seen, meaning, (setting.seen.evidence,), inferred=True)


@rule(Cached, Cluster, uses=[Unit, StaticPod], check=Check("etcd-data"))
def etcd_data_has_no_member(
    held: list[Cached], cluster: Cluster, units: list[Unit], pods: list[StaticPod]
) -> Iterator[Problem]:
    members, units_known = cluster.with_role("etcd"), {each.host for each in units}
    running = {each.host for each in units if each.name == "etcd"} | {each.host for each in pods if each.name == "etcd"}
    data = [each for each in held if each.subject.endswith("/member") and each.host in members]
    bare = {
        host
        for host in (cluster.read_as_root & units_known) - running
        if cluster.is_complete(host, "unit", "static_pod")
    }
    for each in (each for each in data if each.host in bare):
        folder = each.subject.removesuffix("/member")
        cause = problem(each, "etcd-cluster-id-mismatch", other="this run makes", unused_data=folder)
        yield doubted(
            cause, "every member has data, which may be this cluster's" if len(data) == len(members) else None
        )
