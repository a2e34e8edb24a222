"""The steps of the check playbook. None returns facts, so none reaches the fact cache."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import traceback
from functools import cached_property
from pathlib import Path
from typing import Any

from ansible import constants, context
from ansible.errors import AnsibleActionFail

from ..module_utils.redaction.redactor import Redactor
from ..module_utils.state.node import Record, record
from ..plugin_utils.ansible_objects import inventory_of, inventory_sources
from ..plugin_utils.check.checkout import missing_requirements
from ..plugin_utils.check.desired import desired_settings
from ..plugin_utils.check.dry_run.unknown import NotKnown
from ..plugin_utils.check.issues import issues_met
from ..plugin_utils.check.no_effect import settings_without_effect
from ..plugin_utils.check.plan import plan_before_a_run
from ..plugin_utils.check.review import Review
from ..plugin_utils.check.stored import CONTROLLER, stored_places
from ..plugin_utils.check.unread import defaults_in_use, unread_variables
from ..plugin_utils.check.whole import inventory_hosts
from ..plugin_utils.checkout.identity import release_of
from ..plugin_utils.node_action import NotFetchedError
from ..plugin_utils.settings.finder import Finder
from ..plugin_utils.settings.places import Places
from ..plugin_utils.state.action import StateAction
from ..plugin_utils.state.history import History
from ..plugin_utils.state.inventory import Inventory, is_node
from ..plugin_utils.state.plan import Plan
from ..plugin_utils.state.sources import LOGIN, Sources
from ..plugin_utils.state.store import HostState
from ..plugin_utils.state.variables import Variables
from ..plugin_utils.vaults import VAULTS

_OPTIONS: dict[str, dict[str, Any]] = {
    "step": {"type": "str", "required": True, "choices": ["login", "plan", "node", "inventory", "verdict"]},
    "directory": {"type": "path"},
    "playbook": {"type": "str"},
    "probe": {"type": "bool", "default": True},
    "skip": {"type": "list", "elements": "str", "default": []},
}
_PLANS = "_spraylens_plans"
_ERRORS = ("ssh_error", "become_error", "python_error")
_ANALYZER = Path(os.path.abspath(__file__)).parents[2] / "analyzer"


class ActionModule(StateAction):
    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        self._vars = task_vars or {}
        super().run(tmp, self._vars)
        _, self._given = self.validate_argument_spec(argument_spec=_OPTIONS)
        self._host = str(self._vars["inventory_hostname"])
        # Ansible removes its own temporary directory when it exits.
        self._directory = Path(self._given["directory"] or Path(constants.DEFAULT_LOCAL_TMP, "spraylens-check"))
        step = self._given["step"]
        if step in ("login", "node") and not is_node(self._vars["groups"], self._host):
            return {"changed": False, "skipped": True, "msg": "in none of kubespray's groups"}
        steps = {
            "login": self._login,
            "plan": self._plans,
            "node": self._node,
            "inventory": self._whole,
            "verdict": self._verdict,
        }
        try:
            self._directory.mkdir(mode=0o700, exist_ok=True)
            return {"changed": False, **steps[step]()}
        except OSError as error:
            raise AnsibleActionFail(str(error)) from error

    @cached_property
    def _variables(self) -> Variables:
        return Variables.of(Sources.before_a_run(self, self._vars, self._given["playbook"]))

    @cached_property
    def _inventory(self) -> Inventory:
        return Inventory(self._host, self._vars["groups"], self._variables, History())

    def _login(self) -> dict[str, Any]:
        """Its facts give the next step the addresses of peers that have no `ip`."""
        found: dict[str, Any] = {}
        try:
            with self._connected(self._host, keep=True):
                memory = re.search(r"MemTotal: *(\d+) kB", self._output_of("grep MemTotal /proc/meminfo"))
                found["become_error"] = self._drop_refused_become().partition("become failed: ")[2]
                user = self._low_level_execute_command("id -u")["stdout"].split()[-1:]
                found["root"] = user == ["0"] if user and user[0].isdecimal() else None
                found["facts"] = self._gather_facts(self._vars)
                found["facts"] |= {"memtotal_mb": int(memory[1]) // 1024} if memory else {}
        except NotFetchedError as error:
            found["python_error" if "root" in found and error.state != "unreachable" else "ssh_error"] = str(error)
        return {name: Redactor().redact(value) if name in _ERRORS else value for name, value in found.items()}

    def _plans(self) -> dict[str, Any]:
        """In one process, where hosts with the same variables are evaluated once. Each is text, which is cheap."""
        groups = self._vars["groups"]
        hosts = [host for host in self._vars["ansible_play_hosts_all"] if is_node(groups, host)]
        plans = {host: json.dumps(vars(self._plan_for(host))) for host in hosts}
        VAULTS.catch_up()
        return {"plans": plans, "vaults": VAULTS.opened_files}

    def _plan_for(self, host: str) -> Plan:
        variables = self._variables.for_host(host)
        inventory = Inventory(host, self._vars["groups"], variables, History())
        return plan_before_a_run(inventory, variables.get("group_names") or (), self._given["probe"])

    def _own_plan(self) -> Plan:
        """The step for all hosts runs with the variables of the first, and fails if those are faulty."""
        planned = self._vars.get(_PLANS, {})
        if "plans" not in planned:
            return self._plan_for(self._host)
        for path in planned["vaults"]:
            VAULTS.open_file(str(path))
        return Plan(**json.loads(planned["plans"][self._host]))

    def _node(self) -> dict[str, Any]:
        login = self._vars[LOGIN]
        if login.get("failed") or login.get(
            "unreachable"
        ):  # the task's timeout, or a variable that the connection needs
            login = {"ssh_error": login.get("msg") or "the node did not answer in time"}
        records = [record("login", **{name: login.get(name) for name in (*_ERRORS, "root")})]
        plan = self._own_plan()
        found, known = plan.records, plan.known
        if "facts" in login:
            try:
                with self._connected(self._host):
                    clock = self._measure_clock(good_enough=1)
                    if login["become_error"]:  # another try could lock the account
                        self._connection.set_become_plugin(None)
                    found, known = self._ask(plan, clock, self._vars)
            except NotFetchedError as error:
                records[0]["other_error"] = str(error)
        self._store(HostState(self._directory, self._host), [*records, *found], known)
        return {}

    def _whole(self) -> dict[str, Any]:
        chosen, checkout = self._vars["ansible_play_hosts_all"], self._variables.checkout
        hosts = list(inventory_hosts(self._inventory, chosen))
        for host in (each["name"] for each in hosts if each["chosen"]):
            self._store_failure(host)
        playbook = self._variables.sources.playbook
        planned_run = record(
            "proposal",
            playbook=playbook.name,
            checkout=checkout and str(checkout),
            release=checkout and release_of(checkout),
            inventory=inventory_sources(inventory_of(self._task)),
            groups=[name for name, members in self._vars["groups"].items() if members],
            tags=[tag for tag in self._vars["ansible_run_tags"] if tag != "all"],
            skipped_tags=list(self._vars["ansible_skip_tags"]),
            closed_vaults=sorted({name for host in chosen for name in self._variables.for_host(host).closed_vaults()}),
            unknown_variables=[name for name in playbook.unknown if name in self._variables.sources.defaults],
            may_set_anything=playbook.may_set_anything,
        )
        places = self._places()
        records = [planned_run, *hosts]
        records += [*missing_requirements(checkout), *self._reviewed(checkout, chosen, places)] if checkout else []
        (self._directory / CONTROLLER).mkdir(mode=0o700, exist_ok=True)
        stored_places(self._directory).write_text(json.dumps(places.to_record()), encoding="ascii")
        HostState(self._directory / CONTROLLER, CONTROLLER).store(records, [])
        return {}

    def _reviewed(self, checkout: Path, chosen: list[str], places: Places) -> list[Record]:
        try:
            review = Review(self._variables, checkout, chosen)
            review.run()
            review.add(settings_without_effect(review, places, inventory_of(self._task)))
            parts = (issues_met, unread_variables, defaults_in_use, desired_settings)
            return [*review.records(), *(each for part in parts for each in part(review))]
        except (Exception, NotKnown) as error:  # a fork can hold anything, and the nodes' findings must not be lost
            self._display.vvv(traceback.format_exc())
            return [record("not_followed", error=type(error).__name__)]

    def _store_failure(self, host: str) -> None:
        """For a host whose own step could store nothing, as when a variable that the connection needs is undefined."""
        results = self._vars["hostvars"].raw_get(host)
        if results["_spraylens_node"].get("failed") or results["_spraylens_node"].get("unreachable"):
            field = "ssh_error" if results[LOGIN].get("failed") else "other_error"
            login = record("login", **{field: str(results["_spraylens_node"].get("msg"))})
            HostState(self._directory, host).store([login], [])

    def _places(self) -> Places:
        inventory, given = inventory_of(self._task), self._task.get_variable_manager().extra_vars
        arguments = context.CLIARGS.get("extra_vars") or ()
        beside = self._variables.sources.playbook.directory
        finder = Finder(inventory, self._loader, inventory_sources(inventory), arguments, given)
        return finder.places(str(beside) if beside else None)

    def _verdict(self) -> dict[str, Any]:
        """A plugin imports only Ansible, so the analyzer gets a process of its own."""
        skipped = [f"--skip={name}" for name in self._given["skip"]]
        command = [sys.executable, str(_ANALYZER), "check", f"--load={self._directory}", *skipped]
        result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if not result.stdout:
            raise AnsibleActionFail(result.stderr.strip())
        self._display.display(result.stdout)
        return {"failed": True, "msg": "There is a blocker; see above."} if result.returncode else {}
