---
# Runs that succeed. None may raise an error, and the slow ones must say what was slow.
healthy:
  fault: None; all of cluster.yml on bare nodes
  search_secrets: true
  expect: &healthy {status: ok, category: none, cluster: healthy}

three-control-planes:
  fault: None; every node is in the control plane
  snapshot: etcd
  groups: {kube_control_plane: [node1, node2, node3]}
  # The snapshot's download role gave these to node1 only.
  inject:
    - hosts: [node2, node3]
      run: |
        curl -sSf files.lab.test/kubectl -o /tmp/releases/kubectl-1.34.3-amd64
        install /tmp/releases/kubeadm-1.34.3-amd64 /usr/local/bin/kubeadm
  search_secrets: true
  expect: *healthy

second-run:
  fault: None; all of cluster.yml again on an installed cluster
  snapshot: installed
  tags: []
  expect: *healthy

five-changes:
  fault: None; five settings are changed, each by its smallest run, and then all of cluster.yml runs
  snapshot: installed
  tags: []
  time_limit: 1800
  changes:
    kubelet: {vars: {kubelet_max_pods: 150}}
    one-node: {host_vars: {node3: {kubelet_logfiles_max_nr: 7}}}
    containerd: {vars: {containerd_max_container_log_line_size: 32768}}
    etcd: {vars: {etcd_snapshot_count: "20000"}}
    api-server:
      vars: {kube_kubeadm_apiserver_extra_args: {max-requests-inflight: "600"}}
      args: [-e, upgrade_cluster_setup=true]
  expect: *healthy

scale:
  fault: None; scale.yml adds workers
  snapshot: installed
  playbook: scale.yml
  inject:
    - {hosts: [node2, node3], run: kubeadm reset -f --skip-phases=remove-etcd-member}
    - {hosts: [node1], run: kubectl delete node node2 node3}
  expect: *healthy

reset:
  fault: None; reset.yml takes the cluster down
  snapshot: installed
  playbook: reset.yml
  tags: []
  vars: {reset_confirmation: "yes", reset_restart_network: false}
  expect: {status: ok, category: none}

etcd-static-pod:
  fault: None; kubeadm runs etcd as a static pod
  snapshot: downloaded
  groups: {etcd: [node1]}
  vars: {etcd_deployment_type: kubeadm}
  expect: *healthy

slow-etcd:
  fault: etcd is paused for three seconds in every seven
  snapshot: node
  tags: [control-plane]
  inject:
    - hosts: [node1, node2, node3]
      at: "TASK [kubernetes/control-plane : Kubeadm | Create kubeadm config"
      background: true
      run: |
        etcd=$(systemctl show --value -p MainPID etcd)
        while sleep 4; do kill -STOP $etcd; sleep 3; kill -CONT $etcd; done
  expect: {status: ok, category: etcd-slow}

slow-link:
  fault: The link to node3 carries 8 Mbit/s
  snapshot: prepared
  tags: [container-engine]
  inject: [{hosts: [controller], run: tc qdisc add dev node3 root tbf rate 8mbit burst 32kb latency 400ms}]
  expect: {status: ok, category: none, slow_host: node3}

newer-release:
  fault: None; all of kubespray 2.31's cluster.yml, on ansible-core 2.18
  release: 2.31.0
  search_secrets: true
  expect: *healthy

fetch-changes-nothing:
  fault: None; the nodes' files are compared before and after `spraylens fetch`
  snapshot: installed
  tags: [kubeadm, node-label, node-taint, network, apps]
  compare_files: true
  expect: *healthy

faster-next-time:
  fault: None; all of cluster.yml with the changes that a healthy run's report suggests
  vars: {download_container: false}
  args:
    - --skip-tags
    - "argocd,container-runtimes,container_engine_accelerator,external-cloud-controller,external-provisioner,\
      ingress-controller,metallb,metrics_server,node_feature_discovery,registry,scheduler_plugins,snapshots"
  expect: *healthy

remove-node:
  fault: None; remove-node.yml takes node3 out
  snapshot: installed
  playbook: remove-node.yml
  args: [-e, node=node3, -e, skip_confirmation=true]
  vars: {reset_restart_network: false}
  expect: {status: ok, category: none}

far-link:
  fault: None; all of kubespray 2.31's cluster.yml from a controller that is 250 ms away
  release: 2.31.0
  round_trip_ms: 250
  time_limit: 2400
  expect: *healthy

far-link-faster:
  fault: None; the same with the changes that the report on far-link suggests
  release: 2.31.0
  round_trip_ms: 250
  mitogen: 0.3.54
  environment:
    ANSIBLE_STRATEGY: mitogen_linear
    ANSIBLE_STRATEGY_PLUGINS: /srv/home/.ansible/mitogen/ansible_mitogen/plugins/strategy
  vars: {download_container: false}
  expect: *healthy
