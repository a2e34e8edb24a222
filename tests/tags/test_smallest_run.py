"""What `check` offers for a changed setting. The controller's part is real, and the nodes' is stored."""

import json

import pytest
from ansible_collections.spraylens.kubespray.analyzer.check import run_checks
from ansible_collections.spraylens.kubespray.analyzer.readers.launch import typed_launch
from ansible_collections.spraylens.kubespray.analyzer.readers.state.collected import read_collected
from ansible_collections.spraylens.kubespray.analyzer.render.text.check import render_check
from ansible_collections.spraylens.kubespray.analyzer.render.text.layout import Terminal
from ansible_collections.spraylens.kubespray.analyzer.report.check import build_check_report
from ansible_collections.spraylens.kubespray.analyzer.report.smallest_run import Typed

from tests.check.controller_only import UBUNTU, save_checks
from tests.check.stored import StoredSite
from tests.check.test_checks import API, CA, kube_node
from tests.check.test_plan import has
from tests.conftest import OWN_ANSIBLE
from tests.tags.site import write_checkout

NODES = ("node1", "node2", "node3")
HOSTS = "[kube_control_plane]\nnode1\n[etcd]\nnode1\n[kube_node]\nnode2\nnode3 {own}\n[all:vars]\n{all}\n"
INVENTORIES = {
    "pods": ("kubelet_max_pods=150", ""),
    "one node": ("", "kubelet_max_pods=150"),
    "rotation": ("kubelet_rotate_server_certificates=True", ""),
    "read-only": ("kubelet_max_pods=150\nhas_read_only_usr=True", ""),
    "own playbook": ("kubelet_max_pods=150", ""),
}
KINDS = ("desired_settings", "reached_tasks")


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    top = tmp_path_factory.mktemp("smallest")
    checkout, jobs = write_checkout(top / "kubespray"), {}
    (checkout / "site.yml").write_text("- import_playbook: cluster.yml\n")
    for name, (shared, own) in INVENTORIES.items():
        (top / f"{name}.ini").write_text(HOSTS.format(all=shared, own=own))
        jobs[name] = {"checkout": checkout, "inventory": top / f"{name}.ini", "save": top / name, "facts": UBUNTU}
        jobs[name]["playbook"] = "site.yml" if name == "own playbook" else "cluster.yml"
    save_checks(list(jobs.values()), OWN_ANSIBLE)
    return jobs


@pytest.fixture
def check(reviewed, tmp_path):
    def check(name, *changes, typed="-i hosts cluster.yml", dns="169.254.25.10"):
        lines = (reviewed[name]["save"] / "controller/logs/controller/state.jsonl").read_text().splitlines()
        found = [("controller", each.pop("kind"), each) for each in map(json.loads, lines) if each.get("kind") in KINDS]
        for host in NODES:
            found += [(host, "unit", {"name": unit, "active": "active"}) for unit in ("kubelet", "etcd")]
            found += [has("kubelet", "maxPods", "110", host), has("kubelet", "clusterDNS", dns, host), kube_node(host)]
        planned_run = "controller", "proposal", {"checkout": str(reviewed[name]["checkout"])}
        StoredSite([CA, API, planned_run, *found, *changes]).write(tmp_path)
        checked = run_checks(read_collected(tmp_path), ["etcd-health"], str)
        return build_check_report(checked, Typed(typed_launch(["ansible-playbook", *typed.split()])))

    return check


@pytest.mark.parametrize(
    ("name", "tags"), [("pods", ["kubelet"]), ("read-only", ["paths", "kubelet"]), ("rotation", ["kubelet", "apps"])]
)
def test_the_tags_are_those_of_every_task_that_the_change_goes_into(check, name, tags):
    run = check(name)["plan"]["smallest_run"]
    assert (run["tags"], run["limit"]) == (tags, [])
    assert run["commands"] == [f"ansible-playbook cluster.yml -i hosts --tags {','.join(tags)}"]


def test_a_variable_that_is_back_at_its_default_counts_too(check):
    """The kubelet must not be pointed at a DNS cache that the run does not install."""
    assert check("pods", dns="10.233.0.3")["plan"]["smallest_run"]["tags"] == ["kubelet", "untagged"]


def test_a_limit_comes_after_the_facts_and_no_more_is_claimed_than_was_compared(check):
    report = check("one node")
    facts, command = report["plan"]["smallest_run"]["commands"]
    assert "playbooks/facts.yml" in facts and "--limit" not in facts
    assert command.endswith("--tags kubelet --limit node3")
    text = render_check(report, Terminal(width=200))
    assert f" {command}\n" in text
    assert "may miss a change that was not compared" in " ".join(text.split())


@pytest.mark.parametrize("is_held", [True, False])
def test_a_node_that_has_lost_its_downloads_gets_them_again(check, is_held):
    supply = "node2", "supply", {"type": "file", "subject": "kubelet", "path": "/tmp/kubelet"}
    tags = check("pods", supply, *[("node2", "held", {"subject": "/tmp/kubelet"})] * is_held)["plan"]["smallest_run"][
        "tags"
    ]
    assert tags == (["kubelet"] if is_held else ["download", "kubelet"])


def test_a_secret_is_not_printed(check):
    report = check("pods", typed="-i hosts cluster.yml -e ansible_become_password=Qx7canary9Zk")
    assert "Qx7canary9Zk" not in json.dumps(report)
    assert (report["plan"]["smallest_run"]["tags"], report["plan"]["smallest_run"]["commands"]) == (["kubelet"], [])


@pytest.mark.parametrize(
    ("name", "changes", "why"),
    [
        ("own playbook", [], "checkout's own"),
        ("pods", [("controller", "proposal", {"release": "2.99.0"})], "release"),
        ("pods", [("controller", "proposal", {"checkout": "/gone"})], "are not known"),
        ("pods", [("controller", "proposal", {"playbook": "upgrade_cluster"})], "only cluster.yml"),
        ("pods", [("controller", "proposal", {"skipped_tags": ["apps"]})], "tags of its own"),
        ("pods", [("node3", "version", {"program": "kubelet", "version": "1.34.1", "path": "/k"})], "new version"),
        ("pods", [("controller", "not_followed", {"hosts": ["node3"]})], "not followed"),
        ("pods", [("node3", "inventory_host", {"roles": ["etcd"]}), ("node3", "login", {"root": None})], "node3"),
    ],
)
def test_any_doubt_takes_the_whole_playbook(check, name, changes, why):
    run = check(name, *changes)["plan"]["smallest_run"]
    assert (run["tags"], run["commands"]) == ([], [])
    assert why in run["summary"]
