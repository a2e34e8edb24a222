"""The lab's command line: python -m tests.lab --help."""

from __future__ import annotations

import argparse
import shutil
import signal
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from .cache import DEFAULT_CACHE, Cache
from .checking import SAVED, check_table
from .commands import LabError, announce
from .live import Lab, recorded_run, release_of, score
from .recordings import save_recording
from .sandbox import INTERRUPTS, require_root
from .scenarios import MAIN_RELEASE, MATRIX, SNAPSHOTS, Scenario, load_scenarios
from .snapshots import snapshot
from .supplies import build_supplies
from .table import VERDICTS, verdicts_page


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tests.lab", description="Run spraylens against injected faults.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--spraylens", default="spraylens", metavar="COMMAND", help="the spraylens under test")
    common.add_argument("--matrix", type=Path, default=MATRIX, metavar="DIR", help="where the scenarios are")
    common.add_argument("--cache", type=_absolute, default=DEFAULT_CACHE, metavar="DIR", help="default: %(default)s")
    common.add_argument("--output", type=_absolute, metavar="DIR", help="default: results in the cache")

    live = commands.add_parser("run", parents=[common], help="run scenarios and score their reports")
    live.add_argument("names", nargs="+", metavar="SCENARIO", help="a name, or all")
    live.add_argument(
        "--kubespray",
        type=_absolute,
        action="append",
        default=[],
        metavar="DIR",
        help="a checkout; one for each release",
    )
    live.add_argument("--default-timeouts", action="store_true", help="do not shorten kubespray's waits")
    live.add_argument("--hold", action="store_true", help="keep the nodes up after the run, until Ctrl-C")
    live.add_argument("--remedy", action="store_true", help="go on to follow the report, if the scenario has a remedy")
    live.add_argument("--whole", action="store_true", help="start from bare nodes, and run all of cluster.yml")
    live.add_argument("--check-only", action="store_true", help="score `spraylens check`, and run no playbook")
    live.set_defaults(command=run_scenarios)

    build = commands.add_parser("build", parents=[common], help="build snapshots ahead of the runs that need them")
    build.add_argument("names", nargs="+", choices=SNAPSHOTS[1:], metavar="SNAPSHOT", help="one of %(choices)s")
    build.add_argument("--kubespray", type=_absolute, required=True, metavar="DIR", help=f"v{MAIN_RELEASE}")
    build.set_defaults(command=build_snapshots)

    again = commands.add_parser("score", parents=[common], help="score the last live runs again, with a new report")
    again.add_argument("names", nargs="+", metavar="SCENARIO", help="a name, or all")
    again.set_defaults(command=score_scenarios)

    checks = commands.add_parser("checks", parents=[common], help="score the recorded checks with today's rules")
    checks.set_defaults(command=score_checks)

    record = commands.add_parser("record", parents=[common], help="keep the last live runs as the tests' recordings")
    record.add_argument("names", nargs="+", metavar="SCENARIO", help="a name, or all")
    record.set_defaults(command=record_scenarios)

    table = commands.add_parser("table", parents=[common], help="replay the recordings into tests/lab/verdicts.md")
    table.set_defaults(command=write_table)
    return parser.parse_args()


def run_scenarios(arguments: argparse.Namespace) -> int:
    scenarios = [each.as_a_whole_install() if arguments.whole else each for each in _chosen(arguments)]
    checkouts = {release_of(checkout): checkout for checkout in arguments.kubespray}
    for scenario in scenarios:
        if missing := scenario.releases_needed - checkouts.keys():
            raise LabError(f"{scenario.name} needs --kubespray with a checkout of v{min(missing)}")
    spraylens = _spraylens(arguments)
    require_root()
    cache = Cache(arguments.cache)
    supplies = build_supplies(cache, for_kubespray=any(scenario.releases_needed for scenario in scenarios))
    lab = Lab(cache, supplies, spraylens, checkouts, arguments.default_timeouts, arguments.hold, arguments.remedy)
    lab = replace(lab, check_only=arguments.check_only)
    announce(f"output goes to {_results(arguments)}")
    return _tally(scenarios, lab.run, _results(arguments))


def score_scenarios(arguments: argparse.Namespace) -> int:
    return _tally(_chosen(arguments), partial(score, _spraylens(arguments)), _results(arguments))


def score_checks(arguments: argparse.Namespace) -> int:
    scenarios = load_scenarios(arguments.matrix).values()
    print(check_table(scenarios, _spraylens(arguments)))
    return 0


def build_snapshots(arguments: argparse.Namespace) -> int:
    if release_of(arguments.kubespray) != MAIN_RELEASE:
        raise LabError(f"snapshots are built with a checkout of v{MAIN_RELEASE}")
    require_root()
    cache = Cache(arguments.cache)
    supplies = build_supplies(cache, for_kubespray=True)
    for name in arguments.names:
        print(snapshot(cache, supplies, arguments.kubespray, name))
    return 0


def record_scenarios(arguments: argparse.Namespace) -> int:
    for scenario in _chosen(arguments):
        output = _results(arguments) / scenario.name
        remedied = next(output.glob("remedy/runs/*"), None)
        save_recording(scenario.name, recorded_run(output), output / "console.log", output / SAVED, remedied)
    return 0


def write_table(arguments: argparse.Namespace) -> int:
    VERDICTS.write_text(verdicts_page(load_scenarios(arguments.matrix).values(), _spraylens(arguments)))
    return 0


def _tally(scenarios: list[Scenario], judge: Callable[[Scenario, Path], list[str]], results: Path) -> int:
    right = 0
    for scenario in scenarios:
        try:
            found = judge(scenario, results / scenario.name)
        except LabError as error:
            found = [str(error)]
        print(f"{scenario.name}: {'; '.join(found) or 'right'}", flush=True)
        right += not found
    print(f"{right} of {len(scenarios)} right")
    return 0 if right == len(scenarios) else 1


def _chosen(arguments: argparse.Namespace) -> list[Scenario]:
    scenarios = load_scenarios(arguments.matrix)
    if arguments.names == ["all"]:
        return list(scenarios.values())
    for name in arguments.names:
        if name not in scenarios:
            raise LabError(f"no scenario is called {name}; there are {', '.join(scenarios)}")
    return [scenarios[name] for name in arguments.names]


def _spraylens(arguments: argparse.Namespace) -> Path:
    command = shutil.which(arguments.spraylens) or shutil.which(arguments.spraylens, path=Path(sys.executable).parent)
    if not command:
        raise LabError(f"cannot find the command {arguments.spraylens}; install the project or pass --spraylens")
    return Path(command).absolute()


def _results(arguments: argparse.Namespace) -> Path:
    return arguments.output or arguments.cache / "results"


def _absolute(text: str) -> Path:
    return Path(text).resolve()


def main() -> int:
    arguments = parse_arguments()
    for interrupt in INTERRUPTS:
        signal.signal(interrupt, signal.default_int_handler)
    try:
        return arguments.command(arguments)
    except LabError as error:
        print(f"lab: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("lab: interrupted", file=sys.stderr)
        return 130


if __name__ == "__main__":
    sys.exit(main())
