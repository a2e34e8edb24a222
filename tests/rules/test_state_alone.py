"""With the journals deleted, a fault that shows in the state is still named, and `check` gives it the same id."""

import pytest

from tests.diagnosis.inputs import RECORDINGS, report_on, report_on_recording, written

from .recorded import (
    BEFORE_A_RUN,
    EXPIRED,
    FAULTS,
    KUBELET_UP,
    SWAP,
    WITH_A_CHECK,
    before_an_install,
    check_findings,
    kubelet_down,
    saved_check,
    without_journals,
)

# Their state shows what is down, and only a journal says why.
ONLY_IN_A_JOURNAL = {
    "default-runtime-undefined",
    "dns-zone-server-by-name",
    "api-down-after-a-change",  # its state has the flag without the value
    "etcd-quorum-lost",
    "sandbox-image-missing",
    "etcd-member-lost-its-disk",
}


@pytest.mark.parametrize("recording", RECORDINGS, ids=lambda path: path.name)
def test_a_recording_keeps_its_category_without_its_journals(recording, tmp_path):
    before = report_on_recording(recording)["diagnosis"]
    report = report_on(written(without_journals(recording), tmp_path))
    after = report["diagnosis"]
    if recording.name in ONLY_IN_A_JOURNAL:
        assert after["category"] == before["category"] or after["confidence"] == "low"
    elif before["category"] == "etcd-slow":  # only etcd's log shows its stalls
        assert after["category"] == "none"
    elif recording.name == "two-faults":  # either may come first
        told = {each["kind"] for each in report["findings"] if each["severity"] == "error"}
        assert {after["category"], before["category"]} <= told
    else:
        assert after["category"] == before["category"]


@pytest.mark.parametrize("recording", WITH_A_CHECK, ids=lambda path: path.name)
def test_check_and_report_give_a_fault_the_same_id(recording, tmp_path):
    diagnosis = report_on(written(without_journals(recording), tmp_path / "run"))["diagnosis"]
    foreseen = [
        each
        for each in check_findings(saved_check(recording, tmp_path / "check"))
        if each.kind == diagnosis["category"]
    ]
    if not (foreseen and diagnosis["evidence"][0]["file"].endswith("state.jsonl")):
        pytest.skip("no fault shows in the state both before and after the run")
    assert diagnosis["signature"] in [each.signature for each in foreseen]


@pytest.mark.parametrize(("name", "confidence", "changes"), FAULTS, ids=[each[0] for each in FAULTS])
def test_a_fault_in_the_state_explains_the_component_that_is_down(name, confidence, changes, tmp_path):
    diagnosis = report_on(kubelet_down(tmp_path, *changes))["diagnosis"]
    assert (diagnosis["signature"], diagnosis["confidence"]) == (name, confidence)


@pytest.mark.parametrize(
    ("changes", "name"),
    [([], None), ([KUBELET_UP, SWAP], None), ([EXPIRED], "certificate-expired")],
    ids=["no fault", "what it breaks is running", "what it breaks is down only because the kubelet is"],
)
def test_a_fault_that_is_not_seen_to_do_harm_is_at_most_a_guess(changes, name, tmp_path):
    diagnosis = report_on(kubelet_down(tmp_path, *changes))["diagnosis"]
    assert (diagnosis["signature"], diagnosis["confidence"]) == (name, "low")


@pytest.mark.parametrize(("name", "changes"), BEFORE_A_RUN, ids=[each[0] for each in BEFORE_A_RUN])
def test_check_names_the_fault_before_the_run(name, changes, tmp_path):
    assert name in [each.signature for each in check_findings(before_an_install(tmp_path, *changes))]


def test_check_finds_none_of_them_on_the_unchanged_nodes(tmp_path):
    found = {each.signature for each in check_findings(before_an_install(tmp_path))}
    assert found.isdisjoint(name for name, _ in BEFORE_A_RUN)


@pytest.mark.parametrize(
    "withheld",
    [
        ("unknown_variable", {"name": "etcd_data_dir"}, {}),
        ("variable", {"name": "etcd_data_dir"}, {"value": "[redacted]"}),
    ],
)
def test_no_blocker_rests_on_a_variable_that_is_not_known(withheld, tmp_path):
    read_only = ("disk", {"mount_point": "/var"}, {"read_only": True})
    known = check_findings(before_an_install(tmp_path / "a", read_only))[0]
    (unknown,) = [
        each
        for each in check_findings(before_an_install(tmp_path / "b", read_only, withheld))
        if each.kind == known.kind
    ]
    assert (known.severity, unknown.severity) == ("error", "warning")
    assert "`etcd_data_dir` is not known" in unknown.summary
