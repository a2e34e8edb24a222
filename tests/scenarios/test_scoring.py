"""The lab's own checks must be able to fail."""

import base64
import gzip
import json
import subprocess

import pytest

from tests.lab.commands import LabError
from tests.lab.footprint import changed_files
from tests.lab.health import object_troubles
from tests.lab.leaks import KINDS, search_for_secrets
from tests.lab.notes import note_misses
from tests.lab.recordings import trim_log
from tests.lab.scenarios import Expectation, load_scenarios
from tests.lab.score import cluster_misses, misses, outcome_misses, secret_misses
from tests.lab.table import last_error

KEY_BODY = "\n".join(base64.b64encode(bytes(range(start, start + 48))).decode() for start in (0, 60, 120))
KEY = f"-----BEGIN PRIVATE KEY-----\n{KEY_BODY}\n-----END PRIVATE KEY-----\n"
SIGNATURE = "Zm9vYmFy-c2lnbmF0dXJl_b2YtYS10b2tlbg"
SECRETS = dict(zip(KINDS, [{"q7w8e9r0t1y2u3i4"}, {"5a1f" * 16}, {KEY_BODY}, {SIGNATURE}], strict=True))
AS_WRITTEN = dict(zip(KINDS, ["abcdef.q7w8e9r0t1y2u3i4", "5a1f" * 16, KEY, f"eyJh.eyJi.{SIGNATURE}"], strict=True))
HEALTHY = Expectation("none", "ok", cluster="healthy")
BROKEN = Expectation("leftover-state", "ok")
EXPECTED = Expectation("dns", role="download", task="Pull", hosts=["node2"], line="lookup", unreachable=["node3"])


def right_report():
    origin = {"role": "download", "task": "Pull", "hosts": ["node2"]}
    return {
        "status": "failed",
        "diagnosis": {"category": "dns", "origin": origin, "evidence": [{"text": "lookup failed"}]},
        "findings": [],
        "coverage": [{"host": "node3", "state": "unreachable"}],
    }


def test_right_report_has_no_miss():
    assert misses(right_report(), EXPECTED) == []


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ('"failed"', '"ok"'),
        ("dns", "proxy"),
        ("download", "etcd"),
        ("Pull", "Push"),
        ("node2", "node1"),
        ("lookup", "dial"),
        ("unreachable", "read"),
    ],
)
def test_each_wrong_part_of_a_report_is_a_miss(right, wrong):
    assert len(misses(json.loads(json.dumps(right_report()).replace(right, wrong)), EXPECTED)) == 1


def test_second_fault_must_be_cited_too():
    expected = Expectation("proxy", line="proxyconnect", second={"category": "dns", "line": "lookup"})
    report = right_report()
    assert misses(report, expected) == ["nothing cites the other fault's 'proxyconnect'"]
    report["findings"] = [{"evidence": [{"text": "proxyconnect tcp"}]}]
    assert misses(report, expected) == []


def test_second_acceptable_category():
    assert misses(right_report(), Expectation("proxy", or_category="dns")) == []
    assert misses(right_report(), Expectation("proxy", or_category="cni")) == ["category is 'dns', not 'proxy'"]


def timed_log(note_at):
    lines = [
        (1, "Friday 25 December 2026  12:00:01 +0000 (0:00:00.034)       0:00:00.271 ****"),
        (50, "Friday 25 December 2026  12:00:50 +0000 (0:00:49.000)       0:00:50.000 ****"),
        (200, "Friday 25 December 2026  12:03:20 +0000 (0:02:30.000)       0:03:20.000 ****"),
        (205, "PLAY RECAP ****"),
        (206, "spraylens: fetching logs from node1"),
        (209, "  cause    coredns"),
    ]
    if note_at:
        lines += [(note_at, text) for text in ['spraylens: "Pull" waits.', "  cause    for pause:3.", "           10"]]
    return "".join(f"{at:7.1f} {text}\n" for at, text in sorted(lines, key=lambda line: line[0]))


def test_a_note_during_a_healthy_run_is_a_miss():
    assert note_misses(timed_log(70), HEALTHY) == ['false alarm during the run: "Pull" waits. cause for pause:3. 10']
    assert note_misses(timed_log(None), HEALTHY) == note_misses(timed_log(70), EXPECTED) == []


@pytest.mark.parametrize(
    ("note_at", "words", "found"),
    [
        (109, ["pause:3.10", "Pull"], []),
        (111, ["pause:3.10"], ["the note came 61 s after the task began"]),
        (202, ["pause:3.10"], ["the note came 152 s after the task began"]),
        (70, ["pause:3.10", "coredns"], ["no note names pause:3.10 and coredns"]),
        (None, ["pause"], ["no note names pause"]),
    ],
)
def test_note_must_hold_its_words_in_time(note_at, words, found):
    assert note_misses(timed_log(note_at), Expectation("image-pull", note=words)) == found


def test_error_findings_are_no_false_alarm_over_a_broken_cluster():
    report = right_report() | {"status": "ok", "findings": [{"severity": "error", "summary": "Boom"}]}
    assert misses(report, Expectation("dns", "ok")) == []


@pytest.mark.parametrize(
    ("expected", "right"),
    [
        (HEALTHY, ["healthy"]),
        (Expectation("none", "ok"), ["healthy", "not checked"]),
        (BROKEN, ["degraded", "down"]),
        (EXPECTED, ["healthy", "degraded", "down", "not checked"]),
    ],
)
def test_cluster_status_must_fit_the_scenario(expected, right):
    reports = [
        {"cluster": {"status": status, "problems": []}} for status in ("healthy", "degraded", "down", "not checked")
    ]
    assert [report["cluster"]["status"] for report in reports if not cluster_misses(report, expected)] == right


def test_problem_in_a_healthy_cluster_is_a_false_alarm():
    cluster = {"status": "healthy", "problems": [{"severity": "warning", "summary": "Boom"}]}
    assert cluster_misses({"cluster": cluster}, HEALTHY) == ["false alarm: Boom"]


def test_scenario_must_do_to_the_cluster_what_it_claims():
    working, broken = {"exit_code": 0, "troubles": []}, {"exit_code": 0, "troubles": ["node2 is off"]}
    assert outcome_misses(working, HEALTHY) == outcome_misses(broken, BROKEN) == []
    assert outcome_misses(broken, HEALTHY) == ["the lab finds that node2 is off"]
    assert outcome_misses(working, BROKEN) == ["the lab finds that the fault did not break the cluster"]


def test_labs_own_verdict_names_each_trouble():
    def item(kind, name, ready="True", version="v1.34.3", **spec):
        status = {"conditions": [{"type": "Ready", "status": ready}], "nodeInfo": {"kubeletVersion": version}}
        return {"kind": kind, "metadata": {"name": name}, "spec": spec, "status": status}

    assert object_troubles([item("Node", "a"), item("Pod", "dns")], ["a"], "1.34.3") == []
    objects = [item("Node", "a", unschedulable=True), item("Node", "b", version="v1.33.4"), item("Pod", "dns", "False")]
    troubles = ["c is not registered", "a is cordoned", "b runs v1.33.4", "dns is not ready"]
    assert object_troubles(objects, ["a", "b", "c"], "1.34.3") == troubles


def test_added_removed_and_changed_files_are_a_miss():
    changed = changed_files({"same": "1", "gone": "1", "edited": "1"}, {"same": "1", "new": "1", "edited": "2"})
    outcome = {"exit_code": 2, "changed_files": changed}
    assert outcome_misses(outcome, EXPECTED) == ["fetching changed 3 files: edited, gone, new"]


def test_healthy_run_may_have_no_error_and_must_name_its_slow_host():
    report = right_report() | {"status": "ok", "findings": [{"severity": "error", "summary": "Boom", "hosts": []}]}
    found = misses(report, Expectation("none", "ok", or_category="dns", slow_host="node3"))
    assert found == ["false alarm: Boom", "no finding singles out node3"]


@pytest.mark.parametrize("padding", ["", "x", "xx"])
@pytest.mark.parametrize("encode", [bytes, base64.b64encode, lambda text: json.dumps(text.decode()).encode()])
@pytest.mark.parametrize(("kind", "text"), AS_WRITTEN.items())
def test_secret_is_found_in_any_form(tmp_path, kind, text, encode, padding):
    (tmp_path / "a.log.gz").write_bytes(gzip.compress(encode(f"{padding}{text} and more".encode())))
    assert search_for_secrets(SECRETS, tmp_path)["leaks"] == [f"a.log.gz holds a {kind}"]


def test_search_covers_state_files_and_fails_when_it_had_nothing_to_search(tmp_path):
    assert secret_misses(search_for_secrets(SECRETS, tmp_path)) == ["the run had no state file to search"]
    state = tmp_path / "logs/node1/state.jsonl"
    state.parent.mkdir(parents=True)
    state.write_text("abcdef.[redacted]")
    assert secret_misses(search_for_secrets(SECRETS, tmp_path)) == []
    search = search_for_secrets(SECRETS | {"private key": set()}, tmp_path)
    assert secret_misses(search) == ["the nodes had no private key to search for"]
    state.write_text(json.dumps({"key": KEY}))
    assert secret_misses(search_for_secrets(SECRETS, tmp_path)) == ["logs/node1/state.jsonl holds a private key"]


def test_trimming_drops_only_repeated_flag_lists():
    start = 'I1 flags.go:64] FLAG: --v="2"\nE1 run.go:72] "command failed"\n'
    assert trim_log(start * 2) == start + 'E1 run.go:72] "command failed"\n'


def test_last_error_passes_over_ignored_failures():
    console = (
        'fatal: [a]: FAILED! => {"msg": "non-zero return code", "rc": 124}\n'
        'fatal: [a]: FAILED! => {"msg": "harmless"}\n...ignoring\n'
    )
    assert last_error(console) == "non-zero return code (rc 124)"


def test_misspelt_scenario_key_is_named(tmp_path):
    (tmp_path / "own.yml").write_text("mine: {fault: x, snapshto: etcd, expect: {category: dns}}")
    with pytest.raises(LabError, match=r"own\.yml: mine: .*snapshto"):
        load_scenarios(tmp_path)


def test_every_script_in_the_matrix_is_valid_shell():
    scenarios = load_scenarios().values()
    remedies = [scenario.remedy for scenario in scenarios if scenario.remedy]
    scripts = [script for scenario in scenarios for script in scenario.inject]
    for script in scripts + [script for remedy in remedies for script in remedy.undo + remedy.checks]:
        parsed = subprocess.run(["bash", "-n", "-c", script.run], capture_output=True, text=True, check=False)
        assert (parsed.returncode, parsed.stderr) == (0, ""), script.run
