"""Finds the names of hosts, users and domains in a run's text, so that each can be replaced wherever it stands."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...plugins.plugin_utils.vocabulary import DOMAIN_ENDINGS
from ..model.run import Run
from ..regexes import regex
from .repetition import Unseen

_NAME = r"([A-Za-z0-9][\w.-]{0,252})"
_GAP = r"""\\{0,8}["']?(?: ?[:=] ?| )\\{0,8}["']?"""  # between a key and its value, in JSON, YAML, klog or a flag
_ESCAPES = (regex(r"\\(?:[nrt]|u00[0-9a-f]{2})"), regex(r"%[0-9A-F]{2}"))


def _after(starts: str, rest: str) -> list[re.Pattern[str]]:
    """A pattern for each of the |-separated starts. Only a literal start is found quickly."""
    return [re.compile(re.escape(start) + rest) for start in starts.split("|")]


_HOSTS = [
    *_after("ok: [|changed: [|fatal: [|failed: [|skipping: [|RETRYING: [",
            rf"{_NAME}(?: -> {_NAME}(?:\({_NAME}\))?)?\]"),
    *_after("\n", rf"{_NAME} {{1,40}}: ok=\d"),
    *_after("\n<", rf"{_NAME}> (?:ESTABLISH|SSH:)"),
    # The host of a syslog or journal line.
    *_after("\n", rf"(?:\w{{3}} [ \d]\d (?:\d{{4}} )?|\d{{4}}-\d\d-\d\dT)\d\d:\d\d:\d\d[\d.:+Z-]{{0,20}} "
                  rf"{_NAME} [\w.@/()-]{{1,60}}(?:\[\d+\])?: "),
    *_after("_HOSTNAME|ansible_host|ansible_ssh_host|ansible_hostname|ansible_fqdn|ansible_nodename|--hostname-override",
            _GAP + _NAME),
    *_after("--node-name=|--node-name |system:node:|kubernetes.io/hostname=|Static hostname: ", _NAME),
    *_after("ode", rf"""(?<=\b[Nn]ode)(?:s|Name)?[= ]\\{{0,8}}"{_NAME}\\{{0,8}}\""""),
    *_after("ostname", rf"""(?<=\b[Hh]ostname)[= ]\\{{0,8}}"{_NAME}\\{{0,8}}\""""),
    *_after("connect to host ", rf"{_NAME} port"),
    *_after("resolve host", rf"(?:name {_NAME}:|:? {_NAME})"),
    *_after("lookup ", rf"(?<=\blookup ){_NAME}(?: on |: )"),
    *_after("image ", rf"""\\{{0,8}}"?(?=[\w-]{{1,63}}[.:][\w.:-]{{1,200}}/){_NAME}"""),
]  # fmt: skip
_HOST_LISTS = [
    *_after("DNS names [", r"([^\]\n]{1,8000})\]"),
    *_after("valid for ", r"([\w.*, -]{1,8000}, not [\w.-]+)"),
]
_USERS = [
    *_after("/home/|/Users/|session opened for user |session closed for user ", _NAME),
    *_after(" p=", rf"\d+ u={_NAME} "),
    *_after("ansible_user|ansible_user_id|ansible_ssh_user|remote_user|become_user|SUDO_USER|--user", _GAP + _NAME),
    *_after("FOR USER|-o User|-o 'User", _GAP + _NAME),
    *_after("Accepted ", rf"\w+ for {_NAME}"),
    *_after("ession ", rf"\d+ of [Uu]ser {_NAME}"),
    *_after("sudo", rf"(?:\[\d+\])?: +{_NAME} : "),
]
_PROMPT = regex(rf"\n(?:\([\w.-]{{1,60}}\) )?\[?{_NAME}@{_NAME}[: ][^\n]{{0,200}}?[$#%] ")
# These need no more than one chunk of the text.
_HOSTS_IN_CHUNKS = [
    *_after("http|ssh|oci|socks5", rf"[sh]?://(?:[^\s/@]{{1,200}}@)?{_NAME}(?![\w.-]*@)"),
    regex(r"(i-(?<!\wi-)[0-9a-f]{17})\b"),  # kops names a node after its EC2 instance
]
_LOGIN = regex(rf"(?<![\w.-]){_NAME}@{_NAME}")
_DOTTED = regex(r"(?<![A-Za-z0-9.-])\.?((?:[A-Za-z0-9-]{1,100}\.){1,12}[A-Za-z0-9]{1,63})")
_ADDRESS = regex(r"(?<![\d.])(?:ip-|ec2-|(?<![\w-]))\d{1,3}(?:[.-]\d{1,3}){3}(?!\w|\.\d|\.in-addr)")


@dataclass
class Names:
    """Dictionaries serve as ordered sets, so that the same input gives the same stand-ins."""

    run_hosts: dict[str, None] = field(default_factory=dict)
    hosts: dict[str, None] = field(default_factory=dict)
    users: dict[str, None] = field(default_factory=dict)
    domains: dict[str, None] = field(default_factory=dict)
    logins: dict[tuple[str, str], None] = field(default_factory=dict)  # or `image@sha256`: the second half tells
    addresses: dict[str, None] = field(default_factory=dict)  # IPv4, so that their other spellings are known too
    _unseen_lines: Unseen = field(default_factory=Unseen)
    _unseen_chunks: Unseen = field(default_factory=Unseen)

    def learn_run(self, run: Run) -> None:
        names = [*run.hosts, *(address for host in run.hosts.values() for address in host.addresses)]
        names += [stream.host for stream in run.streams if stream.host]
        names += {result.delegate: None for task in run.tasks for result in task.results if result.delegate}
        self.run_hosts.update(dict.fromkeys(map(_tidy, names)))
        self.hosts.update(dict.fromkeys(map(_tidy, _names_in_state(run))))
        self.hosts.update(dict.fromkeys(map(_tidy, filter(None, run.info.cluster.split("@")))))

    def learn_text(self, text: str) -> None:
        text = "\n".join(["", *self._unseen_lines.lines(text)])
        for escape in _ESCAPES:
            text = escape.sub(" ", text)
        self.hosts.update(_found(_HOSTS, text))
        self.users.update(_found(_USERS, text))
        for names in _found(_HOST_LISTS, text):
            self.hosts.update(dict.fromkeys(re.findall(_NAME, names.replace(", not ", " "))))
        for user, host in _PROMPT.findall(text):
            self.users[_tidy(user)] = self.hosts[_tidy(host)] = None
        self._learn_chunks(self._unseen_chunks.chunks(text))

    def _learn_chunks(self, chunks: list[str]) -> None:
        words = " ".join(chunks)
        self.hosts.update(_found(_HOSTS_IN_CHUNKS, words))
        logins = _LOGIN.findall(" ".join(chunk for chunk in chunks if "@" in chunk))
        self.logins.update(((_tidy(user), _tidy(host)), None) for user, host in logins)
        dotted = " ".join(chunk for chunk in chunks if "." in chunk or "ip-" in chunk)
        self.domains.update((name.lower(), None) for name in _DOTTED.findall(dotted) if _is_domain(name))
        self.addresses.update(dict.fromkeys(_ADDRESS.findall(dotted)))


def _names_in_state(run: Run) -> Iterator[str]:
    """Its fields say what is a name, where no pattern could."""
    texts: list[str | None] = []
    for state in run.states.values():
        texts += [state.system.hostname] if state.system else []
        texts += [state.desired_state.node_name, state.desired_state.balancer] if state.desired_state else []
        texts += [probe.target for probe in state.probes or ()]
        texts += [name for each in state.hosts_entries or () for name in each.names]
        texts += [name for each in state.certificates or () for name in each.names]
        texts += [name for each in state.resolvers or () for name in each.search]
        texts += [name for each in state.proxies or () for name in (each.no_proxy or "").split(",")]
        texts += [url for each in state.proxies or () for url in (each.http_proxy, each.https_proxy)]
        texts += [each.value for each in state.settings or () if each.name == "--hostname-override"]
    if run.cluster:
        texts += [node.name for node in run.cluster.nodes or ()]
        texts += [name for node in run.cluster.expected_nodes or () for name in (node.name, node.inventory_host)]
    for text in filter(None, texts):
        if found := re.match(rf"(?:\w+://)?[ *.]*{_NAME}(?::\d+)?(?:/|$)", text):
            yield found[1]


def _is_domain(name: str) -> bool:
    """Plugin ids are domains written backwards, and one of them is io.containerd.transfer.v1.local."""
    return name.rpartition(".")[2] in DOMAIN_ENDINGS and not name.startswith(("io.containerd.", "io.kubernetes."))


def _found(patterns: list[re.Pattern[str]], text: str) -> dict[str, None]:
    matches = dict.fromkeys(found for pattern in patterns for found in pattern.findall(text))
    return {_tidy(name): None for found in matches for name in ((found,) if isinstance(found, str) else found) if name}


def _tidy(name: str) -> str:
    return name.rstrip("._-").lower()
