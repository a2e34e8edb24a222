"""Logs without a run. An excerpt was chosen for its error, but a whole node logs errors in every healthy install."""

from __future__ import annotations

from dataclasses import replace

from ..facts.records import LogEvent, Timing
from ..model.run import Level, Run
from ..regexes import regex
from ..rules.claims import Problem, Strength
from .conditions import Conditions
from .verdict import Diagnosis
from .walk import Walk

_NAMESPACE = regex(r'\bpod="([\w-]+)/')


def are_whole_nodes(run: Run) -> bool:
    """As a fetch stores them: a kubelet's log, and beside it the files of its pods."""
    kubelets = {stream.host for stream in run.streams if stream.component == "kubelet"}
    return any(stream.container_restart is not None and stream.host in kubelets for stream in run.streams)


def without_passing_errors(conditions: Conditions) -> Conditions:
    """A line that states a cause stays, and so does all about a component that is down."""
    return Conditions(
        {
            place: each
            if each.down
            else replace(
                each,
                causes=[one for one in each.causes if _lasts(one.seen) or _states_a_cause(one)],
                links=[link for link in each.links if _lasts(link.seen)],
                events=list(filter(_lasts, each.events)),
            )
            for place, each in conditions.items()
        }
    )


def what_logs_do_not_show(conditions: Conditions, found: Walk, diagnosis: Diagnosis, whole: bool) -> Diagnosis | None:
    """None where they do show a fault."""
    if found.cause:
        doubt = _doubt_about(found.cause, conditions) if whole else None
        summary = f"{diagnosis.summary} These logs do not show {doubt}."
        return replace(diagnosis, category="unknown", confidence="low", summary=summary) if doubt else None
    if any(each.down for each in conditions.values()):
        return None
    if not any(_is_trouble(seen) for each in conditions.values() for seen in each.events):
        step = (
            "Add the installer's output, and the logs of the kubelet, etcd and kube-apiserver, to `spraylens report`."
        )
        return Diagnosis("none", "low", "These logs show no lasting error, which does not prove health.", [step])
    summary = f"These logs do not show that the install failed. {diagnosis.summary}"
    return replace(diagnosis, summary=summary) if whole and "do not show" not in diagnosis.summary else None


def _lasts(seen: LogEvent) -> bool:
    return seen.current and seen.persistent


def _states_a_cause(cause: Problem) -> bool:
    return cause.strength in (Strength.STATED, Strength.STATED_IN_PASSING)


def _doubt_about(cause: Problem, conditions: Conditions) -> str | None:
    if cause.category == "cni" and cause.transient:
        has_plugin = any(place.component == "cni" and each.has_log for place, each in conditions.items())
        return None if has_plugin else "whether one was due yet: they hold no pod of a network plugin"
    if "permanently removed" in cause.seen.text:
        return "whether that was meant, as it is after remove-node.yml"
    if cause.name == "etcd-timeout":
        return "why: a slow disk, a lost quorum and lost packets between the members all give this error"
    if cause.category == "image-pull":
        pulls = (one.seen.text for each in conditions.values() for one in each.causes if one.category == "image-pull")
        namespaces = {name for text in pulls for name in _NAMESPACE.findall(text)}
        if namespaces and not any(name.endswith("-system") for name in namespaces):
            return f"that the install needs it: the pod is in the namespace {min(namespaces)}"
    return None


def _is_trouble(seen: LogEvent) -> bool:
    grave = seen.level >= Level.ERROR or seen.timing is Timing.EXIT_ERROR
    return seen.current and (grave or (seen.match is not None and seen.match.signature.kind == "symptom"))
