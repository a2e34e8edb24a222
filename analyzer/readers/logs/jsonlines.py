"""Logs that are one JSON object a line: etcd's zap, Kubernetes' JSON format and the API server's audit log."""

from __future__ import annotations

import json
from typing import Any

from ...model.run import Level
from ...regexes import regex
from .records import LEVEL_WORDS, Format, Record
from .timestamps import NO_TIMESTAMP, Clock, Timestamp, checked, iso_timestamp

SLOW_AUDIT_SECONDS = 0.5  # the API server's own threshold for traces
_STREAMING = regex(r"[?&](?:watch|follow)=(?:true|1)|/(?:exec|attach|portforward|proxy)\b")
_CUT_PAIR = regex(r'(?<=[{,])"([\w-]{1,64})":"([^"\\]*(?:\\.[^"\\]*){0,500})"?')
_HEADER_KEYS = frozenset(("level", "ts", "time", "msg", "caller", "v"))
_DECODER = json.JSONDecoder(strict=False)

Fields = dict[str, Any]


def parse_object(text: str) -> Fields | None:
    try:
        fields = _DECODER.decode(text.removesuffix(","))
    except (ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None


def json_record(text: str, fields: Fields | None = None) -> Record | None:
    fields = fields or parse_object(text) or _cut_object(text)
    try:
        if "auditID" in fields and "verb" in fields:
            return _audit_record(fields)
        if isinstance(fields.get("msg"), str):
            if "level" in fields:
                return _zap_record(fields)
            if "ts" in fields:
                return _kubernetes_record(fields)
    except RecursionError:
        pass
    return None


def _cut_object(text: str) -> Fields:
    """The fields that are left of a line that a pager or the end of the file cut off."""
    return dict(_CUT_PAIR.findall(text[:4096])) if text.startswith('{"level":"') else {}


def _timestamp(value: object) -> Timestamp:
    if isinstance(value, str):
        return iso_timestamp(value)
    if isinstance(value, int | float) and 0 < value < 1e14:
        return checked(Clock.ZONED, value / 1000 if value > 1e11 else float(value))
    return NO_TIMESTAMP


def _pairs(fields: Fields, quote_all: bool) -> str:
    parts = []
    for key, value in fields.items():
        if key in _HEADER_KEYS:
            continue
        if not isinstance(value, str):
            value = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        elif quote_all or " " in value or not value:
            value = f'"{value}"'
        parts.append(f" {key}={value}")
    return "".join(parts)


def _zap_record(fields: Fields) -> Record:
    level = LEVEL_WORDS.get(str(fields["level"]).lower(), Level.UNMARKED)
    of_etcd = "caller" in fields and "etcd-client" not in str(fields.get("logger")) and "target" not in fields
    text = fields["msg"] + _pairs(fields, quote_all=False)
    return Record(
        Format.ETCD if of_etcd else Format.OTHER, level, text, _timestamp(fields.get("ts", fields.get("time")))
    )


def _kubernetes_record(fields: Fields) -> Record:
    """Written as klog's text would be, so that one pattern matches both. Only errors have no verbosity."""
    source = str(fields.get("caller", "")).rpartition("/")[2]
    pairs = _pairs(fields, quote_all=True)
    message = f'"{fields["msg"]}"{pairs}' if pairs else fields["msg"].rstrip("\n")
    level = Level.INFO if "v" in fields else Level.ERROR
    return Record(Format.KLOG, level, f"{source}] {message}" if source else message, _timestamp(fields["ts"]))


def _audit_record(fields: Fields) -> Record:
    def nested(outer: str, inner: str) -> Any:
        return fields[outer].get(inner) if isinstance(fields.get(outer), dict) else None

    received, ended = _timestamp(fields.get("requestReceivedTimestamp")), _timestamp(fields.get("stageTimestamp"))
    code, uri = nested("responseStatus", "code"), str(fields.get("requestURI", ""))
    text = f'{fields["verb"]} {uri} user="{nested("user", "username") or ""}"'
    if fields.get("stage") in ("RequestReceived", "ResponseStarted") and code not in (401, 403):
        return Record(Format.AUDIT, Level.DEBUG, f"{text} stage={fields['stage']}", ended)
    level = Level.INFO
    text += f" code={code}"
    if isinstance(code, int) and (code in (401, 403, 429) or code >= 500):
        level = Level.ERROR if code >= 500 else Level.WARNING
        for key in ("reason", "message"):
            if value := nested("responseStatus", key):
                text += f' {key}="{value}"'
    seconds = ended[1] - received[1]
    if seconds >= SLOW_AUDIT_SECONDS and fields["verb"] != "watch" and not _STREAMING.search(uri):
        level = max(level, Level.WARNING)
        text += f" took={seconds * 1000:.0f}ms"
        if etcd := nested("annotations", "apiserver.latency.k8s.io/etcd"):
            text += f" etcd={etcd}"
    return Record(Format.AUDIT, level, text, ended)
