"""What Kubernetes and etcd accept for each field. The command imports this too, so it does not import Ansible."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from ..tables import table_beside

_NUMBER = r"(?:\d+\.?\d*|\.\d+)"
_QUANTITY = re.compile(rf"\+?({_NUMBER}(?:[eE][-+]?\d+)?)([KMGTPE]i|[numkMGTPE]?)")
_SPAN = rf"({_NUMBER})(ns|us|µs|ms|s|m|h)"
_SECONDS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
_DOMAIN = r"[a-z0-9](?:[-a-z0-9]*[a-z0-9])?(?:\.[a-z0-9](?:[-a-z0-9]*[a-z0-9])?)*"
_WORKLOADS = ("Pod", "Deployment", "DaemonSet", "StatefulSet", "Job")


class Field(NamedTuple):
    text: str
    type: str  # as YAML reads it: str, int, float, bool, null, map or seq
    line: int


def quantity(text: str) -> float | None:
    if not (found := _QUANTITY.fullmatch(text)):
        return None
    unit = found[2]
    power = "KMGTPE".index(unit[0]) + 1 if unit.endswith("i") else "num kMGTPE".index(unit or " ") - 3
    return float(found[1]) * (1024 if unit.endswith("i") else 1000) ** power


def seconds(text: str) -> float | None:
    if not re.fullmatch(rf"[-+]?(?:0|(?:{_SPAN})+)", text):
        return None
    return sum(float(number) * _SECONDS[unit] for number, unit in re.findall(_SPAN, text))


def parses(parse: Callable[[str], object], *texts: str) -> bool:
    try:
        return all(parse(each.strip()) is not None for each in texts)
    except ValueError:
        return False


def ip_range(text: str) -> ipaddress.IPv4Network | ipaddress.IPv6Network | None:
    return ipaddress.ip_network(text, strict=False) if "/" in text else None


def _is_name_server(field: Field) -> bool:
    server = re.sub(r"^\w+://|%[^\]:]+", "", field.text)
    with_port = re.sub(r"^\[(.*)\](?::\d+)?$|^([^:]*):\d+$", r"\1\2", server)
    return server.startswith("/") or parses(ipaddress.ip_address, with_port)


def _matching(pattern: str) -> Callable[[Field], bool]:
    return lambda field: re.fullmatch(pattern, field.text) is not None


# Each type's test, and what to write instead.
_TYPES: dict[str, tuple[Callable[[Field], bool], str]] = {
    "duration": (
        lambda field: field.type == "str" and seconds(field.text) is not None,
        "a duration with its unit, such as 120s or 1h30m",
    ),
    "quantity": (lambda field: quantity(field.text) is not None, "a quantity such as 500Mi, 2Gi or 250m"),
    "quoted quantity": (
        lambda field: field.type == "str" and quantity(field.text) is not None,
        "a quantity such as 500Mi or 250m, as a string",
    ),
    "threshold": (
        lambda field: field.type == "str" and (quantity(field.text) is not None or _matching(rf"{_NUMBER}%")(field)),
        "a quantity such as 500Mi, or a percentage such as 10%, as a string",
    ),
    "integer": (lambda field: field.type in ("int", "float"), "a number without quotes or unit"),
    "digits": (_matching(r"[-+]?(?:0[xX][\da-fA-F]+|\d[\d_]*)"), "a whole number without a unit"),
    "boolean": (lambda field: field.type == "bool", "true or false"),
    "string": (
        lambda field: field.type == "str",
        "a string, which this value is not once it is written without quotes",
    ),
    "mapping": (lambda field: field.type == "map", "a mapping of names to values"),
    "list": (lambda field: field.type == "seq", "a list"),
    "feature gates": (
        _matching(r"(?:\s*[\w:]+\s*=\s*(?:[01tTfF]|[tT]rue|TRUE|[fF]alse|FALSE)\s*(?:,|$)|,)*"),
        "a list of items such as Name=true",
    ),
    "authorizers": (
        _matching(r"(?:(?:AlwaysAllow|AlwaysDeny|ABAC|Webhook|RBAC|Node)(?:,|$))+"),
        "a list of AlwaysAllow, AlwaysDeny, ABAC, Webhook, RBAC or Node",
    ),
    "port range": (_matching(r"\d+(?:[-+]\d+)?"), "a range such as 30000-32767"),
    "address": (lambda field: parses(ipaddress.ip_address, field.text), "an IP address"),
    "name server": (_is_name_server, "an IP address, with or without a port"),
    "domain": (_matching(_DOMAIN), "a domain name in lower case"),
    "name or address": (
        lambda field: _matching(rf"(?i)(?:\*\.)?{_DOMAIN}")(field) or parses(ipaddress.ip_address, field.text),
        "a DNS name or an IP address, with no port, scheme or prefix length",
    ),
    "ranges": (lambda field: parses(ip_range, *field.text.split(",")), "a range such as 10.233.0.0/18"),
    "endpoint": (
        _matching(rf"(?:{_DOMAIN}|\[[\da-fA-F:.]+\])(?::\d+)?"),
        "a DNS name in lower case or an IP address, with no scheme and one port",
    ),
    "https address": (_matching(r"https://\S+"), "an address that begins with https://"),
    "taint": (
        _matching(r"[\w./-]+(?:=[\w.-]*)?:(?:NoSchedule|PreferNoSchedule|NoExecute)(?: .*)?|\S+-"),
        "a string such as key=value:NoSchedule",
    ),
    "label": (
        _matching(r"""["']?(?:[A-Za-z0-9](?:[\w.-]{0,61}[A-Za-z0-9])?)?["']?"""),
        "at most 63 letters, digits, dots, hyphens or underscores",
    ),
    "address pool": (
        lambda field: (
            parses(ip_range, field.text) or ("-" in field.text and parses(ipaddress.ip_address, *field.text.split("-")))
        ),
        "a range such as 192.0.2.0/28 or 192.0.2.10-192.0.2.20",
    ),
}


@cache
def rules_for(kind: str) -> list[tuple[re.Pattern[str], Callable[[Field], bool], str]]:
    table = tables().get("Workload" if kind in _WORKLOADS else kind, {})
    rules = [(path, *_TYPES[name]) for name, paths in table.items() if name != "choices" for path in paths]
    for path, choices in table.get("choices", {}).items():
        rules.append((path, _matching("|".join(choices)), f"one of {', '.join(choices)}"))
    return [
        (re.compile(path.replace(".", r"\.").replace("**", ".+").replace("*", "[^/]*")), holds, expected)
        for path, holds, expected in rules
    ]


@cache
def tables() -> dict[str, Any]:
    return table_beside(__file__)


def expected_in_place_of(kind: str, path: str, text: str) -> str | None:
    """For a value of which only the text is known, and not whether it stood in quotes."""
    forms = [Field(text, type, 0) for type in ("str", "int", "bool", "map", "seq")]
    due = ((holds, expected) for pattern, holds, expected in rules_for(kind) if pattern.fullmatch(path))
    return next((expected for holds, expected in due if not any(map(holds, forms))), None)
