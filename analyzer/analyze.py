"""The whole pipeline, from a run that the readers have loaded to the report that every format renders."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from ..plugins.module_utils.redaction.redactor import Redactor
from .advice import tailor
from .check import blockers_of_a_second_run
from .checkout import follow
from .checkout.locate import open_checkout
from .diagnosis import diagnose
from .facts.extract import Extractor
from .knowledge.signatures import SignatureSet, load_signatures
from .model.run import Run
from .recovery import course_of, fix_of, left_to_do, plan_recovery
from .report.build import build_report
from .report.recovery import survives_redaction
from .report.schema import Report
from .timing import Limits, analyze_timing


@dataclass(frozen=True)
class Options:
    baselines: Sequence[Run] = ()
    limits: Limits = field(default_factory=Limits)
    signatures: SignatureSet = field(default_factory=load_signatures)
    redactor: Redactor = field(default_factory=Redactor)
    kubespray: Path | None = None  # the checkout, where the run or the working directory does not lead to it
    last_good: Callable[[Run], Run | None] = field(default=lambda run: None)
    finds_checkout: bool = True  # False to open none but `kubespray`


def analyze(run: Run, options: Options | None = None) -> Report:
    """inputs/ and readers/ made `run` from files; render/ turns the result into text."""
    options = options or Options()
    timing = analyze_timing(run, options.baselines, options.limits)
    checkout = open_checkout(run, options.kubespray) if options.kubespray or options.finds_checkout else None
    facts = Extractor(run, options.signatures, options.baselines)
    analysis = diagnose(facts, timing.findings)  # rules, conditions, the walk and its verdict
    blockers = blockers_of_a_second_run(run, analysis.findings)
    course = course_of(run)
    analysis.findings += [*blockers, *(left_to_do(course, analysis.cluster.is_broken) if course else ())]
    tailor(run, analysis, options.redactor.redact, timing.findings)
    leads = follow(run, analysis, checkout, options.last_good)
    fix = fix_of(run, analysis, [each.place.name for each in leads.settings], checkout)
    survives = partial(survives_redaction, options.redactor)
    recovery = plan_recovery(course, analysis, survives, bool(blockers), fix) if course else None
    if recovery:
        analysis.diagnosis.next_steps = recovery.fix
    return build_report(run, analysis, leads, recovery, timing, options.redactor)
