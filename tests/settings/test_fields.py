"""One signature gives each run its own command."""

import shlex

import pytest
from ansible_collections.spraylens.kubespray.analyzer.errors import InputError
from ansible_collections.spraylens.kubespray.analyzer.knowledge.signatures import load_signatures

from tests.diagnosis.installs import Install, line

SIGNATURE = """\
format_version: 1
signatures:
  - id: mine
    kind: cause
    category: download
    priority: 99
    pattern: 'it broke(?: at (?P<path>\\S+))?'
    summary: It broke.
    next_steps:
"""


@pytest.fixture
def steps(tmp_path):
    def steps_for(templates, error="it broke", task="download : Fetch", prepare=lambda install: None, **options):
        (tmp_path / "own").mkdir(exist_ok=True)
        (tmp_path / "own/mine.yml").write_text(SIGNATURE + "".join(f"      - {each}\n" for each in templates))
        install = Install(tmp_path / "run")
        prepare(install)
        report = install.task(task, 5, {"a": error}, **options).report(signatures=load_signatures([tmp_path / "own"]))
        return report["diagnosis"]["next_steps"]

    return steps_for


def ran(label):
    return lambda install: install.task(label, 5)


def state(*lines, **desired_state):
    return lambda install: install.state("a", *lines, **desired_state)


@pytest.mark.parametrize(
    ("field", "error", "value"),
    [
        ("url", "it broke: see https://kubernetes.io/docs/x (https://m.test/a?b=1&c=2).", "https://m.test/a?b=1&c=2"),
        ("url", "it broke: https://me:hunter2hunter2@m.test/a;reboot", "https://[redacted]@m.test/a;reboot"),
        ("url", "it broke", "URL"),
        ("image", 'it broke: failed to pull image "r.test:5000/a/pause:3.10": no', "r.test:5000/a/pause:3.10"),
        ("image", 'it broke: Head "https://r.test/v2/a/pause/manifests/3.10": no', "r.test/a/pause:3.10"),
        ("path", "/bin/sh: it broke: cannot open '/etc/my.conf'", "/etc/my.conf"),
        ("endpoint", "it broke: dial tcp [2001:db8::1]:6443: i/o timeout", "[2001:db8::1]:6443"),
        ("endpoint", 'it broke: Get "https://r.test/v2/"', "r.test:443"),
        ("address", "it broke: lookup r.test on 192.0.2.53:53: no such host", "r.test"),
    ],
)
def test_a_value_from_the_error_is_one_word_of_the_command(steps, field, error, value):
    (step,) = steps([f"Run `try {{{field}}}`."], error)
    words = shlex.split(step.split("`")[1])
    assert [word.replace("me:", "") for word in words] == ["try", value]


@pytest.mark.parametrize(
    ("field", "prepare", "command"),
    [
        ("pull", ran("container-engine/containerd : Start"), "sudo nerdctl -n k8s.io pull"),
        ("pull", ran("container-engine/cri-o : Start"), "sudo crictl pull"),
        ("runtime_log", ran("container-engine/docker : Start"), "sudo journalctl -u docker -n 100 --no-pager"),
        ("etcd_log", state(etcd_deployment_type="host"), "sudo journalctl -u etcd -n 100 --no-pager"),
        ("etcd_log", state(etcd_deployment_type="kubeadm"), "sudo sh -c 'tail -n 50 /var/log/pods/*etcd*/*/*.log'"),
        ("etcdctl", state(bin_dir="/opt/bin"), 'sudo env PATH="/opt/bin:$PATH" etcdctl.sh'),
        ("etcdctl", state(line("system", package_manager="dnf")), 'sudo env PATH="/usr/local/bin:$PATH" etcdctl.sh'),
        ("refresh_packages", state(line("system", package_manager="zypper")), "sudo zypper refresh"),
    ],
)
def test_a_command_is_one_that_the_node_has(steps, field, prepare, command):
    assert steps([f"Run `{{{field}}} x`."], prepare=prepare) == [f"Run `{command} x`."]


@pytest.mark.parametrize(("delegate", "where"), [(None, "a"), ("b", "b"), ("localhost", "the controller")])
def test_a_delegated_download_is_tried_where_it_ran(steps, delegate, where):
    assert steps(["Try it on {where}."], delegate=delegate) == [f"Try it on {where}."]


def test_a_step_is_left_out_only_if_the_run_shows_that_it_does_not_apply(steps):
    templates = [
        "{step: one, when: {installer: kubespray}}",
        "{step: two, when: {installer: [kubeadm, kops]}}",
        "{step: three, when: {runtime: crio}}",
        "{step: four, when: {url: known}}",
        "{step: five, when: {path: /srv}}",
    ]
    assert steps(templates, "it broke at /srv") == ["one", "three", "five"]


def test_a_log_that_is_here_is_pointed_to(steps):
    templates = ["{step: Fetch the runtime's., log: runtime}", "{step: Fetch the kubelet's., log: kubelet}"]
    found = steps(templates, prepare=lambda install: install.log("a", "crio", [1], "fine", level="I"))
    assert found == ["Read the log that is already here, logs/a/crio.log.", "Fetch the kubelet's."]


def test_a_signatures_own_fallback_is_not_overruled(steps):
    assert steps(["Look at {path|that file}."], "it broke near /etc/hosts") == ["Look at that file."]


@pytest.mark.parametrize(
    ("template", "problem"),
    [
        ("{step: x, when: {runtime: podman}}", "is not one of containerd"),
        ("{step: x, when: {colour: red}}", "colour"),
        ("{step: x, when: always}", "expected a mapping"),
    ],
)
def test_a_wrong_condition_is_refused_with_its_line(steps, template, problem):
    with pytest.raises(InputError, match=f"mine.yml:10: .*{problem}"):
        steps([template])
