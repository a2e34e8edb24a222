---
# Failed checks, and values that are missing.
format_version: 1
signatures:
  - id: settings-fail-check
    kind: cause
    category: inventory-config
    summary: The settings fail one of kubespray's checks.
    next_steps: &pass_the_check
      - Change what the check tests, as its name and message ask, and run again.

  - id: settings-may-fail-check
    kind: hint
    category: inventory-config
    summary: One of the playbook's checks failed.
    next_steps: *pass_the_check

  - id: node-fails-check
    kind: cause
    category: node-prerequisite
    components: [task]
    tasks: {table: node_check_failed}
    pattern:
      - 'Assertion failed'
      - 'is not a known OS'
    unless: 'The conditional check|while evaluating conditional|is undefined'
    formerly: [node-check-failed]
    priority: 2
    summary: '{host} does not meet one of kubespray''s requirements.'
    next_steps: &meet_the_requirement
      - Give {host} what the check asks for, or do without the setting that calls for it.
      - On the controller, see what Ansible finds there with `{ansible} {host} -m setup`.
    reference: kubespray before 2.24, roles/kubernetes/preinstall
    matches:
      - task: 'kubernetes/preinstall : Stop if swap enabled'
        line: Assertion failed
      - task: 'kubernetes/preinstall : Stop if unknown OS'
        line: Gentoo is not a known OS

  - id: node-may-fail-check
    kind: hint
    category: node-prerequisite
    summary: '{host} fails one of the playbook''s checks of its facts.'
    next_steps: *meet_the_requirement

  - id: not-yaml
    kind: cause
    category: inventory-config
    summary: '{file} is not valid YAML, at line {line} or shortly before.'
    next_steps:
      - Fix the indentation or the quotes there. A value that holds a colon and a space, or begins with two opening braces, needs quotes.

  - id: setting-is-owed
    kind: hint
    category: inventory-config
    priority: 6
    explains: &any_variable [variable-error]
    summary: The task needs `{variable}`, which kubespray leaves to you and has no default for.
    next_steps:
      - Set `{variable}` in your inventory. On the controller, `grep -rn {variable} inventory/sample docs roles` shows an example, and which feature asks for it.

  - id: variable-is-not-kubesprays
    kind: hint
    category: inventory-config
    priority: 6
    explains: *any_variable
    summary: '`{variable}` is undefined, and kubespray''s roles are not known to read it. One of your own values probably refers to it.'
    next_steps:
      - On the controller, find that value with `grep -rnw {variable} {inventory_dir} roles/`, then set the variable or correct its spelling.
      - If only roles/ has it, and you have not edited that, it is a bug of this revision; use a tagged release.

  - id: variable-of-another-release
    kind: hint
    category: inventory-config
    priority: 6
    explains: *any_variable
    summary: '`{variable}` is undefined. kubespray has it in {series}, so your inventory probably refers to it and comes from another release than the one that ran.'
    next_steps:
      - On the controller, find the value that refers to it with `grep -rnw {variable} {inventory_dir}`, and compare that file with the one in inventory/sample.

  - id: default-is-lacking
    kind: hint
    category: kubespray-bug
    priority: 6
    explains: *any_variable
    summary: kubespray reads `{variable}`, but neither gives it a default nor asks you for it. That looks like its own bug.
    next_steps:
      - Until that is fixed, set `{variable}` yourself. On the controller, `grep -rnw {variable} roles/` shows how it is used.
      - &try_a_later_release Try the newest patch release of your series; if it fails alike, report it to kubespray.

  - id: default-is-out-of-reach
    kind: hint
    category: kubespray-bug
    priority: 6
    explains: *any_variable
    summary: kubespray defines `{variable}` itself, but in a role that this task does not see. That looks like its own bug.
    next_steps:
      - Until that is fixed, set `{variable}` in group_vars/all to the value that `grep -rnw {variable} roles/` shows on the controller. If a playbook of your own calls the role, have it call kubespray's defaults role first.
      - *try_a_later_release

  - id: setter-left-out
    kind: hint
    category: inventory-config
    priority: 6
    explains: *any_variable
    summary: An earlier task of {role|the playbook} sets {variable}, and this run's {options} left that task or its host out.
    next_steps:
      - &run_it_all A --limit must come after a run of playbooks/facts.yml without one, or include the first control plane node and the etcd nodes. If the task then fails again, run without {options|--limit and --tags}.

  - id: setter-never-ran
    kind: hint
    category: kubespray-bug
    priority: 6
    explains: *any_variable
    summary: An earlier task of {role|the playbook} should have set {variable}. No host had failed, and there was no --limit or --tags, so that looks like a bug in kubespray.
    next_steps:
      - &find_the_setter On the controller, find that task with `grep -rnw {variable} roles/`. Its `when` shows which setting, or which order of hosts, skipped it.
      - *try_a_later_release

  - id: setter-did-not-run
    kind: hint
    category: kubespray-bug
    transient: true  # a guess: the input does not show the command line
    priority: 6
    explains: *any_variable
    summary: An earlier task of {role|the playbook} should have set {variable}. Unless --limit, --tags or a failed host left it out, that is a bug in kubespray.
    next_steps:
      - If you used --limit, --tags, --skip-tags or --start-at-task, run without them.
      - *find_the_setter
      - *try_a_later_release

  - id: setter-failed-elsewhere
    kind: symptom
    priority: 6
    explains: *any_variable
    summary: The task needs {variable}, which an earlier task sets on a host that may have dropped out.
    next_steps:
      - Fix the first failure of the run, or take the host that cannot be reached out of the inventory.

  - id: fact-left-out
    kind: hint
    category: inventory-config
    priority: 6
    explains: *any_variable
    summary: The task needs the fact {variable} of a host whose facts this run's {options} did not gather.
    next_steps:
      - *run_it_all
      - 'Or first run `{ansible_playbook} playbooks/facts.yml` on the controller. It caches the facts of every host, and also bootstraps them: it installs packages and sets the host name.'

  - id: fact-not-gathered
    kind: hint
    category: inventory-config
    priority: 6
    explains: *any_variable
    summary: The task needs the fact {variable}, which was not gathered from one of the hosts.
    next_steps:
      - On the controller, see whether each host has it with `{ansible} all -m setup -a filter={variable}`. For an address, set `ip` for the host that lacks it.
      - If you used --limit or --tags, run without them. If a stale cache hides it, add `--flush-cache`.

  - id: result-missing
    kind: symptom
    priority: 5
    summary: The task needs the result of an earlier task that failed or was skipped on another host.
    next_steps:
      - Fix the first failure of the run; if you used --limit or --tags, include the first control plane and etcd nodes.

  - id: result-skipped
    kind: hint
    category: inventory-config
    priority: 5
    summary: The task needs the result of an earlier task. No other host failed, so that one was skipped.
    next_steps:
      - Run without `--tags`, `--limit` and `--check`, or include the first control plane and etcd nodes; otherwise find the setting in the `when` of the task that registers the result.

  - id: result-never-made
    kind: hint
    category: kubespray-bug
    priority: 5
    summary: The task needs the result of an earlier task that was skipped. No host had failed, and there was no --limit or --tags, so that looks like a bug in kubespray.
    next_steps:
      - Find the task that registers the result. Its `when` shows which setting, or which order of hosts, skipped it.
      - *try_a_later_release
