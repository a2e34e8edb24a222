"""The lab follows a report as it is printed."""

import json
from types import SimpleNamespace

import pytest

from tests.diagnosis.inputs import RECORDINGS, TESTS, report_on, report_on_recording
from tests.lab import playbook, remedy
from tests.lab.commands import LabError
from tests.lab.sandbox import Job
from tests.lab.scenarios import Remedy, Script, load_scenarios

SCENARIOS = load_scenarios()
REMEDIED = {name: each for name, each in SCENARIOS.items() if each.remedy}


def test_remedies_cover_the_kinds_of_failure():
    assert len(REMEDIED) >= 20
    assert len({each.expect.category for each in REMEDIED.values()}) >= 12
    assert {each.expect.status for each in REMEDIED.values()} == {"ok", "failed"}
    assert {each.playbook for each in REMEDIED.values()} >= {"cluster.yml", "upgrade-cluster.yml"}


@pytest.mark.parametrize(
    "recording", [each for each in RECORDINGS if each.name in REMEDIED], ids=lambda path: path.name
)
def test_a_recorded_report_leads_to_its_remedy_and_can_be_followed(recording):
    report = report_on_recording(recording)
    assert remedy.advice_misses(report, REMEDIED[recording.name].remedy) == []
    assert all(remedy.script_of(step).hosts for step in report["recovery"]["steps"])


@pytest.mark.parametrize(
    "archive", sorted(TESTS.glob("recordings/*/remedied.tar.gz")), ids=lambda path: path.parent.name
)
def test_the_run_that_followed_a_report_leaves_nothing_to_recover(archive):
    report = report_on(archive)
    leaves_a_cluster = SCENARIOS[archive.parent.name].playbook != "reset.yml"
    status = "healthy" if leaves_a_cluster else "not checked"
    assert (report["status"], report["cluster"]["status"], report["recovery"]) == ("ok", status, None)


def test_a_step_gives_its_hosts_and_command():
    step = "DESTROYS DATA: On node1, node2 and node3, run `kubeadm reset -f` as root. It deletes `this`."
    assert remedy.script_of(step) == Script(["node1", "node2", "node3"], "kubeadm reset -f")
    assert remedy.script_of("On the controller, run `cd /x && y`, since z.") == Script(["controller"], "cd /x && y")


@pytest.mark.parametrize("step", ["If node1 is new, run `x` there.", "On the first control plane node, run `x`."])
def test_a_step_that_takes_a_person_is_a_miss(step):
    with pytest.raises(LabError, match="as printed"):
        remedy.script_of(step)


def test_a_run_that_is_to_be_remedied_has_the_tags_of_a_whole_cluster():
    assert SCENARIOS["units-read-only"].to_the_end().tags == SCENARIOS["kubelet-bad-flag"].selected_tags
    assert SCENARIOS["drain-blocked"].to_the_end().tags == ["pre-upgrade", "post-upgrade"]
    assert SCENARIOS["ssh-key-refused"].to_the_end().tags == []


@pytest.mark.parametrize(
    ("exit_code", "status", "left"),
    [
        (0, "healthy", []),
        (2, "healthy", ["the report's command exited with 2"]),
        (0, "degraded", ["the second report calls the cluster degraded"]),
    ],
)
def test_the_fault_is_undone_then_the_steps_and_the_command_run(tmp_path, monkeypatch, exit_code, status, left):
    done = tmp_path / "done"
    recovery = {
        "steps": [f"On the controller, run `echo step >> {done}`."],
        "command": f"echo command >> {done}; exit {exit_code}",
    }
    report = {"diagnosis": {"next_steps": ["Mend it."]}, "recovery": recovery, "cluster": {"status": status}}
    monkeypatch.setattr(remedy, "_report", lambda job: report)
    monkeypatch.setattr(remedy, "cluster_troubles", lambda nodes, version: [])
    monkeypatch.setattr(playbook, "prepare", lambda job: job.output.mkdir())
    monkeypatch.setattr(remedy, "STEADY_SECONDS", 0)
    monkeypatch.setattr(playbook, "fetch", lambda job: None)
    monkeypatch.setattr(playbook, "HOME", tmp_path)
    job = Job(SCENARIOS["kubelet-bad-flag"], SimpleNamespace(), tmp_path / "ansible-playbook", tmp_path)
    undo = Remedy("mend", [Script(["controller"], f"echo undo >> {done}")])
    assert remedy.follow_report(job, {}, undo, "1.34") == left
    assert done.read_text().split() == ["undo", "step", "command"]
    assert json.loads((tmp_path / "remedy/followed.json").read_text()) == report
