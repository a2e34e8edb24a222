"""The files in consoles/ are what real ansible-playbook printed for playbook/site.yml, with paths replaced."""

import re
from datetime import datetime, timezone

import pytest
from ansible_collections.spraylens.kubespray.analyzer.errors import InputError
from ansible_collections.spraylens.kubespray.analyzer.readers.installer import list_runs, sniff_installer

from .reading import HERE, fixture, read, result, task, troubles

ALL = sorted(path.name for path in (HERE / "consoles").iterdir())
TIMESTAMPED = [
    "2.16-hidden.log",
    "2.16-logpath.log",
    "2.18-shown.log",
    "2.18-vvv.log",
    "2.18-yaml.log",
    "2.22-hidden.log",
]
TROUBLES = [
    ("Probe a module", "node1", "ignored"),
    ("Check ports [tcp]", "node2", "ignored"),
    ("Start (1st try)", "node1", "rescued"),
    ("Wait for health", "node2", "failed"),
    ("Create token", "node3", "failed"),
]


def console(name):
    return fixture(f"consoles/{name}")


@pytest.mark.parametrize("name", ALL)
def test_every_format_gives_the_same_run(name):
    assert sniff_installer(console(name).split("\n")) == "ansible"
    run = read(console(name))
    assert run.status == "failed"
    assert troubles(run) == TROUBLES
    node1 = run.hosts["node1"]
    assert (node1.ok, node1.changed, node1.failed, node1.rescued, node1.ignored) == (6, 3, 0, 1, 1)
    first_try = result(run, "Start (1st try)", "node1").error
    assert (first_try.rc, first_try.stderr) == (3, 'first line\nit said "no"')
    assert "fatal: [node1]" in console(name).split("\n")[first_try.line - 1 + console(name).startswith("\n")]
    token = result(run, "Create token", "node3")
    assert (token.delegate, token.error.censored) == ("node1", True)
    items = result(run, "Check ports [tcp]", "node2").items
    assert [(item.label, item.outcome.value) for item in items] == [("2379", "changed"), ("2380", "failed")]
    assert items[1].error.rc == 1
    assert task(run, "Restart runtime").handler
    assert task(run, "Download_file | Download item").subject == "runc.amd64"
    wait = task(run, "Wait for health")
    assert (wait.role, wait.play, wait.module) in [("etcd", "Prepare nodes", module) for module in ("shell", "command")]
    assert run.coverage[0].lines_not_understood <= 2  # a warning of Python's


@pytest.mark.parametrize("name", TIMESTAMPED)
def test_task_times_match_the_closing_list(name):
    run = read(console(name))
    listed = re.findall(r"(\w+ : .*?) -+ (\d+\.\d\d)s", console(name))
    durations = {task.label: task.duration for task in run.tasks}
    shown = [(label, float(seconds)) for label, seconds in listed if label in durations]
    assert len(shown) >= 10
    for label, seconds in shown:
        assert durations[label] == pytest.approx(seconds, abs=0.03), label
    assert sum(task.hidden for task in run.tasks) == len(listed) - len(shown)


@pytest.mark.parametrize("name", [name for name in ALL if name != "2.16-logpath.log"])  # 2.16 logs no retries
def test_each_retry_is_an_attempt(name):
    assert len(result(read(console(name)), "Wait for health", "node2").attempts) == 2


def test_vvv_shows_versions_paths_and_each_attempts_error():
    run = read(console("2.18-vvv.log"))
    assert (run.info.versions["ansible"], run.info.command) == ("2.18.19", "site.yml")
    assert task(run, "Wait for health").path.endswith("roles/etcd/tasks/main.yml:11")
    attempts = result(run, "Wait for health", "node2").attempts
    assert [attempt.error.stderr for attempt in attempts] == ["endpoint is unhealthy"] * 2


def test_a_commands_own_end_lies_inside_its_task():
    run = read(console("2.16-hidden.log"))
    wait = task(run, "Wait for health")
    assert wait.started < result(run, "Wait for health", "node2").node_ended < wait.ended + 1


@pytest.mark.parametrize("name", ALL)
def test_without_the_recap_counts_and_rescues_are_derived(name):
    whole = read(console(name))
    run = read(console(name).partition("PLAY RECAP")[0].rpartition("\n")[0])
    assert (run.status, troubles(run)) == ("failed", TROUBLES)
    for host in whole.hosts.values():
        derived = run.hosts[host.name]
        assert (derived.ok, derived.failed, derived.rescued) == (host.ok, host.failed, host.rescued)


@pytest.mark.parametrize("name", ["2.16-hidden.log", "2.16-debug.log", "2.18-vvv.log", "2.18-yaml.log"])
@pytest.mark.parametrize(
    "saved",
    [
        lambda line: " ".join(line.split()),
        lambda line: f"    {line}",
        lambda line: f"    k8s-1: {line}",
        lambda line: f"==> amazon-ebs.node: {line}",
        lambda line: f"null_resource.install (local-exec): {line}",
        lambda line: line.rstrip("* "),
    ],
    ids=["collapsed", "indented", "vagrant", "packer", "terraform", "starless"],
)
def test_saved_forms_give_the_same_run(name, saved):
    clean = read(console(name))
    run = read("Here is my log:\n" + "\n".join(map(saved, console(name).split("\n"))))
    assert (troubles(run), run.hosts, run.duration) == (TROUBLES, clean.hosts, clean.duration)
    assert result(run, "Start (1st try)", "node1").error.stderr == 'first line\nit said "no"'


@pytest.mark.parametrize(
    "date",
    [
        "Friday 11 October 2024",
        "петък 11 октомври 2024",
        "Freitag 11 Oktober 2024",
        "sexta-feira 11 outubro 2024",
        "星期五 11 十月 2024",
        "金曜日 11 10月 2024",
        "Cuma 11 Ekim 2024",
        "pátek 11 října 2024",
        "Thứ sáu 11 Tháng 10 2024",
    ],
)
def test_timestamps_in_any_language(date):
    run = read(f"""
        {date}  10:12:34 +0300 (0:00:00.011)       0:01:00.000 ***
        TASK [etcd : Start] ***
        ok: [node1]
        {date}  10:12:39 +0300 (0:00:05.000)       0:01:05.000 ***
    """)
    assert run.tasks[0].started == datetime(2024, 10, 11, 7, 12, 34, tzinfo=timezone.utc).timestamp()
    assert (run.tasks[0].duration, run.duration, run.info.utc_offset) == (5, 65, 10800)


def test_an_unknown_month_still_gives_durations():
    run = read(re.sub(r" [A-Z]\w+ 20", " Xyz 20", console("2.16-hidden.log")))
    assert run.started is None
    assert task(run, "Wait for health").duration > 2
    assert any("could not be read" in note for note in run.notes)


def test_a_second_profiling_callback_adds_no_tasks():
    doubled = re.sub(r"(?m)^.*\(0:00:.*\n", lambda found: found[0] * 2, console("2.18-shown.log"))
    assert [t.duration for t in read(doubled).tasks] == [t.duration for t in read(console("2.18-shown.log")).tasks]


def test_lines_cut_from_the_middle_are_not_blamed_on_the_task_before():
    run = read("""
        TASK [a : Quick] ***
        Friday 11 October 2024  10:00:00 +0000 (0:00:00.010)       0:00:01.000 ***
        ok: [node1]
        ...
        TASK [b : Later] ***
        Friday 11 October 2024  10:10:00 +0000 (0:00:00.500)       0:10:01.000 ***
    """)
    assert run.tasks[0].duration is None
    assert any("missing from the console before line 6" in note for note in run.notes)


def test_without_times_the_report_says_so():
    run = read(console("2.16-debug.log"))
    assert run.duration is None
    assert any("Timing is unavailable" in note for note in run.notes)


def test_log_path_gives_times_without_profile_tasks():
    run = read(console("2.22-logpath.log"))
    assert 2 < task(run, "Wait for health").duration < run.duration


def test_log_path_times_take_the_zone_of_the_timestamps():
    run = read(console("2.16-logpath.log").replace("+0000", "+0530"))
    assert result(run, "Wait for health", "node2").ended == pytest.approx(task(run, "Wait for health").ended, abs=1)


def test_of_many_runs_the_last_is_taken_and_any_can_be_picked():
    failed = console("2.16-logpath.log")
    cut = failed.partition("TASK [etcd : Start (1st")[0].rpartition("\n")[0]
    text = f"{failed}{failed}{cut}"  # one process id, as in a container
    assert [read(text, pick).status for pick in (1, 2, 3, None)] == ["failed", "failed", "incomplete", "incomplete"]
    assert "holds 3 runs; this is the last" in read(text).notes[0]
    assert list_runs(text.split("\n"))[0].endswith("failed at etcd : Wait for health")
    with pytest.raises(InputError, match="no run 4"):
        read(text, 4)


def test_a_run_that_was_killed_ends_where_the_timestamps_start_again():
    text = console("2.18-shown.log")
    both = text.partition("TASK [etcd : Wait")[0] + text
    assert (read(both, 1).status, troubles(read(both, 2))) == ("incomplete", TROUBLES)


def test_runs_that_share_a_log_at_the_same_time_are_kept_apart():
    first = [line for line in console("2.16-logpath.log").split("\n") if " p=" in line]
    second = [re.sub(r"p=\d+", "p=7", line).replace("node", "other") for line in first]
    mixed = "\n".join(line for pair in zip(first, second, strict=True) for line in pair)
    assert troubles(read(mixed, 1)) == TROUBLES
    assert set(read(mixed, 2).hosts) == {"other1", "other2", "other3"}
