# The API server's refusals state their own cause, whichever component or task quotes them.
format_version: 1
signatures:
  - id: rbac-roles-not-loaded
    kind: noise
    # An API server that has just started does not know even its own default roles yet.
    pattern: 'clusterrole\.rbac\.authorization\.k8s\.io "system:(?:basic-user|discovery|public-info-viewer)" not found'
    priority: 10
    reference: kube-apiserver 1.34
    matches:
      - 'User "system:serviceaccount:kube-system:coredns" cannot list resource "services" in API group "" at the cluster scope: RBAC: [clusterrole.rbac.authorization.k8s.io "system:coredns" not found, clusterrole.rbac.authorization.k8s.io "system:basic-user" not found]'

  - id: rbac-refuses-component
    kind: hint
    category: kubespray-bug
    pattern: 'User "system:serviceaccount:(?P<namespace>kube-system|metallb-system|cert-manager|ingress-nginx|local-path-storage|argocd|node-feature-discovery|scheduler-plugins):(?P<account>[\w.-]{1,253})" cannot (?P<verb>\w{1,30}) resource "(?P<resource>[\w./-]{1,120})"(?: in API group "(?P<group>[\w.-]{0,253})")?'
    priority: 8
    summary: RBAC does not let the service account {namespace}/{account} {verb} {resource}.
    next_steps: &extend_the_role
      - &find_the_role On {control_plane}, find the account's ClusterRole or Role with `sudo kubectl get clusterrolebindings,rolebindings -A -o wide | grep {namespace}/{account}`.
      - Add the verb {verb} on {resource}, in the API group {group|""}, to it with `sudo kubectl edit`. If kubespray installed the role, its next run undoes that; a ClusterRole and binding of your own last.
      - Or, if the inventory sets this component's version, go back to the default or to a kubespray release made for it. A component that is newer than kubespray's template needs rights that the template lacks.
    reference: kube-apiserver 1.34
    matches:
      - 'Error from server (Forbidden): nodes is forbidden: User "system:serviceaccount:kube-system:demo" cannot list resource "nodes" in API group "" at the cluster scope'
    rejects:
      - 'nodes is forbidden: User "system:serviceaccount:shop:web" cannot list resource "nodes" in API group "" at the cluster scope'

  - id: rbac-refuses-network-plugin
    kind: hint
    category: cni
    pattern: 'User "system:serviceaccount:(?P<namespace>[\w-]{1,63}):(?P<account>(?:calico|cilium|flannel|canal|kube-router|kube-ovn|multus|tigera)[\w.-]{0,240})" cannot (?P<verb>\w{1,30}) resource "(?P<resource>[\w./-]{1,120})"(?: in API group "(?P<group>[\w.-]{0,253})")?'
    priority: 9
    explains: [cni-pod-network-error, cni-container-fails]
    summary: RBAC does not let the network plugin's service account {namespace}/{account} {verb} {resource}.
    next_steps: *extend_the_role
    reference: kube-apiserver 1.34
    matches:
      - 'nodes is forbidden: User "system:serviceaccount:kube-system:calico-node" cannot list resource "nodes" in API group "" at the cluster scope'

  - id: rbac-refuses-account
    kind: hint
    category: node-authorization
    pattern: 'User "system:serviceaccount:(?P<namespace>[\w-]{1,63}):(?P<account>[\w.-]{1,253})" cannot (?P<verb>\w{1,30}) resource "(?P<resource>[\w./-]{1,120})"(?: in API group "(?P<group>[\w.-]{0,253})")?'
    priority: 7
    summary: RBAC does not let the service account {namespace}/{account} {verb} {resource}.
    next_steps:
      - *find_the_role
      - Add the verb {verb} on {resource}, in the API group {group|""}, to that role in the manifest or chart that installs it. If there is no role, bind one to the account.
    reference: kube-apiserver 1.34
    matches:
      - 'nodes is forbidden: User "system:serviceaccount:shop:web" cannot list resource "nodes" in API group "" at the cluster scope'

  - id: rbac-refuses-user
    kind: hint
    category: node-authorization
    components: [task]
    pattern: 'User "(?!system:)(?P<user>(?P<admin>kubernetes-admin)|[^"]{1,253})" cannot (?P<verb>\w{1,30}) resource "(?P<resource>[\w./-]{1,120})"'
    priority: -18
    summary: RBAC does not let the user {user} {verb} {resource}.
    next_steps:
      - step: That is the user of admin.conf. From Kubernetes 1.29 it has its rights through the ClusterRoleBinding kubeadm:cluster-admins. On the first control plane node, see whether that exists with `sudo kubectl --kubeconfig /etc/kubernetes/super-admin.conf get clusterrolebinding kubeadm:cluster-admins`.
        when: {admin: known}
      - step: If it does not, create it there with `sudo kubectl --kubeconfig /etc/kubernetes/super-admin.conf create clusterrolebinding kubeadm:cluster-admins --clusterrole=cluster-admin --group=kubeadm:cluster-admins`.
        when: {admin: known}
      - step: The task should call the API as the cluster's administrator. On {host}, compare root's ~/.kube/config and KUBECONFIG with /etc/kubernetes/admin.conf, or bind a role that allows it to {user}.
        when: {admin: unknown}
    reference: kube-apiserver 1.34
    matches:
      - 'Error from server (Forbidden): deployments.apps is forbidden: User "kubernetes-admin" cannot list resource "deployments" in API group "apps" in the namespace "kube-system"'

  - id: quota-exceeded
    kind: hint
    category: resource-exhaustion
    components: [task, kube-controller-manager]
    pattern:
      - 'exceeded quota: (?P<quota>[\w.-]{1,253}), requested: (?P<wanted>\S{1,300}), used: \S{1,300}, limited: (?P<limit>[\w./=,-]{1,300})'
      - 'failed quota: (?P<quota>[\w.-]{1,253}): must specify (?P<required>[\w.,/-]{1,300})'
    # The controller manager also logs the refusals of tenants' workloads, which stop no install.
    unless: &of_a_tenant '(?:sync|object=|err=|key=|job=) ?"(?!kube-|calico-|tigera-|cilium)[a-z0-9-]{1,63}/[a-z0-9]|syncing job'
    priority: 8
    summary: The ResourceQuota {quota} refuses a new object.
    next_steps:
      - step: It allows {limit}, and the object asks for {wanted} more. On {control_plane}, see its namespace and what uses it up with `sudo kubectl get resourcequota -A`, and raise it with `sudo kubectl -n NAMESPACE edit resourcequota {quota}`.
        when: {limit: known}
      - step: It counts {required}, so every container must set that. Set it, or give the namespace a LimitRange with defaults, or on {control_plane} take it out with `sudo kubectl -n NAMESPACE edit resourcequota {quota}`.
        when: {required: known}
    reference: kube-apiserver 1.34
    matches:
      - 'Error from server (Forbidden): pods "p" is forbidden: exceeded quota: small, requested: pods=1, used: pods=0, limited: pods=0'
      - 'Error from server (Forbidden): pods "p" is forbidden: failed quota: small: must specify limits.cpu for: p'
      - component: kube-controller-manager
        line: '"Unhandled Error" err="sync \"kube-system/coredns-5d78c\" failed with pods \"coredns-5d78c-x2x9p\" is forbidden: exceeded quota: small, requested: pods=1, used: pods=0, limited: pods=0"'
    rejects:
      - component: kube-controller-manager
        line: '"Unhandled Error" err="sync \"shop/web-5d78c\" failed with pods \"web-5d78c-x2x9p\" is forbidden: exceeded quota: small, requested: pods=1, used: pods=0, limited: pods=0"'

  - id: admission-denies
    kind: hint
    category: control-plane-config
    components: [task, kube-controller-manager]
    pattern:
      - '(?P<policy>admission webhook "[^"]{1,253}") denied the request'
      - '(?P<policy>ValidatingAdmissionPolicy ''[^'']{1,253}'') with binding ''(?P<binding>[^'']{1,253})'' denied request'
      - 'violates (?P<policy>PodSecurity "(?P<level>\w{1,20}):[^"]{1,20}")'
    unless: *of_a_tenant
    priority: 8
    summary: The cluster's {policy} refuses an object.
    next_steps:
      - The message gives its reason. Change the object to satisfy it, through the variable behind it if kubespray makes the object.
      - step: Or exempt the object's namespace, in the `namespaceSelector` of the webhook. On {control_plane}, `sudo kubectl get validatingwebhookconfigurations,mutatingwebhookconfigurations` lists them.
        when: {binding: unknown, level: unknown}
      - step: Or exempt the object's namespace. On {control_plane}, narrow `matchResources` with `sudo kubectl edit validatingadmissionpolicybinding {binding}`.
        when: {binding: known}
      - step: Or exempt the object's namespace. On {control_plane}, run `sudo kubectl label --overwrite namespace NAMESPACE pod-security.kubernetes.io/enforce=privileged`, or list it in `kube_pod_security_exemptions_namespaces`.
        when: {level: known}
    reference: kube-apiserver 1.34
    matches:
      - 'admission webhook "validate.example.test" denied the request: no'
      - 'secrets "s" is forbidden: ValidatingAdmissionPolicy ''no-secrets'' with binding ''no-secrets-all'' denied request: use the vault'
      - 'pods "p" is forbidden: violates PodSecurity "baseline:latest": host namespaces'

  - id: field-is-immutable
    kind: cause
    category: leftover-state
    components: [task]
    pattern:
      - '(?P<type>\w{1,63})(?:\.[\w.]{1,100})? "(?P<name>[^"]{1,253})" is invalid: \[?(?P<field>[\w.\[\]]{1,120}): (?:Invalid value: .{0,3000}: (?:field is immutable|may not change once set|cannot change roleRef)|Forbidden: updates to .{1,300} are forbidden)'
    priority: 8
    summary: The {type} {name} exists already with another {field}, which cannot be changed.
    next_steps:
      - If a changed variable gave it the new value and you did not mean that, set the variable back. On {control_plane}, `sudo kubectl get {type} -A --field-selector metadata.name={name} -o yaml` shows the value in use.
      - step: To have the new value, save that output, on {control_plane} run `sudo kubectl delete {type} {name} -n NAMESPACE` and run again, which creates it anew. That deletes the object with its pods, if it has any, and what it serves is down meanwhile. Never do that to a PersistentVolume, its claim or a CustomResourceDefinition, whose data would go too.
        destructive: true
    reference: kube-apiserver 1.34
    matches:
      - 'The Deployment "d" is invalid: spec.selector: Invalid value: {"matchLabels":{"app":"e"}}: field is immutable'
      - 'The Service "a" is invalid: spec.clusterIPs[0]: Invalid value: ["10.233.0.9"]: may not change once set'
      - 'The RoleBinding "rb" is invalid: roleRef: Invalid value: {"APIGroup":"rbac.authorization.k8s.io","Kind":"ClusterRole","Name":"edit"}: cannot change roleRef'
      - 'The StorageClass "sc" is invalid: provisioner: Forbidden: updates to provisioner are forbidden.'

  - id: too-large-for-apply
    kind: cause
    category: kubespray-bug
    components: [task]
    pattern: '"(?P<name>[^"]{1,253})" is invalid: metadata\.annotations: Too long: (?:may not be more than|must have at most) 262144'
    priority: 8
    summary: '{name} is too large for a client-side `kubectl apply`, which keeps a copy of the whole object in an annotation of at most 256 KiB.'
    next_steps:
      - The manifest is fine. On {host}, apply it server-side with `sudo kubectl apply --server-side --force-conflicts -f {path|FILE}`.
      - The task fails in the same way on every run. Switch off the add-on that it installs, now that you have applied it yourself, or make the task pass `--server-side`.
    reference: kube-apiserver 1.34
    matches:
      - 'The ConfigMap "big" is invalid: metadata.annotations: Too long: may not be more than 262144 bytes'

  - id: field-has-another-manager
    kind: cause
    category: leftover-state
    components: [task]
    pattern: 'Apply failed with \d+ conflicts?: conflicts? with "(?P<manager>[^"]{1,128})"'
    priority: 8
    summary: A server-side apply would change fields that {manager} has set.
    next_steps:
      - If what {manager} set is right, put the same values into the inventory or the manifest. Otherwise repeat the task's command on {host} with `--force-conflicts`, which overwrites them.
    reference: kube-apiserver 1.34
    matches:
      - 'error: Apply failed with 1 conflict: conflict with "helm": .data.a'

  - id: namespace-is-terminating
    kind: cause
    category: leftover-state
    components: [task]
    pattern: 'unable to create new content in namespace (?P<namespace>[\w-]{1,63}) because it is being terminated'
    priority: 8
    summary: The namespace {namespace} is being deleted, so nothing can be created in it.
    next_steps:
      - Wait until it is gone, and run again. If it stays, on {control_plane} the conditions in `sudo kubectl get namespace {namespace} -o yaml` name the finalizer or the unavailable API that holds it.
    reference: kube-apiserver 1.34
    matches:
      - 'configmaps "x" is forbidden: unable to create new content in namespace s because it is being terminated'

  - id: service-address-outside-range
    kind: cause
    category: inventory-config
    components: [task]
    pattern: 'failed to allocate IP (?P<wanted>[\da-f.:]{3,45}): (?:the provided network does not match the current range|the provided IP \S{1,50} is not in the valid range)'
    priority: 8
    summary: A Service asks for the address {wanted}, which is outside the API server's range for Services.
    next_steps:
      - Kubespray derives such addresses from `kube_service_addresses`. Set that back to the range that the cluster was installed with, which on {control_plane} `sudo grep service-cluster-ip-range /etc/kubernetes/manifests/kube-apiserver.yaml` shows, and keep `skydns_server` inside it.
    reference: kube-apiserver 1.34
    matches:
      - 'Service "c" is invalid: spec.clusterIPs: Invalid value: ["10.99.0.3"]: failed to allocate IP 10.99.0.3: the provided network does not match the current range'

  - id: node-port-taken
    kind: cause
    category: leftover-state
    components: [task]
    pattern: 'nodePort: Invalid value: (?P<port>\d{1,5}): provided port is already allocated'
    priority: 8
    summary: A Service asks for the node port {port}, which another Service has.
    next_steps:
      - On {control_plane}, find the other with `sudo kubectl get services -A | grep :{port}/`, and give one of the two another port.
    reference: kube-apiserver 1.34
    matches:
      - 'Service "b" is invalid: spec.ports[0].nodePort: Invalid value: 30080: provided port is already allocated'

  - id: crd-missing
    kind: hint
    category: inventory-config
    components: [task]
    pattern: 'no matches for kind "(?P<type>\w{1,63})" in version "(?P<version>(?![\w.-]{0,100}k8s\.io/)[\w-]{1,63}\.[\w.-]{1,200}/\w{1,30})"'
    priority: -12
    summary: The cluster has no CustomResourceDefinition for {type} in {version}.
    next_steps:
      - Install the CRDs of the project that defines {type} first, or switch off the setting that asks for such an object. On {control_plane}, `sudo kubectl api-resources | grep -i {type}` shows whether another version is served.
    reference: kubectl 1.34
    matches:
      - 'error: resource mapping not found for name: "c" namespace: "" from "STDIN": no matches for kind "ServiceMonitor" in version "monitoring.coreos.com/v1"'

  - id: namespace-missing
    kind: hint
    category: inventory-config
    components: [task]
    pattern: 'namespaces "(?P<namespace>[\w-]{1,63})" not found'
    priority: -12
    summary: The task puts an object into the namespace {namespace}, which does not exist.
    next_steps:
      - If a variable names it, check the spelling. Otherwise create it on {control_plane} with `sudo kubectl create namespace {namespace}`, and run again.
    reference: kube-apiserver 1.34
    matches:
      - 'error: failed to create configmap: namespaces "nope" not found'
