"""Varies every recording in ways that must not change the answer, and in ways that must."""

import random
import re
from datetime import datetime, timedelta, timezone
from functools import cache

import pytest
from ansible_collections.spraylens.kubespray.analyzer.knowledge.signatures import catalogue

from .inputs import RECORDINGS, TESTS, files_of, report_on, report_on_recording, signatures, without_state, written

each_recording = pytest.mark.parametrize("recording", RECORDINGS, ids=lambda path: path.name)
CONFIDENCE = {"low": 0, "medium": 1, "high": 2}
TIMESTAMP = re.compile(r"^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(\.\d+)([+-]\d\d):?(\d\d)(?= \S+ \S+\[\d+\]: )", re.MULTILINE)
COMPLAINT = re.compile(r'\]: (?:[EW]\d{4} |\{"level":"warn"|time="[^"]+" level=(?:warn|error))')


def answer(report, names=None):
    diagnosis, origin = report["diagnosis"], report["diagnosis"]["origin"] or {}
    hosts = sorted((names or {}).get(host, host) for host in origin.get("hosts", ()))
    return report["status"], diagnosis["category"], origin.get("task"), hosts


def everywhere(files, pattern, replacement):
    return {re.sub(pattern, replacement, name): re.sub(pattern, replacement, text) for name, text in files.items()}


def in_another_zone(text, minutes):
    def restamp(found):
        moment = datetime.fromisoformat(f"{found[1]}{found[3]}:{found[4]}")
        moment = moment.astimezone(timezone(timedelta(minutes=minutes)))
        return f"{moment:%Y-%m-%dT%H:%M:%S}{found[2]}{moment:%z}"

    return TIMESTAMP.sub(restamp, text)


@each_recording
def test_names_addresses_zones_and_the_order_of_files_do_not_matter(recording, tmp_path):
    chance = random.Random(recording.name)
    names = dict(zip(("node1", "node2", "node3"), chance.sample(["zulu", "k8s-07", "etcd", "m.lan"], 3), strict=True))
    files = everywhere(files_of(recording), r"node[123]", lambda found: names[found[0]])
    files = everywhere(files, r"10\.77\.0\.", f"172.{chance.randrange(16, 32)}.{chance.randrange(256)}.")
    zone = chance.choice([-600, -210, 60, 345, 780])
    order = chance.sample(sorted(files), len(files))
    report = report_on(written({name: in_another_zone(files[name], zone) for name in order}, tmp_path))
    original = report_on_recording(recording)
    assert answer(report) == answer(original, names)
    assert report["diagnosis"]["confidence"] == original["diagnosis"]["confidence"]


@cache
def healthy_complaints(log):
    lines = files_of(TESTS / "recordings" / "healthy")[f"logs/node1/{log}"].splitlines()
    return [line.split("]: ", 1)[1] for line in lines if COMPLAINT.search(line) and "command failed" not in line]


def with_noise(text, complaints, chance):
    """Each goes between two routine lines of the program, under the first one's timestamp."""
    lines = text.splitlines()
    calm = [bool(TIMESTAMP.match(line)) and not COMPLAINT.search(line) and " systemd[" not in line for line in lines]
    gaps = [number for number in range(1, len(lines) - 5) if all(calm[number - 1 : number + 5])]
    for number in sorted(chance.sample(gaps, min(len(gaps), 15 * bool(complaints))), reverse=True):
        lines.insert(number, f"{lines[number - 1].split(']: ', 1)[0]}]: {chance.choice(complaints)}")
    return "\n".join(lines) + "\n"


@each_recording
def test_ipv6_and_a_healthy_runs_noise_do_not_matter(recording, tmp_path):
    chance = random.Random(recording.name)
    files = files_of(recording)
    for name, text in files.items():
        if (log := name.rpartition("/")[2]) in ("kubelet.log", "etcd.log", "containerd.log"):
            files[name] = with_noise(text, healthy_complaints(log), chance)
    files = everywhere(files, r"10\.77\.0\.(\d+)(?=:\d)", r"[fd00:77::\1]")
    files = everywhere(files, r"10\.77\.0\.(\d+)", r"fd00:77::\1")
    assert answer(report_on(written(files, tmp_path))) == answer(report_on_recording(recording))


def deciding_line(recording):
    diagnosis = report_on_recording(recording)["diagnosis"]
    if not diagnosis["signature"] or not diagnosis["evidence"][0]["file"].endswith(".log"):
        pytest.skip("no node log decides it")
    return diagnosis, diagnosis["evidence"][0]


def rests_on_the_task(diagnosis):
    return diagnosis["evidence"][0]["file"] == "trace.jsonl" if diagnosis["evidence"] else False


def assert_is_less_sure(before, after, recording):
    """Or else the task's own error states the cause, or that of the recording's other fault."""
    causes = {before["category"], *(finding["kind"] for finding in report_on_recording(recording)["findings"])}
    if rests_on_the_task(after) and after["category"] in causes:
        return
    if after["category"] == "none":
        assert after["confidence"] != "high"
    else:
        assert after["confidence"] == "low" or CONFIDENCE[after["confidence"]] < CONFIDENCE[before["confidence"]]


@each_recording
def test_without_the_node_logs_confidence_falls(recording, tmp_path):
    before, _ = deciding_line(recording)
    files = {name: text for name, text in without_state(recording).items() if not name.startswith("logs/")}
    assert_is_less_sure(before, report_on(written(files, tmp_path))["diagnosis"], recording)


def assert_claim_is_dropped_or_shown_elsewhere(before, after, recording):
    if after["signature"] == before["signature"]:
        first = after["evidence"][0]
        meanings = signatures().match(first["component"] or "task", first["focus"] or first["text"])
        by_a_rule = not catalogue()[after["signature"]].pattern if after["signature"] in catalogue() else True
        assert by_a_rule or after["signature"] in [each.signature.id for each in meanings] or rests_on_the_task(after)
    else:
        causes = {before["category"], *(finding["kind"] for finding in report_on_recording(recording)["findings"])}
        assert after["confidence"] != "high" or after["category"] in causes


@each_recording
def test_without_the_deciding_log_it_is_asked_for_or_another_shows_the_cause(recording, tmp_path):
    before, line = deciding_line(recording)
    files = {name: text for name, text in without_state(recording).items() if f"/{line['component']}" not in name}
    after = report_on(written(files, tmp_path))["diagnosis"]
    assert_claim_is_dropped_or_shown_elsewhere(before, after, recording)
    if after["category"] == "unknown":
        assert re.search(r"journalctl|/var/log/pods|spraylens (fetch|logs)", " ".join(after["next_steps"]))


@each_recording
def test_without_the_deciding_line_its_cause_is_no_longer_claimed(recording, tmp_path):
    before, line = deciding_line(recording)
    words = set(re.findall(r"[A-Za-z]{3,}", line["focus"] or line["text"]))
    files = without_state(recording)
    for name in [name for name in files if name.endswith(".log")]:
        kept = [each for each in files[name].splitlines() if not all(word in each for word in words)]
        files[name] = "\n".join(kept) + "\n"
    assert_claim_is_dropped_or_shown_elsewhere(before, report_on(written(files, tmp_path))["diagnosis"], recording)
