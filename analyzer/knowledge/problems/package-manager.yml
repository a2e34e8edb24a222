format_version: 1
signatures:
  - id: package-lock
    kind: cause
    category: package-manager
    components: [task]
    pattern:
      - 'Could not get lock /var/(?:lib|cache)/'
      - 'Unable to (?:acquire the dpkg frontend lock|lock (?:the administration )?directory)'
      - 'dpkg [\w ]{1,20} was locked by another process'
      - '(?:yum|dnf) lockfile is held by another process'
      - 'Another app is currently holding the yum lock'
      - 'can''t create transaction lock on \S+ \(Resource temporarily'
      - 'System management is locked by the application'
      - 'Waiting for (?:cache lock|process with pid \d+ to finish)'
    formerly: [lock-held]
    values: [process]
    summary: The package manager's lock on {host} is held by {process|another process}.
    next_steps:
      - Wait for {process|it, usually unattended-upgrades or cloud-init on a fresh machine,} to end; on {host}, `sudo lslocks` shows the lock. Leave the process and its lock file alone, since an interrupted install leaves packages half configured.
    reference: apt, dpkg, yum, rpm and zypper
    matches:
      - 'E: Could not get lock /var/lib/apt/lists/lock. It is held by process 912 (apt-get)'
      - 'E: Unable to acquire the dpkg frontend lock (/var/lib/dpkg/lock-frontend), is another process using it?'
      - 'dpkg: error: dpkg frontend lock was locked by another process'
      - yum lockfile is held by another process
      - Another app is currently holding the yum lock; waiting for it to exit...
      - 'error: can''t create transaction lock on /var/lib/rpm/.rpm.lock (Resource temporarily unavailable)'
      - System management is locked by the application with pid 912 (zypper).
      - 'Waiting for cache lock: Could not get lock /var/lib/dpkg/lock-frontend. It is held by process 912'

  - id: package-missing
    kind: cause
    category: package-manager
    components: [task]
    pattern:
      - 'No package matching ''(?P<package>[^'']+)'' (?:is available|found)'
      - 'Unable to locate package (?P<package>\S+)'
      - 'Package ''?(?P<package>[^\s'']+)''? has no installation candidate'
      - 'No package (?P<package>\S+) available'
      - 'No match for argument: (?P<package>\S+)'
      - 'Unable to find a match: (?P<package>\S+)'
      - 'Version ''[^'']+'' for ''(?P<package>[^'']+)'' was not found'
      - 'no available installation candidate for (?P<package>\S+)'
      - 'No provider of ''(?P<package>[^'']+)'' found'
    summary: The repositories of {host} do not offer the package {package}.
    next_steps:
      - On {host}, refresh them with `{refresh_packages}` and enable the one that holds it; check that this kubespray supports the OS release.
    reference: apt, dnf, zypper and their Ansible modules
    matches:
      - No package matching 'aufs-tools' is available
      - 'E: Unable to locate package conntrack'
      - 'E: Package ''python-apt'' has no installation candidate'
      - No package container-selinux available.
      - 'No match for argument: ipvsadm'
      - 'Error: Unable to find a match: ipvsadm'
      - 'E: Version ''1.6.4-1'' for ''containerd.io'' was not found'
      - no available installation candidate for containerd.io=1.6.4-1
      - No provider of 'socat' found.

  - id: package-release-info-changed
    kind: cause
    category: package-manager
    components: [task]
    pattern: 'Repository ''[^'']+'' changed its ''(?P<field>\w+)'' value'
    unless: '\AN: '
    priority: -9
    summary: A package repository of {host} has changed its {field}, and apt refuses it until the change is confirmed.
    next_steps:
      - If the change in the evidence is one that you expect, as from stable to oldstable, confirm it on {host} with `sudo apt-get update --allow-releaseinfo-change`.
    reference: apt-get(8) and apt-secure(8)
    matches:
      - 'E: Repository ''http://mirror.example.test stable InRelease'' changed its ''Suite'' value from ''stable'' to ''oldstable'''

  - id: package-repository
    kind: cause
    category: package-manager
    components: [task]
    pattern:
      - 'Failed to download metadata for repo'
      - 'Cannot (?:download repomd\.xml|find a valid baseurl for repo|prepare internal mirrorlist|retrieve metalink)'
      - '(?:does not have|no longer has) a Release file'
      - 'E: ?Failed to fetch '
      - 'E: ?(?:Malformed (?:entry|line)|The list of sources could not be read|Conflicting values set for option)'
      - 'There are no enabled repositories'
      - 'Hash Sum mismatch'
      - 'Some index files failed to download'
      - 'Status code: [45]\d\d for \S+repomd\.xml'
      - 'Could not retrieve mirrorlist'
      - 'No more mirrors to try'
      - 'All mirrors were (?:already )?tried'
      - 'Could not resolve host: mirrorlist\.centos\.org'
      - 'Release file for \S+ is expired'
    priority: -10
    summary: A package repository of {host} is unreachable or no longer valid.
    next_steps:
      - On {host}, run `{refresh_packages}`, and fix or remove the repository that it names.
    reference: apt, dnf, librepo and yum
    matches:
      - 'Failed to download metadata for repo ''appstream'': Cannot prepare internal mirrorlist: No URLs in mirrorlist'
      - 'E: The repository ''http://mirror.example.test stable Release'' does not have a Release file.'
      - 'E: Failed to fetch http://mirror.example.test/pool/socat.deb  Hash Sum mismatch'
      - 'E: Malformed entry 1 in list file /etc/apt/sources.list.d/docker.list (Component)'
      - There are no enabled repositories in "/etc/yum.repos.d".
      - 'E: Some index files failed to download. They have been ignored, or old ones used instead.'
      - 'Status code: 404 for http://mirror.example.test/repodata/repomd.xml (IP: 192.0.2.8)'
      - Could not retrieve mirrorlist http://mirror.example.test/?release=7 error was
      - No more mirrors to try - All mirrors were already tried without success
      - 'Could not resolve host: mirrorlist.centos.org'
      - 'E: Release file for http://mirror.example.test/dists/stable/InRelease is expired (invalid since 3d 2h 1min 4s).'

  - id: package-signature
    kind: cause
    category: package-manager
    components: [task]
    pattern:
      - 'NO_PUBKEY \w+'
      - 'EXPKEYSIG \w+'
      - 'The repository ''[^'']+'' is (?:not|no longer) signed'
      - 'GPG check FAILED'
      - 'Failed to validate GPG signature for'
      - 'Public key for \S+ is not installed'
      - 'repomd\.xml (?:GPG )?signature (?:verification error|could not be verified)'
    summary: '{host} does not trust the signature of a package repository.'
    next_steps:
      - Import the repository's current signing key on {host}, once its fingerprint agrees with the publisher's.
      - Or disable the repository.
    reference: apt, dnf, librepo and yum
    matches:
      - 'The following signatures couldn''t be verified because the public key is not available: NO_PUBKEY 0123456789ABCDEF'
      - 'The following signatures were invalid: EXPKEYSIG 0123456789ABCDEF'
      - 'E: The repository ''http://mirror.example.test stable InRelease'' is no longer signed.'
      - 'Error: GPG check FAILED'
      - 'Failed to validate GPG signature for socat-1.7.4-5.el9.x86_64: Public key for socat-1.7.4-5.el9.x86_64.rpm is not installed'
      - 'repomd.xml GPG signature verification error: Bad GPG signature'

  - id: package-conflict
    kind: cause
    category: package-manager
    components: [task]
    pattern:
      - 'have unmet dependencies'
      - 'you have held broken packages'
      - 'Depsolve Error'
      - 'conflicts with file from package'
      - 'nothing provides \S+'
      - 'Held packages were changed and -y was used'
      - 'Packages were downgraded and -y was used'
      - 'trying to overwrite ''[^'']+'', which is also in package'
      - 'dpkg was interrupted, you must manually run'
      - 'rpmdb open failed'
      - 'conflicting requests'
      - 'problem with installed package'
      - 'Package: .{0,300} Requires: '
    summary: The packages on {host} conflict, or an earlier install was left half done.
    next_steps:
      - step: With apt, see what is wrong on {host} with `sudo dpkg --audit` and `apt-get -s -f install`, which change nothing. `sudo dpkg --configure -a` finishes an interrupted install.
        when: {packages: apt-get}
      - step: With dnf or yum, see what is wrong on {host} with `sudo yum check`, which changes nothing.
        when: {packages: [dnf, yum]}
      - 'Read what any other repair would remove or restart: if that is the container runtime, drain {host} first.'
    reference: apt, dpkg, dnf, yum and rpm
    matches:
      - 'E: dpkg was interrupted, you must manually run ''dpkg --configure -a'' to correct the problem.'
      - 'The following packages have unmet dependencies:'
      - 'E: Unable to correct problems, you have held broken packages.'
      - 'Depsolve Error occurred: conflicting requests'
      - file /usr/bin/runc from install of containerd.io-1.6.4 conflicts with file from package runc-1.1.4
      - nothing provides container-selinux needed by containerd.io-1.6.4
      - 'E: Held packages were changed and -y was used without --allow-change-held-packages.'
      - 'E: Packages were downgraded and -y was used without --allow-downgrades.'
      - trying to overwrite '/usr/bin/runc', which is also in package runc 1.1.5
      - 'Error: rpmdb open failed'
      - problem with installed package podman-4.9.4
      - "Error: Package: containerd.io-1.6.4 (docker-ce)\n    Requires: container-selinux"

  - id: package-error
    kind: hint
    category: package-manager
    components: [task]
    pattern:
      - 'Failed to update apt cache'
      - 'apt cache update failed'
      - '/usr/bin/apt(?:-get|-mark)? .{0,300}failed'
      - 'Sub-process /usr/bin/dpkg returned an error'
      - '^dpkg: error'
      - 'Failed to (?:install some of the specified|download) packages'
      - 'Failure talking to yum'
      - 'Transaction (?:test|check) error'
      - 'Could not (?:import (?:the dnf python module|python modules: apt)|detect which major revision of)'
      - 'apt must be installed'
      - 'This system is not registered'
      - 'Zypper run command failed'
      - '^E: \w'
      - 'apt-key: (?:command )?not found'
      - 'Failed to find required executable "?(?:apt-key|gpg|apt-get|dnf|yum)'
      - 'Error fetching key \S+ from keyserver'
      - 'no valid OpenPGP data found'
      - 'Could not get lock'
      - '\b(?:yum|dnf|rpm|zypper|rpm-ostree)\b[^\n]{0,60}(?:error|failed)'
      - 'Errors during downloading metadata'
      - 'subscription-manager'
      - 'Failed to lock apt for exclusive operation'
      - 'mirrorlist\.centos\.org'
    priority: -15
    summary: The package manager on {host} failed.
    next_steps:
      - On {host}, run `{refresh_packages}`, then install the package by hand to see the whole error.
    reference: apt, dpkg, dnf, gpg and Ansible's package modules
    matches:
      - 'Failed to update apt cache: unknown reason'
      - apt cache update failed
      - '''/usr/bin/apt-get -y install ''socat'''' failed: E: Sub-process /usr/bin/dpkg returned an error code (1)'
      - 'dpkg: error processing package socat (--configure):'
      - Failed to install some of the specified packages
      - 'Failure talking to yum: database disk image is malformed'
      - 'Transaction test error:'
      - Could not import the dnf python module using /usr/bin/python3
      - python3-apt must be installed and visible from /usr/bin/python3.
      - This system is not registered with an entitlement server.
      - Zypper run command failed with return code 4.
      - 'E: Could not get lock /var/lib/dpkg/lock-frontend. It is held by process 912'
      - 'Failed to find required executable "apt-key" in paths: /usr/bin:/bin'
      - 'Error fetching key 0123456789ABCDEF from keyserver: keys.example.test'
      - 'gpg: no valid OpenPGP data found.'
      - 'Errors during downloading metadata for repository ''appstream'':'
      - '[Errno 2] No such file or directory: b''/sbin/subscription-manager'''
      - Failed to lock apt for exclusive operation
      - 'Curl error (6): Couldn''t resolve host name for http://mirrorlist.centos.org/?release=8'
      - '/bin/sh: 1: apt-key: not found'

  - id: package-task-failed
    kind: hint
    category: package-manager
    components: [task]
    tasks: {table: package_task_failed}
    pattern: '\S[^\n]{0,120}'
    unless: 'is undefined|undefined variable|has no attribute|conditional check|Unsupported parameters|while templating|Permission denied|python[\d.]*: not found|chart repository'
    priority: -18
    summary: A package task failed on {host}.
    next_steps:
      - On {host}, run `{refresh_packages}`, then install the package by hand to see the whole error.
    reference: kubespray roles/system_packages/tasks/main.yml
    matches:
      - task: 'system_packages : Manage packages'
        line: Unknown Error occurred
    rejects:
      - task: 'system_packages : Manage packages'
        line: '''pkgs'' is undefined'
