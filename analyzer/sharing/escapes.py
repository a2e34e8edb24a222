"""How JSON, URLs, regular expressions and systemd spell the characters in and around a name."""

from __future__ import annotations

from ..regexes import regex

# Between the parts of a name or an address.
SEPARATOR = r"(?:[._-]|%2[DEde]|\\{1,4}(?:\.|x2d))"
# Any other escape ends in a letter or digit that is no part of the name after it, as in "\nnode1".
ESCAPE = regex(
    r"(\\(?:u[0-9a-fA-F]{4}|x(?!2d)[0-9a-fA-F]{2}|[nrtbf]|\\(?!\\{0,2}(?:\.|x2d)))|%(?:25)?(?!2[DEde])[0-7][0-9A-Fa-f])"
)


def plain_separator(separator: str) -> str:
    return separator if len(separator) == 1 else "-" if separator[-1] in "dD" else "."
