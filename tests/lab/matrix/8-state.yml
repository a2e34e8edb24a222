---
# Faults that take the nodes' state or a probe to explain.
worker-of-another-cluster:
  fault: node2 keeps the credentials of an earlier cluster, so kubespray takes it for joined
  snapshot: control-plane
  inject:
    - hosts: [node2]
      run: |
        earlier="--cert-dir /etc/kubernetes/ssl --kubernetes-version v1.34.3"
        kubeadm init phase certs ca $earlier
        kubeadm init phase kubeconfig kubelet $earlier --control-plane-endpoint localhost
        rm /etc/kubernetes/ssl/ca.key
        systemctl restart kubelet
  expect: {status: ok, category: leftover-state}
  remedy: {advice: kubeadm reset}

one-name-for-two-workers:
  fault: A group variable gives both workers the node name `worker`
  snapshot: control-plane
  vars: {kube_override_hostname: "{{ 'worker' if 'kube_node' in group_names else inventory_hostname }}"}
  tags: [kubelet, kubeadm, node-label, node-taint, network, apps]
  expect: {status: ok, category: inventory-config}
  remedy: {advice: kube_override_hostname}

narrow-path:
  fault: node2 receives no packet over 1300 bytes from another node, as behind a tunnel with too small an MTU
  snapshot: control-plane
  inject:
    - hosts: [node2]
      run: iptables -t raw -A PREROUTING -i eth0 ! -s 10.77.0.1 -m length --length 1301:65535 -j DROP
  expect: {category: network-blocked, role: kubernetes/kubeadm}
  remedy:
    advice: MTU
    undo: [{hosts: [node2], run: iptables -t raw -F PREROUTING}]

units-read-only:
  fault: node3's /etc/systemd/system is a read-only mount
  snapshot: etcd
  tags: [node]
  inject: [{hosts: [node3], run: "mount -o bind,ro /etc/systemd/system /etc/systemd/system"}]
  expect: {category: node-prerequisite, role: kubernetes/node, hosts: [node3], line: /etc/systemd/system}
  remedy:
    advice: mount
    undo: [{hosts: [node3], run: umount /etc/systemd/system}]

mirror-private-authority:
  fault: The mirror's certificate is from a company CA that the nodes do not know; `no_log` hides the error
  snapshot: prepared
  tags: [container-engine]
  vars: {runc_download_url: "https://files.lab.test:8443/runc"}
  inject:
    - hosts: [controller]
      run: |
        cd ~
        new="openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc"
        $new -subj "/CN=Company Root" -keyout authority.key -out authority.crt
        $new -subj /CN=files.lab.test -addext subjectAltName=DNS:files.lab.test -CA authority.crt -CAkey authority.key \
          -keyout mirror.key -out mirror.crt
    - hosts: [controller]
      background: true
      run: |
        cd /srv/mirror/files
        exec python - 2> /dev/null <<PYTHON
        import http.server, ssl
        server = http.server.ThreadingHTTPServer(("10.77.0.1", 8443), http.server.SimpleHTTPRequestHandler)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain("$HOME/mirror.crt", "$HOME/mirror.key")
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.serve_forever()
        PYTHON
  expect:
    {category: certificate, role: container-engine/runc, task: Download_file | Download item, hosts: [node1, node2, node3]}
  remedy:
    advice: \bCA\b|ca-certificates|trust
    vars: {runc_download_url: "https://files.lab.test:8443/runc"}
    undo:
      - {hosts: [controller], run: cp ~/authority.crt /srv/mirror/files}
      - hosts: [node1, node2, node3]
        run: |
          curl -sSf files.lab.test/authority.crt -o /usr/local/share/ca-certificates/company.crt
          update-ca-certificates

token-file-not-mounted:
  fault: kube-apiserver is told of a token file that is on node1, in a folder that its pod does not mount
  snapshot: node
  vars: {kube_kubeadm_apiserver_extra_args: {token-auth-file: /opt/auth/users.csv}, kubeadm_init_timeout: 20s}
  inject: [{hosts: [node1], run: "mkdir /opt/auth; echo r4nd0mDeployT0ken77,deployer,1001 > /opt/auth/users.csv"}]
  planted_secrets: [r4nd0mDeployT0ken77]
  expect:
    category: control-plane-config
    role: kubernetes/control-plane
    task: Kubeadm | Initialize first control plane node (1st try)
    hosts: [node1]
    line: /opt/auth/users.csv
  remedy:
    advice: apiserver_extra_volumes
    vars:
      kube_kubeadm_apiserver_extra_args: {token-auth-file: /opt/auth/users.csv}
      apiserver_extra_volumes: [{name: auth, hostPath: /opt/auth, mountPath: /opt/auth}]
