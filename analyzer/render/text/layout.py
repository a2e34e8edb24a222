"""Wrapping, colour and tables for a terminal. All text passes through here, which makes control codes harmless."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TextIO

from ...regexes import regex
from ...terminal import printable

WIDTHS = range(60, 121)
STYLES = {"bold": "1", "dim": "2", "red": "1;31", "green": "1;32", "yellow": "1;33", "cyan": "36"}
# A command is one word, so that it can be copied whole, as a path or a URL can.
_WORD = regex(r"(?:`[^`]*`|\S)+")
_COMMAND = regex(r"`[^`]*`")


@dataclass(frozen=True)
class Terminal:
    width: int = 80
    colour: bool = False

    @classmethod
    def of(cls, stream: TextIO) -> Terminal:
        allowed, forced = not os.environ.get("NO_COLOR"), os.environ.get("FORCE_COLOR", "") not in ("", "0")
        if not stream.isatty():
            return cls(colour=allowed and forced)
        width = min(max(shutil.get_terminal_size().columns, WIDTHS[0]), WIDTHS[-1])
        return cls(width, allowed and (forced or os.environ.get("TERM") != "dumb"))

    def paint(self, text: str, style: str) -> str:
        """`text` must be printable already."""
        return f"\x1b[{STYLES[style]}m{text}\x1b[0m" if self.colour and text else text

    def heading(self, title: str) -> list[str]:
        return ["", self.paint(printable(title), "bold")]

    def wrap(self, text: str, indent: int, first: str = "") -> list[str]:
        """Lines indented by `indent`, the first of which has `first` in its margin, or else above it."""
        if len(first) >= indent > 0:
            return [first, *self.wrap(text, indent)]
        room = self.width - indent
        lines = [""]
        for word in _WORD.findall(printable(text)):
            pieces = (
                [word] if "`" in word or "/" in word else [word[at : at + room] for at in range(0, len(word), room)]
            )
            for piece in pieces:
                if lines[-1] and len(lines[-1]) + 1 + len(piece) > room:
                    lines.append("")
                lines[-1] += f" {piece}" if lines[-1] else piece
        return [f"{first if number == 0 else '':<{indent}}{line}" for number, line in enumerate(lines)]

    def rows(self, lines: Sequence[str]) -> int:
        """How many rows of the screen unpainted lines take: a long command runs over."""
        return sum(max(1, -(-len(line) // self.width)) for line in lines)

    def paint_commands(self, line: str) -> str:
        return _COMMAND.sub(lambda found: self.paint(found[0], "cyan"), line)

    def table(self, rows: Sequence[Sequence[object]], headers: Sequence[str], numbers: Sequence[int] = ()) -> list[str]:
        """`numbers` are the columns to align right."""
        from tabulate import tabulate

        cells = [[printable(str(cell)) for cell in row] for row in rows]
        alignment = ["right" if column in numbers else "left" for column in range(len(headers))]
        header, *body = tabulate(cells, headers, "plain", disable_numparse=True, colalign=alignment).splitlines()
        return [self.paint(f"  {header}", "dim"), *(f"  {line}".rstrip() for line in body)]
