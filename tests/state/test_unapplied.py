"""kubeadm's configuration on a node against the manifests there."""

import pytest
import yaml
from ansible_collections.spraylens.kubespray.plugins.module_utils.state.allowed import flag_value
from ansible_collections.spraylens.kubespray.plugins.module_utils.state.node import Node
from ansible_collections.spraylens.kubespray.plugins.module_utils.state.unapplied import unapplied_flags

from tests.fetch.nodes import write_file

ASKED = {"profiling": "False", "feature-gates": "A=true,B=true", "max-pods": "9", "oidc-client-id": "canary"}
HAS = ["--profiling=false", "--feature-gates=B=true,A=true", "--max-pods=8", "--oidc-client-id=old", "--its-own=1"]


@pytest.mark.parametrize("extra", [ASKED, [{"name": name, "value": value} for name, value in ASKED.items()]])
def test_only_what_differs_is_named_and_only_allowed_values_are_kept(tmp_path, extra):
    etcd = {"external": {"endpoints": ["https://10.0.0.1:2379"]}}
    config = {"kind": "ClusterConfiguration", "apiServer": {"extraArgs": extra}, "scheduler": {"extraArgs": {"v": "2"}}}
    documents = [{"kind": "InitConfiguration"}, config | {"etcd": etcd}, {"kind": "KubeletConfiguration"}]
    write_file(tmp_path, "etc/kubernetes/kubeadm-config.yaml", yaml.safe_dump_all(documents, sort_keys=False))
    command = ["kube-apiserver", *HAS, "--etcd-servers=https://10.0.0.1:2379,https://10.0.0.2:2379"]
    pod = {"spec": {"containers": [{"command": command}]}}
    write_file(tmp_path, "etc/kubernetes/manifests/kube-apiserver.yaml", yaml.safe_dump(pod))
    assert [(each["name"], each.get("value")) for each in unapplied_flags(Node(str(tmp_path)))] == [
        ("--max-pods", "9"),
        ("--oidc-client-id", None),
        ("--etcd-servers", "https://10.0.0.1:2379"),
    ]


def test_a_bare_number_is_kept_only_where_a_duration_belongs():
    assert [flag_value(name, "3600") for name in ("event-ttl", "request-timeout", "pin")] == ["3600", "3600", None]
    assert flag_value("event-ttl", "canary") is None
