"""The console and the trace of one real kubespray run in the lab tell the same story."""

import gzip
import tarfile
from collections import Counter
from dataclasses import astuple

import pytest
from ansible_collections.spraylens.kubespray.analyzer.analyze import analyze
from ansible_collections.spraylens.kubespray.analyzer.readers.trace.reader import read_trace

from .reading import HERE, read

MARGIN_SECONDS = 0.5
MARGIN_SHARE = 0.02


@pytest.fixture(scope="module", params=["swap-on", "kubelet-bad-flag"])
def runs(request):
    recording = HERE.parent / "recordings" / request.param
    with tarfile.open(recording / "run.tar.gz") as archive:
        trace = archive.extractfile("trace.jsonl").read().decode()
    console = gzip.decompress((recording / "console.log.gz").read_bytes()).decode()
    return read_trace(trace.splitlines(keepends=True), "trace.jsonl"), read(console)


def story(run):
    report = analyze(run)
    origin = report["diagnosis"]["origin"]
    failures = [
        (task.label, result.host, result.outcome, len(result.attempts), result.error.rc)
        for task in run.tasks
        for result in task.results
        if result.outcome.value in ("failed", "rescued", "ignored")
    ]
    counts = sorted(astuple(host)[:8] for host in run.hosts.values())
    return report["status"], (origin["role"], origin["task"], origin["hosts"]), counts, sorted(failures, key=str)


def role_seconds(run):
    """A console does not say which role a task that every host skipped was in, and adds to a rescued task the
    seconds in which spraylens saved the logs before kubespray's reset."""
    seconds = Counter()
    for task in run.tasks:
        if task.role and any(result.outcome.value not in ("skipped", "rescued") for result in task.results):
            seconds[task.role] += task.duration
    return seconds


def test_same_status_origin_counts_and_failures(runs):
    trace, console = runs
    assert story(console) == story(trace)
    assert console.status == "failed"


def test_role_times_agree(runs):
    trace, console = map(role_seconds, runs)
    assert len(trace) >= 4
    assert console.keys() == trace.keys()
    for role, seconds in trace.items():
        assert abs(console[role] - seconds) <= MARGIN_SECONDS + MARGIN_SHARE * seconds, role
