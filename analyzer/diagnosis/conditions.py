"""Runs the rules, and gives each component on each host a condition."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from ..facts.records import TASK, Facts, LogEvent, Place, Timing
from ..model.cluster import Cluster
from ..model.components import component_of
from ..rules import Rule
from ..rules.claims import Down, Lead, Link, Problem, meaning_of, with_values


@dataclass(slots=True)
class Condition:
    has_log: bool = False
    down: list[Down] = field(default_factory=list)
    causes: list[Problem] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    leads: list[Lead] = field(default_factory=list)
    events: list[LogEvent] = field(default_factory=list)

    @property
    def is_down(self) -> bool:
        return bool(self.down) or any(seen.timing is Timing.EXIT_ERROR for seen in self.events)


class Conditions(dict[Place, Condition]):
    def __missing__(self, place: Place) -> Condition:
        return self.setdefault(place, Condition())


def conditions_from(facts: Facts, logged: Iterable[Place], rules: Sequence[Rule]) -> Conditions:
    conditions = Conditions({place: Condition(has_log=True) for place in (TASK, *logged)})
    for seen in facts.of(LogEvent):
        conditions[seen.place].events.append(seen)
    causes: dict[LogEvent, Problem] = {}
    for claim in (claim for rule in rules for claim in rule.apply(facts)):
        if isinstance(claim, Down):
            conditions[claim.place].down.append(claim)
        elif isinstance(claim, Link):
            conditions[claim.seen.place].links.append(claim)
        elif isinstance(claim, Lead):
            conditions[claim.seen.place].leads.append(claim)
        elif claim.place.component:
            if claim.down:
                conditions[claim.place].down.append(Down(claim.place, claim.seen, meaning_of(claim)))
            if not (claim.down and claim.category == "unknown") and _outranks(claim, causes.get(claim.seen)):
                causes[claim.seen] = claim
    found = list(causes.values())
    latent = [each for each in found if each.latent and each.seen.asked]
    for cause in found:
        if not (cause.latent and cause.seen.asked):
            conditions[cause.place].causes.append(cause)
    for each in latent:
        _weigh(each, conditions, facts.of(Cluster)[0])
    return conditions


def _weigh(fault: Problem, conditions: Conditions, cluster: Cluster) -> None:
    """A fault that only the state shows is as sure as it is that it has done harm."""
    own = conditions[fault.place]
    for causes in (own.causes, conditions[TASK].causes):
        same = [(index, said) for index, said in enumerate(causes) if _says_the_same(said, fault)]
        for index, said in same:
            values = {**meaning_of(fault).captures, **meaning_of(said).captures}
            supports = (*said.supports, fault.seen.evidence)
            causes[index] = replace(with_values(said, **values), supports=supports, latent=False)
        if same:
            return
    if _is_down_by_itself(fault.place, conditions):
        own.causes.append(replace(fault, latent=bool(fault.doubt), inferred=True))
    elif fault.inferred or not cluster.is_running(*fault.place):
        own.causes.append(fault)


def _says_the_same(said: Problem, fault: Problem) -> bool:
    if (said.name, said.seen.host) != (fault.name, fault.seen.host) or said.seen.asked or not said.seen.current:
        return False
    logged, found = meaning_of(said).captures, meaning_of(fault).captures
    return all(value in found[name] for name, value in logged.items() if name in found and name != "expiry")


def _is_down_by_itself(place: Place, conditions: Conditions) -> bool:
    """Not if it exits with another error, or if what runs it is down."""
    own, component = conditions[place], component_of(place.component)
    exits = [seen for seen in own.events if seen.timing is Timing.EXIT_ERROR]
    if not own.down or any(not (seen.match and seen.match.signature.transient) for seen in exits):
        return False
    runners = ["runtime"] * (component.id == "kubelet") if component.units else ["runtime", "kubelet"]
    return not any(conditions.get(Place(place.host, name), Condition()).down for name in runners)


def _outranks(cause: Problem, other: Problem | None) -> bool:
    """A line has one meaning: that of the highest priority, be it a signature's or a rule's."""
    if other and other.meaning:
        return cause.meaning is not None and cause.priority > other.priority
    match = cause.seen.match
    return match is None or cause.meaning is match or cause.priority > match.signature.priority
