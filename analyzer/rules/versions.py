"""Versions that this kubespray cannot install, and the move to it from an earlier release."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from ..knowledge.kubespray.defaults import defaults_changed_after, is_routine
from ..knowledge.kubespray.route import Leg, known_ranges, route, series_with
from ..knowledge.kubespray.versions import Version
from ..knowledge.removed_flags import minor_of
from ..model.cluster import Cluster
from ..model.planned import DefaultsInUse, EarlierRelease, MissingChecksum, PlannedRun
from .claims import WHOLE_INVENTORY, Problem, problem
from .rule import Check, rule

_HOW_KNOWN = {
    "given": "",
    "recorded": ", which the last recorded run used,",
    "cluster": ", whose default Kubernetes the cluster runs,",
    "assumed": ", the release before this one,",
}


def running_minor(cluster: Cluster) -> int | None:
    """The oldest of the cluster's nodes."""
    minors = (minor_of(node.version) for node in (cluster.run.cluster and cluster.run.cluster.nodes) or ())
    return min((each[1] for each in minors if each), default=None)


def _in_words(legs: list[Leg]) -> str:
    return ", ".join(map(str, legs)).replace("Kubernetes ", "").replace("with ", "with Kubernetes ", 1)


@rule(MissingChecksum, PlannedRun, uses=[EarlierRelease], check=Check("checksums"))
def version_has_no_checksum(
    missing: list[MissingChecksum], planned_run: PlannedRun, earlier: list[EarlierRelease]
) -> Iterator[Problem]:
    release, ranges = (
        Version.parse(planned_run.release or ""),
        known_ranges() | dict(*(each.ranges for each in earlier)),
    )
    for each in missing:
        prefixed = re.match(r"v\d", each.version) and not any(name.startswith("v") for name in each.listed)
        name = "setting-version-has-a-v" if prefixed else "checksum-is-missing"
        name = "version-lacks-a-v" if each.listed[:1] and each.listed[0][0] == "v" != each.version[:1] else name
        values: dict[str, Any] = {"variable": each.variable, "version": each.version, "architecture": each.architecture}
        values["value"] = each.version
        wanted = Version.parse(each.version) if each.variable == "kube_version" else None
        if wanted and release and (having := series_with(wanted.minor, ranges)) and having[-1] < release.minor:
            name = "kubernetes-is-too-old"
            values |= {
                "last": f"2.{having[-1]}",
                "route": _in_words(route(having[0], wanted.minor, release, None, ranges)),
            }
        for host in each.hosts or [each.host]:
            yield problem(each, name, on=host, **values, listed=", ".join(each.listed) or None)


def route_from(earlier: EarlierRelease, planned_run: PlannedRun, cluster: Cluster) -> str:
    first, release = Version.parse(earlier.release), Version.parse(planned_run.release or "")
    versions = (minor_of(cluster.desired_state(host).kube_version) for host in cluster.with_role("control_plane"))
    wanted = next((each[1] for each in versions if each), None)
    ranges = known_ranges() | dict(earlier.ranges)
    return _in_words(route(first.minor, running_minor(cluster), release, wanted, ranges)) if first and release else ""


@rule(EarlierRelease, PlannedRun, Cluster, check=Check("release-step"))
def release_is_skipped(earlier: list[EarlierRelease], planned_run: PlannedRun, cluster: Cluster) -> Iterator[Problem]:
    """The cluster's version shows a skip only if the release before this one cannot have installed it."""
    first, release = Version.parse(earlier[0].release), Version.parse(planned_run.release or "")
    if not (first and release) or release.minor - first.minor < 2:
        return
    having = series_with(running_minor(cluster) or 0, known_ranges() | dict(earlier[0].ranges))
    if earlier[0].source != "cluster" or max(having, default=0) < release.minor - 1:
        values: dict[str, Any] = {
            "earlier": earlier[0].release + _HOW_KNOWN[earlier[0].source],
            "release": planned_run.release,
        }
        yield problem(
            planned_run,
            "release-is-skipped",
            on=WHOLE_INVENTORY,
            route=route_from(earlier[0], planned_run, cluster),
            **values,
        )


@rule(DefaultsInUse, EarlierRelease, check=Check("changed-defaults"))
def default_has_changed(in_use: list[DefaultsInUse], earlier: list[EarlierRelease]) -> Iterator[Problem]:
    (first,) = earlier
    release = Version.parse(first.release)
    before = first.defaults or (defaults_changed_after(release) if release else {})
    for record in in_use:
        for name, text in record.by_name().items():
            if name in before and not is_routine(name, before[name]) and _differs(before[name], text):
                values: dict[str, Any] = {
                    "variable": name,
                    "old": json.dumps(before[name]),
                    "new": None if text == "?" else text,
                }
                earlier_words = first.release + _HOW_KNOWN[first.source]
                is_retyped = text in ("true", "false") and not isinstance(before[name], bool)
                yield problem(
                    record,
                    "default-has-another-type" if is_retyped else "default-has-changed",
                    on=WHOLE_INVENTORY,
                    earlier=earlier_words,
                    **values,
                )


def _differs(old: Any, text: str) -> bool:
    """Not where only the quotes or the spelling of nothing have changed."""
    try:
        new = json.loads(text)
    except ValueError:
        return text == "?"
    return bool(old or new) and str(old).lstrip("0") != str(new).lstrip("0")
