"""The plan before a recorded run, against what the nodes had before and after it."""

import json

import pytest
from ansible_collections.spraylens.kubespray.analyzer.cli import main

from tests.diagnosis.inputs import TESTS, files_of
from tests.rules.recorded import saved_check, unpacked

HOSTS = ("node1", "node2", "node3")


def records(files, kind):
    lines = ((host, json.loads(line)) for host in HOSTS for line in files[f"logs/{host}/state.jsonl"].splitlines())
    return [(host, each) for host, each in lines if each.get("kind") == kind]


def in_use(files):
    """kubeadm is a tool, and nothing that runs."""
    found = {(host, each["component"], each["name"]): each.get("value") for host, each in records(files, "setting")}
    for host, each in records(files, "version"):
        found[host, each["program"], "version"] = each["program"] != "kubeadm" and each["version"]
    for host, each in records(files, "static_pod"):
        found[host, each["name"], "version"] = each["image"].rpartition(":v")[2]
    return found


@pytest.mark.parametrize(("name", "count"), [("upgrade", 6), ("second-run", 0)])
def test_the_plan_lists_exactly_what_then_changed(name, count, tmp_path, capsys):
    recording = TESTS / "recordings" / name
    assert main(["check", "--format=json", f"--load={saved_check(recording, tmp_path)}"]) == 0
    plan = json.loads(capsys.readouterr().out)["plan"]
    listed = {
        (host, each["component"], each["name"], each["old"], each["new"])
        for each in plan["will_change"]
        for host in each["hosts"]
    }
    earlier, later = unpacked(recording / "check.tar.gz"), files_of(recording)
    before, after = in_use(earlier), in_use(later)
    changed = {(*key, before.get(key), after.get(key)) for key in before | after if before.get(key) != after.get(key)}
    assert (listed, len(listed), plan["not_applied"]) == (changed, count, [])
    proxies = [
        {each["name"] for _, each in records(files, "pod") if each.get("workload") == "kube-proxy"}
        for files in (earlier, later)
    ]
    assert ("kube-proxy" in plan["restarts"]) == proxies[0].isdisjoint(proxies[1])
