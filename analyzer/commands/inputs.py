"""The arguments that say what to read, shared by the commands that read a run."""

from __future__ import annotations

import argparse
import re
import sys
from datetime import tzinfo
from functools import cache

from ...plugins.module_utils.redaction.redactor import Redactor
from ..errors import InputError
from ..inputs.sources import open_sources
from ..knowledge.known_issues import KnownIssues
from ..knowledge.signatures import SignatureSet, load_signatures
from ..model.components import UNKNOWN
from ..model.run import Run
from ..readers.installer import list_runs
from ..readers.load import load_run
from ..readers.logs.zones import parse_zone
from ..readers.options import EVERY, ReadOptions
from ..readers.sorting import sort_sources
from ..terminal import printable
from .latest import add_cluster_argument, chosen_run


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="a run id, a directory, an archive, log files, or - for standard input (default: the latest run)",
    )
    add_cluster_argument(parser)
    group = parser.add_argument_group("what saved logs do not say")
    group.add_argument(
        "--log-zone",
        action="append",
        default=[],
        type=_zone_argument,
        metavar="[HOST=]ZONE",
        help="the zone of timestamps that have none, such as Europe/Berlin or UTC-5 (repeatable)",
    )
    group.add_argument("--log-year", type=_year_argument, metavar="YEAR", help="the year in which yearless logs start")
    group.add_argument(
        "--log-host",
        action="append",
        default=[],
        type=_host_argument,
        metavar="[NAME=]HOST",
        help="the inventory host that wrote the logs; NAME is a file, or the name in its lines (repeatable)",
    )
    group.add_argument(
        "--pick-run",
        type=_pick_argument,
        metavar="N",
        help="which run of a file that holds several, from 1 (default: the last); `list` shows them",
    )


def load_from_arguments(args: argparse.Namespace) -> Run:
    args.paths = args.paths or [str(chosen_run(None, args.cluster))]
    if args.pick_run == "list":
        _list_runs(args.paths)
        raise SystemExit(0)
    options = ReadOptions(
        zones=dict(args.log_zone),
        year=args.log_year,
        hosts=dict(args.log_host),
        pick=args.pick_run,
        knows=_is_known_error,
        progress=_show_progress if sys.stderr.isatty() else None,
    )
    run = load_run(args.paths, options)
    hosts = {*run.hosts, *(stream.host for stream in run.streams)}
    for host in options.zones:
        if host != EVERY and host not in hosts:
            raise InputError(f"--log-zone names {host}, which is no host of this run or its logs")
    return run


def _is_known_error(line: str) -> bool:
    best = _built_in_signatures().match(UNKNOWN, line)[:1]
    return any(match.signature.kind == "cause" for match in best) or bool(_built_in_issues().match(UNKNOWN, line))


@cache
def _built_in_issues() -> KnownIssues:
    return KnownIssues().without_task


@cache
def _built_in_signatures() -> SignatureSet:
    return load_signatures()


def _show_progress(text: str) -> None:
    """Each report replaces the last, and an empty one clears the line."""
    print(f"\r\x1b[K{printable(text)}", end="", file=sys.stderr, flush=True)


def _list_runs(paths: list[str]) -> None:
    with open_sources(paths) as sources:
        outputs = sort_sources(sources).outputs
    if not outputs:
        raise InputError("--pick-run list: the input holds no saved installer output")
    for output in outputs:
        print(f"{printable(output.source.name)}:")
        for number, description in enumerate(list_runs(output.lines), 1):
            print(f"{number:4}  {printable(Redactor().redact(description))}")


def _zone_argument(text: str) -> tuple[str, tzinfo]:
    host, _, name = text.rpartition("=")
    zone = parse_zone(name)
    if zone is None:
        raise argparse.ArgumentTypeError(f"{name!r} is no time zone; write Europe/Berlin, UTC or UTC+05:30")
    return host or EVERY, zone


def _year_argument(text: str) -> int:
    if not re.fullmatch(r"20[0-9][0-9]", text):
        raise argparse.ArgumentTypeError(f"{text!r} is no year from 2000 to 2099")
    return int(text)


def _host_argument(text: str) -> tuple[str, str]:
    name, _, host = text.rpartition("=")
    if not host:
        raise argparse.ArgumentTypeError(f"{text!r} names no host")
    return name or EVERY, host


def _pick_argument(text: str) -> int | str:
    if text != "list" and not re.fullmatch(r"[1-9][0-9]{0,8}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is neither a number from 1 nor `list`")
    return text if text == "list" else int(text)
