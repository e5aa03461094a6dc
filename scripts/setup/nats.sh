# The NATS server: a copy of the user's when that is new enough, else built from its makers' Go module.

is_recent_nats() { version_at_least "$("$1" --version 2>/dev/null)" 2 10; }

has_recent_go() { version_at_least "$(GOTOOLCHAIN=local go version 2>/dev/null)" 1 25; }

# Fills the prefix $1.
install_nats() {
  local scratch=$1/build
  mkdir -p "$1/bin"
  if is_recent_nats nats-server; then
    cp "$(type -P nats-server)" "$1/bin/nats-server"
    return
  fi
  if ! has_recent_go; then
    local PATH=$engines/go/bin:$PATH
    unset GOROOT
  fi
  # -modcacherw lets the downloaded sources be deleted.
  GOBIN=$1/bin GOPATH=$scratch/modules GOCACHE=${GOCACHE:-$scratch/cache} GOTOOLCHAIN=local CGO_ENABLED=0 \
    step go install -v -modcacherw "$(grep -v '^#' "$specs/nats.txt")"
  rm -rf "$scratch"
}
