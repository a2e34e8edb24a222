"""A report says only what applies, and its steps fix every fault."""

import json
import re

import pytest
from ansible_collections.spraylens.kubespray.analyzer.cli import main
from ansible_collections.spraylens.kubespray.analyzer.knowledge.signatures import catalogue, load_signatures
from ansible_collections.spraylens.kubespray.analyzer.render import guidance
from ansible_collections.spraylens.kubespray.analyzer.rules import CHECKS

from tests.diagnosis.inputs import TESTS, console, report_on, report_on_recording
from tests.diagnosis.installs import BAD_FLAG, KUBELET_DOWN, Install, cluster, failed_init, line
from tests.diagnosis.test_rules import THROUGHOUT

from .recorded import check_findings, saved_check

SWAP = '"command failed" err="failed to run Kubelet: running with swap on is not supported, please disable swap!"'
LEFTOVERS = "[ERROR FileAvailable--etc-kubernetes-manifests-kube-apiserver.yaml]: /etc/kubernetes/manifests/kube-apiserver.yaml already exists"  # noqa: E501


@pytest.mark.parametrize(("plugin", "shown"), [("calico", False), (None, False), ("cloud", True)])
def test_a_step_that_the_facts_rule_out_is_left_out(plugin, shown, tmp_path):
    flag = BAD_FLAG.replace("no-such-thing", "network-plugin")
    report = failed_init(tmp_path).crashes("a", "kubelet", THROUGHOUT, flag).state("a", network_plugin=plugin).report()
    assert ("kube_network_plugin: cloud" in str(report["diagnosis"]["next_steps"])) == shown


@pytest.mark.parametrize(
    ("name", "words", "count"),
    [
        ("apiserver-bad-arg", "has worked|feature gate", 0),
        ("left-cordoned", "uncordon", 1),
        ("kubelet-bad-config", "threshold|kubelet_config_extra_args", 1),
        ("access-ip-at-odds", "cluster in use", 0),
        ("etcd-too-old", "cluster in use", 0),
        ("registry-unreachable", "https_proxy|repeat the pull", 0),
        ("as-collection", "kube_kubeadm_apiserver_extra_args", 1),
        ("disk-full", "df -h|sudo du", 1),
        ("cgroup-driver-mismatch", "kubelet_cgroup_driver", 1),
        ("ufw-denies-forwarding", "sudo ufw", 1),
        ("ufw-denies-forwarding", "firewalld", 0),
        ("firewalld-closes-vxlan", "in firewalld", 1),
        ("tunnel-not-forwarded", "ufw|firewalld", 0),
    ],
)
def test_a_recordings_steps_are_those_of_its_case(name, words, count):
    steps = guidance.steps(report_on_recording(TESTS / "recordings" / name))
    assert sum(bool(re.search(words, step)) for step in steps) == count


@pytest.mark.parametrize(
    ("state", "shown"), [(None, [True, True]), (cluster(), [False, True])], ids=["unknown", "in use"]
)
def test_advice_for_a_new_cluster_is_left_out_for_one_in_use(state, shown, tmp_path):
    install = Install(tmp_path).task("site : Check", 5, {"a": "containerd_version is too low"})
    steps = str((install.state("a", *state) if state else install).report()["diagnosis"]["next_steps"])
    assert ["For a new cluster" in steps, "In a cluster in use" in steps] == shown


def test_an_api_server_behind_a_dead_load_balancer_is_not_called_silent():
    lines = guidance.cluster(report_on_recording(TESTS / "recordings/load-balancer-dead"))
    assert lines == ["down. node1 gets no answer from the API at https://10.77.0.1:8443."]


def test_a_check_knows_a_new_cluster_from_its_inventory_and_nodes(tmp_path):
    steps = str(check_findings(saved_check(TESTS / "recordings/access-ip-at-odds", tmp_path))[0].next_steps)
    assert "Remove `access_ip`" in steps
    assert "cluster in use" not in steps


@pytest.mark.parametrize("name", ["firewalld-closes-vxlan", "ufw-denies-forwarding", "tunnel-not-forwarded"])
def test_the_clusters_line_does_not_repeat_the_cause(name):
    report = report_on_recording(TESTS / "recordings" / name)
    assert report["diagnosis"]["summary"] not in " ".join(guidance.cluster(report))
    assert "The cause shows on node1" in guidance.cluster(report)[0]


def test_no_numbered_step_holds_an_alternative():
    steps = (step.text for each in catalogue().values() for step in each.next_steps)
    assert [step for step in steps if re.search(r"\. Or\b", step) and not step.startswith("Or")] == []


def test_an_alternative_has_no_number(tmp_path):
    report = failed_init(tmp_path).crashes("a", "kubelet", THROUGHOUT, SWAP).report()
    assert "swapoff" in guidance.steps(report)[0]
    assert guidance.alternatives(report)[0] == "Keep swap, with `kubelet_fail_swap_on: false`."
    assert "kubelet_fail_swap_on" not in str(guidance.steps(report))


def test_a_known_issue_that_only_shares_the_error_is_an_alternative():
    report = report_on_recording(TESTS / "recordings" / "stray-proxy")
    assert "known issue" in guidance.alternatives(report)[0]
    assert "known issue" not in str(guidance.steps(report))


@pytest.mark.parametrize(("ready", "offered"), [(True, False), (False, True)])
def test_a_ready_node_is_offered_no_reset(ready, offered, tmp_path):
    install = Install(tmp_path).task("site : Join", 5, {"b": LEFTOVERS})
    steps = install.state("a", *cluster(line("kube_node", name="b", ready=ready))).report()["diagnosis"]["next_steps"]
    assert ("kubeadm reset" in str(steps), "do not reset it" in str(steps)) == (offered, not offered)


def test_every_step_that_resets_or_deletes_a_node_asks_whether_it_is_ready():
    """The rules behind the exceptions have asked already, or the run has itself removed the node."""
    by_a_rule = {name for name, each in catalogue().items() if not each.pattern}
    steps = [(name, step) for name, each in catalogue().items() if name not in by_a_rule for step in each.next_steps]
    erasing = [(name, dict(step.when)) for name, step in steps if re.search(r"kubeadm reset|delete node", step.text)]
    assert erasing
    assert [name for name, when in erasing if "ready" in when.get("node_status", ["ready"])] == []


def failed_join(directory, on_a, on_b):
    install = Install(directory).task("site : Start", 60)
    install.task("kubernetes/kubeadm : Join to cluster", 240, dict.fromkeys("ab", KUBELET_DOWN))
    return install.crashes("a", "kubelet", THROUGHOUT, on_a).crashes("b", "kubelet", THROUGHOUT, on_b).report()


def test_two_faults_of_one_category_both_get_their_step(tmp_path):
    steps = str(guidance.steps(failed_join(tmp_path, BAD_FLAG, BAD_FLAG.replace("no-such-thing", "another"))))
    assert "--no-such-thing" in steps and "--another" in steps


def test_one_fault_on_two_hosts_is_fixed_on_both(tmp_path):
    first, second, *_ = guidance.steps(failed_join(tmp_path, SWAP, SWAP))
    assert first.startswith("On a,") and second == "Do the same for b."


def test_a_fault_that_waits_behind_the_cause_gets_its_step(tmp_path):
    state = [
        line("memory", total_mib=4000, swap_mib=2000),
        line("setting", component="kubelet", name="failSwapOn", value="True"),
    ]
    report = (
        failed_init(tmp_path).crashes("a", "kubelet", THROUGHOUT, BAD_FLAG).state("a", *state, node_name="a").report()
    )
    assert (report["diagnosis"]["signature"], report["diagnosis"]["confidence"]) == ("kubelet-unknown-flag", "high")
    assert "swapoff" in str(guidance.steps(report))


def test_ansibles_guess_about_quotes_is_no_evidence(tmp_path):
    guess = "We could be wrong, but this one looks like it might be an issue with\nmissing quotes. Always quote"
    report = report_on(console(tmp_path, "site : Render", {"msg": f"The widget broke\n\n{guess}"}))
    assert [each["text"] for each in report["diagnosis"]["evidence"]] == ["The widget broke"]


def explained(capsys, *arguments):
    assert main(["explain", "--format=json", *arguments]) == 0
    return json.loads(capsys.readouterr().out)["problems"]


def test_explain_lists_every_problem_and_check(capsys):
    entries = explained(capsys)
    assert {each["id"] for each in entries} >= {name for name, each in catalogue().items() if each.kind != "noise"}
    assert {check for each in entries for check in each["checks"]} >= CHECKS.keys() - {"known-issues"}


@pytest.mark.parametrize("name", ["port-in-use", "port-held", "ports"])
def test_explain_takes_an_id_an_earlier_id_or_a_check(name, capsys):
    (entry,) = explained(capsys, name)
    assert (entry["id"], entry["checks"], entry["category"]) == ("port-in-use", ["ports"], "leftover-state")
    assert main(["explain", name]) == 0
    assert "Port PORT on HOST is held by" in capsys.readouterr().out


def test_explain_suggests_an_id(capsys):
    assert main(["explain", "swapon"]) == 2
    assert "did you mean swap-on" in capsys.readouterr().err


def test_a_users_file_may_name_an_id_of_the_first_release(tmp_path):
    entry = "{id: ours, kind: cause, category: dns, summary: Ours., pattern: ours broke, explains: [no-space-left]}"
    (tmp_path / "site.yml").write_text(f"format_version: 1\nsignatures: [{entry}]\n")
    assert [each.explains for each in load_signatures([tmp_path]) if each.id == "ours"] == [("disk-full",)]
