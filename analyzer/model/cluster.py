"""The one model of the cluster: its hosts, what the inventory asks of each, and what is known of them.

It is built alike from a trace, a console or a check. Whatever the input does not show is None, never a default.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from ipaddress import ip_address, ip_network
from pathlib import PurePath
from typing import Literal

from ...plugins.plugin_utils.trace_file import CONTROLLER
from ..regexes import regex
from .cluster_state import ClusterState
from .components import Component, component_of
from .planned import InventoryHost, Login, PlannedRun
from .record import Record
from .run import Outcome, Run
from .state import DesiredState, NodeState
from .tasks import is_task, shows_its_role

NOT_NODES = frozenset(("", *CONTROLLER, "bastion"))  # the last only passes connections on
PLUGINS_WITHOUT_PODS = ("cni", "none", "cloud", "macvlan")
_TRUE = ("true", "yes", "on", "1", "y", "t")
_GROUPS = {
    "control_plane": {"kube_control_plane", "kube-master"},
    "etcd": {"etcd"},
    "kubernetes": {"k8s_cluster", "k8s-cluster", "kube_node", "kube-node", "kube_control_plane", "kube-master"},
}
_RUNTIMES = {"containerd": "containerd", "crio": "crio", "cri-o": "crio", "docker": "docker", "cri-dockerd": "docker"}
_KUBEADM_RUNS_ETCD = regex(
    r'\[etcd\] (?:Creating|Announced)|Generating "etcd/ca"|\[check-etcd\] Checking that'
    r"|/etc/kubernetes/manifests/etcd\.yaml"
)


def within(address: str | None, network: str) -> bool:
    try:
        return ip_address(address or "") in ip_network(network.strip(), strict=False)
    except ValueError:
        return False


class Cluster:
    def __init__(self, run: Run, planned: Sequence[Record] = ()) -> None:
        """`planned` holds what a check has read of a run that has not started."""
        self.run, self._planned = run, planned
        planned_run = next((each for each in planned if isinstance(each, PlannedRun)), None)
        self.unresolved: dict[str, str] = {}  # by host, a variable that a rule asked for in vain
        self.planned = planned_run is not None
        self.checkout = planned_run.checkout if planned_run else None
        # cluster, scale, upgrade_cluster, ...; empty if it is not known
        self.playbook = planned_run.playbook if planned_run else PurePath(run.info.command).stem.replace("-", "_")
        self._tags = set(planned_run.tags if planned_run else run.info.tags) - {"all"}
        self._skipped_tags = set(planned_run.skipped_tags if planned_run else run.info.skip_tags)

    # Hosts. Their roles are control_plane, etcd and kubernetes.

    @cached_property
    def hosts(self) -> dict[str, InventoryHost]:
        listed = {each.name: each for each in self._planned if isinstance(each, InventoryHost)}
        return listed if self.planned else {name: self._as_the_run_shows(name) for name in self.run.hosts}

    def _as_the_run_shows(self, host: str) -> InventoryHost:
        state, desired_state, groups = self.state(host), self.desired_state(host), self.run.hosts[host].groups
        shown = {"control_plane": state.api, "etcd": state.etcd, "kubernetes": desired_state.node_name}
        roles = tuple(role for role, names in _GROUPS.items() if shown[role] or not names.isdisjoint(groups))
        return InventoryHost(host, roles, node_name=desired_state.node_name, address=desired_state.address)

    def has_role(self, host: str, role: str) -> bool:
        return host in self._by_role[role]

    def with_role(self, role: str) -> list[str]:
        """The first of its group comes first, where the input says which that is."""
        return list(self._by_role[role])

    @cached_property
    def _by_role(self) -> dict[str, dict[str, None]]:
        def members(role: str) -> list[InventoryHost]:
            return sorted(
                (each for each in self.hosts.values() if role in each.roles), key=lambda each: role not in each.leads
            )

        return {role: dict.fromkeys(each.name for each in members(role)) for role in _GROUPS}

    def hosts_with(self, component: Component, first: str | None = None) -> list[str]:
        """The hosts that run a component, beginning with `first` if that is one of them."""
        run = self.run
        if first and (run.info.installer, run.info.command) == ("kubeadm", "init"):
            return [first]
        fits = re.compile(component.runs_on).fullmatch
        hosts = [host.name for host in run.hosts.values() if any(map(fits, host.groups))]
        if not hosts and component.id == "etcd" and self.etcd_runs_as == "pod":
            return self.hosts_with(component_of("kube-apiserver"), first)
        # A console names no groups, but shows which hosts a role ran on.
        tasks = (task for task in run.tasks if fits(task.role or "") and shows_its_role(task))
        results = (result for task in tasks for result in task.results)
        hosts = hosts or [result.host for result in results if result.host and result.outcome is not Outcome.SKIPPED]
        hosts = hosts or [each.host for each in run.streams if each.host and component_of(each.component) == component]
        return sorted(dict.fromkeys(hosts), key=lambda host: host != first)

    def addresses_of(self, host: str | None) -> Sequence[str]:
        """The one that Ansible connects to comes first."""
        return self.run.hosts[host].addresses if host in self.run.hosts else ()

    def address_of(self, host: str | None) -> str | None:
        """The address at which the other nodes call it. Failing that its name, which may resolve."""
        addresses = self.addresses_of(host)
        return self.desired_state(host).address or (addresses[:2][-1] if addresses else host)

    @cached_property
    def hosts_by_address(self) -> dict[str, str]:
        """Also by name. Empty where the run does not say which addresses its hosts have."""
        owners = {address: host.name for host in self.run.hosts.values() for address in host.addresses}
        return owners | {name: name for name in self.run.hosts if owners}

    # What the inventory asks

    def desired_state(self, host: str | None) -> DesiredState:
        return self.state(host).desired_state or DesiredState()

    def value(self, host: str, name: str, default: str | None = None) -> str | None:
        """The default stands in for a variable that is not set, and never for one that is not known."""
        return self._values.get((host, name), default) if self.knows(host, name) else None

    def knows(self, host: str, *names: str) -> bool:
        """Whether each of these variables is known to have its value, or known not to be set."""
        state = self.state(host)
        unknown = [each.name for each in state.unknown_variables or () if each.name in names]
        unknown += [name for name in names if "[redacted]" in self._values.get((host, name), "")]
        if unknown:
            self.unresolved[host] = unknown[0]
        return (state.variables is not None or self.planned) and not unknown

    def is_true(self, host: str, name: str) -> bool:
        return (self.value(host, name) or "").lower() in _TRUE

    def is_false(self, host: str, name: str) -> bool:
        """One that is not known is neither true nor false."""
        return self.value(host, name) is not None and not self.is_true(host, name)

    def items(self, host: str, name: str) -> list[str]:
        return list(filter(None, (self.value(host, name) or "").split(",")))

    @cached_property
    def _values(self) -> dict[tuple[str, str], str]:
        states = self.run.states.values()
        return {(each.host, each.name): each.value for state in states for each in state.variables or ()}

    def leaves_out(self, *tags: str) -> bool:
        """Whether --tags or --skip-tags may keep the run from the part that has these."""
        return (bool(self._tags) and self._tags.isdisjoint(tags)) or set(tags) <= self._skipped_tags

    # What the inventory asks, or else what the run shows

    def runtime_of(self, host: str | None) -> str | None:
        return next((_RUNTIMES[name] for name in self._signs_of_a_runtime(host) if name in _RUNTIMES), None)

    def _signs_of_a_runtime(self, host: str | None) -> Iterator[str | None]:
        yield self.desired_state(host).container_manager
        yield self.run.info.versions.get("container_manager")
        # Docker's role installs containerd first, so the last one counts.
        for task in reversed(self.run.tasks):
            if is_task(task, "runtime") and any(each.outcome is not Outcome.SKIPPED for each in task.results):
                yield (task.role or "").partition("/")[2]
        logged = {stream.component for stream in self.run.streams if stream.host == host}
        yield from (name for name in reversed(_RUNTIMES) if name in logged)

    def network_plugin_of(self, host: str | None) -> str | None:
        return self.desired_state(host).network_plugin or self.run.info.versions.get("network_plugin")

    @cached_property
    def etcd_runs_as(self) -> Literal["service", "pod"] | None:
        """Kubespray's default is a service; kubeadm and kops make a pod."""
        run = self.run
        told = [self.desired_state(host).etcd_deployment_type for host in run.states]
        if kind := next(filter(None, [*told, run.info.versions.get("etcd_deployment_type")]), None):
            return "pod" if kind == "kubeadm" else "service"
        if any(stream.component == "etcd" and stream.container_restart is not None for stream in run.streams):
            return "pod"
        if run.info.installer != "ansible":
            return "pod" if run.info.installer else None
        for task in run.tasks:
            for result in task.results:
                if any(_KUBEADM_RUNS_ETCD.search(each.stdout + each.stderr + each.message) for each in result.errors):
                    return "pod"
                if is_task(task, "etcd_role") and result.outcome is not Outcome.SKIPPED:
                    return "service"
        return None

    # What the nodes have

    def state(self, host: str | None) -> NodeState:
        return self.run.states.get(host or "") or NodeState(host or "", "")

    def is_silent(self, host: str | None) -> bool | None:
        """Whether neither the controller nor another node got an answer from it. None if no node tried."""
        if host in self.run.states:
            return False
        probes = [each for state in self.run.states.values() for each in state.probes or () if each.peer == host]
        return all(each.outcome in ("timeout", "no-route") for each in probes) if probes and host else None

    def is_complete(self, host: str, *kinds: str) -> bool:
        """Whether no list of these kinds was cut at its cap, or could not be read. Else what it lacks may exist."""
        return all(map(self.state(host).is_whole, kinds))

    def setting(self, host: str, component: str, name: str) -> str | None:
        """A flag or a key, as the node's files have it."""
        own = (each for each in self.state(host).settings or () if (each.component, each.name) == (component, name))
        return next((each.value for each in own), None)

    def version_of(self, host: str, name: str) -> str | None:
        """Of the binary, or of the static pod's image, that the node has."""
        state = self.state(host)
        tags = (each.image.rpartition(":")[2] for each in state.static_pods or () if each.name == name and each.image)
        return next((each.version for each in state.versions or () if each.program == name), None) or next(tags, None)

    def is_running(self, host: str | None, component: str) -> bool:
        state = self.state(host)
        names = [each.name for each in state.units or () if each.active == "active"]
        names += [each.name for each in state.containers or () if each.state == "running" and not each.restarts]
        return any(component_of(name).id == component for name in names)

    def clock_offset(self, host: str) -> float:
        """Seconds ahead of the controller's clock; 0 where that was not measured."""
        clock, traced = self.state(host).clock, self.run.hosts[host].clock_offset if host in self.run.hosts else None
        return traced or (clock and clock.ahead_seconds) or 0

    @cached_property
    def read(self) -> frozenset[str]:
        """The hosts that gave their state. A check has the inventory's side even of one that it cannot reach."""
        states = self.run.states.values()
        return frozenset(each.host for each in states if each.system or (each.desired_state and not self.planned))

    @cached_property
    def read_as_root(self) -> frozenset[str]:
        """Those on which a file that was not seen is not there."""
        root = (
            {each.host for each in self._planned if isinstance(each, Login) and each.root}
            if self.planned
            else self.read
        )
        return frozenset(host for host in self.read & root if self.is_complete(host, "authority", "setting"))

    @cached_property
    def installed(self) -> bool:
        """Whether a control plane node has a cluster's CA."""
        return any(self.state(host).trusted_cas for host in self.with_role("control_plane"))

    # What the API says

    @cached_property
    def hosts_by_node_name(self) -> dict[str, str]:
        """A cloud provider gives nodes names of its own, so an address tells too."""
        answers = self.run.cluster or ClusterState()
        expected, nodes = answers.expected_nodes or (), answers.nodes or ()
        by_address = {each.address: each.inventory_host for each in expected}
        hosts = {
            node.name: by_address[address] for node in nodes for address in node.addresses if address in by_address
        }
        named = sorted(expected, key=lambda each: each.name == each.inventory_host)
        return hosts | {each.name: each.inventory_host for each in named if each.name}

    def node_status(self, host: str | None) -> Literal["ready", "not ready", "not registered"] | None:
        """None where the API's list of nodes is not here, or was cut."""
        nodes = (self.run.cluster and self.run.cluster.nodes) or ()
        names = (host, self.desired_state(host).node_name)
        if own := [each.ready for each in nodes if self.hosts_by_node_name.get(each.name, each.name) in names]:
            return "ready" if any(own) else "not ready"
        return "not registered" if nodes and self.is_complete(nodes[0].host, "kube_node") else None
