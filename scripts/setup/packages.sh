# The npm packages. `npm ci` empties node_modules first, so it runs only when what is there will not do.

# $1 is "production" or "development".
packages_satisfy() { node --disable-warning=ExperimentalWarning "$root/scripts/setup/packages-satisfy.ts" "$1"; }

install_packages() {
  local selection=--omit=dev
  ensure_node
  if ! packages_satisfy "$1"; then
    lock "$root/package.json"
    if ! packages_satisfy "$1"; then
      prepare_home
      # A developer's checkout keeps its development packages.
      [[ $1 == production && ! -d $root/node_modules/jest ]] || selection=--include=dev
      begin packages "the npm packages"
      rm -f "$packages_stamp" "$root/node_modules/.package-lock.json"
      cd "$root" || exit
      step npm ci "$selection" --no-audit --no-fund --no-update-notifier --loglevel=http
      finish
    fi
  fi
  # Without the stamp, as in a read-only checkout, the next start only checks again.
  touch -r "$root/package-lock.json" "$packages_stamp" 2>/dev/null || true
}
