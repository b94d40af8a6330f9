#!/usr/bin/env bash
# Copies one BLAS over another while a consumer bundle keeps calling it. Fails if a call does.
#   examples/swap-blas.sh [LIBRARY...]    the default is Debian's reference BLAS, BLIS and OpenBLAS
set -euo pipefail
root=$(dirname "$(readlink -f "$0")")/..
consumer=$root/examples/consumer/target/consumer.jar

# shellcheck source=scripts/packages.sh
. "$root/scripts/packages.sh"
# shellcheck source=scripts/build.sh
. "$root/scripts/build.sh"
if [ $# = 0 ]; then
  need_packages libblas3 libblis4-pthread libopenblas0-pthread
  set -- "/usr/lib/$(uname -m)-linux-gnu"/{blas,blis-pthread,openblas-pthread}/libblas.so.3
fi
build_if_stale "$root" examples/consumer "$consumer"
"$root/berth" --version

work=$(mktemp -d)
berth=
trap '[ -z "$berth" ] || { kill "$berth" 2>/dev/null && wait "$berth"; } || true; rm -rf "$work"' EXIT
mkdir "$work/lib"

generation=0
for library in "$@"; do
  echo "== cp $library $work/lib/libblas.so.3"
  cp "$library" "$work/lib/libblas.so.3"
  if [ -z "$berth" ]; then
    exec 3< <(exec "$root/berth" run --no-shell --prefix "$work" --bundle "$consumer")
    berth=$!
  fi
  generation=$((generation + 1))
  line=
  deadline=$((SECONDS + 60))
  until [[ $line == "solver: on generation $generation,"* ]]; do
    if [ $SECONDS -gt $deadline ] || ! read -r -t 60 line <&3; then
      echo "$library did not take over" >&2
      exit 1
    fi
    echo "$line"
  done
done

kill "$berth"
berth=
ending=$(cat <&3)
echo "$ending"
[[ $ending == *"calls, 0 failed or wrong"* ]]
