"""What a check could not check. Silence is not health."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from .facts.records import Facts
from .model.cluster import Cluster
from .model.planned import Login, NotFollowed, PlannedRun, UncheckedAssert
from .model.state import Gap, Probe
from .model.urls import split_url
from .rules.controller import NO_PYTHON
from .wording import listed

# What these lack is normal before an install, or is told otherwise.
_EXPECTED_GAPS = ("container", "api", "etcd_health", "images")
_WHY_UNCHECKED = {
    "facts": "need facts that were not read",
    "library": "need a collection or library that the controller lacks",
    "error": "could not be evaluated",
    "run": "depend on what the run finds or sets on its way",
}
_MOST_TASKS = 12


def what_was_not_checked(facts: Facts, installs: bool) -> list[str]:
    (cluster,) = facts.of(Cluster)
    notes = [*_of_the_run(cluster), *_of_the_variables(facts.of(PlannedRun)[0]), *_of_the_hosts(cluster, facts)]
    notes += _of_the_dry_run(facts)
    return [*notes, *_of_the_probes(facts.of(Probe))] if installs else notes


def _of_the_run(cluster: Cluster) -> Iterator[str]:
    if cluster.checkout and not cluster.playbook:
        yield "None of kubespray's playbooks was named, so this is a check for an install, and not for an upgrade."
    if left_out := [name for name, host in cluster.hosts.items() if not host.chosen]:
        yield f"--limit leaves out {listed(left_out)}, and with a control plane node the cluster's health."


def _of_the_variables(planned_run: PlannedRun) -> Iterator[str]:
    if planned_run.may_set_anything:
        yield f"No variable was checked but those of -e, because {planned_run.may_set_anything}."
    elif planned_run.unknown_variables:
        yield f"Your playbook may change {listed(planned_run.unknown_variables, 8)}: what follows from it is not known."


def _of_the_hosts(cluster: Cluster, facts: Facts) -> Iterator[str]:
    logins = {each.host: each for each in facts.of(Login)}
    reasons: dict[str, list[str]] = defaultdict(list)
    for host in (name for name, each in cluster.hosts.items() if each.chosen):
        login = logins.get(host) or Login()
        if NO_PYTHON.search(login.python_error or ""):
            reasons["Only the login was checked on {}, where there is no Python yet; kubespray installs one."] += [host]
        elif host not in cluster.read:
            reasons["Nothing was read on {}, and no path to or from there was tried."] += [host]
        elif host not in cluster.read_as_root:
            reasons[
                "Without root, the firewall, ports' owners and an earlier cluster's files are not known on {}."
            ] += [host]
    for gap in facts.of(Gap):
        if gap.about not in _EXPECTED_GAPS and (gap.host in cluster.read_as_root or gap.about == "probe"):
            what = f"{gap.about.replace('_', ' ')} ({gap.why})".replace("{}", "")
            reasons["Not known on {}: " + what + "."] += [gap.host]
    yield from (text.replace("{}", listed(hosts), 1) for text, hosts in reasons.items())


def _of_the_dry_run(facts: Facts) -> Iterator[str]:
    for why, words in _WHY_UNCHECKED.items():
        unchecked = (each for each in facts.of(UncheckedAssert) if each.why == why and not each.left_out)
        if tasks := list(dict.fromkeys(f'"{each.task}"' for each in unchecked)):
            yield f"Kubespray's checks that {words}: {listed(tasks, _MOST_TASKS)}."
    for error in filter(None, (each.error for each in facts.of(NotFollowed))):
        yield f"No assert, value or checksum was checked: following the playbook ended in a {error}."
    if hosts := [host for each in facts.of(NotFollowed) for host in each.hosts]:
        yield f"Too many hosts have variables of their own: no value and few asserts were checked for {listed(hosts)}."


def _of_the_probes(probes: list[Probe]) -> Iterator[str]:
    answered = [each for each in probes if each.subject and each.outcome == "ok" and each.http_status != 200]
    for status, what in (
        (401, "It is not known whether {} has the images: a registry's login or token is never asked for."),
        (300, "Redirects from {} were not followed, so the servers behind them were not tried."),
    ):
        own = (each for each in answered if (each.http_status == 401) == (status == 401))
        if servers := list(dict.fromkeys(split_url(each.target).hostname for each in own)):
            yield what.format(listed(servers, 5))
    if untried := [each for each in probes if each.outcome == "not-tried"]:
        yield f"{untried[0].target} was not tried: {untried[0].detail}."
