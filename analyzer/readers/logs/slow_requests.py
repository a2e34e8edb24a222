"""Reads the requests that kube-apiserver traced or audited as slow, with the time each spent in etcd."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ...durations import GO_DURATION, go_seconds
from ...model.run import SlowRequest
from ...regexes import regex

_HEADER = regex(r'(?:\S{1,200} )?"?Trace(?:\[\d+\]:)? "([^"]{1,300})"')
_TOTAL = regex(rf"\(total time: ({GO_DURATION})\)")
_URL = regex(r"url:([^\s,]{1,300})")
_NESTED_ETCD = regex(rf'\["[^"]{{0,80}}etcd3[^"]{{0,80}}".{{0,2000}}? ({GO_DURATION}) \(\d\d:')
_STORAGE_STEP = r'"?(?:Object stored in|Object deleted from|Listing from storage done)'
_NEW_STEP = regex(rf"---{_STORAGE_STEP}.{{0,200}}? ({GO_DURATION}) \(\d\d:")
_OLD_STEP = regex(rf"\] \[({GO_DURATION})\] {_STORAGE_STEP}")
_NOT_REQUESTS = ("Reflector", "DeltaFIFO")


def traced_request(text: str, file: str, line: int) -> SlowRequest | None:
    """`text` is a whole Trace block. The host and the time are filled in once the stream's are known."""
    header, _, steps = text.partition("\n")
    named, total = _HEADER.match(header), _TOTAL.search(header)
    if not named or not total or named[1].startswith(_NOT_REQUESTS):
        return None
    seconds = go_seconds(total[1])
    in_etcd: float | None = seconds
    if "etcd3" not in named[1]:
        spans = _NESTED_ETCD.findall(steps) or _NEW_STEP.findall(steps) or _OLD_STEP.findall(steps)
        in_etcd = min(seconds, sum(map(go_seconds, spans))) if spans else None
    url = _URL.search(header)
    return SlowRequest(None, f"{named[1]} {url[1]}" if url else named[1], seconds, in_etcd, None, file, line, text)


def audited_request(text: str, file: str, line: int) -> SlowRequest | None:
    request, took, times = text.rpartition(" took=")
    found = re.fullmatch(rf"(\d{{1,12}}ms)(?: etcd=({GO_DURATION}))?", times)
    if not took or not found:
        return None
    seconds = go_seconds(found[1])
    in_etcd = min(seconds, go_seconds(found[2])) if found[2] else None
    name = request.partition(" user=")[0].partition("?")[0]
    return SlowRequest(None, name, seconds, in_etcd, None, file, line, text)


def without_inner_traces(requests: Iterable[SlowRequest]) -> list[SlowRequest]:
    """Old API servers log a request's call to etcd as a trace of its own, just before the request's."""
    kept: list[SlowRequest] = []
    for request in requests:
        if kept and _is_inside(kept[-1], request):
            request.etcd_seconds = kept.pop().seconds
        kept.append(request)
    return kept


def _is_inside(inner: SlowRequest, outer: SlowRequest) -> bool:
    if "etcd3" not in inner.name or "etcd3" in outer.name or "etcd3" in outer.text or inner.seconds > outer.seconds:
        return False
    return inner.time is not None and outer.time is not None and 0 <= outer.time - inner.time < 0.1
