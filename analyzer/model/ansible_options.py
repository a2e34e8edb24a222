"""The options of ansible-playbook."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from ..regexes import regex

# Each entry lists one option's spellings. The first is the one passed on. A fetch reuses the first two kinds.
REUSED_VALUES = (
    ("--inventory", "-i", "--inventory-file"),
    ("--user", "-u"),
    ("--private-key", "--key-file"),
    ("--connection", "-c"),
    ("--timeout", "-T"),
    ("--ssh-common-args",),
    ("--ssh-extra-args",),
    ("--sftp-extra-args",),
    ("--scp-extra-args",),
    ("--become-method",),
    ("--become-user",),
    ("--connection-password-file", "--conn-pass-file"),
    ("--become-password-file", "--become-pass-file"),
    ("--vault-password-file", "--vault-pass-file"),
    ("--vault-id",),
    ("--extra-vars", "-e"),
    ("--forks", "-f"),
)
REUSED_SWITCHES = (
    ("--ask-pass", "-k"),
    ("--ask-become-pass", "-K"),
    ("--ask-vault-pass", "-J", "--ask-vault-password"),
)
OTHER_VALUES = (("--limit", "-l"), ("--tags", "-t"), ("--skip-tags",), ("--start-at-task",), ("--module-path", "-M"))
OTHER_SWITCHES = (("--become", "-b"), ("--verbose", "-v"), ("--check", "-C"), ("--diff", "-D"))
PIPE = regex(r"/(?:dev|proc/\w+)/fd/|/dev/stdin\b")
# The keys of a trace's `connect`.
RECORDED = {
    "connection": "--connection",
    "remote_user": "--user",
    "private_key_file": "--private-key",
    "timeout": "--timeout",
    "become_user": "--become-user",
    "become_method": "--become-method",
    "ssh_common_args": "--ssh-common-args",
    "ssh_extra_args": "--ssh-extra-args",
    "sftp_extra_args": "--sftp-extra-args",
    "scp_extra_args": "--scp-extra-args",
    "ask_pass": "--ask-pass",
    "become_ask_pass": "--ask-become-pass",
    "ask_vault_pass": "--ask-vault-pass",
    "connection_password_file": "--connection-password-file",
    "become_password_file": "--become-password-file",
    "vault_password_files": "--vault-password-file",
    "vault_ids": "--vault-id",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def parse_arguments(words: Sequence[str]) -> tuple[dict[str, Any], list[str]]:
    """Each option by its first spelling, and the other words.

    Ansible parses with argparse too, so `-bK`, `-iFILE` and shortened names mean the same here.
    """
    parser = _Parser(add_help=False)
    for names in REUSED_VALUES + OTHER_VALUES:
        parser.add_argument(*names, dest=names[0], action="append", default=[])
    for names in REUSED_SWITCHES + OTHER_SWITCHES:
        parser.add_argument(*names, dest=names[0], action="store_true")
    parsed, rest = parser.parse_known_args(words)
    return vars(parsed), rest
