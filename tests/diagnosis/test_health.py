"""Each point of "healthy": its fault is named, its absence is "not checked", and what only looks like a fault is none."""

# ruff: noqa: E501

import pytest

from .installs import ADDRESSES, DNS_POD, START, cluster, installed, line, pod_probe
from .test_rules import failed_join, outcome, to_the_api

NOW = START.timestamp() + 1000
TUNNEL = line("interface", name="vxlan0", mtu=1450, up=True, type="vxlan", port=8472)
ROUTED = [line("address", address=ADDRESSES["b"], prefix=24, interface="eth0")]
ROUTED += [line("route", destination="10.233.64.0/24", via=ADDRESSES["a"], interface="eth0")]
PROBED = [pod_probe("api"), pod_probe("dns")]
NO_DNS = pod_probe("dns", "timeout")
CA = {"path": "/etc/kubernetes/ssl/ca.crt", "fingerprint": "aa", "spki_hashes": ["1"], "created": 5}


def judged(directory, *changes, without=(), b=None):
    install = installed(directory).state("a", *cluster(*changes, without=without), pod_subnet="10.233.64.0/18")
    return (install if b is None else install.state("b", *b, pod_subnet="10.233.64.0/18")).report()


def rule(hook, action, text, **fields):
    return line("firewall_rule", tool="nft", table="inet t", chain="c", hook=hook, action=action, rule=text, **fields)


def unit(name, **fields):
    return line("unit", name=name, **{"active": "active", "sub_state": "running", "seconds_in_state": 90, **fields})


def network_pod(**fields):
    owned = {"namespace": "kube-system", "owner": "DaemonSet", "workload": "calico-node", "node": "b"}
    return line("pod", name="calico-node-x", **{**owned, "phase": "Pending", "ready": False, **fields})


ONE_SHORT = line("workload", name="calico-node", ready=1)


def test_all_was_seen(tmp_path):
    found = judged(tmp_path, b=[unit("kubelet"), unit("containerd"), *PROBED])["cluster"]
    assert (found["status"], found["pod_network"], found["not_checked"]) == ("healthy", "working", [])


@pytest.mark.parametrize("ahead", [0, 59, -59], ids="the signer's clock is {} s ahead".format)
@pytest.mark.parametrize(("joined_ago", "status"), [(32, "healthy"), (90, "not checked")])
def test_restarts_from_before_the_join_do_not_count(joined_ago, status, ahead, tmp_path):
    path, dates = (
        "/var/lib/kubelet/pki/kubelet-client-current.pem",
        {"not_before": NOW + ahead - 300 - joined_ago, "not_after": 4e9},
    )
    services = [unit("kubelet", restarts=6, seconds_in_state=30), unit("containerd")]
    own = line("certificate", path=path, subject="", issuer="", **dates)
    clock = line("clock", now=NOW + ahead, ahead_seconds=ahead)
    assert judged(tmp_path, clock, b=[*services, own, *PROBED])["cluster"]["status"] == status


@pytest.mark.parametrize(
    ("words", "changes", "without"),
    [
        ("kubelet and the runtime run and stay up on b", [line("kube_node", name="b", lease_seconds=35)], []),
        ("member list", [], [("etcd_member", "etcd1")]),
        ("pod can be created", [], [("dry_run", None)]),
        ("network plugin", [], [("network_plugin", "calico-node")]),
        ("a did not probe it", [], [("pod_probe", "dns")]),
        ("from one node to a pod on another", [line("pod", name="coredns-a-b", node="a")], []),
        ("NetworkPolicy deny", [NO_DNS, line("network_policy", name="deny")], []),
        ("every system pod", [line("gap", about="pod", why="200 of 900 are kept")], []),
    ],
)
def test_what_was_not_seen_is_listed(words, changes, without, tmp_path):
    found = judged(tmp_path, *changes, without=without)["cluster"]
    assert found["status"] == "not checked" and any(words in each for each in found["not_checked"])


@pytest.mark.parametrize(
    ("category", "words", "changes", "b"),
    [
        ("network-blocked", "UDP 8472 (VXLAN)", [NO_DNS, TUNNEL], [rule("input", "drop", "udp dport 8472 drop")]),
        ("network-blocked", "Allow UDP 8472", [NO_DNS, TUNNEL], [rule("input", "drop", "tcp dport 8472 drop")]),
        ("network-blocked", "TCP 179", [NO_DNS, line("listener", address="::", port=179)], [rule("input", "drop", "drop")]),
        ("network-blocked", "forwarded", [NO_DNS], [TUNNEL, rule("forward", "drop", 'iifname "vxlan0" ct state 0x8 drop')]),
        ("network-blocked", "large ones", [pod_probe("pod", "large-packets-lost", node="b", largest_packet=1400)], None),
        ("network-blocked", "from the pod range", [pod_probe("api", "timeout", source="p"), line("listener", address="::", port=6443, process="kube-apiserver"), rule("input", "drop", "ip saddr != 192.0.2.0/24 drop")], None),
        ("unknown", "no pod that stays ready", [NO_DNS, line("pod", name="coredns-a-b", restarts=3, last_reason="Error", last_exit_seconds=31)], None),
        ("unknown", "no answer from the cluster's DNS", [pod_probe("dns", "refused")], None),
        ("network-blocked", "forwarded", [NO_DNS], [TUNNEL, *ROUTED, rule("forward", "drop", 'iifname "eth0" ct state 0x8 drop')]),
        ("network-blocked", "forwarded packets too", [NO_DNS, TUNNEL], [rule("input", "drop", "drop"), rule("forward", "drop", "drop")]),
        ("cni", "kube-proxy", [NO_DNS, pod_probe("api", "timeout")], None),
        ("dns", "does not resolve", [pod_probe("dns", "dns-error")], None),
        ("unknown", "kubelet on b fails", [], [unit("kubelet", active="activating", sub_state="auto-restart")]),
        ("unknown", "does not stay up", [], [unit("containerd", restarts=7, seconds_in_state=1)]),
        ("cni", "b has no pod of calico-node", [ONE_SHORT, line("kube_node", name="b", network_pods=[])], None),
        ("unknown", "calico-node-x is not ready", [ONE_SHORT, network_pod(age_seconds=900)], None),
        ("resource-exhaustion", "lack of memory", [network_pod(reason="CrashLoopBackOff", last_reason="OOMKilled")], None),
        ("resource-exhaustion", "ResourceQuota few", [line("dry_run", outcome="quota", by="few")], None),
        ("control-plane-config", "webhook w.test", [line("dry_run", outcome="webhook-failed", by="w.test")], None),
        ("resource-exhaustion", "alarm disarm", [line("etcd_health", healthy=False, alarms=["NOSPACE"])], None),
        ("etcd-membership", "member remove 9f", [line("etcd_member", id="9f", name="old", peer_urls=["https://192.0.2.9:2380"])], None),
        ("etcd-membership", "does not list it", [line("expected_member", inventory_host="b", address="192.0.2.2")], None),
        ("certificate", "10.233.0.1", [line("certificate", path="/ssl/apiserver.crt", subject="", issuer="", not_before=0, not_after=2e9, names=["10.96.0.1"])], None),
        ("certificate", "another CA", [line("authority", **CA)], [line("api", answered=True), line("authority", **{**CA, "fingerprint": "bb", "spki_hashes": ["2"], "created": 9})]),
        ("unknown", "no kube-controller-manager", [line("pod", namespace="kube-system", name="kube-apiserver-a", phase="Running", ready=True, owner="Node")], None),
    ],
)  # fmt: skip
def test_a_fault_behind_a_clean_recap_is_named(category, words, changes, b, tmp_path):
    report = judged(tmp_path, *changes, b=b)
    diagnosis = report["diagnosis"]
    assert (report["cluster"]["status"], diagnosis["category"]) == ("degraded", category)
    assert words in " ".join([diagnosis["summary"], *diagnosis["next_steps"]])
    assert (report["cluster"]["pod_network"] == "broken") or not any(each["kind"] == "pod_probe" for each in changes)


@pytest.mark.parametrize(
    "changes",
    [
        [ONE_SHORT, network_pod(age_seconds=20, reason="PodInitializing"), line("kube_node", name="b", pressures=["NetworkUnavailable"])],
        [line("workload", name="calico-node", ready=1, updated=1), line("kube_node", name="b", network_pods=[])],
        [line("kube_node", name="spare", ready=False, cordoned=True), network_pod(node="spare", reason="Error")],
        [network_pod(namespace="shop", workload="till", reason="ImagePullBackOff") | {"name": "till-x"}],
        [network_pod(owner="Job", phase="Running", reason="Error")],
        [network_pod(phase="Failed", reason="Terminated")],
        [ONE_SHORT, network_pod(node=None, reason="Unschedulable", message="didn't match pod anti-affinity rules")],
        [pod_probe("api", "stalled", failures=1)],
        [line("webhook", type="validating", configuration="c", name="w", endpoints=0, covers_system=True, resources=["widgets.a.test"])],
    ],
    ids=["rollout", "between two pods", "autoscaler", "tenant", "job", "shutdown", "spare replica", "busy", "webhook"],
)  # fmt: skip
def test_no_false_alarm(changes, tmp_path):
    report = judged(tmp_path, *changes)
    assert (report["cluster"]["status"], report["diagnosis"]["category"]) == ("healthy", "none")


@pytest.mark.parametrize(("ready_seconds", "status"), [(10, "not checked"), (300, "degraded")])
def test_a_probe_from_before_dns_was_ready_proves_nothing(ready_seconds, status, tmp_path):
    changes = [line("api", at=NOW), line("pod", name="coredns-a-b", address=DNS_POD, ready_seconds=ready_seconds)]
    report = judged(tmp_path, *changes, b=[pod_probe("api"), pod_probe("dns", "timeout", at=NOW - 20)])
    assert report["cluster"]["status"] == status


@pytest.mark.parametrize(("peer", "status"), [("no-route", "not checked"), ("ok", "degraded")])
def test_dns_pods_on_a_dead_node_say_nothing_of_the_pod_network(peer, status, tmp_path):
    to_b = line("probe", purpose="kubelet", target=f"{ADDRESSES['b']}:10250", outcome=peer, peer="b")
    assert judged(tmp_path, NO_DNS, to_b)["cluster"]["status"] == status


def test_kubectl_is_run_on_the_node_that_asked(tmp_path):
    (problem,) = judged(tmp_path, line("kube_node", name="b", ready=False))["cluster"]["problems"]
    assert problem["next_steps"][0].startswith("On a, run `sudo kubectl describe node b`")


@pytest.mark.parametrize(("address", "problems"), [("198.51.100.2", 0), (ADDRESSES["b"], 1)])
def test_a_kubelet_counts_only_at_the_address_that_it_registered(address, problems, tmp_path):
    probe = line("probe", purpose="kubelet", target="", outcome="timeout", peer="b", address=address, port=10250)
    assert len(judged(tmp_path, probe, b=PROBED)["cluster"]["problems"]) == problems


@pytest.mark.parametrize(
    ("plugin", "tool", "seconds", "words"),
    [
        ("calico", "nft", (), "UDP 4789"),
        ("cilium", "iptables", (), "UDP 8472"),
        ("calico", "iptables", (), None),
        ("calico", "iptables", range(30, 300, 6), "stops UDP 4789"),
        ("flannel", None, range(30, 300, 6), "Allow UDP 8472"),
        ("flannel", None, range(285, 300), None),
    ],
)
def test_a_cut_pod_network_in_state_that_has_no_probe_of_it(plugin, tool, seconds, words, tmp_path):
    closed = {"tool": tool, "table": "filter", "chain": "INPUT", "hook": "input", "action": "drop", "policy": True}
    rules = [line("firewall_rule", **closed, rule="-P INPUT DROP" if tool == "iptables" else "drop")] if tool else []
    timeout = "plugin/errors: 2 42.17.cluster.local. HINFO: dial tcp 10.233.0.3:53: i/o timeout"
    install = installed(tmp_path).log("b", "node-cache", seconds, timeout)
    answers = cluster(without=[("pod_probe", "api"), ("pod_probe", "dns")])
    for host, own in (("a", answers), ("b", rules)):
        install.state(host, *own, node_name=host, network_plugin=plugin, service_subnet="10.233.0.0/18")
    report = install.report()
    assert report["cluster"]["pod_network"] == ("broken" if words else "not checked")
    assert (words or "") in " ".join([report["diagnosis"]["summary"], *report["diagnosis"]["next_steps"]])
    assert report["diagnosis"]["category"] == ("network-blocked" if words else "none")


@pytest.mark.parametrize("host", "ab")
def test_a_bridge_that_takes_in_a_nodes_address_is_named_at_either_end(host, tmp_path):
    bridge = [
        line("address", address=ADDRESSES[host], prefix=24, interface="eth0"),
        line("route", destination="192.0.2.0/24", interface="eth0"),
        line("route", destination="192.0.2.0/29", interface="br-0a1b"),
    ]
    on_b, on_a = (bridge, []) if host == "b" else ([], bridge)
    summary = outcome(failed_join(tmp_path, to_the_api("no-route"), *on_b, on_a=on_a))["summary"]
    assert f"the bridge br-0a1b on {host} has the subnet 192.0.2.0/29" in summary


def test_a_plugin_that_has_left_only_its_configuration(tmp_path):
    left = line("cni_config", path="/etc/cni/net.d/10-calico.conflist")
    install = installed(tmp_path).state("a", *cluster(left), network_plugin="calico")
    state = tmp_path / "logs/a/state.jsonl"
    kept = [each for each in state.read_text().splitlines() if '"kind": "network_plugin"' not in each]
    state.write_text("\n".join(kept).replace('"known": []', '"known": ["network_plugin"]'))
    diagnosis = install.report()["diagnosis"]
    assert diagnosis["category"] == "cni" and "10-calico.conflist" in diagnosis["evidence"][0]["text"]
