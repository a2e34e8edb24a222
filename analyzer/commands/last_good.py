"""Finds the last run that left the same cluster working."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ...plugins.plugin_utils.state.store import STATE_NAME
from ..diagnosis import diagnose
from ..errors import InputError
from ..facts.extract import Extractor
from ..knowledge.signatures import SignatureSet
from ..model.run import Run
from ..readers.load import load_run
from ..readers.trace.reader import read_trace
from ..readers.trace.summary import RunSummary, same_cluster, summarize
from ..regexes import regex
from ..store import LOGS_NAME, TRACE_NAME, list_runs, runs_in

_MOST_TRIED = 5
_APPLIES_NO_SETTINGS = regex(r"(?:^|[. ])(?:reset|facts|remove.node)(?:\.ya?ml)?$")
_EVENTS = tuple(f'{{"event":"{kind}"' for kind in ("inventory", "checkout", "settings"))


def last_good_run(run: Run, baselines: Sequence[Run] = ()) -> Run | None:
    """Among the runs that are stored beside this one, or else among those that it is to be compared with."""
    for each in _earlier_runs(run)[:_MOST_TRIED] if run.info.handle else ():
        with suppress(InputError, OSError):
            if not _left_it_broken(each.path):
                return _settings_of(each.path)
    return next((each for each in reversed(baselines) if each.status == "ok" and each.settings), None)


def _earlier_runs(run: Run) -> list[RunSummary]:
    """The latest first. One that ran other parts of kubespray may not have applied its settings, and comes last."""
    stored = list_runs() if run.info.handle == run.info.id else runs_in(Path(run.info.handle).resolve().parent)
    good = [
        each
        for each in map(summarize, reversed(stored))
        if each.status == "ok"
        and (each.started or 0) < (run.started or 0)
        and same_cluster(each.info, run.info)
        and not (each.info.check_mode or _APPLIES_NO_SETTINGS.search(each.info.command))
    ]
    return sorted(good, key=lambda each: bool(each.info.tags) and set(each.info.tags) != set(run.info.tags))


def _left_it_broken(directory: Path) -> bool:
    """A clean recap can hide a cluster that is down, which the state that was fetched after it shows."""
    states = [str(path) for path in directory.glob(f"{LOGS_NAME}/*/{STATE_NAME}")]
    return bool(states) and diagnose(Extractor(load_run(states), SignatureSet(()))).cluster.is_broken


def _settings_of(directory: Path) -> Run:
    with open(directory / TRACE_NAME, encoding="utf-8", errors="replace") as trace:
        run = read_trace([trace.readline(), *(line for line in trace if line.startswith(_EVENTS))], TRACE_NAME)
    run.info.id = directory.name
    return run
