format_version: 1
signatures:
  - id: certificate-expired
    kind: cause
    category: certificate
    pattern:
      - 'certificate has expired or is not yet valid: current time \S+ is after (?P<expiry>[\d-]+)'
      - 'the certificate has expired'
    priority: 30
    explains: [unauthorized, kubelet-unauthorized, kubeconfig-rejected, image-pull-error]
    formerly: [cluster-certificate-ends]
    values: [certificate, ends]
    summary: On {host}, {certificate|a certificate that it uses or is shown} {ends|expired} on {expiry|a date now past}.
    next_steps:
      - On {host}, check `date -u`. If it is right, run `sudo kubeadm certs check-expiration` on {control_plane} to see what has expired.
      - If those are kubeadm's, run `sudo kubeadm certs renew all` on each control plane node, copy /etc/kubernetes/admin.conf to /root/.kube/config there, and restart its static pods, one node at a time. Kubespray's k8s-certs-renew.sh does all three.
    reference: Go crypto/x509, kubelet and kubeadm
    matches:
      - 'x509: certificate has expired or is not yet valid: current time 2025-05-02T10:00:00Z is after 2025-04-01T09:00:00Z'
      - 'failure loading apiserver certificate: the certificate has expired: NotBefore: 2024-04-01 09:00:00 +0000 UTC, NotAfter: 2025-04-01 09:00:00 +0000 UTC'

  - id: kubelet-certificate-expired
    kind: cause
    category: certificate
    pattern: 'bootstrap client certificate (?:in \S+ )?is expired: (?P<expiry>[\d-]+)'
    priority: 30
    explains: [unauthorized, kubelet-unauthorized, kubeconfig-rejected]
    values: [certificate, ends]
    summary: On {host}, the kubelet's client certificate {ends|expired} on {expiry|a date now past}. Only a running kubelet renews it.
    next_steps:
      - On {host}, check `date -u`. If it is right, the kubelet needs new credentials, which a worker gets by joining again.
      - Or, if {host} is a control plane node, write a new /etc/kubernetes/kubelet.conf there with `sudo kubeadm kubeconfig user --org system:nodes --client-name system:node:{host}`, with its node's name if that differs, rename the files kubelet-client* in /var/lib/kubelet/pki, and restart the kubelet. If `sudo kubeadm certs check-expiration` shows others expired, renew those first.
    reference: kubernetes pkg/kubelet/certificate/bootstrap/bootstrap.go
    matches:
      - 'E0101 bootstrap.go:265] part of the existing bootstrap client certificate in /etc/kubernetes/kubelet.conf is expired: 2025-04-01 09:00:00 +0000 UTC'

  - id: etcd-certificate-expired
    kind: cause
    category: certificate
    pattern:
      - '(?:rejected connection|prober detected|:23(?:79|80)\b).{0,600}certificate has expired or is not yet valid: current time \S+ is after (?P<expiry>[\d-]+)'
    priority: 31
    explains: [certificate-expired, tls-error]
    formerly: [etcd-certificate-ends]
    values: [certificate, ends]
    summary: On {host}, {certificate|a certificate of etcd or of one of its clients} {ends|expired} on {expiry}.
    next_steps:
      - 'Check `date -u` on {host}: kubespray''s etcd certificates last 100 years, unless `certificates_duration` was lowered or you supplied your own.'
      - step: If the clock is right, find the file on {etcd_host} with `sudo find /etc/ssl/etcd/ssl -name '*.pem' ! -name '*-key.pem' -print -exec openssl x509 -noout -enddate -in '{}' ';'`.
        when: {etcd_runs_as: service, certificate: unknown}
      - step: Let the next run include the tag etcd, which by default issues etcd's certificates again. It never renews ca.pem.
        when: {etcd_runs_as: service}
      - step: Where kubeadm runs etcd, use `sudo kubeadm certs check-expiration` on {etcd_host}, and renew what has expired.
        when: {etcd_runs_as: pod}
    reference: Go crypto/x509
    matches:
      - component: etcd
        line: 'rejected connection on client endpoint error="tls: failed to verify certificate: x509: certificate has expired or is not yet valid: current time 2025-05-02T10:00:00Z is after 2025-04-01T09:00:00Z"'

  - id: server-certificate-expired
    kind: cause
    category: certificate
    pattern:
      - 'https://(?P<server>[\w.:-]+)/v2/.{0,600}certificate has expired or is not yet valid: current time \S+ is after'
      - 'certificate verify failed: certificate has expired'
      - 'SSL certificate problem: certificate has expired'
    unless: ':6443\b'
    priority: 31
    explains: [certificate-expired, tls-error, image-pull-error, sandbox-image, package-repository]
    summary: '{host} finds that the certificate of {server|a server that it calls} has expired.'
    next_steps:
      - Check `date -u` on {host} and update its ca-certificates package. If the error stays, the server's owner must renew the certificate.
    reference: Go crypto/x509, OpenSSL and curl
    matches:
      - 'Head "https://registry.example.test/v2/pause/manifests/3.10": tls: failed to verify certificate: x509: certificate has expired or is not yet valid: current time 2025-05-02T10:00:00Z is after 2025-04-01T09:00:00Z'
      - 'Request failed: <urlopen error [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: certificate has expired (_ssl.c:1007)>'
      - 'curl: (60) SSL certificate problem: certificate has expired'

  - id: certificate-wrong-name
    kind: cause
    category: certificate
    pattern:
      - 'x509: certificate is valid for .{0,1500}, not (?P<name>[\w.:-]*\w)'
      - 'cannot validate certificate for (?P<name>\S+) because it doesn''t contain any IP SANs'
      - 'certificate is not valid for any names, but wanted to match (?P<name>[\w.-]+)'
      - '(?P<of_a_peer>tls): "(?P<name>[^"]+)" does not match any of DNSNames'
      - 'certificate relies on legacy Common Name field'
      - 'certificate verify failed: (?:Hostname|IP address) mismatch'
    unless: 'failed calling webhook|available_controller\.go|Failed to scrape node|TLS handshake error from'
    priority: 30
    explains: [tls-error]
    summary: A certificate does not list the name {name|that was used}.
    next_steps:
      - step: For the API server, add it to `supplementary_addresses_in_ssl_keys`. For etcd, add an address to `etcd_cert_alt_ips`, or a host name to `etcd_cert_alt_names` beside its default entries. The next run issues the certificate again.
        when: {of_a_peer: unknown}
      - step: An etcd member calls its peers from that address. Add it to `etcd_cert_alt_ips`, and likewise those of the other members. The next run issues the certificates again.
        when: {of_a_peer: known}
      - step: On {host}, see its names with `openssl s_client -connect {endpoint} </dev/null | openssl x509 -noout -ext subjectAltName`.
        when: {port: known}
    reference: Go crypto/x509, etcd and Python's ssl
    matches:
      - 'x509: certificate is valid for 10.233.0.1, 192.0.2.10, not 192.0.2.100'
      - 'rejected connection error=tls: "192.0.2.9" does not match any of DNSNames ["localhost" "cp-a"]'
      - 'x509: cannot validate certificate for 192.0.2.80 because it doesn''t contain any IP SANs'
      - 'x509: certificate is not valid for any names, but wanted to match registry.example.test'
      - 'x509: certificate relies on legacy Common Name field, use SANs instead'
      - '[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: Hostname mismatch, certificate is not valid for ''mirror.example.test''.'
    rejects:
      - 'failed calling webhook "hook.example.test": x509: certificate is valid for a, not hook.default.svc'

  - id: certificate-unknown-authority
    kind: cause
    category: certificate
    pattern:
      - 'x509: certificate signed by unknown authority'
      - 'certificate verify failed: (?:unable to get local issuer|self[- ]signed certificate)'
      - 'SSL certificate problem: (?:unable to get local issuer|self[- ]signed)'
      - 'The certificate issuer is unknown'
      - 'Peer''s certificate issuer (?:is not recognized|has been marked as not trusted)'
    unless: 'failed calling webhook|available_controller\.go|Failed to scrape node|TLS handshake error from'
    priority: 30
    explains: [image-pull-error, sandbox-image, package-repository, tls-error, kubeconfig-rejected, etcd-slow-requests, etcd-timeout]
    summary: '{host} does not trust the CA that signed a certificate.'
    next_steps:
      - For a registry, mirror or intercepting proxy, add its CA to the trust store of {host}. Inside the cluster, look for a kubeconfig or certificate left from an earlier CA.
    reference: Go crypto/x509, OpenSSL, GnuTLS and NSS
    matches:
      - 'Unable to connect to the server: tls: failed to verify certificate: x509: certificate signed by unknown authority'
      - '[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: unable to get local issuer certificate (_ssl.c:1007)'
      - 'curl: (60) SSL certificate problem: self-signed certificate in certificate chain'
      - 'Certificate verification failed: The certificate is NOT trusted. The certificate issuer is unknown.'
      - 'curl: (60) Peer''s Certificate issuer is not recognized.'
    rejects:
      - 'available_controller.go:460] v1.example.test failed with: x509: certificate signed by unknown authority'

  - id: certificate-key-mismatch
    kind: cause
    category: certificate
    pattern:
      - 'tls: private key (?:type )?does not match public key'
      - 'tls: failed to find any PEM data'
      - 'x509: certificate specifies an incompatible key usage'
      - 'data does not contain any valid RSA or ECDSA certificates'
      - 'is not signed by (?:the )?corresponding CA'
    unless: '(?:rejected connection|prober detected) .{0,200}private key does not match|key failed with : tls: '
    priority: 30
    summary: A certificate on {host} is damaged, or does not belong to its key or CA.
    next_steps:
      - 'Have that one certificate issued again. Keep the CA and its key: a new CA locks out every node and client.'
      - step: On {host}, see whose it is with `sudo openssl x509 -noout -subject -issuer -in {path}`.
        when: {path: known}
    reference: Go crypto/tls, client-go and kubeadm
    matches:
      - 'tls: private key does not match public key'
      - 'tls: failed to find any PEM data in key input'
      - 'x509: certificate specifies an incompatible key usage'
      - 'error reading /etc/kubernetes/ssl/ca.crt: data does not contain any valid RSA or ECDSA certificates'
      - certificate apiserver is not signed by corresponding CA

  # Kubernetes' servers reload their files at each change, so they also say this while an upgrade renews them.
  - id: certificate-reload-fails
    kind: cause
    category: certificate
    pattern: 'key failed with : tls: (?:private key|failed to find any PEM)'
    transient: true
    priority: 30
    summary: A changed certificate or key on {host} cannot be loaded, so {component|the server} keeps the one that it has.
    next_steps:
      - 'Have that one certificate issued again before {component|the server} restarts. Keep the CA and its key: a new CA locks out every node and client.'
    reference: kubernetes staging/src/k8s.io/apiserver/pkg/server/dynamiccertificates/dynamic_serving_content.go
    matches:
      - 'dynamic_serving_content.go:221] "Unhandled Error" err="key failed with : tls: private key does not match public key" logger="UnhandledError"'

  # etcd reads its files at each handshake, so it also says this while a run replaces them.
  - id: etcd-key-mismatch
    kind: cause
    category: certificate
    components: [etcd]
    pattern: '(?:rejected connection|prober detected) .{0,200}private key does not match public key'
    transient: true
    priority: 30
    summary: The certificate of {component|etcd} on {host} does not belong to its key.
    next_steps:
      - step: On {host}, compare `sudo openssl x509 -noout -pubkey -in /etc/ssl/etcd/ssl/member-{host}.pem` with `sudo openssl pkey -pubout -in /etc/ssl/etcd/ssl/member-{host}-key.pem`.
        when: {etcd_runs_as: service}
      - step: Where kubeadm runs etcd, the pairs on {host} are server and peer in /etc/kubernetes/pki/etcd.
        when: {etcd_runs_as: pod}
      - Have the pair that differs issued again. Keep the CA and its key.
    reference: etcd 3.5 and Go crypto/tls
    matches:
      - 'rejected connection on peer endpoint remote-addr=192.0.2.7:36114 server-name="" error="tls: private key does not match public key"'

  - id: certificate-key-outdated
    kind: cause
    category: certificate
    components: [task]
    pattern:
      - 'error decoding secret data with provided key'
      - 'Secret "kubeadm-certs" was not found'
    summary: '{host} cannot download the control plane''s certificates: the upload has expired, or has another key.'
    next_steps:
      - step: Run again with the first control plane node in any `--limit`, so that they are uploaded afresh.
        when: {installer: kubespray}
      - step: Without kubespray, run `sudo kubeadm init phase upload-certs --upload-certs` on the first control plane node, and join with the new key.
        when: {installer: kubeadm}
    reference: kubeadm 1.34
    matches:
      - 'error downloading certs: error decoding secret data with provided key: cipher: message authentication failed'
      - 'error downloading certs: error downloading the secret: Secret "kubeadm-certs" was not found in the "kube-system" Namespace.'

  - id: certificate-file-missing
    kind: hint
    category: certificate
    pattern:
      - 'open \S+\.(?:pem|crt|key): (?:no such file or directory|permission denied)'
      - '\[ERROR ExternalEtcdClientCertificates\]'
      - 'failure loading (?:\S+ )?(?:certificate|key)'
      - '/ssl/\S+\.pem: Cannot stat'
      - 'error downloading certs'
      - 'couldn''t load (?:external etcd''s|CA certificate|the (?:certificate|private key) file)'
      - 'existed but it could not be loaded properly'
      - 'unable to read client-(?:cert|key)'
      - 'Source \S+\.(?:pem|crt) not found'
      - '(?:Can''t open|Could not (?:open file|read)|unable to load) .{0,300}(?:\.pem|certificate)'
      - 'file not found: \S+\.(?:pem|crt|key)\b'
    unless: 'serviceaccount/ca\.crt|construct kubelet dependencies: unable to load client CA file|unable to load client CA file \S+/ca\.crt: open'
    priority: -12
    summary: A certificate or key that {host} needs is missing or unreadable.
    next_steps:
      - Check the path in the message; kubespray issues certificates from the first etcd and control plane nodes, so keep those in any --limit.
    reference: kubeadm, client-go, ansible-core, tar and openssl
    matches:
      - 'open /etc/ssl/etcd/ssl/node-cp9.pem: no such file or directory'
      - 'file not found: /etc/ssl/etcd/ssl/admin-cp9.pem'
      - '[ERROR ExternalEtcdClientCertificates]: /etc/ssl/etcd/ssl/node-cp9.pem doesn''t exist'
      - 'failure loading ca certificate: couldn''t load the certificate file /etc/kubernetes/ssl/ca.crt'
      - 'tar: /etc/ssl/etcd/ssl/node-cp9.pem: Cannot stat: No such file or directory'
      - 'error execution phase control-plane-prepare/download-certs: error downloading certs'
      - apiserver CSR existed but it could not be loaded properly
      - 'unable to read client-cert /var/lib/kubelet/pki/kubelet-client-current.pem for default-auth due to open /var/lib/kubelet/pki/kubelet-client-current.pem: no such file or directory'
      - Source /etc/ssl/etcd/ssl/ca.pem not found
      - Could not open file or uri for loading private key from /etc/ssl/etcd/ssl/ca-key.pem

  - id: tls-error
    kind: hint
    category: certificate
    pattern:
      - 'x509: [^"\n]{1,120}'
      - 'tls: (?:bad certificate|unknown certificate|expired certificate|failed to verify|certificate required|client didn''t provide a certificate)'
      - 'CERTIFICATE_VERIFY_FAILED'
      - 'SSL certificate problem'
      - 'Certificate verification failed'
      - 'Failed to validate the SSL certificate'
      - 'certificate .{0,300}is expired'
      - 'crypto/rsa: verification error'
      - 'unable to get local issuer certificate'
      - 'error creating PKI assets'
      - 'SSL peer certificate or SSH remote key was not OK'
      - 'certificate has expired'
    unless: 'TLS handshake error from'
    priority: -5
    summary: A TLS certificate was rejected on {host}.
    next_steps:
      - step: On {host}, read its dates, issuer and names with `openssl s_client -connect {endpoint} </dev/null | openssl x509 -noout -dates -issuer -ext subjectAltName`.
        when: {port: known}
      - Compare `date -u` on {host} with the other nodes, and check that the certificate is from the CA that they trust.
    reference: Go crypto/x509 and crypto/tls, OpenSSL, curl, kubeadm and ansible-core
    matches:
      - 'Unable to connect to the server: x509: certificate has expired or is not yet valid'
      - 'grpc: addrConn.createTransport failed to connect. Err: connection error: desc = "transport: authentication handshake failed: remote error: tls: bad certificate"'
      - '[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: unable to get local issuer certificate (_ssl.c:1007)'
      - 'curl: (60) SSL certificate problem: certificate has expired'
      - 'server certificate verification failed. CAfile: none CRLfile: none'
      - Failed to validate the SSL certificate for mirror.example.test:443. Make sure your managed systems have a valid CA certificate installed.
      - Current certificate is expired.
      - 'crypto/rsa: verification error'
      - error creating PKI assets
      - 'Curl error (60): SSL peer certificate or SSH remote key was not OK'

  # No certificate is involved, so whatever else the line names, such as an image or a proxy, comes first.
  - id: peer-without-tls
    kind: hint
    category: certificate
    pattern: 'tls: (?:oversized record|first record does not look like)'
    unless: 'TLS handshake error from'
    priority: -17
    summary: On {host}, one end of a connection speaks TLS and the other does not.
    next_steps:
      - Compare http:// and https://, and the port, in the address that is called with what its server offers.
    reference: Go crypto/tls
    matches:
      - 'transport: authentication handshake failed: tls: first record does not look like a TLS handshake'

  - id: certificate-task-failed
    kind: hint
    category: certificate
    components: [task]
    tasks: {table: certificate_task_failed}
    pattern: '\b(?:error|failed|unable|cannot|No such file)\b[^\n]{0,120}'
    unless: 'items failed'
    priority: -70
    summary: Issuing or copying certificates failed on {host}.
    next_steps:
      - Look in /etc/ssl/etcd/ssl and /etc/kubernetes/ssl on the first etcd and control plane nodes, and keep those nodes in any --limit.
    reference: kubespray roles/etcd/tasks/gen_certs_script.yml
    matches:
      - task: 'etcd : Gen_certs | run cert generation script'
        line: Unable to load certificate request input
