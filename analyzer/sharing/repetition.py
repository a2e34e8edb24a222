"""But for its times, a log repeats its lines, and new lines repeat old words. Each needs only one look."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import filterfalse

from ..regexes import regex

# A time less its hour: starting at a literal lets the engine skip ahead.
_MINUTES = regex(r"(:(?<=[ T]\d\d:)\d\d:\d\d(?:\.\d+)?)(?![\d:.])")
_MOST_REMEMBERED = 50_000
_LONGEST_REMEMBERED = 2000


class Unseen:
    """Lets through what it has not been given lately, in order."""

    def __init__(self) -> None:
        self._seen: set[str] = set()

    def lines(self, text: str) -> list[str]:
        return self._new(_MINUTES.sub(":00:00", text).split("\n"))

    def chunks(self, text: str) -> list[str]:
        """What stands between spaces and double quotes."""
        return self._new(text.replace('"', " ").split())

    def _new(self, texts: Iterable[str]) -> list[str]:
        if len(self._seen) > _MOST_REMEMBERED:
            self._seen.clear()
        new = list(dict.fromkeys(filterfalse(self._seen.__contains__, texts)))
        self._seen.update(text for text in new if len(text) <= _LONGEST_REMEMBERED)
        return new


def chunk_by_chunk(rewrite: Callable[[str], str]) -> Callable[[str], str]:
    """Makes a function for whole texts of one for what stands between spaces, double quotes and line ends."""
    rewrite_chunk = lru_cache(_MOST_REMEMBERED)(rewrite)

    def rewrite_stretch(text: str) -> str:
        chunks = text.replace('"', ' " ').replace("\n", " \n ").split(" ")
        return " ".join(map(rewrite_chunk, chunks)).replace(" \n ", "\n").replace(' " ', '"')

    remembering = lru_cache(_MOST_REMEMBERED)(rewrite_stretch)

    def rewrite_text(text: str) -> str:
        pieces = _MINUTES.split(text)
        pieces[::2] = [
            remembering(piece) if len(piece) <= _LONGEST_REMEMBERED else rewrite_stretch(piece) for piece in pieces[::2]
        ]
        return "".join(pieces)

    return rewrite_text
