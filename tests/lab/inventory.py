"""The inventory of a lab run: a copy of kubespray's sample, edited to name the nodes and the mirror, with a vault."""

from __future__ import annotations

import re
import shutil
from pathlib import Path
from typing import Any

import yaml
from ansible.parsing.vault import VaultLib, VaultSecret

from .debian import SSH_USER
from .mirror import FILES_HOST, MIRROR_TOKEN, REGISTRY_HOST, REGISTRY_PORT
from .nodes import ADDRESSES, CONTROLLER_ADDRESS
from .recipes import FILES
from .scenarios import Scenario
from .supplies import COREDNS_VERSION, KUBERNETES_PROGRAMS, OLDER, Supplies

GROUPS = {"etcd": list(ADDRESSES), "kube_control_plane": ["node1"], "kube_node": ["node2", "node3"]}
IMAGES_IN_USE = ("pod_infra", "nginx")
# Plain words, so that no rule on a secret's shape can find them.
VAULT = {"vault_mirror_folder": MIRROR_TOKEN, "vault_registry_login": "orchardlanternvelvet"}
HOSTS_FILE = "hosts.yml"
VAULT_PASSWORD = "the lab's vault"
# Where a variable goes that the sample does not set. The first match counts.
HOMES = {
    r"files_repo|downloads|\w+_(download_url|checksum|image_repo)": "all/offline.yml",
    r"containerd_\w+": "all/containerd.yml",
    r"(kube|kubelet|kubeadm|kubernetes|dns|coredns|custom_cni|eviction)_\w+": "k8s_cluster/k8s-cluster.yml",
    r"\w+": "all/all.yml",
}


def write_inventory(
    directory: Path, scenario: Scenario, variables: dict[str, Any], private_key: Path, kubespray: Path | None
) -> None:
    for earlier in ("group_vars", "host_vars"):
        shutil.rmtree(directory / earlier, ignore_errors=True)
    if kubespray:
        shutil.copytree(kubespray / "inventory/sample", directory, dirs_exist_ok=True)
    connection = {"ansible_user": SSH_USER, "ansible_ssh_private_key_file": str(private_key)}
    for name, value in (connection | variables | scenario.vars).items():
        set_variable(directory / "group_vars", name, value)
    vault = VaultLib().encrypt(yaml.safe_dump(VAULT), VaultSecret(VAULT_PASSWORD.encode()))
    (directory / "group_vars/all/vault.yml").write_bytes(vault)
    (directory / "host_vars").mkdir()
    for host, own in scenario.host_vars.items():
        (directory / f"host_vars/{host}.yml").write_text(yaml.safe_dump(own, sort_keys=False))

    hosts = {name: {"ansible_host": address, "ip": address} for name, address in ADDRESSES.items()}
    groups = {name: {"hosts": dict.fromkeys(members)} for name, members in (GROUPS | scenario.groups).items()}
    (directory / HOSTS_FILE).write_text(yaml.safe_dump({"all": {"hosts": hosts, "children": groups}}, sort_keys=False))


def set_variable(group_vars: Path, name: str, value: Any) -> None:
    """As an operator would: in place where the sample sets it, or else at the end of the file for its subject."""
    written = yaml.safe_dump({name: value}, sort_keys=False, width=200)
    setting = re.compile(rf"^{name}:.*\n(?: .*\n)*", re.MULTILINE)
    for file in sorted(group_vars.glob("*/*.yml")):
        if found := setting.search(text := file.read_text()):
            file.write_text(text[: found.start()] + written + text[found.end() :])
            return
    home = group_vars / next(file for names, file in HOMES.items() if re.fullmatch(names, name))
    home.parent.mkdir(parents=True, exist_ok=True)
    with home.open("a") as end:
        end.write(written)


def kubespray_variables(kubespray: Path, supplies: Supplies, older_kubernetes: bool = False) -> dict[str, Any]:
    variables = yaml.safe_load((FILES / "kubespray-vars.yml").read_text())
    variables |= {"coredns_version": COREDNS_VERSION, "upstream_dns_servers": [CONTROLLER_ADDRESS]}
    variables["files_repo"] = f"http://{FILES_HOST}/" + "{{ vault_mirror_folder }}"

    in_use = list(IMAGES_IN_USE)
    served = supplies.downloads()
    for file in sorted(path for path in served if not path.startswith(OLDER)):
        name = file.removesuffix(".tar.gz")
        path = f"{OLDER}/{file}" if older_kubernetes and name in KUBERNETES_PROGRAMS else file
        kind = "archive" if name in ("containerd", "nerdctl") else "binary"
        variables[f"{name}_download_url"] = "{{ files_repo }}/" + path
        variables[f"{name}_{kind}_checksum"] = served[path]["checksum"]
        if version := served[path]["version"]:
            variables["kube_version" if name in KUBERNETES_PROGRAMS else f"{name}_version"] = version
        in_use.append(name)
    # Ansible renders all of `downloads` at each use, so leaving out the unused entries saves minutes.
    defaults = yaml.safe_load((kubespray / "roles/kubespray_defaults/defaults/main/download.yml").read_text())
    variables["downloads"] = {name: defaults["downloads"][name] for name in in_use}

    registry = f"{REGISTRY_HOST}:{REGISTRY_PORT}"
    variables |= {f"{source}_image_repo": registry for source in ("kube", "gcr", "docker", "quay", "github")}
    mirrors = [{"host": f"http://{registry}", "capabilities": ["pull", "resolve"]}]
    variables["containerd_registries_mirrors"] = [
        {"prefix": registry, "server": f"http://{registry}", "mirrors": mirrors}
    ]
    login = {"username": "lab", "password": "{{ vault_registry_login }}"}
    variables["containerd_registry_auth"] = [{"registry": registry, **login}]
    return variables
