# Running the steps of an install: one at a time across processes, logged, with progress on standard error.

say() { printf '%s\n' "$*" >&2; }

# lib/engines/install.ts makes the line that starts with "error: " its Failure.
fail() {
  say "error: $*"
  exit 1
}

child=''
stop() {
  trap '' INT TERM HUP PIPE
  [[ -z $child ]] || kill "$child" 2>/dev/null || true
  exit 130
}
trap stop INT TERM HUP PIPE

last_logged() { tail -n 5 "$log" | tr '\r' '\n' | awk 'NF { $1 = $1; line = $0 } END { print substr(line, 1, 100) }'; }

# Starts the log of the install named $1, which messages call $2.
begin() {
  log=$home/logs/$1.log title=$2 began=$SECONDS
  : >"$log"
  say "Installing $title"
}

finish() { say "Installed $title in $((SECONDS - began)) s"; }

# Runs a command into the log. It runs in the background so that a signal reaches `stop` at once.
step() {
  local due=$((SECONDS + 5)) status=0
  printf '$ %s\n' "$*" >>"$log"
  "$@" </dev/null >>"$log" 2>&1 &
  child=$!
  while kill -0 "$child" 2>/dev/null; do
    if ((SECONDS >= due)); then
      say "  $((SECONDS - began)) s  $(last_logged)"
      due=$((SECONDS + 5))
    fi
    sleep 0.1
  done
  wait "$child" || status=$?
  child=''
  ((status == 0)) || fail "Could not install $title: ${1##*/} ended with status $status. The cause is in $log." \
    "Check the network and the free disk space, then run the same command again."
}

try_lock() {
  if command -v flock >/dev/null; then
    flock -n 9
  else
    perl -e 'use Fcntl ":flock"; exit(flock(STDIN, LOCK_EX | LOCK_NB) ? 0 : $!{EWOULDBLOCK} ? 1 : 2)' <&9
  fi
}

# The kernel frees this lock when its last holder dies. Children inherit it, so an installer that outlives a killed
# script keeps others out of its folder until it ends.
lock() {
  local status announced=''
  { exec 9>>"$1"; } 2>/dev/null || fail "Cannot write to $1. Run this as the owner of that folder."
  while true; do
    try_lock && return || status=$?
    ((status == 1)) || fail "Cannot lock $1. Use a folder on a file system that has locks."
    [[ -n $announced ]] || say "Waiting for another Solido install to finish"
    announced=yes
    sleep 0.2
  done
}

unlock() { exec 9>&-; }

prepare_home() {
  # Conda writes the prefix into search paths, scripts and fixed-size fields of binaries.
  [[ $home != *[:\"\'\$\`\\$'\n']* && ${#home} -le 160 ]] ||
    fail "Conda packages do not work from ${home//$'\n'/ }. Set SOLIDO_HOME to a folder whose path has at most" \
      "160 characters and no colon, quote, dollar sign, backslash or line break."
  if ! mkdir -p "$engines" "$home/logs" 2>/dev/null || [[ ! -w $engines || ! -w $home/logs ]]; then
    fail "Cannot write to $home. Set SOLIDO_HOME to a folder of your own with 6 GB free."
  fi
}
