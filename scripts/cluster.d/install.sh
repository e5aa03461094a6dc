# The programs that the test cluster is made of.

runtime=$engines/container-runtime
cluster_environments=(kubernetes helm node qe sssp python nats postgresql seaweedfs)
system_packages=(conntrack iproute2 iptables openssl runc socat)
# Unpacked rather than installed: the first two would add system services, and the third would displace busybox.
unpacked_packages=(containerd containernetworking-plugins busybox-static)

has_system_packages() {
  [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "${system_packages[@]}" 2>&1 | sort -u) == installed ]]
}

install_cluster() {
  local package
  { ((EUID == 0)) && command -v apt-get >/dev/null; } || fail "Installing the test cluster needs root on Debian."
  "$root/scripts/provision" "${cluster_environments[@]}"
  has_system_packages && [[ -f $runtime/.unpacked ]] && return
  lock "$engines/.lock"
  begin container-runtime 'the container runtime'
  step apt-get update
  DEBIAN_FRONTEND=noninteractive step apt-get install --yes --no-install-recommends \
    -o DPkg::Lock::Timeout=300 "${system_packages[@]}"
  mkdir -p "$runtime"
  cd "$runtime" || exit
  step apt-get download "${unpacked_packages[@]}"
  for package in ./*.deb; do step dpkg-deb --extract "$package" .; done
  rm ./*.deb
  touch .unpacked
  finish
}

check_cluster() {
  local name missing='The test cluster is not installed. Run "scripts/cluster install" as root.'
  ((EUID == 0)) || fail 'The test cluster needs root.'
  [[ -d /sys/fs/cgroup/memory ]] || fail 'The test cluster needs cgroup v1.'
  unshare --net --mount --pid --cgroup --fork true || fail 'The test cluster needs the right to make namespaces.'
  { has_system_packages && [[ -f $runtime/.unpacked ]]; } || fail "$missing"
  for name in "${cluster_environments[@]}"; do is_installed "$name" || fail "$missing It lacks $name."; done
}
