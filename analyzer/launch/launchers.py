"""Gets the recorder into ansible-playbook through whatever stands before it in the user's command."""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Mapping, Sequence

from ...plugins.plugin_utils.launch.record import describe_wrapper
from ..errors import InputError
from ..regexes import regex
from .handover import SITE_DIRECTORY, WRAPPER_VARIABLE

_PROGRAM = "ansible-playbook"
_SCRIPT_BYTES = 1 << 20
# Words of launchers that start the rest on this machine, as this user and from the same PATH.
_PLAIN_WORD = regex(r"(?:.*/)?(?:env|timeout|nice|nohup|time|stdbuf)|-.*|[\d.]+[smhd]?|(?!PATH=)\w+=.*", re.DOTALL)
_ENV_OPTIONS_WITH_A_VALUE = ("-u", "--unset", "-C", "--chdir")
_ENV_CLEARS = regex(r"-|-v?iv?|--ignore-environment|(?:-u|--unset=)?PYTHONPATH")
# pipx writes such a line.
_IGNORES_PYTHONPATH = regex(r"#! ?(\S*python[\d.]*) +(-\w*[EI]\w*) *\n")


def position_of_ansible(command: Sequence[str]) -> int | None:
    """None where a script or a shell's command line starts it."""
    return next(
        (at for at, word in enumerate(command) if re.fullmatch(rf"{_PROGRAM}[\w.-]*", os.path.basename(word))), None
    )


def require_ansible(command: Sequence[str]) -> None:
    if not any(_PROGRAM in word or _PROGRAM in _text_of(word) for word in command):
        raise InputError(f"the command must start {_PROGRAM}, as in: spraylens run -- {_PROGRAM} cluster.yml")


def with_recorder(
    command: Sequence[str], runs_dir: str, address: str, cluster: str, own_words: Sequence[str]
) -> tuple[list[str], dict[str, str]]:
    """The command and its environment. Ansible's process takes both added variables out again as it starts."""
    wrapper = json.dumps(
        [runs_dir, address, cluster, describe_wrapper(own_words, command, position_of_ansible(command))]
    )
    words = _through_env(_past_isolation(list(command)), wrapper)
    return words, {**os.environ, **_variables(os.environ, wrapper)}


def with_site(program: Sequence[str], environment: Mapping[str, str]) -> tuple[list[str], dict[str, str]]:
    """For a fetch or a check, whose Ansible imports sitecustomize.py too."""
    return _past_isolation(list(program)), {**environment, "PYTHONPATH": _variables(environment, "")["PYTHONPATH"]}


def network_launcher(command: Sequence[str]) -> list[str]:
    """The only launcher that a fetch repeats. Any other may take a lock, write a file or ask a question."""
    enters = len(command) > 4 and os.path.basename(command[0]) == "ip" and command[2] == "exec"
    return list(command[:4]) if enters else []


def _variables(environment: Mapping[str, str], wrapper: str) -> dict[str, str]:
    path = os.pathsep.join(filter(None, [SITE_DIRECTORY, environment.get("PYTHONPATH")]))
    return {"PYTHONPATH": path, WRAPPER_VARIABLE: wrapper}


def _past_isolation(command: list[str]) -> list[str]:
    at = position_of_ansible(command)
    if at is None or not all(map(_PLAIN_WORD.fullmatch, command[:at])):
        return command
    script = shutil.which(command[at])
    line = _IGNORES_PYTHONPATH.match(_text_of(script)) if script else None
    if not script or not line:
        return command
    return [*command[:at], *line.groups(), os.path.join(SITE_DIRECTORY, "sitecustomize.py"), script, *command[at + 1 :]]


def _through_env(command: list[str], wrapper: str) -> list[str]:
    """Repeats the variables after an `env` that would drop them."""
    start = next((at for at, word in enumerate(command) if os.path.basename(word) == "env"), None)
    if start is None or not all(map(_PLAIN_WORD.fullmatch, command[:start])):
        return command
    end, cleared, assigned = start + 1, False, {}
    while end < len(command):
        word = command[end]
        if word.startswith(("-S", "--split-string")):
            return command
        if word.startswith("-") or command[end - 1] in _ENV_OPTIONS_WITH_A_VALUE:
            cleared = cleared or _ENV_CLEARS.fullmatch(word) is not None
        elif "=" in word:
            name, _, value = word.partition("=")
            assigned[name] = value
        else:
            break
        end += 1
    if not cleared and "PYTHONPATH" not in assigned:
        return command
    return [*command[:end], *map("=".join, _variables(assigned, wrapper).items()), *command[end:]]


def _text_of(word: str) -> str:
    """Of the script that a word names, if it names one."""
    path = word if os.path.isfile(word) else shutil.which(word)
    try:
        with open(path or "", encoding="utf-8", errors="replace") as file:
            return file.read(_SCRIPT_BYTES)
    except OSError:
        return ""
