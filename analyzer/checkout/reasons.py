"""Says why a task failed, from its own structure."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from yaml import YAMLError

from ...plugins.plugin_utils.checkout.documents import compose
from ...plugins.plugin_utils.checkout.failure import file_argument
from ...plugins.plugin_utils.checkout.jinja import filled, names_in, owners_of
from ...plugins.plugin_utils.checkout.records import FailedSource, Origin
from ...plugins.plugin_utils.checkout.tasks import TaskSource, tasks_in
from ..diagnosis import Diagnosis
from ..knowledge.kubespray.providers import SETTINGS, provider_of
from ..model.run import Outcome
from ..regexes import regex
from ..wording import listed, whole_words
from .failure import FailureText, base_name
from .task_finder import fits

MOST_VARIABLES = 8
_LONGEST_QUOTE = 300
_UNDEFINED = regex(r"'(\w+)' is undefined|has no attribute '(\w+)'")
_NOT_FOUND = regex(r"Could not find or access '([^'\n]+)'")
_WRONG_TYPE = regex(
    r"requires a (list|dictionary)|must resolve to a '(list)'|expects a (dict|list)|lookup expects a (dictionary)"
)


class Reason(NamedTuple):
    sentence: str
    steps: tuple[str, ...] = ()
    category: str = ""  # where it is the whole cause
    idle: str = ""  # a step with this word would not help


def with_the_reason(failure: FailureText) -> Diagnosis:
    diagnosis, source = failure.diagnosis, failure.source
    is_unknown = diagnosis.category == "unknown"
    # A log's line that nothing explains may have nothing to do with a command that went well.
    reasons = _REASONS if failure.is_the_tasks_own else [_own_condition] * is_unknown
    task = _parsed(source) if source and reasons else None
    reason = next(filter(None, (each(failure, source, task) for each in reasons)), None) if source and task else None
    if reason is None:
        return diagnosis
    if reason.category and diagnosis.confidence != "high" and not diagnosis.known_issue:
        own = Diagnosis(reason.category, "medium", reason.sentence, list(reason.steps))
        return replace(own, origin=diagnosis.origin, evidence=diagnosis.evidence)
    steps = [step for step in diagnosis.next_steps if not (reason.idle and reason.idle in step)]
    summary = diagnosis.summary.removesuffix("These logs do not show why.") if is_unknown else diagnosis.summary
    steps = [*reason.steps, *steps] if is_unknown or reason.idle else steps
    parts = [summary.strip(), reason.sentence][:: 1 if failure.is_the_tasks_own else -1]
    return replace(diagnosis, summary=" ".join(filter(None, parts)), next_steps=steps)


def settings_read(failure: FailureText) -> list[str]:
    """Those that the error or a default's name speaks of come first."""
    source = failure.source or FailedSource()
    named = [each.name for each in source.defaults]
    names = [*named, *source.reads, *source.behind[:MOST_VARIABLES]]
    return [name for name in dict.fromkeys(names) if provider_of(name) in SETTINGS][:MOST_VARIABLES]


def _parsed(source: FailedSource) -> TaskSource | None:
    with suppress(YAMLError, ValueError, RecursionError):  # redaction may have broken it
        return next(iter(tasks_in(compose(source.text), source.file, source.text)), None)
    return None


def _own_condition(failure: FailureText, source: FailedSource, task: TaskSource) -> Reason | None:
    failed_when = [each for each in task.expressions("failed_when") if each.lower() not in ("false", "no")]
    until = task.expressions("until")
    if failure.error.rc != 0 or not (failed_when or until):
        return None
    parts = [f"`failed_when` was true: {_quoted(failed_when)}"] * bool(failed_when)
    parts += [f"`until` was never true: {_quoted(until)}"] * bool(until)
    step = f"Compare the command's output with that condition, at {source.file}:{source.line}."
    return Reason(f"The command exited 0, but the task's own {', or its '.join(parts)}.", (step,) * bool(failed_when))


def _hidden(failure: FailureText, source: FailedSource, task: TaskSource) -> Reason | None:
    if not failure.error.censored or str(task.keywords.get("no_log")).lower() not in ("true", "yes"):
        return None
    command = task.argument("cmd", "") if task.module in ("command", "shell", "raw") else ""
    step = f"To see it, take `no_log` out of {source.file}:{source.line} and run again. The output may hold secrets."
    if command and "`" not in command and "\n" not in command:
        host = (failure.result and (failure.result.delegate or failure.result.host)) or "the node"
        values = ", with your values for its variables" if names_in(command) else ""
        step = f"To see the error, run the task's command as root on {host}{values}: `{command}`."
    return Reason("The task has a literal `no_log: true`, which no setting lifts.", (step,), idle="unsafe_show_logs")


def _built_file_name(failure: FailureText, source: FailedSource, task: TaskSource) -> Reason | None:
    written, missing = file_argument(task), _NOT_FOUND.search(failure.said)
    before, *after = filled(written).rpartition("/")[2].removesuffix(".j2").split("*")
    if not (missing and len(after) == 1 and source.choices) or task.loop:
        return None
    given, *values = (
        base_name(each).removeprefix(before).removesuffix(after[0]) for each in (missing[1], *source.choices)
    )
    names = listed([f"`{name}`" for name in names_in(written)])
    sentence = (
        f"The task builds a file name from {names}, and kubespray has that file for {listed(values, 12)}, "
        f"but not for {given}."
    )
    steps = (
        f"Do not create the file. If {given} is a mistake, set {names} to one of those values.",
        f"If kubespray's docs allow {given}, the role {task.role} should not have run on this host, "
        "which is a bug in the playbook that calls it.",
    )
    return Reason(sentence, steps, "inventory-config")


def _wrong_type(failure: FailureText, source: FailedSource, task: TaskSource) -> Reason | None:
    found, names = _WRONG_TYPE.search(failure.said), names_in(task.loop)
    if not (found and names):
        return None
    kind = "a list" if found[found.lastindex or 0] == "list" else "a dictionary"
    named = listed([f"`{name}`" for name in names])
    sentence = f"The task's loop needs {kind}, and does not get one from {named}."
    if settings := [f"`{name}`" for name in names if provider_of(name) in SETTINGS]:
        return Reason(sentence, (f"Write {listed(settings)} as {kind} in YAML, not as a string.",), "inventory-config")
    return Reason(sentence)


def _undefined(failure: FailureText, source: FailedSource, task: TaskSource) -> Reason | None:
    if not (found := _UNDEFINED.search(failure.said)):
        return None
    word = found[1] or found[2]
    owners = [name for template in task.templates for name in owners_of(word, template)] if found[2] else []
    sentences = []
    for name in [name for name in dict.fromkeys(owners or [word]) if name != "item"][:2]:
        sentences += [f"The task asks `{name}` for '{word}'."] * (name != word)
        sentences += _whence(failure, source, name)
    is_found = any(each.name in (word, *owners) for each in source.setters)
    return Reason(" ".join(sentences), idle="find that task" if is_found else "") if sentences else None


def _whence(failure: FailureText, source: FailedSource, name: str) -> Iterator[str]:
    setters = [each for each in source.setters if each.name == name]
    setters.sort(key=lambda each: (not each.skipped_for, each.file != source.file))
    for setter in setters[:2]:
        if (setter.file, setter.line) == (source.file, source.line):
            yield f"The failed task itself sets `{name}`."
        else:
            yield f'`{name}` is set by "{setter.task}" at {setter.file}:{setter.line}{_fate(failure, setter)}.'
    if use := next((each for each in source.uses if each.name == name), None):
        yield f"`{name}` is read at {use.file}:{use.line}."
    if not setters and (default := next((each for each in source.defaults if each.name == name), None)):
        yield f"The default of `{name}` is at {default.file}:{default.line}."


def _fate(failure: FailureText, setter: Origin) -> str:
    """Only a trace shows every task."""
    run, host = failure.run, failure.result.host if failure.result else ""
    earlier = run.tasks[: failure.diagnosis.origin.index] if failure.diagnosis.origin else []
    if run.info.recorded:
        tasks = [task for task in earlier if task.path.endswith(f"{setter.file}:{setter.line}")]
    else:
        tasks = [task for task in earlier if setter.task and fits(setter.task, task.name)]
    outcomes = {result.outcome for task in tasks for result in task.results if result.host == host}
    only_when = f"runs only when {_quoted(setter.conditions)}" if setter.conditions else ""
    if outcomes == {Outcome.SKIPPED}:
        why = (
            f" because {_quoted([setter.skipped_for])} was false"
            if setter.skipped_for
            else only_when and f"; it {only_when}"
        )
        return f", which this run skipped on {host}{why}"
    if outcomes:
        return f", which {'failed' if outcomes & {Outcome.IGNORED, Outcome.RESCUED} else 'ran'} on {host}"
    return f", which had not run on {host}" if run.info.recorded else only_when and f", which {only_when}"


def _quoted(conditions: list[str] | tuple[str, ...]) -> str:
    text = " and ".join(f"({each})" if " or " in each and len(conditions) > 1 else each for each in conditions)
    return whole_words(text, _LONGEST_QUOTE).replace("`", "'")


_REASONS: tuple[Callable[[FailureText, FailedSource, TaskSource], Reason | None], ...] = (
    _hidden, _built_file_name, _wrong_type, _undefined, _own_condition,
)  # fmt: skip
