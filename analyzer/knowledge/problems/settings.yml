---
# What the dry run of `check` finds in the user's variables.
format_version: 1
signatures:
  - id: setting-undefined
    kind: cause
    category: inventory-config
    summary: '`{name}` is undefined, and the run needs it for {names|a task} at {place|a download}.'
    next_steps:
      - Set `{name}` for these hosts, or correct the name. If a vault or another file of yours sets it, give that to the run.

  - id: setting-task-fails
    kind: cause
    category: inventory-config
    summary: 'The run will fail on {names} at {place|a download}: {detail|the value cannot be used there}.'
    next_steps:
      - Compare `{variable}` with what that line expects, and with its example in the sample inventory or the role's defaults.

  - id: setting-wrong-type
    kind: cause
    category: inventory-config
    summary: '`{variable}` is {value}, where kubespray has {expected}. The run fails on it at {place|a download}: {detail|the value cannot be used there}.'
    next_steps:
      - Write it as {expected}, as the role's defaults do. With `-e`, and in an INI inventory, a value is a string unless it is given as JSON.

  - id: setting-no-such-file
    kind: cause
    category: inventory-config
    summary: '`{variable}` makes the task at {place} look for {detail}, which this kubespray does not have.'
    next_steps:
      - Set `{variable}` to a value for which there is a file or role beside that name.

  - id: setting-bad-syntax
    kind: cause
    category: inventory-config
    summary: 'With {names|these settings}, {name} would not be valid {expected}: {detail|it does not parse}. That part comes from {place}.'
    next_steps:
      - Compare {names|the settings} with what that line of the template makes of the value.

  - id: setting-bad-value
    kind: cause
    category: inventory-config
    summary: '{component} would reject {value} for {name}{source|}. It must be {expected}.'
    next_steps:
      - step: Correct `{variable}`.
        when: {variable: known}
      - step: Look in `kubelet_*`, `eviction_*`, `kube_*` and `etcd_*` for that value, and correct it.
        search: true
        when: {variable: unknown}

  - id: setting-bad-variable
    kind: cause
    category: inventory-config
    summary: '`{variable}` has {value}, which Kubernetes would reject. It must be {expected}.'
    next_steps:
      - Correct `{variable}`.

  - id: setting-bad-image
    kind: cause
    category: inventory-config
    summary: 'With {names}, the name of an image is no valid image reference, so the run cannot pull it.'
    next_steps:
      - Write the registry in `{variable}` as HOST:PORT/PATH, with no http:// or https://, no user, no slash at the end, and the path in lower case. The port and the path are optional.

  - id: setting-version-has-a-v
    kind: cause
    category: inventory-config
    formerly: [version-has-a-v]
    summary: '`{variable}` is {value}, but this kubespray takes versions without the "v", and adds it where it is needed.'
    next_steps:
      - Take the "v" out of `{variable}`.
      - step: 'Check that it is one of those that this kubespray has a checksum for. The newest: {listed}.'
        when: {listed: known}

  - id: setting-quoted-false
    kind: hint
    category: inventory-config
    summary: '`{variable}` is the string {value}, which counts as true at {place}.'
    next_steps:
      - 'Write false without quotes in a YAML file, False in an INI inventory, and JSON with `-e`.'

  - id: setting-not-a-list
    kind: hint
    category: inventory-config
    summary: '`{variable}` is {value}, but {place} goes through it as a list, and so gets single letters or keys.'
    next_steps:
      - Write `{variable}` as a list, even if it has one item.

  - id: setting-ignored-for-its-type
    kind: hint
    category: inventory-config
    summary: '`{variable}` is {value}, and the task at {place} passes over a value of that type.'
    next_steps:
      - Give `{variable}` the type that the task's conditions ask for.

  - id: setting-unknown-choice
    kind: hint
    category: inventory-config
    summary: '`{variable}` is {value}, which is none of the values that kubespray tests it for: {expected}.'
    next_steps:
      - Set it to one of those. Case counts.

  - id: setting-overridden
    kind: hint
    category: inventory-config
    summary: '`{variable}` in {place} does nothing: another value wins on every host that it is for.'
    next_steps:
      - Keep one of the two. A group's file wins over those of all, a host's over a group's, and otherwise the last file, and its last line.

  - id: setting-overridden-by-a-role
    kind: hint
    category: inventory-config
    summary: '`{variable}` in the inventory is ignored, since {place} sets it too, and a role''s vars win.'
    next_steps:
      - Give it with `-e @FILE`, which wins over a role. Give the whole value, since mappings are not merged.

  - id: setting-file-not-read
    kind: hint
    category: inventory-config
    summary: 'Ansible never reads {place}, which sets {name}: {detail}.'
    next_steps:
      - Rename or move it, or give it with `-e @FILE`, if these settings are meant for this cluster.

  - id: setting-not-given
    kind: hint
    category: inventory-config
    summary: '`{variable}` is not set for {hosts}, where {name} is then {value} while the rest of the cluster has {expected}.'
    next_steps:
      - Move `{variable}` to group_vars/all, which every host reads.

  - id: setting-given-to-others
    kind: hint
    category: inventory-config
    summary: '`{variable}` does nothing: the run reads it only for {hosts}, and it is set only for other hosts.'
    next_steps:
      - Move `{variable}` to the file of a group that has {hosts}, or to group_vars/all.
