# ruff: noqa: E501
import json

import pytest

from .logs import KUBELET, read_file, read_folder, records, times

FAILED = 'E0314 08:00:02.399000      77 run.go:72] "command failed" err="swap is on"'
FAILED_TEXT = 'run.go:72] "command failed" err="swap is on"'
POD = "logs/node1/pods/kube-system_kube-apiserver-node1_0a1b/kube-apiserver"


def journal_json(message, **fields):
    entry = {"__REALTIME_TIMESTAMP": "1741939202400000", "_HOSTNAME": "node1", "SYSLOG_IDENTIFIER": "kubelet"}
    return json.dumps({**entry, "PRIORITY": "6", "MESSAGE": message, **fields})


def cri(*lines):
    return "".join(f"2025-03-14T08:00:0{second}.5Z {line}\n" for second, line in enumerate(lines))


@pytest.mark.parametrize(
    "line",
    [
        f"Mar 14 08:00:02 node1 kubelet[77]: {FAILED}",
        f"Mar 14 08:00:02.400000 node1 kubelet[77]: {FAILED}",
        f"Mär 14 08:00:02 node1 kubelet[77]: {FAILED}",
        f"3月 14 08:00:02 node1 kubelet[77]: {FAILED}",
        f"Mar 14 08:00:02 node1 kubelet: {FAILED}",
        f"2025-03-14T09:00:02+0100 node1 kubelet[77]: {FAILED}",
        f"2025-03-14T13:30:02.400000+05:30 node1 kubelet[77]: {FAILED}",
        f"Fri 2025-03-14 08:00:02 UTC node1 kubelet[77]: {FAILED}",
        f"1741939202.400000 node1 kubelet[77]: {FAILED}",
        f"[  512.400000] node1 kubelet[77]: {FAILED}",
        f"<30>1 2025-03-14T08:00:02.4Z node1 kubelet 77 - - {FAILED}",
        journal_json(FAILED),
        journal_json(list(f"\x1b[31m{FAILED}\x1b[0m".encode())),
    ],
)
def test_every_journal_form_gives_the_same_record(tmp_path, line):
    run = read_file(tmp_path, line + "\n", year=2025)
    assert records(run) == [("kubelet", "ERROR", FAILED_TEXT)]
    assert run.streams[0].host == "node1"
    assert times(run) == ["2025-03-14 08:00:02"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            '{"ts":1741939202400.1,"caller":"kubelet/kubelet.go:2855","msg":"Not ready","err":"no \\"cni\\""}',
            ("kubelet", "ERROR", 'kubelet.go:2855] "Not ready" err="no "cni""'),
        ),
        (
            '{"ts":1741939202400.1,"caller":"kubelet/kubelet.go:2855","msg":"Ready\\n","v":0}',
            ("kubelet", "INFO", "kubelet.go:2855] Ready"),
        ),
        (
            '{"level":"warn","ts":"2025-03-14T08:00:02.4Z","caller":"a.go:1","msg":"slow","took":"2s","error":"a b"}',
            ("etcd", "WARNING", 'slow took=2s error="a b"'),
        ),
        (
            '{"level":"fatal","ts":"2025-03-14T08:00:02.4Z","caller":"a.go:1","msg":"discovery failed","error":"mem',
            ("etcd", "FATAL", "discovery failed error=mem"),
        ),
        ("2025-03-14 08:00:02.400000 C | etcdmain: bad url", ("etcd", "FATAL", "etcdmain: bad url")),
        ("raft2025/03/14 08:00:02 INFO: 9e3c became leader", ("etcd", "INFO", "9e3c became leader")),
        (
            'time="2025-03-14T08:00:02.4Z" level=error msg="RunPodSandbox for x failed" error="not found"',
            ("containerd", "ERROR", 'msg="RunPodSandbox for x failed" error="not found"'),
        ),
        (
            'time="2025-03-14 08:00:02.400000000Z" level=warning msg="Starting CRI-O"',
            ("crio", "WARNING", 'msg="Starting CRI-O"'),
        ),
        (
            "[Fri Mar 14 08:00:02 2025] Out of memory: Killed process 7",
            ("kernel", "ERROR", "Out of memory: Killed process 7"),
        ),
        ("Mar 14 08:00:02 node1 kernel: [ 14.126639] eth0: link up", ("kernel", "INFO", "eth0: link up")),
        (
            "2025-03-14T08:00:02.4Z I0314 08:00:02.400000 1 options.go:2] external host was not specified",
            ("kube-apiserver", "INFO", "options.go:2] external host was not specified"),
        ),
    ],
)
def test_a_line_names_its_component_and_level(tmp_path, line, expected):
    run = read_file(tmp_path, line + "\n", year=2025)
    assert records(run) == [expected]
    assert times(run, expected[0]) == ["2025-03-14 08:00:02"]


def test_systemd_lines_join_their_unit(tmp_path):
    (stream,) = read_file(tmp_path, KUBELET).streams
    assert [message.by_systemd for message in stream.messages] == [True, False, False, False, True, True]
    assert [message.level.name for message in stream.messages] == ["INFO", "INFO", "INFO", "ERROR", "ERROR", "INFO"]
    assert list(stream.lines) == [1, 2, 3, 4, 5, 6]


def test_syslog_is_split_by_host_and_unit_whatever_the_file_is_called(tmp_path):
    syslog = """\
Mar 14 08:00:01 node1 systemd[1]: Started Kubernetes Kubelet Server.
Mar 14 08:00:01 node1 systemd[1]: Started libcontainer container kubelet-test.
Mar 14 08:00:02 node1 containerd[5]: containerd: failed to load TOML
Mar 14 08:00:03 node2 dockerd[6]: something odd
Mar 14 08:00:04 node1 hyperkube[7]: E0314 08:00:04.000000 7 kubelet_node_status.go:9] Unable to register
"""
    run = read_file(tmp_path, syslog, "etcd.log")
    assert [(stream.host, stream.component, list(stream.lines)) for stream in run.streams] == [
        ("node1", "kubelet", [1, 5]),
        ("node1", "systemd", [2]),
        ("node1", "containerd", [3]),
        ("node2", "docker", [4]),
    ]
    assert [level for _, level, _ in records(run)[-2:]] == ["ERROR", "UNMARKED"]


def test_the_events_cluster_is_told_from_the_main_one(tmp_path):
    journal = """\
Mar 14 08:00:01 node1 etcd[9]: 2025-03-14 08:00:01.000000 C | etcdmain: already bootstrapped
Mar 14 08:00:01 node1 systemd[1]: etcd-events.service: Failed with result 'exit-code'.
"""
    assert {component for component, _, _ in records(read_file(tmp_path, journal))} == {"etcd-events"}


def test_a_multi_line_value_is_one_message(tmp_path):
    log = cri(
        'stderr F E0314 08:00:00.000000 1 run.go:72] "command failed" err=<',
        "stderr F \tbad admission config",
        "stderr F  >",
        "stderr F bye",
    )
    run = read_folder(tmp_path, {f"{POD}/3.log": log})
    assert records(run) == [
        ("kube-apiserver", "ERROR", 'run.go:72] "command failed" err=<\n\tbad admission config\n >'),
        ("kube-apiserver", "UNMARKED", "bye"),
    ]
    assert (run.streams[0].host, run.streams[0].container_restart) == ("node1", 3)


def test_journalctl_indents_the_further_lines_of_a_message(tmp_path):
    run = read_file(tmp_path, "Mar 14 08:00:02 node1 crio[7]: first\n" + " " * 31 + "second\n")
    assert records(run) == [("crio", "UNMARKED", "first\nsecond")]


def test_partial_lines_are_joined_within_their_channel(tmp_path):
    docker = [("one ", "stderr"), ("other\n", "stdout"), ("two\n", "stderr")]
    logs = [
        cri("stderr P one ", "stdout F other", "stderr F two"),
        "".join(json.dumps({"log": text, "stream": to, "time": "2025-03-14T08:00:00Z"}) + "\n" for text, to in docker),
    ]
    for log in logs:
        assert [text for _, _, text in records(read_file(tmp_path, log))] == ["other", "one two"]


def test_a_usage_text_or_stack_does_not_swamp_the_error(tmp_path):
    lines = [
        "Error: unknown flag: --x",
        "Usage:",
        "  kube-apiserver [flags]",
        "panic: boom",
        "goroutine 1 [running]:",
        "main.main()",
    ]
    run = read_file(tmp_path, cri(*(f"stderr F {line}" for line in lines)))
    assert [level for _, level, _ in records(run)] == ["ERROR", "DEBUG", "DEBUG", "FATAL", "DEBUG", "DEBUG"]


def test_a_containers_only_line_is_a_log(tmp_path):
    run = read_file(tmp_path, "Error: unknown flag: --insecure-port\n", "kube-apiserver.log")
    assert records(run) == [("kube-apiserver", "ERROR", "Error: unknown flag: --insecure-port")]


def test_systemctl_status_is_read(tmp_path):
    status = f"""\
● kubelet.service - Kubernetes Kubelet Server
     Loaded: loaded (/etc/systemd/system/kubelet.service; enabled)
     Active: activating (auto-restart) (Result: exit-code) since Fri 2025-03-14 08:00:02 UTC; 3s ago
       Docs: https://example.test
    Process: 77 ExecStart=/usr/local/bin/kubelet (code=exited, status=1/FAILURE)

Mar 14 08:00:02 node1 kubelet[77]: {FAILED}
"""
    run = read_file(tmp_path, status)
    assert [(component, level) for component, level, _ in records(run)] == [("kubelet", "INFO")] + [
        ("kubelet", "ERROR")
    ] * 3
    assert {stream.host for stream in run.streams} == {"node1"}
    assert run.coverage[0].lines_not_understood == 0


def test_traces_old_and_new_give_slow_requests(tmp_path):
    log = """\
I0314 08:00:01.000000 1 trace.go:236] Trace[11]: "Create" client:::1,url:/api/v1/pods,verb:POST (14-Mar-2021 08:00:00.000) (total time: 900ms):
Trace[11]: ["Create etcd3" key:/pods/a,resource:pods 850ms (08:00:00.010)
Trace[11]:  ---"Txn call succeeded" 849ms (08:00:00.900)]
Trace[11]: [900.1ms] [900.1ms] END
I0314 08:00:02.000000 1 trace.go:236] Trace[12]: "Get" url:/api/v1/nodes (14-Mar-2021 08:00:01.400) (total time: 600ms):
Trace[12]: [600.1ms] [600.1ms] END
I0314 08:00:05.000000 1 trace.go:116] Trace[13]: "GuaranteedUpdate etcd3" type:*core.Node (started: 2021-03-14 08:00:03 +0000 UTC) (total time: 1.5s):
Trace[13]: [1.5s] [1.4s] Transaction committed
I0314 08:00:05.000300 1 trace.go:116] Trace[14]: "Update" url:/api/v1/nodes/a (started: 2021-03-14 08:00:03 +0000 UTC) (total time: 1m1.6s):
Trace[14]: [1m1.6s] [1.55s] Object stored in database
I0314 08:00:06.000000 1 trace.go:236] Trace[15]: "Reflector ListAndWatch" name:x (14-Mar-2021 07:59:56.000) (total time: 10000ms):
"""
    run = read_file(tmp_path, log)
    assert [(slow.name, slow.seconds, slow.etcd_seconds, slow.line) for slow in run.slow_requests] == [
        ("Create /api/v1/pods", 0.9, 0.85, 1),
        ("Get /api/v1/nodes", 0.6, None, 5),
        ("Update /api/v1/nodes/a", 61.6, 1.5, 9),
    ]
    assert times(run, "kube-apiserver")[0] == "2021-03-14 08:00:01"
    assert "Txn call succeeded" in records(run)[0][2]


def test_the_audit_log_gives_slow_and_denied_requests(tmp_path):
    def event(verb, code, ended, **more):
        timestamps = {
            "requestReceivedTimestamp": "2025-03-14T08:00:00Z",
            "stageTimestamp": f"2025-03-14T08:00:{ended}Z",
        }
        request = {"auditID": "a", "stage": "ResponseComplete", "verb": verb, "requestURI": "/api/v1/nodes"}
        return json.dumps(
            {**request, **timestamps, "user": {"username": "u"}, "responseStatus": {"code": code}, **more}
        )

    slow = event("create", 201, "02.0", annotations={"apiserver.latency.k8s.io/etcd": "1.75s"})
    run = read_file(tmp_path, "\n".join([event("get", 403, "00.1"), event("watch", 200, "50.0"), slow]))
    assert records(run)[:2] == [
        ("audit", "WARNING", 'get /api/v1/nodes user="u" code=403'),
        ("audit", "INFO", 'watch /api/v1/nodes user="u" code=200'),
    ]
    assert [(slow.name, slow.seconds, slow.etcd_seconds) for slow in run.slow_requests] == [
        ("create /api/v1/nodes", 2, 1.75)
    ]
