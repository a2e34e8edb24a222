format_version: 1
known_issues:
  - id: kube-vip-has-no-rights-yet
    category: load-balancer
    pattern: '"plndr-cp-lock" is forbidden: User "kubernetes-admin"'
    summary: From Kubernetes 1.29 admin.conf has no rights until kubeadm init ends, so kube-vip never raises the address that kubeadm waits on.
    workaround: While kubeadm waits, change the hostPath in /etc/kubernetes/manifests/kube-vip.yml on the first control plane node from admin.conf to super-admin.conf. Change it back once the cluster is up.
    fixed_in: [2.25.1, 2.26.0]
    url: https://github.com/kubernetes-sigs/kubespray/commit/e43e08c7d1ea
    matches:
      - component: kube-vip
        line: 'error retrieving resource lock kube-system/plndr-cp-lock: leases.coordination.k8s.io "plndr-cp-lock" is forbidden: User "kubernetes-admin" cannot get resource "leases"'

  - id: kube-vip-init-times-out
    category: load-balancer
    certainty: possible
    tasks: 'Initialize first master'
    pattern: 'couldn''t initialize a Kubernetes cluster|lb-apiserver\.kubernetes\.local'
    summary: With `kube_vip_enabled` and Kubernetes 1.29 or later, kube-vip may not use admin.conf yet, and never raises the address that kubeadm waits on.
    workaround: Make the hostPath in /etc/kubernetes/manifests/kube-vip.yml on the first control plane node super-admin.conf until the cluster is up.
    introduced: 2.24.0
    fixed_in: [2.25.1, 2.26.0]
    url: https://github.com/kubernetes-sigs/kubespray/commit/e43e08c7d1ea
    matches:
      - task: 'kubernetes/control-plane : Kubeadm | Initialize first master'
        line: 'error execution phase wait-control-plane: couldn''t initialize a Kubernetes cluster'

  - id: balancer-name-no-longer-in-hosts
    certainty: likely
    priority: 52
    pattern: 'lookup lb-apiserver\.kubernetes\.local\b.{0,80}(?:no such host|server misbehaving)'
    summary: From 2.29 kubespray does not write /etc/hosts, so its default name for the API's balancer, lb-apiserver.kubernetes.local, resolves nowhere.
    workaround: For a new cluster, set `apiserver_loadbalancer_domain_name` to the balancer's address or to a name in your DNS. In a cluster in use, add the old name to /etc/hosts on every node.
    introduced: 2.29.0
    fixed_in: 2.30.0
    url: https://github.com/kubernetes-sigs/kubespray/commit/6b5cc5bdfbd2
    matches:
      - task: 'kubernetes/kubeadm : Join to cluster if needed'
        line: 'Get "https://lb-apiserver.kubernetes.local:6443/api": dial tcp: lookup lb-apiserver.kubernetes.local on 127.0.0.53:53: no such host'

  - id: balancer-name-undefined
    tasks: 'aggregate all SANs'
    without_task: possible
    pattern: 'Mandatory variable has not been overridden|''(?:apiserver_loadbalancer_domain_name|loadbalancer_apiserver)'' is undefined'
    summary: With neither a local nor an outer balancer, `apiserver_loadbalancer_domain_name` has no value, and kubespray still puts it into the certificate.
    workaround: 'Set `apiserver_loadbalancer_domain_name: localhost`, which then serves only as a name in the certificate.'
    introduced: 2.30.0
    fixed_in: 2.31.0
    url: https://github.com/kubernetes-sigs/kubespray/commit/8af9f37b2842
    matches:
      - task: 'kubernetes/control-plane : Kubeadm | aggregate all SANs'
        line: 'The task includes an option with an undefined variable.. Mandatory variable has not been overridden'

  - id: pod-security-file-empty
    category: control-plane-config
    pattern: 'init admission plugin "PodSecurity".{0,200}(?:Kind'' is missing|apiVersion'' is missing)'
    summary: Unless `kube_pod_security_use_default` is true, kubespray writes an empty configuration for PodSecurity, which kube-apiserver refuses.
    workaround: 'Take PodSecurity out of `kube_apiserver_enable_admission_plugins`, since it is on anyway. Or set `kube_pod_security_use_default: true`, which enforces the baseline level in the cluster.'
    fixed_in: [2.26.1, 2.28.1, 2.29.0]
    url: https://github.com/kubernetes-sigs/kubespray/commit/e2046749ac08
    matches:
      - component: kube-apiserver
        line: 'failed to apply admission: couldn''t init admission plugin "PodSecurity": Object ''Kind'' is missing in '''''

  - id: san-check-newer-openssl
    certainty: likely
    tasks: 'Check apiserver\.crt SAN (?:IPs|hosts)'
    pattern: 'does NOT match certificate|non-zero return code'
    summary: Newer OpenSSL exits with 1 for a name that the certificate lacks, and kubespray takes that for a failure instead of renewing the certificate.
    workaround: 'Give both "Check apiserver.crt SAN" tasks in roles/kubernetes/control-plane/tasks/kubeadm-setup.yml `failed_when: false`, and run again.'
    fixed_in: 2.27.0
    url: https://github.com/kubernetes-sigs/kubespray/commit/d54cfba6c2ed
    matches:
      - task: 'kubernetes/control-plane : Kubeadm | Check apiserver.crt SAN hosts'
        line: 'Hostname cp4 does NOT match certificate'

  - id: certificate-names-unquoted
    pattern: 'cannot unmarshal (?:number|object) into Go struct field \S{0,60}certSANs'
    summary: kubespray writes the certificate's names without quotes, so a host name of digits alone, or an IPv6 address that ends in ::, is no string.
    workaround: Put quotes around {{ san }} in roles/kubernetes/control-plane/templates/kubeadm-config.*.j2, or give the hosts names with a letter in them.
    fixed_in: 2.29.0
    url: https://github.com/kubernetes-sigs/kubespray/commit/ce26f17e9eca
    matches:
      - task: 'kubernetes/control-plane : Kubeadm | Initialize first master'
        line: 'json: cannot unmarshal number into Go struct field APIServer.apiServer.certSANs of type string'

  - id: discovery-file-validated-too-early
    pattern: 'cluster-info-discovery-kubeconfig\.yaml"?: not a valid HTTPS URL or a file on disk'
    summary: With `remove_anonymous_access` or `kubeadm_use_file_discovery`, kubespray validates the join configuration while the file that it names is not on {host}.
    workaround: 'Copy /etc/kubernetes/cluster-info-discovery-kubeconfig.yaml to {host} from a node that has it. From 2.28 you can set `kubeadm_config_validate_enabled: false` instead.'
    introduced: 2.27.0
    fixed_in: 2.29.0
    url: https://github.com/kubernetes-sigs/kubespray/commit/ac0b0e7d6e0a
    matches:
      - task: 'kubernetes/kubeadm : Create kubeadm client config'
        line: 'discovery.file.kubeConfigPath: Invalid value: "/etc/kubernetes/cluster-info-discovery-kubeconfig.yaml": not a valid HTTPS URL or a file on disk'

  - id: ignore-all-beside-one-check
    pattern: 'don''t specify individual checks if ''all'' is used'
    summary: kubespray adds a check of its own to `kubeadm_ignore_preflight_errors`, and kubeadm refuses any beside all.
    workaround: List the checks to ignore by name in `kubeadm_ignore_preflight_errors`, instead of all.
    introduced: 2.27.0
    fixed_in: 2.29.0
    url: https://github.com/kubernetes-sigs/kubespray/commit/fbf957ab5df7
    settings: {kubeadm_ignore_preflight_errors: '\W*all\W*'}
    matches:
      - task: 'kubernetes/kubeadm : Join to cluster if needed'
        line: 'ignore-preflight-errors: Invalid value: "all,diravailable--etc-kubernetes-manifests": don''t specify individual checks if ''all'' is used'

  - id: ready-wait-without-network-plugin
    category: cni
    certainty: likely
    tasks: 'Wait for new control plane nodes to be Ready'
    pattern: 'NetworkPluginNotReady|cni plugin not initialized'
    summary: On a second run kubespray waits for the control plane nodes to be Ready, which they cannot be before a network plugin is installed.
    workaround: See whether the network plugin's pods are missing or failing, with `kubectl -n kube-system get pods -o wide`. The pod network must be up before you run again.
    introduced: 2.30.0
    fixed_in: 2.32.0
    url: https://github.com/kubernetes-sigs/kubespray/commit/7c8f928405c6
    matches:
      - task: 'kubernetes/control-plane : Wait for new control plane nodes to be Ready'
        line: '"message": "container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady",'

  - id: certificate-key-of-another-node
    certainty: possible
    tasks: 'Joining control plane node|Create kubeadm ControlPlane config'
    without_task: possible
    pattern: 'cipher: message authentication failed|''kubeadm_certificate_key'' is undefined'
    summary: kubespray reads the key of the uploaded certificates from the inventory's first control plane host, while the one that kubectl lists first uploads them.
    workaround: Put the node that `kubectl get nodes` lists first among the control plane at the top of kube_control_plane, and new nodes last.
    fixed_in: 2.28.0
    url: https://github.com/kubernetes-sigs/kubespray/commit/5ca23e3bfead
    matches:
      - task: 'kubernetes/control-plane : Joining control plane node to the cluster.'
        line: 'error downloading certs: error decoding secret data with provided key: cipher: message authentication failed'

  - id: first-control-plane-by-node-name
    certainty: likely
    tasks: 'kubernetes/control-plane'
    without_task: possible
    pattern: 'hostvars\[.(?P<name>[\w.-]+).\]"? is undefined'
    summary: kubespray takes the Kubernetes node {name} for an inventory host, and the inventory has no host of that name.
    workaround: Name the control plane hosts in the inventory as `kubectl get nodes` does, or pass `-e first_kube_control_plane=HOST` with the inventory's name of one that has joined.
    fixed_in: 2.30.0
    url: https://github.com/kubernetes-sigs/kubespray/commit/5789dc839c83
    matches:
      - task: 'kubernetes/control-plane : Parse certificate key if not set'
        line: 'error while evaluating conditional: "hostvars[''cp1.example.test'']" is undefined'

  - id: joined-nodes-delegated-to-item
    certainty: likely
    tasks: 'Set fact joined_control_planes'
    pattern: 'is undefined'
    summary: kubespray delegates this task to a host called "item", for which a variable in your connection settings has no value.
    workaround: In roles/kubernetes/control-plane/tasks/define-first-kube-control.yml, put item in double braces and quotes after delegate_to.
    fixed_in: 2.25.0
    url: https://github.com/kubernetes-sigs/kubespray/commit/929c818b631c
    matches:
      - task: 'kubernetes/control-plane : Set fact joined_control_planes'
        line: '''node_address'' is undefined'

  - id: identity-mode-undefined
    pattern: '''cilium_identity_allocation_mode'' is undefined'
    summary: The role that joins nodes reads `cilium_identity_allocation_mode`, whose default only the role of Cilium has.
    workaround: 'Set `cilium_identity_allocation_mode: crd`, which is that default, in group_vars/k8s_cluster.'
    introduced: 2.29.0
    fixed_in: 2.31.0
    url: https://github.com/kubernetes-sigs/kubespray/commit/341da0e8cb8c
    matches:
      - task: 'kubernetes/kubeadm : Extract etcd certs from control plane if using etcd kubeadm mode'
        line: 'error while evaluating conditional: ''cilium_identity_allocation_mode'' is undefined'

  - id: v1beta4-timeout-field
    certainty: likely
    pattern: 'unknown field "(?:apiServer\.)?timeoutForControlPlane"'
    unless: '^W\d{4}'
    summary: kubespray writes timeoutForControlPlane into kubeadm's v1beta4 configuration, which has no such field.
    workaround: Delete that line from roles/kubernetes/control-plane/templates/kubeadm-config.v1beta4.yaml.j2.
    introduced: 2.27.0
    fixed_in: 2.27.0
    url: https://github.com/kubernetes-sigs/kubespray/commit/1a4567ac29fd
    matches:
      - task: 'kubernetes/control-plane : Kubeadm | Create kubeadm config'
        line: 'error unmarshaling configuration: strict decoding error: unknown field "apiServer.timeoutForControlPlane"'

  - id: kubeadm-api-version-undefined
    pattern: '''kubeadmConfig_api_version'' is undefined'
    summary: kubespray builds a template's name from a variable that it no longer sets.
    workaround: In roles/kubernetes/kubeadm/tasks/kubeadm_etcd_node.yml, make the template's src kubeadm-client.conf.j2.
    introduced: 2.27.0
    fixed_in: 2.27.0
    url: https://github.com/kubernetes-sigs/kubespray/commit/9f88f19e31fe
    matches:
      - task: 'kubernetes/kubeadm : Create kubeadm cert controlplane config'
        line: '''kubeadmConfig_api_version'' is undefined'

  - id: authorization-cleanup-loop
    tasks: 'Cleanup unused AuthorizationConfiguration'
    pattern: '''item'' is undefined'
    summary: The loop of this task is indented as an argument of its module.
    workaround: In roles/kubernetes/control-plane/tasks/main.yml, move the task's loop line two spaces to the left.
    introduced: 2.28.0
    fixed_in: 2.28.0
    url: https://github.com/kubernetes-sigs/kubespray/commit/76707073c4fa
    matches:
      - task: 'kubernetes/control-plane : Cleanup unused AuthorizationConfiguration file versions'
        line: 'The task includes an option with an undefined variable. The error was: ''item'' is undefined'

  - id: anonymous-flag-beside-file
    pattern: '--anonymous-auth flag cannot be set'
    summary: kubespray always passes --anonymous-auth, which kube-apiserver refuses when its authentication file configures anonymous access too.
    workaround: Take the section anonymous out of the authentication file.
    fixed_in: 2.29.0
    url: https://github.com/kubernetes-sigs/kubespray/commit/5b1334102b68
    matches:
      - component: kube-apiserver
        line: 'anonymous: Forbidden: --anonymous-auth flag cannot be set when anonymous field is configured in authentication configuration file'

  - id: haproxy-ipv6-semicolon
    pattern: 'haproxy\.cfg.{0,200}\d{2,5};'
    components: [haproxy, load-balancer]
    summary: With IPv6, kubespray ends a bind line of the local HAProxy with a semicolon, and HAProxy does not start.
    workaround: 'Set `loadbalancer_apiserver_type: nginx`, or delete the semicolon from roles/kubernetes/node/templates/loadbalancer/haproxy.cfg.j2.'
    fixed_in: 2.30.0
    url: https://github.com/kubernetes-sigs/kubespray/commit/82c4c0afdf7a
    settings: {loadbalancer_apiserver_type: haproxy, loadbalancer_apiserver_localhost: 'true', ipv6_stack: 'true'}
    matches:
      - component: haproxy
        line: 'config : parsing [/usr/local/etc/haproxy/haproxy.cfg:31] : ''bind'' : invalid character '';'' in port number ''6443;'''

  - id: no-proxy-split-into-characters
    category: proxy
    certainty: possible
    pattern: 'proxyconnect tcp|uses proxy "|Tunnel connection failed'
    summary: The no_proxy that kubespray builds comes out as a list of single characters, so traffic between nodes goes to the proxy.
    workaround: 'Set `no_proxy` yourself, as one string with commas: every node''s address and name, the service and pod subnets, localhost and .svc.'
    introduced: 2.29.0
    fixed_in: 2.31.0
    url: https://github.com/kubernetes-sigs/kubespray/commit/03d17fea9275
    matches:
      - task: 'kubernetes/kubeadm : Join to cluster if needed'
        line: 'Get "https://10.0.0.1:6443/api": proxyconnect tcp: dial tcp 10.0.0.200:3128: i/o timeout'

  - id: kube-vip-manifest-lines-joined
    certainty: likely
    pattern: 'kube-vip\.yml.{0,120}mapping values are not allowed'
    summary: kubespray's manifest of kube-vip has the name and the value of vip_subnet on one line, so the kubelet cannot start it.
    workaround: 'Set `kube_vip_cidr: null`, and run again.'
    introduced: 2.30.0
    fixed_in: 2.30.0
    url: https://github.com/kubernetes-sigs/kubespray/commit/17c72367bcad
    matches:
      - component: kubelet
        line: '"Could not process manifest file" err="/etc/kubernetes/manifests/kube-vip.yml: couldn''t parse as pod(yaml: line 23: mapping values are not allowed in this context)"'

  - id: kube-vip-image-lacks-iptables
    pattern: 'could not add iptables rules for masquerade.{0,200}executable file not\s+found'
    summary: 'With `kube_vip_lb_fwdmethod: masquerade`, kube-vip needs its image with iptables, and kubespray uses the plain one.'
    workaround: 'Set `kube_vip_image_repo: ghcr.io/kube-vip/kube-vip-iptables`.'
    introduced: 2.24.0
    fixed_in: 2.28.0
    url: https://github.com/kubernetes-sigs/kubespray/commit/1da9f0dec44c
    matches:
      - component: kube-vip
        line: 'could not add iptables rules for masquerade: could not get iptables version: exec: "iptables": executable file not found in $PATH'
