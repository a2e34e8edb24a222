"""Each rule has an example that comes out right with it, and wrong without it."""

from dataclasses import replace

import pytest
from ansible_collections.spraylens.kubespray.analyzer.diagnosis import diagnose
from ansible_collections.spraylens.kubespray.analyzer.facts.extract import Extractor
from ansible_collections.spraylens.kubespray.analyzer.model.components import component_of, components
from ansible_collections.spraylens.kubespray.analyzer.model.run import TaskError
from ansible_collections.spraylens.kubespray.analyzer.readers.load import load_run
from ansible_collections.spraylens.kubespray.analyzer.rules import RULES

from .inputs import TESTS, console, signatures, without_state, written
from .installs import API_DOWN, BAD_FLAG, FIRST_TRY, Install, cluster, failed_init, installed, line

THROUGHOUT = range(30, 310, 10)
BACK_OFF = 'failed with CrashLoopBackOff: "back-off 2m40s restarting failed container=nginx-proxy pod=nginx-a"'
UNTRUSTED = (
    '"Unable to register node with API server" err="Post \\"https://localhost:6443/api/v1/nodes\\": tls: failed to '
    'verify certificate: x509: certificate signed by unknown authority" node="b"'
)
EXPIRED = (
    "x509: certificate has expired or is not yet valid: current time 2027-03-04T10:00:00Z is after 2026-01-02T00:00:00Z"
)
EXAMPLES = {}


def example(rule, **expected):
    def register(build):
        EXAMPLES[rule] = build, expected
        return build

    return register


def stored(rule, path, **expected):
    example(rule, **expected)(lambda _: load_run([str(TESTS / path)]))


def logged(rule, recording, **expected):
    """A recording less its node state, in which another rule would find the same."""

    def build(directory):
        return load_run([str(written(without_state(TESTS / "recordings" / recording), directory))])

    example(rule, **expected)(build)


def outcome(run, rules=RULES):
    analysis = diagnose(Extractor(run, signatures()), rules=rules)
    diagnosis = analysis.diagnosis
    return {
        "category": diagnosis.category,
        "confidence": diagnosis.confidence,
        "meaning": diagnosis.signature,
        "host": diagnosis.evidence[0].host if diagnosis.evidence else None,
        "links": ["task" for link in diagnosis.chain if link.startswith("kubeadm on")],
        "cluster": analysis.cluster.status,
        "summary": diagnosis.summary,
        "findings": [finding.kind for finding in analysis.findings],
    }


def loaded(install):
    return load_run([install.write()])


def odd_task(directory, error):
    """A task whose name says nothing of what it waits for."""
    return Install(directory).task("site : Start", 60).task("site : Go on", 240, {"a": error})


def registered(install, host, node):
    return install.log(host, "kubelet", [100], f'"Successfully registered node" node="{node}"', "I")


stored("line_names_a_cause", "recordings/package-missing/run.tar.gz", category="package-manager", confidence="high")
stored("command_was_killed_waiting", "recordings/apiserver-bad-arg/run.tar.gz", links=["task"])
logged("packets_are_dropped", "etcd-peers-firewalled", category="network-blocked", confidence="high")
logged("member_advertises_another_address", "access-ip-at-odds", category="inventory-config")
stored("old_data_names_strangers", "cases/kubespray-etcd-health-11", category="etcd-membership")
stored("clock_is_wrong", "recordings/clock-ahead/run.tar.gz", meaning="clock-is-off")


def pasted(rule, task, error, **expected):
    example(rule, **expected)(lambda directory: load_run([str(console(directory, task, error))]))


pasted(
    "check_rejects_what_it_tests",
    "kubernetes/preinstall : Stop if non systemd OS type",
    {"msg": "Assertion failed"},
    category="node-prerequisite",
)
pasted("variable_has_an_owner", "etcd : Write it", {"msg": "'bin_dir' is undefined"}, category="kubespray-bug")
pasted(
    "file_is_not_yaml",
    "etcd : Load it",
    {"msg": "YAML parsing failed: No.\nOrigin: /srv/all.yml:2:7"},
    summary="/srv/all.yml is not valid YAML, at line 2 or shortly before.",
)
stored("earlier_task_was_skipped", "cases/kubespray-join-51", meaning="result-skipped")
stored("host_dropped_off", "recordings/node-lost/run.tar.gz", meaning="host-lost")
stored("node_lacks_a_pod_network", "readers/pasted/describe-node.txt", category="cni", confidence="medium")
stored("cgroup_drivers_differ", "cases/kubeadm-init-22", category="container-runtime")


def pasted(directory, text):
    (directory / "paste.txt").write_text(text)
    return load_run([str(directory / "paste.txt")])


@example("api_service_is_unreachable", meaning="api-service-unreachable")
def _(directory):
    dial = 'Get "https://10.233.0.1:443/api/v1/nodes": dial tcp 10.233.0.1:443: i/o timeout'
    return pasted(directory, f"E0101 10:00:00.000000       1 main.go:1] {dial}\n")


@example("balancer_is_dead", meaning="balancer-dead")
def _(directory):
    error = (
        'error: unable to create ClusterRoleBinding: Post "https://10.77.0.1:8443/apis/rbac.authorization.k8s.io/v1/'
        'clusterrolebindings?timeout=10s": dial tcp 10.77.0.1:8443: connect: connection refused'
    )
    return loaded(failed_init(directory, error).log("a", "kube-apiserver", [70], "Serving securely on [::]:6443", "I"))


@example("task_ran_on_the_controller", category="controller-setup")
def _(directory):
    return pasted(directory, 'fatal: [a -> localhost]: FAILED! => {"msg": "/bin/sh: 1: /opt/python3: not found"}\n')


@example("service_is_down, pasted", category="resource-exhaustion", cluster="degraded")
def _(directory):
    return pasted(directory, "× etcd.service - etcd\n     Active: failed (Result: oom-kill) since Fri 2025-03-14\n")


@example("container_keeps_exiting", category="unknown", cluster="degraded")
def _(directory):
    return pasted(directory, "0a1b2c3d4e5f6  6a5b4c3d2e1f0  9 seconds ago  Exited  etcd  7  aa1b2c3d4e5f6  etcd-a\n")


@example("line_is_a_known_issue", category="kubespray-bug", confidence="high")
def _(directory):
    return loaded(odd_task(directory, "'ansible_interpreter_python_fallback' is undefined"))


@example("line_points_to_a_component", category="kubelet-config", confidence="high")
def _(directory):
    install = odd_task(directory, "The kubelet is not healthy after 4m0s")
    return loaded(install.log("a", "kubelet", THROUGHOUT, BAD_FLAG))


@example("unit_did_not_start", category="kubelet-config", confidence="high")
def _(directory):
    install = odd_task(directory, "Job for kubelet.service failed because the control process exited with error code.")
    return loaded(install.crashes("a", "kubelet", THROUGHOUT, BAD_FLAG))


@example("nothing_listens", category="resource-exhaustion", confidence="high", host="b")
def _(directory):
    install = odd_task(directory, "dial tcp 192.0.2.9:2379: connect: connection refused")
    install.log("b", "etcd", THROUGHOUT, "write /var/lib/etcd/member/wal/0.tmp: no space left on device")
    return loaded(install)


@example("process_keeps_exiting", category="kubelet-config", findings=["crash-loop"])
def _(directory):
    return loaded(Install(directory).task(FIRST_TRY, 300).crashes("a", "kubelet", THROUGHOUT, BAD_FLAG))


@example("exit_error_is_unknown", category="kubelet-config", confidence="low")
def _(directory):
    return loaded(failed_init(directory).crashes("a", "kubelet", THROUGHOUT, "the zorble is askew"))


@example("kubelet_holds_a_container_back", category="load-balancer")
def _(directory):
    return loaded(failed_init(directory, API_DOWN).log("a", "kubelet", THROUGHOUT, BACK_OFF))


@example("file_server_refuses", category="download")
def _(directory):
    return loaded(odd_task(directory, "HTTP Error 401: Unauthorized url: https://files.example.test/runc.amd64"))


@example("clock_is_wrong, by a line", category="clock-skew")
def _(directory):
    run = loaded(odd_task(directory, EXPIRED))
    run.hosts["a"].clock_offset = 2 * 365 * 86400
    return run


@example("hosts_share_a_node_name", category="inventory-config", host="b")
def _(directory):
    return loaded(registered(registered(Install(directory).task(FIRST_TRY, 300), "a", "a"), "b", "a"))


@example("kubelet_trusts_another_cluster", category="leftover-state", host="b")
def _(directory):
    return loaded(
        registered(Install(directory).task(FIRST_TRY, 300), "a", "a").log("b", "kubelet", THROUGHOUT, UNTRUSTED)
    )


@example("file_is_out_of_reach, by a line", category="control-plane-config", meaning="file-not-mounted")
def _(directory):
    dying = '"command failed" err="open /opt/sso/ca.pem: no such file or directory"'
    return loaded(failed_init(directory, API_DOWN).crashes("a", "kube-apiserver", THROUGHOUT, dying))


def answers(rule, *changes, without=(), b=(), **expected):
    """A clean recap, after which the cluster says this."""

    def build(directory):
        return loaded(installed(directory).state("a", *cluster(*changes, without=without)).state("b", *b))

    example(rule, **expected)(build)


def failed_join(directory, *on_b, on_a=()):
    install = Install(directory).task("kubernetes/kubeadm : Join to cluster", 300, {"b": "context deadline exceeded"})
    return loaded(install.state("a", *on_a).state("b", *on_b))


def to_the_api(outcome, **fields):
    where = {"purpose": "apiserver", "target": "192.0.2.1:6443", "peer": "a", "address": "192.0.2.1", "port": 6443}
    return line("probe", **{**where, "outcome": outcome, **fields})


def failed_download(directory, *state, **probe):
    install = Install(directory).task("download : Download_file | Download item", 60, {"a": "hidden"})
    url = {"purpose": "download", "target": "https://files.example.test/runc", "subject": "runc"}
    run = loaded(install.state("a", line("probe", **url, **probe), *state).state("b"))
    run.tasks[0].subject, run.tasks[0].results[0].error = "runc", TaskError(censored=True)
    return run


def odd_task_with_state(rule, error, *state, module="", **expected):
    @example(rule, **expected)
    def _(directory):
        run = loaded(odd_task(directory, error).state("a", *state))
        run.tasks[-1].module = module
        return run


example("task_meets_a_webhook_without_pods", category="control-plane-config")(
    lambda directory: loaded(odd_task(directory, 'failed calling webhook "a.test": no endpoints available for service'))
)
answers("api_is_down", line("api", answered=False, ready=False), cluster="down")
answers("etcd_member_is_down", line("etcd_health", healthy=False), cluster="degraded")
answers("host_is_not_registered_once", without=[("kube_node", "b")], cluster="degraded", category="unknown")
answers(
    "inventory_doubles_a_node_name",
    line("expected_node", inventory_host="b", name="a"),
    without=[("kube_node", "b")],
    category="inventory-config",
    confidence="high",
)
answers("node_is_unfit", line("kube_node", name="b", cordoned=True), cluster="degraded", category="leftover-state")
answers(
    "system_pod_is_not_ready",
    line("pod", name="kube-proxy-b", ready=False, reason="ImagePullBackOff"),
    cluster="degraded",
    category="image-pull",
)
answers(
    "workload_lacks_pods",
    line("workload", type="Deployment", namespace="kube-system", name="metrics-server", wanted=2, ready=0),
    cluster="degraded",
)
answers("service_is_down", b=[line("unit", name="kubelet", active="inactive")], meaning="kubelet-is-stopped")
answers("node_does_not_forward", b=[line("sysctl", name="net.ipv4.ip_forward", value="0")], meaning="forwarding-is-off")
answers(
    "node_has_another_ca",
    line("authority", path="/etc/kubernetes/admin.conf", fingerprint="aa"),
    without=[("kube_node", "b")],
    b=[line("authority", path="/etc/kubernetes/kubelet.conf", fingerprint="bb")],
    category="leftover-state",
    confidence="high",
    host="b",
)
example("large_packets_are_lost", meaning="path-loses-large-packets", confidence="high")(
    lambda directory: failed_join(directory, to_the_api("large-packets-lost", largest_packet=1400))
)
example("path_is_blocked", meaning="stray-route", confidence="high")(
    lambda directory: failed_join(
        directory, to_the_api("no-route"), line("route", destination="192.0.2.1/32", type="blackhole")
    )
)
example("balancer_does_not_answer", category="load-balancer")(
    lambda directory: failed_join(
        directory,
        to_the_api("timeout", purpose="balancer", peer=None),
        on_a=[line("listener", address="::", port=6443, process="kube-apiserver")],
    )
)
example("binary_is_unfit", meaning="runtime-not-executable")(
    lambda directory: failed_join(
        directory, line("version", program="runc", path="/usr/local/bin/runc", error="Exec format error")
    )
)
example("source_fails", category="certificate", confidence="high")(
    lambda directory: failed_download(directory, outcome="untrusted-certificate")
)
example("source_serves", meaning="file-is-served", confidence="medium")(
    lambda directory: failed_download(directory, outcome="ok", http_status=200)
)
example("source_fails, by /etc/hosts", category="dns")(
    lambda directory: failed_download(
        directory,
        line("hosts_entry", address="192.0.2.9", names=["files.example.test"]),
        outcome="refused",
        address="192.0.2.9",
    )
)
example("disk_is_full", meaning="disk-full", confidence="high")(
    lambda directory: failed_download(
        directory,
        line("disk", mount_point="/tmp", total_mib=900, free_mib=800, free_inodes=0),
        outcome="ok",
        http_status=200,
    )
)
odd_task_with_state(
    "mount_is_unfit",
    "Destination /usr/local/bin not writable",
    line("disk", mount_point="/", read_only=False),
    line("disk", mount_point="/usr", read_only=True),
    meaning="read-only-file-system",
    confidence="high",
)
odd_task_with_state(
    "port_is_taken",
    "[ERROR Port-6443]: Port 6443 is in use",
    line("listener", address="::", port=6443, process="socat"),
    summary="Port 6443 on a is held by socat.",
)
odd_task_with_state(
    "package_manager_is_locked",
    "E: Could not get lock /var/lib/dpkg/lock-frontend",
    line("package_lock", path="/var/lib/dpkg/lock-frontend", process="unattended-upgr"),
    module="package",
    summary="The package manager's lock on a is held by unattended-upgr.",
)


@example("node_has_a_rejected_value", meaning="setting-bad-value", category="kubelet-config")
def _(directory):
    failing = line("unit", name="kubelet", active="activating", sub_state="auto-restart", result="exit-code")
    size = line("setting", component="kubelet", name="containerLogMaxSize", value="20MB")
    return loaded(failed_init(directory).state("a", failing, size))


@example("file_is_out_of_reach", meaning="file-not-mounted", confidence="high")
def _(directory):
    dying = '"command failed" err="open /opt/sso/ca.pem: no such file or directory"'
    file = {"component": "kube-apiserver", "setting": "--oidc-ca-file", "path": "/opt/sso/ca.pem"}
    install = failed_init(directory, API_DOWN).crashes("a", "kube-apiserver", THROUGHOUT, dying)
    return loaded(install.state("a", line("named_file", **file, on_host=True, mounted=False)))


@example(
    "budget_holds_the_drain",
    summary="The PodDisruptionBudget shop/open allows no eviction, and holds till-1 on b.",
    confidence="high",
)
def _(directory):
    held = [
        line("pod", namespace="shop", name="till-1", phase="Running", ready=True, node="b"),
        line("disruption_budget", namespace="shop", name="open", disruptions_allowed=0, pods=["till-1"]),
    ]
    install = Install(directory).task("upgrade/pre-upgrade : Drain node", 300, {"b": "timed out"}, delegate="a")
    return loaded(install.state("a", *cluster(*held)))


@pytest.mark.parametrize("name", sorted({each.name for each in RULES if not each.check} | EXAMPLES.keys()))
def test_its_example_needs_the_rule(name, tmp_path):
    build, expected = EXAMPLES[name]
    (rule,) = [each for each in RULES if each.name == name.partition(",")[0]]
    run = build(tmp_path)
    assert {key: value for key, value in outcome(run).items() if key in expected} == expected
    without = outcome(run, [each for each in RULES if each is not rule])
    assert {key: without[key] for key in expected} != expected


def test_a_link_that_no_line_shows_makes_the_answer_medium(tmp_path):
    install = odd_task(tmp_path, "The kubelet is not healthy after 4m0s")
    run = loaded(install.crashes("a", "containerd", THROUGHOUT, "write /var/lib/containerd/x: no space left on device"))
    diagnosis = diagnose(Extractor(run, signatures())).diagnosis
    assert (diagnosis.category, diagnosis.confidence) == ("resource-exhaustion", "medium")
    assert [link for link in diagnosis.chain if "assumed" in link] == [
        "The kubelet needs the container runtime (assumed)"
    ]


@pytest.mark.parametrize(
    ("upper", "lower"),
    [
        ("kubelet", "containerd"),
        ("kubelet", "kube-apiserver"),
        ("kubelet", "haproxy"),
        ("containerd", "kernel"),
        ("kube-apiserver", "etcd"),
        ("kube-scheduler", "kube-apiserver"),
        ("kube-controller-manager", "kube-apiserver"),
        ("haproxy", "kube-apiserver"),
        ("calico-node", "kubelet"),
        ("coredns", "calico-node"),
    ],
)
def test_the_walk_goes_down_to_what_a_component_needs(upper, lower, tmp_path, monkeypatch):
    install = odd_task(tmp_path, f"Job for {upper}.service failed.")
    run = loaded(install.crashes("a", lower, THROUGHOUT, "write /var/lib/x: no space left on device"))
    assert diagnose(Extractor(run, signatures())).diagnosis.evidence[0].component == lower
    if lower != "kernel":  # which every wait is assumed to need
        with monkeypatch.context() as patch:
            for key, component in components().items():
                patch.setitem(components(), key, replace(component, needs=()))
            component_of.cache_clear()
            without = outcome(run)
        component_of.cache_clear()
        assert without["category"] != "resource-exhaustion"
