"""Finds the Ansible variables that a sentence names: `name`, `name: value`, `*_suffix`, or `-e name=value`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..regexes import regex
from .signatures.signature import DESTRUCTIVE_MARK

# The sentence tells the reader to set it, and it is the first that the sentence names.
_TOLD_TO_SET = regex(
    r"(?:^|[.;:,] |\b(?:and|then) )(?:[Ss]et|[Aa]dd|[Gg]ive|[Rr]aise|[Ll]ist)\b[^`.]{0,40}(?<! with )$"
)
_ALONE = regex(r"([a-z*][a-z0-9_*]*)(?:\.[a-z_.]+)?(?:[:=].*)?")
_ON_A_COMMAND_LINE = regex(r"(?:^| )-e ([a-z][a-z0-9_]*)=")
_WITHOUT_UNDERSCORE = ("ip", "ip6", "nameservers", "searchdomains")
# Groups, facts and Ansible's own words look like variables, and cannot be set as such.
_NOT_SETTINGS = regex(
    r"kube_control_plane|kube_node|k8s_cluster|calico_rr|broken_(?:etcd|kube_control_plane)"
    r"|(?:group|host)_vars|no_log|inventory_hostname|group_names|etcd_hosts"
    r"|ansible_(?!host$|port$|user$|password$|become|ssh_|python_interpreter$|connection$|remote_tmp$).*"
)


class Mention(NamedTuple):
    name: str  # may hold a *
    is_to_be_set: bool  # setting it is the fix, and not an alternative or an aside


def variables_named(sentences: Iterable[str]) -> list[Mention]:
    """In the order in which they first come."""
    found: dict[str, bool] = {}
    for sentence, part in ((each, part) for each in sentences for part in re.finditer("`([^`]*)`", each)):
        quoted, before = part[1], sentence[: part.start()]
        if (alone := _ALONE.fullmatch(quoted)) and ("_" in alone[1] or alone[1] in _WITHOUT_UNDERSCORE):
            is_an_aside = sentence.startswith(DESTRUCTIVE_MARK) or _is_one_way_of_several(sentence, part.start())
            told = "*" not in alone[1] and not is_an_aside and _TOLD_TO_SET.search(before) is not None
            found[alone[1]] = found.get(alone[1]) or told
        for name in _ON_A_COMMAND_LINE.findall(quoted):
            found.setdefault(name, False)
    return [Mention(name, told) for name, told in found.items() if not _NOT_SETTINGS.fullmatch(name)]


def _is_one_way_of_several(step: str, at: int) -> bool:
    sentence = step[:at].rpartition(". ")[2] + step[at:].partition(". ")[0]
    return re.search(r"^(?:If|Or|Otherwise|To)\b|, or (?!`)|\binstead\b", sentence) is not None
