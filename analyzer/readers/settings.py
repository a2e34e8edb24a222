"""Reads what a fetch writes about the settings: settings.json, for a run whose trace lacks them, and traced.json."""

from __future__ import annotations

import json
from collections.abc import Sequence

from ...plugins.plugin_utils.checkout.records import TRACED_FORMAT, Traced, from_record
from ...plugins.plugin_utils.settings.places import SETTINGS_FORMAT, Places
from ..inputs.sources import Source
from ..model.run import Run
from ..regexes import regex

_SIGNATURE = regex(rf'\s*\{{\s*"format": ?"(?:{SETTINGS_FORMAT}|{TRACED_FORMAT})"')


def is_settings(head: str) -> bool:
    return _SIGNATURE.match(head) is not None


def add_settings(run: Run, sources: Sequence[Source]) -> None:
    for source in sources:
        try:
            record = json.loads("".join(source.blocks()))
            found = from_record(Traced, record) if record["format"] == TRACED_FORMAT else Places.from_record(record)
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            run.notes.append(f"{source.name} is damaged, so the report may not say which variable to change.")
            continue
        if found is None:
            run.notes.append(f"{source.name} was passed over, as it needs a newer spraylens.")
        elif isinstance(found, Traced):
            run.traced = (run.traced or Traced()).merged(found)
        else:
            run.settings = run.settings or found
