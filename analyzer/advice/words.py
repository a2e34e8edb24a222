"""Picks the things that a command needs out of the words of an error. The first text that has one counts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from ..regexes import regex

_LONGEST_TEXT = 8000
_URL = regex(r"""https?://(?:\[redacted\]|\[[\da-f:]+\]|[^\s"'<>\\`()\[\]]){1,1000}""", re.IGNORECASE)
# Errors also link to pages that explain them.
_DOCUMENTATION = regex(
    r"//(?:docs\.|www\.|kubernetes\.io/|curl\.(?:haxx\.)?se/|access\.redhat\.com/)|/(?:docs?|issues|wiki)/"
)
_IMAGE = regex(
    r"""\b(?:[Ii]mage|reference|pull(?: --quiet)?)[ =:]{1,2}\\{0,4}["']?"""
    r"(?P<image>[a-z0-9][\w.:-]{0,200}(?:/[\w.-]{1,100}){0,6}(?::\w[\w.-]{0,127}|@sha256:[0-9a-f]{64}))(?![\w/])"
)
_IMAGE_IN_A_REQUEST = regex(r"https?://([\w.:-]{1,200})/v2/([\w./-]{1,200})/manifests/(\w[\w.-]{0,127})(?![\w:])")
_PATH = regex(r"""(?:(?<=[\s"'=(])|^)(?:/[\w.@+~-]{1,200}){1,20}""")
_ADDRESS = r"(?:\[(?P<six>[\da-f:]{2,45})\]|(?P<name>[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}))"
_ENDPOINTS = (
    regex(rf"(?:dial (?:tcp|udp)[46]? (?:\S{{1,60}}->)?|->|connection to the server ){_ADDRESS}:(?P<port>\d+)"),
    regex(rf"connect to (?:host )?{_ADDRESS}(?: port |:)(?P<port>\d+)"),
    regex(rf"\b(?P<scheme>https?)://(?:[^\s/@]{{1,200}}@)?{_ADDRESS}(?::(?P<port>\d+))?"),
)
_LOOKED_UP = regex(r"""(?:\blookup |[Rr]esolve host(?:name)?:? |resolv(?:e|ing) ['"])([\w-]{1,63}(?:\.[\w-]+)*)""")
_SSH_TARGET = regex(r"""(?:ssh-keygen -f \S+ -R |[Hh]ost key for |is known for )\\?["']?([\w.:\[\]-]*[\w\]])""")
_RUNTIMES = (("crio", r"\bcri-?o\b"), ("docker", r"cri-dockerd|\bdockerd\b|docker\.s"), ("containerd", "containerd"))
_NETWORK_PLUGINS = tuple((name, name) for name in ("calico", "cilium", "flannel", "kube-router", "kube-ovn"))
_PACKAGE_MANAGERS = (
    ("apt-get", r"\b(?:apt|dpkg|Debian|Ubuntu|InRelease|NO_PUBKEY)\b|^E:|No package matching '"),
    ("zypper", r"\bzypper\b|SUSE|^SLES"),
    ("dnf", r"\b(?:dnf|Rocky|AlmaLinux|RedHat|Fedora|OracleLinux|Depsolve)\b|download metadata for repo"),
    ("yum", r"\byum\b(?!\.repos)"),
)


def shortened(text: str) -> str:
    """Whole lines, since half of a secret would not be recognised."""
    if len(text) <= _LONGEST_TEXT:
        return text
    return text[: _LONGEST_TEXT // 2].rpartition("\n")[0] + "\n" + text[-_LONGEST_TEXT // 2 :].partition("\n")[2]


def _matches(pattern: re.Pattern[str], texts: Iterable[str]) -> Iterator[re.Match[str]]:
    return (found for text in texts for found in pattern.finditer(text))


def url(texts: Iterable[str]) -> str | None:
    urls = (found[0].rstrip(".,:;") for found in _matches(_URL, texts))
    return next((each for each in urls if not _DOCUMENTATION.search(each)), None)


def image(texts: Iterable[str]) -> str | None:
    for text in texts:
        if found := _IMAGE.search(text):
            return found["image"].rstrip(".")
        if found := _IMAGE_IN_A_REQUEST.search(text):
            return "{}/{}:{}".format(*found.groups())
    return None


def path(texts: Iterable[str]) -> str | None:
    """A command's error often begins with the program that reports it, and ends with what it tried."""
    for text in texts:
        paths = [
            found[0].rstrip(".") for found in _PATH.finditer(text) if found.start() or text[found.end() :][:1] != ":"
        ]
        if paths := [each for each in paths if "/.ansible/tmp/" not in each and "/ansible_" not in each]:
            return paths[-1]
    return None


def endpoint(texts: Iterable[str]) -> tuple[str | None, str | None]:
    """The name or address that was called, and its port."""
    for text in texts:
        if found := _LOOKED_UP.search(text):
            return found[1], None
        for found in (found for pattern in _ENDPOINTS for found in pattern.finditer(text)):
            usual = {"http": "80", "https": "443"}.get(found.groupdict().get("scheme", ""))
            if not (usual and _DOCUMENTATION.search(text[found.start() : found.end() + 1])):
                return found["six"] or found["name"], found["port"] or usual
    return None, None


def ssh_target(texts: Iterable[str]) -> str | None:
    return next((found[1] for found in _matches(_SSH_TARGET, texts)), None)


def runtime(texts: Iterable[str]) -> str | None:
    return _the_one_named(_RUNTIMES, texts)


def network_plugin(texts: Iterable[str]) -> str | None:
    return _the_one_named(_NETWORK_PLUGINS, texts)


def package_manager(texts: Iterable[str]) -> str | None:
    return _the_one_named(_PACKAGE_MANAGERS, texts)


def _the_one_named(wordings: Iterable[tuple[str, str]], texts: Iterable[str]) -> str | None:
    """A text that names several decides nothing."""
    for text in texts:
        named = [name for name, wording in wordings if re.search(wording, text, re.MULTILINE)]
        if len(named) == 1:
            return named[0]
    return None
