format_version: 1
signatures:
  - id: kube-vip-no-lease
    kind: cause
    category: load-balancer
    components: [kube-vip*]
    pattern:
      - 'error retrieving resource lock \S*plndr-cp-lock: .{0,300}(?:is forbidden|Unauthorized)'
      - 'Error retrieving lease lock.{0,300}Unauthorized.{0,300}plndr-cp-lock'
      - 'plndr-cp-lock" is forbidden'
    explains: [network-blocked]
    summary: kube-vip on {host} is not allowed to take its lease, so the virtual address never comes up.
    next_steps:
      - 'From Kubernetes 1.29, kube-vip needs /etc/kubernetes/super-admin.conf during the first init: use kubespray 2.25.1 or later, or mount that file in its manifest.'
    configured_by: 'kube-vip\.ya?ml'
    reference: kube-vip
    matches:
      - 'leaderelection.go:332] error retrieving resource lock kube-system/plndr-cp-lock: leases.coordination.k8s.io "plndr-cp-lock" is forbidden: User "kubernetes-admin" cannot get resource'
      - '"Error retrieving lease lock" err="Unauthorized" lock="kube-system/plndr-cp-lock"'

  - id: kube-vip-interface
    kind: cause
    category: load-balancer
    components: [kube-vip*, keepalived*]
    pattern:
      - 'is not valid interface'
      - 'Link not found'
      - 'could not get link for interface'
      - 'no such network interface'
      - 'interface \S+ .{0,300}doesn''t exist'
      - 'unable to detect default interface'
      - '(?:checking|detecting) interface(?::| err=)'
      - 'No interface is specified for kube-vip to bind to'
    explains: [network-blocked]
    summary: '{component} on {host} finds no network interface for the virtual address.'
    next_steps:
      - Set `kube_vip_interface` (or keepalived's interface) to one that `ip -br link` lists on {host}.
    configured_by: 'kube-vip\.ya?ml|keepalived'
    reference: kube-vip 0.8 to 1.2 cmd/kube-vip.go and pkg/kubevip/config_manager.go, and keepalived
    matches:
      - 'eth9 is not valid interface, reason: get eth9 failed, error: Link not found'
      - 'could not get link for interface ''eth9'''
      - 'route ip+net: no such network interface'
      - component: keepalived
        line: '(Line 21) WARNING - interface eth9 for vrrp_instance VI_1 doesn''t exist'
      - 'unable to detect default interface -> [unable to find default route]'
      - 'detecting interface err="unable to find default route"'
      - 'No interface is specified for kube-vip to bind to'

  - id: local-balancer-cannot-start
    kind: cause
    category: load-balancer
    components: [nginx*, haproxy*]
    pattern:
      - 'bind\(\) to \S+ failed'
      - 'cannot bind socket'
      - 'unknown directive "'
      - 'Fatal errors found in configuration'
      - 'socket\(\) \S+ failed \(97'
      - 'no servers are inside upstream'
    summary: The API load balancer {component} on {host} cannot start.
    next_steps:
      - On {host}, see what holds its port with `sudo ss -ltnp`, and check `loadbalancer_apiserver_port` and the file in /etc/nginx or /etc/haproxy.
    configured_by: 'nginx\.conf|haproxy\.cfg'
    reference: nginx and HAProxy
    matches:
      - '1#1: bind() to 127.0.0.1:6443 failed (98: Address in use)'
      - component: haproxy
        line: 'Starting frontend kube_api_frontend: cannot bind socket (Address already in use) [127.0.0.1:6443]'
      - '1#1: unknown directive "stream" in /etc/nginx/nginx.conf:15'
      - component: haproxy
        line: 'Fatal errors found in configuration.'
      - '1#1: socket() [::1]:6443 failed (97: Address family not supported by protocol)'
      - '1#1: no servers are inside upstream in /etc/nginx/nginx.conf:18'

  - id: balancer-error
    kind: hint
    category: load-balancer
    components: [kube-vip*, keepalived*, nginx*, haproxy*]
    pattern:
      - 'error retrieving (?:resource|lease) lock.{0,500}plndr'
      - '\[(?:emerg|ALERT)\]'
      - 'level=fatal'
      - 'Entering FAULT STATE'
      - 'invalid CIDR|could not format address'
      - '\b(?:start manager|new manager|parsing environment)(?::| err=)'
      - 'could not create k8s (?:REST config|clientset)'
      - 'no (?:valid kube-vip mode detected|features are enabled|modes \S+ are enabled)'
      - '^(?:panic|Error): '
      - 'is DOWN, reason: Layer7 wrong status, code: 40'
    unless: 'connection refused|has no server available'
    priority: -19
    summary: The API load balancer {component} on {host} reports an error.
    next_steps:
      - Check the `kube_vip_*` or `loadbalancer_apiserver` settings against what it reports.
    reference: kube-vip 0.8 to 1.2 cmd/kube-vip.go and pkg/manager/manager.go, nginx, HAProxy and keepalived
    matches:
      - 'error retrieving resource lock kube-system/plndr-cp-lock: context deadline exceeded'
      - '"Error retrieving lease lock" err="context deadline exceeded" lock="kube-system/plndr-cp-lock"'
      - component: nginx-proxy
        line: 'nginx: [emerg] unexpected end of file, expecting "}" in /etc/nginx/nginx.conf:40'
      - 'level=fatal msg="no features are enabled"'
      - component: keepalived
        line: '(VI_1) Entering FAULT STATE'
      - 'start manager err="could not format address ''192.0.2.100'' with subnetMask ''99''"'
      - 'new manager err="could not create k8s REST config from external file"'
      - 'prematurely exiting Load-balancer as no modes [ARP/BGP/Wireguard] are enabled'
      - 'Error: parsing environment: strconv.ParseBool: parsing "yes": invalid syntax'
      - component: haproxy
        line: 'Server kube_api_backend/cp-a is DOWN, reason: Layer7 wrong status, code: 401'

  - id: balancer-name-unreachable
    kind: hint
    category: load-balancer
    pattern:
      - 'https://lb-apiserver\.kubernetes\.local\S* .{0,300}(?:no route to host|i/o timeout|EOF|deadline exceeded|Client\.Timeout|connection reset)'
      - ':6443\S* (?:http: server gave HTTP response to HTTPS client|tls: first record does not look like a TLS handshake)'
    unless: '\.svc\b|webhook|Probe failed'
    priority: -14
    summary: '{host} cannot reach the API server through the load balancer at its configured address.'
    next_steps:
      - On {host}, compare `curl -k https://{api_endpoint}/healthz` with the same call to the address in `loadbalancer_apiserver`, and check the balancer's back ends.
    reference: kubespray
    matches:
      - 'Get "https://lb-apiserver.kubernetes.local:6443/healthz": EOF'
      - 'Get "https://192.0.2.100:6443/version": http: server gave HTTP response to HTTPS client'

  - id: balancer-name-unknown
    kind: hint
    category: load-balancer
    pattern: 'lookup lb-apiserver\.kubernetes\.local'
    summary: '{host} cannot resolve the name of the API load balancer.'
    next_steps:
      - Set `loadbalancer_apiserver` and `apiserver_loadbalancer_domain_name`, and make that name resolve on every node.
    reference: kubespray
    matches:
      - 'dial tcp: lookup lb-apiserver.kubernetes.local on 127.0.0.53:53: server misbehaving'

  - id: balancer-dead
    kind: hint
    category: load-balancer
    priority: -10
    explains: [etcd-slow]
    formerly: [balancer-is-not-up]
    values: [not_serving]
    summary: '{not_serving|kube-apiserver is serving}, but {host} cannot reach it through the load balancer at {endpoint}.'
    next_steps:
      - step: Check the address and port in `loadbalancer_apiserver`. Kubespray does not install that load balancer.
        when: {not_serving: known}
      - Start or fix kube-vip or the load balancer at that address, and check its back ends and the firewall; test it from {host} with `curl -k https://{endpoint}/healthz`.

  - id: balancer-silent
    kind: hint
    category: load-balancer
    priority: -14
    summary: '{host} gets no answer from the API endpoint {endpoint}, as when a load balancer or a virtual address is not up.'
    next_steps:
      - Start or fix kube-vip or the load balancer at that address, and check its back ends and the firewall; test it from {host} with `curl -k https://{endpoint}/healthz`.

  - id: balancer-keeps-exiting
    kind: hint
    category: load-balancer
    priority: -14
    points_to: [load-balancer]
    summary: The API load balancer {name} on {host} keeps crashing.
    next_steps:
      - step: On {host}, read its log with `sudo sh -c 'tail -n 50 /var/log/pods/*/{name}/*.log'`.
        log: '{name}'
