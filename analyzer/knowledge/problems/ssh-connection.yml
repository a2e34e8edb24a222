format_version: 1
signatures:
  - id: ssh-key-refused
    kind: cause
    category: ssh-connection
    components: [task]
    pattern:
      - 'Permission denied \((?:publickey|password|gssapi|keyboard)[\w,-]*\)'
      - 'Permission denied, please try again'
      - 'Too many authentication failures'
      - 'Invalid/incorrect (?:username/)?password'
      - 'Failed to authenticate: Authentication failed'
      - 'no mutual signature (?:algorithm|supported)'
    unless: 'git@'
    priority: 60
    summary: '{host} refuses the SSH login.'
    next_steps:
      - Check `ansible_user` and the key given with `--private-key`; the key's public half must be in that user's authorized_keys.
      - On the controller, test with `{ansible} {host} -m ping -vvv`.
    reference: OpenSSH, and ansible-core's ssh and paramiko connections
    matches:
      - 'Failed to connect to the host via ssh: deploy@192.0.2.4: Permission denied (publickey,password).'
      - Permission denied, please try again.
      - 'Received disconnect from 192.0.2.4 port 22:2: Too many authentication failures'
      - 'Invalid/incorrect password: Permission denied, please try again.'
      - 'Failed to authenticate: Authentication failed.'
      - 'sign_and_send_pubkey: no mutual signature supported'

  - id: ssh-key-unusable
    kind: cause
    category: ssh-connection
    components: [task]
    pattern:
      - 'UNPROTECTED PRIVATE KEY FILE'
      - 'Permissions \d+ for ''[^'']+'' are too open'
      - 'Load key "[^"]+": (?:invalid format|bad permissions|error in libcrypto|Permission denied)'
      - 'no such identity: \S+'
      - 'via ssh: Warning: Identity file \S+ not accessible'
    priority: 62
    explains: [ssh-key-refused]
    summary: SSH cannot use the private key.
    next_steps:
      - Check the path in `ansible_ssh_private_key_file` or `--private-key`, and that only its owner can read the key.
      - step: On the controller, `chmod 600 {path}` makes it private.
        when: {path: known}
    reference: OpenSSH
    matches:
      - 'Load key "/home/deploy/.ssh/id_ed25519": bad permissions'
      - '@         WARNING: UNPROTECTED PRIVATE KEY FILE!          @'
      - Permissions 0644 for '/home/deploy/.ssh/id_ed25519' are too open.
      - 'no such identity: /home/deploy/.ssh/id_ed25519: No such file or directory'
      - 'Failed to connect to the host via ssh: Warning: Identity file /srv/key not accessible: No such file or directory.'

  - id: ssh-host-unreachable
    kind: cause
    category: ssh-connection
    components: [task]
    pattern:
      - 'connect to host (?P<address>\S+) port (?P<port>\d+): (?:Connection timed out|Operation timed out|No route to host|Connection refused|Network is unreachable|Host is down)'
      - 'Unable to connect to port (?P<port>\d+) on (?P<address>\S+)'
    priority: 60
    summary: The controller cannot reach SSH on {address}, port {port}.
    next_steps:
      - Check that the machine is up, and `ansible_host` and `ansible_port`; a private address needs a `bastion` host in the inventory.
      - On the controller, test with `nc -vz {address} {port}`.
    reference: OpenSSH and paramiko
    matches:
      - 'Failed to connect to the host via ssh: ssh: connect to host 192.0.2.4 port 22: No route to host'
      - 'ssh: connect to host bastion.example.test port 2222: Connection timed out'
      - Unable to connect to port 22 on 192.0.2.4

  - id: ssh-name-unknown
    kind: cause
    category: ssh-connection
    components: [task]
    pattern: 'Could not resolve hostname (?P<name>[^\s:]+)'
    priority: 60
    summary: The controller cannot resolve {name}, so it cannot connect.
    next_steps:
      - Set `ansible_host` to the machine's address in the inventory.
    reference: OpenSSH
    matches:
      - 'ssh: Could not resolve hostname worker-7: Name or service not known'

  - id: ssh-host-key
    kind: cause
    category: ssh-connection
    components: [task]
    pattern:
      - 'Host key verification failed'
      - 'REMOTE HOST IDENTIFICATION HAS CHANGED'
      - 'Using a SSH password instead of a key is not possible because Host Key checking'
    priority: 60
    summary: SSH does not accept the host key of {host}.
    next_steps:
      - 'Compare the new fingerprint with the one on the machine''s console: another machine may have taken its address, and kubespray would install on that.'
      - If it is the right machine, drop the old key on the controller with `ssh-keygen -R {ssh_address}`, and connect once by hand.
    reference: OpenSSH and ansible-core plugins/connection/ssh.py
    matches:
      - 'Failed to connect to the host via ssh: Host key verification failed.'
      - '@    WARNING: REMOTE HOST IDENTIFICATION HAS CHANGED!     @'
      - Using a SSH password instead of a key is not possible because Host Key checking is enabled and sshpass does not support this.

  - id: ssh-handshake-dropped
    kind: cause
    category: ssh-connection
    components: [task]
    pattern:
      - '(?:kex|ssh)_exchange_identification: '
      - 'Connection timed out during banner exchange'
      - 'System is booting up\. Unprivileged users'
    priority: 60
    summary: The SSH connection to {host} is dropped before the login.
    next_steps:
      - On the controller, see where it stops with `{ansible} {host} -m ping -vvvv`. If that works, lower `--forks` or raise MaxStartups in sshd, on a bastion too.
    reference: OpenSSH and systemd
    matches:
      - 'kex_exchange_identification: read: Connection reset by peer'
      - Connection timed out during banner exchange
      - System is booting up. Unprivileged users are not permitted to log in yet.

  - id: ssh-jump-fails
    kind: cause
    category: ssh-connection
    components: [task]
    pattern:
      - 'Connection closed by UNKNOWN port 65535'
      - 'channel \d+: open failed: '
      - 'stdio forwarding failed'
    priority: 60
    explains: [ssh-handshake-dropped]
    summary: The SSH connection to {host} goes through a bastion or a proxy command, and ends before the login.
    next_steps:
      - On the controller, see where it stops with `{ansible} {host} -m ping -vvvv`. The bastion must accept your login, have `AllowTcpForwarding yes` in its sshd_config, and reach the SSH port of {host}.
      - Or, if that command works, lower `--forks` or raise MaxStartups in the bastion's sshd.
    reference: OpenSSH
    matches:
      - Connection closed by UNKNOWN port 65535
      - 'channel 0: open failed: connect failed: No route to host'
      - stdio forwarding failed

  - id: ssh-session-lost
    kind: hint
    category: ssh-connection
    components: [task]
    pattern:
      - 'Failed to connect to the host via ssh'
      - 'Data could not be sent to remote host'
      - 'mux_client_\w+: '
      - 'client_loop: send disconnect'
      - 'packet_write_wait: '
      - 'Timeout, server \S+ not responding'
      - 'Connection (?:closed|reset) by \S+ port \d+'
      - 'Connection to \S+ closed by remote host'
      - 'failed to transfer file to'
      - 'Timed out waiting for last boot time check'
      - 'timed out waiting for ping module test'
      - '^ssh: '
      - '^unreachable: True$'
      - 'Failed to connect to new control master'
      - 'no matching (?:host key type|key exchange method|cipher) found'
      - 'ssh_dispatch_run_fatal: '
      - 'Error reading SSH protocol banner'
      - '(?:sftp|scp) transfer mechanism failed'
      - 'subsystem request failed on channel'
      - 'Authentication failure'
      - 'Received disconnect from \S+ port'
      - 'Timeout when waiting for (?:search string OpenSSH|\S+:22\b)'
      - 'Permission denied(?: \(\w+[,)]|, please try again)'
    unless: 'python[\d.]*: (?:No such file|(?:command )?not found)'
    priority: -2
    summary: The SSH connection to {host} failed or was lost.
    next_steps:
      - On the controller, test with `{ansible} {host} -m ping -vvv`.
      - If it worked earlier in the run, see whether the machine rebooted or ran out of memory.
      - step: If it is gone for good, take it out of the inventory, since one such host stops kubespray's plays for all.
        when: {installer: kubespray}
    reference: OpenSSH, paramiko and ansible-core
    matches:
      - 'Failed to connect to the host via ssh: Shared connection to 192.0.2.4 closed.'
      - Data could not be sent to remote host "192.0.2.4". Make sure this host can be reached over ssh
      - 'mux_client_hello_exchange: write packet: Broken pipe'
      - 'client_loop: send disconnect: Broken pipe'
      - 'unreachable: True'
      - 'ssh_packet_write_wait: Broken pipe'
      - Timeout, server 192.0.2.4 not responding.
      - Connection closed by 192.0.2.4 port 22
      - Connection to 192.0.2.4 closed by remote host.
      - failed to transfer file to /home/deploy/AnsiballZ_setup.py
      - Timed out waiting for last boot time check (timeout=600)
      - timed out waiting for ping module test
      - 'ssh: connect to host 192.0.2.4 port 22: Invalid argument'
      - Failed to connect to new control master
      - 'Unable to negotiate with 192.0.2.4 port 22: no matching host key type found. Their offer: ssh-rsa'
      - 'ssh_dispatch_run_fatal: Connection to 192.0.2.4 port 22: incorrect signature'
      - Error reading SSH protocol banner
      - sftp transfer mechanism failed on [192.0.2.4]. Use ANSIBLE_DEBUG=1 to see detailed information
      - subsystem request failed on channel 0
      - Authentication failure
      - 'Received disconnect from 192.0.2.4 port 22:2: Packet corrupt'
      - Timeout when waiting for search string OpenSSH in 192.0.2.4:22
      - 'deploy@192.0.2.4: Permission denied (hostbased).'
    rejects:
      - 'Failed to connect to the host via ssh: /usr/bin/python3: No such file or directory'

  - id: ssh-account-unusable
    kind: cause
    category: ssh-connection
    components: [task]
    pattern:
      - 'Please login as the user "(?P<user>[\w-]+)" rather than'
      - 'Password change required but no TTY available'
      - 'This account is currently not available'
      - 'Your account has expired'
    priority: 60
    summary: '{host} accepts the key, and does not give that account a shell.'
    next_steps:
      - Set `ansible_user` to {user|an account that can log in}, or renew the account's password.
    reference: OpenSSH, PAM and cloud-init
    matches:
      - Please login as the user "ubuntu" rather than the user "root".
      - Password change required but no TTY available.
      - This account is currently not available.
      - Your account has expired; please contact your system administrator.

  - id: host-lost
    kind: cause
    category: ssh-connection
    priority: 70
    summary: '{host} answered earlier in this run, and then dropped off SSH.'
    next_steps:
      - See whether {host} is powered off, rebooting or newly firewalled; once it is back, read `sudo journalctl -b -1 -e` there and run again.

  - id: login-fails
    kind: cause
    category: ssh-connection
    summary: 'Ansible cannot log in to {host}: {error}'
    next_steps:
      - Check `ansible_host`, `ansible_port` and `ansible_user`, and try the same login with ssh.

  - id: node-to-remove-is-down
    kind: cause
    category: ssh-connection
    summary: remove-node.yml logs in to {host} to wipe it, and {host} cannot be reached.
    next_steps:
      - Start {host} first, so that the run can drain and wipe it.
      - step: If {host} is gone for good, keep it switched off and add `-e reset_nodes=false -e allow_ungraceful_removal=true`. That deletes its pods even if the drain fails.
        destructive: true
      - step: If you add those options, add `-e etcd_access_address={member_address}` too. Its etcd member is then lost.
        destructive: true
        when: {member_address: known}
