---
# What does not fit this release of kubespray, or the version that the cluster has.
format_version: 1
signatures:
  - id: variable-is-unread
    kind: hint
    category: inventory-config
    summary: Kubespray never reads `{variable}`, which is one typo from {like}.
    next_steps:
      - Rename it to {like} if you meant that.

  - id: name-is-gone
    kind: hint
    category: inventory-config
    summary: Since {series}, kubespray ignores the {what} `{word}`.
    next_steps:
      - Take it out.

  - id: api-is-needed
    kind: cause
    category: control-plane-config
    summary: 'This playbook needs a working cluster, and no API server answers: {detail}'
    next_steps:
      - Fix the control plane first. On {control_plane}, `sudo crictl ps -a` shows what has exited.

  - id: nothing-is-installed
    kind: cause
    category: inventory-config
    summary: This playbook changes a cluster, but no control plane node of the inventory has one.
    next_steps:
      - Check that this is the right inventory. A first install is made with cluster.yml.

  - id: version-skips
    kind: cause
    category: version-skew
    summary: '{host} runs Kubernetes {has}, and `kube_version` is {wanted}. kubeadm goes up by one minor release at a time.'
    next_steps:
      - Upgrade to {next} first, with a kubespray that has it.

  - id: version-goes-back
    kind: cause
    category: version-skew
    summary: '{host} runs Kubernetes {has}, and `kube_version` is the older {wanted}.'
    next_steps:
      - Set `kube_version` to {has} or later. Where it is not set, the checkout's own default counts.

  - id: playbook-does-not-upgrade
    kind: hint
    category: version-skew
    summary: '{host} runs Kubernetes {has}, and `kube_version` is {wanted}. This playbook would put new kubelets under the old control plane.'
    next_steps:
      - Set `kube_version` to {has}, or use upgrade-cluster.yml.

  - id: variable-is-like-another
    kind: hint
    category: inventory-config
    summary: No task or template of this kubespray reads `{variable}`. The nearest name that it reads is {like}.
    next_steps:
      - Rename it if you meant that, or take it out.

  - id: variables-are-never-read
    kind: hint
    category: inventory-config
    summary: No task or template of this kubespray reads {names}.
    next_steps:
      - Unless a playbook of your own does, look for the right name in the roles' defaults, or take it out.
      - If the sample inventory shows other variables that are made from it, set those too.

  - id: version-lacks-a-v
    kind: cause
    category: inventory-config
    summary: '`{variable}` is {version}, but this kubespray lists its checksums by versions that begin with "v".'
    next_steps:
      - 'Put a "v" before `{variable}`. The newest versions here: {listed}.'

  - id: kubernetes-is-too-old
    kind: cause
    category: inventory-config
    summary: '`kube_version` is {version}, which this kubespray cannot install. The last release that can is {last}.'
    next_steps:
      - 'For a cluster that runs {version}, run upgrade-cluster.yml from each of these releases in turn: {route}. From 2.28 on, versions have no "v".'
      - step: 'For a new cluster, set `kube_version` to one that this kubespray has: {listed|see its checksums.yml}.'
        when: {cluster_is: new}

  - id: release-is-skipped
    kind: hint
    category: version-skew
    summary: From kubespray {earlier} to {release} skips a release. Kubespray supports upgrades only from one release to the next.
    next_steps:
      - 'Run upgrade-cluster.yml from each of these releases in turn: {route}.'
      - If the cluster was last run with another release, name that with --from.

  - id: default-has-changed
    kind: hint
    category: inventory-config
    summary: The default of `{variable}` was {old} in kubespray {earlier} and is {new|made from other settings} here. The inventory does not set it, so the run changes it.
    next_steps:
      - 'To keep what the cluster has, add this line to the inventory: {variable}: {old}'

  - id: default-has-another-type
    kind: hint
    category: inventory-config
    summary: The default of `{variable}` was {old} in kubespray {earlier} and is {new} here. The inventory does not set it, so the run changes it.
    next_steps:
      - It is now a boolean, so the old value may not be taken. See the release notes for the one that behaves as before.
