"""What people paste from kubectl, crictl and systemctl. The files in pasted/ are written in those tools' formats."""

import json
import re
from pathlib import Path

import pytest
import yaml
from ansible_collections.spraylens.kubespray.analyzer.errors import InputError
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from .logs import analyze, read_file, utc

PASTES = {path.stem: path.read_text() for path in sorted((Path(__file__).parent / "pasted").iterdir())}
PULL = 'Back-off pulling image "registry.example.test/calico/cni:v3.30.5": ErrImagePull: failed to resolve reference: '
PULL += "tls: failed to verify certificate: x509: certificate signed by unknown authority"
POD = {
    "apiVersion": "v1",
    "kind": "Pod",
    "metadata": {"name": "calico-node-9qz7w", "namespace": "kube-system"},
    "spec": {"nodeName": "node2"},
    "status": {
        "phase": "Pending",
        "containerStatuses": [{"ready": False, "state": {"waiting": {"reason": "ImagePullBackOff", "message": PULL}}}],
    },
}
NODE = {
    "apiVersion": "v1",
    "kind": "Node",
    "metadata": {"name": "node2"},
    "status": {"conditions": [{"type": "Ready", "status": "True"}]},
}
EVENT = {"apiVersion": "v1", "kind": "Event", "type": "Warning", "reason": "Failed", "message": PULL}
LIST = {"apiVersion": "v1", "items": [NODE, POD], "kind": "List", "metadata": {"resourceVersion": ""}}
PASTES |= {"yaml": yaml.safe_dump(LIST), "json": json.dumps(LIST, indent=4) + "\n", "event": yaml.safe_dump(EVENT)}
ANSWERS = {
    "pods": ("image-pull", "Init:ErrImagePull"),
    "events": ("certificate", "x509"),
    "describe-pod": ("node-prerequisite", "br_netfilter"),
    "describe-node": ("cni", "cni plugin not initialized"),
    "crictl": ("unknown", "3f1c9a7e5b2d4"),
    "status": ("container-runtime", "failed to load TOML"),
    "yaml": ("certificate", "Back-off pulling"),
    "json": ("certificate", "Back-off pulling"),
    "event": ("certificate", "Back-off pulling"),
}
CLEAN_RUN = "TASK [Start] ****\nok: [node1]\n\nPLAY RECAP ****\nnode1 : ok=1 changed=0 unreachable=0 failed=0\n\n"


def before_each_line(prefix):
    return lambda text: "".join(f"{prefix}{line}\n" for line in text.splitlines())


def in_an_issue(text):
    return f"### What happened?\n\nThe install ends, but nothing works:\n\n```console\n{text}```\n\nAny ideas?\n"


FORMS = {
    "plain": str,
    "in an issue": in_an_issue,
    "quoted": lambda text: "It says:\n" * 60 + before_each_line("> ")(text),
    "padded by a terminal": lambda text: text.replace("\n", "   \n"),
    "indented": before_each_line("    "),
    "in a CI job": before_each_line("[deploy] 08:00:10 | "),
    "after a clean recap": lambda text: CLEAN_RUN + text,
}


@pytest.mark.parametrize(
    ("name", "form"),
    # After a clean recap, a warning alone does not say that anything is still down.
    [(name, form) for name in ANSWERS for form in FORMS if not (name.startswith("event") and "recap" in form)],
)
def test_each_paste_gives_its_cause_and_cites_its_line(name, form, tmp_path):
    text = FORMS[form](PASTES[name])
    report = analyze(read_file(tmp_path, text))
    category, words = ANSWERS[name]
    assert report["diagnosis"]["category"] == category
    assert any(words in text.split("\n")[item["line"] - 1] for item in report["diagnosis"]["evidence"][:3])
    assert report["status"] == ("ok" if form == "after a clean recap" else "unknown")
    assert report["cluster"]["status"] == ("not checked" if name.startswith("event") else "degraded")


@pytest.mark.parametrize("spacing", [str, lambda text: re.sub(" +", " ", text)], ids=["kept", "collapsed"])
def test_tables_become_the_records_of_the_clusters_state(spacing, tmp_path):
    run = read_file(tmp_path, spacing(PASTES["pods"]))
    assert [(pod.name, pod.phase, pod.ready, pod.node, pod.reason, pod.restarts) for pod in run.cluster.pods] == [
        ("calico-node-4xk2p", "Running", True, "node1", "", 0),
        ("calico-node-9qz7w", "Pending", False, "node2", "ErrImagePull", 0),
        ("coredns-66bc5c9577-t8m4d", "Pending", False, None, "", 0),
        ("kube-apiserver-node1", "Running", True, "node1", "", 2),
    ]
    node = run.cluster.nodes[1]
    assert (node.ready, node.cordoned, node.version, node.addresses) == (False, True, "1.34.3", ("192.0.2.12",))
    assert (node.file, node.line) == (run.coverage[0].file, 10)
    assert [row.lines_not_understood for row in run.coverage] == [0]


def test_a_description_becomes_the_same_records(tmp_path):
    cluster = read_file(tmp_path, PASTES["describe-pod"] + "\n\n" + PASTES["describe-node"]).cluster
    (pod,), (node,) = cluster.pods, cluster.nodes
    assert (pod.node, pod.owner, pod.reason, pod.restarts) == ("node2", "DaemonSet", "CrashLoopBackOff", 6)
    assert (node.ready, node.reason, node.version, node.pressures) == (False, "KubeletNotReady", "1.34.3", ())


def test_containers_and_units_belong_to_their_node(tmp_path):
    run = read_file(tmp_path, PASTES["crictl"] + PASTES["status"])
    assert [(each.name, each.state, each.restarts) for each in run.states["node1"].containers] == [
        ("kube-scheduler", "running", 0),
        ("install-cni", "exited", 1),
        ("kube-apiserver", "exited", 6),
    ]
    (unit,) = run.states["node2"].units
    assert (unit.name, unit.active, unit.exit_status, unit.seconds_in_state) == ("containerd", "failed", 1, 64)
    assert utc(max(run.streams[-1].times)).startswith("2021-03-14")
    assert len(analyze(run)["cluster"]["problems"]) == 2


def test_a_service_is_not_put_on_the_host_where_kubectl_ran(tmp_path):
    status = PASTES["status"].partition("\n")[2].partition("Mar 14")[0]
    assert list(read_file(tmp_path, PASTES["pods"] + status).states) == [""]


def test_a_network_plugin_that_crashes_in_a_namespace_of_its_own(tmp_path):
    diagnosis = analyze(read_file(tmp_path, "calico-system calico-node-9qz7w 0/1 CrashLoopBackOff 9 30m"))["diagnosis"]
    assert (diagnosis["category"], diagnosis["confidence"]) == ("cni", "medium")
    assert "-n calico-system" in diagnosis["next_steps"][0]


def test_a_part_that_works_does_not_make_a_cluster_healthy(tmp_path):
    working = "".join(line for line in PASTES["pods"].splitlines(True) if not re.search("0/1|NotReady", line))
    for text in (working, CLEAN_RUN + working):
        report = analyze(read_file(tmp_path, text))
        assert (report["diagnosis"]["category"], report["cluster"]["status"]) == ("none", "not checked")


@pytest.mark.parametrize(
    "text",
    [
        "coredns-66bc5c9577-t8m4d 0/1 ErrImagePull 0 2m\ncoredns-66bc5c9577-t8m4d 1/1 Running 0 3m\n",
        "coredns-66bc5c9577-t8m4d 0/1 ContainerCreating 0 4s\nkube-proxy-7hd2c 1/1 Running 0 9s\n",
        "$ kubectl -n shop get pods\nNAME READY STATUS RESTARTS AGE\ncart-0 0/1 ErrImagePull 0 2m\n",
        PASTES["events"] + "\nkube-system calico-node-9qz7w 1/1 Running 0 20m\n",
    ],
    ids=["asked again", "still starting", "not the cluster's own", "warnings of pods that now run"],
)
def test_trouble_that_is_over_or_not_the_clusters_is_no_cause(text, tmp_path):
    assert analyze(read_file(tmp_path, text))["diagnosis"]["category"] == "none"


def test_an_event_of_several_lines(tmp_path):
    event = "  Warning  Unhealthy  3m  kubelet  Readiness probe failed:\nopen /run/x: no space left on device\n"
    diagnosis = analyze(read_file(tmp_path, event))["diagnosis"]
    assert (diagnosis["category"], diagnosis["evidence"][0]["line"]) == ("resource-exhaustion", 2)


def test_an_events_further_line_outweighs_its_first(tmp_path):
    event = "  Warning  Unhealthy  {}m  kubelet  Readiness probe failed: no peer\nBGP not established with 192.0.2.7\n"
    assert analyze(read_file(tmp_path, "".join(map(event.format, (5, 4, 3)))))["diagnosis"]["category"] == "cni"


def test_a_deployments_row_is_no_daemon_sets(tmp_path):
    text = "NAME      READY   UP-TO-DATE   AVAILABLE   AGE\ncoredns   0/2     2            0           9m\n"
    assert [each.type for each in read_file(tmp_path, text).cluster.workloads] == ["Deployment"]


def test_a_description_that_is_cut_does_not_make_a_pod_unready(tmp_path):
    (pod,) = read_file(tmp_path, "```" + PASTES["describe-pod"].partition("    Args:")[0]).cluster.pods
    assert pod.ready


def test_a_list_that_is_cut_keeps_its_whole_items_and_counts_the_rest(tmp_path):
    run = read_file(tmp_path, PASTES["json"].partition('"waiting"')[0])
    assert [node.name for node in run.cluster.nodes] == ["node2"]
    assert run.coverage[0].lines_not_understood > 10


def test_what_a_task_printed_is_not_the_clusters_state(tmp_path):
    result = "ok: [node1] =>\n  stdout: |-\n" + before_each_line("    ")(PASTES["pods"])
    assert read_file(tmp_path, CLEAN_RUN.replace("ok: [node1]\n", result)).cluster is None


def test_an_object_that_was_edited_is_refused_with_its_line(tmp_path):
    with pytest.raises(InputError, match="object at line 2 whose fields"):
        read_file(tmp_path, "\n" + yaml.safe_dump({**POD, "metadata": {"name": ["a"]}}))


def test_a_manifest_is_no_state(tmp_path):
    with pytest.raises(InputError, match="not a log"):
        read_file(tmp_path, yaml.safe_dump({key: value for key, value in POD.items() if key != "status"}))


@seed(3)
@settings(max_examples=80, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_pastes_cut_and_spliced_anywhere(tmp_path, data):
    texts = [data.draw(st.sampled_from(list(PASTES.values()))) for _ in range(3)]
    cuts = [sorted(data.draw(st.integers(0, len(text))) for _ in range(2)) for text in texts]
    text = texts[0][: cuts[0][1]] + texts[1][slice(*cuts[1])] + texts[2][cuts[2][0] :]
    try:
        report = analyze(read_file(tmp_path, text))
    except InputError:
        return
    assert report["cluster"]["status"] != "healthy"
    assert all(1 <= item["line"] <= text.count("\n") + 1 for item in report["diagnosis"]["evidence"])


def many_pods(count):
    well = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
    stuck = {"phase": "Running", "containerStatuses": [{"state": {"waiting": {"reason": "CrashLoopBackOff"}}}]}
    for number in range(count):
        metadata = {"annotations": {"a": "x" * 1500}, "name": f"calico-node-{number:05}", "namespace": "kube-system"}
        yield {**POD, "metadata": metadata, "status": stuck if number == count - 2 else well}


def compact(value):
    return json.dumps(value, separators=(",", ":"))


@pytest.mark.parametrize(
    "form",
    [
        lambda pods: compact({**LIST, "items": pods}),
        lambda pods: json.dumps({**LIST, "items": pods}),
        compact,
        lambda pods: "\n".join(map(compact, pods)),
        lambda pods: compact(
            {"kind": "PodList", "apiVersion": "v1", "metadata": {}}
            | {"items": [{key: pod[key] for key in ("metadata", "spec", "status")} for pod in pods]}
        ),
    ],
    ids=["jq -c", "to_json", "jq -c .items", "jq -c .items[]", "--raw"],
)
def test_a_long_list_in_compact_json_is_read_whole_and_each_pod_quotes_itself(form, tmp_path):
    text = form(list(many_pods(400)))
    pods = read_file(tmp_path, text).cluster.pods
    (stuck,) = [pod for pod in pods if not pod.ready]
    assert (len(pods), stuck.name) == (400, "calico-node-00398")
    assert "CrashLoopBackOff" in stuck.text and stuck.text in text.split("\n")[stuck.line - 1]
