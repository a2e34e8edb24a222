"""What a node said of itself when it was asked."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from .cluster_state import Api, EtcdHealth
from .record import Record

ProbePurpose = Literal["api", "balancer", "apiserver", "etcd", "etcd-peer", "kubelet", "registry", "download"]
ProbeOutcome = Literal[
    "ok",  # with an http_status other than 200 the server answers, but whether it has the file is not known
    "name-not-found",  # a name server said that there is no such name
    "lookup-failed",  # no name server answered
    "no-route",
    "prohibited",  # by this node's own firewall or routes
    "refused",
    "timeout",  # the connection was never accepted
    "large-packets-lost",  # it was, and only small packets get through
    "closed",  # accepted, and then reset or closed without an answer
    "untrusted-certificate",
    "tls-failed",
    "http-error",
    "proxy-failed",  # the proxy could not be reached, or would not pass the request on
    "stalled",  # accepted, and then nothing came
    "not-tried",
]


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class System(Record):
    hostname: str | None = None
    os: str | None = None  # ID in os-release: debian, ubuntu, rocky, flatcar, ...
    os_version: str | None = None
    kernel: str | None = None
    architecture: str | None = None
    cpus: int | None = None
    package_manager: str | None = None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Unit(Record):
    """A systemd unit. One that is not installed has no record."""

    name: str  # without ".service"
    active: str  # active, activating, failed, inactive
    sub_state: str = ""  # running, auto-restart, dead, ...
    enabled: str = ""  # enabled, disabled, masked, ...
    result: str = ""  # success, exit-code, timeout, oom-kill, ...
    exit_status: int | None = None  # of the last exit, or the number of the signal
    restarts: int | None = None
    seconds_in_state: float | None = None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Container(Record):
    """The newest container of its name in a pod."""

    name: str
    state: str  # running, exited, created, unknown
    pod: str = ""
    namespace: str = ""
    exit_code: int | None = None
    reason: str = ""  # Error, OOMKilled, ...
    restarts: int | None = None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Listener(Record):
    """A TCP socket that listens."""

    address: str  # 0.0.0.0 or :: for all
    port: int
    process: str | None = None
    unit: str | None = None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Interface(Record):
    name: str
    mtu: int
    up: bool | None = None
    type: str = ""  # bridge, vxlan, ipip, wireguard, ...; empty for hardware
    port: int | None = None  # the UDP port of a VXLAN or Geneve tunnel


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Address(Record):
    address: str
    prefix: int
    interface: str = ""


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Route(Record):
    destination: str  # always with a prefix: 0.0.0.0/0, 10.0.0.7/32
    type: str = "unicast"  # or blackhole, unreachable, prohibit
    via: str | None = None
    interface: str | None = None
    metric: int = 0
    table: str = "main"
    mtu: int | None = None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class FirewallRule(Record):
    """A rule or a chain's policy, less those of kube-proxy and the network plugins."""

    tool: str  # nft, iptables, ip6tables
    table: str  # for nft with its family: "inet filter"
    chain: str
    action: str  # accept, drop, reject
    rule: str  # as the tool prints it
    policy: bool = False
    hook: str | None = None  # input, output, forward, prerouting; in older state None for a chain that is jumped to
    base: str | None = None  # the chain on that hook. Its rules and theirs are stored in the order of a packet's way.
    reached_by: tuple[str, ...] = ()  # the jumps that lead here, and after "unless" the returns that come first
    ports: tuple[str, ...] = ()  # destination ports that it names: "6443", "2379-2380"
    sources: tuple[str, ...] = ()
    destinations: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Resolver(Record):
    path: str
    nameservers: tuple[str, ...] = ()
    search: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class HostsEntry(Record):
    address: str
    names: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Proxy(Record):
    """Without credentials."""

    used_by: str  # a unit, "environment", "apt", "dnf", or "tasks" for what kubespray gives its tasks
    path: str = ""
    http_proxy: str | None = None
    https_proxy: str | None = None
    no_proxy: str | None = None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Disk(Record):
    """A mount, with the directories on it that an install writes to."""

    mount_point: str
    holds: tuple[str, ...] = ()
    read_only: bool | None = None
    noexec: bool | None = None
    total_mib: int | None = None
    free_mib: int | None = None
    inodes: int | None = None
    free_inodes: int | None = None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Memory(Record):
    total_mib: int
    swap_mib: int | None = None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Cgroups(Record):
    version: int
    controllers: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class KernelModule(Record):
    name: str
    state: Literal["loaded", "built-in", "available", "missing"]


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Sysctl(Record):
    name: str
    value: str


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Clock(Record):
    now: float
    ahead_seconds: float | None = None  # of the controller's
    uncertainty_seconds: float | None = None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Version(Record):
    program: str
    path: str
    version: str | None = None  # without a "v"
    error: str | None = None  # why it would not run


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class PackageLock(Record):
    path: str
    process: str | None = None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Setting(Record):
    """A flag ("--hostname-override") or a key ("cgroupDriver", "SystemdCgroup", "ETCD_INITIAL_CLUSTER")."""

    component: str  # kubelet, containerd, crio, docker, etcd, or a static pod's name
    name: str
    value: str | None = None  # None where the name is not on the allow-list
    path: str = ""


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class StaticPod(Record):
    name: str
    path: str
    image: str | None = None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Volume(Record):
    """Only in older state."""

    pod: str
    host_path: str
    mount_path: str


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class NamedFile(Record):
    """A file that a setting names."""

    component: str
    setting: str
    path: str
    on_host: bool | None = None  # where a volume covers it, at the place that the volume maps it to
    mounted: bool | None = None  # whether a volume of the static pod covers it; None for a host's service


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class UnappliedFlag(Record):
    """kubeadm's configuration on the node has it, and the component's manifest lacks it or has another value."""

    component: str
    name: str
    path: str
    value: str | None = None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Certificate(Record):
    path: str
    subject: str  # "O=system:nodes, CN=system:node:node1"
    issuer: str
    not_before: float
    not_after: float
    names: tuple[str, ...] = ()  # DNS names and addresses
    fingerprint: str = ""  # the start of its SHA-256


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class TrustedCa(Record):
    """The cluster CA that the node trusts, by its ca.crt or by a kubeconfig."""

    path: str
    fingerprint: str
    server: str | None = None  # a kubeconfig's
    created: float | None = None
    spki_hashes: tuple[str, ...] = ()  # of the public key of each certificate in the file

    def same_ca(self, other: TrustedCa) -> bool | None:
        """A CA that was issued again, or a bundle in another order, has another fingerprint and still verifies."""
        if self.fingerprint == other.fingerprint or set(self.spki_hashes) & set(other.spki_hashes):
            return True
        return False if self.spki_hashes and other.spki_hashes else None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class CniConfig(Record):
    """A file of /etc/cni/net.d. The runtime uses the first."""

    path: str
    name: str = ""
    plugins: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Probe(Record):
    """One try from `host`. The outcome names the first step that failed."""

    purpose: ProbePurpose
    target: str  # a URL without credentials or query, or address:port
    outcome: ProbeOutcome
    detail: str = ""
    subject: str = ""  # the image or file that a failed or waiting task wanted; empty for a routine probe
    variable: str = ""  # the kubespray variable or the node's file that names the target
    peer: str | None = None  # the inventory host that the target is
    address: str | None = None  # what was dialled: the proxy's, if there is one
    port: int | None = None
    proxy: str | None = None
    via: str | None = None  # the gateway and interface that the kernel chose
    interface: str | None = None
    http_status: int | None = None
    mtu: int | None = None  # the size of the packets that were lost
    largest_packet: int | None = None  # the largest that was seen to pass
    seconds: float | None = None
    received_per_second: int | None = None  # bytes that the whole interface took in just afterwards
    from_controller: bool = False  # and not from `host`, since download_localhost is set


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class PodProbe(Record):
    """Tries from `host` at a Service's address, or at a DNS pod's own. The outcome is that of the first that failed."""

    purpose: Literal["api", "dns", "pod"]
    address: str
    outcome: str  # as a Probe's, or "dns-error" for an answer that is an error
    tries: int
    failures: int
    detail: str = ""
    at: float | None = None  # when they began
    source: str | None = None  # the pod of kube-system from whose network it was tried; None for the node's own
    node: str | None = None  # where the pod at `address` runs
    largest_packet: int | None = None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class DesiredState(Record):
    """What the inventory and kubespray's defaults ask of this host."""

    node_name: str | None = None  # None too for a host that is no Kubernetes node
    address: str | None = None
    kube_version: str | None = None  # without a "v"
    network_plugin: str | None = None
    container_manager: str | None = None
    etcd_deployment_type: str | None = None
    api_endpoint: str | None = None  # as this host reaches it
    balancer: str | None = None  # address:port of loadbalancer_apiserver
    pod_subnet: str | None = None
    service_subnet: str | None = None
    bin_dir: str | None = None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Variable(Record):
    """A host's value of one of the few variables that rules read. The items of a list are joined by commas."""

    name: str
    value: str = ""


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class UnknownVariable(Record):
    """In the place of a Variable or of its Flags. No default stands in for it."""

    name: str
    why: str = ""


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Gap(Record):
    """Why something is not known."""

    about: str  # a kind of line or one item of it; "connection" or "node" where nothing was read
    why: str


@dataclass(frozen=True, slots=True)
class NodeState:
    host: str
    file: str
    collected: float | None = None  # on the controller's clock
    desired_state: DesiredState | None = None
    system: System | None = None
    memory: Memory | None = None
    cgroups: Cgroups | None = None
    clock: Clock | None = None
    api: Api | None = None
    etcd: EtcdHealth | None = None
    units: tuple[Unit, ...] | None = None
    containers: tuple[Container, ...] | None = None
    listeners: tuple[Listener, ...] | None = None
    interfaces: tuple[Interface, ...] | None = None
    addresses: tuple[Address, ...] | None = None
    routes: tuple[Route, ...] | None = None
    firewall_rules: tuple[FirewallRule, ...] | None = None
    resolvers: tuple[Resolver, ...] | None = None
    hosts_entries: tuple[HostsEntry, ...] | None = None
    proxies: tuple[Proxy, ...] | None = None
    disks: tuple[Disk, ...] | None = None
    kernel_modules: tuple[KernelModule, ...] | None = None
    sysctls: tuple[Sysctl, ...] | None = None
    versions: tuple[Version, ...] | None = None
    package_locks: tuple[PackageLock, ...] | None = None
    settings: tuple[Setting, ...] | None = None
    static_pods: tuple[StaticPod, ...] | None = None
    named_files: tuple[NamedFile, ...] | None = None
    unapplied_flags: tuple[UnappliedFlag, ...] | None = None
    certificates: tuple[Certificate, ...] | None = None
    trusted_cas: tuple[TrustedCa, ...] | None = None
    probes: tuple[Probe, ...] | None = None
    pod_probes: tuple[PodProbe, ...] | None = None
    cni_configs: tuple[CniConfig, ...] | None = None
    variables: tuple[Variable, ...] | None = None
    unknown_variables: tuple[UnknownVariable, ...] | None = None
    gaps: tuple[Gap, ...] = ()
    pasted: bool = False  # then what a list lacks may still exist

    def is_whole(self, kind: str) -> bool:
        """Whether the list of that kind of line was neither cut at its cap nor read only in part."""
        return not self.pasted and all(gap.about != kind for gap in self.gaps)
