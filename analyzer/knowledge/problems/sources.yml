---
# What a host got when it asked again for the file or image, {subject}, that a task was after.
# {source} is the variable or the node's file that names the server.
format_version: 1
signatures:
  - id: source-name-unresolved
    kind: cause
    category: dns
    priority: 36
    explains: &transfers [download, image-pull]
    summary: '{node} cannot fetch {subject}, because it cannot resolve {server} ({detail}).'
    next_steps:
      - If the name is wrong, correct `{source|downloads}`. Otherwise put a name server that knows it in /etc/resolv.conf on {node}, and in `nameservers`, so that kubespray keeps it there.

  - id: hosts-entry-misleads
    kind: cause
    category: dns
    priority: 37
    explains: [download, image-pull, certificate]
    summary: /etc/hosts on {node} sends {server} to {address}, where {subject} is not to be had ({detail}). Other nodes have no such entry.
    next_steps:
      - On {node}, remove or correct the line for {server} in /etc/hosts.

  - id: file-server-out-of-reach
    kind: cause
    category: download
    priority: 10
    summary: '{node} cannot fetch {subject} from {url}: {detail}.'
    next_steps:
      - Check the address and port in `{source|downloads}`, and that the server runs and {node} may reach it. If the way out is through a proxy, set `http_proxy` and `https_proxy`.

  - id: registry-out-of-reach
    kind: cause
    category: image-pull
    priority: 10
    summary: '{node} cannot pull {subject}, because it cannot reach the registry at {server}: {detail}.'
    next_steps:
      - Check the address and port in `{source|kube_image_repo}`, and that the registry runs and {node} may reach it.
      - step: If the registry has no TLS, declare it as an http:// mirror in `containerd_registries_mirrors`.
        when: {runtime: containerd}

  - id: source-loses-large-packets
    kind: cause
    category: network-blocked
    priority: 20
    explains: *transfers
    summary: '{node} connects to {server}, but large packets are lost on the way, so {subject} never arrives.'
    next_steps:
      - Repair the path, or lower the MTU of the interface on {node} to what the path carries.

  - id: file-server-untrusted
    kind: cause
    category: certificate
    priority: 32
    explains: *transfers
    summary: '{node} does not trust the certificate of {server}, from which it fetches {subject}: {detail}.'
    next_steps:
      - 'Give the server a valid certificate, or add its CA to the trust store of each node.'
      - 'Or set `download_validate_certs: false`, which leaves the checksums as the only guard.'

  - id: registry-untrusted
    kind: cause
    category: certificate
    priority: 32
    explains: *transfers
    summary: '{node} does not trust the certificate of the registry {server}, from which it pulls {subject}: {detail}.'
    next_steps:
      - Give the registry a valid certificate, or add its CA to the trust store of each node.
      - step: Or give containerd that CA as `ca`, on a mirror in `containerd_registries_mirrors`.
        when: {runtime: containerd}

  - id: source-proxy-fails
    kind: cause
    category: proxy
    priority: 41
    explains: *transfers
    summary: '{node} asks for {subject} through the proxy {proxy}, and {detail}.'
    next_steps:
      - Correct `http_proxy` and `https_proxy`, or their login. If {server} should be reached directly, add it to `no_proxy` where you have set that, and otherwise to `additional_no_proxy`.

  - id: file-server-stalls
    kind: cause
    category: download
    priority: 10
    summary: 'The download of {subject} hangs on {node}: {detail}.'
    next_steps: &look_at_the_server
      - Look at the server {server}, and at any firewall or proxy that inspects the traffic from {node}.

  - id: registry-stalls
    kind: cause
    category: image-pull
    priority: 10
    summary: 'The pull of {subject} hangs on {node}: {detail}.'
    next_steps: *look_at_the_server

  - id: download-stands-still
    kind: hint
    category: download
    summary: The download of {subject} stands still. {server} answers, but {node} receives next to nothing.
    next_steps: &look_at_the_way
      - Look for a firewall or proxy that cuts long transfers to {node}, and at the server that {server} redirects to, if any.

  - id: pull-stands-still
    kind: hint
    category: image-pull
    summary: The pull of {subject} stands still. {server} answers, but {node} receives next to nothing.
    next_steps: *look_at_the_way

  - id: file-needs-login
    kind: cause
    category: download
    priority: 10
    summary: '{node} got HTTP {status} from {url}.'
    next_steps:
      - Correct the user and password in `{source|downloads}`, or let the nodes read that file on the mirror.

  - id: image-needs-login
    kind: cause
    category: image-pull
    priority: -11
    summary: '{node} got HTTP {status} from the registry of {subject}.'
    next_steps:
      - Check the image's name, and give the runtime a login.
      - step: For containerd, that is an `Authorization` entry under `header`, on a mirror in `containerd_registries_mirrors`.
        when: {runtime: containerd}
      - step: For CRI-O, that is `crio_registry_auth`.
        when: {runtime: crio}

  - id: file-is-not-there
    kind: cause
    category: download
    priority: 10
    summary: '{url} does not exist: {detail}.'
    next_steps:
      - Correct the path or version in `{source|downloads}`, or put {subject} on the mirror at that address.

  - id: image-is-not-there
    kind: cause
    category: image-pull
    priority: 10
    summary: 'The registry {server} does not have {subject}: {detail}.'
    next_steps:
      - Push the image to that registry, or correct `{source|kube_image_repo}` or the image's version.

  - id: file-server-fails
    kind: cause
    category: download
    priority: -11
    summary: '{node} cannot fetch {url}: {detail}.'
    next_steps: &read_the_servers_log
      - Read the log of {server}. If it is not yours, try again later, or use a mirror.

  - id: registry-fails
    kind: cause
    category: image-pull
    priority: -11
    summary: '{node} cannot pull {subject}: {detail}.'
    next_steps: *read_the_servers_log

  - id: file-is-served
    kind: hint
    category: download
    summary: The download of {subject} failed, and `no_log` hides why. {url} is served to {node} now, which leaves a wrong checksum, a transfer that broke off, or trouble that has passed.
    next_steps:
      - On {node}, run `curl -fL {url} | sha256sum`, and compare it with the checksum that you set, or with kubespray's in roles/kubespray_defaults/vars/main/checksums.yml.
      - 'To see Ansible''s own error, set `unsafe_show_logs: true` and run again. That also prints any password in the URL.'

  - id: source-redirects
    kind: hint
    category: download
    summary: The download of {subject} failed, and `no_log` hides why. {server} answers {node}, but with a redirect to {elsewhere}, which was not tried.
    next_steps:
      - On {node}, follow the redirect with `curl -sSfIL {url}`, through the proxy if the run uses one. If that fails, have {elsewhere} allowed at the proxy or firewall, or use a mirror.
      - 'If it works, the checksum may be wrong or the transfer may have broken off. To see Ansible''s own error, set `unsafe_show_logs: true` and run again. That also prints any password in the URL.'

  - id: image-is-served
    kind: hint
    category: image-pull
    summary: The pull of {subject} failed, although {server} has the image and answers {node} now. That leaves a long transfer that is cut or hangs, the runtime, or trouble that has passed.
    next_steps: *look_at_the_way
