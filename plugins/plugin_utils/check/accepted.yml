---
# What Kubernetes and etcd accept, by the `kind` of a document and the path of a field. `*` is any key or item, and
# `**` any depth. A list is the choices. accepted.py has the types.
KubeletConfiguration:
  duration:
    [nodeStatusUpdateFrequency, nodeStatusReportFrequency, shutdownGracePeriod, shutdownGracePeriodCriticalPods,
     streamingConnectionIdleTimeout, syncFrequency, fileCheckFrequency, httpCheckFrequency, runtimeRequestTimeout,
     volumeStatsAggPeriod, imageMinimumGCAge, imageMaximumGCAge, cpuManagerReconcilePeriod, cpuCFSQuotaPeriod,
     evictionPressureTransitionPeriod, evictionSoftGracePeriod/*]
  quoted quantity: [containerLogMaxSize, kubeReserved/*, systemReserved/*]
  threshold: [evictionHard/*, evictionSoft/*, evictionMinimumReclaim/*]
  integer:
    [maxPods, podPidsLimit, podsPerCore, readOnlyPort, healthzPort, containerLogMaxFiles, eventRecordQPS, eventBurst,
     kubeAPIQPS, kubeAPIBurst, registryPullQPS, registryBurst, imageGCHighThresholdPercent, imageGCLowThresholdPercent,
     maxParallelImagePulls, evictionMaxPodGracePeriod]
  boolean: [failSwapOn, failCgroupV1, serializeImagePulls, seccompDefault, cpuCFSQuota, featureGates/*]
  mapping: [featureGates, evictionHard, evictionSoft, cpuManagerPolicyOptions, kubeReserved, systemReserved]
  list: [clusterDNS, tlsCipherSuites, allowedUnsafeSysctls]
  choices:
    cgroupDriver: [systemd, cgroupfs]
    cpuManagerPolicy: [none, static]
    topologyManagerPolicy: [none, best-effort, restricted, single-numa-node]
    topologyManagerScope: [container, pod]
    memorySwap/swapBehavior: [NoSwap, LimitedSwap]
    tlsMinVersion: &tls [VersionTLS10, VersionTLS11, VersionTLS12, VersionTLS13]
    enforceNodeAllocatable/*:
      [none, pods, kube-reserved, system-reserved, kube-reserved-compressible, system-reserved-compressible]

KubeProxyConfiguration:
  duration: [configSyncPeriod, conntrack/tcp*Timeout, '*/syncPeriod', '*/minSyncPeriod', ipvs/*Timeout]
  integer: [clientConnection/burst, conntrack/maxPerCore, conntrack/min, iptables/masqueradeBit, oomScoreAdj]
  boolean: [enableProfiling, iptables/masqueradeAll, ipvs/strictARP, featureGates/*]
  mapping: [featureGates]
  list: [nodePortAddresses, ipvs/excludeCIDRs]

InitConfiguration:
  address: [localAPIEndpoint/advertiseAddress]
  integer: [localAPIEndpoint/bindPort]
  choices:
    nodeRegistration/imagePullPolicy: [Always, IfNotPresent, Never]

# The flags are those that the --help of 1.34 gives these types.
ClusterConfiguration:
  duration:
    [certificateValidityPeriod, caCertificateValidityPeriod, '*/extraArgs/*-ttl', '*/extraArgs/*-period',
     '*/extraArgs/*-interval', '*/extraArgs/*-duration', '*/extraArgs/*-deadline', '*/extraArgs/*-max-wait',
     '*/extraArgs/request-timeout', '*/extraArgs/kubelet-timeout', '*/extraArgs/etcd-*check-timeout',
     '*/extraArgs/service-account-max-token-expiration', '*/extraArgs/horizontal-pod-autoscaler-*-delay',
     '*/extraArgs/horizontal-pod-autoscaler-downscale-stabilization']
  digits:
    ['*/extraArgs/*-seconds', '*/extraArgs/audit-log-max*', '*/extraArgs/*-max-size', '*/extraArgs/*-inflight',
     '*/extraArgs/concurrent-*-syncs', '*/extraArgs/*-burst', '*/extraArgs/min-request-timeout',
     '*/extraArgs/node-cidr-mask-size*', '*/extraArgs/terminated-pod-gc-threshold',
     etcd/local/extraArgs/election-timeout, etcd/local/extraArgs/heartbeat-interval, etcd/local/extraArgs/*-bytes,
     etcd/local/extraArgs/snapshot-count]
  feature gates: ['*/extraArgs/feature-gates']
  authorizers: [apiServer/extraArgs/authorization-mode]
  port range: [apiServer/extraArgs/service-node-port-range]
  address: ['*/extraArgs/bind-address']
  name or address: [apiServer/certSANs/*]
  domain: [networking/dnsDomain]
  ranges: [networking/serviceSubnet, networking/podSubnet]
  endpoint: [controlPlaneEndpoint]
  https address: [apiServer/extraArgs/oidc-issuer-url]
  boolean: [featureGates/*]
  mapping: [featureGates]
  choices:
    '*/extraArgs/tls-min-version': *tls

etcd.env:
  digits: [ETCD_ELECTION_TIMEOUT, ETCD_HEARTBEAT_INTERVAL, ETCD_*_BYTES, ETCD_SNAPSHOT_COUNT, ETCD_MAX_SNAPSHOTS, ETCD_MAX_WALS]
  choices:
    ETCD_LOG_LEVEL: [debug, info, warn, error, dpanic, panic, fatal]

Corefile:
  name server: [forward/**]

Workload:
  quantity: ['**/resources/limits/*', '**/resources/requests/*']
  string: ['**/env/*/value', '**/nodeSelector/*']
  integer: [spec/replicas, '**/ports/*/containerPort', '**/ports/*/hostPort']
  list: ['**/spec/tolerations']

IPAddressPool:
  address pool: [spec/addresses/*]

# By the name of a variable, with / before an item of a list and . before a key of a mapping.
Variables:
  address: [ip, ip6, access_ip, access_ip6]
  name or address: [supplementary_addresses_in_ssl_keys/*, loadbalancer_apiserver.address, kube_vip_address]
  taint: [node_taints/*]
  label: [node_labels.**]
