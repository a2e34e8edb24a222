"""What the inventory asks that this release of kubespray does not know, or is known to get wrong."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..facts.records import Place
from ..facts.state import asked
from ..knowledge.known_issues import IssueMatch, load_known_issues
from ..knowledge.kubespray.defaults import series_that_dropped
from ..knowledge.kubespray.releases import NameKind, removal_of
from ..knowledge.kubespray.versions import Span, Version
from ..knowledge.signatures.signature import Step
from ..model.planned import EarlierRelease, IssueSettings, PlannedRun, UnreadVariable
from ..model.record import Record
from ..wording import listed
from .claims import WHOLE_INVENTORY, Problem, doubted, meaning_of, problem
from .rule import Check, rule

_MOST_NAMED = 8


def _removal(name: str, release: Version | None, earlier: list[EarlierRelease]) -> tuple[str, str] | None:
    """Since which series kubespray ignores the variable, and what to do."""
    if release and (removal := removal_of("variables", name, release)):
        return removal.series, removal.advice
    series = release and series_that_dropped(name, release)
    if release and not series and any(name in (each.defaults or ()) for each in earlier):
        series = release.series
    return (series, "Take it out, and see the release notes for what replaces it.") if series else None


def is_harmless(variable: UnreadVariable, others: list[UnreadVariable]) -> bool:
    """As the lines of an older sample are, and the settings of an add-on that is gone and was off."""
    switches = (each for each in others if each.name.endswith("_enabled") and each is not variable)
    is_of_an_idle_add_on = any(
        each.off and variable.name.startswith(each.name.removesuffix("enabled")) for each in switches
    )
    return variable.in_sample or variable.untouched or variable.off or is_of_an_idle_add_on


def leftovers(variables: list[UnreadVariable]) -> list[str]:
    """Those of this release's own sample are not the user's to tidy."""
    return [each.name for each in variables if is_harmless(each, variables) and not (each.in_sample or each.like)]


@rule(UnreadVariable, PlannedRun, uses=[EarlierRelease], check=Check("typos", always=True))
def variable_looks_misspelt(
    variables: list[UnreadVariable], planned_run: PlannedRun, earlier: list[EarlierRelease]
) -> Iterator[Problem]:
    release = Version.parse(planned_run.release or "")
    for each in variables:
        if each.like and not _removal(each.name, release, earlier):
            yield problem(each, "variable-is-unread", on=WHOLE_INVENTORY, variable=each.name, like=each.like)


@rule(UnreadVariable, PlannedRun, uses=[EarlierRelease], check=Check("no-effect"))
def variable_is_never_read(
    variables: list[UnreadVariable], planned_run: PlannedRun, earlier: list[EarlierRelease]
) -> Iterator[Problem]:
    """One with a name of the user's own kind is probably for a playbook of theirs."""
    release = Version.parse(planned_run.release or "")
    unread = [
        each
        for each in variables
        if each.looks_kubesprays
        and not (each.like or is_harmless(each, variables) or _removal(each.name, release, earlier))
    ]
    for each in (each for each in unread if each.near):
        yield problem(each, "variable-is-like-another", on=WHOLE_INVENTORY, variable=each.name, like=each.near)
    if names := [each.name for each in unread if not each.near]:
        values: dict[str, Any] = {"names": listed(names, _MOST_NAMED), "variables": " ".join(names[:_MOST_NAMED])}
        yield problem(unread[0], "variables-are-never-read", on=WHOLE_INVENTORY, **values)


@rule(PlannedRun, uses=[UnreadVariable, EarlierRelease], check=Check("removed-names", always=True))
def name_has_been_removed(
    run: PlannedRun, variables: list[UnreadVariable], earlier: list[EarlierRelease]
) -> Iterator[Problem]:
    """One that kubespray refuses is named by its own assert."""
    release = Version.parse(run.release or "")
    removed: list[tuple[str, str, Record, tuple[str, str] | None]] = [
        ("variable", each.name, each, _removal(each.name, release, earlier))
        for each in variables
        if not is_harmless(each, variables)
    ]
    others: list[tuple[NameKind, str]] = [("groups", name) for name in run.groups]
    for kind, name in [*others, *(("tags", name) for name in (*run.tags, *run.skipped_tags))]:
        if release and (found := removal_of(kind, name, release)):
            removed.append((kind.removesuffix("s"), name, run, (found.series, found.advice)))
    for what, name, record, removal in removed:
        if removal:
            cause = problem(record, "name-is-gone", on=WHOLE_INVENTORY, what=what, word=name, series=removal[0])
            meaning = meaning_of(cause)
            signature = replace(meaning.signature, next_steps=(Step(removal[1]),))
            yield replace(cause, meaning=replace(meaning, signature=signature))


@rule(IssueSettings, PlannedRun, check=Check("known-issues"))
def settings_meet_a_known_issue(met: list[IssueSettings], planned_run: PlannedRun) -> Iterator[Problem]:
    release = Version.parse(planned_run.release or "")
    issues = {issue.id: issue for issue in load_known_issues()}
    for each in met:
        if release and (issue := issues.get(each.issue)) and issue.affects(span := Span(release, release)):
            meaning = IssueMatch(issue.signature, "", {"variables": " ".join(issue.settings)}, issue, span)
            # Without a fix, an issue of the inventory is a change that kubespray made on purpose.
            is_certain = (
                issue.certainty == "sure" and not issue.fixed_in and issue.signature.category == "inventory-config"
            )
            why = (
                "a checkout can have a fix that its version does not show"
                if issue.fixed_in
                else "not every such run fails"
            )
            for host in each.hosts or [each.host]:
                yield doubted(Problem(asked(each, Place(host, "task")), meaning), None if is_certain else why)
