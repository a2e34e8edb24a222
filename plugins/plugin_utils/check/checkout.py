"""The kubespray that a run is going to use, and what it asks of the controller."""

from __future__ import annotations

import contextlib
import importlib.metadata
import importlib.util
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError
from ansible.parsing.utils.yaml import from_yaml

from ...module_utils.state.node import Record, record
from ..checkout.identity import text_of
from ..state.playbook import collection_directory

# Debian and others ship Ansible's collections without this package, and those are looked for one by one.
_NOT_A_LIBRARY = ("ansible", "ansible-core")


def missing_requirements(checkout: Path) -> Iterator[Record]:
    requirements = checkout / "requirements.txt"
    for name in re.findall(r"^[A-Za-z][\w.-]*(?=[ =<>~!\[][^;\n]*$|$)", text_of(requirements), re.MULTILINE):
        if name not in _NOT_A_LIBRARY and not _works(name):
            yield record("requirement", type="library", name=name, path=str(requirements))
    for name in _galaxy(checkout).get("dependencies") or ():
        if not collection_directory(name):
            yield record("requirement", type="collection", name=name, path=str(requirements))


def _works(library: str) -> bool:
    """It is installed, and where its module has the same name, that can be imported."""
    try:
        importlib.metadata.version(library)
        if library.isidentifier() and importlib.util.find_spec(library):
            importlib.import_module(library)
    except ImportError:  # also the lack of the package
        return False
    return True


def _galaxy(checkout: Path) -> dict[str, Any]:
    """ansible-galaxy installs a manifest in the place of galaxy.yml."""
    for name in ("galaxy.yml", "MANIFEST.json"):
        with contextlib.suppress(AnsibleError):
            if isinstance(found := from_yaml(text_of(checkout / name)), dict):
                return found.get("collection_info", found)
    return {}
