format_version: 1
signatures:
  - id: kubelet-unknown-flag
    kind: cause
    category: kubelet-config
    components: [kubelet]
    pattern:
      - 'unknown (?:shorthand )?flag: ''?(?P<flag>[\w-]+)'
      - 'invalid argument "[^"]*" for "(?P<flag>[^"]+)" flag'
      - 'flag needs an argument: (?P<flag>[\w-]+)'
      - 'bad flag syntax: (?P<flag>[^\s"]+)'
    formerly: [kubelet-flag-is-gone]
    values: [variable]
    summary: The kubelet on {host} cannot start, because it does not accept the flag {flag}.
    next_steps:
      - step: Remove or correct {flag} in `{variable|kubelet_custom_flags}`. If it is not there, look in /etc/kubernetes/kubelet.env on {host}.
        when: {installer: kubespray}
      - step: 'Or choose another network plugin, such as cni: with `kube_network_plugin: cloud`, kubespray itself adds that flag.'
        when: {flag: [known, --network-plugin], installer: kubespray, network_plugin: cloud}
      - step: 'Without kubespray, remove or correct {flag} on {host}: kubeadm writes /var/lib/kubelet/kubeadm-flags.env, and `systemctl cat kubelet` there names the other files.'
        when: {installer: [kubeadm, kops]}
    configured_by: 'kubelet\.env|kubeadm-flags\.env|kubelet\.service'
    reference: kubernetes 1.20 vendor/github.com/spf13/pflag/flag.go
    matches:
      - 'run.go:72] "command failed" err="failed to parse kubelet flag: unknown flag: --network-plugin"'
      - 'failed to parse kubelet flag: invalid argument "many" for "--max-pods" flag: strconv.ParseInt: parsing "many": invalid syntax'
      - 'failed to parse kubelet flag: flag needs an argument: --node-ip'
      - 'failed to parse kubelet flag: bad flag syntax: ---node-ip'

  - id: kubelet-feature-gate
    kind: cause
    category: kubelet-config
    components: [kubelet]
    pattern:
      - 'unrecognized feature[- ]gate: (?P<gate>\w+)'
      - 'cannot set feature gate (?P<gate>\w+) to \w+, feature is locked'
    priority: 2
    summary: The kubelet on {host} does not accept the feature gate {gate}.
    next_steps:
      - Remove {gate} from `kube_feature_gates` or `kubelet_feature_gates`.
    configured_by: 'kubelet-config\.yaml|kubelet\.env|kubelet/config\.yaml'
    reference: kubelet
    matches:
      - 'err="failed to set feature gates from initial flags-based config: unrecognized feature gate: TTLAfterFinished"'
      - cannot set feature gate SidecarContainers to false, feature is locked to true

  - id: kubelet-config-invalid
    kind: cause
    category: kubelet-config
    components: [kubelet]
    pattern:
      - 'failed to validate kubelet (?:configuration|flags)[^\n]{0,160}'
      - 'failed to load kubelet config file.{0,300}(?:failed to decode|cannot unmarshal|yaml: |was empty|no kind)'
      - 'invalid configuration: (?!no configuration|\[?unable to read)[^\n]{1,160}'
      - 'unknown ''kubernetes\.io'' or ''k8s\.io'' labels specified with --node-labels'
      - 'failed to parse quantity'
      - 'unsupported eviction signal'
      - 'unable to (?:determine|reserve) .{0,300}(?:reserved CPU|required amount of CPUs)'
      - '(?:cannot reserve "[^"]+" resource|resource quantity for "[^"]+" cannot be negative)'
      - 'Invalid cpuset (?:"[^"]*" )?specified by --reserved-cpus|unable to parse reserved-cpus list|is not a subset of online-cpus'
      - 'unknown (?:authorization mode|configmap and secret manager mode)'
      - 'unsupported CRI runtime'
      - 'quantities must match the regular expression'
      - 'failed to initialize (?:container log|image|cpu|memory) manager'
      - 'the static policy requires systemreserved\.cpu \+ kubereserved\.cpu'
      - 'unknown command:? \S+'
      - 'invalid taint (?:spec|effect)'
    unless: 'Error syncing pod|no server found|unable to load bootstrap kubeconfig'
    priority: -2
    summary: The kubelet on {host} rejects its configuration{because|}.
    next_steps:
      - step: Fix the field that the message names, through `kubelet_config_extra_args` or the `kubelet_*` and `*_reserved` variables; the file is /etc/kubernetes/kubelet-config.yaml.
        search: true
    configured_by: 'kubelet-config\.yaml|kubelet\.env|kubelet/config\.yaml'
    reference: kubelet 1.20 and 1.34
    matches:
      - 'err="failed to validate kubelet configuration, error: invalid configuration: imageGCLowThresholdPercent 90 must be less than imageGCHighThresholdPercent 85"'
      - '"command failed" err="failed to load kubelet config file, path: /etc/kubernetes/kubelet-config.yaml, error: failed to decode: json: cannot unmarshal string into Go struct field KubeletConfiguration.maxPods of type int32"'
      - 'unknown ''kubernetes.io'' or ''k8s.io'' labels specified with --node-labels: [node-role.kubernetes.io/worker]'
      - 'failed to parse quantity "1GB" for "memory" resource: quantities must match the regular expression ''^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'''
      - unsupported eviction signal memory.free
      - '[cpumanager] unable to determine reserved CPU resources for static policy'
      - cannot reserve "gpu" resource
      - 'reserved-cpus: 0-7 is not a subset of online-cpus: 0-3'
      - unknown authorization mode RBAC
      - 'unsupported CRI runtime: "containerd"'
      - 'failed to initialize cpu manager: [cpumanager] the static policy requires systemreserved.cpu + kubereserved.cpu to be greater than zero'
      - '"command failed" err="unknown command 110"'
      - 'invalid taint spec: dedicated=db=NoSchedule'
    rejects:
      - 'unable to load bootstrap kubeconfig: invalid configuration: no server found for cluster "default"'

  - id: kubelet-bad-quantity
    kind: cause
    category: kubelet-config
    components: [kubelet]
    pattern: 'failed to run Kubelet: quantities must match the regular expression'
    summary: The kubelet on {host} rejects an amount in its configuration, and does not say which.
    next_steps:
      - Look for a unit such as MB or GB in `eviction_hard`, `eviction_hard_control_plane`, or a threshold in `kubelet_config_extra_args`, and write Mi or Gi. The file is /etc/kubernetes/kubelet-config.yaml.
    configured_by: 'kubelet-config\.yaml|kubelet/config\.yaml'
    reference: kubelet 1.34, which names the resource where a reserved amount is wrong
    matches:
      - '"command failed" err="failed to run Kubelet: quantities must match the regular expression ''^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$''"'
    rejects:
      - 'failed to parse quantity "1GB" for "memory" resource: quantities must match the regular expression'

  - id: kubelet-checkpoint
    kind: cause
    category: kubelet-config
    components: [kubelet]
    pattern:
      - 'could not restore state from checkpoint.{0,400}checkpoint file \W{0,3}(?P<file>/[\w./-]+)'
      - 'could not restore state from checkpoint'
    summary: The kubelet on {host} does not start with a CPU or memory manager state that was saved under another policy.
    next_steps:
      - To keep the new `kubelet_cpu_manager_policy` or reservations, on {host} run `sudo systemctl stop kubelet && sudo mv {file|/var/lib/kubelet/cpu_manager_state} /root/`, and start the kubelet once it has them. Running pods keep their CPUs until they restart, so drain the node first if you can.
      - Or, if the change was not meant, put the earlier values back.
    reference: kubernetes 1.20 pkg/kubelet/cm/cpumanager/state/state_checkpoint.go
    matches:
      - 'could not restore state from checkpoint: configured policy "static" differs from state checkpoint policy "none"'
      - 'could not restore state from checkpoint: configured policy \"static\" differs from state checkpoint policy \"none\", please drain this node and delete the CPU manager checkpoint file \"/var/lib/kubelet/cpu_manager_state\" before restarting Kubelet'

  - id: kubelet-start-error
    kind: hint
    category: kubelet-config
    components: [kubelet]
    pattern:
      - 'unknown (?:shorthand )?flag'
      - 'failed to (?:parse|validate|load) kubelet (?:flag|config)'
      - 'unrecognized feature[- ]gate'
      - 'invalid configuration'
      - 'failed to (?:run|create) Kubelet'
      - 'failed to construct kubelet dependencies'
      - 'cannot unmarshal \w+ into Go struct field KubeletConfiguration'
      - 'invalid argument "[^"]*" for'
      - 'Failed to register CRI auth plugins'
    unless: 'no such file or directory"?\s*\Z|unable to load bootstra(?!p kubeconfig: invalid)|failed to read kubelet config file|misconfiguration: kubelet cgroup|dockershim is not supported'
    priority: -26
    summary: The kubelet on {host} exits while it reads its flags and configuration.
    next_steps:
      - Compare /etc/kubernetes/kubelet.env and kubelet-config.yaml on {host} with what the message names.
    configured_by: 'kubelet-config\.yaml|kubelet\.env|kubeadm-flags\.env'
    reference: kubelet and systemd
    matches:
      - '"command failed" err="failed to parse kubelet flag: unknown flag: --network-plugin"'
      - '"command failed" err="failed to construct kubelet dependencies: unsupported eviction signal memory.free"'
      - 'unrecognized feature gate: TTLAfterFinished'
      - 'json: cannot unmarshal string into Go struct field KubeletConfiguration.maxPods of type int32'
      - invalid argument "many" for "--max-pods" flag
      - '"Failed to register CRI auth plugins" err="plugin binary executable /opt/bin/provider did not exist"'
      - '"command failed" err="failed to run Kubelet: invalid configuration: cgroups-per-qos was specified and cgroup-root was not specified."'
    rejects:
      - 'failed to run Kubelet: unable to load bootstrap kubeconfig: stat /etc/kube'

  - id: kubelet-binary-missing
    kind: hint
    category: kubelet-config
    components: [kubelet]
    pattern:
      - 'Failed (?:at step EXEC spawning|to locate executable|to execute) \S*kubelet: No such file'
      - 'Failed to load environment files'
      - 'kubelet\.service: Main process exited, code=exited, status=203/EXEC'
      - '^Process: \d+ ExecStart=.{0,1000} \(code=exited, status=203/EXEC\)'
    priority: -19
    summary: systemd on {host} cannot find the kubelet or its environment file.
    next_steps:
      - Compare `systemctl cat kubelet` with the files on {host}; a drop-in from a distribution package may point elsewhere.
    configured_by: 'kubelet\.service|kubelet\.env'
    reference: systemd
    matches:
      - 'kubelet.service: Failed at step EXEC spawning /usr/bin/kubelet: No such file or directory'
      - 'kubelet.service: Main process exited, code=exited, status=203/EXEC'
      - 'Process: 731 ExecStart=/usr/bin/kubelet $KUBELET_ARGS (code=exited, status=203/EXEC)'
      - 'kubelet.service: Failed to load environment files: No such file or directory'

  - id: kubelet-reservation
    kind: cause
    category: kubelet-config
    components: [kubelet]
    pattern:
      - 'Failed to enforce (?P<cgroup>Kube|System) Reserved Cgroup Limits'
      - 'invalid Node Allocatable configuration(?:\. Resource \\*"(?P<resource>[a-z-]+))?'
    formerly: [reserved-exceeds-the-node]
    values: [variable, variables, amounts]
    priority: 2
    summary: The kubelet on {host} cannot start, since it cannot set aside the {resource|resources} that it is told to reserve{amounts|}.
    next_steps:
      - step: Lower `{variable}`, and check its unit. Mi is mebibytes and Gi gibibytes; a CPU is 1 or 1000m.
        when: {variable: known}
      - step: Lower what is reserved, until it fits the machine, and check its unit. Mi is mebibytes and Gi gibibytes; a CPU is 1 or 1000m.
        when: {cgroup: unknown, variable: unknown}
      - step: Look in `kube_memory_reserved`, `system_memory_reserved` and `eviction_hard`.
        search: true
        when: {resource: [known, memory], variable: unknown}
      - step: Look in `kube_cpu_reserved` and `system_cpu_reserved`.
        search: true
        when: {resource: [known, cpu], variable: unknown}
      - step: Look in `kube_ephemeral_storage_reserved`, `system_ephemeral_storage_reserved` and `eviction_hard`.
        search: true
        when: {resource: [known, ephemeral-storage]}
      - step: Look in `kube_pid_reserved` and `system_pid_reserved`.
        search: true
        when: {resource: [known, pid]}
      - step: Check that the cgroups in `kube_reserved_cgroups` and `system_reserved_cgroups` exist on {host}. `kube_reserved` and `system_reserved` switch their use on.
        when: {cgroup: known}
    configured_by: 'kubelet-config\.yaml|kubelet\.service'
    reference: kubelet
    matches:
      - '"Failed to start ContainerManager" err="Failed to enforce System Reserved Cgroup Limits on \"/system.slice\""'
      - '"Failed to start ContainerManager" err="invalid Node Allocatable configuration. Resource \"memory\" has an allocatable of -1Gi, capacity of 2Gi"'

  - id: kubelet-is-stopped
    kind: cause
    category: kubelet-config
    priority: 20
    explains: [cni]
    summary: The kubelet on {node} is stopped.
    next_steps:
      - On {node}, run `sudo systemctl unmask {unit} && sudo systemctl enable --now {unit}`. Look there for what stopped it, such as another configuration tool.
