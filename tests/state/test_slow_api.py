"""An API server whose etcd is slow."""

import pytest
from ansible_collections.spraylens.kubespray.plugins.module_utils.state import admission, cluster
from ansible_collections.spraylens.kubespray.plugins.module_utils.state.kubectl import Kubectl
from ansible_collections.spraylens.kubespray.plugins.module_utils.state.node import Node, Output

READY = Output(0, "ok", "")
ETCD_FAILS = Output(1, "", 'Error from server (InternalError): "[+]ping ok\\n[-]etcd failed: reason withheld"')
FORBIDDEN = 'Error from server (Forbidden): pods "spraylens-dry-run" is forbidden: '


def answering(monkeypatch, *answers):
    left = list(answers)
    monkeypatch.setattr(Node, "run", lambda *_: left.pop(0) if left[1:] else left[0])
    monkeypatch.setattr(cluster.time, "sleep", lambda _: None)
    return Kubectl(Node(), 1000)


@pytest.mark.parametrize(("failures", "ready"), [(0, True), (2, True), (3, False)])
def test_the_api_is_unready_after_three_failed_checks(failures, ready, monkeypatch):
    found = cluster._readiness(answering(monkeypatch, *[ETCD_FAILS] * failures, READY))
    assert (found["answered"], found["ready"]) == (True, ready)


@pytest.mark.parametrize(
    ("reason", "kind"),
    [
        ("the server was unable to return a response in the time allotted, but may still be processing", "gap"),
        ('violates PodSecurity "restricted:latest": host namespaces', "dry_run"),
    ],
)
def test_a_dry_run_that_times_out_is_no_refusal(reason, kind, monkeypatch):
    found = admission.dry_runs(answering(monkeypatch, Output(1, "", FORBIDDEN + reason)), None)
    assert [each["kind"] for each in found] == [kind, kind]
