"""Reads the directory that the check playbook has filled."""

from __future__ import annotations

import json
from pathlib import Path

from ....plugins.plugin_utils.check.stored import controller_state, stored_places
from ....plugins.plugin_utils.settings.places import Places
from ....plugins.plugin_utils.state.store import STATE_NAME
from ...errors import InputError
from ...inputs.sources import Source
from ...model import planned
from ...model.planned import Collected, PlannedRun
from ...model.run import Run, RunInfo
from .lines import DamagedStateError, read_state_file
from .reader import add_states


def read_collected(directory: Path) -> Collected:
    """A verdict from a part of it could miss a blocker, so a damaged file is an error."""
    if not controller_state(directory).is_file():
        raise InputError(f"{directory} is no directory that `spraylens check --save` has written")
    paths = [controller_state(directory), *sorted(directory.glob(f"logs/*/{STATE_NAME}"))]
    sources = [Source(path.relative_to(directory).as_posix(), path, str(path), False, 0) for path in paths]
    records = []
    for source in sources:
        try:
            stored = read_state_file(source.lines(), source.name)
        except DamagedStateError as error:
            raise InputError(f"{source.path}: {error}") from error
        records += [each for kind, own in stored.records.items() if kind.__module__ == planned.__name__ for each in own]
    planned_run = next((each for each in records if isinstance(each, PlannedRun)), None)
    if planned_run is None:
        raise InputError(f"{paths[0]} does not say which run was checked")
    run = Run(RunInfo(installer="ansible", inventory=planned_run.inventory), settings=_places(stored_places(directory)))
    add_states(run, sources[1:])
    return Collected(run, tuple(records))


def _places(path: Path) -> Places | None:
    try:
        return Places.from_record(json.loads(path.read_bytes()))
    except (TypeError, ValueError, KeyError, AttributeError) as error:
        raise InputError(f"{path} is damaged") from error
