#!/usr/bin/env bash
# Stands in a SOLIDO_QE_BIN folder as pw.x, and notes when the real one starts and ends, by the SHA-256 of its input.
here=${0%/*}
real=$(readlink "$here/real")/pw.x
(($# > 0)) || exec "$real"

read -r input _ < <(sha256sum "${!#}")
echo "started $input" >>"$here/journal"
if mv "$here/prolong" "$here/prolonged" 2>/dev/null; then
  echo "prolonged $input" >>"$here/journal"
  while [[ -f $here/prolonged ]]; do sleep 0.1; done
fi
"$real" "$@" && echo "ended $input" >>"$here/journal"
