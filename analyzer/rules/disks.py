"""Mounts that are full, read-only or noexec."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..facts.records import FailedTask
from ..model.cluster import Cluster
from ..model.state import Disk
from ..regexes import regex
from ..wording import listed
from .claims import Problem, doubted, first_that_holds, problem
from .rule import Check, rule

_PATH = regex(r"(?<![\w:/])/[\w.@+-]+(?:/[\w.@+-]+)*")
_CANNOT_WRITE = regex(r"not writable|read-only|permission denied|not permitted|could not (?:create|replace)", re.I)
_FEWEST_INODES = 100
_NOTHING_MIB = 2
_LEAST_MIB = 100  # less than a kubelet takes, or the two files of etcd's log
_ROOM_MIB = 2048
_IMAGES = {"crio": "/var/lib/containers", "docker": "/var/lib/docker"}


def _binaries(cluster: Cluster, host: str) -> list[str]:
    """The directories from which the run starts what it installs. The first is bin_dir."""
    own = cluster.desired_state(host).bin_dir or cluster.value(host, "bin_dir", "/usr/local/bin") or ""
    return [own, *["/opt/cni/bin"] * cluster.has_role(host, "kubernetes")]


def _data(cluster: Cluster, host: str) -> dict[str | None, str]:
    """The other directories that the run writes to, each with the component that cannot do without it, if any."""
    data = {"/etc/systemd/system": "", cluster.value(host, "local_release_dir", "/tmp"): ""}
    if cluster.has_role(host, "kubernetes"):
        images = cluster.value(host, "containerd_storage_dir", "/var/lib/containerd")
        data |= {_IMAGES.get(cluster.desired_state(host).container_manager or "", images): "runtime"}
        data |= {"/var/lib/kubelet": "kubelet", "/etc/cni": ""}
        data[cluster.value(host, "kube_config_dir", "/etc/kubernetes")] = ""
    if cluster.has_role(host, "etcd"):
        data[cluster.value(host, "etcd_data_dir", "/var/lib/etcd")] = "etcd"
    return data


def _mount_of(path: str, disks: Sequence[Disk]) -> Disk | None:
    own = [each for each in disks if f"{path}/".startswith(f"{each.mount_point.rstrip('/')}/")]
    return max(own, key=lambda each: len(each.mount_point), default=None)


@rule(Disk, Cluster, uses=[FailedTask], check=Check("mounts"))
def mount_is_unfit(disks: list[Disk], cluster: Cluster, task: FailedTask | None) -> Iterator[Problem]:
    """Only for a path that the run writes to, or that an error names: some systems keep /usr read-only by design."""
    for disk in (each for each in disks if each.read_only or each.noexec):
        state, error = cluster.state(disk.host), task.errors.get(disk.host, "") if task else ""
        paths = _PATH.findall(error) if _CANNOT_WRITE.search(error) else []
        stops = task if any(_mount_of(path, state.disks or ()) is disk for path in paths) else None
        binaries = _binaries(cluster, disk.host)
        moved = state.system is not None and state.system.os == "flatcar"  # bin_dir, to /opt/bin, as the run starts
        written = {*binaries[moved:], *_data(cluster, disk.host)}
        if disk.read_only and (stops or not written.isdisjoint(disk.holds)):
            yield problem(disk, "read-only-file-system", stops=stops, focus="read_only", mount=disk.mount_point)
        elif disk.noexec and stops and "permission denied" in error.lower():
            found = problem(disk, "mount-is-noexec", stops=stops, focus="noexec", mount=disk.mount_point)
            yield replace(found, latent=True, inferred=True)
        elif disk.noexec and not set(binaries).isdisjoint(disk.holds):
            yield problem(disk, "mount-is-noexec", focus="noexec", mount=disk.mount_point)


@rule(Disk, Cluster, uses=[FailedTask], check=Check("disk-space"))
def disk_is_full(disks: list[Disk], cluster: Cluster, task: FailedTask | None) -> Iterator[Problem]:
    for disk in (each for each in disks if each.total_mib and not each.read_only):
        free = _ROOM_MIB if disk.free_mib is None else disk.free_mib
        no_inodes = disk.free_inodes is not None and disk.free_inodes < _FEWEST_INODES
        if free >= _ROOM_MIB and not no_inodes:
            continue
        exhausted = no_inodes or free < _NOTHING_MIB
        full = exhausted or (free < _LEAST_MIB and disk.holds != ("/run",))
        users = dict.fromkeys(_binaries(cluster, disk.host), "") | _data(cluster, disk.host)
        held = [path for path in disk.holds if path in users and not path.startswith("/etc/")]
        values: dict[str, Any] = {
            "focus": "free_inodes" if no_inodes else "free_mib",
            "mount": disk.mount_point,
            "condition": "has no inodes left" if no_inodes else f"has only {free} MiB free",
            "inodes": no_inodes or None,
        }
        below = [path for path in held if path != disk.mount_point]
        values["condition"] += f" for {listed(below)}" if below else ""
        # A task that gives another reason is believed, unless it waited for something on that node.
        if full and task and disk.host in task.hosts and (task.hidden or "space" in task.errors.get(disk.host, "")):
            yield replace(problem(disk, "disk-full", stops=task, **values), latent=not exhausted, inferred=True)
        elif exhausted and not cluster.planned:
            yield replace(problem(disk, "disk-full", breaks="kernel", **values), inferred=True)
        reasons = {"that may be enough": not full, "little may be added": cluster.installed and not exhausted}
        for component in dict.fromkeys(users[path] if full else "" for path in held):
            yield doubted(problem(disk, "disk-full", breaks=component, **values), first_that_holds(reasons))
