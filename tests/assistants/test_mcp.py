"""The SDK's own client starts `spraylens mcp` and drives every tool."""

import json
import re
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.live.project import SPRAYLENS
from tests.render.made_runs import FLAG_ERROR, failed_join, kubelet_line, write_log
from tests.render.reports import recording, rendered, report_of, spraylens
from tests.sharing.test_secrets import OWN_PATTERN, PLANTED, SAID, leaks_in

mcp = pytest.importorskip("mcp")
from_thread = pytest.importorskip("anyio.from_thread")

REAL, PLANTED_RUN, LINKED = "20260101-000000-aaaaaa", "20260102-000000-bbbbbb", "20250101-000000-cccccc"
TASK = "- name: Join to cluster\n  command: kubeadm join {{ kube_config_dir }}\n"
# Notes each file that the server opens, and each process or connection that it starts.
AUDITED = """
import os, sys
log = os.open(sys.argv.pop(1), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
def note(event, arguments):
    if event in ("open", "subprocess.Popen", "socket.connect", "os.listdir", "os.scandir"):
        os.write(log, f"{event} {arguments[0]}\\n".encode())
sys.addaudithook(note)
from ansible_collections.spraylens.kubespray.analyzer.cli import main
sys.exit(main())
"""


class Session:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def call(self, tool, refused=False, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        (content,) = result.content
        assert result.is_error == refused, content.text
        assert len(content.text) <= (12_000 if tool == "brief" else 6_100)
        return content.text

    def all_pages(self, tool, **arguments):
        pages, offset = [], 0
        while offset is not None:
            page, _, more = self.call(tool, offset=offset, **arguments).partition(
                "[More follows: ask again with offset="
            )
            pages.append(page)
            offset = int(more[:-1]) if more else None
        return pages


@contextmanager
def connected(command, runs):
    server = mcp.StdioServerParameters(command=command[0], args=command[1:], env={"SPRAYLENS_RUNS_DIR": str(runs)})
    with from_thread.start_blocking_portal() as portal, portal.wrap_async_context_manager(mcp.Client(server)) as client:
        yield Session(portal, client)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    tasks = home / "kubespray/roles/kubernetes/kubeadm/tasks/main.yml"
    tasks.parent.mkdir(parents=True)
    tasks.write_text(TASK)
    (home / "kubespray/roles/kubespray_defaults").mkdir()
    (home / "kubespray/cluster.yml").touch()
    (home / "kubespray/galaxy.yml").write_text("name: kubespray\n")
    recording("stray-route", home / "runs" / REAL)

    run = failed_join(home / "runs" / PLANTED_RUN, SAID, cwd=str(home / "kubespray"), cluster="project-nightingale")
    events = (run / "trace.jsonl").read_text().splitlines()
    source = {"event": "task_source", "t": 1, "version": 1, "task": 2, "file": "a.yml", "line": 1, "text": TASK + SAID}
    (run / "trace.jsonl").write_text("\n".join([*events[:-1], json.dumps(source), events[-1]]) + "\n")
    texts = [text for text, _ in PLANTED.values()]
    printed = [f"2025-06-15T15:07:10.000000+0000 node1 kubelet[7]: {line}\n" for line in SAID.splitlines()]
    write_log(run, "node1", [kubelet_line("node1", 9, FLAG_ERROR), *printed])
    state = [{"format": "spraylens-state", "version": 1, "host": "node2", "time": 1}]
    probe = {"kind": "probe", "purpose": "download", "target": "http://a.test/", "outcome": "closed"}
    state += [*({**probe, "detail": text} for text in texts), {"kind": "end", "known": ["probe"]}]
    write_log(run, "node2", [json.dumps(each) + "\n" for each in state], "state.jsonl")

    write_log(home / "private", "node1", [kubelet_line("node1", 9, "a.go:1] marmalade")])
    (failed_join(home / "runs" / LINKED) / "logs/node1").symlink_to(home / "private/logs/node1")
    return home


@pytest.fixture(scope="module")
def session(home):
    with connected([sys.executable, "-c", AUDITED, str(home / "audit"), "mcp", *OWN_PATTERN], home / "runs") as session:
        yield session


def test_the_tools_are_read_only(session):
    tools = session.portal.call(session.client.list_tools).tools
    assert [tool.name for tool in tools] == [
        *("list_runs", "brief", "query_report", "search_logs", "node_state", "task_source")
    ]
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools)


def test_runs_briefs_and_queries_are_the_commands_own(session, home):
    assert [json.loads(line)["id"] for line in session.call("list_runs").splitlines()] == [PLANTED_RUN, REAL]
    verdict = re.search(r"## Verdict.*?## Deciding", rendered("brief", home / "runs" / REAL), re.DOTALL)[0]
    assert verdict in session.call("brief", run=REAL)
    assert "10.77.0" not in session.call("brief", run=REAL, anonymize=True)
    assert json.loads(session.call("query_report", query="diagnosis.category")) == "kubelet-config"
    pages = session.all_pages("query_report", query="tasks", run=REAL)
    assert len(pages) > 1 and json.loads("".join(pages)) == report_of(home / "runs" / REAL)["tasks"]
    assert "--query" in session.call("query_report", refused=True, query="a[")


def test_logs_are_searched_by_words_in_any_order(session, home):
    lines = "".join(session.all_pages("search_logs", run=REAL, words="TIMEOUT prober", host="node3")).splitlines()
    printed = spraylens("logs", home / "runs" / REAL, "--host", "node3").splitlines()
    matching = [line.split()[2:] for line in printed if "prober" in line and "timeout" in line.lower()]
    assert lines and [line.split()[2:] for line in lines] == list(map(list, dict.fromkeys(map(tuple, matching))))
    assert "node1, node2" in session.call("search_logs", refused=True, run=REAL, host="node9")


def test_a_nodes_state_and_a_tasks_source(session):
    overview = session.call("node_state", run=REAL, host="node3")
    assert "outcome=timeout" in overview and "outcome=ok" not in overview and "route " in overview
    assert "destination=10.77.0.11/32 via=10.77.0.254" in session.call(
        "node_state", run=REAL, host="node3", kind="route"
    )
    assert "node1, node2 and node3" in session.call("node_state", refused=True, run=REAL, host="../node1")
    assert TASK in session.call("task_source")
    assert "is not stored" in session.call("task_source", task="kubelet config")


def test_no_answer_holds_a_planted_secret(session):
    answers = [session.call("list_runs"), session.call("brief"), session.call("brief", anonymize=True)]
    paged = {
        "query_report": {"query": "@"},
        "search_logs": {"level": "debug"},
        "node_state": {"host": "node2"},
        "task_source": {},
    }
    answers += ["".join(session.all_pages(tool, **arguments)) for tool, arguments in paged.items()]
    assert all("[redacted]" in answer for answer in answers)
    assert leaks_in("".join(answers)) == []
    for _, secret in PLANTED.values():
        assert session.call("search_logs", words=secret[:10], level="debug").startswith("No line matches")


def test_nothing_outside_the_stored_runs_is_opened(session, home):
    session.call("brief")
    for run in (str(home / "private"), "../private", str(home / "runs" / REAL), "-", ".", LINKED):
        assert "marmalade" not in session.call("search_logs", refused=True, run=run)
    events = [line.split(" ", 1) for line in (home / "audit").read_text().splitlines()]
    assert {event for event, _ in events} <= {"open", "os.listdir", "os.scandir"}
    assert {Path(path).relative_to(home).parts[0] for _, path in events if path.startswith(f"{home}/")} == {"runs"}


def test_a_checkout_that_the_user_names_gives_any_tasks_source_and_a_later_fetch_is_seen(home, tmp_path):
    run = failed_join(tmp_path / REAL)
    trace = (run / "trace.jsonl").read_text()
    with connected([SPRAYLENS, "mcp", "--kubespray", str(home / "kubespray")], tmp_path) as session:
        assert TASK in session.call("task_source")
        assert session.call("search_logs", words="quince").startswith("No line matches")
        write_log(run, "node1", [kubelet_line("node1", 9, "a.go:1] quince")])
        assert "quince" in session.call("search_logs", words="quince")
    assert (run / "trace.jsonl").read_text() == trace
