"""Turns a live run into a small fixture under tests/recordings, which the tests replay without root."""

from __future__ import annotations

import gzip
import io
import re
import tarfile
from pathlib import Path

from ansible_collections.spraylens.kubespray.plugins.module_utils.redaction.redactor import Redactor

from .commands import LabError
from .sandbox import REPOSITORY

RECORDINGS = REPOSITORY / "tests/recordings"
FLAG_LINE = re.compile(r"\] FLAG: (--[\w-]+)")


def run_archive(name: str) -> Path:
    return RECORDINGS / name / "run.tar.gz"


def console_file(name: str) -> Path:
    return RECORDINGS / name / "console.log.gz"


def remedied_archive(name: str) -> Path:
    return RECORDINGS / name / "remedied.tar.gz"


def check_archive(name: str) -> Path:
    return RECORDINGS / name / "check.tar.gz"


def save_recording(name: str, run: Path, console: Path, check: Path, remedied: Path | None = None) -> None:
    """The run directory was redacted as it was written. The console was not, and can show the certificate key."""
    text = _read(console)
    _pack(run, run_archive(name))
    console_file(name).write_bytes(gzip.compress(Redactor().redact(text).encode(), mtime=0))
    for directory, archive in ((check, check_archive(name)), (remedied, remedied_archive(name))):
        archive.unlink(missing_ok=True)
        if directory and directory.exists():
            _pack(directory, archive)


def _pack(run: Path, target: Path) -> None:
    files = {path: _read(path) for path in sorted(run.rglob("[!.]*")) if path.is_file()}
    target.parent.mkdir(parents=True, exist_ok=True)
    with gzip.GzipFile(target, "wb", mtime=0) as packed, tarfile.open(fileobj=packed, mode="w") as archive:
        for path, text in files.items():
            content = (trim_log(text) if path.suffix == ".log" else text).encode()
            member = tarfile.TarInfo(str(path.relative_to(run)))
            member.size, member.mtime = len(content), int(path.stat().st_mtime)
            archive.addfile(member, io.BytesIO(content))


def _read(path: Path) -> str:
    if str(REPOSITORY) in (text := path.read_text()):
        raise LabError(f"{path} names {REPOSITORY}; record with a spraylens that is installed elsewhere")
    return text


def trim_log(text: str) -> str:
    """Kubernetes programs list all their flags at each start. Keep one list, and every other line."""
    listed = set()
    kept = []
    for line in text.splitlines(keepends=True):
        flag = FLAG_LINE.search(line)
        if not flag or flag[1] not in listed:
            kept.append(line)
        if flag:
            listed.add(flag[1])
    return "".join(kept)
