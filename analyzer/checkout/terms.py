"""The words of an error that are worth looking up in kubespray's source."""

from __future__ import annotations

from ..regexes import regex

_MOST_TERMS = 60
_TOKEN = regex(r"-{0,2}[A-Za-z_][\w.-]*\w")
_QUOTED = regex(r"""["']([A-Za-z][\w./-]{3,80})\\*["'](?!:)""")
_IS_A_NAME = regex(r"^--|[a-z][A-Z]|[A-Za-z][_.-][A-Za-z]|[a-z]\d")
_BEFORE_A_VERSION = regex(r"(\w+(?:-[a-z]+)+)-v?\d+\.\d")
# Ansible, Go and Kubernetes say these in errors of every kind.
_OF_EVERY_ERROR = regex(
    r"Ansible\w+|ansible\.\S+|HostVars\w*|non-zero|none|true|false|kube-system|no_log|\S+\.(?:go|py)|k8s\.io|kubernetes\.io|cluster\.local"
    r"|(?:node|eth|ens)\d+|amd64|x86_64|sha256|python3\S*|v1|ipv[46]|IPv[46]|apiVersion|stderr|stdout|admin\.conf|--kubeconfig"
)


def terms_of(error: str) -> list[str]:
    """Flags, keys, variables and file names, and whatever it puts in quotes."""
    tokens = _TOKEN.findall(error)
    parts = [part for token in tokens if token.count(".") > 1 or token[:1].isupper() for part in token.split(".")]
    names = [token for token in (*tokens, *parts) if _IS_A_NAME.search(token) and len(token) > 4]
    names += [name[2:] for name in names if name.startswith("--") and "-" in name[2:]]  # as kubeadm's file has flags
    names += [stem[1] for name in names if (stem := _BEFORE_A_VERSION.match(name))]
    found = dict.fromkeys([*_QUOTED.findall(error), *names])
    return [term for term in found if not _OF_EVERY_ERROR.fullmatch(term)][:_MOST_TERMS]
