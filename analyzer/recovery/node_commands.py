"""Commands for a node. They give each program's path, since sudo's secure_path may lack /usr/local/bin."""

from __future__ import annotations

import re

from ..knowledge.kubespray.versions import Version
from ..model.cluster import Cluster
from ..model.launch import quoted
from ..model.run import Run

KUBECONFIG = "--kubeconfig /etc/kubernetes/admin.conf"
_SOCKETS = {
    "containerd": "unix:///var/run/containerd/containerd.sock",
    "crio": "unix:///var/run/crio/crio.sock",
    "docker": "unix:///var/run/cri-dockerd.sock",
}
_KUBEADM_WITHOUT_CRICTL = Version(1, 32)


def bin_dir(run: Run, host: str | None) -> str:
    states = sorted(run.states.values(), key=lambda state: state.host != host)
    told = next(filter(None, (state.desired_state and state.desired_state.bin_dir for state in states)), None)
    return told or ("/opt/bin" if "Flatcar" in run.info.versions.get("node_os", "") else "/usr/local/bin")


def program(run: Run, host: str | None, name: str) -> str:
    return quoted([f"{bin_dir(run, host)}/{name}"])


def etcdctl(run: Run, host: str | None) -> str:
    """Kubespray's wrapper, which looks for etcdctl on the PATH."""
    return f"{_sudo_with_path(run, host)} etcdctl.sh"


def reset(run: Run, host: str | None, with_etcd: bool = False) -> str:
    """Without an etcd manifest kubeadm empties /var/lib/etcd all the same, where the host's own etcd keeps its data."""
    version = Version.parse(run.info.versions.get("kubernetes", ""))
    needs_path = version and version < _KUBEADM_WITHOUT_CRICTL
    # With Docker a node has two sockets, and kubeadm will not choose.
    socket = _SOCKETS.get(Cluster(run).runtime_of(host) or "")
    words = [
        _sudo_with_path(run, host) if needs_path else "sudo",
        f"{program(run, host, 'kubeadm')} reset -f",
        "" if with_etcd else "--skip-phases=remove-etcd-member",
        f"--cri-socket {socket}" if socket else "",
    ]
    return " ".join(filter(None, words))


def restart_static_pods(run: Run, host: str | None) -> str:
    """As kubespray's k8s-certs-renew.sh does."""
    pods = "(kube-apiserver|kube-controller-manager|kube-scheduler|etcd)-"
    if Cluster(run).runtime_of(host) == "docker":
        return f"sudo docker ps -aq -f 'name=k8s_POD_{pods}' | xargs -r sudo docker rm -f"
    crictl = f"sudo {program(run, host, 'crictl')}"
    return f"{crictl} pods -q --namespace kube-system --name '^{pods}' | xargs -r {crictl} rmp -f"


def wait_for_api(run: Run, host: str | None) -> str:
    """The other two work only once they renew their leases, and until then kubeadm's test Job does not run."""
    kubectl = f"{program(run, host, 'kubectl')} {KUBECONFIG}"
    answers = f"until {kubectl} get --raw /readyz; do sleep 5; done"
    renewed = f"{kubectl} -n kube-system get lease kube-$each --watch-only -o name | head -1"
    script = f"{answers}; for each in controller-manager scheduler; do {renewed}; done"
    return f"sudo timeout 600 sh -c {quoted([script])}"


def restore_join_settings(run: Run, host: str, wrong: str, right: str) -> dict[str, str]:
    """Puts this node's CA and address into the two ConfigMaps by which a node joins."""
    kubectl = f"sudo {program(run, host, 'kubectl')} {KUBECONFIG}"
    wrong, right = (f"[{each}]" if ":" in each else each for each in (wrong, right))
    address = quoted(["-e", f"/server:\\|Endpoint:/s#{re.escape(wrong)}:#{right}:#"])
    held = Cluster(run).state(host).trusted_cas or ()
    path = next((each.path for each in held if each.path.endswith("/ca.crt")), "/etc/kubernetes/ssl/ca.crt")
    ca = f'-e "/authority-data/s#: .*#: $(sudo base64 -w0 {quoted([path])})#"'

    def edited(namespace: str, name: str, edits: str) -> str:
        return f"{kubectl} -n {namespace} get cm {name} -o yaml | sed {edits} | {kubectl} replace -f -"

    return {
        "restore_cluster_info": edited("kube-public", "cluster-info", f"{address} {ca}"),
        "restore_kubeadm_config": edited("kube-system", "kubeadm-config", address),
    }


def _sudo_with_path(run: Run, host: str | None) -> str:
    return f'sudo env PATH={quoted([bin_dir(run, host)])}:"$PATH"'
