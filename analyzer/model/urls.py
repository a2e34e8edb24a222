"""Splits a stored URL. Any part of it may have been redacted or mistyped, which makes urlsplit raise."""

from __future__ import annotations

from typing import NamedTuple

from ..regexes import regex

_URL = regex(r"(?:(\w+)://)?(?:[^/?#]*@)?((?:\[([0-9A-Fa-f:.]+)\]|([^/?#:]*))(?::(\d{1,5})(?!\w))?[^/?#]*)([^?#]*)")


class Url(NamedTuple):
    scheme: str
    netloc: str  # without a login
    hostname: str
    port: int | None
    path: str


def split_url(text: str) -> Url:
    found = _URL.match(text)
    scheme, netloc, address, name, port, path = found.groups("") if found else [""] * 6
    return Url(scheme, netloc, (address or name).lower(), int(port) if port else None, path)
