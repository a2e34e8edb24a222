"""Boots the real lab, so it needs root and runs only when SPRAYLENS_TEST_LAB is set."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.lab.cache import DEFAULT_CACHE
from tests.lab.cgroups import own_cgroups
from tests.lab.sandbox import REPOSITORY

pytestmark = pytest.mark.skipif(not os.environ.get("SPRAYLENS_TEST_LAB"), reason="SPRAYLENS_TEST_LAB is not set")


def machine_state():
    links = subprocess.check_output(["ip", "-brief", "link"])
    return links, Path("/proc/self/mounts").read_text(), Path("/proc/sys/kernel/hostname").read_text()


def scratch_of(lab):
    sandbox = subprocess.check_output(["pgrep", "--parent", str(lab.pid)], text=True).strip()
    return Path(Path(f"/proc/{sandbox}/cmdline").read_text().split("\0")[-2])


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM], ids=["Ctrl-C", "SIGTERM"])
def test_interrupted_lab_leaves_nothing_behind(interrupt, tmp_path):
    before = machine_state()
    command = [sys.executable, "-m", "tests.lab", "run", "smoke", "--output", tmp_path]
    with subprocess.Popen(command, cwd=REPOSITORY, stderr=subprocess.PIPE, text=True, start_new_session=True) as lab:
        assert any("three nodes are up" in line for line in lab.stderr)
        scratch = scratch_of(lab)
        groups = [parent / scratch.name for parent in own_cgroups()]
        processes = {pid for file in groups[0].rglob("cgroup.procs") for pid in file.read_text().split()}
        state_while_up = machine_state()
        os.killpg(lab.pid, interrupt)
        assert lab.wait() == 130

    assert scratch.parent == DEFAULT_CACHE / "scratch"
    assert len(processes) > 10
    assert state_while_up == before == machine_state()
    assert [path for path in [scratch, *groups] if path.exists()] == []
    assert [pid for pid in processes if is_running(pid)] == []


def test_scenario_is_stopped_at_its_time_limit(tmp_path):
    (tmp_path / "own.yml").write_text(
        "stuck: {fault: x, playbook: smoke.yml, time_limit: 10, expect: {category: none},"
        " inject: [{hosts: [controller], run: sleep infinity}]}"
    )
    command = [sys.executable, "-m", "tests.lab", "run", "stuck", "--matrix", tmp_path, "--output", tmp_path]
    lab = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True, check=False)
    assert (lab.returncode, lab.stdout) == (1, "stuck: stuck was stopped at its time limit of 10 s\n0 of 1 right\n")


def is_running(pid):
    """A process that has ended has no command line, even before its parent has reaped it."""
    try:
        return bool(Path(f"/proc/{pid}/cmdline").read_bytes())
    except OSError:
        return False
