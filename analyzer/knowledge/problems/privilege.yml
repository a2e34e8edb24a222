format_version: 1
signatures:
  - id: sudo-password
    kind: cause
    category: privilege
    components: [task]
    pattern:
      - 'Missing (?:sudo|su|become) password'
      - 'Incorrect (?:sudo|su|become) password'
      - 'sudo: a (?:password|terminal) is required'
      - 'sudo: no tty present'
      - 'sudo: \d+ incorrect password attempt'
      - 'you must have a tty to run sudo'
    priority: 61
    summary: sudo asks for a password or a terminal, and Ansible has no valid one.
    next_steps:
      - Add `--ask-become-pass`, or give the login user passwordless sudo; a task delegated to localhost needs sudo on the controller.
    reference: ansible-core plugins/connection/ssh.py, and sudo
    matches:
      - Missing sudo password
      - 'sudo: a password is required'
      - Incorrect sudo password
      - 'sudo: no tty present and no askpass program specified'
      - 'sudo: 3 incorrect password attempts'
      - 'sudo: sorry, you must have a tty to run sudo'

  - id: sudo-denied
    kind: cause
    category: privilege
    components: [task]
    pattern:
      - 'is not in the sudoers file'
      - 'is not allowed to (?:execute|run sudo)'
      - 'may not run sudo on'
      - 'sudo: (?:command )?not found'
      - 'sudo must be owned by uid 0'
      - 'effective uid is not 0'
      - 'sudo: (?:account validation failure|Account or password is expired|PAM account management error)'
    priority: 61
    summary: The login user cannot use sudo on {host}.
    next_steps:
      - On {host}, as root, install sudo and grant the user full rights with `visudo -f /etc/sudoers.d/ansible`.
      - On the controller, test with `{ansible} {host} -b -m command -a id`.
    reference: sudo
    matches:
      - deploy is not in the sudoers file.
      - Sorry, user deploy is not allowed to execute '/bin/sh' as root on worker-7.
      - Sorry, user deploy may not run sudo on worker-7.
      - '/bin/sh: 1: sudo: not found'
      - 'sudo: /usr/bin/sudo must be owned by uid 0 and have the setuid bit set'
      - 'sudo: effective uid is not 0, is /usr/bin/sudo on a file system with the ''nosuid'' option set or an NFS file system without root privileges?'
      - 'sudo: account validation failure, is your account locked?'

  - id: become-prompt-timeout
    kind: hint
    category: privilege
    components: [task]
    pattern:
      - 'waiting for privilege escalation prompt'
      - 'Timed out waiting for become success'
    summary: sudo on {host} did not answer in time.
    next_steps:
      - 'On {host}, run `time sudo true`: a hostname that does not resolve slows it. Check the become password, or raise `--timeout`.'
    reference: ansible-core plugins/connection/ssh.py
    matches:
      - 'Timeout (12s) waiting for privilege escalation prompt:'
      - Timed out waiting for become success

  - id: not-root
    kind: cause
    category: privilege
    components: [task]
    pattern:
      - '\[Errno 13\] Permission denied: b?''/(?:etc|usr|var|opt|root|run|srv|proc|sys|lib)\b'
      - '\(13: Permission denied\)'
      - 'are you root\?'
      - 'This command has to be run (?:under the root user|with superuser privileges)'
      - 'You need to be root to perform this command'
      - 'user is not running as root'
      - 'Interactive authentication required'
      - 'requires superuser privilege'
      - 'Permission denied \(you must be root\)'
      - 'cannot create (?:directory|regular file) \W{1,3}/(?:etc|usr|var|opt)\S* Permission denied'
      - '(?:could not open lock file|can''t create transaction lock) .{0,300}Permission denied'
      - 'Root privileges are required'
      - '(?:user|group)add: Permission denied'
      - '(?:containerd|docker|crio)\.sock: connect: permission denied'
      - 'rootless containerd not running'
      - 'swapoff: Not superuser'
      - 'kubelet needs to run as uid'
    unless: 'unsandboxed as root'
    formerly: [run-is-not-root]
    priority: 10
    explains: [package-error, package-task-failed, package-lock]
    summary: Ansible does not run as root on {host}.
    next_steps:
      - Run with `-b` (`--become`), and make sure that `ansible_become_user` is unset or root.
      - On the controller, `{ansible} {host} -b -m command -a id` must print uid=0.
    reference: Python, the package managers, systemd, kubeadm, nerdctl and the kubelet
    matches:
      - 'There was an issue creating /etc/cni as requested: [Errno 13] Permission denied: b''/etc/cni'''
      - '[ERROR IsPrivilegedUser]: user is not running as root'
      - 'E: Could not open lock file /var/lib/dpkg/lock-frontend - open (13: Permission denied)'
      - 'E: Unable to lock the administration directory (/var/lib/dpkg/), are you root?'
      - This command has to be run under the root user.
      - You need to be root to perform this command.
      - 'Failed to restart etcd.service: Interactive authentication required.'
      - 'dpkg: error: requested operation requires superuser privilege'
      - 'Could not fetch rule set generation id: Permission denied (you must be root)'
      - 'mkdir: cannot create directory ''/etc/ssl/etcd'': Permission denied'
      - Root privileges are required to run this command.
      - 'useradd: Permission denied.'
      - 'dial unix /run/containerd/containerd.sock: connect: permission denied'
      - rootless containerd not running?
      - 'swapoff: Not superuser.'
      - kubelet needs to run as uid `0`. It is being run as 1000
    rejects:
      - '[Errno 1] Operation not permitted: b''/etc/.ansible_tmp'' -> b''/etc/resolv.conf'''

  - id: controller-cannot-pull
    kind: cause
    category: privilege
    components: [task]
    pattern: 'User is not in docker group and cannot become root'
    summary: With `download_localhost`, the controller pulls the images, and your user there can use neither its container runtime nor sudo.
    next_steps:
      - On the controller, install a container runtime and give your user access to it or passwordless sudo.
      - Or turn `download_localhost` off.
    reference: kubespray roles/download/tasks/prep_download.yml
    matches:
      - 'Error: User is not in docker group and cannot become root.'

  - id: remote-tmp-unwritable
    kind: hint
    category: privilege
    components: [task]
    pattern:
      - 'Failed to create temporary directory'
      - 'cannot create directory \S*\.ansible/tmp'
      - 'Failed to set permissions on the temporary files Ansible needs'
      - 'Failed to (?:change ownership|set file mode) (?:of|on) (?:the|remote) temporary files'
      - 'Authentication or permission failure'
    priority: -2
    summary: Ansible cannot write its temporary files on {host}.
    next_steps:
      - Check the owner of `~/.ansible` and the free space on {host}, or set `ansible_remote_tmp`.
    reference: ansible-core plugins/action/__init__.py
    matches:
      - Failed to create temporary directory. In some cases, you may have been able to authenticate and did not have permissions on the target directory.
      - Authentication or permission failure.
      - 'mkdir: cannot create directory ''/home/deploy/.ansible/tmp'': Permission denied'
      - Failed to set permissions on the temporary files Ansible needs to create when becoming an unprivileged user
      - Failed to change ownership of the temporary files Ansible

  - id: permission-denied
    kind: hint
    category: privilege
    components: [task]
    pattern:
      - 'Permission denied'
      - 'Operation not permitted'
      - 'Access denied'
      - '\bch(?:own|grp|mod) failed'
      - '\bnot (?:writable|readable)'
      - '\bsudo: \w'
      - 'must be root|(?:requires?|needs?) root'
    unless: 'dial tcp|\bsend(?:to|msg): '
    priority: -20
    summary: The task lacks the rights for what it tried on {host}.
    next_steps:
      - Run with `--become`, and check the owner of the path in the message.
      - 'If the task ran as root, {host} forbids it: on {host}, `findmnt -T {path|.}` shows a read-only mount, `lsattr -d {path|.}` an immutable file, and `getenforce` whether SELinux may deny it.'
    reference: glibc, systemd, sudo and ansible-core
    matches:
      - 'mv: cannot move ''a'' to ''/srv/b'': Permission denied'
      - '[Errno 1] Operation not permitted: b''/etc/hosts'''
      - 'Failed to restart etcd.service: Access denied'
      - 'chown failed: [Errno 1] Operation not permitted: b''/srv/b'''
      - Destination /etc not writable
      - 'sudo: unable to initialize policy plugin'
      - Permission denied (you must be root)
      - zypper needs root privileges for real execution.

  - id: service-denied
    kind: hint
    category: privilege
    components: [etcd, kubelet, runtime, kube-apiserver]
    pattern:
      - '(?:open|mkdir|stat|exec|spawning|directory:?) .{0,300}permission denied'
      - 'Failed to (?:locate executable|execute) .{0,300}Permission denied'
      - 'exist without desired file permission'
    priority: -21
    summary: '{component} on {host} may not use a file or directory that it needs.'
    next_steps:
      - step: On {host}, check the owner and mode with `sudo namei -l {path}`, and the mount with `findmnt -T {path}`.
        when: {path: known}
      - Look for a noexec mount, and for SELinux denials in /var/log/audit/audit.log on {host}.
    reference: Go os, systemd and etcd 3.4
    matches:
      - 'error listing data dir error=open /var/lib/etcd: permission denied'
      - 'cannot access data directory: directory "/var/lib/etcd","drwxr-xr-x" exist without desired file permission "-rwx------".'
      - 'etcd.service: Failed to locate executable /usr/local/bin/etcd: Permission denied'

  - id: become-fails
    kind: cause
    category: privilege
    summary: 'Ansible cannot become root on {host}: {error}'
    next_steps:
      - Log in to {host} as Ansible does, and see what `sudo true` says there.
