---
# What the probes of the pod network show. {node} probed, and {owner} has the firewall rule.
format_version: 1
signatures:
  - id: tunnel-port-closed
    kind: cause
    category: network-blocked
    priority: 25
    explains: &what_lost_traffic_brings [cni, dns]
    summary: Pods on different nodes cannot reach each other. The network plugin needs {port} ({tunnel}) between the nodes, and the firewall on {owner} stops it with the rule "{rule}" in {chain}.
    next_steps: &open_the_port
      - On every node, allow {port} from the other nodes, in {firewall|the firewall that made that rule}. Kubespray opens no ports; its docs/operations/port-requirements.md lists them all.
      - step: The firewall stops forwarded packets too, so on every node also accept those of the pod range {unforwarded}.
        when: {unforwarded: known, firewall: unknown}
      - step: ufw stops forwarded packets too, so on every node also run `sudo ufw default allow routed`.
        when: {unforwarded: known, firewall: [known, ufw]}
      - step: firewalld stops forwarded packets too, so on every node also add the pod range {unforwarded} as a source of the zone `trusted`.
        when: {unforwarded: known, firewall: [known, firewalld]}

  - id: tunnel-port-seems-closed
    kind: hint
    category: network-blocked
    priority: 25
    explains: *what_lost_traffic_brings
    summary: The firewall on {owner} stops {port} with the rule "{rule}" in {chain}. The network plugin uses that for {tunnel} unless it is set otherwise. Without it, pods on different nodes cannot reach each other.
    next_steps: *open_the_port

  - id: pod-traffic-not-forwarded
    kind: cause
    category: network-blocked
    priority: 24
    explains: *what_lost_traffic_brings
    summary: Pods cannot reach each other or DNS, because the firewall on {owner} stops forwarded packets with the rule "{rule}" in {chain}.
    next_steps:
      - step: On every node, accept forwarded packets from and to the pod range {subnet|of kube_pods_subnet}, or remove that rule.
        when: {firewall: unknown}
      - step: On every node, let ufw forward the pods' packets, with `sudo ufw default allow routed`.
        when: {firewall: [known, ufw]}
      - step: On every node, let firewalld forward the pods' packets. Add the pod range {subnet|of kube_pods_subnet} as a source of the zone `trusted`.
        when: {firewall: [known, firewalld]}

  - id: api-closed-to-pods
    kind: cause
    category: network-blocked
    priority: 23
    explains: *what_lost_traffic_brings
    summary: Pods on {node} cannot reach the API server there, because its firewall stops them with the rule "{rule}" in {chain}.
    next_steps:
      - On every control plane node, allow the API server's port from the pod range {subnet|of kube_pods_subnet}.

  - id: pod-traffic-lost
    kind: hint
    category: network-blocked
    priority: 5
    explains: [dns]
    summary: '{node} gets no answer from DNS at {address}, although its pods are ready. Pod traffic does not seem to cross from node to node.'
    next_steps:
      - No firewall rule that was read accounts for it. Allow {ports|the network plugin's tunnel} between the nodes in the security groups or the firewall between them. Without a tunnel, the network must pass packets with pods' addresses.
      - If that is open, read the log of the network plugin's pod on {node}.

  - id: pod-traffic-loses-large-packets
    kind: cause
    category: network-blocked
    priority: 15
    explains: *what_lost_traffic_brings
    summary: Small packets from {node} reach the pods on {peer}, but large ones are lost, so connections between pods open and then hang.
    next_steps:
      - The pods' MTU leaves no room for the tunnel on this path. Packets of {largest|1200} bytes passed, so lower it to that, with `calico_veth_mtu` or `cilium_mtu`, or repair the path.

  - id: api-service-unreachable
    kind: hint
    category: cni
    priority: -10
    summary: '{caller|Pods} on {node|the node} cannot reach the API at its Service address {address}: {detail}.'
    next_steps:
      - kube-proxy, or the network plugin in its place, serves that address. On {control_plane}, see whether it runs on {node|the node} with `sudo kubectl -n kube-system get pods -o wide`, and read its log.
      - If it runs, test an API server's own address from {node|the node} with `curl -k https://{api_endpoint}/version`. The Service leads straight there, past any load balancer, so allow that port from the nodes and from the pod range, and forwarded packets on {node|the node}.

  - id: api-service-untrusted
    kind: hint
    category: certificate
    priority: -10
    summary: 'Pods on {node} cannot verify an API server at the Service address {address}: {detail}.'
    next_steps:
      - On each control plane node, compare the issuer and the addresses that `sudo openssl x509 -noout -issuer -ext subjectAltName -in /etc/kubernetes/ssl/apiserver.crt` prints, and the checksum of ca.crt beside it.

  - id: dns-service-has-no-pod
    kind: symptom
    summary: The cluster's DNS at {address} has no pod that stays ready.
    next_steps: &read_coredns
      - On {control_plane}, run `sudo kubectl -n kube-system logs -l k8s-app=kube-dns --tail 50`, and add its output to `spraylens report`.

  - id: dns-service-silent
    kind: symptom
    summary: '{node} gets no answer from the cluster''s DNS at {address}, although its pods are ready ({detail}).'
    next_steps: *read_coredns

  - id: dns-answers-with-an-error
    kind: hint
    category: dns
    priority: -10
    summary: The cluster's DNS at {address} does not resolve the API's name for {node} ({detail}).
    next_steps:
      - Check that `dns_domain` is still the domain that the cluster was installed with, and that CoreDNS can reach the API.
      - On {control_plane}, run `sudo kubectl -n kube-system logs -l k8s-app=kube-dns --tail 50`, and add its output to `spraylens report`.

  - id: dns-cache-fails
    kind: hint
    category: dns
    priority: -10
    summary: The DNS cache at {address} fails the pods on {node} ({detail}), although the cluster's DNS answers.
    next_steps:
      - Read the log of the nodelocaldns pod on {node}. It asks CoreDNS over TCP 53, and pods must be let in to {address} on port 53.

  - id: dns-cache-times-out
    kind: symptom
    pattern: 'plugin/errors: \d \d{1,20}\.\d{1,20}\.[a-z][\w.-]{1,253} HINFO: dial tcp \S{1,60}:53: i/o timeout'
    unless: '\.arpa\. HINFO'
    transient: true
    repeats: 12
    priority: 56
    summary: The DNS cache on {host} gets no answer from the cluster's DNS.
    next_steps:
      - If CoreDNS's pods are ready, pod traffic does not cross from node to node. Allow the network plugin's port between the nodes, such as UDP 4789 for Calico or UDP 8472 for Cilium and flannel.
    reference: CoreDNS plugin/loop/setup.go and node-cache
    matches:
      - 'plugin/errors: 2 4242.1717.cluster.local. HINFO: dial tcp 10.233.0.3:53: i/o timeout'
