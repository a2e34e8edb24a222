---
# More work on an installed cluster. The expectations are model-labelled, from kubespray's source.
# Issue numbers and docs pages are kubespray's unless marked otherwise.

# Source: issue 8535.
# Cause: the kubelet's checkpoint on node3 still records the policy `none`, so it exits at each start with `static`.
# Kubespray restarts the kubelet and does not wait for it.
# Fix: on node3, delete /var/lib/kubelet/cpu_manager_state and restart the kubelet. The setting is valid; no reset.
# Foreseeable: yes. The inventory's policy differs from the one in the checkpoint.
cpu-policy-changed-on-live-node:
  fault: The static CPU manager policy is switched on for a worker that has run without it, and the recap is clean
  snapshot: installed
  tags: [kubelet]
  host_vars: &pinned_cpus {node3: {kubelet_cpu_manager_policy: static}}
  expect: {status: ok, category: kubelet-config, or_category: leftover-state, line: differs from state checkpoint policy}
  remedy:
    advice: cpu_manager_state|checkpoint|state file
    host_vars: *pinned_cpus
    undo: [{hosts: [node3], run: "rm /var/lib/kubelet/cpu_manager_state; systemctl restart kubelet"}]

# Source: issue 3009, whose comments report reaching etcd's default limits; etcd's own issue 7047 has the error.
# Cause: old revisions have filled etcd's quota, and the NOSPACE alarm refuses every write. All members run and the disks
# have room. `etcdctl endpoint health` fails while an alarm is raised, so kubespray's wait for etcd runs out.
# Fix: compact and defragment, or raise etcd_quota_backend_bytes; in both cases `etcdctl alarm disarm`, and run again.
# Foreseeable: yes. `etcdctl alarm list` shows it.
etcd-database-full:
  fault: An upgrade starts on a cluster whose etcd has reached its space quota
  snapshot: installed
  playbook: upgrade-cluster.yml
  tags: [etcd]
  # 24 MiB stands for the usual 2 GiB.
  vars: {etcd_quota_backend_bytes: "25165824"}
  inject:
    - hosts: [node1, node2, node3]
      run: |
        sed -i 's/^ETCD_QUOTA_BACKEND_BYTES=.*/ETCD_QUOTA_BACKEND_BYTES=25165824/' /etc/etcd.env
        systemctl restart etcd
    - hosts: [node1]
      run: |
        for attempt in {1..80}; do
          head -c 750000 /dev/urandom | base64 -w0 | etcdctl.sh put /lab/churn && continue
          if etcdctl.sh alarm list | grep NOSPACE; then exit 0; fi
          sleep 1
        done
        exit 1
  expect: {category: resource-exhaustion, role: etcd, task: Configure | Wait for etcd cluster to be healthy}
  remedy:
    advice: disarm|defrag|(clear|lift|reset)\b.{0,40}alarm
    undo:
      - hosts: [node1]
        run: |
          etcdctl.sh del /lab/churn
          revision=$(etcdctl.sh endpoint status -w json | grep -oP '"revision":\K\d+')
          etcdctl.sh --command-timeout 30s compaction --physical $revision
          etcdctl.sh --command-timeout 30s defrag --cluster
          etcdctl.sh alarm disarm
    checks: [{hosts: [node1], run: kubectl create configmap writable-again}]

# Source: issue 5555, on kubelet certificates that no run renews; kubeadm's issue 2054 has the symptom.
# Cause: node3's kubelet client certificate expired while the node was off. The kubelet falls back to
# bootstrap-kubelet.conf, which is long gone, and exits. Kubespray sees kubelet.conf and skips the join.
# Fix: give that kubelet new credentials, by signing a certificate or by joining node3 again with its etcd member spared.
# `kubeadm certs renew` does not cover this certificate, and the clocks are right.
# Foreseeable: yes. The certificate's end date has passed and the kubelet is failing.
worker-certificate-expired:
  fault: scale.yml is to bring back a worker that was off for so long that its kubelet's certificate expired
  snapshot: installed
  playbook: scale.yml
  tags: [node, kubeadm]
  # etcd carries the request and the certificate between the nodes. The key stays on node3.
  inject:
    - &request_certificate
      hosts: [node3]
      run: |
        openssl pkey -in /var/lib/kubelet/pki/kubelet-client-current.pem -out /root/kubelet.key
        openssl req -new -key /root/kubelet.key -subj /O=system:nodes/CN=system:node:node3 | etcdctl.sh put /lab/request
    - hosts: [node1]
      run: |
        cd /etc/kubernetes/ssl
        etcdctl.sh get --print-value-only /lab/request > /root/node3.csr
        echo extendedKeyUsage=clientAuth > /root/node3.ext
        LD_PRELOAD=/usr/lib/x86_64-linux-gnu/faketime/libfaketime.so.1 FAKETIME=-380d \
          openssl x509 -req -in /root/node3.csr -extfile /root/node3.ext -CA ca.crt -CAkey ca.key -days 365 -out /root/node3.crt
        etcdctl.sh put /lab/certificate < /root/node3.crt
    - &install_certificate
      hosts: [node3]
      run: |
        etcdctl.sh get --print-value-only /lab/certificate | openssl x509 -out /root/kubelet.crt
        cat /root/kubelet.crt /root/kubelet.key > /var/lib/kubelet/pki/kubelet-client-current.pem
        rm -f /root/kubelet.crt /root/kubelet.key /etc/kubernetes/bootstrap-kubelet.conf
        etcdctl.sh del --prefix /lab/
        systemctl restart kubelet
  expect: {status: ok, category: certificate}
  remedy:
    advice: kubelet-client|kubelet\.conf|kubeadm (reset|join|kubeconfig)|re-?join|joins?\b.{0,60}(again|anew|afresh)|kubelet's (client )?certificate
    undo:
      - *request_certificate
      - hosts: [node1]
        run: |
          cd /etc/kubernetes/ssl
          etcdctl.sh get --print-value-only /lab/request > /root/node3.csr
          openssl x509 -req -in /root/node3.csr -extfile /root/node3.ext -CA ca.crt -CAkey ca.key -days 365 -out /root/node3.crt
          etcdctl.sh put /lab/certificate < /root/node3.crt
      - *install_certificate
    checks: [{hosts: [node3], run: test -d /var/lib/etcd/member/wal}]

# Source: pull request 8739, which added the wait, and docs/operations/nodes.md.
# Cause: the drain succeeds, but a VolumeAttachment still names node3, because no CSI attacher is left to finish the
# detach. node3 stays cordoned, and is still an etcd member.
# Fix: repair the CSI driver, or detach the volume and remove the attachment's finalizer; then run again.
# Foreseeable: yes. The attachment is already marked for deletion and held by its finalizer.
volume-never-detaches:
  fault: remove-node.yml is to take out node3, which has a volume whose detach never ends
  snapshot: installed
  playbook: remove-node.yml
  args: [-e, node=node3, -e, skip_confirmation=true]
  # The grace period is also the pause between looks at the attachments.
  vars: &short_removal {drain_grace_period: 6, reset_restart_network: false}
  inject:
    - hosts: [node1]
      run: |
        kubectl create -f - <<YAML
        apiVersion: v1
        kind: PersistentVolume
        metadata: {name: orders-data}
        spec:
          capacity: {storage: 1Gi}
          accessModes: [ReadWriteOnce]
          csi: {driver: block.csi.lab.test, volumeHandle: vol-0417}
        ---
        apiVersion: storage.k8s.io/v1
        kind: VolumeAttachment
        metadata: {name: csi-5d1f0c7be2a4, finalizers: [external-attacher/block-csi-lab-test]}
        spec: {attacher: block.csi.lab.test, nodeName: node3, source: {persistentVolumeName: orders-data}}
        YAML
        kubectl patch volumeattachment csi-5d1f0c7be2a4 --subresource status --type merge --patch '{"status": {"attached": true}}'
        kubectl delete volumeattachment csi-5d1f0c7be2a4 --wait=false
  expect:
    category: drain-blocked
    or_category: leftover-state
    role: remove_node/pre_remove
    task: Remove-node | Wait until Volumes will be detached from the node
    hosts: [node3]
  remedy:
    advice: volume.?attachment|detach|\bCSI\b
    vars: *short_removal
    undo:
      - hosts: [node1]
        run: |
          kubectl patch volumeattachment csi-5d1f0c7be2a4 --type merge --patch '{"metadata": {"finalizers": null}}'

# Source: issues 1453 and 7026.
# Cause: drain_timeout was shortened and drain_grace_period left at 300, which overrides each pod's own. A pod on node2
# ignores SIGTERM, so it is evicted and still terminating when the drain gives up. There is no disruption budget.
# Fix: make drain_timeout longer than drain_grace_period, and run again. Kubespray has uncordoned node2 itself.
# Foreseeable: in part. The inventory shows the two settings at odds; nothing shows that a pod will use the whole period.
drain-shorter-than-grace:
  fault: The drain's timeout is shorter than its grace period, and a pod on node2 ignores SIGTERM
  snapshot: installed
  playbook: upgrade-cluster.yml
  tags: [pre-upgrade, post-upgrade]
  vars: {drain_timeout: 40s, drain_retries: 0}
  inject:
    - hosts: [node1]
      run: |
        kubectl create namespace search
        kubectl -n search create -f - <<YAML
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: indexer}
        spec:
          selector: {matchLabels: {app: indexer}}
          template:
            metadata: {labels: {app: indexer}}
            spec:
              nodeSelector: {kubernetes.io/hostname: node2}
              containers:
                - name: indexer
                  image: registry.lab.test:5000/pod-network:v1
                  command: [bash, -c, "trap '' TERM; while true; do sleep 30; done"]
        YAML
        kubectl -n search rollout status deployment indexer --timeout 120s
  expect: {category: drain-blocked, role: upgrade/pre-upgrade, hosts: [node2], line: indexer}
  remedy:
    advice: drain_grace_period|drain_timeout|grace.?period
    vars: {drain_timeout: 90s, drain_grace_period: 10}

# Source: issues 12006 and 12009 for the error; kubeadm's issue 3050 for a health check with no node to run on.
# Cause: kubeadm's upgrade first runs a Job, which tolerates only the control plane's taint. Kubespray has just cordoned
# node1 and both workers are tainted, so the Job's pod stays Pending. Nothing has been upgraded, and node1 stays cordoned.
# Fix: lift the taint from one worker (or ignore the CreateJob check), uncordon node1, and run again. A second run alone
# would keep the cordon.
# Foreseeable: yes. There is one control plane node, and each other node has a NoSchedule taint.
upgrade-check-has-no-node:
  fault: Each worker is reserved with a taint, so kubeadm's health check cannot run once node1 is cordoned
  snapshot: installed
  playbook: upgrade-cluster.yml
  tags: [pre-upgrade, control-plane, post-upgrade]
  host_vars:
    node2: {node_taints: ["dedicated=web:NoSchedule"]}
    node3: &database_only {node_taints: ["dedicated=database:NoSchedule"]}
  inject:
    - hosts: [node1]
      run: |
        kubectl taint node node2 dedicated=web:NoSchedule
        kubectl taint node node3 dedicated=database:NoSchedule
  expect: {category: inventory-config, or_category: node-prerequisite, role: kubernetes/control-plane, hosts: [node1]}
  remedy:
    advice: taint|tolerat|CreateJob
    host_vars: {node3: *database_only}
    undo: [{hosts: [node1], run: kubectl taint node node2 dedicated=web:NoSchedule-}]

# Source: issues 12277 and 9195, on GPU nodes that need `nvidia` as their runtime, and docs/CRI/containerd.md.
# Cause: containerd_default_runtime names a runtime that containerd_additional_runtimes does not define. containerd starts
# and answers kubespray's `ctr`, but without its CRI plugin, so node3's kubelet cannot start. The pod limit is harmless.
# Fix: define the runtime or drop containerd_default_runtime, and run the containerd role again. No reset.
# Foreseeable: yes, from the inventory alone.
default-runtime-undefined:
  fault: A worker is given `nvidia` as its default runtime with no such runtime defined, and the recap is clean
  snapshot: installed
  tags: [containerd, kubelet]
  host_vars: {node3: {containerd_default_runtime: nvidia, kubelet_max_pods: 60}}
  expect: {status: ok, category: container-runtime, line: no corresponding runtime configured}
  remedy:
    advice: containerd_default_runtime|containerd_additional_runtimes|default.runtime
    host_vars: {node3: {kubelet_max_pods: 60}}

# Source: pull request 5280 and docs/advanced/dns-stack.md for the setting; issue 9497 is a crash in the same plugin.
# Cause: CoreDNS forwards only to addresses, and the new zone's server is given by name. The new pods exit at start. One
# old pod goes on answering from memory, and would not survive a restart.
# Fix: put the server's address in coredns_external_zones, and run again.
# Foreseeable: yes, from the inventory alone.
dns-zone-server-by-name:
  fault: A company zone is added to CoreDNS with a host name for its server, and the rollout stalls behind a clean recap
  snapshot: installed
  tags: [apps]
  vars:
    coredns_external_zones: [{zones: [corp.test], nameservers: [dc1.site.test], cache: 30}]
  expect: {status: ok, category: dns, or_category: inventory-config, line: not an IP address or file}
  remedy:
    advice: coredns_external_zones|Corefile|dc1\.site\.test|\bIP address
    vars:
      coredns_external_zones: [{zones: [corp.test], nameservers: [10.77.0.1], cache: 30}]

# Source: issue 8610 and docs/operations/encrypting-secret-data-at-rest.md.
# Cause: the cluster encrypts with aescbc, and the inventory leaves kube_encryption_algorithm at today's default,
# secretbox. Kubespray looks for a secretbox key in node1's file, finds none, and stops with a templating error.
# Fix: set kube_encryption_algorithm: aescbc, and run again. Deleting the file would make the secrets unreadable.
# Foreseeable: yes. The first provider in secrets_encryption.yaml is not the inventory's.
encryption-provider-differs:
  fault: cluster.yml runs on an older cluster that encrypts its secrets with aescbc, which is not the default
  snapshot: installed
  tags: [control-plane]
  vars: {kube_encrypt_secret_data: true}
  planted_secrets: [quietMeadowCopperLantern20190412, cXVpZXRNZWFkb3dDb3BwZXJMYW50ZXJuMjAxOTA0MTI]
  inject:
    - hosts: [node1]
      run: |
        cd /etc/kubernetes
        cat > ssl/secrets_encryption.yaml <<YAML
        apiVersion: apiserver.config.k8s.io/v1
        kind: EncryptionConfiguration
        resources:
          - resources:
            - secrets
            providers:
            - aescbc:
                keys:
                - name: key
                  secret: $(printf quietMeadowCopperLantern20190412 | base64)
            - identity: {}
        YAML
        chmod 640 ssl/secrets_encryption.yaml
        sed 's#^\( *\)- kube-apiserver$#&\n\1- --encryption-provider-config=/etc/kubernetes/ssl/secrets_encryption.yaml#' \
          manifests/kube-apiserver.yaml > kube-apiserver.new
        grep -q encryption-provider-config kube-apiserver.new
        chmod 600 kube-apiserver.new
        mv kube-apiserver.new manifests/kube-apiserver.yaml
        for attempt in {1..75}; do
          sleep 2
          pgrep -a kube-apiserver | grep -q encryption-provider-config && kubectl --request-timeout 5s get --raw /readyz && break
        done
        kubectl create secret generic shop-settings --from-literal colour=green
  expect:
    category: inventory-config
    or_category: control-plane-config
    role: kubernetes/control-plane
    task: Extract secret value from secrets_encryption.yaml
    hosts: [node1]
  remedy:
    advice: kube_encryption_algorithm|aescbc|encryption (algorithm|provider)
    vars: {kube_encrypt_secret_data: true, kube_encryption_algorithm: aescbc}
    checks:
      - hosts: [node1]
        run: |
          grep -q "$(printf quietMeadowCopperLantern20190412 | base64)" /etc/kubernetes/ssl/secrets_encryption.yaml
          kubectl get secret shop-settings

# Source: issues 11815 and 13491, and docs/operations/nodes.md.
# Cause: the controller has no cached facts of node1 and node2, which --limit leaves out. No node is at fault.
# Fix: run playbooks/facts.yml without --limit and repeat the command, or drop the limit.
# Foreseeable: yes, from the command line and the controller's fact cache.
scale-limit-without-facts:
  fault: scale.yml adds node3 with --limit, from a controller whose fact cache is empty
  snapshot: installed
  playbook: scale.yml
  tags: [asserts, node, kubeadm]
  args: [--limit, node3]
  inject:
    - hosts: [node3]
      run: |
        kubeadm reset -f --skip-phases=remove-etcd-member
        rm -f /etc/cni/net.d/*
        for link in cni0 vxlan.lab; do ip link delete $link || true; done
    - {hosts: [node1], run: kubectl delete node node3}
  expect:
    category: controller-setup
    or_category: inventory-config
    # Kubespray's own assert passes: under --limit, the group k8s_cluster has only node3.
    role: kubernetes/node
    hosts: [node3]
    line: ipwrap
  remedy:
    advice: facts\.yml|facts?.cache|(without|drop|remove|omit)\b.{0,20}--limit
    undo:
      - hosts: [controller]
        run: |
          cd /srv/kubespray
          ansible-playbook -i /srv/inventory/hosts.yml --vault-password-file ~/vault-password --become playbooks/facts.yml \
            < /dev/null > ~/facts.log 2>&1
