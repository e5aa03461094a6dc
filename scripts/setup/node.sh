# Finding a Node.js that can run Solido, and the npm packages. When both are there this starts only `node --version`.

# Some distributions build Node without type stripping. Asking takes a full start of Node, so a yes is remembered.
system_node_is_usable() {
  local version known='' record=$home/cache/usable-node
  type node npm >/dev/null 2>&1 && version=$(node --version 2>/dev/null) && version_at_least "$version" 22 19 ||
    return 1
  [[ ! -f $record ]] || read -r known <"$record" || true
  [[ $known != "$version" ]] || return 0
  node -e 'process.exit(process.features.typescript ? 0 : 1)' || return 1
  { mkdir -p "${record%/*}" && echo "$version" >"$record"; } 2>/dev/null || true
}

# Afterwards `node` and `npm` on PATH are the ones to use.
ensure_node() {
  system_node_is_usable && return
  is_installed node || "$root/scripts/provision" node
  export PATH=$engines/node/bin:$PATH
}

# The stamp has the modification time of the lock file that node_modules was last found to satisfy.
packages_stamp=$root/node_modules/.solido-checked

ensure_packages() {
  local lock=$root/package-lock.json
  [[ -f $packages_stamp && ! $lock -nt $packages_stamp && ! $lock -ot $packages_stamp ]] ||
    "$root/scripts/provision" packages
}
