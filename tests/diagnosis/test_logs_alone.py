"""Logs without their run agree with its known outcome, or say that they do not show it."""

import pytest

from .inputs import RECORDINGS, files_of, report_on, report_on_recording, written
from .installs import Install

REFUSED = 'Failed to watch: Get "https://127.0.0.1:6443/api/v1/nodes": dial tcp 127.0.0.1:6443: connection refused'
NO_NETWORK = '"Container runtime network not ready" reason:NetworkPluginNotReady message:cni plugin not initialized'
PULL = 'msg="PullImage \\"registry.test/pause:3\\" failed" error="failed to pull and unpack image: not found"'
PULLED = 'msg="PullImage \\"registry.test/{}\\" returns image reference \\"sha256:0\\""'
ALSO_TRUE = {
    "dead-node-removed": "network-blocked",  # the other nodes' packets to the dead one are lost
    "etcd-member-moved": "network-blocked",  # and so are those to an address that is gone
}


@pytest.mark.parametrize("recording", RECORDINGS, ids=lambda path: path.name)
def test_a_recordings_logs_agree_with_its_run_or_say_that_they_do_not_show_it(recording, tmp_path):
    logs = {name: text for name, text in files_of(recording).items() if name.startswith("logs/") and text}
    logs = {name: text for name, text in logs.items() if not name.endswith("state.jsonl")}
    if not any(name.endswith(".log") for name in logs):
        pytest.skip("the run ended before a node had logged anything")
    alone, run = report_on(written(logs, tmp_path)), report_on_recording(recording)
    said, known = alone["diagnosis"], [run["diagnosis"]["category"], *(each["kind"] for each in run["findings"])]
    assert alone["cluster"]["status"] == "not checked"
    if said["category"] == "none":
        assert said["confidence"] == "low" and "does not prove health" in said["summary"]
    elif said["category"] == "unknown":
        assert "do not show" in said["summary"] or "crash-loop" in [each["kind"] for each in alone["findings"]]
        assert run["diagnosis"]["category"] != "none" or "do not show" in said["summary"]
    else:
        assert said["category"] in [*known, ALSO_TRUE.get(recording.name)]
    if recording.name in ("healthy", "upgrade", "three-control-planes"):
        assert said["category"] == "none" and alone["findings"] == []


@pytest.mark.parametrize(
    ("unit", "error", "success", "answers"),
    [
        ("kubelet", REFUSED, '"Caches populated" type="*v1.Node"', True),
        ("kubelet", REFUSED, '"Attempting to register node"', False),
        ("kubelet", NO_NETWORK, '"Fast updating node status as it just became ready"', True),
        ("containerd", PULL, PULLED.format("pause:3"), True),
        ("containerd", PULL, PULLED.format("coredns:1"), False),
    ],
)
def test_an_error_that_a_later_success_answers_is_no_cause(tmp_path, unit, error, success, answers):
    def is_blamed(second):
        install = Install(tmp_path / str(second)).log("a", unit, range(10, 100, 10), error)
        install.log("a", unit, [second], success, "I").write()
        return report_on(install.directory / "logs")["diagnosis"]["category"] != "none"

    assert (is_blamed(85), is_blamed(91)) == (True, not answers)


def test_an_error_from_before_a_restart_is_no_cause(tmp_path):
    install = Install(tmp_path).start("a", "kubelet", 0).log("a", "kubelet", range(10, 100, 10), REFUSED)
    install.start("a", "kubelet", 91).log("a", "kubelet", [92], '"Started kubelet"', "I").write()
    assert report_on(tmp_path / "logs")["diagnosis"]["category"] == "none"


@pytest.mark.parametrize(("text", "crashes"), [("sysctl config written", False), ("cp: cannot create file", True)])
def test_an_init_container_that_runs_again_has_crashed_only_if_it_complains(tmp_path, text, crashes):
    name = "logs/a/pods/kube-system_cilium-s6rpn_d3ec08f2-cf9f-e167-6c5c-e72d1280b52a/mount-cgroup/1.log"
    report = report_on(written({name: f"2026-12-29T13:13:32.099999Z stdout F {text}\n"}, tmp_path))
    assert ("crash-loop" in [each["kind"] for each in report["findings"]]) == crashes
