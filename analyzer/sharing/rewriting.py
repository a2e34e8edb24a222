"""Passes a file's text through a cleaner, keeping every line at its number and JSON valid."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

from ...plugins.module_utils.redaction.names import is_harmless, names_a_secret
from ...plugins.module_utils.redaction.redactor import Redactor
from ...plugins.module_utils.redaction.rule import MARK
from ..regexes import regex
from .members import Member

Clean = Callable[[str], str]

_BLOCKS_AT_ONCE = 8
# The format's own words, which a host's name or a user's pattern must not change.
_FIXED_VALUES = frozenset({"format", "event", "kind", "outcome", "purpose", "state", "strategy"})
_FIXED_PAIRS = (("source", "vault"), ("source", "command-line"))
_KEYED_BY_NAME = frozenset({"hosts", "groups"})
# How to log in to the nodes is of no use to whoever gets the bundle.
_DROPPED_FROM_TRACE = "connect"
# journalctl -o json writes a message with control codes as its bytes, in which no pattern would find a secret.
_MESSAGE_AS_BYTES = regex(r'("MESSAGE" ?: ?)(\[[\d, ]+\])')


@dataclass(frozen=True, slots=True)
class Cleaner:
    """Redaction comes first: its patterns, a user's among them, are written for the real names."""

    redactor: Redactor
    anonymize: Clean = str

    def text(self, text: str) -> str:
        return self.anonymize(self.redactor.redact(text))

    def blocks(self, blocks: Iterable[str]) -> Iterator[str]:
        return map(self.anonymize, self.redactor.redact_blocks(_joined(blocks)))


def _joined(blocks: Iterable[str]) -> Iterator[str]:
    """The redactor searches each block's distinct lines, of which a long block has few more than a short one."""
    blocks = iter(blocks)
    while batch := list(islice(blocks, _BLOCKS_AT_ONCE)):
        yield "".join(batch)


def cleaned_text(member: Member, cleaner: Cleaner) -> Iterator[str]:
    clean = cleaner.text
    if member.kind in ("trace", "state"):
        clean_value = lru_cache(maxsize=4096)(clean)
        yield from (_json_text(line, clean_value, indent=None) + "\n" for line in member.source.lines())
    elif member.kind == "manifest":
        yield _json_text("".join(member.source.blocks()), clean, indent=1) + "\n"
    else:
        yield from cleaner.blocks(plain_blocks(member))


def plain_blocks(member: Member) -> Iterator[str]:
    for block in member.source.blocks() if member.text is None else [member.text]:
        yield _MESSAGE_AS_BYTES.sub(_as_string, block) if '"MESSAGE"' in block else block


def _as_string(found: re.Match[str]) -> str:
    try:
        return found[1] + json.dumps(bytes(json.loads(found[2])).decode(errors="replace"))
    except ValueError:
        return found[0]


def _json_text(text: str, clean: Clean, indent: int | None) -> str:
    try:
        value = json.loads(text)
        if isinstance(value, dict):
            value.pop(_DROPPED_FROM_TRACE, None)
        return json.dumps(_json_value(value, "", clean), indent=indent, separators=(",", ": " if indent else ":"))
    except (ValueError, RecursionError):
        return clean(text)  # a line that a kill cut short


def _is_a_secret_setting(fields: dict[str, Any]) -> bool:
    name, value = fields.get("name"), fields.get("value")
    return isinstance(name, str) and isinstance(value, str) and names_a_secret(name) and not is_harmless(name, value)


def _json_value(value: Any, key: str, clean: Clean) -> Any:
    if (key, value) in _FIXED_PAIRS:
        return value
    if isinstance(value, str):
        return value if key in _FIXED_VALUES and value.replace(" ", "").replace("-", "").isalpha() else clean(value)
    if isinstance(value, list):
        return [_json_value(item, "", clean) for item in value]
    if isinstance(value, dict) and key in _KEYED_BY_NAME:
        return {clean(name): _json_value(item, "", clean) for name, item in value.items()}
    if isinstance(value, dict):
        cleaned = {name: _json_value(item, name, clean) for name, item in value.items()}
        return {**cleaned, "value": MARK} if _is_a_secret_setting(value) else cleaned
    return value
