---
# Faults that strike once the control plane is running.
join-token-expired:
  fault: The join token has expired
  snapshot: control-plane
  vars: {kubeadm_token: "0ldt0k.0123456789abcdef"}
  inject: [{hosts: [node1], run: kubeadm token create --ttl 1s 0ldt0k.0123456789abcdef}]
  expect:
    <<: &join {role: kubernetes/kubeadm, task: Join to cluster if needed}
    category: node-authorization
    hosts: [node2, node3]
    line: could not find a JWS signature
  remedy: {advice: kubeadm_token}

kubelet-bad-config:
  fault: node3's kubelet configuration has a reversed pair of thresholds
  snapshot: control-plane
  vars: {kubeadm_join_timeout: 25s}
  host_vars: {node3: {kubelet_image_gc_high_threshold: 50, kubelet_image_gc_low_threshold: 80}}
  expect: {<<: *join, category: kubelet-config, hosts: [node3], line: imageGCLowThresholdPercent}
  inject: [{hosts: [node1], run: etcdctl.sh put /lab/marker kept}]
  remedy:
    advice: kubelet_
    checks:
      - hosts: [node1, node2, node3]
        run: |
          test -d /var/lib/etcd/member/wal
          etcdctl.sh get --consistency s /lab/marker | grep -x kept

two-faults:
  fault: containerd cannot start on node2, and node3's kubelet has a flag that it rejects
  snapshot: control-plane
  vars: {kubeadm_join_timeout: 25s}
  host_vars: {node3: {kubelet_custom_flags: [--container-runtime=remote]}}
  inject:
    - hosts: [node2]
      run: |
        systemctl stop containerd
        cd /usr/local/bin
        install --mode 644 containerd containerd.new
        mv containerd.new containerd
  expect:
    <<: *join
    hosts: [node2, node3]
    category: container-runtime
    line: containerd.sock
    second: {category: kubelet-config, line: "unknown flag: --container-runtime"}
  remedy:
    advice: containerd
    undo: [{hosts: [node2], run: "chmod +x /usr/local/bin/containerd; systemctl restart containerd"}]

pod-network-missing:
  fault: cluster.yml runs again on a cluster whose network plugin never came up
  snapshot: installed
  tags: [control-plane]
  vars: {control_plane_node_become_ready_tries: 8}
  inject:
    - {hosts: [node1], run: kubectl -n kube-system delete daemonset pod-network --cascade=foreground}
    - {hosts: [node1, node2, node3], run: rm /etc/cni/net.d/*}
    - {hosts: [node1], run: kubectl wait node node1 --for condition=Ready=false --timeout 90s}
  expect:
    role: kubernetes/control-plane
    task: Wait for new control plane nodes to be Ready
    hosts: [node1]
    category: cni
    line: cni plugin not initialized
  remedy: {advice: network plugin}

join-fails-after-init:
  fault: node3's kubelet has a flag that it rejects, in the run that also makes the control plane
  snapshot: node
  tags: [kubelet, control-plane, client, cluster-roles, kubeadm, node-label, node-taint, network, apps]
  vars: {kubeadm_init_timeout: 300s}
  host_vars: {node3: {kubelet_custom_flags: [--container-runtime=remote]}}
  expect: {<<: *join, category: kubelet-config, hosts: [node3], line: "unknown flag: --container-runtime"}
  remedy: {advice: kubelet_custom_flags}

control-plane-join-fails:
  fault: node3, one of three control plane nodes, has a kubelet flag that it rejects
  snapshot: etcd
  groups: {kube_control_plane: [node1, node2, node3]}
  vars: {kubeadm_init_timeout: 300s}
  host_vars: {node3: {kubelet_custom_flags: [--container-runtime=remote]}}
  time_limit: 1800
  inject:
    - {hosts: [node1], run: etcdctl.sh put /lab/marker kept}
    # The snapshot's download role gave these to node1 only.
    - hosts: [node2, node3]
      run: |
        curl -sSf files.lab.test/kubectl -o /tmp/releases/kubectl-1.34.3-amd64
        install /tmp/releases/kubeadm-1.34.3-amd64 /usr/local/bin/kubeadm
  expect: {category: kubelet-config, role: kubernetes/control-plane, hosts: [node3], line: "unknown flag: --container-runtime"}
  remedy:
    advice: kubelet_custom_flags
    checks:
      - {hosts: [node3], run: etcdctl.sh get --consistency s /lab/marker | grep -x kept}
      - {hosts: [node1], run: kubectl -n kube-system get pod kube-apiserver-node3}

scale-join-fails:
  fault: scale.yml adds node3, whose kubelet has a flag that it rejects
  snapshot: installed
  vars: {kubeadm_join_timeout: 25s}
  playbook: scale.yml
  host_vars: {node3: {kubelet_custom_flags: [--container-runtime=remote]}}
  inject:
    - {hosts: [node3], run: kubeadm reset -f --skip-phases=remove-etcd-member}
    - {hosts: [node1], run: kubectl delete node node3}
  expect: {<<: *join, category: kubelet-config, hosts: [node3], line: "unknown flag: --container-runtime"}
  remedy: {advice: kubelet_custom_flags}
