---
# What is wrong with the inventory, whatever the nodes are like.
format_version: 1
signatures:
  - id: kubespray-stops
    kind: symptom
    summary: 'Kubespray will stop at "{task}".'

  - id: address-shared
    kind: cause
    category: inventory-config
    summary: '{hosts} have the same address, {shared}.'
    next_steps:
      - Give each host its own `{variable}`.

  - id: default-address-shared
    kind: cause
    category: inventory-config
    summary: '{hosts} have the same address, {shared}. Without `ip`, kubespray takes that of the default route.'
    next_steps:
      - Set `ip` of each host to the address at which the others reach it.

  - id: address-is-missing
    kind: cause
    category: inventory-config
    summary: '{host} has no default route and no `ip`, so kubespray would take the loopback for its address.'
    next_steps:
      - Set `ip` of {host} to the address at which the other nodes reach it.

  - id: address-in-range
    kind: cause
    category: inventory-config
    summary: The address of {host}, {address}, lies in the cluster's own range {range}.
    next_steps:
      - Before the first install, set `{variable}` to a range that your network does not use. Kubespray cannot change it afterwards.

  - id: etcd-access-ip-mismatch
    formerly: [advertised-in-vain, etcd-dialled-elsewhere]
    kind: cause
    category: inventory-config
    summary: etcd on {member|a peer} listens on {own|one address}, but tells its peers to call another, {address}.
    next_steps:
      - Remove `access_ip`, which is only for an address that NAT forwards to the node.
      - step: 'In a cluster in use, go back to the values that it was installed with: etcd keeps the address of each member in its data.'
        when: {cluster_is: in use}

  - id: checksum-is-missing
    kind: cause
    category: inventory-config
    summary: This kubespray has no checksum for `{variable}` {version} on {architecture}.
    next_steps:
      - 'Set `{variable}` to a version that it has, or use a kubespray that has yours. The newest here: {listed|see its checksums.yml}.'

  - id: image-thresholds-reversed
    kind: cause
    category: kubelet-config
    components: [kubelet]
    pattern: 'imageGCLowThresholdPercent \(--image-gc-low-threshold\) (?P<low>\d+) must be less than imageGCHighThresholdPercent \(--image-gc-high-threshold\) (?P<high>\d+)'
    summary: The kubelet on {host} cannot start, because its low threshold for removing images, {low}, is not under the high one, {high}.
    next_steps:
      - Set `kubelet_image_gc_low_threshold` lower than `kubelet_image_gc_high_threshold`.
    configured_by: 'kubelet-config\.yaml|kubelet/config\.yaml'
    reference: kubelet 1.34
    matches:
      - 'failed to validate kubelet configuration, error: invalid configuration: imageGCLowThresholdPercent (--image-gc-low-threshold) 80 must be less than imageGCHighThresholdPercent (--image-gc-high-threshold) 50'

  - id: kube-node-is-empty
    kind: hint
    category: inventory-config
    summary: No host is in kube_node, so the cluster has no worker. Kubespray installs nothing for {groups}.
    next_steps:
      - Put the workers in the group kube_node.

  - id: test-pod-has-no-node
    kind: cause
    category: inventory-config
    priority: 20
    summary: kubeadm's upgrade first runs a test Job. While {host} is cordoned, every other node has a taint that its pod does not tolerate ({taints}).
    next_steps:
      - Add CreateJob to `kubeadm_ignore_preflight_errors`, or take the taint off one worker for the time of the upgrade.
