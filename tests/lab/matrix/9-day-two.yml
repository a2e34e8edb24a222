---
# Faults on a cluster that is installed and in use.

flag-not-applied:
  fault: The NodePort range is widened with a second cluster.yml, which leaves kube-apiserver's manifest alone
  snapshot: installed
  tags: [control-plane]
  vars: &wider {kube_apiserver_node_port_range: 20000-32767}
  expect: {status: ok, category: none}
  remedy:
    advice: upgrade_cluster_setup
    vars: *wider
    checks: [{hosts: [node1], run: kubectl create service nodeport low --tcp 80 --node-port 20080}]

etcd-member-lost-its-disk:
  fault: node3's etcd data is gone, as after a new disk
  snapshot: installed
  tags: [etcd]
  inject:
    - &write_a_key {hosts: [node1], run: etcdctl.sh put /lab/marker kept}
    - hosts: [node3]
      run: |
        systemctl stop etcd
        rm -r /var/lib/etcd/member
        systemctl start --no-block etcd
  expect: {category: etcd-membership, role: etcd}
  remedy:
    advice: member remove
    checks: [&has_the_key {hosts: [node3], run: etcdctl.sh get --consistency s /lab/marker | grep -x kept}]

etcd-quorum-lost:
  fault: A power cut has damaged the write-ahead logs of two of the three etcd members
  snapshot: installed
  tags: [etcd]
  inject:
    - *write_a_key
    - hosts: [node2, node3]
      run: |
        systemctl stop etcd
        dd if=/dev/urandom of=$(ls /var/lib/etcd/member/wal/*.wal | tail -1) bs=1 seek=9000 count=16 conv=notrunc
    - {hosts: [node2, node3], run: systemctl start --no-block etcd}
  expect: {category: etcd-membership, role: etcd}
  remedy: {advice: recover-control-plane.yml, checks: [*has_the_key]}

etcd-member-moved:
  fault: node3 has come back with another address, which the inventory now has too
  snapshot: installed
  tags: [etcd, kubelet]
  host_vars: &moved {node3: {ansible_host: 10.77.0.23, ip: 10.77.0.23}}
  inject:
    - hosts: [node3]
      run: |
        ip address del 10.77.0.13/24 dev eth0
        ip address add 10.77.0.23/24 dev eth0
        ip route add default via 10.77.0.1
        sed -i s/10.77.0.13/10.77.0.23/ /etc/hosts
        systemctl restart --no-block etcd
        # A reboot would take the tunnel and the old connections away.
        ip link del vxlan.lab
        systemctl restart kubelet
        pkill nginx
  expect: {status: ok, category: etcd-membership}
  remedy: {advice: member update, host_vars: *moved}

reset-stops-at-a-mount:
  fault: reset.yml is to wipe node3 alone, and cannot unmount a volume that a process still has open
  snapshot: installed
  playbook: reset.yml
  args: [--limit, node3, -e, reset_confirmation=yes]
  inject:
    - hosts: [node3]
      run: |
        mount --mkdir -t tmpfs tmpfs /var/lib/kubelet/plugins/volume
        systemd-run --unit backup --working-directory /var/lib/kubelet/plugins/volume sleep infinity
  expect: {category: leftover-state, role: reset, hosts: [node3], line: target is busy}
  remedy:
    advice: fuser|lsof
    undo: [{hosts: [node3], run: systemctl stop backup}]
    checks:
      - {hosts: [node3], run: test ! -e /etc/kubernetes}
      - {hosts: [node1, node2], run: systemctl is-active etcd kubelet}

api-down-after-a-change:
  fault: The only API server is given an event lifetime without a unit
  snapshot: installed
  tags: [control-plane, kubeadm]
  args: [-e, upgrade_cluster_setup=true]
  vars: {event_ttl_duration: "3600", control_plane_health_retries: 20}
  expect: {category: control-plane-config, hosts: [node1], line: --event-ttl}
  remedy:
    advice: restart kubelet
    vars: {event_ttl_duration: 3600s}
    undo: [{hosts: [node1], run: "sed -i '/--event-ttl/s/$/s/' /etc/kubernetes/manifests/kube-apiserver.yaml"}]

kubelets-down-after-a-change:
  fault: A log size in "MB" stops every kubelet, and the recap is clean
  snapshot: installed
  tags: [kubelet]
  vars: {kubelet_logfiles_max_size: 20MB}
  expect: {status: ok, category: kubelet-config}
  remedy: {advice: kubelet_logfiles_max_size, vars: {kubelet_logfiles_max_size: 20Mi}}

dead-node-removed:
  fault: node2, a worker and etcd member, is off when remove-node.yml is to take it out
  snapshot: installed
  playbook: remove-node.yml
  args: [-e, "node=node2 skip_confirmation=true"]
  vars: &no_waiting {drain_timeout: 10s, ansible_ssh_args: -o ConnectionAttempts=1 -o UserKnownHostsFile=/dev/null}
  inject: [{hosts: [controller], run: ip link delete node2}]
  expect: {category: ssh-connection, hosts: [node2]}
  remedy:
    advice: etcd_access_address=10.77.0.12
    vars: *no_waiting
    checks: [{hosts: [node1], run: "! etcdctl.sh member list | grep 10.77.0.12"}]

certificates-ran-out:
  fault: kubeadm's certificates have expired, and with them root's kubeconfig
  snapshot: installed
  tags: [apps]
  inject:
    - hosts: [node1]
      run: |
        kubeadm certs renew all --config <(sed -E 's/^(certificateValidityPeriod:).*/\1 1s/' /etc/kubernetes/kubeadm-config.yaml)
        install -m 600 /etc/kubernetes/admin.conf /root/.kube/config
        until ! kubectl get nodes; do sleep 1; done
  expect: {category: certificate, line: certificate has expired}
  remedy: {advice: certs renew}
