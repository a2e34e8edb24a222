"""Ports that another process holds."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..facts.records import LogEvent
from ..model.cluster import Cluster
from ..model.components import component_of, components
from ..model.state import Listener
from ..model.urls import split_url
from ..regexes import regex
from .claims import Problem, doubted, problem
from .rule import Check, rule

_PORT_TAKEN = regex(r"Port (\d{1,5}) is in use|:(\d{1,5}): bind: address already in use")


def _ports(cluster: Cluster, host: str) -> dict[int, str]:
    """Each port that the run needs, with the component that is to listen there."""
    ports: dict[int, str] = {}
    if cluster.has_role(host, "etcd"):
        ports |= dict.fromkeys((2379, 2380), "etcd")
    if cluster.has_role(host, "kubernetes"):
        ports[10250] = "kubelet"
    endpoint = split_url(cluster.desired_state(host).api_endpoint or "")
    if cluster.has_role(host, "control_plane"):
        port = cluster.value(host, "kube_apiserver_port", "6443") or cluster.setting(
            host, "kube-apiserver", "--secure-port"
        )
        ports |= {10257: "kube-controller-manager", 10259: "kube-scheduler"}
        ports |= {int(port): "kube-apiserver"} if port and port.isdecimal() else {}
    elif endpoint.hostname == "localhost" and endpoint.port:
        ports[endpoint.port] = "load-balancer"
    return ports


def _owner_of(process: str) -> str:
    """The kernel cuts a process's name to 15 characters. Docker listens for an etcd that it runs."""
    whole = next((name for name in components() if name[:15] == process), process)
    return "etcd" if process == "docker-proxy" else component_of(whole).id


@rule(Listener, Cluster, uses=[LogEvent], check=Check("ports"))
def port_is_taken(listeners: list[Listener], cluster: Cluster, events: list[LogEvent]) -> Iterator[Problem]:
    """What an earlier attempt or install left running is the log patterns' matter."""
    lines = [(seen, _PORT_TAKEN.findall(seen.text)) for seen in events if seen.current and " in use" in seen.text]
    said = {(seen.host, int(first or second)): seen for seen, found in reversed(lines) for first, second in found}
    needed = {host: _ports(cluster, host) for host in {each.host for each in listeners}}
    for each in listeners:
        seen, component = said.get((each.host, each.port)), needed[each.host].get(each.port)
        if not (each.process and (seen or component)):
            continue
        owner = _owner_of(each.process)
        if owner == component or (component is None and owner in components()):
            continue
        found = problem(
            each, "port-in-use", breaks=component or "", focus=each.process, port=each.port, process=each.process
        )
        if seen:
            yield replace(found, at=seen.place, latent=False, supports=(seen.evidence,))
        else:
            bound = cluster.value(each.host, "kube_apiserver_bind_address") not in (None, "::", "0.0.0.0")
            beside = each.address not in ("0.0.0.0", "::") and (bound or component != "kube-apiserver")
            yield doubted(found, "it listens on one address only" if beside else None)
