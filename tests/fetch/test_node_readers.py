"""The code that runs on a node, against real journal files read by the real journalctl."""

import gzip
import json
import os
import shutil
import subprocess
import time

import pytest
from ansible_collections.spraylens.kubespray.plugins.module_utils.logs import journal as log_journal
from ansible_collections.spraylens.kubespray.plugins.module_utils.logs.files import read_plain, read_pods
from ansible_collections.spraylens.kubespray.plugins.module_utils.logs.source import GAP, MAX_LINE_BYTES, Request
from ansible_collections.spraylens.kubespray.plugins.module_utils.logs.timestamps import timestamp_of
from ansible_collections.spraylens.kubespray.plugins.module_utils.node_identity import addresses, time_zone_name
from ansible_collections.spraylens.kubespray.plugins.modules.node_logs import PODS, read_units

from tests.fetch import nodes
from tests.fetch.nodes import cri_line, kernel_line, systemd_line, unit_line, write_file, write_journal, write_pod_log

T = 1700000000  # 2023-11-14 22:13:20 UTC


@pytest.fixture(autouse=True)
def indian_time(monkeypatch):
    monkeypatch.setenv("TZ", "IST-5:30")
    time.tzset()
    log_journal._local_time.cache_clear()
    yield
    monkeypatch.undo()
    time.tzset()


def request(root, reach_back=True, max_bytes=2**22, seconds=120):
    return Request(str(root), T, T + 100, reach_back, max_bytes, seconds)


def units(root, added=(), **options):
    sources, absent = read_units(shutil.which("journalctl"), request(root, **options), list(added))
    return {source.name: source for source in sources}, absent


def last_words(source):
    return ["GAP" if record is GAP else record.text.decode().split()[-1] for record in source.records]


def test_a_unit_is_written_exactly_as_journalctl_prints_it(tmp_path):
    write_journal(
        tmp_path,
        [
            systemd_line(T + 1.000001, "kubelet", "Started kubelet.service."),
            unit_line(T + 2.5, "kubelet", 'E1115 03:43:22.5 700 run.go:72] "failed" err=<\n\tfirst\n >'),
            unit_line(T + 3, "kubelet", "long " * 2000 + "naïve"),
            unit_line(T + 4, "sshd", "not asked for"),
        ],
    )
    printed = subprocess.run(
        ["journalctl", f"--root={tmp_path}", "-q", "--all", "-u", "kubelet", "-o", "short-iso-precise"],
        capture_output=True,
        check=True,
        env={**os.environ, "LC_ALL": "C.UTF-8"},
    ).stdout
    ours = b"".join(record.text + b"\n" for record in units(tmp_path)[0]["kubelet"].records)
    assert ours.startswith(b"2023-11-15T03:43:21.000001+0530 node1 systemd[1]: Started")
    # journalctl expands tabs, and from systemd 255 writes the zone with a colon.
    assert ours.replace(b"\t", b" " * 8) == printed.replace(b"+05:30", b"+0530").replace(b"\t", b" " * 8)


def test_odd_journal_fields_are_read(tmp_path):
    messages = [b"bad \xff byte", ["one", "two"], "x" * 200_000]
    write_journal(tmp_path, [unit_line(T + at, "kubelet", message) for at, message in enumerate(messages)])
    binary, repeated, long = (record.text for record in units(tmp_path)[0]["kubelet"].records)
    assert binary.endswith("bad \ufffd byte".encode())
    assert repeated.split()[-2:] == [b"one", b"two"]
    assert len(long) <= MAX_LINE_BYTES and long.endswith(b"[spraylens: line cut]")


def test_the_window_reaches_back_to_the_last_start_only(tmp_path):
    write_journal(
        tmp_path,
        [
            systemd_line(T - 9000, "etcd", "older", MESSAGE_ID=nodes.STARTED),
            systemd_line(T - 5000, "etcd", "starting", MESSAGE_ID=nodes.STARTING),
            unit_line(T - 4999, "etcd", "member-added"),
            systemd_line(T - 4998, "etcd", "started", MESSAGE_ID=nodes.STARTED),
            *(unit_line(T - 4000 + n, "etcd", "chatter") for n in range(400)),
            unit_line(T + 5, "etcd", "inside"),
            unit_line(T + 101, "etcd", "after"),
        ],
    )
    assert last_words(units(tmp_path)[0]["etcd"]) == [
        *("starting", "member-added", "started"),
        *["chatter"] * 297,
        *("GAP", "inside"),
    ]
    assert last_words(units(tmp_path, reach_back=False)[0]["etcd"]) == ["inside"]


def test_the_kernel_is_read_across_a_reboot(tmp_path):
    write_journal(tmp_path, [kernel_line(T + 1, "before", PRIORITY=3), kernel_line(T + 2, "after", _BOOT_ID="c" * 32)])
    kernel = units(tmp_path)[0]["kernel"]
    assert last_words(kernel) == ["before", "after"]
    assert [record.urgent for record in kernel.records] == [True, False]


def test_silent_absent_and_added_units_are_told_apart(tmp_path):
    write_journal(tmp_path, [unit_line(T - 500, "containerd", "old"), unit_line(T + 1, "haproxy", "up")])
    sources, absent = units(tmp_path, ["haproxy.service", "--vacuum-time=1s"])
    assert last_words(sources["haproxy"]) == ["up"]
    for silent in ("containerd", "kubelet", "--vacuum-time=1s"):
        assert (sources[silent].records, sources[silent].problem) == ([], "")
    assert absent == ["etcd", "etcd-events", "crio", "docker", "cri-dockerd"]


def test_a_journalctl_that_hangs_still_gives_the_start_and_the_end(tmp_path):
    write_journal(tmp_path, [unit_line(T + n, "kubelet", f"line{n}") for n in range(5)])
    stalling = write_file(
        tmp_path,
        "journalctl",
        '#!/bin/sh\ncase "$*" in *--lines*) exec journalctl "$@";; esac\njournalctl "$@" | head -n 1\nexec sleep 60\n',
    )
    stalling.chmod(0o755)
    journal = log_journal.Journal(str(stalling), request(tmp_path, seconds=6))
    assert journal.open()
    source = journal.read("kubelet")
    assert last_words(source) == ["line0", "GAP", "line1", "line2", "line3", "line4"]
    assert "was stopped" in source.problem


def test_without_a_journal_plain_files_are_read(tmp_path):
    klog = "I1115 03:{}.000000 7 a.go:1] {}\n"
    for file in (
        write_file(tmp_path, "var/log/kubelet.log.1.gz", gzip.compress(klog.format("43:21", "rotated").encode())),
        write_file(tmp_path, "var/log/kubelet.log", klog.format("43:30", "in") + " more\n" + klog.format("50:00", "x")),
        write_file(
            tmp_path,
            "var/log/syslog",
            "Nov 15 03:43:30 node1 etcd[5]: wanted\nNov 15 03:43:31 node1 sshd[6]: private\n"
            "Nov 15 03:43:32 node1 systemd[1]: etcd.service: exited\n",
        ),
    ):
        os.utime(file, (T + 500, T + 500))
    sources = units(tmp_path)[0]
    assert {name: (source.file, last_words(source)) for name, source in sources.items()} == {
        "kubelet": ("files/var/log/kubelet.log", ["rotated", "in", "more"]),
        "syslog": ("files/var/log/syslog", ["wanted", "exited"]),
    }


def test_a_node_with_no_logs_says_so(tmp_path):
    assert units(tmp_path)[0]["kubelet"].problem == "the node has no journal"


def test_pod_logs_include_rotations_and_earlier_starts(tmp_path):
    write_pod_log(tmp_path, "0.log", [(T + 1, "first-start")])
    directory = write_pod_log(tmp_path, "1.log", [(T + 5, "live"), (T + 200, "late")]).parent
    write_file(directory, "1.log.20231114-221322.gz", gzip.compress(cri_line(T + 2, "oldest").encode()))
    write_file(directory, "1.log.20231114-221322", cri_line(T + 2, "twin"))
    write_file(directory, "1.log.20231114-221324.tmp", cri_line(T + 3, "temporary"))
    write_file(directory, "1.log.20231114-221324", cri_line(T + 4, "rotated") + cri_line(T + 4, "torn")[:-3])
    write_pod_log(tmp_path, "0.log", [(T + 1, "theirs")], pod="shop_kube-apiserver-lookalike_1", container="web")
    assert {source.file: last_words(source) for source in read_pods(request(tmp_path), PODS)} == {
        f"pods/{nodes.APISERVER}/kube-apiserver/0.log": ["first-start"],
        f"pods/{nodes.APISERVER}/kube-apiserver/1.log": ["oldest", "rotated", "live"],
    }


def test_dockers_linked_json_logs_are_read(tmp_path):
    line = json.dumps({"log": 'quoted "time":"1999-01-01T00:00:00Z"\n', "time": "2023-11-14T22:13:25.1Z"})
    link = write_pod_log(tmp_path, "0.log", [])
    link.unlink()
    link.symlink_to(write_file(tmp_path, "var/lib/docker/c-json.log", line + "\n"))
    [source] = read_pods(request(tmp_path), PODS)
    assert [record.text.decode() for record in source.records] == [line]


def test_a_crash_loop_that_outlived_the_run_gives_its_next_start(tmp_path):
    write_pod_log(tmp_path, "41.log", [(T + 7200, "unknown-flag")])
    assert [last_words(source) for source in read_pods(request(tmp_path), PODS)] == [["unknown-flag"]]


def test_pipes_links_and_broken_archives_neither_hang_nor_leak(tmp_path):
    directory = write_pod_log(tmp_path, "3.log", [(T + 1, "fine")]).parent
    os.mkfifo(directory / "0.log")
    (directory / "1.log").symlink_to(write_file(tmp_path, "etc/passwords", "root:hash\n"))
    write_file(directory, "2.log.20231114-221322.gz", gzip.compress(b"x" * 999)[:15])
    sources = list(read_pods(request(tmp_path), PODS))
    assert [(source.file[-5:], last_words(source), bool(source.problem)) for source in sources] == [
        ("0.log", [], True),
        ("2.log", [], True),
        ("3.log", ["fine"], False),
    ]


def test_out_of_time_a_file_still_gives_its_end(tmp_path):
    write_pod_log(tmp_path, "0.log", [(T + n / 1000, f"line{n}") for n in range(20_000)])
    [source] = read_pods(request(tmp_path, seconds=0), PODS)
    words = last_words(source)
    assert (words[0], words[1000], words[-1]) == ("line0", "GAP", "line19999")
    assert "no time" in source.problem


def test_a_file_without_timestamps_is_read_whole_and_a_huge_line_is_cut(tmp_path):
    write_file(tmp_path, "opt/app.log", "one\n" + "x" * 3_000_000 + "\nthree")
    [source] = read_plain(request(tmp_path), "/opt/*.log")
    assert last_words(source) == ["one", "cut]", "three"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("2023-11-14T22:13:20.5Z stdout F x", T + 0.5),
        ("2023-11-14T14:13:20-08:00 host x", T),
        ('time="2023-11-15T03:43:20+05:30" level=info', T),
        ("2023/11/15 03:43:20 [error] nginx", T),
        ('{"level":"warn","ts":"2023-11-15T03:43:20.000+0530"}', T),
        ("Nov 15 03:43:20 node1 x", T),
        ("E1215 03:43:20.000000 1 a.go:1] last December", T - 335 * 86400),
        ("2023-13-45T00:00:00Z nonsense", None),
        ("Error: unknown flag", None),
    ],
)
def test_timestamps(line, expected):
    assert timestamp_of(line.encode(), T + 60) == expected


def test_zone_and_addresses(tmp_path, monkeypatch):
    monkeypatch.delenv("TZ")
    write_file(
        tmp_path,
        "proc/net/fib_trie",
        "  |-- 10.0.0.0\n     /24 link UNICAST\n  |-- 10.0.0.7\n     /32 host LOCAL\n"
        "  |-- 10.233.0.1\n     /32 host LOCAL\n  |-- 127.0.0.1\n     /32 host LOCAL\n",
    )
    write_file(tmp_path, "proc/net/if_inet6", f"fd00{'0' * 27}7 02 40 00 80 eth0\nfe80{'0' * 27}1 02 40 20 80 eth0\n")
    (tmp_path / "etc").mkdir()
    (tmp_path / "etc/localtime").symlink_to("../usr/share/zoneinfo/Asia/Kolkata")
    assert addresses(str(tmp_path)) == ["10.0.0.7", "fd00::7"]
    assert time_zone_name(str(tmp_path)) == "Asia/Kolkata"
