format_version: 1
signatures:
  - id: etcd-already-bootstrapped
    kind: cause
    category: etcd-membership
    pattern:
      - 'member (?P<member>\w+) has already been bootstrapped'
      - 'the member has been permanently removed from the cluster'
      - 'data-dir used by this member must be removed'
      - 'tocommit\(\d+\) is out of range'
    explains: [network-blocked, etcd-timeout]
    summary: '{component|etcd} on {host} cannot rejoin as the member it was: its data is gone, or the cluster has removed it.'
    next_steps:
      - On {etcd_peer}, find the stale entry with `{etcdctl} member list -w table`, and take a backup with `{etcdctl} snapshot save {etcd_backup}`.
      - step: 'Only while the other members are healthy and a majority: run `{etcdctl} member remove {member|ID}` on {etcd_peer}, stop {component|etcd} on {host}, move its data directory aside, and add the node again. {host} loses its own copy of the data, and takes that of the others.'
        destructive: true
    reference: etcd 3.5 server/etcdserver/server.go and raft/log.go
    matches:
      - component: etcd
        line: discovery failed error=member 8e9e05c52164694d has already been bootstrapped
      - component: etcd
        line: server error error=the member has been permanently removed from the cluster
      - component: etcd
        line: data-dir used by this member must be removed
      - component: etcd
        line: tocommit(4012) is out of range [lastIndex(0)]. Was the raft log corrupted, truncated, or lost?

  - id: etcd-cluster-id-mismatch
    kind: cause
    category: etcd-membership
    pattern: 'cluster ID mismatch'
    formerly: [etcd-is-two-clusters, etcd-data-is-left]
    values: [node, other, unused_data]
    explains: [network-blocked, etcd-timeout]
    summary: '{component|etcd} on {host} belongs to another cluster than {other|its peers}: {unused_data|a data directory} is from an earlier install.'
    next_steps:
      - step: 'On {etcd_hosts}, read cluster_id and revision from `{etcdctl} endpoint status -w json`, and copy the data directory. Decide which cluster holds the data that you need: it may be the one with fewer members.'
        when: {unused_data: unknown}
      - step: No etcd is installed on {host} yet. Make sure that this is the right inventory, and find out which cluster the data is from.
        when: {unused_data: known}
      - step: On each member of the other cluster, stop etcd, move its data directory aside and add it again. All that the other cluster holds is lost.
        when: {unused_data: unknown}
        destructive: true
      - step: If you no longer need that cluster, move {unused_data}/member aside on {host}. The cluster loses that member's copy of its objects.
        when: {unused_data: known}
        destructive: true
    reference: etcd 3.5 server/etcdserver/api/rafthttp
    matches:
      - component: etcd
        line: request cluster ID mismatch local-member-cluster-id=1a2b remote-peer-cluster-id=3c4d
      - component: etcd
        line: request sent was ignored due to cluster ID mismatch

  - id: etcd-member-list-differs
    kind: cause
    category: etcd-membership
    pattern:
      - 'member count is unequal'
      - 'error validating peerURLs'
      - 'unmatched member while checking PeerURLs'
      - 'etcdserver: (?:Peer URLs already exists|member ID already exist|member not found|re-configuration failed due to not enough started members|too many learner members)'
      - 'membership: (?:ID removed|ID exists|peerURL exists|too many learner member)'
    explains: [network-blocked, etcd-timeout]
    summary: etcd's member list does not match the inventory.
    next_steps:
      - On {etcd_host}, compare `{etcdctl} member list -w table` with the inventory's etcd group. Correct the inventory if it is wrong, and add one member at a time, while the others are healthy.
      - step: If a listed machine is gone for good or was reset, take a backup on {etcd_survivor} with `{etcdctl} snapshot save {etcd_backup}`, then run `{etcdctl} member remove ID` with its ID in that list. That member can never return with its data, and dropping a live one can cost the cluster its quorum.
        destructive: true
    reference: etcd 3.5 server/etcdserver/api/membership/cluster.go
    matches:
      - 'Error: etcdserver: Peer URLs already exists'
      - 'error validating peerURLs {ClusterID:1a2b}: member count is unequal'
      - 'error validating peerURLs {ClusterID:1a2b}: unmatched member while checking PeerURLs'
      - 'membership: too many learner members in cluster'

  - id: etcd-data-damaged
    kind: hint
    category: etcd-membership
    components: [etcd]
    pattern:
      - 'wal: (?:crc mismatch|file not found)|\[wal\] max entry size limit exceeded'
      - 'walpb: crc mismatch'
      - 'failed to (?:recover v3 backend from snapshot|find database snapshot file|open database)'
      - 'freepages: failed to get all reachable pages'
      - 'found data inconsistency with peers'
      - 'database file \S+ of the backend is missing'
      - 'database file .{0,300}does not match with snapshot'
      - 'etcdserver: corrupt cluster'
      - 'cannot use none as id'
      - 'Both member and proxy directories exist'
      - 'snapshot file doesn''t exist'
      - 'failed to (?:create|open|read) WAL'
    priority: -20
    summary: The data of {component} on {host} is damaged.
    next_steps:
      - First copy the data directory (/var/lib/etcd) on {etcd_hosts} to a safe place, and look for disk errors in the kernel's log on {host}.
      - step: 'Then follow kubespray''s docs/operations/recover-control-plane.md: `recover-control-plane.yml` needs the groups `broken_etcd` and `broken_kube_control_plane`, and a survivor first in the etcd group. It deletes the broken members'' data and, without quorum, replaces the first member''s with a snapshot. It skips etcd where kubeadm runs it.'
        destructive: true
      - step: If no member survives, restore a snapshot; kubespray keeps some in /var/backups. Every change to the cluster since that snapshot is lost.
        destructive: true
    reference: etcd 3.5 server/wal, server/etcdserver and bbolt
    matches:
      - 'failed to recover v3 backend from snapshot error=failed to find database snapshot file (snap: snapshot file doesn''t exist)'
      - 'recovering backend from snapshot error: snap: snapshot file doesn''t exist'
      - failed to read WAL, cannot be repaired
      - invalid datadir; both member and proxy directories exist
      - 'failed to open WAL error=wal: file not found'
      - '[wal] max entry size limit exceeded when reading "0000000000000000-0000000000000000.wal"'
      - 'failed to read WAL, cannot be repaired error=walpb: crc mismatch'
      - 'panic: freepages: failed to get all reachable pages (page 3: multiple references)'
      - 8e9e05c52164694d found data inconsistency with peers
      - database file (/var/lib/etcd/member/snap/db) of the backend is missing
      - database file (/var/lib/etcd/member/snap/db index 40) does not match with snapshot (index 100010)
      - 'etcdserver: corrupt cluster'
      - 'panic: cannot use none as id'

  - id: etcd-membership-error
    kind: hint
    category: etcd-membership
    pattern:
      - 'already (?:been )?bootstrapped'
      - 'cluster[ -]ID mismatch'
      - 'etcdserver: (?:unhealthy cluster|rpc not supported for learner|[\w ]{0,40}member)'
      - 'rejected .{0,300} because it was removed'
      - '(?:rejecting|not healthy for|not enough started members.{0,300}) ?member (?:add|remove)'
      - '(?:member|peer) ?\w* .{0,300}permanently removed'
      - 'rejected (?:stream|Raft message) from removed member'
      - 'error syncing endpoints with etcd'
      - 'cannot fetch cluster info from peer urls'
      - 'must issue restore-backup command'
    unless: 'can only promote a learner|leadership transfer failed'
    priority: -20
    summary: etcd's members disagree about who is in the cluster.
    next_steps:
      - On {etcd_host}, compare `{etcdctl} member list -w table` with the inventory's etcd group.
    reference: etcd 3.5, kubeadm and etcd-manager
    matches:
      - 'Error: etcdserver: unhealthy cluster'
      - etcd has 2 members registered; must issue restore-backup command to proceed
      - discovery failed error=member 8e9e05c52164694d has already been bootstrapped
      - request sent was ignored due to cluster ID mismatch
      - rejected stream from remote peer because it was removed
      - rejecting member add request; not enough healthy members
      - the member has been permanently removed from the cluster
      - rejected Raft message from removed member
      - 'error syncing endpoints with etcd: context deadline exceeded'
      - 'cannot fetch cluster info from peer urls: could not retrieve cluster information from the given URLs'
    rejects:
      - 'leadership transfer failed local-member-id=8e9e05c52164694d error="etcdserver: unhealthy cluster"'

  - id: etcd-slow-disk
    kind: cause
    category: etcd-slow
    components: [etcd]
    pattern:
      - 'failed to send out heartbeat on time'
      - 'slow fdatasync'
      - 'sync duration of \S+ expected less than'
      - 'server is likely overloaded'
    repeats: 3
    explains: [etcd-timeout]
    summary: 'etcd on {host} is too slow: it misses heartbeats or waits seconds for its disk.'
    next_steps:
      - On {host}, watch disk waits and CPU steal with `vmstat 1`; etcd needs syncs under 10 ms, and says the same when it is starved of CPU.
      - 'Give etcd a faster disk of its own. Change `etcd_data_dir` only before the first install: later, every member would restart on an empty directory. In a cluster in use, take a snapshot; then, on one member at a time, stop etcd, copy its data to the new disk and mount that at the same path.'
      - Or raise `etcd_heartbeat_interval` and `etcd_election_timeout`, which avoids needless elections.
    reference: etcd 3.3 and 3.5, etcdserver/raft.go and wal/wal.go
    matches:
      - leader failed to send out heartbeat on time; took too long, leader is overloaded likely from slow disk
      - slow fdatasync took=3.04s expected-duration=1s
      - 'wal: sync duration of 3.04s, expected less than 1s'
      - 'etcdserver: server is likely overloaded'

  - id: etcd-slow-requests
    kind: hint
    category: etcd-slow
    components: [etcd]
    pattern:
      - 'apply request took too long took=[\dm.]*\ds\b'
      - 'took too long \([\dm.]*\ds\) to execute'
      - 'apply entries took too long'
      - 'waiting for ReadIndex response took too long'
      - 'heartbeat on time'
      - 'slow fdatasync'
      - 'timed out (?:waiting for read index response|sending read state)'
      - 'dropped internal Raft message since sending buffer is full'
    # Messages also pile up for a peer that is out of reach.
    unless: 'error[=: "]+(?:context (?:deadline exceeded|canceled)|etcdserver)|remote-peer-active=false'
    repeats: 5
    priority: -20
    summary: etcd on {host} takes too long over its requests.
    next_steps:
      - On {host}, watch disk waits and CPU steal with `vmstat 1`; etcd needs a disk that syncs in under 10 ms.
    reference: etcd 3.2 to 3.5
    matches:
      - apply request took too long took=1.92s expected-duration=100ms prefix=read-only range
      - 'etcdserver: read-only range request "key:\"/registry/health\" " with result "range_response_count:0 size:5" took too long (3.68s) to execute'
      - 'etcdserver: apply entries took too long [1.2s for 1 entries]'
      - waiting for ReadIndex response took too long, retrying
      - leader failed to send out heartbeat on time; took too long, leader is overloaded likely from slow disk
      - slow fdatasync took=3.04s expected-duration=1s
      - timed out waiting for read index response (local node might have slow network)
      - dropped internal Raft message since sending buffer is full (overloaded network)

  - id: etcd-timeout
    kind: hint
    category: etcd-slow
    components: [task, kube-*, kubelet]
    pattern: 'etcdserver: (?:request timed out|leader changed|too many requests)'
    priority: -20
    summary: etcd did not commit a request in time.
    next_steps:
      - On {etcd_host}, run `{etcdctl} endpoint status --cluster -w table`, and watch the disk with `vmstat 1`.
    reference: etcd
    matches:
      - 'Error from server: error when creating "dns.yml": etcdserver: request timed out'

  - id: api-server-waits-on-etcd
    kind: hint
    category: etcd-slow
    components: [kube-apiserver]
    pattern:
      - 'Trace\[\d+\]: .{0,300}etcd3.{0,300}\(total time: [\d.]+m?s\)'
      - 'Txn call completed" \d{4,}ms'
    unless: 'err:|error'
    repeats: 5
    priority: -24
    summary: The API server on {host} waits long for etcd.
    next_steps:
      - On {etcd_host}, watch the disk with `vmstat 1`, and run `{etcdctl} endpoint status --cluster -w table`.
    reference: kube-apiserver
    matches:
      - 'trace.go:205] Trace[1234]: "GuaranteedUpdate etcd3" type:*core.Node (01-Mar-2025 10:00:00.000) (total time: 2301ms):'
      - 'Trace[1234]:  ---"Txn call completed" 2301ms (10:00:02.301)]'

  - id: etcd-member-gone
    kind: hint
    category: etcd-membership
    components: [task]
    pattern: 'check-etcd: etcd cluster is not healthy: failed to dial endpoint (?P<endpoint>\S+)'
    priority: 1
    points_to: [etcd]
    summary: etcd still lists the member at {endpoint|an address}, which does not answer, so no new member can join.
    next_steps:
      - On {etcd_survivor}, find it with `{etcdctl} member list -w table`. If it should be running, start it or open its ports.
      - step: If a listed machine is gone for good or was reset, take a backup on {etcd_survivor} with `{etcdctl} snapshot save {etcd_backup}`, then run `{etcdctl} member remove ID` with its ID in that list. That member can never return with its data, and dropping a live one can cost the cluster its quorum.
        destructive: true
    reference: kubeadm
    matches:
      - 'error execution phase check-etcd: etcd cluster is not healthy: failed to dial endpoint https://192.0.2.13:2379 with maintenance client: context deadline exceeded'

  - id: etcd-member-task-failed
    kind: hint
    category: etcd-membership
    components: [task]
    tasks: {table: etcd_member_task_failed}
    pattern: '\b(?:error|failed|bad member ID)\b[^\n]{0,120}'
    priority: -70
    points_to: [etcd]
    summary: Adding or dropping an etcd member failed.
    next_steps:
      - On {etcd_host}, compare `{etcdctl} member list -w table` with the inventory's etcd group.
    reference: kubespray roles/etcd/tasks/join_etcd_member.yml
    matches:
      - task: 'remove-node/remove-etcd-node : Remove etcd member from cluster'
        line: 'Error: bad member ID arg'

  - id: etcd-unhealthy-at-join
    kind: hint
    category: etcd-membership
    components: [kubeadm]
    pattern: 'check-etcd: etcd cluster is not healthy.{0,300}(?:connection refused|failed to dial endpoint)'
    priority: -21
    summary: etcd lists a member that does not answer, as it does when a node was rebuilt but never removed.
    next_steps:
      - On {etcd_survivor}, find it with `{etcdctl} member list -w table`. If it should be running, start it or open its ports.
      - step: If a listed machine is gone for good or was reset, take a backup on {etcd_survivor} with `{etcdctl} snapshot save {etcd_backup}`, then run `{etcdctl} member remove ID` with its ID in that list. That member can never return with its data, and dropping a live one can cost the cluster its quorum.
        destructive: true
    reference: kubeadm
    matches:
      - 'error execution phase check-etcd: etcd cluster is not healthy: dial tcp 192.0.2.9:2379: connect: connection refused'

  - id: calls-a-stranger
    kind: hint
    category: etcd-membership
    summary: etcd started from existing data, and calls a member at {address}, which is no node of this run.
    next_steps:
      - If the nodes' addresses have changed, give them their old ones back. While etcd still has a quorum, `{etcdctl} member list -w table` on {etcd_host} shows those, and its command "member update" changes one.
      - step: Only if the data is from an earlier cluster that you no longer need, stop etcd and move /var/lib/etcd aside on {etcd_hosts}. That cluster's objects are then lost.
        destructive: true

  - id: etcd-is-stopped
    kind: cause
    category: etcd-membership
    priority: 20
    explains: [etcd-slow]
    summary: The etcd member on {node} is stopped.
    next_steps:
      - On {node}, run `sudo systemctl unmask {unit} && sudo systemctl enable --now {unit}`. Look there for what stopped it, such as another configuration tool.
