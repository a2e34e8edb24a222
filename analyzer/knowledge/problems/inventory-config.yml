format_version: 1
signatures:
  - id: ip-not-local
    kind: cause
    category: inventory-config
    components: [task]
    pattern:
      - ''' do not contain ''(?P<address>[^'']*)'''
      - '\bip in ansible_all_ipv4_addresses'
    summary: The inventory gives {host} an ip that none of its interfaces has.
    next_steps:
      - Set `ip` to an address that `ip -br addr` lists on {host}; a public or floating address belongs in `ansible_host`.
      - 'Or, if {host} is in a cluster already, give it its old address back: etcd and the certificates know it by that address.'
    reference: kubespray roles/kubernetes/preinstall/tasks/0040-verify-settings.yml
    matches:
      - 'IPv4: ''[''192.0.2.4'']'' and IPv6: ''[]'' do not contain ''198.51.100.4'''
      - '(ip in ansible_all_ipv4_addresses) or (ip in ansible_all_ipv6_addresses)'

  - id: address-not-local
    kind: cause
    category: inventory-config
    pattern:
      - 'listen tcp (?P<address>[\w.:\[\]-]{1,80}): bind: cannot assign requested address'
      - 'node IP: "(?P<address>[^"]+)" not found in the host''s network interfaces'
    explains: [network-blocked, load-balancer]
    summary: '{component|A service} on {host} is told to use {address}, which is not an address of that machine.'
    next_steps:
      - Set `ip` to an address that `ip -br addr` lists on {host}.
      - 'Or, if {host} has worked with {address|that address}, give it the address back: etcd and the certificates know it by that address.'
    configured_by: 'etcd(?:-events)?\.env|kubelet\.env'
    reference: Go net and the kubelet
    matches:
      - component: etcd
        line: 'discovery failed error=listen tcp 198.51.100.4:2380: bind: cannot assign requested address'
      - component: kubelet
        line: 'failed to validate nodeIP: node IP: "198.51.100.4" not found in the host''s network interfaces'

  - id: etcd-peer-url-mismatch
    kind: cause
    category: inventory-config
    components: [etcd, task]
    pattern:
      - 'but missing from --initial-(?:advertise-peer-urls|cluster)'
      - '--initial-cluster must include \S+ given --initial-advertise-peer-urls'
      - 'failed to resolve \S+ to match --initial-cluster'
      - 'couldn''t find local name "[^"]+" in the initial cluster'
      - 'member exists with identical ID'
      - 'initial cluster \S+ has duplicate url'
    explains: [network-blocked]
    summary: etcd on {host} advertises a peer address or name that is not in its own member list.
    next_steps:
      - Make `ip`, `access_ip` and `etcd_member_name` agree for each etcd host; drop `access_ip` unless the nodes reach each other through it.
      - step: 'In a cluster in use, go back to the values that it was installed with: etcd keeps the address of each member in its data.'
        when: {cluster_is: in use}
      - step: Compare ETCD_INITIAL_CLUSTER with ETCD_INITIAL_ADVERTISE_PEER_URLS in /etc/etcd.env on {host}.
        when: {etcd_runs_as: service}
    configured_by: 'etcd(?:-events)?\.env'
    reference: etcd 3.2 to 3.6, server/config/config.go and server/embed/config.go
    matches:
      - '--initial-cluster has etcd1=https://192.0.2.4:2380 but missing from --initial-advertise-peer-urls=https://198.51.100.4:2380'
      - '--initial-cluster must include etcd1=https://192.0.2.4:2380 given --initial-advertise-peer-urls=https://192.0.2.4:2380'
      - failed to resolve https://cp-1.example.test:2380 to match --initial-cluster=etcd1=https://cp-1.example.test:2380
      - couldn't find local name "etcd4" in the initial cluster configuration
      - member exists with identical ID
      - initial cluster etcd1=https://192.0.2.4:2380,etcd2=https://192.0.2.4:2380 has duplicate url

  - id: etcd-url-invalid
    kind: cause
    category: inventory-config
    components: [etcd, task]
    pattern:
      - 'URL address does not have the form "host:port"(?:: (?P<url>\w{1,10}://(?:(?P<bare>[\da-f]{0,4}:[\da-f]{0,4}:[\da-f:]{1,45})|[^\s"]{1,300})))?'
      - '(?P<named>expected IP in URL for binding) \((?P<url>[^)\s]{1,300})\)'
    explains: [network-blocked]
    summary: etcd on {host} cannot use {url|a URL} from its settings.
    next_steps:
      - step: An IPv6 address in a URL needs brackets. Give the host's IPv6 address as `ip6` and `access_ip6`, not as `ip` or `access_ip`; for IPv6 alone, use kubespray 2.28 or later with `ipv4_stack` off and `ipv6_stack` on. A URL that you set yourself, such as `etcd_peer_url`, needs the brackets written.
        when: {bare: known}
      - step: etcd listens only on an IP address. Set `ip` for {host} to one, in place of a name.
        when: {named: known}
      - step: The URL needs a host and a port. Check `ip` and `access_ip` of {host}, and any etcd URL that the inventory sets, such as `etcd_peer_url`.
        when: {bare: unknown, named: unknown}
    configured_by: 'etcd(?:-events)?\.env'
    reference: etcd client/pkg/types/urls.go and server/embed/config.go
    matches:
      - expected IP in URL for binding (https://cp-1:2380)
      - 'URL address does not have the form "host:port": https://192.0.2.4'
      - 'URL address does not have the form "host:port": https://2001:db8::11:2380'

  - id: inventory-groups
    kind: cause
    category: inventory-config
    components: [task]
    tasks: {table: inventory_groups}
    pattern: &group_check
      - 'Assertion failed'
      - 'groups(?:\.|\[)'
    unless: &not_evaluated 'The conditional check|while evaluating conditional|is undefined'
    priority: 2
    summary: The inventory's group kube_control_plane has no host.
    next_steps:
      - &see_groups On the controller, check the groups with `ansible-inventory {inventory} --graph`; their names use underscores.
    reference: kubespray roles/validate_inventory/tasks/main.yml
    matches:
      - task: 'validate_inventory : Stop if kube_control_plane group is empty'
        line: Assertion failed
      - task: 'validate_inventory : Stop if kube_control_plane group is empty'
        line: groups.get( 'kube_control_plane' ) != []

  - id: either-group-empty
    kind: cause
    category: inventory-config
    components: [task]
    tasks: {table: either_group_empty}
    pattern: *group_check
    unless: *not_evaluated
    priority: 2
    summary: The inventory's group kube_control_plane or kube_node has no host. A failed item names which.
    next_steps:
      - *see_groups
      - If there are no workers on purpose, list a control plane node under kube_node too, which lets pods run there. From 2.25.1, kubespray allows an empty kube_node.
    reference: kubespray 2.25.0 roles/kubernetes/preinstall/tasks/0040-verify-settings.yml
    matches:
      - task: 'kubernetes/preinstall : Stop if either kube_control_plane or kube_node group is empty'
        line: Assertion failed
      - task: 'kubernetes/preinstall : Stop if either kube_control_plane or kube_node group is empty'
        line: groups.get( item )

  - id: etcd-group-empty
    kind: cause
    category: inventory-config
    components: [task]
    tasks: {table: etcd_group_empty}
    pattern:
      - 'cannot be empty'
      - 'groups(?:\.|\[)'
    unless: *not_evaluated
    priority: 2
    summary: The inventory's group etcd has no host.
    next_steps:
      - List an odd number of hosts under etcd. They may be the control plane nodes.
      - *see_groups
    reference: kubespray roles/validate_inventory/tasks/main.yml
    matches:
      - task: 'validate_inventory : Stop if etcd group is empty in external etcd mode'
        line: Group 'etcd' cannot be empty in external etcd mode
      - task: 'validate_inventory : Stop if etcd group is empty in external etcd mode'
        line: groups.get('etcd') or etcd_deployment_type == 'kubeadm'

  - id: etcd-group-even
    kind: cause
    category: inventory-config
    components: [task]
    tasks: {table: etcd_group_even}
    pattern: *group_check
    unless: *not_evaluated
    priority: 2
    summary: The inventory gives etcd an even number of hosts, and it needs an odd number.
    next_steps:
      - *see_groups
      - step: 'In a cluster in use, do not just drop a host from the etcd group: it stays a member, and still counts for the quorum.'
        when: {cluster_is: in use}
    reference: kubespray roles/validate_inventory/tasks/main.yml
    matches:
      - task: 'validate_inventory : Stop if even number of etcd hosts'
        line: Assertion failed
      - task: 'validate_inventory : Stop if even number of etcd hosts'
        line: groups.etcd | length is not divisibleby 2

  - id: inventory-unreadable
    kind: cause
    category: inventory-config
    components: [task]
    pattern:
      - 'Unable to parse .{1,300}\sas\san\sinventory\b'
      - 'No inventory was parsed'
      - 'Specified inventory, host pattern and/or --limit leaves us with no hosts'
      - 'Specified hosts and/or --limit does not match any hosts'
      - 'has no attribute ''(?:kube_control_plane|kube_node|k8s_cluster|etcd|kube-master|kube-node|k8s-cluster)'''
    summary: Ansible cannot read the inventory, or it lacks a group that kubespray needs.
    next_steps:
      - 'Name the file after -i, as in `-i inventory/mycluster/inventory.ini`: kubespray''s ansible.cfg skips .ini files in a directory.'
      - On the controller, check the groups with `ansible-inventory {inventory} --graph`, from the kubespray directory.
    reference: ansible-core inventory/manager.py and cli/__init__.py, and Jinja
    matches:
      - 'The error was: ''dict object'' has no attribute ''kube_control_plane'''
      - Unable to parse /srv/inventory/mycluster as an inventory source
      - '[WARNING]: No inventory was parsed, only implicit localhost is available'
      - ERROR! Specified inventory, host pattern and/or --limit leaves us with no hosts to target.
      - ERROR! Specified hosts and/or --limit does not match any hosts

  - id: subnet-settings
    kind: cause
    category: inventory-config
    components: [task, kube-controller-manager]
    pattern:
      - 'is not a valid network range'
      - 'cannot be the same network segment as'
      - 'Not enough (?:ipv[46] )?IPs are available'
      - 'Do not schedule more pods on a node than inet addresses'
      - 'is not within or equal to'
      - '(?:pod|service)Subnet: Invalid value'
      - 'mask size of cluster CIDR must be less than or equal to'
      - 'the size of pod ?subnet with mask \d+ is smaller than the size of node subnet'
      - 'is out the range of cluster cidr'
      - 'there are no remaining CIDRs left to allocate'
    summary: The cluster's subnets overlap, are malformed or are too small.
    next_steps:
      - step: Check `kube_pods_subnet`, `kube_service_addresses`, `kube_network_node_prefix` and `kubelet_max_pods`.
        search: true
      - step: 'In a cluster in use, keep the subnets that it was installed with: its nodes, pods and services hold addresses from them.'
        when: {cluster_is: in use}
    reference: kubespray roles/validate_inventory/tasks/main.yml, kubeadm and kube-controller-manager
    matches:
      - kube_pods_subnet cannot be the same network segment as kube_service_addresses
      - component: kube-controller-manager
        line: cidr 10.244.0.0/24 is out the range of cluster cidr 10.233.64.0/18
      - component: kube-controller-manager
        line: CIDR allocation failed; there are no remaining CIDRs left to allocate in the accepted range
      - kube_pods_subnet = '10.233.64.0/99' is not a valid network range
      - Not enough ipv4 IPs are available for the desired node count.
      - Do not schedule more pods on a node than inet addresses are available.
      - '10.244.0.0/16 is not within or equal to 10.233.64.0/18'
      - 'networking.podSubnet: Invalid value: "10.233.64.0/99": couldn''t parse subnet'
      - component: kube-controller-manager
        line: Invalid --cluster-cidr, mask size of cluster CIDR must be less than or equal to --node-cidr-mask-size configured for CIDR family
      - the size of pod subnet with mask 25 is smaller than the size of node subnet with mask 24

  - id: bad-node-name
    kind: cause
    category: inventory-config
    components: [task]
    pattern:
      - 'Hostname must consist of lower case alphanumeric characters'
      - 'nodeRegistration\.name: Invalid value'
    summary: The name of {host} is not a valid Kubernetes node name.
    next_steps:
      - Rename the host in the inventory, using only lower-case letters, digits, dots and hyphens.
    reference: kubespray roles/kubernetes/preinstall/tasks/0040-verify-settings.yml, and kubeadm
    matches:
      - Hostname must consist of lower case alphanumeric characters, '.' or '-'
      - 'nodeRegistration.name: Invalid value: "worker_7": a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters'

  - id: limit-without-facts
    kind: cause
    category: inventory-config
    components: [task]
    pattern: 'does not support ''--limit'' without a populated facts cache'
    summary: '--limit leaves out hosts whose facts are not cached.'
    next_steps:
      - 'On the controller, run `{ansible_playbook} playbooks/facts.yml` without --limit first. It also bootstraps every host: it installs packages and sets the host name.'
      - That stops at a host that cannot be reached, and then caches no facts. Bring such a host back, or take it out of the inventory.
    reference: kubespray roles/kubernetes/preinstall/tasks/0040-verify-settings.yml
    matches:
      - Kubespray does not support '--limit' without a populated facts cache for the excluded hosts.

  - id: boolean-as-string
    kind: cause
    category: inventory-config
    components: [task]
    tasks: {table: boolean_as_string}
    pattern:
      - ' \| type_debug == ''bool'''
      - 'isn''t a bool'
      - 'Assertion failed'
    unless: 'The conditional check|while evaluating conditional|is undefined'
    summary: A switch is set to a string, where kubespray wants a boolean.
    next_steps:
      - Set it to true or false, without quotes, in a YAML file under group_vars. With `-e`, only JSON gives a boolean.
    reference: kubespray roles/validate_inventory/tasks/main.yml
    matches:
      - task: 'validate_inventory : Stop if known booleans are set as strings'
        line: download_run_once | type_debug == 'bool'
      - task: 'kubernetes/preinstall : Stop if known booleans are set as strings'
        line: helm_enabled isn't a bool
      - task: 'validate_inventory : Stop if known booleans are set as strings'
        line: Assertion failed

  - id: lasting-choice-rejected
    kind: cause
    category: inventory-config
    components: [task]
    tasks: {table: lasting_choice_rejected}
    pattern: '^assertion: (?P<variable>container_manager|kube_network_plugin|etcd_deployment_type|calico_datastore) '
    priority: -5
    summary: kubespray does not accept this `{variable}`, or not together with another setting.
    next_steps:
      - step: For a new cluster, choose a value that the check accepts, or turn off the feature that the task's name mentions.
        when: {cluster_is: new}
      - step: In a cluster in use, keep `{variable}` as it was installed, unless you follow kubespray's guide to migrating it. Turn the feature off, or stay on a release that supports the value.
        when: {cluster_is: in use}
    reference: kubespray roles/validate_inventory/tasks/main.yml
    matches:
      - task: 'validate_inventory : Stop if gvisor_enabled is enabled when container_manager is not containerd'
        line: "assertion: container_manager == 'containerd'"

  - id: download-once-on-flatcar
    kind: cause
    category: inventory-config
    components: [task]
    pattern: 'download_run_once not supported for Flatcar'
    summary: kubespray cannot download once for all nodes where they run Flatcar.
    next_steps:
      - Turn off `download_run_once`, `download_localhost` and `download_force_cache`, so that each node downloads for itself.
    reference: kubespray roles/kubernetes/preinstall/tasks/0040-verify-settings.yml
    matches:
      - download_run_once not supported for Flatcar Container Linux

  - id: removed-member-has-no-address
    kind: hint
    category: inventory-config
    components: [task]
    pattern: 'Etcd node ip is not set'
    summary: kubespray has no etcd address for {host}. Either that is no etcd member and the check should have been skipped, or its address is not known.
    next_steps:
      - On an etcd node, run `sudo etcdctl.sh member list`. If {host} is listed, set its `ip` in the inventory to the address that it has there.
      - If {host} is not listed, keep it out of the `etcd` group, and use the newest patch release of your kubespray series, or limit the failed task to that group.
    reference: kubespray 2.26 roles/remove-node/remove-etcd-node/tasks/main.yml
    matches:
      - Etcd node ip is not set !

  - id: strict-arp-needed
    kind: cause
    category: inventory-config
    components: [task]
    pattern: '\b(?P<balancer>MetalLB|kube-vip) require kube_proxy_strict_arp'
    summary: '{balancer|The load balancer} needs strict ARP while kube-proxy runs in IPVS mode.'
    next_steps:
      - 'Set `kube_proxy_strict_arp: true`.'
    reference: kubespray roles/kubernetes-apps/metallb/tasks/main.yml
    matches:
      - MetalLB require kube_proxy_strict_arp = true

  - id: calico-pool-differs
    kind: cause
    category: inventory-config
    components: [task]
    pattern: 'inventory doesn''t match the current cluster configuration'
    summary: The inventory's Calico settings differ from the address pool that the cluster is using.
    next_steps:
      - On {control_plane}, read the pool with `sudo calicoctl.sh get ipPool -o yaml`.
      - Give its values to `calico_pool_blocksize`, `calico_pool_cidr`, `calico_ipip_mode` and `calico_vxlan_mode`. Changing the pool instead cuts running pods off.
    reference: kubespray roles/network_plugin/calico/tasks/check.yml
    matches:
      - Your inventory doesn't match the current cluster configuration

  - id: variable-error
    kind: hint
    category: inventory-config
    components: [task]
    pattern:
      - '''(?P<variable>\w{1,80})'' is undefined'
      - '(?:dict object|HostVarsVars(?: object)?|type ''\w+'')''? has no attribute ''(?P<variable>[^'']+)'''
      - 'AnsibleUndefinedVariable'
      - 'got <class ''ansible\.[\w.]{0,40}AnsibleUndefined''>'
      - 'The task includes an option with an undefined variable'
      - 'list object has no element'
      - 'No first item, sequence was empty'
      - 'recursive loop detected in template'
      - 'template error while templating string'
      - 'Invalid data passed to ''loop'''
      - 'Unexpected templating type error'
      - 'The conditional check .{0,300} failed'
      - 'Version comparison(?: failed)?: '
      - 'Failed to parse \S+ with \w+ plugin'
      - 'is not a valid boolean|Invalid host pattern '''
      - 'not supported between instances of'
      - 'object of type ''\w+'' has no len'
      - 'can only concatenate \w+ \(not'
      - 'An unhandled exception occurred while templating'
      - 'found a duplicate dict key'
      - 'Invalid vars_files entry'
      - 'variable files must contain either a dictionary'
      - 'Section \[[^\]]+\] (?:includes undefined group|not valid)'
      - 'Expected key=value host variable assignment'
      - 'failed to combine variables, expected dicts'
      - 'argument ''\w+'' is of type .{0,300} and we were unable to convert'
      - 'includes an undefined variable'
      - 'Error while resolving value for'
      - 'error parsing \S+ error converting YAML to JSON'
    priority: -21
    summary: 'A variable is missing or malformed: {variable|see the message}.'
    next_steps:
      - Compare your group_vars with inventory/sample of this kubespray release.
      - step: On the controller, `grep -rn {variable} {inventory_dir} roles/` shows where `{variable}` is set and used.
        when: {variable: known}
    reference: ansible-core 2.9 to 2.19, Jinja, Python and kubectl
    matches:
      - 'The task includes an option with an undefined variable. The error was: ''etcd_address'' is undefined'
      - 'error: error parsing /etc/kubernetes/addon.yml: error converting YAML to JSON: yaml: line 9'
      - 'AnsibleUndefinedVariable: ''dict object'' has no attribute ''address'''
      - dict2items requires a dictionary, got <class 'ansible.template.native_helpers.AnsibleUndefined'> instead.
      - list object has no element 0
      - No first item, sequence was empty.
      - 'An unhandled exception occurred while templating ''{{ bin_dir }}''. Error was a <class ''ansible.errors.AnsibleError''>, original message: recursive loop detected in template string: {{ bin_dir }}'
      - 'template error while templating string: expected token ''end of statement block'', got ''.'''
      - 'Invalid data passed to ''loop'', it requires a list, got this instead: none.'
      - 'Unexpected templating type error occurred on ({{ nameservers + cloud_resolver }}): can only concatenate list (not "str") to list'
      - 'The conditional check ''kube_version is version(''1.32'', ''>='')'' failed. The error was: Version comparison failed: ''<'' not supported between instances of ''str'' and ''int'''
      - 'Failed to parse /srv/inventory/inventory.ini with ini plugin: /srv/inventory/inventory.ini:2: Expected key=value host variable assignment, got: 192.0.2.4'
      - The value 'maybe' is not a valid boolean.
      - object of type 'NoneType' has no len()
      - found a duplicate dict key (kube_version). Using last defined value only.
      - 'Invalid vars_files entry found: 7'
      - variable files must contain either a dictionary of variables, or a list of dictionaries.
      - 'Section [etcd:children] includes undefined group: masters'
      - failed to combine variables, expected dicts but got a 'dict' and a 'AnsibleSequence'
      - argument 'port' is of type <class 'str'> and we were unable to convert to int
      - The field 'delegate_to' has an invalid value, which includes an undefined variable.
      - Error while resolving value for 'dest'.

  - id: template-field-unknown
    kind: hint
    category: kubespray-bug
    components: [task]
    tasks: {table: template_field_unknown}
    pattern: 'cannot be handled as a \w+: strict decoding error: unknown field "(?P<field>[^"]{1,160})"'
    # Templates copy these parts from the inventory as they are.
    unless: 'unknown field "[^"]{0,160}(?:toleration|affinity|resources|nodeSelector|topologySpread)'
    priority: -10
    summary: A manifest that kubespray makes from its own template has the unknown field {field}. That looks like a bug of the template, which a rarely used setting may bring out.
    next_steps:
      - Find the field in the role's templates/ directory, and see which `if` it stands under. Fix the template, turn that setting off, or try the newest patch release.
      - If your inventory has the field's last word, or `kube_version` is not one that this release was made for, fix that instead.
    reference: kubernetes staging/src/k8s.io/apimachinery/pkg/runtime/error.go
    matches:
      - task: 'network_plugin/flannel : Flannel | Start Resources'
        line: 'DaemonSet in version "v1" cannot be handled as a DaemonSet: strict decoding error: unknown field "spec.template.spec.containers[0].ports[0].value"'
    rejects:
      - task: 'kubernetes-apps/ansible : Kubernetes Apps | CoreDNS'
        line: 'Deployment in version "v1" cannot be handled as a Deployment: strict decoding error: unknown field "spec.template.spec.tolerations[1].efect"'

  - id: field-unknown
    kind: hint
    category: inventory-config
    components: [task]
    pattern: 'strict decoding error: unknown field "(?P<field>[^"]{1,160})"'
    priority: -11
    summary: A manifest or configuration has the unknown field {field}. It is misspelt, misplaced, or belongs to another version of Kubernetes.
    next_steps:
      - Look for its last word in your inventory, and compare the spelling with the reference of that kind of object. If you did not write it, use a `kube_version` that this kubespray release was made for.
      - If you do, and kubespray wrote the manifest, its template is at fault. Try the newest patch release.
    reference: kubernetes staging/src/k8s.io/apimachinery/pkg/runtime/error.go
    matches:
      - 'Deployment in version "v1" cannot be handled as a Deployment: strict decoding error: unknown field "spec.template.spec.toleration"'

  - id: yaml-syntax
    kind: hint
    category: inventory-config
    components: [task]
    pattern:
      - 'Syntax Error while loading YAML'
      - 'We were unable to read either as JSON nor YAML'
      - 'YAML parsing failed'
    priority: -19
    summary: A playbook, inventory or file of variables is not valid YAML.
    next_steps:
      - Fix the file at the line that Ansible prints, then test on the controller with `{ansible_playbook} {playbook} --syntax-check`.
    reference: ansible-core parsing/utils/yaml.py
    matches:
      - Syntax Error while loading YAML.
      - 'ERROR! We were unable to read either as JSON nor YAML, these are the errors we got from each:'
      - YAML parsing failed.

  - id: settings-check-failed
    kind: hint
    category: inventory-config
    components: [task]
    tasks: {table: settings_check_failed}
    pattern:
      - '\b(?:must|should|cannot|require[sd]?|only|invalid|deprecated|not|doesn''t|missing|failed)\b'
    unless: 'non-zero return code|Status code was|connection refused|timed out|Timeout when|Unable to connect|deadline exceeded'
    priority: -30
    summary: One of kubespray's checks of the settings failed.
    next_steps:
      - Change the variable in the failed assertion or its message. If `-e` does not set it, it is in the inventory or in a role's defaults.
    reference: kubespray roles/validate_inventory/tasks/main.yml
    matches:
      - task: 'kubernetes-apps/registry : Registry | check registry_service_type value'
        line: registry_service_type can only be 'ClusterIP', 'LoadBalancer' or 'NodePort'
    rejects:
      - task: 'kubernetes/control-plane : Check that kube-apiserver is up'
        line: 'Status code was -1 and not [200]: Request failed'

  - id: address-error
    kind: hint
    category: inventory-config
    pattern:
      - 'cannot assign requested address'
      - '--initial-(?:cluster|advertise-peer-urls)\b.{0,300}(?:missing|must|match)'
      - 'error verifying flags|failed to verify flags'
      - 'unable to select an IP from'
      - 'cannot use "[^"]+" as the bind address'
      - 'bad --node-ip'
      - 'dual-stack --node-ip'
      - 'as "apiserver-advertise-address", must be'
      - 'not found in the host''s network interfaces'
      - 'failed to validate nodeIP'
      - 'invalid IP address'
      - 'provided IP (?:\(\S+\) )?is not in the valid range'
    unless: 'dial (?:tcp|udp)|urlopen error'
    priority: -20
    summary: An address that {host} was configured with does not fit the machine or its peers.
    next_steps:
      - Compare `ip` and `access_ip` in the inventory with `ip -br addr` on {host}.
    reference: kubeadm, the kubelet, kube-apiserver and etcd
    matches:
      - cannot use "0.0.0.0" as the bind address for the API Server
      - component: etcd
        line: 'listen tcp 198.51.100.4:2379: bind: cannot assign requested address'
      - component: etcd
        line: '--initial-cluster has etcd1=https://192.0.2.4:2380 but missing from --initial-advertise-peer-urls=https://198.51.100.4:2380'
      - component: etcd
        line: failed to verify flags
      - unable to select an IP from default routes.
      - component: kubelet
        line: bad --node-ip "worker-7"
      - component: kubelet
        line: dual-stack --node-ip "0.0.0.0,::" cannot include '0.0.0.0' or '::'
      - couldn't use "cp-1" as "apiserver-advertise-address", must be ipv4 or ipv6 address
      - component: kubelet
        line: 'failed to validate nodeIP: node IP: "198.51.100.4" not found in the host''s network interfaces'
      - 'invalid IP address: 192.0.2.400'
      - the provided IP (10.233.0.3) is not in the valid range. The range of valid IPs is 10.96.0.0/12

  - id: removed-variable
    kind: cause
    category: inventory-config
    components: [task]
    tasks: {table: removed_variable}
    pattern:
      - 'Assertion failed'
      - '\b(?:removed|deprecated)\b'
    unless: 'The conditional check|while evaluating conditional|is undefined'
    priority: 3
    summary: The inventory sets a variable that this kubespray release no longer has.
    next_steps:
      - Remove or rename it as the release notes say.
    reference: kubespray roles/validate_inventory/tasks/main.yml
    matches:
      - task: 'validate_inventory : Fail if removed variables are used'
        line: 'Removed variables present: kubelet_static_pod_path'
      - task: 'validate_inventory : Fail if removed variables are used'
        line: Assertion failed

  - id: etcd-setting-invalid
    kind: hint
    category: inventory-config
    components: [etcd]
    pattern:
      - 'flag provided but not defined'
      - 'is not a valid flag'
      - 'invalid value "[^"]*" for (?:flag|ETCD_)'
      - 'conflicting environment variable'
      - '--(?:election-timeout|heartbeat-interval)\S* (?:should|must|is too long)'
      - 'error setting up initial cluster'
      - 'unknown auto-compaction-mode'
      - 'unexpected TLS cipher suite'
      - 'unexpected clusterState'
      - '--advertise-client-urls is required'
    priority: -22
    summary: '{component} on {host} rejects one of its settings.'
    next_steps:
      - step: Fix the `etcd_*` variable or `etcd_extra_vars` entry behind it.
        search: true
      - step: The result is in /etc/etcd.env on {host}.
        when: {etcd_runs_as: service}
      - step: Where kubeadm runs etcd, the result is in /etc/kubernetes/manifests/etcd.yaml on {host}.
        when: {etcd_runs_as: pod}
    configured_by: 'etcd(?:-events)?\.env'
    reference: etcd 3.5 server/etcdmain/config.go
    matches:
      - failed to verify flags error=--election-timeout[500ms] should be at least as 5 times as --heartbeat-interval[250ms]
      - 'flag provided but not defined: -enable-v2'
      - '''true'' is not a valid flag'
      - 'invalid value "2G" for ETCD_QUOTA_BACKEND_BYTES: parse error'
      - conflicting environment variable is shadowed by corresponding command-line flag
      - 'error setting up initial cluster: URL scheme must be http, https, unix, or unixs'
      - unknown auto-compaction-mode "hourly"
      - unexpected TLS cipher suite "TLS_NONE"
      - unexpected clusterState "old"
      - '--advertise-client-urls is required when --listen-client-urls is set explicitly'

  - id: reset-not-confirmed
    kind: cause
    category: inventory-config
    components: [task]
    pattern: 'Reset confirmation failed'
    summary: The reset stopped at its confirmation, before it erased the cluster.
    next_steps:
      - To keep the cluster, do not run this playbook again. It erases every host of the inventory, and ignores the variable `node`.
      - step: To take out one node, run `{ansible_playbook} remove-node.yml -e node=NAME` on the controller. It drains that node, and erases its containers, pods' local data, certificates and etcd data.
        destructive: true
      - step: Only to erase the whole cluster, run reset.yml again and type "yes". Every host loses its etcd data, certificates, containers and pods' local data.
        destructive: true
    reference: kubespray playbooks/reset.yml
    matches:
      - Reset confirmation failed

  - id: removal-not-confirmed
    kind: cause
    category: inventory-config
    components: [task]
    pattern:
      - 'Delete nodes confirmation failed'
      - 'No nodes specified for removal'
    summary: No node was removed, as the playbook was not given the nodes or the confirmation that it asks for.
    next_steps:
      - On the controller, check that `ansible NAME {inventory} --list-hosts` lists only hosts that are to go. The first control plane or etcd host cannot go; see kubespray's docs/operations/nodes.md.
      - step: On the controller, run `{ansible_playbook} remove-node.yml -e node=NAME` and type "yes". Each host named is drained, leaves etcd, and loses its containers, pods' local data, certificates and etcd data.
        destructive: true
    reference: kubespray playbooks/remove_node.yml
    matches:
      - Delete nodes confirmation failed
      - No nodes specified for removal. The `node` variable must be set explicitly.

  - id: cluster-domain-invalid
    kind: cause
    category: inventory-config
    components: [kubeadm]
    pattern: '\bnetworking\.dnsDomain: Invalid value: "(?P<domain>[^"]{0,253})"'
    summary: kubeadm rejects the cluster's DNS domain, {domain|which is empty}.
    next_steps:
      - Set `cluster_name`, or `dns_domain` if you have set that, to lower-case letters, digits, `-` and `.` only.
    reference: kubespray roles/kubernetes/control-plane/templates/kubeadm-config.v1beta4.yaml.j2
    matches:
      - 'networking.dnsDomain: Invalid value: "Site_A": a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters'

  - id: object-invalid
    kind: hint
    category: inventory-config
    components: [task]
    pattern: '\bThe (?P<type>\w{1,63}) "[^"]{0,253}" is invalid:'
    priority: -30
    summary: The API server rejects a {type} that the task applies{because|}.
    next_steps:
      - The error names each field that is wrong. Fix it in the manifest that the task's command names, or in the variables that its template uses.
    reference: kubectl pkg/cmd/util/helpers.go
    matches:
      - 'The Service "web" is invalid: spec.ports: Required value'

  - id: kops-spec-invalid
    kind: hint
    category: inventory-config
    components: [kops]
    pattern:
      - '\bspec\.[\w.\[\]]+: (?:Invalid|Required|Unsupported|Forbidden|Not found|Duplicate)'
      - 'State Store: (?:Required|Invalid) value'
    unless: 'The \w+ "[^"]+" is invalid|Error from server|kubectl'
    priority: -24
    summary: kops rejects the cluster's spec or its own options.
    next_steps:
      - Fix the field that the message names with `kops edit cluster`, on the machine that runs kops.
    reference: kops pkg/apis/kops/validation
    matches:
      - 'Error: spec.networking.subnets[0].cidr: Forbidden: not a subnet of the network CIDR'
      - 'Error: State Store: Required value: Please set the --state flag'

  - id: join-through-nat-address
    kind: hint
    category: inventory-config
    pattern: 'https://10\.0\.2\.15:\d+/api/v1/namespaces/kube-public/configmaps/cluster-info'
    priority: -10
    summary: '{host} looks for the API server at 10.0.2.15, the address that the NAT of VirtualBox and QEMU gives to every machine alike.'
    next_steps:
      - Set `ip` for each host in the inventory, to its address on the network that the nodes share. Without it, kubespray takes the interface of the default route.
      - etcd and the control plane keep the address that they were installed with, so a new cluster is best installed afresh.
    reference: kubespray roles/network_facts/tasks/main.yaml
    matches:
      - 'failed to request the cluster-info ConfigMap: Get "https://10.0.2.15:6443/api/v1/namespaces/kube-public/configmaps/cluster-info?timeout=10s": dial tcp 10.0.2.15:6443: connect: connection refused'

  - id: selector-fits-no-node
    kind: hint
    category: inventory-config
    pattern: '0/(?P<nodes>\d+) nodes are available: (?P=nodes) node\(s\) didn''t match Pod''s node affinity'
    transient: true
    summary: A pod cannot be scheduled, because no node has the labels that it asks for.
    next_steps:
      - On {control_plane}, compare the pod's node selector with `sudo kubectl get nodes --show-labels`. Correct the add-on's selector in your inventory, or set `node_labels`.
    reference: kubernetes pkg/scheduler/framework/plugins/nodeaffinity/node_affinity.go
    matches:
      - '0/3 nodes are available: 3 node(s) didn''t match Pod''s node affinity/selector.'
    rejects:
      - '0/3 nodes are available: 1 Insufficient cpu, 2 node(s) didn''t match Pod''s node affinity/selector.'

  - id: node-name-shared
    kind: cause
    category: inventory-config
    priority: 40
    explains: [node-authorization, certificate, cni]
    formerly: [node-name-would-be-shared]
    summary: '{hosts} register as the same node, {name}, so the cluster has only one of them.'
    next_steps:
      - Give {node} a `kube_override_hostname` of its own in the inventory, or remove that variable.
