"""The summary says what the input shows, and the next step is one that the user can take."""

import json
import shutil
import tarfile

import pytest
from ansible_collections.spraylens.kubespray.analyzer.analyze import analyze
from ansible_collections.spraylens.kubespray.analyzer.cli import main
from ansible_collections.spraylens.kubespray.analyzer.readers.load import load_run

from tests.lab.recordings import console_file, run_archive

from .installs import Install, failed_init

THROUGHOUT = range(30, 310, 10)
RUN_ID = "20250304-100000-ab12"
EXPIRED = (
    "x509: certificate has expired or is not yet valid: current time 2025-03-04T10:00:00Z is after 2025-01-02T00:00:00Z"
)


def report_on(*paths):
    return analyze(load_run([str(path) for path in paths]))


def unpacked(scenario, directory, logs=True):
    with tarfile.open(run_archive(scenario)) as archive:
        for member in archive:
            if member.isfile() and (logs or member.name.endswith("trace.jsonl")):
                path = directory / member.name
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("wb") as file:
                    shutil.copyfileobj(archive.extractfile(member), file)
    return directory


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        ("node-lost", "node3 answered earlier in this run"),
        ("certificate-expired", "the certificate /etc/ssl/etcd/ssl/node-node1.pem expired on 20"),
        ("two-faults", "/usr/local/bin/containerd cannot be executed on node2"),
        ("download-missing", "It was fetching runc"),
        ("etcd-too-old", "needs etcd 3.5.24 or later, and the cluster has 3.5.16"),
        ("stray-proxy", "proxy.conf on node1 gives the kubelet the proxy http://10.77.0.1:3128"),
        ("as-collection", "PodSecurityPolicy"),
    ],
)
def test_the_summary_holds_the_facts_of_the_run(scenario, words):
    assert words in report_on(run_archive(scenario))["diagnosis"]["summary"]


def test_the_wrong_clock_is_named_and_not_the_host_that_complains():
    run = load_run([str(run_archive("clock-ahead"))])
    run.streams = [stream for stream in run.streams if stream.host != "node1"]
    diagnosis = analyze(run)["diagnosis"]
    assert diagnosis["evidence"][0]["host"] != "node1"
    assert "The clock of node1 is 10m 00s ahead" in diagnosis["summary"]


def test_a_host_that_lags_in_downloads_is_told_to_check_its_link():
    (finding,) = [each for each in report_on(run_archive("slow-link"))["findings"] if each["kind"] == "straggler"]
    assert "slow link" in finding["summary"]
    assert "On node3, time a download" in finding["next_steps"][0]


def test_a_killed_kubeadm_is_told_by_the_check_that_it_never_finished():
    diagnosis = report_on(console_file("apiserver-bad-arg"))["diagnosis"]
    assert "ran out of time while it waited for kube-apiserver" in diagnosis["summary"]
    assert "Checking kube-apiserver" in diagnosis["evidence"][0]["text"]
    assert "/var/log/pods/*kube-apiserver*" in diagnosis["next_steps"][0]


def test_the_timeout_of_a_killed_kubeadm_cites_the_same_check(capsys):
    assert main(["report", "-v", str(console_file("apiserver-bad-arg"))]) == 0
    after_the_finding = capsys.readouterr().out.partition("until it timed")[2]
    assert "Checking kube-apiserver" in after_the_finding.partition("Next:")[0]


def test_a_lost_host_is_no_straggler_and_a_failed_wait_is_not_slow():
    assert "straggler" not in [each["kind"] for each in report_on(run_archive("node-lost"))["findings"]]
    assert [role["name"] for role in report_on(run_archive("smoke"))["roles"] if role["slow"]] == []


def test_a_run_of_no_task_is_not_called_an_install(tmp_path):
    console = tmp_path / "console.log"
    console.write_text(f"PLAY [Install] {'*' * 60}\nskipping: no hosts matched\n\nPLAY RECAP {'*' * 60}\n\n")
    diagnosis = report_on(console)["diagnosis"]
    assert (diagnosis["confidence"], "nothing was installed" in diagnosis["summary"]) == ("low", True)


def test_a_run_in_check_mode_is_not_called_an_install(tmp_path):
    run = load_run([Install(tmp_path).task("etcd : Start", 5).write()])
    run.info.check_mode = True
    assert "check mode" in analyze(run)["diagnosis"]["summary"]


def test_an_expired_registry_certificate_is_not_kubeadms_to_renew(tmp_path):
    error = f'failed to do request: Head "https://images.example.test/v2/pause/manifests/3.10": {EXPIRED}'
    diagnosis = Install(tmp_path).task("download : Pull", 5, {"a": error}).report()["diagnosis"]
    assert "images.example.test" in diagnosis["summary"]
    assert "kubeadm" not in " ".join(diagnosis["next_steps"])


def test_the_fetch_command_names_the_run_as_fetch_will_find_it(tmp_path, monkeypatch):
    monkeypatch.setenv("SPRAYLENS_RUNS_DIR", str(tmp_path / "runs"))
    monkeypatch.chdir(tmp_path)
    stored = report_on(unpacked("kubelet-bad-flag", tmp_path / "runs" / RUN_ID, logs=False))
    copied = report_on(unpacked("kubelet-bad-flag", tmp_path / "my copy", logs=False))
    assert f"`spraylens fetch {RUN_ID}`" in stored["diagnosis"]["next_steps"][0]
    assert "`spraylens fetch './my copy'`" in copied["diagnosis"]["next_steps"][0]
    assert (stored["run"]["id"], copied["run"]["id"]) == (RUN_ID, "")


def test_a_trace_named_alone_points_to_the_logs_beside_it(tmp_path):
    directory = unpacked("smoke", tmp_path)
    assert any("beside the trace" in note for note in report_on(directory / "trace.jsonl")["notes"])
    assert not any("beside the trace" in note for note in report_on(directory)["notes"])


def test_a_log_that_is_here_is_not_asked_for_again(tmp_path):
    install = failed_init(tmp_path).log("a", "kubelet", THROUGHOUT, "all is well", level="I")
    steps = " ".join(install.report()["diagnosis"]["next_steps"])
    assert "journalctl -u kubelet" not in steps
    assert steps


def test_a_failed_health_check_asks_for_the_log_of_what_it_checked():
    diagnosis = report_on(console_file("smoke"))["diagnosis"]
    assert "the log of the kubelet" in diagnosis["summary"]
    assert "journalctl -u kubelet" in diagnosis["next_steps"][0]


def test_a_worker_is_not_asked_for_the_api_servers_log(tmp_path):
    refused = 'Get "https://10.0.0.1:6443/version": dial tcp 10.0.0.1:6443: connect: connection refused'
    install = Install(tmp_path).task("kubernetes/control-plane : Probe", 5, {"a": "not yet"}, "ignored")
    steps = install.task("kubernetes/kubeadm : Join", 60, {"b": refused}).report()["diagnosis"]["next_steps"]
    assert [step[:5] for step in steps if "*kube-apiserver*" in step] == ["On a,"]


def test_logs_of_another_day_are_pointed_out(tmp_path):
    report = failed_init(tmp_path).log("a", "kubelet", [90_000], "all is well", level="I").report()
    assert any("begin over an hour after the run" in note for note in report["notes"])


def test_a_wait_for_pods_is_explained_by_another_nodes_kubelet(tmp_path):
    sandbox = '"Failed to create sandbox for pod" err="plugin type=\\"calico\\" failed (add): no lease"'
    install = Install(tmp_path).task("kubernetes/node : Start", 60)
    install.task("kubernetes-apps/web : Wait for rollout", 240, {"a": "error: timed out waiting for the condition"})
    diagnosis = install.log("b", "kubelet", THROUGHOUT, sandbox).report()["diagnosis"]
    assert (diagnosis["category"], diagnosis["evidence"][0]["host"]) == ("cni", "b")


def test_a_healthy_runtime_log_alone_has_no_cause(tmp_path):
    directory = unpacked("healthy", tmp_path)
    assert report_on(*sorted(directory.glob("logs/*/containerd.log")))["diagnosis"]["category"] == "none"


def test_diff_says_first_that_the_new_run_failed(capsys):
    assert main(["diff", "--format", "json", str(run_archive("healthy")), str(run_archive("disk-full"))]) == 0
    assert json.loads(capsys.readouterr().out)["comparison"]["summary"].startswith("The new run failed")


def test_the_output_files_suffix_picks_the_format(tmp_path, capsys):
    assert main(["report", str(run_archive("smoke")), "-o", str(tmp_path / "r.html")]) == 0
    assert (tmp_path / "r.html").read_text().lower().startswith("<!doctype html>")
    assert main(["bundle", str(run_archive("smoke")), "-o", str(tmp_path / "r.zip")]) == 2
    assert ".tar.gz" in capsys.readouterr().err
