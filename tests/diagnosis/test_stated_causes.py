"""Lines that state their own cause get that cause and a fix that fits it, whichever component wrote them."""

import json

import pytest

from .inputs import TESTS, console, report_on, without_state, written
from .installs import cluster, failed_init, installed, line

SCALE = "Target only workers to get kubelet installed"
RECAP = "\nPLAY RECAP ****\n{} : ok={} changed=1 unreachable=0 failed={} skipped=9 rescued=0 ignored=0\n"
NO_ROLE_YET = 'nodes is forbidden: User "system:serviceaccount:kube-system:kube-proxy" cannot list resource "nodes"'
THROUGHOUT = range(200, 310, 10)
DIAL = 'Get "https://10.233.0.1:443/api/v1/nodes/foo": dial tcp 10.233.0.1:443: i/o timeout'
REFUSED = 'Get "https://127.0.0.1:6443/api/v1/nodes/a": dial tcp 127.0.0.1:6443: connect: connection refused'


def klog(second, text, level="E"):
    return f"{level}0304 11:02:{second:02}.000000       1 main.go:1] {text}\n"


def advice(report):
    return " ".join([report["diagnosis"]["summary"], *report["diagnosis"]["next_steps"]])


def task_error(directory, stderr, task="site : Apply it"):
    return report_on(console(directory, task, {"rc": 1, "msg": "non-zero return code", "stderr": stderr}))


@pytest.mark.parametrize(
    ("account", "category"),
    [
        ("kube-system:cilium", "cni"),
        ("kube-system:metrics-server", "kubespray-bug"),
        ("shop:web", "node-authorization"),
    ],
)
def test_an_rbac_refusal_names_the_account_the_verb_and_the_resource(tmp_path, account, category):
    said = f'x is forbidden: User "system:serviceaccount:{account}" cannot patch resource "jobs" in API group "batch"'
    report = report_on(written({"pod.log": klog(0, said)}, tmp_path))
    assert report["diagnosis"]["category"] == category
    assert f"{account.replace(':', '/')} patch jobs" in advice(report)
    assert "patch on jobs, in the API group batch" in advice(report)


@pytest.mark.parametrize(
    ("stderr", "said", "not_said"),
    [
        (
            "x is forbidden: exceeded quota: q, requested: pods=1, used: pods=4, limited: pods=4",
            "allows pods=4",
            "LimitR",
        ),
        ("x is forbidden: failed quota: q: must specify limits.cpu for: p", "LimitRange", "It allows"),
        ('pods "p" is forbidden: violates PodSecurity "baseline:latest": host namespaces', "enforce=priv", "webhook"),
        ('admission webhook "a.example.test" denied the request: no', "validatingwebhookconfig", "enforce="),
        ('The Job "j" is invalid: spec.template: Invalid value: {"a": 1}: field is immutable', "DESTROYS DATA", "ss -"),
        (
            'The X "x" is invalid: metadata.annotations: Too long: must have at most 262144 bytes',
            "--server-side",
            "Fix it",
        ),
        ("open /etc/resolv.conf: no such file or directory", "create it", "kube_resolv_conf"),
        ("open /run/systemd/resolve/resolv.conf: no such file or directory", "=/etc/resolv.conf", "create it"),
        ('URL address does not have the form "host:port": https://fd00::1:2380', "brackets", "member list"),
        ('Head "https://cdn.example.test/v2/a/manifests/1": Forbidden', "Have cdn.example.test allowed", "node addr"),
        ("unexpected status code https://registry.k8s.io/v2/a/blobs/b: 403 Forbidden", "mirror", "credentials"),
        ("unexpected status code https://own.example.test/v2/a/blobs/b: 403 Forbidden", "credentials", "No login"),
    ],
)
def test_the_fix_fits_the_words_of_the_error(tmp_path, stderr, said, not_said):
    told = advice(task_error(tmp_path, stderr))
    assert said in told
    assert not_said not in told


@pytest.mark.parametrize(
    ("said", "variable"),
    [
        ("unable to determine direct routing device", "cilium_extra_values"),
        ("Failed to find any valid interface to use", "flannel_interface"),
        ("Couldn't autodetect an IPv4 address", "calico_ip_auto_method"),
    ],
)
def test_a_step_names_only_the_variables_of_the_plugin_that_failed(tmp_path, said, variable):
    told = advice(report_on(written({"pod.log": klog(0, said, "F")}, tmp_path)))
    assert [each for each in ("cilium_extra_values", "flannel_interface", "calico_ip_auto_method") if each in told] == [
        variable
    ]


def test_a_tenants_quota_explains_no_failed_task(tmp_path):
    refusal = (
        'failed with pods \\"p\\" is forbidden: exceeded quota: q, requested: pods=1, used: pods=1, limited: pods=1"'
    )
    for namespace, category in (("shop", "unknown"), ("kube-system", "resource-exhaustion")):
        said = f'"Unhandled Error" err="sync \\"{namespace}/web\\" {refusal}'
        install = failed_init(tmp_path / namespace).log("a", "kube-controller-manager", THROUGHOUT, said)
        assert install.report()["diagnosis"]["category"] == category


def test_pasted_events_give_the_node_and_the_bgp_port(tmp_path):
    events = (
        "Normal   Scheduled  6m  default-scheduler  Successfully assigned kube-system/calico-node-x2x9p to b\n"
        "Warning  Unhealthy  1m (x31 over 6m)  kubelet  Readiness probe failed: calico/node is not ready: "
        "BIRD is not ready: BGP not established with 192.0.2.1\n"
    )
    assert "On b, test it with `nc -vz 192.0.2.1 179`" in advice(report_on(written({"events.txt": events}, tmp_path)))


@pytest.mark.parametrize(
    ("pod", "container", "has_proxy", "signature"),
    [
        ("calico-node-x2x9p", "calico-node", True, "api-service-unreachable"),
        ("cilium-x2x9p", "config", False, "api-service-without-kube-proxy"),
    ],
)
def test_a_plugin_that_waits_for_the_service_address_until_it_is_killed(tmp_path, pod, container, has_proxy, signature):
    back_off = f"back-off 5m0s restarting failed container={container} pod={pod}_kube-system(1a)"
    install = installed(tmp_path).log("b", "kubelet", THROUGHOUT, back_off)
    crashing = line("pod", namespace="kube-system", name=pod, phase="Running", ready=False, node="b")
    plugin = line("workload", type="DaemonSet", namespace="kube-system", name=pod[:-6], wanted=2, ready=1)
    without = [] if has_proxy else [("pod", "kube-proxy-a"), ("pod", "kube-proxy-b")]
    install.state("a", *cluster(crashing, plugin, without=without)).state("b", service_subnet="10.233.0.0/18")
    timestamp = install.journals["b", "kubelet"][0][1].partition("+")[0]
    waiting = f"{timestamp}.0Z stdout F {timestamp} [INFO][9] startup/startup.go 571: Hit error={DIAL}\n"
    written({f"logs/b/pods/kube-system_{pod}_1a/{container}/4.log": waiting}, tmp_path)
    diagnosis = install.report()["diagnosis"]
    assert (diagnosis["category"], diagnosis["signature"]) == ("cni", signature)
    assert DIAL in diagnosis["evidence"][0]["text"]


@pytest.mark.parametrize(("age", "category"), [("1m (x31 over 6m)", "cni"), ("1m (x2 over 1m)", "unknown")])
def test_an_event_that_a_healthy_start_gives_too_counts_if_it_keeps_coming(tmp_path, age, category):
    event = (
        f"Warning  Unhealthy  {age}  kubelet  Readiness probe failed: calico/node is not ready: felix is not ready\n"
    )
    assert report_on(written({"events.txt": event}, tmp_path))["diagnosis"]["category"] == category


def test_a_join_that_gets_no_connection_names_the_address(tmp_path):
    error = (
        'couldn\'t validate the identity of the API Server: Get "https://192.0.2.1:6443/api/v1/namespaces": '
        "net/http: request canceled while waiting for connection (Client.Timeout exceeded while awaiting headers)"
    )
    assert "`nc -vz 192.0.2.1 6443`" in advice(task_error(tmp_path, error, "kubernetes/kubeadm : Join to cluster"))


@pytest.mark.parametrize("refusal", [REFUSED, NO_ROLE_YET])
def test_refusals_that_a_process_got_past_are_no_cause(tmp_path, refusal):
    frame = "==== START logs for container kube-proxy of pod kube-system/kube-proxy-x2x9p ====\n"
    refused = "".join(klog(second, refusal) for second in (1, 2, 4, 8))
    synced = klog(9, '"Caches are synced" controller="node config"', "I")
    assert report_on(written({"logs.txt": frame + refused + synced}, tmp_path))["diagnosis"]["category"] == "none"
    again = report_on(written({"logs.txt": frame + refused + synced + klog(12, refusal)}, tmp_path))["diagnosis"]
    assert again["category"] != "none" and again["evidence"][0]["component"] == "kube-proxy"


def test_logs_are_not_said_to_lack_a_reason_that_they_give(tmp_path):
    said = '"Failed to admit" err="sync: the widget store is sealed by its owner"'
    summary = failed_init(tmp_path).log("a", "kubelet", THROUGHOUT, said).report()["diagnosis"]["summary"]
    assert 'kubelet on a gives the reason "the widget store is sealed by its owner".' in summary
    assert "do not show why" not in summary
    said = '"Failed to admit" err="sync: context deadline exceeded"'
    vague = failed_init(tmp_path / "vague").log("a", "kubelet", THROUGHOUT, said).report()["diagnosis"]["summary"]
    assert "gives the reason" not in vague


def test_a_warning_that_tells_of_no_trouble_is_no_reason(tmp_path):
    files = without_state(TESTS / "recordings/load-balancer-dead")
    report = report_on(written(files, tmp_path))
    assert "overrides bindPort" in files["trace.jsonl"]
    assert "overrides bindPort" not in report["diagnosis"]["summary"]


def test_a_quoted_reason_holds_no_secret(tmp_path):
    report = task_error(tmp_path, "login refused, password: hunter2swordfish was not the right one")
    assert "gives the reason" in report["diagnosis"]["summary"]
    assert "hunter2swordfish" not in json.dumps(report)


@pytest.mark.parametrize("after", ["", "...ignoring\n"])
def test_a_red_line_that_kubespray_ignores_is_said_to_be_harmless(tmp_path, after):
    path = console(tmp_path, "etcd : Get currently-deployed etcd version", {"rc": 2, "msg": "No such file"})
    path.write_text(path.read_text() + after)
    report = report_on(path)
    assert (report["status"], report["diagnosis"]["origin"]) == ("incomplete", None)
    assert "`ignore_errors`, and it is expected" in advice(report)

    path.write_text(path.read_text().removesuffix(after) + RECAP.format("a", 9, 1))
    assert report_on(path)["diagnosis"]["origin"]["hosts"] == ["a"]  # this recap counts no ignored failure


@pytest.mark.parametrize(
    ("play", "tasks", "is_idle"), [("Install", 14, True), ("Install", 300, False), (SCALE, 14, False)]
)
def test_a_clean_recap_names_the_hosts_that_it_left_out(tmp_path, play, tasks, is_idle):
    text = f"PLAY [{play}] ****\nTASK [kubernetes/node : Enable kubelet] ****\nchanged: [a]\n"
    rows = [RECAP.format("a", 600, 0), *(RECAP.format(host, tasks, 0).split("\n", 2)[2] for host in ("b", "bastion"))]
    report = report_on(written({"console.log": text + "".join(rows)}, tmp_path))
    assert report["diagnosis"]["category"] == "none"
    assert ("installed nothing on b:" in advice(report)) == ("`kube_node`" in advice(report)) == is_idle


def test_a_firewall_is_asked_about_bgp_where_calico_waits_for_it(tmp_path):
    waits = "calico/node is not ready: BIRD is not ready: BGP not established with 192.0.2.1"
    rule = line("firewall_rule", tool="nft", table="inet own", chain="in", action="drop", rule="drop", hook="input")
    install = installed(tmp_path).log("b", "kubelet", THROUGHOUT, waits, "I")
    own = {"network_plugin": "calico", "node_name": "a"}
    unprobed = cluster(without=[("pod_probe", "api"), ("pod_probe", "dns")])
    install.state("a", *unprobed, rule, **own).state("b", rule, **own | {"node_name": "b"})
    assert "stops TCP 179" in install.report()["diagnosis"]["summary"]


def test_a_general_summary_ends_in_the_lines_own_reason(tmp_path):
    said = 'failed to load plugin io.containerd.grpc.v1.cri" error="invalid plugin config: no runtime is named so"'
    summary = task_error(tmp_path, said)["diagnosis"]["summary"]
    assert summary == "The container runtime on a rejects its configuration: no runtime is named so."
