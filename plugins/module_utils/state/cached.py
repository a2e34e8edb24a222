"""Which of some files and images a node has already. Kubespray does not fetch those again."""

from typing import List, Sequence, Set

from .containers import runtime_is_running
from .node import Node, NotKnownError, Record, gap, record
from .probes.registries import split_image

_SECONDS = 8


def cached(node: Node, paths: Sequence[str], images: Sequence[str]) -> List[Record]:
    found = [record("held", subject=path) for path in paths if node.exists(path)]
    try:
        present = {split_image(name) for name in _images(node)} if images else set()
    except NotKnownError as error:
        return [*found, gap("images", error)]
    return [*found, *(record("held", subject=image) for image in images if split_image(image) in present)]


def _images(node: Node) -> Set[str]:
    if not any(map(node.program, ("containerd", "crio", "dockerd"))):
        return set()
    if not runtime_is_running(node):  # a call to its socket could start it
        raise NotKnownError("no container runtime is running")
    if node.program("crio") or node.program("dockerd"):
        raise NotKnownError("only containerd's images are listed")
    return set(node.output(["ctr", "--namespace", "k8s.io", "images", "list", "--quiet"], _SECONDS).split())
