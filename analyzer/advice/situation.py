"""What the run knows that a step for one host can use. Each public property is a field or a trait, or None."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise

from ...plugins.plugin_utils.trace_file import CONTROLLER
from ..facts.failures import Failure
from ..knowledge.kubespray.names import variable_behind
from ..knowledge.signatures.fields import RUN_FIELDS, TRAITS
from ..knowledge.signatures.signature import Command
from ..model.cluster import Cluster
from ..model.components import component_of, pod_log_command
from ..model.findings import Evidence
from ..model.launch import quoted
from ..model.run import HostResult
from ..model.tasks import is_task
from ..recovery.commands import ad_hoc, side_command
from ..regexes import regex
from ..wording import listed
from . import words

_USUAL_BIN_DIR = "/usr/local/bin"
_PLAIN_DIRECTORY = regex(r"/[\w/.-]*")
_SUDO_OF_AN_INSTALLED_PROGRAM = regex(
    r"`sudo (?=(?:kubectl|kubeadm|crictl|nerdctl|ctr|containerd|etcdctl\.sh|calicoctl\.sh) )"
)
_REFRESH = {"apt-get": "apt-get update", "dnf": "dnf makecache", "yum": "yum makecache", "zypper": "zypper refresh"}
# Kubespray's hop is a role's default, which an ad hoc command does not load.
_THROUGH_THE_BASTION = (
    '{"ansible_ssh_common_args": "-J {{ hostvars.bastion.ansible_user }}@{{ hostvars.bastion.ansible_host }}'
    ':{{ hostvars.bastion.ansible_port | default(22) }}"}'
)
_ETCDCTL_IN_THE_POD = (
    "sudo crictl exec \"$(sudo crictl ps -q --name '^etcd$')\" etcdctl --cacert /etc/kubernetes/pki/etcd/ca.crt "
    "--cert /etc/kubernetes/pki/etcd/server.crt --key /etc/kubernetes/pki/etcd/server.key"
)


class Situation:
    def __init__(
        self,
        cluster: Cluster,
        host: str | None,
        evidence: Sequence[Evidence],
        failures: Sequence[Failure],
        redact: Callable[[str], str],
    ) -> None:
        self._run = cluster.run
        self._host = host
        self._evidence = evidence
        self._redact = redact
        self._cluster = cluster
        self._state = self._cluster.state(host)
        fatal = [each for each in failures if each.kind in ("origin", "independent", "unfinished")]
        self._failure = next((each for each in fatal if not host or host in each.hosts or not each.hosts), None)

    def value(self, name: str) -> str | None:
        value = getattr(self, name, None) if name in RUN_FIELDS or name in TRAITS else None
        return value if value is None or isinstance(value, Command) else self._redact(value)

    def log_of(self, name: str) -> str | None:
        """The newest file with this host's log of a component, unit or container."""
        streams = [
            stream
            for stream in self._run.streams
            if (self._host is None or stream.host in (self._host, None))
            and name in (stream.component, component_of(stream.component).id)
        ]
        return max(streams, key=lambda stream: stream.container_restart or 0).file if streams else None

    # The command line

    @property
    def installer(self) -> str | None:
        return {"ansible": "kubespray", "nodeup": "kops"}.get(self._run.info.installer or "", self._run.info.installer)

    @property
    def playbook(self) -> str | None:
        launch = self._run.info.launch
        return launch.playbooks[0] if launch else self._run.info.command if self.installer == "kubespray" else None

    @cached_property
    def _sources(self) -> Sequence[str]:
        options = self._run.info.launch.options if self._run.info.launch else []
        return self._run.info.inventory or [value for option, value in pairwise(options) if option == "-i"]

    @property
    def inventory(self) -> Command | None:
        return Command(quoted(word for source in self._sources for word in ("-i", self._redact(source)))) or None

    @property
    def inventory_dir(self) -> str | None:
        source = next((each for each in self._sources if "," not in each), None)
        return (os.path.dirname(source) or ".") if source and os.path.splitext(source)[1] else source

    @property
    def ansible_playbook(self) -> Command | None:
        """With the run's own options, since a run without one of its variables could reconfigure the cluster."""
        if not (launch := self._run.info.launch):
            return None
        return Command(side_command(launch)) or None

    @property
    def ansible(self) -> Command:
        """An ad hoc command that logs in as the run did."""
        hop = ["-e", _THROUGH_THE_BASTION] if "bastion" in self._run.hosts and self._host != "bastion" else []
        launch = self._run.info.launch
        return Command((launch and ad_hoc(launch, hop)) or f"{RUN_FIELDS['ansible']} {quoted(hop)}".strip())

    # Hosts

    @cached_property
    def _result(self) -> HostResult | None:
        results = self._failure.results if self._failure else []
        return next((each for each in results if each.host == self._host), results[0] if results else None)

    @property
    def where(self) -> str:
        """A download may be delegated."""
        result = self._result
        delegates = [result.delegate, *(item.delegate for item in result.items)] if result else []
        host = next(filter(None, delegates), self._host)
        return "the controller" if host in CONTROLLER else host or "the node"

    @property
    def ssh_address(self) -> str | None:
        named = words.ssh_target(self._texts)
        return named or next(iter(self._cluster.addresses_of(self._host)), self._host)

    @cached_property
    def control_plane(self) -> str | None:
        return next(iter(self._cluster.hosts_with(component_of("kube-apiserver"), self._host)), None)

    @property
    def cluster_is(self) -> str | None:
        """A `kubeadm init` that failed has left a CA, and nothing that uses it."""
        if self._failure and is_task(self._failure.task, "init"):
            return "new"
        if self._run.cluster and self._run.cluster.nodes:
            return "in use"
        hosts = self._cluster.with_role("control_plane")
        is_bare = all(self._cluster.state(host).trusted_cas == () for host in hosts)
        return "new" if hosts and is_bare and self._cluster.read_as_root.issuperset(hosts) else None

    @property
    def control_plane_is(self) -> str | None:
        """Only a `kubeadm init` or join that failed shows a new one."""
        return "new" if self._failure and is_task(self._failure.task, "init", "control_plane_join") else None

    @property
    def api_endpoint(self) -> str | None:
        """Of one API server itself, and not of a balancer."""
        settings = self._cluster.state(self.control_plane).settings
        ports = [each.value for each in settings or () if each.name == "--secure-port"]
        return _joined(self._cluster.address_of(self.control_plane), next(filter(None, ports), "6443"))

    @cached_property
    def _etcd_hosts(self) -> list[str]:
        return self._cluster.hosts_with(component_of("etcd"), self._host)

    @property
    def etcd_host(self) -> str | None:
        return next(iter(self._etcd_hosts), None)

    @property
    def etcd_hosts(self) -> str | None:
        return listed(sorted(self._etcd_hosts), 7) or None

    @property
    def etcd_peer(self) -> str | None:
        """One that is healthy, if any is known to be."""
        healthy = {each.host for each in self._run.cluster.etcd if each.healthy} if self._run.cluster else set()
        others = [host for host in self._etcd_hosts if host != self._host]
        return min(others, key=lambda host: host not in healthy, default=None)

    @property
    def etcd_survivor(self) -> str | None:
        return self.etcd_peer or self.etcd_host

    @property
    def etcd_peer_address(self) -> str | None:
        return self._cluster.address_of(self.etcd_peer)

    # What the failure names

    @cached_property
    def _texts(self) -> list[str]:
        """The line that states the cause, then the task's own errors, then the other evidence."""
        result = self._result
        held = [result.error, *(i.error for i in result.items), *(a.error for a in result.attempts)] if result else []
        errors = list(filter(None, held))
        own = [text for error in errors for text in (error.url, error.message, error.stderr, error.stdout) if text]
        cited = [each.text for each in self._evidence]
        return [self._redact(words.shortened(text)) for text in dict.fromkeys([*cited[:1], *own[:8], *cited[1:]])]

    @property
    def _subject(self) -> str:
        return self._failure.task.subject if self._failure else ""

    @cached_property
    def flag_variable(self) -> str | None:
        """The variable from which kubespray writes the flag that the deciding line names."""
        line = next(iter(self._evidence), None)
        flag = line and self.installer == "kubespray" and re.search(r"--[a-z][\w-]+", line.text)
        return variable_behind(line.component or "", flag[0]) if line and flag else None

    @cached_property
    def url(self) -> str | None:
        """`no_log` hides the address of a download, which the node's probe of it then gives."""
        probed = [each.target for each in self._state.probes or () if each.purpose == "download" and each.subject]
        return words.url([*self._texts, self._subject, *probed])

    @cached_property
    def image(self) -> str | None:
        return words.image(self._texts[:1]) or words.image([f"image {self._subject}", *self._texts])

    @property
    def path(self) -> str | None:
        return words.path(self._texts[:1]) or words.path(self._texts)

    @cached_property
    def _endpoint(self) -> tuple[str | None, str | None]:
        return words.endpoint([*self._texts, self.url or ""])

    @property
    def address(self) -> str | None:
        return self._endpoint[0]

    @property
    def port(self) -> str | None:
        return self._endpoint[1]

    @property
    def endpoint(self) -> str | None:
        return _joined(*self._endpoint)

    # The node's programs

    @cached_property
    def runtime(self) -> str | None:
        return self._cluster.runtime_of(self._host) or words.runtime(self._texts)

    @property
    def network_plugin(self) -> str | None:
        writers = [each.component or "" for each in self._evidence[:1]]
        return self._cluster.network_plugin_of(self._host) or words.network_plugin([*writers, *self._texts[:1]])

    @cached_property
    def node_status(self) -> str | None:
        return self._cluster.node_status(self._host)

    @property
    def runtime_log(self) -> Command | None:
        return Command(f"sudo journalctl -u {self.runtime} -n 100 --no-pager") if self.runtime else None

    @property
    def pull(self) -> Command:
        """Kubespray's download role has a client of its own for each runtime. The kubelet and kubeadm use the CRI."""
        task = self._failure.task if self._failure else None
        by_role = task is not None and is_task(task, "download_by_role")
        client = {"docker": "docker", "crio": "crictl"}.get(self.runtime or "", "nerdctl -n k8s.io")
        return Command(f"sudo {client if by_role else 'crictl'} pull")

    @cached_property
    def etcd_runs_as(self) -> str | None:
        return self._cluster.etcd_runs_as

    @property
    def _etcd_unit(self) -> str:
        return "etcd-events" if any(each.component == "etcd-events" for each in self._evidence[:1]) else "etcd"

    @property
    def etcdctl(self) -> Command:
        """Kubespray installs its wrapper however etcd runs."""
        if self.installer == "kubeadm":
            return Command(_ETCDCTL_IN_THE_POD)
        return Command("sudo etcdctl.sh" + " --endpoints https://127.0.0.1:2383" * (self._etcd_unit != "etcd"))

    @property
    def etcd_backup(self) -> str | None:
        return "/var/lib/etcd/backup.db" if self.installer == "kubeadm" else None

    @property
    def etcd_log(self) -> Command:
        if self.etcd_runs_as == "pod":
            return Command(f"sudo {pod_log_command(['etcd'])}")
        return Command(f"sudo journalctl -u {self._etcd_unit} -n 100 --no-pager")

    @cached_property
    def packages(self) -> str | None:
        system, module = self._state.system, self._failure.task.module if self._failure else ""
        if system and system.package_manager:
            return system.package_manager
        return words.package_manager([module, self._run.info.versions.get("node_os", ""), *self._texts])

    @property
    def refresh_packages(self) -> Command | None:
        return Command(f"sudo {_REFRESH[self.packages]}") if self.packages in _REFRESH else None

    def runnable(self, step: str) -> str:
        """Makes root find the programs that the installer put there, and kubectl find the cluster."""
        if self.installer == "kubeadm":
            return step.replace("`sudo kubectl ", "`sudo kubectl --kubeconfig /etc/kubernetes/admin.conf ")
        directory = self._cluster.desired_state(self._host).bin_dir or _USUAL_BIN_DIR
        # Outside Debian's family, sudo's secure_path may lack /usr/local/bin.
        is_found = directory == _USUAL_BIN_DIR and self.packages in (None, "apt-get")
        if is_found or not _PLAIN_DIRECTORY.fullmatch(directory):
            return step
        return _SUDO_OF_AN_INSTALLED_PROGRAM.sub(f'`sudo env PATH="{directory}:$PATH" ', step)


def _joined(address: str | None, port: str | None) -> str | None:
    return (f"[{address}]:{port}" if ":" in address else f"{address}:{port}") if address and port else None
