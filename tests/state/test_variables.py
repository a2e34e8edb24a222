"""What a fetch stores of the variables is what a real run saw, or else is stored as unknown."""

import json
import sys

import pytest

from tests.live.project import Project

DEFAULTS = {
    "kube_version": "1.35.4",
    "kube_network_plugin": "calico",
    "kube_apiserver_port": 6443,
    "kube_proxy_mode": "{{ wanted_mode | default('ipvs') }}",
    "dns_mode": "coredns",
    "resolvconf_mode": "host_resolvconf",
    "ntp_enabled": False,
    "etcd_version": "{{ lookup('vars', 'etcd_' + 'pinned') }}",
    "etcd_pinned": "3.5.1",
    "etcd_data_dir": "/var/lib/{{ ansible_facts['os_family'] | default('etcd') }}",
    "local_release_dir": "/tmp/{{ found_later.stdout | default('releases') }}",
    "kube_config_dir": "/etc/{{ lookup('password', playbook_dir + '/made.creds') }}",
    "nameservers": "{{ groups.k8s_cluster | map('extract', hostvars, 'resolver') | sort }}",
    "drain_pod_selector": "{{ lookup('env', 'SELECTOR') }}",
}
COMPARED = ("kube_version", "kube_network_plugin", "kube_apiserver_port", "kube_proxy_mode", "dns_mode", "nameservers")
WRAPPER = """
- hosts: node1
  gather_facts: false
  tasks:
    - set_fact: {resolvconf_mode: none}
    - include_vars: "site-{{ inventory_hostname }}.yml"
- import_playbook: kubespray/cluster.yml
  vars: {dns_mode: manual}
"""


class Wrapped(Project):
    """The user's playbook imports kubespray's, and the inventory has no group k8s_cluster, as in the sample."""

    def __init__(self, directory):
        super().__init__(directory)
        self.node().mkdir(parents=True)
        self.environment["SELECTOR"] = "app=web"
        reach = {"ansible_become": False, "ansible_python_interpreter": sys.executable}
        reach |= {"ansible_connection": "local", "spraylens_root": str(self.node())}
        self.write("inventory/hosts", "[kube_control_plane]\nnode1\n[kube_node]\nnode2\n")
        self.write("inventory/group_vars/k8s_cluster/reach.yml", reach)
        self.write(
            "inventory/group_vars/k8s_cluster/k8s-cluster.yml",
            {"kube_version": "1.34.3", "kube_apiserver_port": 8443, "resolver": "{{ inventory_hostname }}.test"},
        )
        self.write(
            "group_vars/all.yml", {"kube_network_plugin": "beside a playbook that holds none of kubespray's plays"}
        )
        self.write("site.yml", WRAPPER)
        self.write("site-node1.yml", {"ntp_enabled": True})
        self.write("kubespray/cluster.yml", [{"import_playbook": "playbooks/cluster.yml"}])
        self.write("kubespray/roles/kubespray_defaults/defaults/main.yml", DEFAULTS)
        self.write("kubespray/roles/node/tasks/main.yml", [{"command": "true", "register": "found_later"}])
        seen = "{{ {" + ", ".join(f"'{name}': {name}" for name in COMPARED) + "} | to_json }}"
        plays = [
            {"hosts": "all", "tasks": [{"group_by": {"key": "k8s_cluster"}}]},
            {
                "hosts": "node1",
                "roles": ["kubespray_defaults"],
                "tasks": [{"copy": {"content": seen, "dest": str(directory / "seen.json")}}],
            },
        ]
        self.write("kubespray/playbooks/cluster.yml", [{**play, "gather_facts": False} for play in plays])
        self.environment["ANSIBLE_ROLES_PATH"] = str(directory / "kubespray/roles")

    def variables(self):
        """Those that are known, and why each of the others is not."""
        lines = [json.loads(line) for line in self.stored("state.jsonl").splitlines()[1:]]
        desired_state = next(line for line in lines if line["kind"] == "intent")
        known = {line["name"]: line["value"] for line in lines if line["kind"] == "variable"}
        known |= {
            "kube_version": desired_state.get("kube_version"),
            "kube_network_plugin": desired_state.get("network_plugin"),
        }
        return known, {line["name"]: line["why"] for line in lines if line["kind"] == "unknown_variable"}


@pytest.fixture(scope="module")
def wrapped(tmp_path_factory, each_ansible):
    project = Wrapped(tmp_path_factory.mktemp("wrapped"))
    typed = ["-e", "wanted_mode=nftables kube_version=1.34.1", "-e", "kubelet_fail_swap_on=false"]
    result = project.spraylens("run", "--no-watch", "--", each_ansible, "-i", "inventory/hosts", *typed, "site.yml")
    assert result.returncode == 0, result.stdout + result.stderr
    project.after_the_run = project.variables()
    return project


def test_a_fetch_stores_the_values_that_the_run_saw(wrapped):
    seen, known = json.loads(wrapped.output("seen.json")), wrapped.after_the_run[0]
    assert seen["nameservers"] == ["node1.test", "node2.test"] and seen["kube_network_plugin"] == "calico"
    assert {name: known[name] for name in COMPARED} == {
        name: ",".join(value) if isinstance(value, list) else str(value) for name, value in seen.items()
    }
    assert known["drain_pod_selector"] == "app=web"


def test_what_a_fetch_cannot_work_out_is_unknown_and_never_the_default(wrapped):
    known, unknown = wrapped.after_the_run
    assert unknown == {
        "resolvconf_mode": "resolvconf_mode is set while site.yml runs",
        "ntp_enabled": "ntp_enabled is loaded while site.yml runs",
        "etcd_version": "it reads variables by computed names, and some are unknown",
        "etcd_data_dir": "ansible_facts.os_family is a fact that was not gathered",
        "local_release_dir": "the run sets found_later on its way",
        "kube_config_dir": "a password is made or read while the run goes on",
    }
    assert known.keys().isdisjoint(unknown) and not list(wrapped.directory.rglob("*.creds"))


def test_a_later_fetch_lacks_what_was_typed_but_for_what_the_trace_kept(wrapped):
    del wrapped.environment["SELECTOR"]
    assert wrapped.spraylens("fetch").returncode == 0
    known, unknown = wrapped.variables()
    assert (known["kube_version"], known["kubelet_fail_swap_on"]) == ("1.34.1", "false")
    assert unknown["kube_proxy_mode"] == "the run was given wanted_mode with -e" and "kube_proxy_mode" not in known
    assert unknown["drain_pod_selector"] == "the run may have had SELECTOR in its environment"
