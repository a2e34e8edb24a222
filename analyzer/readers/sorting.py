"""Sorts the files into traces, installer output, pasted state, fetch manifests and what may be node logs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from ...plugins.plugin_utils.state.store import STATE_FORMAT, STATE_NAME
from ..errors import InputError
from ..inputs.decoding import BLOCK_BYTES
from ..inputs.sources import Source
from ..model.run import Installer
from ..regexes import regex
from ..store import LOGS_NAME
from .carriers import carried_text
from .installer import sniff_installer
from .job_events import JoinedFiles, awx_job, is_runners_own, runner_jobs
from .logs.components import pod_of
from .logs.hosts import host_folder
from .logs.margins import learn_margins
from .logs.parser import FileHints
from .logs.reading import hints_for
from .manifest import MANIFEST_NAME
from .pasted.found import PastedState
from .pastes import STATE_WORDS, Paste, blanked, node_log_lines, split_paste
from .settings import is_settings
from .trace.reader import is_trace

BUNDLE_INDEX_NAME = "spraylens-bundle.json"
MAX_CONSOLE_BYTES = 1 << 30
MAX_STATE_BYTES = 32 << 20
_SHORT_PASTE_BYTES = 1 << 17
_INSTALLER_WORDS = ("nodeup[", "TASK [", "PLAY ", "[preflight]", "kubeadm[", "kops[", "FAILED! ", "ERROR! ")
_BANNER = regex(r"\nTASK \[.{0,1000}\*\*\*\n")
_STATE_HEADER = regex(rf'\s*\{{\s*"format": ?"{STATE_FORMAT}"')
_KUBECTL_LIST = regex(r'[\s{"]*apiVersion"?: ?"?v1[\s",]+items"?:')
_WRAPPED_SAMPLE_LINES = 40


@dataclass(slots=True)
class InstallerOutput:
    source: Source
    installer: Installer
    paste: Paste
    files: list[Source] = field(default_factory=list)  # `source` and the others, if a job's events are in several
    joined: JoinedFiles | None = None

    @property
    def lines(self) -> list[str]:
        return self.paste.rest


@dataclass(slots=True)
class SortedSources:
    traces: list[Source] = field(default_factory=list)
    outputs: list[InstallerOutput] = field(default_factory=list)
    pastes: list[tuple[Source, Paste]] = field(default_factory=list)  # of state, without an installer's output
    manifests: list[Source] = field(default_factory=list)
    states: list[Source] = field(default_factory=list)
    settings: list[Source] = field(default_factory=list)
    bundle_indexes: list[Source] = field(default_factory=list)
    logs: list[tuple[Source, FileHints]] = field(default_factory=list)
    not_logs: list[tuple[Source, str]] = field(default_factory=list)  # with the reason


def sort_sources(sources: Sequence[Source]) -> SortedSources:
    kinds = SortedSources()
    fetched = {PurePosixPath(source.location).parent for source in sources if _is_manifest(source)}
    jobs = runner_jobs(sources)
    for source in sources:
        if jobs and is_runners_own(source, jobs):
            continue
        if reason := source.why_not_text:
            kinds.not_logs.append((source, reason))
            continue
        try:
            head = next(source.blocks(keep_timestamps=False), "")
        except InputError as error:  # its first line is past the limit, so it is hardly a log
            kinds.not_logs.append((source, str(error).removeprefix(f"{source.name} ")))
            continue
        if _is_manifest(source):
            kinds.manifests.append(source)
        elif _STATE_HEADER.match(head) or PurePosixPath(source.location).match(f"{LOGS_NAME}/*/{STATE_NAME}"):
            kinds.states.append(source)
        elif is_settings(head):
            kinds.settings.append(source)
        elif PurePosixPath(source.name).name == BUNDLE_INDEX_NAME:
            kinds.bundle_indexes.append(source)
        elif is_trace(head.partition("\n")[0]):
            kinds.traces.append(source)
        elif job := awx_job(head):
            jobs.setdefault(f"AWX {job}", []).append(source)
        else:
            _sort_text(kinds, source, head, PurePosixPath(source.location).parent in fetched)
    for files in jobs.values():
        _sort_job(kinds, files)
    return kinds


def _sort_text(kinds: SortedSources, source: Source, head: str, fetched: bool) -> None:
    # Ansible may run in a pod, but what a pod on one of the run's nodes printed is not that run.
    of_a_node = bool(pod_of(source.location) and host_folder(source) and not source.named)
    installer = None if of_a_node else _installer_in(source, head)
    if installer and source.size > MAX_CONSOLE_BYTES:
        raise InputError(f"{source.name}: installer output of more than {MAX_CONSOLE_BYTES >> 30} GB is past the limit")
    is_a_log = fetched or pod_of(source.location)
    if source.size > MAX_STATE_BYTES and _KUBECTL_LIST.match(head):
        kinds.not_logs.append((source, f"is kubectl's output of more than {MAX_STATE_BYTES >> 20} MB, the limit"))
        return
    if installer or (not is_a_log and _may_hold_state(source, head)):
        paste = split_paste(carried_text(list(source.lines(keep_timestamps=False))), source.name)
        # The words that looked like an installer's may have been an event's.
        if installer and (not paste.state or (installer := sniff_installer(paste.rest))):
            kinds.outputs.append(InstallerOutput(source, installer, paste))
            return
        if paste.state:
            kinds.pastes.append((source, paste))
            return
        if paste.state.damaged and not any(paste.node_lines):
            reason = f"has an object at line {paste.state.damaged} whose fields are not as kubectl prints them"
            kinds.not_logs.append((source, reason))
            return
    if not is_a_log and learn_margins(source):
        head = next(source.blocks(keep_timestamps=False), "")
    kinds.logs.append((source, hints_for(source, head, fetched)))


def _sort_job(kinds: SortedSources, files: list[Source]) -> None:
    if sum(source.size for source in files) > MAX_CONSOLE_BYTES:
        raise InputError(f"{files[0].name}: job events of more than {MAX_CONSOLE_BYTES >> 30} GB are past the limit")
    joined = JoinedFiles(files)
    if sniff_installer(joined.lines) == "ansible":
        paste = Paste(joined.lines, [], PastedState(files[0].name))
        kinds.outputs.append(InstallerOutput(files[0], "ansible", paste, files, joined))
    else:
        kinds.not_logs.append((files[0], "is of a job whose events show no play, task or error"))


def _may_hold_state(source: Source, head: str) -> bool:
    """Rows without a header have no word to look for, but such a paste is short."""
    if source.size <= _SHORT_PASTE_BYTES:
        return _has_other_lines(head.split("\n")[:-1]) or any(map(head.__contains__, STATE_WORDS))
    return source.size <= MAX_STATE_BYTES and any(map(head.__contains__, STATE_WORDS))


def _is_manifest(source: Source) -> bool:
    return PurePosixPath(source.location).match(f"{LOGS_NAME}/*/{MANIFEST_NAME}")


def _installer_in(source: Source, head: str) -> Installer | None:
    installer = _installer_of(head)
    if installer is None and source.size > BLOCK_BYTES and source.encoding.startswith("utf-8"):
        # In a paste it may follow a long node log.
        tail = "".join(source.blocks(source.size - BLOCK_BYTES, keep_timestamps=False))
        installer = _installer_of(tail.partition("\n")[2])
    return installer


def _installer_of(text: str) -> Installer | None:
    """Most files are a journal or a container's log, and get a quick no."""
    if _BANNER.search(text):
        return "ansible"
    lines = text.split("\n")[:-1]
    if not (any(map(text.__contains__, _INSTALLER_WORDS)) or _has_other_lines(lines)):
        return None
    lines = carried_text(lines)
    return sniff_installer(blanked(lines, node_log_lines(lines)))


def _has_other_lines(lines: list[str]) -> bool:
    sample = lines[:: len(lines) // _WRAPPED_SAMPLE_LINES + 1] + lines[-1:]
    return len(node_log_lines(sample)) < len(sample)
