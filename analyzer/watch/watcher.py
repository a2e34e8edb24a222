"""Follows a trace, and looks at the nodes when a task waits or fails. docs/watching.md gives the rules."""

from __future__ import annotations

import gc
import math
import shutil
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ...plugins.module_utils.redaction.redactor import Redactor
from ..advice import tailor
from ..diagnosis import Diagnosis, diagnose
from ..errors import InputError
from ..facts.extract import Extractor
from ..fetch.fetcher import FetchOptions, FetchResult, fetch_logs
from ..fetch.recording import Recording
from ..fetch.selection import core_hosts, hosts_of, nodes_of
from ..knowledge.signatures import SignatureSet, load_signatures
from ..launch.invocation import Invocation
from ..model.run import Outcome, Run
from ..readers.load import ReadOptions, load_run
from ..render.text.layout import Terminal
from ..store import LOGS_NAME
from .notes import Alarms, note_lines
from .progress import Progress
from .waiting import Wait, find_wait, pause_after_look

POLL_SECONDS = 1.0
_MOST_HOSTS_OUT = 5
_MOST_PEERS = 5
_HOST_SECONDS = 90
# From ten logins under way, sshd on a bastion drops new ones at random (MaxStartups), the install's among them.
_LOGINS_AT_ONCE = 5
_LOOKS_IN_A_BUDGET = 8
_TRIES_FOR_A_HOST = 3
_REST_SECONDS = 120
_WIDEST = 120
# Asking again would add failed logins or sudo attempts, which can lock the account that the run is using.
_REFUSALS = ("permission denied", "password", "authentication", "host key", "ansible stopped", "no such host")
_FAILED = (Outcome.FAILED, Outcome.UNREACHABLE, Outcome.RESCUED)


class Watcher:
    def __init__(
        self,
        run_dir: Path,
        invocation: Invocation | None,
        options: FetchOptions,
        show: Callable[[list[str]], None],
        signatures: SignatureSet | None = None,
    ) -> None:
        """With no `invocation` it never connects, and goes by the trace and the logs already stored."""
        self.recording = Recording(run_dir, thin=True)
        self.progress: Progress | None = None
        self._run_dir = run_dir
        self._invocation = invocation
        self._options = options
        self._show = show
        self._signatures = load_signatures() if signatures is None else signatures
        self._terminal = Terminal(min(max(shutil.get_terminal_size().columns, 60), _WIDEST))
        self._alarms = Alarms()
        self._failures_seen: set[int] = set()
        self._misses: dict[str, int] = {}
        self._rest_until: dict[str, float] = {}
        self._told_of_trouble = False
        self._next_look = 0.0
        self._next_look_at: dict[int, float] = {}  # for each task that has had one

    def follow(self, go_on: Callable[[], bool]) -> None:
        while go_on():
            began = time.process_time()
            run = self.recording.read()
            # Rereading the counts of a huge run must not become a load of its own.
            rest = max(POLL_SECONDS, 10 * (time.process_time() - began))
            if run.tasks and time.monotonic() >= self._next_look:
                self.look_if_needed()
            time.sleep(rest)

    def look_if_needed(self) -> None:
        run = self.recording.read()
        self.progress = self.progress or Progress(self._run_dir, run)
        wait = find_wait(run, time.time(), self.progress.usual_seconds, self._failures_seen)
        if wait is None or (not wait.failed and time.monotonic() < self._next_look_at.get(wait.index, 0)):
            return
        began = time.monotonic()
        if wait.failed:
            self._failures_seen.add(wait.index)
        if wait.needs_logs:
            self._fetch(_hosts_concerned(run, wait))
        diagnosis = self._diagnose(wait)
        self.recording.read()
        now = time.time()
        # The results are those that the recording keeps up to date, so a wait that has ended meanwhile shows here.
        still = [result for result in wait.results if wait.failed or result.outcome is Outcome.RUNNING]
        if diagnosis and still and self._alarms.is_news(diagnosis, wait, now):
            self._show(note_lines(diagnosis, replace(wait, results=still), now, self._terminal))
        ended = time.monotonic()
        self._next_look = ended + pause_after_look(0, ended - began)
        self._next_look_at[wait.index] = ended + pause_after_look(wait.seconds(now), ended - began)

    def _fetch(self, hosts: list[str]) -> None:
        hosts = [host for host in hosts if time.monotonic() >= self._rest_until.get(host, 0)]
        if self._invocation is None or not hosts:
            return
        room = self._options.budget - _stored_bytes(self._run_dir)
        if room <= 0:
            self._tell_of_trouble("the budget for fetched logs is used up")
            return
        options = FetchOptions(
            budget=min(room, self._options.budget // _LOOKS_IN_A_BUDGET),
            host_seconds=min(self._options.host_seconds, _HOST_SECONDS),
            resume=True,
            in_background=True,
            forks=_LOGINS_AT_ONCE,
            probe=self._options.probe,
        )
        try:
            result = fetch_logs(self._run_dir, self._invocation, hosts, options)
        except (InputError, OSError) as error:
            self._invocation = None
            self._tell_of_trouble(f"cannot fetch logs: {error}")
            return
        self._note_troubles(result)

    def _note_troubles(self, result: FetchResult) -> None:
        """A host that refuses is never asked again. One that keeps silent is rested, since it may be rebooting."""
        self._misses.update(dict.fromkeys(result.fetched, 0))
        for host, reason in {**result.failed, **result.unprivileged}.items():
            self._misses[host] = self._misses.get(host, 0) + 1
            if host in result.unprivileged or any(word in reason.lower() for word in _REFUSALS):
                self._rest_until[host] = math.inf
            elif self._misses[host] >= _TRIES_FOR_A_HOST:
                self._rest_until[host] = time.monotonic() + _REST_SECONDS
            else:
                continue
            self._tell_of_trouble(f"cannot read the logs of {host}: {reason}")

    def _tell_of_trouble(self, trouble: str) -> None:
        if not self._told_of_trouble:
            self._told_of_trouble = True
            text = f"{trouble.rstrip('.')}. The run is not affected, and is still followed through its trace."
            self._show(self._terminal.wrap(text, len("spraylens: "), "spraylens:"))

    def _diagnose(self, wait: Wait) -> Diagnosis | None:
        gc.collect()  # the last poll's logs are held in cycles, and would otherwise lie beside this one's
        try:
            run = load_run([str(self._run_dir)], ReadOptions(thin=True))
        except (InputError, OSError):
            return None  # another fetch replaced a file meanwhile; the final report names any lasting damage
        # An earlier failure on another host would be taken for the origin, and it has had its own look.
        hosts = set(wait.hosts)
        for task in run.tasks[: wait.index]:
            task.results = [result for result in task.results if result.host in hosts or result.outcome not in _FAILED]
        if run.status == "incomplete":
            run.ended = time.time()
        analysis = diagnose(Extractor(run, self._signatures))
        tailor(run, analysis, Redactor().redact)
        diagnosis = analysis.diagnosis
        origin = diagnosis.origin
        about_this_wait = origin and wait.index in [each.index for each in (origin, *origin.retries)]
        return diagnosis if about_this_wait else None


def _hosts_concerned(run: Run, wait: Wait) -> list[str]:
    """A few of the hosts that are out, and etcd and the control plane, which every other host depends on."""
    nodes = set(nodes_of(run))
    out = [host for result in wait.results[:_MOST_HOSTS_OUT] for host in hosts_of(result) if host in nodes]
    peers = [host for host in core_hosts(run) if host in nodes and host not in out]
    return list(dict.fromkeys([*out, *peers[:_MOST_PEERS]])) if out else []


def _stored_bytes(run_dir: Path) -> int:
    return sum(path.stat().st_size for path in (run_dir / LOGS_NAME).rglob("[!.]*") if path.is_file())
