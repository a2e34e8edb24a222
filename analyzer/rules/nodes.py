"""What a node lacks, or has in the way: memory, swap, cgroups, kernel modules, binaries, locks and proxies."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..facts.records import FailedTask
from ..knowledge.removed_flags import minor_of
from ..model.cluster import Cluster, within
from ..model.state import Cgroups, KernelModule, Memory, PackageLock, Proxy, System, Version
from ..model.urls import split_url
from ..wording import listed
from .claims import Problem, doubted, problem
from .rule import Check, rule

_PACKAGE_MODULES = ("package", "apt", "dnf", "dnf5", "yum", "zypper")
_CONTROLLERS = ("cpu", "cpuset", "memory", "pids")
_KUBEADM_CHECKS = "kubeadm_ignore_preflight_errors"
_RUNTIME_BINARIES = ("containerd", "crio", "runc")


def _kubelet_refuses(cluster: Cluster, host: str, variable: str, key: str) -> bool:
    """A planned run writes the kubelet's configuration afresh. After a run, the file on the node counts."""
    written = None if cluster.planned else cluster.setting(host, "kubelet", key)
    return written.lower() == "true" if written else cluster.is_true(host, variable)


@rule(System, Memory, Cluster, check=Check("node-size"))
def control_plane_is_too_small(systems: list[System], memories: list[Memory], cluster: Cluster) -> Iterator[Problem]:
    """By kubeadm's measure. Kubespray's own asserts ask for less."""
    sizes: list[tuple[System | Memory, str, int | None, int, str]] = [
        *((each, "NumCPU", each.cpus, 2, "CPU") for each in systems),
        *((each, "Mem", each.total_mib, 1700, "MiB of memory") for each in memories),
    ]
    for record, check, size, least, unit in sizes:
        if size is None or size >= least or cluster.installed or not cluster.has_role(record.host, "control_plane"):
            continue
        if not {name.lower() for name in cluster.items(record.host, _KUBEADM_CHECKS)} & {"all", check.lower()}:
            found = problem(record, "machine-too-small", flag=check, size=f"{size} {unit}, and kubeadm wants {least}")
            always = cluster.value(record.host, _KUBEADM_CHECKS) is None
            yield doubted(found, "this kubespray may ignore kubeadm's checks" if always else None)


@rule(Memory, Cluster, check=Check("left-out-by-tags"))
def swap_is_on(memories: list[Memory], cluster: Cluster) -> Iterator[Problem]:
    for each in (each for each in memories if each.swap_mib and cluster.has_role(each.host, "kubernetes")):
        if _kubelet_refuses(cluster, each.host, "kubelet_fail_swap_on", "failSwapOn"):
            yield problem(each, "swap-on", breaks="kubelet", fixed_by=["preinstall"], focus="swap_mib")


@rule(Cgroups, Cluster, check=Check("cgroups"))
def cgroups_are_unfit(all_cgroups: list[Cgroups], cluster: Cluster) -> Iterator[Problem]:
    for each in (each for each in all_cgroups if cluster.has_role(each.host, "kubernetes")):
        too_old = each.version == 1 and (minor_of(cluster.desired_state(each.host).kube_version) or (0, 0)) >= (1, 35)
        if too_old and _kubelet_refuses(cluster, each.host, "kubelet_fail_cgroup_v1", "failCgroupV1"):
            yield problem(each, "cgroup-v1", breaks="kubelet", focus="version")
        if missing := [name for name in _CONTROLLERS if name not in each.controllers]:
            found = problem(
                each, "cgroups-missing", breaks="kubelet", focus="controllers", controller=listed(missing, 4)
            )
            yield doubted(found, "the kubelet may see other cgroups than a login does")


@rule(KernelModule, Cluster, check=Check("kernel-modules"))
def kernel_lacks_a_module(modules: list[KernelModule], cluster: Cluster) -> Iterator[Problem]:
    users = {"overlay": "runtime", "br_netfilter": "cni", "ip_vs": "cni"}
    for each in (each for each in modules if each.state == "missing" and cluster.has_role(each.host, "kubernetes")):
        if each.name in users and (each.name != "ip_vs" or cluster.value(each.host, "kube_proxy_mode") == "ipvs"):
            found = problem(each, "kernel-module-missing", breaks=users[each.name], focus=each.name, module=each.name)
            yield doubted(found, "these settings may do without it")


@rule(PackageLock, uses=[FailedTask], check=Check("packages"))
def package_manager_is_locked(locks: list[PackageLock], task: FailedTask | None) -> Iterator[Problem]:
    """While a task runs, the lock may be its own."""
    errors = task.errors if task and task.module in _PACKAGE_MODULES and not task.waiting else {}
    for each in {lock.host: lock for lock in reversed(locks)}.values():
        stops = task if "lock" in errors.get(each.host, "").lower() else None
        found = problem(each, "package-lock", stops=stops, focus=each.path, process=each.process)
        yield doubted(found, "kubespray waits and tries again")


@rule(Proxy, Cluster, check=Check("kubelet-proxy"))
def kubelet_has_a_proxy(proxies: list[Proxy], cluster: Cluster) -> Iterator[Problem]:
    """Kubespray writes the runtime's proxy, but never one for the kubelet. Go sends nothing local through a proxy."""
    for each in (each for each in proxies if each.used_by == "kubelet" and each.https_proxy):
        own = [one.server for one in cluster.state(each.host).trusted_cas or () if one.path.endswith("/kubelet.conf")]
        called: list[str | None] = [split_url(server).hostname for server in own if server]
        servers = called or [cluster.hosts[host].address for host in cluster.with_role("control_plane")]
        exceptions = ["localhost", "127.0.0.0/8", "::1", *(entry.strip() for entry in (each.no_proxy or "").split(","))]
        if not any(_spares(entry, server) for server in servers for entry in exceptions):
            values: dict[str, Any] = {"path": each.path, "proxy": each.https_proxy, "focus": "https_proxy"}
            found = problem(each, "kubelet-uses-a-proxy", breaks="kubelet" * bool(called), **values)
            yield replace(found, inferred=True)


def _spares(exception: str, server: str | None) -> bool:
    """An address that is not known may be spared."""
    named = bool(exception) and f".{server}".endswith(f".{exception.lstrip('.')}")
    return server is None or exception == "*" or named or within(server, exception)


@rule(Version, Cluster, check=Check("left-out-by-tags"))
def binary_is_unfit(versions: list[Version], cluster: Cluster) -> Iterator[Problem]:
    for each in versions:
        wanted = cluster.value(each.host, "etcd_version") if each.program == "etcd" and each.version else None
        if wanted and each.version != wanted.lstrip("v") and cluster.has_role(each.host, "etcd"):
            yield problem(each, "etcd-stays-at-its-version", fixed_by=["etcd"], has=each.version, wanted=wanted)
        elif each.error and each.program in _RUNTIME_BINARIES:
            values: dict[str, Any] = {"path": each.path, "why": each.error, "focus": each.error}
            cannot_start = bool(re.search("exec format|permission denied", each.error, re.IGNORECASE))
            tags = ["container-engine"]
            yield problem(
                each, "runtime-not-executable", breaks="runtime", observed=cannot_start, fixed_by=tags, **values
            )
