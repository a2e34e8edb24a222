"""What one printed result says: its host, loop item, outcome and error."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from ...model.run import Outcome, TaskError
from ...regexes import regex
from .events import Event
from .payload import UNPARSED, Payload, decode, unescape

_OUTCOMES = {
    "ok": Outcome.OK,
    "SUCCESS": Outcome.OK,
    "changed": Outcome.CHANGED,
    "CHANGED": Outcome.CHANGED,
    "skipping": Outcome.SKIPPED,
    "SKIPPED": Outcome.SKIPPED,
    "running": Outcome.RUNNING,
    "UNREACHABLE": Outcome.UNREACHABLE,
}
_ITEM = regex(r" +(?:=> )?\(\w+=")
_ITEM_END = regex(r"\) {1,2}=>(?= ?(?:\{|changed=|$))", re.MULTILINE)
_BEFORE_PAYLOAD = regex(r":? ?(?:(FAILED|UNREACHABLE)!?)? ?(?:=> ?)?")
_AD_HOC_OUTPUT = regex(r" \| rc=(-?\d{1,9}) (?:>>|\|)")
_ONE_LINE = regex(r" \(stdout\) ?(.*?)(?: ?\(stderr\) (.*))?$")
_SURROGATE = regex("[\ud800-\udfff]")
# Values that say why a module failed, where `msg` does not.
_EXPLAINING = ("assertion", "reason", "details", "error", "errors", "failures", "results", "response", "url", "content")
_DEEPEST = 6


@dataclass(slots=True)
class PrintedResult:
    host: str
    delegate: str | None
    outcome: Outcome
    item: str | None  # the label, if this is one item of a loop
    payload: Payload


def parse_result(event: Event) -> PrintedResult:
    host, delegate = split_host(event.name)
    outcome = _OUTCOMES.get(event.word, Outcome.FAILED)
    if event.structured:
        return PrintedResult(host, delegate, outcome, event.structured.item, event.structured.payload)
    text = event.whole_text
    item = None
    if found := _ITEM.match(text):
        end = _ITEM_END.search(text, found.end())
        item = text[found.end() : end.start()] if end else text[found.end() :].removesuffix(")")
        # A failure's text is kept even if the line was cut inside the label.
        text = text[end.end() :] if end else item if outcome is Outcome.FAILED else ""
    elif found := _AD_HOC_OUTPUT.match(text):
        return PrintedResult(host, delegate, outcome, None, _command_output(int(found[1]), text[found.end() :]))
    elif found := _BEFORE_PAYLOAD.match(text):
        outcome = Outcome.UNREACHABLE if found[1] == "UNREACHABLE" else outcome
        text = text[found.end() :]
    payload = decode(text) if text and outcome is not Outcome.SKIPPED else {}
    if outcome is Outcome.FAILED and payload.get("unreachable") is True:
        outcome = Outcome.UNREACHABLE
    return PrintedResult(host, delegate, outcome, item, payload)


def _command_output(rc: int, text: str) -> Payload:
    """The oneline callback names the streams. The minimal one joins them and the message without a space."""
    if found := _ONE_LINE.match(text):
        return {"rc": rc, "stdout": unescape(found[1]), "stderr": unescape(found[2] or "")}
    return {"rc": rc, "stdout": text.strip().removesuffix("non-zero return code") or text.strip()}


def split_host(label: str) -> tuple[str, str | None]:
    """`a -> b(192.0.2.1)` ran on b for a. A delegate that is still a template was never resolved."""
    host, _, delegate = label.partition(" -> ")
    return host.strip(), None if "{{" in delegate else delegate.partition("(")[0].strip() or None


def error_of(payload: Payload, event: Event, explanation: str = "") -> TaskError:
    """`explanation` is what Ansible printed before the result: a traceback, or the `[ERROR]:` text of 2.19."""
    payload = _with_failed_module(payload)
    message = [_text(payload.get("msg"))]
    for key in _EXPLAINING:
        value = _text(payload.get(key))
        if value and (key == "assertion" or value not in message[0]):
            message.append(f"{key}: {value}")
    if explanation and explanation.rpartition("ailed: ")[2].removeprefix("ansible.errors.") not in message[0]:
        message.append(explanation)
    message.append(_text(payload.get(UNPARSED)))
    exception = _text(payload.get("exception")).replace("(traceback unavailable)", "")
    rc = payload.get("rc")
    error = TaskError(
        message=_joined(message),
        stderr=_joined([_stream(payload, "stderr"), _text(payload.get("module_stderr")), exception]),
        stdout=_joined([_stream(payload, "stdout"), _text(payload.get("module_stdout"))]),
        rc=rc if type(rc) is int else None,
        censored="censored" in payload,
        line=event.line,
        url=_text(payload.get("url")),
        command=_text(payload.get("cmd")),
        attempt=attempts if type(attempts := payload.get("attempts")) is int else 1,
        printed=tuple(enumerate((event.text, *event.body), event.line)) if event.body else (),
    )
    if not (error.message or error.stderr or error.stdout):
        error.message = _joined([_text(payload.get("censored") or _without_noise(payload))])
    return error


def _with_failed_module(payload: Payload) -> Payload:
    """Gathering facts runs modules of its own, and nests the result of each that failed."""
    nested = payload.get("failed_modules")
    if isinstance(nested, str):  # YAML, of which only the top level was read
        inner = decode("\n" + nested.partition("\n")[2])
    else:
        inner = (
            next((each for each in nested.values() if isinstance(each, dict)), {}) if isinstance(nested, dict) else {}
        )
    return {**payload, **inner, "msg": [payload.get("msg"), inner.get("msg")]} if inner else payload


def _without_noise(payload: Payload) -> Payload:
    return {key: value for key, value in payload.items() if key not in ("changed", "invocation", UNPARSED)}


def _stream(payload: Payload, name: str) -> str:
    return _text(payload.get(name)) or _text(payload.get(f"{name}_lines")).replace("<omitted>", "")


def _joined(parts: list[str]) -> str:
    text = "\n".join(part.rstrip() for part in parts if part.strip()).replace("\r\n", "\n")
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _text(value: Any, depth: int = 0) -> str:
    if value is None or depth > _DEEPEST:
        return ""
    if isinstance(value, list):
        return "\n".join(text for entry in value if (text := _text(entry, depth + 1)))
    if not isinstance(value, dict):
        return str(value)
    if "ansible_loop_var" in value or "_ansible_item_result" in value:  # one of a loop's `results`
        failed = value.get("failed") or value.get("unreachable")
        return _text([value.get(key) for key in ("msg", "stderr", "stdout")], depth + 1) if failed else ""
    return "\n".join(f"{key}: {text}" for key, entry in value.items() if (text := _text(entry, depth + 1)))
