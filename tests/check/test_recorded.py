"""The checks that the lab saved before its runs, judged by today's rules."""

import pytest
from ansible_collections.spraylens.kubespray.plugins.plugin_utils.check.checkout import missing_requirements

from tests.lab.checking import naming, other_blockers
from tests.lab.scenarios import load_scenarios
from tests.rules.recorded import WITH_A_CHECK, check_findings, saved_check

SCENARIOS = load_scenarios()
MISSED = {
    "package-missing",  # the check reads no package repository
    "sandbox-image-missing",  # only containerd's file names the image
    "plugin-image-missing",  # only a manifest names it
    "volume-never-detaches",  # the check reads no VolumeAttachment
    "resolved-stub-loops",  # the run chooses the kubelet's resolv.conf by the distribution
    "port-in-use",  # recorded as a whole install, in which the fault comes after the check
}


@pytest.mark.parametrize("recording", WITH_A_CHECK, ids=lambda path: path.name)
def test_the_scenarios_fault_is_named_and_nothing_else_blocks(recording, tmp_path):
    found = check_findings(saved_check(recording, tmp_path))
    report = {"findings": [{"severity": each.severity, "kind": each.kind, "summary": each.summary} for each in found]}
    assert other_blockers(SCENARIOS[recording.name], report) == []
    assert all(naming(SCENARIOS[recording.name], report)) == (recording.name not in MISSED)


def test_a_library_that_is_installed_but_cannot_be_imported_is_missing(tmp_path, monkeypatch):
    for name, text in (("sound_one", ""), ("broken_one", "import a_part_that_is_gone")):
        (tmp_path / f"{name}.py").write_text(text)
        (tmp_path / f"{name}-1.dist-info").mkdir()
        (tmp_path / f"{name}-1.dist-info/METADATA").write_text(f"Name: {name}\nVersion: 1\n")
    (tmp_path / "requirements.txt").write_text("sound_one==1\nbroken_one==1\nabsent_one\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert [each["name"] for each in missing_requirements(tmp_path)] == ["broken_one", "absent_one"]
