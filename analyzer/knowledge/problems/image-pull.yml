format_version: 1
signatures:
  - id: sandbox-image
    kind: cause
    category: image-pull
    pattern:
      - 'failed to get sandbox image "(?P<image>[^"]+)"'
      - 'failed pulling image "(?P<image>[^"]*pause[^"]*)"'
      - 'creating pod sandbox .{0,300}(?:initializing source|pinging container registry)'
    priority: -8
    summary: The runtime on {host} cannot pull {image|the pause image}, so no pod can start.
    next_steps:
      - Point the runtime's sandbox image at one that {host} can pull, with `kube_image_repo` (or `pod_infra_image_repo`) and `pod_infra_version`; kubeadm's image repository does not change it.
      - step: On {host}, see what it uses with `sudo containerd config dump | grep -i sandbox`.
        when: {runtime: containerd}
    configured_by: 'containerd/config\.toml|crio\.conf'
    reference: containerd 1.7 pkg/cri/server/sandbox_run.go, kubelet 1.20 and CRI-O
    matches:
      - 'err="rpc error: code = Unknown desc = failed to get sandbox image \"registry.example.test/pause:3.9\": failed to pull image"'
      - 'failed pulling image "registry.example.test/pause:3.2": context canceled'
      - 'creating pod sandbox with name "k8s_etcd-cp-a_kube-system_1a2b_0": initializing source docker://registry.example.test/pause:3.9'

  - id: image-not-found
    kind: cause
    category: image-pull
    pattern:
      - 'failed to resolve (?:reference|image) "(?P<image>[^"]+)": \S+ not found'
      - 'manifest for (?P<image>\S+) not found'
      - 'manifest unknown'
      - 'no match(?:ing manifest)? for (?:platform|linux/)'
      - 'Container image "(?P<image>[^"]+)" is not present with pull policy of Never'
      - 'level=fatal msg="(?P<image>[\w.:-]+/[\w./:@-]+): not found"'
      - 'reading manifest \S+ in (?P<image>\S+): (?:name unknown|not found)'
      - 'repository (?P<image>\S+) not found'
      - 'Tag (?P<image>\S+) not found in repository'
      - 'failed to (?:pull and unpack|copy).{0,300}content at \S+ not found'
    priority: -9
    summary: The registry does not hold {image|the image}.
    next_steps:
      - Check the tag and the `*_image_repo` variables, or push the image to your mirror.
      - step: On {where}, repeat the pull with `{pull} {image}`.
        when: {image: known}
    reference: containerd, Docker, CRI-O and kubelet
    matches:
      - 'failed to resolve reference "registry.example.test/coredns:v9": registry.example.test/coredns:v9: not found'
      - 'Error response from daemon: manifest for registry.example.test/coredns:v9 not found: manifest unknown: manifest unknown'
      - 'no match for platform in manifest: not found'
      - Container image "registry.example.test/coredns:v9" is not present with pull policy of Never
      - 'level=fatal msg="registry.example.test/coredns:v9: not found"'
      - 'reading manifest v9 in registry.example.test/coredns: name unknown: repository name not known to registry'
      - 'Error response from daemon: repository registry.example.test/coredns not found'
      - Tag v9 not found in repository registry.example.test/coredns
      - 'failed to copy: httpReadSeeker: failed open: content at https://registry.example.test/v2/coredns/blobs/sha256:1a2b not found: not found'

  - id: image-without-registry
    kind: hint
    category: image-pull
    pattern: 'https?://(?!localhost/)(?P<name>[\w-]{1,63})/v2/.{0,400}lookup [\w-]{1,63}(?: on \S{1,80})?: (?:no such host|server misbehaving|Temporary failure)'
    priority: 36
    summary: An image's name starts with {name}, which ctr takes for a registry and cannot resolve.
    next_steps:
      - Put the registry, such as docker.io/, in front of the name in its `*_image_repo` variable. If {name} is your registry, check `getent hosts {name}` on {host}.
    reference: containerd remotes/docker/resolver.go
    matches:
      - 'failed to do request: Head "https://library/v2/busybox/manifests/1.36": dial tcp: lookup library: no such host'
    rejects:
      - 'failed to do request: Head "https://images.example.test/v2/": dial tcp: lookup images.example.test: no such host'

  - id: registry-blocks-network
    kind: cause
    category: image-pull
    pattern:
      - 'unexpected status (?:code|from \w+ request to) https://(?P<server>registry\.k8s\.io|k8s\.gcr\.io|[\w-]{1,63}\.pkg\.dev(?=/v2/k8s-artifacts-prod/))/\S{1,2000} 403 Forbidden'
      # A mirror's address has `ns=`, so any other host than the registry's own was reached by a redirect.
      - 'failed to resolve reference "(?!docker\.io/)(?P<registry>[^/"]{1,260})/[^"]{1,400}": unexpected status from \w+ request to https://(?!(?P=registry)/)(?P<server>[^/\s]{1,260})/v2/[^\s?]{1,2000} 403 Forbidden'
      - 'error parsing HTTP 403 response body: .{0,600}Your client does not have permission to get URL'
    priority: -8
    summary: '{server|The registry} turns {host} away with HTTP 403, as public registries and their storage do to some networks and countries. No login helps.'
    next_steps:
      - Pull through a mirror that this network can reach. Point the image's repository variable at it, such as `kube_image_repo`, or add it to `containerd_registries_mirrors`.
      - 'Or, if only some nodes are refused, ask your provider for other public addresses, or let one host pull for all with `download_run_once: true` in group_vars.'
    reference: containerd 2.1 core/remotes/errors/errors.go and Docker
    matches:
      - 'failed to resolve reference "registry.k8s.io/pause:3.7": unexpected status from HEAD request to https://registry.k8s.io/v2/pause/manifests/3.7: 403 Forbidden'
      - 'failed to resolve reference "registry.example.test/pause:3.10": unexpected status from HEAD request to https://storage.example.test/v2/images/pause/manifests/3.10: 403 Forbidden'
      - 'error parsing HTTP 403 response body: invalid character ''<'' looking for beginning of value: "<h2>Your client does not have permission to get URL <code>/v2/pause/manifests/3.6</code> from this server.</h2>"'
    rejects:
      - 'failed to resolve reference "registry.example.test/pause:3.10": unexpected status from HEAD request to https://registry.example.test/v2/pause/manifests/3.10: 403 Forbidden'
      - 'failed to resolve reference "registry.k8s.io/pause:3.10": unexpected status from HEAD request to https://mirror.example.test/v2/pause/manifests/3.10?ns=registry.k8s.io: 403 Forbidden'

  - id: image-access-denied
    kind: cause
    category: image-pull
    pattern:
      - 'pull access denied'
      - 'failed to authorize: failed to fetch (?:anonymous|oauth) token.{0,300}(?:401|403)'
      - '(?:pulling from host|unexpected status (?:code|from \w+ request to)) .{0,300}(?:401 Unauthorized|403 Forbidden)'
      - 'unauthorized: (?:authentication required|access to the requested resource|incorrect username)'
      - 'no basic auth credentials'
      - 'denied: requested access to the resource is denied'
      - 'insufficient_scope: authorization failed'
    priority: -9
    summary: The registry refuses {host} access to an image.
    next_steps:
      - 'Check the image''s name, and give the runtime credentials: for containerd, an `Authorization` entry under `header`, on a mirror in `containerd_registries_mirrors` (`containerd_registry_auth` counts only below containerd 2); for CRI-O, `crio_registry_auth`.'
    reference: containerd 1.7 remotes/docker and the registry API's error codes
    matches:
      - pull access denied, repository does not exist or may require authorization
      - 'failed to authorize: failed to fetch anonymous token: unexpected status: 401 Unauthorized'
      - 'unexpected status from HEAD request to https://registry.example.test/v2/pause/manifests/3.9: 403 Forbidden'
      - 'unauthorized: authentication required'
      - 'authorization failed: no basic auth credentials'
      - 'denied: requested access to the resource is denied'
      - 'server message: insufficient_scope: authorization failed'

  - id: image-rate-limit
    kind: cause
    category: image-pull
    pattern:
      - 'toomanyrequests: '
      - 'You have reached your (?:unauthenticated )?pull rate limit'
      - '/v2/.{0,300}429 Too Many Requests'
    priority: -8
    summary: The registry is rate-limiting image pulls.
    next_steps:
      - Use a mirror, or log in with an `Authorization` entry under `header`, on a mirror in `containerd_registries_mirrors`.
      - 'Or pull each image once, with `download_run_once: true` in group_vars. Kubespray refuses that on Flatcar, and stops if saving an image prints a warning.'
    reference: Docker Hub and containerd
    matches:
      - 'toomanyrequests: You have reached your pull rate limit.'
      - 'unexpected status from HEAD request to https://registry.example.test/v2/nginx/manifests/1.27: 429 Too Many Requests'

  - id: registry-plain-http
    kind: cause
    category: image-pull
    pattern: '/v2/.{0,300}server gave HTTP response to HTTPS client'
    priority: -2
    summary: The registry speaks plain HTTP, and the runtime on {host} expects HTTPS.
    next_steps:
      - step: For containerd, declare it with an http:// host in `containerd_registries_mirrors`.
        when: {runtime: containerd}
      - step: For Docker, add it to `docker_insecure_registries`.
        when: {runtime: docker}
      - step: 'For CRI-O, give it `insecure: true` in `crio_registries`.'
        when: {runtime: crio}
    configured_by: 'containerd/certs\.d|containerd/config\.toml'
    reference: Go net/http
    matches:
      - 'Head "https://registry.example.test:5000/v2/pause/manifests/3.9": http: server gave HTTP response to HTTPS client'

  - id: registry-unreachable
    kind: cause
    category: image-pull
    pattern: '(?:Head|Get) "?https?://(?P<registry>[^/\s]+)/(?:v2/|v1/_ping|token).{0,400}(?:i/o timeout|connection refused|no route to host|network is unreachable|connection reset by peer|TLS handshake timeout|Client\.Timeout exceeded|connection timed out)'
    unless: 'trying next host'
    priority: -10
    summary: '{host} cannot reach the image registry {registry}.'
    next_steps:
      - step: On {where}, repeat the pull with `{pull} {image}`.
        when: {image: known}
      - Set `https_proxy`, or point `kube_image_repo` and the other `*_image_repo` variables at a mirror.
    reference: containerd
    matches:
      - 'failed to do request: Head "https://registry.example.test/v2/etcd/manifests/3.5": dial tcp 192.0.2.80:443: i/o timeout'
    rejects:
      - 'msg="trying next host" error="Head \"https://mirror.example.test/v2/pause/manifests/3.9\": connection refused"'

  - id: image-pull-error
    kind: hint
    category: image-pull
    pattern:
      - '\[ERROR ImagePull\]'
      - 'failed to pull (?:and unpack )?image'
      - '\bErrImage(?:Never)?Pull\b'
      - 'ImagePullBackOff'
      - 'Back-off pulling image'
      - 'PullImage .{0,300}failed'
      - 'failed to resolve (?:reference|image)'
      - 'error pulling image'
      - 'failed to get sandbox image'
      - 'InvalidImageName'
      - 'invalid reference format'
      - 'pinging container registry'
      - 'Failed to inspect image'
      - 'short-name .{0,300}did not resolve to an alias'
      - 'failed to extract layer'
      - 'unexpected commit digest'
      - 'content digest \S+ not found'
      - 'No such image: '
      - 'failed pulling image'
      - 'Error response from daemon: (?:Get|Head|manifest|pull|toomanyrequests|unauthorized|received unexpected HTTP status)'
      - 'unexpected status from HEAD request'
      - 'httpReadSeeker: failed open'
      - '/v2/\S+/(?:manifests|blobs)/.{0,300}(?:40\d|429|50\d|not found|denied)'
      - 'trying next host.{0,40}failed to do request'
    priority: -15
    summary: '{host} cannot pull an image.'
    next_steps:
      - step: On {where}, repeat the pull with `{pull} {image}`.
        when: {image: known}
      - Check the `*_image_repo` variables, and that {where} reaches their registry.
    reference: kubelet, kubeadm, containerd, Docker and CRI-O
    matches:
      - '[ERROR ImagePull]: failed to pull image registry.example.test/kube-proxy:v1.31.0: output: exit status 1'
      - 'msg="trying next host" error="failed to do request: connection refused"'
      - failed to "StartContainer" for "dns" with ErrImagePull
      - 'failed to "StartContainer" for "dns" with ImagePullBackOff: "Back-off pulling image \"registry.example.test/dns:1\""'
      - PullImage "registry.example.test/dns:1" failed
      - 'failed to get sandbox image "registry.example.test/pause:3.9": failed to resolve reference "registry.example.test/pause:3.9"'
      - 'Error pulling image registry.example.test/dns:1: pinging container registry registry.example.test: EOF'
      - 'failed to "StartContainer" for "dns" with InvalidImageName: "invalid reference format"'
      - 'Failed to inspect image "registry.example.test/dns:1": rpc error: code = Unknown'
      - short-name "dns:1" did not resolve to an alias and no unqualified-search registries are defined in "/etc/containers/registries.conf"
      - 'failed to extract layer sha256:1a2b: unexpected EOF'
      - 'unexpected commit digest sha256:1a2b, expected sha256:3c4d: failed precondition'
      - 'content digest sha256:1a2b: not found'
      - 'Error response from daemon: No such image: registry.example.test/dns:1'
      - 'failed pulling image "registry.example.test/pause:3.2": Error response from daemon: received unexpected HTTP status: 500 Internal Server Error'
      - 'unexpected status from HEAD request to https://registry.example.test/v2/dns/manifests/1: 500 Internal Server Error'
      - 'failed to copy: httpReadSeeker: failed open: unexpected EOF'

  - id: image-task-failed
    kind: hint
    category: image-pull
    components: [task]
    tasks: {table: image_task_failed}
    pattern: '\S[^\n]{0,120}'
    unless: 'No such file or directory: b?''\S*/(?:nerdctl|crictl|ctr|docker)''|/(?:nerdctl|crictl|ctr|docker): (?:not found|No such file)'
    priority: -22
    summary: Pulling or loading an image failed on {host}.
    next_steps:
      - step: On {where}, repeat the pull with `{pull} {image}`.
        when: {image: known}
      - Check the `*_image_repo` variables, and that {where} reaches their registry.
    reference: kubespray roles/download/tasks/download_container.yml
    matches:
      - task: 'download : Download_container | Download image if required'
        line: exit status 1
    rejects:
      - task: 'download : Download_container | Download image if required'
        line: '/bin/sh: 1: /opt/bin/nerdctl: not found'

  - id: image-pull-warning
    kind: hint
    category: image-pull
    components: [task]
    pattern: '\[WARNING ImagePull\]: failed to pull image (?P<image>[^\s]+?):? '
    unless: 'Unimplemented|\.sock\b'
    priority: 101
    summary: kubeadm could not pull {image|an image} on {host}, and was told to ignore that.
    next_steps:
      - step: On {host}, run `sudo crictl pull {image}` to see why.
        when: {image: known}
      - Check `kube_image_repo`.
    reference: kubernetes 1.20 cmd/kubeadm/app/preflight/checks.go
    matches:
      - '[WARNING ImagePull]: failed to pull image registry.example.test/pause:3.9: output: exit status 1'
