"""Turns a console's lines into events: banners, timestamps, results with the lines that belong to them, and so on."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from ...inputs.decoding import without_escapes
from ...regexes import regex
from .dialects import in_default_words
from .payload import Payload, unescape
from .prefixes import PROMPT, unprefixed
from .timestamps import ProfileTimestamp, parse_timestamp


class Kind(Enum):
    COMMAND = auto()  # the command line, or the version banner of -vv
    PLAY = auto()
    TASK = auto()
    TIMESTAMP = auto()
    RESULT = auto()
    RETRY = auto()
    IGNORING = auto()
    INCLUDED = auto()
    TASK_PATH = auto()
    MODULE_FILE = auto()
    EXCEPTION = auto()  # a traceback, printed before the result that it explains
    ERROR = auto()
    WARNING = auto()
    RECAP = auto()
    RECAP_ROW = auto()
    SLOWEST = auto()  # a row of profile_tasks' closing list
    ROUTINE = auto()  # understood, and of no use
    UNKNOWN = auto()


class Structured(NamedTuple):
    """What an event that came as JSON has in place of printed text. Its time is UTC."""

    payload: Payload
    item: str | None = None  # the label, if this is one item of a loop


@dataclass(slots=True)
class Event:
    kind: Kind
    line: int
    word: str = ""  # "fatal", "ok", "RUNNING HANDLER"
    name: str = ""  # of a play, task or host
    text: str = ""  # the rest of the line
    body: list[str] = field(default_factory=list)  # the lines after it that belong to it
    timestamp: ProfileTimestamp | None = None
    logged: float | None = None  # log_path's time, with the wall clock read as UTC
    process: str = ""
    structured: Structured | None = None

    @property
    def whole_text(self) -> str:
        return "\n".join([self.text, *self.body]).rstrip() if self.body else self.text


_COUNTER = r"(?:\d{1,9}/\d{1,9} )?"  # of the counter_enabled callback
_PATTERNS = [
    (kind, regex(pattern))
    for kind, pattern in (
        (
            Kind.RESULT,
            rf"(?P<word>ok|changed|skipping|fatal|failed): {_COUNTER}\[(?P<name>.{{1,300}}?)\]"
            r"(?P<text>$|:.*| +(?:=>|\(\w+=).*)",
        ),
        (Kind.TASK, rf"(?P<word>TASK|RUNNING HANDLER|NOTIFIED):? ?{_COUNTER}\[(?P<name>.*)"),
        (Kind.RETRY, r"FAILED - RETRYING: (?:\[(?P<name>.{1,300}?)\]: )?(?P<text>.*)"),
        (Kind.PLAY, r"PLAY \[(?P<name>.*)"),
        (Kind.RECAP, r"PLAY RECAP\b"),
        (Kind.IGNORING, r"(?:\.\.\.|…) ?ignoring"),
        (Kind.INCLUDED, r"included: (?P<name>\S+) for (?P<text>.*)"),
        (Kind.TASK_PATH, r"task path: (?P<text>.*)"),
        (Kind.MODULE_FILE, r"Using module file (?P<text>.*)"),
        (Kind.RECAP_ROW, r"(?P<name>\S{1,255}?)\s{0,255}: (?P<text>ok=\d.*)"),
        (
            Kind.RESULT,  # of an ad hoc command, and of the minimal and oneline callbacks
            r"(?P<name>\S{1,255}) \| (?P<word>SUCCESS|CHANGED|FAILED|UNREACHABLE|SKIPPED)!?"
            r"(?P<text>(?: =>| \| rc=|:).*|(?<=SKIPPED)$)",
        ),
        (
            Kind.RESULT,  # copied from somewhere after its start
            r"(?:\w{0,5}:? ?\[(?P<name>[^\]]{1,300})\]: )?(?P<word>FAILED|UNREACHABLE)!(?P<text> =>.*)",
        ),
        (Kind.EXCEPTION, r"An exception occurred during task execution\.(?:.{0,80}?The error was: )?(?P<text>.*)"),
        (Kind.EXCEPTION, r"The full traceback is:"),
        (Kind.ERROR, r"(?P<word>ERROR!|\[ERROR\]:|ERROR:(?= Ansible )|ansible-playbook: error:) ?(?P<text>.*)"),
        (Kind.WARNING, r"\[(?:DEPRECATION )?WARNING\]: ?(?P<text>.*)"),
        (Kind.COMMAND, r"(?P<word>ansible-playbook) (?:\[core )?(?P<text>\d+\.\d[\w.]*)\]?$"),
        (Kind.COMMAND, r"(?:.{0,120}?[$#%>+] )?(?:sudo )?(?:\S{0,120}/)?ansible-playbook (?P<text>[^\[].*)"),
        (Kind.COMMAND, r"(?P<word>PLAYBOOK): (?P<text>\S+)"),
        (
            Kind.ROUTINE,
            r"<\S{1,255}> |skipping: no hosts|={20}|META: |ASYNC (?:POLL|OK|FAILED) "
            r"|redirecting \(type|statically imported: |Using \S+ as config|No config file found|Skipping callback "
            r"|\d+ plays in |\w+ declined parsing |Parsed \S+ inventory|Loading (?:callback|collection) "
            r"|NOTIFIED HANDLER |Notification for handler |(?:TASKS|ROLES) RECAP|Playbook run took "
            r"|Read vars_file "
            r"|to retry, use: |Pausing for \d|\(ctrl\+C then |creating host via |(?:BECOME|SSH|Vault) password|```",
        ),
        (Kind.ROUTINE, r"(?P<word>--- before|DRY RUN|NO MORE HOSTS LEFT|Pipelining is enabled)"),
    )
]
_SLOWEST = regex(r" -+(?: \d+\.\d\ds)?$")
_STARS = regex(r"(?<=\]) \*{3,} \d")  # the timestamp callback ends a banner with the time
_STARTS_OUTPUT = regex(
    r"(?:TASK|PLAY|RUNNING HANDLER) \[|PLAY RECAP|NO MORE HOSTS|FAILED - RETRYING: |\.\.\.ignoring"
    r"|(?:fatal|failed|ok|changed|skipping): \["
)
_MAY_BE_GLUED = regex(rf"{_STARTS_OUTPUT.pattern}|\*\*\* ?[^*\s]| : ok=\d")
# Inside a result's strings these words follow a quote or `\n`, and so are left alone.
_GLUED = regex(
    rf"(?:(?<=[*}}.\])])|(?<=ignoring)) {{0,200}}(?={_STARTS_OUTPUT.pattern}|[A-Z][a-z]{{2,5}}day \d\d )"
    r"|(?<=\*\*\*) {0,200}(?=\w{3,12} \d\d \w+ \d{4} |={20}|[^*\s]{1,255} {1,60}: ok=\d|task path: |included: |ERROR! )"
    r"|(?<=ignored=\d) {1,200}(?=\S)"
)
_ESCAPED_OUTPUT = regex(r"\\n(?:\\u001b\[[\d;]+m)?(?:TASK \[|PLAY RECAP|fatal: \[)")
_AFTER_OTHER_TEXT = regex(
    r"(?<=[\s`])(?:(?:TASK|PLAY|RUNNING HANDLER) \[.{0,250}\] \*\*\*|PLAY RECAP \*|FAILED - RETRYING: |\.\.\.ignoring$"
    r"|fatal: \[.{1,100}\]: (?:FAILED|UNREACHABLE)!|(?:failed|ok|changed|skipping): \[[^\]]{1,100}\](?:$| =>| \(item=)"
    r"|\S{1,100} {1,60}: ok=\d|\S{1,100} \| (?:FAILED|UNREACHABLE)! =>|(?:FAILED|UNREACHABLE)! => \{)"
)
_SECTION = regex(r"(?:MODULE_)?(?:STDOUT|STDERR|MSG):$")
_MARKUP = " \t`*"


class _Extent(Enum):
    """How far the lines after an event belong to it."""

    NONE = auto()
    SECTIONS = auto()  # only if the debug callback's STDOUT:, STDERR: or MSG: comes next
    BRACES = auto()
    INDENT = auto()
    CLOSING_BRACE = auto()  # JSON that was wrapped, cut or edited
    PARAGRAPH = auto()
    NEXT_EVENT = auto()


_VALUES = (_Extent.BRACES, _Extent.INDENT)


def read_events(lines: Sequence[str]) -> list[Event]:
    return scan(unprefixed(in_default_words(lines)))


def scan(lines: Iterable[tuple[int, str, float | None, str]]) -> list[Event]:
    """Each line comes with its number, and the time and process that logged it."""
    scanner = _Scanner()
    for number, line, logged, process in lines:
        for piece in (line.rstrip(),) if scanner.in_value and line[:1] == " " else _pieces(line.rstrip()):
            if event := scanner.feed(piece, number):
                event.logged, event.process = logged, process
    return scanner.events


def _pieces(line: str) -> list[str]:
    """A paste may have lost its newlines, and a program that quotes the output spells them `\\n`."""
    text = line.lstrip(_MARKUP)
    is_result = text.startswith(("fatal: ", "failed: ", "ok: ", "changed: "))
    if "\\n" in line and not is_result and _ESCAPED_OUTPUT.search(line):
        return [piece.rstrip() for piece in without_escapes(unescape(line)).split("\n")]
    is_output = _STARTS_OUTPUT.match(text) or "*** " in text or text.startswith("}")
    return _GLUED.split(line) if is_output and _MAY_BE_GLUED.search(text, 1) else [line]


class _Scanner:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self._extent = _Extent.NONE
        self._indent = 0
        self._depth = 0
        self._after_recap = False

    @property
    def in_value(self) -> bool:
        return self._extent in _VALUES

    def feed(self, line: str, number: int) -> Event | None:
        """Returns the event that the line starts, if it starts one."""
        text = line.lstrip()
        if not text:
            if self._extent is _Extent.PARAGRAPH:
                self._extent = _Extent.SECTIONS
            elif self._extent in (_Extent.INDENT, _Extent.CLOSING_BRACE, _Extent.NEXT_EVENT):
                self.events[-1].body.append("")
            return None
        indent = len(line) - len(text)
        is_value = indent > self._indent and self._extent in _VALUES and text[-1] != "*"
        is_value = is_value or (self._extent is _Extent.BRACES and text[0] in '"}]')
        event = None if is_value else self._recognise(text, number)
        if event is None and self._belongs(text, indent):
            self.events[-1].body.append(line[min(indent, self._indent) :])
            return None
        event = event or Event(Kind.UNKNOWN, number, text=text)
        self.events.append(event)
        self._extent, self._indent, self._depth = _extent_of(event), indent, 1
        if event.kind in (Kind.RECAP, Kind.PLAY, Kind.TASK):
            self._after_recap = event.kind is Kind.RECAP
        self._after_recap |= event.kind is Kind.ROUTINE and text.startswith("=")  # the json callback has no recap
        return event

    def _belongs(self, text: str, indent: int) -> bool:
        if indent <= self._indent and text[0] not in "#+" and PROMPT.match(text):
            return False
        if self._extent is _Extent.SECTIONS and _SECTION.match(text):
            self._extent = _Extent.NEXT_EVENT
        elif self._extent is _Extent.CLOSING_BRACE and text.endswith("}"):
            self._extent = _Extent.SECTIONS
            return True
        elif self._extent is _Extent.BRACES:
            # Counted by line, since pastes lose their indentation.
            self._depth += text.endswith(("{", "[")) - text.startswith(("}", "]"))
            if self._depth <= 0:
                self._extent = _Extent.SECTIONS
            return True
        elif self._extent is _Extent.INDENT and indent <= self._indent:
            event = self.events[-1]
            if event.kind is not Kind.RESULT or any(event.body):
                return False
            self._extent = _Extent.NEXT_EVENT  # YAML that lost its indentation
        return self._extent not in (_Extent.NONE, _Extent.SECTIONS)

    def _recognise(self, text: str, number: int) -> Event | None:
        if "(" in text and ":" in text[-200:] and text[-1] in "*0123456789" and (timestamp := parse_timestamp(text)):
            return Event(Kind.TIMESTAMP, number, timestamp=timestamp)
        bare = text if text.startswith("```") and len(text) < 20 else text.lstrip(_MARKUP).rstrip("`")
        if event := self._match(bare.removeprefix("^C").lstrip(), number):
            return event
        # A sentence, or a prefix that is not known, may come before a line that only Ansible prints.
        found = _AFTER_OTHER_TEXT.search(bare, 0, 400) if self._extent not in _VALUES else None
        return self._match(bare[found.start() :], number) if found else None

    def _match(self, text: str, number: int) -> Event | None:
        for kind, pattern in _PATTERNS:
            if found := pattern.match(text):
                parts = found.groupdict("")
                event = Event(kind, number, parts.get("word", ""), parts.get("name", ""), parts.get("text", ""))
                if kind in (Kind.TASK, Kind.PLAY):
                    name = _STARS.split(event.name, 1)[0].partition("]` ")[0].rstrip(" *\\")
                    event.name = name.removesuffix(" [CHECK MODE]").removesuffix("]")
                return event
        if self._after_recap and len(text) < 1000 and (found := _SLOWEST.search(text)):
            return Event(Kind.SLOWEST, number, name=text[: found.start()])
        return None


def _extent_of(event: Event) -> _Extent:
    if event.kind in (Kind.RESULT, Kind.RETRY):
        return _extent_of_result(event.text)
    if event.kind is Kind.ERROR or (event.kind is Kind.EXCEPTION and not event.text) or event.word == "--- before":
        return _Extent.NEXT_EVENT
    if event.kind is Kind.WARNING:
        return _Extent.PARAGRAPH
    return _Extent.INDENT if event.word == "ansible-playbook" else _Extent.NONE


def _extent_of_result(text: str) -> _Extent:
    if text.endswith("{"):
        return _Extent.BRACES
    if text.endswith(("=>", "changed=true", "changed=false", "Result was:")):
        return _Extent.INDENT
    if text.startswith(" | rc=") and "| (stdout)" in text:
        return _Extent.NONE
    if not text or text.endswith(("}", "retries left).")):
        return _Extent.SECTIONS
    if "=> {" in text:
        return _Extent.CLOSING_BRACE
    return _Extent.SECTIONS if text.endswith(")") else _Extent.NEXT_EVENT
