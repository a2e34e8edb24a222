import gzip
import json
import shutil
from datetime import datetime
from pathlib import Path

import pytest
from ansible_collections.spraylens.kubespray.analyzer.readers.load import load_run

from .logs import CONSOLE, KUBELET, read_folder, records, write

TRACE = Path(__file__).parents[2] / "examples" / "failed" / "trace.jsonl"


def as_journal_json(journal):
    lines = []
    for line in journal.splitlines():
        timestamp, host, sender, message = line.split(" ", 3)
        microseconds = round(datetime.strptime(timestamp, "%Y-%m-%dT%H:%M:%S.%f%z").timestamp() * 1e6)
        fields = {"_HOSTNAME": host, "SYSLOG_IDENTIFIER": sender.partition("[")[0], "MESSAGE": message}
        lines.append(json.dumps({"__REALTIME_TIMESTAMP": str(microseconds), **fields}))
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("file", "name_in_lines", "hosts"),
    [
        ("logs/node2/kubelet.log", "node1", {}),
        ("node2/kubelet.log", "renamed", {}),
        ("node2-kubelet.log", "renamed", {}),
        ("logs/journals/kubelet.log", "NODE2.example.test", {}),
        ("kubelet.log", "renamed", {"renamed": "node2"}),
        ("kubelet.log", "renamed", {"kubelet.log": "node2"}),
        ("kubelet.log", "renamed", {"": "node2"}),
    ],
)
def test_a_log_finds_its_inventory_host(tmp_path, file, name_in_lines, hosts):
    run = read_folder(tmp_path, {"console.log": CONSOLE, file: KUBELET.replace("node1", name_in_lines)}, hosts=hosts)
    assert [(stream.host, stream.file) for stream in run.streams] == [("node2", file)]


def test_a_log_of_no_inventory_host_is_kept_and_noted(tmp_path):
    run = read_folder(tmp_path, {"console.log": CONSOLE, "kubelet.log": KUBELET.replace("node1", "stranger")})
    assert run.streams[0].host == "stranger"
    assert any("stranger" in note and "--log-host" in note for note in run.notes)


def test_a_journal_saved_as_text_and_as_json_counts_once(tmp_path):
    later = KUBELET.splitlines()[-1].replace("09:00:12", "09:00:22") + "\n"
    earlier = KUBELET.splitlines()[0].replace("09:00:01", "08:59:01") + "\n"
    files = {"kubelet.json": as_journal_json(KUBELET + later), "kubelet.log": earlier + KUBELET}
    run = read_folder(tmp_path, files)
    assert [(stream.file, len(stream.lines)) for stream in run.streams] == [("kubelet.json", 1), ("kubelet.log", 7)]


def test_rotated_container_logs_are_read_once(tmp_path):
    pod = "pods/kube-system_etcd-node1_0a1b/etcd"
    old, new = "2025-03-14T08:00:00Z stderr F old\n", "2025-03-14T08:10:00Z stderr F new\n"
    rotated = f"{pod}/0.log.20250314-080500"
    files = {
        f"{pod}/0.log": new,
        rotated: old,
        f"{rotated}.gz": gzip.compress(old.encode()),
        f"{rotated}.tmp": new + new,
    }
    run = read_folder(tmp_path, files)
    assert sorted(records(run)) == [("etcd", "UNMARKED", "new"), ("etcd", "UNMARKED", "old")]
    assert {stream.host for stream in run.streams} == {"node1"}


def test_coverage_names_what_is_read_empty_cut_and_missing(tmp_path):
    files = {
        "console.log": CONSOLE,
        "logs/node1/kubelet.log": KUBELET,
        "logs/node1/etcd.log": "-- No entries --\n",
        "logs/node2/kubelet.log": "-- spraylens: 90 lines left out\n" + KUBELET,
    }
    assert [(row.host, row.source, row.state) for row in read_folder(tmp_path, files).coverage] == [
        (None, "console", "read"),
        ("node1", "etcd", "empty"),
        ("node1", "kubelet", "read"),
        ("node2", "kubelet", "truncated"),
        ("node1", "containerd", "not collected"),
        ("node2", "containerd", "not collected"),
        ("node2", "etcd", "not collected"),
    ]


def test_an_archive_of_a_run_directory_reads_as_the_directory(tmp_path):
    folder = write(tmp_path / "friday", {"console.log": CONSOLE, "logs/node1/kubelet.log": KUBELET})
    archive = shutil.make_archive(str(tmp_path / "friday"), "gztar", tmp_path, "friday")
    assert load_run([archive]) == load_run([str(folder)])


def test_a_linked_folder_is_followed_and_a_loop_is_not(tmp_path):
    elsewhere = write(tmp_path / "elsewhere", {"node1/kubelet.log": KUBELET})
    folder = write(tmp_path / "run", {"console.log": CONSOLE})
    (folder / "logs").symlink_to(elsewhere)
    (elsewhere / "again").symlink_to(elsewhere)
    (folder / "up").symlink_to(tmp_path)
    assert [stream.file for stream in load_run([str(folder)]).streams] == ["logs/node1/kubelet.log"]


def test_of_two_consoles_the_later_is_read(tmp_path):
    run = read_folder(tmp_path, {"a.log": CONSOLE, "b.log": CONSOLE.replace("Friday 14", "Thursday 13")})
    assert {task.file for task in run.tasks} == {"a.log"}
    assert any(note.startswith("b.log is also Ansible's output") for note in run.notes)


def test_a_trace_wins_over_a_console_and_names_the_run_by_its_directory(tmp_path):
    folder = write(tmp_path / "20250314-080000", {"console.log": CONSOLE})
    shutil.copy(TRACE, folder)
    run = load_run([str(folder)])
    assert (run.info.recorded, run.info.id) == (True, "20250314-080000")
    assert any(note.startswith("console.log is also") for note in run.notes)


def test_another_installers_output_counts_as_a_node_log(tmp_path):
    kubeadm = "[preflight] Running pre-flight checks\nerror execution phase preflight: port 6443 is in use\n"
    run = read_folder(tmp_path, {"console.log": CONSOLE, "logs/node1/kubeadm.log": kubeadm})
    assert run.info.installer == "ansible"
    assert [(stream.host, stream.component) for stream in run.streams] == [("node1", "kubeadm")]
