#!/usr/bin/env bash
# Stands in a SOLIDO_QE_BIN folder as pw.x, keeps a count beside itself, and becomes the real pw.x.
here=${0%/*}
real=$(readlink "$here/real")/pw.x
((${OMPI_COMM_WORLD_RANK:-0} == 0)) || exec "$real" "$@"
echo "$$ $*" >>"$here/starts"
(($# > 0)) || exec "$real"

input=${!#}
over_allowance() { [[ -f $here/allowance ]] && (($(wc -l <"$here/calculations") >= $(<"$here/allowance"))); }
count() { cksum <"$input" >>"$here/calculations"; }

if over_allowance; then
  # Without -in, pw.x starts and then waits for its input.
  echo $$ >>"$here/held"
  exec "$real" "${@:1:$#-2}" < <(
    while over_allowance && kill -0 $$; do sleep 0.05; done
    kill -0 $$ && count && cat "$input"
  )
fi
count
[[ -f $here/last-line ]] || exec "$real" "$@"
"$real" "$@" | sed "/$(<"$here/last-line")/q"
exec sleep 600
