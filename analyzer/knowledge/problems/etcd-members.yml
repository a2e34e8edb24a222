---
# What etcd says of its members. {node} is the member that the answer is about, or that gave it.
format_version: 1
signatures:
  - id: etcd-member-stops-the-run
    kind: cause
    category: etcd-membership
    summary: The etcd member on {node} is down. Kubespray waits for every member to be healthy, and restarts others, which can cost the quorum.
    next_steps:
      - On {node}, read `{etcd_log}`, and bring the member back.
      - step: If the machine is gone for good, take it out with remove-node.yml first. Its member and its node are lost.
        destructive: true

  - id: etcd-is-corrupt
    kind: cause
    category: etcd-membership
    priority: 30
    explains: [etcd-slow, control-plane-config]
    summary: etcd on {node} has the alarm CORRUPT. A member's data differs from the others', and the cluster takes no writes.
    next_steps:
      - On {node}, see which member it is with `{etcdctl} alarm list`. Take a snapshot of another, and then replace that member.

  - id: etcd-member-is-a-stranger
    kind: cause
    category: etcd-membership
    priority: 10
    summary: etcd lists a member {member} at {url}, which is no etcd host of the inventory. It counts towards the quorum, and kubespray waits for it.
    next_steps:
      - If that machine belongs to the cluster, put it back into the group `etcd`, with that address.
      - step: If it is gone for good, on {node} run `{etcdctl} member remove {id}`, which needs a quorum. That member's place in the cluster is lost.
        destructive: true

  - id: etcd-member-not-removed
    kind: cause
    category: etcd-membership
    priority: 10
    summary: '{gone} was removed, but etcd still lists it as the member {member}, which counts towards the quorum.'
    next_steps:
      - Make sure that etcd on {gone} is stopped for good.
      - step: On {node}, run `{etcdctl} member remove {id}`, which needs a quorum. That member's place in the cluster is lost.
        destructive: true

  - id: etcd-member-missing
    kind: hint
    category: etcd-membership
    summary: '{node} is an etcd host of the inventory, but etcd does not list it as a member.'
    next_steps:
      - Add it with cluster.yml and `--limit etcd,kube_control_plane -e ignore_assert_errors=yes`, as kubespray's docs/operations/nodes.md describes.
