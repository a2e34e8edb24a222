"""The fields of the rendered files that are not YAML: etcd's environment, containerd's TOML and the Corefile."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .dry_run.expressions import PLACEHOLDER
from .templates import Rendered

_FORWARDS_TO_NAMES = [1, 14, 4]  # the first such CoreDNS

Entry = tuple[str, str, int]  # a field's path, its text and its line


def entries_of(rendered: Rendered) -> tuple[str, Iterator[Entry]] | None:
    """With the kind of the file, by which its rules are found."""
    lines = list(enumerate(rendered.text.split("\n")))
    if rendered.destination == "etcd.env":
        return "etcd.env", _environment(lines)
    if rendered.destination == "config.toml" and "containerd" in str(rendered.template):
        return "containerd", _runtimes(lines)
    if rendered.destination.startswith("coredns-config") and _needs_addresses(rendered):
        return "Corefile", _forwards(lines)
    return None


def _environment(lines: list[tuple[int, str]]) -> Iterator[Entry]:
    for at, line in lines:
        name, _, text = line.partition("=")
        if text and PLACEHOLDER not in text:
            yield name, text, at


def _runtimes(lines: list[tuple[int, str]]) -> Iterator[Entry]:
    """Nothing if a file that it imports, or a name that is not known, may be the runtime."""
    if any(re.match(rf"\s*imports\s*=|.*runtime(?:s\.|_name).*{PLACEHOLDER}", line) for _, line in lines):
        return
    for at, line in lines:
        if default := re.match(r'\s*default_runtime_name\s*=\s*"(.+)"', line):
            yield "default_runtime_name", default[1], at
        elif table := re.match(r"""\s*\[plugins\..*\.runtimes\.["']?([^."'\]]+)""", line):
            yield f"runtimes/{table[1]}", table[1], at


def _forwards(lines: list[tuple[int, str]]) -> Iterator[Entry]:
    for at, line in lines:
        if (found := re.match(r"\s*forward +\S+ +([^{#]+)", line)) and PLACEHOLDER not in line:
            yield from ((f"forward/{at}/{number}", each, at) for number, each in enumerate(found[1].split()))


def _needs_addresses(rendered: Rendered) -> bool:
    version = rendered.step.scope.or_unknown("{{ coredns_version | default('') }}")
    parts = [int(part) for part in re.findall(r"\d+", version)] if isinstance(version, str) else []
    return bool(parts) and parts < _FORWARDS_TO_NAMES
