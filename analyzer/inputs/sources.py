"""Walks the paths that the user gave, through directories and archives, to plain files of text."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, TextIO

from ..errors import InputError
from ..regexes import regex
from ..store import LOGS_NAME, resolve_run
from . import decoding
from .archives import MAX_UNPACKED_BYTES, Unpacker, packing_of, unsupported_packing
from .decoding import Place
from .margins import Margins, find_margins

STDIN_NAME = "stdin"
MAX_FILES = 100_000
_CONTROL_CODE = regex("[\x01-\x06\x0e-\x1a\x1c-\x1f]")  # not zeros, which a crash leaves in a text file


@dataclass
class Source:
    name: str  # relative to the run directory or archive, or the path as given
    path: Path  # where its plain bytes are
    location: str  # with the folders above it, which may name a host or a pod
    named: bool  # the user gave this very file
    modified: float

    @cached_property
    def size(self) -> int:
        return self.path.stat().st_size

    @cached_property
    def _first_bytes(self) -> bytes:
        with self.path.open("rb") as file:
            return file.read(4096)

    @cached_property
    def encoding(self) -> str:
        return decoding.encoding_of(self._first_bytes)

    @cached_property
    def _line_end(self) -> str:
        with decoding.open_text(self.path, self.encoding, "\n") as file:
            first_line = file.readline(decoding.BLOCK_BYTES)
        return "\r" if not first_line.endswith("\n") and "\r" in first_line[:-1] else "\n"

    @property
    def why_not_text(self) -> str | None:
        text = self._first_bytes.decode(self.encoding, "replace")
        is_binary = len(_CONTROL_CODE.findall(text)) > 4 + len(text) / 50
        return unsupported_packing(self._first_bytes) or ("is not text" if is_binary else None)

    @property
    def can_start_anywhere(self) -> bool:
        """Whether reading may begin at any line's first byte."""
        return self.encoding.startswith("utf-8") and self._line_end == "\n" and not self.margins.numbers

    @cached_property
    def margins(self) -> Margins:
        with self.open() as file:
            return find_margins(decoding.cleaned(file.read(1 << 17), self._line_end))

    def open(self) -> TextIO:
        return decoding.open_text(self.path, self.encoding, self._line_end)

    def blocks(self, start: int = 0, *, keep_timestamps: bool = True) -> Iterator[str]:
        """Whole lines, each with its newline, less colour codes and margins. `start` is in bytes."""
        return (block for _, block in self.placed_blocks(decoding.BLOCK_BYTES, start, keep_timestamps=keep_timestamps))

    def placed_blocks(
        self, size: int, start: int = 0, end: int | None = None, *, keep_timestamps: bool = True
    ) -> Iterator[tuple[Place, str]]:
        margins, first_line = self.margins.keeping_timestamps() if keep_timestamps else self.margins, 1
        with self.open() as file:
            file.seek(start)
            for place, text in decoding.read_blocks(file, self.name, size, end):
                block = margins.remove(decoding.cleaned(text, self._line_end), first_line)
                first_line += block.count("\n") if margins.numbers else 0
                yield place, block

    def block_at(self, file: TextIO, place: Place, first_line: int) -> str:
        """One of `placed_blocks` again."""
        file.seek(place.position)
        text = decoding.cleaned(file.read(place.characters), self._line_end)
        return self.margins.keeping_timestamps().remove(text, first_line)

    def lines(self, *, keep_timestamps: bool = True) -> Iterator[str]:
        """Every line of the file, without its newline."""
        for block in self.blocks(keep_timestamps=keep_timestamps):
            yield from block.split("\n")[:-1]


@contextmanager
def open_sources(paths: Sequence[str], notes: list[str] | None = None) -> Iterator[list[Source]]:
    """The files behind run ids, directories, archives, files and `-`; with no path, those of the latest run.

    They can be read until the block ends. What was passed over is added to `notes`.
    """
    with ExitStack() as cleanup:
        walker = _Walker(cleanup, [] if notes is None else notes)
        groups = [(given, walker.walk(given)) for given in dict.fromkeys(paths or [str(resolve_run(None))])]
        containers = [(given, sources) for given, sources in groups if not any(source.named for source in sources)]
        if len(containers) > 1:
            for given, sources in containers:
                for source in sources:
                    source.name = f"{given.rstrip('/')}/{source.name}"
        yield [source for _, sources in groups for source in sources]


class _Walker:
    def __init__(self, cleanup: ExitStack, notes: list[str]) -> None:
        self._cleanup = cleanup
        self._notes = notes
        self._files = 0

    @cached_property
    def _scratch(self) -> Path:
        return Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="spraylens-")))

    def walk(self, given: str) -> list[Source]:
        if given == "-":
            if sys.stdin is None or sys.stdin.isatty():
                raise InputError("`-` reads a log from standard input, but nothing is piped in")
            return self._named_file(STDIN_NAME, self._spool(sys.stdin.buffer, STDIN_NAME), STDIN_NAME)
        if not os.path.exists(given) and ("." in given or "/" in given):
            raise InputError(f"{given}: no such file or directory")
        path = Path(given) if os.path.exists(given) else resolve_run(given)
        if path.is_dir():
            return self._directory(path)
        if not path.is_file():  # a pipe, as from <(ssh node journalctl), can be read only once
            with path.open("rb") as pipe:
                return self._named_file(given, self._spool(pipe, given), given)
        return self._named_file(given, path, os.path.abspath(path))

    def _spool(self, stream: BinaryIO, name: str) -> Path:
        with tempfile.NamedTemporaryFile(dir=self._scratch, delete=False) as copy:
            while data := stream.read(1 << 20):
                copy.write(data)
                if copy.tell() > MAX_UNPACKED_BYTES:
                    raise InputError(f"{name}: more than {MAX_UNPACKED_BYTES >> 30} GB, which is the limit for a pipe")
        return Path(copy.name)

    def _named_file(self, name: str, path: Path, location: str) -> list[Source]:
        members = self._unpack(name, path)
        modified = path.stat().st_mtime
        if len(members) == 1 and not members[0][0]:
            return [Source(name, members[0][1], location, True, modified)]
        if not members:
            raise InputError(f"{name}: the archive holds no files")
        # An archive of a run directory names its files as the directory does.
        tops = {inner.partition("/")[0] + "/" for inner, _ in members}
        top = tops.pop() if len(tops) == 1 and tops != {f"{LOGS_NAME}/"} else ""
        return [Source(inner.removeprefix(top), plain, inner, False, modified) for inner, plain in members]

    def _directory(self, root: Path) -> list[Source]:
        sources = []
        for path in self._files_under(root):
            name = path.relative_to(root).as_posix()
            try:
                members = self._unpack(name, path)
            except PermissionError:
                self._notes.append(f"{name} could not be read: permission denied.")
                continue
            for inner, plain in members:
                suffix = f"/{inner}" if inner else ""
                location = os.path.abspath(path) + suffix
                sources.append(Source(name + suffix, plain, location, False, path.stat().st_mtime))
        if not sources:
            raise InputError(f"{root}: there are no files to read in this directory")
        return sources

    def _files_under(self, root: Path) -> Iterator[Path]:
        def note_unreadable(error: OSError) -> None:
            self._notes.append(f"{error.filename} could not be read: {error.strerror}.")

        def is_wanted(path: Path) -> bool:
            # /var/log/containers links to the files of /var/log/pods, which are read under their own names.
            if path.is_symlink():
                target = os.path.realpath(path)
                if target in followed or os.path.commonpath([target, top]) in (target, top):
                    return False
                followed.add(target)
            return not path.name.startswith(".") and path.suffix != ".tmp"

        top = os.path.realpath(root)
        followed: set[str] = set()
        for folder, folders, files in os.walk(root, onerror=note_unreadable, followlinks=True):
            folders[:] = [name for name in sorted(folders) if is_wanted(Path(folder, name))]
            paths = (Path(folder, name) for name in sorted(files))
            yield from (path for path in paths if is_wanted(path) and path.is_file())

    def _unpack(self, name: str, path: Path) -> list[tuple[str, Path]]:
        status = path.stat()
        self._files += 1
        if self._files > MAX_FILES:
            raise InputError(f"more than {MAX_FILES:,} files, which is the limit: name the run's own directory")
        with path.open("rb") as file:
            if packing_of(file.read(512)) is None:
                return [("", path)]
        members = Unpacker(name, status.st_size, self._scratch, self._notes).unpack(path)
        # macOS adds a hidden twin of each file to its archives.
        return [(inner, plain) for inner, plain in members if not inner.rpartition("/")[2].startswith(".")]
