"""Runs one of the collection's playbooks with the user's own Ansible, for a bounded time."""

from __future__ import annotations

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from ...plugins.plugin_utils.ssh.masters import SOCKETS_VARIABLE, private_masters
from ..launch.environment import COLLECTION, OWN_PLAYBOOK_VARIABLE, asks_for_passwords, fetching_environment
from ..launch.invocation import Invocation
from ..launch.launchers import with_site
from ..regexes import regex

_LEAST_FORKS = 10
_START_SECONDS = 120  # for Ansible to load a large inventory, and for someone to type a password
_STOP_SECONDS = 3
_PROGRESS_SECONDS = 0.5
_MOST_OUTPUT = 16 * 1024 * 1024
_PLACE = regex(r"^Origin: (.+?):(\d+)(?::\d+)?$|error appears to be in '(.+?)': line (\d+)", re.MULTILINE)
_ERROR_LINE = regex(r"^(?:ERROR!|\[ERROR\]:|ansible-playbook: error:) *(.*)", re.MULTILINE)


def forks_for(invocation: Invocation) -> int:
    return max([_LEAST_FORKS, *(int(value) for value in invocation.values("--forks") if value.isdecimal())])


def run_playbook(
    name: str,
    invocation: Invocation,
    variables: Sequence[str],
    forks: int,
    seconds: float,
    attended: bool,
    progress: Callable[[str], None] | None = None,
    reads_fact_cache: bool = False,
    in_background: bool = False,
) -> str:
    """Returns what it printed, which `progress` gets on the way too. `variables` are lines of YAML."""
    directory = Path(invocation.directory or os.getcwd())
    base = dict(invocation.environment or os.environ)
    if invocation.config_file:
        base["ANSIBLE_CONFIG"] = invocation.config_file
    attended = attended and (invocation.prompts or asks_for_passwords(base, directory))
    invocation = invocation if attended else invocation.unattended()
    with (
        tempfile.TemporaryDirectory(prefix="spraylens-") as folder,
        tempfile.TemporaryFile() as output,
        private_masters() as sockets,
    ):
        scratch = Path(folder)
        (scratch / "variables.yml").write_text("\n".join(variables) + "\n", encoding="utf-8")
        playbook = _place_playbook(name, directory / invocation.playbook if invocation.playbook else None, scratch)
        # The user's own variables come last, so that they win.
        arguments = [f"--extra-vars=@{scratch}/variables.yml", *invocation.arguments, f"--forks={forks}", playbook]
        program, environment = with_site(invocation.program, fetching_environment(base, directory, scratch, attended))
        adapted = json.dumps([invocation.keeper, not attended, reads_fact_cache])
        process = subprocess.Popen(
            [*program, *arguments],
            cwd=directory,
            env={**environment, SOCKETS_VARIABLE: sockets, OWN_PLAYBOOK_VARIABLE: adapted},
            stdin=None if attended or (os.isatty(0) and not in_background) else subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            # A process with no terminal cannot prompt, whatever ssh or a vault script would like.
            start_new_session=in_background,
        )

        def printed() -> str:
            size = min(os.fstat(output.fileno()).st_size, _MOST_OUTPUT)
            return os.pread(output.fileno(), size, 0).decode(errors="replace")

        deadline = time.monotonic() + _START_SECONDS + seconds
        try:
            while process.poll() is None and time.monotonic() < deadline:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(_PROGRESS_SECONDS)
                if progress:
                    progress(printed())
            late = process.poll() is None
        finally:
            _stop(process, whole_group=not attended)
        return printed() + "\nERROR! it did not finish in time, and was stopped\n" * late


def why_it_stopped(output: str) -> str | None:
    """None if it came to its recap without an error."""
    if error := _ERROR_LINE.search(output):
        place = _PLACE.search(output, error.end())
        said = "YAML parsing failed." if "unable to read either as JSON nor YAML" in error[1] else error[1]
        return f"Ansible stopped: {said}" + (
            f" It is in {place[1] or place[3]}:{place[2] or place[4]}" if place else ""
        )
    if "PLAY RECAP" in output:
        return None
    return "Ansible stopped: " + (output.strip().rpartition("\n")[2] or "it gave no reason")


def literal(text: str) -> str:
    """A YAML string that Ansible will not take for a template."""
    return "!unsafe " + json.dumps(text, ensure_ascii=False)


def _place_playbook(playbook: str, users_playbook: Path | None, scratch: Path) -> str:
    """Variables beside the user's playbook may say how to connect, and Ansible looks for them beside ours."""
    for name in ("group_vars", "host_vars"):
        if users_playbook and (users_playbook.parent / name).is_dir():
            (scratch / name).symlink_to(users_playbook.parent / name)
    (scratch / "tasks").symlink_to(COLLECTION / "playbooks" / "tasks")
    return str(shutil.copy(COLLECTION / "playbooks" / f"{playbook}.yml", scratch))


def _stop(process: subprocess.Popen[bytes], whole_group: bool) -> None:
    """Lets Ansible clean up, then ends what is left, such as the ssh to a hung node."""
    try:
        if process.poll() is None:
            process.send_signal(signal.SIGINT)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_STOP_SECONDS)
    finally:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if whole_group:
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()
