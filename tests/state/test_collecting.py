"""From a real ansible-playbook run inside a machine to the state on the report's run."""

import json
import sys

import pytest
from ansible_collections.spraylens.kubespray.analyzer.readers.load import load_run

from tests.live.project import Project

from .machines import NODE_ADDRESS, PEER_ADDRESS

DEFAULTS = {
    "kube_version": "{{ (checksums | dict2items)[0].key }}",
    "kube_network_plugin": "calico",
    "container_manager": "containerd",
    "bin_dir": "/usr/local/bin",
    "image_arch": "{{ ansible_architecture }}",
    "files_repo": "http://mirror.test",
    "runc_download_url": "{{ files_repo }}/runc.{{ image_arch }}",
    "kube_image_repo": "mirror.test:5000",
    "downloads": {
        "broken": {"dest": "{{ not_defined }}", "url": "http://10.9.0.99/"},
        "runc": {"dest": "/var/lib/runc.{{ image_arch }}", "url": "{{ runc_download_url }}"},
    },
}
DOWNLOAD = [
    {"set_fact": {"file_path_cached": "/cache/{{ downloads_runc.dest | basename }}"}},
    {"name": "Download item", "get_url": {"url": "{{ runc_download_url }}", "dest": "/var/lib/runc"}, "no_log": True},
]
PULL = [
    {"set_fact": {"image_reponame": "{{ image }}"}},
    {"name": "Download image", "shell": "echo cannot reach http://10.9.0.99/v2/ >&2; false"},
]


class Install(Project):
    """A playbook laid out as kubespray's, which runs inside node1 and never reaches node2."""

    def __init__(self, directory, machine, tasks):
        super().__init__(directory)
        self.machine = machine
        local = {"ansible_connection": "local", "ansible_become": False, "ansible_python_interpreter": sys.executable}
        self.inventory = {
            "all": {"vars": local, "hosts": {"jump": {}}},
            "kube_control_plane": {"hosts": {"node1": {"ip": NODE_ADDRESS}}},
            "kube_node": {"hosts": {"node2": {"ip": PEER_ADDRESS, "kube_override_hostname": "Worker"}}},
            "etcd": {"hosts": {"node1": {}, "node2": {}}},
        }
        self.write("hosts.yml", self.inventory)
        self.write("roles/kubespray_defaults/defaults/main/main.yml", DEFAULTS)
        self.write("roles/kubespray_defaults/vars/main/checksums.yml", {"checksums": {"1.34.3": "x"}})
        self.write("roles/download/tasks/main.yml", [{"include_tasks": "item.yml"}])
        self.write("roles/download/tasks/item.yml", [{"block": tasks}])
        variables = {
            "downloads_runc": DEFAULTS["downloads"]["runc"],
            "ansible_architecture": "{{ lookup('pipe', 'uname -m') }}",
        }
        play = {"hosts": "node1,jump", "gather_facts": False, "vars": variables}
        self.write("site.yml", [{**play, "roles": ["kubespray_defaults", "download"]}])

    def call(self, *command):
        return super().call(*self.machine.enter(self.directory), *command)

    def loaded(self):
        return load_run([str(self.run_dir)])

    def wanted(self):
        return [probe for probe in self.loaded().states["node1"].probes if probe.subject]


@pytest.fixture(scope="module")
def failed_download(pair, tmp_path_factory, each_ansible):
    node, _ = pair
    install = Install(tmp_path_factory.mktemp("install"), node, DOWNLOAD)
    result = install.run("-e", "files_repo=http://me:canary-password@mirror.test/files", ansible=each_ansible)
    assert result.returncode == 2, result.stdout + result.stderr
    return install


def test_a_download_that_no_log_hid_is_asked_for_again(failed_download):
    (probe,) = failed_download.wanted()
    assert (probe.outcome, probe.http_status, probe.variable) == ("http-error", 404, "runc_download_url")
    assert probe.target == f"http://mirror.test/files/{probe.subject}"
    assert "canary" not in failed_download.stored("state.jsonl")


def test_the_state_holds_the_node_and_what_was_meant_for_it(failed_download):
    run = failed_download.loaded()
    assert list(run.states) == ["node1"], "a host in none of kubespray's groups is no node"
    state = run.states["node1"]
    assert (state.desired_state.kube_version, state.desired_state.api_endpoint) == ("1.34.3", "https://127.0.0.1:6443")
    assert state.system.hostname == "node1" and abs(state.clock.ahead_seconds) <= state.clock.uncertainty_seconds + 0.01
    assert (NODE_ADDRESS, 24, "eth0") in [(each.address, each.prefix, each.interface) for each in state.addresses]
    assert state.units is None and "unit" in [gap.about for gap in state.gaps]
    assert state.listeners == () and run.cluster is None
    assert {(probe.purpose, probe.peer, probe.outcome) for probe in state.probes if not probe.subject} == {
        ("api", None, "refused"),
        ("etcd", "node2", "ok"),
        ("etcd-peer", "node2", "ok"),
        ("kubelet", "node2", "refused"),
    }


def test_the_report_lists_every_probe(failed_download):
    probes = failed_download.report()["probes"]
    lines = failed_download.stored("state.jsonl").splitlines()
    assert [json.loads(lines[each["line"] - 1])["target"] for each in probes] == [each["target"] for each in probes]
    assert len(probes) == 5
    assert f"kubelet {PEER_ADDRESS}:10250: refused" in failed_download.spraylens("report", "-v").stdout


def test_a_later_fetch_does_not_guess_at_a_variable_that_the_run_was_given(pair, tmp_path):
    install = Install(tmp_path, pair[0], DOWNLOAD)
    install.run("-e", "files_repo=http://mirror.test/files", options=["--no-fetch"])
    assert install.spraylens("fetch").returncode == 0
    assert install.wanted() == []
    assert "give fetch the run's -e files_repo" in next(
        c.detail for c in install.loaded().coverage if c.source == "probes"
    )
    assert install.spraylens("fetch", "--no-probe").returncode == 0
    assert install.loaded().states["node1"].probes is None


@pytest.mark.parametrize(("image", "targets"), [("mirror.test:5000/pause:missing", 1), ("10.9.0.99/pause:1", 0)])
def test_an_image_is_probed_only_in_a_registry_that_a_variable_names(pair, tmp_path, image, targets):
    pair[0].write("/etc/containerd/certs.d/mirror.test:5000/hosts.toml", 'server = "http://mirror.test:5000"\n')
    install = Install(tmp_path, pair[0], PULL)
    install.run("-e", f"image={image}")
    assert [(probe.subject, probe.http_status) for probe in install.wanted()] == [(image, 404)] * targets
    assert "10.9.0.99" not in [probe.address for probe in install.loaded().states["node1"].probes]
