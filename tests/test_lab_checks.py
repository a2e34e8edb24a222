"""The lab's own checks must be able to fail."""

import base64
import gzip
import json

import pytest

from tests.lab.commands import LabError
from tests.lab.leaks import KINDS, search_for_secrets
from tests.lab.recordings import trim_log
from tests.lab.scenarios import Expectation, load_scenarios
from tests.lab.score import misses, note_misses, secret_misses
from tests.lab.table import last_error

KEY_BODY = "\n".join(base64.b64encode(bytes(range(start, start + 48))).decode() for start in (0, 60, 120))
KEY = f"-----BEGIN PRIVATE KEY-----\n{KEY_BODY}\n-----END PRIVATE KEY-----\n"
SECRETS = {"bootstrap token": {"q7w8e9r0t1y2u3i4"}, "certificate key": {"5a1f" * 16}, "private key": {KEY_BODY}}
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


def test_a_note_during_a_healthy_run_is_a_miss():
    ending = "spraylens: fetching logs from node1\nspraylens: fetched 1 host\n"
    noted = f'spraylens: "etcd : Start" has been waiting\n{ending}'
    healthy = Expectation("none", "ok")
    assert note_misses(noted, healthy) == ['false alarm during the run: "etcd : Start" has been waiting']
    assert note_misses(ending, healthy) == note_misses(noted, EXPECTED) == []


def test_healthy_run_may_have_no_error_and_must_name_its_slow_host():
    report = right_report() | {"status": "ok", "findings": [{"severity": "error", "summary": "Boom", "hosts": []}]}
    found = misses(report, Expectation("dns", status="ok", slow_host="node3"))
    assert found == ["false alarm: Boom", "no finding singles out node3"]


@pytest.mark.parametrize("padding", ["", "x", "xx"])
@pytest.mark.parametrize("encode", [bytes, base64.b64encode, lambda text: json.dumps(text.decode()).encode()])
@pytest.mark.parametrize(("kind", "text"), list(zip(KINDS, ["abcdef.q7w8e9r0t1y2u3i4", "5a1f" * 16, KEY], strict=True)))
def test_secret_is_found_in_any_form(tmp_path, kind, text, encode, padding):
    (tmp_path / "a.log.gz").write_bytes(gzip.compress(encode(f"{padding}{text} and more".encode())))
    assert secret_misses(search_for_secrets(SECRETS, tmp_path)) == [f"a.log.gz holds a {kind}"]


def test_search_fails_when_it_had_nothing_to_look_for(tmp_path):
    (tmp_path / "trace.jsonl").write_text("abcdef.[redacted]")
    assert secret_misses(search_for_secrets(SECRETS, tmp_path)) == []
    search = search_for_secrets(SECRETS | {"private key": set()}, tmp_path)
    assert secret_misses(search) == ["the nodes had no private key to search for"]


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
