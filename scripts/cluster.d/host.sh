# The test cluster from outside: one supervisor process owns its cgroups, its namespaces and the way in to its API.

cgroups=()

# Whether the process that the file $1 names is still one of this cluster's, and not another with the same number.
is_running() { [[ -s $state/$1 ]] && grep -qsxzF -- "$state" "/proc/$(<"$state/$1")/cmdline"; }

inside() {
  is_running init.pid || fail "The cluster in $state has ended. See cluster.log there."
  KUBECONFIG=$state/node.kubeconfig KUBECACHEDIR=$state/cache \
    nsenter --target "$(<"$state/init.pid")" --net --mount --uts --pid --wdns="$PWD" "$@"
}

# Runs a command until it succeeds.
eventually() {
  local deadline=$((SECONDS + 240))
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || fail "Gave up waiting for: $*"
    sleep 0.2
  done
}

# One below the caller's in each hierarchy, so that the caller's limits hold for the pods too.
make_cgroups() {
  local controllers path parent
  while IFS=: read -r _ controllers path; do
    controllers=${controllers#name=}
    parent=/sys/fs/cgroup/${controllers:-unified}$path
    [[ -d $parent ]] || continue
    mkdir "$parent/solido-cluster-$$"
    cgroups+=("$parent/solido-cluster-$$")
    [[ $controllers != cpuset ]] || cp "$parent"/cpuset.{cpus,mems} "$parent/solido-cluster-$$"
  done </proc/self/cgroup
}

in_cgroups() {
  local cgroup
  for cgroup in "${cgroups[@]}"; do echo "$BASHPID" >"$cgroup/cgroup.procs"; done
  exec "$@"
}

# A cgroup can be removed only once it is empty. The namespaces, and their mounts, go with their last process.
clear_cgroups() {
  local cgroup status=0
  for cgroup in "${cgroups[@]}"; do
    [[ -d $cgroup ]] || continue
    xargs --no-run-if-empty kill -KILL <"$cgroup/cgroup.procs" || true
    find "$cgroup" -depth -type d -exec rmdir {} + || status=1
  done
  return "$status"
}

supervise() {
  local owner=${1:-$$} node port
  cd "$state" || exit
  echo $$ >supervisor.pid
  trap 'trap "" TERM; eventually clear_cgroups' EXIT
  make_cgroups
  make_credentials
  in_cgroups socat -d -d -lf forwarder.log TCP-LISTEN:0,bind=127.0.0.1,fork,backlog=128,nodelay UNIX-CONNECT:api.sock &
  in_cgroups unshare --net --mount --pid --uts --ipc --cgroup --fork --kill-child --mount-proc \
    "$root/scripts/cluster" boot "$state" &
  node=$!
  eventually grep 'listening on' forwarder.log
  port=$(sed -n '/listening on/{s/.*://p;q}' forwarder.log)
  print_kubeconfig "$port" >kubeconfig
  eventually pgrep --parent "$node"
  pgrep --parent "$node" >init.pid
  while [[ -d /proc/$node && -d /proc/$owner ]]; do sleep 0.5; done
}

has_reached() { [[ -f $state/$1 ]] || ! kill -0 "$supervisor"; }

await_stage() {
  eventually has_reached "$1"
  [[ -f $state/$1 ]] || fail "The cluster did not start. Its logs are in $state."$'\n'"$(tail "$state/cluster.log")"
}

start_cluster() {
  check_cluster
  [[ ! -e $state || -z $(ls -A "$state") ]] || fail "$state is not empty. Give a new folder."
  mkdir -p "$state"
  chmod 700 "$state"
  setsid "$root/scripts/cluster" supervise "$state" "$@" </dev/null >"$state/cluster.log" 2>&1 &
  supervisor=$!
  trap 'kill "$supervisor" 2>/dev/null' EXIT
  await_stage runtime-ready
  await_stage init.pid
  load_images
  await_stage ready
  trap - EXIT
  say "The cluster is up after $SECONDS s. Its KUBECONFIG is $KUBECONFIG."
}

has_ended() { ! is_running supervisor.pid; }

stop_cluster() {
  has_ended || kill "$(<"$state/supervisor.pid")"
  eventually has_ended
  rm -rf --one-file-system "$state"
}
