# The test cluster from inside: `boot` is the first process of its namespaces, and works in the state folder.

node_ip=10.200.0.1
pod_network=10.244.0.0/24

print_kubeconfig() {
  cat <<YAML
apiVersion: v1
kind: Config
current-context: test
contexts: [{name: test, context: {cluster: test, user: admin}}]
users: [{name: admin, user: {token: '$(cut -d , -f 1 tokens.csv)'}}]
clusters: [{name: test, cluster: {server: 'https://127.0.0.1:$1', certificate-authority-data: $(base64 -w 0 tls.crt)}}]
YAML
}

make_credentials() {
  echo "$(openssl rand -hex 16),admin,admin,system:masters" >tokens.csv
  openssl ecparam -genkey -name prime256v1 -noout -out accounts.key
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout tls.key -out tls.crt -subj /CN=test \
    -addext "subjectAltName=IP:127.0.0.1,IP:$node_ip,IP:10.96.0.1,DNS:kubernetes.default.svc"
  print_kubeconfig 6443 >node.kubeconfig
}

# Within these namespaces, the file $1 holds $2.
cover() {
  local file
  file=$(mktemp -p /run)
  echo "$2" >"$file"
  chmod 644 "$file"
  mount --bind "$file" "$1"
}

mount_private_folders() {
  local controllers folder
  mount -t sysfs sysfs /sys
  mount -t tmpfs tmpfs /sys/fs/cgroup
  while IFS=: read -r _ controllers _; do
    folder=/sys/fs/cgroup/${controllers#name=}
    case $controllers in
      '') mount --mkdir -t cgroup2 none /sys/fs/cgroup/unified ;;
      name=*) mount --mkdir -t cgroup -o "none,$controllers" none "$folder" ;;
      *) mount --mkdir -t cgroup -o "$controllers" none "$folder" ;;
    esac
  done </proc/self/cgroup
  mount -t tmpfs tmpfs /run
  for folder in var/lib var/log; do mkdir -p "$folder" && mount --bind "$folder" "/$folder"; done
  # On disk, the end of each container would wait for the whole file system to be flushed.
  mount --mkdir -t tmpfs tmpfs /var/lib/containerd
  # The kubelet would set these for the whole machine unless it found its values there.
  cover /proc/sys/vm/overcommit_memory 1
  cover /proc/sys/vm/panic_on_oom 0
  cover /proc/sys/kernel/panic 10
  cover /proc/sys/kernel/panic_on_oops 1
  cover /proc/sys/kernel/keys/root_maxkeys 1000000
  cover /proc/sys/kernel/keys/root_maxbytes 25000000
  cover /etc/hosts '127.0.0.1 localhost node1'
  [[ ! -e /etc/resolv.conf ]] || cover /etc/resolv.conf ''
  mount --make-rshared /
}

make_network() {
  hostname node1
  ip link set lo up
  ip link add node0 type bridge
  ip address add "$node_ip/24" dev node0
  ip link set node0 up
  ip route add default dev node0
  mkdir cni
  cat >cni/10-bridge.conflist <<JSON
{"cniVersion": "1.0.0", "name": "test", "plugins": [{"type": "bridge", "bridge": "cni0", "isGateway": true,
  "hairpinMode": true, "ipam": {"type": "host-local", "subnet": "$pod_network", "routes": [{"dst": "0.0.0.0/0"}]}}]}
JSON
}

daemon() { "$@" >"$1.log" 2>&1 & }

start_runtime() {
  cat >containerd.toml <<TOML
version = 2
root = '/var/lib/containerd'
[plugins."io.containerd.internal.v1.opt"]
path = '/var/lib/containerd-opt'
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = 'localhost/pause:dev'
restrict_oom_score_adj = true # root may lack CAP_SYS_RESOURCE
disable_apparmor = true
cni = {bin_dir = '$runtime/usr/lib/cni', conf_dir = '$state/cni'}
[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
runtime_type = 'io.containerd.runc.v2'
base_runtime_spec = '$state/container.json'
TOML
  daemon containerd --config <(sed /base_runtime_spec/d containerd.toml)
  eventually ctr version
  ctr oci spec | with_engines >container.json
  kill $! && wait $!
  daemon containerd --config containerd.toml
  eventually ctr version
}

start_api() {
  daemon etcd --data-dir etcd --unsafe-no-fsync
  daemon kube-apiserver --etcd-servers=http://127.0.0.1:2379 --advertise-address="$node_ip" \
    --tls-cert-file=tls.crt --tls-private-key-file=tls.key --token-auth-file=tokens.csv --authorization-mode=RBAC \
    --service-cluster-ip-range=10.96.0.0/16 --service-account-issuer=https://kubernetes.default.svc \
    --service-account-key-file=accounts.key --service-account-signing-key-file=accounts.key \
    --kubelet-client-certificate=tls.crt --kubelet-client-key=tls.key --kubelet-preferred-address-types=Hostname
  daemon socat UNIX-LISTEN:api.sock,fork,backlog=128 TCP:127.0.0.1:6443,nodelay
}

start_node() {
  local controller=(--kubeconfig=node.kubeconfig --leader-elect=false --secure-port=0)
  cat >kubelet.yaml <<YAML
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
failCgroupV1: false
oomScoreAdj: 0
address: 127.0.0.1
authentication: {anonymous: {enabled: false}, x509: {clientCAFile: '$state/tls.crt'}}
authorization: {mode: AlwaysAllow}
clusterDNS: [$node_ip]
clusterDomain: cluster.local
resolvConf: ''
volumePluginDir: /var/lib/volume-plugins
imageGCHighThresholdPercent: 100 # an image could not be pulled again
evictionHard: {memory.available: 100Mi}
YAML
  printf '%s\n' 'cluster.local:53 {' "bind $node_ip" 'kubernetes cluster.local {' \
    'kubeconfig node.kubeconfig test' '}' '}' >Corefile
  daemon kube-scheduler "${controller[@]}"
  daemon kube-controller-manager "${controller[@]}" --service-account-private-key-file=accounts.key \
    --root-ca-file=tls.crt --flex-volume-plugin-dir=/var/lib/volume-plugins
  daemon kubelet --config=kubelet.yaml --kubeconfig=node.kubeconfig --node-ip="$node_ip" \
    --node-labels=accelerator=fake-gpu,nvidia.com/gpu.present=true
  daemon kube-proxy --kubeconfig=node.kubeconfig --proxy-mode=iptables --cluster-cidr="$pod_network" \
    --conntrack-max-per-core=0 --oom-score-adj=0
  daemon coredns -conf Corefile
}

boot() {
  export KUBECONFIG=$state/node.kubeconfig KUBECACHEDIR=$state/cache
  unset {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY
  mount_private_folders
  make_network
  start_api
  start_runtime
  touch runtime-ready
  eventually kubectl get --raw /readyz
  start_node
  eventually kubectl wait --for=condition=Ready node/node1
  eventually kubectl get serviceaccount default
  # The GPU is only a number for the scheduler to count down.
  kubectl patch node node1 --subresource=status --type=merge \
    --patch '{"status": {"capacity": {"nvidia.com/gpu": "1"}, "allocatable": {"nvidia.com/gpu": "1"}}}'
  touch ready
  wait
}
