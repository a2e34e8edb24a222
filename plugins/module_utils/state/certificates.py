"""The public certificates of the cluster, and the authority that the node trusts. Reading stops before any key."""

import base64
import re
from typing import Iterator, List, Optional, Sequence

from .allowed import without_credentials
from .node import Node, Record, gap, record
from .parts import gives
from .settings import settings, values_of
from .x509 import decode_pem, spki_hashes

_BEFORE_A_KEY = (b"-----END CERTIFICATE-----", b"PRIVATE KEY")
_IN_A_BUNDLE = (b"PRIVATE KEY",)
_BEFORE_THE_USERS = (b"users:", b'users"')
_OF_A_CLUSTER = re.compile(r"""\b(server|certificate-authority(?:-data)?)"?: +["']?([^\s"',}]+)""")
_IN_CERT_DIR = ("ca", "apiserver", "apiserver-kubelet-client", "front-proxy-ca", "front-proxy-client")
_OF_THE_KUBELET = ("kubelet-client-current.pem", "kubelet-server-current.pem", "kubelet.crt")
_NAMED_BY = {
    "etcd": ("trusted-ca-file", "cert-file", "peer-cert-file"),
    "kube-apiserver": ("etcd-cafile", "etcd-certfile", "oidc-ca-file"),
}
_KUBECONFIGS = ("kubelet.conf", "bootstrap-kubelet.conf", "admin.conf")


def certificates(node: Node, others: Sequence[str]) -> List[Record]:
    configured = settings(node)
    paths = [f"{node.cert_dir}/{name}.crt" for name in _IN_CERT_DIR]
    paths += ["/var/lib/kubelet/pki/" + name for name in _OF_THE_KUBELET]
    for component, flags in _NAMED_BY.items():
        paths += [path for flag, path in values_of(configured, component).items() if flag in flags]
    found = []
    for path in dict.fromkeys([*paths, *others]):
        text = node.read_until(path, _BEFORE_A_KEY)
        try:
            found += [] if text is None else [record("certificate", path=path, **decode_pem(text))]
        except ValueError:
            found.append(gap("certificate", f"{path} does not begin with a certificate"))
    return found


@gives("authority")
def trusted_cas(node: Node) -> List[Record]:
    path = node.cert_dir + "/ca.crt"
    found = list(_authority(path, node.read_until(path, _IN_A_BUNDLE), None))
    for path in (f"{node.kube_dir}/{name}" for name in _KUBECONFIGS):
        fields = dict(_OF_A_CLUSTER.findall(node.read_until(path, _BEFORE_THE_USERS) or ""))
        if "certificate-authority" in fields:
            text = node.read_until(fields["certificate-authority"], _IN_A_BUNDLE)
        else:
            text = _decoded(fields["certificate-authority-data"]) if "certificate-authority-data" in fields else None
        found += _authority(path, text, without_credentials(fields.get("server", "")))
    return found


def _decoded(data: str) -> str:
    try:
        return base64.b64decode(data).decode("ascii")
    except ValueError:
        return ""


def _authority(path: str, text: Optional[str], server: Optional[str]) -> Iterator[Record]:
    if text is not None:
        try:
            ca = decode_pem(text)
            fields = {"fingerprint": ca["fingerprint"], "created": ca["not_before"], "spki_hashes": spki_hashes(text)}
            yield record("authority", path=path, server=server, **fields)
        except ValueError:
            yield gap("authority", f"{path} holds no certificate of an authority")
