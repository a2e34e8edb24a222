format_version: 1
signatures:
  - id: control-plane-unknown-flag
    kind: cause
    category: control-plane-config
    components: [kube-apiserver, kube-controller-manager, kube-scheduler]
    pattern:
      - 'unknown (?:shorthand )?flag: ''?(?P<flag>[\w-]+)'
      - 'unrecognized feature[- ](?P<gate>gate): (?P<flag>\w+)'
      - 'cannot set feature (?P<gate>gate) (?P<flag>\w+) to'
      - 'invalid argument "[^"]*" for "(?P<flag>[^"]+)" flag'
      - 'admission-(?P<plugin>plugins|control) plugin "(?P<flag>[^"]+)" is unknown'
    formerly: [control-plane-flag-is-gone]
    values: [variable]
    summary: '{component} on {host} cannot start, because it does not accept {flag}.'
    next_steps:
      - step: Correct `{flag_variable}`, from which kubespray writes {flag}, or that flag in `kube_kubeadm_*_extra_args` if you set it there.
        when: {flag_variable: known, plugin: unknown}
      - step: Remove or correct {flag} in `{variable|kube_kubeadm_apiserver_extra_args}`.
        when: {component: kube-apiserver, flag_variable: unknown, gate: unknown, plugin: unknown}
      - step: Remove the admission plugin {flag} from `kube_apiserver_enable_admission_plugins` or `kube_kubeadm_apiserver_extra_args`.
        when: {plugin: known}
      - step: Remove the feature gate {flag} from `kube_feature_gates`, `kube_apiserver_feature_gates` or `{variable|kube_kubeadm_apiserver_extra_args}`.
        when: {component: kube-apiserver, flag_variable: unknown, gate: known}
      - step: Remove or correct {flag} in `kube_kubeadm_controller_extra_args`.
        when: {component: kube-controller-manager, flag_variable: unknown, gate: unknown}
      - step: Remove the feature gate {flag} from `kube_feature_gates`, `kube_controller_feature_gates` or `kube_kubeadm_controller_extra_args`.
        when: {component: kube-controller-manager, flag_variable: unknown, gate: known}
      - step: Remove or correct {flag} in `kube_kubeadm_scheduler_extra_args`.
        when: {component: kube-scheduler, flag_variable: unknown, gate: unknown}
      - step: Remove the feature gate {flag} from `kube_feature_gates`, `kube_scheduler_feature_gates` or `kube_kubeadm_scheduler_extra_args`.
        when: {component: kube-scheduler, flag_variable: unknown, gate: known}
      - step: 'In a cluster that has worked, also fix the file in /etc/kubernetes/manifests on {host} by hand: `cluster.yml` does not write it again, and `upgrade-cluster.yml` needs a working API.'
        when: {control_plane_is: installed}
    configured_by: 'kubeadm-config\.yaml|manifests/kube-'
    reference: kube-apiserver 1.34
    matches:
      - 'Error: unknown flag: --address'
      - admission-control plugin "Initializers" is unknown
      - '"command failed" err="enable-admission-plugins plugin \"PodSecurityPolicy\" is unknown"'
      - 'Error: invalid argument "abc" for "--secure-port" flag: strconv.ParseInt: parsing "abc": invalid syntax'
      - '"command failed" err="unrecognized feature gate: TTLAfterFinished"'
      - '"command failed" err="cannot set feature gate SidecarContainers to false, feature is locked to true"'

  - id: admission-config
    kind: cause
    category: control-plane-config
    components: [kube-apiserver]
    pattern:
      - 'failed to (?:apply|initialize) admission[^\n]{0,160}'
      - '(?:couldn''t|could not) init admission plugin'
      - 'unknown admission plugin'
      - 'failed to read plugin config'
      - 'in enable-admission-plugins and disable-admission-plugins overlapped'
    summary: kube-apiserver on {host} rejects a setting in its admission configuration.
    next_steps:
      - step: Check `kube_apiserver_enable_admission_plugins`, and the files in /etc/kubernetes/admission-controls.
        search: true
    configured_by: 'admission-controls|kubeadm-config\.yaml'
    reference: kube-apiserver 1.20 and 1.34
    matches:
      - 'failed to apply admission: couldn''t init admission plugin "PodSecurity": Object ''Kind'' is missing'
      - 'unknown admission plugin: Initializers'
      - 'failed to read plugin config: unable to read admission control configuration'
      - '[NodeRestriction] in enable-admission-plugins and disable-admission-plugins overlapped'

  - id: api-server-file-invalid
    kind: cause
    category: control-plane-config
    components: [kube-apiserver]
    pattern:
      - 'loading audit policy file'
      - 'error while parsing (?:encryption provider configuration )?file'
      - 'error opening encryption provider configuration'
      - '(?:invalid|failed to load) (?:authentication|authorization) config'
      - 'unknown authorization mode'
      - 'authorization-mode "[^"]+" is not a valid mode'
      - 'service-account-(?:issuer|signing-key-file) (?:is a required flag|and --service-account-issuer are required)'
      - 'specified --service-cluster-ip-range is too large'
      - 'service IP family "[^"]+" must match public address family'
      - 'Cipher suite \S+ not supported or doesn''t exist'
      - 'ensureLogFile.{0,300}(?:denied|no such file|read-only)'
      - '--service-cluster-ip-range\S* must'
      - 'oidc-issuer-url and oidc-client-id (?:should|must) be specified together'
      - 'authorization-mode \w+''s authorization (?:policy|config) file not passed'
      - 'cannot specify --authorization-[\w-]+ without mode'
      - '--authorization-config can not be specified when'
      - '--etcd-servers must be specified'
      - 'error reading encryption provider configuration'
      - 'initializing audit webhook'
      - 'invalid port value \d+: only zero is allowed'
      - 'does not take any arguments, got'
    unless: 'initializing plugin|Unable to authenticate the request'
    summary: kube-apiserver on {host} rejects an option, or a file that an option names{because|}.
    next_steps:
      - 'Fix what the message names (audit policy, encryption, authentication or authorization); a file must also be mounted, through `apiserver_extra_volumes`. Keep every encryption key: the secrets written with it cannot be read without it.'
    configured_by: 'kubeadm-config\.yaml|audit-policy|secrets_encryption|auth\w*-config'
    reference: kube-apiserver 1.20 and 1.34
    matches:
      - '"command failed" err="loading audit policy file: failed to read file path \"/etc/kubernetes/audit.yaml\""'
      - 'error while parsing file: yaml: line 4: mapping values are not allowed in this context'
      - error opening encryption provider configuration file "/etc/kubernetes/ssl/secrets_encryption.yaml"
      - 'error reading encryption provider configuration file "/etc/kubernetes/ssl/secrets_encryption.yaml": is a directory'
      - 'invalid authorization config: unknown authorization mode Nope specified'
      - '"command failed" err="[--etcd-servers must be specified, oidc-issuer-url and oidc-client-id must be specified together when any oidc-* flags are set, service-account-issuer is a required flag]"'
      - '"command failed" err="[authorization-mode \"Nope\" is not a valid mode, authorization-mode ABAC''s authorization policy file not passed, cannot specify --authorization-webhook-config-file without mode Webhook]"'
      - --authorization-config can not be specified when --authorization-mode or --authorization-webhook-* flags are defined
      - specified --service-cluster-ip-range is too large; for 32-bit addresses, the mask must be >= 12
      - --service-cluster-ip-range must not contain more than two entries
      - service IP family "2001:db8::/112" must match public address family "192.0.2.10"
      - Cipher suite TLS_NOPE not supported or doesn't exist
      - 'ensureLogFile: open /var/log/audit/kube-apiserver-audit.log: no such file or directory'
      - 'initializing audit webhook: stat /etc/kubernetes/audit-webhook.yaml: no such file or directory'
      - 'invalid port value 8080: only zero is allowed'
      - 'Error: "kube-apiserver" does not take any arguments, got ["stray"]'
    rejects:
      - '"Unable to authenticate the request" err="oidc: verify token: token is invalid"'

  - id: kubeadm-config-invalid
    kind: hint
    category: control-plane-config
    components: [task]
    pattern:
      - 'error unmarshaling (?:JSON|configuration).{0,300}(?:Configuration|kubeadm)'
      - 'cannot unmarshal \w+ into Go struct field \w*(?:Configuration|APIServer|ControlPlaneComponent)'
      - '(?:apiServer|controlPlaneEndpoint|certSANs|featureGates|etcd\.\w+)[\w.]*: (?:Invalid|Required) value'
      - 'invalid configuration(?: for GroupVersionKind|: )'
      - 'unrecognized feature-gate key'
      - 'no InitConfiguration or ClusterConfiguration kind was found'
      - 'could not (?:interpret GroupVersionKind|read patch file|list patch files|apply patches)'
      - 'failed to patch static Pod manifest'
      - 'Invalid value: .{0,300}(?:altname is not a valid|must be a valid IP address or a valid RFC)'
      - 'hostport \S+: host ''[^'']*'' must be a valid IP address'
      - 'v1(?:alpha|beta)\d\.\w+Configuration\.\w+: '
    unless: 'no configuration has been provided'
    priority: -12
    summary: kubeadm rejects its configuration{because|}.
    next_steps:
      - step: Fix the variable behind the field that the message names.
        search: true
      - 'Kubespray validates the file before it puts it in place, so /etc/kubernetes/kubeadm-config.yaml may be missing or old; `kubeadm_config_validate_enabled: false` lets it be written. A join reads kubeadm-client.conf or kubeadm-controlplane.yaml.'
    configured_by: 'kubeadm-config\.yaml'
    reference: kubeadm 1.20 and 1.34
    matches:
      - 'apiServer.certSANs: Invalid value: "lb_1": altname is not a valid IP address'
      - 'v1beta1.ClusterConfiguration.APIServer: v1beta1.APIServer.CertSANs: []string: decode slice: expect [ or n'
      - 'json: cannot unmarshal array into Go struct field ClusterConfiguration.apiServer of type v1beta4.APIServer'
      - 'invalid configuration for GroupVersionKind /, Kind=: kind and apiVersion is mandatory information that must be specified'
      - 'unrecognized feature-gate key: CoreDNS'
      - 'featureGates: Invalid value: {"CoreDNS":true}: CoreDNS is not a valid feature name.'
      - no InitConfiguration or ClusterConfiguration kind was found in the YAML file
      - 'could not interpret GroupVersionKind; unmarshal error: error converting YAML to JSON: yaml: line 4: mapping values are not allowed in this context'
      - failed to patch static Pod manifest file for "kube-apiserver"
      - 'hostport lb_1:6443: host ''lb_1'' must be a valid IP address or a valid RFC-1123 DNS subdomain'
      - 'error unmarshaling JSON: while decoding JSON: json: cannot unmarshal string into Go struct field ClusterConfiguration.apiServer of type v1beta4.APIServer'

  - id: kubeadm-field-unknown
    kind: hint
    category: control-plane-config
    components: [task]
    pattern: 'kubeadm\.k8s\.io.{0,300}unknown field "(?P<field>[^"]{1,160})"'
    priority: -9
    summary: kubeadm does not know the field {field} of its configuration. It is misspelt, or belongs to another version of kubeadm.
    next_steps:
      - Look for its last word in your inventory and in local edits of kubespray's templates. If you did not write it, use a `kube_version` that this kubespray release was made for.
    configured_by: 'kubeadm-config\.yaml'
    reference: kubeadm 1.20 and 1.34
    matches:
      - 'error unmarshaling configuration schema.GroupVersionKind{Group:"kubeadm.k8s.io", Version:"v1beta2", Kind:"ClusterConfiguration"}: error unmarshaling JSON: while decoding JSON: json: unknown field "timeout"'
      - 'error unmarshaling configuration schema.GroupVersionKind{Group:"kubeadm.k8s.io", Version:"v1beta4", Kind:"ClusterConfiguration"}: strict decoding error: unknown field "apiServer.extraArg"'

  - id: no-control-plane-endpoint
    kind: cause
    category: control-plane-config
    components: [task]
    pattern: 'unable to add a new control plane instance (?:to )?a cluster that doesn''t have a stable controlPlaneEndpoint'
    summary: The cluster was made without a controlPlaneEndpoint, so {host} cannot join its control plane.
    next_steps:
      - On the first control plane node, add `controlPlaneEndpoint` with `sudo kubectl -n kube-system edit configmap kubeadm-config`, using an address that the API server's certificate names, and join again.
    reference: kubeadm 1.34
    matches:
      - unable to add a new control plane instance to a cluster that doesn't have a stable controlPlaneEndpoint address

  - id: static-pod-manifest-invalid
    kind: cause
    category: control-plane-config
    components: [kubelet]
    pattern: '(?:Could not|Can''t) process manifest file.{0,300}kube-(?:apiserver|controller-manager|scheduler)'
    summary: A control plane manifest on {host} is not a valid pod.
    next_steps:
      - Fix the file in /etc/kubernetes/manifests, and the `kubeadm_patches` or extra volumes behind it.
    configured_by: 'manifests/kube-|patches/'
    reference: kubernetes 1.20 pkg/kubelet/config/file.go
    matches:
      - file.go:187] "Could not process manifest file" err="couldn't parse as pod" path="/etc/kubernetes/manifests/kube-apiserver.yaml"

  - id: control-plane-start-error
    kind: hint
    category: control-plane-config
    components: [kube-apiserver, kube-controller-manager, kube-scheduler]
    pattern:
      - '"command failed" err=[^\n]{0,160}'
      - '^Error: [^\n]{1,160}'
      - 'unknown flag'
      - 'failed to (?:apply|initialize) admission'
      - 'unable to transform key.{0,300}(?:no matching prefix|invalid padding)'
    unless: 'deadline exceeded|connection refused|i/o timeout|leader ?election|timed out'
    priority: -26
    summary: '{component} on {host} exits while it reads its options.'
    next_steps:
      - Compare the message with its manifest in /etc/kubernetes/manifests and your `kube_kubeadm_*_extra_args`.
    configured_by: 'kubeadm-config\.yaml|manifests/kube-'
    reference: kube-apiserver
    matches:
      - 'failed to list *core.Secret: unable to transform key "/registry/secrets/a": no matching prefix found'
      - run.go:72] "command failed" err="unknown tls version \"VersionTLS14\""
      - 'Error: unknown flag: --insecure-port'
      - 'failed to initialize admission: unknown admission plugin: Initializers'

  - id: etcd-endpoint-wrong
    kind: hint
    category: control-plane-config
    components: [kube-apiserver]
    pattern: 'addrConn\.createTransport failed to connect.{0,600}dial tcp [\d.]+:(?!2379|238[13]|400[12]|443)(?P<port>\d+): connect: connection refused'
    repeats: 3
    priority: -21
    summary: kube-apiserver on {host} looks for etcd on port {port}, where nothing listens.
    next_steps:
      - step: Compare --etcd-servers in its manifest with ETCD_LISTEN_CLIENT_URLS in /etc/etcd.env on {etcd_host}.
        when: {etcd_runs_as: service}
      - step: Where kubeadm runs etcd, compare --etcd-servers in its manifest with /etc/kubernetes/manifests/etcd.yaml on {host}.
        when: {etcd_runs_as: pod}
    configured_by: 'kubeadm-config\.yaml|manifests/kube-apiserver'
    reference: kube-apiserver
    matches:
      - 'grpc: addrConn.createTransport failed to connect to {Addr: "192.0.2.11:2399"}. Err: connection error: desc = "transport: Error while dialing: dial tcp 192.0.2.11:2399: connect: connection refused"'

  - id: static-pod-volume
    kind: hint
    category: control-plane-config
    components: [kubelet]
    pattern: 'hostPath type check failed.{0,300}(?:kube-(?:apiserver|controller-manager|scheduler)|is not a (?:file|directory))'
    unless: 'cni|calico|cilium|flannel|kube-vip'
    priority: -19
    summary: A host path that a pod on {host} mounts is missing or of the wrong type.
    next_steps:
      - Create the path, or fix `apiserver_extra_volumes`, `controller_manager_extra_volumes` or `scheduler_extra_volumes`.
    reference: kubelet
    matches:
      - 'MountVolume.SetUp failed for volume "audit" : hostPath type check failed: /etc/audit.yaml is not a file'

  - id: kubeadm-config-not-validated
    kind: hint
    category: control-plane-config
    components: [task]
    tasks: {table: kubeadm_config_not_validated}
    pattern:
      - 'failed to validate'
    priority: -50
    summary: kubeadm rejects the configuration that kubespray wrote for it.
    next_steps:
      - step: Fix the variable behind the field that the task's stderr names.
        search: true
    reference: kubespray roles/kubernetes/control-plane/tasks/kubeadm-setup.yml
    matches:
      - task: 'kubernetes/control-plane : Kubeadm | Create kubeadm config'
        line: 'failed to validate'

  - id: mirror-pod-not-admitted
    kind: hint
    category: control-plane-config
    components: [kubelet]
    pattern: 'Failed creating a mirror pod.{0,300}(?:PodSecurity|admission webhook|ValidatingAdmissionPolicy|exceeded quota)'
    transient: true
    priority: -10
    summary: An admission policy refuses the static pods of {host}, so kubeadm cannot see them in the API.
    next_steps:
      - Exempt kube-system, or the group system:nodes, from the policy that the message names.
    reference: kubernetes pkg/kubelet/kubelet.go
    matches:
      - '"Failed creating a mirror pod for" err="pods \"etcd-cp\" is forbidden: violates PodSecurity \"baseline:latest\": host namespaces"'

  - id: kubeadm-flags-beside-config
    kind: hint
    category: control-plane-config
    components: [task]
    pattern: 'can not mix ''--config'' with arguments'
    summary: This kubeadm does not accept those flags together with --config.
    next_steps:
      - Move the settings into the configuration file. Under kubespray, use a release that supports this `kube_version`.
    reference: kubeadm
    matches:
      - can not mix '--config' with arguments [pod-network-cidr]

  - id: file-not-mounted
    kind: cause
    category: control-plane-config
    priority: 40
    formerly: [file-outside-pod, file-would-not-be-mounted]
    summary: '{component} on {host} cannot read {path}, which {flag|one of its flags} names, because no volume of its pod covers it.'
    next_steps:
      - Put the file on each control plane node, and mount its directory with `{volumes}`.
      - Or put it under /etc/kubernetes/ssl, which the pod has already, and correct its path.

  - id: file-not-on-node
    kind: cause
    category: control-plane-config
    priority: 40
    summary: '{component} on {host} cannot read {path}, which {flag} names, because the node has no such file.'
    next_steps:
      - Correct the path, or put the file on each control plane node. Outside /etc/kubernetes/ssl, its directory must also be in `{volumes}`.
