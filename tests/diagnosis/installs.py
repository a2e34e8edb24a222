"""Writes a small install, as a console log and journals, and reports on it."""

import json
from collections import Counter, defaultdict
from datetime import datetime, timedelta, timezone

from ansible_collections.spraylens.kubespray.analyzer.analyze import Options, analyze
from ansible_collections.spraylens.kubespray.analyzer.readers.load import load_run

START = datetime(2025, 3, 4, 10, 0, tzinfo=timezone.utc)
FIRST_TRY = "kubernetes/control-plane : Kubeadm | Initialize first control plane node (1st try)"
RETRY = "kubernetes/control-plane : Kubeadm | Initialize first control plane node (retry)"
KUBELET_DOWN = (
    "error execution phase wait-control-plane: failed while waiting for the kubelet to start: "
    'Get "http://127.0.0.1:10248/healthz": dial tcp 127.0.0.1:10248: connect: connection refused'
)
API_DOWN = "error execution phase wait-control-plane: couldn't initialize a Kubernetes cluster"
PORT_IN_USE = "[preflight] Some fatal errors occurred:\n\t[ERROR Port-10259]: Port 10259 is in use"
BAD_FLAG = '"command failed" err="failed to parse kubelet flag: unknown flag: --no-such-thing"'
NO_CA_YET = (
    '"command failed" err="failed to construct kubelet dependencies: unable to load client CA file '
    '/etc/kubernetes/ssl/ca.crt: open /etc/kubernetes/ssl/ca.crt: no such file or directory"'
)


class Install:
    def __init__(self, directory, hosts=("a", "b")):
        self.directory = directory
        self.counts = {host: Counter() for host in hosts}
        self.console = ["PLAY [Install] " + "*" * 60]
        self.journals = defaultdict(list)
        self.now = self.last_length = 0

    def _timestamp(self):
        moment = (START + timedelta(seconds=self.now)).strftime("%A %d %B %Y  %H:%M:%S +0000")
        last, total = timedelta(seconds=self.last_length), timedelta(seconds=self.now)
        self.console.append(f"{moment} ({last}.000)       {total}.000 ******")

    def task(self, label, seconds, fails=None, then="failed", delegate=None):
        """`fails` maps hosts to their stderr. `then` is failed, rescued or ignored."""
        self.console += ["", f"TASK [{label}] " + "*" * 10]
        self._timestamp()
        for host, counts in self.counts.items():
            if counts["failed"]:
                continue
            if host not in (fails or {}):
                if not fails:
                    counts["ok"] += 1
                    self.console.append(f"ok: [{host}]")
                continue
            result = json.dumps({"changed": False, "msg": "non-zero return code", "rc": 1, "stderr": fails[host]})
            self.console.append(f"fatal: [{host}{f' -> {delegate}' if delegate else ''}]: FAILED! => {result}")
            self.console += ["...ignoring"] * (then == "ignored")
            counts[then] += 1
        self.now, self.last_length = self.now + seconds, seconds
        return self

    def log(self, host, unit, seconds, text, level="E"):
        for second in seconds:
            clock = (START + timedelta(seconds=second)).strftime("%m%d %H:%M:%S.%f")
            self._journal(host, unit, second, f"{unit}[70]: {level}{clock}      70 main.go:10] {text}")
        return self

    def start(self, host, unit, second):
        self._journal(host, unit, second, f"systemd[1]: Started {unit}.service - {unit}.")
        return self

    def crashes(self, host, unit, seconds, text):
        for second in seconds:
            self.start(host, unit, second).log(host, unit, [second], text)
            exited = f"systemd[1]: {unit}.service: Main process exited, code=exited, status=1/FAILURE"
            self._journal(host, unit, second, exited)
        return self

    def _journal(self, host, unit, second, text):
        timestamp = (START + timedelta(seconds=second)).strftime("%Y-%m-%dT%H:%M:%S+0000")
        self.journals[host, unit].append((second, f"{timestamp} {host} {text}"))

    def state(self, host, *lines, **desired_state):
        """What the host says when it is asked, after the run."""
        header = {"format": "spraylens-state", "version": 1, "host": host, "time": START.timestamp() + 1000}
        desired_state = line("intent", address=ADDRESSES[host], container_manager="containerd", **desired_state)
        path = self.directory / "logs" / host / "state.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            "".join(json.dumps(each) + "\n" for each in (header, desired_state, *lines, line("end", known=[])))
        )
        return self

    def write(self):
        recap = ["", "PLAY RECAP " + "*" * 60]
        for host, counts in self.counts.items():
            names = ("ok", "changed", "unreachable", "failed", "skipped", "rescued", "ignored")
            recap.append(f"{host} : " + " ".join(f"{name}={counts[name]}" for name in names))
        self.console += [*recap, ""]
        self._timestamp()
        self.directory.mkdir(exist_ok=True)
        (self.directory / "console.log").write_text("\n".join(self.console) + "\n")
        for (host, unit), records in self.journals.items():
            path = self.directory / "logs" / host / f"{unit}.log"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("".join(f"{line}\n" for _, line in sorted(records, key=lambda record: record[0])))
        return str(self.directory)

    def report(self, **options):
        return analyze(load_run([self.write()]), Options(**options))


def failed_init(directory, stderr=KUBELET_DOWN):
    """kubeadm waits from second 60 to second 300 on host a, and its retry trips over the leftovers."""
    install = Install(directory).task("kubernetes/node : Start the kubelet", 60)
    return install.task(FIRST_TRY, 240, {"a": stderr}, "rescued").task(RETRY, 5, {"a": PORT_IN_USE})


DNS_POD = "10.233.65.2"
ADDRESSES = {"a": "192.0.2.1", "b": "192.0.2.2"}


def installed(directory, *more_tasks):
    """A clean run that makes a the control plane and b a worker."""
    install = Install(directory).task("kubernetes/node : Install the kubelet", 60)
    install.task("kubernetes/kubeadm : Join to cluster", 120).task("network_plugin/calico : Start Calico", 120)
    for label in more_tasks:
        install.task(label, 10)
    return install


def line(kind, **fields):
    return {"kind": kind, **fields}


def pod_probe(purpose, outcome="ok", **fields):
    address = {"api": "10.233.0.1", "dns": "10.233.0.3", "pod": DNS_POD}[purpose]
    tried = {"purpose": purpose, "address": address, "outcome": outcome, "tries": 6, "failures": 6 * (outcome != "ok")}
    return line("pod_probe", **{**tried, **fields})


def cluster(*changes, without=()):
    """What a says of a healthy cluster. A change replaces the line of its kind and name, or adds one."""
    system = {"namespace": "kube-system", "phase": "Running", "ready": True}
    lines = [
        line("api", answered=True, ready=True),
        line("etcd_health", endpoint="", answered=True, healthy=True),
        line("expected_member", inventory_host="a", address=ADDRESSES["a"]),
        line("etcd_member", id="1", name="etcd1", peer_urls=[f"https://{ADDRESSES['a']}:2380"], answered=True),
        line("network_plugin", namespace="kube-system", name="calico-node"),
        line("workload", type="DaemonSet", namespace="kube-system", name="calico-node", wanted=2, ready=2),
        line("service", namespace="default", name="kubernetes", purpose="api", addresses=["10.233.0.1"]),
        line(
            "service", namespace="kube-system", name="dns", purpose="dns", addresses=["10.233.0.3"], endpoints=[DNS_POD]
        ),
        line("pod", **system, name="coredns-a-b", node="b", address=DNS_POD),
        line("dry_run", namespace="kube-system", outcome="ok", system_pod=True),
        pod_probe("api"),
        pod_probe("dns"),
    ]
    alive = {"ready": True, "lease_seconds": 3, "network_pods": ["calico-node"]}
    for host, address in ADDRESSES.items():
        lines += [
            line("expected_node", inventory_host=host, name=host, address=address, version="1.34.3"),
            line("kube_node", name=host, **alive, version="1.34.3", addresses=[address]),
            line("pod", **system, name=f"kube-proxy-{host}", node=host),
        ]

    def key(each):
        return each["kind"], each.get("inventory_host") or each.get("name") or each.get("purpose")

    found = {key(each): each for each in lines}
    for change in changes:
        found[key(change)] = found.get(key(change), {}) | change
    return [each for name, each in found.items() if name not in without]
