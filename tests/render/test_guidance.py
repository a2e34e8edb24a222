"""Text, Markdown and JUnit say the same about what to change, how to resume and how the cluster is."""

import re
from html import unescape
from xml.etree import ElementTree

import pytest
from ansible_collections.spraylens.kubespray.analyzer.render import junit, markdown
from ansible_collections.spraylens.kubespray.analyzer.render.text import report as text

from tests.diagnosis.installs import BAD_FLAG, cluster, installed

from .made_runs import HOSTILE
from .reports import FAILED, ROOT, SLOW, spraylens
from .test_junit import problems_in, suite_of
from .test_markdown import GITHUB, tokens_of

RECORDINGS = ROOT / "tests" / "recordings"
COMMAND = "ansible-playbook -i 'inventory/my  prod/hosts.ini' -b cluster.yml " + "-e @vars/long.yml " * 6 + "-l 'a,b'"
SHOWN = {
    "text": text.render,
    "markdown": lambda report: unescape(GITHUB.render(markdown.render(report))),
    "junit": lambda report: ElementTree.fromstring(junit.render(report)).find(".//failure").text,
}


def with_guidance(report, words=""):
    diagnosis = {
        "settings": [{"summary": f"`kubelet_custom_flags` in group_vars/k8s.yml:212{words}"}],
        "known_issue": {
            "summary": f"A template is broken.{words}",
            "affects": "2.27.0",
            "fixed_in": "2.27.1",
            "url": "https://example.test/issues/1",
            "workaround": "Set-it-aside.",
        },
        "later_changes": [
            {"commit": "0123abcd" * 5, "subject": f"Mend-the-task{words}", "release": None, "reason": "a tie"}
        ],
    }
    recovery = {
        "summary": f"It stopped early.{words}",
        "hosts": {"done": ["gone-well"], "failed": ["node1"], "not_started": [], "cordoned": ["held-back"]},
        "rerun": "clean-first",
        "steps": [f"Clear-the-way-{number}." for number in range(30)],
        "alternatives": [f"If-all-else-fails.{words}"],
        "command": COMMAND + words,
    }
    return {**report, "diagnosis": {**report["diagnosis"], **diagnosis}, "recovery": recovery}


@pytest.mark.parametrize("form", SHOWN)
def test_every_step_is_kept_in_order_and_the_command_can_be_copied(form, failed_report):
    shown = SHOWN[form](with_guidance(failed_report))
    in_order = ["group_vars/k8s.yml:212", "2.27.1", "Set-it-aside", "Mend-the-task", "gone-well", "held-back"]
    in_order += [*(f"Clear-the-way-{number}." for number in range(30)), f"{COMMAND}\n", "If-all-else", "unknown flag"]
    places = [shown.index(each) for each in in_order]
    assert places == sorted(places)


def test_every_fault_is_fixed_before_a_reset_and_a_last_resort_has_no_number(failed_report):
    report = with_guidance(failed_report)
    report["diagnosis"]["next_steps"] = ["Fix-the-first.", "DESTROYS DATA: Wipe-it."]
    second = {"severity": "error", "summary": "Another.", "next_steps": ["Fix-the-second."], "seconds": None}
    report["findings"] = [{"kind": "dns", "role": None, "hosts": ["b"], "evidence": [], **second}]
    report["recovery"]["steps"] = ["DESTROYS DATA: Reset-the-node."]
    shown = text.render(report)
    assert re.findall(r"\d\. (?:DESTROYS DATA: )?([\w-]+)", shown)[:4] == [
        "Fix-the-first", "Fix-the-second", "Reset-the-node", "Resume",
    ]  # fmt: skip
    assert re.search(r"- +DESTROYS DATA: Wipe-it", shown)


def test_hostile_guidance_stays_text(failed_report):
    report = with_guidance(failed_report, HOSTILE)
    assert not {each.type for each in tokens_of(markdown.render(report))} & {"html_block", "html_inline", "image"}
    for shown in SHOWN.values():
        assert not set(shown(report)) & set("\x1b\x07\x9b\u202e")


@pytest.mark.parametrize("run", [FAILED, RECORDINGS / "etcd-peers-firewalled", RECORDINGS / "download-missing"])
def test_a_failure_is_brief_and_its_timing_waits_behind_a_flag(run):
    brief, full = spraylens("report", run), spraylens("report", run, "-v")
    assert len(brief.splitlines()) <= 45
    for detail in ("Roles by wall time", "Where the time went", "Failed tasks", "at stake"):
        assert detail in full and detail not in brief


def test_a_second_fault_is_in_the_brief_report():
    assert "Also      The kubelet on node3" in spraylens("report", RECORDINGS / "two-faults")


def test_a_healthy_reset_has_no_failed_tasks_and_is_not_slow():
    assert "Failed tasks" not in spraylens("report", RECORDINGS / "healthy", "-v")
    assert "SLOW" not in spraylens("report", RECORDINGS / "reset", "--fail-on", "slow")
    spraylens("report", RECORDINGS / "reset", "--fail-on", "slow", "--budget", "reset=10", expect=1)


def test_a_clean_recap_over_a_broken_cluster_is_laid_out_like_a_failure(tmp_path):
    install = installed(tmp_path).crashes("b", "kubelet", range(30, 310, 10), BAD_FLAG)
    run = install.state("a", *cluster(without=[("kube_node", "b"), ("pod", "kube-proxy-b")])).write()
    shown = spraylens("report", run)
    assert shown.startswith("UNHEALTHY ") and shown.count("not registered") == 1 and "Roles by" not in shown
    assert spraylens("report", run, "--format", "markdown").startswith("## Unhealthy")
    assert {name: each.type for name, each in problems_in(suite_of(run)).items()} == {
        "cluster health": "kubelet-config"
    }


@pytest.mark.parametrize("form", SHOWN)
def test_a_cluster_is_said_to_work_only_if_it_was_asked(form, tmp_path):
    healthy = spraylens("report", installed(tmp_path).state("a", *cluster()).write(), "--format", form)
    assert "The cluster works" in healthy and "not checked" not in healthy and "<failure" not in healthy
    assert "not checked" in spraylens("report", SLOW, "--format", form)


def test_a_finding_that_rests_on_the_causes_own_line_is_no_second_fault(failed_report):
    cause = failed_report["findings"][0]
    again = {**cause, "kind": "crash-loop", "severity": "warning", "summary": "It keeps crashing."}
    assert "keeps crashing" not in text.render({**failed_report, "findings": [cause, again]})
    assert "keeps crashing" in text.render({**failed_report, "findings": [cause, {**again, "evidence": []}]})
