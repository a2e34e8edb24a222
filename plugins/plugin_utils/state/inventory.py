"""What the inventory asks of each host."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ...module_utils.state.node import Record, record
from .history import History
from .variables import Variables, as_text

# With the older names that kubespray still takes.
_GROUPS = {
    "control_plane": ("kube_control_plane", "kube-master"),
    "etcd": ("etcd",),
    "kubernetes": ("kube_control_plane", "kube-master", "kube_node", "kube-node", "calico_rr", "calico-rr"),
}
_API_PORT = 6443

Endpoint = tuple[str, int]


def members(groups: Mapping[str, Sequence[str]], role: str) -> list[str]:
    return list(dict.fromkeys(str(host) for group in _GROUPS[role] for host in groups.get(group, ())))


def is_node(groups: Mapping[str, Sequence[str]], host: str) -> bool:
    return any(host in members(groups, role) for role in _GROUPS)


class Inventory:
    def __init__(self, host: str, groups: Mapping[str, Sequence[str]], variables: Variables, history: History) -> None:
        self.host = host
        self.variables = variables
        self.history = history
        self.control_plane, self.etcd, self.kubernetes = (members(groups, role) for role in _GROUPS)

    def address_of(self, host: str, access: bool = True) -> str | None:
        """As kubespray's main_access_ip, or main_ip. ansible_host does not stand in: peers may have no way to it."""
        variables = self.variables.for_host(host)
        over_ipv4 = variables.is_true("ipv4_stack", default=True)
        if over_ipv4 is None:
            return None
        family = "" if over_ipv4 else "6"
        for name in (f"access_ip{family}", f"ip{family}")[not access :]:
            if variables.is_set_for(host, name):
                return variables.text(name)
        fact = variables.facts.get(f"default_ipv{family or 4}")
        return as_text(fact.get("address")) if isinstance(fact, Mapping) else None

    def api_port(self) -> int | None:
        return _port(self.variables.text("kube_apiserver_port", str(_API_PORT)))

    def balancer(self) -> Endpoint | None:
        balancer = self.variables.get("loadbalancer_apiserver")
        if not isinstance(balancer, Mapping):
            return None
        address = as_text(balancer.get("address")) or self.variables.text("apiserver_loadbalancer_domain_name")
        port = _port(as_text(balancer["port"])) if "port" in balancer else self.api_port()
        return (address, port) if address and port else None

    def api_endpoint(self) -> Endpoint | None:
        """As kubespray's kube_apiserver_endpoint, whose template needs facts that a run sets on its way."""
        with self.variables.unknowns() as unknown:
            address, port = self._api_endpoint() if self.host in self.kubernetes else (None, None)
        return (address, port) if address and port and not unknown else None

    def _api_endpoint(self) -> tuple[str | None, int | None]:
        variables = self.variables
        if variables.get("loadbalancer_apiserver") is not None or variables.raw("loadbalancer_apiserver") is not None:
            address, port = self.balancer() or (None, None)
            return variables.text("apiserver_loadbalancer_domain_name") or address, port
        if self.host in self.control_plane:
            bound = variables.text("kube_apiserver_bind_address", "::")
            return "127.0.0.1" if bound in ("::", "0.0.0.0") else bound, self.api_port()
        if variables.is_true("loadbalancer_apiserver_localhost", default=True):
            own_port = variables.text("loadbalancer_apiserver_port")
            return "localhost", _port(own_port) if own_port else self.api_port()
        return self.address_of(self.control_plane[0]) if self.control_plane else None, self.api_port()

    def desired_state(self) -> Record:
        text, endpoint, balancer = self.variables.text, self.api_endpoint(), self.balancer()
        return record(
            "intent",
            node_name=self.node_name(self.host) if self.host in self.kubernetes else None,
            address=self.address_of(self.host),
            kube_version=(text("kube_version") or "").lstrip("v"),
            network_plugin=text("kube_network_plugin"),
            container_manager=text("container_manager"),
            etcd_deployment_type=text("etcd_deployment_type"),
            api_endpoint=endpoint and "https://" + _joined(endpoint),
            balancer=balancer and _joined(balancer),
            pod_subnet=text("kube_pods_subnets", text("kube_pods_subnet")),
            service_subnet=text("kube_service_subnets", text("kube_service_addresses")),
            bin_dir=text("bin_dir"),
        )

    def expected_nodes(self) -> list[Record]:
        found = []
        for host in self.kubernetes:
            version = self.variables.for_host(host).text("kube_version")
            found.append(
                record(
                    "expected_node",
                    inventory_host=host,
                    name=self.node_name(host),
                    address=self.address_of(host),
                    version=version and version.lstrip("v"),
                    removed=host in self.history.removed or None,
                )
            )
        return found

    def expected_members(self) -> list[Record]:
        by_kubeadm = self.variables.text("etcd_deployment_type") == "kubeadm"
        return [
            record(
                "expected_member",
                inventory_host=host,
                address=self.address_of(host),
                own_address=self.address_of(host, access=False),
                removed=host in self.history.removed or None,
            )
            for host in (self.control_plane if by_kubeadm else self.etcd)
        ]

    def node_name(self, host: str) -> str | None:
        """The kubelet lowers the case. With an empty override it takes the node's own host name."""
        variables = self.variables
        if not variables.is_set_for(host, "kube_override_hostname"):
            return host.lower()
        override = variables.of_host(host, "kube_override_hostname")
        name = as_text(variables.of_host(host, "ansible_nodename") if override == "" else override)
        return name and name.lower()


def _port(text: str | None) -> int | None:
    return int(text) if text and text.isascii() and text.isdecimal() and len(text) < 6 and int(text) < 2**16 else None


def _joined(endpoint: Endpoint) -> str:
    host, port = endpoint
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
