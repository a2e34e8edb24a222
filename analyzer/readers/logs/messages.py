"""Reads the level, timestamp and text of what a program wrote, in whichever format it used."""

from __future__ import annotations

from ...inputs.iso import ISO_TIMESTAMP
from ...model.run import Level
from ...regexes import regex
from .jsonlines import json_record
from .klog import parse_klog
from .records import LEVEL_WORDS, Format, Record
from .timestamps import NO_TIMESTAMP, iso_timestamp

_SLASHED = r"\d{4}/\d\d/\d\d \d\d:\d\d:\d\d(?:\.\d{1,9})?"
_WORD = r"(?i:debug|info|notice|warn|warning|error|crit|alert|emerg|fatal|panic)"
# Each pattern has a timestamp and a level, and ends where the text begins.
_LEVELLED = [
    (form, regex(pattern))
    for form, pattern in (
        (Format.LOGRUS, r'time="?(?P<time>\d[^"=]{18,40}?)"? level=(?P<level>\w{1,8}) '),
        (
            Format.ETCD,
            rf"(?P<time>{ISO_TIMESTAMP}) (?P<level>[CEWNIDT]) \| (?=etcd|raft|embed|wal|mvcc|pkg/|auth|snap)",
        ),
        (Format.OTHER, rf"(?P<time>{ISO_TIMESTAMP}) (?P<level>[CEWNIDT]) \| "),  # others that link etcd's logger
        (Format.ETCD, rf"raft(?P<time>{_SLASHED}) (?P<level>{_WORD}): "),
        (
            Format.OTHER,
            rf"(?P<time>{_SLASHED}|{ISO_TIMESTAMP})[ \t]\[?(?P<level>{_WORD})\b[\]:]?[ \t]?",
        ),  # nginx, Calico
        (Format.OTHER, rf"(?P<level>{_WORD}): (?P<time>{_SLASHED}) "),  # gRPC
        (Format.OTHER, r"(?P<level>DEBU|INFO|WARN|ERRO|FATA|PANI)\[(?P<time>[^\]]{4,40})\] "),  # logrus on a terminal
        (Format.OTHER, rf"(?P<time>)level=(?P<level>{_WORD}) "),
        (Format.OTHER, rf"(?P<time>)\[(?P<level>{_WORD})\] (?=plugin/|CoreDNS)"),
        (Format.OTHER, rf"(?P<time>{_SLASHED}) (?P<level>)"),  # Go's own logger
    )
]
_MAY_BE_LEVELLED = regex(r"time=|\d{4}|raft\d|level=|\[|[A-Za-z]{4,7}[:\[]")
_GO_DEATH = regex(
    r"panic: |fatal error: |runtime: out of memory|"
    r"(?:standard_init_linux\.go:\d+: )?exec (?:/\S+|user process).{0,40}: "
)
_BARE_ERROR = regex(r"(?:[\w.-]{1,40}: )?(?:(?i:error|fatal)\b|(?i:failed) to |unknown (?:shorthand )?flag: )")
_BARE_NOTICE = regex(r"Flag --\S+ has been deprecated")
_BARE_WARNING = regex(r"(?i:warn(?:ing)?):|\[WARN")
DUMP_START = regex(r"Usage:|Usage of |usage: |goroutine \d+ .{0,80}\[|Available Flags:")
_SYSTEMD_ERROR = regex(
    r"Failed |failed|Main process exited, code=(?!exited, status=0/)|timed out|too quickly|OOM killer|"
    r"[Cc]ontrol process exited|Refusing"
)
_KERNEL_ERROR = regex(
    r"(?i)out of memory|oom-kill|killed process|i/o error|fs error|segfault|blocked for more than|soft lockup|"
    r"kernel panic|\bBUG:|table full|table overflow|read-only|no space left"
)


def parse_message(text: str) -> Record | None:
    """None for text in no known format."""
    if klog := parse_klog(text):
        return Record(Format.KLOG, klog.level, klog.text, klog.timestamp)
    if text.startswith("{"):
        return json_record(text)
    if not _MAY_BE_LEVELLED.match(text):
        return None
    for form, pattern in _LEVELLED:
        if found := pattern.match(text):
            level = LEVEL_WORDS.get(found["level"].lower(), Level.UNMARKED)
            return Record(
                form, level, text[found.end() :], iso_timestamp(found["time"]) if found["time"] else NO_TIMESTAMP
            )
    return None


def bare_level(text: str) -> Level:
    if _GO_DEATH.match(text):
        return Level.FATAL
    if _BARE_ERROR.match(text):
        return Level.ERROR
    if _BARE_NOTICE.match(text):
        return Level.INFO
    return Level.WARNING if _BARE_WARNING.match(text) else Level.UNMARKED


def systemd_level(text: str) -> Level:
    return Level.ERROR if _SYSTEMD_ERROR.search(text) else Level.INFO


def kernel_level(text: str) -> Level:
    return Level.ERROR if _KERNEL_ERROR.search(text) else Level.INFO
