"""Runs spraylens and its peers on the same work, and prints the table of docs/performance.md."""

from __future__ import annotations

import importlib
import sys

from .figures import show

BENCHMARKS = (
    "recorder",
    "logs",
    "large_trace",
    "html_size",
    "watch",
    "startup",
    "commands",
    "redaction",
    "signatures",
    "fetch",
    "state",
)


def main() -> None:
    rows = []
    for name in BENCHMARKS:
        print(f"Measuring {name}", file=sys.stderr)
        rows += importlib.import_module(f".{name}", __package__).measure()
    show(rows)


if __name__ == "__main__":
    main()
