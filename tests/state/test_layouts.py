"""The files of Debian, Red Hat and Flatcar nodes, with containerd, CRI-O and Docker, read under another root."""

import base64
import hashlib
import json
import ssl
import subprocess

import pytest
import yaml
from ansible_collections.spraylens.kubespray.plugins.module_utils.state.allowed import without_credentials
from ansible_collections.spraylens.kubespray.plugins.module_utils.state.collect import collect
from ansible_collections.spraylens.kubespray.plugins.module_utils.state.formats import read_yaml
from ansible_collections.spraylens.kubespray.plugins.module_utils.state.node import Node
from ansible_collections.spraylens.kubespray.plugins.module_utils.state.probes.registries import sources_of, split_image
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fetch.nodes import write_file

UNITS = "etc/systemd/system"
KUBELET = {
    f"{UNITS}/kubelet.service": (
        "[Service]\nEnvironmentFile=-/etc/kubernetes/kubelet.env\n"
        "ExecStart=/usr/local/bin/kubelet \\\n\t\t$KUBELET_HOSTNAME \\\n\t\t$KUBELET_PORT \\\n\t\t$KUBELET_ARGS\n"
    ),
    "etc/kubernetes/kubelet.env": (
        'KUBELET_HOSTNAME="--hostname-override=node2"\nUNUSED="--port=1"\n'
        'KUBELET_ARGS="--config=/etc/kubernetes/kubelet-config.yaml \\\n'
        '--tls-cert-file /etc/gone.crt --odd-flag=canary-value --fail-swap-on"\n'
    ),
    "etc/kubernetes/kubelet-config.yaml": (
        "kind: KubeletConfiguration\ncgroupDriver: systemd # as the runtime\nclusterDNS:\n- 169.254.25.10\n"
        'evictionHard:\n  memory.available: "100Mi"\nstaticPodURLHeader:\n  X-Word: [canary-header]\n'
    ),
}
PROXY = '[Service]\nEnvironment="HTTPS_PROXY=http://me:canary/p@ss@proxy.test:3128" "NO_PROXY=10.0.0.0/8,.svc"\n'
LAYOUTS = {
    "debian": {
        "etc/os-release": 'ID=ubuntu\nID_LIKE=debian\nVERSION_ID="24.04"\n',
        "usr/bin/apt-get": "",
        "etc/apt/apt.conf": 'Acquire::http::proxy "http://me:canary@apt.test:3142/";\n',
        f"{UNITS}/containerd.service.d/http-proxy.conf": PROXY,
        "etc/containerd/config.toml": (
            'version = 3\ndisabled_plugins = [\n  "a",\n  "cri",\n]\n'
            '  [plugins."io.containerd.cri.v1.runtime".containerd.runtimes.runc]\n    options.SystemdCgroup = true\n'
            "  [plugins.'io.containerd.cri.v1.runtime'.containerd.runtimes.kata.options]\n    SystemdCgroup = false\n"
            '[plugins."io.containerd.grpc.v1.cri".registry.configs."r.test".auth]\n  password = "canary"\n'
        ),
        "etc/containerd/certs.d/docker.io/hosts.toml": (
            'server = "https://docker.io"\n[host."https://cache.test/v2/hub"]\n  override_path = true\n'
            '  [host."https://cache.test/v2/hub".header]\n    Authorization = ["canary"]\n'
        ),
    },
    "red hat": {
        "etc/os-release": 'ID="rocky"\nID_LIKE="rhel centos fedora"\nVERSION_ID="9.4"\n',
        "usr/bin/dnf": "",
        "etc/dnf/dnf.conf": "[main]\nproxy = http://dnf.test:3128\nproxy_password = canary\n",
        f"{UNITS}/crio.service.d/http-proxy.conf": PROXY,
        "etc/crio/crio.conf": '[crio.runtime]\n# cgroup_manager = "x"\ncgroup_manager = "systemd"\n',
        "etc/containers/registries.conf.d/10-docker.io.conf": (
            '[[registry]]\nprefix = "docker.io"\nlocation = "registry-1.docker.io"\n\n'
            '[[registry.mirror]]\nlocation = "cache.test/hub"\ninsecure = false\n'
        ),
    },
    "flatcar": {
        "usr/lib/os-release": "ID=flatcar\nID_LIKE=coreos\nVERSION_ID=4081.2.0\n",
        "usr/lib/systemd/system/docker.service": "[Service]\nExecStart=/usr/bin/dockerd --storage-driver=old\n",
        f"{UNITS}/docker.service.d/10-start.conf": "[Service]\nExecStart=\nExecStart=/usr/bin/dockerd $DOCKER_OPTS\n",
        f"{UNITS}/docker.service.d/docker-options.conf": (
            '[Service]\nEnvironment="DOCKER_OPTS= --iptables=false \\\n--exec-opt native.cgroupdriver=systemd \\\n'
            '--registry-mirror=https://cache.test/ "\n'
        ),
        f"{UNITS}/docker.service.d/http-proxy.conf": PROXY,
    },
}


def make_root(root, files):
    for path, text in files.items():
        write_file(root, path, text)
    return Node(str(root))


def read(node):
    answer = collect(node, {})
    assert "canary" not in json.dumps(answer)
    return {kind: [each for each in answer["records"] if each["kind"] == kind] for kind in [*answer["known"], "gap"]}


def values(state, component):
    return {each["name"]: each.get("value") for each in state["setting"] if each["component"] == component}


@pytest.fixture(autouse=True)
def nothing_is_run(monkeypatch, certificates):
    monkeypatch.delattr(subprocess, "run")


@pytest.mark.parametrize(
    ("layout", "system", "runtime", "expected", "mirror", "others"),
    [
        (
            "debian",
            {"os": "ubuntu", "os_version": "24.04", "package_manager": "apt-get"},
            "containerd",
            {"version": "3", "disabled_plugins": "a,cri", "SystemdCgroup": "true"},
            "https://cache.test/v2/hub",
            {"apt": "http://apt.test:3142/"},
        ),
        (
            "red hat",
            {"os": "rocky", "package_manager": "dnf"},
            "crio",
            {"cgroup_manager": "systemd"},
            "https://cache.test/v2/hub",
            {"dnf": "http://dnf.test:3128"},
        ),
        (
            "flatcar",
            {"os": "flatcar"},
            "docker",
            {
                "--iptables": "false",
                "--exec-opt": "native.cgroupdriver=systemd",
                "--registry-mirror": "https://cache.test/",
            },
            "https://cache.test/v2",
            {},
        ),
    ],
)
def test_layout(tmp_path, layout, system, runtime, expected, mirror, others):
    node = make_root(tmp_path, LAYOUTS[layout])
    state = read(node)
    assert state["system"][0].items() >= system.items()
    assert values(state, runtime) == expected
    proxies = {each["used_by"]: each.get("http_proxy") or each["https_proxy"] for each in state["proxy"]}
    assert proxies == {runtime: "http://proxy.test:3128", **others}
    assert [source.repository_url for source in sources_of(node, runtime, *split_image("nginx:1")[:2])] == [
        f"{mirror}/library/nginx",
        "https://registry-1.docker.io/v2/library/nginx",
    ]
    assert not {"unit", "disk", "route", "clock", "listener", "certificate"} & set(state), "what it lacks is not known"


def test_the_kubelets_settings_are_those_that_its_unit_passes(tmp_path):
    state = read(make_root(tmp_path, KUBELET))
    assert values(state, "kubelet") == {
        "--hostname-override": "node2",
        "--config": "/etc/kubernetes/kubelet-config.yaml",
        "--tls-cert-file": "/etc/gone.crt",
        "--odd-flag": None,
        "--fail-swap-on": "true",
        "cgroupDriver": "systemd",
        "clusterDNS": "169.254.25.10",
        "evictionHard": "memory.available=100Mi",
    }
    assert state["setting"][0]["path"] == "/etc/kubernetes/kubelet.env"
    assert {each["setting"]: each["on_host"] for each in state["named_file"]} == {
        "--config": True,
        "--tls-cert-file": False,
    }


@pytest.mark.parametrize("dump", [yaml.safe_dump, json.dumps])
def test_a_static_pods_files_are_looked_for_through_its_volumes(tmp_path, dump):
    flags = ["--oidc-ca-file=/etc/oidc/ca.pem", "--audit-policy-file=/policy/a.yml", "--client-ca-file=/policy/b.crt"]
    container = {
        "command": ["kube-apiserver", *flags],
        "env": [{"name": "WORD", "value": "canary"}],
        "volumeMounts": [{"mountPath": "/policy/", "name": "policy"}, {"mountPath": "/etc/oid", "name": "policy"}],
    }
    spec = {"containers": [container], "volumes": [{"hostPath": {"path": "/srv/policy"}, "name": "policy"}]}
    files = {
        "etc/kubernetes/manifests/kube-apiserver.yaml": dump({"metadata": {"name": "kube-apiserver"}, "spec": spec}),
        "etc/kubernetes/manifests/notes.txt": "canary",
        "etc/oidc/ca.pem": "",
        "srv/policy/a.yml": "",
    }
    state = read(make_root(tmp_path, files))
    assert [(each["on_host"], each["mounted"]) for each in state["named_file"]] == [
        (True, False),
        (True, True),
        (False, True),
    ]
    assert "notes.txt" in state["gap"][0]["why"]


def test_containers_by_containerds_own_files(tmp_path):
    node = make_root(tmp_path, {"var/log/containers/.keep": ""})
    for restart, finished in ((4, 7), (5, 9)):
        status = {"Version": "v1", "CreatedAt": restart, "StartedAt": 6, "FinishedAt": finished, "ExitCode": restart}
        name = str(restart) * 64
        path = f"var/lib/containerd/io.containerd.grpc.v1.cri/containers/{name}/status"
        write_file(tmp_path, path, json.dumps({**status, "Reason": "Error", "Message": "canary"}))
        link = tmp_path / f"var/log/containers/kube-apiserver-node1_kube-system_kube-apiserver-{name}.log"
        link.symlink_to(f"/var/log/pods/kube-system_kube-apiserver-node1_71be/kube-apiserver/{restart}.log")
    (container,) = read(node)["container"]
    assert container.items() >= {"name": "kube-apiserver", "state": "exited", "exit_code": 5, "restarts": 5}.items()


def test_certificates_are_read_and_the_keys_behind_them_are_not(tmp_path, certificates, monkeypatch):
    authority, server, key = ((certificates / name).read_text() for name in ("ca.crt", "server.crt", "server.key"))
    stranger = base64.b64encode((certificates / "stranger.crt").read_bytes()).decode()
    cluster = {"certificate-authority-data": stranger, "server": "https://localhost:6443"}
    files = {
        "etc/kubernetes/ssl/ca.crt": authority,
        "etc/kubernetes/ssl/apiserver.crt": key + server,
        "var/lib/kubelet/pki/old.pem": server + key,
        "etc/kubernetes/kubelet.conf": yaml.safe_dump(
            {"clusters": [{"cluster": cluster}], "users": [{"token": "canary"}]}
        ),
    }
    node = make_root(tmp_path, files)
    (tmp_path / "var/lib/kubelet/pki/kubelet-client-current.pem").symlink_to("/var/lib/kubelet/pki/old.pem")
    texts, read_until = [], node.read_until
    monkeypatch.setattr(node, "read_until", lambda *arguments: texts.append(read_until(*arguments)) or texts[-1])
    state = read(node)
    assert key.splitlines()[1][:20] not in str(texts) and "canary" not in str(texts)
    _, client = state["certificate"]
    assert (client["subject"], client["issuer"]) == ("CN=kube-apiserver", "CN=kubernetes")
    assert client["names"][:3] == ["mirror.test", "localhost", "10.9.0.2"]
    assert client["not_after"] - client["not_before"] == 30 * 86400
    own, other = state["authority"]
    assert hashlib.sha256(ssl.PEM_cert_to_DER_cert(authority)).hexdigest().startswith(own["fingerprint"])
    assert other["fingerprint"] != own["fingerprint"] and other["server"] == "https://localhost:6443"
    assert "apiserver.crt" in state["gap"][0]["why"]


def test_no_link_leads_out_of_the_root(tmp_path):
    node = make_root(tmp_path, {"etc/hostname": "inside"})
    (tmp_path / "etc/os-release").symlink_to("../../../../../../../usr/lib/os-release")
    (tmp_path / "proc").symlink_to("/usr/../../proc2")
    assert read(node) == {"gap": []}


WORDS = st.sampled_from(["--flag=a:b,c", "/a/path", "true", "10", "a: b", "- a", "a # b", "https://[::1]:2379"])
TREES = st.recursive(
    WORDS,
    lambda inner: (
        st.lists(inner, min_size=1)
        | st.dictionaries(st.sampled_from(["name", "k8s.io/a-b", "path"]), inner, min_size=1)
    ),
    max_leaves=10,
)


@settings(derandomize=True, max_examples=60)
@given(TREES, st.sampled_from([2, 4]))
def test_block_yaml_is_read_as_pyyaml_wrote_it(tree, indent):
    assert read_yaml(yaml.safe_dump({"top": tree}, indent=indent)) == {"top": tree}


@settings(derandomize=True, max_examples=60)
@given(st.text("ab:/@?#,%", max_size=8), st.sampled_from(["http://", "a=https://x:1,b=https://", ""]))
def test_a_password_of_any_characters_leaves_a_url(password, start):
    assert without_credentials(f"{start}me:canary{password}canary@host:1/path?canary") == f"{start}host:1/path"


def test_a_ca_keeps_its_key_when_it_is_issued_again_or_comes_second_in_a_bundle(tmp_path, certificates):
    first, again, stranger = ((certificates / f"{name}.crt").read_text() for name in ("ca", "ca-again", "stranger"))
    texts = (first, again, stranger + first, stranger)
    own, reissued, bundle, other = (
        read(make_root(tmp_path / str(index), {"etc/kubernetes/ssl/ca.crt": text}))["authority"][0]
        for index, text in enumerate(texts)
    )
    assert own["fingerprint"] != reissued["fingerprint"] and own["spki_hashes"] == reissued["spki_hashes"]
    assert bundle["spki_hashes"] == other["spki_hashes"] + own["spki_hashes"] and len(bundle["spki_hashes"]) == 2


def test_what_a_node_has_saved_is_named_and_its_key_is_not_read(tmp_path):
    pod = {
        "metadata": {"name": "kube-apiserver"},
        "spec": {"containers": [{"command": ["--encryption-provider-config=/e.yaml"]}]},
    }
    files = {
        "etc/kubernetes/manifests/kube-apiserver.yaml": yaml.safe_dump(pod),
        "e.yaml": "- resources:\n  - secrets\n  providers:\n  - aescbc:\n      keys:\n      - secret: canary\n",
        "var/lib/kubelet/cpu_manager_state": '{"policyName":"none","defaultCpuSet":"","checksum":1}',
    }
    state = read(make_root(tmp_path, files))
    assert values(state, "kube-apiserver")["encryption provider"] == "aescbc"
    assert values(state, "kubelet")["cpu_manager_state"] == "none"
