"""The controller, and the way in to each node."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..knowledge.signatures import Match, SignatureSet
from ..model.cluster import Cluster
from ..model.planned import Login, Requirement
from ..model.record import Record
from ..regexes import regex
from ..wording import listed
from .claims import WHOLE_INVENTORY, Problem, doubted, first_that_holds, problem
from .rule import Check, rule

# No run gets past kubespray's first checks without these. The others serve only some settings.
_ALWAYS_NEEDED = ("ansible.posix", "ansible.utils", "community.general", "netaddr")
NO_PYTHON = regex(r"python[\w.]*: (?:command )?not found|python[\w.]*: No such file|interpreter.{0,80}not found")


def best_match(signatures: SignatureSet, text: str, task: str = "check") -> Match | None:
    return next((each for each in signatures.match("task", text, task) if each.signature.category), None)


@rule(Requirement, check=Check("requirements", always=True))
def controller_lacks_something(requirements: list[Requirement]) -> Iterator[Problem]:
    for kind, name in (("collection", "collections-are-missing"), ("library", "controller-library-missing")):
        if own := [each for each in requirements if each.type == kind]:
            names = [each.name for each in own]
            values: dict[str, Any] = {kind: listed(names, 8), "requirements": own[0].path}
            cause = problem(own[0], name, on=WHOLE_INVENTORY, **values)
            needed = not set(_ALWAYS_NEEDED).isdisjoint(names)
            yield doubted(cause, None if needed else "only some settings need that")


def _in_ansibles_words(record: Record, error: str, signatures: SignatureSet, otherwise: str) -> Problem:
    cause, known = problem(record, otherwise, error=error), best_match(signatures, error)
    return replace(cause, meaning=known) if known and known.signature.kind == "cause" else cause


@rule(Login, SignatureSet, Cluster, check=Check("ssh", always=True))
def node_cannot_be_reached(logins: list[Login], signatures: SignatureSet, cluster: Cluster) -> Iterator[Problem]:
    may_be_gone = cluster.playbook in ("remove_node", "recover_control_plane")
    for each in logins:
        if each.ssh_error and _is_to_be_wiped(each.host, cluster):
            address = cluster.desired_state(each.host).address if cluster.has_role(each.host, "etcd") else None
            yield problem(each, "node-to-remove-is-down", member_address=address)
        elif each.ssh_error:
            cause = _in_ansibles_words(each, each.ssh_error, signatures, "login-fails")
            yield doubted(cause, "this playbook is also for nodes that are gone" if may_be_gone else None)


def _is_to_be_wiped(host: str, cluster: Cluster) -> bool:
    is_removed = cluster.playbook == "remove_node" and host in cluster.items(host, "node")
    return is_removed and not cluster.is_false(host, "reset_nodes")


@rule(Login, SignatureSet, Cluster, check=Check("become", always=True))
def run_cannot_become_root(logins: list[Login], signatures: SignatureSet, cluster: Cluster) -> Iterator[Problem]:
    for each in (each for each in logins if not each.ssh_error):
        if each.become_error:
            yield _in_ansibles_words(each, each.become_error, signatures, "become-fails")
        elif each.root is False:
            reasons = {"your own playbook may say `become`": not cluster.playbook}
            yield doubted(problem(each, "not-root"), first_that_holds(reasons))


@rule(Login, SignatureSet, check=Check("python", always=True))
def python_does_not_work(logins: list[Login], signatures: SignatureSet) -> Iterator[Problem]:
    """Kubespray installs one where there is none."""
    for each in logins:
        if each.python_error and not NO_PYTHON.search(each.python_error):
            cause = _in_ansibles_words(each, each.python_error, signatures, "modules-do-not-run")
            yield doubted(cause, "kubespray's bootstrap may install another Python")
        elif each.other_error:
            yield problem(each, "node-was-not-read", error=each.other_error)
