"""Follows a connection's first packet through a node's stored firewall rules. A match is true, false or not known."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from ipaddress import ip_address, ip_network
from typing import NamedTuple

from .state import FirewallRule, NodeState

_VALUE = r"(?P<values>\{[^}]*\}|\S+)"
# What each test is called in iptables and in nft.
_TESTS = {
    "protocol": ("-p", "meta l4proto|ip protocol|ip6 nexthdr"),
    "port": ("--dports?", "dport"),
    "source port": ("--sports?", "sport"),
    "source": ("-s", "ip6? saddr"),
    "destination": ("-d", "ip6? daddr"),
    "enters": ("-i", "(?:meta )?iif(?:name)?"),
    "leaves": ("-o", "(?:meta )?oif(?:name)?"),
    "state": ("--(?:ct)?state", "ct state"),
    "translated": ("--ctstatus", "ct status"),
    "family": ("--ipv", "meta nfproto"),
    "kind of address": ("--dst-type", "fib daddr type"),
}
_NO_TEST = (
    r"(?<!\S)(?:-[AP] \S+(?: DROP)?|-m \S+|-[jg] .*|type .* policy drop;|counter(?: packets \d+ bytes \d+)?|log\b.*"
    r"|(?:jump|goto) \S+$|reject\b.*|(?:accept|drop|return|th)(?!\S))"
)
_PROTOCOLS = {"tcp": "6", "udp": "17", "ipip": "4"}
_HEADERS = ("tcp", "udp", "sctp", "icmp", "icmpv6")
_LOCAL, _UNICAST = ("local", "2"), ("unicast", "1")
_FIRST_CLIENT_PORT = 32768
_HOOKS = {"input": ("prerouting", "input"), "forward": ("prerouting", "forward"), "output": ("output",)}


class Packet(NamedTuple):
    way: str  # input, forward or output
    protocol: str  # tcp, udp or ipip
    port: int | None
    source: str | None
    destination: str | None
    enters: str | None = None  # the interface
    leaves: str | None = None
    translated: bool = False  # this node has turned a Service's address into a pod's


class Barrier(NamedTuple):
    rule: FirewallRule
    certain: bool  # no rule that could not be judged may let the packet through first


def barrier(state: NodeState, packet: Packet) -> Barrier | None:
    """Of a list that was cut, only a rule that names the port or an address counts: the rest may have exceptions."""
    chains = defaultdict(list)
    for each in state.firewall_rules or ():
        if (hook := _hook_of(each)) in _HOOKS[packet.way] and _is_for(each, packet):
            chains[each.tool, each.table, each.base or hook].append(each)
    found = list(filter(None, (_first_stop(rules, packet) for rules in chains.values())))
    if not state.is_whole("firewall_rule"):
        found = [Barrier(each.rule, False) for each in found if _is_particular(each.rule)]
    return max(found, key=lambda each: (each.certain, _is_particular(each.rule)), default=None)


def maker_of(state: NodeState, rule: FirewallRule) -> str | None:
    """By the names that firewalld and ufw give to tables and chains. ufw also sets the policies of its table."""
    alike = [each for each in state.firewall_rules or () if (each.tool, each.table) == (rule.tool, rule.table)]
    names = " ".join([rule.table, *(name for each in alike for name in (each.chain, *each.reached_by))])
    if re.search(r"firewalld|_ZONES", names):
        return "firewalld"
    return "ufw" if re.search(r"\bufw6?-", names) else None


def _hook_of(rule: FirewallRule) -> str:
    """Older state does not say how a chain is reached, but its name suggests it."""
    name = rule.chain.lower()
    return rule.hook or (
        "forward" if re.search("forward|fwd", name) else "output" if "_out" in name or "-out" in name else "input"
    )


def _is_for(rule: FirewallRule, packet: Packet) -> bool:
    family = {"iptables": "ip", "ip6tables": "ip6"}.get(rule.tool) or rule.table.partition(" ")[0]
    return family not in ("arp", "bridge", "ip" if ":" in (packet.destination or "") else "ip6")


def _is_particular(rule: FirewallRule) -> bool:
    return bool(rule.ports or rule.sources or rule.destinations)


def _first_stop(rules: Sequence[FirewallRule], packet: Packet) -> Barrier | None:
    certain, suspect = True, None
    for rule in sorted(rules, key=lambda each: (each.hook is not None, each.policy)):
        named = {"port": rule.ports, "source": rule.sources, "destination": rule.destinations}
        tests = [_any([_judge(name, each, packet) for each in values]) for name, values in named.items() if values]
        met = _all([*tests, *(_meets(text, rule.tool, packet) for text in (*rule.reached_by, rule.rule))])
        if met and rule.hook is None and not _is_particular(rule):
            met = None  # what leads to it is not known
        if met is False:
            continue
        if rule.action != "accept" and met:
            return Barrier(rule, certain)
        if rule.action != "accept":
            suspect = suspect or (Barrier(rule, False) if _is_particular(rule) else None)
        elif met:
            break
        else:
            certain = False
    return suspect


@lru_cache(maxsize=4096)
def _tests_in(text: str, tool: str) -> list[tuple[str, list[str], bool]]:
    """Each test's name and values, and whether it is negated. A word that is not understood is a test of its own."""
    tests = []
    for name, (in_iptables, in_nft) in _TESTS.items():
        words = rf"(?:{in_nft}) (?P<no>!= )?(?!vmap)" if tool == "nft" else rf"(?P<no>! )?(?:{in_iptables}) "
        pattern = re.compile(rf"(?<!\S){words}{_VALUE}")
        tests += [
            (name, re.findall(r'[^\s,{}"]+', each["values"]), bool(each["no"])) for each in pattern.finditer(text)
        ]
        text = pattern.sub("", text)
    rest = re.sub(_NO_TEST, "", text).split()
    return tests + [("protocol" if word in _HEADERS else "", [word], False) for word in rest]


def _meets(text: str, tool: str, packet: Packet) -> bool | None:
    if text.startswith("unless "):
        returns = _meets(text.removeprefix("unless "), tool, packet)
        return None if returns is None else not returns
    results = []
    for name, values, negated in _tests_in(text, tool):
        result = _any([_judge(name, value, packet) for value in values])
        results.append(None if result is None else result != negated)
    return _all(results)


def _judge(test: str, value: str, packet: Packet) -> bool | None:
    is_a_set = value.startswith("@")
    return _JUDGES[test](value, packet) if test and not is_a_set else None


_JUDGES: dict[str, Callable[[str, Packet], bool | None]] = {
    "protocol": lambda value, packet: value in ("all", packet.protocol, _PROTOCOLS[packet.protocol]),
    "port": lambda value, packet: _in_range(value, packet.port),
    "source port": lambda value, _: None if _in_range(value, _FIRST_CLIENT_PORT) else False,
    "source": lambda value, packet: _covers(value, packet.source),
    "destination": lambda value, packet: _covers(value, packet.destination),
    "enters": lambda value, packet: _is_interface(value, packet.enters),
    "leaves": lambda value, packet: _is_interface(value, packet.leaves),
    "state": lambda value, packet: value.lower() in ("new", "0x8") or (value == "DNAT" and packet.translated),
    "translated": lambda value, packet: packet.translated if value in ("dnat", "0x20") else None,
    "family": lambda value, packet: (value in ("ipv6", "10")) == (":" in (packet.destination or "")),
    "kind of address": lambda value, packet: value.lower() in (_LOCAL if packet.way == "input" else _UNICAST),
}


def _in_range(ports: str, port: int | None) -> bool | None:
    found = re.fullmatch(r"(\d{1,5})(?:[-:](\d{1,5}))?", ports)
    return int(found[1]) <= (port or -1) <= int(found[2] or found[1]) if found else None


def _covers(addresses: str, address: str | None) -> bool | None:
    low, _, high = addresses.partition("-")
    try:
        own = ip_address(address or "")
        return (
            int(ip_address(low)) <= int(own) <= int(ip_address(high)) if high else own in ip_network(low, strict=False)
        )
    except ValueError:
        return None


def _is_interface(pattern: str, name: str | None) -> bool | None:
    if name is None:
        return False if pattern == "lo" else None
    return fnmatchcase(name, pattern.replace("+", "*"))


def _all(results: Sequence[bool | None]) -> bool | None:
    return False if False in results else None if None in results else True


def _any(results: Sequence[bool | None]) -> bool | None:
    return True if True in results else None if None in results else False
