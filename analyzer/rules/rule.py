"""A rule is a pure function from facts to claims. It does not know which command asks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from types import CodeType, FunctionType
from typing import NamedTuple

from ..facts.records import Facts, FailedTask, Goal
from ..facts.undefined import Extent
from ..knowledge.signatures import SignatureSet
from ..model.cluster import Cluster
from ..model.planned import PlannedRun
from .claims import Claim, Problem, doubted

Function = Callable[..., Iterable[Claim]]
_SINGLE = (Cluster, Goal, FailedTask, Extent, PlannedRun, SignatureSet)


class Check(NamedTuple):
    """How `check` lists what a rule finds."""

    id: str  # what --skip takes
    always: bool = False  # also before a playbook that takes a cluster apart
    only_warns: str | None = None  # as which category, where a problem has none
    blocks_on: tuple[str, ...] = ()  # the problems that it does block on, then


class Rule(NamedTuple):
    function: Function
    needs: Sequence[type]
    uses: Sequence[type]
    check: Check | None

    @property
    def name(self) -> str:
        return self.function.__name__

    def names(self) -> set[str]:
        """The strings in its code, and in the functions and tables that it uses. Its problems' ids are among them."""
        found: set[str] = set()
        pending: list[tuple[object, dict[str, object]]] = [(self.function, {})]
        seen = set()
        while pending:
            item, scope = pending.pop()
            if isinstance(item, str):
                found.add(item)
            elif isinstance(item, FunctionType) and item.__module__.startswith(__package__) and item not in seen:
                seen.add(item)
                pending.append((item.__code__, item.__globals__))
            elif isinstance(item, CodeType):
                pending += [(each, scope) for each in (*item.co_consts, *map(scope.get, item.co_names))]
            elif isinstance(item, (tuple, frozenset, dict)):
                pending += [(each, scope) for each in (item.values() if isinstance(item, dict) else item)]
        return found

    def apply(self, facts: Facts) -> Iterable[Claim]:
        if not all(facts.of(kind) for kind in self.needs):
            return ()
        kinds = (*self.needs, *self.uses)
        given = [next(iter(facts.of(kind)), None) if kind in _SINGLE else facts.of(kind) for kind in kinds]
        unresolved = facts.of(Cluster)[0].unresolved
        unresolved.clear()
        return [_weighed(claim, unresolved) for claim in list(self.function(*given))]


def _weighed(claim: Claim, unresolved: Mapping[str, str]) -> Claim:
    """Whichever rule it is, nothing is sure that may rest on a variable which could not be resolved."""
    if isinstance(claim, Problem) and not claim.doubt and (name := unresolved.get(claim.place.host or "")):
        return doubted(claim, f"the value of `{name}` is not known")
    return claim


def rule(*needs: type, uses: Sequence[type] = (), check: Check | None = None) -> Callable[[Function], Rule]:
    """The function gets a list for each type, in order, or the one fact where there is never more than one.

    It is skipped if a fact that it `needs` is missing.
    """
    return lambda function: Rule(function, needs, uses, check)
