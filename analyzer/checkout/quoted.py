"""Finds the line of a template or a default that writes what an error quotes: a flag, a key, a name or a file."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from ...plugins.plugin_utils.checkout.failure import files_of
from ...plugins.plugin_utils.checkout.reader import Checkout, kind_of
from ...plugins.plugin_utils.checkout.records import quotes
from ...plugins.plugin_utils.checkout.tasks import role_of
from ..model.components import component_of
from ..regexes import regex
from .failure import FailureText, base_name
from .terms import terms_of

MOST_TEMPLATES = 2
_MOST_HOLDERS = 6  # a word that more templates have does not point to one
_LARGEST_WRITTEN = 60_000  # larger ones are other projects' CRDs, which hold every word
_ACCOUNT = regex(r"system:serviceaccount:[\w-]+:([\w-]+)\\*\"? cannot ")
_BOUND = regex(r"roleRef:\n(?: +(?:apiGroup|kind):.*\n)* +name: (\S+)")
_ROLE = regex(r"^kind: (?:Cluster)?Role$", re.MULTILINE)


class TemplateLine(NamedTuple):
    file: str
    line: int | None
    word: str
    variables: tuple[str, ...]


def template_lines(checkout: Checkout, failure: FailureText) -> list[TemplateLine]:
    files = (*checkout.files_with("", "template"), *checkout.files_with("", "variables"))
    texts = {file: checkout.files[file] for file in files if len(checkout.files[file]) < _LARGEST_WRITTEN}
    if roles := _roles_of_the_account(failure, texts):
        return roles
    if not failure.may_be_kubesprays:
        return []
    near = _near(failure, texts)
    scores: dict[str, dict[str, float]] = {}
    for word in dict.fromkeys([*terms_of(failure.deciding), *filter(None, [failure.component])]):
        if word in checkout.defaults:  # the task's source tells of variables
            continue
        named = [file for file in _writers(checkout, word) if file in texts]
        holders = named or [file for file, text in texts.items() if word in text and quotes(_code(text), word)]
        if word == failure.component:  # the templates of its own pod or service
            holders = [file for file in holders if word in base_name(file) or f"- name: {word}\n" in texts[file]]
        is_telling = len(holders) <= _MOST_HOLDERS and not (word.isalpha() and word.islower())
        few = holders if is_telling else [file for file in holders if file in near]
        for file in few if len(few) <= _MOST_HOLDERS else ():
            weight = (0.5 if word == failure.component else 1) * (1 + bool(named)) / math.sqrt(len(holders))
            scores.setdefault(file, {})[word] = weight
    plain = set(re.findall(r"[a-z]{4,}", failure.deciding.lower()))

    def score(file: str) -> float:
        shared = sum(word in texts[file].lower() for word in plain) / (len(plain) + 1)
        return (sum(scores[file].values()) + shared) * (2 if file in near else 1)

    own = failure.source.templates if failure.source else ()
    best = sorted(scores, key=score, reverse=True)
    best = [file for file in best[:MOST_TEMPLATES] if score(file) >= max(1, score(best[0]) * 0.7) and file not in own]
    lines = (_line(checkout, file, max(reversed(scores[file]), key=scores[file].__getitem__)) for file in best)
    return [
        each._replace(word=f"The setup of {each.word}") if each.word == failure.component else each for each in lines
    ]


def _roles_of_the_account(failure: FailureText, texts: dict[str, str]) -> list[TemplateLine]:
    """The RBAC roles that are bound to a service account that was refused."""
    if not (account := _ACCOUNT.search(failure.deciding)):
        return []
    documents = [(file, each) for file, text in texts.items() if "rbac." in text for each in text.split("\n---")]
    subject = re.compile(rf"kind: ServiceAccount\s+name: {re.escape(account[1])}\s")
    bound = {
        (role_of(file), found[1]) for file, each in documents if subject.search(each) for found in _BOUND.finditer(each)
    }
    lines = [
        TemplateLine(
            file,
            texts[file].partition(each)[0].count("\n") + each[: kind.start()].count("\n") + 1,
            f"The role of {account[1]}",
            (),
        )
        for file, each in documents
        if (kind := _ROLE.search(each))
        and any(role_of(file) == role and f"name: {name}\n" in each for role, name in bound)
    ]
    return list({line.file: line for line in reversed(lines)}.values())[::-1][:MOST_TEMPLATES]


def _writers(checkout: Checkout, name: str) -> list[str]:
    """The templates that become a file of this name on a node."""
    if "." not in name:
        return []
    tasks = (task for task in checkout.tasks_with(name) if task.module == "template")
    by_dest = [file for task in tasks if base_name(task.argument("dest")) == name for file in files_of(checkout, task)]
    return by_dest or [file for file in checkout.files_with("", "template") if base_name(file) == name]


def _near(failure: FailureText, texts: dict[str, str]) -> set[str]:
    """The files of the failed task's role, and of the roles that install the component."""
    roles = {failure.role}
    if name := failure.component:
        named = [file for file in texts if name in file] or [file for file in texts if f"name: {name}" in texts[file]]
        files = component_of(name).files
        roles.update(map(role_of, [*named, *(file for file in texts if files and re.search(files, _as_written(file)))]))
    return {file for file in texts if role_of(file) in roles}


def _as_written(template: str) -> str:
    """kubeadm-config.v1beta4.yaml.j2 becomes kubeadm-config.yaml."""
    return re.sub(r"[.-]v\d\w*", "", base_name(template))


def _code(text: str) -> str:
    """Without comments and expressions."""
    return re.sub(r"(?m)^ *#.*|\{[{%].*?[}%]\}", "", text)


def _line(checkout: Checkout, file: str, word: str) -> TemplateLine:
    if kind_of(file) == "variables":
        line = next(at for at, text in enumerate(_code(checkout.files[file]).split("\n"), 1) if quotes(text, word))
        above = [
            each for found in checkout.defaults.values() for each in found if each.file == file and each.line <= line
        ]
        return TemplateLine(
            file, line, word, tuple(each.name for each in sorted(above, key=lambda each: each.line)[-1:])
        )
    rows = checkout.rows_of(file)
    at = next((at for at, row in enumerate(rows) if quotes(_code(row.text), word)), None)
    if at is None:
        return TemplateLine(file, None, word, ())
    # The value of a list's key, or of kubeadm's `- name: flag`, is on the next line.
    below = [
        row for row in rows[at + 1 : at + 2] if not rows[at].names and row.text.strip().startswith(("value:", "-"))
    ]
    names = [name for row in (rows[at], *below) for name in (*sorted(row.names), *sorted(row.guards))]
    settings = [name for name in dict.fromkeys(names) if name in checkout.defaults or name in checkout.sample]
    return TemplateLine(file, rows[at].line, word, tuple(settings[:4]))
