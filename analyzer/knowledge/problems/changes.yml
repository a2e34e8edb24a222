---
# What a run cannot do to an installed cluster.
format_version: 1
signatures:
  - id: manifests-are-not-rewritten
    kind: hint
    category: control-plane-config
    summary: 'Will not be applied on {host}: {names}. This playbook leaves the manifests of an installed control plane as they are.'
    next_steps:
      - To apply that, run upgrade-cluster.yml, or add `-e upgrade_cluster_setup=true`.

  - id: range-cannot-change
    kind: cause
    category: inventory-config
    summary: 'The {what} range cannot be changed in place: the cluster has {has}, and the inventory {wanted}.'
    next_steps:
      - Set `{variable}` to what the cluster has. Another range takes a new cluster.

  - id: network-plugin-cannot-change
    kind: cause
    category: inventory-config
    summary: 'The network plugin cannot be changed in place: the cluster runs {has}, and kubespray would install {wanted} beside it.'
    next_steps:
      - Set `kube_network_plugin` to {has}. To move to another plugin, remove the old one first, as its migration guide says.

  - id: etcd-deployment-cannot-change
    kind: cause
    category: inventory-config
    summary: 'etcd''s deployment type cannot be changed in place: on {host} it runs as {runs_as}, and the inventory says {wanted}.'
    next_steps:
      - Set `etcd_deployment_type` back to the one that the cluster was installed with.

  - id: etcd-member-moved
    kind: cause
    category: etcd-membership
    priority: 10
    summary: 'Kubespray cannot change an etcd member''s address in place: its peers know {moved} as {has}, and the inventory gives it {wanted}.'
    next_steps:
      - step: On {moved}, run `{etcdctl} member update {id} --peer-urls={new}`. Until then the other members cannot call it, as they must to send it a snapshot.
        when: {id: known}
      - step: Give {moved} its old address again in `ip` and `access_ip`.
        when: {id: unknown}
      - step: Or, if {has} is gone for good and the other members have a quorum, run cluster.yml all the same. Its report then has the command that updates the member list.
        when: {id: unknown}
      - step: To move it, take it out with remove-node.yml and add it anew. It loses its copy of etcd's data, and its pods' local data.
        when: {id: unknown}
        destructive: true

  - id: new-node-is-first
    kind: cause
    category: inventory-config
    summary: '{host} is not in the cluster yet, and is listed first in {word}. Kubespray would make a second CA there.'
    next_steps:
      - List {host} last in {word}, so that {older} or another member comes first.

  - id: encryption-provider-differs
    kind: cause
    category: inventory-config
    priority: 30
    summary: The secrets on {host} are encrypted with {has}, and kubespray looks for the key of another provider.
    next_steps:
      - Set `kube_encryption_algorithm` to {has}. Keep the file secrets_encryption.yaml, since no secret can be read without it.

  - id: encryption-would-end
    kind: cause
    category: inventory-config
    summary: The secrets on {host} are encrypted with {has}, and the inventory switches that off. The API server could no longer read them.
    next_steps:
      - Set `kube_encrypt_secret_data` to true, and `kube_encryption_algorithm` to {has}.
