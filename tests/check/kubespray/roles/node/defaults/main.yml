---
node_plugin: alpha
node_balancer: nginx
node_grace: 60s
node_memory_reserved: 256Mi
node_eviction: {}
node_servers: []
node_patches: []
node_banner: hello
node_request_timeout: 1m0s
node_agent_version: 1.2.0
node_runtime_extra: ""
node_runtime: runc
node_runtimes: [runc]
node_upstreams: [/etc/resolv.conf]
coredns_version: 1.12.1
