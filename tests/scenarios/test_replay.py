"""Replays the lab's recordings of real kubespray runs. Needs no root."""

import gzip
import json
import re
import tarfile
from functools import cache

import pytest
from ansible_collections.spraylens.kubespray.analyzer.cli import main

from tests.lab.recordings import RECORDINGS, check_archive, console_file, run_archive
from tests.lab.scenarios import load_scenarios
from tests.lab.score import cluster_misses, misses
from tests.lab.table import VERDICTS

SCENARIOS = load_scenarios()
RECORDED = sorted(path.name for path in RECORDINGS.iterdir())
EXAMPLES = {"failed": "kubelet-bad-flag", "slow": "slow-etcd"}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    output = tmp_path_factory.mktemp("replay") / "report.json"

    @cache
    def report_on(path):
        assert main(["report", "--format", "json", "-o", str(output), str(path)]) == 0
        return json.loads(output.read_text())

    return report_on


def ran_a_task(host):
    """A trace also lists the inventory's other hosts, which a console cannot know."""
    return any(count for name, count in host.items() if name != "name")


def origin_of(report):
    origin = report["diagnosis"]["origin"]
    return origin and (origin["role"], origin["task"], sorted(origin["hosts"]))


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_scenario_is_recorded_with_its_state_and_its_check(name):
    with tarfile.open(run_archive(name)) as archive:
        assert any(member.endswith("/state.jsonl") for member in archive.getnames())
    assert check_archive(name).exists() == bool(SCENARIOS[name].releases_needed)  # a check needs a kubespray


@pytest.mark.parametrize("name", RECORDED)
def test_recording_gets_the_expected_verdict(name, report):
    assert misses(report(run_archive(name)), SCENARIOS[name].expect) == []


@pytest.mark.parametrize("name", RECORDED)
def test_cluster_is_judged_by_its_state_alone(name, report):
    assert cluster_misses(report(run_archive(name)), SCENARIOS[name].expect) == []


@pytest.mark.parametrize("name", RECORDED)
def test_console_and_trace_tell_of_the_same_run(name, report):
    traced, printed = report(run_archive(name)), report(console_file(name))
    assert printed["status"] == traced["status"]
    assert printed["hosts"] == [host for host in traced["hosts"] if ran_a_task(host)]
    assert origin_of(printed) == origin_of(traced)


@pytest.mark.parametrize(("example", "name"), EXAMPLES.items())
def test_shipped_example_gets_its_scenarios_verdict(example, name, report):
    assert misses(report(RECORDINGS.parents[1] / "examples" / example), SCENARIOS[name].expect) == []


@pytest.mark.parametrize("name", RECORDED)
def test_recording_holds_no_secret(name):
    with tarfile.open(run_archive(name)) as archive:
        texts = [archive.extractfile(member).read() for member in archive]
    console = gzip.decompress(console_file(name).read_bytes())
    for text in [*texts, console]:
        assert not re.search(rb"PRIVATE KEY-----\W+n?MI|LS0tLS1CRUdJTiBSU0Eg", text)
        assert not re.search(rb"\.[a-z0-9]{16}(?<=[ \"'][a-z0-9]{6}\.[a-z0-9]{16})[\s\"'\\]", text)
    assert not re.search(rb"(?i)(certificate-key|certificateKey:?) [0-9a-f]{64}", console)


def test_verdicts_page_has_a_row_for_each_recording():
    assert sorted(re.findall(r"^\| ([a-z-]+) \|", VERDICTS.read_text(), re.MULTILINE)) == RECORDED
