"""Rules whose fault no recording has, on real output that is changed as the fault would change it."""

# ruff: noqa: E501

import http.server
import os
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path

import pytest
from ansible_collections.spraylens.kubespray.analyzer.check import run_checks
from ansible_collections.spraylens.kubespray.analyzer.commands.earlier_release import earlier_release
from ansible_collections.spraylens.kubespray.analyzer.readers.state.collected import read_collected

from tests.check.controller_only import UBUNTU, save_checks
from tests.diagnosis.inputs import TESTS, console, files_of, report_on, written

from .recorded import CONTROLLER_STATE, changed, unpacked

ANSIBLE_PLAYBOOK = Path(sys.executable).with_name("ansible-playbook")
NODE2, COREDNS = {"name": "node2"}, {"name": "coredns"}
NO_NETWORK = "container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:Network plugin returns error: cni plugin not initialized"
NO_PROBES = [(f"pod_probe@node{number}", {}, None) for number in (1, 2, 3)]
UPGRADE = ("proposal", {}, {"playbook": "upgrade_cluster"})
REFUSED = 'pods "kube-proxy-probe" is forbidden: exceeded quota: system'

# Each has the rule, the problem, and the changes to the state after the recording `healthy`.
AFTER_A_RUN = [
    ("system_pod_is_not_ready", "pod-cannot-pull", [("pod", {"workload": "coredns", "node": "node2"}, {"phase": "Pending", "ready": False, "reason": "ImagePullBackOff"})]),
    ("workload_lacks_pods", "workload-without-pods", [("pod", {"workload": "coredns"}, None), ("workload", COREDNS, {"ready": 0})]),
    ("node_lacks_its_network_pod", "node-without-network-pod", [("pod", {"workload": "pod-network", "node": "node2"}, None), ("kube_node", NODE2, {"network_pods": []})]),
    ("node_lacks_a_pod_network", "node-without-network", [("kube_node", NODE2, {"ready": False, "reason": "KubeletNotReady", "message": NO_NETWORK})]),
    ("part_of_the_cluster_is_gone", "control-plane-pod-missing", [("pod", {"name": "kube-scheduler-node1"}, None)]),
    ("node_does_not_forward", "forwarding-is-off", [("sysctl@node2", {"name": "net.ipv4.ip_forward"}, {"value": "0"})]),
    ("inventory_doubles_a_node_name", "node-name-shared", [("expected_node", {"inventory_host": "node3"}, NODE2), ("kube_node", {"name": "node3"}, None)]),
    ("pod_network_fails_its_probes", "dns-answers-with-an-error", [("pod_probe@node2", {"purpose": "dns"}, {"outcome": "dns-error", "failures": 6, "detail": "SERVFAIL"})]),
    ("control_plane_has_two_cas", "second-ca", [("api@node2", None, {"answered": True, "ready": True}), ("authority@node2", {}, {"fingerprint": "3d1f6b0a77c2e945", "spki_hashes": ["61c4e0b2a9d7f813"], "created": 4_000_000_000})]),
    ("certificate_lacks_the_service_address", "service-address-not-covered", [("service", {"purpose": "api"}, {"addresses": ["10.96.0.1"]})]),
    ("etcd_is_two_clusters", "etcd-cluster-id-mismatch", [("etcd_health@node3", {}, {"cluster_id": "5f0c2a7d91be3e44"})]),
    ("etcd_members_differ_from_the_inventory", "etcd-member-is-a-stranger", [("etcd_member", None, {"id": "8e9e05c52164694d", "name": "etcd4", "peer_urls": ["https://10.77.0.14:2380"], "answered": False})]),
    ("webhook_fails_closed", "webhook-is-down", [("dry_run", {}, {"outcome": "webhook-failed", "by": "validate.policy.lab.test"})]),
    ("system_pod_is_refused", "quota-refuses-pods", [("dry_run", {}, {"outcome": "quota", "by": "system", "detail": REFUSED})]),
]  # fmt: skip

# The changes to what `check` saved of an installed cluster.
BEFORE_A_CHANGE = [
    ("playbook_leaves_the_manifests", "manifests-are-not-rewritten", [("setting", {"component": "kube-apiserver", "name": "--service-node-port-range"}, {"value": "30000-31000"})]),
    ("range_would_change", "range-cannot-change", [("intent", {}, {"service_subnet": "10.96.0.0/18"})]),
    ("network_plugin_would_change", "network-plugin-cannot-change", [("network_plugin", {}, {"name": "calico-node"}), ("intent", {}, {"network_plugin": "cilium"})]),
    ("etcd_would_be_deployed_otherwise", "etcd-deployment-cannot-change", [("intent", {}, {"etcd_deployment_type": "kubeadm"})]),
    ("etcd_member_would_move", "etcd-member-moved", [("expected_member", {"inventory_host": "node1"}, {"address": "10.77.0.21", "own_address": "10.77.0.21"})]),
    ("new_node_is_listed_first", "new-node-is-first", [("inventory_host", {"name": "node1"}, {"leads": ["etcd"]}), ("inventory_host", NODE2, {"roles": ["control_plane", "etcd", "kubernetes"], "leads": ["control_plane"]})]),
    ("quota_is_used_up", "quota-is-used-up", [("quota", None, {"namespace": "kube-system", "name": "system", "limits": ["configmaps=9/9"]})]),
    ("version_step_is_wrong", "version-skips", [UPGRADE, ("kube_node", {}, {"version": "1.32.8"})]),
    ("release_is_skipped", "release-is-skipped", [UPGRADE, ("kube_node", {}, {"version": "1.30.4"})]),
    ("default_has_changed", "default-has-changed", [UPGRADE, ("kube_node", {}, {"version": "1.30.4"})]),
    ("cpu_manager_has_another_checkpoint", "kubelet-checkpoint", [("setting", {"component": "kubelet", "name": "cpu_manager_state"}, {"value": "none", "path": "/var/lib/kubelet/cpu_manager_state"}), ("desired_settings", {"component": "kubelet"}, {"values": ["cpuManagerPolicy=static"], "left_out": False})]),
    ("secrets_are_encrypted_otherwise", "encryption-would-end", [("setting", {"component": "kube-apiserver", "name": "encryption provider"}, {"value": "secretbox"}), ("variable", {"name": "kube_encrypt_secret_data"}, {"value": "False"})]),
    ("drain_ends_before_the_grace_period", "drain-shorter-than-grace", [UPGRADE, ("variable", {"name": "drain_timeout"}, {"value": "60s"}), ("variable", {"name": "drain_grace_period"}, {"value": "300"})]),
    ("kubeadms_test_job_has_no_node", "test-pod-has-no-node", [UPGRADE, ("kube_node", {}, {"taints": ["dedicated"]})]),
    ("no_host_is_a_worker", "kube-node-is-empty", [("proposal", {}, {"groups": ["all", "etcd", "kube_control_plane", "kube_nodes"]})]),
]  # fmt: skip

# The variables of an inventory that the controller's part of `check` then really reads.
INVENTORIES = [
    ("assert_would_fail", "settings-fail-check", "container_manager: Docker"),
    ("value_would_not_work", "setting-bad-value", "node_eviction: {memory.available: 500MB}"),
    ("runtime_would_refuse_its_file", "setting-bad-syntax", "node_runtime_extra: '[plugins'"),
    ("setting_has_no_effect", "setting-overridden-by-a-role", "tool_checksums: {}"),
    ("more_is_reserved_than_the_node_has", "kubelet-reservation", "node_memory_reserved: 512Gi"),
    ("version_has_no_checksum", "checksum-is-missing", "tool_version: 9.9.9"),
    ("variable_looks_misspelt", "variable-is-unread", "node_baner: a"),
    ("variable_is_never_read", "variables-are-never-read", "node_gone: 5"),
    ("name_has_been_removed", "name-is-gone", "kube_master_cpu_reserved: 900m"),
    ("settings_meet_a_known_issue", "in-tree-cloud-provider-removed", "cloud_provider: aws"),
]

# Lines of the lab's, from CoreDNS with a timeout in the place of a refusal, and from a `kubectl apply`.
NO_ANSWER = "E1229 23:17:55.009174       1 reflector.go:138] pkg/mod/k8s.io/client-go@v0.21.1/tools/cache/reflector.go:167: Failed to watch *v1.Service: failed to list *v1.Service: Get https://10.233.0.1:443/api/v1/services?resourceVersion=1455: dial tcp 10.233.0.1:443: i/o timeout\n"
NO_WEBHOOK = 'for: "STDIN": error when patching "STDIN": Internal error occurred: failed calling webhook "validate.policy.lab.test": failed to call webhook: Post "https://policy-svc.policy.svc:443/validate?timeout=5s": dial tcp 10.233.1.198:443: connect: connection refused'


def with_one_name_for_two_kubelets(directory):
    files = {name: text for name, text in files_of(TESTS / "recordings" / "healthy").items() if name.endswith(("trace.jsonl", "kubelet.log"))}  # fmt: skip
    files["logs/node3/kubelet.log"] = files["logs/node3/kubelet.log"].replace('node="node3"', 'node="node2"')
    return written(files, directory)


def with_a_file_that_is_served(directory):
    files = {**check_of("healthy"), "trace.jsonl": run_of("download-bad-checksum")["trace.jsonl"]}
    return written({name: text for name, text in files.items() if name.startswith(("logs", "trace"))}, directory)


# How to write the input of a report.
INPUTS = [
    ("hosts_share_a_node_name", "node-name-shared", with_one_name_for_two_kubelets),
    ("source_serves", "file-is-served", with_a_file_that_is_served),
    ("pod_network_is_cut_where_nothing_probed_it", "tunnel-port-seems-closed", lambda top: changed(run_of("firewalld-closes-vxlan"), NO_PROBES, top)),
    ("api_service_is_unreachable", "api-service-unreachable", lambda top: written({"coredns.log": NO_ANSWER}, top)),
    ("task_meets_a_webhook_without_pods", "webhook-is-down", lambda top: console(top, "kubernetes-apps/ansible : Kubernetes Apps | CoreDNS", {"rc": 1, "stderr": NO_WEBHOOK})),
]  # fmt: skip

# A task that ansible-playbook really fails on.
TASKS = [
    ("file_is_not_yaml", "not-yaml", "name: Read: the site's variables"),
    ("check_rejects_what_it_tests", "settings-may-fail-check", "{name: Look at the site, assert: {that: site_name is defined}}"),
    ("file_server_refuses", "file-refused", "{name: Get the tools, get_url: {url: 'SERVER/tools.tar.gz', dest: ./tools, use_proxy: false}}"),
    ("task_ran_on_the_controller", "controller-python", "{name: Ask, ping: , delegate_to: localhost, vars: {ansible_python_interpreter: /opt/none/python3}}"),
]  # fmt: skip

RULES_WITH_AN_EXAMPLE = {each[0] for each in (*AFTER_A_RUN, *BEFORE_A_CHANGE, *INVENTORIES, *INPUTS, *TASKS)}


def each_of(examples):
    return pytest.mark.parametrize(("rule", "name", "given"), examples, ids=[each[0] for each in examples])


@cache
def run_of(recording):
    """Without its journals, which take the longest to read."""
    return {name: text for name, text in files_of(TESTS / "recordings" / recording).items() if "jsonl" in name}


@cache
def check_of(recording):
    return unpacked(TESTS / "recordings" / recording / "check.tar.gz")


def reported(*paths):
    report = report_on(*paths)
    return {each["signature"] for each in (report["diagnosis"], *report["findings"], *report["cluster"]["problems"])}


def checked(directory):
    collected = read_collected(directory)
    collected = collected._replace(earlier=earlier_release(collected, None, True))
    return {each.finding.signature for each in run_checks(collected, (), str).findings}


@each_of(AFTER_A_RUN)
def test_a_report_names_what_is_wrong_after_a_clean_recap(rule, name, given, fired, tmp_path):
    assert name in reported(changed(run_of("healthy"), given, tmp_path))
    assert rule in fired


@each_of(INPUTS)
def test_a_report_names_what_a_changed_input_shows(rule, name, given, fired, tmp_path):
    assert name in reported(given(tmp_path))
    assert rule in fired


@each_of(BEFORE_A_CHANGE)
def test_check_names_what_a_change_would_run_into(rule, name, given, fired, tmp_path):
    assert name in checked(changed(check_of("ufw-denies-forwarding"), given, tmp_path))
    assert rule in fired


def test_none_of_them_is_found_without_its_change(saved, tmp_path):
    assert reported(written(run_of("healthy"), tmp_path / "run")) == {None}
    found = checked(written(check_of("ufw-denies-forwarding"), tmp_path / "check"))
    assert found.isdisjoint(name for _, name, _ in BEFORE_A_CHANGE)
    assert checked(written(saved["{}"], tmp_path / "sound")) == set()


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """By an inventory's variables, what the controller finds with them, beside the state of the lab's bare nodes."""
    hosts = "[kube_control_plane]\nnode1\n[kube_node]\nnode[1:3]\n[etcd]\nnode[1:3]\n"
    given = {"checkout": TESTS / "check" / "kubespray", "playbook": "cluster.yml", "facts": UBUNTU}
    jobs = {}
    for variables in ("{}", *(each[2] for each in INVENTORIES)):
        top = written({"hosts": hosts, "group_vars/all.yml": variables}, tmp_path_factory.mktemp("inventory"))
        jobs[variables] = {"inventory": top / "hosts", "save": top / "saved", **given}
    save_checks(list(jobs.values()), ANSIBLE_PLAYBOOK)
    return {
        variables: {**check_of("healthy"), CONTROLLER_STATE: (job["save"] / CONTROLLER_STATE).read_text()}
        for variables, job in jobs.items()
    }


@each_of(INVENTORIES)
def test_check_names_what_is_wrong_with_an_inventory(rule, name, given, saved, fired, tmp_path):
    # The small kubespray writes the runtime's file in its one role for nodes.
    moved = [("setting_fault", {}, {"role": "container-engine/containerd"})] if "runtime" in given else []
    assert name in checked(changed(saved[given], moved, tmp_path))
    assert rule in fired


@pytest.fixture
def broken_server():
    """It answers every request with HTTP 501."""
    with http.server.HTTPServer(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@each_of(TASKS)
def test_a_report_names_what_ansible_really_prints(rule, name, given, fired, broken_server, tmp_path):
    playbook = f"- hosts: all\n  gather_facts: false\n  tasks:\n    - {given.replace('SERVER', broken_server)}\n"
    hosts = f"node1 ansible_connection=local ansible_python_interpreter={sys.executable}\n"
    written({"site.yml": playbook, "hosts": hosts}, tmp_path)
    with open(tmp_path / "console.log", "w") as log:
        command = [ANSIBLE_PLAYBOOK, "-i", "hosts", "site.yml"]
        environment = {**os.environ, "LC_ALL": "C.UTF-8"}
        subprocess.run(command, cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    assert name in reported(tmp_path / "console.log")
    assert rule in fired
