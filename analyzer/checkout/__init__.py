"""What the user's own checkout and inventory say about a failure that the diagnosis has found."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ..diagnosis import Analysis
from ..model.run import Run
from .changes import ChangedSetting, changed_settings, other_changes
from .controller import with_the_controller
from .failure import FailureText
from .suspects import Suspect, ranked_suspects, step_for, with_the_setting

if TYPE_CHECKING:
    from ...plugins.plugin_utils.checkout.reader import Checkout
    from .quoted import TemplateLine

_OF_THE_COMMAND_LINE = ("setter-left-out", "fact-left-out")


@dataclass(slots=True)
class Leads:
    settings: list[Suspect] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)  # the settings that the failed task reads
    templates: list[TemplateLine] = field(default_factory=list)
    last_good: Run | None = None
    changed: list[ChangedSetting] = field(default_factory=list)
    other_changes: list[str] = field(default_factory=list)


def follow(run: Run, analysis: Analysis, checkout: Checkout | None, last_good: Callable[[Run], Run | None]) -> Leads:
    """Also adds to the diagnosis what the source explains. The parsers are loaded only where there is a source."""
    found = analysis.diagnosis
    failure, leads = FailureText(run, found), Leads()
    if found.category == "none" or found.has_no_fault:
        return leads
    if good := last_good(run):
        leads.last_good, leads.other_changes = good, other_changes(good, run)
        leads.changed = changed_settings(good, failure)
    diagnosis = found
    if failure.source:
        from .reasons import settings_read, with_the_reason

        diagnosis, leads.variables = with_the_reason(failure), settings_read(failure)
    leads.settings = ranked_suspects(FailureText(run, diagnosis), {each.name for each in leads.changed})
    is_the_operators = bool(steps := step_for(leads.settings, diagnosis))
    steps = with_the_setting(steps, leads.settings, diagnosis)
    diagnosis = with_the_controller(run, replace(diagnosis, next_steps=steps))
    if checkout:
        from .history import look_into, step_to_the_fix
        from .quoted import template_lines

        # A value of the operator's that is refused needs no look at kubespray's own.
        leads.templates = [] if is_the_operators else template_lines(checkout, failure)
        may_be_a_bug = not is_the_operators and diagnosis.signature not in _OF_THE_COMMAND_LINE
        changes, steps = look_into(checkout, failure, leads.templates, with_later_changes=may_be_a_bug)
        first = step_to_the_fix(checkout, FailureText(run, diagnosis), changes)
        diagnosis = replace(diagnosis, later_changes=changes, next_steps=[*first, *diagnosis.next_steps, *steps])
    for finding in analysis.findings:
        if finding.summary == found.summary:
            finding.kind, finding.summary = diagnosis.category, diagnosis.summary
            finding.next_steps = diagnosis.next_steps
    analysis.diagnosis = diagnosis
    return leads
