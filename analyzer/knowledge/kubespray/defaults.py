"""The defaults that each series of kubespray changed or dropped. defaults.json stands in where git is not at hand."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from ....plugins.plugin_utils.tables import YAML_LOADER
from ...regexes import regex
from .versions import Version

DATA = Path(__file__).with_suffix(".json")
# These change with every release, as they are meant to, or are kubespray's own business.
_ROUTINE = regex(r"_(?:version|tag|repo|url|checksums?|gpgkey|required|defaults)$|supported|^downloads$")


def plain_defaults(texts: Iterable[str | bytes]) -> dict[str, Any]:
    """Of a release's defaults files: what is no template, and the same in each role that has it."""
    found: dict[str, list[Any]] = {}
    for text in texts:
        with suppress(yaml.YAMLError, AttributeError):
            for name, value in yaml.load(text, YAML_LOADER).items():
                found.setdefault(name, []).append(value)
    return {
        name: values[0]
        for name, values in found.items()
        if values.count(values[0]) == len(values) and not re.search(r"\{[{%]", str(values[0]))
    }


def is_routine(name: str, value: Any) -> bool:
    return bool(_ROUTINE.search(name) or re.fullmatch(r"v\d+\.\d+\.\d+", str(value)))


@cache
def _by_series() -> dict[Version, dict[str, dict[str, Any]]]:
    return {Version(*map(int, series.split("."))): each for series, each in json.loads(DATA.read_bytes()).items()}


def defaults_changed_after(release: Version) -> dict[str, Any]:
    """What they were in this release."""
    later = (each["changed"] for series, each in sorted(_by_series().items(), reverse=True) if series[:2] > release[:2])
    return {name: value for changed in later for name, value in changed.items()}


def series_that_dropped(name: str, release: Version) -> str | None:
    dropped = (series for series, each in _by_series().items() if series.begun <= release and name in each["dropped"])
    return next((series.series for series in dropped), None)
