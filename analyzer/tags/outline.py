"""Every task that a playbook may come to, in order, with its tags and the names that it reads and sets.

No condition is evaluated, and an include with a computed name stands for each file that fits: too much is safe here.
"""

from __future__ import annotations

import fnmatch
import os
import re
from collections.abc import Collection, Iterator, Mapping, Set
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from yaml import YAMLError

from ...plugins.plugin_utils.checkout.documents import compose, plain, strings_in
from ...plugins.plugin_utils.checkout.jinja import names_in
from ...plugins.plugin_utils.checkout.reader import Checkout
from ...plugins.plugin_utils.checkout.tasks import _KEYWORDS
from ..regexes import regex

SETS_FACTS = ("set_fact", "include_vars", "group_by")
ONLY_TELLS = ("assert", "fail", "debug")
_JINJA = regex(r"\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)
_NO_VARIABLE = regex(r"""'[^'{]*'|"[^"{]*"|\.\w+""")
_PLAIN_CONDITION = regex(r"""(\w+) == ['"]([\w-]+)['"]|not (\w+)""")
_DECIDES = regex(r"^(?:when$|loop$|with_)|include_(?:tasks|role)$")
_BARE = ("when", "failed_when", "changed_when", "until", "that", "hosts")
_SECTIONS = ("pre_tasks", "roles", "tasks", "post_tasks", "block", "rescue", "always")
_UNTAGGED = frozenset(["untagged"])
_MOST_STEPS = 20_000
Names = frozenset[str]
Values = frozenset[tuple[str, str]]


class Step(NamedTuple):
    """A task at one place of the playbook. On the way there, it holds what the task inherits."""

    number: int = 0
    play: str = ""
    stage: str = ""  # the role that the play lists
    place: str = ""  # file:line
    above: tuple[str, ...] = ()  # each include and file that leads to it, ending in its own file
    module: str = ""
    tags: Names = frozenset()
    gates: tuple[Names, ...] = ()  # the tags of each dynamic include above it, which must run too
    asks: Names = frozenset()  # what decides whether it runs, and so is read also where it is skipped
    reads: Names = frozenset()  # with those of its templates and handlers, and of the defaults of all these
    sets: Names = frozenset()
    supplies: Names = frozenset()  # the facts that it sets for its own file, whatever came before
    formula: str = ""  # the arguments by which a set_fact does
    requires: Values = frozenset()  # by its plainest conditions
    given: Values = frozenset()  # the switches that a role's entry turns on
    is_conditional: bool = False  # within its file
    templates: tuple[str, ...] = ()

    def is_ruled_out(self, known: Mapping[str, str | None]) -> bool:
        values = {**known, **dict(self.given)}
        return any(values.get(name) not in (None, value) for name, value in self.requires)

    def closed_way(self, tags: Set[str]) -> Names:
        """Empty if `--tags` with these runs it. Otherwise the tags of the first include, or its own, that stop it."""
        for own in (*self.gates, self.tags):
            if "always" not in own and tags.isdisjoint(own or _UNTAGGED):
                return own or _UNTAGGED
        return frozenset()


def is_cluster_yml(playbook: str, directory: str, root: str) -> bool:
    """The checkout's own, and none that imports it."""
    own = os.path.relpath(os.path.join(directory, playbook), root) in ("cluster.yml", "playbooks/cluster.yml")
    return own or playbook == "kubernetes_sigs.kubespray.cluster"


def outline_of(
    checkout: Checkout, systems: Collection[str | None], unused: Collection[tuple[str, str]] = ()
) -> list[Step]:
    """Of cluster.yml. Empty if a part of it is missing or does not parse.

    `systems` are the nodes' IDs in os-release, and `unused` the templates and names that are known not to count.
    """
    first = "cluster.yml" if "cluster.yml" in checkout.files else "playbooks/cluster.yml"
    try:
        steps = list(islice(_Walk(checkout, systems, unused).file(first, Step()), _MOST_STEPS))
    except (LookupError, YAMLError, ValueError, TypeError, AttributeError, RecursionError):
        return []
    return [step._replace(number=at) for at, step in enumerate(steps) if len(steps) < _MOST_STEPS]


class _Walk:
    def __init__(
        self, checkout: Checkout, systems: Collection[str | None], unused: Collection[tuple[str, str]]
    ) -> None:
        self._checkout, self._systems, self._unused = checkout, systems, unused
        self._roles = dict.fromkeys(_role_of(file) for file in checkout.files if file.startswith("roles/"))
        self._node, self._plain = cache(lambda file: compose(checkout.files[file])), cache(plain)
        self._under = cache(lambda folder: [file for file in checkout.files if file.startswith(folder)])
        self._read_in_file = cache(lambda file: self._reads(checkout.files[file], file))
        self._in_default = cache(lambda name: self._names([each.value for each in checkout.defaults.get(name, ())]))
        self._behind = cache(self._with_defaults)

    def file(self, file: str, outer: Step) -> Iterator[Step]:
        if file not in outer.above:
            inner = outer._replace(above=(*outer.above, outer.place, file), is_conditional=False)
            yield from self._items(self._node(file), inner)

    def _items(self, node: Any, outer: Step) -> Iterator[Step]:
        for item in node.value if node else ():
            parts = {key.value: value for key, value in item.value}
            sections = {key: parts.pop(key) for key in _SECTIONS if key in parts}
            entry = {key: self._plain(value) for key, value in parts.items()}
            step = self._within(entry, outer._replace(place=f"{outer.above[-1]}:{item.start_mark.line + 1}"))
            step = step._replace(play=entry.get("name", "")) if "hosts" in entry else step
            for key, section in sections.items():
                roles = (each for role in plain(section) for each in self._role(role, step)) if key == "roles" else None
                yield from roles or self._items(section, step)
            yield from () if sections else self._task(entry, step, outer)

    def _within(self, entry: Mapping[str, Any], outer: Step) -> Step:
        tags = {tag.strip() for each in strings_in(entry.get("tags")) for tag in each.split(",") if "{{" not in each}
        asks = self._reads({key: value for key, value in entry.items() if _DECIDES.search(key)})
        reads = self._reads({**entry, "name": None})
        step = outer._replace(tags=outer.tags | tags, asks=outer.asks | asks, reads=outer.reads | reads)
        conditions = filter(None, map(_PLAIN_CONDITION.fullmatch, strings_in(entry.get("when"))))
        requires = {(each[1] or each[3], each[2] or "false") for each in conditions}
        return step._replace(is_conditional=outer.is_conditional or bool(asks), requires=outer.requires | requires)

    def _role(self, entry: Any, outer: Step, name: str = "main") -> Iterator[Step]:
        entry = entry if isinstance(entry, dict) else {"role": entry}
        beside = os.path.dirname(_role_of(outer.above[-1]))
        outer = outer._replace(given=outer.given | {(key, value) for key, value in entry.items() if value == "true"})
        for role in _fitting(self._roles, called := entry.get("role") or entry["name"], "roles", beside):
            step = self._within(entry, outer._replace(stage=outer.stage or role.removeprefix("roles/")))
            if chosen_by := re.fullmatch(r"[\w/-]+/\{\{ (\w+) \}\}", called):
                step = step._replace(requires=step.requires | {(chosen_by[1], os.path.basename(role))})
            for meta in (file for file in self._under(f"{role}/meta/main.") if file not in step.above):
                for each in self._mapping(meta).get("dependencies") or ():
                    yield from self._role(each, step._replace(above=(*step.above, meta)))
            pattern = f"{role}/tasks/{_JINJA.sub('*', os.path.splitext(name)[0])}.y*ml"
            for file in fnmatch.filter(self._under(f"{role}/tasks/"), pattern):
                yield from self.file(file, step)

    def _task(self, entry: Mapping[str, Any], step: Step, outer: Step) -> Iterator[Step]:
        key = next((key for key in entry if key not in _KEYWORDS and not key.startswith("with_")), "")
        module, role = key.rpartition(".")[2], _role_of(step.above[-1])
        arguments = entry[key] if isinstance(entry[key], dict) else {"file": entry[key]}
        if module in ("include_tasks", "include_role"):  # its tags are its own, and not those of what it includes
            yield step._replace(module=module)
            step = step._replace(tags=outer.tags, gates=(*step.gates, step.tags))
            step = self._within(arguments.get("apply", {}), step)
        if module in ("include_role", "import_role"):
            yield from self._role(arguments["name"], step, arguments.get("tasks_from", "main"))
        elif module in ("include_tasks", "import_tasks", "import_playbook"):
            folders = os.path.dirname(step.above[-1]), f"{role}/tasks"
            for file in _fitting(self._checkout.files, arguments["file"], *folders):
                yield from self.file(file, step)
        else:
            yield self._with_files(entry, arguments, self._with_sets(entry, arguments, step._replace(module=module)))

    def _with_sets(self, entry: Mapping[str, Any], arguments: Mapping[str, Any], step: Step) -> Step:
        sets = supplies = frozenset([*strings_in(entry.get("register")), *self._facts(arguments, step)])
        if step.module == "set_fact" and re.search(r"hostvars|\+|combine|union", str(arguments)):
            supplies = frozenset()  # it may build on the earlier value
        elif step.module in SETS_FACTS and step.is_conditional:
            supplies &= {*re.findall(r"(\w+) is (?:not |un)defined", str(entry.get("when")))}
        formula = str(arguments) if supplies and step.module == "set_fact" else ""
        return step._replace(sets=sets, supplies=supplies, formula=formula)

    def _with_files(self, entry: Mapping[str, Any], arguments: Mapping[str, Any], step: Step) -> Step:
        if step.module in ONLY_TELLS:  # it changes nothing, and a default keeps it from breaking
            asks, reads = (each.difference(self._checkout.defaults) for each in (step.asks, step.reads))
            return step._replace(asks=asks, reads=reads)
        role, looks_up = _role_of(step.above[-1]), re.search(r"""template\\?['"],""", str(entry))
        source = "*" if looks_up else arguments.get("src", "*") if step.module == "template" else ""
        own = self._under(f"{role}/templates/") if source else []
        templates = tuple(fnmatch.filter(own, f"{role}/templates/{_JINJA.sub('*', source)}") or own)
        files = [*templates, *(self._under(f"{role}/handlers/") if "notify" in entry else ())]
        return step._replace(reads=step.reads.union(*map(self._read_in_file, files)), templates=templates)

    def _facts(self, arguments: Mapping[str, Any], step: Step) -> Collection[str]:
        if step.module == "include_vars":
            files = [file for file in self._under(f"{_role_of(step.above[-1])}/vars/") if "/vars/main" not in file]
            if "os_release" in step.reads and self._systems and all(self._systems):  # named for a distribution
                files = [file for file in files if any(f"/vars/{each}" in file for each in self._systems)]
            return [name for file in files for name in self._mapping(file)]
        named = {"set_fact": arguments.keys() - {"cacheable"}, "group_by": {str(arguments.get("key"))}}
        return {**named, "service_facts": {"services"}, "package_facts": {"packages"}}.get(step.module, ())

    def _mapping(self, file: str) -> Mapping[str, Any]:
        return (self._node(file) and self._plain(self._node(file))) or {}

    def _reads(self, value: Any, file: str = "") -> Names:
        names = (name for name in self._names(value) if (file, name) not in self._unused)
        return frozenset().union(*map(self._behind, names))

    def _names(self, value: Any) -> Names:
        """By the words of its expressions. Jinja's parser is slow, and needed only where a name is put together."""
        texts = [part for text in strings_in(value) for part in _JINJA.findall(text)]
        for each in (value, *value.values()) if isinstance(value, dict) else ():
            texts += strings_in([each.get(key) for key in _BARE]) if isinstance(each, dict) else ()
        text = " ".join(each if "vars" in each else _NO_VARIABLE.sub(" ", each) for each in texts)
        built = self._checkout.spelled_out(names_in(value)) if re.search(r"""\bvars["'\[]""", text) else ()
        return frozenset([*re.findall(r"\w+", text), *built])

    def _with_defaults(self, name: str) -> Names:
        found = new = frozenset([name])
        while new := frozenset().union(*map(self._in_default, new)) - found:
            found |= new
        return found


def _role_of(file: str) -> str:
    return re.sub(r"/(?:tasks|meta|handlers|defaults|vars|templates)/.*", "", file)


def _fitting(paths: Collection[str], name: str, *folders: str) -> list[str]:
    """From the first folder that has any."""
    for folder in folders:
        pattern = os.path.normpath(os.path.join(folder, _JINJA.sub("*", name)))
        if found := [pattern] if pattern in paths else fnmatch.filter(paths, pattern):
            return found
    raise LookupError(name)
