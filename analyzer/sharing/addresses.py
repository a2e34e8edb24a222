"""Stand-ins for IP and MAC addresses, from ranges that are reserved for tests and documentation."""

from __future__ import annotations

import ipaddress
import re

from ...plugins.plugin_utils.vocabulary import WELL_KNOWN_ADDRESSES
from ..regexes import regex
from .escapes import ESCAPE, SEPARATOR, plain_separator

_IPV4_BENCHMARK_NETWORKS = 512  # the /24s of 198.18.0.0/15
_IPV6_DOCUMENTATION = int(ipaddress.IPv6Address("2001:db8::"))
_MAC = regex(r"[0-9a-f]{2}(?::[0-9a-f]{2}){5}")
_KEPT_MACS = ("00:00:00:00:00:00", "ff:ff:ff:ff:ff:ff")

_FORMS = regex(
    r"(?<![^\W_])(?:(?P<colons>[0-9A-Fa-f]{1,4}:[0-9A-Fa-f]{0,4}:[0-9A-Fa-f:]{0,40}(?![^\W_]|\.\d))"
    r"|(?P<nibbles>(?:[0-9a-f]\.){32})(?=ip6\.arpa)"
    r"|(?P<dashes>[0-9a-f]{4}(?:-[0-9a-f]{0,4}){2,7})(?![^\W_])(?:(?<=--.)|(?<=--..)|(?<=--...)|(?<=--....)|(?=\.sslip))"
    r"|(?P<hex>[0-9A-Fa-f]{8})(?![^\W_]))"
    rf"|(?<!\d)(?P<numbers>\d{{1,3}}(?P<separator>{SEPARATOR})\d{{1,3}}(?:(?P=separator)\d{{1,3}}(?!\d)){{1,30}})"
)
_ESCAPED_COLONS = regex(r"(?:(?<=%5[Bb])|(?<![\w%]))[0-9A-Fa-f]{1,4}(?:%3[Aa][0-9A-Fa-f]{0,4}){2,7}(?![^\W_])")
_NAMED_AFTER_AN_ADDRESS = regex(r"\.(?:(?:nip|sslip|xip)\.io|[\w-]{1,63}\.pod\b)")


class Addresses:
    def __init__(self) -> None:
        self.replaced: dict[str, str] = {}
        self._networks: dict[tuple[int, ...], int] = {}

    def replace_in(self, text: str) -> str:
        """Each address in any of its spellings, also inside a longer name."""
        if "%3" in text:
            text = _ESCAPED_COLONS.sub(self._with_escaped_colons, text)
        pieces = ESCAPE.split(text)
        pieces[::2] = [_FORMS.sub(self._replace, piece) for piece in pieces[::2]]
        return "".join(pieces)

    def _replace(self, found: re.Match[str]) -> str:
        text = found[0]
        if found["colons"]:
            return self._with_colons(text)
        if found["nibbles"]:
            address = str(ipaddress.IPv6Address(int(text.replace(".", "")[::-1], 16)))
            return ipaddress.IPv6Address(self._with_colons(address)).reverse_pointer.removesuffix("ip6.arpa")
        if found["dashes"]:
            return self._with_colons(text.replace("-", ":")).replace(":", "-")
        return self._in_hex(text) if found["hex"] else self._among_numbers(found)

    def _with_escaped_colons(self, found: re.Match[str]) -> str:
        plain = re.sub("%3[Aa]", ":", found[0])
        return found[0] if (stand_in := self._with_colons(plain)) == plain else stand_in.replace(":", "%3A")

    def _in_hex(self, text: str) -> str:
        """As in nip.io's names, and backwards in /proc/net. Any id looks the same, so the address must be known."""
        for order in (1, -1):
            if stand_in := self.replaced.get(".".join(map(str, bytes.fromhex(text)[::order]))):
                digits = bytes(map(int, stand_in.split(".")))[::order].hex()
                return digits if text.islower() else digits.upper()
        return text

    def _among_numbers(self, found: re.Match[str]) -> str:
        separator = found["separator"]
        numbers = found[0].split(separator)
        before, after = found.string[max(0, found.start() - 4) : found.start()], found.string[found.end() :][:80]
        if after.lower().startswith(".in-addr.arpa"):
            octets = [*numbers[::-1], "0"][:4]  # A zone has three numbers.
            return separator.join([*(self._ipv4(octets) or octets)[: len(numbers)], *numbers[::-1][4:]][::-1])
        starts = range(len(numbers) - 3)
        known = [start for start in starts if self._is_in_a_known_network(numbers[start : start + 4])]
        is_dotted = plain_separator(separator) == "."
        is_glued = before[-1:].isalpha() or after[:1].isalpha()
        if known or not starts:
            places = [start for at, start in enumerate(known) if at == 0 or start >= known[at - 1] + 4]
        elif _NAMED_AFTER_AN_ADDRESS.match(after):
            places = [starts[-1]]
        elif before.endswith(("ip-", "ec2-")) or numbers[:2] == ["192", "168"]:
            places = [0]
        elif not is_dotted and self._is_in_a_known_network(backwards := numbers[::-1]) and len(numbers) == 4:
            return separator.join((self._ipv4(backwards) or backwards)[::-1])
        else:  # Letters make it a version, unless it is private.
            places = [0] if is_dotted and (not is_glued or numbers[0] in ("10", "172")) else []
        for start in places:
            numbers[start : start + 4] = self._ipv4(numbers[start : start + 4]) or numbers[start : start + 4]
        return separator.join(numbers)

    def _ipv4(self, octets: list[str]) -> list[str] | None:
        """Neighbours stay neighbours: each /24 becomes another, and the last number is kept. None for no address."""
        if not all(octet.isascii() and int(octet) < 256 for octet in octets):
            return None
        address = ".".join(octets)
        first, second, third, _ = map(int, octets)
        # This host, loopback, link-local, multicast and masks.
        if first in (0, 127) or first >= 224 or (first, second) == (169, 254) or address in WELL_KNOWN_ADDRESSES:
            return octets
        number = self._networks.setdefault((first, second, third), len(self._networks))
        if number < _IPV4_BENCHMARK_NETWORKS:
            network = [198, 18 + number // 256, number % 256]
        else:
            network = [240 + number // 65536 % 15, number // 256 % 256, number % 256]
        stand_in = [*map(str, network), octets[3]]
        self.replaced[address] = ".".join(stand_in)
        return stand_in

    def _is_in_a_known_network(self, octets: list[str]) -> bool:
        return tuple(map(int, octets[:3])) in self._networks

    def _with_colons(self, text: str) -> str:
        """A MAC or IPv6 address's stand-in. Times, ports and other text with colons come back unchanged."""
        lowered = text.lower()
        if _MAC.fullmatch(lowered):
            stand_in = "02:00:" + (len(self.replaced) + 1).to_bytes(4, "big").hex(":")
            return text if lowered in _KEPT_MACS else self.replaced.setdefault(lowered, stand_in)
        if "::" not in text and text.count(":") < 7:
            return text
        try:
            address = ipaddress.IPv6Address(text)
        except ValueError:
            # An address may be followed by a port or a colon of the sentence.
            head, colon, tail = text.rpartition(":")
            return self._with_colons(head) + colon + tail if len(tail) in (0, 4, 5) else text
        if int(address) < 2**48 or address.is_multicast or not any(map(str.isdigit, text)):
            return text
        stand_in = str(ipaddress.IPv6Address(_IPV6_DOCUMENTATION + len(self.replaced) + 1))
        return self.replaced.setdefault(str(address), stand_in)
