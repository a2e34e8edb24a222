"""The cases and recordings as files in memory, so that tests can vary them."""

import json
import tarfile
from functools import cache
from pathlib import Path

from ansible_collections.spraylens.kubespray.analyzer.analyze import Options, analyze
from ansible_collections.spraylens.kubespray.analyzer.knowledge.signatures import SignatureSet, load_signatures
from ansible_collections.spraylens.kubespray.analyzer.readers.load import load_run

TESTS = Path(__file__).parents[1]
CASES = sorted(path.parent for path in TESTS.glob("cases/*/expected.json"))
RECORDINGS = sorted(path.parent for path in TESTS.glob("recordings/*/run.tar.gz"))
signatures = cache(load_signatures)


def files_of(recording):
    with tarfile.open(recording / "run.tar.gz") as archive:
        return {member.name: archive.extractfile(member).read().decode() for member in archive if member.isfile()}


def without_state(recording):
    """State can show the same fault, and tests/rules asks for that."""
    return {name: text for name, text in files_of(recording).items() if not name.endswith("state.jsonl")}


def written(files, directory):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)
    return directory


def console(directory, task, result, before=""):
    """A paste of one failed task."""
    path = directory / "console.log"
    path.write_text(f"{before}TASK [{task}] ****\nfatal: [a]: FAILED! => {json.dumps(result)}\n")
    return path


def report_on(*paths):
    return analyze(load_run([str(path) for path in paths]), Options(signatures=signatures()))


@cache
def report_on_recording(recording):
    return report_on(recording / "run.tar.gz")


def without_causes():
    return SignatureSet(each for each in signatures() if each.kind != "cause")
