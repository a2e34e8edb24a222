---
# Faults that fail `kubeadm init`. Ansible's last error comes from a retry.
kubelet-bad-flag:
  fault: The kubelet is given a flag that it no longer has
  snapshot: etcd
  vars: {kubelet_custom_flags: [--network-plugin=cni]}
  expect:
    <<: &first_try
      {role: kubernetes/control-plane, task: Kubeadm | Initialize first control plane node (1st try), hosts: [node1]}
    category: kubelet-config
    line: "unknown flag: --network-plugin"
  inject: [{hosts: [node1], run: etcdctl.sh put /lab/marker kept}]
  remedy:
    advice: kubelet_custom_flags
    checks:
      - hosts: [node1, node2, node3]
        run: |
          test -d /var/lib/etcd/member/wal
          etcdctl.sh get --consistency s /lab/marker | grep -x kept

apiserver-bad-arg:
  fault: kube-apiserver is given a flag that it no longer has
  snapshot: node
  vars: {kube_kubeadm_apiserver_extra_args: {insecure-port: "0"}, kubeadm_init_timeout: 20s}
  expect: &bad_argument {<<: *first_try, category: control-plane-config, line: "unknown flag: --insecure-port"}
  remedy: {advice: kube_kubeadm_\w+_extra_args}

port-in-use:
  fault: Another program listens on port 6443
  snapshot: node
  inject: [{hosts: [node1], background: true, run: "socat TCP-LISTEN:6443,fork /dev/null"}]
  expect: {<<: *first_try, category: leftover-state, line: Port 6443 is in use}
  remedy:
    advice: stop it
    undo:
      - hosts: [node1]
        run: |
          holder=$(ss -Hltnp 'sport = :6443' | grep -oP 'pid=\K\d+')
          kill $holder

etcd-too-old:
  fault: etcd is older than kubeadm accepts
  snapshot: node
  vars: {kubeadm_init_timeout: 20s}
  inject:
    - hosts: [node1, node2, node3]
      run: |
        curl -sSf files.lab.test/older/etcd.tar.gz | tar -xz -C /usr/local/bin --strip-components 1 --unlink-first
        systemctl restart etcd
  expect: {<<: *first_try, category: version-skew, line: ExternalEtcdVersion}
  remedy:
    advice: etcd_version|upgrade etcd
    undo:
      - hosts: [node1, node2, node3]
        run: |
          curl -sSf files.lab.test/etcd.tar.gz | tar -xz -C /usr/local/bin --strip-components 1 --unlink-first
          systemctl restart etcd

swap-on:
  fault: node1 shows an active swap file
  snapshot: node
  vars: {kubeadm_init_timeout: 20s}
  inject: [{hosts: [node1], run: "echo '/swapfile file 2097148 0 -2' >> /proc/swaps"}]
  expect: {<<: *first_try, category: node-prerequisite, line: running with swap on is not supported}
  remedy:
    advice: swapoff
    undo:
      - hosts: [node1]
        run: |
          others=$(sed /swapfile/d /proc/swaps)
          echo "$others" > /proc/swaps

cgroup-driver-mismatch:
  fault: The kubelet uses cgroupfs and containerd uses systemd
  snapshot: node
  tags: [kubelet, control-plane]
  vars: {kubelet_cgroup_driver: cgroupfs, kubeadm_init_timeout: 20s}
  # containerd 2 tells the kubelet which driver to use, so this takes containerd 1.
  inject:
    - hosts: [node1]
      run: |
        systemctl stop containerd
        rm -r /var/lib/containerd/*
        curl -sSf files.lab.test/older/containerd.tar.gz | tar -xz -C /usr/local/bin --strip-components 1 --unlink-first
        cat > /etc/containerd/config.toml <<TOML
        version = 2
        [plugins."io.containerd.grpc.v1.cri"]
          sandbox_image = "registry.lab.test:5000/pause:3.10.1"
          restrict_oom_score_adj = true
          registry.config_path = "/etc/containerd/certs.d"
          [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
            runtime_type = "io.containerd.runc.v2"
            options.SystemdCgroup = true
        TOML
        systemctl start containerd
  expect: {<<: *first_try, category: container-runtime, line: expected cgroupsPath to be of format}

sandbox-image-missing:
  fault: containerd's pause image is not in the registry
  snapshot: node
  vars: {kubeadm_init_timeout: 20s}
  inject: [{hosts: [node1], run: "sed -i s/pause:3.10.1/pause:3.8/ /etc/containerd/config.toml; systemctl restart containerd"}]
  expect: {<<: *first_try, category: image-pull, line: failed to get sandbox image}
  remedy:
    advice: pod_infra|sandbox
    undo: [{hosts: [node1], run: "sed -i s/pause:3.8/pause:3.10.1/ /etc/containerd/config.toml; systemctl restart containerd"}]

certificate-expired:
  fault: The API server's client certificate for etcd has expired
  snapshot: node
  vars: {kubeadm_init_timeout: 75s}
  inject:
    - hosts: [node1]
      run: |
        cd /etc/ssl/etcd/ssl
        openssl req -new -key node-node1-key.pem -subj /CN=etcd-node-node1 |
          LD_PRELOAD=/usr/lib/x86_64-linux-gnu/faketime/libfaketime.so.1 FAKETIME=-400d \
          openssl x509 -req -CA ca.pem -CAkey ca-key.pem -days 365 -out node-node1.pem
  expect: {<<: *first_try, category: certificate, line: expired}

load-balancer-dead:
  fault: Nothing listens at the API load balancer's address
  snapshot: node
  vars:
    loadbalancer_apiserver: {address: 10.77.0.1, port: 8443}
    apiserver_loadbalancer_domain_name: 10.77.0.1
    # kubeadm turns to the load balancer only once the control plane is up.
    kubeadm_init_timeout: 300s
  expect: {<<: *first_try, category: load-balancer, line: "10.77.0.1:8443"}
  remedy: {advice: balancer}

stray-proxy:
  fault: The kubelet's unit has a forgotten HTTPS_PROXY
  snapshot: node
  vars: {kubeadm_init_timeout: 60s}
  inject:
    - hosts: [node1]
      run: |
        mkdir -p /etc/systemd/system/kubelet.service.d
        printf '[Service]\nEnvironment=HTTPS_PROXY=http://10.77.0.1:3128\n' > /etc/systemd/system/kubelet.service.d/proxy.conf
        systemctl daemon-reload
  expect: {<<: *first_try, category: proxy, line: proxyconnect}
  remedy:
    advice: proxy
    undo: [{hosts: [node1], run: "rm /etc/systemd/system/kubelet.service.d/proxy.conf; systemctl daemon-reload"}]

as-collection:
  fault: A kube-apiserver flag again, with kubespray used as a collection
  snapshot: node
  playbook: kubernetes_sigs.kubespray.cluster
  vars: {kube_kubeadm_apiserver_extra_args: {enable-admission-plugins: PodSecurityPolicy}, kubeadm_init_timeout: 20s}
  expect: {<<: *bad_argument, line: PodSecurityPolicy}

pod-logs-deleted:
  fault: A kube-apiserver flag again, and the pods' logs are deleted after the first attempt
  snapshot: node
  vars: {kube_kubeadm_apiserver_extra_args: {insecure-port: "0"}, kubeadm_init_timeout: 20s}
  inject: [{hosts: [node1], at: "node (retry)", run: "systemctl stop kubelet; rm -r /var/log/pods/*"}]
  expect: *bad_argument

watcher-killed:
  fault: A kube-apiserver flag again, and spraylens's watcher gets SIGKILL while kubeadm waits
  snapshot: node
  vars: {kube_kubeadm_apiserver_extra_args: {insecure-port: "0"}, kubeadm_init_timeout: 20s}
  inject:
    - hosts: [controller]
      at: Kubeadm | Create kubeadm config
      run: |
        sleep 17
        wrapper=$(pgrep --parent $PPID spraylens)
        kill -KILL $(pgrep --parent $wrapper spraylens)
  expect: *bad_argument

init-fails-with-own-etcd:
  fault: The kubelet rejects a flag, where kubeadm runs etcd as a static pod
  snapshot: downloaded
  groups: {etcd: [node1]}
  vars: {etcd_deployment_type: kubeadm, kubelet_custom_flags: [--network-plugin=cni], kubeadm_init_timeout: 20s}
  expect: {<<: *first_try, category: kubelet-config, line: "unknown flag: --network-plugin"}
  remedy: {advice: kubelet_custom_flags, vars: {etcd_deployment_type: kubeadm}}
