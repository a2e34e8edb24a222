format_version: 1
signatures:
  - id: name-not-resolved
    kind: cause
    category: dns
    pattern:
      - 'lookup (?P<name>[\w.-]+)(?: on \S+)?: (?:no such host|server misbehaving|Temporary failure in name resolution|Try again)'
      - 'lookup (?P<name>[\w.-]+) on \S+ (?:read|dial|write) (?:udp|tcp)'
      - 'lookup (?P<name>[\w.-]+): i/o timeout'
      - 'Temporary failure resolving ''(?P<name>[^'']+)'''
      - 'Could not resolve(?: host:)? ''?(?P<name>[\w-]+\.[\w.-]+)'
      - 'unable to resolve host address \W{1,3}(?P<name>[\w.-]+)'
      - '\[Errno (?:-[235]|8)\] (?:Name or service not known|Temporary failure in name resolution|No address associated|nodename nor servname)'
      - 'Failed to resolve ''(?P<name>[\w.-]+)'' \('
      - 'lookup (?P<name>[\w.-]+) on \S+ (?:no answer from DNS server|cannot unmarshal DNS message|lame referral)'
      - 'Could(?: not|n''t) resolve host name for \w+://(?P<name>[\w.-]+)'
    unless: 'lookup (?:localhost|lb-apiserver\.|api\.internal\.|kops-controller\.internal\.)|mirrorlist\.centos\.org|\.svc\b|trying next host|\[WARNING Hostname|error during validation'
    priority: 35
    explains: [package-repository, package-error, package-missing, download-error, download-task-failed, image-pull-error, sandbox-image, image-task-failed, package-task-failed]
    summary: '{host} cannot resolve {name|a host name}.'
    next_steps:
      - step: On {host}, run `getent hosts {name}`.
        when: {name: known}
      - step: On {host}, run `getent hosts {address}`.
        when: {name: unknown, address: known}
      - If the name is right, put a working nameserver in /etc/resolv.conf on {host}, or in the service that writes that file. List it in `nameservers` too, so that kubespray keeps it on the node.
    configured_by: 'resolv\.conf|resolved\.conf|dhclient|NetworkManager'
    reference: Go net, glibc, apt, curl, wget, urllib3 and librepo
    matches:
      - 'dial tcp: lookup registry.example.test on 127.0.0.53:53: server misbehaving'
      - 'Request failed: <urlopen error [Errno -3] Temporary failure in name resolution>'
      - Err:1 http://mirror.example.test stable InRelease Temporary failure resolving 'mirror.example.test'
      - 'dial tcp: lookup registry.example.test on 192.0.2.53:53: read udp 192.0.2.4:40123->192.0.2.53:53: i/o timeout'
      - 'dial tcp: lookup registry.example.test: i/o timeout'
      - 'curl: (6) Could not resolve host: files.example.test'
      - 'wget: unable to resolve host address ''files.example.test'''
      - Failed to resolve 'files.example.test' ([Errno -3] Temporary failure in name resolution)
      - 'dial tcp: lookup registry.example.test on 192.0.2.53:53: no answer from DNS server'
      - 'Curl error (6): Couldn''t resolve host name for http://mirror.example.test/repodata/repomd.xml'
    rejects:
      - 'dial tcp: lookup api.internal.shop.example.test on 192.0.2.2:53: no such host'
      - 'level=info msg="trying next host" error="dial tcp: lookup mirror.example.test: no such host"'

  - id: localhost-not-resolved
    kind: cause
    category: dns
    pattern: 'lookup localhost(?: on \S+)?: '
    priority: 35
    summary: '{host} cannot resolve localhost.'
    next_steps:
      - Restore the line "127.0.0.1 localhost" in /etc/hosts on {host}.
    configured_by: '/etc/hosts'
    reference: Go net
    matches:
      - 'dial tcp: lookup localhost on 192.0.2.53:53: no such host'

  - id: resolver-file-missing
    kind: cause
    category: dns
    pattern: 'open (?P<file>(?P<own>/etc/resolv\.conf)|(?P<resolved>/run/systemd/resolve/\S{0,20})|/\S*resolv\.conf)(?<=resolv\.conf): no such file or directory'
    priority: 35
    summary: The kubelet on {host} is given the resolver file {file}, which does not exist, so no pod can start.
    next_steps:
      - step: On {host}, look at it with `ls -l /etc/resolv.conf`. If it is a link to a file of systemd-resolved, start that service. Otherwise create it with a line `nameserver ADDRESS` that names a working resolver.
        when: {own: known}
      - step: Start systemd-resolved on {host}, or add `-e kube_resolv_conf=/etc/resolv.conf` to every run. On Ubuntu and Fedora, the inventory's value is overridden.
        when: {resolved: known}
      - step: Create {file} on {host} with a working nameserver, or point `kube_resolv_conf` at a file that is there.
        when: {own: unknown, resolved: unknown}
    configured_by: 'kubelet-config\.yaml|kubelet/config\.yaml'
    reference: kubelet
    matches:
      - '"Failed to generate sandbox config for pod" err="open /run/systemd/resolve/resolv.conf: no such file or directory"'

  - id: no-nameserver
    kind: cause
    category: dns
    components: [task]
    pattern:
      - 'nameserver should not (?:be )?empty in /etc/resolv\.conf'
      - 'Too many (?:nameservers|search domains)'
      - 'Search domains exceeded limit'
    priority: 35
    summary: The resolver settings of {host} do not pass kubespray's check.
    next_steps:
      - Give {host} one to three nameservers in /etc/resolv.conf, and keep `searchdomains` short.
      - Or set both `nameservers` and `upstream_dns_servers`. The second alone passes the check, and leaves the node without a nameserver.
    reference: kubespray roles/kubernetes/preinstall and roles/container-engine/docker
    matches:
      - nameserver should not be empty in /etc/resolv.conf
      - Too many search domains
      - Search domains exceeded limit of 256 characters

  - id: corefile-invalid
    kind: cause
    category: dns
    components: [coredns]
    pattern:
      - 'plugin/forward: (?P<why>not an IP address or file.{0,200})'
      - 'Corefile:\d+ - Error during parsing: (?P<why>.{1,200})'
    priority: 35
    summary: 'CoreDNS rejects its Corefile: {why}.'
    next_steps:
      - step: Correct the variable behind that line, such as `upstream_dns_servers`, `coredns_external_zones` or `coredns_additional_configs`. Before CoreDNS 1.14.4, a name server must be an IP address.
        when: {installer: kubespray}
      - step: On {control_plane}, correct that line with `sudo kubectl -n kube-system edit configmap coredns`.
        when: {installer: [kubeadm, kops]}
    reference: CoreDNS, plugin/pkg/parse/host.go
    matches:
      - 'plugin/forward: not an IP address or file: "dc1.site.test"'
      - "/etc/coredns/Corefile:7 - Error during parsing: Unknown directive 'proxy'"

  - id: dns-loop
    kind: cause
    category: dns
    pattern:
      - 'plugin/loop: Loop \S+ -> \S+ detected'
      - 'plugin/forward: no nameservers found'
    priority: 35
    formerly: [dns-forwards-to-itself]
    values: [upstream]
    summary: CoreDNS {upstream|forwards queries to itself, or has nowhere to forward them}.
    next_steps:
      - step: Set `upstream_dns_servers` to real resolvers, none of them a loopback address or the cluster's own DNS. Without it, queries go to the nameservers of the node, and kubespray makes the cluster's DNS the first of those.
        when: {installer: kubespray}
      - step: Without kubespray, set `resolvConf` in the kubelet's configuration to a file that lists real resolvers, or name them in the `forward` line of CoreDNS's ConfigMap.
        when: {installer: [kubeadm, kops]}
    reference: CoreDNS
    matches:
      - '[FATAL] plugin/loop: Loop (127.0.0.1:40123 -> :53) detected for zone "."'
      - 'plugin/forward: no nameservers found'

  - id: kops-dns-not-ready
    kind: hint
    category: dns
    pattern:
      - '(?:dns-controller|external-dns) Kubernetes deployment has not updated'
      - 'dial tcp 203\.0\.113\.123:\d+'
      - 'DNS not setup yet'
      - 'unable to resolve Kubernetes cluster API URL dns'
      - 'error doing DNS lookup for NS records'
      - 'No matching hosted zones found'
      - 'cannot find DNS Zone'
    priority: -3
    summary: The cluster's DNS records are missing, or still hold kops's placeholder address.
    next_steps:
      - Check that the cluster's DNS zone is delegated to the cloud's name servers, and read the log of dns-controller on the control plane.
      - step: On the machine that runs kops, `dig +trace {address}` shows the delegation.
        when: {address: known}
    reference: kops pkg/validation and upup/pkg/fi/cloudup
    matches:
      - The dns-controller Kubernetes deployment has not updated the Kubernetes cluster's API DNS entry to the correct IP address.
      - 'dial tcp 203.0.113.123:443: i/o timeout'
      - kops-controller DNS not setup yet
      - unable to resolve Kubernetes cluster API URL dns
      - error doing DNS lookup for NS records for "shop.example.test"
      - No matching hosted zones found for ".shop.example.test"
      - cannot find DNS Zone "example.test".  Please pre-create the zone

  - id: dns-error
    kind: hint
    category: dns
    pattern:
      - 'no such host'
      - 'server misbehaving'
      - 'Temporary failure (?:in name resolution|resolving)'
      - 'Name or service not known'
      - 'Could(?: not|n''t) resolve (?:host|'')'
      - ':53: (?:read: connection refused|i/o timeout)'
      - '\b(?:NXDOMAIN|SERVFAIL)\b'
      - 'resolv\.conf: no such file'
      - 'no servers could be reached'
      - 'host not found in upstream'
      - 'lookup [\w.-]+ on \S+:53'
      - 'No address associated with hostname'
      - '(?:/etc/resolv\.conf|systemd-resolved)\b[^\n]{0,80}(?:not found|does not exist|No such file|masked)'
      - 'Could not find the requested service systemd-resolved'
      - 'Could not (?:open|parse) resolv conf file'
      - 'plugin/errors: '
      - 'not permitted.{0,200}/etc/resolv\.conf'
    unless: 'mirrorlist\.centos\.org'
    priority: -4
    summary: A name lookup fails on {host}.
    next_steps:
      - On {host}, read /etc/resolv.conf, and check that its nameservers answer.
      - step: On {host}, try the name with `getent hosts {address}`.
        when: {address: known}
    reference: Go net, glibc, curl, dig, nginx, CoreDNS and the kubelet
    matches:
      - 'socket.gaierror: Name or service not known'
      - '[Errno 1] Operation not permitted: b''/etc/.ansible_tmp'' -> b''/etc/resolv.conf'''
      - 'dial tcp: lookup registry.example.test on 192.0.2.53:53: no such host'
      - 'dial tcp: lookup registry.example.test on 192.0.2.53:53: server misbehaving'
      - Temporary failure in name resolution
      - Couldn't resolve host name
      - '[ERROR] plugin/errors: 2 example.test. A: read udp 192.0.2.4:40123->192.0.2.53:53: i/o timeout'
      - ';; ->>HEADER<<- opcode: QUERY, status: SERVFAIL, id: 4242'
      - 'open /etc/resolv.conf: no such file or directory'
      - ';; no servers could be reached'
      - 'nginx: [emerg] host not found in upstream "cp-1.example.test:6443"'
      - No address associated with hostname
      - 'Could not find the requested service systemd-resolved: host'
      - component: kubelet
        line: '"Could not open resolv conf file."'

  - id: resolver-check-failed
    kind: hint
    category: dns
    components: [task]
    tasks: {table: resolver_check_failed}
    pattern:
      - 'Assertion failed|non-zero return code'
    priority: -25
    summary: The resolver settings of {host} are missing or unusable.
    next_steps:
      - Give {host} one to three nameservers in /etc/resolv.conf.
      - Or set both `nameservers` and `upstream_dns_servers`. The second alone passes the check, and leaves the node without a nameserver.
    reference: kubespray roles/kubernetes/preinstall/tasks/0040-verify-settings.yml
    matches:
      - task: 'kubernetes/preinstall : Stop if /etc/resolv.conf has no configured nameservers'
        line: 'Assertion failed'
