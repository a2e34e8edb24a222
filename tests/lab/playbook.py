"""The controller's files, and one run of a playbook from it."""

from __future__ import annotations

import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from .checking import run_check
from .commands import run
from .inventory import HOSTS_FILE, VAULT_PASSWORD, kubespray_variables, write_inventory
from .sandbox import Job
from .scenarios import PLAYBOOKS, SHORT_TIMEOUTS
from .scripts import Scripts

# Recordings name these paths, whichever machine made them.
HOME = Path("/srv/home")
INVENTORY = Path("/srv/inventory")
KUBESPRAY = Path("/srv/kubespray")
OWN_PLAYBOOKS = Path("/srv/playbooks")
RUNS = Path("/srv/runs")
ANSIBLE = Path("/srv/venv")
COMMANDS = HOME / "bin"
PRIVATE_KEY = HOME / "id_ed25519"
VAULT_PASSWORD_FILE = HOME / "vault-password"
COLLECTION = "kubernetes_sigs.kubespray"


def mount_playbooks(job: Job) -> None:
    run("mount", "--mkdir", "-o", "bind,ro", PLAYBOOKS, OWN_PLAYBOOKS)
    ANSIBLE.symlink_to(job.ansible_playbook.parents[1])
    if job.mitogen:
        run("mount", "--mkdir", "-o", "bind,ro", job.mitogen, HOME / ".ansible/mitogen")
    if job.kubespray:
        installed = HOME / ".ansible/collections/ansible_collections" / COLLECTION.replace(".", "/")
        run("mount", "--mkdir", "-o", "bind,ro", job.kubespray, installed if _uses_collection(job) else KUBESPRAY)


def run_playbook(job: Job, scripts: Scripts) -> int:
    prepare(job)
    scripts.run_immediate()
    # A comparison of files needs nodes that spraylens has not been to yet, so its check comes after it.
    if not job.scenario.compare_files:
        check(job)
    exit_code = _run_logged(job, _command_line(job), _working_directory(job), scripts.run_at)
    scripts.check_all_ran()
    return exit_code


def check(job: Job) -> None:
    if job.spraylens and job.kubespray:
        command = _command_line(job)
        arguments = command[command.index("ansible-playbook") + 1 :]
        run_check(job.spraylens, arguments, _working_directory(job), environment(job), job.output)


def run_printed(job: Job, command: str, directory: Path | None = None) -> int:
    """A report's command, pasted into a new shell."""
    return _run_logged(job, ["bash", "-c", command], directory or HOME, lambda line: None)


def prepare(job: Job) -> None:
    """Give the job a runs directory of its own, and write its inventory."""
    (job.output / "runs").mkdir(parents=True)
    run("mount", "--mkdir", "--bind", job.output / "runs", RUNS)
    if job.spraylens and not COMMANDS.exists():
        COMMANDS.mkdir()
        (COMMANDS / "spraylens").symlink_to(job.spraylens)
    scenario = job.scenario
    variables = kubespray_variables(job.kubespray, job.supplies, scenario.older_kubernetes) if job.kubespray else {}
    # The shorter timeouts are for waiting on a fault. Healthy runs need the defaults on a busy machine.
    if scenario.expect.status == "failed" and not job.default_timeouts:
        variables |= SHORT_TIMEOUTS
    VAULT_PASSWORD_FILE.write_text(VAULT_PASSWORD)
    write_inventory(INVENTORY, scenario, variables, PRIVATE_KEY, job.kubespray)


def _run_logged(job: Job, command: list[str], directory: Path, on_line: Callable[[str], None]) -> int:
    """Keep all that it prints in output.log, and in timed.log with the seconds since its start."""
    started = time.monotonic()
    with (
        (job.output / "output.log").open("w", buffering=1) as output,
        (job.output / "timed.log").open("w", buffering=1) as timed,
        subprocess.Popen(
            command,
            cwd=directory,
            env=environment(job),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as process,
    ):
        for line in process.stdout or []:
            output.write(line)
            timed.write(f"{time.monotonic() - started:7.1f} {line}")
            on_line(line)
    return process.returncode


def fetch(job: Job) -> None:
    settings = [f"{name}={value}" for name, value in environment(job).items()]
    run("env", "-i", *settings, str(job.spraylens), "fetch", cwd=_working_directory(job))


def environment(job: Job) -> dict[str, str]:
    # Kubespray's own ansible.cfg has this too, but does not apply to the collection.
    profile = {"ANSIBLE_CALLBACKS_ENABLED": "ansible.posix.profile_tasks"} if _uses_collection(job) else {}
    return profile | {
        "PATH": f"{COMMANDS}:{ANSIBLE}/bin:/usr/sbin:/usr/bin",
        "HOME": str(HOME),
        "LANG": "C.UTF-8",
        "PYTHONUNBUFFERED": "1",
        "SPRAYLENS_RUNS_DIR": str(RUNS),
        # Kubespray caches facts in /tmp by host name, which would outlive the sandbox.
        "ANSIBLE_CACHE_PLUGIN_CONNECTION": str(HOME / "facts"),
        **job.scenario.environment,
    }


def _command_line(job: Job) -> list[str]:
    scenario = job.scenario
    command = ["ansible-playbook", "-i", str(INVENTORY / HOSTS_FILE), "--vault-password-file", str(VAULT_PASSWORD_FILE)]
    command += ["--become", scenario.playbook, *scenario.args]
    if scenario.selected_tags:
        command += ["--tags", ",".join(scenario.selected_tags)]
    # A comparison of files needs nodes that spraylens has not been to yet.
    options = ["--no-fetch"] if scenario.compare_files else []
    return ["spraylens", "run", *options, "--", *command] if job.spraylens else command


def _working_directory(job: Job) -> Path:
    return KUBESPRAY if job.kubespray and not _uses_collection(job) else OWN_PLAYBOOKS


def _uses_collection(job: Job) -> bool:
    return job.scenario.playbook.startswith(COLLECTION)
