format_version: 1
signatures:
  - id: kubeadm-version-range
    kind: cause
    category: version-skew
    components: [task]
    pattern:
      - 'this version of kubeadm only supports deploying clusters with the control plane version[^\n]{0,80}'
      - 'Specified version to (?:up|down)grade to "[^"]+" is (?:too high|too low|at least one minor release higher|higher than the kubeadm version|equal to or lower than the minimum)'
      - '\[ERROR Kube(?:let|rnetes)Version\]: (?:the kubelet version is higher|Kubelet version|Kubernetes version is greater)'
      - 'Kubeadm version \S+ can only be used to upgrade to Kubernetes version'
    summary: The versions of kubeadm, the kubelet and the cluster are too far apart.
    next_steps:
      - Compare `sudo kubeadm version` on {host} with `sudo kubectl version` on {control_plane}, and move one minor version at a time, through `kube_version` and each kubespray release in turn.
    reference: kubeadm app/util/config/common.go, app/phases/upgrade/policy.go and preflight
    matches:
      - 'this version of kubeadm only supports deploying clusters with the control plane version >= 1.30.0. Current version: v1.29.4'
      - '- Specified version to upgrade to "v1.31.0" is too high; kubeadm can upgrade only 1 minor version at a time'
      - '[ERROR KubeletVersion]: the kubelet version is higher than the control plane version.'
      - Kubeadm version v1.34.3 can only be used to upgrade to Kubernetes version 1.34

  - id: etcd-too-old
    kind: cause
    category: version-skew
    pattern: 'this version of kubeadm only supports external etcd version >= (?P<needed>\d+\.\d+\.\d+)(?:\S* Current version: (?P<found>[\d.]*\d))?'
    unless: '\[WARNING'
    summary: kubeadm needs etcd {needed} or later, and the cluster has {found|an older one}.
    next_steps:
      - Set `etcd_version` to {needed} or later.
      - step: In a cluster in use, first save its data on {etcd_host} with `{etcdctl} snapshot save {etcd_backup}`, and go up one minor version at a time.
        when: {cluster_is: in use}
    reference: kubernetes 1.20 cmd/kubeadm/app/preflight/checks.go
    matches:
      - '[ERROR ExternalEtcdVersion]: this version of kubeadm only supports external etcd version >= 3.5.21-0. Current version: 3.4.3'
    rejects:
      - '[WARNING ExternalEtcdVersion]: this version of kubeadm only supports external etcd version >= 3.5.21-0. Current version: 3.4.3'

  - id: etcd-version
    kind: cause
    category: version-skew
    pattern:
      - 'cluster cannot be downgraded'
      - 'invalid downgrade; server version is lower than'
      - 'the running cluster version\(\S+\) is (?:higher|lower) than'
      - 'incompatible with current running cluster'
    summary: The version of etcd does not fit the other members or the existing data.
    next_steps:
      - 'Set `etcd_version` back to the version that the cluster last ran, which the message or etcd''s earlier log gives. Keep the data directory: that version can read it.'
      - From there, go up one minor version at a time.
    reference: etcd 3.3 to 3.6, server/etcdserver
    matches:
      - 'cluster cannot be downgraded (current version: 3.4.3 is lower than determined cluster version: 3.5)'
      - invalid downgrade; server version is lower than determined cluster version
      - the running cluster version(3.6.0) is higher than the maximum cluster version(3.5.0) supported
      - incompatible with current running cluster

  - id: etcd-v2-data
    kind: cause
    category: version-skew
    pattern: 'detected disallowed (?:custom content in v2store|v2 WAL)'
    summary: etcd 3.6 on {host} refuses v2 records that etcd 3.5 left in its data.
    next_steps:
      - Keep the data directory, and copy it somewhere safe. Set `etcd_version` back to 3.5.26 or a later 3.5, and run again.
      - Once etcd is healthy, upgrade with kubespray 2.31 or later, which clears the v2 log first. Keys that a program wrote through the v2 API must be migrated before that.
    reference: etcd server/etcdserver, and kubespray roles/etcd/tasks/clean_v2_store.yml
    matches:
      - 'panic: detected disallowed v2 WAL for stage --v2-deprecation=write-only [recovered]'
      - detected disallowed custom content in v2store for stage --v2-deprecation=write-only

  - id: version-not-supported
    kind: cause
    category: version-skew
    components: [task]
    pattern:
      - 'The current release of Kubespray only support newer version of Kubernetes'
      - '(?:containerd|cilium)_version is too low'
      - 'Calico version not supported'
      - 'Kubernetes v\S+ is not supported for '
      - 'been normalized to not use a leading'
      - 'Kubeadm version \S+ do not matches kubernetes'
    priority: 3
    summary: This kubespray release does not support a version that is set or installed.
    next_steps:
      - step: For a new cluster, remove the pinned version from the inventory, or use the kubespray release that supports it. From 2.28, versions have no leading v.
        when: {cluster_is: new}
      - step: In a cluster in use, keep the version pinned, and go up one minor version and one kubespray release at a time with upgrade-cluster.yml. Unpinned, it jumps to the newest.
        when: {cluster_is: in use}
    reference: kubespray roles/validate_inventory/tasks/main.yml
    matches:
      - containerd_version is too low. Minimum version 1.3.7
      - The current release of Kubespray only support newer version of Kubernetes than 1.32.0 - You are trying to apply 1.30.4
      - Calico version not supported 3.20.0 not in dict_keys(['3.30.6'])
      - All version string used in kubespray have been normalized to not use a leading 'v'.
      - Kubeadm version v1.20.1 do not matches kubernetes v1.21.0
      - 'Kubernetes v1.99.0 is not supported for amd64.'

  - id: calico-too-old
    kind: cause
    category: version-skew
    components: [task]
    pattern: 'Your version of calico is not fresh enough'
    priority: 3
    summary: The Calico that the cluster runs is too old for this kubespray release to upgrade.
    next_steps:
      - Run upgrade-cluster.yml from each kubespray release in between, with `calico_version` unset so that each brings its own.
    reference: kubespray roles/network_plugin/calico/tasks/check.yml
    matches:
      - Your version of calico is not fresh enough for upgrade.

  - id: version-without-checksum
    kind: hint
    category: version-skew
    components: [task]
    pattern: 'has no attribute ''(?P<version>v?\d+\.\d+[\w.-]*)'''
    priority: -8
    summary: kubespray has no checksum for version {version}.
    next_steps:
      - Choose a version that this release's checksums.yml lists; from 2.28, versions have no leading v.
      - step: In a cluster in use, choose none below the version that runs, and at most one minor version above it.
        when: {cluster_is: in use}
    reference: kubespray
    matches:
      - 'The error was: ''dict object'' has no attribute ''v1.99.0'''

  - id: api-version-gone
    kind: hint
    category: version-skew
    components: [task]
    pattern:
      - 'no matches for kind "[^"]+" in version "[^"]*(?:k8s\.io|extensions|apps|policy|batch|autoscaling)/v\w+"'
      - 'your configuration file uses an old API spec'
      - 'no kind "\w+" is registered for version'
      - 'client version \S+ is too (?:old|new)'
      - '\[ERROR CoreDNS(?:UnsupportedPlugins|Migration)\]'
      - 'version mismatch'
      - 'experimental API spec: '
      - 'chart requires kubeVersion'
      - 'start version ''[^'']+'' not supported'
      - 'the server could not find the requested resource'
      - 'ValidationError\(\w+[^)]*\): unknown field'
    priority: -11
    summary: A manifest or tool is for another version than the one that runs.
    next_steps:
      - On {control_plane}, compare `sudo kubectl version` and `sudo kubeadm version`, and use the kubespray release made for them.
    reference: kubeadm, kubectl, Helm, Docker and calicoctl
    matches:
      - no matches for kind "PodSecurityPolicy" in version "policy/v1beta1"
      - 'your configuration file uses an old API spec: "kubeadm.k8s.io/v1beta2"'
      - no kind "ClusterConfiguration" is registered for version "kubeadm.k8s.io/v1beta4" in scheme
      - client version 1.24 is too old. Minimum supported API version is 1.44
      - '[ERROR CoreDNSUnsupportedPlugins]: start version ''1.12.1'' not supported'
      - Version mismatch.
      - 'experimental API spec: "kubeadm.k8s.io/v1beta4" (kind: "InitConfiguration") is not allowed.'
      - 'chart requires kubeVersion: >= 1.31.0-0 which is incompatible with Kubernetes v1.29.4'
      - the server could not find the requested resource
      - 'ValidationError(Deployment.spec): unknown field "rollbackTo" in io.k8s.api.apps.v1.DeploymentSpec'

  - id: version-error
    kind: hint
    category: version-skew
    components: [task]
    pattern:
      - 'only supports? .{0,300}version'
      - 'unsupported .{0,300}version'
      - 'version .{0,300}(?:is )?(?:not supported|too (?:old|low|high|new))'
      - 'unknown flag: --'
      - 'the --version argument is invalid'
      - 'Specified version to upgrade to'
      - 'error finding \w+ version'
      - 'You need at least \w+ version'
      - 'There are kubelets in this cluster that are too old'
      - 'configmaps "kubelet-config(?:-1\.\d+)?" (?:is forbidden|not found)'
      - '(?:couldn''t|unable to) parse Kubernetes version'
    unless: 'not supported between instances of'
    priority: -20
    summary: A version that is set or installed is not one that the installer supports.
    next_steps:
      - Compare the versions in the message with those of this kubespray release, and upgrade one minor version at a time.
    reference: kubeadm, kops and kubespray
    matches:
      - You need at least docker version >= 1.12
      - '- There are kubelets in this cluster that are too old that have these versions [v1.27.0]'
      - 'configmaps "kubelet-config-1.22" is forbidden: User "system:bootstrap:abcdef" cannot get resource'
      - couldn't parse Kubernetes version "1.x"
      - error finding Docker version
      - 'this version of kubeadm only supports deploying clusters with the control plane version >= 1.33.0. Current version: v1.29.4'
      - 'unsupported docker version: 27.3.1'
      - 'error: unknown flag: --experimental-upload-certs'
      - '[upgrade/version] FATAL: the --version argument is invalid due to these errors:'
      - Specified version to upgrade to "v1.36.0" is too high; kubeadm can upgrade only 1 minor version at a time

  - id: kops-version
    kind: cause
    category: version-skew
    components: [kops]
    pattern:
      - 'kops version older than last used to update the cluster'
      - '(?:kops|kubernetes) upgrade is required'
      - 'This version of kubernetes is (?:not yet|no longer) supported'
    summary: This kops release does not support the cluster's Kubernetes version, or is older than the one last used.
    next_steps:
      - Use the kops release whose minor version matches the cluster's.
    reference: kops upup/pkg/fi/cloudup/apply_cluster.go
    matches:
      - 'Error: kops version older than last used to update the cluster'
      - kops upgrade is required
      - This version of kubernetes is not yet supported; upgrading kops is required

  - id: etcd-manager-version
    kind: hint
    category: version-skew
    components: [etcd]
    pattern:
      - 'unknown etcd version \S+ not found'
      - 'mismatched version for peer'
    priority: -19
    summary: The etcd members want different versions, or one that etcd-manager does not carry.
    next_steps:
      - Compare the version under etcdClusters in the cluster's spec with the one that runs.
    reference: etcd-manager
    matches:
      - 'error running etcd: unknown etcd version v3.1.0: not found in [/opt/etcd-v3.1.0]'
      - 'mismatched version for peer etcd-b: want "3.5.9", have "3.4.3"'

  - id: version-check-failed
    kind: hint
    category: version-skew
    components: [task]
    tasks: {table: version_check_failed}
    pattern:
      - 'Assertion failed'
    priority: -4
    summary: A version that is set or installed fails kubespray's check.
    next_steps:
      - step: For a new cluster, remove the pinned version from the inventory, or use the kubespray release that supports it.
        when: {cluster_is: new}
      - step: In a cluster in use, keep the version pinned, and go up one minor version and one kubespray release at a time with upgrade-cluster.yml. Unpinned, it jumps to the newest.
        when: {cluster_is: in use}
    reference: kubespray roles/validate_inventory/tasks/main.yml
    matches:
      - task: 'validate_inventory : Stop if unsupported version of Kubernetes'
        line: 'Assertion failed'

  - id: kubelet-api-not-served
    kind: hint
    category: version-skew
    components: [kubelet]
    pattern:
      - '(?:Failed to list \*v1|CSINode).{0,300}the server could not find the requested resource'
    transient: true
    priority: -24
    summary: The kubelet on {host} asks for an API that the API server does not serve, as when their versions are apart.
    next_steps:
      - Compare `kubelet --version` on {host} with `sudo kubectl version` on {control_plane}; the kubelet must not be the newer.
    reference: kubelet
    matches:
      - 'Failed to list *v1beta1.CSIDriver: the server could not find the requested resource'

  - id: etcd-stays-at-its-version
    kind: hint
    category: version-skew
    summary: etcd on {host} is at {has} and not {wanted}. kubeadm refuses an etcd that is too old.
    next_steps:
      - Add the tag etcd, or set `etcd_version` to the version that you mean to keep.
