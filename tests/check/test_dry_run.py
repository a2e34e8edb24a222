"""What following the playbook finds in an inventory, on the small kubespray beside these tests."""

import re
from pathlib import Path

import pytest
from ansible.parsing.vault import VaultLib, VaultSecret
from ansible_collections.spraylens.kubespray.analyzer.check import run_checks
from ansible_collections.spraylens.kubespray.analyzer.readers.state.collected import read_collected

from tests.check.controller_only import UBUNTU, save_checks

CHECKOUT = Path(__file__).with_name("kubespray")
HOSTS = "[kube_control_plane]\none\n[kube_node]\ntwo\nthree\n[etcd]\nfour\n"
ALL, K8S = "group_vars/all.yml", "group_vars/k8s_cluster.yml"
SECRET = "Qx7canary9Zk"
VAULT = VaultLib([("default", VaultSecret(b"word"))]).encrypt(f"container_manager: {SECRET}\nnode_grace: {SECRET}\n")

# The files of an inventory, what else its job has, and a pattern for each finding.
CASES = {
    "sound": ({K8S: "node_eviction: {memory.available: 5%}\nnode_servers: [a]\nnode_labels: {a: b}\nmine: 1"}, {}, []),
    "choices": (
        {ALL: "container_manager: Docker\netcd_deployment_type: pod"},
        {},
        [
            'error .*Not supported: Docker.* is "Docker"; container_manager must be one of containerd, crio',
            'error .*"pod"',
        ],
    ),
    "fail": (
        {K8S: "addon_enabled: true\naddon_strict: false"},
        {},
        ["error .*needs strictness.*addon_strict is false"],
    ),
    "fail not reached": ({K8S: "addon_strict: false"}, {}, []),
    "second of a kind": ({"hosts": HOSTS.replace("three", "Three")}, {}, ['error .*no capital.* is "Three"']),
    "left out": ({K8S: "node_grace: 90"}, {"tags": ["preinstall"]}, ["warning .*tags leave that task out"]),
    "duration": ({K8S: "node_request_timeout: '120'"}, {}, ['error kube-apiserver .*"120" for --request-timeout']),
    "quantity": (
        {"host_vars/three.yml": "node_eviction: {memory.available: 500MB}"},
        {},
        [r'error kubelet .*"500MB".* on three\.$'],
    ),
    "default runtime": (
        {"host_vars/two.yml": "node_runtime: nvidia"},
        {},
        ['error containerd .*"nvidia" for default_runtime_name.*defines: runc'],
    ),
    "defined runtime": ({K8S: "node_runtime: nvidia\nnode_runtimes: [runc, nvidia]"}, {}, []),
    "name server by name": (
        {K8S: "node_upstreams: [192.0.2.1, dc.test]"},
        {},
        ['error CoreDNS .*"dc.test" for forward,'],
    ),
    "name server by name, later": ({K8S: "node_upstreams: [dc.test]\ncoredns_version: 1.14.4"}, {}, []),
    "name servers": ({K8S: "node_upstreams: ['tls://192.0.2.1:853', '[fe80::1%eth0]:53', '::2', /etc/a.conf]"}, {}, []),
    "conflict": ({K8S: "node_grace: 10s"}, {}, ["error .*no longer than shutdownGracePeriod"]),
    "undefined": (
        {K8S: "node_banner: '{{ site_name }}'"},
        {},
        ["error `site_name` is undefined.*node_banner.*kubelet.yaml.j2:6"],
    ),
    "broken YAML": (
        {K8S: "node_banner: 'a: b'"},
        {},
        ["error With node_banner, kubelet.yaml .* valid YAML.*kubelet.yaml.j2:6"],
    ),
    "mapping for a list": (
        {K8S: "node_patches: {enabled: false}"},
        {},
        ["error `node_patches` is a mapping, where .* a list"],
    ),
    "left empty": ({K8S: "node_servers:\n# - a"}, {}, ["error `node_servers` is empty, where kubespray has a list"]),
    "missing key": (
        {K8S: "node_patches: [{path: a}]"},
        {},
        ["error .*node_patches at roles/node/tasks/main.yml:13.*patch"],
    ),
    "string for a list": ({K8S: "node_servers: 192.0.2.1"}, {}, ["warning `node_servers` is a string.*as a list"]),
    "right type, for a fact": ({K8S: "node_marks: [a]"}, {}, []),
    "ignored type": ({K8S: "node_labels: [a=b]"}, {}, ["warning `node_labels` is a list.*passes over"]),
    "loop before when": ({K8S: "node_notes: a=b"}, {}, ["error .*node_notes at roles/node/tasks/main.yml.*dict"]),
    "sound loop": ({K8S: "node_notes: {a: b}"}, {}, []),
    "image with a scheme": (
        {ALL: "depot: https://depot.test\nkube_image_repo: '{{ depot }}'"},
        {},
        ["error With depot and kube_image_repo, .*no valid image reference"],
    ),
    "image with a last slash": ({ALL: "kube_image_repo: depot.test/"}, {}, ["error .*no valid image reference"]),
    "image not pulled": ({ALL: "kube_image_repo: depot.test/\nskip_downloads: '{{ true }}'"}, {}, []),
    "sound image": ({ALL: "kube_image_repo: Depot.test:5000/a_b/c--d.e"}, {}, []),
    "sound image on IPv6": ({ALL: "kube_image_repo: '[2001:db8::1]:5000'"}, {}, []),
    "example that nothing reads": ({ALL: "depot_url: https://a.test"}, {}, ["warning No task .* reads depot_url"]),
    "example as the sample has it": ({ALL: "depot_url: https://depot.test"}, {}, []),
    "example that one host reads": (
        {
            ALL: "depot_url: https://a.test\nmirror_url: https://b.test",
            "host_vars/two.yml": "mirror_url: '{{ depot_url }}'",
        },
        {},
        [],
    ),
    "INI false": (
        {"hosts": HOSTS + "[all:vars]\naddon_enabled=false"},
        {},
        ["warning .*counts as true at cluster.yml:21"],
    ),
    "label": ({K8S: "node_labels: {team: a b}"}, {}, ['error `node_labels` has "a b"']),
    "no such role": ({K8S: "node_plugin: beta"}, {}, ["error `node_plugin` .*roles/plugin/beta"]),
    "no branch": ({K8S: "node_balancer: envoy"}, {}, ["warning .*none of the values.*haproxy, nginx"]),
    "v": ({K8S: "node_agent_version: v1.3.0"}, {}, ['error `node_agent_version` is "v1.3.0"']),
    "checksum, nodes down": ({ALL: "tool_version: 9.9.9"}, {"facts": None}, ["error .*`tool_version` 9.9.9 on any"]),
    "overridden": ({ALL: "node_banner: a", K8S: "node_banner: b"}, {"limit": "two"}, []),
    "overridden everywhere": (
        {"group_vars/all/a.yml": "node_banner: a", "group_vars/all/b.yml": "node_banner: b"},
        {},
        ["warning `node_banner` in .*all/a.yml:1 does nothing"],
    ),
    "twice in a file": ({K8S: "node_banner: a\nnode_banner: b"}, {}, ["warning `node_banner` in .*yml:1 does nothing"]),
    "more kinds than are followed": (
        {"hosts": HOSTS.replace("three", "".join(f"n{n} node_banner={n}\n" for n in range(25)) + "Last node_banner=z")},
        {},
        ['error .*no capital.* is "Last"'],
    ),
    "role's vars": ({ALL: "tool_checksums: {}"}, {}, ["warning `tool_checksums` in the inventory is ignored"]),
    "file not read": (
        {"group_vars/k8s-cluster.yml": "node_grace: 2m"},
        {},
        ["warning .*sets node_grace: .* is called k8s_cluster"],
    ),
    "file of no group": ({"group_vars/strict.yml": "node_grace: 2m"}, {}, ["warning .*has no group called strict"]),
    "file of no host": ({"host_vars/five/a.yml": "node_grace: 2m"}, {}, ["warning .*has no host called five"]),
    "file of the controller": ({"host_vars/localhost.yml": "node_grace: 2m"}, {}, []),
    "file of another cluster": ({"group_vars/staging.yml": "node_grace: 2m", "other.ini": "[staging]\nsix"}, {}, []),
    "file given with -e": ({"group_vars/strict.yml": "node_grace: 2m"}, {"extra": ["@TOP/group_vars/strict.yml"]}, []),
    "not given": ({K8S: "kube_version: 1.33.1"}, {}, ['warning `kube_version` is not set for four, .*"3.6.0"']),
    "given to others": ({"group_vars/kube_node.yml": "addon_enabled: true"}, {}, ["warning .*reads it only for one"]),
    "never read": (
        {K8S: "node_gone: 5\nnode_left_over: 1\nnode_off: false"},
        {},
        [r"warning No task .* reads node_gone\.$"],
    ),
    "vault": (
        {ALL: VAULT.decode()},
        {"vault_password": "word"},
        [r"error .*is \[redacted\]", r"error kubelet .*\[redacted\]"],
    ),
    "nodes down": ({"host_vars/two.yml": "ip: 192.0.2.99"}, {"facts": None}, []),
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory, each_ansible):
    jobs = {}
    for name, (files, more, _) in CASES.items():
        top = tmp_path_factory.mktemp("inventory")
        for file, text in {"hosts": HOSTS, **files}.items():
            (top / file).parent.mkdir(parents=True, exist_ok=True)
            (top / file).write_text(text)
        given = {"checkout": CHECKOUT, "playbook": "cluster.yml", "facts": UBUNTU}
        jobs[name] = {"inventory": top / "hosts", "save": top / "saved", **given, **more}
        jobs[name]["extra"] = [each.replace("TOP", str(top)) for each in more.get("extra", ())]
    save_checks(list(jobs.values()), each_ansible)
    return {name: job["save"] for name, job in jobs.items()}


def checked(directory):
    return run_checks(read_collected(directory), [], str)


@pytest.mark.parametrize("name", CASES)
def test_an_inventory_gets_its_findings_and_no_others(saved, name):
    found = [f"{each.finding.severity} {each.finding.summary}" for each in checked(saved[name]).findings]
    assert len(found) == len(CASES[name][2]), found
    for pattern, text in zip(CASES[name][2], found, strict=True):
        assert re.match(pattern, text), text


def test_what_cannot_be_evaluated_is_listed(saved):
    notes = " ".join(checked(saved["nodes down"]).notes)
    assert re.search('need facts that were not read: "The address is the node\'s own"', notes)
    assert re.search('on its way: "The node\'s answer is good" and "Stop where the node says so"', notes)


def test_no_value_of_a_vault_is_stored(saved):
    stored = "".join(path.read_text() for path in saved["vault"].rglob("*") if path.is_file())
    assert "container_manager" in stored and SECRET.lower() not in stored.lower()
