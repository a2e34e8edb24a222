"""What a second run needs, for each way in which a playbook can stop."""

import ast
import re

import pytest
from ansible_collections.spraylens.kubespray.analyzer.knowledge.recovery import recovery_knowledge
from ansible_collections.spraylens.kubespray.analyzer.knowledge.signatures import catalogue

from tests.diagnosis.inputs import TESTS, files_of, report_on, report_on_recording
from tests.diagnosis.installs import cluster, installed, line
from tests.lab.recordings import RECORDINGS
from tests.rules.recorded import changed

from .runs import (
    BACKUP,
    CONTROL_PLANE_JOIN,
    CORDON,
    INIT,
    INIT_AGAIN,
    JOIN,
    KUBELET,
    OPENING,
    TOKEN,
    TURN,
    UNCORDON,
    Trace,
    console,
    due,
)

RESET = "kubeadm reset -f --skip-phases=remove-etcd-member"
LATE = "[kubelet-start] Starting the kubelet"
FORTY = [f"w{number}" for number in range(1, 41)]
CREDENTIALS = line("authority", path="/etc/kubernetes/kubelet.conf", fingerprint="ab")


def failed_init(says, run=None):
    return (run or Trace()).task(INIT, says, rescued="cp1").task(INIT_AGAIN, says, failed="cp1")


def upgrade_until(stopped, workers=FORTY):
    tasks = [(OPENING, ["cp1", "cp2", "db", *workers], [])]
    tasks += [("kubernetes/control-plane : Wait for new control plane nodes to be Ready", ["cp1", "cp2"], [])]
    for host in ["cp1", "cp2", *workers[: workers.index(stopped) + 1]]:
        tasks += [(TURN, [host], []), (CORDON, [host], []), (UNCORDON, [host], [])]
    return [*tasks[:-1], (KUBELET, [], [stopped])]


def traced(tasks, **header):
    run = Trace("upgrade-cluster.yml", [host for host in tasks[0][1] if host[0] == "w"], **header)
    for label, passing, failing in tasks:
        run.task(label, ok=" ".join(passing), failed=" ".join(failing))
    return run


@pytest.mark.parametrize(
    ("scenario", "rerun", "steps"),
    [
        ("kubelet-bad-flag", "clean-first", [("node1", RESET)]),
        ("port-in-use", "safe", []),
        ("two-faults", "clean-first", [("node3", RESET)]),  # the join of node2 ended before it wrote a file
        ("join-token-expired", "safe", []),
        ("etcd-old-data", "unknown", []),
    ],
)
def test_recorded_failures(scenario, rerun, steps):
    recovery = report_on_recording(RECORDINGS / scenario)["recovery"]
    assert (recovery["rerun"], due(recovery)) == (rerun, steps)


@pytest.mark.parametrize("has_a_ca", [False, True])
def test_etcds_data_is_moved_aside_only_where_no_cluster_can_have_used_it(has_a_ca, tmp_path):
    ca = ("authority", None, {"path": "/etc/kubernetes/ssl/ca.crt", "fingerprint": "888ffdfd2681de90"})
    report = report_on(changed(files_of(RECORDINGS / "access-ip-at-odds"), [ca] * has_a_ca, tmp_path))
    assert report["diagnosis"]["signature"] == "etcd-access-ip-mismatch"
    assert ("mv -T" in str(report["recovery"]["steps"])) != has_a_ca


@pytest.mark.parametrize("scenario", ["reset", "slow-etcd"])
def test_a_run_that_went_well_has_none(scenario):
    assert report_on_recording(RECORDINGS / scenario)["recovery"] is None


def test_a_check_and_a_refusal_have_none(tmp_path):
    assert Trace(check=True).task("etcd : Start", failed="cp1").recovery(tmp_path) is None
    assert Trace("reset.yml").task("Check confirmation", failed="cp1").recovery(tmp_path) is None


def test_an_upgrade_that_stopped_at_the_seventh_of_forty(tmp_path):
    recovery = traced(upgrade_until("w7")).recovery(tmp_path)
    done = ["cp1", "cp2", "db", *FORTY[:6]]
    assert recovery["hosts"] == {"done": done, "failed": ["w7"], "not_started": FORTY[7:], "cordoned": ["w7"]}
    assert due(recovery) == [
        ("cp1", "kubectl uncordon w7"),
        ("the controller", "cd /ks && ansible-playbook playbooks/facts.yml -i hosts.ini"),
    ]
    assert recovery["command"].endswith(f"upgrade-cluster.yml -i hosts.ini --limit cp1,cp2,db,{','.join(FORTY[6:])}")


def test_its_console_says_the_same_unless_it_is_cut(tmp_path):
    whole = console(tmp_path, "", upgrade_until("w7"))
    assert (whole["hosts"]["done"], whole["hosts"]["cordoned"]) == (["cp1", "cp2", *FORTY[:6]], ["w7"])
    limit = re.search("`--limit (.*)`", whole["steps"][-1])[1]
    assert set(limit.split(",")) == {"cp1", "cp2", "db", *FORTY[6:]}
    cut = console(tmp_path, "", upgrade_until("w7"), shown=slice(-6, None))
    assert (cut["hosts"]["not_started"], due(cut)) == ([], [("cp1", "kubectl uncordon w7")])
    assert "--limit" not in " ".join(cut["steps"])


def test_a_limit_never_grows_and_a_long_one_names_what_it_leaves_out(tmp_path):
    tasks = [
        (label, [host for host in passing if host[0] == "w"], failing)
        for label, passing, failing in upgrade_until("w2")
    ]
    tasks[0] = (OPENING, FORTY[:3], [])
    assert traced(tasks, limit="w1:w2:w3").recovery(tmp_path)["command"].endswith("--limit w2,w3")
    many = traced(upgrade_until("w3", [f"w{number}" for number in range(1, 200)]))
    assert many.recovery(tmp_path)["command"].endswith("--limit 'all,!w1,!w2'")


def test_the_api_knows_best_what_is_cordoned_and_by_which_name(tmp_path):
    nodes = [line("kube_node", name=name, ready=True, cordoned=name != "w1") for name in ("w1", "two.example", "w3")]
    named = line("expected_node", inventory_host="w2", name="two.example")
    run = traced(upgrade_until("w2")).state("cp1", line("api", answered=True, ready=True), named, *nodes)
    recovery = run.recovery(tmp_path)
    assert (due(recovery)[0][1], "uncordon w3" in str(recovery["steps"])) == ("kubectl uncordon two.example", False)
    assert "uncordon w3" in recovery["alternatives"][0]


def test_a_reset_needs_the_tags_that_write_its_manifests_again(tmp_path):
    run = Trace(tags=["kubeadm"], skip_tags=["node", "apps"]).task(JOIN, LATE, failed="w1")
    assert run.recovery(tmp_path)["command"].endswith("--tags kubeadm,node --skip-tags apps")


def test_kubeadms_own_etcd_goes_with_the_reset(tmp_path):
    recovery = failed_init(f"[etcd] Creating static Pod manifest\n{LATE}").recovery(tmp_path)
    assert due(recovery) == [("cp1", "kubeadm reset -f")]
    assert "etcd member's data" in recovery["steps"][0]


def test_a_control_plane_join_is_reset_as_soon_as_it_has_manifests(tmp_path):
    run = Trace(release="2.29.1").task(INIT, changed="cp1")
    run.task(CONTROL_PLANE_JOIN, "[control-plane] Creating static Pod manifest", failed="cp2")
    assert due(run.recovery(tmp_path)) == [("cp2", RESET)]


def test_a_worker_that_got_its_credentials_is_not_reset(tmp_path):
    assert Trace().task(JOIN, LATE, failed="w1").state("w1", CREDENTIALS).recovery(tmp_path)["steps"] == []


@pytest.mark.parametrize(("release", "needed"), [("2.29.1", False), ("2.30.0", True), ("2.31.0", True)])
def test_the_network_plugin_comes_first_where_a_second_run_would_wait_for_it(tmp_path, release, needed):
    recovery = Trace(release=release).task(INIT, changed="cp1").task(JOIN, failed="w1").recovery(tmp_path)
    command = "cd /ks && ansible-playbook cluster.yml -i hosts.ini --tags client,network --limit cp1"
    assert due(recovery) == [("the controller", command)] * needed


def test_no_tag_installs_a_pod_network_that_is_not_kubesprays(tmp_path):
    run = Trace().task(INIT, changed="cp1").task(JOIN, failed="w1").state("cp1", line("intent", network_plugin="cni"))
    (step,) = run.recovery(tmp_path)["steps"]
    assert step.startswith("Install your pod network")


@pytest.mark.parametrize(
    "run",
    [
        Trace().task(BACKUP, changed="cp1").task(TOKEN, failed="cp1"),
        Trace().task(BACKUP, changed="cp1").task(TOKEN, failed="cp1").state("w1", CREDENTIALS),
        Trace("upgrade-cluster.yml").task("kubernetes/control-plane : Kubeadm | Check api is up", failed="cp1"),
        Trace().task(BACKUP, changed="cp1").task(INIT, start="cp1"),
        failed_init("[ERROR FileAvailable--etc-kubernetes-manifests-kube-apiserver.yaml]"),
    ],
)
def test_a_control_plane_that_may_have_worked_is_never_reset(tmp_path, run):
    recovery = run.recovery(tmp_path, ended=run.events[-1]["event"] != "start")
    assert "kubeadm reset" not in str(recovery)


def earlier_attempt(ca_age, *more):
    run = Trace().task(BACKUP, changed="cp1").task(TOKEN, failed="cp1")
    authority = line("authority", path="/etc/kubernetes/kubelet.conf", fingerprint="ab", created=1e9 - ca_age)
    run.state("cp1", authority, *more, known=["container"])
    for host in ("cp2", "w1", "w2"):
        run.state(host, known=["authority"])
    return run


def test_a_reset_that_rests_on_a_guess_is_no_step(tmp_path):
    killed = Trace().task(INIT, start="cp1").recovery(tmp_path / "killed", ended=False)
    for recovery in (earlier_attempt(600).recovery(tmp_path / "second"), killed):
        assert (recovery["rerun"], "reset" in " ".join(recovery["steps"])) == ("unknown", False)
        assert RESET in recovery["alternatives"][0]


@pytest.mark.parametrize(
    "run",
    [
        earlier_attempt(400 * 86400),
        earlier_attempt(600, line("container", name="kube-proxy", state="exited")),
        earlier_attempt(600).state("cp2", CREDENTIALS, line("api", answered=False)),
    ],
    ids=["an old CA", "a pod that only an API can start", "a second control plane node"],
)
def test_a_cluster_without_workers_has_come_up_all_the_same(tmp_path, run):
    assert "kubeadm reset" not in str(run.recovery(tmp_path))


def test_a_ca_from_before_the_run_is_not_deleted_as_a_step(tmp_path):
    old = line("authority", path="/etc/kubernetes/ssl/ca.crt", fingerprint="ab", created=1e8)
    recovery = failed_init(LATE).state("cp1", old).recovery(tmp_path)
    assert (recovery["steps"], RESET in recovery["alternatives"][0]) == ([], True)


def test_kubesprays_own_reset_may_have_emptied_etcd(tmp_path):
    run = Trace(release="2.32.0").task(f"{CONTROL_PLANE_JOIN} (1st try)", LATE, rescued="cp2")
    run.task("kubernetes/control-plane : Reset cert directory before retrying control plane join", changed="cp2")
    recovery = run.task(f"{CONTROL_PLANE_JOIN} (retry)", LATE, failed="cp2").recovery(tmp_path)
    assert (recovery["rerun"], "data there may be gone" in recovery["summary"]) == ("unknown", True)
    assert due(recovery) == [("cp1", "etcdctl.sh snapshot save /root/etcd-snapshot.db"), ("cp2", RESET)]


def test_each_node_gets_its_own_path_and_socket(tmp_path):
    run = Trace().task(JOIN, LATE, failed="w1 w2")
    run.state("w1", line("intent", bin_dir="/opt/bin", container_manager="docker"))
    run.state("w2", line("intent", bin_dir="/usr/local/bin", container_manager="crio"))
    assert [step.split("`")[:2] for step in run.recovery(tmp_path)["steps"]] == [
        ["DESTROYS DATA: On w1, run ", f"sudo /opt/bin/{RESET} --cri-socket unix:///var/run/cri-dockerd.sock"],
        ["DESTROYS DATA: On w2, run ", f"sudo /usr/local/bin/{RESET} --cri-socket unix:///var/run/crio/crio.sock"],
    ]


@pytest.mark.parametrize(
    "run",
    [
        Trace().task("kubernetes/control-plane : Start the first node", LATE, failed="cp1"),
        Trace().task("kubernetes/control-plane : Start the first node", changed="cp1").task(JOIN, failed="w1"),
        Trace().task("kubernetes/leader : Start the first node", changed="cp1").task(JOIN, failed="w1"),
        Trace(release="2.99.0").task(KUBELET, failed="w1"),
        Trace().task("download : Something new", failed="w1"),
    ],
    ids=["init renamed", "init renamed and done", "its role renamed", "a newer release", "a new task"],
)
def test_what_the_data_does_not_cover_is_not_safe(tmp_path, run):
    assert Trace().task(KUBELET, failed="w1").recovery(tmp_path)["rerun"] == "safe"
    assert run.recovery(tmp_path)["rerun"] == "unknown"


def test_an_input_with_parts_missing_is_safe_only_before_kubeadm(tmp_path):
    assert console(tmp_path, "", [(KUBELET, [], ["w1"])])["rerun"] == "safe"
    assert console(tmp_path, "", [("kubernetes/client : Create kube config dir", [], ["cp1"])])["rerun"] == "unknown"
    assert Trace().task(KUBELET, ok="w1").recovery(tmp_path / "cut", ended=False)["rerun"] == "unknown"


def test_scale_keeps_its_limit_and_refreshes_the_facts(tmp_path):
    recovery = Trace("scale.yml", limit="w2").task(KUBELET, failed="w2").recovery(tmp_path)
    assert (recovery["hosts"]["not_started"], recovery["command"].endswith("--limit w2")) == ([], True)
    assert due(recovery)[0][1].endswith("playbooks/facts.yml -i hosts.ini")


def test_another_playbook_is_not_called_safe(tmp_path):
    assert Trace("site.yml").task("web : Deploy", failed="w1").recovery(tmp_path)["rerun"] == "unknown"


def test_a_cordon_behind_a_clean_recap_needs_no_second_run(tmp_path):
    install = installed(tmp_path, "kubernetes/control-plane : Start")
    recovery = install.state("a", *cluster(line("kube_node", name="b", cordoned=True))).report()["recovery"]
    assert (due(recovery), recovery["command"], len(recovery["steps"])) == ([("a", "kubectl uncordon b")], None, 1)


def test_workers_that_share_a_name_join_afresh_and_the_name_goes(tmp_path):
    names = {"cp1": "cp1", "w1": "worker", "w2": "worker"}
    expected = [line("expected_node", inventory_host=host, name=name) for host, name in names.items()]
    nodes = [line("kube_node", name=name, ready=True) for name in ("cp1", "worker")]
    run = Trace().task(JOIN, skipped="cp1", changed="w1 w2").task("network_plugin/calico : Start", ok="cp1 w1 w2")
    recovery = run.state("cp1", line("api", answered=True, ready=True), *expected, *nodes).recovery(tmp_path)
    assert due(recovery) == [("w1 and w2", RESET), ("cp1", "kubectl delete node worker")]


def test_the_knowledge_is_used_and_marks_what_destroys():
    knowledge = recovery_knowledge()
    trees = [ast.parse(path.read_text()) for path in (TESTS.parent / "analyzer/recovery").glob("*.py")]
    named = {node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)}
    assert {*knowledge.situations, *knowledge.kubeadm, *knowledge.releases} <= named
    assert {*knowledge.rejoin_after, *knowledge.no_rerun_after} <= catalogue().keys()
    for each in knowledge.situations.values():
        assert not any(step.removeprefix("DESTROYS DATA: ").startswith("If ") for step in each.steps)
        for step in (*each.steps, *each.alternatives):
            assert step.startswith("DESTROYS DATA: ") == bool(
                re.search(
                    r"\{reset\}|delete node|member remove|remove-node.yml|recover-control-plane.yml|recover_co", step
                )
            )
