"""The files and images that a host is going to fetch, by the checkout's `downloads`."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from ansible.module_utils.parsing.convert_bool import boolean

from ...module_utils.state.node import Record, gap, record
from ...module_utils.state.probes.registries import Host, split_image
from ...module_utils.state.probes.targets import Target
from ..state.inventory import Inventory
from ..state.targets import download_request, pull_settings, task_proxies
from ..state.variables import Variables, as_text

_TRY_EVERYTHING = 3  # hosts of each group. The others try one file or image of each server.
_MOST_SOURCES = 3
_NAME = re.compile(r"[a-z]\w+")


class Download(NamedTuple):
    record: Record
    target: Target
    server: str


def downloads(inventory: Inventory, groups: Sequence[str]) -> tuple[list[Download], list[Record]]:
    """And a record for each that cannot be worked out."""
    variables = inventory.variables
    with variables.unknowns() as doubts:
        once, proxies = variables.is_true("download_run_once"), task_proxies(inventory)
        variables.is_true("download_localhost")
    if doubts or proxies is None:
        why = doubts[0] if doubts else "proxy_env cannot be evaluated"
        return [], [gap("probe", f"no file or image was tried, because {why}")]
    if once and inventory.host not in inventory.control_plane[:1]:
        return [], []
    found: list[Download] = []
    others: list[Record] = []
    unknown: list[str] = []
    for name, entry in _entries(variables, None if once else groups):
        with variables.unknowns() as doubts:
            download = _download(variables, entry, proxies)
        if download and not doubts:
            found.append(download)
        else:
            unknown.append(name)
    others += [gap("probe", f"the variables do not say where to get {', '.join(unknown)}")] if unknown else []
    with variables.unknowns() as doubts:
        image = _kubeadm_image(inventory, proxies)
    found += [] if doubts else image
    in_front = (hosts[:_TRY_EVERYTHING] for hosts in (inventory.control_plane, inventory.etcd, _workers(inventory)))
    if not any(inventory.host in hosts for hosts in in_front):
        found = list({download.server: download for download in found}.values())
    return list({download.record["subject"]: download for download in found}.values()), others


def _workers(inventory: Inventory) -> list[str]:
    return inventory.kubernetes[len(inventory.control_plane) :]


def _entries(variables: Variables, groups: Sequence[str] | None) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Field by field: evaluating all of `downloads` takes seconds, and fails as a whole."""
    entries = variables.raw("downloads")
    entries = entries if isinstance(entries, Mapping) else variables.get("downloads")
    for name, entry in entries.items() if isinstance(entries, Mapping) else ():
        outcome = variables.attempt(entry.get("enabled") if isinstance(entry, Mapping) else False)
        enabled = outcome.unknown or boolean(outcome.value, strict=False)
        if enabled and (groups is None or set(groups) & set(variables.evaluate(entry.get("groups", [])) or ())):
            yield name, entry


def _is_true(variables: Variables, value: Any) -> bool:
    return boolean(variables.evaluate(value or False), strict=False)


def _download(variables: Variables, entry: Mapping[str, Any], proxies: Mapping[str, str]) -> Download | None:
    if not _is_true(variables, entry.get("enabled")):
        return None
    if not _is_true(variables, entry.get("container")):
        return _file(variables, entry, proxies)
    repository, tag = (as_text(variables.evaluate(entry.get(key, ""))) for key in ("repo", "tag"))
    variable = _variable_in(variables, entry.get("repo"))
    return _image(variables, f"{repository}:{tag}", variable, proxies) if repository and tag else None


def _file(variables: Variables, entry: Mapping[str, Any], proxies: Mapping[str, str]) -> Download | None:
    request, path = download_request(variables, entry), as_text(variables.evaluate(entry.get("dest", "")))
    if not request or not path:
        return None
    if _is_cached(variables):
        path = f"{variables.text('download_cache_dir')}/{posixpath.basename(path)}"
    try:
        server = urlsplit(request["url"]).netloc
    except ValueError:
        return None
    doubt = "skip_downloads is set" if variables.is_true("skip_downloads") else ""
    if variables.is_true("download_force_cache") and not variables.is_true("download_run_once"):
        doubt = "download_force_cache is set"
    login = bool(request["username"]) or "@" in server
    name, variable = posixpath.basename(path), request["variable"]
    parts = (part for part, _ in _chain(variables, entry["url"]) if part.endswith(("_url", "_repo")))
    bases = [part for part in parts if part != variable and variables.is_set_for(variables.host, part)]
    fields = {"subject": name, "path": path, "variable": variable, "bases": bases}
    stored = record("supply", type="file", **fields, login=login, doubt=doubt)
    return Download(stored, {"purpose": "download", "subject": name, "proxies": dict(proxies), **request}, server)


def _is_cached(variables: Variables) -> bool:
    return bool(variables.is_true("download_run_once") or variables.is_true("download_force_cache"))


def _kubeadm_image(inventory: Inventory, proxies: Mapping[str, str]) -> list[Download]:
    """One stands for those that kubeadm lists during a run."""
    variables = inventory.variables
    name = "kubeadm_image_repo" if variables.is_set_for(inventory.host, "kubeadm_image_repo") else "kube_image_repo"
    repository, version = variables.text(name), variables.text("kube_version")
    if inventory.host not in inventory.control_plane or not repository or not version:
        return []
    return [_image(variables, f"{repository}/kube-apiserver:v{version.lstrip('v')}", name, proxies)]


def _image(variables: Variables, image: str, variable: str, proxies: Mapping[str, str]) -> Download:
    runtime, registry = variables.text("container_manager") or "containerd", split_image(image)[0]
    mirrors = variables.get("containerd_registries_mirrors") if runtime == "containerd" else []
    entries = {each.get("prefix"): each for each in mirrors or () if isinstance(each, Mapping)}
    entry = entries.get(registry) or entries.get("_default") or {}
    listed = [each for each in entry.get("mirrors") or () if isinstance(each, Mapping)]
    hosts: list[Host] = [(str(each.get("host")), _hosts_toml_keys(each)) for each in listed]
    hosts += [(as_text(entry.get("server")) or f"https://{registry}", {})] if entry else []
    doubts = {
        f"kubespray has yet to configure {runtime}'s registries": runtime != "containerd",
        "the probe does not know containerd_registries_mirrors": mirrors is None,
        "the probe does not send a mirror's header or client certificate": any(
            "header" in each or "client" in each for each in listed
        ),
        "not every mirror was tried": len(hosts) > _MOST_SOURCES,
        "the image may come from kubespray's cache": _is_cached(variables),
        "kubespray is told not to pull images": variables.is_true("skip_downloads")
        or not variables.is_true("download_container", default=True),
    }
    doubt = next((text for text, applies in doubts.items() if applies), "")
    target = {"purpose": "registry", "runtime": runtime, "image": image, "subject": image, "variable": variable}
    stored = record("supply", type="image", subject=image, variable=variable, doubt=doubt)
    return Download(stored, {**target, "hosts": hosts, **pull_settings(variables, proxies)}, registry)


def _hosts_toml_keys(mirror: Mapping[str, Any]) -> dict[str, str]:
    trusted_cas = mirror.get("ca") or []
    keys = {name: str(mirror.get(name, False)).lower() for name in ("skip_verify", "override_path")}
    return {**keys, "ca": ",".join(map(str, trusted_cas if isinstance(trusted_cas, list) else [trusted_cas]))}


def _variable_in(variables: Variables, template: Any) -> str:
    """The last in a chain such as pod_infra_image_repo, kube_image_repo: that is the one which people set."""
    names = [name for name, _ in _chain(variables, template) if name.endswith("_image_repo")]
    return names[-1] if names else "downloads"


def _chain(variables: Variables, template: Any) -> Iterator[tuple[str, str]]:
    """The variables that a template reads, and those that they read, each with its text."""
    waiting, seen = [str(template)], set()
    while waiting:
        text = waiting.pop(0)
        for name in _NAME.findall(text) if "{" in text else ():
            if name not in seen and isinstance(value := variables.raw(name), str):
                seen.add(name)
                waiting.append(value)
                yield name, value
