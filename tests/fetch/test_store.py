"""Merging, redaction, hostile names and the manifest."""

import json
import multiprocessing
import stat
from pathlib import Path

import pytest
from ansible_collections.spraylens.kubespray.analyzer.errors import InputError
from ansible_collections.spraylens.kubespray.analyzer.readers.manifest import read_manifest
from ansible_collections.spraylens.kubespray.plugins.module_utils.logs.source import GAP_LINE
from ansible_collections.spraylens.kubespray.plugins.plugin_utils.logs.merge import merge_logs
from ansible_collections.spraylens.kubespray.plugins.plugin_utils.logs.store import HostLogs, NewerManifestError
from ansible_collections.spraylens.kubespray.plugins.plugin_utils.node_clock import measure_clock
from hypothesis import given, settings
from hypothesis import strategies as st

NOW = 1700000000


def log(*items):
    """A number is the line logged at that second, and "." is a gap."""
    return "".join(
        GAP_LINE + "\n" if item == "." else f"2023-11-14T22:00:{item:02}.000000+0000 n u[1]: line {item}\n"
        for item in items
    )


def answer(*sources):
    return {"sources": [{"name": "u", "file": file, "problem": "", "text": text} for file, text in sources]}


def manifest_of(logs):
    return read_manifest((logs.directory / "manifest.json").read_text(), "manifest.json")


@pytest.mark.parametrize(
    ("stored", "fetched", "merged"),
    [
        ((1, 2, 3), (2, 3, 4), (1, 2, 3, 4)),
        ((3, 4), (1, 2), (1, 2, 3, 4)),
        ((1, 2), (), (1, 2)),
        ((1, 2, 2), (2, 2, 2, 3), (1, 2, 2, 2, 3)),
        ((1, ".", 4), (1, 2, 3, 4), (1, 2, 3, 4)),
        ((1, 2, 3, 4), (1, ".", 4, 5), (1, 2, 3, 4, 5)),
        ((1, ".", 5), (4, 5), (1, ".", 4, 5)),
        ((1, 2), (1, 2, ".", 9), (1, 2, ".", 9)),
        ((1, 2, 3), (1, ".", 9), (1, 2, 3, ".", 9)),
        ((8, 9, 1, 2), (9, 1, 2, 3), (8, 9, 1, 2, 3)),  # the clock was set back
    ],
)
def test_merging(stored, fetched, merged):
    assert merge_logs(log(*stored), log(*fetched), NOW) == log(*merged)


@settings(max_examples=100, deadline=None)
@given(st.lists(st.sets(st.integers(0, 20)), max_size=4))
def test_any_fetches_give_each_line_once(fetches):
    stored = ""
    for fetch in fetches:
        stored = merge_logs(stored, log(*sorted(fetch)), NOW)
    assert stored == log(*sorted(set().union(*fetches)))


def test_a_change_of_time_zone_makes_no_duplicates():
    shifted = log(1, 2).replace("T22", "T23").replace("+0000", "+0100")
    assert merge_logs(log(1), shifted, NOW) == log(1) + shifted.splitlines(keepends=True)[1]


def test_continuation_lines_and_without_timestamp_files_merge():
    assert merge_logs(log(2) + "  more\n", log(1, 2) + "  more\n" + log(3), NOW) == log(1, 2) + "  more\n" + log(3)
    assert merge_logs("a\nb\n", "b\nc\n", NOW) == "a\nb\nc\n"


def test_a_log_that_the_node_has_deleted_stays_stored_and_listed(tmp_path):
    logs = HostLogs(tmp_path, "node1")
    logs.store(answer(("pods/p/c/0.log", log(1)), ("u.log", log(1))), {})
    logs.store(answer(("u.log", "")), {})
    logs.record_attempt("unreachable", "No route to host")
    assert (logs.directory / "pods/p/c/0.log").read_text() == (logs.directory / "u.log").read_text() == log(1)
    assert [(row.file, row.state) for row in manifest_of(logs).coverage] == [
        ("logs/node1/pods/p/c/0.log", "read"),
        ("logs/node1/u.log", "read"),
        (None, "unreachable"),
    ]


def test_stored_logs_are_redacted_private_and_safe_to_cat(tmp_path):
    logs = HostLogs(tmp_path, "node1")
    logs.store(answer(("pods/p/c/0.log", "join --token abcdef.0123456789abcdef \x1b[31mred\x1b]0;title\x07\r\n")), {})
    logs.record_attempt("unreachable", "ssh said password=hunter2hunter2")
    text = (logs.directory / "pods/p/c/0.log").read_text()
    assert text.endswith(" red\\x1b]0;title\\x07\\r\n") and "0123456789abcdef" not in text
    assert "hunter2" not in (logs.directory / "manifest.json").read_text()
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.rglob("*")} == {0o600, 0o700}


HOSTILE = ["..", ".", "", "../../x.log", "/etc/x.log", "pods/../../../x.log", "manifest.json", ".lock", "a\0b\n.log"]
HOSTILE += ["é" * 300, "pods/" + "d/" * 3000 + "x", "\udcff", "pods", "pods/a", "pods/a/b"]


def test_no_name_writes_outside_the_hosts_directory(tmp_path):
    run = tmp_path / "a" / "b" / "run"
    run.mkdir(parents=True)
    directories = set()
    for host in HOSTILE:
        logs = HostLogs(run, host)
        logs.store(answer(*((file, log(1)) for file in HOSTILE)), {})
        assert logs.directory.parent == run / "logs" and logs.directory.name not in (".", "..")
        manifest = manifest_of(logs)
        assert manifest.host == host
        assert all((run / row.file).read_text() == log(1) for row in manifest.coverage if row.file)
        directories.add(logs.directory)
    assert len(directories) == len(HOSTILE)
    assert all(directories & set(path.resolve().parents) for path in tmp_path.rglob("*") if path.is_file())


def store_line(run, number):
    HostLogs(run, "node1").store(answer(("u.log", log(number))), {})


def test_fetches_at_once_lose_no_line(tmp_path):
    with multiprocessing.get_context("fork").Pool(6) as pool:
        pool.starmap(store_line, [(tmp_path, number) for number in range(60)], chunksize=1)
    assert (tmp_path / "logs/node1/u.log").read_text() == log(*range(60))


def test_manifest_version_1_stays_readable():
    manifest = read_manifest((Path(__file__).parent / "manifest-v1.json").read_text(), "manifest.json")
    assert (manifest.host, manifest.time_zone, manifest.utc_offset) == ("node1", "Asia/Kolkata", 19800)
    assert (manifest.clock_offset, manifest.clock_uncertainty, manifest.addresses) == (-2.5, 0.004, ("10.0.0.11",))
    assert [(row.source, row.state, row.file, row.lines) for row in manifest.coverage] == [
        ("kubelet", "truncated", "logs/node1/kubelet.log", 900),
        ("kernel", "empty", None, 0),
    ]


def test_a_newer_manifest_is_neither_misread_nor_overwritten(tmp_path):
    logs = HostLogs(tmp_path, "node1")
    logs.record_attempt("unreachable", "down")
    path = logs.directory / "manifest.json"
    assert path.read_text().startswith('{"format_version": 1,\n')
    path.write_text(json.dumps({"format_version": 2}))
    with pytest.raises(NewerManifestError):
        logs.record_attempt("unreachable", "down")
    with pytest.raises(InputError, match="version 2 needs a newer spraylens"):
        manifest_of(logs)


@pytest.mark.parametrize(
    "text",
    ["", "[]", "[" * 100_000, '{"format_version": 1, "host": "a", "sources": [], "clock": {"offset_s": NaN}}'],
    ids=["empty", "list", "deep", "nan"],
)
def test_a_damaged_manifest_is_named(text):
    with pytest.raises(InputError, match=r"^m\.json: not a manifest"):
        read_manifest(text, "m.json")


def test_the_shortest_round_trip_sets_the_clock(monkeypatch):
    times = iter([0, 4, 10, 10.2, 20, 21, 30, 31, 40, 41])
    answers = iter(f"motd\nspraylens-clock={at}.100000000\n" for at in (103, 110, 120, 130, 140))
    with monkeypatch.context() as patch:
        patch.setattr("time.time", lambda: next(times))
        reading = measure_clock(lambda: next(answers))
    assert reading == pytest.approx((100, 0.1))


def test_a_clock_without_fractions_is_less_certain_and_no_clock_is_none():
    assert measure_clock(lambda: "spraylens-clock=1700000000.%N").uncertainty >= 0.5
    assert measure_clock(lambda: "date: not found") is None
