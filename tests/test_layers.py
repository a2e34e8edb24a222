"""Data flows one way. Each folder names what it may import, and no module imports itself through others."""

import ast
import gc
import sys
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import pytest
from ansible_collections.spraylens.kubespray.analyzer.regexes import regex

ROOT = Path(__file__).parent.parent
BASICS = {"errors", "terminal", "wording", "durations", "model", "plugins"}
MAY_IMPORT = {
    "errors": set(),
    "regexes": set(),
    "terminal": set(),
    "wording": set(),
    "durations": set(),
    "model": {"plugins"},
    "ansible_config": BASICS,
    "store": BASICS | {"ansible_config"},
    "pruning": BASICS | {"store", "readers"},
    "inputs": BASICS | {"store"},
    "readers": BASICS | {"store", "inputs"},
    "knowledge": {"errors", "wording", "model", "plugins"},
    "facts": {"wording", "model", "knowledge"},
    "rules": {"plugins", "durations", "wording", "model", "knowledge", "facts"},
    "diagnosis": {"wording", "model", "knowledge", "facts", "rules"},
    "checkout": {"plugins", "wording", "model", "knowledge", "facts", "diagnosis"},
    "tags": {"plugins", "model"},
    "recovery": {"plugins", "tags", "wording", "model", "knowledge", "facts", "diagnosis"},
    "advice": {"plugins", "wording", "model", "knowledge", "facts", "diagnosis", "recovery"},
    "timing": BASICS | {"knowledge"},
    "unchecked": {"wording", "model", "facts", "rules"},
    "check": {"advice", "recovery", "wording", "model", "knowledge", "facts", "rules", "unchecked"},
    "report": BASICS | {"tags", "check", "rules", "checkout", "knowledge", "facts", "diagnosis", "recovery", "timing"},
    "analyze": BASICS
    | {"check", "advice", "checkout", "knowledge", "facts", "diagnosis", "recovery", "timing", "report"},
    "render": {"terminal", "wording", "plugins", "report"},
    "sharing": BASICS | {"store", "inputs", "readers"},
    "launch": BASICS | {"ansible_config", "store"},
    "fetch": BASICS | {"ansible_config", "store", "readers", "launch"},
    "watch": BASICS
    | {"advice"}
    | {"store", "readers", "knowledge", "facts", "diagnosis", "timing", "report", "render", "launch", "fetch"},
}
MAY_IMPORT["commands"] = {"plugins", *MAY_IMPORT}
MAY_IMPORT["cli"] = BASICS | {"commands"}
MAY_IMPORT["__main__"] = {"cli"}
MODULES = {
    path.relative_to(ROOT).with_suffix("").parts: path
    for top in ("analyzer", "plugins")
    for path in (ROOT / top).rglob("*.py")
}


def imports_of(path):
    """Each imported name as a tuple, relative imports being resolved from the repository's root."""
    package = path.relative_to(ROOT).parent.parts
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            module = tuple(node.module.split(".")) if node.module else ()
            yield from ((*base, *module, alias.name) for alias in node.names)


@pytest.mark.parametrize("layer", sorted({name[1] for name in MODULES if name[0] == "analyzer"} - {"__init__"}))
def test_a_layer_imports_only_what_it_may(layer):
    imported = {
        name[1] if name[0] == "analyzer" else name[0]
        for module, path in MODULES.items()
        if module[:2] == ("analyzer", layer)
        for name in imports_of(path)
        if name[0] in ("analyzer", "plugins")
    }
    assert imported - {layer, "regexes"} <= MAY_IMPORT[layer]


def test_no_import_runs_in_a_circle():
    def module_of(name):
        return next((each for each in (name, name[:-1], (*name[:-1], "__init__")) if each in MODULES), None)

    graph = {module: set(map(module_of, imports_of(path))) - {None, module} for module, path in MODULES.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_plugins_import_only_ansible_and_the_standard_library():
    roots = {name[0] for module, path in MODULES.items() if module[0] == "plugins" for name in imports_of(path)}
    assert roots - sys.stdlib_module_names == {"ansible", "jinja2", "yaml", "plugins"}  # Ansible requires those two


def test_every_deferred_regular_expression_compiles():
    modules = [name for name, path in MODULES.items() if "regexes import" in path.read_text(encoding="utf-8")]
    for name in modules:
        import_module(".".join(["ansible_collections.spraylens.kubespray", *name]).removesuffix(".__init__"))
    deferred = [each for each in gc.get_objects() if type(each) is type(regex(""))]
    assert len(deferred) > len(modules) and all(each.groups >= 0 for each in deferred)
