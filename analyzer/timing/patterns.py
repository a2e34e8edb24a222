"""What the timing checks know about modules, kubespray's names and log lines."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..durations import GO_DURATION
from ..regexes import regex


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


CONTROLLER_MODULES = frozenset(
    {"add_host", "assert", "debug", "fail", "group_by", "meta", "set_fact", "set_stats", "validate_argument_spec"}
    | {"import_role", "import_tasks", "include", "include_role", "include_tasks", "include_vars"}
)
WAITING_MODULES = frozenset({"async_status", "pause", "wait_for", "wait_for_connection"})
# These do next to no work on the node, so that their time measures the connection.
PROBE_MODULES = frozenset({"file", "lineinfile", "ping", "slurp", "stat"})
WRITE_MODULES = frozenset({"copy", "template"})
# These make a folder on the node and remove it, as a write does that changes nothing.
TEMPORARY_FOLDER_MODULES = frozenset({"unarchive", "uri"})
FETCH_MODULES = frozenset({"get_url"})

# SSH operations for one item, with pipelining: a write also makes a directory, uploads, sets a mode and cleans up.
PROBE_OPERATIONS = 1
CHANGED_WRITE_OPERATIONS = 7
UNCHANGED_WRITE_OPERATIONS = 4
UNPIPELINED_OPERATIONS = 6

# A console does not name modules, but kubespray's task names are regular enough.
PROBE_TASK = _pattern(
    r"\b(?:check (?:if|existence|status)|stat)\b|\b(?:create|ensure|make)\b.*\bdir(?:ector(?:y|ies))?\b"
)
WRITE_TASK = _pattern(
    r"\bwrite\b|\b(?:copy|create|generate|install)\b.*\b(?:config(?:uration)?|manifests?|script|service|templates?)\b"
)
WAITING_TASK = _pattern(r"\bwait\b")
# It walks fixed lists of paths and services, and stopping those takes each host as long as what runs there needs.
TEARDOWN_ROLE = "reset"

LOADS_ONLY_WHAT_IS_USED = (2, 31)
# In these releases each of these tags is on its add-on alone. Those of runtimes, network plugins, CSI drivers and
# volumes also cover tasks that every cluster needs.
ADD_ON_RELEASES = ((2, 30), (2, 31))
ADD_ON_TAGS = {
    "kubernetes-apps/argocd": "argocd",
    "kubernetes-apps/container_engine_accelerator": "container_engine_accelerator",
    "kubernetes-apps/container_runtimes": "container-runtimes",
    "kubernetes-apps/external_cloud_controller": "external-cloud-controller",
    "kubernetes-apps/external_provisioner": "external-provisioner",
    "kubernetes-apps/ingress_controller": "ingress-controller",
    "kubernetes-apps/metallb": "metallb",
    "kubernetes-apps/metrics_server": "metrics_server",
    "kubernetes-apps/node_feature_discovery": "node_feature_discovery",
    "kubernetes-apps/registry": "registry",
    "kubernetes-apps/scheduler_plugins": "scheduler_plugins",
    "kubernetes-apps/snapshots": "snapshots",
}

# Tasks that may wait on etcd or the API server: these modules, or in a console any task of the roles that call it.
API_MODULES = frozenset({"command", "k8s", "kube", "shell", "uri", "wait_for", "helm"})

TIMEOUT_EXIT_CODE = 124  # of timeout(1), under which kubespray runs kubeadm
TIMEOUT_ERROR = _pattern(
    r"timed out|timeout (?:was |is )?(?:exceeded|expired|when|waiting)|timeout \(\d+s\)|i/o timeout|deadline exceeded"
    r"|in the expected time frame|did not complete within|is not healthy after"
    r"|failed while waiting for|exceed context deadline"
)
WARNING_LINE = regex(r"\s*(?:[IW]\d{4} |\[WARNING )")

# Names that changed by more than a hyphen for an underscore.
RENAMED_ROLES = {"kubernetes/master": "kubernetes/control_plane", "etcdctl": "etcdctl_etcdutl"}
RENAMED_WORDS = {"first master": "first control plane node", "master": "control plane", " (1st try)": ""}

_TIME = rf"(?P<time>{GO_DURATION})"


class EtcdSign(NamedTuple):
    name: str
    pattern: re.Pattern[str]


# The first that matches counts. Each has the wording of etcd 3.4 and later, then the older one.
ETCD_SIGNS = (
    EtcdSign("slow disk sync", regex(rf"slow fdatasync.{{0,80}}?took\W{{1,4}}{_TIME}")),
    EtcdSign("slow disk sync", regex(rf"sync duration of {_TIME}")),
    EtcdSign(
        "missed heartbeat",
        regex(rf"failed to send out heartbeat on time.{{0,300}}?exceeded-duration\W{{1,4}}{_TIME}"),
    ),
    EtcdSign("missed heartbeat", regex(rf"failed to send out heartbeat on time \(.{{0,60}}? for {_TIME}")),
    EtcdSign("slow request", regex(rf"apply request took too long.{{0,80}}?took\W{{1,4}}{_TIME}")),
    EtcdSign("slow request", regex(rf"took too long \({_TIME}\) to execute")),
    EtcdSign("slow request", regex(rf"apply entries took too long \[{_TIME}")),
)
# Requests also wait, and then fail, when there is no leader: a fault of another kind.
ETCD_REQUEST_FAILED = regex(r"\berror\W{1,4}(?:context|etcdserver: (?:request timed out|leader changed|no leader))")

# Each has a word to look for first, which is faster than the pattern.
IMAGE_PULLED = ("ulled image", regex(rf'[Pp]ulled image \\?"(?P<name>[^"\\]{{1,300}})\\?".{{0,900}}? in {_TIME}'))
CRASH_BACK_OFF = (
    "restarting failed",
    regex(rf"[Bb]ack-off {_TIME} restarting failed container=(?P<name>[\w.-]+)"),
)


MIRROR_ADVICE = (
    "Fetch from a mirror near the nodes: set `github_url`, `dl_k8s_io_url` and `storage_googleapis_url` for files, "
    "and `kube_image_repo` and its like, or `containerd_registries_mirrors`, for images."
)
