"""Reads signature files. Every complaint names the file and the line."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from yaml import MappingNode, Node, ScalarNode

from ...model.tasks import task_names
from ..documents import (
    MistakeError,
    as_choice,
    as_flag,
    as_integer,
    as_items,
    as_mapping,
    as_text,
    as_texts,
    read_entries,
)
from .fields import RUN_FIELDS, TRAITS
from .matcher import compile_pattern, match_signature
from .signature import CATEGORIES, KINDS, PLACEHOLDER, Sample, Signature, Step


def read_directory(directory: Path, verify: bool) -> list[Signature]:
    """With `verify`, also compile each regex and try each sample. Only a built-in entry may lack a pattern."""
    return read_entries(directory, "signatures", lambda node: _signature(node, verify))


def _step(node: Node) -> Step:
    if isinstance(node, ScalarNode):
        return Step(as_text(node))
    fields = as_mapping(node, ("step", "destructive", "when", "log", "search"), required=("step",))
    return Step(
        as_text(fields["step"]),
        "destructive" in fields and as_flag(fields["destructive"]),
        tuple(_conditions(fields["when"])) if "when" in fields else (),
        as_text(fields["log"]) if "log" in fields else "",
        "search" in fields and as_flag(fields["search"]),
    )


def _conditions(node: Node) -> Iterator[tuple[str, tuple[str, ...]]]:
    if not isinstance(node, MappingNode):
        raise MistakeError(node, "expected a mapping, such as {runtime: containerd}")
    for key, answers in node.value:
        if choices := TRAITS.get(as_text(key)):
            yield key.value, tuple(as_choice(each, (*choices, "known", "unknown")) for each in as_items(answers))
        else:
            yield key.value, as_texts(answers)


def _sample(node: Node) -> Sample:
    if isinstance(node, ScalarNode):
        return Sample(as_text(node))
    return Sample(**{name: as_text(value) for name, value in as_mapping(node, Sample._fields, ("line",)).items()})


def _tasks(node: Node) -> str:
    if isinstance(node, MappingNode):
        return task_names()[as_choice(as_mapping(node, ("table",), ("table",))["table"], task_names())].regex
    return as_text(node)


FIELDS: dict[str, Callable[[Node], Any]] = {
    "id": as_text,
    "kind": lambda node: as_choice(node, KINDS),
    "category": lambda node: as_choice(node, CATEGORIES),
    "components": as_texts,
    "pattern": as_texts,
    "unless": as_text,
    "tasks": _tasks,
    "transient": as_flag,
    "repeats": as_integer,
    "points_to": as_texts,
    "explains": as_texts,
    "priority": as_integer,
    "summary": as_text,
    "next_steps": lambda node: tuple(map(_step, as_items(node))),
    "configured_by": as_text,
    "reference": as_text,
    "values": as_texts,
    "formerly": as_texts,
    "matches": lambda node: tuple(map(_sample, as_items(node))),
    "rejects": lambda node: tuple(map(_sample, as_items(node))),
}


def _signature(node: Node, verify: bool) -> Signature:
    fields = as_mapping(node, FIELDS, required=("id", "kind", "pattern") if verify else ("id", "kind"))
    signature = Signature(**{name: FIELDS[name](value) for name, value in fields.items()})
    if verify:
        verify_signature(signature, node, fields)
    return signature


def verify_signature(signature: Signature, node: Node, fields: dict[str, Node]) -> None:
    _verify_fields(signature, node, fields)
    verify_patterns(_values(fields, "pattern", "unless", "configured_by"))
    verify_patterns(each for each in _values(fields, "tasks") if isinstance(each, ScalarNode))
    _verify_templates(signature, fields)
    _verify_samples(signature, fields)


def _verify_fields(signature: Signature, node: Node, fields: dict[str, Node]) -> None:
    if signature.kind in ("cause", "hint"):
        for name in ("category", "summary"):
            if not getattr(signature, name):
                raise MistakeError(node, f"a {signature.kind} needs a {name}")
    elif signature.category:
        raise MistakeError(fields["category"], "only a cause or a hint has a category")
    if not signature.pattern:
        raise MistakeError(fields["pattern"], "the list of patterns is empty")
    if signature.repeats < 1:
        raise MistakeError(fields["repeats"], "repeats must be 1 or more")


def _values(fields: dict[str, Node], *names: str) -> Iterator[Node]:
    for name in names:
        if name in fields:
            yield from as_items(fields[name])


def verify_patterns(nodes: Iterable[Node]) -> None:
    for node in nodes:
        try:
            regex = compile_pattern(as_text(node))
        except (re.error, ValueError, OverflowError, RecursionError) as error:
            raise MistakeError(node, f"not a valid regular expression: {error}") from None
        if regex.search(""):
            raise MistakeError(node, "the regular expression matches even an empty line")


def _verify_templates(signature: Signature, fields: dict[str, Node]) -> None:
    known = {"host", "component", "because", *signature.values}.union(
        *(compile_pattern(pattern).groupindex for pattern in signature.pattern)
    )
    steps = list(_values(fields, "next_steps"))
    for node in (*_values(fields, "summary", "points_to"), *steps):
        template = _step(node).text
        if template.count("`") % 2:
            raise MistakeError(node, "a backtick is not closed")
        asked = [(name, answers) for name, answers in _step(node).when if name not in TRAITS]
        for name, _ in (*PLACEHOLDER.findall(f"{template} {_step(node).log}"), *asked):
            if name not in known and not (name in RUN_FIELDS and node in steps):
                raise MistakeError(node, f"{{{name}}} is not captured by any pattern")


def _verify_samples(signature: Signature, fields: dict[str, Node]) -> None:
    for name, wanted, problem in (("matches", True, "does not match"), ("rejects", False, "must not match")):
        for node in _values(fields, name):
            sample = _sample(node)
            if bool(match_signature(signature, sample.line, sample.task)) != wanted:
                raise MistakeError(node, f"{signature.id} {problem} this sample")
