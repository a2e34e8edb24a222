"""Just enough of the configuration formats on a node, which may have neither PyYAML nor tomllib."""

import json
import re
from typing import Any, Dict, Iterator, List, Tuple

_ASSIGNMENT = re.compile(r"""^[ \t]*(?:export +)?(\w+)=("(?:\\.|[^"\\])*"|'[^']*'|.*)""", re.MULTILINE)
_YAML_KEY = re.compile(r"""("[^"]*"|[^\s"'#\[{][^:]*):(?: +|$)(.*)""")
_TOML_KEY = re.compile(r"""((?:[\w-]+\.)*)([\w-]+) *= *(.*)""")
_QUOTED = re.compile(r""""((?:\\.|[^"\\])*)"|'([^']*)'""")


def assignments(text: str) -> Dict[str, str]:
    """NAME=value lines, as in os-release and a unit's EnvironmentFile."""
    return {name: _unquoted(value.strip()) for name, value in _ASSIGNMENT.findall(text.replace("\\\n", ""))}


def toml_values(text: str) -> Iterator[Tuple[str, str, str]]:
    """Each section, key and value. A section's start has the key "", and a list is joined with commas."""
    section = ""
    for line in re.sub(r"(= *\[|,)[ \t]*\n\s*", r"\1", text).splitlines():
        line = line.strip()
        found = _TOML_KEY.match(line)
        if line.startswith("["):
            section = line.rpartition("]")[0].strip("[]")
            yield section, "", ""
        elif found:
            tables, key, value = found.groups()  # a.b = 1 sets b in the table a
            yield (
                f"{section}.{tables}".strip("."),
                key,
                ",".join(_strings(value)) if value.startswith("[") else _scalar(value),
            )


def read_yaml(text: str) -> Dict[str, Any]:
    """Block style or JSON. Scalars stay strings, and a scalar's further lines are passed over."""
    if text.lstrip().startswith("{"):
        return dict(json.loads(text))
    lines: List[Tuple[int, str]] = []
    for line in text.splitlines():
        content = line.strip()
        indent = len(line) - len(line.lstrip())
        while content == "-" or content.startswith("- "):
            lines.append((indent, "-"))
            rest = content[1:].lstrip()
            indent, content = indent + len(content) - len(rest), rest
        if content and content != "---" and not content.startswith("#"):
            lines.append((indent, content))
    value = _block(lines)
    return value if isinstance(value, dict) else {}


def _block(lines: List[Tuple[int, str]]) -> Any:
    if not lines:
        return None
    indent, first = lines[0]
    if first != "-" and not _YAML_KEY.match(first):
        return _inline(first)
    # A list may stand at the same depth as the key that it belongs to.
    starts = [i for i, (depth, text) in enumerate(lines) if depth <= indent and (text == "-") == (first == "-")]
    parts = [(lines[start][1], lines[start + 1 : end]) for start, end in zip(starts, [*starts[1:], len(lines)])]
    if first == "-":
        return [_block(body) for _, body in parts]
    pairs = [(_YAML_KEY.match(head), body) for head, body in parts]
    return {_unquoted(key.group(1)): _value(key.group(2), body) for key, body in pairs if key}


def _value(inline: str, body: List[Tuple[int, str]]) -> Any:
    return _inline(inline) if inline and not inline.startswith("#") else _block(body)


def _inline(text: str) -> Any:
    if text.startswith("["):
        return _strings(text) or [item.strip() for item in text.strip("[]").split(",") if item.strip()]
    return {} if text.startswith("{") else _scalar(text)


def _scalar(text: str) -> str:
    quoted = _QUOTED.match(text)
    return _unquoted(quoted.group() if quoted else text.partition(" #")[0].strip())


def _strings(text: str) -> List[str]:
    return [double or single for double, single in _QUOTED.findall(text)]


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text
