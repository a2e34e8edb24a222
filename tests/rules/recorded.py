"""The lab's recordings, as they are and with a few of their records changed."""

# ruff: noqa: E501

import json
import tarfile
from functools import cache

from ansible_collections.spraylens.kubespray.analyzer.check import run_checks
from ansible_collections.spraylens.kubespray.analyzer.readers.state.collected import read_collected

from tests.diagnosis.inputs import RECORDINGS, TESTS, files_of, written

CONTROLLER_STATE = "controller/logs/controller/state.jsonl"
_OF_THE_CONTROLLER = (
    "proposal",
    "inventory_host",
    "requirement",
    "unread_variable",
    "setting_fault",
    "desired_settings",
)
WITH_A_CHECK = [each for each in RECORDINGS if (each / "check.tar.gz").exists()]


def without_journals(recording):
    return {name: text for name, text in files_of(recording).items() if not name.endswith(".log")}


def unpacked(path):
    with tarfile.open(path) as archive:
        return {each.name: archive.extractfile(each).read().decode() for each in archive if each.isfile()}


def check_findings(directory):
    return [each.finding for each in run_checks(read_collected(directory), (), str).findings]


def saved_check(recording, directory):
    return written(unpacked(recording / "check.tar.gz"), directory)


def changed(files, changes, directory):
    """A change is a kind, the fields that pick records of it, and their new fields.

    None picks a new record, or as the new fields removes them. It is made to node1's state, to that of the host after
    an @, or for the kinds that are about the whole inventory to the controller's.
    """
    files = dict(files)
    for kind, picked, fields in changes:
        kind, _, host = kind.partition("@")
        name = CONTROLLER_STATE if kind in _OF_THE_CONTROLLER else f"logs/{host or 'node1'}/state.jsonl"
        *lines, end = map(json.loads, files[name].splitlines())
        own = [
            each for each in lines if picked is not None and each.get("kind") == kind and picked.items() <= each.items()
        ]
        if not own:
            own = [{"kind": kind, **(picked or {})}]
            lines += own
        for each in own:
            lines.remove(each) if fields is None else each.update(fields)
        files[name] = "".join(json.dumps(each) + "\n" for each in (*lines, end))
    return written(files, directory)


@cache
def _kubelet_down():
    files = without_journals(TESTS / "recordings" / "kubelet-bad-flag")
    return {name: text.replace("network-plugin", "max-pods") for name, text in files.items()}


def kubelet_down(directory, *changes):
    """A failed `kubeadm init` whose kubelet keeps exiting, with no journal and no fault left in the state."""
    return changed(_kubelet_down(), changes, directory)


def before_an_install(directory, *changes):
    """What `check --save` kept of the lab's three bare nodes."""
    return changed(unpacked(TESTS / "recordings" / "healthy" / "check.tar.gz"), changes, directory)


def _disk(**fields):
    return "disk", {"mount_point": "/var"}, fields


FAILING = {"active": "activating", "sub_state": "auto-restart", "result": "exit-code", "restarts": 9}
KUBELET_UP = ("unit", {"name": "kubelet"}, {"active": "active", "sub_state": "running", "restarts": 0})
RUNTIME_DOWN = ("unit", {"name": "containerd"}, FAILING)
SWAP = ("memory", {}, {"swap_mib": 2048})
EXPIRED = ("certificate", {"path": "/etc/kubernetes/ssl/apiserver.crt"}, {"not_after": 1_600_000_000})
PROXY = {"used_by": "kubelet", "path": "/etc/systemd/system/kubelet.service.d/p.conf", "https_proxy": "http://p:3128"}
UNMOUNTED = {"component": "kube-apiserver", "setting": "--token-auth-file", "path": "/opt/a", "mounted": False}

API_EXITS = ("container", None, {"name": "kube-apiserver", "state": "exited", "exit_code": 1, "restarts": 4})

# The problem that the report then names, its confidence, and the changes.
FAULTS = [
    ("swap-on", "high", [SWAP]),
    ("kubelet-unknown-flag", "high", [("setting", {"component": "kubelet", "name": "--cni-bin-dir"}, {})]),
    ("setting-bad-value", "high", [("setting", {"component": "kubelet", "name": "evictionHard"}, {"value": "nodefs.available=10%,memory.available=500MB"})]),
    ("setting-bad-value", "high", [KUBELET_UP, API_EXITS, ("setting", {"component": "kube-apiserver", "name": "--event-ttl"}, {"value": "3600"})]),
    ("kubelet-checkpoint", "high", [("setting", {"component": "kubelet", "name": "cpuManagerPolicy"}, {"value": "static"}), ("setting", {"component": "kubelet", "name": "cpu_manager_state"}, {"value": "none", "path": "/var/lib/kubelet/cpu_manager_state"})]),
    ("cgroups-missing", "medium", [("cgroups", {}, {"controllers": ["cpu", "cpuset", "pids"]})]),
    ("port-in-use", "high", [("listener", None, {"address": "::", "port": 10250, "process": "k3s-server"})]),
    ("image-thresholds-reversed", "high", [("variable", {"name": "kubelet_image_gc_high_threshold"}, {"value": "70"})]),
    ("disk-full", "high", [_disk(free_inodes=0)]),
    ("kernel-module-missing", "medium", [RUNTIME_DOWN, ("kernel_module", {"name": "overlay"}, {"state": "missing"})]),
    ("runtime-not-executable", "medium", [RUNTIME_DOWN, ("version", {"program": "containerd"}, {"error": "Exec format error"})]),
    ("certificate-expired", "high", [KUBELET_UP, EXPIRED]),
    ("file-not-mounted", "high", [KUBELET_UP, ("named_file", None, {**UNMOUNTED, "on_host": True})]),
    ("kubelet-uses-a-proxy", "medium", [KUBELET_UP, ("proxy", None, PROXY)]),
    ("control-plane-unknown-flag", "high", [KUBELET_UP, API_EXITS, ("setting", {"component": "kube-apiserver", "name": "--insecure-port"}, {})]),
]  # fmt: skip


def _variable(name, value):
    return "variable", {"name": name}, {"value": value}


def _host(name, **fields):
    return "inventory_host", {"name": name}, fields


TO_NODE2 = {"purpose": "etcd", "peer": "node2"}

# The problem that `check` then lists, and the changes.
BEFORE_A_RUN = [
    ("swap-on", [SWAP, ("proposal", {}, {"tags": ["node"]})]),
    ("kubelet-unknown-flag", [("flag", None, {"component": "kubelet", "name": "cni-bin-dir", "variable": "kubelet_custom_flags"})]),
    ("cgroups-missing", [("cgroups", {}, {"controllers": ["cpu", "cpuset", "pids"]})]),
    ("port-in-use", [("listener", None, {"address": "::", "port": 10250, "process": "k3s-server"})]),
    ("disk-full", [_disk(free_inodes=0)]),
    ("kernel-module-missing", [("kernel_module", {"name": "overlay"}, {"state": "missing"})]),
    ("certificate-expired", [(*EXPIRED[:2], {**EXPIRED[2], "not_before": 0, "subject": "CN=kube-apiserver", "issuer": "CN=kubernetes"})]),
    ("file-not-mounted", [("flag", None, {"component": "kube-apiserver", "name": "token-auth-file", "value": "/opt/a", "variable": "v"})]),
    ("kubelet-uses-a-proxy", [("proxy", None, PROXY)]),
    ("read-only-file-system", [_disk(read_only=True)]),
    ("machine-too-small", [("system", {}, {"cpus": 1})]),
    ("package-lock", [("package_lock", None, {"path": "/var/lib/dpkg/lock-frontend", "process": "unattended-upgr"})]),
    ("clock-is-off", [("clock", {}, {"ahead_seconds": 600})]),
    ("cgroup-driver-mismatch", [_variable("kubelet_cgroup_driver", "cgroupfs")]),
    ("etcd-cluster-id-mismatch", [("held", None, {"subject": "/var/lib/etcd/member"})]),
    ("another-clusters-node", [_host("node1", roles=["kubernetes"]), _host("node2", roles=["control_plane"]), ("authority", None, {"path": "/etc/kubernetes/kubelet.conf", "fingerprint": "aa"})]),
    ("path-loses-large-packets", [("probe", TO_NODE2, {"outcome": "large-packets-lost"})]),
    ("path-blocked", [("probe", TO_NODE2, {"outcome": "timeout"})]),
    ("api-name-unresolved", [("probe", {"purpose": "api"}, {"outcome": "name-not-found"})]),
    ("file-is-not-there", [("probe", {"purpose": "download"}, {"outcome": "http-error", "http_status": 404})]),
    ("collections-are-missing", [("requirement", None, {"type": "collection", "name": "ansible.posix", "path": "/r"})]),
    ("ssh-key-refused", [("login", {}, {"ssh_error": "deploy@10.77.0.11: Permission denied (publickey)."})]),
    ("not-root", [("login", {}, {"root": False})]),
    ("modules-do-not-run", [("login", {}, {"python_error": "Segmentation fault"})]),
    ("address-shared", [_host("node2", address="10.77.0.11")]),
    ("node-name-shared", [_host("node2", node_name="node1")]),
    ("address-is-missing", [_host("node1", address=None, address_variable=None), ("route", {"destination": "0.0.0.0/0"}, {"destination": "10.0.0.0/8"})]),
    ("address-in-range", [("intent", {}, {"service_subnet": "10.77.0.0/16"})]),
    ("etcd-access-ip-mismatch", [_variable("ip", "10.77.0.21"), _variable("access_ip", "10.77.0.11")]),
    ("dns-loop", [_variable("upstream_dns_servers", "127.0.0.53")]),
    ("image-thresholds-reversed", [_variable("kubelet_image_gc_high_threshold", "70")]),
    ("nothing-is-installed", [("proposal", {}, {"playbook": "upgrade_cluster"})]),
]  # fmt: skip
