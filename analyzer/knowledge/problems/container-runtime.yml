format_version: 1
signatures:
  - id: cgroup-driver-mismatch
    kind: cause
    category: container-runtime
    pattern:
      - 'cgroup driver: "(?P<kubelet>\w+)" is different from docker cgroup driver: "(?P<runtime>\w+)"'
      - 'expected cgroupsPath to be of format "slice:prefix:name"'
      - 'cgroup-parent for systemd cgroup should be a valid slice'
      - 'cri-o configured with \w+ cgroup manager, but (?:received|did not receive)'
    formerly: [cgroup-drivers-differ, cgroup-drivers-would-differ]
    values: [drivers]
    summary: The kubelet and the container runtime on {host} use different {drivers|cgroup drivers}.
    next_steps:
      - 'Give the kubelet the systemd driver, with `kubelet_cgroup_driver: systemd`.'
      - step: 'Give it to containerd too, with `containerd_use_systemd_cgroup: true`.'
        when: {runtime: containerd}
      - step: 'Give it to Docker too, with `docker_cgroup_driver: systemd`.'
        when: {runtime: docker}
      - step: Or, on a node that has run pods, go back to the driver that they were started with.
        when: {cluster_is: in use}
    configured_by: 'containerd/config\.toml|docker-options|daemon\.json|kubelet-config\.yaml'
    reference: kubelet 1.20, runc, Docker and CRI-O
    matches:
      - 'misconfiguration: kubelet cgroup driver: "cgroupfs" is different from docker cgroup driver: "systemd"'
      - 'runc create failed: expected cgroupsPath to be of format "slice:prefix:name" for systemd cgroups, got "/kubepods/burstable/pod1a2b/3c4d" instead'
      - cgroup-parent for systemd cgroup should be a valid slice named as "xxx.slice"
      - 'cri-o configured with cgroupfs cgroup manager, but received systemd slice as parent: /kubepods.slice'

  - id: cri-not-served
    kind: cause
    category: container-runtime
    pattern:
      - 'unknown service runtime\.v1(?:alpha2)?\.(?:Runtime|Image)Service'
      - 'CRI v1 (?:runtime|image) API is not implemented'
    summary: 'The runtime on {host} does not serve the CRI: its plugin is disabled, failed to load or is too old.'
    next_steps:
      - On {host}, remove cri from disabled_plugins in /etc/containerd/config.toml and run `sudo systemctl restart containerd`; Kubernetes 1.26 needs containerd 1.6 or later.
      - On {host}, `sudo ctr plugins ls` shows the plugin's state.
    configured_by: 'containerd/config\.toml'
    reference: gRPC and the kubelet's CRI client
    matches:
      - 'rpc error: code = Unimplemented desc = unknown service runtime.v1.RuntimeService'
      - 'validate service connection: CRI v1 runtime API is not implemented for endpoint "unix:///var/run/containerd/containerd.sock"'

  - id: registry-settings-clash
    kind: cause
    category: container-runtime
    components: [runtime, task]
    pattern: '`?(?P<setting>mirrors|configs\.tls)`? cannot be set when `?config_path`? is provided'
    priority: 6
    explains: [runtime-config-invalid, cri-not-served, runtime-not-running, runtime-error, kubelet-finds-no-runtime]
    summary: containerd on {host} does not start its CRI plugin, because its configuration sets both `config_path` and the registries' {setting}.
    next_steps:
      - Keep `config_path`, which kubespray always writes. Take the `registry.mirrors` and `registry.configs` tables out of `containerd_extra_args`, or out of /etc/containerd/config.toml on {host} if they were added by hand.
      - List the mirrors and their TLS settings in `containerd_registries_mirrors`, which kubespray writes to /etc/containerd/certs.d.
    configured_by: 'containerd/config\.toml'
    reference: containerd 1.7 pkg/cri/config/config.go
    matches:
      - 'level=warning msg="failed to load plugin io.containerd.grpc.v1.cri" error="invalid plugin config: `mirrors` cannot be set when `config_path` is provided"'

  - id: runtime-config-invalid
    kind: cause
    category: container-runtime
    components: [runtime, task]
    pattern:
      - 'failed to load TOML[^\n]{0,160}'
      - 'failed to load plugin io\.containerd\.(?:grpc\.v1\.cri|cri\.v1)'
      - 'invalid plugin config'
      - 'invalid (?:disabled )?plugin (?:key )?URI'
      - 'unable to configure the Docker daemon with file'
      - 'directives are specified both as a flag and in the configuration file'
      - 'validating runtime config: '
      - 'unable to decode configuration \S+: '
      - 'no corresponding runtime configured in'
      - '`?systemd_cgroup`? only works for runtime'
      - 'failed to unmarshal TOML'
      - 'expected containerd config version equal to or less than'
      - 'failed to load plugin"? .{0,600}\bid="?io\.containerd\.(?:grpc\.v1\.cri|cri\.v1)'
    formerly: [toml-is-not-valid]
    values: [variables]
    priority: 5
    explains: [cri-not-served, runtime-not-running, runtime-error, kubelet-finds-no-runtime]
    summary: The container runtime on {host} rejects its configuration{because|}.
    next_steps:
      - step: Fix the setting that the message names and the variable behind it, such as `containerd_extra_args`. On {host}, test with `sudo containerd config dump`.
        when: {runtime: containerd}
      - step: For CRI-O or Docker, fix the setting that the message names in /etc/crio or /etc/docker on {host}, and the variable behind it.
        when: {runtime: [crio, docker]}
    configured_by: 'containerd/config\.toml|daemon\.json|crio\.conf'
    reference: containerd 1.7 and 2.2, Docker and CRI-O
    matches:
      - 'containerd: failed to load TOML: /etc/containerd/config.toml: (14, 3): unexpected token'
      - 'level=warning msg="failed to load plugin io.containerd.grpc.v1.cri" error="invalid plugin config: invalid stream idle timeout"'
      - level=warning msg="failed to load plugin" error="failed to create CRI service" id=io.containerd.grpc.v1.cri type=io.containerd.grpc.v1
      - 'containerd: invalid disabled plugin URI "cri" expect io.containerd.x.vx'
      - 'unable to configure the Docker daemon with file /etc/docker/daemon.json: the following directives are specified both as a flag and in the configuration file: data-root'
      - 'unable to decode configuration /etc/crio/crio.conf: toml: line 14: expected value'
      - no corresponding runtime configured in `containerd.runtimes` for `containerd` `default_runtime_name = "crun"
      - 'invalid plugin config: `systemd_cgroup` only works for runtime io.containerd.runtime.v1.linux'
      - 'containerd: failed to unmarshal TOML: toml: expected newline'
      - 'containerd: expected containerd config version equal to or less than `3`, got `4`'
      - 'level=fatal msg="validating runtime config: runtime validation: stat /usr/local/bin/crun: no such file or directory"'

  - id: runtime-not-executable
    kind: cause
    category: container-runtime
    pattern: 'Failed (?:at step EXEC spawning|to locate executable|to execute) (?P<path>\S*/(?:containerd|crio|dockerd|cri-dockerd)): (?P<why>No such file|Permission denied)'
    priority: 5
    explains: [runtime-not-running, runtime-error, kubelet-finds-no-runtime]
    formerly: [program-cannot-run]
    summary: '{path} cannot be executed on {host}: {why}.'
    next_steps:
      - On {host}, check `ls -lZ {path}`, and that its file system is not mounted noexec.
      - step: If the file is gone, `{ansible_playbook} cluster.yml --tags container-engine --limit {host}` on the controller installs it again. That run also drains {host} and uninstalls any running runtime other than `container_manager`, with its containers and, for Docker, all of /var/lib/docker.
        when: {why: No such file or directory}
        destructive: true
    reference: systemd
    matches:
      - 'containerd.service: Failed to locate executable /opt/bin/containerd: Permission denied'

  - id: runtime-library-mismatch
    kind: cause
    category: container-runtime
    pattern: '(?P<program>containerd|crio|dockerd): (?:symbol lookup error|error while loading shared libraries): '
    priority: 5
    explains: [runtime-not-running, runtime-error, kubelet-finds-no-runtime]
    summary: '{program} on {host} needs a library that is missing or too old.'
    next_steps:
      - On {host}, install or update the library that the message names, which is usually libseccomp.
    reference: glibc's dynamic loader
    matches:
      - '/opt/bin/crio: error while loading shared libraries: libseccomp.so.2: cannot open shared object file'

  - id: runtime-not-running
    kind: cause
    category: container-runtime
    components: [task]
    pattern:
      - 'container runtime is not running'
      - 'dial unix:? \S*(?:containerd|crio|cri-dockerd|dockershim)\.sock: connect: (?:no such file or directory|connection refused)'
      - 'Cannot connect to the Docker daemon'
      - 'cannot access containerd socket'
      - 'failed to dial "\S*containerd\.sock"'
      - '\[ERROR Service-Docker\]'
      - 'make sure you are running as root and the (?:runtime|endpoint) has been started'
    unless: '\A(?:ERRO|WARN)\[\d+\].{0,300}dockershim\.sock'
    priority: -3
    summary: The container runtime on {host} is not running, or its socket is elsewhere.
    next_steps:
      - On {host}, run `systemctl status {runtime}`, and check that `cri_socket` names the runtime's socket.
      - step: On {host}, read the runtime's log with `{runtime_log}`.
        log: runtime
    reference: kubeadm 1.20, crictl, nerdctl, ctr and Docker
    matches:
      - 'dial unix /var/run/containerd/containerd.sock: connect: no such file or directory'
      - '[ERROR CRI]: container runtime is not running: output: exit status 1'
      - Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?
      - 'level=fatal msg="cannot access containerd socket \"/run/containerd/containerd.sock\": no such file or directory"'
      - 'ctr: failed to dial "/run/containerd/containerd.sock": context deadline exceeded'
      - '[ERROR Service-Docker]: docker service is not active, please run ''systemctl start docker.service'''
      - connect endpoint 'unix:///run/crio/crio.sock', make sure you are running as root and the endpoint has been started
    rejects:
      - 'ERRO[0000] unable to determine image API version: dial unix /var/run/dockershim.sock: connect: no such file or directory'

  - id: several-runtimes
    kind: cause
    category: container-runtime
    components: [task]
    pattern: 'Found multiple CRI (?:endpoints|sockets)'
    summary: '{host} runs more than one container runtime.'
    next_steps:
      - Name the socket with `--cri-socket`.
      - Or stop the runtime that you do not use, which also stops its containers.
    reference: kubeadm
    matches:
      - found multiple CRI endpoints on the host. Please define which one do you wish to use

  - id: oci-runtime-unusable
    kind: cause
    category: container-runtime
    pattern:
      - 'exec: "(?:runc|crun)": executable file not found'
      - 'fork/exec \S*/(?:runc|crun|containerd-shim[\w-]*): '
      - 'runtime "[\w.]+" binary not installed'
      - 'failed to resolve runtime path'
      - 'runc: (?:symbol lookup error|error while loading shared libraries)'
      - 'no runtime for "[^"]+" is configured'
      - 'seccomp: config provided but seccomp not supported'
    summary: The runtime on {host} cannot run runc or its shim.
    next_steps:
      - Check `runc --version` on {host}, libseccomp, and the paths in /etc/containerd/config.toml.
    configured_by: 'containerd/config\.toml|/runc$'
    reference: containerd 1.7 runtime/v2/manager.go, runc and Go os/exec
    matches:
      - 'OCI runtime create failed: exec: "runc": executable file not found in $PATH'
      - 'OCI runtime create failed: fork/exec /usr/local/bin/runc: exec format error'
      - 'failed to resolve runtime path: runtime "io.containerd.runc.v2" binary not installed "containerd-shim-runc-v2": file does not exist'
      - 'runc: error while loading shared libraries: libseccomp.so.2: cannot open shared object file'
      - no runtime for "kata" is configured
      - 'seccomp: config provided but seccomp not supported'

  - id: runtime-storage
    kind: cause
    category: container-runtime
    pattern:
      - 'failed to mount rootfs component.{0,300}(?:invalid argument|no such device)'
      - 'does not support d_type'
      - 'error initializing graphdriver'
      - 'failed to (?:create|mount) .{0,300}overlay.{0,300}: invalid argument'
      - 'snapshotter not loaded'
      - '''overlay'' is not supported over'
    explains: [runtime-not-running, kubelet-finds-no-runtime]
    summary: The runtime on {host} cannot use its storage driver on that file system.
    next_steps:
      - Put its data directory on ext4, or on XFS with ftype=1. The images on {host} must then be pulled or loaded again.
      - step: Or choose another `containerd_snapshotter`.
        when: {runtime: containerd}
    reference: containerd, Docker and CRI-O
    matches:
      - 'failed to start daemon: error initializing graphdriver: driver not supported'
      - 'failed to create shim task: failed to mount rootfs component: invalid argument'
      - /var/lib/containerd does not support d_type. If the backing filesystem is xfs, please reformat with ftype=1 to enable d_type support
      - 'failed to mount /var/lib/containerd/tmpmounts/containerd-mount1: mount source: "overlay", target: "/var/lib/containerd/tmpmounts/containerd-mount1", fstype: overlay, flags: 0, data: "index=off", err: invalid argument'
      - 'snapshotter not loaded: overlayfs: invalid argument'
      - '''overlay'' is not supported over overlayfs, a mount_program is required'

  - id: crictl-not-found
    kind: hint
    category: container-runtime
    components: [task]
    pattern: '\bcrictl: (?:command )?not found'
    priority: -22
    summary: crictl is not installed on {host}, or is not on root's PATH.
    next_steps:
      - On {host}, compare `ls /usr/local/bin/crictl` with `sudo sh -c 'command -v crictl'`. If only the second fails, add that directory to sudo's `secure_path`.
    reference: bash and dash
    matches:
      - '/bin/bash: crictl: command not found'

  - id: runtime-error
    kind: hint
    category: container-runtime
    pattern:
      - '\[ERROR CRI\]'
      - 'failed to create (?:new CRI runtime service|containerd task|shim)'
      - 'validate (?:service connection|CRI v1)'
      - 'OCI runtime (?:create|start) failed'
      - 'PLEG is not healthy: pleg was last seen'
      - 'failed to get docker (?:version|info)'
      - 'failed to start daemon'
      - 'cgroup driver.{0,300}(?:different|mismatch)'
      - 'unknown service runtime\.'
      - '^containerd: '
      - 'crictl[^\n]{0,40}not found'
      - 'Error response from daemon'
      - 'Could not find the requested service (?:containerd|docker|crio)'
      - 'Unit (?:containerd|docker|crio|cri-dockerd)\.s\w+ (?:not found|is masked|could not be found)'
      - 'Container runtime (?:not ready|sanity check failed)'
      - 'Error initializing network controller'
      - 'failed to create (?:a )?(?:sandbox|containerd container).{0,300}(?:runc|shim|snapshot|rootfs|spec)'
      - 'runc (?:create failed|did not terminate)'
      - 'failed to recover state: failed to reserve (?:sandbox|container) name'
      - 'unable to determine runtime API version'
      - 'validating (?:runtime|root|network) config: '
      - 'No such file or directory: b?''\S*/(?:nerdctl|crictl|ctr|docker)'''
      - '/(?:nerdctl|ctr|docker): (?:not found|No such file)'
      - 'misconfiguration: kubelet cgroup'
      - 'using dockershim is not supported'
      - 'unsupported (?:docker version|graph driver)'
      - 'container create failed: '
      - 'Failed to run CRI service'
      - '(?:run|graph)root must be set'
      - 'error loading registries configuration|failed to load listeners'
      - 'kernel does not support overlay'
      - 'no PodsandBox found with Id'
    priority: -23
    summary: The container runtime on {host} is not working.
    next_steps:
      - On {host}, see what the runtime answers with `sudo crictl info`.
      - step: On {host}, read the runtime's log with `{runtime_log}`.
        log: runtime
    reference: kubelet, kubeadm, containerd, runc, Docker, CRI-O, systemd and ansible-core
    matches:
      - '[ERROR CRI]: could not connect to the container runtime'
      - '[Errno 2] No such file or directory: b''/opt/bin/crictl'''
      - '/bin/sh: 1: /opt/bin/nerdctl: not found'
      - 'failed to run Kubelet: using dockershim is not supported'
      - '[ERROR SystemVerification]: unsupported graph driver: vfs'
      - 'rpc error: code = Unknown desc = container create failed: error creating systemd unit'
      - level=fatal msg="Failed to run CRI service" error="failed to recover state"
      - level=error msg="runroot must be set"
      - 'failed to load listeners: no sockets found via socket activation'
      - level=fatal msg="kernel does not support overlay fs"
      - 'failed to build map of initial containers from runtime: no PodsandBox found with Id ''1a2b'''
      - 'failed to create new CRI runtime service: validate service connection: validate CRI v1 runtime API for endpoint "unix:///run/none.sock"'
      - 'Error response from daemon: OCI runtime create failed: runc create failed: unable to start container process'
      - '"Skipping pod synchronization" err="PLEG is not healthy: pleg was last seen active 3m5s ago; threshold is 3m0s"'
      - 'failed to get docker version: context canceled'
      - 'failed to start daemon: Error initializing network controller: error creating default "bridge" network'
      - 'failed to run Kubelet: misconfiguration: kubelet cgroup driver: "systemd" is different from docker cgroup driver: "cgroupfs"'
      - 'unable to determine runtime API version: rpc error: code = Unimplemented desc = unknown service runtime.v1alpha2.RuntimeService'
      - 'containerd: failed to recover state: failed to reserve sandbox name "dns-0_kube-system_1a2b_0"'
      - '/bin/sh: 1: crictl: not found'
      - 'Could not find the requested service containerd: host'
      - 'Failed to restart containerd.service: Unit containerd.service not found.'
      - '"Container runtime sanity check failed" err="rpc error: code = Unavailable"'
      - 'failed to create containerd container: error unpacking image: failed to stat snapshot 1a2b'
      - 'level=fatal msg="validating root config: graphroot must be set"'

  - id: kubelet-finds-no-runtime
    kind: cause
    category: container-runtime
    components: [kubelet]
    pattern:
      - 'failed to (?:run|create) Kubelet.{0,300}(?:validate service connection|unable to determine runtime API version|get remote runtime typed version failed|failed to get docker version|Cannot connect to the Docker daemon)'
      - 'Get runtime version failed'
      - 'the container runtime endpoint address was not specified or empty'
      - 'docker API version is older than'
    priority: -1
    points_to: [runtime]
    summary: The kubelet on {host} exits because it cannot talk to the container runtime.
    next_steps:
      - On {host}, see what the runtime answers with `sudo crictl info`. Check that `cri_socket` names the runtime's socket.
      - step: On {host}, read the runtime's log with `{runtime_log}`.
        log: runtime
    configured_by: 'containerd/config\.toml|kubelet\.env'
    reference: kubernetes 1.20 pkg/kubelet/kuberuntime/kuberuntime_manager.go
    matches:
      - '"command failed" err="failed to run Kubelet: validate service connection: validate CRI v1 runtime API for endpoint \"unix:///run/none.sock\": connection error"'
      - '"Get runtime version failed" err="get remote runtime typed version failed: context deadline exceeded"'
      - 'failed to validate kubelet flags: the container runtime endpoint address was not specified or empty, use --container-runtime-endpoint to set'
      - 'failed to create kubelet: docker API version is older than 1.26.0'

  - id: runtime-down
    kind: hint
    category: container-runtime
    pattern:
      - 'container runtime is down'
      - '(?:containerd|crio|dockerd?|dockershim)\.sock\b.{0,300}(?:no such file|connection refused|deadline exceeded)'
    transient: true
    priority: -23
    summary: '{host} has lost contact with its container runtime.'
    next_steps:
      - On {host}, see what the runtime answers with `sudo crictl info`.
      - step: On {host}, read the runtime's log with `{runtime_log}`.
        log: runtime
    reference: kubelet
    matches:
      - component: kubelet
        line: '"Skipping pod synchronization" err="container runtime is down"'
      - component: kubelet
        line: '"Version from runtime service failed" err="dial unix /run/containerd/containerd.sock: connect: connection refused"'

  - id: runtime-warning
    kind: hint
    category: container-runtime
    components: [task]
    pattern: '\[WARNING CRI\]: [^\n]{1,120}'
    priority: 101
    summary: kubeadm found no working container runtime on {host}, and was told to ignore that.
    next_steps:
      - On {host}, see what the runtime answers with `sudo crictl info`.
      - step: On {host}, read the runtime's log with `{runtime_log}`.
        log: runtime
    reference: kubeadm 1.20 and 1.34
    matches:
      - '[WARNING CRI]: container runtime is not running: output: connect: no such file or directory'
      - '[WARNING CRI]: container runtime condition "RuntimeReady" is not true. reason: , message:'

  - id: runtime-unit-failed
    kind: hint
    category: container-runtime
    components: [task]
    pattern:
      - 'Job for (?P<unit>containerd|crio|docker|cri-dockerd)\.service failed'
      - 'Unable to (?:re)?start service (?P<unit>containerd|crio|docker|cri-dockerd)\b'
    priority: -40
    points_to: ['{unit}']
    summary: systemd could not start {unit|the container runtime} on {host}.
    next_steps:
      - step: On {host}, read why with `sudo journalctl -u {unit} -n 100 --no-pager`.
        log: runtime
    reference: systemd and ansible-core
    matches:
      - Job for containerd.service failed because the control process exited with error code.
      - 'Unable to restart service containerd: Job for containerd.service failed because the control process exited with error code.'

  - id: runtime-wait-failed
    kind: hint
    category: container-runtime
    components: [task]
    tasks: {table: runtime_wait_failed}
    pattern:
      - 'non-zero return code|ended with exit code'
    priority: -46
    points_to: [runtime]
    summary: The container runtime on {host} does not answer after its start.
    next_steps:
      - step: On {host}, read the runtime's log with `{runtime_log}`.
        log: runtime
    reference: kubespray roles/container-engine/containerd/handlers/main.yml
    matches:
      - task: 'container-engine/containerd : Containerd | wait for containerd'
        line: 'non-zero return code'

  - id: unpacker-removed
    kind: cause
    category: container-runtime
    pattern: 'fork/exec (?P<program>\S*/(?:unpigz|igzip)): no such file or directory'
    priority: 10
    explains: [image-pull]
    summary: containerd on {host} unpacks images with {program}, which has been removed since containerd found it.
    next_steps:
      - Install it again on {host}; unpigz is in the package pigz.
      - Or restart containerd there, which then does without.
    reference: containerd pkg/archive/compression/compression.go
    matches:
      - 'failed to get stream processor for application/vnd.docker.image.rootfs.diff.tar.gzip: fork/exec /usr/bin/unpigz: no such file or directory'

  - id: runtime-is-stopped
    kind: cause
    category: container-runtime
    priority: 20
    explains: [cni, kubelet-config]
    summary: '{unit} on {node} is stopped.'
    next_steps:
      - On {node}, run `sudo systemctl unmask {unit} && sudo systemctl enable --now {unit}`. Look there for what stopped it, such as another configuration tool.
