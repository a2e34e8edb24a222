"""The settings whose values are kept. Of any other flag only the name is, and of any other key nothing."""

import re
from typing import FrozenSet, Optional


def _names(text: str) -> FrozenSet[str]:
    return frozenset(text.split())


FLAGS = _names("""
    address advertise-address advertise-client-urls anonymous-auth authorization-mode bind-address cgroup-driver
    client-cert-auth cloud-provider cluster-cidr cluster-dns cluster-domain container-runtime-endpoint data-root
    disable-admission-plugins election-timeout enable-admission-plugins etcd-servers exec-opt fail-swap-on
    feature-gates heartbeat-interval hostname-override initial-advertise-peer-urls initial-cluster
    initial-cluster-state insecure-registry listen-client-urls listen-metrics-urls listen-peer-urls max-pods name
    node-cidr-mask-size node-ip node-labels oidc-issuer-url peer-client-cert-auth pod-infra-container-image port
    quota-backend-bytes register-node register-with-taints registry-mirror runtime-config secure-port
    service-cluster-ip-range service-node-port-range storage-driver tls-min-version v
    allocate-node-cidrs apiserver-count audit-log-maxage audit-log-maxbackup audit-log-maxsize audit-webhook-mode
    auto-compaction-retention cluster-name default-not-ready-toleration-seconds default-unreachable-toleration-seconds
    etcd-servers-overrides kubelet-preferred-address-types log-level max-mutating-requests-inflight max-request-bytes
    max-requests-inflight metrics node-cidr-mask-size-ipv4 node-cidr-mask-size-ipv6 oidc-groups-claim
    oidc-username-claim service-account-issuer snapshot-count terminated-pod-gc-threshold tls-cipher-suites
""")
KUBELET_KEYS = _names("""
    address cgroupDriver clusterDNS clusterDomain containerRuntimeEndpoint evictionHard failCgroupV1 failSwapOn
    featureGates healthzPort kubeReserved maxPods port protectKernelDefaults registerNode resolvConf rotateCertificates
    serverTLSBootstrap staticPodPath systemReserved
    containerLogMaxFiles containerLogMaxSize cpuManagerPolicy enforceNodeAllocatable eventRecordQPS evictionSoft
    imageGCHighThresholdPercent imageGCLowThresholdPercent maxParallelImagePulls nodeStatusUpdateFrequency podPidsLimit
    readOnlyPort seccompDefault shutdownGracePeriod shutdownGracePeriodCriticalPods tlsMinVersion topologyManagerPolicy
""")
RUNTIME_KEYS = _names("""
    version root state disabled_plugins snapshotter sandbox sandbox_image config_path SystemdCgroup BinaryName
    default_runtime_name cgroup_manager default_runtime pause_image storage_driver max_container_log_line_size
    data-root exec-opts insecure-registries registry-mirrors storage-driver
""")

_NAMES_A_FILE = re.compile(r".*(?:file|config|certificate|key|-cert|-ca)")
_NAMES_A_PLACE = re.compile(r".*(?:dir|path|resolv-conf)")
_LACKS_ITS_UNIT = re.compile(r"[\w-]+-(?:ttl|timeout|period|interval|duration)=\d{1,9}")
_SWITCH_OR_DURATION = re.compile(r"[Tt]rue|[Ff]alse|(?:\d{1,4}(?:h|ms?|s)){1,3}")
_PATH = re.compile(r"/[\w./@:+-]*")


def flag_value(name: str, value: str) -> Optional[str]:
    """`name` is without its dashes."""
    if name in FLAGS or _SWITCH_OR_DURATION.fullmatch(value) or _LACKS_ITS_UNIT.fullmatch(f"{name}={value}"):
        return without_credentials(value)
    is_path = (_NAMES_A_FILE.fullmatch(name) or _NAMES_A_PLACE.fullmatch(name)) and _PATH.fullmatch(value)
    return value if is_path else None


def names_a_file(name: str, value: Optional[str]) -> bool:
    """Whether the program reads it at its start. The kubelet's kubeconfigs and a log are made on the way."""
    made_later = name in ("bootstrap-kubeconfig", "log-file")
    return bool(value and value.startswith("/") and _NAMES_A_FILE.fullmatch(name) and not made_later)


def without_credentials(urls: str) -> str:
    """A password may hold any character, so all goes that stands between a scheme and the last @."""
    cleaned = []
    for url in re.split(r",(?=[\w.=-]+://)", urls):
        scheme, mark, rest = url.partition("://") if "://" in url else ("", "", url)
        if not re.search(r"^[^@]*@sha256:[0-9a-f]{64}$", rest):
            rest = rest.rpartition("@")[2]
        cleaned.append(scheme + mark + re.split("[?#]", rest)[0])
    return ",".join(cleaned)
