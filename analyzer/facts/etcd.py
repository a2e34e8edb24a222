"""Which inventory host each entry of etcd's member list is, and where it listens."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..model.cluster_state import EtcdHealth, EtcdMember, ExpectedMember
from ..model.state import NodeState

# The setting of a service, and that of a static pod.
PEER_URL_SETTINGS = ("ETCD_INITIAL_ADVERTISE_PEER_URLS", "--initial-advertise-peer-urls")


def address_in(url: str) -> str:
    return re.sub(r"^\w+://\[?|\]?:\d+/?$", "", url)


def url_after_a_move(member: EtcdMember, wanted: ExpectedMember, state: NodeState) -> str | None:
    """If the node has the inventory's address, and no longer the one that etcd lists."""
    listed, own = {*map(address_in, member.peer_urls)}, {each.address for each in state.addresses or ()}
    # A member that is listed by name may have moved with that name.
    is_gone = own.isdisjoint(listed) and all(re.fullmatch(r"[\d.]+|.*:.*", each) for each in listed)
    if not (wanted.address and wanted.address in own and listed and is_gone and state.is_whole("address")):
        return None
    return f"https://[{wanted.address}]:2380" if ":" in wanted.address else f"https://{wanted.address}:2380"


def hosts_of_members(
    members: Sequence[EtcdMember], expected: Sequence[ExpectedMember], healths: Sequence[EtcdHealth]
) -> dict[str, str]:
    """By the member's id. A host that gave its own id needs no address to agree."""
    by_address = {
        name: each.inventory_host for each in expected for name in (each.inventory_host, each.address, each.own_address)
    }
    found = {
        member.id: by_address[address]
        for member in members
        for url in member.peer_urls
        if (address := address_in(url)) in by_address
    }
    listed = {each.inventory_host for each in expected}
    own = {each.member_id: each.host for each in healths if each.member_id and each.host in listed}
    # A host that has joined again leaves its former entry behind.
    return {**{key: host for key, host in found.items() if host not in own.values()}, **own}
