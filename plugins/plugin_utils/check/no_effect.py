"""Settings that do nothing: overridden, in a file that is never read, or not given to the host that needs them."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import chain
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError
from yaml import YAMLError

from ..ansible_objects import inventory_sources, load_variables
from ..checkout.documents import compose, entries, plain
from ..checkout.reader import text_of
from ..settings.places import Layer, Places
from ..trace_file import CONTROLLER
from .dry_run.scope import Host, is_of_one_host, is_same
from .faults import Fault, setting_fault, shown
from .review import Kind, Review

# A cluster has one value of each, and these are the groups whose hosts must agree on it.
_OF_THE_CLUSTER = {
    **dict.fromkeys(("etcd_version", "etcd_events_cluster_enabled"), ("etcd", "kube_control_plane")),
    "etcd_deployment_type": ("etcd", "k8s_cluster"),
    **dict.fromkeys(
        ("kube_version", "kube_network_plugin", "kube_service_addresses", "kube_pods_subnet", "dns_domain",
         "loadbalancer_apiserver", "kube_apiserver_port"),
        ("k8s_cluster",),
    ),
}  # fmt: skip
_BACKUP = re.compile(r"~$|\.(?:bak|orig|old|swp|j2|md|example|sample|dist|disabled|tmpl|template|retry)\b")
_OF_AN_INVENTORY = ("", ".ini", ".yml", ".yaml", ".json", ".toml")
_MOST_NAMED = 5


def settings_without_effect(review: Review, places: Places, inventory: Any) -> Iterator[Fault]:
    kinds = [kind for kind in review.kinds if kind.followed]
    read = {name for kind in kinds for name in kind.host.reads}
    yield from _overridden(review, places, inventory, read)
    yield from _overridden_by_a_role(review, kinds, read)
    yield from _set_twice(places, read)
    yield from _not_given(kinds)
    sources = [Path(each).absolute() for each in inventory_sources(inventory) if os.path.exists(each)]
    for folder in dict.fromkeys(each if each.is_dir() else each.parent for each in sources):
        yield from _never_read(review, folder, places, inventory, sources)


def _warning(type: str, names: Sequence[str], hosts: Sequence[str] = (), **fields: Any) -> Fault:
    fault = setting_fault(type, names, blocks=False, **fields)
    fault.hosts = list(hosts)
    return fault


def _overridden(review: Review, places: Places, inventory: Any, read: set[str]) -> Iterator[Fault]:
    """A line that still has kubespray's own value is overridden on purpose, and so is one that -e overrides."""
    first, layers = review.kinds[0].host, defaultdict(list)
    for layer in places.layers:
        for name in read.intersection(layer.lines or ()):
            layers[name].append(layer)
    kubernetes = review.groups.get("k8s_cluster", [])
    for name, own in layers.items():
        sample = review.roles.checkout.sample.get(name, ())
        is_of_kubernetes = any("/k8s_cluster" in each.file for each in sample)
        hosts = kubernetes if is_of_kubernetes else [*kubernetes, *review.groups.get("etcd", ())]
        if len(own) < 2 or name in first.variables.sources.extra or name.startswith("ansible_"):
            continue
        covered = [set(hosts) & set(_hosts_of(layer, places, hosts)) for layer in own]
        for at, layer in enumerate(own[:-1]):
            if not covered[at] or not covered[at] <= set().union(*covered[at + 1 :]):
                continue
            with suppress(AnsibleError, KeyError):
                value = _value_in(layer, name, inventory, first.variables.sources.loader)
                winners = (first.variables.for_host(host).raw(name) for host in covered[at])
                usual = [*review.roles.default_of(name), *winners]
                is_of_the_sample = any(str(each.value).lower() == str(value).lower() for each in sample)
                if not is_of_the_sample and not any(is_same(value, each) for each in usual):
                    yield _warning("overridden", [name], path=layer.file, path_line=(layer.lines or {})[name])


def _set_twice(places: Places, read: set[str]) -> Iterator[Fault]:
    """In one file, of which Ansible keeps the last."""
    for file in dict.fromkeys(
        layer.file for layer in places.layers if layer.file and "_vars/" in layer.file and layer.source == "file"
    ):
        with suppress(YAMLError, ValueError):
            root = compose(text_of(Path(file)))
            last = entries(root)
            for key, value in root.value if last else ():
                if key.id == "scalar" and key.value in read and plain(value) != plain(last[key.value][1]):
                    yield _warning("overridden", [key.value], path=file, path_line=key.start_mark.line + 1)


def _hosts_of(layer: Layer, places: Places, everyone: Sequence[str]) -> Sequence[str]:
    return [layer.host] if layer.host else places.groups.get(layer.group, ()) if layer.group else everyone


def _value_in(layer: Layer, name: str, inventory: Any, loader: Any) -> Any:
    if re.search(r"(?:^|/)(?:group|host)_vars/", layer.file or ""):
        return load_variables(loader, os.path.abspath(str(layer.file)))[name]
    return (inventory.hosts[layer.host] if layer.host else inventory.groups[layer.group or "all"]).vars[name]


def _overridden_by_a_role(review: Review, kinds: list[Kind], read: set[str]) -> Iterator[Fault]:
    for name in sorted(read):
        values = [role.variables[name] for role in review.roles.loaded if name in role.variables]
        for kind in kinds if values else ():
            sources = kind.host.variables.sources
            own = sources.of_host(kind.host.name).values
            if name in own and name not in sources.extra and not any(is_same(own[name], each) for each in values):
                where = next(each for each in review.roles.checkout.defaults[name] if "/vars/" in each.file)
                yield _warning(
                    "overridden-by-a-role", [name], path=str(review.roles.root / where.file), path_line=where.line
                )
                break


def _not_given(kinds: list[Kind]) -> Iterator[Fault]:
    told: set[str] = set()
    for name, groups in _OF_THE_CLUSTER.items():
        concerned = [kind for kind in kinds if set(groups) & set(kind.host.variables.get("group_names") or ())]
        for kind in concerned:
            wanted = kind.host.variables.resolve(name)
            blamed = [each for each in kind.host.changed([name, *wanted.reads]) if each not in told]
            others = [
                each
                for each in concerned
                if not any(map(each.host.sets, blamed)) and _differs(kind.host, each.host, name)
            ]
            if blamed and others:
                told.update(blamed)
                values = (
                    shown(each.host, each.host.variables.get(name), [name, *blamed]) for each in (others[0], kind)
                )
                hosts = [host for each in others for host in each.names]
                yield _warning("not-given", blamed, hosts, name=name, value=next(values), expected=next(values))
    for name in sorted({name for kind in kinds for name in kind.host.reads if not is_of_one_host(name)} - told):
        readers = [kind for kind in kinds if name in kind.host.reads]
        if not any(kind.host.sets(name) for kind in readers) and any(kind.host.changes(name) for kind in kinds):
            yield _warning("given-to-others", [name], [host for kind in readers for host in kind.names])


def _differs(first: Host, second: Host, name: str) -> bool:
    outcomes = [each.variables.resolve(name) for each in (first, second)]
    return not any(each.unknown for each in outcomes) and str(outcomes[0].value) != str(outcomes[1].value)


def _never_read(review: Review, folder: Path, places: Places, inventory: Any, sources: list[Path]) -> Iterator[Fault]:
    read = {Path(layer.file).resolve() for layer in places.layers if layer.file}
    if any(layer.lines is None for layer in places.layers):
        return
    for kind, owners in (("group_vars", [*inventory.groups, "k8s_cluster"]), ("host_vars", list(inventory.hosts))):
        alike = get_close_matches(kind, [path.name for path in folder.glob("*vars*") if path.is_dir()], 3, 0.85)
        for top in (folder / name for name in alike):
            for path in sorted(path for path in top.rglob("*") if path.is_file() and path.resolve() not in read):
                first = path.relative_to(top).parts[0]
                owner = first if first in owners or (top / first).is_dir() else Path(first).stem
                names = _settings_in(review, path)
                why = names and _why_not_read(top, kind, owner, path, owners)
                if names and not why and owner not in owners and not _is_elsewhere(review, owner, folder, sources):
                    why = f"this inventory has no {kind.removesuffix('_vars')} called {owner}"
                if why:
                    yield _warning("file-not-read", [], path=str(path), name=", ".join(names[:_MOST_NAMED]), detail=why)


def _is_elsewhere(review: Review, owner: str, folder: Path, sources: list[Path]) -> bool:
    """Whether the run may make that group or host, or another inventory in the folder has it."""
    makers = (text for text in review.roles.checkout.files.values() if "group_by:" in text or "add_host:" in text)
    others = (
        text_of(path)
        for path in folder.iterdir()
        if path.suffix in _OF_AN_INVENTORY and path.is_file() and path not in sources and folder not in sources
    )
    word = re.compile(rf"(?<![\w.-]){re.escape(owner)}(?![\w.-])")
    return owner in CONTROLLER or any(map(word.search, chain(makers, others)))


def _settings_in(review: Review, path: Path) -> list[str]:
    """Kubespray's variables, less those that the file has from the sample."""
    if _BACKUP.search(path.name) or path.name.startswith("."):
        return []
    sample, found = review.roles.checkout.sample, re.findall(r"(?m)^(\w+) *[:=] *(.*)", text_of(path))
    names = (
        name for name, text in found if not any(str(each.value) == text.strip("'\" ") for each in sample.get(name, ()))
    )
    return [name for name in names if name in review.roles.with_default or name in ("ip", "node_labels", "node_taints")]


def _why_not_read(top: Path, kind: str, owner: str, path: Path, owners: list[str]) -> str | None:
    """For a file that looks meant for one of `owners`."""
    what = kind.removesuffix("_vars")
    if top.name != kind:
        return f"its folder would have to be called {kind}"
    if owner not in owners:
        plain = {re.sub(r"[-_]", "", each.lower()): each for each in owners}
        meant = plain.get(re.sub(r"[-_]", "", owner.lower())) or (owner == "kube-master" and "kube_control_plane")
        close = get_close_matches(owner, owners, 1, 0.85) if what == "group" and not re.search(r"\d", owner) else []
        return f"no {what} is called {owner}, but one is called {meant or close[0]}" if meant or close else None
    if path.suffix not in ("", ".yml", ".yaml", ".json") and path.name != owner:
        return "its name would have to end in .yml, .yaml or .json"
    return (
        f"the folder {owner} beside it is read in its place" if path.parent == top and (top / owner).is_dir() else None
    )
