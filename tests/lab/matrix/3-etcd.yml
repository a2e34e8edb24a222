---
# Faults that stop etcd from forming a cluster. Ansible shows the same words for most of them.
etcd-peers-firewalled:
  fault: A firewall on each node drops port 2380
  snapshot: downloaded
  inject:
    - hosts: [node1, node2, node3]
      run: nft 'add table inet lab; add chain inet lab in { type filter hook input priority 0; };
        add rule inet lab in tcp dport 2380 drop'
  expect:
    <<: &etcd_start {role: etcd, task: Configure | Ensure etcd is running, hosts: [node1, node2, node3]}
    category: network-blocked
    line: "2380: i/o timeout"

access-ip-at-odds:
  fault: Peers dial each node's `access_ip`, but etcd listens on its `ip`
  snapshot: downloaded
  host_vars: {node1: {access_ip: 10.77.0.21}, node2: {access_ip: 10.77.0.22}, node3: {access_ip: 10.77.0.23}}
  inject: [{hosts: [node1, node2, node3], run: "ip address add 10.77.0.2${HOSTNAME#node}/24 dev eth0"}]
  expect: {<<: *etcd_start, category: inventory-config, line: "https://10.77.0.2"}
  remedy: {advice: Remove `access_ip`}

etcd-old-data:
  fault: node2 and node3 hold etcd data from earlier clusters
  snapshot: downloaded
  # Some runs go on to back up node1's dead etcd, which waits for ever. This makes the backup fail instead.
  vars: {etcd_backup_prefix: /dev/null}
  inject:
    - hosts: [node2, node3]
      run: |
        timeout 8 /tmp/releases/etcd-*-amd64/etcd --name old --initial-cluster-token $HOSTNAME --data-dir /var/lib/etcd ||
          test -d /var/lib/etcd/member/wal
  expect: {<<: *etcd_start, category: etcd-membership, hosts: [node1], line: cluster ID mismatch}

disk-full:
  fault: etcd's data volume has 16 MB
  snapshot: downloaded
  inject: [{hosts: [node1, node2, node3], run: "mount --mkdir -t tmpfs -o size=16m,mode=700 tmpfs /var/lib/etcd"}]
  expect: {<<: *etcd_start, category: resource-exhaustion, line: no space left on device}

clock-ahead:
  fault: node1, which signs etcd's certificates, reports a time ten minutes ahead
  snapshot: downloaded
  inject:
    - hosts: [node1]
      run: |
        printf '%s\n' FAKETIME=+10m FAKETIME_DONT_FAKE_MONOTONIC=1 \
          LD_PRELOAD=/usr/lib/x86_64-linux-gnu/faketime/libfaketime.so.1 > /etc/clock.env
        echo 'Defaults env_file=/etc/clock.env' > /etc/sudoers.d/clock
        cat /etc/clock.env >> /etc/environment
        mkdir /etc/systemd/system/systemd-journald.service.d
        printf '[Service]\nEnvironmentFile=/etc/clock.env\n' > /etc/systemd/system/systemd-journald.service.d/clock.conf
        systemctl daemon-reload
        systemctl restart systemd-journald
  expect: {<<: *etcd_start, category: clock-skew, line: is before}
