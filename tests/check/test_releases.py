"""The move from an earlier release of kubespray: the route, and the defaults that change on the way."""

import json
import subprocess

import pytest
from ansible_collections.spraylens.kubespray.analyzer.cli import main
from ansible_collections.spraylens.kubespray.analyzer.commands.earlier_release import earlier_release
from ansible_collections.spraylens.kubespray.analyzer.knowledge.kubespray.route import known_ranges, route
from ansible_collections.spraylens.kubespray.analyzer.knowledge.kubespray.versions import Version
from ansible_collections.spraylens.kubespray.analyzer.readers.state.collected import read_collected

from tests.check.stored import StoredSite


def findings(tmp_path, capsys, planned_run, values, *arguments):
    changes = [("controller", "proposal", planned_run), ("controller", "defaults_in_use", {"values": values})]
    StoredSite(changes).write(tmp_path / "saved")
    main(["check", "--format=json", "--skip=cluster-exists", f"--load={tmp_path / 'saved'}", *arguments])
    return [
        (each["check"], each["summary"], *each["next_steps"])
        for each in json.loads(capsys.readouterr().out)["findings"]
    ]


@pytest.mark.parametrize(
    ("first", "minor", "last", "wanted", "legs"),
    [
        (28, None, 31, None, [(29, 33), (30, 34), (31, 35)]),
        (28, 30, 30, 34, [(29, 31), (30, 32), (30, 33), (30, 34)]),
        (29, 33, 31, 33, [(30, 33), (31, 33)]),
        (32, 36, 34, None, [(33, None), (34, None)]),
    ],
)
def test_a_route_skips_no_release_of_either(first, minor, last, wanted, legs):
    ranges = {series: each for series, each in known_ranges().items() if series <= 32}
    assert route(first, minor, Version(2, last), wanted, ranges) == legs


def test_an_upgrade_is_taken_to_come_from_the_release_before(tmp_path, capsys):
    values = ['cilium_identity_allocation_mode="crd"', "kube_apiserver_port=6443"]
    ((check, summary, step),) = findings(tmp_path, capsys, {"playbook": "upgrade_cluster", "release": "2.28.1"}, values)
    assert check == "changed-defaults" and "2.27, the release before this one" in summary
    assert step.endswith('cilium_identity_allocation_mode: "kvstore"')


def test_an_install_has_no_earlier_release(tmp_path, capsys):
    assert findings(tmp_path, capsys, {"release": "2.28.1"}, ['cilium_identity_allocation_mode="crd"']) == []


def test_releases_that_were_never_seen_are_read_from_git(tmp_path, capsys):
    defaults = tmp_path / "clone/roles/some/defaults"
    defaults.mkdir(parents=True)
    git = ["git", "-C", tmp_path / "clone", "-c", "user.name=a", "-c", "user.email=a@example.org"]
    subprocess.run([*git, "init", "-q"], check=True)
    for series, mode in (90, "old"), (91, "new"), (92, "new"):
        (defaults / "main.yml").write_text(f"mode: {mode}\nsame: 1\n")
        (defaults / "checksums.yml").write_text(
            f"kubelet_checksums:\n  amd64:\n    1.{series - 57}.0: a\n    1.32.0: b\n"
        )
        for command in ["add", "."], ["commit", "-qm", "a"], ["tag", f"v2.{series}.0"]:
            subprocess.run([*git, *command], check=True)
    planned_run = {"checkout": str(tmp_path / "clone"), "release": "2.92.0"}
    found = {
        each[0]: each[1:] for each in findings(tmp_path, capsys, planned_run, ['mode="new"', "same=1"], "--from=2.90")
    }
    assert found["changed-defaults"][1].endswith('mode: "old"')
    assert "2.91 with Kubernetes 1.34, 2.92 with 1.34" in found["release-step"][1]


def test_a_release_that_is_none_is_refused(tmp_path, capsys):
    StoredSite([]).write(tmp_path)
    assert main(["check", f"--load={tmp_path}", "--from=latest"]) == 2
    assert "no release of kubespray" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("differences", "expected"),
    [
        ({}, ("2.28.1", "recorded")),
        ({"tags": ["apps"]}, ("2.29", "assumed")),
        ({"inventory": ["/b"]}, ("2.29", "assumed")),
    ],
)
def test_the_last_whole_run_with_this_inventory_gives_the_earlier_release(tmp_path, monkeypatch, differences, expected):
    header = {"format": "spraylens-trace", "version": 1, "event": "run", "time": 1, "versions": {"kubespray": "2.28.1"}}
    counts = dict.fromkeys(("ok", "failed", "unreachable", "changed", "skipped", "rescued", "ignored"), 0)
    events = [
        {**header, "cwd": "/k", "playbook": "/k/cluster.yml", "inventory": ["/a"], **differences},
        {"event": "recap", "t": 1, "hosts": {"node1": counts}},
    ]
    run = tmp_path / "runs/20260101-000000-abcd"
    run.mkdir(parents=True)
    (run / "trace.jsonl").write_text("".join(json.dumps(each, separators=(",", ":")) + "\n" for each in events))
    monkeypatch.setenv("SPRAYLENS_RUNS_DIR", str(run.parent))
    StoredSite([("controller", "proposal", {"playbook": "upgrade_cluster", "inventory": ["/a"]})]).write(
        tmp_path / "saved"
    )
    earlier = earlier_release(read_collected(tmp_path / "saved"), None, is_saved=False)
    assert (earlier.release, earlier.source) == expected
