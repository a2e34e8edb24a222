"""Reads recovery.yml: what kubespray does when it runs a second time."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Literal, NamedTuple

from ...plugins.plugin_utils.tables import table_beside
from .kubespray.versions import Span, Version
from .signatures.signature import DESTRUCTIVE_MARK

Rerun = Literal["safe", "clean-first", "unknown"]


class Playbook(NamedTuple):
    kind: str
    file: str = ""
    signs: Sequence[str] = ()
    erases: bool = False
    did: str = ""
    groups: Sequence[str] = ()


class Situation(NamedTuple):
    """Its sentences have `{names}` to fill."""

    rerun: Rerun | None = None
    summary: str = ""
    steps: Sequence[str] = ()
    steps_without_command: Sequence[str] = ()
    alternatives: Sequence[str] = ()
    fix: Sequence[str] = ()
    replaces_fix_of: Sequence[str] = ()
    completes_fix_of: Sequence[str] = ()


class RecoveryKnowledge(NamedTuple):
    playbooks: Sequence[Playbook]
    groups: Mapping[str, Sequence[str]]
    kubeadm: Mapping[str, str]
    releases: Mapping[str, Sequence[str]]
    etcd_data_lost: Sequence[str]
    etcd_peers_wrong: Sequence[str]
    etcd_doubts: Sequence[str]
    rejoin_after: Sequence[str]
    no_rerun_after: Sequence[str]
    no_network_plugin: Sequence[str]
    network_tags: Sequence[str]
    tags_after_reset: Mapping[str, Sequence[str]]
    resumes_from: str
    tags_of_a_fix: Mapping[str, Sequence[str]]
    situations: Mapping[str, Situation]

    def may_have(self, behaviour: str, release: Span) -> bool:
        since, until = (Version.parse(each) for each in self.releases[behaviour])
        return (not since or release.last >= since.begun) and (not until or release.first < until.begun)


@cache
def recovery_knowledge() -> RecoveryKnowledge:
    data = table_beside(__file__)
    data["playbooks"] = [Playbook(kind, **fields) for kind, fields in data["playbooks"].items()]
    for each in data["situations"].values():
        each.update({key: [_step(step) for step in each[key]] for key in ("steps", "alternatives") if key in each})
    data["situations"] = {name: Situation(**fields) for name, fields in data["situations"].items()}
    return RecoveryKnowledge(**data)


def _step(step: str | Mapping[str, str]) -> str:
    return step if isinstance(step, str) else (DESTRUCTIVE_MARK if step["destructive"] else "") + step["step"]
