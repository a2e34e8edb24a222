---
# What the cluster says of itself. {host} is the node that asked, and {node} the one that the answer is about.
format_version: 1
signatures:
  - id: api-silent
    kind: symptom
    summary: The API server does not answer on {node}.
    next_steps: &read_the_api_servers_log
      - step: On {node}, run `sudo sh -c 'tail -n 50 /var/log/pods/*kube-apiserver*/*/*.log'`.
        log: kube-apiserver

  - id: api-endpoint-silent
    kind: symptom
    summary: '{node} gets no answer from the API at {server}.'
    next_steps: *read_the_api_servers_log

  - id: api-not-ready
    kind: symptom
    summary: The API server on {node} is not ready ({detail}).
    next_steps: *read_the_api_servers_log

  - id: etcd-member-unwell
    kind: symptom
    summary: The etcd member on {node} is not healthy.
    next_steps:
      - On {node}, run `sudo etcdctl.sh endpoint health --cluster`, which shows whether the others have a quorum.

  - id: node-missing
    kind: symptom
    summary: '{node} is not registered as a node.'
    next_steps:
      - On {node}, see whether the kubelet runs and can reach the API with `systemctl status kubelet`.

  - id: node-not-ready
    kind: symptom
    summary: '{node} is not Ready.'
    next_steps:
      - On {host}, run `sudo kubectl describe node {name}`. If the cluster was still starting, `spraylens fetch` asks it again.

  - id: pod-not-ready
    kind: symptom
    summary: The system pod {pod} is not ready ({reason}).
    next_steps:
      - &read_its_last_log
        step: On {host}, run `sudo kubectl -n {namespace|kube-system} logs {pod} -c {crashing} --previous`, and add its output to `spraylens report`.
        when: {crashing: known}
      - step: On {host}, run `sudo kubectl -n {namespace|kube-system} describe pod {pod}`. If the cluster was still starting, `spraylens fetch` asks it again.
        when: {crashing: unknown}

  - id: service-fails
    kind: symptom
    summary: The service {unit} on {node} fails ({result|it has exited}).
    next_steps: &read_its_journal
      - step: On {node}, run `sudo journalctl -u {unit} -n 200 -o short-iso > {unit}.log` and add that file to `spraylens report`.
        log: '{unit}'

  - id: service-keeps-restarting
    kind: symptom
    summary: The service {unit} on {node} does not stay up, and has been restarted {restarts} times.
    next_steps: *read_its_journal

  - id: service-is-inactive
    kind: symptom
    summary: The service {unit} on {node} is not running.
    next_steps: *read_its_journal

  - id: service-out-of-memory
    kind: cause
    category: resource-exhaustion
    summary: The service {unit} on {node} is killed for lack of memory.
    next_steps:
      - On {node}, compare `free -m` with the limit that `systemctl show -p MemoryMax {unit}` prints, and raise the one that is short.

  - id: container-keeps-exiting
    kind: symptom
    summary: The container {name} on {node} has exited again, at attempt {restarts}.
    next_steps:
      - step: On {node}, run `sudo sh -c 'tail -n 50 /var/log/pods/*/{name}/*.log' > {name}.log` and add that file to `spraylens report`.
        log: '{name}'

  - id: workload-without-pods
    kind: symptom
    summary: The {type} {name} has no pod that is ready.
    next_steps:
      - On {host}, see why with `sudo kubectl -n {namespace|kube-system} describe {type} {name}`.

  - id: workload-cannot-create-pods
    kind: symptom
    summary: 'The {type} {name} lacks pods that cannot be created: {failure}'
    next_steps:
      - On {host}, read the whole error with `sudo kubectl -n {namespace} get events --field-selector reason=FailedCreate`.

  - id: control-plane-pod-missing
    kind: symptom
    summary: The cluster has no {name} pod on any control plane node.
    next_steps:
      - On {node}, see whether /etc/kubernetes/manifests/{name}.yaml is there. If it is, the kubelet's log says why it is not run.

  - id: network-plugin-missing
    kind: hint
    category: cni
    priority: -25
    summary: '`kube_network_plugin` is {plugin}, but the cluster has no DaemonSet of a network plugin. Its nodes are Ready only because a CNI configuration is left on them.'
    next_steps:
      - If {plugin} is the plugin that the cluster was installed with, install it again with cluster.yml and `--tags network`.

  - id: node-network-unavailable
    kind: hint
    category: cni
    priority: -25
    summary: '{node} reports NetworkUnavailable and has no running pod of {plugin|the network plugin}, so its pods are cut off although it is Ready.'
    next_steps: &see_why_it_has_no_pod
      - On {host}, see why with `sudo kubectl -n {namespace|kube-system} describe daemonset {plugin|}`. A webhook or a quota may refuse the pod, or a taint or node selector keep it off {name}.

  - id: node-without-network-pod
    kind: hint
    category: cni
    priority: -25
    summary: '{node} has no pod of {plugin|the network plugin}, so nothing keeps up its pod network although it is Ready.'
    next_steps: *see_why_it_has_no_pod

  - id: node-cordoned
    kind: symptom
    summary: '{node} is cordoned.'
    next_steps:
      - Once it is fit for pods, on {host} run `sudo kubectl uncordon {name}`.

  - id: node-left-cordoned
    kind: cause
    category: leftover-state
    priority: -30
    summary: '{node} is still cordoned, so it takes no new pods. Kubespray does not uncordon a node that it found cordoned.'
    next_steps:
      - Unless you mean to keep it so, on {host} run `sudo kubectl uncordon {name}`.

  - id: node-not-removed
    kind: cause
    category: leftover-state
    summary: '{node} was removed, but is still registered as the node {name}.'
    next_steps:
      - Make sure that the kubelet on {node} is stopped, since it would register again.
      - step: On {host}, run `sudo kubectl delete node {name}`. The labels and taints of {name} are lost, and so are the pods that are still bound to it.
        destructive: true

  - id: node-registered-twice
    kind: cause
    category: leftover-state
    summary: '{node} is registered under a second name, {name}.'
    next_steps:
      - Make sure that {name} is a name which {node} no longer has.
      - step: On {host}, run `sudo kubectl delete node {name}`. The labels and taints of {name} are lost, and so are the pods that are still bound to it.
        destructive: true

  - id: node-at-another-version
    kind: hint
    category: version-skew
    summary: The kubelet on {node} is at {has}, although `kube_version` is {wanted}.
    next_steps:
      - On {node}, compare `kubelet --version` with that. If the new one is in place, restart it with `sudo systemctl restart kubelet`; if not, run upgrade-cluster.yml.

  - id: node-under-pressure
    kind: cause
    category: resource-exhaustion
    priority: -5
    summary: '{node} reports {pressure}, so the kubelet evicts pods there.'
    next_steps:
      - On {host}, see which limit it has reached with `sudo kubectl describe node {name}`, and free that on {node}.

  - id: pod-cannot-pull
    kind: cause
    category: image-pull
    priority: -12
    explains: [cni]
    summary: The system pod {pod} cannot start, because {node} cannot pull {image|its image}.
    next_steps:
      - On {host}, read the registry's answer with `sudo kubectl -n {namespace|kube-system} describe pod {pod}`.
      - Push the image to that registry, or correct the `*_image_repo` variable or the manifest that names it.

  - id: node-without-network
    kind: hint
    category: cni
    priority: -35
    summary: '{node} is not Ready, because no network plugin has written its configuration there.'
    next_steps:
      - On {control_plane}, run `sudo kubectl get pods -A -o wide`, and add its output to `spraylens report`. If it has no pod of a network plugin, none is installed yet.

  - id: network-pod-crashes
    kind: hint
    category: cni
    priority: -30
    summary: The pod {pod}, a part of the cluster's network, keeps crashing on {node}.
    next_steps:
      - *read_its_last_log
      - step: On {host}, run `sudo kubectl -n {namespace|kube-system} describe pod {pod}` for the container that fails, and add that container's previous log to `spraylens report`.
        when: {crashing: unknown}

  - id: pod-out-of-memory
    kind: cause
    category: resource-exhaustion
    explains: [cni]
    summary: The system pod {pod} on {node} is killed for lack of memory.
    next_steps:
      - On {host}, see its limit with `sudo kubectl -n {namespace|kube-system} describe pod {pod}`. Raise that, or give {node} more memory.

  - id: operators-budget-holds-pod
    kind: cause
    category: drain-blocked
    priority: 20
    summary: The PodDisruptionBudget {namespace}/{budget}, which an operator manages, allows no eviction of {pod|a pod} on {node}.
    next_steps:
      - Leave the budget as it is. An operator such as CloudNativePG moves its primary once the node is cordoned, if it has a replica that is ready on another node. On {host}, see that it has with `sudo kubectl -n {namespace} get pods -o wide`.

  - id: second-ca-from-a-new-first-node
    kind: cause
    category: inventory-config
    priority: 45
    explains: &what_two_cas_bring [certificate, cni, dns, node-authorization]
    summary: '{node} is listed first in `kube_control_plane`, ahead of the installed {older}, so kubeadm made a second CA on it. Its API server shares the cluster''s etcd, and calls to the API''s Service address fail whenever they reach it.'
    next_steps:
      - List {node} last in `kube_control_plane`, so that {older} is the first again.

  - id: second-ca
    kind: cause
    category: certificate
    priority: 45
    explains: *what_two_cas_bring
    summary: The API server on {node} has another CA than the older one on {older}, so clients fail whenever they reach it.
    next_steps:
      - Unless you are rotating the CA, take {node} out of the control plane and add it again, listed last in `kube_control_plane`.

  - id: service-address-not-covered
    kind: cause
    category: certificate
    priority: 30
    explains: [cni, dns]
    summary: The API server's certificate on {node} does not cover the Service address {address}, so no pod can verify it.
    next_steps:
      - If `kube_service_addresses` was changed after the install, put the old range back and run cluster.yml again. The range cannot be changed in place.
      - Otherwise add {address} to `supplementary_addresses_in_ssl_keys` and run cluster.yml, which issues {path} again.
