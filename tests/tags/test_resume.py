"""The resume command after a failure at the control plane."""

import shutil

import pytest
from ansible_collections.spraylens.kubespray.analyzer.diagnosis import diagnose
from ansible_collections.spraylens.kubespray.analyzer.facts.extract import Extractor
from ansible_collections.spraylens.kubespray.analyzer.readers.load import load_run
from ansible_collections.spraylens.kubespray.analyzer.recovery.shorter import fix_of
from ansible_collections.spraylens.kubespray.analyzer.tags.outline import outline_of
from ansible_collections.spraylens.kubespray.plugins.plugin_utils.checkout.reader import Checkout

from tests.diagnosis.inputs import TESTS, signatures
from tests.recovery.runs import Trace
from tests.tags.site import INIT

PORT = (
    "error execution phase preflight: [preflight] Some fatal errors occurred:\n[ERROR Port-6443]: Port 6443 is in use"
)
FLAG = "error execution phase preflight: the kubelet is not healthy"
KUBELET = 'E0101 00:00:00.000000 1 run.go:72] "command failed" err="failed to parse kubelet flag: unknown flag: --old"'
DISK = "write /var/lib/x: no space left on device"


def recovery(checkout, said=PORT, skipped=("set_fact", "file"), edit=lambda: None, playbook="cluster.yml", **header):
    trace = Trace(playbook, cwd=str(checkout), **header)
    trace.events[0]["playbook"] = str(checkout / playbook)
    trace.events.append({"event": "checkout", "version": 1, "root": str(checkout)})
    own = {"file": "all.yml", "names": ["kubelet_custom_flags"], "lines": [1]}
    trace.events.append({"event": "settings", "version": 2, "layers": [own], "groups": {}})
    for step in outline_of(Checkout(checkout), ()):
        fails = step.play == "Control plane"
        trace.events.append({"event": "play", "t": len(trace.events), "name": step.play})
        at = len(trace.events)
        outcome = "failed" if fails else "skipped" if step.module in skipped else "ok"
        trace.task(f"{step.stage} : {INIT if fails else 'Work'}", said, **{outcome: "cp1"})
        file, _, line = step.place.partition(":")
        trace.events[at]["file"], trace.events[at + 1]["line"] = file, int(line)
        trace.events[-1]["t"] += 3
        if fails:
            break
    if FLAG in said:
        trace.log("cp1", "kubelet", KUBELET)
    edit()
    return trace.recovery(checkout.parent / "run")


def tags(found):
    return found["command"].partition(" --tags ")[2]


def test_what_finished_is_left_out_and_the_whole_playbook_stays_on_offer(checkout):
    found = recovery(checkout)
    assert tags(found) == "control-plane,apps,untagged"
    assert found["whole_command"] == found["command"].partition(" --tags ")[0]
    assert f"`{found['whole_command']}`" in found["alternatives"][-1]


@pytest.mark.parametrize(("skipped", "first"), [(("set_fact", "file"), "kubelet"), (("file",), "paths,kubelet")])
def test_the_stage_of_the_fix_is_run_with_the_facts_that_were_set(checkout, skipped, first):
    assert tags(recovery(checkout, FLAG, skipped)) == f"{first},control-plane,apps,untagged"


def test_a_node_that_is_reset_gets_its_static_pods_again(checkout):
    file = checkout / "roles/kubernetes/node/tasks/main.yml"
    file.write_text(file.read_text() + "- {import_tasks: pod.yml, tags: pod}\n")
    file.with_name("pod.yml").write_text("- copy: {dest: '{{ kube_manifest_dir }}/pod.yml'}\n")
    found = recovery(checkout, "[kubelet-start] Starting the kubelet\n" + FLAG)
    assert "kubeadm reset" in found["steps"][0]
    assert {"pod", "kubelet", "control-plane"} < {*tags(found).split(",")} and "node" not in tags(found)


def test_a_fix_that_touches_an_earlier_stage_takes_the_whole_playbook(checkout):
    (checkout / "roles/download/tasks/main.yml").write_text("- command: '{{ kubelet_flags }}'\n")
    assert tags(recovery(checkout, FLAG)) == ""


@pytest.mark.parametrize(
    "doubt",
    [
        {"said": "something new"},
        {"said": DISK},
        {"release": "2.99.0"},
        {"playbook": "mine/cluster.yml"},
        {"skip_tags": ["download"]},
        {"later_playbooks": ["mine.yml"]},
    ],
    ids=str,
)
def test_any_doubt_takes_the_whole_playbook(checkout, doubt):
    (checkout / "galaxy.yml").write_text(f"version: {doubt.get('release', '2.30.0')}\n")
    found = recovery(checkout, **doubt)
    assert (tags(found), found["whole_command"]) == ("", None)


def test_a_checkout_that_was_edited_since_takes_the_whole_playbook(checkout):
    file = checkout / "roles/download/tasks/main.yml"
    assert tags(recovery(checkout, edit=lambda: file.write_text("\n" + file.read_text()))) == ""


@pytest.mark.parametrize("is_here", [True, False])
def test_a_run_with_tags_gains_those_that_apply_the_fix(checkout, is_here):
    found = recovery(checkout, FLAG, edit=lambda: is_here or shutil.rmtree(checkout), tags=["control-plane"])
    assert tags(found) == "control-plane,kubelet"
    assert "gains the tags kubelet" in found["summary"]


def test_a_run_with_tags_gains_none_of_a_stage_after_the_failure(checkout):
    file = checkout / "roles/kubernetes-apps/tasks/main.yml"
    file.write_text(file.read_text() + "- {command: '{{ kubelet_flags }}', tags: late}\n")
    assert tags(recovery(checkout, FLAG, tags=["control-plane"])) == "control-plane,kubelet"


@pytest.mark.parametrize(("settings", "is_named"), [(["kubelet_image_gc_high_threshold"], False), ([], True)])
def test_a_pattern_in_a_step_stands_for_the_setting_behind_the_cause(settings, is_named):
    run = load_run([str(TESTS / "recordings" / "kubelet-bad-config" / "run.tar.gz")])
    analysis = diagnose(Extractor(run, signatures()))
    analysis.diagnosis.next_steps = ["Look in `kubelet_*`."]
    assert ("kubelet_download_url" in fix_of(run, analysis, settings, None).named) == is_named
