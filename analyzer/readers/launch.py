"""Reads how Ansible was started, from a trace's first line or from a command line at the top of a console."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

from ...plugins.module_utils.redaction.redactor import Redactor
from ...plugins.module_utils.redaction.rule import MARK
from ...plugins.plugin_utils.extra_vars import PLAIN_VALUE, argument_like, storable_argument, variables_of
from ..model.ansible_options import PIPE, RECORDED, parse_arguments
from ..model.launch import Launch, ShellWord, quoted
from ..model.run import Run
from ..regexes import regex
from ..wording import listed

_DEFAULTS = {("--connection", "ssh"), ("--become-method", "sudo"), ("--forks", "5")}
_SHORT = {"--inventory": "-i", "--extra-vars": "-e"}
_FOUND_ANYWAY = regex(r"/etc/ansible/ansible\.cfg|.*/\.ansible\.cfg")
# A console holds its values already, so there the redactor alone decides.
_TYPED_VALUE = regex(rf"\w+={PLAIN_VALUE}")
_NOT_AMONG_OPTIONS = ("--tags", "--skip-tags", "--limit", "--extra-vars", "--start-at-task", "--verbose")
_ASSIGNMENT = regex(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
# Sources that list the same hosts in any environment.
_STATIC_INVENTORY = regex(r".*,.*|.*\.(?:ini|toml)|(?:.*/)?(?:hosts|inventory)\.ya?ml")
_MOST_WITHHELD = 20


def recorded_launch(header: Mapping[str, Any]) -> Launch | None:
    if not header.get("playbook"):
        return None
    directory, around = str(header.get("cwd", "")), header.get("launch", {})
    first = around.get("playbook") or _from(directory, header["playbook"])
    launch = Launch(
        playbooks=[str(first), *_words(header, "later_playbooks")],
        tags=tuple(_words(header, "tags")),
        skip_tags=tuple(_words(header, "skip_tags")),
        limit=header.get("limit", ""),
        directory=directory,
        lists_extra_vars="extra_vars_given" in header,
    )
    if around:
        _add_surroundings(launch, around)
    else:
        _assume_surroundings(launch, header)
    connect = header.get("connect", {})
    _add(launch, "--inventory", [_from(directory, source) for source in header.get("inventory", ())])
    _add(launch, "--become", connect.get("become"))
    _add(launch, "--forks", header.get("forks"))
    for key, option in RECORDED.items():
        _add(launch, option, connect.get(key))
    launch.options += _words(around, "options")
    given = header.get("extra_vars_given", [f"@{path}" for path in header.get("extra_vars_files", ())])
    _add_extra_vars(launch, [f"@{_from(directory, each[1:])}" if each[:1] == "@" else each for each in given])
    if PIPE.search(launch.limit):
        launch.unknown = "the hosts that --limit read from a pipe"
    if len(launch.withheld) > _MOST_WITHHELD:
        launch.unknown = f"{len(launch.withheld)} values that may be secrets"
    return launch


def note_wrapper(run: Run, header: Mapping[str, Any]) -> None:
    """Only `spraylens run` records an exit, which is all that an older trace says of it."""
    if (launch := run.info.launch) and not launch.lists_environment:
        named = [f"--cluster={header['cluster']}"] if header.get("cluster") else []
        launch.wrapper = ["spraylens", "run", *named, "--"]


def note_extra_var_names(run: Run, names: Sequence[str]) -> None:
    """The oldest traces have only these names, which cover files and inline values alike."""
    if (launch := run.info.launch) and names and not launch.lists_extra_vars:
        launch.unknown = "the values of -e"


def note_next_playbook(run: Run, path: str) -> None:
    if launch := run.info.launch:
        launch.playbooks = launch.playbooks[1:] or [path]
        launch.first_task, launch.imports = len(run.tasks), ()


def typed_launch(words: Sequence[str]) -> Launch | None:
    """None unless each word is understood. They begin with ansible-playbook, or with sudo before it."""
    at = next(at for at, word in enumerate(words) if PurePosixPath(word).name == "ansible-playbook")
    try:
        given, playbooks = parse_arguments(words[at + 1 :])
    except ValueError:
        return None
    if len(playbooks) != 1 or not playbooks[0].endswith((".yml", ".yaml")) or playbooks[0].startswith("-"):
        return None
    launch = Launch(playbooks, tags=_split(given["--tags"]), skip_tags=_split(given["--skip-tags"]), pasted=True)
    launch.before, launch.program = list(words[:at]), [words[at]]
    launch.limit, launch.start_at_task = ("".join(given[option][-1:]) for option in ("--limit", "--start-at-task"))
    for option, value in given.items():
        if option not in _NOT_AMONG_OPTIONS:
            _add(launch, option, value)
    _add_extra_vars(launch, [storable_argument(argument, _TYPED_VALUE) for argument in given["--extra-vars"]])
    return launch


def _add_surroundings(launch: Launch, around: Mapping[str, Any]) -> None:
    launch.directory = str(around.get("directory", launch.directory))
    launch.program = _words(around, "program") or launch.program
    launch.wrapper, launch.imports = _words(around, "wrapper"), tuple(_words(around, "imports"))
    launch.script, launch.start_at_task = (str(around.get(key, "")) for key in ("script", "start_at_task"))
    launch.before, launch.launcher = (list(_launcher(launch, _words(around, key))) for key in ("before", "launcher"))
    for name, value in around.get("environment", {}).items():
        if not _ASSIGNMENT.fullmatch(f"{name}="):
            raise ValueError("a variable has no valid name")
        launch.environment.append(_assignment(launch, name, str(value), name))
    if around.get("set_apart"):
        launch.unknown = "the container or network namespace that it ran in"
    if any(word.startswith(("-C", "--chdir")) for word in launch.before):
        launch.unknown = "the directory that it was typed in"


def _assume_surroundings(launch: Launch, header: Mapping[str, Any]) -> None:
    """A trace of the first releases has neither the environment nor the launcher."""
    launch.lists_environment = False
    config, program = str(header.get("config", "")), str(header.get("executable", ""))
    if config and config != f"{launch.directory}/ansible.cfg" and not _FOUND_ANYWAY.fullmatch(config):
        launch.environment = [_assignment(launch, "ANSIBLE_CONFIG", config, "ANSIBLE_CONFIG")]
    if PurePosixPath(program).name.startswith("ansible-playbook"):
        launch.program = [program]
    if not all(map(_STATIC_INVENTORY.fullmatch, _words(header, "inventory"))):
        launch.unknown = "the environment, by which the inventory may choose a cluster"


def _launcher(launch: Launch, words: Sequence[str]) -> Iterator[str]:
    for word in words:
        if MARK in word and (found := _ASSIGNMENT.fullmatch(word)):
            # Under another name, since the shell may hold the very value that the launcher replaced.
            yield _assignment(launch, found[1], found[2], f"RESUME_{found[1]}")
            continue
        if MARK in word:
            launch.unknown = f"the arguments of {PurePosixPath(words[0]).name}"
        yield word


def _assignment(launch: Launch, name: str, value: str, variable: str) -> ShellWord:
    if MARK not in value:
        return ShellWord(f"{name}={quoted([value])}")
    launch.withheld[variable] = "its value in the run" if variable == name else f"the run's {name}"
    return ShellWord(f'{name}="${{{variable}:?}}"')


def _in_place_of(launch: Launch, stem: str, what: str, lead: str = "") -> ShellWord:
    """One variable for each argument, since Ansible reads each by itself."""
    names = (stem, *(f"{stem}_{number}" for number in range(2, len(launch.withheld) + 2)))
    variable = next(name for name in names if name not in launch.withheld)
    launch.withheld[variable] = what
    return ShellWord(f'{lead}"${{{variable}:?}}"')


def _add(launch: Launch, option: str, given: object) -> None:
    for value in filter(None, given if isinstance(given, list) else [given]):
        text, stem = str(value), option[2:].upper().replace("-", "_")
        if value is True:
            launch.options.append(option)
        elif PIPE.search(text):
            launch.options.append(
                _in_place_of(launch, stem, f"a file with what {option} read from a pipe", f"{option}=")
            )
        elif MARK in Redactor().redact(text):
            launch.options.append(_in_place_of(launch, stem, f"the run's {option}", f"{option}="))
        elif (option, text) not in _DEFAULTS:
            launch.options += [f"{option}={text}"] if text.startswith("-") else [_SHORT.get(option, option), text]


def _add_extra_vars(launch: Launch, arguments: Iterable[str]) -> None:
    for number, argument in enumerate(arguments, 1):
        variables = None if argument.startswith("@") else variables_of(argument)
        if argument.startswith("@") and MARK not in argument and not PIPE.search(argument):
            launch.options += ["-e", argument]
        elif variables is None:
            what = "@FILE, with what it read from a pipe" if PIPE.search(argument) else "as it was given"
            launch.options += ["-e", _in_place_of(launch, "EXTRA_VARS", f"the run's -e number {number}, {what}")]
        else:
            known = {name: value for name, value in variables.items() if MARK not in str(value)}
            launch.options += ["-e", argument_like(argument, known)] if known else []
            if names := [name for name in variables if name not in known]:
                form = "the JSON" if argument.startswith("{") else "the name=value pairs"
                what = f"{form} by which -e set {listed(names, len(names))}"
                launch.options += ["-e", _in_place_of(launch, "EXTRA_VARS", what)]


def _words(record: Mapping[str, Any], key: str) -> list[str]:
    return list(map(str, record.get(key, ())))


def _from(directory: str, path: str) -> str:
    inside = path.removeprefix(f"{directory}/") if directory else path
    return path if inside.startswith(("-", "~")) else inside


def _split(tags: Sequence[str]) -> tuple[str, ...]:
    return tuple(tag.strip() for each in tags for tag in each.split(","))
