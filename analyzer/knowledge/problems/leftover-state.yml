format_version: 1
signatures:
  - id: kubeadm-leftovers
    kind: cause
    category: leftover-state
    components: [task]
    pattern:
      - '\[ERROR FileAvailable-[^\]]*\][^\n]{0,120}'
      - '\[ERROR DirAvailable-[^\]]*\][^\n]{0,120}'
      - 'exists already but has got the wrong API Server URL'
      - 'exists already but has got the wrong CA cert'
    summary: '{host} still holds the files of an earlier install.'
    next_steps:
      - step: 'Make sure that {host} is not part of a cluster that you need: on {host}, run `sudo ls /etc/kubernetes/manifests` and `sudo crictl ps`.'
        when: {node_status: [not ready, not registered]}
      - step: '{host} is Ready in this cluster, so do not reset it. Find out why the run took it for a new node: check the inventory''s groups, and that /etc/kubernetes/kubelet.conf is there.'
        when: {node_status: [known, ready]}
      - step: If nobody needs what it holds, run `sudo kubeadm reset -f --skip-phases=remove-etcd-member` on {host}, and the whole playbook again. It removes the pods of {host} with their emptyDir data, its kubeconfigs and its cluster certificates; on the only control plane node, the cluster's CA goes with them.
        when: {node_status: [not ready, not registered]}
        destructive: true
      - step: 'Leave out `--skip-phases` only where kubeadm runs etcd: `kubeadm reset` then empties /var/lib/etcd on {host}, which on the last member is the whole cluster''s state.'
        when: {etcd_runs_as: pod, node_status: [not ready, not registered]}
        destructive: true
    reference: kubeadm, in preflight/checks.go and phases/kubeconfig/kubeconfig.go
    matches:
      - '[ERROR FileAvailable--etc-kubernetes-kubelet.conf]: /etc/kubernetes/kubelet.conf already exists'
      - '[ERROR DirAvailable--var-lib-etcd]: /var/lib/etcd is not empty'
      - a kubeconfig file "/etc/kubernetes/admin.conf" exists already but has got the wrong API Server URL
      - a kubeconfig file "/etc/kubernetes/admin.conf" exists already but has got the wrong CA cert

  - id: node-name-taken
    kind: cause
    category: leftover-state
    components: [task]
    pattern: 'a Node with name "(?P<node>[^"]+)" and status "Ready" already exists'
    summary: The cluster already has a Ready node called {node}, so {host} cannot join under that name.
    next_steps:
      - On {control_plane}, see with `sudo kubectl get node {node} -o wide` whether that is this machine. If it is another, give {host} a name of its own.
      - If it is this machine, its old kubelet still reports. Stop that with `sudo systemctl stop kubelet` on {host}, and wait until the node is NotReady.
      - step: If it is this machine and must join afresh, run `sudo kubectl drain {node} --ignore-daemonsets` on {control_plane}, then `sudo kubectl delete node {node}`. The labels and taints of {node} are lost, and so are its pods with their emptyDir data.
        when: {node_status: [not ready, not registered]}
        destructive: true
    reference: kubeadm 1.34
    matches:
      - 'error execution phase kubelet-start: a Node with name "w1" and status "Ready" already exists in the cluster.'

  - id: mount-in-the-way
    kind: hint
    category: leftover-state
    pattern: 'Device or resource busy: '
    unless: 'busy: .{0,200}/etc/(?:hosts|resolv\.conf)'
    priority: -19
    summary: A directory on {host} cannot be deleted, because something is still mounted in it.
    next_steps:
      - On {host}, find the mount with `findmnt`, stop what uses it, unmount it, and run again.
    reference: ansible-core modules/file.py
    matches:
      - "rmtree failed: [Errno 16] Device or resource busy: 'shm'"
      - "[Errno 16] Device or resource busy: '/var/lib/kubelet'"

  - id: mount-is-busy
    kind: cause
    category: leftover-state
    components: [task]
    pattern: 'umount: (?P<path>/[\w./@~+-]{1,400}): (?:target|device) is busy'
    summary: '{path} on {host} cannot be unmounted, because a process or another mount still uses it.'
    next_steps:
      - On {host}, see what uses it with `sudo fuser -vm {path}` and `findmnt -R {path}`. Stop that process, or unmount what is inside.
    reference: util-linux, libmount/src/context_umount.c
    matches:
      - 'umount: /var/lib/kubelet/pods/1a2b/volumes/kubernetes.io~csi/pvc-1/mount: target is busy.'

  - id: program-is-running
    kind: hint
    category: leftover-state
    pattern: 'Text file busy'
    priority: -19
    summary: A program on {host} cannot be overwritten while it runs.
    next_steps:
      - On {host}, rename the file that the error names. The running program keeps it, and the next run can write a new one.
    reference: Linux, ETXTBSY
    matches:
      - "cp: cannot create regular file '/usr/local/bin/etcd': Text file busy"

  - id: helm-release-in-the-way
    kind: hint
    category: leftover-state
    components: [task]
    pattern:
      - 'cannot re-?use a name that is still in use'
      - 'exists and cannot be imported into the current release'
      - 'invalid ownership metadata'
      - 'another operation \(install/upgrade/rollback\) is in progress'
    priority: -19
    summary: A Helm release or an object from an earlier install is in the way.
    next_steps:
      - On {control_plane}, find the release and its status with `sudo helm list --all-namespaces --pending --failed --deployed`.
      - Roll back a release that is pending. Give an object that no release owns the label and annotations that the error names.
    reference: helm, pkg/action
    matches:
      - 'Error: INSTALLATION FAILED: cannot re-use a name that is still in use'
      - 'ServiceAccount "cilium" in namespace "kube-system" exists and cannot be imported into the current release: invalid ownership metadata'
      - 'Error: UPGRADE FAILED: another operation (install/upgrade/rollback) is in progress'

  - id: cluster-ip-taken
    kind: hint
    category: leftover-state
    components: [task]
    pattern: 'provided IP is already allocated'
    priority: -19
    summary: Another Service already has the cluster IP that the task asks for.
    next_steps:
      - On {control_plane}, find it with `sudo kubectl get services --all-namespaces`. Give it another address, or delete it if it is left from an earlier install.
    reference: kubernetes, pkg/registry/core/service/ipallocator
    matches:
      - 'spec.clusterIP: Invalid value: "10.233.0.3": provided IP is already allocated'

  - id: port-in-use
    kind: cause
    category: leftover-state
    components: [task]
    pattern: '\[ERROR Port-(?P<port>\d+)\]: Port \d+ is in use'
    formerly: [port-held]
    values: [process]
    summary: Port {port} on {host} is held by {process|another process, usually one of an earlier install}.
    next_steps:
      - step: On {host}, see what holds it with `sudo ss -ltnp`. If that is another program, such as k3s or microk8s, and nobody needs what it runs, stop it.
        when: {process: unknown}
      - step: On {host}, find {process} with `sudo ss -ltnp sport = :{port}`, and stop it or move it to another port.
        when: {process: known}
      - step: If it is an earlier attempt that you do not need, run `sudo kubeadm reset -f --skip-phases=remove-etcd-member` on {host}, and the whole playbook again. It removes the pods of {host} with their emptyDir data, its kubeconfigs and its cluster certificates; on the only control plane node, the cluster's CA goes with them.
        when: {process: unknown, node_status: [not ready, not registered]}
        destructive: true
      - step: 'Leave out `--skip-phases` only where kubeadm runs etcd: `kubeadm reset` then empties /var/lib/etcd on {host}, which on the last member is the whole cluster''s state.'
        when: {etcd_runs_as: pod, process: unknown, node_status: [not ready, not registered]}
        destructive: true
    reference: kubernetes 1.20 cmd/kubeadm/app/preflight/checks.go
    matches:
      - '[ERROR Port-6443]: Port 6443 is in use'

  - id: listener-port-taken
    kind: cause
    category: leftover-state
    components: [etcd, kubelet, kube-apiserver, kube-controller-manager, kube-scheduler, runtime]
    pattern: 'listen tcp \S*:(?P<port>\d+): bind: address already in use'
    summary: '{component} on {host} cannot listen on port {port}: another process holds it.'
    next_steps:
      - On {host}, find that process with `sudo ss -ltnp`. Stop it if it is left from an earlier install, but not if it serves a cluster that you need.
    reference: Linux
    matches:
      - 'discovery failed error=listen tcp 192.0.2.4:2380: bind: address already in use'

  - id: leftover-error
    kind: hint
    category: leftover-state
    pattern:
      - 'address already in use'
      - 'Port \d+ is in use'
      - '/(?:etc/kubernetes|var/lib/etcd)\S* (?:already exists|is not empty)'
      - 'field is immutable'
      - 'already exists in the cluster'
      - 'The container name "[^"]+" is already in use'
      - 'exists already but'
    priority: -20
    summary: Something from an earlier install is in the way on {host}.
    next_steps:
      - On {host}, see what is there with `sudo ss -ltnp` and `sudo ls /etc/kubernetes/manifests`.
    reference: kubeadm, kube-apiserver, Docker and Linux
    matches:
      - 'failed to create listener: failed to listen on 0.0.0.0:6443: listen tcp 0.0.0.0:6443: bind: address already in use'
      - '[ERROR Port-10259]: Port 10259 is in use'
      - '[ERROR DirAvailable--var-lib-etcd]: /var/lib/etcd is not empty'
      - 'spec.selector: Invalid value: {"matchLabels":{"k8s-app":"dns"}}: field is immutable'
      - a Node with name "w1" and status "Ready" already exists in the cluster.
      - Conflict. The container name "/etcd1" is already in use by container "1a2b".
      - a kubeconfig file "/etc/kubernetes/admin.conf" exists already but has got the wrong CA cert

  - id: another-clusters-node
    kind: cause
    category: leftover-state
    priority: 40
    explains: [certificate, node-authorization, cni]
    formerly: [authority-differs, joined-another-cluster]
    summary: '{host} {verb|holds} the credentials of another cluster: {sign}. Kubespray takes a node that has /etc/kubernetes/kubelet.conf for joined, and skips its join.'
    next_steps:
      - step: Compare `sudo sha256sum /etc/kubernetes/ssl/ca.crt` on {host} and on the first control plane node, and go no further if they agree.
        when: {verb: known}
      - Make sure that this is the right inventory, and that the other cluster no longer needs {host}.
