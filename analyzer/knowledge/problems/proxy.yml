format_version: 1
signatures:
  - id: proxy-refuses
    kind: cause
    category: proxy
    pattern:
      - 'Tunnel connection failed: (?P<forbidden>403)?[^>\n]{0,60}'
      - 'proxyconnect tcp: (?:dial tcp (?P<proxy>[\w.:\[\]-]{1,80}:\d+):)?'
      - 'socks connect tcp (?P<proxy>[\w.:\[\]-]{1,80}:\d+)->'
      - 'Proxy Authentication Required'
      - 'Received HTTP code (?:(?P<forbidden>403)|\d+) from proxy after CONNECT'
      - 'CONNECT tunnel failed, response (?:(?P<forbidden>403)|\d+)'
      - '(?:Cannot|Unable to) connect to proxy'
      - '(?:Could not|Couldn''t|Can''t) resolve proxy'
      - 'Invalid response from proxy'
      - 'Proxy CONNECT aborted'
      - 'Unsupported proxy (?:configured|syntax|scheme)'
      - 'Unable to connect to \S+ ?:(?:3128|8080):'
      - 'Could not connect to \S+:3128'
      - 'Failed to connect to \S+ port 3128'
      - '\b407 +(?:Proxy|authenticationrequired)'
    priority: 40
    explains: [download-unreachable, download-http-status, download-error, download-task-failed, sandbox-image, registry-unreachable, image-pull-error, image-task-failed, package-repository, package-error, package-task-failed, name-not-resolved]
    summary: A request from {host} fails at the proxy {proxy|that it is set to use}.
    next_steps:
      - step: On {host}, compare `curl -k {url}` with `curl -k --noproxy '*' {url}`.
        when: {url: known}
      - step: The proxy does not allow the target, or a host that the target redirects to, as GitHub and public registries do. On {host}, `curl -sSIL {url}` shows each host in turn; have them all allowed.
        when: {forbidden: known}
      - If the target needs the proxy, check `http_proxy`, `https_proxy` and their credentials. If it is local, add it to `no_proxy` where the inventory sets that, or else to `additional_no_proxy`, one string with commas.
      - 'If the inventory sets no proxy, neither list helps: look for the proxy on {host}, in /etc/environment and `systemctl cat {runtime} kubelet`.'
    configured_by: 'http-proxy\.conf|/etc/environment|apt\.conf'
    reference: Python http.client, urllib3, Go net/http, curl and apt
    matches:
      - 'Request failed: <urlopen error Tunnel connection failed: 403 Forbidden>'
      - 'Get "https://registry.example.test/v2/": proxyconnect tcp: dial tcp 192.0.2.3:3128: connect: connection refused'
      - 'Get "https://registry.example.test/v2/": socks connect tcp 192.0.2.3:1080->registry.example.test:443: EOF'
      - 'HTTP Error 407: Proxy Authentication Required'
      - 'curl: (56) Received HTTP code 403 from proxy after CONNECT'
      - 'curl: (56) CONNECT tunnel failed, response 403'
      - ProxyError('Cannot connect to proxy.')
      - 'Curl error (5): Couldn''t resolve proxy name'
      - 'Invalid response from proxy: HTTP/1.1 403 Forbidden'
      - 'curl: (56) Proxy CONNECT aborted'
      - 'Unsupported proxy configured: 192.0.2.3://3128'
      - 'Unable to connect to proxy.example.test:3128:'
      - Could not connect to proxy.example.test:3128 (192.0.2.3).
      - 'curl: (7) Failed to connect to proxy.example.test port 3128 after 2 ms'
      - HTTP/1.1 407 authenticationrequired

  - id: proxy-forbids-host
    kind: cause
    category: proxy
    # Go gives the bare status text only when a proxy refuses to open the tunnel.
    pattern: '(?:Get|Head|Post) "?https://(?P<target>[\w.-]{1,240}\.[a-z][\w-]{1,62})(?::443)?/[^\s"]{0,3000}"?: Forbidden'
    unless: 'https://[^/\s]{1,260}/(?:apis?|healthz|livez|readyz|version)\b'
    priority: 40
    explains: [download-error, download-task-failed, sandbox-image, registry-unreachable, image-pull-error, image-task-failed]
    summary: The HTTP proxy does not let {host} connect to {target}.
    next_steps:
      - Have {target} allowed at the proxy. Public registries and GitHub redirect to other hosts for the content, and an allow-list needs those too.
      - If {target} is in your own network, add it to `additional_no_proxy`, or to `no_proxy` where the inventory sets that.
    reference: Go net/http and containerd 2.1 core/remotes/docker/resolver.go
    matches:
      - 'failed to resolve reference "registry.example.test/pause:3.10": failed to do request: Head "https://storage.example.test/v2/images/pause/manifests/3.10": Forbidden'
      - 'failed to copy: httpReadSeeker: failed open: failed to do request: Get "https://cdn.example.test/blobs/sha256/1a2b?Expires=1": Forbidden'
    rejects:
      - 'Get "https://api.example.test/healthz?timeout=10s": Forbidden'
      - 'Get "https://192.0.2.10:6443/healthz?timeout=10s": Forbidden'

  - id: proxy-in-the-way
    kind: hint
    category: proxy
    pattern:
      - '(?:Get|Post|Put|Patch|Head) "?https://[^\s"]+"?: (?:Forbidden|Service Unavailable|Bad Gateway|Gateway Time-?out|Method Not Allowed)\b'
      - 'Unable to connect to the server: (?:Forbidden|Service Unavailable|Bad Gateway|Gateway Time-?out)'
      - '\bProxyError\b'
      - '\bERR_(?:ACCESS_DENIED|CONNECT_FAIL)\b'
      - '(?:dial tcp|connect to|connecting to) .{0,300}(?::| port )3128\b'
      - '(?:from|via|through|to) (?:the )?(?:HTTPS? )?proxy\b.{0,300}(?:fail|refus|denied|timed out)'
      - 'Error while dialing:? failed to do connect handshake'
      - '\bsquid/\d'
      - 'The requested URL could not be retrieved'
      - 'invalid proxy address'
    unless: 'kube-proxy|nginx-proxy'
    priority: -3
    summary: An HTTP proxy seems to answer in place of the target.
    next_steps:
      - If the inventory sets `no_proxy`, add the node addresses and cluster subnets to it. Otherwise kubespray lists those itself, and `additional_no_proxy` adds mirrors and registries.
      - 'If the inventory sets no proxy, it comes from {host} itself: on {host}, see `env | grep -i _proxy` and /etc/environment, and extend no_proxy there.'
    reference: Go net/http, gRPC, urllib3 and Squid's error pages
    matches:
      - 'Get "https://192.0.2.10:6443/healthz?timeout=10s": Forbidden'
      - 'Unable to connect to the server: Forbidden'
      - ProxyError('Cannot connect to proxy.')
      - '<body id="ERR_ACCESS_DENIED">'
      - 'dial tcp 192.0.2.3:3128: i/o timeout'
      - 'Invalid response from proxy: HTTP/1.1 403 Access denied'
      - 'transport: Error while dialing: failed to do connect handshake, response: "HTTP/1.1 403 Forbidden"'
      - 'Server: squid/5.7'
      - 'ERROR: The requested URL could not be retrieved'
      - invalid proxy address "192.0.2.3:3128"

  - id: api-server-behind-proxy
    kind: hint
    category: proxy
    components: [task]
    pattern: '\[WARNING HTTPProxy\]: Connection to "(?P<target>[^"]+)" uses proxy'
    priority: 101
    summary: kubeadm reaches the API server at {target|its address} through an HTTP proxy.
    next_steps:
      - If the inventory sets `no_proxy`, add the node addresses and cluster subnets to it. Otherwise kubespray lists those itself, and `additional_no_proxy` adds mirrors and registries.
      - 'If the inventory sets no proxy, it comes from {host} itself: on {host}, see `env | grep -i _proxy` and /etc/environment, and extend no_proxy there.'
    reference: kubernetes 1.20 cmd/kubeadm/app/preflight/checks.go
    matches:
      - '[WARNING HTTPProxy]: Connection to "https://192.0.2.10" uses proxy "http://proxy.example.test:3128". If that is not intended, adjust your proxy settings'

  - id: kubelet-uses-a-proxy
    formerly: [kubelet-would-use-a-proxy]
    kind: hint
    category: proxy
    explains: [proxy-refuses]
    summary: '{path} on {host} gives the kubelet the proxy {proxy}, with no exception for the control plane''s addresses.'
    next_steps:
      - Remove the proxy from that file, or add the nodes' addresses to its NO_PROXY. Then run `sudo systemctl daemon-reload` on {host}.
