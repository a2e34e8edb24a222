"""Who gives each variable its value, in each series of kubespray."""

from __future__ import annotations

import json
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ...regexes import regex
from .versions import Span

TABLE = Path(__file__).with_suffix(".json")
_CONNECTION = regex(r"ansible_(?:host|port|user|password|connection|become.*|ssh_(?!host_key).*|\w+_interpreter)")
_ANSIBLES_OWN = regex(
    r"ansible_(?:version|limit|check_mode|managed|run_tags|skip_tags|play_\w+|remote_tmp|interpreter_\w+)"
    r"|groups|group_names|hostvars|inventory_\w+|playbook_dir|role_\w+|item|loop|omit|vars|lookup|query|undef"
)


class Provider(Enum):
    DEFAULT = "default"  # a role has a default, which the operator may override
    CONSTANT = "constant"  # a role or task defines it for its own use
    TASK = "task"  # a task sets, registers or loads it during the run
    OPERATOR = "operator"  # there is no default, and the sample inventory, the docs or a check name it
    NOBODY = "nobody"  # kubespray reads it, and neither sets it nor asks for it
    NODE = "node"  # a gathered fact
    ANSIBLE = "ansible"


SETTINGS = frozenset((Provider.DEFAULT, Provider.OPERATOR))


class Provision(NamedTuple):
    provider: Provider
    roles: tuple[str, ...] = ()  # whose tasks set it


def outside_kubespray(name: str) -> Provider | None:
    if _ANSIBLES_OWN.fullmatch(name):
        return Provider.ANSIBLE
    if name.startswith("ansible_"):
        return Provider.OPERATOR if _CONNECTION.fullmatch(name) else Provider.NODE
    return None


def provisions_of(name: str) -> dict[str, Provision]:
    """For each series whose roles read the variable, oldest first."""
    if provider := outside_kubespray(name):
        return dict.fromkeys(known_series(), Provision(provider))
    found = {
        series: Provision(Provider(row["provider"]), tuple(row.get("roles", ())))
        for row in _table()["variables"]
        if f" {name} " in f" {row['names']} "
        for series in row["series"].split()
    }
    return {series: found[series] for series in known_series() if series in found}


def provider_of(name: str) -> Provider | None:
    """In the last series that reads it."""
    return next((each.provider for each in reversed(provisions_of(name).values())), None)


def known_series(release: Span | None = None) -> list[str]:
    first, last = release or Span()
    return [each for each in _table()["series"].split() if first[:2] <= tuple(map(int, each.split("."))) <= last[:2]]


def is_kubesprays_role(role: str) -> bool:
    """Older releases print an imported role under its importer's directory, so only the last part counts."""
    return role.rpartition("/")[2] in _table()["roles"].split()


@cache
def _table() -> dict[str, Any]:
    table: dict[str, Any] = json.loads(TABLE.read_bytes())
    return table
