import json
import os
from zoneinfo import ZoneInfo

from ansible_collections.spraylens.kubespray.analyzer.readers.load import load_run

from .logs import CONSOLE, read_file, read_folder, times, utc, write


def kubelet(*timestamps):
    return "".join(f"{timestamp} node1 kubelet[7]: line {number}\n" for number, timestamp in enumerate(timestamps))


def containerd(*timestamps):
    return "".join(f'{outer} node1 containerd[5]: time="{inner}" level=info msg="x"\n' for outer, inner in timestamps)


def test_a_zoned_timestamp_on_the_same_host_gives_year_and_zone(tmp_path):
    files = {"a": kubelet("Mar 14 01:30:00"), "b": containerd(("Mar 14 01:29:00", "2021-03-13T19:59:00.4Z"))}
    run = read_folder(tmp_path, files)
    assert times(run) == ["2021-03-13 20:00:00"]
    assert all(stream.times_trusted for stream in run.streams)
    assert any("UTC+05:30" in note for note in run.notes)
    assert any("2021" in note for note in run.notes)


def test_the_runs_window_gives_year_and_zone(tmp_path):
    for timestamp in ("Mar 14 09:00:20", "Mar 14 08:00:20"):  # the controller's zone, and UTC
        run = read_folder(tmp_path, {"console": CONSOLE, "a": kubelet(timestamp)})
        assert times(run) == ["2025-03-14 08:00:20"]
        assert run.streams[0].times_trusted


def test_a_zone_that_only_fits_is_marked_as_a_guess(tmp_path):
    run = read_folder(tmp_path, {"console": CONSOLE, "a": kubelet("Mar 14 16:00:20")})
    assert times(run) == ["2025-03-14 08:00:20"]
    assert not run.streams[0].times_trusted


def test_a_commands_own_time_gives_the_zone(tmp_path):
    console = CONSOLE.replace(
        '"msg"', '"start": "2025-03-14 16:00:10.5", "end": "2025-03-14 16:00:59.5", "rc": 1, "msg"'
    )
    run = read_folder(tmp_path, {"console": console, "a": kubelet("Mar 14 12:10:00")})
    assert times(run) == ["2025-03-14 04:10:00"]
    assert run.streams[0].times_trusted


def test_an_excerpt_from_another_day_is_kept_and_not_trusted(tmp_path):
    run = read_folder(tmp_path, {"console": CONSOLE, "a": kubelet("Mar 20 10:00:00")})
    assert times(run) == ["2025-03-20 09:00:00"]
    assert not run.streams[0].times_trusted
    assert any("no zone makes them overlap" in note for note in run.notes)


def test_a_container_on_utc_beside_a_node_on_local_time(tmp_path):
    apiserver = "I0314 08:00:30.000000 1 options.go:2] external host was not specified\n"
    files = {"console": CONSOLE, "logs/node1/a": kubelet("2025-03-14T13:30:20+0530"), "logs/node1/b": apiserver}
    assert times(read_folder(tmp_path, files), "kube-apiserver") == ["2025-03-14 08:00:30"]


def test_kubeadm_shares_its_nodes_year_and_zone(tmp_path):
    kubeadm = """\
[init] Using Kubernetes version: v1.34.3
[preflight] Running pre-flight checks
I0314 16:00:00.000000 9 checks.go:561] validating Kubernetes and kubeadm version
I0314 16:00:01.000000 9 checks.go:166] validating if the firewall is enabled and active
I0314 16:00:02.000000 9 checks.go:201] validating availability of port 6443
I0314 16:00:30.000000 9 checks.go:102] validating the container runtime
error execution phase preflight: [preflight] Some fatal errors occurred:
"""
    run = read_folder(tmp_path, {"console": kubeadm, "a": kubelet("2023-03-14T16:00:20+0800")})
    assert utc(run.started) == "2023-03-14 08:00:00"


def test_new_year(tmp_path):
    log = kubelet("Dec 31 23:59:58", "Jan  1 00:00:02")
    assert times(read_file(tmp_path, log, year=2023)) == ["2023-12-31 23:59:58", "2024-01-01 00:00:02"]
    dated = containerd(("Jan  1 00:00:09", "2022-01-01T00:00:09Z"))
    assert times(read_file(tmp_path, log + dated)) == ["2021-12-31 23:59:58", "2022-01-01 00:00:02"]


def test_without_evidence_the_year_is_the_latest_before_the_file_was_saved(tmp_path):
    path = write(tmp_path, {"a": kubelet("Nov 20 10:00:00"), "b": kubelet("Feb 29 10:00:00")})
    for name, expected in (("a", "2024-11-20 10:00:00"), ("b", "2024-02-29 10:00:00")):
        os.utime(path / name, (1741939200, 1741939200))  # March 2025
        assert times(load_run([str(path / name)])) == [expected]


def test_clocks_going_back_in_a_named_zone(tmp_path):
    log = kubelet("Oct 26 02:58:00", "Oct 26 02:01:00", "Oct 26 02:59:00", "Oct 26 03:01:00")
    run = read_file(tmp_path, log, year=2025, zones={"": ZoneInfo("Europe/Berlin")})
    assert [time[11:] for time in times(run)] == ["00:58:00", "01:01:00", "01:59:00", "02:01:00"]


def test_clocks_going_forward_as_the_hosts_other_timestamps_show(tmp_path):
    shown = containerd(("Mar 30 01:50:00", "2025-03-30T00:50:00Z"), ("Mar 30 03:10:00", "2025-03-30T01:10:00Z"))
    run = read_file(tmp_path, shown + kubelet("Mar 30 01:59:00", "Mar 30 03:01:00"))
    assert times(run) == ["2025-03-30 00:59:00", "2025-03-30 01:01:00"]


def test_the_clock_offset_that_a_fetch_measured_is_taken_out(tmp_path):
    manifest = {"format_version": 1, "host": "node1", "clock": {"offset_s": 300, "uncertainty_s": 0.01}, "sources": []}
    files = {
        "logs/node1/manifest.json": json.dumps(manifest),
        "logs/node1/kubelet.log": kubelet("2025-03-14T08:05:20+0000"),
    }
    run = read_folder(tmp_path, files)
    assert times(run) == ["2025-03-14 08:00:20"]
    assert run.hosts["node1"].clock_offset == 300
