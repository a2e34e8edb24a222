---
# What kubespray does when it runs a second time. docs/recovering.md gives the source of each rule.

# A run is of the first playbook that its file is named for, or else of the first with a sign: an entry of
# plugins/plugin_utils/task_names.yml. `did` is what the playbook does to a host, and `groups` are the hosts that it is for.
playbooks:
  upgrade: {file: 'upgrade[-_]cluster', signs: [upgrade, kubeadm_upgrade, upgrade_play], did: upgraded}
  remove: {file: 'remove[-_]node', signs: [removal_play], did: removed, erases: true}
  reset: {file: reset, signs: [reset, reset_play], did: reset, erases: true}
  scale: {file: scale, signs: [scale_play], did: joined, groups: [kube_node, kube-node]}
  recover: {file: 'recover[-_]control[-_]plane', signs: [recover]}
  install: {file: cluster, signs: [install], did: joined}

groups:
  control_plane: [kube_control_plane, kube-master]
  etcd: [etcd]
  workers: [kube_node, kube-node]
  reflectors: [calico_rr, calico-rr]

# What kubeadm prints.
kubeadm:
  began_init: '\[init\] Using Kubernetes version'
  wrote_files: '\[(kubelet-start|kubelet-check|wait-control-plane)\]|execution phase (kubelet-|wait-control|upload-|mark-|bootstrap-token|addon|control-plane-join)'
  wrote_manifests: '\[(control-plane|check-etcd)\] |execution phase (control-plane-prepare/control-plane|check-etcd)'
  trips_over_files: 'ERROR (FileAvailable--etc-kubernetes|Port-1025[79])'
  stopped_early: 'execution phase (preflight|certs|kubeconfig)|\[preflight\] Some fatal errors'

# The first release with each behaviour, and the first without it.
releases:
  waits_for_ready: ['2.30', '']
  waits_without_a_plugin: ['2.30', '2.32']
  member_removal_fails_twice: ['2.27', '2.31']

# The diagnoses that say that a member's own copy of the data is gone or cannot be read.
etcd_data_lost: [etcd-already-bootstrapped, etcd-data-damaged]
# The diagnoses that say that the members wrote their peers' wrong addresses into their data.
etcd_peers_wrong: [etcd-access-ip-mismatch]
# The categories in which the data of an etcd that did not start may be at fault.
etcd_doubts: [etcd-membership, inventory-config, unknown]

# The diagnoses after which a worker must join afresh.
rejoin_after: [node-name-shared, another-clusters-node, kubelet-certificate-expired]
# Those that the steps fix without a playbook.
no_rerun_after:
  [node-left-cordoned, tunnel-port-closed, tunnel-port-seems-closed, pod-traffic-not-forwarded, pod-traffic-lost,
   etcd-quota, etcd-member-moved, webhook-is-down, quota-refuses-pods]

# The values of kube_network_plugin with which kubespray installs no pod network.
no_network_plugin: [cni, none]

# The network plugin's tasks read root's kubeconfig, which the tag `client` writes after the last control plane join.
network_tags: [client, network]

# A reset also deletes the manifests of nginx-proxy and kube-vip, which the tag `node` writes.
tags_after_reset:
  control_plane: [node, control-plane, client]
  worker: [node, kubeadm]

# Later stages build on the packages, runtime, images and etcd in ways that no task shows. So a run is shortened only if
# the failure and all that the fix touches lie at or after this tag.
resumes_from: node
# It is shortened only for these categories and signatures. Their fix is outside kubespray, or takes these tags and
# those of the variables that it names.
tags_of_a_fix:
  kubelet-config: [kubelet]
  control-plane-config: [control-plane]
  cni: [network]
  node-authorization: []
  network-blocked: []
  port-in-use: []

# `steps` are done in order, and all of them. One with a command reads "On HOSTS, run `COMMAND`". What depends on
# something that the input does not show is one of the `alternatives`. The steps also stand in the diagnosis of the
# categories or problems that `replaces_fix_of` or `completes_fix_of` names, after `fix`: what the operator changes in the inventory.
situations:
  # Nothing is in the way

  repeats:
    rerun: safe
    summary: Once the cause is fixed, a second run repeats what failed.

  unfinished:
    rerun: safe
    summary: A second run does what this one has not.

  finished:
    rerun: safe
    summary: The playbook ran to its end. Once the cause is fixed, it can run again.

  no-rerun:
    rerun: safe
    summary: Nothing else is wrong, so the playbook need not run again.

  # That is not established

  not-kubespray:
    rerun: unknown
    summary: spraylens does not know whether this playbook can run twice.

  half-recovered:
    rerun: unknown
    summary: A second run deletes etcd's data again on each host of `broken_etcd`, and without a quorum rebuilds the first member. Take the members that are healthy by now out of that group first.

  upgrade-cut-off:
    rerun: unknown
    summary: The run stopped during `kubeadm upgrade` on {hosts}, which may still be running there, or have replaced only some of the manifests.
    steps:
      - On {hosts}, run `sudo timeout 600 sh -c 'while pgrep -x kubeadm; do sleep 5; done'`, which waits for kubeadm to end.
      - &wait_for_api On {hosts}, run `{wait_for_api}`, which waits for the API server, the controller manager and the scheduler.

  release-unknown:
    rerun: unknown
    summary: Kubespray {release} is newer than spraylens's data, so what its second run skips is not known.

  task-unknown:
    rerun: unknown
    summary: spraylens does not know the task "{task}", or what a second run does about it.

  excerpt:
    rerun: unknown
    summary: This part of the console does not show what the run has left behind, and so not whether it can simply run again.

  end-unknown:
    rerun: unknown
    summary: The input does not show how far the run got in the end.

  cause-unknown:
    rerun: unknown
    summary: The playbook ran to its end. Until the cause is known, a second run may not help.

  not-repaired:
    rerun: unknown
    summary: A second run does not repair damaged data.

  etcd-remembers:
    rerun: unknown
    summary: A second run leaves each etcd member's data as it is, with its peers' addresses and its cluster's id.

  may-be-running:
    summary: The run has no recorded end, so make sure that it has stopped.

  may-be-upgrade:
    summary: If this was an upgrade, {hosts} may be left cordoned.

  partial-console:
    summary: '`{kubectl} get nodes` on {control_plane} shows how far the other hosts got, and which are left cordoned.'

  # What kubeadm left

  init-skipped:
    rerun: clean-first
    summary: A second run would skip `kubeadm init`, which left its files on {hosts}.
    steps:
      - step: On {hosts}, run `{reset}`. It deletes the unfinished control plane there, with its new CA{etcd_loss}.
        destructive: true

  older-ca:
    rerun: unknown
    summary: '`kubeadm init` failed on {hosts}, which has a CA from before this run. A second run may skip the init.'
    alternatives:
      - step: If no cluster has ever worked with that CA, or you have a copy of /etc/kubernetes/ssl, run `{reset}` on {hosts}. It deletes the control plane there, with the CA{etcd_loss}.
        destructive: true

  control-plane-join-skipped:
    rerun: clean-first
    summary: A second run would skip the half-made join of {hosts}, or reset it along with its etcd data.
    steps:
      - step: On {hosts}, run `{reset}`. It deletes that node's certificates and manifests{etcd_loss}.
        destructive: true

  etcd-emptied:
    rerun: unknown
    summary: Between its two tries kubespray ran `kubeadm reset` on {hosts}, which also empties /var/lib/etcd. etcd's data there may be gone, and the member would then not start again.
    steps:
      - On {etcd_survivor}, run `{etcdctl} snapshot save /root/etcd-snapshot.db`. Restart neither etcd nor a node before that.
    alternatives:
      - If `sudo ls /var/lib/etcd/member/wal` on {hosts} finds nothing, replace that etcd member before you resume, as kubespray's docs/operations/recover-control-plane.md says.

  join-left-files:
    rerun: clean-first
    summary: A second join would trip over the files that the first left on {hosts}.
    steps:
      - step: On {hosts}, run `{reset}`. It deletes the pods and Kubernetes certificates there.
        destructive: true

  control-plane-files-unknown:
    rerun: unknown
    summary: This input does not show how far kubeadm got on {hosts}.
    alternatives:
      - step: If {hosts} has /etc/kubernetes/manifests/kube-apiserver.yaml and has never been a working control plane node, run `{reset}` there. It deletes the manifests and certificates there, with the CA if it is the first node{etcd_loss}.
        destructive: true

  join-files-unknown:
    rerun: unknown
    summary: This input does not show how far kubeadm got on {hosts}.
    alternatives:
      - step: If {hosts} has /etc/kubernetes/ssl/ca.crt but no /etc/kubernetes/kubelet.conf, run `{reset}` there. It deletes the pods and Kubernetes certificates there.
        destructive: true

  earlier-install:
    rerun: unknown
    summary: '{hosts} had a control plane''s files before this run, and this input does not show whose. A second run trips over them too.'

  new-first-node:
    rerun: clean-first
    summary: &second_cluster '{others} had a control plane already, but {hosts} is empty and comes first, so kubespray began a second cluster there.'
    replaces_fix_of: [inventory-config]
    fix: &list_it_last
      - List {hosts} last in `kube_control_plane`, so that {older} is the first again.
    steps:
      - &reset_second_cluster
        step: On {hosts}, run `{reset}`. It deletes the second CA and the manifests that this run made there{etcd_loss}.
        destructive: true
      - step: On {older}, run `{kubectl} delete node {nodes} --ignore-not-found {kubeconfig}`. The labels and taints of that node are lost.
        destructive: true
      - On {older}, run `{restore_cluster_info}` to put the cluster's CA and address back into cluster-info.
      - On {older}, run `{restore_kubeadm_config}` to do the same for kubeadm's endpoint.

  new-first-node-apart:
    rerun: clean-first
    summary: *second_cluster
    replaces_fix_of: [inventory-config]
    fix: *list_it_last
    steps: [*reset_second_cluster]

  may-be-second-cluster:
    rerun: unknown
    summary: '`kubeadm init` ran on {hosts}, although {others} had a control plane''s files already. This input does not show which is the cluster.'
    alternatives:
      - step: If {others} is the working cluster, list {hosts} last in `kube_control_plane` and run `{reset}` on {hosts}. It deletes the CA and the manifests that this run made there{etcd_loss}.
        destructive: true

  rejoin:
    rerun: clean-first
    summary: A second run would skip the join of {hosts}, because /etc/kubernetes/kubelet.conf is there.
    steps:
      - step: On {hosts}, run `{reset}`. It deletes the pods there with their emptyDir data, and the node's credentials.
        destructive: true

  may-need-rejoin:
    rerun: unknown
    summary: A second run would skip the join of {hosts}, because /etc/kubernetes/kubelet.conf is there.
    alternatives:
      - step: If `{kubectl} get nodes` on {control_plane} does not list {hosts} as Ready, run `{reset}` on {hosts}. It deletes the pods there with their emptyDir data, and the node's credentials.
        destructive: true

  stale-node:
    steps:
      - step: On {control_plane}, run `{kubectl} delete node {nodes} {kubeconfig}`. The labels and taints of that node are lost.
        destructive: true

  # An installed control plane

  certificates-expired:
    rerun: clean-first
    summary: kubeadm's certificates on {hosts} have expired, and kubespray needs the API and root's kubeconfig before it could renew them.
    replaces_fix_of: [certificate]
    steps:
      - On {hosts}, run `{kubeadm} certs renew all`.
      - On {hosts}, run `sudo cp /etc/kubernetes/admin.conf /root/.kube/config`, since root's kubeconfig holds an expired certificate too.
      - On {hosts}, run `{restart_static_pods}` to restart the control plane's pods with the new certificates.
      - *wait_for_api

  manifest-not-reread:
    completes_fix_of: [control-plane-config]
    steps:
      - On {hosts}, run `sudo systemctl restart kubelet` once the file in /etc/kubernetes/manifests is corrected. While the API is down, the kubelet may not replace the pod by itself.

  api-needed:
    rerun: unknown
    summary: A second run needs the API server on {hosts}, and does not rewrite its manifest before that. Never reset a control plane that has worked.
    steps: [*wait_for_api]

  bad-value-uploaded:
    summary: The ConfigMap kubeadm-config has the bad value too, and `kubeadm upgrade` would write it into the manifest again.
    steps:
      - On the controller, run `{config_command}` to write kubeadm's configuration from the corrected inventory.
      - &upload_config On {hosts}, run `{kubeadm} init phase upload-config kubeadm --config /etc/kubernetes/kubeadm-config.yaml`.
    steps_without_command:
      - Make the same correction in /etc/kubernetes/kubeadm-config.yaml on {hosts}.
      - *upload_config

  never-came-up:
    summary: Its CA is less than a day old and no other host has joined, so an earlier `kubeadm init` may have failed there.
    alternatives:
      - step: If the API server on {hosts} has never worked, run `{reset}` there in place of waiting for it. It deletes the control plane there, with the cluster's CA{etcd_loss}.
        destructive: true

  network-first:
    rerun: clean-first
    summary: Since kubespray 2.30 a second run waits for Ready control plane nodes, which takes the network plugin that it installs later.
    steps:
      - On the controller, run `{network_command}` to install the network plugin first.
    steps_without_command:
      - Install the network plugin first, by running your command with `{network_options}`.

  network-is-yours:
    rerun: clean-first
    summary: In kubespray 2.30 and 2.31 a second run waits for Ready control plane nodes, although it installs no pod network here.
    steps:
      - Install your pod network.
    alternatives:
      - If the control plane is complete, you can add `--skip-tags control-plane` to the command and install the pod network afterwards.

  member-is-dead:
    alternatives:
      - step: If {hosts} is gone for good, replace it. List it last in `kube_control_plane` and `etcd`, and run remove-node.yml with `-e node={node_list} -e reset_nodes=false -e allow_ungraceful_removal=true`, giving an etcd member's address as `etcd_access_address`. Then put the new machine in its place, last in both groups, and run cluster.yml. The node and its etcd member are removed from the cluster.
        destructive: true

  blocked:
    rerun: clean-first
    summary: The cluster has a further fault that would stop a second run.

  known-issue:
    rerun: unknown
    summary: In this release a run with these options may meet kubespray's known issue {issue} ({url}).

  # etcd. The commands are those of kubespray's roles etcd and recover_control_plane.

  member-lost-its-data:
    rerun: clean-first
    summary: etcd still lists the member on {hosts}, so a second run would not add it again. The other members are healthy and have all the data.
    replaces_fix_of: [etcd-membership]
    steps:
      - &snapshot On {etcd_survivor}, run `{etcdctl} snapshot save /root/etcd-snapshot.db`.
      - &move_data_aside On {hosts}, run `sudo systemctl stop etcd && if sudo test -e {data}; then sudo mv -T --backup=numbered {data} {aside}; fi` to move what is left of its data aside.
      - step: On {etcd_survivor}, run `{etcdctl} member remove {id}`. The member on {hosts} can never return with its old data.
        destructive: true
      - On {etcd_survivor}, run `{etcdctl} member add {name} --peer-urls={url}`.
      - On {hosts}, run `sudo sed -i s/^ETCD_INITIAL_CLUSTER_STATE=.*/ETCD_INITIAL_CLUSTER_STATE=existing/ /etc/etcd.env && sudo systemctl start etcd`.

  etcd-never-formed:
    rerun: clean-first
    summary: etcd's data on {hosts} has the wrong addresses of its peers, which a second run would leave there. No control plane node has a cluster's CA yet.
    steps: [*move_data_aside]

  member-moved:
    rerun: clean-first
    summary: A run writes {new}, the new address of {hosts}, into its settings and certificates, and leaves {old} in etcd's member list.
    replaces_fix_of: [etcd-membership]
    steps:
      - On {etcd_survivor}, run `{etcdctl} member update {id} --peer-urls={url}`.

  quorum-lost:
    rerun: unknown
    summary: &no_quorum etcd has no quorum without {hosts}, so the API takes no writes and no playbook but a recovery can work. Bringing one of them back with its data loses nothing.
    alternatives:
      - step: If {hosts} cannot be brought back, copy etcd's data directory on each survivor, and follow kubespray's docs/operations/recover-control-plane.md. Copy {hosts} into the group `broken_etcd` with `etcd_member_name` set, and any that is a control plane node into `broken_kube_control_plane`. List the survivors first in `etcd` and `kube_control_plane`, and the new machines after them. Then run recover-control-plane.yml with `--limit etcd,kube_control_plane -e etcd_retries=10`, and with `-e etcd_snapshot=FILE` if no member is left. It rebuilds etcd from the first member's data; writes that had not reached that member are lost.
        destructive: true

  quorum-lost-with-the-data:
    rerun: clean-first
    summary: etcd has no quorum, since the data on {hosts} is damaged. {first} still has its own, from which recover-control-plane.yml rebuilds etcd.
    replaces_fix_of: [etcd-membership]
    steps:
      - *snapshot
      - *move_data_aside
      - On the controller, run `{facts_command}`, since the next step needs the cached facts of all hosts.
      - step: On the controller, run `broken=$(mktemp -d)/broken.ini && printf '%s\n' {groups} > "$broken" && {recover_command}`. Writes that had not reached {first} are lost.
        destructive: true
    steps_without_command:
      - *snapshot
      - *move_data_aside
      - step: Copy {hosts} into a group `broken_etcd`, add an empty group `broken_kube_control_plane`, and run recover-control-plane.yml with `--limit etcd,kube_control_plane -e etcd_retries=10`. Then delete both groups. Writes that had not reached {first} are lost.
        destructive: true

  quorum-lost-in-pods:
    rerun: unknown
    summary: *no_quorum
    alternatives:
      - step: If {hosts} cannot be brought back, copy etcd's data directory on each survivor, and restore a snapshot by hand with `etcdutl snapshot restore`; recover-control-plane.yml skips an etcd that kubeadm runs. Writes after the snapshot are lost.
        destructive: true

  # Cordons

  left-cordoned:
    rerun: clean-first
    summary: A second run would leave {hosts} cordoned, since kubespray uncordons only a node that it has itself found schedulable.
    steps:
      - On {control_plane}, run `{kubectl} uncordon {nodes} {kubeconfig}`.

  found-cordoned:
    rerun: clean-first
    summary: No playbook uncordons {hosts}.
    replaces_fix_of: [node-left-cordoned]
    steps:
      - On {control_plane}, run `{kubectl} uncordon {nodes} {kubeconfig}`, unless the cordon is on purpose.

  cordoned-before:
    summary: '{hosts} was cordoned before this run, and no playbook uncordons it.'
    alternatives:
      - If the cordon of {hosts} is left from an earlier run, run `{kubectl} uncordon {nodes} {kubeconfig}` on {control_plane}.

  # Removal and reset

  member-removed:
    rerun: clean-first
    summary: '{hosts} has left etcd already, and kubespray 2.27 to 2.30 fails on a member that is gone.'
    steps:
      - Take {hosts} out of the inventory's `etcd` group, but keep it in the inventory.

  removal-of-a-dead-node:
    rerun: safe
    summary: '{hosts} answers neither the controller nor the cluster, so the command removes it without logging in. Its disk stays as it is.'
    replaces_fix_of: [ssh-connection]
    fix:
      - Keep {hosts} switched off. To remove a node that is down, the run needs `{options}`.
    alternatives:
      - If {hosts} can be started again, start it and run your first command instead, which also drains and wipes it.

  member-address-needed:
    summary: Without logging in to {hosts} kubespray lacks its etcd member's address, so the run needs `{option}`.

  removal-unreachable:
    alternatives:
      - If {hosts} is gone for good, add `{options}` to the command. Kubespray then leaves its disk as it is, and continues if the drain fails.

  members-unreachable:
    rerun: unknown
    alternatives:
      - If {hosts} is gone for good, remove one node at a time, with `-e reset_nodes=false -e allow_ungraceful_removal=true` and its address as `-e etcd_access_address=ADDRESS`.

  first-node-leaves:
    rerun: clean-first
    summary: Kubespray runs the removal's commands on the first host of {groups}, which is {hosts} itself.
    steps:
      - List {hosts} last in {groups} in the inventory.

  erases:
    summary: 'DESTROYS DATA: the command erases Kubernetes, its pods'' local data and any etcd data on {hosts}.'

  erases-from-afar:
    summary: 'DESTROYS DATA: the command deletes from the cluster the Node and any etcd member on {hosts}.'

  erases-unnamed:
    rerun: unknown
    summary: This playbook erases nodes, and no command can name just the ones that it was for. Check them with `--list-hosts` before you run it again.

  erases-too:
    rerun: unknown
    summary: Your command also runs reset.yml or remove-node.yml, so running it again erases nodes, and those that it has installed since too. Run only the playbooks that are still due.

  # What a run leaves to do. These are findings, since the run went well.

  not-applied:
    summary: &not_applied 'Not applied on {hosts}: {flags}. cluster.yml leaves the manifests of an installed control plane as they are.'
    fix:
      - To apply that, run again with `-e upgrade_cluster_setup=true`, which restarts the control plane's pods.

  not-applied-before-an-upgrade:
    summary: *not_applied
    fix:
      - To apply that, run upgrade-cluster.yml.

  removed-but-listed:
    summary: '{hosts} is removed, but still in the inventory, so cluster.yml would add it again.'
    steps:
      - Take {hosts} out of the inventory.

  removed-but-configured:
    summary: '{hosts} is removed, but still in the inventory and in the settings of the other nodes.'
    steps:
      - Take {hosts} out of the inventory, and run cluster.yml to write those settings again.

  etcd-servers-stale:
    summary: kube-apiserver on {hosts} still has {stale} in `--etcd-servers`, and cluster.yml does not rewrite that.
    steps:
      - On {hosts}, run `sudo sed -i {edit}`. Its API server restarts, so do one node at a time.

  etcd-servers-unread:
    summary: kube-apiserver on {hosts} may still have the removed member in `--etcd-servers`; its manifest was not read.
    steps:
      - On {hosts}, take it out of that flag in /etc/kubernetes/manifests/kube-apiserver.yaml.

  etcd-is-even:
    summary: etcd is left with {count} members, which survive no more failures than one fewer would. Kubespray refuses an even number.
    steps:
      - Add a member at the end of the group `etcd`, with cluster.yml and `--limit etcd,kube_control_plane -e ignore_assert_errors=yes`. Until then cluster.yml needs `-e ignore_assert_errors=yes`.

  cluster-info-stale:
    summary: '{hosts} was the first control plane node, and the ConfigMap cluster-info may still send joining nodes to it.'
    steps:
      - Put the address of another control plane node into `server`, with `kubectl -n kube-public edit cm cluster-info`.

  # The command

  applies-flags:
    rerun: safe
    summary: Flags of the control plane were not applied on {hosts}. The command adds `-e upgrade_cluster_setup=true`, which applies them and restarts the control plane's pods.

  upgrade-narrowed:
    summary: The limit leaves out the workers that are done. It keeps the control plane, which is drained again, because the add-ons are upgraded from there at the end.

  facts-first:
    steps:
      - On the controller, run `{facts_command}`, since a run with `--limit` needs the cached facts of all hosts.
    steps_without_command:
      - Run kubespray's playbooks/facts.yml with your inventory and no `--limit`, since a limited run needs the cached facts of all hosts.

  shortened:
    summary: The command's tags leave out tasks that finished and that the fix does not touch, which took {saved}.
    alternatives:
      - If you change more than these steps name, or a node has been rebooted or reset by hand, resume with the whole playbook, `{whole_command}`.

  tags-added:
    summary: The command gains the tags {tags}, which apply {settings}.

  tags-kept:
    summary: The command keeps the run's tags; drop them if the fix is in a role that they leave out.

  script:
    summary: The command repeats this one run of Ansible, and nothing else that {script} does.

  same-shell:
    summary: The command is for the shell that the run was started in.

  withheld:
    steps:
      - Set the shell variable {variable} to {value}. spraylens does not store it, and the command does not start without it.

  inexact:
    summary: No command is given, since the trace does not hold {missing}.
    steps:
      - Resume with your own command{with_options}.

  no-command:
    steps:
      - Resume with your own command{with_options}.
