"""Decodes a printed result: JSON, YAML, the debug callback's sections, or what is left of any of them."""

from __future__ import annotations

import json
import re
from typing import Any

from ...regexes import regex

Payload = dict[str, Any]
UNPARSED = "_unparsed"  # the key for text that fitted no format

_DECODER = json.JSONDecoder(strict=False)
_SECTION = regex(r"^((?:MODULE_)?(?:STDOUT|STDERR|MSG)):$", re.MULTILINE)
_TEXT_KEYS = "msg|stderr|stdout|module_stderr|module_stdout|censored|start|end|delta"
_QUOTED_KEY = regex(rf"""u?["“']({_TEXT_KEYS}|rc|attempts|std(?:out|err)_lines)["”']: ?(?:u?(["“'\[])|(-?\d{{1,9}}))""")
# A quote ends a value only before the next key, because a paste may have lost the backslashes of inner quotes.
_VALUE_END = regex(r"""(?<!\\)["”'](?=,\s{0,40}u?["“']\w{1,40}["”']:|\s{0,40}\}\s{0,40}$)""")
_LIST_END = regex(r"""\](?=,\s{0,40}u?["“']\w{1,40}["”']:|\s{0,40}\})""")
_ESCAPE = regex(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "'": "'", "\\": "\\", "/": "/", " ": " ", "\n": ""}
_YAML_KEY = regex(r"( *)([A-Za-z_][\w.\[\]'-]{0,80}):(?: (.*))?$")
_YAML_WORDS: dict[str, str | bool] = {"true": True, "false": False, "null": "", "[]": "", "{}": ""}
_RESULT_KEYS = frozenset(
    f"{_TEXT_KEYS}|rc|attempts|cmd|changed|stderr_lines|stdout_lines|failed_when_result|assertion|evaluated_to|item"
    "|ansible_loop_var|unreachable|invocation|results|failures|exception|url|dest|elapsed|status|reason".split("|")
)


def decode(text: str) -> Payload:
    head, *sections = _SECTION.split(text.strip())
    payload = _from_json(head.strip()) if head.startswith("{") else _from_yaml(text.split("\n"), sections)
    for name, value in zip(sections[::2], sections[1::2], strict=True):
        payload[name.lower()] = value.strip("\n")
    return payload


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda found: _unescaped(found[1]), text) if "\\" in text else text


def _unescaped(escape: str) -> str:
    return chr(int(escape[1:], 16)) if len(escape) == 5 else _ESCAPED.get(escape, f"\\{escape}")


def _from_json(text: str) -> Payload:
    if not text.startswith("{\n"):
        if not text.endswith("}"):
            text = text.partition("\n\n")[0]  # it was cut, and what follows is someone's prose
        if "\\n" in text:
            text = text.replace("\n", "")  # its own newlines are still escaped, so a terminal added these
    for candidate in (text, text.replace("\n", "")):
        try:
            payload, _ = _DECODER.raw_decode(candidate)
        except (ValueError, RecursionError):
            continue
        return payload
    return _salvage(text)


def _salvage(text: str) -> Payload:
    """Takes the known values out of JSON that was cut or edited, or of a Python repr, and keeps the rest as it is."""
    payload: Payload = {}
    rest = []
    position = 0
    while found := _QUOTED_KEY.search(text, position):
        key, opening, number = found.groups()
        end = found.end()
        value: str | int = int(number or 0)
        if opening:
            closing = (_LIST_END if opening == "[" else _VALUE_END).search(text, end)
            value = unescape(text[end : closing.start() if closing else len(text)])
            end = closing.end() if closing else len(text)
        is_duplicate = key.endswith("_lines") and key.removesuffix("_lines") in payload
        if is_duplicate or not (key in payload or key.endswith("_lines")):
            rest.append(text[position : found.start()])
            payload.setdefault(key, value)
        else:
            rest.append(text[position:end])
        position = end
    rest.append(text[position:])
    payload[UNPARSED] = unescape(", ".join(part for piece in rest if (part := piece.strip(" ,\n{}"))))
    return payload


def _from_yaml(lines: list[str], sections: list[str]) -> Payload:
    """Reads the top level only, and without a YAML parser, so that a cut or flattened result still gives its text."""
    if sections:
        lines = lines[: next((at for at, line in enumerate(lines) if _SECTION.match(line)), len(lines))]
    first = lines[0].strip()
    payload: Payload = {}
    loose = [] if re.fullmatch(r"(?:changed=\w+)?", first) else [first]
    indent = next((len(line) - len(line.lstrip(" ")) for line in lines[1:] if line.strip()), 0)
    values: dict[str, list[str]] = {}
    current = loose
    for line in lines[1:]:
        found = _YAML_KEY.match(line)
        if found and len(found[1]) == indent and (indent or found[2] in _RESULT_KEYS) and found[2] not in values:
            current = values[found[2]] = [found[3] or ""]
        else:
            current.append(line)
    for key, value in values.items():
        payload[key] = _yaml_value(value[0].strip(), value[1:])
    if any(loose):
        payload[UNPARSED] = "\n".join(loose).strip()
    return payload


def _yaml_value(first: str, more: list[str]) -> str | int | bool:
    if not first or first[0] in "|>":
        margin = min((len(line) - len(line.lstrip(" ")) for line in more if line.strip()), default=0)
        return "\n".join(line[margin:] for line in more).strip("\n")
    text = "\n".join([first, *(line.strip() for line in more)]).strip()
    if first[0] == '"':
        return unescape(_unfolded(text[1:].removesuffix('"').replace("\\\n", "")))
    if first[0] == "'":
        return _unfolded(text[1:].removesuffix("'")).replace("''", "'")
    if re.fullmatch(r"-?\d{1,9}", text):
        return int(text)
    return _YAML_WORDS[text] if text in _YAML_WORDS else _unfolded(text)


def _unfolded(text: str) -> str:
    return "\n".join(paragraph.replace("\n", " ") for paragraph in text.split("\n\n"))
