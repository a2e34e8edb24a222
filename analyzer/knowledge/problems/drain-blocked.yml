format_version: 1
signatures:
  - id: disruption-budget
    kind: cause
    category: drain-blocked
    components: [task]
    pattern:
      - 'error when evicting pods?/? ?"(?P<pod>[^"]+)".{0,300}Cannot evict pod as it would violate the pod'
      - 'Cannot evict pod as it would violate the pod'
      - 'This pod has more than one PodDisruptionBudget'
    formerly: [budget-holds-pod]
    values: [budget, namespace, node, named]
    priority: 20
    summary: '{named|A PodDisruptionBudget} allows no eviction, and holds {pod|a pod} on {node|the node}.'
    next_steps:
      - step: On {host}, read it with `sudo kubectl -n {namespace} describe pdb {budget}`. Scale its workload up, fix its unready pods, or loosen the budget, until it allows one disruption.
        when: {budget: known}
      - step: On {control_plane}, find the budget that allows no disruption with `sudo kubectl get pdb -A`, and scale its workload up, or fix its unready pods, until it allows one.
        when: {budget: unknown}
      - step: 'As a last resort, in an upgrade only, `drain_fallback_enabled: true` deletes pods in spite of their budget, on every node whose drain fails. Their emptyDir data is lost, and their service may go down or lose its quorum.'
        destructive: true
    reference: kubectl and kube-apiserver
    matches:
      - 'error when evicting pods/"db-0" -n "shop" (will retry after 5s): Cannot evict pod as it would violate the pod''s disruption budget.'
      - This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.

  - id: drain-refuses-pods
    kind: cause
    category: drain-blocked
    components: [task]
    pattern: 'cannot delete (?:Pods with local storage|DaemonSet-managed Pods|Pods (?:not managed by|(?:that )?declare no controller))'
    summary: The drain refuses to delete pods that have local data or no controller.
    next_steps:
      - Look at each pod that the message lists, and copy out what it holds.
      - step: Then drain with the flag that the message names. The emptyDir data of the pods on {host} is lost, and a pod without a controller does not come back.
        destructive: true
    reference: kubectl
    matches:
      - 'error: unable to drain node "worker-7" due to error: cannot delete Pods with local storage'

  - id: drain-timeout
    kind: hint
    category: drain-blocked
    components: [task]
    pattern:
      - 'error when waiting for pod "[^"]+".{0,300}(?:terminating|to terminate)'
      - 'global timeout reached'
      - 'drain did not complete within'
      - 'There are pending (?:pods|nodes) (?:in node|to be drained)'
      - 'unable to drain node'
      - 'Failed to drain node'
      - 'error when evicting pod'
      - 'disruption budget'
      - 'cannot delete (?:Pods|DaemonSet)'
    priority: -14
    summary: Pods did not leave the node before the drain timed out.
    next_steps:
      - On {control_plane}, look for pods stuck in Terminating with `sudo kubectl get pods -A -o wide`, and at `sudo kubectl get pdb -A`; `drain_timeout` gives them longer.
    reference: kubectl pkg/drain/drain.go and kubespray roles/upgrade/pre-upgrade/tasks/main.yml
    matches:
      - 'error when waiting for pod "db-0" terminating: global timeout reached: 6m0s'
      - 'There are pending pods in node "worker-7" when an error occurred: drain did not complete within 6m0s'
      - 'error: unable to drain node "worker-7" due to error: cannot delete Pods that declare no controller (use --force to override)'
      - Failed to drain node worker-7
      - 'error when evicting pod "db-0" (will retry after 5s): Cannot evict pod as it would violate the pod''s disruption budget.'
    rejects:
      - poddisruptionbudget.policy/calico-typha created

  - id: drain-task-failed
    kind: hint
    category: drain-blocked
    components: [task]
    tasks: {table: drain_task_failed}
    pattern:
      - 'timed out waiting for the condition'
      - 'evicting pod \S+'
      - 'ended with exit code 124'
    priority: -47
    summary: The drain of the node did not finish.
    next_steps:
      - On {control_plane}, look for pods stuck in Terminating with `sudo kubectl get pods -A -o wide`, and at `sudo kubectl get pdb -A`.
    reference: kubectl, and spraylens's words for a command that was timed out
    matches:
      - task: 'upgrade/pre-upgrade : Drain node'
        line: 'error: timed out waiting for the condition'
      - task: 'upgrade/pre-upgrade : Drain node'
        line: evicting pod shop/db-0
      - task: 'upgrade/pre-upgrade : Drain node'
        line: ended with exit code 124

  - id: drain-shorter-than-grace
    kind: cause
    category: drain-blocked
    priority: 10
    summary: The drain of {host} gives up after {timeout}, and gives each pod {grace} s to stop.
    next_steps:
      - Make `drain_timeout` longer than `drain_grace_period`.

  - id: volume-stays-attached
    kind: cause
    category: drain-blocked
    components: [task]
    tasks: {table: volume_detach}
    pattern: '^[a-z0-9][a-z0-9.-]*$'  # its command prints the node of each attachment
    summary: A VolumeAttachment still names {host} after its drain.
    next_steps:
      - On {control_plane}, find it with `sudo kubectl get volumeattachments`, and read with `describe` why it does not detach. Fix its CSI driver, or stop the pod that still uses the volume.
      - Or, if the driver is gone for good, detach the volume in the storage system, and then take the finalizer off the VolumeAttachment.
    reference: kubespray roles/remove_node/pre_remove/tasks/main.yml
    matches:
      - task: 'remove_node/pre_remove : Remove-node | Wait until Volumes will be detached from the node'
        line: worker-7
