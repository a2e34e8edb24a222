"""The fields of a step that the run fills in. docs/reference/signatures.md says what each holds."""

from __future__ import annotations

# With what a step says where the input does not show the value.
RUN_FIELDS = {
    "inventory": "-i INVENTORY",
    "ansible": "ansible -i INVENTORY",
    "ansible_playbook": "ansible-playbook -i INVENTORY -b",
    "inventory_dir": "inventory/",
    "playbook": "cluster.yml",
    "where": None,
    "ssh_address": "ADDRESS",
    "control_plane": "a control plane node",
    "api_endpoint": "ADDRESS:6443",
    "etcd_host": "an etcd node",
    "etcd_hosts": "each etcd node",
    "etcd_survivor": "a healthy etcd node",
    "etcd_peer": "another etcd node",
    "etcd_peer_address": "ADDRESS",
    "flag_variable": "kube_apiserver_*",
    "url": None,
    "image": None,
    "path": None,
    "address": None,
    "port": None,
    "endpoint": "ADDRESS:PORT",
    "runtime": "containerd",
    "runtime_log": "sudo journalctl -u containerd -u crio -u docker -n 100 --no-pager",
    "pull": "sudo crictl pull",
    "etcdctl": "sudo etcdctl.sh",
    "etcd_backup": "/root/etcd-backup.db",
    "etcd_log": "sudo journalctl -u etcd -n 100 --no-pager",
    "refresh_packages": "sudo apt-get update || sudo dnf makecache",
}

# What a step's `when` can ask, with the answers. It can also ask for the value of any field or capture.
TRAITS = {
    "installer": ("kubespray", "kubeadm", "kops"),
    "cluster_is": ("new", "in use"),
    "control_plane_is": ("new", "installed"),
    "etcd_runs_as": ("service", "pod"),
    "network_plugin": (
        "calico", "cilium", "cloud", "cni", "custom_cni", "flannel", "kube-ovn", "kube-router", "macvlan", "none",
    ),
    "node_status": ("ready", "not ready", "not registered"),
    "runtime": ("containerd", "crio", "docker"),
    "packages": ("apt-get", "dnf", "yum", "zypper", "rpm-ostree"),
}  # fmt: skip
