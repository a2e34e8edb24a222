"""What a second run cannot do for etcd: it changes no member's entry, and brings back no data."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..diagnosis import Analysis
from ..facts.etcd import address_in, hosts_of_members, url_after_a_move
from ..model.cluster_state import EtcdMember
from ..model.launch import quoted
from .commands import can_be_named
from .course import STOPPED, Course
from .lost_nodes import is_dead, is_installed
from .obstacle import Obstacle


def etcd_obstacles(course: Course, analysis: Analysis) -> Iterator[Obstacle]:
    diagnosis = analysis.diagnosis
    is_data_lost = diagnosis.signature in course.knowledge.etcd_data_lost
    lost_data = diagnosis.shown_on - _healthy(course) if is_data_lost else set()
    if lost := _without_quorum(course, lost_data):
        yield _quorum_lost(course, lost, lost_data)
        return
    found = [] if course.cluster.etcd_runs_as == "pod" else [*_moved(course), *_emptied(course, lost_data)]
    if not found and diagnosis.signature in course.knowledge.etcd_peers_wrong:
        found = [*_never_formed(course)]
    yield from found
    if not found and course.hosts_at("etcd_start", STOPPED) and diagnosis.category in course.knowledge.etcd_doubts:
        yield Obstacle("etcd-remembers")


def member_of(course: Course, host: str) -> EtcdMember | None:
    """Its entry in a healthy member's list: by its id or address, or else by the name that it runs under."""
    cluster = course.run.cluster
    if not cluster:
        return None
    members = [each for each in cluster.members if each.host in _healthy(course)]
    hosts, name = (
        hosts_of_members(members, cluster.expected_members or (), cluster.etcd),
        _setting(course, host, "NAME"),
    )
    own = next((each for each in members if hosts.get(each.id) == host), None)
    return own or next((each for each in members if each.name == name and each.id not in hosts), None)


def peer_address(course: Course, host: str) -> str | None:
    """The one under which etcd lists it."""
    if (member := member_of(course, host)) and member.peer_urls:
        return address_in(member.peer_urls[0])
    probes = (each for state in course.run.states.values() for each in state.probes or ())
    probed = next((each.address for each in probes if (each.peer, each.purpose) == (host, "etcd-peer")), None)
    address = probed or course.cluster.address_of(host)
    return address if address and re.fullmatch(r"[\d.]+|[\da-f]*:[\da-f:.]+", address) else None


def _without_quorum(course: Course, lost_data: set[str]) -> list[str]:
    """The members that are dead or have lost their data, if the others are no majority."""
    members = course.members("etcd")
    lost = [host for host in members if host in lost_data or is_dead(course, host)]
    return lost if is_installed(course) and 2 * len(lost) >= len(members) and not _healthy(course) else []


def _quorum_lost(course: Course, lost: list[str], lost_data: set[str]) -> Obstacle:
    """Kubespray rebuilds etcd from the first member. Whether a dead machine comes back, only the operator knows."""
    if course.cluster.etcd_runs_as == "pod":
        return Obstacle("quorum-lost-in-pods", lost)
    first = course.run.info.first_hosts.get("etcd", "")
    units = (first in course.run.states and course.run.states[first].units) or ()
    first_runs = first not in lost and any(each.name == "etcd" and each.active == "active" for each in units)
    names = {host: _setting(course, host, "NAME") for host in lost}
    folders = {_setting(course, host, "DATA_DIR") for host in lost}
    known = all(names.values()) and len(folders) == 1 and can_be_named(course, lost) and course.is_named
    if not (first_runs and known and lost_data.issuperset(lost) and (folder := folders.pop())):
        return Obstacle("quorum-lost", lost)
    groups = ["[broken_etcd]", *(f"{host} etcd_member_name={name}" for host, name in names.items())]
    words = {"groups": quoted([*groups, "[broken_kube_control_plane]"]), "first": first, **_data_in(folder)}
    return Obstacle("quorum-lost-with-the-data", lost, words=words)


def _data_in(folder: str) -> dict[str, str]:
    return {"data": quoted([f"{folder}/member"]), "aside": quoted([f"{folder}.damaged"])}


def _emptied(course: Course, hosts: set[str]) -> Iterator[Obstacle]:
    """One member, while all the others are healthy and a majority without it."""
    members = course.members("etcd")
    if len(hosts) != 1 or len(members) < 3 or _healthy(course) != {*members} - hosts:
        return
    (host,) = hosts
    name, url, folder = (_setting(course, host, each) for each in ("NAME", "INITIAL_ADVERTISE_PEER_URLS", "DATA_DIR"))
    if name and url and folder and (member := member_of(course, host)):
        words = {"id": quoted([member.id]), "name": quoted([name]), "url": quoted([url]), **_data_in(folder)}
        yield Obstacle("member-lost-its-data", [host], words=words)


def _never_formed(course: Course) -> Iterator[Obstacle]:
    """Only where each control plane node and member was read, and none shows a cluster that used it."""
    members, cluster = course.members("etcd"), course.cluster
    is_unused = cluster.read_as_root.issuperset(course.members("control_plane", "etcd")) and not cluster.installed
    folders = {_setting(course, host, "DATA_DIR") for host in members}
    if is_unused and not (is_installed(course) or _healthy(course)) and len(folders) == 1 and (folder := folders.pop()):
        yield Obstacle("etcd-never-formed", members, words=_data_in(folder))


def _moved(course: Course) -> Iterator[Obstacle]:
    for wanted in (course.run.cluster and course.run.cluster.expected_members) or ():
        member = member_of(course, host := wanted.inventory_host)
        if member and (url := url_after_a_move(member, wanted, course.cluster.state(host))):
            old = sorted(map(address_in, member.peer_urls))
            words = {"id": quoted([member.id]), "url": quoted([url]), "old": old, "new": address_in(url)}
            yield Obstacle("member-moved", [host], words=words, tags=["etcd"])


def _healthy(course: Course) -> set[str]:
    """A member calls itself healthy only with a quorum."""
    return {each.host for each in course.run.cluster.etcd if each.healthy} if course.run.cluster else set()


def _setting(course: Course, host: str, name: str) -> str | None:
    state = course.run.states.get(host)
    settings = (state and state.settings) or ()
    return next((each.value for each in settings if (each.component, each.name) == ("etcd", f"ETCD_{name}")), None)
