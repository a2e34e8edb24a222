format_version: 1
signatures:
  - id: platform-unknown-to-ansible
    kind: cause
    category: node-prerequisite
    pattern: '\b(?P<module>\w+) module cannot be used on platform (?P<platform>\w+(?: \([^()\n]{1,60}\))?)'
    summary: The {module} module of this Ansible does not know the platform {platform}.
    next_steps:
      - On the controller, install the newest Ansible that your kubespray supports. If that fails alike, use a kubespray release that supports this OS.
    reference: ansible-core modules/hostname.py
    matches:
      - hostname module cannot be used on platform Linux (Gentoo)

  - id: swap-on
    kind: cause
    category: node-prerequisite
    pattern:
      - 'running with swap on is not supported'
      - '\[ERROR Swap\]'
      - 'ansible_swaptotal_mb == 0'
    unless: '\[WARNING Swap'
    formerly: [swap-is-not-turned-off]
    summary: Swap is on, and the kubelet on {host} refuses to run with it.
    next_steps:
      - On {host}, check with `free -m` that memory can take what is in swap, run `sudo swapoff -a`, and remove swap from /etc/fstab (and any zram unit).
      - 'Or keep swap, with `kubelet_fail_swap_on: false`.'
    reference: the kubelet, kubeadm's preflight, and kubespray's older checks
    matches:
      - component: kubelet
        line: '"command failed" err="failed to run Kubelet: running with swap on is not supported, please disable swap! or set --fail-swap-on flag to false"'
      - '[ERROR Swap]: running with swap on is not supported. Please disable swap'
      - ansible_swaptotal_mb == 0

  - id: machine-too-small
    kind: cause
    category: node-prerequisite
    components: [task]
    pattern:
      - '\[ERROR (?:NumCPU|Mem)\][^\n]{0,120}'
      - 'ansible_memtotal_mb >= minimal_\w+'
    formerly: [kubeadm-wants-more]
    values: [size, flag]
    summary: '{host} has {size|too few CPUs or too little memory}.'
    next_steps:
      - 'Give a control plane node at least 2 CPUs and 2 GB, and a worker more than 1 GiB: `minimal_node_memory_mb` is compared with what `free -m` shows on {host}, which is less than the machine''s size.'
      - step: Or, for a test cluster, add {flag} to `kubeadm_ignore_preflight_errors`.
        when: {flag: known}
    reference: kubernetes 1.20 cmd/kubeadm/app/preflight/checks.go
    matches:
      - '[ERROR NumCPU]: the number of available CPUs 1 is less than the required 2'
      - '[ERROR Mem]: the system RAM (976 MB) is less than the minimum 1700 MB'
      - ansible_memtotal_mb >= minimal_node_memory_mb

  - id: cgroups-missing
    kind: cause
    category: node-prerequisite
    pattern:
      - 'missing required cgroups: [\w ]+'
      - 'CGROUPS_(?:MEMORY|CPU|CPUSET|DEVICES): missing'
      - 'Following Cgroup subsystem not mounted'
      - '(?:mountpoint for \w+|cgroup mountpoint) (?:not found|does not exist)'
      - 'has some missing (?:controllers|paths)'
      - 'cpu\.(?:cfs_period_us|cfs_quota_us|max|weight): no such file or directory'
      - 'failed to find supported cgroup mounts'
      - 'failed to get mounted cgroup subsystems'
      - 'controller "\w+" not available'
      - 'failed to find subsystem mount for required subsystem'
    unless: 'readString: |Accounting not enabled|Failed to delete cgroup paths|level=warn'
    formerly: [cgroup-controllers-are-off]
    values: [controller]
    summary: The kernel of {host} lacks a cgroup controller that Kubernetes needs ({controller|see the evidence}).
    next_steps:
      - On {host}, see which are on with `cat /sys/fs/cgroup/cgroup.controllers`, or `cat /proc/cgroups` under cgroup v1.
      - Enable the missing one on the kernel command line, such as "cgroup_enable=memory cgroup_memory=1", and reboot. If {host} is in use, drain it before the reboot, and take one node at a time.
    reference: kubernetes/system-validators, the kubelet and runc
    matches:
      - '[ERROR SystemVerification]: missing required cgroups: memory'
      - component: kubelet
        line: '"Failed to start ContainerManager" err="system validation failed - Following Cgroup subsystem not mounted: [memory]"'
      - component: kubelet
        line: 'failed to find subsystem mount for required subsystem: pids'
      - 'CGROUPS_MEMORY: missing'
      - component: kubelet
        line: mountpoint for cpu not found
      - component: kubelet
        line: 'cgroup ["kubepods"] has some missing controllers: cpuset'
      - component: kubelet
        line: 'open /sys/fs/cgroup/kubepods.slice/cpu.weight: no such file or directory'
      - component: kubelet
        line: failed to find supported cgroup mounts for the raw factory
      - component: kubelet
        line: failed to get mounted cgroup subsystems
      - component: kubelet
        line: 'unified resource "memory.high" can''t be set: controller "memory" not available'
    rejects:
      - 'helpers.go:137] readString: Failed to read "cpu.max": open /sys/fs/cgroup/kubepods/cpu.max: no such file or directory'

  - id: cgroup-v1
    kind: cause
    category: node-prerequisite
    pattern:
      - 'kubelet is configured to not run on a host using cgroup v1'
      - '\[ERROR SystemVerification\]: cgroups? v1'
    formerly: [cgroups-are-too-old]
    summary: '{host} uses cgroup v1, which this kubelet refuses by default.'
    next_steps:
      - Boot {host} with systemd.unified_cgroup_hierarchy=1. If {host} is in use, drain it before the reboot, and take one node at a time.
      - 'Or, from kubespray 2.31, stay on v1, with `kubelet_fail_cgroup_v1: false` and SystemVerification in `kubeadm_ignore_preflight_errors`. That also turns off kubeadm''s other checks of the kernel.'
    reference: the kubelet and kubernetes/system-validators
    matches:
      - component: kubelet
        line: 'err="failed to validate kubelet configuration, error: kubelet is configured to not run on a host using cgroup v1"'
      - '[ERROR SystemVerification]: cgroups v1 support is deprecated and will be removed in a future release.'

  - id: kernel-setting
    kind: cause
    category: node-prerequisite
    components: [task, kubelet, '*flannel*']
    pattern:
      - '\[ERROR FileContent--proc-sys-[\w-]+\][^\n]{0,120}'
      - 'cannot stat /proc/sys/\S+'
      - 'Failed to check br_netfilter'
      - 'invalid kernel flag: \S+'
      - 'open /proc/sys/\S+ (?:read-only file system|permission denied)'
      - 'open /dev/kmsg: (?:no such file|operation not permitted)'
      - 'Failed to reload sysctl: .{0,300}(?:cannot stat|Invalid argument|permission denied|Read-only)'
    unless: 'running in UserNS'
    summary: A kernel setting or device that Kubernetes needs is missing or wrong on {host}.
    next_steps:
      - On {host}, run `sudo modprobe br_netfilter` and set the sysctl that the message names; a node that is itself a container must be privileged.
    reference: kubeadm's preflight, the kubelet, flannel and procps
    matches:
      - '[ERROR FileContent--proc-sys-net-ipv4-ip_forward]: /proc/sys/net/ipv4/ip_forward contents are not set to 1'
      - 'Failed to reload sysctl: sysctl: cannot stat /proc/sys/net/bridge/bridge-nf-call-iptables: No such file or directory'
      - component: kube-flannel
        line: 'Failed to check br_netfilter: stat /proc/sys/net/bridge/bridge-nf-call-iptables: no such file or directory'
      - component: kubelet
        line: 'invalid kernel flag: vm/overcommit_memory, expected value: 1, actual value: 0'
      - component: kubelet
        line: 'open /proc/sys/kernel/panic: read-only file system'
      - component: kubelet
        line: 'open /dev/kmsg: no such file or directory'
    rejects:
      - '"Failed to create an oomWatcher (running in UserNS, ignoring)" err="open /dev/kmsg: operation not permitted"'

  - id: read-only-file-system
    kind: cause
    category: node-prerequisite
    components: [task]
    pattern: 'Read-only file system'
    unless: '/proc/sys/|sysctl|/sys/fs/cgroup'
    priority: 11
    explains: [privilege, download, package-error, package-task-failed, download-task-failed, remote-tmp-unwritable]
    formerly: [mount-is-read-only]
    values: [mount]
    summary: '{mount|The file system that the task writes to} is mounted read-only on {host}, so not even root can write there.'
    next_steps:
      - step: On {host}, find the mount with `findmnt -T {path|.}`, and look in the kernel's log. After disk errors the kernel makes a file system read-only; repair it before you remount it.
        when: {mount: unknown}
      - step: On {host}, read `sudo dmesg`, since disk errors make the kernel do that. If there are none, run `sudo mount -o remount,rw {mount}` there, and correct /etc/fstab.
        when: {mount: known}
      - Or, if it is read-only by design, point `bin_dir`, or the variable behind that path, at a writable directory.
    reference: glibc
    matches:
      - 'There was an issue creating /opt/cni as requested: [Errno 30] Read-only file system: b''/opt/cni'''
    rejects:
      - 'sysctl: setting key "net.ipv4.ip_forward": Read-only file system'

  # Kubespray writes to /etc long before it installs a program, so a run without root does not get this far.
  - id: program-directory-unwritable
    kind: hint
    category: node-prerequisite
    components: [task]
    pattern: 'Destination (?P<path>/(?:usr|opt)\b\S*) (?:is )?not writable'
    priority: 10
    summary: '{path|A directory for binaries} cannot be written on {host}; for root, that means a read-only mount or an immutable file.'
    next_steps:
      - On {host}, look for "ro" in `findmnt -T {path}`, and for "i" in `lsattr -d {path}`. If the kernel has logged disk errors, repair the file system before you remount it.
      - Or, if it is read-only by design, point `bin_dir` at a writable directory. If it is writable for root, run with `--become`.
    reference: ansible-core modules/copy.py
    matches:
      - Destination /opt/cni/bin not writable

  - id: kernel-module-missing
    kind: cause
    category: node-prerequisite
    components: [task]
    pattern:
      - 'Module (?P<module>[\w-]+) not found'
      - 'could not insert ''(?P<module>[\w-]+)'''
      - 'No such file or directory: ''/lib/modules/'
    formerly: [module-is-not-there]
    summary: The kernel of {host} lacks the module {module|that the task loads}.
    next_steps:
      - step: On Ubuntu, install the modules of the running kernel on {host} with `sudo apt-get install linux-modules-extra-$(uname -r)`.
        when: {packages: apt-get}
      - step: On Red Hat's family, install the modules of the running kernel on {host} with `sudo yum install kernel-modules-extra-$(uname -r)`.
        when: {packages: [dnf, yum]}
      - If the kernel was just upgraded, reboot. If {host} is in use, drain it before the reboot, and take one node at a time.
    reference: kmod and community.general's modprobe
    matches:
      - 'modprobe: FATAL: Module ip_vs not found in directory /lib/modules/6.8.0-1-kvm'
      - 'modprobe: ERROR: could not insert ''br_netfilter'': Exec format error'
      - '[Errno 2] No such file or directory: ''/lib/modules/6.8.0-1-kvm/modules.builtin'''

  - id: program-missing
    kind: cause
    category: node-prerequisite
    components: [task]
    pattern: '\[ERROR FileExisting-(?P<program>(?!crictl)[\w-]+)\]'
    summary: '{host} lacks the binary {program}.'
    next_steps:
      - Install the package that provides {program} on {host}.
    reference: kubernetes 1.20 cmd/kubeadm/app/preflight/checks.go
    matches:
      - '[ERROR FileExisting-conntrack]: conntrack not found in system path'

  - id: kernel-too-old
    kind: cause
    category: node-prerequisite
    pattern:
      - 'unsupported kernel release: \S+'
      - 'kernel release \S+ is unsupported'
      - 'unexpected kernel config: \w+'
      - 'failed to parse kernel config: unable to load kernel module'
      - 'version \WGLIBC_[\d.]+'' not found'
      - 'Fatal glibc error: CPU does not support'
      - 'can only be run on AMD64 processors with v\d microarchitecture'
    unless: '\[WARNING'
    summary: The kernel, C library or CPU of {host} is too old for this release.
    next_steps:
      - Upgrade the operating system of {host}, or give the virtual machine a newer CPU type. If {host} is in use, drain it before the reboot, and take one node at a time.
      - step: Or, for a new cluster, use an older release. Do not downgrade one that is in use.
        when: {cluster_is: new}
    reference: kubernetes/system-validators, glibc and the Go runtime
    matches:
      - '[ERROR SystemVerification]: unsupported kernel release: 3.10.0-1160.el7.x86_64'
      - '[ERROR SystemVerification]: kernel release 3.10.0-1160.el7.x86_64 is unsupported.'
      - '[ERROR SystemVerification]: unexpected kernel config: CONFIG_CGROUP_BPF'
      - '[ERROR SystemVerification]: failed to parse kernel config: unable to load kernel module: "configs"'
      - 'containerd: /lib64/libc.so.6: version `GLIBC_2.34'' not found (required by /usr/local/bin/containerd)'
      - 'Fatal glibc error: CPU does not support x86-64-v2'
      - This program can only be run on AMD64 processors with v2 microarchitecture support.

  - id: node-python
    kind: hint
    category: node-prerequisite
    components: [task]
    pattern:
      - 'python[\d.]*: (?:command )?(?:not found|No such file or directory)'
      - 'The module failed to execute correctly, you probably need to set the interpreter'
      - 'The module interpreter ''[^'']+'' was not found'
      - 'future feature annotations is not defined'
      - 'ansible-core requires a minimum of Python'
      - 'python bindings \(libselinux-python\) aren''t installed'
    priority: -12
    summary: '{host} has no Python that this Ansible can use.'
    next_steps:
      - Install a supported Python 3 on {host} and set `ansible_python_interpreter`.
    reference: ansible-core plugins/action/__init__.py and module_utils/basic.py
    matches:
      - '/bin/sh: 1: /usr/bin/python3: not found'
      - The module failed to execute correctly, you probably need to set the interpreter.
      - The module interpreter '/usr/bin/python3' was not found.
      - 'SyntaxError: future feature annotations is not defined'
      - ansible-core requires a minimum of Python version 3.8.
      - Aborting, target uses selinux but python bindings (libselinux-python) aren't installed!

  - id: node-error
    kind: hint
    category: node-prerequisite
    pattern:
      - '\[ERROR (?:SystemVerification|FileExisting|FileContent|Swap|NumCPU|Mem|Hostname)[^\n]{0,120}'
      - 'Failed to start ContainerManager'
      - 'Failed to find required executable'
      - 'Failed to reload sysctl'
      - 'is not a known OS'
      - 'modprobe: (?:FATAL|ERROR)'
      - 'can''t initialize ip6?tables table'
      - 'exec format error'
      - 'apparmor_parser.{0,300}(?:not found|no such file)'
      - 'System has not been booted with systemd'
      - 'cannot execute ''kubelet --version'''
      - 'couldn''t get kubelet version'
      - 'Could not find the requested service (?!etcd|containerd|docker|crio|systemd-resolved)'
      - 'error while loading shared libraries'
      - 'Failed to (?:connect to bus|get D-Bus connection|create bus connection): '
      - 'Could not fetch rule set generation id'
      - 'iptables[\w ().-]{0,40}: .{0,300}(?:Table does not exist|Protocol not supported|not found)'
      - 'can''t use (?:the )?ipvs proxier'
      - 'kernel version.{0,300}(?:too (?:old|low)|not supported|minimal supported)'
      - 'Illegal instruction'
      - 'swapoff: .{0,300}failed'
      - 'cgroup.{0,300}(?:not (?:mounted|enabled|found)|is missing)'
      - 'is not supported by containerd'
      - 'failed to get rootfs info'
      - 'could not detect clock speed'
      - '/dev/kmsg: '
      - 'No such file or directory: b?''(?:modprobe|iptables|ip|swapoff|sysctl|tar|rsync|systemctl|openssl|ping)'''
      - '\b(?:modprobe|iptables|swapoff|sysctl|tar|rsync|systemctl|openssl|curl|conntrack|socat|ipset): (?:command )?not found'
      - '/proc/sys/\S+ (?:No such file|read-only|contents are not)'
      - 'Failed to start cAdvisor'
      - 'No file was found when using first_found'
      - 'required Python library \((?:libselinux|selinux|dbus|firewall)'
      - 'etcd on unsupported (?:platform without|architecture since \S+ is not set)'
      - 'unsupported distro|error determining OS distribution|cannot identify distro'
      - 'CGROUPS_PIDS: missing'
      - 'Unable to find required ''gtar'' or ''tar'''
      - 'nf_conntrack_max: (?:permission denied|read-only)'
    unless: 'unsupported (?:docker version|graph driver)|no PodsandBox found'
    priority: -20
    summary: '{host} lacks something that Kubernetes needs of the machine{because|}.'
    next_steps:
      - On {host}, install or enable what the first line of evidence names, and check that this kubespray supports the OS release.
    reference: kubeadm, the kubelet, kube-proxy, etcd, kops, systemd, iptables, ansible-core and kubespray
    matches:
      - component: kubelet
        line: '"Failed to start cAdvisor" err="inotify_add_watch /sys/fs/cgroup/cpu: no such file or directory"'
      - 'Failed to create bus connection: No such file or directory'
      - No file was found when using first_found.
      - Failed to import the required Python library (libselinux-python) on worker-7
      - component: etcd
        line: etcd on unsupported platform without ETCD_UNSUPPORTED_ARCH=arm64 set
      - 'CGROUPS_PIDS: missing'
      - Unable to find required 'gtar' or 'tar' binary in the path
      - component: kube-proxy
        line: 'open /proc/sys/net/netfilter/nf_conntrack_max: permission denied'
      - component: kubelet
        line: '"Failed to start ContainerManager" err="system validation failed - wrong number of fields (expected 6, got 7)"'
      - component: nodeup
        line: 'error determining OS distribution: unknown or unsupported distro'
      - '[ERROR FileContent--proc-sys-net-ipv4-ip_forward]: /proc/sys/net/ipv4/ip_forward contents are not set to 1'
      - 'Failed to find required executable "modprobe" in paths: /usr/bin:/bin'
      - 'Failed to reload sysctl: sysctl: permission denied on key ''kernel.panic'''
      - Gentoo is not a known OS
      - 'modprobe: FATAL: Module ip_vs not found in directory /lib/modules/6.8.0-1-kvm'
      - 'iptables v1.8.9 (legacy): can''t initialize iptables table `nat'': Table does not exist (do you need to insmod?)'
      - component: kubelet
        line: 'fork/exec /opt/cni/bin/loopback: exec format error'
      - 'get apparmor_parser version: exec: "apparmor_parser": executable file not found in $PATH'
      - System has not been booted with systemd as init system (PID 1). Can't operate.
      - 'couldn''t get kubelet version: cannot execute ''kubelet --version'''
      - 'Could not find the requested service chronyd: host'
      - 'ipset: error while loading shared libraries: libmnl.so.0: cannot open shared object file'
      - 'Could not fetch rule set generation id: Invalid argument'
      - component: kube-proxy
        line: can't use the IPVS proxier
      - component: cilium-agent
        line: 'kernel version: NOT OK: minimal supported kernel version is >= 4.8'
      - Illegal instruction
      - 'swapoff: /swap.img: swapoff failed: Invalid argument'
      - component: kubelet
        line: 'system validation failed - Following Cgroup subsystem not mounted: [memory]'
      - Gentoo is not supported by containerd.
      - component: kubelet
        line: failed to get rootfs info
      - component: kubelet
        line: 'could not detect clock speed from output: ""'
      - component: kubelet
        line: 'error reading /dev/kmsg: broken pipe'
      - '[Errno 2] No such file or directory: b''modprobe'''
      - '/bin/sh: 1: ipset: not found'

  - id: cgroups-warning
    kind: hint
    category: node-prerequisite
    components: [task]
    pattern:
      - '\[WARNING SystemVerification\]: missing required cgroups'
    priority: 101
    summary: kubeadm found a required cgroup controller missing on {host}, and was told to ignore that.
    next_steps:
      - On {host}, see which are on with `cat /sys/fs/cgroup/cgroup.controllers`, or `cat /proc/cgroups` under cgroup v1.
      - Enable the missing one on the kernel command line, and reboot. If {host} is in use, drain it before the reboot, and take one node at a time.
    reference: kubeadm
    matches:
      - '[WARNING SystemVerification]: missing required cgroups: cpuset'

  - id: apparmor-tools-missing
    kind: cause
    category: node-prerequisite
    pattern: 'apparmor_parser.{0,100}(?:executable file not found|no such file)'
    summary: The kernel of {host} has AppArmor on, but its tools are missing, so no container can start.
    next_steps:
      - Install the package apparmor (apparmor-parser on SUSE) on {host}, and restart the container runtime there. Restarting Docker stops its containers.
    reference: containerd contrib/apparmor
    matches:
      - 'get apparmor_parser version: exec: "apparmor_parser": executable file not found in $PATH'

  - id: owner-missing
    kind: hint
    category: node-prerequisite
    components: [task]
    pattern: 'ch(?:own|grp) failed: failed to look up (?P<what>user|group) (?P<name>[\w.-]{1,64})'
    priority: 5
    summary: '{host} has no {what} called {name} to own a file.'
    next_steps:
      - Correct `kube_owner`, `etcd_owner` or `kube_cert_group` if you set them, or create the {what|account} on {host}.
      - Kubespray makes its own users in the adduser role, which `--tags` and `--skip-tags` can leave out. A run without them applies the whole inventory, and may restart services.
    reference: ansible-core module_utils/basic.py
    matches:
      - 'chown failed: failed to look up user kube'

  - id: interpreter-of-another-host
    kind: hint
    category: node-prerequisite
    components: [task]
    pattern:
      - '(?P<python>/usr/(?:local/)?bin/python3\.\d+): (?:not found|No such file or directory)'
      - 'The module interpreter ''(?P<python>/usr/(?:local/)?bin/python3\.\d+)'' was not found'
    priority: -11
    explains: [node-python]
    summary: '{host} has no {python}. Ansible may have that path from another host, or from facts cached before an upgrade of the OS.'
    next_steps:
      - 'If `python3 --version` works on {host}, set `ansible_python_interpreter: /usr/bin/python3` in group_vars/all. Otherwise install Python 3 there.'
    reference: ansible-core plugins/action/__init__.py
    matches:
      - '/bin/sh: 1: /usr/bin/python3.12: not found'
      - The module interpreter '/usr/bin/python3.12' was not found.

  - id: tool-not-installed
    kind: hint
    category: node-prerequisite
    components: [task]
    pattern: 'No such file or directory: b?''(?P<program>modprobe|iptables|ip|swapoff|sysctl|tar|rsync|openssl|ping)'''
    priority: -19
    summary: '{host} lacks the binary {program}, or it is not in the PATH.'
    next_steps:
      - Install the package that has `{program}` on {host}, and on the other nodes made from the same image.
      - step: That is iputils-ping on Debian and Ubuntu, and iputils elsewhere.
        when: {program: [known, ping]}
    reference: ansible-core module_utils/basic.py, and kubespray roles/system_packages/vars/main.yml
    matches:
      - '[Errno 2] No such file or directory: b''rsync'''

  - id: ipset-unusable
    kind: hint
    category: node-prerequisite
    pattern:
      - 'error getting ipset version'
      - 'Bad return code from ''ipset list'
    unless: 'Kernel and userspace incompatible|executable file not found'
    priority: -15
    summary: ipset fails on {host}, most often because the kernel lacks its modules.
    next_steps:
      - On {host}, try `sudo modprobe -a ip_set xt_set`. If they are not found, install kernel-modules-extra of the running kernel on Red Hat's family, or linux-modules-extra on Ubuntu.
    reference: kubernetes pkg/proxy/ipvs, calico felix/ipsets/ipsets.go and kubespray docs/operating_systems/rhel.md
    matches:
      - 'can''t use the IPVS proxier: error getting ipset version, error: exit status 1'
      - 'Bad return code from ''ipset list''. error=exit status 1'

  - id: address-space-too-small
    kind: cause
    category: node-prerequisite
    pattern:
      - 'MmapAligned\(\) failed - unable to allocate'
      - 'TCMalloc assumes a \d+-bit virtual address space'
    explains: [resource-pressure]
    summary: A program built with TCMalloc, such as Cilium's Envoy, cannot map the addresses that it expects on {host}. Some kernels for ARM, such as Raspberry Pi OS's, give too few, however much memory is free.
    next_steps:
      - On {host}, `grep CONFIG_ARM64_VA_BITS= /boot/config-$(uname -r)` should give 48. Boot a kernel that does.
      - Or, if you use none of Cilium's layer 7 features, set the Helm value envoy.enabled to false; from 2.29, under `cilium_extra_values`.
    reference: tcmalloc system-alloc.cc
    matches:
      - 'MmapAligned() failed - unable to allocate with tag (hint, size, alignment) - is something limiting address placement?'
      - 'Note: the allocation may have failed because TCMalloc assumes a 48-bit virtual address space size'

  - id: mount-is-noexec
    kind: cause
    category: node-prerequisite
    explains: [privilege]
    formerly: [programs-cannot-run-there]
    summary: '{mount} is mounted noexec on {host}, so no binary that kubespray puts there can be run.'
    next_steps:
      - On {host}, run `sudo mount -o remount,exec {mount}`, and correct /etc/fstab.
      - Or point `local_release_dir` or `bin_dir`, whichever lies there, at another mount.

  - id: forwarding-is-off
    kind: cause
    category: node-prerequisite
    explains: [cni]
    summary: IP forwarding is off on {node}, so its pods cannot reach other nodes.
    next_steps:
      - On {node}, find what turns it off with `grep -r ip_forward /etc/sysctl.conf /etc/sysctl.d`, correct that, and run `sudo sysctl -w net.ipv4.ip_forward=1`.

  - id: modules-do-not-run
    kind: cause
    category: node-prerequisite
    summary: 'Ansible''s modules do not run on {host}: {error}'
    next_steps:
      - Install a Python that this release of Ansible supports there, and name it in `ansible_python_interpreter`.
