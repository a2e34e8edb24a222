"""Chooses what a host probes. Every address comes from a variable, and none from what a task or a log printed."""

from __future__ import annotations

import contextlib
import ipaddress
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...module_utils.state.node import Record, gap
from ...module_utils.state.probes.registries import split_image
from ...module_utils.state.probes.targets import Target
from ...module_utils.state.proxies import PROXY_NAMES
from .inventory import Inventory
from .variables import Variables, as_text

_PEERS = 3
_KUBELETS = 2
_MOST_EXCEPTIONS = 100  # hosts in no_proxy: each host looks up the address of every one
_ETCD_PORT, _ETCD_PEER_PORT, _KUBELET_PORT = 2379, 2380, 10250


def cluster_targets(inventory: Inventory) -> Iterator[Target]:
    host, endpoint, balancer = inventory.host, inventory.api_endpoint(), inventory.balancer()
    if endpoint:
        yield {"purpose": "api", "host": endpoint[0], "port": endpoint[1], "variable": "kube_apiserver_endpoint"}
    if balancer and host in inventory.kubernetes:
        yield {"purpose": "balancer", "host": balancer[0], "port": balancer[1], "variable": "loadbalancer_apiserver"}
    if host in inventory.kubernetes:
        yield from _peers(inventory, "apiserver", inventory.control_plane, inventory.api_port(), _PEERS)
    if host in inventory.control_plane:
        yield from _peers(inventory, "etcd", inventory.etcd, _ETCD_PORT, _PEERS)
        yield from _peers(inventory, "kubelet", inventory.kubernetes, _KUBELET_PORT, _KUBELETS)
    if host in inventory.etcd:
        yield from _peers(inventory, "etcd-peer", inventory.etcd, _ETCD_PEER_PORT, _PEERS + 1)
        if host not in inventory.control_plane:  # kubespray checks every member's health from each
            yield from _peers(inventory, "etcd", inventory.etcd, _ETCD_PORT, _PEERS)


def service_addresses(inventory: Inventory) -> dict[str, list[str]]:
    """Where a pod finds the API and DNS, as far as the variables say."""
    text = inventory.variables.text
    found: dict[str, list[str]] = {"api": [], "dns": []}
    with contextlib.suppress(ValueError, IndexError):
        subnets = text("kube_service_subnets", text("kube_service_addresses")) or ""
        found["api"].append(str(ipaddress.ip_network(subnets.partition(",")[0], strict=False)[1]))
    with contextlib.suppress(ValueError):
        if (text("dns_mode") or "").startswith("coredns"):
            found["dns"].append(str(ipaddress.ip_address(text("skydns_server") or "")))
    return found


def download_targets(inventory: Inventory) -> tuple[list[Target], list[Record]]:
    """The file or image that the host was after, and a gap for one that the variables do not lead to."""
    history, variables = inventory.history, inventory.variables
    proxies = task_proxies(inventory) if history.wanted_file or history.wanted_image else None
    runtime = variables.text("container_manager", "containerd")
    if history.wanted_file:
        download = _download(variables, history.wanted_file)
        if download and proxies is not None:
            return [{"purpose": "download", "subject": history.wanted_file, "proxies": proxies, **download}], []
        return [], [_not_worked_out(history.wanted_file, variables)]
    if history.wanted_image:
        variable = _repository_variable(variables, history.wanted_image)
        if not variable or proxies is None:
            return [], [_not_worked_out(history.wanted_image, variables)]
        # Only nerdctl pulls in the task's own process. The other runtimes pull in their service.
        image = {"image": history.wanted_image, "subject": history.wanted_image, "variable": variable}
        of_the_task = pull_settings(variables, proxies) if runtime == "containerd" else {}
        return [{"purpose": "registry", "runtime": runtime, **image, **of_the_task}], []
    repository, tag = variables.text("pod_infra_image_repo"), None
    if repository and inventory.host in history.troubled and inventory.host in inventory.kubernetes:
        tag = variables.text("pod_infra_image_tag")
    image = {"image": f"{repository}:{tag}", "variable": "pod_infra_image_repo"}
    return [{"purpose": "registry", "runtime": runtime, **image}] if tag else [], []


def task_proxies(inventory: Inventory) -> dict[str, str] | None:
    """Kubespray's proxy_env, or None if it is not known."""
    variables, host = inventory.variables, inventory.host
    with variables.unknowns() as unknown:
        if not variables.is_set_for(host, "no_proxy"):
            has_proxy = any(variables.is_set_for(host, name) for name in ("http_proxy", "https_proxy"))
            variables = variables.scoped(values={"no_proxy": _exceptions(inventory) if has_proxy else ""})
        if variables.is_set_for(host, "proxy_env") or variables.raw("proxy_env") is not None:
            values = variables.get("proxy_env")
        else:
            values = {name: variables.get(name) for name in PROXY_NAMES}
    if unknown or not isinstance(values, Mapping):
        return None
    return {name: text for name in PROXY_NAMES if (text := as_text(values.get(name) or values.get(name.upper())))}


def pull_settings(variables: Variables, proxies: Mapping[str, str]) -> Target:
    """What nerdctl has from the environment of the task that pulls."""
    return {"proxies": dict(proxies), "authority": variables.text("https_proxy_cert_file")}


def _exceptions(inventory: Inventory) -> str:
    """The no_proxy that a run works out from the inventory."""
    variables, hosts = inventory.variables, dict.fromkeys([*inventory.kubernetes, *inventory.etcd])
    entries = [
        variables.text("additional_no_proxy"),
        *(endpoint[0] for endpoint in (inventory.balancer(), inventory.api_endpoint()) if endpoint),
        "127.0.0.1,localhost",
        *(entry for host in list(hosts)[:_MOST_EXCEPTIONS] for entry in (inventory.address_of(host), host)),
        *map(variables.text, ("kube_service_subnets", "kube_pods_subnets")),
    ]
    return ",".join(filter(None, entries))


def _peers(inventory: Inventory, purpose: str, hosts: Sequence[str], port: int | None, most: int) -> Iterator[Target]:
    """Those in trouble first, and then the next in turn, so that all the hosts together try every one."""
    everyone = list(dict.fromkeys([*inventory.kubernetes, *inventory.etcd]))
    others = [host for host in hosts if host != inventory.host and host not in inventory.history.removed]
    start = everyone.index(inventory.host) * most % (len(others) or 1)
    troubled = set(inventory.history.troubled)
    for peer in sorted(others[start:] + others[:start], key=lambda host: host not in troubled)[:most]:
        # A kubelet binds and registers `ip`, and the API server calls it there.
        address = inventory.address_of(peer, access=purpose != "kubelet")
        if address and port:
            yield {"purpose": purpose, "host": address, "port": port, "peer": peer}


def _download(variables: Variables, file: str) -> Target | None:
    """The entry of `downloads` that is saved under this name. Evaluating all of them would take seconds."""
    entries = variables.raw("downloads")
    entries = entries if isinstance(entries, Mapping) else variables.get("downloads")
    for name in sorted(entries or (), key=lambda name: not file.startswith(name[:3])):
        entry = entries[name]
        destination = isinstance(entry, Mapping) and as_text(variables.evaluate(entry.get("dest", "")))
        if destination and posixpath.basename(destination) == file:
            return download_request(variables, entry)
    return None


def download_request(variables: Variables, entry: Mapping[str, Any]) -> Target | None:
    """How kubespray would ask for an entry of `downloads`."""
    url, username, password = (
        as_text(variables.evaluate(entry.get(key, ""))) for key in ("url", "username", "password")
    )
    is_usable = url and url.startswith(("http://", "https://")) and bool(username) == bool(entry.get("username"))
    if not is_usable:
        return None
    named = [each for each in variables.names() if each.endswith("_download_url") and f" {each} " in str(entry["url"])]
    return {
        "url": url,
        "username": username,
        "password": password,
        "variable": named[0] if named else "downloads",
        "verify": variables.is_true("download_validate_certs", default=True),
        "authority": variables.text("https_proxy_cert_file"),
    }


def _repository_variable(variables: Variables, image: str) -> str | None:
    """The variable that names the image's repository, or else the place that holds it."""
    registry, repository, _ = split_image(image)
    names = [name for name in variables.names() if name.endswith("_image_repo")]
    values = {name: value for name in names if (value := variables.text(name))}
    matching = [
        name
        for name, value in values.items()
        if any(f"{whole}/".startswith(f"{value}/") for whole in (f"{registry}/{repository}", image.rpartition(":")[0]))
    ]
    return max(matching, key=lambda name: (len(values[name]), name == "kube_image_repo"), default=None)


def _not_worked_out(subject: str, variables: Variables) -> Record:
    withheld = f"; give fetch the run's -e {', '.join(sorted(variables.withheld))}" if variables.withheld else ""
    return gap("probe", f"the variables do not say where {subject} comes from{withheld}")
