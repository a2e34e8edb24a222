"""Splits a component's log into the lives of its process: each start, and how it ended."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import compress

from ..model.run import Level, LogStream
from ..regexes import regex
from .answers import Answers
from .phrasing import sounds_troubled
from .statements import calls_the_api

_START = regex(r"Start(?:ed|ing) ")
_STOP = regex(r"Stopping ")
_CRASH = regex(r"[Mm]ain process exited, code=(?!exited, status=0/)(?!killed, status=15/)")
_SIGNALLED = regex(r"[Ss]hutting down|[Rr]eceived (?:SIGTERM|signal|terminat)")
_DYING = regex(r"""^(?:Error: |error: |panic: |exec )|"command failed"|\[emerg\]""")
# How many records before an exit can hold its reason. Stack traces and shutdown chatter come between.
LAST_WORD_ROWS = 60
# systemd can log a start or an exit just ahead of the process's last line.
LATE_ROWS = 3


@dataclass(slots=True)
class Life:
    first_row: int
    last_row: int
    crashed: bool = False
    stopped: bool = False  # on request
    last_word: int | None = None  # the row that best explains the crash


def lives_of(stream: LogStream, known_to_crash: bool = False) -> list[Life]:
    """At least one life for a stream that has records."""
    marks = [_mark(message.text) if message.by_systemd else "" for message in stream.messages]
    rows = len(stream.message_ids)
    lives = [Life(0, rows - 1)]
    previous_mark, previous_row = "", -1
    for row in compress(range(rows), map(marks.__getitem__, stream.message_ids)):
        mark, life = marks[stream.message_ids[row]], lives[-1]
        # "Starting" and "Started" frame the start-up of one process.
        same_start = mark == "started" and previous_mark == "starting"
        if mark == "crash" and not life.stopped:
            if life.crashed:  # the excerpt lacks the start between two exits
                life.last_row = previous_row
                life = Life(previous_row + 1, rows - 1)
                lives.append(life)
            life.crashed = True
            life.last_word = _last_word(stream, life.first_row, row)
        elif mark == "stop":
            life.stopped = not life.crashed
        elif mark in ("starting", "started") and not same_start and row > life.first_row:
            life.last_row = row - 1
            lives.append(Life(row, rows - 1))
        previous_mark, previous_row = mark, row
    if not any(marks):
        _read_end_without_systemd(stream, lives[-1], known_to_crash)
    return lives


def _mark(text: str) -> str:
    if _CRASH.search(text):
        return "crash"
    if _START.match(text):
        return "started" if text.startswith("Started") else "starting"
    return "stop" if _STOP.match(text) else ""


def _last_word(stream: LogStream, first_row: int, exit_row: int) -> int | None:
    """The gravest of the process's closing lines; among equals, the last."""
    best_row, best_level, seen = None, Level.INFO, 0
    end = min(exit_row + LATE_ROWS, len(stream.message_ids) - 1)
    for row in range(end, first_row - 1, -1):
        message = stream.messages[stream.message_ids[row]]
        if message.by_systemd or message.level is Level.DEBUG:
            continue
        seen += 1
        if seen > LAST_WORD_ROWS:
            break
        # Only a fatal line still explains an exit from further back.
        near = seen <= LATE_ROWS or message.level is Level.FATAL
        level = Level.ERROR if message.level is Level.UNMARKED and seen == 1 else message.level
        if near and level > best_level and (level is not Level.WARNING or seen == 1):
            best_row, best_level = row, level
    return best_row


def _was_told_to_stop(stream: LogStream) -> bool:
    """A container that is killed logs errors as it shuts down. They are not why it was killed."""
    return any(_SIGNALLED.search(stream.messages[each].text) for each in stream.message_ids[-LAST_WORD_ROWS:])


def _read_end_without_systemd(stream: LogStream, life: Life, known_to_crash: bool) -> None:
    """A container's log, or a bare one, shows a crash only by how it ends."""
    row = _last_word(stream, life.first_row, life.last_row)
    if row is None and known_to_crash and calls_the_api(stream.messages[stream.message_ids[life.last_row]].text):
        row = life.last_row  # calico-node waits for the API at the level INFO, until its liveness probe ends it
    if row is None or Answers(stream).row_that_answers(row) is not None:
        return
    message = stream.messages[stream.message_ids[row]]
    dying = message.level is Level.FATAL or _DYING.search(message.text)
    # After a reboot an init container runs again too, and may print one line of success.
    complains = message.level >= Level.WARNING or sounds_troubled(message.text)
    only_words = stream.container_restart and len(stream.message_ids) <= LATE_ROWS and complains
    if dying or only_words or (known_to_crash and not _was_told_to_stop(stream)):
        life.crashed, life.last_word = True, row
