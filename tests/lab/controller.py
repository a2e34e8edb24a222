"""The sandbox's main program: boots the nodes, injects the faults, runs the playbook and inspects what it left."""

from __future__ import annotations

import json
import os
import pickle
import signal
import socket
import sys
from pathlib import Path

from . import disks, mirror, playbook
from .changes import apply_changes
from .checking import add_to_result
from .commands import LabError, announce, run
from .footprint import changed_files, list_files
from .health import cluster_troubles
from .leaks import read_secrets, search_for_secrets
from .link import add_far_link
from .nodes import ADDRESSES, Node, create_bridge
from .playbook import HOME, PRIVATE_KEY, RUNS, run_playbook
from .remedy import follow_report
from .sandbox import Job
from .scenarios import INSTALLED_OLDER, WHOLE_CLUSTERS, Script
from .scripts import Scripts, mount_site
from .supplies import KUBERNETES_VERSION, OLDER_KUBERNETES_VERSION

Nodes = dict[str, Node]


def main(scratch: Path) -> None:
    job: Job = pickle.loads((scratch / "job").read_bytes())
    os.umask(0o022)
    _furnish_controller(job)
    nodes = _boot_nodes(job, scratch)
    if job.check_only:
        _only_check(job, nodes)
        return
    job = apply_changes(job)
    exit_code = run_playbook(job, _scripts(job, nodes, job.scenario.inject))
    outcome = {"exit_code": exit_code, **_inspect(job, nodes, exit_code)}
    (job.output / "outcome.json").write_text(json.dumps(outcome))
    if job.remedy:
        left = follow_report(job, nodes, job.remedy, _version(job.scenario.older_kubernetes))
        (job.output / "remedy.json").write_text(json.dumps(left))
    if job.hold:
        announce("holding the lab until Ctrl-C")
        signal.pause()
    if job.save_to:
        if exit_code:
            raise LabError(f"Ansible failed on the way to a snapshot; see {job.output}/output.log")
        _save_snapshot(nodes, job.save_to)


def _furnish_controller(job: Job) -> None:
    socket.sethostname("controller")
    for private in ("/run", "/srv"):
        run("mount", "-t", "tmpfs", "-o", "mode=755", "tmpfs", private)
    HOME.mkdir()
    playbook.mount_playbooks(job)
    run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", PRIVATE_KEY)
    create_bridge()
    if job.scenario.round_trip_ms:
        add_far_link(job.scenario.round_trip_ms)
    mirror.serve(job.supplies.mirror)
    mount_site(job.supplies.node_root)


def _boot_nodes(job: Job, scratch: Path) -> Nodes:
    public_key = PRIVATE_KEY.with_suffix(".pub").read_text()
    for name in ADDRESSES:
        if job.start_from:
            disks.copy_disk(job.start_from / name, scratch / name)
        else:
            disks.create_disk(job.supplies.node_root, scratch / name)
    nodes = {name: Node.boot(name, job.supplies.node_root, scratch / name, public_key) for name in ADDRESSES}
    for node in nodes.values():
        node.wait_until_ready()
        if job.scenario.snapshot in WHOLE_CLUSTERS:
            node.retry_connections()
    _await_cluster_of(job.scenario.snapshot, nodes)
    announce(f"{job.scenario.name}: three nodes are up")
    return nodes


def _only_check(job: Job, nodes: Nodes) -> None:
    playbook.prepare(job)
    _scripts(job, nodes, job.scenario.inject).run_immediate()
    before = list_files(nodes, clear_caches=True) if job.scenario.compare_files else None
    playbook.check(job)
    if before is not None:
        add_to_result(job.output, changed_files=changed_files(before, list_files(nodes)))


def _inspect(job: Job, nodes: Nodes, exit_code: int) -> dict[str, object]:
    scenario = job.scenario
    found: dict[str, object] = {}
    if scenario.expect.cluster == "healthy":
        found["troubles"] = cluster_troubles(nodes, _version(scenario.older_kubernetes))
    elif scenario.expect.broken_behind_clean_recap:
        found["troubles"] = cluster_troubles(nodes, _version(scenario.older_kubernetes), patience=0)
    if scenario.compare_files:
        before = list_files(nodes, clear_caches=True)
        playbook.fetch(job)
        found["changed_files"] = changed_files(before, list_files(nodes))
        playbook.check(job)
    if scenario.search_secrets and exit_code == 0:
        secrets = read_secrets(nodes["node1"], list(nodes.values()), (job.output / "output.log").read_text())
        found["secrets"] = search_for_secrets(secrets, RUNS)
    return found


def _save_snapshot(nodes: Nodes, target: Path) -> None:
    _await_cluster_of(target.name, nodes)
    for node in nodes.values():
        node.halt()
    for node in nodes.values():
        node.process.wait()
        disks.copy_disk(node.directory, target / node.name)


def _await_cluster_of(snapshot: str, nodes: Nodes) -> None:
    if snapshot in WHOLE_CLUSTERS and (troubles := cluster_troubles(nodes, _version(snapshot == INSTALLED_OLDER))):
        raise LabError(f"the cluster of the snapshot {snapshot} does not work: {'; '.join(troubles)}")


def _scripts(job: Job, nodes: Nodes, scripts: list[Script]) -> Scripts:
    return Scripts(scripts, nodes, playbook.environment(job))


def _version(older: bool) -> str:
    return OLDER_KUBERNETES_VERSION if older else KUBERNETES_VERSION


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except LabError as error:
        sys.exit(f"lab: {error}")
