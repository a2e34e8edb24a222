"""Every rule fires on a recording, on a case, or on real state with a record or two changed."""

from ansible_collections.spraylens.kubespray.analyzer.diagnosis import diagnose
from ansible_collections.spraylens.kubespray.analyzer.facts.extract import Extractor
from ansible_collections.spraylens.kubespray.analyzer.readers.load import load_run
from ansible_collections.spraylens.kubespray.analyzer.rules import RULES

from tests.diagnosis.inputs import CASES, RECORDINGS, signatures

from . import recorded
from .test_examples import RULES_WITH_AN_EXAMPLE


def test_every_rule_fires_on_real_output(fired, tmp_path):
    names = {each.name for each in RULES}
    assert len(names) == len(RULES) and names >= RULES_WITH_AN_EXAMPLE
    others = names - RULES_WITH_AN_EXAMPLE
    for name, changes in recorded.BEFORE_A_RUN:
        recorded.check_findings(recorded.before_an_install(tmp_path / "before" / name, *changes))
    for recording in recorded.WITH_A_CHECK:
        recorded.check_findings(recorded.saved_check(recording, tmp_path / "saved" / recording.name))
    runs = [recorded.kubelet_down(tmp_path / f"after{n}", *each[2]) for n, each in enumerate(recorded.FAULTS)]
    for path in (*CASES, *runs, *(each / "run.tar.gz" for each in RECORDINGS)):
        if others - fired:
            diagnose(Extractor(load_run([str(path)]), signatures()))
    assert sorted(others - fired) == []
