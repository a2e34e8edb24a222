"""Ranks the variables that the operator set by what ties each to a failure."""

from __future__ import annotations

import re
from collections.abc import Collection
from fnmatch import fnmatchcase
from typing import NamedTuple

from ...plugins.plugin_utils.settings.places import Place, Places
from ..diagnosis import Diagnosis
from ..knowledge.signatures.signature import Search
from ..knowledge.variables import Mention, variables_named
from .clues import ADVISED, OF_SETTINGS, READ, SHOWN, STRONG, VALUE, clues_to, place_in_force
from .failure import FailureText

MOST_SETTINGS = 5
MOST_ALIKE = 3  # places of one name, or variables for one reason
MOST_DEFAULTS = 2


class Suspect(NamedTuple):
    place: Place
    reason: str = ""
    weight: int = 0
    is_quoted: bool = False


def ranked_suspects(failure: FailureText, changed: Collection[str] = ()) -> list[Suspect]:
    run, diagnosis = failure.run, failure.diagnosis
    if run.settings is None:
        return []
    mentions = variables_named([diagnosis.summary, *diagnosis.next_steps])
    about = f"{diagnosis.summary} {failure.task.subject if failure.task else ''} {failure.deciding}"
    named = settings_named(mentions, run.settings, failure.hosts, about)
    if run.traced is None:
        return list(map(Suspect, named))
    tied = []
    for own in run.traced.own:
        place = place_in_force(own, failure)
        if place and (clues := sorted(clues_to(own, failure, place in named, own.name in changed), reverse=True)):
            reason = next((reason for _, reason in clues if reason), "")
            tied.append(Suspect(place, reason, sum(weight for weight, _ in clues), clues[0].weight >= VALUE))
    # Of equals, the one that the advice names first, or else the one that goes into the fewest other files.
    tied.sort(
        key=lambda each: named.index(each.place) if each.place in named else len(failure.feeds_of(each.place.name))
    )
    tied.sort(key=lambda each: (not each.is_quoted, -each.weight))
    is_clear = any(each.weight - ADVISED * (each.place in named) >= SHOWN for each in tied)
    least = READ if _is_refused(diagnosis) and not is_clear else max(SHOWN, tied[0].weight * 0.6 if tied else 0)
    found: list[Suspect] = []
    for each in tied:
        alike = sum(other.reason == each.reason for other in found)
        is_tied = each.weight >= SHOWN or failure.distance(each.place.name) is not None
        if is_tied and each.weight >= least and alike < MOST_ALIKE and each.is_quoted == tied[0].is_quoted:
            found.append(each)
    if not (found and (found[0].is_quoted or found[0].weight >= STRONG)):
        # A value that is kubespray's own did not cause this. It is shown where the advice is to change it.
        wanted = {each.name for each in mentions if each.is_to_be_set or f"`{each.name}`" in diagnosis.summary}
        shown = {each.place for each in found}
        found += [Suspect(place) for place in named if place.name in wanted and place not in shown]
    return found[:MOST_SETTINGS]


def _is_refused(diagnosis: Diagnosis) -> bool:
    """A component that surely refuses its configuration was given something of the operator's."""
    return diagnosis.category in ("kubelet-config", "control-plane-config") and diagnosis.confidence == "high"


def step_for(found: list[Suspect], diagnosis: Diagnosis) -> list[str]:
    """Where a component refuses a value, that value is the fix, whatever else the advice lists."""
    may_be_a_value = diagnosis.category in OF_SETTINGS or not diagnosis.signature
    if not (found and may_be_a_value) or diagnosis.known_issue:
        return []
    first = found[0]
    if not (first.is_quoted or first.weight >= STRONG):
        return []
    if diagnosis.next_steps and re.search(rf"`{re.escape(first.place.name)}[`:]", diagnosis.next_steps[0]):
        return []
    verb = "Correct" if first.is_quoted and diagnosis.category != "unknown" else "Check"
    return [f"{verb} {first.place}: {first.reason}."]


def with_the_setting(first: list[str], found: list[Suspect], diagnosis: Diagnosis) -> list[str]:
    """A setting that is quoted or refused ends the search. One that is only likely goes before it."""
    is_found = bool(first) and (found[0].is_quoted or _is_refused(diagnosis))
    return [*first, *(step for step in diagnosis.next_steps if not (is_found and isinstance(step, Search)))]


def settings_named(mentions: list[Mention], settings: Places, hosts: list[str | None], about: str) -> list[Place]:
    """Those that are set come first. `about` tells which variable a pattern such as `*_download_url` stands for."""
    words = set(re.split(r"[^a-z0-9]+", about.lower()))
    chosen: list[Place] = []
    defaults: list[Place] = []
    for mention in mentions:
        found = (settings.find(name, host) for host in hosts for name in _meant_by(mention.name, settings, host, words))
        places = list(dict.fromkeys(filter(None, found)))
        chosen += [place for place in places if place.source != "default"][:MOST_ALIKE]
        if mention.is_to_be_set and all(place.source == "default" for place in places):
            defaults += places
    return list(dict.fromkeys([*chosen, *defaults[:MOST_DEFAULTS]]))[:MOST_SETTINGS]


def _meant_by(pattern: str, settings: Places, host: str | None, words: set[str]) -> list[str]:
    if "*" not in pattern:
        return [pattern]
    fitting = (name for name in settings.names(host) if fnmatchcase(name, pattern))
    return [name for name in fitting if set(name.split("_")) - set(pattern.split("_")) <= words]
