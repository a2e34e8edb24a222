"""Writes the outline of a kubespray run as a trace or a console, and gives its recovery."""

import json
import re
from collections import Counter, defaultdict
from datetime import datetime, timezone

from tests.diagnosis.inputs import report_on, written

OPENING = "dynamic_groups : Match needed groups by their old names or definition"
KUBELET = "kubernetes/node : Install | Copy kubelet binary from download dir"
WIPE = "reset : Reset | delete some files and directories"
BACKUP = "kubernetes/control-plane : Backup old certs and keys"
INIT = "kubernetes/control-plane : Kubeadm | Initialize first control plane node (1st try)"
INIT_AGAIN = "kubernetes/control-plane : Kubeadm | Initialize first control plane node (retry)"
TOKEN = "kubernetes/control-plane : Create kubeadm token for joining nodes with 24h expiration (default)"
CONTROL_PLANE_JOIN = "kubernetes/control-plane : Joining control plane node to the cluster."
JOIN = "kubernetes/kubeadm : Join to cluster if needed"
TURN = "upgrade/pre-upgrade : Set if node needs cordoning"
CORDON = "upgrade/pre-upgrade : Cordon node"
UNCORDON = "upgrade/post-upgrade : Uncordon node"
_COUNTS = ("ok", "changed", "unreachable", "failed", "skipped", "rescued", "ignored")


def due(recovery):
    """The hosts and command of each step that can be run as printed, less the words that every such command has."""
    steps = re.sub(
        r"sudo |env PATH=\S+ |/usr/local/bin/| --kubeconfig [\w/.]+| --cri-socket [\w/.:]+",
        "",
        "\n".join(recovery["steps"]),
    )
    return re.findall(r"(?m)^(?:DESTROYS DATA: )?On ([^`]+), run `([^`]+)`", steps)


class Trace:
    def __init__(self, playbook="cluster.yml", workers=("w1", "w2"), release="2.30.0", extra_vars=(), **header):
        first = {"format": "spraylens-trace", "version": 1, "event": "run", "time": 1e9, "cwd": "/ks"}
        first |= {"playbook": f"/ks/{playbook}", "inventory": ["/ks/hosts.ini"], "versions": {"kubespray": release}}
        first |= {"launch": {"program": ["ansible-playbook"]}, "extra_vars_given": []}
        groups = {"kube_control_plane": ["cp1", "cp2"], "etcd": ["cp1", "cp2", "db"], "kube_node": list(workers)}
        self.events = [
            {key: value for key, value in (first | header).items() if value is not None},
            {"event": "inventory", "groups": groups, "extra_vars": list(extra_vars)},
        ]
        self.counts = defaultdict(Counter)
        self.states, self.logs = {}, {}

    def task(self, label, says="", **outcomes):
        """`outcomes` give hosts with spaces between them. `start` is for those with no result."""
        number = len(self.events)
        role, _, name = label.rpartition(" : ")
        self.events += [
            {"event": "source", "source": number, "file": "main.yml", "roles": [role] if role else []},
            {"event": "task", "t": number, "task": number, "source": number, "name": name},
        ]
        for outcome, hosts in outcomes.items():
            error = {"error": {"rc": 1, "stdout": says}} if outcome in ("failed", "rescued") else {}
            for host in hosts.split():
                self.events.append({"event": outcome, "t": number, "task": number, "host": host, **error})
                self.counts[host][outcome] += 1
        return self

    def state(self, host, *lines, known=()):
        header = {"format": "spraylens-state", "version": 1, "host": host, "time": 1e9 + 1000}
        self.states[host] = [header, *lines, {"kind": "end", "known": list(known)}]
        return self

    def log(self, host, component, text):
        """A line of the last task's time, and the exit that follows it."""
        timestamp = datetime.fromtimestamp(1e9 + len(self.events) - 3, timezone.utc).isoformat()
        lines = [f"{component}[1]: {text}", f"systemd[1]: {component}.service: Failed with result 'exit-code'."]
        self.logs[f"logs/{host}/{component}.log"] = "".join(f"{timestamp} {host} {each}\n" for each in lines)
        return self

    def exit(self, code, seconds=2):
        self.events.append({"event": "exit", "code": code, "time": 1e9 + len(self.events) + seconds})
        return self

    def recovery(self, directory, ended=True):
        return self.report(directory, ended)["recovery"]

    def report(self, directory, ended=True):
        recap = [{"event": "recap", "t": len(self.events), "hosts": self.counts}] * ended
        files = {f"logs/{host}/state.jsonl": lines for host, lines in self.states.items()}
        for name, lines in {"trace.jsonl": self.events + recap, **files}.items():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            (directory / name).write_text("".join(json.dumps(line) + "\n" for line in lines))
        report = report_on(written(self.logs, directory))
        assert "[redacted]" not in json.dumps(report["recovery"])
        return report


def console(directory, typed, tasks, shown=slice(None), prompt="$ ansible-playbook "):
    """Each task is its label, the hosts that pass and those that fail. The recap counts those not `shown` too."""
    counts, blocks = defaultdict(Counter), []
    for label, passing, failing in tasks:
        lines = [f"ok: [{host}{' -> cp1' * (label == CORDON)}]" for host in passing]
        lines += [f'fatal: [{host}]: FAILED! => {{"msg": "no"}}' for host in failing]
        blocks.append("\n".join([f"TASK [{label}] ****", *lines, ""]))
        for host in (*passing, *failing):
            counts[host]["ok" if host in passing else "failed"] += 1
    recap = [f"{host} : " + " ".join(f"{name}={own[name]}" for name in _COUNTS) for host, own in counts.items()]
    prompt = [prompt + typed] if typed else []
    (directory / "console.log").write_text("\n".join([*prompt, *blocks[shown], "PLAY RECAP ****", *recap, ""]))
    return report_on(directory / "console.log")["recovery"]
